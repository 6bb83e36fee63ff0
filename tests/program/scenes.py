"""A scene as data, and its text as a scenario. Lengths are in mm, which is the usual cell."""

from dataclasses import dataclass, replace
from pathlib import Path

import exact
import numpy as np
from PIL import Image

FAR = 500.0  # beyond every domain


def mm(values) -> str:
    return ", ".join(f"{value:.12f}".rstrip("0").rstrip(".") for value in np.ravel(values)) + " mm"


def section(title: str, **keys) -> str:
    return f"[{title}]\n" + "".join(f"{key.rstrip('_')} = {keys[key]}\n" for key in keys) + "\n"


def turned(vector, degrees: float) -> np.ndarray:
    """A vector, turned anticlockwise around z."""
    flat = complex(*vector[:2]) * np.exp(1j * np.radians(degrees))
    return np.array([flat.real, flat.imag, vector[2]])


@dataclass(frozen=True)
class Material:
    """The loss tangent, and the peak of the Debye term's loss, are at the scene's frequency."""

    name: str
    epsilon: float = 1
    mu: float = 1
    loss_tangent: float = 0
    debye: float = 0

    @property
    def index(self) -> float:
        return np.sqrt((self.epsilon * np.hypot(1, self.loss_tangent) + self.debye) * self.mu)

    def text(self, frequency: float) -> str:
        omega = 2 * np.pi * frequency
        keys = {"epsilon": self.epsilon, "mu": self.mu}
        if self.loss_tangent:
            keys["conductivity"] = f"{self.loss_tangent * self.epsilon * exact.EPS0 * omega:g} S/m"
        if self.debye:
            keys["debye"] = f"{self.debye}, {1 / omega:g} s"
        return section(f"material {self.name}", **keys)


VACUUM, PEC = Material("vacuum"), Material("pec")


@dataclass(frozen=True)
class Shape:
    """`kind` is the scenario's type. A ring is a disc's `arc`, or else all that lies around it."""

    kind: str
    material: Material
    center: np.ndarray
    size: np.ndarray
    angle: float = 0
    points: np.ndarray | None = None  # the outline of a polygon or an image, as x + iy
    pixels: np.ndarray | None = None  # true where an image is black
    arc: tuple[float, float] | None = None

    @property
    def outline(self) -> np.ndarray:
        """Anticlockwise, before it is turned and moved."""
        if self.points is not None:
            return self.points
        unit = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
        if self.kind != "box":
            unit = np.exp(2j * np.pi * np.arange(360) / 360)
        return (unit.real * self.size[0] + 1j * unit.imag * self.size[1]) / 2

    @property
    def upright(self) -> bool:
        """Whether the grid sees faces across its axes. The image of a conductor is a staircase."""
        flat = self.kind == "box" or (self.kind == "image" and self.material != PEC)
        return flat and self.angle % 90 == 0

    def to_own(self, point) -> np.ndarray:
        return turned(point - self.center, -self.angle)

    def to_scene(self, point) -> np.ndarray:
        return self.center + turned(point, self.angle)

    def distance(self, point) -> float:
        """To the nearest face; negative inside, and a lower bound beyond an edge."""
        x, y, z = self.to_own(point)
        if self.kind == "sphere":
            return np.linalg.norm([x, y, z]) - self.size[0] / 2
        starts = self.outline - complex(x, y)
        sides = np.roll(starts, -1) - starts
        nearest = abs(starts + np.clip(-(starts / sides).real, 0, 1) * sides).min()
        inside = np.angle(np.roll(starts, -1) * starts.conj()).sum() > np.pi
        return max(-nearest if inside else nearest, abs(z) - self.size[2] / 2)

    def text(self, name: str, axes: int, folder: Path) -> str:
        keys = {"type": self.kind, "material": self.material.name, "center": mm(self.center[:axes])}
        if self.angle:
            keys["angle"] = self.angle
        if axes == 3 and self.kind != "sphere":
            keys["height"] = mm(self.size[2])
        if self.kind == "sphere":
            keys["radius"] = mm(self.size[0] / 2)
        elif self.kind == "polygon":
            keys["points"] = mm(np.c_[self.points.real, self.points.imag])
        elif self.kind == "ring" and self.arc:
            keys |= {"inner_radius": 0, "outer_radius": mm(self.size[0] / 2)}
            keys["arc"] = "{}, {}".format(*self.arc)
        elif self.kind == "ring":
            keys |= {"inner_radius": mm(self.size[0] / 2), "outer_radius": mm(FAR)}
        else:
            keys["size"] = mm(self.size[:2])
        if self.kind == "image":
            Image.fromarray(~self.pixels).save(folder / f"{name}.png")
            keys["file"] = f"{name}.png"
        return section(f"shape {name}", **keys)


@dataclass(frozen=True)
class Point:
    """It keeps its distance from a face in cells, so a finer grid finds it just as awkward."""

    anchor: np.ndarray
    offset: np.ndarray  # in cells
    material: Material
    component: str  # that a source there drives

    def position(self, cell: float) -> np.ndarray:
        return self.anchor + cell * self.offset


