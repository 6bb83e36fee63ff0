"""Pictures, files, checkpoints and sweeps on cells that are not equal squares."""

from xml.etree import ElementTree

import exact
import h5py
import numpy as np
import pytest
from PIL import Image
from small_runs import arrays, contents, frames, steps

PLANE = """
[params]
x = 0.2 m
[domain]
size = 1, 1 m
cell = 20 mm
pml_cells = 8
[source s]
type = point
position = -0.21, -0.13 m
frequency = 600 MHz
[view]
size = 200, 200
overlay = off
"""
VOLUME = (
    PLANE.replace("1, 1 m", "1, 1, 1 m")
    .replace("20 mm\npml_cells = 8", "50 mm\nboundary = pec")
    .replace("-0.13 m", "-0.13, 0.1 m")
    .replace("600 MHz", "300 MHz")
)
FINE = "[refine strip]\ncenter = x, 0.1 m\nsize = 40, 40 mm\ncell = 5 mm\n"
FINEST = "[refine strip]\ncenter = x, 0.1 m\nsize = 20, 20 mm\ncell = 0.2 mm\n"
FINE_VOLUME = "[refine strip]\ncenter = x, 0.1, -0.2 m\nsize = 50, 50, 50 mm\ncell = 15 mm\n"
GLASS = "[material m]\nepsilon = 2\n[shape body]\nmaterial = m\n"
DISC = GLASS + "type = circle\ncenter = 0.15, 0.05 m\nradius = 0.25 m\n"
BALL = GLASS + "type = sphere\ncenter = 0.15, 0.05, -0.1 m\nradius = 0.3 m\n"
MAP = "[monitor map]\ntype = field\n"
PROBE = "[monitor p]\ntype = probe\nposition = 0, 0\n"


def frame(fdtd, scene, *settings):
    return frames(fdtd(scene, "--frames=1", *(f"--set={text}" for text in settings)).folder)[0]


def assert_disc(fdtd, scene, middle, radius, *settings):
    """ε is 2 within it. Pixels are 5 mm wide."""
    materials = ("run.steps=1", "view.field=epsilon", "view.colormap=gray", "view.range=2")
    shades = frame(fdtd, scene, *materials, *settings)[..., 0]
    outside = np.median(shades[shades > 64])
    fill = np.clip((shades - outside) / (255 - outside), 0, 1)
    x, y = np.meshgrid(np.linspace(-0.4975, 0.4975, 200), np.linspace(0.4975, -0.4975, 200))
    found = [np.average(axis, weights=fill) for axis in (x, y)]
    assert found == pytest.approx(middle, abs=0.004)
    for axis, mean in zip((x, y), found):
        spread = np.sqrt(np.average((axis - mean) ** 2, weights=fill))
        assert 2 * spread == pytest.approx(radius, rel=0.04)


@pytest.mark.parametrize(
    "grid, setting, middle",
    [
        (FINEST, "view.reduce=mean", (0.15, 0.05)),
        (FINEST, "view.rotate=90", (-0.05, 0.15)),
        (FINE, "view.coarsen=2", (0.15, 0.05)),
        ("", "domain.cell=20,4 mm", (0.15, 0.05)),
    ],
    ids=["graded", "turned", "coarsened", "oblong"],
)
def test_a_disc_is_round_and_in_its_place(fdtd, grid, setting, middle):
    assert_disc(fdtd, PLANE + DISC + grid, middle, 0.25, setting)


@pytest.mark.parametrize(
    "cut, middle", [("x, 0.27 m", (0.05, -0.1)), ("y, -0.07 m", (0.15, -0.1))], ids="xy"
)
def test_a_slice_of_a_ball_is_round_and_in_its_place(fdtd, cut, middle):
    radius = np.sqrt(0.3**2 - 0.12**2)
    assert_disc(fdtd, VOLUME + BALL + FINE_VOLUME, middle, radius, f"view.slice={cut}")


