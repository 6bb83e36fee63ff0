"""Bloch sides, slanted waves between periodic sides, diffraction orders and their phases."""

import exact_periodic
import numpy as np
import pytest
from scipy.constants import c
from small_runs import steps
from split_runs import KEEP, assert_same_run, numbers, stored_state

FILM = """
[params]
shift = 0 nm
angle = 60
[domain]
size = 1 um, 30 nm
cell = 10 nm
boundary_y = periodic
[material high]
index = 2.3
[material glass]
index = 1.5
[shape film]
type = layer
axis = x
from = shift - 250 nm
to = shift
material = high
[shape slide]
type = layer
axis = x
from = shift
material = glass
[source light]
type = plane
angle = angle
band = 1, 1.5 um
[monitor rt]
type = transmission
count = 3
"""


def settings(*items):
    return [f"--set={item}" for item in items]


def amplitude(table, name, power=None):
    return np.sqrt(table[power or name]) * np.exp(1j * np.radians(table[f"{name}_phase_deg"]))


def assert_film(table, degrees, epsilons, faces, kind, tolerance):
    r, t, reflected, passed = np.transpose(
        [
            exact_periodic.film_amplitudes(f, degrees, epsilons, faces, kind)
            for f in table["frequency_hz"]
        ]
    )
    assert table["reliable"].all()
    assert amplitude(table, "r") == pytest.approx(r, abs=tolerance)
    assert amplitude(table, "t") == pytest.approx(np.sqrt(passed) * t / abs(t), abs=tolerance)
    assert table["a"] == pytest.approx(1 - reflected.real - passed.real, abs=tolerance / 5)


@pytest.mark.parametrize("polarization, kind", [("tm", "s"), ("te", "p")])
@pytest.mark.parametrize("degrees, shift", [(0, 0), (-25, 3), (60, 7), (80, 0)])
def test_one_angle_holds_over_the_band(fdtd, polarization, kind, degrees, shift):
    flags = settings(
        f"domain.polarization={polarization}", f"params.angle={degrees}", f"params.shift={shift}nm"
    )
    run = fdtd(FILM, *flags, *settings("monitor.rt.count=2") * (degrees == 80))
    faces = [(shift - 250) * 1e-9, shift * 1e-9]
    assert_film(run.table("rt"), degrees, [1, 2.3**2, 2.25], faces, kind, 0.006)
    assert run.summary["warnings"] == []
    assert ("Bloch run" in run.stderr) == (degrees != 0)


@pytest.mark.parametrize("degrees", [30, 55])
def test_a_wave_from_within_the_glass_on_a_graded_grid(fdtd, degrees):
    flags = settings(
        f"params.angle={180 - degrees}",
        "domain.polarization=te",
        "domain.grid=graded",
        "domain.cell=15nm",
        "refine.f.shape=film",
        "refine.f.cell=7.5nm",
    )
    table = fdtd(FILM, *flags).table("rt")
    if degrees == 30:
        assert_film(table, degrees, [2.25, 2.3**2, 1], [0, 250e-9], "p", 0.006)
    else:
        frequencies = table["frequency_hz"]
        stack = degrees, [2.25, 2.3**2, 1], [0, 250e-9], "p"
        exact = [exact_periodic.film_amplitudes(f, *stack)[0] for f in frequencies]
        assert amplitude(table, "r") == pytest.approx(exact, abs=0.01)


def test_a_steady_wave_on_a_metal_film_keeps_its_angle_in_a_map(fdtd):
    scene = FILM.replace("index = 2.3", "drude = 2000, 50 THz").replace("250 nm", "30 nm")
    scene = scene.replace("band = 1, 1.5 um", "frequency = 1 um").replace("count = 3", "")
    run = fdtd(scene + "[monitor m]\ntype = field\n", *settings("domain.size=1um,100nm"))
    metal = 1 - 2000e12**2 / (c / 1e-6 * (c / 1e-6 + 50e12j))
    assert_film(run.table("rt"), 60, [1, metal, 2.25], [-30e-9, 0], "s", 0.01)
    _, (field,) = run.field_map("m", "ez")
    turns = np.angle(field[1:, 20:] / field[:-1, 20:])
    assert turns == pytest.approx(2 * np.pi * 0.01 * np.sin(np.radians(60)), rel=1e-3)


