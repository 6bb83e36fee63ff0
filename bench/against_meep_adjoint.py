"""Times one gradient beside Meep's adjoint solver, on one core each.

The scene is a 2-D splitter with a grey design, at four wavelengths and on equal cells. Each solver
stops by its own default rule. The two gradients are compared pixel by pixel.
"""

import contextlib
import importlib.util
import io
import time
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import libfdtd as fd
import numpy as np
from libfdtd import um

SIZE, DESIGN, PORT, OFFSET, WIDTH = (4.4, 3.6), 3.0, 1.9, 0.8, 0.4  # µm
CELL, PML = 0.025, 0.4
# One for each of the design's sites. Meep takes those on its frame whole, so ours is a cell larger.
PIXELS = round(DESIGN / CELL) + 1
CLADDING, CORE = 1.444, 2.85
WAVELENGTHS = np.array([1.3, 1.32, 1.54, 1.56])
ROUNDS = 2

# Gives the objective, and its gradient as [x, y].
Gradient = Callable[[], tuple[float, Any]]


def our_scene() -> fd.Scene:
    return fd.Scene(
        fd.Domain(size=SIZE * um, cell=CELL * um, pml_cells=round(PML / CELL), background="oxide"),
        fd.Material("oxide", index=CLADDING),
        fd.Material("slab", index=CORE),
        fd.Rectangle("input", center=(-3, 0) * um, size=(6, WIDTH) * um, material="slab"),
        fd.Rectangle("output", center=(3, OFFSET) * um, size=(6, WIDTH) * um, material="slab"),
        fd.Design(
            "grey",
            size=(PIXELS * CELL, PIXELS * CELL) * um,
            pixel=CELL * um,
            materials="oxide, slab",
        ),
        fd.Ports(frequencies=WAVELENGTHS * um, excite="in"),
        fd.ModePort("in", from_=(-PORT, -0.8) * um, to=(-PORT, 0.8) * um, direction="-x"),
        fd.ModePort("out", from_=(PORT, 0) * um, to=(PORT, 1.6) * um, direction="+x"),
    )


def passed(results: Any) -> float:
    return float(np.mean(abs(results["ports"]["s21"]) ** 2))


def our_gradient() -> Gradient:
    problem = fd.DesignProblem(our_scene(), device="cpu", threads=1)
    return lambda: problem.value_and_gradient(passed, problem.densities)


def our_forward_run() -> tuple[float, None]:
    with fd.Simulation(our_scene(), device="cpu", threads=1) as simulation:
        simulation.finish(progress=False)
        return passed(simulation.results()), None


def meep_problem() -> Any:
    import meep as mp
    import meep.adjoint as mpa

    mp.verbosity(0)
    core, cladding = mp.Medium(index=CORE), mp.Medium(index=CLADDING)
    grid = mp.MaterialGrid(mp.Vector3(PIXELS, PIXELS), cladding, core, do_averaging=False)
    square, line = mp.Vector3(DESIGN, DESIGN), mp.Vector3(0, 1.6)
    pulse = mp.GaussianSource(1 / 1.42, fwidth=0.25)
    simulation = mp.Simulation(
        cell_size=mp.Vector3(SIZE[0] + 2 * PML, SIZE[1] + 2 * PML),
        resolution=1 / CELL,
        boundary_layers=[mp.PML(PML)],
        default_material=cladding,
        geometry=[
            mp.Block(mp.Vector3(6, WIDTH), center=mp.Vector3(-3), material=core),
            mp.Block(mp.Vector3(6, WIDTH), center=mp.Vector3(3, OFFSET), material=core),
            mp.Block(square, material=grid),
        ],
        sources=[
            mp.EigenModeSource(pulse, mp.Vector3(-PORT - 0.2), size=line, eig_parity=mp.ODD_Z)
        ],
    )
    waves = [
        mpa.EigenmodeCoefficient(simulation, mp.Volume(place, line), 1, eig_parity=mp.ODD_Z)
        for place in (mp.Vector3(-PORT), mp.Vector3(PORT, OFFSET))
    ]
    return mpa.OptimizationProblem(
        simulation,
        lambda entering, leaving: (abs(leaving / entering) ** 2).mean(),
        waves,
        [mpa.DesignRegion(grid, volume=mp.Volume(size=square))],
        frequencies=1 / WAVELENGTHS,
    )


def meep_gradient() -> Gradient:
    problem = meep_problem()

    def evaluate() -> tuple[float, Any]:
        with contextlib.redirect_stdout(io.StringIO()):
            value, by_frequency = problem([np.full(PIXELS**2, 0.5)])
        return float(value), by_frequency.sum(axis=1).reshape(PIXELS, PIXELS)

    return evaluate


def timed(solver: Gradient) -> tuple[float, float, Any]:
    start = time.perf_counter()
    value, gradient = solver()
    return time.perf_counter() - start, value, gradient


def main() -> None:
    solvers: dict[str, Gradient] = {"forward run": our_forward_run, "gradient": our_gradient()}
    if all(importlib.util.find_spec(name) for name in ("meep", "autograd")):
        solvers["Meep's gradient"] = meep_gradient()
    else:
        print("Meep's adjoint solver is not installed (Debian: python3-meep; PyPI: autograd).")
    rounds = [[timed(solver) for solver in solvers.values()] for _ in range(ROUNDS)]
    best = [min(own, key=itemgetter(0)) for own in zip(*rounds)]
    for name, (seconds, value, _) in zip(solvers, best):
        runs = seconds / best[0][0]
        print(f"{name:16}{seconds:7.2f} s, {runs:5.1f} forward runs; |S21|² {value:.4f}")
    if len(best) == 3:
        (ours, _, own), (theirs, _, other) = best[1:]
        difference = np.linalg.norm(own - other) / np.linalg.norm(own)
        print(f"{theirs / ours:.0f} x Meep; the two gradients differ by {difference:.0%}")


if __name__ == "__main__":
    main()
