"""Sources on graded grids and on cells that differ by axis, against closed forms."""

import exact
import h5py
import numpy as np
import pytest
import test_beam
import test_guides
from scenes import section

COMPONENTS = ["ex", "ey", "ez", "hx", "hy", "hz"]
BAND = "1, 4.9 um"  # a wide band is a short pulse


def um(values):
    return ", ".join(f"{value:g}" for value in np.ravel(values)) + " um"


def refine(name, center, size, cell):
    return section(f"refine {name}", center=um(center), size=um(size), cell=um(cell))


def domain(mode, size, cell, **keys):
    keys |= {"pml_cells": 5} if mode == "3d" else {"polarization": mode, "pml_cells": 10}
    return section("domain", size=um(size), cell=um(cell), **keys)


def maps(run, name="map"):
    """Places, [axis, point], and phasors, [component, frequency, point], with H in V/m."""
    with h5py.File(run.folder / "results.h5") as file:
        group = file["monitors"][name]
        lines = [group[f"{a}_m"][:] if f"{a}_m" in group else [0.0] for a in "zyx"]
        places = np.reshape(np.meshgrid(*lines, indexing="ij")[::-1], (3, -1))
        found = {c: group[c][:].reshape(-1, places.shape[1]) for c in COMPONENTS if c in group}
    zero = 0 * next(iter(found.values()))
    return places, np.array(
        [found.get(c, zero) * (exact.ETA0 if "h" in c else 1) for c in COMPONENTS]
    )


def plane_wave(run, size, box, direction, e, frequencies, epsilon=1, mu=1):
    """The largest error of E and H in the box, and the largest field outside it in dB."""
    places, fields = maps(run)
    beyond = np.full(places.shape[1], -np.inf)
    for axis, half in enumerate(np.array(box) * 1e-6 / 2):
        lines = np.unique(places[axis])
        within = np.flatnonzero(abs(lines) <= half * (1 + 1e-6))
        index = np.searchsorted(lines, places[axis])
        if len(within) < len(lines):
            beyond = np.max([beyond, within[0] - index, index - within[-1]], axis=0)
    corner = -np.sign(np.round(direction, 9)) * np.pad(size, (0, 3 - len(size))) * 1e-6 / 2
    k = exact.wavenumber(frequencies, epsilon, mu)
    wave = np.exp(1j * np.outer(k, direction @ (places - corner[:, None])))
    h = np.cross(direction, e)[:, None, None] * np.sqrt(epsilon / mu + 0 * k)[:, None]
    expected = np.concatenate([np.multiply.outer(e, wave), h * wave])
    peak = abs(expected[..., beyond < -1]).max(axis=(0, 2))
    error = abs(fields - expected)[..., beyond < -1].max(axis=(0, 2)) / peak
    leak = abs(fields[..., beyond > 1]).max(axis=(0, 2)) / peak
    return error.max(), 20 * np.log10(leak.max())


FREQUENCIES = np.array([150e12, 220e12, 299e12])
MAP = section("monitor map", type="field", frequencies="150, 220, 299 THz")
# One patch lies inside the box, and one on its corner. Their cells run through all its faces.
PATCHES = refine("inner", [0.1, -0.05], [0.05, 0.05], 0.01) + refine(
    "corner", [-0.5, 0.5], [0.04, 0.04], 0.015
)


def flat_wave(
    fdtd,
    mode,
    angle,
    grid=PATCHES,
    cell=0.05,
    box=(1, 1),
    medium="",
    epsilon=1,
    mu=1,
    pulse=f"band = {BAND}",
):
    text = domain(mode, [1.6, 1.6], cell, background="host") + grid + MAP
    text += f"[material host]\n{medium or 'epsilon = 1'}\n"
    text += section("source light", type="plane", angle=angle, size=um(box)) + pulse
    direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle)), 0])
    e = np.array([0, 0, 1]) if mode == "tm" else np.cross([0, 0, 1], direction)
    run = fdtd(text)
    assert "warning" not in run.stderr
    return plane_wave(run, [1.6, 1.6], box, direction, e, FREQUENCIES, epsilon, mu)


