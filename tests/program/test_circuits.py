"""Lumped ports and elements, and the impedances of lines, against circuit theory."""

import exact_guides as guides
import numpy as np
import pytest
from circuit_scenes import (
    HEIGHT,
    LENGTH,
    WIDTH,
    across,
    band,
    impedance,
    line_impedance,
    mm,
    plates,
    reflection,
    seen_through,
)
from guide_scenes import matrix, section
from scipy.constants import c, epsilon_0, mu_0
from split_runs import KEEP, assert_same_run

FEED = across("port feed", -LENGTH / 2)
CIRCUITS = {
    "resistor": {"resistance": 120},
    "coil": {"inductance": 2e-9},
    "tiny coil": {"inductance": 1e-14},
    "capacitor": {"capacitance": 1e-12},
    "rc": {"circuit": "series", "resistance": 20, "capacitance": 1e-12},
    "rl": {"circuit": "series", "resistance": 80, "inductance": 1e-9},
    "rlc": {"circuit": "series", "resistance": 30, "inductance": 2e-9, "capacitance": 5e-13},
    "damped": {"circuit": "series", "resistance": 90, "inductance": 1e-12, "capacitance": 1e-12},
    "tank": {"circuit": "parallel", "resistance": 200, "inductance": 1e-9, "capacitance": 1e-12},
}


def circuit_impedance(parts, frequencies):
    s = 2j * np.pi * frequencies
    each = [parts[key] * s**n for n, key in enumerate(["resistance", "inductance"]) if key in parts]
    each += [1 / (s * parts["capacitance"])] if "capacitance" in parts else []
    return sum(each) if parts.get("circuit") == "series" else 1 / sum(1 / z for z in each)


def assert_input(run, wanted, reference=50, tolerance=2e-3):
    table = run.table("feed")
    expected = reflection(wanted(table["frequency_hz"]), reference)
    assert reflection(impedance(table), reference) == pytest.approx(expected, abs=tolerance)
    assert table["s_abs"] == pytest.approx(abs(expected), abs=tolerance)
    assert table["reliable"].all() and run.summary["warnings"] == []


@pytest.mark.parametrize("parts", CIRCUITS.values(), ids=CIRCUITS)
def test_a_load_at_the_end_of_a_line(fdtd, parts):
    run = fdtd(plates() + FEED + across("shape load", LENGTH / 2, **parts) + band())
    assert_input(run, lambda f: seen_through(circuit_impedance(parts, f), f))
    assert run.summary["dt_s"] > 0.98 * 0.25e-3 / c / np.sqrt(3)


def test_in_2d_values_are_those_of_a_metre(fdtd):
    parts = {"circuit": "series", "resistance": 0.1, "inductance": 6e-12, "capacitance": 2e-10}
    scene = plates(2) + across("port feed", -LENGTH / 2, 2, impedance=0.2) + band()
    run = fdtd(scene + across("shape load", LENGTH / 2, 2, **parts))
    assert_input(run, lambda f: seen_through(circuit_impedance(parts, f), f, width=1000), 0.2)
    assert "1 m along z" in run.stderr


@pytest.mark.parametrize(
    "keys",
    [
        {"grid": "graded"},
        {"boundary_y": "periodic"},
        {"symmetry": "auto"},
        {"symmetry_z": "pec"},
        {"cell": 0.1, "grid": "graded"},
    ],
    ids=str,
)
def test_elements_in_a_lossy_dispersive_filling(fdtd, keys):
    filling = section("material fill", epsilon=2, conductivity="0.1 S/m", debye="1.5, 30 ps")
    scene = plates(background="fill", **keys) + filling + FEED + band()
    run = fdtd(scene + across("shape load", LENGTH / 2, **CIRCUITS["tank"]))

    def wanted(f):
        s = 2j * np.pi * f
        epsilon = 2 + 1.5 / (1 + s * 30e-12) + 0.1 / (s * epsilon_0)
        return seen_through(circuit_impedance(CIRCUITS["tank"], f), f, epsilon)

    assert_input(run, wanted)


