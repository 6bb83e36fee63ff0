"""Far fields over the sphere, monostatic echoes, axial ratios and gains."""

import exact
import h5py
import numpy as np
import pytest
from scenes import section

TEN_GHZ = 10e9


def dipoles(*moments, shift=0, extra="", **domain):
    """Each moment is a component and a phase."""
    keys = {"size": "18, 18, 18 mm", "cell": "1.5 mm", "pml_cells": 6} | domain
    text = section("domain", **keys) + extra
    for component, phase in moments:
        keys = {"position": f"{shift}, 0, {shift} mm", "component": component, "phase": phase}
        text += section(f"source {component}", type="point", band="5, 15 GHz", **keys)
    return text + section("monitor all", type="farfield", cut="sphere", angles=24)


def angles_of(table):
    return np.radians(table["theta_deg"]), np.radians(table["phi_deg"])


def inverse_ratio(table):
    return 10 ** (-table["axial_ratio_db"] / 20)


@pytest.mark.parametrize("cell", ["1.5 mm", "1.5, 1, 1.2 mm"])
def test_a_turnstile_is_circular_along_its_axis(fdtd, cell):
    cut = section("monitor cut", type="farfield", cut="xz", angles=24, frequency="10 GHz")
    run = fdtd(dipoles(("ex", 0), ("ey", 90), shift=0.4, cell=cell) + cut)
    table = run.table("all")
    theta, _ = angles_of(table)
    assert len(theta) == 13 * 24
    assert table["value_theta"] == pytest.approx(0.75 * np.cos(theta) ** 2, abs=0.025)
    assert table["value_phi"] == pytest.approx(0.75, abs=0.025)
    assert inverse_ratio(table) == pytest.approx(abs(np.cos(theta)), abs=0.02)
    assert "axial_ratio_db" not in run.table("cut")  # its columns are those of stored sweeps
    with h5py.File(run.folder / "results.h5") as file:
        assert file["monitors/all/value"][:] == pytest.approx(table["value"], rel=1e-6)
    assert (run.folder / "all.png").exists()


@pytest.mark.parametrize("axis", range(3))
def test_a_slanted_elliptical_dipole_over_a_wall_has_the_field_of_its_image(fdtd, axis):
    """A sheet of glass that spans the domain makes that axis the stack's, and reflects nothing."""
    film = section("material faint", epsilon=1.001) + section(
        "shape film", type="layer", axis="xyz"[axis], to="-7.5 mm", material="faint"
    )
    wall = {f"boundary_{'xyz'[axis]}": "pec, pml"}
    table = fdtd(dipoles(("ex", 0), ("ey", 50), ("ez", 110), extra=film, **wall)).table("all")
    theta, phi = angles_of(table)
    way = np.array([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)])
    moment = np.exp(1j * np.radians([0, 50, 110]))[:, None]
    image = moment * np.where(np.arange(3) == axis, 1, -1)[:, None]
    field = moment + image * np.exp(2j * exact.wavenumber(TEN_GHZ) * 9e-3 * way[axis])
    along_phi = field[1] * np.cos(phi) - field[0] * np.sin(phi)
    outwards = field[0] * np.cos(phi) + field[1] * np.sin(phi)
    along_theta = outwards * np.cos(theta) - field[2] * np.sin(theta)
    wanted = abs(np.array([along_theta, along_phi])) ** 2 * (way[axis] > 0)
    seen = abs(way[axis]) > 0.1
    found = np.array([table["value_theta"], table["value_phi"]])[:, seen]
    assert found / found.max() == pytest.approx(wanted[:, seen] / wanted[:, seen].max(), abs=0.03)
    left, right = abs(along_theta + 1j * along_phi), abs(along_theta - 1j * along_phi)
    strong = seen & (wanted.sum(axis=0) > 0.2 * wanted.max())
    ratio = abs(left - right)[strong] / (left + right)[strong]
    assert inverse_ratio(table)[strong] == pytest.approx(ratio, abs=0.03)


def target(size, shape, domain, **wave):
    return (
        section("domain", size=size, **domain)
        + section("material lossy", epsilon=3, conductivity="0.5 S/m")
        + section("shape target", **shape)
        + section("source radar", type="plane", band="4, 12 GHz", **wave)
        + section("monitor echo", type="farfield", directions="monostatic", count=9)
    )


@pytest.mark.parametrize(
    "material, wave", [("pec", {}), ("lossy", {"angle": 30, "elevation": -50, "component": "hx"})]
)
def test_a_spheres_echo_follows_the_mie_series(fdtd, material, wave):
    sphere = {"type": "sphere", "radius": "8 mm", "center": "0.3, 0.1, 0 mm", "material": material}
    text = target("28, 28, 28 mm", sphere, {"cell": "1 mm", "pml_cells": 6}, **wave)
    table = fdtd(text).table("echo")
    wanted = [
        exact.sphere_pattern(
            f, 8e-3, None if material == "pec" else exact.lossy_epsilon(f, 3, 0.5), np.pi
        )[0]
        for f in table["frequency_hz"]
    ]
    assert table["value_co"] == pytest.approx(wanted, abs=0.05 * max(wanted))
    assert table["value_cross"].max() < 1e-3 * max(wanted)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_a_rods_echo_follows_its_series(fdtd, polarization):
    rod = {"type": "circle", "radius": "10 mm", "center": "0.3, 0.1 mm", "material": "lossy"}
    domain = {"cell": "0.5 mm", "polarization": polarization}
    table = fdtd(target("30, 30 mm", rod, domain, angle=-23)).table("echo")
    wanted = [
        exact.rod_pattern(f, 0.01, exact.lossy_epsilon(f, 3, 0.5), polarization, np.array([np.pi]))
        for f in table["frequency_hz"]
    ]
    assert table["value"] == pytest.approx(np.ravel(wanted), abs=0.02 * np.max(wanted))
    assert table["angle_deg"] == pytest.approx(157)


