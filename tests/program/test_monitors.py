"""Spectra, powers and patterns against closed forms."""

import exact
import h5py
import numpy as np
import pytest

POLARIZATIONS = ["tm", "te"]

FILM = """
[domain]
size = 1200 nm, 20 nm
cell = 10 nm
boundary_y = periodic
[material film]
epsilon = 6
[shape film]
type = rectangle
center = 13 nm, 0
size = 283 nm, 1 m
material = film
[source light]
type = plane
band = 1 um, 2 um
amplitude = 7 V/m
[monitor rt]
type = transmission
count = 9
"""

SUBSTRATE = """
[material glass]
index = 1.5
[shape glass]
type = rectangle
from = 154.5 nm, -1 m
to = 1 m, 1 m
material = glass
"""

ROD = """
[domain]
size = 0.3, 0.3 m
cell = 5 mm
[material rod]
epsilon = 3
[shape rod]
type = circle
center = 12, -7 mm
radius = 80 mm
material = rod
[source radar]
type = plane
angle = 30
band = 0.7, 1.4 GHz
[monitor width]
type = scattering
count = 6
[monitor pattern]
type = farfield
frequencies = 1 GHz
angles = 36
"""

WIRE = """
[domain]
size = 0.6, 0.6 m
cell = 10 mm
[source wire]
type = point
position = 13, -4 mm
amplitude = 2
band = 0.6, 1.2 GHz
"""

CONTINUOUS_WIRE = WIRE.replace("band = 0.6, 1.2 GHz", "frequency = 0.9 GHz")
BOX = "[monitor box]\ntype = flux\ncenter = 11, 2 mm\nsize = 333, 287 mm\n"
PATTERN = "[monitor pattern]\ntype = farfield\nfrequencies = 0.9 GHz\nangles = 72\n"


def sets(**keys):
    return [f"--set={key.replace('__', '.')}={value}" for key, value in keys.items()]


def wire_field(frequency, x, y, polarization):
    """Ez of the 2 A in WIRE, or Hz of its 2 V."""
    wire = exact.electric_wire if polarization == "tm" else exact.magnetic_wire
    return 2 * wire(frequency, np.hypot(x - 0.013, y + 0.004))


def wire_power(frequency, polarization="tm"):
    return 2**2 * 2 * np.pi * frequency * (exact.MU0 if polarization == "tm" else exact.EPS0) / 8


def phasor(table, name):
    return table[f"{name}_abs"] * np.exp(1j * np.radians(table[f"{name}_phase_deg"]))


@pytest.mark.parametrize("polarization", POLARIZATIONS)
@pytest.mark.parametrize("angle", [0, 180])
def test_film_on_a_substrate_from_either_side(fdtd, polarization, angle):
    flags = sets(domain__polarization=polarization, source__light__angle=angle)
    run = fdtd(FILM + SUBSTRATE, *flags)
    table = run.table("rt")
    r, t = exact.layers_power(table["frequency_hz"], [(6, 283e-9)], substrate=2.25)
    assert table["r"] == pytest.approx(r, abs=0.006)
    assert table["t"] == pytest.approx(t, abs=0.006)
    assert abs(table["a"]).max() < 3e-4
    assert table["reliable"].all() and "warning" not in run.stderr


def test_lossy_film_along_y(fdtd):
    turned = FILM.replace("1200 nm, 20 nm", "20 nm, 1200 nm").replace("boundary_y", "boundary_x")
    flags = sets(shape__film__size="1 m, 283 nm", source__light__angle=270)
    flags += sets(material__film__conductivity="1e4 S/m")
    table = fdtd(turned, *flags).table("rt")
    epsilon = exact.lossy_epsilon(table["frequency_hz"], 6, 1e4)
    r, t = exact.layers_power(table["frequency_hz"], [(epsilon, 283e-9)])
    for name, wanted in {"r": r, "t": t, "a": 1 - r - t}.items():
        assert table[name] == pytest.approx(wanted, abs=0.006)


@pytest.mark.parametrize("polarization", POLARIZATIONS)
def test_mirror_reflects_everything(fdtd, polarization):
    flags = sets(domain__boundary_x="pml, pec", domain__polarization=polarization)
    table = fdtd(FILM, *flags).table("rt")
    assert table["r"] == pytest.approx(1, abs=1e-3)
    assert not table["t"].any()