@dataclass(frozen=True)
class Scene:
    mode: str  # tm, te or 3d
    center: np.ndarray
    size: np.ndarray
    sides: tuple[tuple[str, str], ...]
    background: Material
    shapes: tuple[Shape, ...]
    pulse: str = "gaussian"
    frequency: float = 0  # the highest that is measured; the lowest is half of it
    source: Point | None = None  # without one, a plane wave comes down the last axis
    feed: np.ndarray | None = None  # makes the source a line, which reaches this far each way
    image: tuple[Point, int] | None = None  # a second source, and its sign
    probes: tuple[Point, ...] = ()
    flux_boxes: tuple[tuple[np.ndarray, np.ndarray], ...] = ()  # centres and sizes
    steps: int = 0  # 0 waits for the fields to decay
    cell: float = 1
    shift: np.ndarray | float = 0  # in cells: of all that is in the domain, against the grid

    @property
    def axes(self) -> int:
        return len(self.sides)

    @property
    def materials(self) -> list[Material]:
        return list(dict.fromkeys([self.background, *(shape.material for shape in self.shapes)]))

    def sides_of(self, *kinds: str) -> np.ndarray:
        """[axis, side]: whether it is of one of these kinds."""
        return np.isin([*self.sides, ("", "")][:3], kinds)

    def resized(self, growth: np.ndarray) -> "Scene":
        """With each side [axis, side] moved outwards."""
        low, high = growth.T
        return replace(self, size=self.size + low + high, center=self.center + (high - low) / 2)

    def place(self, point: Point) -> np.ndarray:
        """Within the domain, if need be by way of a period."""
        position = point.position(self.cell)
        periods = np.round((position - self.center + self.cell * self.shift) / self.size)
        return (position - self.size * periods)[: self.axes]

    def text(self, folder: Path) -> str:
        """Also writes the images and tables that it names."""
        n = self.axes
        materials = [material for material in self.materials if material not in (VACUUM, PEC)]
        band = {"band": f"{self.frequency / 2:g} Hz, {self.frequency:g} Hz", "count": 5}
        patience = {"max_time": f"{(25 if n == 3 else 60) / self.frequency:g} s"}
        parts = [
            self.domain_text(),
            section("run", **{"steps": self.steps} if self.steps else patience),
            *(material.text(self.frequency) for material in materials),
            *(shape.text(f"s{k}", n, folder) for k, shape in enumerate(self.shapes)),
            section("source s", **self.source_keys(self.source), **self.pulse_keys(folder)),
        ]
        if self.image:
            keys = self.source_keys(self.image[0]) | self.pulse_keys(folder)
            parts.append(section("source image", phase=90 * (1 - self.image[1]), **keys))
        for k, probe in enumerate(self.probes):
            position = mm(self.place(probe))
            parts.append(section(f"monitor p{k}", type="probe", position=position, **band))
        for k, (center, size) in enumerate(self.flux_boxes):
            box = {"center": mm(center[:n]), "size": mm(size[:n])}
            parts.append(section(f"monitor f{k}", type="flux", **box, **band))
        if not self.source:
            kind = "transmission" if "periodic" in self.sides[0] else "scattering"
            parts.append(section("monitor plane", type=kind, **band))
        return "".join(parts)

    def domain_text(self) -> str:
        n = self.axes
        keys = {f"boundary_{axis}": ", ".join(pair) for axis, pair in zip("xyz", self.sides)}
        keys |= {"pml_cells": 10} if n == 3 else {"polarization": self.mode}
        center = self.center - self.cell * self.shift
        keys |= {"center": mm(center[:n]), "size": mm(self.size[:n]), "cell": mm(self.cell)}
        return section("domain", background=self.background.name, **keys)

    def source_keys(self, source: Point | None) -> dict[str, str]:
        n = self.axes
        if not source:
            return {"type": "plane", "direction": "-" + "xyz"[n - 1]}
        middle, keys = self.place(source), {"component": source.component}
        if self.feed is None:
            return keys | {"type": "point", "position": mm(middle)}
        ends = {"from": mm(middle - self.feed[:n]), "to": mm(middle + self.feed[:n])}
        return keys | {"type": "line"} | ends

    def pulse_keys(self, folder: Path) -> dict[str, str]:
        if self.pulse == "gaussian":
            return {"band": f"{self.frequency / 2:g} Hz, {self.frequency:g} Hz"}
        if self.pulse != "file":
            peak = np.pi * self.frequency / np.sqrt(np.e) if self.pulse == "gaussiandot" else 1
            frequency = f"{self.frequency / 2:g} Hz"
            return {"waveform": self.pulse, "frequency": frequency, "amplitude": f"{1 / peak:.9g}"}
        # A one-sided pulse, which leaves a charge behind, at uneven times.
        x = np.sinh(np.linspace(-2.2, 2.2, 201))
        rows = np.c_[(x - x[0]) * 0.45 / self.frequency, np.exp(-(x**2))]
        np.savetxt(folder / "pulse.csv", rows, delimiter=",", header="time_s,value", comments="")
        return {"file": "pulse.csv"}
