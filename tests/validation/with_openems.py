"""Compares the patch example's whole curve with openEMS's: `with_openems.py FDTD`."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
OPENEMS_CELL = "0.4"  # mm
# The dips are steep, so a shift of 0.1% in frequency moves |S11| by 0.03.
LARGEST, MEAN = 0.1, 0.02


def main(program):
    if not importlib.util.find_spec("openEMS"):
        print("openEMS: skipped, as python3-openems is not installed")
        return
    with tempfile.TemporaryDirectory() as folder:
        own = [program, ROOT / "configs/microstrip_patch.ini", "--headless", "--output", folder]
        peer = [sys.executable, ROOT / "bench/openems_patch.py", OPENEMS_CELL]
        for command in (own, [*peer, str(os.cpu_count()), folder]):
            subprocess.run(command, check=True, capture_output=True)
        found = np.genfromtxt(Path(folder) / "ports.csv", delimiter=",", names=True)["s11_abs"]
        errors = abs(found - np.loadtxt(Path(folder) / "s11.txt")[:, 1])
    print(
        f"|S11| against openEMS: at most {errors.max():.2g} (bound {LARGEST}),"
        f" on average {errors.mean():.2g} (bound {MEAN})"
    )
    sys.exit(not (errors.max() <= LARGEST and errors.mean() <= MEAN))


if __name__ == "__main__":
    main(sys.argv[1])