@pytest.mark.parametrize("polarization", POLARIZATIONS)
def test_lossy_rod_lit_obliquely(fdtd, polarization):
    run = fdtd(ROD, *sets(domain__polarization=polarization, material__rod__conductivity="20 mS/m"))
    widths, pattern = run.table("width"), run.table("pattern")

    def epsilon(frequency):
        return exact.lossy_epsilon(frequency, 3, 0.02)

    scattering, extinction = np.hstack(
        [exact.rod_widths([f], 0.08, epsilon(f), polarization) for f in widths["frequency_hz"]]
    )
    assert widths["scattering"] == pytest.approx(scattering, rel=0.02)
    assert widths["absorption"] == pytest.approx(extinction - scattering, rel=0.03)
    assert widths["extinction"] == pytest.approx(extinction, rel=0.02)
    angles = np.radians(pattern["angle_deg"] - 30)
    wanted = exact.rod_pattern(1e9, 0.08, epsilon(1e9), polarization, angles)
    assert pattern["value"] == pytest.approx(wanted, abs=0.01 * wanted.max())
    assert pattern["value_db"] == pytest.approx(10 * np.log10(pattern["value"]))
    assert "warning" not in run.stderr


@pytest.mark.parametrize("polarization", POLARIZATIONS)
def test_flux_is_conserved_between_cells(fdtd, polarization):
    others = """
[monitor wider]
type = flux
size = 0.6, 0.55 m
[monitor beside]
type = flux
center = 0.2, 0.1 m
size = 77, 131 mm
[monitor down]
type = flux
from = 113, 96 mm
to = -87, 96 mm
direction = -y
"""
    run = fdtd(WIRE + BOX + others, *sets(domain__polarization=polarization))
    power = run.table("box")["power"]
    wanted = wire_power(run.table("box")["frequency_hz"], polarization)
    assert power == pytest.approx(wanted, rel=0.015)
    assert run.table("wider")["power"] == pytest.approx(power, rel=3e-4)
    assert abs(run.table("beside")["power"] / power).max() < 1e-4
    assert run.table("down")["power"] == pytest.approx(-power / 4, rel=0.01)


@pytest.mark.parametrize("polarization", POLARIZATIONS)
@pytest.mark.parametrize("scenario", [WIRE, CONTINUOUS_WIRE], ids=["pulse", "continuous"])
def test_phasors_are_those_of_a_steady_source(fdtd, scenario, polarization):
    monitors = """
[monitor p]
type = probe
position = 213, -4 mm
frequencies = 0.9 GHz
[monitor map]
type = field
center = -0.2, 0.1 m
size = 100, 60 mm
"""
    flags = sets(domain__polarization=polarization, source__wire__delay="1 ns")
    run = fdtd(scenario + monitors, *flags, *sets(source__wire__phase=40))
    z, y = ("ez", "hy") if polarization == "tm" else ("hz", "ey")
    spectrum = run.table("p_spectrum")
    wanted = wire_field(0.9e9, 0.213, -0.004, polarization)
    assert phasor(spectrum, z) == pytest.approx(wanted, rel=0.02)
    current = 2 if polarization == "tm" else -2
    circulation = current * exact.wire_circulation(0.9e9, 0.2)
    assert phasor(spectrum, y) == pytest.approx(circulation, rel=0.02)
    assert spectrum["reliable"].all() and "warning" not in run.stderr
    with h5py.File(run.folder / "results.h5") as file:
        values = file["monitors/map"][z][0]
    x, y = np.meshgrid(np.linspace(-0.25, -0.15, 11), np.linspace(0.07, 0.13, 7))
    assert values == pytest.approx(wire_field(0.9e9, x, y, polarization), rel=0.02)


def test_sources_keep_their_relative_phase_and_delay(fdtd):
    second = """
[source second]
type = point
position = 13, -4 mm
amplitude = 1
band = 0.6, 1.2 GHz
phase = 90
delay = 0.3 ns
"""
    alone, both = fdtd(WIRE + BOX).table("box"), fdtd(WIRE + second + BOX).table("box")
    gain = abs(1 + 0.5j * np.exp(2j * np.pi * alone["frequency_hz"] * 0.3e-9)) ** 2
    assert both["power"] / alone["power"] == pytest.approx(gain, rel=2e-3)


def test_each_continuous_source_gets_its_row(fdtd):
    second = "[source second]\ntype = point\nposition = 0, 0\namplitude = 2\nfrequency = 0.45 GHz\n"
    run = fdtd(CONTINUOUS_WIRE + second + BOX)
    table = run.table("box")
    assert list(table["frequency_hz"]) == [0.45e9, 0.9e9]
    assert table["power"] == pytest.approx(wire_power(table["frequency_hz"]), rel=0.015)
    assert "'second' has another waveform" in run.stderr


