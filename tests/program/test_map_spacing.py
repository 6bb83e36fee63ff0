"""A field monitor's `spacing`: the map holds every few points of the whole one, to the bit."""

import re

import h5py
import numpy as np
import pytest
from small_runs import PULSE, WAVE, contents, steps

MAP = "[monitor map]\ntype = field\nwavelength = 1.5 um\n"
WHOLE = MAP.replace("map", "whole")
VOLUME = """
[domain]
size = 1, 0.7, 0.6 um
cell = 50 nm
pml_cells = 4
[source light]
type = point
position = 0.11, 0.12, 0.13 um
component = ey
band = 1.2 um, 2 um
"""


def sides(**boundaries):
    return [f"--set=domain.boundary_{axis}={kinds}" for axis, kinds in boundaries.items()]


def assert_thinned(file, every, thin="monitors/map", whole="monitors/whole"):
    names = [name for name in file[whole] if re.fullmatch("[eh][xyz]|[xyz]_m", name)]
    assert len(names) in (5, 9)
    for name in names:
        values = file[whole][name][:]
        chosen = (slice(None, None, every),) * max(values.ndim - 1, 1)
        assert np.array_equal(file[thin][name][:], values[(..., *chosen)]), name
        assert abs(values).max() > 0


@pytest.mark.parametrize(
    "scene, flags, every",
    [
        (PULSE, [], 3),
        (WAVE, sides(x="pmc,pec", y="periodic"), 5),
        (PULSE, [*sides(x="periodic", y="pmc"), "--set=domain.polarization=te"], 2),
        (PULSE, [*sides(x="pec"), "--set=domain.polarization=te", "--set=run.release=1"], 4),
        (VOLUME, [], 3),
        (VOLUME, sides(x="periodic", y="pmc,pml", z="pec,pmc"), 4),
    ],
)
def test_the_points_are_those_of_the_whole_map(fdtd, scene, flags, every):
    run = fdtd(f"{scene}{MAP}spacing = {50 * every} nm\n{WHOLE}", steps(300), *flags)
    assert "spacing" not in run.stderr
    with h5py.File(run.folder / "results.h5") as file:
        assert_thinned(file, every)


def test_a_static_field_is_taken_out_of_a_thinned_map_too(fdtd, tmp_path):
    time = np.linspace(0, 8e-15, 81)
    np.savetxt(tmp_path / "bump.csv", np.c_[time, np.sin(np.pi * time / 8e-15) ** 4], delimiter=",")
    scene = VOLUME.replace("band = 1.2 um, 2 um", "waveform = file\nfile = bump.csv")
    run = fdtd(f"{scene}{MAP}spacing = 150 nm\n{WHOLE}", steps(300), *sides(x="periodic"))
    with h5py.File(run.folder / "results.h5") as file:
        assert_thinned(file, 3)


def test_paraview_is_told_the_spacing_of_a_slice(fdtd):
    run = fdtd(VOLUME + MAP + "size = 0.8, 0, 0.4 um\nspacing = 200 nm\n", steps(100))
    text = (run.folder / "map.xdmf").read_text()
    assert 'Dimensions="3 1 5"' in text and ">2e-07 5e-08 2e-07<" in text
    assert "5 x 1 x 3 points" in run.stdout and "spacing" not in run.stderr


def test_only_the_points_are_summed_and_the_run_resumes(fdtd):
    scene = PULSE + MAP + "spacing = 400 nm\n"
    folder = fdtd(scene, steps(240), "--set=run.checkpoint=10min").folder
    with h5py.File(folder / "checkpoint.h5") as file:
        assert file["dft/sums"].size < 41 * 31 * 3 / 5
    fdtd(scene, steps(480), "--resume", "--set=monitor.map.spacing=100nm", folder=folder, status=2)
    fdtd(scene, steps(480), "--resume", folder=folder)
    assert contents(folder) == contents(fdtd(scene, steps(480)).folder)


def test_a_sweep_may_change_the_spacing(fdtd):
    sweep = "[sweep]\nparameter = gap\nvalues = 50, 110, 200 nm\n"
    scene = PULSE.replace("[params]", "[params]\ngap = 50 nm") + MAP + "spacing = gap\n" + sweep
    run = fdtd(scene, steps(200))
    assert "lie 100 nm apart, not 110 nm" in run.stderr
    with h5py.File(run.folder / "results.h5") as file:
        assert_thinned(file, 4, "monitors/map/000002", "monitors/map/000000")


@pytest.mark.parametrize(
    "keys, message",
    [
        ("spacing = 130 nm", "lie 150 nm apart, not 130 nm"),
        ("spacing = 10 nm", "lie 50 nm apart, not 10 nm"),
        ("spacing = 600 nm", "too coarse for the wave, which is as short as 1 µm"),
        ("spacing = 200 nm\nsize = 1, 0.1 um", "only 100 nm long along y"),
        ("spacing = 1 km", "only 2 µm long along x"),
    ],
)
def test_a_spacing_that_cannot_be_kept_or_is_too_coarse_is_named(fdtd, keys, message):
    run = fdtd(PULSE + MAP + keys, steps(50))
    assert any(message in warning for warning in run.summary["warnings"])
    assert (run.folder / "map.png").exists()


def test_a_shape_outside_the_map_does_not_make_it_too_coarse(fdtd):
    keys = "spacing = 600 nm\nfrom = 0.4, -0.6 um\nto = 1, 0.6 um"
    assert "spacing" not in fdtd(PULSE + MAP + keys, steps(50)).stderr
