"""Machines that differ from the usual: file systems with no locks, and CUDA compilers."""

import os
import subprocess

import pytest
from conftest import ROOT
from small_runs import PROBE, PULSE, steps

NO_LOCKS = """
#include <errno.h>
int flock(int file, int operation) { errno = ENOLCK; return -1; }
"""


def test_a_file_system_that_refuses_locks_loses_nothing(fdtd, tmp_path, monkeypatch):
    compiler = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", tmp_path / "no_locks.so"]
    subprocess.run(compiler, input=NO_LOCKS, text=True, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "no_locks.so"))
    monkeypatch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0")
    first = fdtd(PULSE + PROBE, steps(20), "--set=run.checkpoint=1min")
    resumed = fdtd(PULSE + PROBE, steps(40), "--resume", folder=first.folder)
    assert "results.h5" in resumed.summary["files"] and resumed.summary["steps"] == 40


def fake_nvcc(folder, release, complaint=None):
    trial = f"echo 'a.h:1: error: {complaint}' >&2; exit 1" if complaint else "exit 0"
    folder.mkdir()
    path = folder / "nvcc"
    path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo release {release}, V\n{trial}\n')
    path.chmod(0o755)
    return path


def find_nvcc(tmp_path, named="", folders=()):
    command = [ROOT / "kernels/cuda/find-nvcc", tmp_path / "tried", named]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path})


def test_the_build_passes_over_compilers_that_do_not_work(tmp_path):
    old = fake_nvcc(tmp_path / "old", "11.5")
    fussy = fake_nvcc(tmp_path / "fussy", "12.0", "unsupported GNU version")
    good = fake_nvcc(tmp_path / "good", "11.8")
    for _ in ("tried", "remembered"):
        found = find_nvcc(tmp_path, folders=[old.parent, fussy.parent, good.parent])
        assert (found.stdout, found.stderr) == (f"{good}\n", "")


@pytest.mark.parametrize(
    "release, complaint, said",
    [("9.2", None, "needs 11.8"), ("12.0", "unsupported GNU version", "unsupported GNU version")],
)
def test_the_build_says_why_it_takes_no_nvcc(tmp_path, release, complaint, said):
    found = find_nvcc(tmp_path, fake_nvcc(tmp_path / "cuda", release, complaint))
    assert found.stdout == "" and said in found.stderr and "on the CPU" in found.stderr