@pytest.mark.parametrize("shift", [0, 0.06, 0.19])
def test_a_gap_finds_metal_between_the_grids_lines(fdtd, shift):
    scene = plates().replace(mm(LENGTH, WIDTH, HEIGHT), mm(LENGTH, WIDTH, 1.5)) + band()
    low, high = shift - HEIGHT / 2, shift + HEIGHT / 2
    scene += section("shape floor", type="layer", to=mm(low), material="pec")
    scene += section("shape roof", type="layer", from_=mm(high), material="pec")
    for title, x, keys in [("port feed", -3, {}), ("shape load", 3, {"resistance": "120 ohm"})]:
        ends = {"from_": mm(x, -1.5, low), "to": mm(x, 1.5, high), "axis": "z"}
        scene += section(title, type="lumped", **ends, **keys)
    run = fdtd(scene)
    assert_input(run, lambda f: seen_through(120, f), tolerance=0.02)
    assert ("takes the grid's edges" in run.stderr) == (shift > 0)


def test_ports_in_both_end_faces_of_a_trace_are_alike(fdtd):
    scene = section("domain", size=mm(8, 4, 3), cell=mm(0.5), boundary="pec") + band(2)
    ends = {"from_": mm(-3, -1, -0.4), "to": mm(3, 1, 0.6)}
    scene += section("shape trace", type="box", **ends, material="pec")
    for name, x in [("a", -3), ("b", 3)]:
        ends = {"from_": mm(x, -1, -1.5), "to": mm(x, 1, -0.4), "axis": "z"}
        scene += section(f"port {name}", type="lumped", **ends)
    s = matrix(fdtd(scene))
    assert s[:, 0, 0] == pytest.approx(s[:, 1, 1], abs=1e-4)
    assert abs(s[0, 1, 0]) > 0.9


def test_elements_in_series_and_on_the_same_edges(fdtd):
    scene = plates() + FEED + band() + across("shape shunt", -LENGTH / 2, capacitance=0.3e-12)
    for name, z, keys in [("r", -0.25, {"resistance": "40 Ω"}), ("l", 0, {"inductance": "1 nH"})]:
        ends = {"from_": mm(3, -1.5, z), "to": mm(3, 1.5, z + 0.25), "axis": "z"}
        scene += section(f"shape {name}", type="lumped", **ends, **keys)

    def wanted(f):
        return 1 / (1 / seen_through(40 + 2e-9j * np.pi * f, f) + 0.6e-12j * np.pi * f)

    assert_input(fdtd(scene), wanted, tolerance=0.02)


def test_unequal_ports_give_power_waves_and_their_own_references(fdtd):
    run = fdtd(plates() + FEED + across("port out", LENGTH / 2, impedance=75) + band())
    s, f = matrix(run), run.table("feed")["frequency_hz"]
    own, turn = line_impedance(), 2 * np.pi * f / c * LENGTH * 1e-3
    below = (50 + 75) * np.cos(turn) + 1j * np.sin(turn) * (own + 50 * 75 / own)
    assert s[:, 1, 0] == pytest.approx(np.conj(2 * np.sqrt(50 * 75) / below), abs=1e-3)
    assert s[:, 0, 1] == pytest.approx(s[:, 1, 0], abs=1e-4)
    assert impedance(run.table("out")) == pytest.approx(seen_through(50, f), rel=2e-3)
    assert run.table("out")["vswr"] == pytest.approx((1 + abs(s[:, 1, 1])) / (1 - abs(s[:, 1, 1])))
    assert "[Reference] 50 75\n" in (run.folder / "ports.s2p").read_text()


def test_a_port_brings_one_watt(fdtd):
    flux = section("monitor power", type="flux", from_=mm(0, -1.5, -0.25), to=mm(0, 1.5, 0.25))
    scene = plates() + FEED + across("shape load", 3, resistance=120) + band()
    run = fdtd(scene + flux + "band = 2, 8 GHz\ncount = 5\n")
    assert run.table("power")["power"] == pytest.approx(1 - run.table("feed")["s_abs"] ** 2, 2e-3)


