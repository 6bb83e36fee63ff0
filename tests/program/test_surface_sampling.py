"""Large surfaces that skip sites, against `sampling = full` and against closed forms."""

import re

import exact
import numpy as np
import pytest

PLANE = """
[domain]
size = 3, 3 um
cell = 20 nm
pml_cells = 10
[run]
steps = 1500
[material glass]
epsilon = 4
[material metal]
drude = 1000 THz, 50 THz
"""
LIGHT = "[source light]\ntype = plane\nangle = {}\nband = 1, 2 um\n"
POINT = "[source light]\ntype = point\nposition = {} um\nband = 1, 2 um\n"
ROD = "[shape rod]\ntype = circle\ncenter = {} um\nradius = {} um\nmaterial = {}\n"
BLOCK = "[shape block]\ntype = rectangle\nfrom = {} um\nto = {} um\nmaterial = {}\n"
LINE = "type = flux\nfrom = 1.005, -1.5 um\nto = 1.005, 1.5 um\ncount = 2500"
TE = "--set=domain.polarization=te"
PERIODIC = "--set=domain.boundary_y=periodic"


def both(monitor):
    return f"[monitor thin]\n{monitor}\n[monitor full]\n{monitor}\nsampling = full\n"


def kept_share(run):
    assert "'full' takes" not in run.stderr
    found = re.search(r"'thin' takes ([\d.]+)% of its surface's sites", run.stderr)
    return float(found[1]) / 100 if found else 1


def assert_alike(run, *columns):
    thin, full = run.table("thin"), run.table("full")
    largest = max(abs(full[column]).max() for column in columns)
    for column in columns:
        assert abs(thin[column] - full[column]).max() < 2e-5 * largest


FLUX_SCENES = {
    "a metal corner near the line": (
        POINT.format("-1, 0") + BLOCK.format("0.5, 1.1", "0.94, 1.4", "metal"),
        [TE],
    ),
    "a guide through it": (POINT.format("-1, 0") + BLOCK.format("-9, -0.1", "9, 0.1", "glass"), []),
    "a source beside it": (POINT.format("0.95, 0.7"), [TE]),
    "a source across a period": (POINT.format("0.9, 1.42"), [PERIODIC]),
    "a shape across a period": (
        POINT.format("0, 0") + ROD.format("0.9, 1.4", 0.05, "pec"),
        [PERIODIC, TE],
    ),
    "walls": (POINT.format("0, 1"), ["--set=domain.boundary_y=pec,pmc"]),
    "walls in TE": (POINT.format("0, 1"), ["--set=domain.boundary_y=pec,pmc", TE]),
    "absorbers": (POINT.format("0, 1"), ["--set=domain.boundary=absorber"]),
    "a plane wave's box before it": (
        LIGHT.format(20) + "size = 1.9, 0.6 um\n" + ROD.format("0, 0", 0.2, "glass"),
        [],
    ),
}


@pytest.mark.parametrize("name", FLUX_SCENES)
def test_a_flux_line_keeps_its_power(fdtd, name):
    scene, flags = FLUX_SCENES[name]
    run = fdtd(PLANE + scene + both(LINE), "--set=run.steps=900", *flags)
    assert kept_share(run) < 0.7
    assert_alike(run, "power")


def test_a_line_through_the_box_of_a_plane_wave_keeps_all_sites(fdtd):
    scene = PLANE + LIGHT.format(20) + "size = 2.4, 0.2 um\n" + both(LINE)
    assert kept_share(fdtd(scene, "--set=run.steps=1")) == 1


def test_a_rod_scatters_as_its_series_says(fdtd):
    scene = PLANE + LIGHT.format(25) + ROD.format("0.7, 0.4", 0.3, "glass")
    run = fdtd(scene + both("type = scattering\ncount = 700"), TE, "--set=run.time=auto")
    assert kept_share(run) < 0.6 and not run.summary["warnings"]
    assert_alike(run, "scattering", "absorption")
    table = run.table("thin")
    widths, _ = exact.rod_widths(table["frequency_hz"][::70], 0.3e-6, 4, "te")
    assert table["scattering"][::70] == pytest.approx(widths, rel=0.02)


def test_a_grating_on_a_substrate_keeps_r_and_t(fdtd):
    shapes = BLOCK.format("0, -9", "9, 9", "glass") + ROD.format("-0.2, 0.4", 0.2, "metal")
    scene = PLANE + LIGHT.format(0) + shapes + both("type = transmission\ncount = 2500")
    run = fdtd(scene, PERIODIC)
    assert kept_share(run) < 0.5
    assert_alike(run, "r", "t")


def test_rounding_errors_in_a_faint_extinction_are_named(fdtd):
    scene = PLANE + LIGHT.format(0) + ROD.format("0, 0", 0.02, "glass")
    run = fdtd(scene + both("type = scattering\ncount = 700"), TE)
    faint = [warning for warning in run.summary["warnings"] if "rounding errors" in warning]
    assert len(faint) == (run.summary["precision"] == "single") and "'full':" not in run.stderr


def test_a_short_dipole_over_a_ground_has_its_directivity(fdtd):
    monitor = "type = farfield\ncut = xz\nangles = 24\ncount = 120"
    run = fdtd(f"""
[domain]
size = 1, 1, 0.8 um
cell = 20 nm
pml_cells = 6
boundary_z = pec, pml
[source antenna]
type = point
position = 0.05, 0, -0.39 um
component = ez
band = 1, 3 um
{both(monitor)}
""")
    assert kept_share(run) < 0.4
    assert_alike(run, "value")
    table = run.table("thin")
    above = table["angle_deg"] <= 180
    pattern = 3 * np.cos(np.radians(table["angle_deg"][above])) ** 2
    assert table["value"][above] == pytest.approx(pattern, abs=0.03)


def test_small_surfaces_and_those_of_release_1_keep_all_sites(fdtd):
    scene = PLANE + POINT.format("0, 0") + both(LINE)
    for setting in "monitor.thin.count=101", "run.release=1":
        assert kept_share(fdtd(scene, "--set=run.steps=1", f"--set={setting}")) == 1
