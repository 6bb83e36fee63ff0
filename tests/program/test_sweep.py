"""Sweeps: each run is what it is alone, none is lost, and the files hold them all."""

import json
import os
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from PIL import Image
from small_runs import PROBE, PULSE, steps

ROD = """
[params]
r = 20 mm
x = 0
[domain]
size = 0.24, 0.16 m
cell = 8 mm
pml_cells = 8
[run]
decay = 1e-6
[material glass]
epsilon = 2
[shape rod]
type = circle
center = 60, 0 mm
radius = r
material = glass
[source wire]
type = point
position = x, 0
band = 1, 2 GHz
[monitor trace]
type = probe
position = x, 30 mm
[monitor out]
type = flux
size = 0.2, 0.13 m
count = 8
"""
RADII = ROD + "[sweep]\nparameter = r\nvalues = 30, 10, 21.5 mm\n"
SCAN = ROD + "[sweep]\nparameter = X\nfrom = -60 mm\nto = 20 mm\ncount = 5\n"
MAP = "[monitor map]\ntype = field\nfrequency = 1.5 GHz\n[view]\nsize = 640, 360\n"
VOLUME = """
[params]
tilt = 0 deg
[domain]
size = 96, 96, 96 mm
cell = 12 mm
pml_cells = 4
[run]
steps = 120
[source wire]
type = point
position = 20 mm * cos(tilt), 20 mm * sin(tilt), 0
band = 1, 2 GHz
[monitor trace]
type = probe
position = 0, 30, 10 mm
[monitor map]
type = field
size = 90, 90, 0 mm
[sweep]
parameter = tilt
values = 0, 90
"""
PIPE = """
[params]
x = 0
[domain]
size = 0.4, 0.4 m
center = 0.15, -0.15 m
cell = 2.5 mm
background = soil
[run]
time = 9 ns
[material soil]
epsilon = 6
[shape pipe]
type = circle
center = 0, -0.3 m
radius = 20 mm
material = pec
[source radar]
type = point
position = x, 0
waveform = ricker
frequency = 1 GHz
[monitor echo]
type = probe
position = x, 0
[sweep]
parameter = x
from = 0
to = 0.3 m
count = 4
"""


def rows_of(run, name, parameter, value):
    table = run.table(name)
    chosen = np.isclose(table.pop(parameter), value, rtol=1e-11, atol=0)
    return {key: column[chosen] for key, column in table.items()}


def assert_same_tables(a, b):
    assert list(a) == list(b)
    for key in a:
        np.testing.assert_array_equal(a[key], b[key], key)


def arrays_of(folder):
    arrays = {}
    with h5py.File(folder / "results.h5") as file:
        file.visititems(
            lambda name, item: arrays.update({name: item[()]} if hasattr(item, "shape") else {})
        )
    return arrays


def assert_same_files(a, b):
    files = json.loads((a / "summary.json").read_text())["files"]
    assert files == json.loads((b / "summary.json").read_text())["files"]
    for name in set(files) - {"results.h5"}:
        assert (a / name).read_bytes() == (b / name).read_bytes(), name
    assert_same_tables(arrays_of(a), arrays_of(b))


@pytest.mark.parametrize(
    "scenario, parameter, value, text",
    [
        (RADII, "r", 0.0215, "21.5mm"),
        (SCAN, "x", -0.02, "-20mm"),
        (VOLUME, "tilt", np.pi / 2, "90deg"),
    ],
    ids=["geometry", "shared geometry", "3-D"],
)
def test_a_run_gives_exactly_what_it_gives_alone(fdtd, scenario, parameter, value, text):
    sweep = fdtd(scenario, "--threads", 2)
    alone = fdtd(scenario, "--set", "sweep.parameter=off", "--set", f"params.{parameter}={text}")
    assert_same_tables(rows_of(sweep, "trace", parameter, value), alone.table("trace"))
    if scenario == VOLUME:
        in_sweep = arrays_of(sweep.folder)["monitors/map/000001/ez"]
        np.testing.assert_array_equal(in_sweep, arrays_of(alone.folder)["monitors/map/ez"])
    else:
        assert_same_tables(rows_of(sweep, "out", parameter, value), alone.table("out"))


