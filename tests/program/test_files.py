"""The output folder: what its files hold, and what happens when they cannot be written."""

import resource
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from small_runs import PROBE, PULSE, SCENE, WAVE, arrays, command, contents, names, steps

MAP = "[monitor map]\ntype = field\n"
SAMPLES = ROOT / "tests" / "samples"


def test_summary(fdtd):
    summary = fdtd(PULSE + PROBE, steps(200), "--kernels", "plain", "--device", "cpu").summary
    dt = 0.99 * 50e-9 / 299792458 / np.sqrt(2)
    expected = {
        "device": "cpu",
        "kernels": "plain",
        "steps_per_pass": 1,
        "cells": [56, 46],
        "cell_m": pytest.approx(50e-9, rel=1e-9, abs=0),
        "dt_s": pytest.approx(dt, rel=1e-9, abs=0),
        "steps": 200,
        "time_s": pytest.approx(200 * dt, rel=1e-9, abs=0),
        "stopped_by": "steps",
        "finished": True,
        "mcells_per_second": pytest.approx(56 * 46 * 200e-6 / summary["stepping_seconds"]),
        "warnings": [],
        "frames": 0,
        "files": ["p.csv", "results.h5", "p.png"],
    }
    assert {key: summary[key] for key in expected} == expected


def test_results_file_holds_the_tables_with_units(fdtd):
    run = fdtd(PULSE + PROBE, steps(200))
    with h5py.File(run.folder / "results.h5") as file:
        assert (file.attrs["format_version"], file.attrs["finished"]) == (1, 1)
        probe = file["monitors/p"]
        units = {name: probe[name].attrs["units"] for name in probe}
        assert units == {"time_s": "s", "ez": "V/m", "hx": "A/m", "hy": "A/m"}
        for name, values in run.table("p").items():
            np.testing.assert_allclose(probe[name], values, rtol=1e-11)
    assert Image.open(run.folder / "p.png").size == (1600, 900)


def test_stored_scenario_repeats_the_run(fdtd):
    first = fdtd(PULSE + PROBE, steps(150), "--set", "params.radius=0.4um")
    with h5py.File(first.folder / "results.h5") as file:
        again = fdtd(file.attrs["scenario"])
    assert contents(again.folder) == contents(first.folder)


def test_maps_are_complex_and_lie_on_their_axes(fdtd):
    run = fdtd(WAVE + MAP + PROBE + "frequencies = 1.5 um\n")
    stored = arrays(run.folder / "results.h5")
    column = np.abs(stored["monitors/map/x_m"] - 0.5e-6).argmin()
    row = np.abs(stored["monitors/map/y_m"]).argmin()
    spectrum = run.table("p_spectrum")
    phasor = spectrum["ez_abs"] * np.exp(1j * np.radians(spectrum["ez_phase_deg"]))
    np.testing.assert_allclose(stored["monitors/map/ez"][:, row, column], phasor, rtol=1e-3)
    assert "map.csv" not in names(run.folder)


@pytest.mark.parametrize("polarization, field", [("tm", "ez"), ("te", "hz")])
def test_snapshots_agree_with_a_probe(fdtd, polarization, field):
    place = 25e-9 if polarization == "te" else 0
    run = fdtd(
        PULSE + PROBE,
        steps(600),
        "--set=output.snapshots=3",
        f"--set=domain.polarization={polarization}",
        f"--set=monitor.p.position={place} m, {place} m",
    )
    stored = arrays(run.folder / "results.h5")
    x, y, times, values = (
        stored[f"snapshots/{field}/{name}"] for name in ("x_m", "y_m", "time_s", "values")
    )
    probe = run.table("p")
    np.testing.assert_allclose(times, np.array([200, 400, 600]) * run.summary["dt_s"])
    np.testing.assert_allclose(
        values[:2, np.abs(y - place).argmin(), np.abs(x - place).argmin()],
        np.interp(times[:2], probe["time_s"], probe[field]),
        rtol=1e-5,
    )


def test_results_keep_the_stored_format(fdtd):
    new = arrays(fdtd(SAMPLES / "sample.ini", "--set=run.release=1").folder / "results.h5")
    for name, old in arrays(SAMPLES / "results.h5").items():
        assert (new[name].dtype, new[name].shape) == (old.dtype, old.shape), name
        np.testing.assert_allclose(new[name], old, atol=1e-4 * np.abs(old).max(), err_msg=name)


