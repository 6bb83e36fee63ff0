"""Runs six validation cases in fdtd and in Meep on four grids each. It prints their errors at equal
cells and at equal time, and plots the errors against the cell."""

import argparse
import json
import resource
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .cases import CASES, Errors, simulate
from .convergence import Curve, Curves, draw
from .meep_scenes import SCENES

# With the default of 1e-8, what is left of the ringing sets a floor of about 3e-4.
LONG_DECAY = "run.decay=1e-11"
# Meep's slab has one row of cells, and --extrapolate needs two.
NARROW_SLAB = "domain.size=2 um, 2 * {cell} m"


@dataclass(frozen=True)
class Study:
    cells: tuple[float, ...]  # in metres
    own_cell: float  # that of the case's scenario
    overrides: tuple[str, ...] = ()  # for fdtd, with {cell} for the cell


STUDIES = {
    "slab": Study((20e-9, 10e-9, 5e-9, 2.5e-9), 20e-9, (LONG_DECAY, NARROW_SLAB)),
    "cylinder_tm": Study((40e-9, 25e-9, 12.5e-9, 6.25e-9), 25e-9, (LONG_DECAY,)),
    "cylinder_te": Study((40e-9, 25e-9, 12.5e-9, 6.25e-9), 25e-9, (LONG_DECAY,)),
    "ring": Study((30e-9, 20e-9, 15e-9, 10e-9), 20e-9, ("run.time=300 fs",)),
    "silver_wire": Study((3.75e-9, 2.5e-9, 1.875e-9, 1.25e-9), 2.5e-9),
    "round_cavity": Study((5e-3, 2.5e-3, 1.25e-3, 0.625e-3), 5e-3),
}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_fdtd(program: str, name: str, cell: float, *flags: str) -> tuple[Errors, float]:
    """The errors, of the extrapolated values if there are any, and the CPU time."""
    overrides = "domain.cell={cell} m", *STUDIES[name].overrides
    settings = [f"--set={override.format(cell=cell)}" for override in overrides]
    start = children_seconds()
    table = simulate(program, CASES[name], "--threads=1", "--frames=0", *settings, *flags)
    seconds = children_seconds() - start
    best = {column: table.get(f"{column}_extrapolated", own) for column, own in table.items()}
    return CASES[name].errors(best), seconds


def run_meep(cache: Path | None, name: str, cell: float, margin: float) -> tuple[Errors, float]:
    kept = cache and cache / f"{name}-{cell:g}-{margin:g}.json"
    if kept and kept.exists():
        columns, seconds = json.loads(kept.read_text())
    else:
        start = time.process_time()
        columns = {key: list(values) for key, values in SCENES[name](cell, margin).items()}
        seconds = time.process_time() - start
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps([columns, seconds]))
    return CASES[name].errors({key: np.array(values) for key, values in columns.items()}), seconds


def measure(name: str, options: argparse.Namespace) -> Curves:
    """The curves follow the first of the case's errors."""
    solvers = {
        "fdtd": lambda cell: run_fdtd(options.program, name, cell),
        "fdtd --extrapolate": lambda cell: run_fdtd(options.program, name, cell, "--extrapolate"),
        "Meep": lambda cell: run_meep(options.cache, name, cell, options.margin),
    }
    curves, cells = {}, STUDIES[name].cells
    for label, solve in solvers.items():
        rows = []
        for cell in cells:
            errors, seconds = solve(cell)
            what, error = next(iter(errors.items()))
            rows.append((cell, error.value, seconds))
            print(f"{name:13}{label:19}{cell:<10g}{error!s:>10}{seconds:8.2f} s", file=sys.stderr)
        curves[label] = Curve(*np.transpose(rows), what, error.unit)
    return curves


def print_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    print(f"\n{title}\n\n| case | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, row in rows.items():
        print(f"| `{name}` | {' | '.join(row)} |")


def beside_meep(curves: Curves, errors: list[float]) -> list[str]:
    """Each error, and in brackets how many times it goes into the last, which is Meep's."""
    *ours, meep = errors
    unit = curves["Meep"].unit
    ratios = [float(f"{meep / error:.2g}") for error in ours]
    return [*(f"{e:.2g}{unit} ({r:g})" for e, r in zip(ours, ratios)), f"{meep:.2g}{unit}"]


def at_equal_cells(name: str, curves: Curves) -> list[str]:
    row = STUDIES[name].cells.index(STUDIES[name].own_cell)
    errors = beside_meep(curves, [curve.errors[row] for curve in curves.values()])
    return [*errors, ", ".join(f"{curve.seconds[row]:.2f}" for curve in curves.values())]


def at_equal_time(curves: Curves) -> list[str]:
    """At the longest time that all the curves reach."""
    seconds = min(curve.seconds.max() for curve in curves.values())
    errors = [curve.error_after(seconds) for curve in curves.values()]
    return [f"{seconds:.2f} s", *beside_meep(curves, errors)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--cases", nargs="+", choices=list(STUDIES), default=list(STUDIES))
    parser.add_argument("--plot", type=Path, help="the PNG to write")
    parser.add_argument("--margin", type=float, default=1, help="a factor on Meep's PML and time")
    parser.add_argument("--cache", type=Path, help="keeps Meep's runs; empty it if a scene changes")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    results = {name: measure(name, options) for name in options.cases}
    labels = list(results[options.cases[0]])
    rows = {name: at_equal_cells(name, curves) for name, curves in results.items()}
    print_table("At equal cells", [*labels, "seconds"], rows)
    rows = {name: at_equal_time(curves) for name, curves in results.items()}
    print_table("At equal time", ["time", *labels], rows)
    if options.plot:
        draw(results, options.plot)


if __name__ == "__main__":
    main()