@pytest.mark.parametrize(
    "mode, angle",
    [("tm", 0), ("te", 270), ("tm", 33), ("te", 135), ("te", 3)],
)
def test_plane_wave_stays_in_its_box(fdtd, mode, angle):
    error, leak = flat_wave(fdtd, mode, angle)
    assert leak < (-90 if angle % 90 == 0 else -75)
    assert error < 0.04


@pytest.mark.parametrize("mode, angle", [("tm", 110), ("te", 25)])
def test_plane_wave_on_cells_that_differ_by_axis(fdtd, mode, angle):
    error, leak = flat_wave(fdtd, mode, angle, grid="", cell=[0.05, 0.025])
    assert leak < -80
    assert error < 0.04


def test_plane_wave_in_a_box_within_the_fine_cells(fdtd):
    error, leak = flat_wave(
        fdtd, "te", 40, refine("all", [0, 0], [0.1, 0.1], 0.005), box=(0.07, 0.07)
    )
    assert leak < -66
    assert error < 0.04


@pytest.mark.parametrize("mode, angle", [("te", 0), ("tm", 200)])
def test_plane_wave_in_a_lossy_dispersive_magnetic_medium(fdtd, mode, angle):
    medium = "epsilon = 1.5\nmu = 1.2\nconductivity = 4000 S/m\nlorentz = 0.6, 600 THz, 30 THz"
    f = FREQUENCIES
    epsilon = exact.lossy_epsilon(f, 1.5, 4000) + 0.6 * 600e12**2 / (600e12**2 - f**2 - 30e12j * f)
    error, leak = flat_wave(fdtd, mode, angle, cell=0.03, medium=medium, epsilon=epsilon, mu=1.2)
    assert leak < -66
    assert error < 0.06


def test_slanted_wave_past_the_limit_is_refused(fdtd):
    text = domain("tm", [150, 1.6], 0.05) + PATCHES
    text += section("source light", type="plane", angle=10, band=BAND)
    assert "at a slant, and the limit is 100" in fdtd(text, "--check", status=2).stderr


def test_plane_wave_of_a_broad_pulse(fdtd):
    error, leak = flat_wave(fdtd, "te", 30, pulse="waveform = ricker\nfrequency = 115 THz")
    assert leak < -60
    assert error < 0.04


@pytest.mark.parametrize("angle, elevation, component", [(-110, 35, "hx"), (0, -90, "ey")])
def test_plane_wave_in_a_volume(fdtd, angle, elevation, component):
    size, box = [0.7] * 3, [0.3] * 3
    text = domain("3d", size, 0.05) + refine("patch", [0.12, 0, -0.05], [0.01] * 3, 0.03) + MAP
    text += section(
        "source light",
        type="plane",
        angle=angle,
        elevation=elevation,
        component=component,
        size=um(box),
        band=BAND,
    )
    a, b = np.radians([angle, elevation])
    direction = np.array([np.cos(a) * np.cos(b), np.sin(a) * np.cos(b), np.sin(b)])
    e = np.cross(np.eye(3)["xyz".index(component[1])], direction)
    e = np.cross(direction, e) if component[0] == "e" else e
    error, leak = plane_wave(fdtd(text), size, box, direction, e / np.linalg.norm(e), FREQUENCIES)
    assert leak < -66
    assert error < 0.04


@pytest.mark.parametrize("mode, e", [("tm", (0, 0, 1)), ("te", (0, 1, 0))])
def test_plane_wave_between_periodic_sides(fdtd, mode, e):
    size = [1.6, 0.2]
    text = domain(mode, size, 0.05, boundary_y="periodic") + MAP
    text += refine("patch", [-0.45, 0.04], [0.02, 0.02], 0.01)
    run = fdtd(text + section("source light", type="plane", band=BAND, size="1, 0.2 um"))
    error, leak = plane_wave(run, size, [1, 1], np.array([1, 0, 0]), np.array(e), FREQUENCIES)
    assert leak < -90
    assert error < 0.04