def test_a_new_run_replaces_the_old_one_and_nothing_else(fdtd):
    folder = fdtd(PULSE + PROBE, steps(50), "--frames", 5, "--set=run.checkpoint=1min").folder
    own = {"notes.csv", "figure.png", "frames/best.png", "frames/1.png", "frames/000004.png.bak"}
    for name in own:
        (folder / name).write_text("mine")
    usual = {"results.h5", "summary.json"}
    fdtd(PULSE, steps(50), "--frames", 2, folder=folder)
    assert names(folder) == own | usual | {"frames/000000.png", "frames/000001.png"}
    fdtd(PULSE, steps(50), folder=folder)
    assert names(folder) == own | usual
    assert all((folder / name).read_text() == "mine" for name in own)


def test_a_bad_scenario_leaves_earlier_results_alone(fdtd):
    folder = fdtd(PULSE + PROBE, steps(50), "--frames", 2).folder
    before = contents(folder)
    fdtd(PULSE + PROBE, "--set=monitor.p.position=9um,0", folder=folder, status=2)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["../up", "a/b", "=1+1", "geometry", "P", "p_spectrum"])
def test_a_name_cannot_steer_a_file(fdtd, name):
    other = f"[monitor {name}]\ntype = probe\nposition = 0, 0\n"
    run = fdtd(PULSE + PROBE + "band = 1.3 um, 1.8 um\n" + other, status=2)
    assert name in run.stderr
    assert not run.folder.exists()


def test_a_file_that_the_scenario_reads_is_never_lost(fdtd, tmp_path):
    fdtd(PULSE + PROBE, steps(10), folder=tmp_path)
    signal = "time_s,value\n" + "".join(f"{k}e-15,{np.sin(k) * k * (40 - k)}\n" for k in range(41))
    (tmp_path / "p.csv").write_text(signal)
    reader = SCENE + "waveform = file\nfile = p.csv\n[run]\nsteps = 10\nallow_coarse = yes\n"
    assert "would replace" in fdtd(reader + PROBE, folder=tmp_path, status=2).stderr
    fdtd(reader, folder=tmp_path)
    assert (tmp_path / "p.csv").read_text() == signal
    assert not (tmp_path / "p.png").exists()


def test_frames_too_large_for_the_disk_are_refused_before_the_run(fdtd, tmp_path):
    if shutil.disk_usage(tmp_path).free > 12e12:
        pytest.skip("this disk has room for the largest film")
    run = fdtd(PULSE, "--frames=100000", "--set=view.size=8000,8000", status=1)
    assert "need 11.6 TiB while the run lasts" in run.stderr
    assert not names(run.folder)


def test_a_folder_that_cannot_be_made(fdtd, tmp_path):
    (tmp_path / "file").write_text("mine")
    for folder in (tmp_path / "file", tmp_path / "file" / "below"):
        run = fdtd(PULSE, steps(10), folder=folder, status=1)
        assert f"cannot write {folder}: Not a directory" in run.stderr


@pytest.mark.parametrize(
    "flags, limit, culprit",
    [
        ([], 4000, "p.csv"),
        ([], 2000, "results.h5"),
        (["--set=output.snapshots=2"], 32_000, "results.h5"),
        (["--set=run.checkpoint=1min"], 20_000, "checkpoint.h5"),
        (["--frames=9"], 20_000, "a scratch file"),
        # More frames than can wait to be drawn, so that the failure is seen before the run ends.
        (["--frames=50", "--set=view.range=1e6V/m", "--set=view.size=320,240"], 4000, ".png"),
    ],
)
def test_a_full_disk_is_an_error_and_spoils_no_file(fdtd, program, flags, limit, culprit):
    folder = fdtd(PULSE, steps(50)).folder
    before = (folder / "results.h5").read_bytes()
    scenario = PULSE + (PROBE if culprit == "p.csv" else "")
    done = subprocess.run(
        command(program, scenario, folder, "--frames=0", steps(200), *flags),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    last = done.stderr.splitlines()[-1]
    assert done.returncode == 1, done.stderr
    assert culprit in last and "free some disk space" in last
    assert (folder / "results.h5").read_bytes() == before
    assert not [name for name in names(folder) if name.endswith(".part") or "spool" in name]