def test_fine_cells_count_by_their_width_in_a_pixel(fdtd):
    """A film of a fifth of a pixel holds most of that pixel's cells."""
    film = GLASS + "type = box\ncenter = 0.2025 m, 0\nsize = 1 mm, 2 m\n"
    fine = "[refine film]\nshape = body\ncell = 0.05, 20 mm\n"
    materials = ("run.steps=1", "view.field=epsilon", "view.colormap=gray", "view.range=2")
    row = frame(fdtd, PLANE + film + fine, *materials)[100, :, 0]
    assert row.argmax() == 140
    assert (row - row[0]).sum() / (255 - row[0]) == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("polarization, field", [("tm", "hy"), ("te", "hz")])
def test_a_wave_looks_as_it_does_on_a_uniform_grid(fdtd, polarization, field):
    settings = (f"domain.polarization={polarization}", f"view.field={field}", "run.time=4 ns")
    settings += (
        "view.colormap=gray",
        "view.rotate=30",
        f"view.range={2 if field == 'hy' else 0.01}",
    )
    uniform, graded = (frame(fdtd, PLANE + grid, *settings) for grid in ("", FINE))
    assert abs(graded - uniform).mean() < 0.05 * abs(uniform - np.rot90(uniform)).mean()


def test_a_map_s_coordinates_give_the_field_of_a_wire(fdtd):
    run = fdtd(PLANE + FINE + MAP, "--set=output.snapshots=1", "--set=run.time=30 ns")
    places, (ez,) = run.field_map("map", "ez")
    distance = abs(places - (-0.21 - 0.13j))
    far = distance > 0.1
    assert abs(ez[far] / exact.electric_wire(600e6, distance[far]) - 1).max() < 0.04

    stored = arrays(run.folder / "results.h5")
    for axis, cells, (least, most) in zip("xy", run.summary["cells"], run.summary["cell_ranges_m"]):
        lines = stored[f"grid/{axis}_m"]
        assert (lines[0], lines[-1], len(lines)) == pytest.approx((-0.5, 0.5, cells - 16 + 1))
        assert (least, most) == pytest.approx((min(np.diff(lines)), max(np.diff(lines))))
        assert run.summary["cell_m"] <= least < most / 3 and most <= run.summary["largest_cell_m"]
        assert stored[f"snapshots/ez/{axis}_m"] == pytest.approx(lines)
    assert stored["snapshots/hx/y_m"] == pytest.approx((lines[1:] + lines[:-1]) / 2)

    # The peak of |Ez| in the plot's right half, within the dark square of the map.
    plot = np.asarray(Image.open(run.folder / "map.png").convert("RGB")).astype(int)[:, 800:]
    is_map = np.ptp(plot, axis=2) > 30
    columns, rows = (np.nonzero(is_map.sum(axis=axis) > 400)[0] for axis in (0, 1))
    square = plot[rows[0] :, columns[0] :][: len(rows), : len(rows)].sum(axis=2)
    y, x = np.mean(np.nonzero(square == square.max()), axis=1) / len(rows)
    assert (x - 0.5, 0.5 - y) == pytest.approx((-0.21, -0.13), abs=0.015)


def test_xdmf_lists_the_coordinates_of_a_graded_grid(fdtd):
    run = fdtd(VOLUME + FINE_VOLUME + MAP, steps(4), "--set=output.snapshots=1")
    stored = arrays(run.folder / "results.h5")
    lines = [stored[f"grid/{axis}_m"] for axis in "xyz"]
    centres = [(axis[1:] + axis[:-1]) / 2 for axis in lines]
    for name, wanted in (("results", centres), ("map", lines)):
        grid = ElementTree.parse(run.folder / f"{name}.xdmf").find("Domain/Grid/Grid")
        extents = " ".join(str(len(axis)) for axis in reversed(wanted))
        assert grid.find("Topology").attrib == {"TopologyType": "3DRectMesh", "Dimensions": extents}
        assert grid.find("Geometry").get("GeometryType") == "VXVYVZ"
        for item, axis in zip(grid.find("Geometry"), wanted, strict=True):
            assert stored[item.text.removeprefix("results.h5:/")] == pytest.approx(axis)
            assert int(item.get("Dimensions")) == len(axis)


