"""What must hold in any scene, tried on random ones. docs/testing.md says how to try more.

A run that warns, or a row with reliable = 0, has said that it may be wrong, and is left out. The
fault that these tests look for is a silent difference. Each property draws a scene, and returns
its largest error as a share of the tolerance, or NaN if nothing was left to compare.
"""

import os
import re
import zlib
from dataclasses import replace
from functools import partial

import exact
import numpy as np
import pytest
import restated_scenes as restated
from random_scenes import COMPONENTS, PERIODIC, draw_enclosure, draw_scene
from scenes import PEC, Point, Scene

# Runs on the same cells differ by where they stop, and by the PML's echo. The flags for both are
# set to catch a row that is 3% off.
SAME_CELLS = 0.03
# A field along a face has a kink there, so a source or a probe on it is off by up to k cell / 4,
# which is 8% at 20 cells a wavelength. A metal edge, whose field is singular, adds a little.
FIRST_ORDER = 0.1
# The worst error in E on a slanted face, as docs/numerics.md gives it.
SLANTED_FACES = 0.25

# These warnings excuse no more than the rows that they flag.
ABOUT_ROWS = r"reliable = 0|'max_time'"
# A thin wall is moved alike in two runs with the same shapes on the same cells.
ABOUT_ROWS_OR_WALLS = ABOUT_ROWS + "|stays closed"
MOST_DRAWS = 30


def columns(run, name: str, harmless: str = ABOUT_ROWS_OR_WALLS) -> dict[str, np.ndarray]:
    """A table in which every value that the run doubts is NaN."""
    table = run.table(name)
    warned = not all(re.search(harmless, warning) for warning in run.summary["warnings"])
    trusted = (table["reliable"] == 1) & (not warned)
    return {key: np.where(trusted, values, np.nan) for key, values in table.items()}


def weight(point: Point, component: str) -> float:
    """The factor that makes a component's square proportional to its energy density."""
    root = np.sqrt(point.material.mu)
    return point.material.index / root if component[0] == "e" else exact.ETA0 * root


def fields(run, scene: Scene, harmless: str = ABOUT_ROWS_OR_WALLS) -> np.ndarray:
    """[probe, frequency, component], weighted."""
    spectra = []
    for k, probe in enumerate(scene.probes):
        trust = columns(run, f"p{k}_spectrum", harmless)["reliable"]
        names = COMPONENTS[scene.mode]
        spectra.append([trust * weight(probe, name) * run.phasors(f"p{k}", name) for name in names])
    return np.transpose(spectra, (0, 2, 1))


def largest(values) -> float:
    """NaN only if all are."""
    return np.fmax.reduce(np.ravel(values))


def strength(field: np.ndarray) -> np.ndarray:
    """[probe, frequency]. A null or a shadow counts as a tenth of the strongest field."""
    norms = np.linalg.norm(field, axis=-1)
    return np.maximum(norms, largest(norms) / 10)


def share(error: np.ndarray, scale: np.ndarray) -> float:
    """Where a wall keeps all field away, there is nothing to compare."""
    return largest(error / np.where(scale > 0, scale, np.nan))


def difference(simulate, one: Scene, other: Scene, harmless: str = ABOUT_ROWS_OR_WALLS) -> float:
    a = fields(simulate(one), one, harmless)
    if np.isnan(a).all():
        return np.nan
    b = fields(simulate(other), other, harmless)
    return share(np.linalg.norm(a - b, axis=-1), np.maximum(strength(a), strength(b)))


def beyond_grid_error(simulate, one: Scene, other: Scene, tolerance: float) -> float:
    """A resonance magnifies the grid's error, so a large one gets a second try on finer cells.

    The points keep their distance from the faces in cells, so a fault there does not shrink.
    """
    error = difference(simulate, one, other, ABOUT_ROWS)
    if error > tolerance:
        error = difference(simulate, replace(one, cell=0.5), replace(other, cell=0.5), ABOUT_ROWS)
    return error / tolerance


def move(simulate, rng, mode: str) -> float:
    scene = draw_scene(rng, mode)
    tolerance = FIRST_ORDER if all(shape.upright for shape in scene.shapes) else SLANTED_FACES
    other = restated.moved(rng, scene)
    return beyond_grid_error(simulate, scene, other, tolerance) if other else np.nan


def other_shapes(restate, simulate, rng, mode: str) -> float:
    """The cells get the same media, except at a conductor's tips and an image's slanted pixels."""
    scene = draw_scene(rng, mode)
    rough = [s for s in scene.shapes if not s.upright and (s.material == PEC or s.kind == "image")]
    other = restate(rng, scene)
    tolerance = FIRST_ORDER if rough else SAME_CELLS
    return beyond_grid_error(simulate, scene, other, tolerance) if other else np.nan


def grow(simulate, rng, mode: str) -> float:
    scene = draw_scene(rng, mode)
    return difference(simulate, scene, restated.grown(rng, scene)) / SAME_CELLS