def test_beside_a_source_a_port_gives_what_it_receives(fdtd):
    ends = {"from_": mm(-3, 0, -0.25), "to": mm(-3, 0, 0.25)}
    scene = plates().replace(mm(LENGTH, WIDTH, HEIGHT), mm(LENGTH, 0.5, HEIGHT)) + band()
    scene += section("source drive", type="line", **ends, amplitude="2 mA", band="2, 8 GHz")
    ends = {"from_": mm(3, -0.25, -0.25), "to": mm(3, 0.25, 0.25), "axis": "z"}
    own = line_impedance(width=0.5)
    table = fdtd(scene + section("port load", type="lumped", **ends, impedance=f"{own} ohm")).table(
        "load"
    )
    voltage = table["voltage_abs"] * np.exp(1j * np.radians(table["voltage_phase_deg"]))
    turn = np.exp(2j * np.pi * table["frequency_hz"] / c * LENGTH * 1e-3)
    assert voltage == pytest.approx(2e-3 * own * turn, rel=0.01)
    assert table["power"] == pytest.approx(2e-3**2 * own / 2, rel=0.02)


def stripline():
    """A lumped port at the end of a strip, whose other end runs into the PML."""
    scene = section(
        "domain", size=mm(8, 6, 2), cell=mm(0.25), boundary="pec", boundary_x="pmc, pml"
    )
    scene += section(
        "shape strip", type="box", from_=mm(-9, -0.75, -0.5), to=mm(9, 0.75, 0), material="pec"
    )
    ends = {"from_": mm(-4, -0.75, -1), "to": mm(-4, 0.75, -0.5), "axis": "z"}
    scene += section("port feed", type="lumped", **ends, impedance="30 ohm") + band()
    return scene + section(
        "port line", type="mode", from_=mm(2, -3, -1), to=mm(2, 3, 1), direction="+x"
    )


def test_a_mode_port_and_a_lumped_port_share_a_matrix(fdtd):
    run = fdtd(stripline())
    s, table = matrix(run), run.table("line")
    own = table["impedance"][0]
    turn = np.exp(2j * np.pi * table["frequency_hz"][0] / c * 6e-3)
    assert run.table("feed")["resistance"][0] == pytest.approx(own, rel=2e-3)
    # The gap's own inductance turns the phase a little further.
    assert s[0, 1, 0] == pytest.approx(2 * np.sqrt(30 * own) / (30 + own) * turn, abs=0.05)
    assert s[:, 0, 1] == pytest.approx(s[:, 1, 0], abs=1e-3)
    assert table["resistance"][0] > 30 and table["reactance"][0] > 0
    assert run.summary["warnings"] == []


def test_parts_give_the_same_bits(fdtd):
    scene = plates(boundary_y="periodic") + FEED + band()
    scene += across("shape load", 0, **CIRCUITS["damped"]) + across("port out", 3)
    assert_same_run(fdtd(scene, KEEP, "--parts=3"), fdtd(scene, KEEP), 3)


def test_a_gap_through_a_slanted_face_stays_passive_and_reciprocal(fdtd):
    ball = section("shape ball", type="sphere", center=mm(-2.6, 0.2, 0.3), radius="0.6 mm")
    scene = plates() + section("material glass", epsilon=6) + ball + "material = glass\n"
    table = fdtd(scene + FEED + across("port out", 3) + band()).table("ports")
    assert max(table["reciprocity_error"].max(), table["passivity_error"].max()) < 1e-4


def test_a_sweep_paints_each_value_anew(fdtd):
    scene = section("params", r="50 ohm") + plates() + FEED + band(3)
    scene += across("shape load", 3) + "resistance = r\n"
    table = fdtd(scene + section("sweep", parameter="r", values="20, 200 ohm")).table("feed")
    wanted = seen_through(np.repeat([20, 200], 3), table["frequency_hz"])
    assert impedance(table) == pytest.approx(wanted, rel=3e-3)


