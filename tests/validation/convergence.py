"""Errors on a series of grids: their slope, their value at a given cost, and their plot."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

STYLES = [("#0072b2", "o"), ("#009e73", "s"), ("#d55e00", "^")]


@dataclass(frozen=True)
class Curve:
    cells: np.ndarray  # in metres, from coarse to fine
    errors: np.ndarray
    seconds: np.ndarray
    quantity: str
    unit: str

    @property
    def slope(self) -> float:
        return np.polyfit(np.log(self.cells), np.log(self.errors), 1)[0]

    def error_after(self, seconds: float) -> float:
        """Linear in the logarithms between the two nearest runs, and NaN outside the runs."""
        order = np.argsort(self.seconds)
        times, errors = np.log(self.seconds[order]), np.log(self.errors[order])
        return np.exp(np.interp(np.log(seconds), times, errors, left=np.nan, right=np.nan))


Curves = dict[str, Curve]


def draw_panel(axes, name: str, curves: Curves) -> None:
    first = next(iter(curves.values()))
    scale, unit = (1e3, "mm") if first.cells[0] > 1e-6 else (1e9, "nm")
    cells = first.cells * scale
    for (label, curve), (color, marker) in zip(curves.items(), STYLES):
        label = f"{label}: {curve.slope:.1f}"
        axes.loglog(cells, curve.errors, color=color, marker=marker, markersize=4, label=label)
    guide = 1.5 * first.errors[0] * (cells / cells[0]) ** 2
    axes.loglog(cells, guide, ":", color="gray", label="slope 2")
    axes.set_xticks(cells, [f"{cell:g}" for cell in cells])
    axes.set_xticks([], minor=True)
    low, high = axes.get_ylim()
    axes.set_ylim(low * (low / high) ** 0.42, high)  # Leaves room for the legend.
    quantity = f"{first.quantity}, {first.unit}" if first.unit else first.quantity
    axes.set(title=name, xlabel=f"cell, {unit}", ylabel=f"error in {quantity}")
    axes.legend(loc="lower right", fontsize=8, frameon=False)


def draw(results: dict[str, Curves], path: Path) -> None:
    figure = Figure(figsize=(10, 6.6), dpi=100, layout="constrained")
    for place, (name, curves) in enumerate(results.items(), 1):
        draw_panel(figure.add_subplot(2, 3, place), name, curves)
    figure.savefig(path)
    # A palette keeps the file small.
    picture = Image.open(path).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
    picture.save(path, optimize=True)
