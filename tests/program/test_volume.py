"""Three dimensions: walls, currents, the PML, and agreement with the 2-D solver."""

import itertools
import re

import exact
import numpy as np
import pytest
from conftest import ROOT
from small_runs import contents, steps

COMPONENTS = ("ex", "ey", "ez", "hx", "hy", "hz")


def listed(values, unit):
    return ", ".join(map(str, values)) + f" {unit}"


def spectrum(table, component):
    return table[f"{component}_abs"] * np.exp(1j * np.radians(table[f"{component}_phase_deg"]))


def phasors(run, name):
    """E and H at a probe's one frequency."""
    table = run.table(f"{name}_spectrum")
    values = [spectrum(table, component)[0] for component in COMPONENTS]
    return np.array(values[:3]), np.array(values[3:])


def mismatch(values, wanted):
    return np.linalg.norm(values - wanted) / np.linalg.norm(wanted)


def half_waves(sides, zero_on):
    """How many half waves fit along an axis, for a field that is 0 on one kind of wall."""
    if sides == "periodic":
        return np.arange(0, 8, 2)
    return np.arange(4) + sides.split(", ").count(zero_on) / 2


@pytest.mark.parametrize(
    "sides",
    [
        ("pec, pec", "pec, pec", "pec, pec"),
        ("pmc, pmc", "pmc, pmc", "pmc, pmc"),
        ("periodic", "periodic", "periodic"),
        ("pec, pmc", "periodic", "pmc, pec"),
    ],
)
def test_a_box_rings_at_the_frequencies_of_its_lattice(fdtd, sides):
    size, cell, band = np.array([0.34, 0.26, 0.18]), 0.02, (0.7e9, 1.3e9)
    run = fdtd(f"""
        [domain]
        size = {listed(size, "m")}
        cell = {cell} m
        boundary_x = {sides[0]}
        boundary_y = {sides[1]}
        boundary_z = {sides[2]}
        dispersion_correction = off
        [run]
        time = 100 ns
        [source kick]
        type = point
        position = 131, 97, 61 mm
        band = {listed(band, "Hz")}
        [monitor modes]
        type = resonance
        position = -142, -103, 55 mm
    """)
    dt = run.summary["dt_s"]
    assert dt == pytest.approx(0.99 * cell / (exact.C0 * np.sqrt(3)), abs=0)
    counts = np.array(list(itertools.product(*map(half_waves, sides, ("pec", "pec", "pmc")))))
    sines = np.sin(np.pi * counts[counts[:, :2].any(axis=1)] / size * cell / 2)
    modes = np.arcsin(exact.C0 * dt / cell * np.linalg.norm(sines, axis=1)) / (np.pi * dt)
    wanted = np.unique(modes[(modes > band[0]) & (modes < band[1])])
    assert len(wanted) > 0
    assert np.sort(run.table("modes")["frequency_hz"]) == pytest.approx(wanted, rel=1e-5)


FREQUENCY = 1e9
PLACE = np.array([-0.043, -0.031, -0.026])
PROBES = {"a": np.array([0.071, 0.052, 0.064]), "b": np.array([0.084, -0.05, 0.013])}
OPEN_SPACE = """
    [domain]
    size = 0.2, 0.18, 0.18 m
    cell = 10 mm
    pml_cells = 7
    [run]
    decay = 1e-7
""" + "".join(
    f"[monitor {name}]\ntype = probe\nposition = {listed(place, 'm')}\nfrequency = 1 GHz\n"
    for name, place in PROBES.items()
)


def assert_fields(run, fields_at):
    for name, place in PROBES.items():
        for values, wanted in zip(phasors(run, name), fields_at(place)):
            assert mismatch(values, wanted) < 0.01


@pytest.mark.parametrize("component", ["ez", "hy"])
def test_a_dipole_has_the_near_field_of_the_closed_form(fdtd, component):
    electric = component[0] == "e"
    run = fdtd(f"""{OPEN_SPACE}
        [source dipole]
        type = point
        position = {listed(PLACE, "m")}
        component = {component}
        amplitude = 2 {"A" if electric else "V"} mm
        band = 0.6, 1.4 GHz
    """)

    def fields_at(place):
        moment = 2e-3 * np.eye(3)["xyz".index(component[1])]
        e, h = exact.dipole_fields(FREQUENCY, place - PLACE, moment)
        return (e, h) if electric else (-h, e / exact.ETA0**2)

    assert_fields(run, fields_at)


