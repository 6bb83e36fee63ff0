"""Exported frames and videos."""

import json
import os
import subprocess

import numpy as np
import pytest
from small_runs import PROBE, PULSE, WAVE, contents, frames, names, steps

RANGE = "--set=view.range=3e7V/m"


def probe_video(path):
    """Codec, width, height, frame rate and frame count."""
    keys = ["codec_name", "width", "height", "r_frame_rate", "nb_read_frames"]
    line = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    stream = json.loads(subprocess.check_output(line))["streams"][0]
    return [stream[key] for key in keys]


def contrast(pictures):
    """Of each picture: how far it strays from the colour of zero, which fills the last one."""
    return np.abs(pictures - pictures[-1]).max(axis=(1, 2, 3))


def test_frames_are_evenly_spaced_and_end_with_the_run(fdtd):
    counted = frames(fdtd(PULSE, steps(200), "--frames", 4, RANGE).folder)
    spaced = frames(fdtd(PULSE, steps(220), "--set=output.frame_every=50", RANGE).folder)
    last = frames(fdtd(PULSE, steps(200), "--frames", 1, RANGE).folder)
    assert counted.shape == (4, 72, 96, 3)
    assert (counted == spaced).all()
    assert (counted[-1] == last[0]).all() and (counted[-2] != last[0]).any()


def test_more_frames_than_steps(fdtd):
    assert len(frames(fdtd(PULSE, steps(3), "--frames", 7).folder)) == 7


def test_frames_share_one_range_so_the_pulse_fades(fdtd):
    run = fdtd(PULSE, "--frames", 20)
    strength = contrast(frames(run.folder))
    assert len(strength) == 20
    assert strength.max() > 150 and strength[-2] <= 2


def test_pictures_do_not_change_the_numbers(fdtd):
    plain = fdtd(PULSE + PROBE)
    filmed = fdtd(PULSE + PROBE, "--frames", 7, "--set=output.snapshots=3")
    assert plain.summary["stopped_by"] == "decay"
    assert contents(plain.folder).items() <= contents(filmed.folder).items()


def test_frames_do_not_depend_on_the_number_of_workers(fdtd, tmp_path):
    path = tmp_path / "same_title.ini"
    path.write_text(PULSE)
    flags = [steps(200), "--frames", 25, "--set=view.overlay=on", "--set=view.size=320,200"]
    one, three = (fdtd(path, *flags, "--threads", count).folder for count in (1, 3))
    assert contents(one) == contents(three)


def test_of_several_frames_that_cannot_be_written_the_first_is_named(fdtd):
    folder = fdtd(PULSE, steps(40), "--frames", 40, RANGE).folder
    blocked = sorted((folder / "frames").iterdir())[12:]
    for path in blocked:
        path.with_suffix(".png.part").mkdir()
    run = fdtd(
        PULSE, steps(40), "--frames", 40, RANGE, "--threads", 3, "--output", folder, status=1
    )
    assert run.stderr.count("cannot write") == 1
    assert blocked[0].name in run.stderr


def test_a_run_with_a_monitor_gets_no_default_frames(fdtd):
    assert not (fdtd(PULSE + PROBE, steps(20), own_frames=True).folder / "frames").exists()


@pytest.mark.parametrize(
    "name, expected",
    [
        ("-x.mp4", ["h264", 96, 72]),
        ("a:b $(c) %03d.WEBM", ["vp9", 95, 71]),
        ("pipe:1.gif", ["gif", 95, 71]),
    ],
)
def test_video(fdtd, tmp_path, name, expected):
    flags = ["--set=view.size=95,71", "--set=output.fps=25"]
    run = fdtd(PULSE, steps(200), "--frames", 9, "--video", name, *flags)
    assert probe_video(tmp_path / name) == [*expected, "25/1", "9"]
    assert len(frames(run.folder)) == 9
    assert not list(tmp_path.glob("*.part"))


