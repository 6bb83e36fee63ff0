"""Real jobs under mpirun, on this machine. MPIRUN names the launcher of the build's MPI."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from circuit_scenes import across, band, plates
from conftest import Run
from small_runs import PROBE, PULSE, WAVE, command, running, steps, wait_for
from split_runs import FILM, GRADED, KEEP, RICH, assert_same_run, numbers, stored_state
from test_resume import saved_step
from test_sweep import MAP, SCAN, assert_same_files

# As root, on few cores, and with no wait after a rank has failed. Open MPI 5 reads the PRTE names.
SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI keeps memory to the end
}
MPIRUN = os.environ.get("MPIRUN", "mpirun")
RANK = "${OMPI_COMM_WORLD_RANK-$PMI_RANK}"
PATIENCE_SECONDS = 120


@pytest.fixture
def job(program, tmp_path, monkeypatch):
    """The command line of a job into tmp_path/out. Each rank runs the shell's `before` first."""
    twin = program.with_name("fdtd-mpi")
    if not twin.exists() or not shutil.which(MPIRUN):
        pytest.skip("needs MPI, and `make build/fdtd-mpi`")
    for name, value in SETTINGS.items():
        monkeypatch.setenv(name, value)

    def line(ranks, scenario, *flags, before=":"):
        launcher = [MPIRUN, "--bind-to", "none", "-n", str(ranks)]
        wrapper = ["sh", "-c", f'{before}; exec "$@"', "sh"]
        return launcher + wrapper + command(twin, scenario, tmp_path / "out", "--threads=1", *flags)

    return line


@pytest.fixture
def mpirun(job, tmp_path):
    def run(ranks, scenario, *flags, status=0, before=":"):
        line = job(ranks, scenario, *flags, before=before)
        done = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == status, done.stderr
        return Run(done.stdout, done.stderr, tmp_path / "out")

    return run


@pytest.mark.parametrize(
    "ranks, scenario",
    [(4, RICH.text()), (3, FILM.watched().text(symmetry="auto")), (2, WAVE + PROBE)],
    ids=["volume", "mirrored plane", "automatic length"],
)
def test_ranks_give_the_bits_of_one_process(fdtd, mpirun, ranks, scenario):
    split = mpirun(ranks, scenario, "--frames=2")
    assert_same_run(split, fdtd(scenario, "--frames=2"), ranks)
    assert split.stderr.count("fdtd: using") == split.stdout.count("Results") == 1


def test_ranks_draw_the_perspective_of_one_process(fdtd, mpirun):
    flags = [steps(60), "--frames=1", "--set=view.projection=perspective", "--set=view.size=96,72"]
    assert_same_run(mpirun(3, RICH.text(), *flags), fdtd(RICH.text(), *flags), 3)


def test_ranks_make_the_runs_of_a_matrix(fdtd, mpirun):
    scene = plates() + across("port a", -3) + across("port b", 3) + band(2)
    scene += across("shape coil", 0, inductance=1e-9)
    assert_same_run(mpirun(2, scene, "--frames=0"), fdtd(scene), 2)


def test_the_ranks_get_the_lines_of_a_graded_grid(fdtd, mpirun):
    flags = [*GRADED, "--set=refine.f.size=3,3,3mm", steps(40)]
    assert_same_run(mpirun(2, RICH.text(), *flags), fdtd(RICH.text(), *flags), 2)


@pytest.mark.gpu
def test_ranks_that_share_a_gpu_give_the_bits_of_the_cpu(fdtd, mpirun):
    split = mpirun(3, RICH.text(), "--device=gpu")
    assert "using 1 GPU" in split.stderr
    assert_same_run(split, fdtd(RICH.text(), "--device=cpu"), 3)


def test_only_the_leader_needs_the_scenario(fdtd, mpirun):
    scenario = PULSE + "[monitor out]\ntype = flux\nsize = 1, 1 um\ncount = 2\n"
    flags = ["--extrapolate", "--set=run.decay=1e-5"]
    elsewhere = f'[ {RANK} = 0 ] || set -- "$1" missing.ini'
    split = mpirun(2, scenario, *flags, "--parts=5", before=elsewhere)
    assert_same_run(split, fdtd(scenario, *flags), 2)
    assert "in place of '--parts 5'" in split.stderr


def test_a_mistake_is_reported_once(mpirun):
    assert mpirun(3, PULSE + "colour = red\n", status=2).stderr.count("colour") == 1
    assert len(re.findall(r"part \d .* of the host's", mpirun(3, PULSE, "--check").stdout)) == 3


