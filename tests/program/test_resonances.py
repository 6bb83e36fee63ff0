"""The resonance monitor against closed forms."""

import exact
import numpy as np
import pytest

BOX = """
[domain]
size = 240, 170 mm
cell = 10 mm
boundary = pec
background = filling
dispersion_correction = off
[material filling]
epsilon = 1
[source kick]
type = point
position = 73, 47 mm
band = 0.5, 2.2 GHz
[run]
time = 60 ns
[monitor modes]
type = resonance
position = -91, -62 mm
"""

DISC = """
[domain]
size = 2.6, 2.6 um
cell = 50 nm
pml_cells = 10
[material core]
index = 3
[shape disc]
type = circle
radius = 1 um
material = core
[source kick]
type = point
position = 0.8 um, 0
band = 85, 125 THz
[run]
time = 0.45 ps
[monitor modes]
type = resonance
position = 0.8 um, 0
"""


def lattice_modes(run, polarization):
    """The frequencies that the Yee scheme has in BOX, within the source's band."""
    dt = run.summary["dt_s"]
    first = 1 if polarization == "tm" else 0
    m, n = np.meshgrid(np.arange(first, 9), np.arange(first, 9))
    sine = exact.C0 * dt / 0.01 * np.hypot(np.sin(np.pi * m / 48), np.sin(np.pi * n / 34))
    frequencies = np.sort(np.arcsin(sine).ravel() / (np.pi * dt))
    return frequencies[(frequencies > 0.5e9) & (frequencies < 2.2e9)]


@pytest.mark.parametrize("polarization, time", [("tm", "60 ns"), ("te", "60 ns"), ("tm", "200 ns")])
def test_a_lossless_box_gives_its_modes_and_no_others(fdtd, polarization, time):
    run = fdtd(BOX, f"--set=domain.polarization={polarization}", f"--set=run.time={time}")
    table = run.table("modes")
    assert table["frequency_hz"] == pytest.approx(lattice_modes(run, polarization), rel=1e-5)
    assert np.isinf(table["q"]).all() and (table["error"] < 1e-4).all()
    assert "warning" not in run.stderr


def test_loss_sets_q(fdtd):
    table = fdtd(BOX, "--set=material.filling.conductivity=0.2 mS/m").table("modes")
    assert len(table["q"]) == 5
    wanted = 2 * np.pi * table["frequency_hz"] * exact.EPS0 / 2e-4
    assert table["q"] == pytest.approx(wanted, rel=1e-3)


def test_amplitude_is_the_ringing_fields(fdtd):
    probe = "[monitor p]\ntype = probe\nposition = -91, -62 mm\n"
    run = fdtd(BOX + probe)
    late = run.table("p")["ez"][1000:]
    mean_square = np.sum(run.table("modes")["amplitude"] ** 2) / 2
    assert mean_square == pytest.approx(np.mean(late**2), rel=0.03)


def test_a_band_may_reach_far_past_the_sources(fdtd):
    run = fdtd(BOX, "--set=monitor.modes.band=0.1, 100 GHz")
    lowest = run.table("modes")["frequency_hz"][:5]
    assert lowest == pytest.approx(lattice_modes(run, "tm"), rel=1e-5)
    run = fdtd(BOX, "--set=monitor.modes.band=50, 100 GHz")
    assert len(run.table("modes")["q"]) == 0 and "outside the sources'" in run.stderr


def test_free_space_has_none(fdtd):
    run = fdtd(BOX, "--set=domain.boundary=pml")
    assert len(run.table("modes")["q"]) == 0 and "warning" not in run.stderr


def test_a_record_that_is_too_short_is_reported(fdtd):
    assert "rang too briefly" in fdtd(BOX, "--set=run.time=3 ns").stderr


def test_a_disc_rings_at_its_gallery_modes_and_converges_to_them(fdtd):
    table = fdtd(DISC, "--converge").table("modes")
    for order, guess in [(4, 97e12), (5, 115e12)]:
        mode = exact.disc_resonance(order, 3, 1e-6, guess)
        row = np.argmin(abs(table["frequency_hz"] - mode.real))
        q = -mode.real / (2 * mode.imag)
        for name, truth, tolerance in [("frequency_hz", mode.real, 0.01), ("q", q, 0.05)]:
            assert table[name][row] == pytest.approx(truth, rel=tolerance)
            left = abs(table[f"{name}_extrapolated"][row] - truth)
            assert left <= table[f"{name}_error"][row] < 2 * abs(table[name][row] - truth)
