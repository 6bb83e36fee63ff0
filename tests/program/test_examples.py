"""The scenarios in configs/: all of them run, and the cheapest give what their headers promise."""

import subprocess
import sys

import exact
import exact_layers
import numpy as np
import pytest
from conftest import ROOT

EXAMPLES = sorted(ROOT.glob("configs/*.ini"))
# These have millions of cells, so they are checked on larger ones.
COARSER = {
    "silicon_coupler": "resolution=10",
    "silicon_splitter": "resolution=10",
    "focusing_grating": "resolution=5",
    "pyramidal_horn": "cell=2 mm",
}


def coarser(path):
    return [f"--set=domain.{COARSER[path.stem]}"] if path.stem in COARSER else []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_free_of_warnings(fdtd, path):
    run = fdtd(path, "--check", "--set", "view.size=160,90", *coarser(path))
    warnings = [line for line in run.stderr.splitlines() if "warning:" in line]
    assert all(coarser(path) and "cells per wavelength" in line for line in warnings)
    assert (run.folder / "geometry.png").exists()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_takes_its_first_steps(fdtd, path):
    fewer_runs = ["--set", "sweep.count=2"] if "[sweep]" in path.read_text("utf-8") else []
    run = fdtd(path, "--set", "run.steps=4", *fewer_runs, *coarser(path))
    assert run.summary["steps"] == 4


def test_the_coating_reflects_under_a_fifth_of_a_percent(fdtd):
    run = fdtd("configs/antireflection_coating.ini")
    table = run.table("coating")
    promised = (430e-9 < table["wavelength_m"]) & (table["wavelength_m"] < 655e-9)
    assert table["r"][promised].max() == pytest.approx(0.0018, abs=1e-4)
    assert run.summary["warnings"] == []


def test_the_grating_couples_half_of_the_fibres_light(fdtd):
    run = fdtd("configs/grating_coupler.ini", "--set=domain.resolution=12", "--set=ports.count=21")
    table = run.table("guide")
    assert table["s_db"].max() == pytest.approx(-2.7, abs=0.15)
    assert table["wavelength_m"][table["s_db"].argmax()] == pytest.approx(1.546e-6, abs=10e-9)


def test_the_mast_flashes_as_physical_optics_says(fdtd):
    run = fdtd("configs/radar_cross_section.ini")
    table = run.table("echo")
    (echo,) = table["value_db"][table["angle_deg"] == 180]
    assert echo == pytest.approx(11.9, abs=0.05)
    assert echo == pytest.approx(10 * np.log10(exact.wavenumber(3e9).real * 0.5**2), abs=0.2)
    assert run.summary["warnings"] == []


def test_the_particle_on_glass_follows_the_series_even_with_coarse_cells(fdtd):
    settings = ["domain.cell=5 nm", "params.side=140 nm", "monitor.spectrum.count=11"]
    run = fdtd("configs/particle_on_glass.ini", *(f"--set={setting}" for setting in settings))
    table = run.table("spectrum")
    f = table["frequency_hz"]
    gold = exact.drude_epsilon(f, 2100e12, 16e12, 6)
    gold += 1.1 * 650e12**2 / (650e12**2 - f**2 - 105e12j * f)
    series = [
        exact_layers.sphere_over_substrate(own, 40e-9, 40e-9, epsilon, 1, 2.25).sum()
        for own, epsilon in zip(f, gold)
    ]
    assert table["extinction"] == pytest.approx(series, abs=0.04 * max(series))


def test_the_3d_radar_hears_the_ball_later_from_the_side(fdtd):
    """Over the ball and 96 mm beside it, less a shot with the ball made of sand."""
    settings = ["sweep.parameter=off", "domain.cell=12 mm", "run.time=5 ns"]

    def trace(*more):
        flags = (f"--set={setting}" for setting in [*settings, *more])
        return fdtd("configs/radar_scan_3d.ini", *flags).table("receiver")

    def arrival(x):
        shot = trace(f"params.x={x} m")
        echo = shot["ey"] - trace(f"params.x={x} m", "shape.ball.material=sand")["ey"]
        return np.average(shot["time_s"], weights=echo**4)

    path = 2 * (np.hypot(0.14, 0.096) - 0.14)
    assert arrival(-0.054) - arrival(-0.15) == pytest.approx(2 * path / exact.C0, rel=0.2)


def test_the_yagi_has_the_impedance_and_the_gains_of_nec(fdtd):
    run = fdtd("configs/yagi_antenna.ini")
    feed, pattern = run.table("feed"), run.table("pattern")
    middle = abs(feed["frequency_hz"] - 435e6).argmin()
    assert [feed["resistance"][middle], feed["reactance"][middle]] == pytest.approx([25, 2], abs=2)
    assert pattern["gain_db"][pattern["angle_deg"] == 0] == pytest.approx(8.54, abs=0.1)
    assert pattern["gain_db"][pattern["angle_deg"] == 180] == pytest.approx(-9.6, abs=1)


def test_the_horn_has_the_directivity_of_its_aperture(fdtd):
    """The guide's cosine, with the quadratic phases of the flare's two apexes."""
    run = fdtd("configs/pyramidal_horn.ini", *coarser(ROOT / "configs/pyramidal_horn.ini"))
    table, k = run.table("pattern"), exact.wavenumber(10e9).real * 1e-3
    u = (np.arange(400) + 0.5) / 400 - 0.5
    directivity = 2 * k**2 / np.pi
    for aperture, guide, field in [(76.2, 22.86, np.cos(np.pi * u)), (58.42, 10.16, 1)]:
        apex = 76.2 * aperture / (aperture - guide)
        phase = k * (aperture * u) ** 2 / (2 * apex)
        directivity *= aperture * abs(np.mean(field * np.exp(1j * phase))) ** 2
    assert table["value_db"].max() == pytest.approx(10 * np.log10(directivity), abs=0.4)
    assert table["efficiency"][0] == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize(
    ("script", "name"), [("write_horn", "horn.stl"), ("write_soil", "soil.npy")]
)
def test_a_script_writes_the_file_that_its_example_reads(tmp_path, script, name):
    subprocess.run([sys.executable, ROOT / f"examples/{script}.py", tmp_path / name], check=True)
    assert (tmp_path / name).read_bytes() == (ROOT / "configs" / name).read_bytes()
