"""A design's outlines as a GDSII file: the contours on which its filtered density is 1/2."""

import os
import tempfile
from pathlib import Path
from typing import Any

import gdstk
import numpy as np
from numpy.typing import ArrayLike

from ._files import write_whole
from ._library import warn
from .array import Array
from .errors import InputError
from .gradient import DesignProblem, Region
from .scene import Scene
from .sections import Layout, Rectangle

UNIT, PRECISION = 1e-6, 1e-9  # m
MOST_VERTICES = 4000  # of one polygon, which all readers take
# Narrower than this share of `feature`, a part counts as too narrow.
NARROW = 0.8
# A pattern is grey if it differs by more than this, in the mean, from one of only 0 and 1.
GREY = 0.05
SHARPEST = 1000


def _outlines(filtered: Array, center: Any, size: Any) -> list[Any]:
    """In the file's unit. The pixels at the edges go on past them, and the frame cuts them off."""
    pixel = np.asarray(size) / filtered.shape
    levels = np.pad(np.pad(np.asarray(filtered), 2, "edge"), 1)
    polygons = gdstk.contour(levels.T, 0.5, 1, 0.01)
    for polygon in polygons:
        polygon.translate(-2.5, -2.5).scale(*pixel).translate(*(center - size / 2))
    frame = gdstk.rectangle(center - size / 2, center + size / 2)
    return list(gdstk.boolean(polygons, frame, "and", PRECISION / UNIT))


def _with_exact_mirrors(polygons: list[Any], filtered: Array, center: Any, size: Any) -> list[Any]:
    """Rounding would break a design's symmetry, so one side is drawn and mirrored."""
    levels = np.asarray(filtered)
    axes = [k for k in (0, 1) if np.allclose(levels, np.flip(levels, k), rtol=0, atol=1e-6)]
    corner = [center[k] if k in axes else center[k] - size[k] for k in (0, 1)]
    side = gdstk.boolean(polygons, gdstk.rectangle(corner, center + size), "and", PRECISION / UNIT)
    pieces = [piece for whole in side for piece in whole.fracture(MOST_VERTICES, PRECISION / UNIT)]
    for axis in axes:
        pieces += [piece.copy().mirror(center, center + np.eye(2)[1 - axis]) for piece in pieces]
    return pieces


def _review_grey(problem: DesignProblem, densities: ArrayLike) -> None:
    sharp = problem.read(densities, "pattern", SHARPEST)
    for name, pattern in problem.read(densities, "pattern", problem.last_sharpness).items():
        if (distance := abs(pattern - np.round(sharp[name])).mean()) > GREY:
            warn(
                f"design '{name}' is grey, {distance:.2f} from 0 or 1 in the mean, so its layout "
                f"will give other results; optimise it up to a sharpness of {SHARPEST}"
            )


def _narrow_parts(polygons: list[Any], frame: Any, feature: float) -> list[Any]:
    """What no disc of the narrowest width reaches, but for tips and what lies along the frame."""
    radius, precision = NARROW * feature / 2, feature / 1000
    inner = gdstk.offset(frame, -feature, precision=precision)
    parts = []
    for phase in (polygons, gdstk.boolean(frame, polygons, "not", precision)):
        cores = gdstk.offset(phase, -radius, "round", 16, precision, use_union=True)
        reached = gdstk.offset(cores, 2 * radius, "round", 16, precision, use_union=True)
        parts += gdstk.boolean(
            gdstk.boolean(phase, reached, "not", precision), inner, "and", precision
        )
    return [part for part in parts if part.area() > radius**2 / 4]


def _review(name: str, polygons: list[Any], center: Any, size: Any, feature: float) -> None:
    frame = gdstk.rectangle(center - size / 2, center + size / 2)
    if narrow := _narrow_parts(polygons, frame, feature) if feature > 0 else []:
        x, y = max(narrow, key=gdstk.Polygon.area).points.mean(axis=0)
        warn(
            f"design '{name}' has {len(narrow)} parts or gaps narrower than {NARROW:.0%} of its "
            f"'feature', the largest at ({x:.4g}, {y:.4g}) um; add a stage with a higher penalty"
        )


def _replace(
    scene: Scene, name: str, path: Path, layer: str, region: Region, polygons: list[Any]
) -> None:
    """A rectangle of the first material, under the layout in the second."""
    design = scene[f"shape {name}"]
    materials = design.materials
    first, second = (
        map(str.strip, materials.split(",")) if isinstance(materials, str) else materials
    )
    base = Rectangle(f"{name}_base", center=design.center, size=design.size, material=first)
    layout = Layout(name, file=path, layer=layer, material=second)
    if region.size[2] > 0:
        layout.center, layout.height = (0, 0, region.center[2]), region.size[2]
    share = sum(polygon.area() for polygon in polygons) * UNIT**2 / region.size[:2].prod()
    scene.replace(f"shape {name}", *[base] * bool(share < 0.999), *[layout] * bool(share > 0))


def export_gds(
    problem: DesignProblem,
    densities: ArrayLike,
    path: str | os.PathLike[str],
    layer: int,
    datatype: int,
) -> Scene:
    file = Path(path).absolute()
    if layer not in range(32769 - len(problem.regions)) or datatype not in range(32768):
        raise InputError("a layer and a datatype are whole numbers from 0 to 32767")
    _review_grey(problem, densities)
    library = gdstk.Library("design", UNIT, PRECISION)
    cell = library.new_cell("design")
    scene = problem.scene.copy()
    for number, (name, filtered) in enumerate(problem.read(densities, "filtered").items(), layer):
        region = problem.regions[name]
        center, size = region.center[:2] / UNIT, region.size[:2] / UNIT
        polygons = _outlines(filtered, center, size)
        _review(name, polygons, center, size, region.feature / UNIT)
        polygons = _with_exact_mirrors(polygons, filtered, center, size)
        for polygon in polygons:
            polygon.layer, polygon.datatype = number, datatype
        cell.add(*polygons)
        _replace(scene, name, file, f"{number}/{datatype}", region, polygons)
    with tempfile.TemporaryDirectory() as folder:
        library.write_gds(Path(folder, "design.gds"), MOST_VERTICES)
        write_whole(file, Path(folder, "design.gds").read_bytes())
    return scene
