"""Dielectrics with a loss tangent, and the library's materials for radio frequencies."""

import exact
import numpy as np
import pytest


def line(material, band, frequencies):
    """The wave between two plates has the index of what fills them."""
    return f"""
        [material m]\n{material}
        [domain]\nsize = 4, 2 mm\ncell = 0.5 mm\nboundary_y = pec\npolarization = te
        background = m\ndispersion_correction = off
        [source a]\ntype = point\nposition = 0, 0\nband = {band}
        [run]\nsteps = 1
        [monitor modes]\ntype = modes\nfrom = 1, -1 mm\nto = 1, 1 mm\nfrequencies = {frequencies}
    """


def permittivity(run):
    modes = run.table("modes")
    first = modes["mode"] == modes["mode"].min()
    hertz = modes["frequency_hz"][first]
    extinction = modes["loss_db_per_m"][first] * np.log(10) / 20 * exact.C0 / (2 * np.pi * hertz)
    return (modes["n_eff"][first] + 1j * extinction) ** 2


@pytest.mark.parametrize("tangent", [2e-4, 0.02, 0.2])
@pytest.mark.parametrize("low, high", [(2.35, 2.45), (2, 3), (0.5, 10)])
def test_the_loss_tangent_holds_over_the_band(fdtd, tangent, low, high):
    material = f"epsilon = 4.4\nloss_tangent = {tangent}\nat = 2.4 GHz"
    run = fdtd(line(material, f"{low}, {high} GHz", f"{low}, 2.4, {high} GHz"))
    epsilon = permittivity(run)
    assert epsilon.imag / epsilon.real == pytest.approx([tangent] * 3, rel=0.035)
    assert epsilon[1].real == pytest.approx(4.4, rel=2e-4)
    assert epsilon[1].imag == pytest.approx(4.4 * tangent, rel=2e-3)
    assert f"holds tan δ = {tangent}" in run.stderr


def test_a_laminate_sets_the_q_of_every_mode(fdtd):
    run = fdtd("""
        [domain]\nsize = 100, 80 mm\ncell = 2 mm\nboundary = pec\nbackground = ro4350b
        [source a]\ntype = point\nposition = 13, 7 mm\nband = 1, 2.3 GHz
        [run]\ntime = 40 ns
        [monitor modes]\ntype = resonance\nposition = -21, -9 mm
    """)
    assert run.table("modes")["q"] == pytest.approx([1 / 0.0037] * 3, rel=0.035)
    assert "warning" not in run.stderr


@pytest.mark.parametrize(
    "keys, message",
    [
        ("loss_tangent = 0.02", "it needs 'at'"),
        ("at = 1 GHz", "'extinction' or 'loss_tangent'"),
        ("loss_tangent = 0.02\nat = 1 GHz\nconductivity = 1 S/m", "conductivity"),
    ],
)
def test_a_loss_tangent_needs_its_frequency_and_no_other_loss(fdtd, keys, message):
    assert message in fdtd(line(keys, "2, 3 GHz", "2.4 GHz"), status=2).stderr
