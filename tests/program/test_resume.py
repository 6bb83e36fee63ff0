"""Signals, checkpoints and --resume."""

import json
import random
import shutil
import signal
import time

import h5py
import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from small_runs import (
    PROBE,
    PULSE,
    WAVE,
    arrays,
    command,
    contents,
    frames,
    names,
    running,
    steps,
    wait_for,
)

SAMPLES = ROOT / "tests" / "samples"
KEEP = "--set=run.checkpoint=10min"
OFTEN = "--set=run.checkpoint=1ms"
ENDLESS = steps(40_000_000)
STEADY = WAVE.replace("[view]", "[view]\nfield = intensity") + "[monitor m]\ntype = field\n"
# Poles, Fourier sums and a plane wave's own line of cells all have state of their own.
RICH = (
    PULSE
    + PROBE
    + """
[material metal]
drude = 400 THz, 20 THz
[shape wire]
type = circle
center = 0.4 um, 0.3 um
radius = 0.15 um
material = metal
[source wave]
type = plane
band = 1.2 um, 2 um
[monitor out]
type = flux
size = 1, 1 um
count = 3
"""
)


def saved_step(folder):
    if not (folder / "checkpoint.h5").exists():
        return 0
    with h5py.File(folder / "checkpoint.h5", locking=False) as file:
        return file.attrs["step"]


def interrupt(program, scenario, folder, *flags, number=signal.SIGINT):
    """Signals a run once it has written a frame, and returns its summary."""
    with running(command(program, scenario, folder, *flags)) as process:
        wait_for((folder / "frames/000000.png").exists, process)
        process.send_signal(number)
        _, said = process.communicate()
    assert process.returncode == 130, said
    assert "--resume" in said
    return json.loads((folder / "summary.json").read_text())


