"""Times the patch example beside openEMS, from start to exit: `against_openems.py FDTD`.

Both take all the cores. An error is the larger of those in the two matched frequencies.
"""

import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
# Hz: from fdtd on cells of a quarter of the size; docs/validation.md compares openEMS's.
CONVERGED = (7.594e9, 18.31e9)
OPENEMS_CELLS = (0.6, 0.4, 0.3)  # mm


def matches(frequencies: NDArray[np.float64], reflections: NDArray[np.float64]) -> list[float]:
    """The least |S11|² near each converged frequency, by a parabola through three rows."""
    found = []
    for near in CONVERGED:
        row = int(np.where(abs(frequencies / near - 1) < 0.05, reflections, np.inf).argmin())
        below, at, above = reflections[row - 1 : row + 2] ** 2
        shift = (below - above) / (2 * (below - 2 * at + above))
        found.append(frequencies[row] + shift * (frequencies[1] - frequencies[0]))
    return found


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def run_fdtd(program: str) -> tuple[float, list[float]]:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        scene = str(HERE.parent / "configs/microstrip_patch.ini")
        seconds = seconds_of([program, scene, "--headless", "--device=cpu", "--output", folder])
        table = np.loadtxt(Path(folder) / "ports.csv", delimiter=",", skiprows=1, usecols=(0, 2))
    return seconds, matches(*table.T)


def run_openems(cell: float) -> tuple[float, list[float]]:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        arguments = [str(cell), str(len(os.sched_getaffinity(0))), folder]
        seconds = seconds_of([sys.executable, str(HERE / "openems_patch.py"), *arguments])
        return seconds, matches(*np.loadtxt(Path(folder) / "s11.txt").T)


def describe(seconds: float, found: list[float]) -> str:
    error = abs(np.divide(found, CONVERGED) - 1).max()
    return f"{seconds:7.1f} s, {found[0] / 1e9:.3f} and {found[1] / 1e9:.3f} GHz, error {error:.2%}"


def main(program: str) -> None:
    if not importlib.util.find_spec("openEMS"):
        print("cpu openems: skipped, as python3-openems is not installed")
        return
    own, found = run_fdtd(program)
    print(f"{'cpu patch':28}{describe(own, found)}", flush=True)
    for cell in OPENEMS_CELLS:
        seconds, found = run_openems(cell)
        name = f"cpu openems {cell} mm"
        print(f"{name:28}{describe(seconds, found)}: fdtd takes {own / seconds:.0%}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
