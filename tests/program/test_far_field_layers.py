"""Far fields beside stacks of layers, and with guides that cross the monitor's box."""

import exact
import exact_stack_patterns as patterns
import numpy as np
import pytest
from scenes import section
from small_runs import arrays

HERTZ = exact.C0 / 1e-6
DRUDE = "drude = 1000 THz, 30 THz"
METAL = exact.drude_epsilon(HERTZ, 1000e12, 30e12)
SOIL = exact.lossy_epsilon(HERTZ, 3, 2e4)
MATERIALS = {METAL: DRUDE, SOIL: "epsilon = 3\nconductivity = 2e4 S/m"}
STACKS = {
    "over glass": (([2.25, 1], [-0.1]), 0.05),
    "in glass": (([2.25, 1], [0.1]), -0.1),
    "in a guiding film": (([2.25, 4, 1], [-0.15, 0.15]), 0.02),
    "on a metal film": (([2.25, METAL, 1], [-0.1, -0.04]), 0.1),
    "over a metal": (([METAL, 1], [-0.1]), 0.2),
    "over soil": (([SOIL, 1], [-0.1]), 0.2),
    "over a conductor": ((["pec", 2.25, 1], [-0.2, 0]), 0.15),
}


def um(*values):
    return ", ".join(f"{value:.9g}" for value in values) + " um"


def layers(stack, axis, axes):
    """Each layer is a rectangle that covers all below its upper face."""
    text = ""
    for number, (epsilon, face) in reversed(list(enumerate(zip(*stack)))):
        name = epsilon if epsilon == "pec" else f"m{number}"
        if epsilon != "pec":
            text += f"[material {name}]\n{MATERIALS.get(epsilon, f'epsilon = {epsilon}')}\n"
        corner = um(*[face if own == axis else 9 for own in range(axes)])
        keys = {"from": um(*[-9] * axes), "to": corner}
        text += section(f"shape layer{number}", type="rectangle", material=name, **keys)
    return text


def emitter(position, **keys):
    return section(
        "source emitter", type="point", position=um(*position), band="0.7, 1.5 um", **keys
    )


def monitor(**keys):
    return section("monitor far", type="farfield", frequency="1 um", angles=36, **keys)


def flat_scene(stack, height, polarization, x=0.07, **domain):
    keys = {"size": "1.2, 1 um", "cell": "20 nm", "pml_cells": 10, **domain}
    text = section("domain", polarization=polarization, **keys) + "[run]\ntime = 60 fs\n"
    return text + layers(stack, 1, 2) + emitter((x, height)) + monitor()


def misfit(values, wanted):
    return np.max(abs(values - wanted)) / np.max(wanted)


def flat_misfit(run, stack, height, polarization, turn=0):
    table = run.table("far")
    wanted = patterns.directivity(stack, height, polarization, table["angle_deg"] + turn)[0]
    return misfit(table["value"], wanted)


@pytest.mark.parametrize("shift", [0, 0.007])
@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("name", STACKS)
def test_a_line_source_has_the_pattern_of_reciprocity(fdtd, name, polarization, shift):
    (epsilons, faces), height = STACKS[name]
    stack = (epsilons, [face + shift for face in faces])
    run = fdtd(flat_scene(stack, height, polarization))
    # The grid shifts the plasmon's narrow lobe.
    tolerance = 0.05 if METAL in epsilons and polarization == "te" else 0.01
    assert flat_misfit(run, stack, height, polarization) < tolerance
    assert ("towards -y absorbs" in run.stderr) == (epsilons[0] in MATERIALS)
    assert "guide" not in run.stderr


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("wall", ["pec", "pmc"])
def test_a_film_may_lie_on_a_wall(fdtd, wall, polarization):
    scene = flat_scene(([3, 1], [-0.287]), -0.2, polarization, boundary_y=f"{wall}, pml")
    assert flat_misfit(fdtd(scene), ([wall, 3, 1], [-0.5, -0.287]), -0.2, polarization) < 0.01