LIVE_FRAMES = ["--set=output.frame_every=500", "--set=view.range=1e7V/m"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_results_so_far_and_the_run_goes_on(fdtd, program, tmp_path, number):
    folder = tmp_path / "out"
    summary = interrupt(program, WAVE + PROBE, folder, ENDLESS, *LIVE_FRAMES, number=number)
    assert (summary["stopped_by"], summary["finished"]) == ("interrupted", False)
    assert len(arrays(folder / "results.h5")["monitors/p/ez"]) >= summary["steps"] >= 500

    flags = [steps(summary["steps"] + 600), *LIVE_FRAMES]
    fdtd(WAVE + PROBE, *flags, "--resume", folder=folder)
    assert contents(folder) == contents(fdtd(WAVE + PROBE, *flags).folder)
    assert "checkpoint.h5" not in names(folder)


@pytest.mark.parametrize(
    "seed, scenario, flags",
    [
        (1, RICH, ["--set=run.decay=1e-6", "--frames=30", "--set=output.snapshots=3"]),
        (2, RICH, [steps(1500), "--frames=60", "--set=view.range=1e7V/m", "--set=view.spin=3"]),
        (3, STEADY, ["--frames=40"]),
    ],
    ids=["auto", "live frames", "continuous"],
)
def test_killed_at_random_moments(fdtd, program, tmp_path, seed, scenario, flags):
    chance = random.Random(seed)
    folder = tmp_path / "out"
    for attempt in range(4):
        seen, wanted = {saved_step(folder)}, chance.randint(2, 10)
        more = [OFTEN, f"--kernels={chance.choice(['tuned', 'plain'])}"] + ["--resume"][:attempt]
        with running(command(program, scenario, folder, *flags, *more)) as process:
            while len(seen) < wanted and process.poll() is None:
                time.sleep(0.001)
                seen.add(saved_step(folder))
            time.sleep(chance.uniform(0, 0.005))
        assert process.returncode in (-signal.SIGKILL, 0)
        for path in folder.rglob("*.png"):
            Image.open(path).load()
    fdtd(scenario, *flags, "--resume", folder=folder)
    whole = fdtd(scenario, *flags).folder
    assert contents(folder) == contents(whole)
    assert names(folder) == names(whole)


@pytest.mark.parametrize("scenario", [RICH, STEADY], ids=["pulse", "continuous"])
def test_a_finished_run_can_be_extended(fdtd, scenario):
    first = ["--frames=2", "--set=output.snapshots=1"]
    folder = fdtd(scenario, steps(450), KEEP, *first).folder
    run = fdtd(scenario, steps(1350), "--resume", *first, folder=folder)
    assert "from step 450" in run.stderr and "intervals at which they began" in run.stderr
    assert "other windows" not in run.stderr
    whole = fdtd(scenario, steps(1350), "--frames=6", "--set=output.snapshots=3")
    assert contents(folder) == contents(whole.folder)


@pytest.mark.parametrize("first", ["20fs", "60fs", "75fs"])
def test_a_wave_that_met_max_time_goes_on_as_if_it_had_not(fdtd, first):
    dense = "--set=material.glass.index=2.4"
    cut = fdtd(STEADY, dense, KEEP, f"--set=run.max_time={first}")
    assert cut.summary["stopped_by"] == "max_time"
    resumed = fdtd(STEADY, dense, "--resume", folder=cut.folder)
    assert resumed.summary["stopped_by"] == "steady" and "warning" not in resumed.stderr
    assert contents(resumed.folder) == contents(fdtd(STEADY, dense).folder)


def test_an_extension_shorter_than_a_window_is_said_to_differ(fdtd):
    folder = fdtd(STEADY, steps(1300), KEEP).folder
    assert "other windows" in fdtd(STEADY, steps(1350), "--resume", folder=folder).stderr


def test_a_plot_does_not_depend_on_the_frames_that_were_drawn_before_it(fdtd, tmp_path):
    path = tmp_path / "scene.ini"  # one name for both, since plots show it
    path.write_text(PULSE + PROBE)
    flags = ["--set=view.overlay=on", "--set=view.size=160,120", "--set=view.range=1e7V/m"]
    alone, after = (fdtd(path, steps(99), *flags, "--frames", n).folder / "p.png" for n in (0, 2))
    assert alone.read_bytes() == after.read_bytes()


def test_resuming_a_finished_run_writes_the_same_files(fdtd):
    folder = fdtd(PULSE + PROBE, KEEP, "--frames=3").folder
    before = contents(folder)
    fdtd(PULSE + PROBE, KEEP, "--frames=3", "--resume", folder=folder)
    assert contents(folder) == before


@pytest.fixture
def kept(fdtd):
    """The folder of a short run that kept its checkpoint."""
    return fdtd(PULSE, steps(100), KEEP, "--frames=2").folder


def test_a_checkpoint_past_the_end_gives_a_warning(fdtd, kept):
    run = fdtd(PULSE, steps(50), "--resume", folder=kept)
    assert "warning: the checkpoint is past the run's 50 steps" in run.stderr
    assert run.summary["steps"] == 100


def test_a_changed_scene_is_refused(fdtd, kept):
    before = contents(kept), (kept / "checkpoint.h5").read_bytes()
    for change in [
        "params.radius=0.31um",
        "material.glass.index=1.51",
        "source.light.amplitude=2A",
        "source.light.delay=1fs",
        "domain.boundary=pec",
        "run.courant=0.9",
    ]:
        run = fdtd(PULSE, steps(200), "--resume", "--set", change, folder=kept, status=2)
        assert "scene has changed" in run.stderr
    run = fdtd(PULSE, "--resume", "--frames=2", "--set=view.field=hx", folder=kept, status=2)
    assert "did not take these frames" in run.stderr
    assert (contents(kept), (kept / "checkpoint.h5").read_bytes()) == before


def test_comments_units_and_colours_may_change(fdtd, kept):
    retyped = "; the same scene\n" + PULSE.replace("0.3 um", "300 nm")
    flags = [steps(100), "--frames=2", "--set=view.colormap=gray"]
    fdtd(retyped, *flags, "--resume", folder=kept)
    assert (frames(kept) == frames(fdtd(PULSE, *flags).folder)).all()


def test_a_damaged_checkpoint_is_refused(fdtd, kept):
    path = kept / "checkpoint.h5"
    good = path.read_bytes()
    with h5py.File(path) as file:
        chunks = [file[name].id.get_chunk_info(0) for name in arrays(path)]
    places = [chunk.byte_offset + chunk.size // 2 for chunk in chunks]
    start, size = chunks[0].byte_offset, chunks[0].size
    wiped = good[:start] + bytes(size) + good[start + size :]
    flipped = [good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :] for at in [20, 100, *places]]
    for bad in [b"", b"no checkpoint", good[: len(good) // 2], wiped, *flipped]:
        path.write_bytes(bad)
        run = fdtd(PULSE, steps(200), "--frames=2", "--resume", folder=kept, status=2)
        assert "checkpoint.h5: error: the checkpoint is damaged" in run.stderr


def test_a_checkpoint_of_a_later_format_is_refused_and_left_alone(fdtd, kept):
    path = kept / "checkpoint.h5"
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 99
    later = path.read_bytes()
    assert "format version 99" in fdtd(PULSE, "--resume", folder=kept, status=2).stderr
    assert path.read_bytes() == later


def test_a_checkpoint_of_the_other_precision_is_refused(fdtd, kept):
    precision = json.loads((kept / "summary.json").read_text())["precision"]
    with h5py.File(kept / "checkpoint.h5", "r+") as file:
        file.attrs["real_bytes"] = {"single": 8, "double": 4}[precision]
    assert (
        f"works in {precision} precision" in fdtd(PULSE, "--resume", folder=kept, status=2).stderr
    )


def test_the_stored_checkpoint_still_resumes(fdtd, tmp_path):
    shutil.copy(SAMPLES / "checkpoint.h5", tmp_path)
    flags = [SAMPLES / "sample.ini", steps(240), "--set=output.snapshots=2"]
    whole = fdtd(*flags, "--set=run.release=1", own_frames=True)
    if whole.summary["precision"] != "single":
        pytest.skip("the stored checkpoint is in single precision")
    resumed = fdtd(*flags, "--resume", folder=tmp_path, own_frames=True)
    assert "from step 120" in resumed.stderr and "of release 1" in resumed.stderr
    # Another maths library may round the materials and the signals differently.
    assert np.abs(frames(tmp_path) - frames(whole.folder)).max() <= 4
    found = arrays(tmp_path / "results.h5")
    for name, values in arrays(whole.folder / "results.h5").items():
        np.testing.assert_allclose(found[name], values, atol=1e-4 * np.abs(values).max())


def test_a_new_run_keeps_an_unfinished_checkpoint(fdtd, program, tmp_path):
    folder = tmp_path / "out"
    interrupt(program, WAVE, folder, ENDLESS, *LIVE_FRAMES)
    saved = (folder / "checkpoint.h5").read_bytes()
    assert "checkpoint.previous.h5" in fdtd(WAVE, steps(10), folder=folder).stderr
    assert names(folder) == {"checkpoint.previous.h5", "results.h5", "summary.json"}
    assert (folder / "checkpoint.previous.h5").read_bytes() == saved


def test_two_runs_cannot_share_a_folder(fdtd, program, tmp_path):
    folder = tmp_path / "out"
    with running(command(program, WAVE, folder, ENDLESS, *LIVE_FRAMES)) as first:
        wait_for((folder / "frames/000000.png").exists, first)
        assert "another run is using" in fdtd(PULSE, steps(10), folder=folder, status=1).stderr
    assert fdtd(PULSE, steps(10), folder=folder).summary["finished"]