def test_the_files_hold_every_run(fdtd, tmp_path):
    run = fdtd(SCAN + MAP, "--frames", 1, "--video", tmp_path / "scan.mp4")
    values = [-0.06, -0.04, -0.02, 0, 0.02]
    assert "warning" not in run.stderr and "5 of 5 runs" in run.stdout
    assert list(run.table("out"))[:2] == ["x", "frequency_hz"]
    assert list(run.table("out")["x"]) == list(np.repeat(values, 8))
    assert run.summary["finished"] and run.summary["sweep"]["finished_runs"] == 5
    written = {path.name for path in run.folder.iterdir()}
    assert written == {*run.summary["files"], "summary.json", "frames"}
    assert {"trace.png", "trace.sgy", "out.png", "map.png"} <= written

    arrays = arrays_of(run.folder)
    np.testing.assert_allclose(arrays["sweep/values"], values, rtol=1e-15)
    np.testing.assert_allclose(arrays["monitors/out/power"], run.table("out")["power"], rtol=1e-11)
    assert arrays["sweep/steps"].sum() == len(run.table("trace")["x"])
    frames = [np.array(Image.open(path)) for path in sorted(run.folder.glob("frames/*"))]
    assert [frame.shape for frame in frames] == [(360, 640, 3)] * 5
    assert (frames[0][60:] != frames[4][60:]).mean() > 0.1
    assert (tmp_path / "scan.mp4").stat().st_size > 1000


def test_seg_y_holds_the_traces_of_a_scan(fdtd):
    segyio = pytest.importorskip("segyio")
    run = fdtd(SCAN)
    with segyio.open(run.folder / "trace.sgy") as file:
        assert b"1e-12 s" in bytes(file.text[0])
        places = file.attributes(segyio.TraceField.GroupX)[:]
        times = np.arange(len(file.samples)) * file.bin[segyio.BinField.Interval] * 1e-12
        trace = file.trace[1].copy()
    assert list(places) == [-600, -400, -200, 0, 200]
    rows = rows_of(run, "trace", "x", -0.04)
    expected = np.interp(times, rows["time_s"], rows["ez"], right=0)
    assert np.abs(trace - expected).max() < 0.01 * np.abs(expected).max()


def test_a_pipe_draws_its_hyperbola(fdtd):
    def traces(run):
        return run.table("echo")["ez"].reshape(4, -1)

    with_pipe = fdtd(PIPE)
    direct = traces(fdtd(PIPE, "--set", "shape.pipe.material=soil"))
    assert np.abs(direct - direct[0]).max() < 1e-3 * np.abs(direct).max()
    echoes = traces(with_pipe) - direct
    peaks = np.abs(echoes).argmax(axis=1)
    before, at, after = (echoes[range(4), peaks + k] for k in (-1, 0, 1))
    times = (peaks + (before - after) / (before - 2 * at + after) / 2) * with_pipe.summary["dt_s"]
    np.testing.assert_allclose(times[1:] - times[0], [0.27e-9, 0.99e-9, 2.03e-9], atol=0.03e-9)


def test_the_radargram_can_lose_its_background_and_be_redrawn(fdtd):
    def contrast(run):
        """Of the rows in which the direct wave lies, along the scan and across it."""
        picture = np.array(Image.open(run.folder / "trace.png").convert("L"), float)
        return np.abs(picture[140:780, 200:1400].mean(axis=1) - picture[135, 700]).max()

    kept = ("--set", "run.checkpoint=1min")
    raw = fdtd(SCAN, *kept)
    table, stripes = raw.table("trace"), contrast(raw)
    flags = ("--resume", "--set", "sweep.remove_background=on", "--set", "sweep.time_gain=1")
    clean = fdtd(SCAN, *kept, *flags, folder=raw.folder)
    assert "has 5 of the 5 runs" in clean.stderr
    assert contrast(clean) < 0.3 * stripes
    assert_same_tables(clean.table("trace"), table)


