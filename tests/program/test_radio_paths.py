"""A board with every radio feature gives the same bits on every path."""

import numpy as np
import pytest
from conftest import ROOT
from small_runs import arrays, steps

BOARD = f"""
[domain]
size = 24, 20, 16 mm
cell = 1 mm
pml_cells = 4
[shape board]
type = box
from = -8, -6, -4 mm
to = 8, 6, -2 mm
material = fr4
[shape ground]
type = box
from = -8, -6, -4 mm
to = 8, 6, -4 mm
material = copper
[shape trace]
type = box
from = -5, -1, -2 mm
to = 5, 1, -2 mm
material = copper
[shape whip]
type = wire
points = 3, 0, -2, 3, 0, 2, 0, 3, 4 mm
radius = 0.1 mm
material = copper
[material film]
sheet_resistance = 200 ohm
[shape card]
type = box
center = -6.3, 0, 2 mm
size = 0, 6, 4 mm
material = film
[shape model]
type = mesh
file = {ROOT / "configs/horn.stl"}
unit = 0.04 mm
center = -3, -3, 2 mm
rotate = 20, 0, 30
material = alumina
[shape lump]
type = voxels
file = lump.npy
size = 3, 3, 3 mm
center = 5, -4, 2 mm
[shape load]
type = lumped
from = 5, 0, -4 mm
to = 5, 0, -2 mm
circuit = series
resistance = 20 ohm
inductance = 1 nH
[ports]
frequencies = 6, 8 GHz
[port feed]
type = lumped
from = -5, 0, -4 mm
to = -5, 0, -2 mm
[monitor far]
type = farfield
cut = sphere
angles = 12
frequency = 8 GHz
[monitor heat]
type = field
absorption = on
frequency = 8 GHz
"""


@pytest.mark.parametrize("grid", ["uniform", "graded"])
def test_kernels_parts_and_checkpoints_agree(fdtd, tmp_path, grid):
    np.save(tmp_path / "lump.npy", np.arange(2.0, 10).reshape(2, 2, 2))
    scene = BOARD.replace("[domain]", f"[domain]\ngrid = {grid}")
    wanted = arrays(fdtd(scene, steps(400)).folder / "results.h5")
    fdtd(scene, steps(170), "--set=run.checkpoint=1 h", folder=tmp_path / "halves")
    assert wanted["monitors/heat/absorbed_power"].any()
    for run in (
        fdtd(scene, steps(400), "--kernels=plain"),
        fdtd(scene, steps(400), "--parts=3"),
        fdtd(scene, steps(400), "--resume", folder=tmp_path / "halves"),
    ):
        for name, values in arrays(run.folder / "results.h5").items():
            np.testing.assert_array_equal(values, wanted[name], name)
