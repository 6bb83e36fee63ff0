"""Whole jobs: their numbers, files, messages and interrupts."""

import gc
import json
import logging
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import libfdtd as fd
import numpy as np
import pytest
from libfdtd import nm
from run_scenes import FILM, ROD, saved, swept

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests" / "samples"
ENDLESS = ROD + "[run]\nsteps = 2000000\n"


def airy(thickness, wavelength, n=2):
    return 1 / (1 + ((n - 1 / n) / 2 * np.sin(2 * np.pi * n * thickness / wavelength)) ** 2)


def stop_when(wanted, least_share=0.0):
    """A function for `progress` that presses Ctrl-C."""

    def progress(activity, share):
        if wanted in activity and share > least_share:
            signal.raise_signal(signal.SIGINT)

    return progress


@pytest.mark.parametrize("thickness", [120 * nm, 120e-9, "0.12 um"])
def test_a_film_with_another_thickness_follows_airy(tmp_path, monkeypatch, capfd, thickness):
    monkeypatch.chdir(tmp_path)
    film = fd.run(saved(tmp_path, FILM), params={"d": thickness})["film"]
    assert film["t"] == pytest.approx(airy(120e-9, film["wavelength_m"]), abs=0.005)
    assert os.listdir() == ["scene.ini"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "text, flags, options",
    [
        (ROD + "[output]\nsnapshots = 2\n", ["--frames", "2"], {"frames": 2}),
        (FILM, ["--extrapolate"], {"extrapolate": True}),
        (swept(FILM, "d", "100, 200 nm"), ["--converge"], {"converge": True}),
    ],
    ids=["frames", "extrapolate", "sweep"],
)
def test_the_folder_is_the_programs(fdtd, tmp_path, text, flags, options):
    path = saved(tmp_path, text)
    theirs = fdtd(path, *flags)
    ours = fd.run(path, output=tmp_path / "ours", **options)

    def contents(folder):
        files = [*folder.rglob("*.csv"), *folder.rglob("*.png")]
        return {file.relative_to(folder): file.read_bytes() for file in files}

    assert contents(ours.folder) == contents(theirs.folder) != {}
    assert all(ours.summary[key] == theirs.summary[key] for key in ("files", "steps", "finished"))
    name = next(name for name in ours if name != "map")
    for column, values in theirs.table(name).items():
        if column != "d":
            assert ours[name][column].ravel() == pytest.approx(values, rel=1e-11, abs=0)


def test_the_picture_is_that_of_check(fdtd, tmp_path):
    scene = fd.load(saved(tmp_path, ROD))
    checked = fdtd(tmp_path / "scene.ini", "--check")
    assert scene._repr_png_() == (checked.folder / "geometry.png").read_bytes()


def test_a_temporary_folder_lasts_as_long_as_its_results(tmp_path):
    results = fd.run(saved(tmp_path, ROD + "[output]\nsnapshots = 2\n"), frames=3, video=True)
    folder, snapshots, probe = results.folder, results.snapshots, results["p"]
    assert len(results.frames) == 3 and results.film.contents[4:8] == b"ftyp"
    assert results._repr_html_().count("<img") == 3 and "<video" in results._repr_html_()
    copy = pickle.loads(pickle.dumps(results))
    assert copy["p"]["ez"].unit == "V/m" and np.array_equal(copy["p"]["ez"], probe["ez"])
    del results
    gc.collect()
    ez = snapshots["ez"]
    assert ez.dims == ("time_s", "y_m", "x_m")
    place = [np.argmin(abs(ez.coords[axis] - at)) for axis, at in [("y_m", -0.25), ("x_m", 0.5)]]
    probed = np.interp(ez.coords["time_s"][0], probe["time_s"], probe["ez"])
    assert ez[0][tuple(place)] == pytest.approx(probed, rel=1e-5)
    del snapshots
    gc.collect()
    assert not folder.exists() and probe.plot().png.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "keys, folder",
    [("[output]\ndirectory = mine", "mine"), ("[run]\ncheckpoint = 9 s", "output/scene")],
)
def test_a_folder_that_the_scenario_needs_is_kept(tmp_path, monkeypatch, keys, folder):
    monkeypatch.chdir(tmp_path)
    results = fd.run(saved(tmp_path, FILM + keys))
    assert results.folder.samefile(folder) and (tmp_path / folder / "film.csv").exists()


def test_messages_become_exceptions_warnings_and_logs(tmp_path, caplog):
    path = saved(tmp_path, ROD)
    for options, words in [
        ({"params": {"y": 1}}, "no parameter 'y'"),
        ({"overrides": {"domain.cel": 1 * nm}}, "'cell'"),
        ({"threads": 0}, "from 1 to 1024"),
        ({"colour": "red"}, "'colour' is no option"),
        ({"output": "a\0b"}, "null character"),
        ({"extrapolate": True, "converge": True}, "give only one"),
        ({"output": tmp_path / "empty", "resume": True}, "no checkpoint.h5"),
    ]:
        with pytest.raises(fd.InputError, match=words):
            fd.run(path, **options)
    with pytest.raises(fd.RunError, match="scene.ini"):
        fd.run(path, output=path / "below a file")
    with caplog.at_level(logging.INFO), pytest.warns(fd.FdtdWarning, match="too short") as caught:
        results = fd.run(path, overrides={"run.steps": 100}, device="cpu")
    assert [str(warning.message) for warning in caught] == results.summary["warnings"]
    assert {warning.filename for warning in caught} == {__file__}
    assert "CPU" in caplog.text