def geometry(fdtd, scene, *flags):
    picture = Image.open(fdtd(scene, "--check", *flags).folder / "geometry.png")
    return np.asarray(picture.convert("RGB")).astype(int)


def test_the_check_draws_the_lines_and_shades_the_finest(fdtd):
    lines = arrays(fdtd(PLANE + FINEST, steps(1)).folder / "results.h5")["grid/x_m"]
    row = np.median(geometry(fdtd, PLANE + FINEST)[600:800, :, 0], axis=0)
    left, right = np.nonzero(row < 250)[0][[0, -1]] + (1, 0)
    columns = left + (lines + 0.5) * (right - left)
    wide = np.diff(columns) > 8
    middles = (columns[1:] + columns[:-1]) / 2
    paper = row[middles[wide].astype(int)]
    assert wide.sum() > 40 and np.ptp(paper) == 0
    assert all(row[round(at) - 2 : round(at) + 2].min() < paper[0] - 10 for at in columns[1:-1])
    assert row[round(left + 0.7 * (right - left))] < paper[0] - 35


def test_the_check_cuts_a_volume_across_each_axis(fdtd):
    picture = geometry(fdtd, VOLUME + BALL + FINE_VOLUME)
    glass = (picture[..., 2] - picture[..., 0] > 40)[:, :1450]
    edges = np.diff(glass.any(axis=0).astype(int)).nonzero()[0].reshape(-1, 2)
    diameters = np.diff(edges)[:3, 0]
    radii = np.sqrt(0.3**2 - np.array([0.1, 0.05, 0.15]) ** 2)
    assert diameters / diameters[0] == pytest.approx(radii / radii[0], rel=0.015)


def test_a_run_goes_on_bit_for_bit_but_not_on_other_lines(fdtd):
    scene = PLANE + FINE + PROBE + "[run]\ncheckpoint = 1 h\n[output]\nframe_every = 20\n"
    scene = scene.replace("overlay", "range = 500 V/m\noverlay")
    folder = fdtd(scene, steps(40), own_frames=True).folder
    path = folder / "checkpoint.h5"
    stored = path.read_bytes()

    def move_a_line(file):
        file["grid/y_m"][20] += 1e-5

    for change in (move_a_line, lambda file: file.pop("grid")):
        with h5py.File(path, "r+") as file:
            change(file)
        run = fdtd(scene, steps(80), "--resume", folder=folder, own_frames=True, status=2)
        assert "the checkpoint's grid has other lines" in run.stderr
        path.write_bytes(stored)
    fdtd(scene, steps(80), "--resume", folder=folder, own_frames=True)
    assert contents(folder) == contents(fdtd(scene, steps(80), own_frames=True).folder)


def test_each_run_of_a_sweep_keeps_its_own_grid(fdtd):
    scene = PLANE + FINE + MAP + PROBE + "[run]\nsteps = 200\ncheckpoint = 1 h\n"
    sweep = "[sweep]\nparameter = x\nvalues = 0.2, -0.33 m\n"
    folder = fdtd(scene + sweep, "--set=sweep.values=0.2 m").folder
    resumed = fdtd(scene + sweep, "--resume", "--frames=2", folder=folder)
    assert "has 1 of the 2 runs" in resumed.stderr and len(frames(folder)) == 2
    swept = arrays(folder / "results.h5")
    for run, x in enumerate((0.2, -0.33)):
        alone = arrays(fdtd(scene, f"--set=params.x={x} m").folder / "results.h5")
        for name in ("x_m", "y_m", "ez"):
            assert (swept[f"monitors/map/{run:06}/{name}"] == alone[f"monitors/map/{name}"]).all()
        rows = swept["monitors/p/x"] == x
        assert (swept["monitors/p/ez"][rows] == alone["monitors/p/ez"]).all()
