"""Monitors on graded grids and on cells that differ by axis, against closed forms."""

import exact
import numpy as np
import pytest
from scenes import section
from test_graded_sources import BAND, domain, maps, refine, um
from test_surface_sampling import assert_alike, both, kept_share

PATCH = refine("patch", [0, 0], [0.02, 0.02], 0.008)


def point(place, **keys):
    return section("source s", type="point", position=um(place), band=BAND, **keys)


@pytest.mark.parametrize("mode, cell", [("tm", 0.04), ("te", 0.04), ("3d", 0.07)])
def test_flux_boxes_hold_the_power_of_a_source(fdtd, mode, cell):
    n = 3 if mode == "3d" else 2
    text = domain(mode, [0.75] * n, cell) + refine("patch", [0] * n, [0.02] * n, cell / (8 - 2 * n))
    text += point([0.1, 0.11, 0.09][:n])
    boxes = {
        "coarse": (-0.33, 0.32),
        "fine": (0.004, 0.3),
        "transition": (-0.047, 0.21),
        "empty": (-0.3, 0.013),
    }
    for name, (low, high) in boxes.items():
        text += section(
            f"monitor {name}",
            type="flux",
            center=um([(low + high) / 2] * n),
            size=um([high - low] * n),
            frequencies="200 THz",
        )
    run = fdtd(text)
    k = exact.wavenumber(200e12).real
    expected = {
        "tm": exact.ETA0 * k / 8,
        "te": k / exact.ETA0 / 8,
        "3d": exact.ETA0 * k**2 / (12 * np.pi),
    }[mode]
    coarse, fine, transition, empty = (run.table(name)["power"][0] for name in boxes)
    assert coarse == pytest.approx(expected, rel=0.015)
    assert [fine, transition] == pytest.approx([coarse] * 2, rel=1e-4)
    assert abs(empty) < 1e-4 * coarse


@pytest.mark.parametrize("mode, angle", [("tm", 0), ("te", 215)])
def test_rod_scatters_as_its_series_says(fdtd, mode, angle):
    text = domain(mode, [1.6, 1.4], 0.05) + section("material glass", epsilon=2.25)
    text += section(
        "shape rod", type="circle", center=um([0.1, -0.05]), radius="150 nm", material="glass"
    )
    text += section("refine rod", shape="rod", cell="12 nm") + section(
        "source s", type="plane", angle=angle, band=BAND
    )
    run = fdtd(
        text
        + section("monitor width", type="scattering", band="1, 2 um", count=3)
        + section("monitor far", type="farfield", frequencies="290 THz", angles=24)
    )
    width, far = run.table("width"), run.table("far")
    expected, _ = exact.rod_widths(width["frequency_hz"], 150e-9, 2.25, mode)
    assert width["scattering"] == pytest.approx(expected, rel=0.015)
    assert abs(width["absorption"]).max() < 1e-3 * expected.max()
    pattern = exact.rod_pattern(290e12, 150e-9, 2.25, mode, np.radians(far["angle_deg"] - angle))
    assert far["value"] == pytest.approx(pattern, abs=0.015 * pattern.max())


def test_faint_object_under_a_slanted_wave_gets_a_warning(fdtd):
    text = domain("tm", [1, 1], 0.05) + PATCH + section("material faint", epsilon=1.0001)
    text += section("shape rod", type="circle", radius="20 nm", material="faint")
    text += section("source s", type="plane", angle=30, band=BAND)
    text += section("monitor width", type="scattering", count=3)
    assert "the leak of source 's'" in fdtd(text).stderr


def test_sphere_scatters_as_mie_says(fdtd):
    text = domain("3d", [0.8] * 3, 0.07) + section("material glass", epsilon=2.25)
    text += section("shape ball", type="sphere", radius="100 nm", material="glass")
    text += section("refine ball", shape="ball", cell="33 nm") + section(
        "source s", type="plane", angle=30, band="1.2, 5.8 um"
    )
    run = fdtd(
        text
        + section("monitor area", type="scattering", frequencies="240 THz")
        + section("monitor far", type="farfield", frequencies="240 THz", angles=12)
    )
    assert run.table("area")["scattering"] == pytest.approx(
        exact.sphere_sections(240e12, 1e-7, 2.25)[0], rel=0.04
    )
    far = run.table("far")
    across, _ = exact.sphere_pattern(240e12, 1e-7, 2.25, np.radians(far["angle_deg"] - 30))
    assert far["value"] == pytest.approx(across, rel=0.04)


@pytest.mark.parametrize(
    "cell, grid",
    [(0.06, refine("patch", [0.05, 0, -0.2], [0.01] * 3, 0.035)), ([0.05, 0.06, 0.03], "")],
    ids=["graded", "unequal"],
)
def test_dipole_over_a_ground_has_its_pattern(fdtd, cell, grid):
    text = (
        domain("3d", [0.5, 0.48, 0.48], cell, boundary_z="pec, pml")
        + grid
        + point([0.05, 0, -0.04])
    )
    far = fdtd(
        text + section("monitor far", type="farfield", frequencies="200 THz", cut="xz", angles=24)
    ).table("far")
    kh, rise = exact.wavenumber(200e12).real * 0.2e-6, np.sin(np.radians(far["angle_deg"]))
    mean = 1 / 3 - np.cos(2 * kh) / (2 * kh) ** 2 + np.sin(2 * kh) / (2 * kh) ** 3
    expected = 2 * (1 - rise**2) * np.cos(kh * rise) ** 2 / mean * (rise > -1e-9)
    assert far["value"] == pytest.approx(expected, abs=0.01 * expected.max())