def open_guide(conductivity, ports, far):
    """A dielectric guide that comes in through the side, and ends in a lossy plug."""
    return (
        section("domain", size="160, 140 mm", cell="1 mm")
        + section("material rod", epsilon=6)
        + section("material plug", epsilon=6, conductivity=f"{conductivity} S/m")
        + section("shape rod", type="rectangle", from_="-200, -3 mm", to="0, 3 mm", material="rod")
        + section("shape plug", type="rectangle", size="10, 6 mm", material="plug")
        + section("ports", **ports)
        + section("port feed", type="mode", from_="-60, -30 mm", to="-60, 30 mm", direction="-x")
        + section("monitor far", type="farfield", angles=8, **far)
        + section("monitor heat", type="field", size="20, 20 mm", absorption="on", **far)
    )


@pytest.mark.parametrize("conductivity", [0, 0.5])
def test_what_an_antenna_accepts_is_radiated_or_absorbed(fdtd, conductivity):
    ports = {"band": "9, 11 GHz", "count": 61}
    run = fdtd(open_guide(conductivity, ports, {"frequency": "10.03 GHz"}))
    table, s = run.table("far"), run.table("ports")
    accepted = 1 - np.interp(10.03e9, s["frequency_hz"], s["s11_abs"]) ** 2
    with h5py.File(run.folder / "results.h5") as file:
        absorbed = file["monitors/heat/absorbed_power"][0]
    assert table["efficiency"] == pytest.approx(1 - absorbed / accepted, abs=0.02)
    gain = table["value_db"] + 10 * np.log10(table["efficiency"])
    assert table["gain_db"] == pytest.approx(gain, abs=1e-4)
    assert table["realized_gain_db"] == pytest.approx(gain + 10 * np.log10(accepted), abs=0.01)
    assert table["reliable"].all()


@pytest.mark.parametrize("resistance", [0, 60])
@pytest.mark.parametrize("cut", ["xz", "sphere"])
def test_a_loaded_monopole_radiates_what_its_resistor_leaves(fdtd, resistance, cut):
    def rod(name, low, high):
        ends = {"from_": f"-1, -1, {low} mm", "to": f"1, 1, {high} mm"}
        return section(f"shape {name}", type="box", material="pec", **ends)

    domain = {"size": "20, 20, 24 mm", "center": "0, 0, 12 mm", "boundary_z": "pec, pml"}
    gap = {"type": "lumped", "from_": "0, 0, 4 mm", "to": "0, 0, 5 mm"}
    load = section("shape load", resistance=f"{resistance} ohm", **gap)
    run = fdtd(
        section("domain", cell="1 mm", pml_cells=8, symmetry="auto", **domain)
        + rod("stub", 1, 4)
        + rod("top", 5, 16)
        + (load if resistance else rod("link", 4, 5))
        + section("ports", frequencies="3.5, 4.5 GHz")
        + section("port feed", type="lumped", from_="0, 0, 0 mm", to="0, 0, 1 mm")
        + section("monitor far", type="farfield", cut=cut, angles=24, frequency="4.5 GHz")
        + section("monitor heat", type="field", absorption="on", frequency="4.5 GHz")
    )
    table, accepted = run.table("far"), 1 - run.table("ports")["s11_abs"][1] ** 2
    with h5py.File(run.folder / "results.h5") as file:
        absorbed = file["monitors/heat/absorbed_power"][0]
    assert (absorbed > 0.3) == (resistance > 0)
    assert table["efficiency"] == pytest.approx(1 - absorbed / accepted, abs=0.005)
    assert table["gain_db"].max() == pytest.approx(
        5.15 + 10 * np.log10(1 - absorbed / accepted), abs=0.15
    )


def test_a_gain_far_from_the_ports_frequencies_is_flagged(fdtd):
    run = fdtd(open_guide(0, {"frequencies": "9, 11 GHz"}, {"frequencies": "9, 10 GHz"}))
    assert list(run.table("far")["reliable"][::8]) == [1, 0]
    assert "too far from those of [ports]" in run.stderr


@pytest.mark.parametrize(
    "setting, message",
    [("angles=30", "multiple of 4"), ("directions=monostatic", "remove one of the two keys")],
)
def test_impossible_directions_are_refused(fdtd, setting, message):
    assert message in fdtd(dipoles(("ez", 0)), f"--set=monitor.all.{setting}", status=2).stderr
