"""A run in several parts of one process gives the bits of a run in one."""

import re
import shutil

import numpy as np
import pytest
from conftest import ROOT
from mirror_scenes import ARRAY, FLAT, GRATING, SOLID
from small_runs import PROBE, PULSE, WAVE, frames, steps
from split_runs import FILM, GRADED, KEEP, RICH, assert_same_run, numbers, stored_state

AUTO = "--set=domain.symmetry=auto"
MAP = "[monitor m]\ntype = field\n"


def compare(fdtd, scenario, parts, *flags):
    split = fdtd(scenario, *flags, "--parts", parts)
    assert_same_run(split, fdtd(scenario, *flags, "--parts", 1), parts)
    return split


@pytest.mark.parametrize("name", FLAT)
def test_sources_and_monitors_of_a_plane(fdtd, name):
    number = list(FLAT).index(name)
    text = FLAT[name].watched().text(polarization=["tm", "te"][number % 2])
    compare(fdtd, text, 2 + number, *[AUTO][: number % 3])


@pytest.mark.parametrize("name, parts", [("dipole", 8), ("loops", 3), ("plane wave", 4)])
def test_sources_and_monitors_of_a_volume(fdtd, name, parts):
    compare(fdtd, SOLID[name].watched().text(), parts, *[AUTO][: parts % 3])


def test_periods_are_cut(fdtd):
    compare(fdtd, GRATING.watched().text(boundary_y="periodic", polarization="te"), 5)
    compare(fdtd, ARRAY.watched().text(boundary_x="periodic", boundary_y="periodic"), 12)


def test_graded_grids_and_plain_kernels(fdtd):
    compare(fdtd, RICH.text(), 4, *GRADED, "--set=refine.f.size=3,3,3mm")
    compare(fdtd, RICH.text(), 3, "--kernels=plain", steps(30))


@pytest.mark.parametrize("scenario", [PULSE + PROBE + MAP, WAVE + MAP], ids=["pulse", "steady"])
def test_an_automatic_run_stops_at_the_same_step(fdtd, scenario):
    run = compare(fdtd, scenario, 3, "--set=domain.size=8,1.5um")
    assert run.summary["stopped_by"] in ("decay", "steady")


def test_a_static_field_is_averaged_alike(fdtd, tmp_path):
    (tmp_path / "step.csv").write_text("0,0\n3e-15,1\n6e-15,0\n")
    scenario = PULSE.replace("band = 1.2 um, 2 um", "file = step.csv") + PROBE
    compare(fdtd, scenario + MAP + "frequency = 1.5 um\n", 2, "--set=domain.polarization=te")


@pytest.mark.parametrize(
    "settings",
    [
        ["view.field=hx", "domain.symmetry=auto"],
        ["view.field=energy", "view.reduce=peak", "domain.symmetry=auto"],
        ["view.field=intensity", "view.coarsen=7"],
        ["view.field=dz", "domain.grid=graded", "refine.f.cell=0.6mm", "refine.f.size=9,9mm"],
    ],
    ids=lambda settings: settings[0],
)
def test_frames_are_joined_without_seams(fdtd, settings):
    run = compare(fdtd, FILM.text(), 6, "--frames=2", *(f"--set={each}" for each in settings))
    assert np.ptp(frames(run.folder)[-1]) > 100


@pytest.mark.parametrize("plane", ["x, 1 mm", "y, -2 mm", "z, 0"])
def test_slices_are_joined_without_seams(fdtd, plane):
    scenario = SOLID["dipole"].text() + f"[view]\nsize = 64, 48\noverlay = off\nslice = {plane}\n"
    compare(fdtd, scenario, 4, "--frames=2", AUTO)


def test_a_checkpoint_goes_on_in_any_number_of_parts(fdtd):
    whole = fdtd(RICH.text(), KEEP, "--set=output.snapshots=0", "--parts=1")
    flags = [KEEP, "--set=output.snapshots=0"]
    folder = fdtd(RICH.text(), *flags, steps(41), "--parts=3").folder
    for count, parts in ((70, 1), (95, 2), (120, 8)):
        fdtd(RICH.text(), *flags, steps(count), "--resume", "--parts", parts, folder=folder)
    assert numbers(folder) == numbers(whole.folder)
    assert stored_state(folder) == stored_state(whole.folder)