def test_a_line_carries_its_current_from_end_to_end(fdtd):
    span = np.array([-0.024, 0.055, -0.037])
    run = fdtd(f"""{OPEN_SPACE}
        [source wire]
        type = line
        from = {listed(PLACE, "m")}
        to = {listed(PLACE + span, "m")}
        amplitude = 3 A
        band = 0.6, 1.4 GHz
    """)
    pieces = [PLACE + span * (k + 0.5) / 50 for k in range(50)]

    def fields_at(place):
        return np.mean([exact.dipole_fields(FREQUENCY, place - p, 3 * span) for p in pieces], 0)

    assert_fields(run, fields_at)


def test_a_dipole_on_a_magnetic_wall_is_doubled_by_its_image(fdtd):
    place, moment = np.array([-0.043, -0.031, -0.09]), np.array([2.0, 0, 0])
    scenario = f"""{OPEN_SPACE}
        [source dipole]
        type = point
        position = {listed(place, "m")}
        component = ex
        band = 0.6, 1.4 GHz
    """
    run = fdtd(scenario, "--set=domain.boundary_z=pmc, pml")
    assert_fields(run, lambda probe: exact.dipole_fields(FREQUENCY, probe - place, moment))


def test_ten_cells_of_pml_echo_less_than_90_db(fdtd):
    scenario = """
        [domain]
        size = 0.16, 0.16, 0.16 m
        cell = 10 mm
        [run]
        steps = 170
        [source dipole]
        type = point
        position = 0, 0, 0
        waveform = ricker
        frequency = 1 GHz
        [monitor corner]
        type = probe
        position = 60, 60, 60 mm
    """
    far = ["--set=domain.size=0.4, 0.4, 0.4 m", "--set=domain.center=30, 30, 30 mm"]
    near = ["--set=domain.pml_cells=10"]
    wanted, values = (fdtd(scenario, *flags).table("corner")["ez"] for flags in (far, near))
    assert 20 * np.log10(abs(values - wanted).max() / abs(wanted).max()) < -90


def rod_scene(component, volume):
    """A lossy, dispersive rod over a wall; in 3-D it is uniform and periodic along z."""
    z = ", 0" if volume else ""
    line = "line\nfrom = -83, 21, -10 mm\nto = -83, 21, 10 mm"
    point = "point\nposition = -83, 21 mm"
    polarization = "tm" if component == "ez" else "te"
    return f"""
        [domain]
        size = 0.3 m, 0.24 m{", 20 mm" if volume else ""}
        cell = 10 mm
        pml_cells = 8
        boundary_y = pmc, pml
        {"boundary_z = periodic" if volume else f"polarization = {polarization}"}
        [run]
        steps = 1200
        courant = {0.9 if volume else 0.9 * np.sqrt(2 / 3)}
        [material resin]
        epsilon = 2.5
        conductivity = 10 mS/m
        lorentz = 1, 3 GHz, 0.2 GHz
        [shape rod]
        type = circle
        center = 32 mm, -17 mm{z}
        radius = 54 mm
        material = resin
        {"height = 1 m" if volume else ""}
        [source wire]
        type = {line if volume else point}
        component = {component}
        band = 0.6, 1.2 GHz
        [monitor behind]
        type = probe
        position = 114 mm, -48 mm{z}
        frequencies = 0.7, 0.9, 1.1 GHz
    """


# In 3-D, split flux also takes Ez, which lies along every face and is simply averaged in TM.
@pytest.mark.parametrize(
    "component, smoothing, tolerance",
    [("ez", "diagonal", 1e-5), ("hz", "diagonal", 1e-5), ("ez", "on", 1e-2), ("hz", "on", 1e-5)],
)
def test_a_scene_that_is_uniform_along_z_matches_the_plane(fdtd, component, smoothing, tolerance):
    plane, volume = (
        fdtd(rod_scene(component, v), f"--set=domain.smoothing={smoothing}").table(
            "behind_spectrum"
        )
        for v in (False, True)
    )
    for name in COMPONENTS:
        if f"{name}_abs" in plane:
            assert mismatch(spectrum(volume, name), spectrum(plane, name)) < tolerance
        else:
            strongest = max(volume[f"{name[0]}{axis}_abs"].max() for axis in "xyz")
            assert volume[f"{name}_abs"].max() <= (smoothing == "on") * 1e-5 * strongest