def pulse(simulate, rng, mode: str) -> float:
    """The band decides which sites a point beside a dispersive face takes."""
    scene = draw_scene(rng, mode)
    tolerance = SAME_CELLS if all(shape.upright for shape in scene.shapes) else FIRST_ORDER
    return beyond_grid_error(simulate, scene, restated.with_other_pulse(rng, scene), tolerance)


def reciprocity(simulate, rng, mode: str) -> float:
    """The sign changes between an electric and a magnetic current."""
    scene = draw_scene(rng, mode, feeds=False)
    a, b = scene.source, scene.probes[0]
    runs = [replace(scene, source=source, probes=(probe,)) for source, probe in ((a, b), (b, a))]
    there, back = (
        fields(simulate(run), run) * weight(run.source, run.source.component) for run in runs
    )
    names, sign = COMPONENTS[mode], 1 if a.component[0] == b.component[0] else -1
    error = there[..., names.index(b.component)] - sign * back[..., names.index(a.component)]
    return share(abs(error), np.maximum(strength(there), strength(back))) / SAME_CELLS


def box_around(scene: Scene, point: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """It reaches [axis, side] from the point, but ends at a wall, and may fill a period."""
    first, last = scene.center - scene.size / 2, scene.center + scene.size / 2
    low, high = point - reach[:, 0], point + reach[:, 1]
    whole = scene.sides_of("periodic")[:, 0] & ((low < first) | (high > last))
    inset = 0.7 * scene.sides_of("pml").T
    low = np.where(whole, first, np.maximum(low, first + inset[0]))
    high = np.where(whole, last, np.minimum(high, last - inset[1]))
    return (low + high) / 2, high - low


def source_power(simulate, rng, mode: str) -> float:
    """Without loss, the work of a source against its own field leaves any box around it."""
    scene = draw_scene(rng, mode, lossless=True, feeds=False)
    scene, source = scene.resized(3 * scene.sides_of("pml")), scene.source
    reaches = rng.uniform(4, 12, (3, 2)), np.full((3, 2), np.inf)
    boxes = tuple(box_around(scene, source.position(1), reach) for reach in reaches)
    run = simulate(replace(scene, probes=(source,), flux_boxes=boxes))
    trust = columns(run, "p0_spectrum")["reliable"]
    work = -trust * run.phasors("p0", source.component) / 2
    near, far = (columns(run, name)["power"] for name in ("f0", "f1"))
    # A spectrum's error is a share of the reactive power too, which is largest at the source.
    at_source = share(abs(work.real - far), abs(far) + abs(work) / 10)
    return largest([at_source, share(abs(near - far), abs(far) + abs(work) / 100)]) / SAME_CELLS


def plane_power(simulate, rng, mode: str) -> float:
    """A periodic layer without loss absorbs nothing."""
    scene = draw_scene(rng, mode, lossless=True, feeds=False)
    headroom = np.outer(np.eye(3)[scene.axes - 1], [0, 6])
    sides = (PERIODIC,) * (scene.axes - 1) + scene.sides[-1:]
    scene = replace(scene.resized(headroom), sides=sides, source=None, probes=())
    return largest(abs(columns(simulate(scene), "plane")["a"])) / SAME_CELLS


def enclosure(simulate, rng, mode: str) -> float:
    """Thin metal stays closed, whatever the run says of it. No field at all may pass."""
    run = simulate(draw_enclosure(rng, mode))
    inside, outside = (
        max(abs(run.table(probe)[name]).max() for name in COMPONENTS[mode])
        for probe in ("p0", "p1")
    )
    return np.inf if outside > 0 else 0 if inside > 0 else np.nan


PROPERTIES = {
    "move": move,
    "swap_roles": partial(other_shapes, restated.with_roles_swapped),
    "cut": partial(other_shapes, restated.cut_in_two),
    "wall": partial(other_shapes, restated.without_a_wall),
    "grow": grow,
    "pulse": pulse,
    "reciprocity": reciprocity,
    "source_power": source_power,
    "plane_power": plane_power,
    "enclosure": enclosure,
}


def cases() -> list[tuple[str, str, int]]:
    seeds = {"tm": range(1), "te": range(2), "3d": range(1)}
    if wanted := os.environ.get("PROPERTY_SEEDS"):
        seeds = dict.fromkeys(seeds, range(*map(int, wanted.split(":"))))
    return [(name, mode, seed) for name in PROPERTIES for mode in seeds for seed in seeds[mode]]


@pytest.mark.parametrize("name, mode, seed", cases())
def test_property(fdtd, tmp_path, name, mode, seed):
    def simulate(scene: Scene):
        return fdtd(scene.text(tmp_path), "--threads", 1)

    rng = np.random.default_rng([seed, zlib.crc32(f"{name} {mode}".encode())])
    errors = (PROPERTIES[name](simulate, rng, mode) for _ in range(MOST_DRAWS))
    error = next((error for error in errors if not np.isnan(error)), np.nan)
    assert error <= 1, f"{error:.3g} times the tolerance, in the last scenarios of {tmp_path}"