@pytest.mark.parametrize("polarization, sign", [("tm", -1), ("te", 1)])
def test_a_wall_across_the_layers_adds_an_image(fdtd, polarization, sign):
    stack, height = STACKS["over glass"]
    table = fdtd(flat_scene(stack, height, polarization, -0.3, boundary_x="pec, pml")).table("far")
    degrees = np.arange(0, 360, 0.1)
    along = np.cos(np.radians(degrees)) * np.where(degrees > 180, 1.5, 1)
    pair = abs(1 + sign * np.exp(2j * np.pi * along * 0.6)) ** 2 * (along > -1e-9)
    wanted = patterns.directivity(stack, height, polarization, degrees)[0] * pair
    assert misfit(table["value"], wanted[::100] / wanted.mean()) < 0.01


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_layers_may_lie_across_x_on_a_graded_grid(fdtd, polarization):
    stack, height = STACKS["in a guiding film"]
    domain = section(
        "domain", size="1, 1.2 um", grid="graded", resolution=30, polarization=polarization
    )
    refine = section("refine near", cell="10 nm", **{"from": "0, 0 um", "to": "0.1, 0.1 um"})
    scene = domain + refine + layers(stack, 0, 2) + emitter((height, 0.05)) + monitor()
    assert flat_misfit(fdtd(scene), stack, height, polarization, turn=90) < 0.01


def volume_scene(stack, height, component, cut="xz", **domain):
    keys = {"size": "0.64, 0.64, 0.8 um", "cell": "40 nm", "pml_cells": 6, "symmetry": "auto"}
    text = section("domain", **{**keys, **domain}) + "[run]\ntime = 40 fs\n" + layers(stack, 2, 3)
    return text + emitter((0, 0, height), component=component) + monitor(cut=cut)


@pytest.mark.parametrize(
    "stack, height, component, cut, moment",
    [
        (([2.25, 1], [-0.08]), 0.06, "ez", "xz", (0, 0, 1)),
        (([2.25, 1], [-0.065]), 0.04, "ex", "xz", (1, 0, 0)),
        (([2.25, 3, 1], [-0.13, 0.15]), 0, "ex", "yz", (0, 1, 0)),
        ((["pec", 2.25, 1], [-0.16, -0.05]), 0.08, "ey", "yz", (1, 0, 0)),
    ],
)
def test_a_dipole_has_the_pattern_of_reciprocity(fdtd, stack, height, component, cut, moment):
    table = fdtd(volume_scene(stack, height, component, cut)).table("far")
    wanted = patterns.directivity(stack, height, moment, table["angle_deg"])
    assert misfit(np.array([table["value_across"], table["value_within"]]), wanted) < 0.035


def test_a_dipole_beside_a_wall_on_a_graded_grid_has_the_pattern_of_its_image(fdtd):
    """On a magnetic wall, a dipole along the wall radiates as without it, into half the space."""
    stack = ([2.25, 1], [-0.07])
    keys = {"grid": "graded", "size": "0.8, 0.4, 0.8 um", "center": "0, 0.2, 0 um"}
    scene = volume_scene(stack, 0.05, "ex", boundary_y="pmc, pml", cell="50 nm", **keys)
    table = fdtd(scene).table("far")
    wanted = 2 * patterns.directivity(stack, 0.05, (1, 0, 0), table["angle_deg"]).sum(axis=0)
    assert misfit(table["value"], wanted) < 0.035


def rectangle(name, low, high, epsilon):
    text = section(f"shape {name}", type="rectangle", from_=um(*low), to=um(*high), material=name)
    return text + section(f"material {name}", epsilon=epsilon)