def test_a_checkpoint_goes_on_with_other_ranks(fdtd, mpirun):
    flags = [KEEP, "--set=output.snapshots=0"]
    mpirun(3, RICH.text(), *flags, steps(50))
    split, whole = mpirun(2, RICH.text(), *flags, "--resume"), fdtd(RICH.text(), *flags)
    assert numbers(split.folder) == numbers(whole.folder)
    assert stored_state(split.folder) == stored_state(whole.folder)


@pytest.mark.parametrize("rank", [0, 1])
def test_a_killed_rank_ends_the_job_and_leaves_the_checkpoint(fdtd, job, mpirun, tmp_path, rank):
    folder = tmp_path / "out"
    flags = [steps(40_000_000), "--set=run.checkpoint=20ms"]
    with running(job(3, WAVE + PROBE, *flags, before=f"echo $$ > {tmp_path}/{RANK}")) as process:
        wait_for(lambda: saved_step(folder) > 0, process)
        os.kill(int((tmp_path / str(rank)).read_text()), signal.SIGKILL)
        said = "".join(process.communicate(timeout=PATIENCE_SECONDS))
    assert process.returncode != 0 and re.search(r"signal 9|BAD TERMINATION", said), said

    length = steps(saved_step(folder) + 100)
    resumed = mpirun(2, WAVE + PROBE, length, "--resume")
    assert "going on from step" in resumed.stderr
    assert numbers(folder) == numbers(fdtd(WAVE + PROBE, length).folder)


def test_a_signal_to_all_ranks_saves_a_checkpoint(job, tmp_path):
    flags = [steps(40_000_000), "--set=output.frame_every=500", "--set=view.range=1e7V/m"]
    with running(job(2, WAVE, *flags, before=f"echo $$ > {tmp_path}/{RANK}")) as process:
        wait_for((tmp_path / "out/frames/000000.png").exists, process)
        for rank in ("1", "0"):
            os.kill(int((tmp_path / rank).read_text()), signal.SIGTERM)
        _, said = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 130 and "--resume" in said
    assert saved_step(tmp_path / "out") >= 500


def test_only_the_leader_stops_for_a_signal(job, tmp_path):
    flags = [steps(30_000), "--set=output.frame_every=5000", "--set=view.range=1e7V/m"]
    with running(job(2, WAVE, *flags, before=f"echo $$ > {tmp_path}/{RANK}")) as process:
        wait_for((tmp_path / "out/frames/000000.png").exists, process)
        os.kill(int((tmp_path / "1").read_text()), signal.SIGTERM)
        _, said = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 0, said


SCANT_MEMORY = """
#include <stddef.h>
void *__libc_calloc(size_t count, size_t size);
void *calloc(size_t count, size_t size) {
    return count * size > 30 << 20 ? NULL : __libc_calloc(count, size);
}
"""


def test_a_rank_that_runs_out_of_memory_ends_the_job(mpirun, tmp_path):
    library = tmp_path / "scant.so"
    compiler = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
    subprocess.run(compiler, input=SCANT_MEMORY, text=True, check=True)
    scant = f"[ {RANK} = 0 ] || export LD_PRELOAD={library}"
    flags = ["--set=domain.size=250,250um", "--device=cpu", steps(1)]
    said = mpirun(2, PULSE, *flags, before=scant, status=1).stderr
    assert "out of memory" in said and "rank 1" in said


def test_each_rank_needs_room_for_its_own_part_alone(mpirun):
    flags = ["--set=domain.size=400,400um", "--device=cpu", steps(1), "--frames=0"]
    capped = "ulimit -d 900000"
    assert "such machines" in mpirun(1, PULSE, *flags, before=capped, status=2).stderr
    assert mpirun(4, PULSE, *flags, before=capped).summary["kernels"] == "tuned"


def test_a_sweep_is_dealt_out_by_runs(fdtd, mpirun, tmp_path):
    scan = SCAN.replace("count = 5", "count = 12") + MAP
    assert mpirun(3, scan, "--set=sweep.to=1m", status=2).stderr.count("cannot run") == 1
    other_glass = f'[ {RANK} != 2 ] || set -- "$@" --set material.glass.epsilon=3'
    mixed = mpirun(3, scan, "--set=sweep.count=2", steps(9), before=other_glass, status=2)
    assert "rank 2 read another scenario" in mixed.stderr
    done = mpirun(3, scan)
    assert done.stderr.count("fdtd: using") == 3
    assert_same_files(done.folder, fdtd(tmp_path / "out.ini").folder)


def test_a_build_without_mpi_says_so(fdtd, monkeypatch, program):
    if b"MPI_Init" in Path(program).read_bytes():
        pytest.skip("this build has MPI")
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "4")
    assert "this build has no MPI" in fdtd(PULSE, steps(1)).stderr
