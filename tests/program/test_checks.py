"""The choice of the grid, and the checks before the first step."""

import re
import resource
import subprocess

import exact
import numpy as np
import pytest
from small_runs import command

SOURCE = "[source kick]\ntype = point\nposition = 0, 0\nfrequency = 1 GHz\n"
BARE = "[domain]\nsize = 0.6, 0.45 m\n[run]\nsteps = 10\n"
SCENE = BARE + SOURCE
ROD = "[material glass]\nindex = 2\n[shape rod]\ntype = circle\nradius = 0.1 m\nmaterial = glass\n"
WAVELENGTH = exact.C0 / 1e9


def sets(*settings):
    return [f"--set={setting}" for setting in settings]


def test_the_cell_and_the_step_follow_the_materials(fdtd):
    summary = fdtd(SCENE + ROD).summary
    assert summary["cell_m"] == pytest.approx(WAVELENGTH / 2 / 20)
    assert summary["dt_s"] == pytest.approx(0.99 * summary["cell_m"] / exact.C0 / np.sqrt(2))
    assert summary["cells"] == [81 + 32, 61 + 32]


def test_an_automatic_cell_divides_the_walls(fdtd):
    summary = fdtd(SCENE, *sets("domain.boundary=pec")).summary
    assert summary["cells"] == [44, 33]
    assert summary["cell_m"] == pytest.approx(0.6 / 44)


@pytest.mark.parametrize("sides", ["boundary_y=periodic", "boundary=pec"])
def test_the_cells_offered_for_walls_work(fdtd, sides):
    refused = fdtd(SCENE, *sets(f"domain.{sides}", "domain.cell=13mm"), status=2)
    smaller, larger = re.search(r"use (\S+) mm or (\S+) mm", refused.stderr).groups()
    assert 12 < float(smaller) < 13 < float(larger) < 14
    for cell in (smaller, larger):
        fdtd(SCENE, *sets(f"domain.{sides}", f"domain.cell={cell}mm"))


def test_a_coarse_grid_is_refused_with_a_cell_that_works(fdtd):
    refused = fdtd(SCENE + ROD, *sets("domain.cell=5cm"), status=2)
    assert re.search(r"'glass' has only 2.9 cells.*iB of memory.*allow_coarse", refused.stderr)
    cell = re.search(r"'cell = ([^']+)'", refused.stderr)[1]
    assert "warning" not in fdtd(SCENE + ROD, *sets(f"domain.cell={cell}")).stderr


@pytest.mark.parametrize(
    "scenario, settings, words",
    [
        (SCENE + ROD, ["domain.cell=2cm"], "'glass' has only 7.4 cells"),
        (SCENE + ROD, ["domain.cell=5cm", "run.allow_coarse=yes"], "'glass' has only 2.9 cells"),
        (SCENE + ROD, ["material.glass.drude=3GHz,0.1GHz"], "'kick' lies inside shape 'rod'"),
        (SCENE, ["domain.background=silica"], "'silica' is valid from"),
    ],
)
def test_warnings(fdtd, scenario, settings, words):
    assert re.search(f"warning: .*{words}", fdtd(scenario, *sets(*settings)).stderr)


@pytest.mark.parametrize(
    "scenario, settings, words",
    [
        (BARE, [], "no source"),
        (SCENE, ["source.kick.position=1,0 m"], "'kick'.*outside the domain"),
        (SCENE + "[monitor p]\ntype = probe\nposition = 0, 1 m\n", [], "ini:11: .*outside"),
        (SCENE + ROD, ["shape.rod.material=pec"], "'kick' lies inside shape 'rod'"),
        (SCENE + ROD, ["material.glass.conductivity=5e7 S/m"], "inside shape 'rod'.*'glass'"),
        (SCENE, ["domain.boundary=pec", "source.kick.position=0.3,0 m"], "on a pec wall"),
        (SCENE, ["domain.boundary=pec", "domain.size=0.6,0.451237 m"], "divides all sides"),
        (SCENE.replace("steps = 10", "time = 1000 s"), [], "steps of .* the limit"),
        (SCENE, ["domain.size=5,5 km"], "memory.*largest grid that fits"),
        (SCENE, ["domain.size=1e12,1e12 m"], "memory"),
        (SCENE + "[monitor p]\ntype = probe\nposition = 0, 0\n", ["run.steps=9e10"], "monitors"),
        (SCENE.replace("steps = 10", ""), ["domain.cell=1e-15 m"], "the limit.*\n.*memory"),
    ],
)
def test_refusals(fdtd, scenario, settings, words):
    run = fdtd(scenario, *sets(*settings), status=2)
    assert re.search(words, run.stderr), run.stderr
    assert not run.folder.exists()


def test_the_largest_grid_named_under_a_memory_cap_runs_in_place(program, tmp_path):
    def capped(*flags):
        return subprocess.run(
            command(program, SCENE, tmp_path / "out", "--device=cpu", "--threads=1", *flags),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20)),
            capture_output=True,
            encoding="utf-8",
        )

    refused = capped(*sets("domain.cell=50um"))
    if "AddressSanitizer" in refused.stderr:
        pytest.skip("AddressSanitizer cannot start under a memory cap")
    assert refused.returncode == 2, refused.stderr
    cell = re.search(r"fits is \d+ x \d+ cells of ([^;]+);", refused.stderr)[1]
    fitting = capped("--frames=0", *sets(f"domain.cell=1.01*{cell}"))
    assert fitting.returncode == 0 and "in place" in fitting.stderr, fitting.stderr
