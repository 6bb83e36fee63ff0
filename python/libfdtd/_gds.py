"""A design's outlines as a GDSII file: the contours on which its filtered density is 1/2."""

import os
import tempfile
from pathlib import Path
from typing import Any

import gdstk
import numpy as np
from numpy.typing import ArrayLike

from ._library import warn
from .array import Array
from .errors import InputError
from .gradient import DesignProblem, Region
from .scene import Scene, _write_whole
from .sections import Layout, Rectangle

UNIT, PRECISION = 1e-6, 1e-9  # m
MOST_VERTICES = 4000  # of one polygon, which all readers take
# Narrower than this share of `feature`, a part counts as too narrow.
NARROW = 0.8


def _outlines(filtered: Array, center: Any, size: Any) -> list[Any]:
    """In the file's unit. The pixels at the edges go on past them, and the frame cuts them off."""
    pixel = np.asarray(size) / filtered.shape
    levels = np.pad(np.pad(np.asarray(filtered), 2, "edge"), 1)
    polygons = gdstk.contour(levels.T, 0.5, 1, 0.01)
    for polygon in polygons:
        polygon.translate(-2.5, -2.5).scale(*pixel).translate(*(center - size / 2))
    frame = gdstk.rectangle(center - size / 2, center + size / 2)
    return list(gdstk.boolean(polygons, frame, "and", PRECISION / UNIT))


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
    scene: Scene, name: str, path: Path, layer: str, region: Region, is_empty: bool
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
    scene.replace(f"shape {name}", base, *([] if is_empty else [layout]))


def export_gds(
    problem: DesignProblem,
    densities: ArrayLike,
    path: str | os.PathLike[str],
    layer: int,
    datatype: int,
) -> Scene:
    file = Path(path).absolute()
    if not (0 <= layer <= 32767 - len(problem.regions) and 0 <= datatype <= 32767):
        raise InputError("a layer and a datatype are whole numbers from 0 to 32767")
    library = gdstk.Library("design", UNIT, PRECISION)
    cell = library.new_cell("design")
    scene = problem.scene.copy()
    for number, (name, filtered) in enumerate(problem.read(densities, "filtered").items(), layer):
        region = problem.regions[name]
        center, size = region.center[:2] / UNIT, region.size[:2] / UNIT
        polygons = _outlines(filtered, center, size)
        _review(name, polygons, center, size, region.feature / UNIT)
        for polygon in polygons:
            polygon.layer, polygon.datatype = number, datatype
        cell.add(*polygons)
        _replace(scene, name, file, f"{number}/{datatype}", region, not polygons)
    with tempfile.TemporaryDirectory() as folder:
        library.write_gds(Path(folder, "design.gds"), MOST_VERTICES)
        _write_whole(file, Path(folder, "design.gds").read_bytes())
    return scene