def test_a_checkpoint_of_release_1_goes_on_in_parts(fdtd, tmp_path):
    samples = ROOT / "tests" / "samples"
    stored = samples / "version_1" / fdtd(PULSE, steps(1)).summary["precision"] / "checkpoint.h5"
    for parts in (1, 4):
        (tmp_path / str(parts)).mkdir()
        shutil.copy(stored, tmp_path / str(parts))
        flags = ["--resume", "--parts", parts]
        fdtd(samples / "solid.ini", *flags, folder=tmp_path / str(parts), own_frames=True)
    assert numbers(tmp_path / "4") == numbers(tmp_path / "1")


def test_sweeps_and_studies(fdtd):
    flux = "[monitor out]\ntype = flux\nsize = 1, 1 um\ncount = 2\n"
    sweep = "[sweep]\nparameter = radius\nvalues = 0.2, 0.3 um\n"
    compare(fdtd, PULSE + flux + sweep, 2, "--set=run.decay=1e-5")
    compare(fdtd, PULSE + flux, 2, "--set=run.decay=1e-5", "--extrapolate")


def test_a_blow_up_is_placed_alike(fdtd):
    scenario = """
        [domain]\nsize = 200, 200 nm\ncell = 10 nm\npolarization = te\npml_cells = 8
        [material metal]\ndrude = 2000 THz, 1 THz
        [shape film]\ntype = rectangle\nsize = 2 um, 30 nm\nmaterial = metal
        [source s]\ntype = point\nposition = 0, 40 nm\nfrequency = 300 nm
        [run]\ntime = 1 ps
        """
    said = [fdtd(scenario, "--parts", parts, status=1).stderr for parts in (1, 3)]
    assert "blew up" in said[0]
    assert said[0].splitlines()[-1] == said[1].splitlines()[-1]


def test_the_check_lists_the_parts_and_their_memory(fdtd):
    flags = ["--check", "--device=cpu", "--set=domain.size=200,150um"]
    line = r"part \d +(\d+) x (\d+) cells: ([\d.]+) MiB"
    parts = np.array(re.findall(line, fdtd(PULSE, *flags, "--parts=4").stdout), dtype=float)
    whole = float(re.search(r"memory +([\d.]+) MiB", fdtd(PULSE, *flags, "--parts=1").stdout)[1])
    assert len(parts) == 4 and sum(parts[:, 0] * parts[:, 1]) == 4017 * 3017
    assert parts[:, 2] == pytest.approx(whole / 4, rel=0.15)


def test_a_job_that_is_too_large_says_how_many_machines_it_needs(fdtd):
    units = {"MiB": 2**20, "GiB": 2**30, "TiB": 2**40}
    for flag in ("--parts=1", "--parts=2"):
        said = fdtd(PULSE, "--set=domain.size=30,30mm", "--device=cpu", flag, status=2).stderr
        free, unit = re.search(r"but ([\d.]+) (\w+) is free", said).groups()
        count = int(re.search(r"(\d+) such machines would hold it", said)[1])
        # Two copies of three fields, and one coefficient.
        assert count * float(free) * units[unit] / 600_000**2 == pytest.approx(28, rel=0.3)


@pytest.mark.parametrize(
    "flag, words",
    [
        ("--parts=0", "--parts takes a whole number"),
        ("--parts=two", "--parts takes a whole number"),
        ("--parts=997", "too few to cut into 997 parts"),
        ("--device=gpu:0,", "--device takes"),
        ("--device=gpu:0,,1", "--device takes"),
        ("--device=gpu:999,998", "GPU 999 cannot be used for part 0"),
    ],
)
def test_bad_splits_are_refused(fdtd, flag, words):
    assert words in fdtd(PULSE, flag, status=2).stderr


@pytest.mark.gpu
@pytest.mark.parametrize("device", ["gpu:0,0", "gpu:0,0,0,0,0,0"])
def test_a_list_of_gpus_gives_the_bits_of_the_cpu(fdtd, device):
    for scenario in (RICH.text(), FILM.watched().text(polarization="te")):
        split = fdtd(scenario, "--device", device, "--frames=2")
        assert split.summary["device"] == "gpu"
        assert_same_run(split, fdtd(scenario, "--device=cpu", "--frames=2"), device.count("0"))
