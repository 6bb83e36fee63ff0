"""Sheets of no thickness, of metal or resistive, and films that act as sheets."""

import numpy as np
import pytest
from scenes import mm, section

C, ETA = 299792458.0, 376.730313
CELL = 1.0  # mm
# The kind of run, and the axis across the sheet.
RUNS = [("tm", 0), ("te", 1), ("both", 0), ("both", 2)]


def along(axis, value, rest, count):
    return mm([value if k == axis else rest for k in range(count)])


def stack(polarization, axis, sheet, at, wall="pml", thickness=0, **domain):
    """A plane wave along an axis, on a sheet. The domain ends at 20 mm."""
    count = 3 if polarization == "both" else 2
    domain |= {f"boundary_{name}": "periodic" for name in "xyz"[:count]}
    domain[f"boundary_{'xyz'[axis]}"] = f"pml, {wall}"
    domain |= {} if count == 3 else {"polarization": polarization}
    place = {"center": along(axis, at, 0, count), "size": along(axis, thickness, 99, count)}
    return (
        section("domain", size=along(axis, 40, 2, count), cell=mm(CELL), **domain)
        + section("shape sheet", type="box", material=sheet, **place)
        + section("source wave", type="plane", band="4, 8 GHz", direction="+" + "xyz"[axis])
        + section("monitor rt", type="transmission", count=3)
    )


def cavity(polarization, axis, at, side, later=""):
    """A closed box that a metal sheet divides, with a source and a monitor on one side."""
    count = 3 if polarization == "both" else 2
    spot = along(axis, side * 4.3, 0.7, count)
    keys = {} if count == 3 else {"polarization": polarization}
    field = {"tm": "ez", "te": "hz", "both": "ey"}[polarization]
    place = {"center": along(axis, at, 0, count), "size": along(axis, 0, 99, count)}
    size = along(axis, 24, 10, count) if count == 2 else mm(np.roll([24, 10, 10], axis) * [1, 0.4, 1])
    return (
        section("domain", size=size, cell=mm(CELL), boundary="pec", **keys)
        + section("run", time="2 ns")
        + section("shape sheet", type="box", material="pec", **place)
        + later
        + section("source kick", type="point", position=spot, component=field, band="10, 22 GHz")
        + section("monitor modes", type="resonance", position=spot, component=field)
        + section("monitor behind", type="probe", position=along(axis, -side * 4, 0.7, count))
    )


@pytest.mark.parametrize(("polarization", "axis"), RUNS)
@pytest.mark.parametrize("side", [-1, 1])
def test_both_faces_of_a_metal_sheet_lie_where_it_is(fdtd, polarization, axis, side):
    errors = []
    for at in (0, 0.01, 0.3, 0.49, 0.51):
        run = fdtd(cavity(polarization, axis, at, side))
        exact = C / 2e-3 * np.hypot(1 / (12 - side * at), 1 / 10)
        found = run.table("modes")["frequency_hz"]
        errors.append(found[abs(found - exact).argmin()] / exact - 1)
        assert "sheet" not in run.stderr
        assert not any(v.any() for name, v in run.table("behind").items() if name[0] in "eh")
    # Half a cell moves the resonance by 1.7%.
    assert np.ptp(errors) < 2.5e-3 and abs(errors[0]) < 3e-3


@pytest.mark.parametrize("grid", ["uniform", "graded"])
def test_a_later_board_that_touches_a_sheet_leaves_it_whole(fdtd, grid):
    board = section("material board", epsilon=2) + section(
        "shape board", type="layer", to="0.3 mm", material="board"
    )
    run = fdtd(cavity("both", 2, 0.3, 1, board), f"--set=domain.grid={grid}")
    exact = C / 2e-3 * np.hypot(1 / 11.7, 1 / 10)
    assert abs(run.table("modes")["frequency_hz"] / exact - 1).min() < 5e-3
    assert not run.table("behind")["ey"].any()


def test_a_hole_of_no_thickness_opens_a_sheet(fdtd):
    hole = section("shape hole", type="circle", radius="1.8 mm", height=0, material="air")
    opened = fdtd(cavity("both", 2, 0.3, 1, hole + "center = 0, 0, 0.3 mm\n"))
    assert opened.table("behind")["ey"].any() and "hole" not in opened.stderr
    missed = fdtd(cavity("both", 2, 0.3, 1, hole + "center = 0, 0, 3 mm\n"))
    assert "'hole' has no thickness and cuts no earlier sheet" in missed.stderr


def test_a_box_may_lack_only_one_length(fdtd):
    run = fdtd(cavity("both", 2, 0, 1), "--set=shape.sheet.size=0, 5, 0 mm", status=2)
    assert "no length along x and none along z" in run.stderr