@pytest.mark.parametrize(
    "fps, count, kept", [(50, 12, 12), (60, 12, 10), (240, 24, 5), (240, 1, 1)]
)
def test_a_fast_gif_keeps_its_duration(fdtd, tmp_path, fps, count, kept):
    flags = ["--set=view.size=64,64", f"--set=output.fps={fps}"]
    run = fdtd(PULSE, steps(100), "--frames", count, "--video", "a.gif", *flags)
    assert run.stderr.count("a.gif gets 50 frames a second") == (fps > 50)
    line = ["ffprobe", "-v", "error", "-show_packets", "-of", "json", tmp_path / "a.gif"]
    starts = [packet["pts"] for packet in json.loads(subprocess.check_output(line))["packets"]]
    assert starts == list(range(0, 2 * kept, 2))  # in cs


def test_video_shows_the_frames_in_order(fdtd, tmp_path):
    run = fdtd(WAVE, steps(300), "--frames", 8, "--video", "a.mp4", "--threads", 3, RANGE)
    line = ["ffmpeg", "-v", "error", "-i", tmp_path / "a.mp4"]
    raw = subprocess.check_output([*line, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
    stills = frames(run.folder)
    decoded = np.frombuffer(raw, np.uint8).reshape(stills.shape)
    errors = np.abs(decoded[:, None] - stills[None]).mean(axis=(2, 3, 4))
    assert list(errors.argmin(axis=1)) == list(range(8))
    assert errors.diagonal().max() < 6


def test_video_alone_has_the_default_length_and_no_pngs(fdtd, tmp_path):
    run = fdtd(PULSE, steps(130), "--video", "run1/a.mp4")
    assert probe_video(run.folder / "a.mp4")[-1] == "120"
    assert names(run.folder) == {"a.mp4", "results.h5", "summary.json"}


@pytest.mark.parametrize(
    "script, said",
    [(None, "a video needs ffmpeg"), ("echo no such encoder >&2; exit 1", "no such encoder")],
)
def test_a_bad_ffmpeg_shows_before_the_run(fdtd, tmp_path, monkeypatch, script, said):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    run = fdtd(PULSE, "--video", "a.mp4", status=1)
    assert said in run.stderr
    assert not names(run.folder)


def test_ffmpeg_failing_late_keeps_the_results_and_the_old_video(fdtd, tmp_path, monkeypatch):
    script = 'case "$*" in *16x16*) cat >/dev/null;; *) echo out of luck >&2; exit 1;; esac'
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    (tmp_path / "a.mp4").write_text("old")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    run = fdtd(PULSE + PROBE, steps(50), "--video", "a.mp4", status=1)
    assert "ffmpeg could not make a.mp4: out of luck" in run.stderr
    assert len(run.table("p")["ez"]) >= 50
    assert (tmp_path / "a.mp4").read_text() == "old"


def test_a_video_with_no_folder_shows_before_the_run(fdtd):
    run = fdtd(PULSE, "--video", "missing/a.mp4", status=1)
    assert "cannot write missing/a.mp4" in run.stderr
    assert not names(run.folder)


def test_loop_moves_evenly_across_its_seam(fdtd):
    # 40 frames to a period of 43 steps: rounding frames to steps would make the motion uneven.
    flags = ["--set=output.loop=on", "--set=output.fps=40", "--set=view.colormap=gray"]
    run = fdtd(WAVE + PROBE, "--frames", 40, *flags, "--set=view.range=1e9V/m")
    harmonics = np.abs(np.fft.rfft(frames(run.folder)[..., 0], axis=0)) ** 2
    unclipped = np.ptp(frames(run.folder)[..., 0], axis=0) < 200
    power = harmonics[1:, unclipped].sum(axis=1)
    assert power[3:].sum() < 3e-4 * power[0]
    assert contents(fdtd(WAVE + PROBE).folder).items() <= contents(run.folder).items()


def test_loop_needs_a_continuous_wave(fdtd):
    run = fdtd(PULSE, "--frames", 4, "--set=output.loop=on", status=2)
    assert "source 'light'" in run.stderr
    assert not run.folder.exists()
