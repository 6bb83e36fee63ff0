"""Plane waves and monitors in three dimensions, against closed forms."""

import exact
import h5py
import numpy as np
import pytest

AXES = "xyz"
COMPONENTS = ["ex", "ey", "ez", "hx", "hy", "hz"]


def volume_maps(run, name):
    """A field monitor's places, [axis, z, y, x], and its phasors, [component, z, y, x]."""
    with h5py.File(run.folder / "results.h5") as file:
        group = file["monitors"][name]
        z, y, x = np.meshgrid(*(group[f"{axis}_m"][:] for axis in "zyx"), indexing="ij")
        fields = [group[component][0].reshape(x.shape) for component in COMPONENTS]
    return np.array([x, y, z]), np.array(fields)


@pytest.mark.parametrize(
    "angle, elevation, component", [(20, 25, "ez"), (-110, -40, "hx"), (0, -90, "ey")]
)
def test_plane_wave_stays_in_its_box_and_is_polarised_as_asked(fdtd, angle, elevation, component):
    run = fdtd(f"""
[domain]
size = 0.8, 0.8, 0.8 um
cell = 50 nm
pml_cells = 4
[source light]
type = plane
angle = {angle}
elevation = {elevation}
component = {component}
band = 0.9 um, 2 um
amplitude = 3
[monitor map]
type = field
wavelength = 1 um
""")
    places, fields = volume_maps(run, "map")
    turn, rise = np.radians([angle, elevation])
    travel = np.array([np.cos(rise) * np.cos(turn), np.cos(rise) * np.sin(turn), np.sin(rise)])
    axis = np.eye(3)[AXES.index(component[1])]
    e = axis - axis @ travel * travel if component[0] == "e" else np.cross(axis, travel)
    e *= 3 / np.linalg.norm(e)
    distance = np.tensordot(travel, places, 1) + 0.4e-6 * abs(travel).sum()
    wave = np.multiply.outer([*e, *np.cross(travel, e)], np.exp(2j * np.pi * distance / 1e-6))
    fields[3:] *= exact.ETA0
    from_middle = abs(places).max(axis=0)
    assert abs(fields - wave)[:, from_middle < 0.16e-6].max() < 0.02 * 3
    assert abs(fields[:, from_middle > 0.24e-6]).max() < 1e-4 * 3


def slab(direction, component, sides):
    """A film on a substrate, lit along any axis. `sides` are the next two axes' boundaries."""
    along = AXES.index(direction[1])
    sign = 1 if direction[0] == "+" else -1

    def point(*lengths):
        return ", ".join(f"{length} nm" for length in np.roll(lengths, along))

    return f"""
[domain]
size = {point(1000, 30, 20)}
cell = 10 nm
boundary_{AXES[(along + 1) % 3]} = {sides[0]}
boundary_{AXES[(along + 2) % 3]} = {sides[1]}
[material film]
epsilon = 6
conductivity = 2 kS/m
[material glass]
epsilon = 2.25
[shape film]
type = box
size = {point(206, 100, 100)}
material = film
[shape substrate]
type = box
center = {point(sign * 603, 0, 0)}
size = {point(1000, 100, 100)}
material = glass
[source light]
type = plane
direction = {direction}
component = {component}
band = 1 um, 2 um
[monitor rt]
type = transmission
count = 7
[monitor quarter]
type = flux
from = {point(sign * 333, -15, -4)}
to = {point(sign * 333, 0, 6)}
direction = {direction}
count = 7
"""


@pytest.mark.parametrize(
    "direction, component, sides",
    [
        ("-z", "ex", ("periodic", "periodic")),
        ("+y", "hx", ("periodic", "pmc")),
        ("+x", "ey", ("pec", "pmc")),
    ],
)
def test_film_reflects_and_transmits_alike_along_every_axis(fdtd, direction, component, sides):
    run = fdtd(slab(direction, component, sides))
    table = run.table("rt")
    frequencies = table["frequency_hz"]
    film = exact.lossy_epsilon(frequencies, 6, 2000)
    r, t = exact.layers_power(frequencies, [(film, 206e-9)], 2.25)
    assert table["r"] == pytest.approx(r, abs=2e-3)
    assert table["t"] == pytest.approx(t, abs=2e-3)
    power = t * 15e-9 * 10e-9 / (2 * exact.ETA0)
    assert run.table("quarter")["power"] / power == pytest.approx(1, abs=4e-3)


