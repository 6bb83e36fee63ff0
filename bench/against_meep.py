"""Times Meep and fdtd back to back on one core, on scenes/cylinder.ini and scenes/sphere.ini.

Meep computes in double precision. Its figure is its fastest step, on fields that are mostly zero.
The two take turns, and each keeps its best round, since a shared machine's speed comes and goes.
"""

import importlib.util
import re
import subprocess
import sys
import time
from collections.abc import Callable

PML_CELLS = 16
CELLS_A_WAVELENGTH = 62
TIMED_STEPS = 10
ROUNDS = 3


def meep_timer(cells: int, axes: int) -> Callable[[], float]:
    """Sets up a scene, and gives a function that measures its cell updates a second."""
    import meep as mp

    mp.verbosity(0)
    side = cells + 2 * PML_CELLS
    glass = mp.Medium(index=1.5)
    body = (
        mp.Sphere(cells / 4, material=glass)
        if axes == 3
        else mp.Cylinder(cells / 4, material=glass)
    )
    pulse = mp.GaussianSource(1 / CELLS_A_WAVELENGTH, fwidth=0.2 / CELLS_A_WAVELENGTH)
    simulation = mp.Simulation(
        cell_size=mp.Vector3(*[side] * axes),
        resolution=1,
        geometry=[body],
        boundary_layers=[mp.PML(PML_CELLS)],
        sources=[mp.Source(pulse, mp.Ez, mp.Vector3(-0.4 * cells))],
        eps_averaging=False,
    )
    simulation.init_sim()

    def step_rate() -> float:
        start = time.perf_counter()
        simulation.fields.step()
        return float(side**axes) / (time.perf_counter() - start)

    return lambda: max(step_rate() for _ in range(TIMED_STEPS))


def our_rate(bench: str, row: str) -> float:
    output = subprocess.run([bench, row], check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"([\d.]+) Gcell/s", output)[0]) * 1e9


def main() -> None:
    if importlib.util.find_spec("meep") is None:
        print("Meep is not installed (Debian: python3-meep), so it is not compared.")
        return
    for row, cells, axes in [("core plane", 2048, 2), ("core volume", 160, 3)]:
        meep_rate = meep_timer(cells, axes)
        rounds = [(our_rate(sys.argv[1], row), meep_rate()) for _ in range(ROUNDS)]
        ours, theirs = (max(rates) for rates in zip(*rounds))
        print(f"{row:14}{ours / 1e9:8.3f} Gcell/s: {ours / theirs:.1f} x Meep ({theirs / 1e9:.4f})")


if __name__ == "__main__":
    main()