RICH = """
    [domain]
    size = 1.1, 0.9, 0.7 um
    cell = 50 nm
    pml_cells = 5
    boundary_y = periodic
    boundary_z = pmc, pml
    [material metal]
    drude = 400 THz, 20 THz
    [shape ball]
    type = sphere
    center = 0.2, 0.35, 0 um
    radius = 0.2 um
    material = metal
    [source loop]
    type = point
    position = -0.31, 0.12, 0.04 um
    component = hy
    band = 1.2, 2 um
    [monitor p]
    type = probe
    position = 0.43, -0.2, 0.17 um
    count = 3
    band = 1.2, 2 um
"""


def test_tuned_plain_and_resumed_runs_are_the_same(fdtd):
    whole = fdtd(RICH, steps(300))
    assert all(whole.table("p")[name].any() for name in COMPONENTS)
    assert contents(fdtd(RICH, steps(300), "--kernels=plain").folder) == contents(whole.folder)
    first = fdtd(RICH, steps(131), "--set=run.checkpoint=10min")
    resumed = fdtd(RICH, steps(300), "--resume", folder=first.folder)
    assert contents(resumed.folder) == contents(whole.folder)


def test_a_checkpoint_is_not_resumed_after_a_move_along_z(fdtd):
    first = fdtd(RICH, steps(10), "--set=run.checkpoint=10min")
    moved = "--set=shape.ball.center=0.2, 0.35, 0.1 um"
    assert "checkpoint" in fdtd(RICH, moved, "--resume", folder=first.folder, status=2).stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["source.loop.position=0, 0, 1 um"], r"\(0 m, 0 m, 1 µm\), is outside the domain"),
        (["domain.size=11, 9, 7 mm"], r"220010 x 180000 x 140005 cells .* is \d+ x \d+ x \d+"),
        (["domain.size=1, 0.9, 1 km"], "but .* is free"),
        (["domain.boundary_z=pec", "domain.size=1.1, 0.9, 0.72 um"], "between the walls along z"),
    ],
)
def test_a_grid_that_cannot_work_is_refused(fdtd, changes, message):
    run = fdtd(RICH, *(f"--set={change}" for change in changes), status=2)
    assert re.search(message, run.stderr)
    assert not run.folder.exists()


def test_the_example_of_the_manual_is_clean(fdtd):
    page = (ROOT / "docs" / "three-d.md").read_text()
    assert "warning" not in fdtd(re.search(r"```ini\n(.*?)```", page, re.S)[1], "--check").stderr


@pytest.mark.parametrize("pml_cells", [1, 4])
def test_the_high_sides_act_as_the_low_ones_do(fdtd, pml_cells):
    """The arrays end differently there. A scene turned through its centre gives the same E."""

    def run(s):
        return fdtd(f"""
            [domain]\nsize = 14, 12, 10 mm\ncell = 1 mm\npml_cells = {pml_cells}
            [run]\nsteps = 200
            [material soil]\nepsilon = 4\nconductivity = 0.1 S/m\ndebye = 2, 80 ps
            [shape ground]\ntype = box\ncenter = 0, 0, {-52.3 * s} mm\nsize = 99, 99, 100 mm
            material = soil
            [shape post]\ntype = box\ncenter = {6 * s}, {2 * s}, 0 mm\nsize = 1.4, 3.4, 99 mm
            material = pec
            [source s]\ntype = point\nposition = {7 * s}, {-s}, {5 * s} mm\nband = 5, 12 GHz
            [monitor p]\ntype = probe\nposition = {7 * s}, {2 * s}, {5 * s} mm
            """).table("p")

    high, low = run(1), run(-1)
    for name in ("ex", "ey", "ez"):
        np.testing.assert_allclose(high[name], low[name], atol=1e-4 * np.abs(low["ex"]).max())
    assert np.abs(low["ex"]).max() > 0