@pytest.mark.filterwarnings("ignore::libfdtd.FdtdWarning")
def test_ctrl_c_leaves_a_checkpoint_that_resumes_to_the_same_bits(tmp_path):
    path, folder = saved(tmp_path, ENDLESS), tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        fd.run(path, output=folder, progress=stop_when("running"))
    with pytest.warns(fd.FdtdWarning, match="unfinished"):
        steps = {"run.steps": fd.open_results(folder).summary["steps"] + 100}
    resumed = fd.run(path, output=folder, resume=True, overrides=steps)
    assert np.array_equal(resumed["p"]["ez"], fd.run(path, overrides=steps)["p"]["ez"])
    assert not (folder / "checkpoint.h5").exists()


def test_ctrl_c_ends_a_sweeps_threads_and_keeps_its_finished_runs(tmp_path):
    text = swept(ROD.replace("side = 1 m", "side = 1 m\nn = 1"), "n", "600, 2000000, 2000000")
    path, folder = saved(tmp_path, text + "[run]\nsteps = n\n"), tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        fd.run(path, output=folder, threads=1, progress=stop_when("1 of 3"))
    assert json.loads((folder / "summary.json").read_text())["sweep"]["finished_runs"] == 1
    resumed = fd.run(path, output=folder, resume=True, overrides={"sweep.values": [600, 700]})
    assert [len(run["p"]["ez"]) for run in resumed.runs] == [600, 700]


@pytest.mark.filterwarnings("ignore::libfdtd.FdtdWarning")
def test_a_failed_run_of_a_sweep_does_not_lose_the_others():
    metal = fd.Material("metal", drude=(2000, 1) * fd.THz)
    film_into_pml = fd.Scene(
        fd.Domain(size=(200, 200) * nm, cell=10 * nm, polarization="te", pml_cells=8),
        fd.Rectangle("film", size=("length", 30 * nm), material=metal),
        fd.PointSource("s", position=(0, 40) * nm, band=(200, 600) * nm),
        fd.ProbeMonitor("p", position=(50, 40) * nm),
        fd.Run(time=0.3 * fd.ps),
        fd.Sweep(parameter="length", values=(60, 2000, 80) * nm),
        params={"length": 1 * nm},
    )
    with pytest.raises(fd.RunError, match="1 of the 3 runs failed") as caught:
        film_into_pml.run()
    assert caught.value.results["p"]["length"] == pytest.approx([60e-9, 80e-9])


def test_other_threads_go_on_during_a_run(tmp_path):
    with fd.Simulation(saved(tmp_path, ENDLESS), threads=1) as simulation:
        simulation.start()
        worker = threading.Thread(target=simulation.handle.call, args=("advance", 200000))
        interval = sys.getswitchinterval()
        sys.setswitchinterval(100)
        try:
            worker.start()
            overlapped = worker.is_alive()
        finally:
            sys.setswitchinterval(interval)
        worker.join()
        assert overlapped and simulation.steps_taken == 200000


@pytest.mark.filterwarnings("ignore::libfdtd.FdtdWarning")
@pytest.mark.parametrize("name, file", [("sample", "checkpoint.h5"), ("sweep", "checkpoint.sweep")])
def test_release_1s_checkpoints_resume_as_in_the_program(fdtd, tmp_path, name, file):
    for folder in ("ours", "theirs"):
        (tmp_path / folder).mkdir()
        shutil.copy(
            SAMPLES / "version_1/single" / file if name == "sweep" else SAMPLES / file,
            tmp_path / folder,
        )
    path = SAMPLES / f"{name}.ini"
    theirs = fd.open_results(fdtd(path, "--resume", folder=tmp_path / "theirs").folder)
    with pytest.warns(fd.FdtdWarning, match="release 1"):
        ours = fd.run(path, output=tmp_path / "ours", resume=True)
    assert np.array_equal(ours["map"]["ez"], theirs["map"]["ez"])


def test_a_locale_with_decimal_commas_changes_nothing(fdtd, tmp_path):
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "commas"], check=True
    )
    path = saved(tmp_path, swept(FILM.replace("= 2\n", "= 2.5\n"), "d", "0.1, 0.15, 0.2, 0.25 um"))
    host = (
        "import libfdtd, locale, runpy, sys; locale.setlocale(locale.LC_NUMERIC, 'commas');"
        "runpy.run_path(sys.argv[1]); libfdtd.run(sys.argv[2], output=sys.argv[3], threads=2);"
        "assert locale.str(0.5) == '0,5'"
    )
    command = [
        sys.executable,
        "-c",
        host,
        ROOT / "examples/tune_coating.py",
        path,
        tmp_path / "out",
    ]
    printed = subprocess.check_output(command, env=os.environ | {"LOCPATH": tmp_path}, text=True)
    nanometres, percent = map(float, re.match(r"(\S+) nm reflects (\S+)%", printed).groups())
    assert nanometres == pytest.approx(550 / 4 / 1.38, abs=1)
    assert percent == pytest.approx(100 * ((1.52 - 1.38**2) / (1.52 + 1.38**2)) ** 2, abs=0.03)
    theirs = fdtd(path).folder
    for name in ("film.csv", "film.png"):
        assert (tmp_path / "out" / name).read_bytes() == (theirs / name).read_bytes()
