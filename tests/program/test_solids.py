"""Solids in whole 3-D runs, against closed forms."""

import exact
import numpy as np
import pytest
from scipy import optimize


def resonances(fdtd, scene, expected, position, component="ez"):
    """Near an expected frequency. The scene continues the [domain] section."""
    return fdtd(f"""
        [source kick]
        type = point
        position = {position}
        component = {component}
        band = {0.75 * expected} Hz, {1.25 * expected} Hz
        [monitor modes]
        type = resonance
        position = {position}
        component = {component}
        [run]
        steps = 4000
        [domain]
        cell = 1 mm
        boundary = pec
        {scene}
    """).table("modes")["frequency_hz"]


def echo(fdtd, scene, source, probe, steps):
    """|E| at a probe, step by step. The scene continues the [domain] section."""
    table = fdtd(f"""
        [source kick]
        type = point
        position = {source} mm
        waveform = ricker
        frequency = 8 GHz
        [monitor p]
        type = probe
        position = {probe} mm
        [run]
        steps = {steps}
        courant = 0.999
        [domain]
        cell = 1 mm
        {scene}
    """).table("p")
    return np.linalg.norm([table["ex"], table["ey"], table["ez"]], axis=0)


@pytest.mark.parametrize("axis, fill", [(0, 2.3), (2, 2.3), (2, 3.85)])
def test_a_box_with_a_dielectric_layer(fdtd, axis, fill):
    def mismatch(frequency):
        across = (np.pi / 24e-3) ** 2 + (np.pi / 20e-3) ** 2
        inside = np.sqrt(exact.wavenumber(frequency, 4) ** 2 - across + 0j)
        outside = np.sqrt(exact.wavenumber(frequency) ** 2 - across + 0j)
        layer = inside / 4 * np.tan(inside * fill * 1e-3)
        return (layer + outside * np.tan(outside * (6 - fill) * 1e-3)).real

    def turned(*values):
        return ", ".join(str(value) for value in np.roll(values, axis)) + " mm"

    lowest = optimize.brentq(mismatch, 5e9, 9.7e9)
    scene = f"""size = {turned(6, 24, 20)}
        [material glass]
        epsilon = 4
        [shape layer]
        type = box
        from = {turned(-9, -30, -30)}
        to = {turned(fill - 3, 30, 30)}
        material = glass
    """
    found = resonances(fdtd, scene, lowest, turned(2.5, 0, 0), "e" + "xyz"[axis])
    assert found == pytest.approx([lowest], rel=3e-3)


@pytest.mark.parametrize("radius", [9, 9.45])
def test_a_spherical_cavity_is_not_staircased(fdtd, radius):
    lowest = 2.743707 * exact.C0 / (2 * np.pi * radius * 1e-3)  # (x j1(x))' = 0
    scene = f"""size = 20, 20, 20 mm
        background = pec
        [shape cavity]
        type = sphere
        radius = {radius} mm
        material = vacuum
    """
    assert resonances(fdtd, scene, lowest, "0, 0, 0") == pytest.approx([lowest], rel=5e-3)


def random_solids(materials, seed):
    random = np.random.default_rng(seed)
    kinds = [
        "sphere\nradius = {0} mm",
        "box\nsize = {0}, {1}, {2} mm",
        "circle\nradius = {0} mm\nheight = {1} mm",
    ]
    return "".join(
        f"""
        [shape s{k}]
        type = {kinds[k % 3].format(*random.uniform(1, 3, 3))}
        {f"angle = {random.uniform(0, 90)}" if k % 3 == 1 else ""}
        center = {random.uniform(-2, 4)}, {random.uniform(-4, 4)}, {random.uniform(-4, 4)} mm
        material = {material}
        """
        for k, material in enumerate(materials)
    )


def test_cut_cells_are_stable_at_the_time_step_limit(fdtd):
    scene = """size = 16, 10, 10 mm
        boundary_x = pec
        boundary_y = pmc, pec
        boundary_z = periodic
        [material glass]
        epsilon = 3
        lorentz = 1, 20 GHz, 0
    """ + random_solids(["glass"] * 4 + ["pec"] * 9 + ["vacuum"] * 3, 1)
    field = echo(fdtd, scene, "-7, 1, 0", "-6, -2, 3", 8000)
    assert 0 < field[-2000:].max() < 2 * field[:2000].max()


@pytest.mark.parametrize(
    "solid",
    [
        "sphere\nradius = 4.3 mm",
        "circle\nradius = 4.2 mm\nheight = 5.3 mm",
        "box\nsize = 7, 5, 4.1 mm\nangle = 25",
    ],
)
def test_cut_cells_do_not_ring(fdtd, solid):
    scene = f"""size = 12, 12, 12 mm
        pml_cells = 6
        [shape metal]
        center = 0.23, 0.37, 0.11 mm
        material = pec
        type = {solid}
    """
    field = echo(fdtd, scene, "-5.5, 1, 2", "1, 5, 1", 700)
    # The static near field fades only slowly in so thin a PML.
    ripple = abs(np.diff(field, 2))
    assert ripple[-200:].max() < 1e-4 * ripple.max()


@pytest.mark.parametrize("smoothing", ["on", "off"])
@pytest.mark.parametrize("size", ["1 m, 1 m, 35 um", "0.1 mm, 1 m, 1 m\nangle = 20"])
def test_a_thin_sheet_does_not_leak(fdtd, smoothing, size):
    scene = f"""size = 14, 8, 14 mm
        boundary = pec
        smoothing = {smoothing}
        [shape sheet]
        type = box
        center = 0.4, 0, 0.4 mm
        material = pec
        size = {size}
    """
    assert echo(fdtd, scene, "-4, 1, -4", "4, -1, 4", 300).max() == 0
    assert echo(fdtd, scene, "-4, 1, -4", "-5, -1, -3", 300).max() > 0
