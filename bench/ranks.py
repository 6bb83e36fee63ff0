"""Times runs under mpirun against the same in one process: `ranks.py FDTD-MPI [WORD ...]`.

Only the rows whose names contain one of the words are run, or else all. MPIRUN names the launcher.
"""

import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from jobs import GIB, has_gpu

SCENES = Path(__file__).parent / "scenes"
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun"))
CORES = len(os.sched_getaffinity(0))
ROUNDS = 3
LEAST_STEPS = 24  # the longest pass


class Scene(NamedTuple):
    name: str
    cells: int
    steps: int  # for each core


VOLUME = Scene("sphere", 512 if CORES >= 8 else 224, 6)
PLANE = Scene("optics", 8192, 72)


class Timing(NamedTuple):
    rate: float  # Gcell/s
    peak_bytes: int  # of the largest process


def run_as_rank(folder: str, command: list[str]) -> None:
    """Leaves the process's peak resident set in the folder."""
    status = subprocess.run(command, check=False, close_fds=False).returncode
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    Path(folder, f"{os.getpid()}.peak").write_text(str(peak))
    sys.exit(status)


def time_run(program: str, ranks: int, scene: Scene, flags: list[str]) -> Timing:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        command = [*MPIRUN, "--bind-to", "none", "-n", str(ranks), sys.executable, __file__]
        command += ["--rank", folder, program, str(SCENES / f"{scene.name}.ini"), "--headless"]
        command += [f"--set=params.cells={scene.cells}", f"--set=run.steps={scene.steps}"]
        done = subprocess.run(
            [*command, *flags, "--output", folder], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
        summary = json.loads(Path(folder, "summary.json").read_text())
        peak = max(int(path.read_text()) for path in Path(folder).glob("*.peak"))
    return Timing(summary["mcells_per_second"] / 1e3, peak)


def compare(program: str, ranks: int, scene: Scene, flags: list[str], whole: list[str]) -> str:
    """The runs take turns, so that a busy machine slows both alike."""
    pairs = [
        (time_run(program, ranks, scene, flags), time_run(program, 1, scene, whole))
        for _ in range(ROUNDS)
    ]
    split, one = (sorted(timings)[ROUNDS // 2] for timings in zip(*pairs, strict=True))
    return (
        f"{split.rate:8.3f} Gcell/s: {split.rate / one.rate:.0%} of one process ({one.rate:.3f}), "
        f"{split.peak_bytes / GIB:.2f} GiB a rank: {split.peak_bytes / one.peak_bytes * ranks:.2f}"
        f" / {ranks} of its memory"
    )


def main(program: str, words: list[str]) -> None:
    def is_wanted(name: str) -> bool:
        return not words or any(word in name for word in words)

    if is_wanted("gpu ranks volume") and has_gpu(program):
        flags = ["--device=gpu"]
        line = compare(program, 2, VOLUME._replace(cells=512, steps=960), flags, flags)
        print(f"{'gpu ranks volume':28}{line}", flush=True)
    for label, scene in (("volume", VOLUME), ("tm", PLANE)):
        for ranks in (2**power for power in range(1, CORES.bit_length())):
            if is_wanted(name := f"cpu ranks {label} {ranks}"):
                longer = scene._replace(steps=max(scene.steps * ranks, LEAST_STEPS))
                flags = ["--device=cpu", "--threads"]
                line = compare(program, ranks, longer, [*flags, "1"], [*flags, str(ranks)])
                print(f"{name:28}{line}", flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--rank":
        run_as_rank(sys.argv[2], sys.argv[3:])
    main(sys.argv[1], sys.argv[2:])
