"""Times whole commands on the scenes in jobs/, from start to exit: `jobs.py FDTD [WORD ...]`.

Only the rows whose names contain one of the words are run, or else all.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SCENES = Path(__file__).parent / "jobs"
CONFIGS = Path(__file__).parents[1] / "configs"
ROUNDS = 3
GIB = 2**30

# A material of the scenario hides the library's of the same name.
CONSTANT = ("material.silicon.index=3.476", "material.silica.index=1.444")
OPEN = ("domain.boundary_y=pml", "domain.boundary_z=pml")
TE = ("domain.polarization=te",)
DIAGONAL = ("domain.smoothing=diagonal",)


class Job(NamedTuple):
    name: str
    scene: str
    cpu_scale: float  # of the scene's lengths
    cpu_steps: int
    settings: tuple[str, ...] = ()
    yardstick: str = ""  # an earlier job, with whose rate this one's is compared


JOBS = [
    Job("ring 3d diagonal", "ring_3d", 0.4, 600, CONSTANT + DIAGONAL),
    Job("ring 3d constant", "ring_3d", 0.4, 600, CONSTANT, yardstick="ring 3d diagonal"),
    Job("ring 3d", "ring_3d", 0.4, 600, yardstick="ring 3d constant"),
    Job("ground", "ground", 0.4, 600),
    Job("particle diagonal", "particle", 0.6, 1200, DIAGONAL),
    Job("particle", "particle", 0.6, 1200, yardstick="particle diagonal"),
    Job("array open", "array", 0.75, 600, OPEN),
    Job("array", "array", 0.75, 600, yardstick="array open"),
    Job("ring 2d constant", "ring_2d", 0.5, 2400, CONSTANT),
    Job("ring 2d", "ring_2d", 0.5, 2400, yardstick="ring 2d constant"),
    Job("ring 2d te diagonal", "ring_2d", 0.5, 2400, TE + DIAGONAL),
    Job("ring 2d te", "ring_2d", 0.5, 2400, TE, yardstick="ring 2d te diagonal"),
    Job("grating", "grating", 0.4, 2400),
]
# These run to their own end, at their full size.
EXAMPLES = {
    "gpu": {"coupler": CONFIGS / "silicon_coupler.ini", "patch": CONFIGS / "microstrip_patch.ini"},
    "cpu": {"modes": SCENES / "modes.ini"},
}


class Timing(NamedTuple):
    seconds: float
    stepping_seconds: float
    rate: float  # Gcell/s
    host_bytes: int
    device_bytes: int


def time_command(program: str, job: Job, device: str) -> Timing:
    smaller = (f"params.scale={job.cpu_scale}", f"run.steps={job.cpu_steps}")
    settings = job.settings + (smaller if device == "cpu" else ())
    return time_scene(program, SCENES / f"{job.scene}.ini", device, settings)


def time_scene(program: str, scene: Path, device: str, settings: tuple[str, ...]) -> Timing:
    command = [program, str(scene), "--headless", "--quiet"]
    command += ["--device", device, *(f"--set={setting}" for setting in settings)]
    # Beside the user's own results, since /tmp may be in memory.
    with tempfile.TemporaryDirectory(dir=".") as folder, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        child = subprocess.Popen([*command, "--output", folder], stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            messages.seek(0)
            sys.exit(f"{scene.name} failed:\n{messages.read().decode()}")
        summary = json.loads((Path(folder) / "summary.json").read_text())
    return Timing(
        seconds,
        summary["stepping_seconds"],
        summary["mcells_per_second"] / 1e3,
        usage.ru_maxrss * 1024,
        summary["device_bytes"] if device == "gpu" else 0,
    )


def describe(timing: Timing) -> str:
    on_gpu = f", and {timing.device_bytes / GIB:.2f} on the GPU" if timing.device_bytes else ""
    return (
        f"{timing.rate:8.3f} Gcell/s, {timing.seconds:.2f} s of which {timing.stepping_seconds:.2f}"
        f" stepping, {timing.host_bytes / GIB:.2f} GiB{on_gpu}"
    )


def has_gpu(program: str) -> bool:
    command = [program, str(SCENES / "array.ini"), "--check", "--device", "gpu"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def time_examples(program: str, device: str, words: list[str]) -> None:
    for name, scene in EXAMPLES[device].items():
        if not words or any(word in f"{device} job {name}" for word in words):
            timings = sorted(time_scene(program, scene, device, ()) for _ in range(ROUNDS))
            print(f"{f'{device} job {name}':28}{describe(timings[ROUNDS // 2])}", flush=True)


def main(program: str, words: list[str]) -> None:
    for device in ["gpu", "cpu"] if has_gpu(program) else ["cpu"]:
        rates: dict[str, float] = {}
        for job in JOBS:
            name = f"{device} job {job.name}"
            if words and not any(word in name for word in words):
                continue
            timing = sorted(time_command(program, job, device) for _ in range(ROUNDS))[ROUNDS // 2]
            rates[job.name] = timing.rate
            line = f"{name:28}{describe(timing)}"
            if job.yardstick in rates:
                line += f": {timing.rate / rates[job.yardstick]:.0%} of {job.yardstick}"
            print(line, flush=True)
        time_examples(program, device, words)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
