"""Plane waves: they stay in their box, and have the amplitude and speed of the closed form."""

import numpy as np
import pytest
from scipy.constants import c, epsilon_0, mu_0

IMPEDANCE = mu_0 * c
FREQUENCIES = np.array([150e12, 220e12, 299e12])


def scene(polarization="tm", angle=0, medium="epsilon = 1", cell=50, extra=""):
    """At the shortest wavelength, 50 nm is 20 cells."""
    return f"""
[domain]
size = 3, 3 um
cell = {cell} nm
polarization = {polarization}
background = host
[material host]
{medium}
[source light]
type = plane
angle = {angle}
size = 2, 2 um
band = 1 um, 2 um
amplitude = 3
[monitor map]
type = field
frequencies = 150, 220, 299 THz
{extra}"""


def compare(run, component, angle, index, amplitude):
    """The field in the box over the closed form, and the largest field outside it in dB."""
    places, field = run.field_map("map", component)
    direction = np.exp(1j * np.radians(angle))
    corner = -1.5e-6 * complex(*np.sign(np.round([direction.real, direction.imag], 9)))
    distance = ((places - corner) / direction).real
    exact = np.exp(2j * np.pi * np.multiply.outer(FREQUENCIES * index / c, distance))
    exact *= np.reshape(amplitude, (-1, 1, 1))
    from_middle = np.maximum(abs(places.real), abs(places.imag))
    inside, outside = from_middle < 0.96e-6, from_middle > 1.04e-6
    leakage = abs(field[:, outside]).max() / abs(field[:, inside]).max()
    return field[:, inside] / exact[:, inside], 20 * np.log10(leakage)


@pytest.mark.parametrize("polarization, component", [("tm", "ez"), ("te", "hz")])
@pytest.mark.parametrize("angle", [3, 45, 90, 200, -60])
def test_wave_stays_in_its_box_and_travels_as_asked(fdtd, polarization, component, angle):
    amplitude = 3 if polarization == "tm" else 3 / IMPEDANCE
    ratio, leakage = compare(fdtd(scene(polarization, angle)), component, angle, 1, amplitude)
    assert leakage < -90
    # Hz is interpolated to the cells' corners, and the lattice's waves are a little slow.
    assert abs(abs(ratio) - 1).max() < (1e-4 if polarization == "tm" else 0.013)
    assert abs(np.angle(ratio)).max() < 0.04


@pytest.mark.parametrize("polarization, component", [("tm", "ez"), ("te", "hz")])
def test_lossy_dispersive_magnetic_background(fdtd, polarization, component):
    medium = "epsilon = 1.5\nmu = 1.2\nconductivity = 2000 S/m\nlorentz = 0.6, 600 THz, 30 THz"
    f = FREQUENCIES
    epsilon = 1.5 + 2000j / (2 * np.pi * f * epsilon_0)
    epsilon += 0.6 * 600e12**2 / (600e12**2 - f**2 - 30e12j * f)
    amplitude = 3 if polarization == "tm" else 3 * np.sqrt(epsilon / 1.2) / IMPEDANCE
    run = fdtd(scene(polarization, 33, medium, cell=25))
    ratio, leakage = compare(run, component, 33, np.sqrt(1.2 * epsilon), amplitude)
    assert leakage < -90
    assert abs(ratio - 1).max() < 0.06


@pytest.mark.parametrize(
    "polarization, sides", [("tm", "periodic"), ("te", "periodic"), ("tm", "pmc"), ("te", "pec")]
)
def test_wave_fills_the_width_and_may_start_in_a_substrate(fdtd, polarization, sides):
    run = fdtd(f"""
[domain]
size = 60 nm, 2 um
cell = 20 nm
polarization = {polarization}
boundary_x = {sides}
[material glass]
index = 1.5
[shape substrate]
type = rectangle
from = -1, 0 um
to = 1, 5 um
material = glass
[source light]
type = plane
angle = 270
band = 1 um, 2 um
[monitor map]
type = field
frequencies = 200 THz
""")
    places, (field,) = run.field_map("map", "ez" if polarization == "tm" else "ex")
    assert abs(field[places.imag > 0.95e-6]) == pytest.approx(0.2, abs=0.003)
    assert abs(field[places.imag < -0.05e-6]) == pytest.approx(1.2, abs=0.003)


@pytest.mark.parametrize(
    "outline",
    ["circle\ncenter = 1, 0 um\nradius = 0.2 um", "rectangle\nfrom = 0, -9 um\nto = 0.2, 0 um"],
)
def test_shape_that_crosses_the_box_is_named(fdtd, outline):
    rod = f"[shape rod]\ntype = {outline}\nmaterial = pec\n"
    assert "shape 'rod' crosses the box" in fdtd(scene(extra=rod), status=2).stderr


@pytest.mark.parametrize(
    "overrides, message",
    [
        (
            ["domain.boundary_y=periodic", "source.light.angle=90"],
            "cannot cross the periodic sides",
        ),
        (["source.light.size=5 um, 2 um"], "outside the domain along x"),
        (["source.light.center=1.4 um, 0", "source.light.size=0.1 um, 1 um"], "holds no cell"),
        (["material.host.drude=2000 THz, 10 THz"], "starts in a metal"),
    ],
)
def test_impossible_wave_is_refused(fdtd, overrides, message):
    flags = [word for override in overrides for word in ("--set", override)]
    assert message in fdtd(scene(), *flags, status=2).stderr