@pytest.mark.parametrize("smoothing, bound", [("diagonal", 0.02), ("on", 0.025)])
def test_lossy_sphere_lit_at_a_slant_follows_mie(fdtd, smoothing, bound):
    """At so low a contrast and under 7 cells a radius, split flux is the less accurate method."""
    run = fdtd(f"""
[domain]
smoothing = {smoothing}
size = 0.78, 0.81, 0.75 um
cell = 30 nm
pml_cells = 6
[material glass]
epsilon = 3
conductivity = 4 kS/m
[shape ball]
type = sphere
center = 11, -7, 4 nm
radius = 200 nm
material = glass
[source light]
type = plane
angle = 30
band = 1 um, 1.6 um
[monitor area]
type = scattering
count = 3
[monitor echo]
type = farfield
wavelength = 1.2 um
angles = 24
""")
    area = run.table("area")
    for row, frequency in enumerate(area["frequency_hz"]):
        wanted = exact.sphere_sections(frequency, 200e-9, exact.lossy_epsilon(frequency, 3, 4000))
        measured = np.array([area["scattering"][row], area["extinction"][row]])
        assert measured / wanted == pytest.approx(1, abs=bound)
    echo = run.table("echo")
    frequency, angles = echo["frequency_hz"][0], np.radians(echo["angle_deg"] - 30)
    across, _ = exact.sphere_pattern(
        frequency, 200e-9, exact.lossy_epsilon(frequency, 3, 4000), angles
    )
    assert abs(echo["value_across"] - across).max() < 0.02 * across.max()
    assert echo["value_within"].max() < 1e-3 * across.max()
    assert "µm²" in run.stdout


def dipole(component, position, extra):
    """At 1 GHz, a wavelength is 20 cells."""
    return f"""
[source dipole]
type = point
position = {position} mm
component = {component}
band = 0.6, 1.4 GHz
[monitor upright]
type = farfield
cut = xz
frequency = 1 GHz
angles = 24
[domain]
size = 240, 210, 270 mm
cell = 15 mm
pml_cells = 8
{extra}"""


def test_dipole_has_its_power_pattern_and_near_field(fdtd):
    monitors = """
[monitor level]
type = farfield
frequency = 1 GHz
[monitor around]
type = flux
center = 3, -8, 5 mm
size = 131, 140, 152 mm
frequency = 1 GHz
[monitor beside]
type = flux
center = 67, 4, -9 mm
size = 58, 101, 83 mm
frequency = 1 GHz
[monitor near]
type = probe
position = 0, 90, 7.5 mm
frequency = 1 GHz
"""
    run = fdtd(dipole("ez", "0, 0, 7.5", monitors))
    k = exact.wavenumber(1e9).real
    power = exact.ETA0 * k**2 / (12 * np.pi)
    assert run.table("around")["power"] == pytest.approx(power, rel=0.015)
    assert abs(run.table("beside")["power"]) < 1e-4 * power
    upright = run.table("upright")
    wanted = 1.5 * np.cos(np.radians(upright["angle_deg"])) ** 2
    assert upright["value"] == pytest.approx(wanted, abs=0.01)
    assert upright["value_within"] == pytest.approx(upright["value"], abs=1e-6)
    assert run.table("level")["value_across"] == pytest.approx(1.5, abs=0.01)

    assert list(run.table("near")) == ["time_s", *COMPONENTS]
    near = run.table("near_spectrum")
    _, h = exact.dipole_fields(1e9, [0, 0.09, 0], np.array([0, 0, 1]))
    measured = near["hx_abs"] * np.exp(1j * np.radians(near["hx_phase_deg"]))
    assert measured == pytest.approx(h[0], rel=0.04)


@pytest.mark.parametrize("wall, component", [("pec", "ez"), ("pmc", "hz")])
def test_dipole_over_a_wall_radiates_with_its_image(fdtd, wall, component):
    height = {"ez": 52.5e-3, "hz": 45e-3}[component]
    position = f"15, 0, {1e3 * height - 135}"
    table = fdtd(dipole(component, position, f"boundary_z = {wall}, pml")).table("upright")
    rise = np.radians(table["angle_deg"])
    kh = exact.wavenumber(1e9).real * height
    mean = 1 / 3 - np.cos(2 * kh) / (2 * kh) ** 2 + np.sin(2 * kh) / (2 * kh) ** 3
    wanted = 2 * (np.cos(rise) * np.cos(kh * np.sin(rise))) ** 2 / mean
    assert table["value"] == pytest.approx(wanted * (table["angle_deg"] <= 180), abs=0.05)


@pytest.mark.parametrize(
    "change, words",
    [
        ("source.light.direction=+x", "cannot cross the periodic sides along x"),
        ("monitor.rt.type=scattering", "open sides all around"),
        ("monitor.rt.type=farfield", "an open side along each axis"),
        ("source.light.size=30, 20, 600 nm", "shape 'substrate' crosses the box"),
    ],
)
def test_a_monitor_or_wave_that_cannot_work_is_refused(fdtd, change, words):
    scenario = slab("-z", "ey", ("periodic", "periodic"))
    assert words in fdtd(scenario, "--set", change, status=2).stderr
