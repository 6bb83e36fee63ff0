"""GDSII layouts and slanted sidewalls in whole runs."""

import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from split_runs import KEEP, assert_same_run

SAMPLES = Path(__file__).resolve().parents[1] / "data/layouts"


def write_gds(path, polygons, refers_to=b""):
    """One cell with these polygons, in nm, on layer 1/0."""

    def record(kind, data=b""):
        return struct.pack(">HH", len(data) + 4, kind) + data

    def points(values):
        return record(0x1003, np.array(values, ">i4").tobytes()) + record(0x1100)

    units = bytes.fromhex("3e4189374bc6a7f0 3944b82fa09b5a54")
    cell = [record(0x0800) + record(0x0D02, b"\0\1") + points(one) for one in polygons]
    cell += [record(0x0A00) + record(0x1206, refers_to) + points([0, 0])] * bool(refers_to)
    head = record(0x0002, b"\2X") + record(0x0305, units) + record(0x0502) + record(0x0606, b"ab")
    path.write_bytes(head + b"".join(cell) + record(0x0700) + record(0x0400))


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def scene(domain, shape, z=""):
    return f"""
        [domain]
        cell = 50 nm
        pml_cells = 6
        {domain}
        [material core]
        index = 2
        [shape a]
        material = core
        {shape}
        [source s]
        type = point
        position = -200, 0{z} nm
        component = ey
        band = 1.5, 2.5 um
        [monitor p]
        type = probe
        position = 310, 120{z} nm
        [run]
        steps = 150
    """


PLANE, VOLUME = "size = 1.2, 1 um\npolarization = te", "size = 1.2, 1, 0.6 um"
LAYOUT = "type = layout\nfile = a.gds\nlayer = 1/0\n"
SLANTED = "height = 230 nm\nsidewall = 70\n"
# A taper that ends on the domain's edges, whole and in pieces that abut, overlap or miss by 1 nm.
WHOLE = "type = polygon\npoints = -600, -110, 0, -110, 600, -260, 600, 260, 0, 110, -600, 110 nm\n"
PIECES = [
    box(-600, -110, -333, 110),
    box(-332, -110, -100, 110),
    box(-150, -110, 0, 110)[::-1],
    [(0, -110), (600, -260), (600, 37), (0, 11)],
    [(0, 11), (600, 37), (600, 260), (0, 110)],
]


def assert_same_signal(run, expected, within=1e-5):
    found, wanted = run.table("p")["ey"], expected.table("p")["ey"]
    assert found == pytest.approx(wanted, abs=within * abs(wanted).max())


@pytest.mark.parametrize(
    "domain, keys, z",
    [
        (PLANE, "", ""),
        (PLANE, "center = 13, -29 nm\nangle = 17", ""),
        (PLANE + "\nboundary_y = periodic", "center = 0, 410 nm", ""),
        (VOLUME, "height = 230 nm\ncenter = 0, 7, 19 nm", ", 0"),
        (VOLUME, SLANTED + "center = 0, 7, 19 nm", ", 0"),
    ],
    ids=["plane", "turned", "periodic", "volume", "slanted"],
)
def test_pieces_act_as_the_polygon_that_they_make_up(fdtd, tmp_path, domain, keys, z):
    write_gds(tmp_path / "a.gds", PIECES)
    run = fdtd(scene(domain, LAYOUT + keys, z))
    assert "gaps of up to 1 nm" in run.stderr
    assert_same_signal(run, fdtd(scene(domain, WHOLE + keys, z)), 2e-4)


@pytest.mark.parametrize("shift", [0, 11, 27])
def test_an_endless_ridge_acts_as_its_trapezoid_in_a_plane(fdtd, tmp_path, shift):
    """The layout spans one period along y, and its walls lean by 130 nm over a height of 260 nm."""
    write_gds(tmp_path / "a.gds", [box(-300, -20, 300, 20)])

    def transmitted(domain, shape, source):
        return fdtd(f"""
            [domain]
            cell = 40 nm
            boundary_x = periodic
            {domain}
            [material core]
            index = 2.5
            [shape a]
            material = core
            {shape}
            [source s]
            type = plane
            band = 1.3, 2 um
            {source}
            [monitor m]
            type = transmission
            count = 5
        """).table("m")["t"]

    ridge = transmitted(
        "size = 1, 0.04, 1.2 um\nboundary_y = periodic",
        f"{LAYOUT}height = 260 nm\nsidewall = {np.degrees(np.arctan(2))}\ndrawn_at = bottom\n"
        f"center = {shift}, 0, {shift / 2} nm",
        "direction = +z\ncomponent = ex",
    )
    trapezoid = transmitted(
        "size = 1, 1.2 um\npolarization = te",
        "type = polygon\npoints = -300, -130, 300, -130, 170, 130, -170, 130 nm\n"
        f"center = {shift}, {shift / 2} nm",
        "direction = +y",
    )
    assert trapezoid.min() < 0.91 and ridge == pytest.approx(trapezoid, abs=0.005)


