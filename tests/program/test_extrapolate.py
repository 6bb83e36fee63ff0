"""--extrapolate: its values and bars against closed forms, and what it does on grids too coarse."""

import subprocess
import sys

import exact
import h5py
import numpy as np
import pytest
from conftest import ROOT
from validation.random_cases import random_case

ROD = """
[domain]\nsize = 1.5, 1.5 um\ncell = 25 nm
[material rod]\nepsilon = 4
[shape rod]\ntype = circle\ncenter = 6, 0 nm\nradius = 400 nm\nmaterial = rod
[source light]\ntype = plane\nband = 1, 2 um
[monitor width]\ntype = scattering\ncount = 11
"""
FILM = """
[params]\ncell = 10 nm
[domain]\nsize = 800, 40 nm\ncell = cell\nboundary_y = periodic
[material film]\nepsilon = 6
[shape film]\ntype = rectangle\nsize = 320 nm, 1 m\nmaterial = film
[source light]\ntype = plane\nband = 600, 900 nm
[monitor rt]\ntype = transmission\ncount = 11
"""
BOX = """
[domain]\nsize = 41, 30 mm\ncell = 1 mm\nboundary = pec
[source kick]\ntype = point\nposition = 7.3, 4.1 mm\nband = 5, 13 GHz
[run]\nsteps = 4000
[monitor modes]\ntype = resonance\nposition = -11.2, 6.4 mm
"""


def extrapolate(fdtd, scene, *settings, **options):
    return fdtd(scene, "--extrapolate", *(f"--set={text}" for text in settings), **options)


def check(table, name, truth, gain=1, widest=3):
    """The bars hold the truth, and are at most `widest` times the run's own error."""
    own, error = abs(table[name] - truth), abs(table[f"{name}_extrapolated"] - truth)
    assert error.max() < own.max() / gain
    assert np.all(error <= table[f"{name}_error"])
    assert table[f"{name}_error"].max() < widest * own.max()


@pytest.mark.parametrize(
    "settings, ratio",
    [
        ([], "2"),
        (["domain.polarization=te", "domain.symmetry=auto"], "2"),
        (["domain.size=1.525, 1.525 um"], "1.97"),
        (["domain.size=1.1, 1.1 um"], "2"),
        (["domain.cell=37.5 nm"], "1.48"),
    ],
    ids=["tm", "mirrored te", "odd count", "no room for the box", "few cells"],
)
def test_a_rod_gains_and_keeps_its_own_values(fdtd, settings, ratio):
    run = extrapolate(fdtd, ROD, *settings)
    table = run.table("width")
    assert f"cells {ratio} times as large" in run.stderr and "warning" not in run.stderr
    polarization = "te" if any("=te" in text for text in settings) else "tm"
    truth = exact.rod_widths(table["frequency_hz"], 400e-9, 4, polarization)[0]
    check(table, "scattering", truth, gain=2)
    plain = fdtd(ROD, *(f"--set={text}" for text in settings)).table("width")
    assert np.array_equal(plain["scattering"], table["scattering"])
    with h5py.File(run.folder / "results.h5") as file:
        assert file["monitors/width/scattering_error"][:] == pytest.approx(
            table["scattering_error"], rel=1e-6
        )


@pytest.mark.parametrize(
    "settings",
    [
        ["domain.size=800, 10 nm"],
        ["domain.size=800, 30 nm", "run.time=120 fs"],
        ["domain.grid=graded", "domain.cell=auto"],
    ],
    ids=["one cell wide", "three cells wide", "graded"],
)
def test_a_film_gains(fdtd, settings):
    table = extrapolate(fdtd, FILM, *settings).table("rt")
    check(table, "r", exact.layers_power(table["frequency_hz"], [(6, 320e-9)])[0], gain=2)


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("shift", [2.5, 5, 7])
def test_a_film_gains_tenfold_wherever_its_faces_fall(fdtd, polarization, shift):
    place = f"shape.film.center={shift} nm, 0"
    table = extrapolate(fdtd, FILM, place, f"domain.polarization={polarization}").table("rt")
    check(table, "r", exact.layers_power(table["frequency_hz"], [(6, 320e-9)])[0], 10, widest=1)


def test_a_steady_wave_gains(fdtd):
    scene = FILM.replace("band = 600, 900 nm", "frequency = 640 nm").replace("count = 11", "")
    table = extrapolate(fdtd, scene, "domain.dispersion_correction=off").table("rt")
    check(table, "r", exact.layers_power(table["frequency_hz"], [(6, 320e-9)])[0], gain=4)


@pytest.mark.parametrize("width", [41, 30], ids=["unequal ratios", "degenerate"])
def test_each_mode_of_a_box_finds_its_own(fdtd, width):
    table = extrapolate(fdtd, BOX, f"domain.size={width}, 30 mm").table("modes")
    modes = exact.box_frequency(width * 1e-3, 30e-3, *np.mgrid[1:5, 1:5]).ravel()
    truth = modes[abs(modes - table["frequency_hz"][:, None]).argmin(axis=1)]
    assert len(truth) >= 2 and np.all(np.isinf(table["q_extrapolated"]))
    check(table, "frequency_hz", truth, gain=4)


def test_a_ring_gains_in_frequency_and_q(fdtd):
    flags = ["domain.cell=25 nm", "run.time=0.6 ps"]
    table = extrapolate(fdtd, "tests/validation/ring.ini", *flags).table("result")
    rows = zip([5, 6, 7], table["frequency_hz"], strict=True)
    truth = np.array([exact.ring_resonance(m, 3, 500e-9, 800e-9, f) for m, f in rows])
    check(table, "frequency_hz", truth.real, gain=3)
    assert np.all(abs(table["q_extrapolated"] + truth.real / (2 * truth.imag)) < table["q_error"])