@pytest.mark.parametrize("mode, angle", [("tm", 0), ("te", 180)])
def test_thin_film_with_a_thousand_steps_a_period(fdtd, mode, angle):
    text = domain(mode, [1, 0.05], 0.025, boundary_y="periodic") + section(
        "material film", epsilon=9, conductivity="2e5 S/m"
    )
    text += section("shape film", type="rectangle", size=um([0.004, 1]), material="film")
    text += section("refine film", shape="film", cell=um([0.001, 0.025])) + section(
        "source s", type="plane", angle=angle, band=BAND
    )
    table = fdtd(text + section("monitor rt", type="transmission", count=5)).table("rt")
    f = table["frequency_hz"]
    r, t = exact.layers_power(f, [(exact.lossy_epsilon(f, 9, 2e5), 4e-9)])
    assert table["r"] == pytest.approx(r, abs=1e-3)
    assert table["t"] == pytest.approx(t, abs=1e-3)
    assert table["reliable"].all()


def test_probes_on_and_beside_a_face_see_the_jump_of_e(fdtd):
    """Between plates, D is the same in two layers that are far thinner than the wave is long."""
    text = domain("te", [0.6, 0.02], [0.05, 0.004], boundary_y="pec") + section(
        "material glass", epsilon=4
    )
    text += section(
        "shape layer", type="rectangle", from_=um([-9, -1]), to=um([9, 0.001]), material="glass"
    )
    text += refine("patch", [0, 0.004], [0.1, 0.0005], [0.05, 0.0016])
    text += section(
        "source s", type="line", from_=um([-0.2, -0.01]), to=um([-0.2, 0.01]), band=BAND
    )
    heights = {"deep": -0.006, "below": 0.0009, "on": 0.001, "above": 0.0012, "high": 0.0099}
    for name, y in heights.items():
        text += section(
            f"monitor {name}", type="probe", position=um([0.1, y]), frequencies="200 THz"
        )
    run = fdtd(text)
    ey = np.ravel([run.phasors(name, "ey") for name in heights])
    assert ey / ey[-1] == pytest.approx([0.25, 0.25, 1, 1, 1], rel=0.005)


def test_map_has_its_spacing_in_metres(fdtd):
    text = domain("tm", [1.2, 1.2], 0.04) + PATCH + point([-0.4, 0.3])
    run = fdtd(
        text
        + section(
            "monitor map",
            type="field",
            from_=um([-0.11, -0.3]),
            to=um([0.49, 0.15]),
            spacing="30 nm",
            frequencies="200 THz",
        )
    )
    places, fields = maps(run)
    assert np.unique(places[0]) == pytest.approx(np.linspace(-0.11e-6, 0.49e-6, 21), abs=1e-15)
    assert np.unique(places[1]) == pytest.approx(np.linspace(-0.3e-6, 0.15e-6, 16), abs=1e-15)
    expected = exact.electric_wire(200e12, np.hypot(places[0] + 0.4e-6, places[1] - 0.3e-6))
    assert fields[2, 0] == pytest.approx(expected, rel=0.015)
    assert "warning" not in run.stderr


@pytest.mark.parametrize(
    "cell, grid",
    [(0.02, refine("patch", [0.3, 0.5], [0.01, 0.01], 0.012)), ([0.01, 0.02], "")],
    ids=["graded", "unequal"],
)
def test_thinned_line_gives_the_power_of_the_full_one(fdtd, cell, grid):
    text = domain("te", [0.8, 5], cell) + grid + point([0.2, -1]) + section("run", time="30 fs")
    run = fdtd(
        text + both("type = flux\nfrom = 0.3025, -2.5 um\nto = 0.3025, 2.5 um\ncount = 1500")
    )
    assert kept_share(run) < 0.7
    assert_alike(run, "power")


@pytest.mark.parametrize("mode, orders", [("tm", [(1, 1)]), ("te", [(0, 1), (1, 0), (1, 1)])])
def test_box_rings_at_its_modes(fdtd, mode, orders):
    text = domain(mode, [0.7, 0.9], 0.04, boundary="pec") + refine(
        "patch", [0.1, 0.2], [0.004, 0.004], 0.008
    )
    text += point([0.13, 0.24]) + section("run", time="120 fs")
    table = fdtd(
        text + section("monitor modes", type="resonance", band="1, 2 um", position=um([-0.2, 0.17]))
    ).table("modes")
    expected = [exact.box_frequency(0.7e-6, 0.9e-6, *order) for order in orders]
    assert table["frequency_hz"] == pytest.approx(expected, rel=0.003)
    assert table["q"].min() > 1e5


def test_charge_of_a_table_neither_holds_up_the_run_nor_enters_the_spectrum(fdtd, tmp_path):
    x = np.linspace(-4.5, 4.5, 201)
    np.savetxt(
        tmp_path / "pulse.csv",
        np.c_[(x + 4.5) * 1.5e-15, np.exp(-(x**2))],
        delimiter=",",
        header="time_s,value",
        comments="",
    )
    text = (
        domain("te", [1, 1], 0.04)
        + PATCH
        + section("source s", type="point", position="0, 0 um", component="ey", file="pulse.csv")
    )
    run = fdtd(
        text + section("monitor p", type="probe", position="0.3, 0 um", frequencies="100, 200 THz")
    )
    expected = -exact.wire_circulation(np.array([100e12, 200e12]), 0.3e-6)
    assert run.phasors("p", "hz") == pytest.approx(expected, rel=0.015)
    assert run.summary["stopped_by"] == "decay"
    assert "warning" not in run.stderr