def test_a_resonance_and_its_q_share_a_colour(fdtd):
    box = """
        [params]\nloss = 1 mS/m
        [domain]\nsize = 0.3, 0.2 m\ncell = 1 cm\nboundary = pec\nbackground = damp
        [material damp]\nconductivity = loss
        [source s]\ntype = point\nposition = 4, 3 cm\nband = 0.8, 1.3 GHz
        [monitor modes]\ntype = resonance\nposition = -7, 2 cm
        [run]\ntime = 50 ns
        [sweep]\nparameter = loss\nvalues = 0.5, 1 mS/m
        """
    run = fdtd(box)
    assert len(run.table("modes")["q"]) == 4
    for chart in np.split(np.array(Image.open(run.folder / "modes.png")), 2):
        blue, orange = ((chart == dot).all(axis=2).sum() for dot in [(0, 114, 178), (213, 94, 0)])
        assert blue > 200 and abs(orange - blue) < 50


@pytest.mark.parametrize("count", [1, 20], ids=["curves", "maps"])
def test_a_probe_s_spectrum_is_drawn_with_its_phase(fdtd, count):
    def halves(*flags):
        run = fdtd(SCAN, f"--set=monitor.trace.count={count}", *flags)
        picture = np.array(Image.open(run.folder / "trace_spectrum.png"))
        return picture[80:450], picture[450:]  # below the title

    (magnitude, phase), turned = halves(), halves("--set=source.wire.amplitude=-1A")
    assert (magnitude == turned[0]).all() and (phase != turned[1]).any()


def test_light_gets_no_seg_y_file(fdtd):
    run = fdtd(PULSE + PROBE + "[sweep]\nparameter = radius\nvalues = 0.2, 0.3 um\n", steps(20))
    assert run.summary["files"] == ["p.csv", "results.h5", "p.png"]


def test_every_value_is_checked_first(fdtd):
    run = fdtd(SCAN, "--set", "sweep.to=1m", status=2)
    assert "(first with x = 205 mm)" in run.stderr
    assert "4 of the 5 values of 'x' cannot run" in run.stderr
    assert not run.folder.exists()
    assert "5 runs with x = -60 mm to 20 mm" in fdtd(SCAN, "--check").stdout


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--set", "sweep.parameter=rr"], "[params] has no such name"),
        (["--set", "sweep.values=1,2"], "needs a unit"),
        (["--set", "sweep.values=1 ns"], "is a duration; it follows the unit that [params]"),
        (["--set", "sweep.values=5 mm, -5 mm"], "must be above 0 (first with r = -5 mm)"),
        (["--set", "sweep.from=1 mm"], "needs 'to'"),
        (["--set", "sweep.values=10:5:30 mm"], "for a range, give 'from', 'to', and 'step'"),
        (["--set", "sweep.parameter=r, x"], "a sweep has one parameter"),
        (["--set", "output.snapshots=2"], "belongs to a single run"),
        (["--frames", "3"], "type = field"),
        (["--resume"], "finds no checkpoint.sweep"),
    ],
)
def test_mistakes_are_explained(fdtd, flags, message):
    run = fdtd(RADII, *flags, status=2)
    assert message in run.stderr and not run.folder.exists()


@pytest.mark.parametrize("values", ["1mm:2mm", "1..3 mm", "1 mm to 3 mm", "linspace(1, 2, 3)"])
def test_a_range_in_place_of_a_list_is_one_mistake(fdtd, values):
    said = fdtd(RADII.replace("30, 10, 21.5 mm", values), status=2).stderr
    assert said.count("error") == 1 and "for a range" in said


def test_a_parameter_that_changes_nothing_gives_a_warning(fdtd):
    assert "all runs are the same" in fdtd(RADII, "--set", "shape.rod.radius=9mm", "--check").stderr


def test_a_list_that_a_comment_cuts_short_gives_a_warning(fdtd):
    assert "only one value, 30 mm" in fdtd(RADII.replace("30, 10,", "30 mm;"), "--check").stderr
    assert "warning" not in fdtd(RADII, "--set", "sweep.values=30 mm", "--check").stderr