def test_a_sphere_lies_within_its_bars(fdtd):
    case = random_case("sphere", 28)
    table = extrapolate(fdtd, case.text).table("result")
    truth = case.truth(table)["scattering"]
    assert np.all(abs(table["scattering_extrapolated"] - truth) < table["scattering_error"])
    assert table["scattering_error"].max() < 0.01 * truth.max()


def test_a_line_that_shifts_by_its_width_is_left_alone(fdtd):
    """A cavity between two mirrors of three pairs of quarter waves."""
    mirror = [(12, 72.2), (2, 176.8)] * 3
    layers, at = mirror + mirror[::-1], -747
    scene = FILM[: FILM.index("[material")] + FILM[FILM.index("[source") :]
    for k, (epsilon, width) in enumerate(layers):
        scene += f"[material m{k}]\nepsilon = {epsilon}\n[shape s{k}]\ntype = rectangle\n"
        scene += f"center = {at + width / 2} nm, 0\nsize = {width} nm, 1 m\nmaterial = m{k}\n"
        at += width
    flags = ["domain.size=1836, 17 nm", "params.cell=17 nm", "source.light.band=960, 1040 nm"]
    run = extrapolate(
        fdtd, scene, *flags, "monitor.rt.count=201", "domain.dispersion_correction=off"
    )
    table = run.table("rt")
    truth = exact.layers_power(table["frequency_hz"], [(e, w * 1e-9) for e, w in layers])[1]
    assert "'rt' is not extrapolated" in run.stderr
    assert np.array_equal(table["t_extrapolated"], table["t"])
    assert np.all(abs(table["t"] - truth) < table["t_error"])


@pytest.mark.parametrize(
    "settings, cause",
    [
        (["domain.cell=62.5 nm"], "only 8 cells per wavelength"),
        (["shape.rod.material=pec", "shape.rod.radius=80 nm"], "only 3.2 cells in its radius"),
        (["shape.rod.material=pec", "shape.rod.radius=10 nm"], "too thin"),
        (["domain.size=1.1, 1.1 um", "monitor.p.type=probe", "monitor.p.count=1",
          "monitor.p.position=0, 0"], "crosses the box"),
    ],
)  # fmt: skip
def test_a_grid_too_coarse_gives_no_estimate(fdtd, settings, cause):
    run = extrapolate(fdtd, ROD, *settings)
    table = run.table("width")
    assert "gives no estimate" in run.stderr and cause in run.stderr
    assert np.array_equal(table["scattering_extrapolated"], table["scattering"])
    assert np.all(np.isinf(table["scattering_error"]))


def test_check_foresees_that_there_is_no_estimate(fdtd):
    run = fdtd(ROD, "--extrapolate", "--check", "--set=domain.cell=62.5 nm")
    assert "gives no estimate" in run.stderr


def test_a_metal_is_either_resolved_or_a_named_conductor(fdtd):
    """The first has a skin depth of a seventh of a cell, which larger cells would drop."""
    scene = FILM.replace("epsilon = 6", "conductivity = 3e8 S/m")
    said = extrapolate(fdtd, scene, "domain.cell=10 nm").stderr
    assert "only" in said and "gives no estimate" in said
    said = extrapolate(fdtd, scene.replace("3e8", "3e10")).stderr
    assert "absorbs through its surface resistance" in said and "gives no estimate" not in said


def test_a_refit_is_shared_and_named(fdtd):
    scene = FILM.replace("material = film", "material = silicon")
    run = extrapolate(fdtd, scene, "source.light.band=1.3, 1.7 um", "domain.fit_tolerance=0.2")
    finer = fdtd(scene, "--set=source.light.band=1.3, 1.7 um", "--set=domain.fit_tolerance=0.2",
                 "--set=params.cell=5 nm").table("rt")  # fmt: skip
    table = run.table("rt")
    assert "leave out that of the refit" in run.stderr
    assert abs(table["r_extrapolated"] - finer["r"]).max() < abs(table["r"] - finer["r"]).max()


def test_a_sweep_has_the_columns_in_every_run_and_resumes(fdtd):
    scene = FILM + "[sweep]\nparameter = cell\nvalues = 40, 10 nm\n[run]\ncheckpoint = 1 h\n"
    run = extrapolate(fdtd, scene)
    errors = run.table("rt")["r_error"].reshape(2, -1)
    assert np.all(np.isinf(errors[0]))
    assert np.array_equal(errors[1], extrapolate(fdtd, FILM).table("rt")["r_error"])
    assert (
        "has 2 of the 2 runs" in fdtd(scene, "--extrapolate", "--resume", folder=run.folder).stderr
    )
    assert "has 0 of the 2 runs" in fdtd(scene, "--resume", folder=run.folder).stderr


def test_a_finished_run_gets_its_estimate_on_resuming(fdtd):
    first = fdtd(FILM, "--set=run.checkpoint=1 h")
    resumed = fdtd(FILM, "--extrapolate", "--resume", folder=first.folder).table("rt")
    assert np.array_equal(resumed["r_error"], extrapolate(fdtd, FILM).table("rt")["r_error"])


def test_both_flags_are_refused(fdtd):
    assert "give only one" in fdtd(FILM, "--extrapolate", "--converge", status=2).stderr


def test_the_calibration_runs(program, tmp_path):
    flags = ["--count=2", "--jobs=1", "--flag=extrapolate", "--families=rod_tm"]
    done = subprocess.run(
        [sys.executable, "-m", "validation.calibrate", program, *flags, "--cache", tmp_path],
        cwd=ROOT / "tests",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "rod_tm" in done.stdout, done.stderr