VOLUME = (
    FILM.replace("1 um, 30 nm", "40 nm, 60 nm, 1 um")
    .replace("10 nm", "20 nm")
    .replace("axis = x\n", "")
    .replace("boundary_y", "boundary_x = periodic\nboundary_y")
    .replace("angle = angle", "angle = 30\nelevation = 90 deg - angle")
    .replace("angle = 60", "angle = 40 deg")
    .replace("count = 3", "count = 2")
    + "[monitor o]\ntype = diffraction\ncount = 2\n"
)


@pytest.mark.parametrize("component, kind", [("hz", "s"), ("ez", "p")])
def test_a_film_in_a_volume(fdtd, component, kind):
    run = fdtd(VOLUME, *settings(f"source.light.component={component}"))
    assert_film(run.table("rt"), 40, [1, 2.3**2, 2.25], [-250e-9, 0], kind, 0.02)
    orders = run.table("o")
    assert orders[f"r_{kind}"] == pytest.approx(run.table("rt")["r"], abs=1e-5)
    assert orders[f"t_{kind}"] == pytest.approx(run.table("rt")["t"], abs=1e-5)
    assert orders["azimuth_deg"] == pytest.approx(30)
    assert orders["t_angle_deg"] == pytest.approx(
        np.degrees(np.arcsin(np.sin(np.radians(40)) / 1.5))
    )


GRATING = """
[domain]
size = 1.2, 1.5 um
cell = 25 nm
boundary_y = periodic
[material glass]
index = 1.5
[shape bar]
type = rectangle
from = -0.4, 0.21 um
to = 0, 0.84 um
material = glass
[shape slide]
type = layer
axis = x
from = 0
material = glass
[source light]
type = plane
angle = 15
band = 0.9, 1.1 um
[monitor o]
type = diffraction
wavelength = 1.01 um
[monitor rt]
type = transmission
wavelength = 1.01 um
"""


def exact_orders(table, degrees, polarization):
    """Amplitudes of tangential E in the plane x = 0, whose squares are the powers."""
    f = table["frequency_hz"][0]
    series = exact_periodic.grating_amplitudes(
        f, degrees, 1.5e-6, (0.21e-6, 0.84e-6), 0.4e-6, 2.25, polarization, 2.25
    )
    r, t, reflected, passed = np.transpose([series[order] for order in table["order"]])
    turn = 2 * np.pi * f / c * 0.4e-6
    incident = turn * np.cos(np.radians(degrees))
    r *= np.exp(-1j * (incident + turn * np.cos(np.radians(table["r_angle_deg"]))))
    t *= np.exp(-1j * incident)
    r *= -1 if polarization == "te" else 1
    return np.sqrt(reflected) * r / abs(r), np.sqrt(passed) * t / abs(t)


@pytest.mark.parametrize("polarization, degrees", [("tm", 15), ("te", 15), ("tm", 0), ("te", -38)])
def test_the_orders_of_a_grating(fdtd, polarization, degrees):
    flags = settings(f"domain.polarization={polarization}", f"source.light.angle={degrees}")
    run = fdtd(GRATING, *flags, *settings("domain.size=2,1.5um"))
    table, sums = run.table("o"), run.table("rt")
    sines = np.sin(np.radians(degrees)) + np.arange(-5, 6) * 1.01 / 1.5
    assert list(table["order"]) == list(np.arange(-5, 6)[abs(sines) < 1.5])
    assert np.sin(np.radians(table["t_angle_deg"])) == pytest.approx(sines[abs(sines) < 1.5] / 1.5)
    r, t = exact_orders(table, degrees, polarization)
    assert amplitude(table, "r") == pytest.approx(r, abs=0.01)
    assert amplitude(table, "t") == pytest.approx(t, abs=0.015)
    assert [table["r"].sum(), table["t"].sum()] == pytest.approx([*sums["r"], *sums["t"]], abs=1e-4)