def test_mirror_planes_and_parts_change_nothing(fdtd, tmp_path):
    write_gds(tmp_path / "a.gds", [*PIECES, box(-90, 300, 90, 420), box(-90, -420, 90, -300)])
    text = scene(VOLUME, LAYOUT + SLANTED, ", 0")
    whole, halved = fdtd(text), fdtd(text, "--set=domain.symmetry=auto")
    assert "takes symmetry_y = pec, and" in halved.stderr
    assert_same_signal(halved, whole, 2e-4)
    assert_same_run(fdtd(text, "--parts=2"), whole, 2)
    assert "no mirror image" in fdtd(text, "--set=domain.symmetry_z=pmc", status=2).stderr


def test_a_sweep_moves_the_layout_and_a_checkpoint_knows_its_polygons(fdtd, tmp_path):
    write_gds(tmp_path / "a.gds", [box(0, -100, 200, 100), box(5000, -200, 5300, 200)])
    text = "[params]\nx = 0 um\n" + scene(PLANE, LAYOUT + "center = x, 0 um")
    swept = fdtd(text + "[sweep]\nparameter = x\nvalues = 0, -5 um").table("p")["ey"]
    expected = fdtd(scene(PLANE, "type = box\nfrom = 0, -200 nm\nto = 300, 200 nm")).table("p")[
        "ey"
    ]
    assert swept[-len(expected) :] == pytest.approx(expected, abs=1e-5 * abs(expected).max())

    folder = fdtd(text, KEEP).folder
    write_gds(tmp_path / "a.gds", [box(0, -100, 201, 100)])
    fdtd(text, "--set=run.steps=200", "--resume", folder=folder, status=2)
    write_gds(tmp_path / "a.gds", [box(0, -100, 200, 100)])
    assert "from step" in fdtd(text, "--set=run.steps=200", "--resume", folder=folder).stderr


def test_what_is_left_out_is_named(fdtd, tmp_path):
    write_gds(tmp_path / "a.gds", [box(7000, 2000, 9000, 2500)], refers_to=b"coupler1")
    said = fdtd(scene(PLANE, LAYOUT), "--check").stderr
    assert "between (7 µm, 2 µm) and (9 µm, 2.5 µm)" in said and "such as 'coupler1'" in said


@pytest.mark.parametrize("material", ["core", "pec"])
def test_the_vertices_of_a_curve_ask_for_no_cells(fdtd, tmp_path, material):
    def cells(vertices):
        turn = np.exp(2j * np.pi * np.arange(vertices) / vertices)
        ring = np.round([*(450 * turn), 450, 300, *(300 / turn), 300, 450])
        write_gds(tmp_path / "a.gds", [np.transpose([ring.real, ring.imag])])
        text = scene(PLANE + "\ngrid = graded", LAYOUT)
        return fdtd(text, f"--set=shape.a.material={material}").summary["cells"]

    assert np.prod(cells(2000)) <= 1.3 * np.prod(cells(48))


def test_the_picture_shows_holes(fdtd, tmp_path):
    """KLayout's sample has a plate of 2 x 1 µm with two holes, of 0.35 µm² together."""
    shutil.copy(SAMPLES / "klayout.gds", tmp_path / "a.gds")

    def filled(shape):
        text = scene("size = 2.4, 1.4 um\npolarization = te", shape)
        picture = Image.open(fdtd(text, "--check").folder / "geometry.png").convert("RGB")
        red, _, blue = np.moveaxis(np.array(picture, int), 2, 0)
        return np.sum(blue - red > 40)

    share = filled(LAYOUT + "center = -1, 2.5 um") / filled("type = box\nsize = 2, 1 um")
    assert share == pytest.approx(1 - 0.35 / 2, abs=0.01)
