"""Two runs and one folder, or one video: neither may end up with parts of the other."""

import json
import os
import resource
import shutil
import signal
import subprocess

import pytest
from small_runs import PROBE, PULSE, WAVE, command, contents, names, running, steps, wait_for

MAP = "[monitor map]\ntype = field\ncount = 3\n"
SWEEP = "[sweep]\nparameter = radius\nvalues = 0.2, 0.3 um\n"
LOUDER = "--set=source.light.amplitude=2A"
ENDLESS = steps(40_000_000)
LIVE_FRAMES = ["--set=output.frame_every=500", "--set=view.range=1e7V/m"]


def files(folder):
    return {name: (folder / name).read_bytes() for name in names(folder)}


def run_with_file_limit(line, limit):
    return subprocess.run(
        line,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )


def test_a_rerun_that_cannot_save_its_numbers_leaves_the_earlier_run_whole(fdtd, program):
    scenario = PULSE + PROBE + MAP
    folder = fdtd(scenario, steps(200), "--frames=2").folder
    before = files(folder)
    done = run_with_file_limit(command(program, scenario, folder, steps(200), LOUDER), 50_000)
    assert done.returncode == 1 and "results.h5: File too large" in done.stderr
    assert f"what could be saved of this run is in {folder}/new.part" in done.stderr
    after = files(folder)
    assert after.pop("new.part/p.csv") != before["p.csv"]
    assert after == before
    fdtd(PULSE, steps(10), folder=folder)
    assert set(os.listdir(folder)) == {"results.h5", "summary.json"}


def test_a_first_run_that_cannot_save_all_its_numbers_keeps_the_others(program, tmp_path):
    folder = tmp_path / "out"
    done = run_with_file_limit(command(program, PULSE + PROBE + MAP, folder, steps(200)), 50_000)
    summary = json.loads((folder / "summary.json").read_text())
    assert (done.returncode, summary["finished"], summary["files"]) == (1, False, ["p.csv"])


def test_a_sweep_that_cannot_save_its_numbers_leaves_the_earlier_one_whole(fdtd):
    folder = fdtd(PULSE + PROBE + SWEEP, steps(200)).folder
    before = files(folder)
    (folder / "new.part/results.h5.part").mkdir(parents=True)
    fdtd(PULSE + PROBE + SWEEP, steps(200), LOUDER, folder=folder, status=1)
    assert before.items() <= files(folder).items()


@pytest.mark.parametrize("sweep", ["", SWEEP], ids=["single", "sweep"])
def test_a_rerun_that_cannot_save_a_picture_has_its_own_numbers_only(fdtd, sweep):
    scenario = PULSE + MAP + PROBE + sweep
    folder = fdtd(scenario, steps(200), "--frames=2").folder
    (folder / "map.png.part").mkdir()
    rerun = fdtd(scenario, steps(200), LOUDER, folder=folder, status=1)
    assert not rerun.summary["finished"]
    assert names(folder) - {"checkpoint.sweep"} == {*rerun.summary["files"], "summary.json"}
    whole = fdtd(scenario, steps(200), LOUDER).folder
    assert contents(folder) == contents(whole) and "map.png" not in names(folder)


def test_live_frames_set_the_earlier_results_aside(fdtd, program):
    folder = fdtd(PULSE + PROBE, steps(50), "--frames=40").folder
    before = files(folder)
    flags = [*LIVE_FRAMES, "--set=run.checkpoint=1ms"]
    with running(command(program, WAVE, folder, ENDLESS, *flags)) as process:
        wait_for((folder / "checkpoint.h5").exists, process)
        wait_for((folder / "frames/000001.png").exists, process)
    assert files(folder / "old.part") == before
    assert not {"p.csv", "results.h5", "summary.json"} & names(folder)
    taken = len(list(folder.glob("frames/*")))
    length = steps(500 * (taken + 12))
    fdtd(WAVE, length, *LIVE_FRAMES, "--resume", folder=folder)
    assert contents(folder) == contents(fdtd(WAVE, length, *LIVE_FRAMES).folder)
    assert set(os.listdir(folder)) == {"frames", "results.h5", "summary.json"}


