"""Weak and strong loss: what single precision and the cell keep of it, and what the run says."""

import exact
import numpy as np
import pytest


def cavity(material, volume=False):
    z = ", 20" if volume else ""
    return f"""
        [material m]\nepsilon = 2\n{material}
        [domain]\nsize = 100, 80{z} mm\ncell = {5 if volume else 2} mm
        boundary = pec\nbackground = m
        [source a]\ntype = point\nposition = 13, 7{z and ", 1"} mm\nband = 1.4, 2 GHz
        [monitor modes]\ntype = resonance\nposition = -21, -9{z and ", 2"} mm
    """


@pytest.mark.parametrize("volume", [False, True])
@pytest.mark.parametrize("conductivity", [2e-8, 1.3e-7, 1e-6])
def test_a_weak_conductivity_sets_q(fdtd, conductivity, volume):
    modes = fdtd(cavity(f"conductivity = {conductivity} S/m", volume)).table("modes")
    wanted = 2 * np.pi * modes["frequency_hz"] * 2 * exact.EPS0 / conductivity
    assert modes["q"] == pytest.approx(wanted, rel=0.05) and len(wanted) == 1


def test_a_weak_damping_sets_q(fdtd):
    modes = fdtd(cavity("drude = 1 GHz, 1 kHz")).table("modes")
    f = modes["frequency_hz"]
    # The electrons hold fp² / (2 ε f²) of the energy, and lose it at twice their damping rate.
    assert modes["q"] == pytest.approx(2 * f**3 / (1e9**2 * 1e3), rel=0.05) and len(f) == 1


def test_poles_that_rounding_would_lose_are_reported(fdtd):
    run = fdtd(cavity("debye = 1e-6, 0.1 ns"), "--set=run.steps=5")
    assert "rounds away in part" in run.stderr or run.summary["precision"] == "double"


def ground(material, band):
    return f"""
        [material ground]\n{material}
        [domain]\nsize = 8, 0.2 m\nboundary_y = periodic
        [shape ground]\ntype = rectangle\nfrom = 0, -5 m\nto = 10, 5 m\nmaterial = ground
        [source a]\ntype = plane\nband = {band}
        [monitor rt]\ntype = transmission\ncount = 3
    """


@pytest.mark.parametrize("epsilon, conductivity", [(15, 0.2), (81, 1)])
def test_the_automatic_cell_resolves_a_lossy_ground(fdtd, epsilon, conductivity):
    run = fdtd(ground(f"epsilon = {epsilon}\nconductivity = {conductivity} S/m", "50, 100 MHz"))
    index = np.sqrt(exact.lossy_epsilon(run.table("rt")["frequency_hz"], epsilon, conductivity))
    assert run.table("rt")["r"] == pytest.approx(abs((1 - index) / (1 + index)) ** 2, abs=0.008)
    assert "warning" not in run.stderr and "to resolve the field in 'ground'" in run.stderr


def test_a_coarse_cell_in_a_lossy_ground_is_reported(fdtd):
    scene = ground("epsilon = 15\nconductivity = 0.2 S/m", "50, 100 MHz")
    run = fdtd(scene, "--set=domain.cell=0.2m", "--set=run.steps=5")
    assert "'ground' has only 2.8 cells per wavelength" in run.stderr


def test_the_surface_resistance_of_a_good_conductor_is_reported(fdtd):
    run = fdtd(ground("conductivity = 5.8e7 S/m", "50, 100 MHz"), "--set=run.steps=5")
    resistance = np.sqrt(np.pi * 75e6 * exact.MU0 / 5.8e7)
    assert f"surface resistance at 75 MHz, {1e3 * resistance:.3g} mΩ" in run.stderr
    assert "22% too high at 50 MHz and 13% too low at 100 MHz" in run.stderr


@pytest.mark.parametrize(
    "smoothing, radius, reliable",
    [("diagonal", 30, 0), ("diagonal", 100, 1), ("on", 20, 0), ("on", 50, 1)],
)
def test_a_curved_metal_with_few_cells_is_reported(fdtd, smoothing, radius, reliable):
    run = fdtd(f"""
        [domain]\nsize = 360, 360 nm\ncell = 10 nm\npolarization = te\nsmoothing = {smoothing}
        [shape wire]\ntype = circle\nradius = {radius} nm\nmaterial = silver
        [source a]\ntype = plane\nband = 400, 600 nm
        [monitor width]\ntype = scattering\ncount = 3
    """)
    assert f"has only {radius // 10} cells in its radius" in run.stderr
    assert (run.table("width")["reliable"] == reliable).all()