def test_bars_in_a_volume_diffract_as_in_a_plane(fdtd):
    flags = settings(
        "domain.size=2um,1.5um,50nm",
        "domain.boundary_z=periodic",
        "shape.bar.from=-0.4,0.21,-1um",
        "shape.bar.to=0,0.84,1um",
        "source.light.component=hz",
    )
    table = fdtd(GRATING, *flags).table("o")
    r, t = exact_orders({**table, "order": table["order_1"]}, 15, "te")
    assert amplitude(table, "r", "r_p") == pytest.approx(r, abs=0.01)
    assert amplitude(table, "t", "t_p") == pytest.approx(t, abs=0.015)
    assert not table["order_2"].any() and table["t_s"].max() < 1e-8


ARRAY = """
[params]
k = 0.2
y = 0 nm
[domain]
size = 1.2, 0.5 um
cell = 20 nm
boundary_y = periodic
bloch = 0, k
[source wire]
type = point
position = 0, y
band = 0.8, 2 um
[monitor p]
type = probe
position = 0.31, 0.247 um
wavelengths = 0.8, 1.2, 2 um
"""


@pytest.mark.parametrize("k, y", [(0.1, 0), (-0.1, 243), (1.15, -250)])
def test_a_phased_row_of_wires(fdtd, k, y):
    run = fdtd(ARRAY, *settings(f"params.k={k}", f"params.y={y}nm"))
    offset = (0.31e-6, (247 - y) * 1e-9)
    exact = [
        exact_periodic.phased_wires(f, 0.5e-6, k, offset)
        for f in run.table("p_spectrum")["frequency_hz"]
    ]
    assert run.phasors("p", "ez") == pytest.approx(exact, rel=0.015)


def test_a_sweep_of_the_wave_vector_follows_the_empty_lattice(fdtd):
    scene = (
        ARRAY.replace("boundary_y", "boundary").replace("1.2, 0.5", "0.5, 0.5").split("[monitor")
    )
    ringing = "[monitor r]\ntype = resonance\nposition = 0.1, 0.13 um\n"
    sweep = "[sweep]\nparameter = k\nvalues = 0.3, 0.45\n"
    table = fdtd(scene[0] + ringing + sweep, *settings("run.steps=3000")).table("r")
    assert table["frequency_hz"] * 0.5e-6 / c == pytest.approx([0.3, 0.45, 0.55], rel=1e-3)


def test_a_bloch_wave_fills_its_cell(fdtd):
    scene = (
        ARRAY.replace("boundary_y", "boundary").replace("1.2, 0.5", "0.5, 0.5").split("[monitor")
    )
    ringing = "[monitor r]\ntype = resonance\nposition = 0.1, 0.13 um\nprofiles = on\n"
    run = fdtd(scene[0] + ringing, *settings("params.k=0.3"))
    assert run.table("r")["volume"] == pytest.approx([0.5e-6**2], rel=0.01)
    _, (field,) = run.field_map("r", "ez")
    assert np.angle(field[-1] / field[0]) == pytest.approx(0.6 * np.pi, abs=1e-3)


# Poles, coupled sites and a cut conductor, all across the period's ends.
RICH = (
    GRATING.replace("25 nm", "50 nm\npolarization = te\npml_cells = 6").replace(
        "1.2, 1.5", "2, 1.5"
    )
    + "[material metal]\ndrude = 900, 50 THz\n"
    + "[shape rod]\ntype = circle\ncenter = 0, -0.7 um\nradius = 0.21 um\nmaterial = metal\n"
    + "[shape pin]\ntype = circle\ncenter = 0.5, 0.7 um\nradius = 0.13 um\nmaterial = pec\n"
    + "[monitor m]\ntype = field\ncount = 2\n[monitor p]\ntype = probe\nposition = 0, 0.75 um\n"
    + "[view]\nsize = 96, 72\noverlay = off\n"
)