def test_the_impedance_of_a_coaxial_line(fdtd):
    scene = section("domain", size=mm(6, 6, 0.4), cell=mm(0.15), pml_cells=2, background="pec")
    scene += section("material fill", epsilon=2.1)
    for name, radius, material in [("fill", 2.5, "fill"), ("wire", 0.75, "pec")]:
        keys = {"radius": mm(radius), "height": "1 m", "center": mm(0.04, 0.07, 0)}
        scene += section(f"shape {name}", type="cylinder", **keys, material=material)
    scene += section("monitor m", type="modes", from_=mm(-3, -3, 0), to=mm(3, 3, 0))
    wanted = mu_0 * c / (2 * np.pi * np.sqrt(2.1)) * np.log(2.5 / 0.75)
    assert fdtd(scene + "frequency = 1 GHz\n").table("m")["impedance"] == pytest.approx(
        wanted, 0.01
    )


def test_the_impedance_of_a_microstrip(fdtd):
    keys = {"center": mm(0, 0, 7.5), "grid": "graded", "pml_cells": 2, "boundary_z": "pec, pml"}
    scene = section("domain", size=mm(1, 30, 15), cell=mm(0.5), **keys)
    scene += section("material board", epsilon=4.4)
    scene += section("shape board", type="layer", to=mm(1.6), material="board")
    ends = {"from_": mm(-9, -1.5, 1.6), "to": mm(9, 1.5, 1.601)}
    scene += section("shape strip", type="box", **ends, material="pec")
    scene += section("monitor m", type="modes", from_=mm(0, -15, 0), to=mm(0, 15, 15))
    static, high = fdtd(scene + "frequencies = 0.1, 10 GHz\n").table("m")["impedance"]
    assert static == pytest.approx(guides.microstrip_impedance(4.4, 3 / 1.6), rel=0.02)
    # Kirschning and Jansen's formula, for the same definition, rises from 50.6 to 53.3 ohms.
    assert high / static == pytest.approx(53.3 / 50.6, abs=0.02)


def test_the_wave_impedance_of_a_hollow_guide(fdtd):
    scene = section("domain", size=mm(2, 23, 10), cell=mm(1), boundary="pec", boundary_x="pml")
    scene += section("monitor m", type="modes", from_=mm(0, -11.5, -5), to=mm(0, 11.5, 5))
    found = fdtd(scene + "frequency = 10 GHz\n").table("m")["impedance"]
    assert found == pytest.approx(mu_0 * c / np.sqrt(1 - (c / 0.046 / 10e9) ** 2), rel=3e-3)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_a_shorted_guide_is_a_reactance(fdtd, polarization):
    keys = {"boundary": "pec", "boundary_x": "pml, pec", "polarization": polarization}
    scene = section("domain", size=mm(10, 23), cell=mm(0.5), **keys)
    scene += section("port feed", type="mode", from_=mm(0, -11.5), to=mm(0, 11.5), direction="-x")
    table = fdtd(scene + section("ports", band="9, 11 GHz", count=3)).table("feed")
    index = np.sqrt(1 - (polarization == "tm") * (c / 0.046 / table["frequency_hz"]) ** 2)
    turn = 2 * np.pi * table["frequency_hz"] / c * index * 5e-3
    assert table["impedance"] == pytest.approx(mu_0 * c / index, rel=3e-3)
    assert table["reactance"] == pytest.approx(mu_0 * c / index * np.tan(turn), rel=0.01)