def test_a_range_may_be_given_by_its_step(fdtd):
    def check(step, status=0):
        return fdtd(SCAN, "--set", f"sweep.step={step}", "--check", status=status)

    assert "9 runs with x = -60 mm to 20 mm" in check("1 cm").stdout
    assert "3 runs with x = -60 mm to 0 m" in check("3 cm").stdout
    assert "more runs than the limit" in check(0, status=2).stderr
    assert "longer than the way" in check("1 m", status=2).stderr


def test_seg_y_spells_any_name_in_plain_letters(fdtd):
    segyio = pytest.importorskip("segyio")
    run = fdtd(SCAN.replace("trace]", "приёмник_µ]").replace("count = 5", "count = 2"))
    with segyio.open(run.folder / "приёмник_µ.sgy") as file:
        cards = np.frombuffer(bytes(file.text[0]), "S80")
    assert [card[:3] for card in cards] == [b"C%2d" % number for number in range(1, 41)]
    assert cards[1].rstrip().endswith(b"at probe priyomnik_u")


def test_a_parameter_may_have_a_column_s_name(fdtd):
    run = fdtd(RADII.replace("\nr =", "\npower =").replace("= r\n", "= power\n"))
    assert list(run.table("out"))[::3] == ["params.power", "power"]


def test_converge_estimates_every_run(fdtd):
    flags = ("--converge", "--set", "monitor.out.count=1")
    sweep = fdtd(RADII, "--set", "sweep.values=10, 20 mm", *flags)
    alone = fdtd(RADII, "--set", "sweep.parameter=off", *flags)
    assert "power_error" in alone.table("out")
    assert_same_tables(rows_of(sweep, "out", "r", 0.02), alone.table("out"))


def test_a_killed_sweep_resumes_with_the_missing_runs(fdtd, program, tmp_path):
    path, folder = tmp_path / "scan.ini", tmp_path / "cut"
    path.write_text(SCAN.replace("count = 5", "count = 40"))
    journal = folder / "checkpoint.sweep"
    with subprocess.Popen([program, path, "--threads", "1", "-q", "-o", folder]) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 1e5):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    summary = json.loads((folder / "summary.json").read_text())
    done = summary["sweep"]["finished_runs"]
    assert not summary["finished"] and 1 < done < 40

    os.truncate(journal, journal.stat().st_size - 100)  # as by a kill in the middle of a write
    resumed = fdtd(path, "--resume", folder=folder)
    assert f"has {done - 1} of the 40 runs" in resumed.stderr and not journal.exists()
    assert_same_files(folder, fdtd(path).folder)


def test_files_that_change_during_a_sweep_do_not_reach_it(fdtd, program, tmp_path):
    path, folder = tmp_path / "scan.ini", tmp_path / "edited"
    path.write_text(
        SCAN.replace("count = 5", "count = 12").replace("band = 1, 2 GHz", "file = pulse.csv")
        + "[shape blot]\ntype = image\nfile = blot.png\nsize = 40, 40 mm\nmaterial = glass\n"
    )
    times = np.linspace(0, 4, 401)
    pulse = np.c_[times, np.sin(8 * (times - 2)) * np.exp(-4 * (times - 2) ** 2)]
    np.savetxt(tmp_path / "pulse.csv", pulse, delimiter=",", header="time (ns),value", comments="")
    Image.new("L", (4, 4)).save(tmp_path / "blot.png")
    undisturbed = fdtd(path)
    flags = ["--threads", "1", "-o", folder]
    with subprocess.Popen([program, path, *flags], stderr=subprocess.PIPE) as process:
        assert b"fdtd: using" in process.stderr.readline()  # the runs begin
        Image.new("L", (4, 4), 128).save(tmp_path / "blot.png")
        (tmp_path / "pulse.csv").unlink()
        (folder / "checkpoint.sweep").unlink(missing_ok=True)
        process.communicate()
    assert process.returncode == 0
    assert_same_files(folder, undisturbed.folder)


def test_the_files_do_not_depend_on_the_threads(fdtd, tmp_path, monkeypatch):
    path = tmp_path / "scan.ini"
    path.write_text(SCAN + MAP)
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    one, four = (fdtd(path, "--threads", count, "--frames", 1).folder for count in (1, 4))
    assert_same_files(one, four)
    for frame in range(5):
        name = f"frames/{frame:06}.png"
        assert (one / name).read_bytes() == (four / name).read_bytes()


