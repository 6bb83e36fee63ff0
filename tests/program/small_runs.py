"""A small scene, and ways to look at output folders, for the tests of the program's files."""

import contextlib
import os
import shlex
import subprocess
import time

import h5py
import numpy as np
from PIL import Image

SCENE = """
[params]
radius = 0.3 um

[domain]
size = 2, 1.5 um
cell = 50 nm
pml_cells = 8

[material glass]
index = 1.5

[shape rod]
type = circle
radius = radius
material = glass

[view]
size = 96, 72
overlay = off

[source light]
type = point
position = -0.6 um, 0.1 um
"""
PULSE = SCENE + "band = 1.2 um, 2 um\n"
WAVE = SCENE + "frequency = 1.5 um\n"
PROBE = "[monitor p]\ntype = probe\nposition = 0.5 um, 0\n"


def steps(count):
    return f"--set=run.steps={count}"


def command(program, scenario, folder, *flags):
    """The command line of a run that the test starts by itself. Saves the scenario first."""
    path = folder.with_suffix(".ini")
    path.write_text(scenario)
    usual = shlex.split(os.environ.get("FDTD_FLAGS", ""))
    return [program, path, "--headless", "--output", folder, *usual, *map(str, flags)]


@contextlib.contextmanager
def running(line):
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            yield run
        finally:
            run.kill()


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def frames(folder):
    """All frames, as [frame, row, column, colour]."""
    paths = sorted(folder.glob("frames/*.png"))
    return np.array([np.asarray(Image.open(path).convert("RGB")) for path in paths], dtype=int)


def arrays(path):
    """Every array of an HDF5 file, by its path."""
    with h5py.File(path) as file:
        paths = []
        file.visit(paths.append)
        return {name: file[name][()] for name in paths if isinstance(file[name], h5py.Dataset)}


def contents(folder):
    """The numbers and frames of a run, as bytes."""
    files = [name for name in names(folder) if name.endswith(".csv") or "frames/" in name]
    results = arrays(folder / "results.h5")
    return {
        **{name: (folder / name).read_bytes() for name in files},
        **{name: values.tobytes() for name, values in results.items()},
    }