def test_every_path_gives_the_same_bits(fdtd):
    flags = [KEEP, steps(3001), "--frames=2"]
    whole = fdtd(RICH, *flags, "--parts=1")
    assert abs(whole.table("p")["hz"]).max() > 0
    assert_same_run(fdtd(RICH, *flags, "--parts=2"), whole, 2)
    assert numbers(fdtd(RICH, *flags, "--kernels=plain").folder) == numbers(whole.folder)
    first = fdtd(RICH, KEEP, steps(1499))
    resumed = fdtd(RICH, KEEP, steps(3001), "--resume", "--parts=2", folder=first.folder)
    assert stored_state(resumed.folder) == stored_state(fdtd(RICH, KEEP, steps(3001)).folder)


@pytest.mark.gpu
@pytest.mark.parametrize("scene", [RICH, VOLUME], ids=["plane", "volume"])
def test_the_gpu_gives_the_bits_of_the_cpu(fdtd, scene):
    on_cpu = numbers(fdtd(scene, steps(3001), "--device=cpu").folder)
    assert numbers(fdtd(scene, steps(3001), "--device=gpu").folder) == on_cpu
    assert numbers(fdtd(scene, steps(3001), "--device=gpu", "--parts=2").folder) == on_cpu


def test_a_shift_along_the_period_changes_no_power(fdtd):
    scene = RICH.replace("[monitor m]\ntype = field\ncount = 2\n", "")
    shifted = fdtd(scene, *settings("domain.center=0,0.6um")).table("o")
    table = fdtd(scene).table("o")
    assert table["r"].sum() > 0.1
    for side in "rt":
        assert shifted[side] == pytest.approx(table[side], abs=2e-4)


def test_a_mirror_plane_along_the_plane_of_incidence(fdtd):
    scene = VOLUME.replace("40 nm, 60 nm", "40 nm, 160 nm").replace("angle = 30", "angle = 0")
    folded = fdtd(scene, *settings("domain.symmetry=auto"))
    assert "steps half of the cells" in folded.stderr
    assert folded.table("o")["t"] == pytest.approx(fdtd(scene).table("o")["t"], abs=1e-5)


@pytest.mark.parametrize(
    "scene, setting, words",
    [
        (FILM, "params.angle=87", "87° from the normal"),
        (FILM, "params.angle=90", "unless it enters through the one axis"),
        (FILM, "domain.bloch=0,0.2", "another angle at each frequency"),
        (FILM, "monitor.rt.count=3000", "the limit is 2000"),
        (FILM, "shape.slide.axis=y", "needs both 'from' and 'to'"),
        (FILM, "shape.slide.center=0,0", "is of no use to"),
        (FILM + "[monitor r]\ntype = resonance\nposition = 0, 0\n", "", "needs one wave vector"),
        (FILM + "[source s]\ntype = point\nposition = 0, 0\nband = 1, 2 um\n", "", "only source"),
        (ARRAY, "domain.bloch=0.1,0", "along x are not periodic"),
        (ARRAY, "domain.symmetry_y=pmc", "phase turns"),
        (ARRAY.replace("band = 0.8, 2", "waveform = ricker\nfrequency = 1"), "", "needs a carrier"),
        (
            GRATING,
            "shape.bar.to=1,0.84um shape.slide.to=0.1um",
            "one material across the domain's far side",
        ),
        (GRATING.replace("15", "0"), "domain.boundary_y=pmc", "walls mix the orders"),
    ],
    ids=lambda value: value[-40:],
)
def test_what_has_no_meaning_is_refused(fdtd, scene, setting, words):
    assert words in fdtd(scene, "--check", *settings(*setting.split()), status=2).stderr
