"""The patch of configs/microstrip_patch.ini in openEMS: `openems_patch.py CELL_MM THREADS FOLDER`.

It writes the frequencies and |S11| to FOLDER/s11.txt. The mesh follows openEMS's tutorials: the
rule of thirds at the metal's edges on cells of half the size, and a growth of 1.3.
"""

import sys
from pathlib import Path

import numpy as np
from CSXCAD import ContinuousStructure
from CSXCAD.SmoothMeshLines import SmoothMeshLines
from openEMS import openEMS

# Debian's openEMS still uses these two names.
np.float, np.int = float, int  # type: ignore[attr-defined]  # noqa: NPY001

HEIGHT, PML_CELLS = 0.794, 8
FREQUENCIES = np.linspace(5e9, 20e9, 751)


def thirds(edge: float, outwards: int, cell: float) -> list[float]:
    return [edge - outwards * cell / 3, edge + outwards * 2 * cell / 3]


def mesh_lines(cell: float) -> dict[str, list[float]]:
    """The PML lies outside the example's domain."""
    edge, layer = cell / 2, PML_CELLS * cell
    sides = [(-6.225, -1), (6.225, 1), (-4.135, -1), (-1.675, 1)]
    board = list(np.linspace(0, HEIGHT, round(HEIGHT / (0.375 * cell)) + 1))
    return {
        "x": [-12 - layer, 12 + layer, *(x for side in sides for x in thirds(*side, edge))],
        "y": [-14 - layer, 22 + layer, *thirds(0, -1, edge), *thirds(16, 1, edge)],
        "z": [*board, 5 + layer],
    }


def main(cell: float, threads: int, folder: Path) -> None:
    solver, scene = openEMS(EndCriteria=1e-5), ContinuousStructure()
    solver.SetCSX(scene)
    solver.SetGaussExcite(12.5e9, 7.5e9)
    solver.SetBoundaryCond(["PML_8"] * 4 + ["PEC", "PML_8"])
    grid = scene.GetGrid()
    grid.SetDeltaUnit(1e-3)
    for axis, lines in mesh_lines(cell).items():
        grid.SetLines(axis, SmoothMeshLines(lines, cell, 1.3))
    scene.AddMaterial("board", epsilon=2.2).AddBox([-99, -99, 0], [99, 99, HEIGHT])
    metal = scene.AddMetal("metal")
    metal.AddBox([-6.225, 0, HEIGHT], [6.225, 16, HEIGHT], priority=10)
    start = -14 - PML_CELLS * cell
    shifts = {"FeedShift": -13 - start, "MeasPlaneShift": -7 - start}
    corners = [-4.135, start, HEIGHT], [-1.675, 0, 0]
    port = solver.AddMSLPort(1, metal, *corners, "y", "z", excite=-1, priority=10, **shifts)
    solver.Run(str(folder / "run"), numThreads=threads)
    port.CalcPort(str(folder / "run"), FREQUENCIES)
    np.savetxt(folder / "s11.txt", np.c_[FREQUENCIES, abs(port.uf_ref / port.uf_inc)])


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]).resolve())
