"""Under a cap on memory, a run is refused before it steps, or else it finishes."""

import re
import resource
import subprocess

import pytest
from small_runs import PROBE, PULSE, command, steps

MAP = "[monitor map]\ntype = field\ncount = 3\n"
FLUX = "[monitor out]\ntype = flux\nsize = 1, 1 um\ncount = 2\n"
SWEEP = "[sweep]\nparameter = radius\nvalues = 0.2, 0.3 um\n"
WIDE = "--set=domain.size=20,20um"


@pytest.fixture
def capped(program, tmp_path, monkeypatch):
    """Runs a scenario within so many MiB of address space."""
    monkeypatch.setenv("OMP_NUM_THREADS", "2")

    def run(mebibytes, scenario, *flags):
        limit = int(mebibytes * 2**20)
        done = subprocess.run(
            command(program, scenario, tmp_path / "out", "--device=cpu", *flags),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
            capture_output=True,
            encoding="utf-8",
        )
        if "Sanitizer" in done.stderr:
            pytest.skip("a sanitizer cannot start under a memory cap")
        return done

    return run


def least_cap(capped, scenario, *flags):
    """The least cap, to 2 MiB, that the memory check accepts, and the run under it."""
    cap = 2048
    huge = capped(cap, PULSE, "--set=domain.size=1,1m").stderr
    cap -= (float(re.search(r"but ([\d.]+) GiB is free", huge)[1]) - 0.02) * 1024 / 0.95
    while (done := capped(cap, scenario, *flags)).returncode == 2:
        sizes = re.search(r"need ([\d.]+) MiB of memory, but ([\d.]+) (\w+) is free", done.stderr)
        assert sizes, done.stderr
        cap += max(float(sizes[1]) - float(sizes[2]) * (sizes[3] == "MiB"), 2)
    return cap, done


@pytest.mark.parametrize(
    "scenario, flags",
    [
        (PULSE + MAP, [WIDE, "--set=output.snapshots=1", "--set=domain.polarization=te"]),
        (PULSE, ["--frames=3", "--set=view.size=2000,1500", "--set=view.overlay=on"]),
        (PULSE + FLUX, [WIDE, "--converge"]),
        (PULSE + FLUX, [WIDE, "--extrapolate"]),
        (PULSE + MAP + SWEEP, [WIDE]),
    ],
    ids=["maps", "frames", "converge", "extrapolate", "sweep"],
)
def test_a_run_that_is_just_accepted_finishes(capped, tmp_path, scenario, flags):
    cap, done = least_cap(capped, scenario, steps(12), *flags)
    assert done.returncode == 0, done.stderr
    refused = capped(cap - 8, scenario, steps(12), *flags, "--check")
    assert refused.returncode == 2 and "of memory" in refused.stderr


def test_an_automatic_run_stops_before_its_records_outgrow_the_memory(capped, tmp_path):
    probes = "".join(PROBE.replace("monitor p", f"monitor p{k}") for k in range(4))
    flags = ["--set=domain.boundary=pec", "--set=run.max_time=1ns"]
    _, done = least_cap(capped, PULSE + probes, *flags)
    assert done.returncode == 0 and "the memory holds no longer records" in done.stderr
    assert (tmp_path / "out/p3.csv").exists()