def test_the_earlier_results_come_back_if_a_run_with_live_frames_fails(fdtd):
    folder = fdtd(PULSE + PROBE, steps(50), "--frames=2").folder
    before = files(folder)
    (folder / "frames/000003.png.part").mkdir()
    fdtd(WAVE, steps(100_000), *LIVE_FRAMES, folder=folder, status=1)
    after = files(folder)
    assert "new.part/frames/000002.png" in after
    assert {name: after[name] for name in after if "new.part" not in name} == before


def test_the_frames_of_a_killed_run_do_not_stay_with_the_next(fdtd, program, tmp_path):
    folder = tmp_path / "out"
    with running(command(program, WAVE, folder, ENDLESS, *LIVE_FRAMES)) as process:
        wait_for((folder / "frames/000000.png").exists, process)
    fdtd(PULSE, steps(10), folder=folder)
    assert set(os.listdir(folder)) == {"results.h5", "summary.json"}


def test_a_checkpoint_does_not_adopt_the_frames_of_another_run(fdtd):
    folder = fdtd(WAVE, steps(1000), *LIVE_FRAMES, "--set=run.checkpoint=1h").folder
    checkpoint = (folder / "checkpoint.h5").read_bytes()
    fdtd(WAVE, steps(1000), *LIVE_FRAMES, LOUDER, folder=folder)
    (folder / "checkpoint.h5").write_bytes(checkpoint)
    resumed = fdtd(WAVE, steps(1500), *LIVE_FRAMES, "--resume", folder=folder)
    assert "first 2 frames are no longer in its folder" in resumed.stderr
    assert os.listdir(folder / "frames") == ["000002.png"]


@pytest.mark.parametrize("clear", [shutil.rmtree, lambda path: path.rename(f"{path}.old")])
@pytest.mark.parametrize(
    "scenario, flags, sign",
    [
        (WAVE, ["--frames=0"], "."),
        (WAVE, LIVE_FRAMES, "frames/000000.png"),
        (WAVE + PROBE + SWEEP, ["--threads=1"], None),
    ],
    ids=["plain", "live frames", "sweep"],
)
def test_a_run_whose_folder_is_gone_leaves_its_successor_alone(
    fdtd, program, tmp_path, clear, scenario, flags, sign
):
    folder = tmp_path / "out"
    journal = folder / "checkpoint.sweep"
    if sign is None:  # a short run, and then an endless one
        scenario = scenario.replace("0.2, 0.3 um", "0, 0.3 um").replace(
            "= radius\nm", "= 0.3 um\nm"
        )
        scenario += "[run]\nsteps = 10 + 4e7 * radius / (0.3 um)\n"

    def has_begun():
        return (folder / sign).exists() if sign else journal.exists() and journal.stat().st_size

    with running(command(program, scenario, folder, *flags, *[ENDLESS][: bool(sign)])) as old:
        wait_for(has_begun, old)
        if sign == ".":
            assert "using the" in old.stderr.readline()
        old.send_signal(signal.SIGSTOP)
        os.waitpid(old.pid, os.WUNTRACED)
        clear(folder)
        fdtd(PULSE + PROBE, steps(50), "--frames=3", "--set=run.checkpoint=1h", folder=folder)
        new = files(folder)
        old.send_signal(signal.SIGTERM)
        old.send_signal(signal.SIGCONT)
        said = old.communicate()[1]
    assert old.returncode == 1 and ("deleted or moved" in said or "No such file" in said), said
    assert files(folder) == new


def test_two_runs_cannot_share_a_video(fdtd, program, tmp_path):
    video = tmp_path / "film.mp4"
    line = command(program, WAVE, tmp_path / "out", ENDLESS, *LIVE_FRAMES, "--video", video)
    with running(line) as first:
        wait_for((tmp_path / "out/frames/000001.png").exists, first)
        for second, flags in [(PULSE, []), (PULSE, ["--check"]), (PULSE + MAP + SWEEP, [])]:
            refused = fdtd(second, steps(10), "--video", video, *flags, status=1)
            assert f"another run is making the video {video}" in refused.stderr
        first.terminate()
        assert first.wait() == 130
    played = subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-i", video, "-f", "null", "-"], capture_output=True
    )
    assert (played.returncode, played.stderr) == (0, b"")
    assert not list(tmp_path.glob("*.part"))