@pytest.mark.parametrize("mode, angle, focus", [("tm", 90, 1), ("te", 28, -2)])
def test_beam_from_a_line_through_graded_cells(fdtd, mode, angle, focus):
    text = test_beam.scene(
        mode, angle, focus, extra=refine("patch", [0.1, -0.12], [0.02, 0.02], 0.035)
    )
    run = fdtd(text, "--set=domain.size=7.5, 7.5 um", "--set=domain.pml_cells=8")
    places, field, behind = test_beam.sample(run, mode, angle)
    expected = [test_beam.exact_field(f, places, focus) for f in test_beam.FREQUENCIES]
    assert abs(abs(field) - np.abs(expected)).max() / 2 < 0.02
    assert behind / 2 < 0.01


@pytest.mark.parametrize(
    "mode, direction, order, guess",
    [("tm", "+x", 0, 2.8), ("te", "-y", 1, 1.7)],
)
def test_guide_carries_its_mode_from_a_line_in_graded_cells(fdtd, mode, direction, order, guess):
    axis, sign = test_guides.AXES[direction]
    text = test_guides.slab(mode, direction, order, band="1.15 um, 1.45 um")
    for name, place in [("feed", (-0.56 * sign, 0.25)), ("end", (0.76 * sign, -0.1))]:
        text += refine(name, place[:: 1 - 2 * axis], [0.005, 0.005], 0.011)
    run = fdtd(text, "--set=domain.cell=40 nm", "--set=domain.pml_cells=10")
    out = run.table("out")
    index = np.real(
        [
            test_guides.slab_index(f, mode, order, 9, 2.25, 0.5e-6, guess)
            for f in out["frequency_hz"]
        ]
    )
    assert out["n_eff"] == pytest.approx(index, rel=0.005)
    assert out["s_abs"] == pytest.approx(1, abs=0.003)
    delay = np.exp(2j * np.pi * index * 1.4e-6 / out["wavelength_m"])
    assert test_guides.s_parameter(out) == pytest.approx(delay, abs=0.1)
    assert run.table("power")["power"] == pytest.approx(4, rel=0.005)
    assert run.table("in")["s_abs"].max() < 0.01
    assert run.table("behind")["s_abs"].max() < 0.01


def test_mode_of_a_narrow_gap_in_a_metal(fdtd):
    sides = {"boundary_x": "absorber", "boundary_y": "pec", "background": "metal"}
    text = section("domain", size=um([0.4, 0.3]), grid="graded", polarization="te", **sides)
    text += section("material metal", drude="2000 THz, 10 THz")
    text += section("shape gap", type="rectangle", size=um([9, 0.01]), material="vacuum")
    text += "[source s]\ntype = mode\ndirection = +x\nband = 1, 3 um\n"
    text += test_guides.line("+x", -0.15, -0.15, 0.15, "um")
    text += "[monitor out]\ntype = port\ndirection = +x\ncount = 3\n"
    text += test_guides.line("+x", 0.15, -0.15, 0.15, "um")
    assert "cells per wavelength along its guide" in fdtd(text, "--check").stderr
    out = fdtd(text + refine("guide", [0, 0], [0.4, 0.01], 0.02)).table("out")
    f = out["frequency_hz"]
    k, epsilon, index = exact.wavenumber(f), 1 - 2000e12**2 / (f * f + 10e12j * f), 2.5
    for _ in range(50):  # the even mode's dispersion relation, as a fixed point
        inside, outside = np.sqrt(index**2 - 1 + 0j), np.sqrt(index**2 - epsilon)
        index = np.sqrt(1 - inside * outside / (epsilon * np.tanh(k * 5e-9 * inside)))
    assert out["n_eff"] == pytest.approx(index.real, rel=0.01)
    assert out["s_abs"] == pytest.approx(np.exp(-(k * index).imag * 0.3e-6), abs=0.002)


PLACES = {"fine": (0.003, -0.004), "transition": (0.057, 0.083), "coarse": (-0.41, 0.37)}


