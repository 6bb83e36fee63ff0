"""Flags, exit statuses, and what goes to stdout and stderr."""

import os
import pty
import re
import subprocess

import pytest
from conftest import ROOT
from PIL import Image
from small_runs import PROBE, PULSE, command, names, steps


def call(program, *arguments, **options):
    return subprocess.run([program, *arguments], capture_output=True, text=True, **options)


def test_help_and_manual_list_the_same_flags(program):
    done = call(program, "--help")
    manual = (ROOT / "docs/usage.md").read_text()
    assert done.returncode == 0
    assert set(re.findall(r"^ +(?:-\w, )?(--\w+)", done.stdout, re.M)) == set(
        re.findall(r"^\| (?:`-\w[^`]*`, )?`(--\w+)", manual, re.M)
    )


def test_version_and_devices(program):
    version = call(program, "--version").stdout
    assert re.fullmatch(r"fdtd \d+\.\d+\.\d+ \((single|double) precision\)\n", version)
    assert re.match(r"cpu +\S.*\ngpu", call(program, "--devices").stdout)


@pytest.mark.parametrize(
    "flags, said",
    [
        (["--frame-rate"], "'--frame-rate' is not an option"),
        (["--threads"], "'--threads' needs a value"),
        (["--threads", "0"], "--threads takes"),
        (["--frames", "-1"], "--frames takes"),
        (["--frames", "1.5"], "--frames takes"),
        (["--frames", "99999999999999999999"], "--frames takes"),
        (["--device", "gpu:"], "--device takes"),
        (["--kernels", "fast"], "--kernels takes"),
        (["--output", ""], "--output takes"),
        (["other.ini"], "give one file"),
        (["--video", "film.avi"], ".mp4, .webm or .gif"),
        (["--set", "domain.cell=5"], "cell"),
        (["--resume"], "no checkpoint.h5"),
    ],
)
def test_bad_usage_writes_nothing(program, tmp_path, flags, said):
    (tmp_path / "a.ini").write_text(PULSE)
    done = call(program, "a.ini", "--headless", *flags, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
    assert os.listdir(tmp_path) == ["a.ini"]


def test_no_arguments_give_the_usage(program):
    done = call(program)
    assert done.returncode == 2
    assert "usage: fdtd SCENARIO.ini" in done.stderr


def test_plain_call_without_a_display(program, tmp_path):
    (tmp_path / "%s%n $(x).ini").write_text(PULSE + "[run]\nsteps = 130\n")
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    done = call(program, "--threads=1", "--", "%s%n $(x).ini", cwd=tmp_path, env=environment)
    assert done.returncode == 0
    assert "headless" in done.stderr
    assert len(list((tmp_path / "output/%s%n $(x)/frames").iterdir())) == 120


def test_results_go_to_stdout_and_progress_to_stderr(fdtd):
    run = fdtd(PULSE + PROBE, steps(200))
    assert "56 x 46 cells of 50 nm, 200 steps" in run.stdout
    assert "\n  p: " in run.stdout
    assert "running: 100%\n" in run.stderr
    assert "\r" not in run.stderr


def test_quiet_keeps_only_warnings(fdtd):
    clean = fdtd(PULSE, steps(10), "--quiet")
    assert (clean.stdout, clean.stderr) == ("", "")
    coarse = fdtd(PULSE, steps(10), "--quiet", "--set", "domain.cell=100nm")
    assert "warning:" in coarse.stderr
    assert coarse.summary["warnings"] == coarse.stderr.splitlines()


def test_a_terminal_gets_a_bar(program, tmp_path):
    ours, theirs = pty.openpty()
    line = command(program, PULSE, tmp_path / "out", "--frames=0", steps(100_000_000))
    with subprocess.Popen(line, stderr=theirs, stdout=subprocess.DEVNULL) as process:
        os.close(theirs)
        try:
            shown = b""
            while b" left" not in shown:
                shown += os.read(ours, 4096)
        finally:
            process.kill()
            os.close(ours)
    assert re.search(rb"\rrunning \[[#.]+\] \d+%, [\d.]+ (s|min|h) left", shown)


def test_check_draws_the_geometry_and_does_not_run(fdtd):
    run = fdtd(PULSE + PROBE, "--check", steps(200))
    for fact in ("56 x 46 cells of 50 nm", "time step", "200 steps", "memory"):
        assert fact in run.stdout
    assert names(run.folder) == {"geometry.png"}
    assert len(Image.open(run.folder / "geometry.png").getcolors(1 << 24)) > 3


def test_check_finds_what_a_run_would(fdtd):
    run = fdtd(PULSE + PROBE, "--check", "--set", "monitor.p.position=9um,0", status=2)
    assert "outside" in run.stderr
    assert not run.folder.exists()