@pytest.mark.parametrize("polarization, tolerance", [("tm", 0.05), ("te", 0.09)])
def test_a_guide_radiates_as_if_it_went_on(fdtd, polarization, tolerance):
    """A half-space across x that is all but vacuum makes a guide of the film. No wave leaves along
    its face, and near the guide the pattern is not meant to hold."""
    scene = flat_scene(([], []), 0.03, polarization, size="4, 1.2 um")
    scene += layers(([1.0003], [-0.5]), 0, 2) + rectangle("guide", (-9, -0.06), (9, 0.06), 6)
    run = fdtd(scene)
    table = run.table("far")
    wanted = patterns.directivity(
        ([1, 6, 1], [-0.06, 0.06]), 0.03, polarization, table["angle_deg"]
    )
    away = np.isin(table["angle_deg"] % 180, [40, 50, 60, 70, 80, 100, 110, 120, 130, 140])
    assert misfit(table["value"][away], wanted[0][away]) < tolerance
    assert "takes shape 'guide'" in run.stderr


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_the_end_of_a_guide_on_glass_radiates_alike_in_any_domain(fdtd, polarization):
    guide = rectangle("guide", (-9, 0), (0.5, 0.2), 6)
    near, far = (
        fdtd(flat_scene(([2.25, 1], [0]), 0.1, polarization, size=size) + guide).table("far")
        for size in ["3, 1 um", "5, 1.4 um"]
    )
    away = abs(near["angle_deg"] - 210) > 40
    assert misfit(near["value"][away], far["value"][away]) < 0.02


def test_a_small_sphere_on_glass_scatters_as_a_dipole(fdtd):
    stack = ([2.25, 1], [-0.1])
    scene = volume_scene(stack, 0, "ex", size="0.48, 0.48, 0.56 um", cell="20 nm").split("[source")[
        0
    ]
    scene += section(
        "shape ball", type="sphere", center="0, 0, 0.02 um", radius="30 nm", material="m0"
    )
    scene += section(
        "source light", type="plane", elevation=-90, component="ex", band="0.7, 1.5 um"
    )
    run = fdtd(
        scene + monitor(cut="xz") + section("monitor all", type="scattering", frequency="1 um")
    )
    table = run.table("far")
    wanted = patterns.directivity(stack, 0.02, (1, 0, 0), table["angle_deg"]).sum(axis=0)
    assert misfit(table["value"], wanted * run.table("all")["scattering"]) < 0.02


def test_a_large_surface_may_skip_sites(fdtd):
    scene = flat_scene(*STACKS["over glass"], "te", size="5, 4 um").split("[source")[0]
    scene += rectangle("bar", (-0.2, -0.1), (0.1, 0.1), 4)
    scene += section("source light", type="plane", angle=-90, size="1, 1 um", band="0.7, 1.5 um")
    scene += section("monitor far", type="farfield", count=800, angles=9)
    few, every = fdtd(scene), fdtd(scene, "--set=monitor.far.sampling=full")
    assert "of its surface's sites" in few.stderr
    assert misfit(few.table("far")["value"], every.table("far")["value"]) < 1e-4


def test_parts_sweeps_and_resumed_runs_give_the_same_bits(fdtd):
    scene = flat_scene(*STACKS["on a metal film"], "te").replace("time = 60 fs", "steps = 900")
    scene += rectangle("guide", (0.2, 0.2), (9, 0.3), 4)
    first = fdtd(scene, "--set=run.steps=400", "--set=run.checkpoint=1 min")
    sweep = "[params]\nspare = 1\n[sweep]\nparameter = spare\nvalues = 1, 2\n"
    runs = [
        fdtd(scene, "--parts=3"),
        fdtd(scene, "--resume", folder=first.folder),
        fdtd(scene + sweep),
    ]
    whole = arrays(fdtd(scene).folder / "results.h5")["monitors/far/value"]
    for run in runs:
        assert np.array_equal(arrays(run.folder / "results.h5")["monitors/far/value"][:36], whole)


def test_what_has_no_far_field_is_refused(fdtd):
    stack, height = STACKS["over glass"]
    assert "runs along the layers" in fdtd(volume_scene(stack, height, "ez", "xy"), status=2).stderr
    shallow = flat_scene(([2.25, 1], [-0.47]), 0, "tm")
    assert "at its low side along y" in fdtd(shallow, status=2).stderr
    step = fdtd(flat_scene(stack, height, "tm"), "--set=shape.layer0.to=0, 0 um", status=2)
    assert "shape 'layer0' reaches them" in step.stderr