def test_a_figure_that_cannot_be_written_does_not_lose_the_numbers(fdtd, tmp_path):
    (tmp_path / "blocked" / "map.png.part").mkdir(parents=True)
    run = fdtd(RADII + MAP, status=1, folder=tmp_path / "blocked")
    assert run.stderr.count("cannot write") == 1 and "map.png" in run.stderr
    assert "monitors/map/000002/ez" in arrays_of(run.folder)
    assert (run.folder / "trace.sgy").exists()


def test_large_runs_among_small_ones_are_checked_too(fdtd, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    flags = ("--set", "domain.cell=r/4", "--set", "sweep.values=30, 20, 0.7, 10, -1 mm")
    assert "1 of the 5 values" in fdtd(RADII, *flags, status=2).stderr
    shown = fdtd(RADII, *flags[:3], "sweep.values=30, 20, 0.7, 10 mm", "--check").stdout
    assert "the above is for 700 µm" in shown


def test_a_failed_run_does_not_lose_the_others(fdtd):
    film_into_pml = """
        [params]\nlength = 1 nm
        [domain]\nsize = 200, 200 nm\ncell = 10 nm\npolarization = te\npml_cells = 8
        [material metal]\ndrude = 2000 THz, 1 THz
        [shape film]\ntype = rectangle\nsize = length, 30 nm\nmaterial = metal
        [source s]\ntype = point\nposition = 0, 40 nm\nband = 200 nm, 600 nm
        [monitor p]\ntype = probe\nposition = 50, 40 nm
        [run]\ntime = 0.3 ps
        [sweep]\nparameter = length\nvalues = 60, 2000, 80 nm
        """
    run = fdtd(film_into_pml, status=1)
    assert "(first with length = 2 µm)" in run.stderr and "1 of the 3 runs failed" in run.stderr
    assert set(run.table("p")["length"]) == {60e-9, 80e-9}
    assert run.summary["sweep"]["failed_values"] == [2e-6] and not run.summary["finished"]
    mended = ("--resume", "--set", "sweep.values=60, 70, 80 nm")
    assert "has 2 of the 3 runs" in fdtd(film_into_pml, *mended, folder=run.folder).stderr


def test_a_changed_scenario_takes_no_run_from_the_checkpoint(fdtd):
    first = fdtd(RADII, "--set", "run.checkpoint=1min")
    wider = ("--resume", "--set", "run.checkpoint=1min", "--set", "sweep.values=5, 10, 30 mm")
    assert "has 2 of the 3 runs" in fdtd(RADII, *wider, folder=first.folder).stderr
    denser = fdtd(RADII, "--resume", "--set", "material.glass.epsilon=2.1", folder=first.folder)
    assert "has 0 of the 3 runs" in denser.stderr


def test_memory_is_flat(program, tmp_path):
    def peak_kib(count):
        path = tmp_path / "scan.ini"
        path.write_text(SCAN.replace("count = 5", f"count = {count}"))
        flags = ["--device", "cpu", "--threads", "1", "-q", "--set", "run.steps=72"]
        no_quarantine = {"ASAN_OPTIONS": "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"}
        process = subprocess.Popen(
            [program, path, *flags, "-o", tmp_path / str(count)], env=os.environ | no_quarantine
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0
        return usage.ru_maxrss

    assert peak_kib(500) < 1.1 * peak_kib(20)


@pytest.mark.gpu
@pytest.mark.parametrize("scenario", [RADII, SCAN + MAP, VOLUME], ids=["radii", "scan", "3-D"])
def test_runs_batched_on_a_gpu_are_those_of_the_cpu(fdtd, scenario, tmp_path):
    path = tmp_path / "batch.ini"  # one name for both, since plots show it
    path.write_text(scenario)
    on_gpu = fdtd(path, "--device=gpu")
    assert on_gpu.summary["device"] == "gpu" and "runs at once" in on_gpu.stderr
    assert_same_files(on_gpu.folder, fdtd(path, "--device=cpu").folder)
