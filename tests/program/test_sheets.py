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
    size = (
        along(axis, 24, 10, count) if count == 2 else mm(np.roll([24, 10, 10], axis) * [1, 0.4, 1])
    )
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
    for at in (0, 0.01, 0.49, 0.51):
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


def sheet_on_line(frequency, resistance, depth=None):
    """r and t of a sheet in vacuum, or `depth` mm before a metal wall."""
    behind = 1 if depth is None else 1j / np.tan(2e-3 * np.pi * frequency * depth / C)
    amplitude = 2 / (1 + ETA / resistance + behind) + 0 * frequency
    return abs(amplitude - 1) ** 2, abs(amplitude) ** 2


@pytest.mark.parametrize(("polarization", "axis"), RUNS)
@pytest.mark.parametrize(("resistance", "bound"), [(20, 0.004), (377, 0.015)])
def test_a_resistive_sheet_lies_where_it_is(fdtd, polarization, axis, resistance, bound):
    film = section("material film", sheet_resistance=f"{resistance} ohm")
    for at in (4, 4.2, 4.5, 4.7):
        run = fdtd(film + stack(polarization, axis, "film", at, wall="pec"))
        table = run.table("rt")
        r, _ = sheet_on_line(table["frequency_hz"], resistance, 20 - at)
        assert table["r"] == pytest.approx(r, abs=bound)
        assert run.summary["warnings"] == []


@pytest.mark.parametrize(("polarization", "axis"), RUNS)
@pytest.mark.parametrize("grid", ["uniform", "graded"])
def test_a_film_thinner_than_its_skin_depth_is_a_resistive_sheet(fdtd, polarization, axis, grid):
    oxide = section("material oxide", conductivity="1e6 S/m")
    run = fdtd(oxide + stack(polarization, axis, "oxide", 0.37, thickness=20e-6, grid=grid))
    table = run.table("rt")
    r, t = sheet_on_line(table["frequency_hz"], 50)
    assert table["r"] == pytest.approx(r, abs=0.01 if grid == "uniform" else 0.003)
    assert table["t"] == pytest.approx(t, abs=1e-3)
    assert "resistive sheet of 50 Ω" in run.stderr and run.summary["warnings"] == []


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("rise", [1, 2])
def test_slanted_sheets_have_their_resistance(fdtd, polarization, rise):
    """A fine zigzag is longer than a flat sheet: in parallel for TM, and in series for TE."""
    angle, stretch = np.degrees(np.arctan(rise)), np.hypot(1, rise) / rise
    scene = section("domain", size=mm([60, 16]), cell=mm(CELL), boundary_y="periodic")
    scene += f"polarization = {polarization}\n" + section(
        "material film", sheet_resistance="200 ohm"
    )
    for name, sign in (("up", 1), ("down", -1)):
        place = {"center": mm([0.3, 4 * sign + 0.2]), "size": mm([8 * stretch, 0])}
        scene += section(f"shape {name}", type="box", angle=sign * angle, material="film", **place)
    run = fdtd(
        scene
        + section("source wave", type="plane", band="0.2, 0.6 GHz")
        + section("monitor rt", type="transmission", count=3)
    )
    r, t = sheet_on_line(0, 200 * (stretch if polarization == "te" else 1 / stretch))
    assert run.table("rt")["r"] == pytest.approx([r] * 3, abs=0.025)
    assert run.table("rt")["t"] == pytest.approx([t] * 3, abs=0.025)


@pytest.mark.parametrize("height", [0, 0.3])
def test_a_strip_between_two_pads_is_a_resistor(fdtd, height):
    def sheet(name, material, left, right, width):
        corners = {"from_": mm([left, -width / 2, height]), "to": mm([right, width / 2, height])}
        return section(f"shape {name}", type="box", material=material, **corners)

    run = fdtd(
        section("domain", size=mm([16, 8, 6]), cell=mm(CELL), boundary="pec")
        + section("material film", sheet_resistance="40 ohm")
        + sheet("near", "pec", -7, -3.3, 5)
        + sheet("strip", "film", -3.3, 2.6, 3.5)
        + sheet("far", "pec", 2.6, 8, 5)
        + section("ports", frequencies="100, 200 MHz")
        + section("port feed", type="lumped", from_=mm([-8, 0, height]), to=mm([-7, 0, height]))
    )
    assert run.table("feed")["resistance"][0] == pytest.approx(40 * 5.9 / 3.5, rel=0.02)


def test_a_sheet_resistance_needs_a_sheet(fdtd):
    film = section("material film", sheet_resistance="50 ohm")
    run = fdtd(film + stack("tm", 0, "film", 0, thickness=1), status=2)
    assert "'sheet' must have no thickness" in run.stderr


@pytest.mark.parametrize(
    ("polarization", "angle"), [("tm", 17), ("tm", 45), ("te", 30), ("both", 25)]
)
def test_a_box_of_slanted_sheets_has_its_size(fdtd, polarization, angle):
    """In 3-D it is turned about x. Walls of the thickness that is painted would be 7% off."""
    solid = polarization == "both"

    def turned(u, v):
        place = complex(u, v) * np.exp(1j * np.radians(angle)) + 0.2 + 0.1j
        return mm([0] * solid + [place.real, place.imag])

    keys = {} if solid else {"polarization": polarization}
    scene = section(
        "domain", size=mm([2] * solid + [36, 36]), cell=mm(CELL), boundary="pec", **keys
    )
    turn = {"rotate": f"{angle}, 0, 0"} if solid else {"angle": angle}
    for n, (u, v) in enumerate([(10, 0), (-10, 0), (0, 9), (0, -9)]):
        size = mm([9] * solid + ([0, 20] if u else [22, 0]))
        scene += section(
            f"shape s{n}", type="box", center=turned(u, v), size=size, material="pec", **turn
        )
    spot = {
        "position": turned(4, 2),
        "component": {"tm": "ez", "te": "hz", "both": "ex"}[polarization],
    }
    run = fdtd(
        scene
        + section("run", time="4 ns")
        + section("source kick", type="point", band="6, 13 GHz", **spot)
        + section("monitor modes", type="resonance", **spot)
    )
    exact = C / 2e-3 * (1 / 20 if polarization == "te" else np.hypot(1 / 20, 1 / 18))
    assert run.table("modes")["frequency_hz"].min() == pytest.approx(
        exact, rel=0.025 if polarization == "te" else 0.01
    )
    assert run.summary["warnings"] == []


def test_a_strip_keeps_its_resonance_as_its_ends_move_through_a_cell(fdtd):
    """Graded grids with cells of 1 and 0.5 mm give 8.66 and 8.68 GHz."""
    spot = {"position": "9, 0.3, 1.5 mm", "component": "ex"}
    for shift in (0, 0.2, 0.5):
        run = fdtd(
            section("domain", size=mm([28, 16, 10]), cell=mm(CELL), boundary="pec")
            + section("run", time="3 ns")
            + section("shape strip", type="box", size=mm([14, 5, 0]), material="pec")
            + f"center = {shift}, 0, 0 mm\n"
            + section("source kick", type="point", band="6, 13 GHz", **spot)
            + section("monitor modes", type="resonance", **spot)
        )
        assert run.table("modes")["frequency_hz"].min() == pytest.approx(8.68e9, rel=0.008)