def probes(places):
    return "".join(
        section(f"monitor {name}", type="probe", position=um(place), frequencies="200 THz")
        for name, place in places.items()
    )


@pytest.mark.parametrize("mode, place", [("tm", "fine"), ("te", "coarse"), ("te", "transition")])
def test_wire_anywhere(fdtd, mode, place):
    others = {name: at for name, at in PLACES.items() if name != place} | {"far": (0.5, -0.45)}
    text = (
        domain(mode, [1.4, 1.4], 0.04)
        + refine("patch", [0, 0], [0.02, 0.02], 0.008)
        + probes(others)
    )
    run = fdtd(text + section("source s", type="point", position=um(PLACES[place]), band=BAND))
    field, wire = ("ez", exact.electric_wire) if mode == "tm" else ("hz", exact.magnetic_wire)
    for name, at in others.items():
        offset = np.subtract(at, PLACES[place]) * 1e-6
        distance = np.hypot(*offset)
        assert run.phasors(name, field) == pytest.approx(wire(200e12, distance), rel=0.015)
        x, y = (run.phasors(name, ("h" if mode == "tm" else "e") + axis) for axis in "xy")
        around = (y * offset[0] - x * offset[1]) / distance * (1 if mode == "tm" else -1)
        assert around == pytest.approx(exact.wire_circulation(200e12, distance), rel=0.03)


def test_slanted_dipole_in_the_transition(fdtd):
    source, half = np.array([0.05, 0.07, -0.06]), np.array([0.012, -0.02, 0.03])
    moment, others = 2e-6 * half, {"fine": (-0.28, 0.01, 0), "coarse": (-0.2, 0.27, 0.25)}
    text = domain("3d", [0.6] * 3, 0.05) + refine("patch", [0] * 3, [0.01] * 3, 0.028)
    text += section(
        "source s", type="line", from_=um(source - half), to=um(source + half), band=BAND
    )
    run = fdtd(text + probes(others))
    for name, at in others.items():
        for field, expected in zip("eh", exact.dipole_fields(200e12, (at - source) * 1e-6, moment)):
            found = np.ravel([run.phasors(name, field + axis) for axis in "xyz"])
            assert np.linalg.norm(found - expected) < 0.03 * np.linalg.norm(expected)


@pytest.mark.parametrize("mode", ["tm", "te"])
def test_current_sheet_across_graded_cells(fdtd, mode):
    text = domain(mode, [1, 0.2], 0.04, boundary_y="periodic") + refine(
        "patch", [0, 0.03], [0.02, 0.02], 0.006
    )
    text += section(
        "source s", type="line", from_=um([0.047, -0.1]), to=um([0.047, 0.1]), band=BAND
    )
    places = {"a": (0.4, 0.03), "b": (-0.02, -0.07)}
    run = fdtd(text + probes(places))
    for name, (x, _) in places.items():
        wave = -np.exp(1j * exact.wavenumber(200e12) * abs(x - 0.047) * 1e-6) / 2
        field, unit = ("ez", exact.ETA0) if mode == "tm" else ("hz", 1 / exact.ETA0)
        assert run.phasors(name, field) == pytest.approx(wave * unit, rel=0.01)


def test_source_and_probe_beside_faces_are_reciprocal(fdtd):
    places = {"a": (0.101, 0.043), "b": (-0.2, -0.151)}
    text = domain("te", [0.8, 0.6], 0.04) + refine("patch", [0.05, 0], [0.02, 0.02], 0.016)
    text += section("material glass", epsilon=4) + probes(places)
    text += section(
        "shape block",
        type="rectangle",
        from_=um([-0.3, -0.15]),
        to=um([0.1, 0.2]),
        material="glass",
    )
    a, b = (
        fdtd(
            text
            + section(
                "source s",
                type="point",
                position=um(places[name]),
                component=component,
                band=BAND,
            )
        )
        for name, component in [("a", "ex"), ("b", "ey")]
    )
    assert a.phasors("b", "ey") == pytest.approx(b.phasors("a", "ex"), rel=1e-3)