@pytest.mark.parametrize("direction", ["+x", "-x", "+y", "-y"])
def test_mixed_ports_in_te_share_the_sign_of_a_voltage(fdtd, direction):
    def at(along, across):
        return mm(*((along, across) if "x" in direction else (across, along)))

    walls = {"boundary_y" if "x" in direction else "boundary_x": "pec"}
    scene = section("domain", size=at(8, 2), cell=mm(0.25), polarization="te", **walls)
    own, far = f"{mu_0 * c * 1e-3} ohm", int(direction[0] + "3")
    scene += section("port feed", type="lumped", from_=at(0, -1), to=at(0, 1), impedance=own)
    scene += section(
        "port line", type="mode", from_=at(far, -1), to=at(far, 1), direction=direction
    )
    s = matrix(fdtd(scene + section("ports", frequency="1 GHz")))[0]
    turn = np.exp(2j * np.pi * 1e9 / c * 3e-3)
    wanted = [[0, turn / np.sqrt(2)], [turn / np.sqrt(2), -(turn**2) / 2]]
    assert s == pytest.approx(np.array(wanted), abs=0.01)


def test_a_band_from_near_dc_takes_a_short_run(fdtd):
    scene = plates() + FEED + across("shape load", LENGTH / 2, **CIRCUITS["rc"])
    run = fdtd(scene + section("ports", frequencies="0.001, 0.03, 1, 6 GHz"))
    assert_input(run, lambda f: seen_through(circuit_impedance(CIRCUITS["rc"], f), f))
    assert run.summary["steps"] < 50000


POST = section("shape post", type="box", size=mm(1, 1, 1), center=mm(-3, 0, 0), material="pec")


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (plates() + FEED + POST, "port 'feed' is shorted by metal at (-3 mm"),
        (plates() + FEED.replace("1.5, 0.25 mm", "1.5, 0 mm"), "put its 'to' on a conductor"),
        (plates() + FEED.replace("axis = z\n", ""), "give the 'axis' of the current"),
        (plates() + FEED.replace("-3,", "-4,"), "is outside the domain"),
        (plates() + FEED + across("shape load", 3), "needs a 'resistance'"),
        (plates() + FEED + across("shape l", 3, resistance=1, inductance=1), "'circuit = series'"),
        (plates() + FEED + across("shape load", 3) + "capacitance = 2 nH\n", "a capacitance"),
        (plates(2, polarization="tm") + across("port feed", 0, 2), "'polarization = te'"),
        (plates(boundary_y="periodic", bloch="0, 0.1, 0") + FEED, "between Bloch sides"),
        (
            plates(symmetry_x="pmc") + across("port p", 0) + across("shape r", 3, resistance=9),
            "shape 'r' has no mirror image",
        ),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_impossible_feeds_are_refused(fdtd, scene, message):
    assert message in fdtd(scene + band(), status=2).stderr


def test_a_strip_between_planes_of_the_grid_gets_a_note(fdtd):
    scene = section("domain", size=mm(1, 8, 6), cell=mm(0.5), boundary="pec", boundary_x="pml")
    scene += section("params", h="0 mm") + section("material board", epsilon=10)
    scene += section("shape board", type="layer", to="h", material="board")
    scene += section("shape strip", type="box", center="0, 0, h", size=mm(9, 1, 0), material="pec")
    scene += section("monitor m", type="modes", from_=mm(0, -4, -3), to=mm(0, 4, 3))
    for height, is_noted in [("0.2 mm", True), ("0.5 mm", False)]:
        run = fdtd(scene + "frequency = 1 GHz\n", f"--set=params.h={height}")
        assert ("0.4 cells from a plane of the grid" in run.stderr) == is_noted


def test_a_gain_allows_for_the_echo_from_behind_its_port(fdtd):
    """A lossless guide with an open and a closed end radiates all that it accepts."""
    scene = section("domain", size=mm(100, 50), cell=mm(1)) + section("ports", frequency="8 GHz")
    scene += section("shape wall", type="box", size=mm(60, 26), material="pec")
    scene += section("shape bore", type="box", from_=mm(-24, -11), to=mm(31, 11), material="air")
    scene += section("port feed", type="mode", from_=mm(-9, -11), to=mm(-9, 11), direction="-x")
    run = fdtd(scene + section("monitor far", type="farfield", frequency="8 GHz"))
    assert abs(run.table("ports")["incident_power"][0] - 1) > 0.1
    assert run.table("far")["efficiency"] == pytest.approx(1, abs=0.02)
    assert "come back from behind port 'feed'" in run.stderr