@pytest.mark.parametrize("polarization", POLARIZATIONS)
@pytest.mark.parametrize("walls", [{}, {"y": "pec, pml"}, {"x": "pml, pmc", "y": "pec, pml"}])
def test_directivity_takes_in_the_images(fdtd, polarization, walls):
    flags = sets(**{f"domain__boundary_{axis}": sides for axis, sides in walls.items()})
    flags += sets(domain__polarization=polarization, source__wire__position="0.18, -0.21 m")
    table = fdtd(WIRE + PATTERN, *flags).table("pattern")
    k = 2 * np.pi * 0.9e9 / exact.C0
    in_ground, in_wall = (np.sin, np.cos) if polarization == "tm" else (np.cos, np.sin)

    def pattern(angles):
        value = np.ones_like(angles)
        if "y" in walls:
            value *= in_ground(k * 0.09 * np.sin(angles)) ** 2 * (np.sin(angles) > -1e-9)
        if "x" in walls:
            value *= in_wall(k * 0.12 * np.cos(angles)) ** 2 * (np.cos(angles) < 1e-9)
        return value

    mean = pattern(np.linspace(0, 2 * np.pi, 9999)).mean()
    wanted = pattern(np.radians(table["angle_deg"])) / mean
    assert table["value"] == pytest.approx(wanted, abs=0.005 * wanted.max())


@pytest.mark.parametrize("scenario", [WIRE, CONTINUOUS_WIRE], ids=["pulse", "continuous"])
def test_frequencies_that_the_source_lacks_are_flagged(fdtd, scenario):
    run = fdtd(scenario + BOX + "frequencies = 0.9, 2.5, 1e4 GHz\n")
    table = run.table("box")
    assert list(table["reliable"]) == [1, 0, 0] and np.isfinite(table["power"]).all()
    assert "too little energy at 2 of 3" in run.stderr


@pytest.mark.parametrize("steps", [1, 300])
@pytest.mark.parametrize("scenario", [ROD, CONTINUOUS_WIRE + PATTERN], ids=["pulse", "continuous"])
def test_a_run_cut_short_is_flagged(fdtd, scenario, steps):
    run = fdtd(scenario, *sets(run__steps=steps))
    table = run.table("pattern")
    assert not table["reliable"].any() and np.isfinite(list(table.values())).all()
    assert "too short" in run.stderr


UNMET_NEEDS = {
    "needs a plane wave": WIRE + "[monitor m]\ntype = scattering\n",
    "between periodic sides": ROD + "[monitor m]\ntype = transmission\n",
    "open sides all around": FILM + "[monitor m]\ntype = scattering\n",
    "an open side along each axis": FILM + "[monitor m]\ntype = farfield\n",
    "as the only source": ROD + "[source s]\ntype = point\nposition = 0, 0\nband = 0.7, 1.4 GHz\n",
    "must enclose source 'wire'": WIRE.replace("13, -4 mm", "0.29, 0 m") + PATTERN,
    "outside the domain": WIRE + BOX.replace("333", "700"),
    "the limit is": WIRE + "[monitor m]\ntype = farfield\nangles = 36000\ncount = 1000\n",
    "ring freely": CONTINUOUS_WIRE + "[monitor m]\ntype = resonance\nposition = 0, 0\n",
}


@pytest.mark.parametrize("message", UNMET_NEEDS)
def test_unmet_needs_are_refused(fdtd, message):
    run = fdtd(UNMET_NEEDS[message], status=2)
    assert message in run.stderr and not run.folder.exists()


def test_converge_improves_on_the_run_and_covers_nine_points_in_ten(fdtd):
    covered = []
    grid = sets(domain__cell="20 nm")
    for thickness in [420e-9, 467e-9]:
        flags = sets(material__film__epsilon=8, shape__film__size=f"{thickness} m, 1 m")
        run = fdtd(FILM, "--converge", *flags, *grid)
        table = run.table("rt")
        assert list(table)[-1] == "reliable" and "warning" not in run.stderr
        truth = exact.layers_power(table["frequency_hz"], [(8, thickness)])[0]
        before, after = abs(table["r"] - truth), abs(table["r_extrapolated"] - truth)
        assert after.max() < before.max() / 5
        assert table["r_error"].max() < 2 * before.max()
        covered += list(after <= table["r_error"])
    assert np.mean(covered) >= 0.9


def test_converge_says_when_the_results_do_not_settle(fdtd):
    """The field at a line current is infinite, so it grows on every finer grid."""
    probe = "[monitor p]\ntype = probe\nposition = 0, 0\nfrequencies = 0.9 GHz\n"
    flags = sets(source__wire__position="0, 0", domain__size="0.1, 0.1 m")
    assert "'p' is not yet converging" in fdtd(WIRE + probe, "--converge", *flags).stderr


def test_converge_needs_a_spectrum(fdtd):
    run = fdtd(WIRE + "[monitor p]\ntype = probe\nposition = 0, 0\n", "--converge")
    assert "nothing to estimate" in run.stderr
