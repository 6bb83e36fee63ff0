"""A signal during set-up ends the program at once, and loses nothing."""

import os
import signal

import pytest
from small_runs import PROBE, PULSE, command, contents, names, running, steps, wait_for

LARGE = ["--set=domain.cell=1nm", "--threads=1", steps(10)]
SWEEP = "[sweep]\nparameter = radius\nfrom = 0.2 um\nto = 0.3 um\ncount = 1000\n"


@pytest.mark.parametrize(
    "scenario, flags, number",
    [
        (None, [], signal.SIGTERM),
        (PULSE, [], signal.SIGTERM),
        (PULSE, ["--check"], signal.SIGINT),
        (PULSE + PROBE + SWEEP, [], signal.SIGHUP),
    ],
    ids=["reading", "painting", "checking", "sweep"],
)
def test_a_signal_during_set_up_leaves_the_folder_alone(fdtd, program, scenario, flags, number):
    folder = fdtd(PULSE + PROBE, steps(10), "--set=run.checkpoint=1h").folder
    before = names(folder), contents(folder)
    pipe = folder.with_suffix(".pipe")  # it opens when the program has begun to read
    os.mkfifo(pipe)
    with running([program, pipe, "--headless", "-o", folder, *LARGE, *flags]) as process:
        with open(pipe, "w") as text:
            if scenario:
                text.write(scenario)
                text.close()
            process.send_signal(number)
            said = process.communicate(timeout=60)[1]
    assert process.returncode == 130 and "interrupted while setting up" in said
    assert (names(folder), contents(folder)) == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_run_is_saved_before_the_finer_grids_are_set_up(fdtd, program, tmp_path, number):
    folder = tmp_path / "out"
    scenario = PULSE + PROBE + "band = 1.3, 1.8 um\n"
    flags = ["--set=domain.cell=4nm", steps(600)]
    line = command(program, scenario, folder, *flags, "--frames=0", "--converge")
    with running(line) as process:
        wait_for((folder / "results.h5").exists, process)
        process.send_signal(number)
        process.wait()
    assert process.returncode in (130, -signal.SIGKILL)
    saved = contents(folder)
    assert "from step 600" in fdtd(scenario, *flags, "--resume", folder=folder).stderr
    assert contents(folder) == saved
