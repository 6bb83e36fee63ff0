"""Thin metal of any origin stays closed, and geometry neither vanishes nor mixes with air."""

import exact
import numpy as np
import pytest
from PIL import Image, ImageDraw

POLARIZATIONS = pytest.mark.parametrize("polarization", ["tm", "te"])
PEC, AIR = "material = pec\n", "material = air\n"


def fields(fdtd, shapes, polarization="both", flags=()):
    """The run, and the largest field that a source at the origin makes far from it, and near it."""
    z = ", 0" if polarization == "both" else ""
    domain = (
        "size = 24, 24, 24 mm\npml_cells = 6"
        if z
        else f"size = 40, 40 mm\npolarization = {polarization}"
    )
    run = fdtd(
        f"""
        [domain]\ncell = 1 mm\n{domain}
        [run]\nsteps = 150
        [source a]\ntype = point\nposition = 0.3, 0.2{z} mm\nwaveform = ricker\nfrequency = 10 GHz
        [monitor far]\ntype = probe\nposition = {"11, 10, 9" if z else "18, 17"} mm
        [monitor near]\ntype = probe\nposition = 2, 1{z} mm
        {shapes}
        """,
        *flags,
    )
    name = "hz" if polarization == "te" else "ez"
    return run, *(abs(run.table(probe)[name]).max() for probe in ("far", "near"))


def hollow(kind, sizes, wall, place):
    keys = {
        "circle": "radius = {0}",
        "sphere": "radius = {0}",
        "rectangle": "size = {0}, {1}",
        "box": "size = {0}, {1}, {2}",
    }
    loss = wall if "radius" in keys[kind] else 2 * wall
    return "".join(
        f"[shape {name}]\ntype = {kind}\n{keys[kind].format(*(s - less for s in sizes))} mm\n"
        f"{place}\n{material}"
        for name, less, material in [("outer", 0, PEC), ("inner", loss, AIR)]
    )


@POLARIZATIONS
@pytest.mark.parametrize("smoothing", ["on", "off"])
@pytest.mark.parametrize("seed", range(6))
def test_a_hollowed_shape_is_closed(fdtd, polarization, smoothing, seed):
    random = np.random.default_rng(seed)
    place = "center = {}, {} mm\nangle = {}".format(*random.uniform(-1, 1, 2), seed % 3 * 19)
    kind, sizes = ("circle", [11.3]) if seed % 2 else ("rectangle", [17.4, 21])
    shapes = hollow(kind, sizes, [0.01, 0.3, 0.6, 0.8, 1.1, 0.2][seed], place)
    _, far, near = fields(fdtd, shapes, polarization, [f"--set=domain.smoothing={smoothing}"])
    assert far == 0 and near > 0


@pytest.mark.parametrize("seed", range(6))
def test_a_hollowed_solid_is_closed(fdtd, seed):
    random = np.random.default_rng(seed)
    place = "center = {}, {}, {} mm\nangle = {}".format(*random.uniform(-1, 1, 3), seed % 3 * 19)
    kind, sizes = ("sphere", [7.3]) if seed % 2 else ("box", [11.4, 13, 12.2])
    run, far, near = fields(fdtd, hollow(kind, sizes, [0.01, 0.3, 0.6, 0.8, 0.4, 1.2][seed], place))
    assert far == 0 and near > 0
    assert "shape 'outer' makes a metal wall thinner than a cell" in run.stderr or seed > 3


@POLARIZATIONS
def test_walls_halfway_between_grid_lines_are_closed(fdtd, polarization):
    _, far, near = fields(fdtd, hollow("rectangle", [21.2, 21.2], 0.2, ""), polarization)
    assert far == 0 and near > 0


@pytest.mark.parametrize("polarization", ["tm", "te", "both"])
@pytest.mark.parametrize("wall", [0.01, 0.3])
def test_thin_walls_that_meet_in_a_mitre_are_closed(fdtd, polarization, wall):
    inner, outer, height = 7.8 - wall, 7.8, "height = 1 m\n" * (polarization == "both")
    points = f"{inner}, -{inner}, {outer}, -{outer}, {outer}, {outer}, {inner}, {inner} mm"
    sides = "".join(
        f"[shape s{angle}]\ntype = polygon\npoints = {points}\nangle = {angle}\n{height}{PEC}"
        for angle in range(0, 360, 90)
    )
    _, far, near = fields(fdtd, sides, polarization)
    assert far == 0 and near > 0


@pytest.mark.parametrize("polarization", ["te", "both"])
def test_a_thin_wall_with_a_face_on_a_grid_line_is_closed(fdtd, polarization):
    place = (
        "center = 0.5, 0, 0 mm\nheight = 1 m" if polarization == "both" else "center = 0.5, 0 mm"
    )
    _, far, near = fields(fdtd, hollow("rectangle", [15.6, 15.6], 0.3, place), polarization)
    assert far == 0 and near > 0


@pytest.mark.parametrize("polarization", ["te", "both"])
@pytest.mark.parametrize("wall, half", [(0.1, 6.4), (0.3, 6.55), (1, 6.5), (1, 6.7)])
def test_a_box_of_plates_is_closed_at_its_joints(fdtd, polarization, wall, half):
    """Each plate ends on the middle planes of its neighbours."""
    plates = "".join(
        f"[shape s{axis}{side}]\ntype = box\n{PEC}"
        f"center = {', '.join(map(str, (2 * side - 1) * half * along))} mm\n"
        f"size = {', '.join(map(str, np.where(along, wall, 2 * half)))} mm\n"
        for axis, along in enumerate(np.eye(3 if polarization == "both" else 2))
        for side in (0, 1)
    )
    _, far, near = fields(fdtd, plates, polarization)
    assert far == 0 and near > 0


@pytest.mark.parametrize("polarization", ["tm", "te", "both"])
@pytest.mark.parametrize("x, y", [(7, 0), (7.3, 0.2), (7.5, 0.5)])
def test_copies_that_barely_touch_make_a_closed_wall(fdtd, polarization, x, y):
    z, count, height = (", 0", ", 1", "height = 1 m") if polarization == "both" else ("", "", "")
    fence = f"""
        [shape fence]\ntype = circle\nradius = 2.001 mm\ncenter = {x}, {y - 28}{z} mm\n{height}
        repeat = 1, 15{count}\npitch = 0, 4{z} mm\n{PEC}
    """
    _, far, near = fields(fdtd, fence, polarization, ["--set=domain.boundary_y=pec"])
    assert far == 0 and near > 0


@pytest.mark.parametrize("mode", ["tm", "3d"])
def test_a_magnetic_wall_halves_a_hollow_in_metal(fdtd, mode):
    """The hollow's faces cut the cells on the wall, and its lowest mode is even about the wall."""
    z, hollow_z = (", 2", ", 9") if mode == "3d" else ("", "")
    run = fdtd(f"""
        [domain]\nsize = 12, 18{z} mm\ncell = 1 mm\nboundary = pec\nboundary_x = pec, pmc
        background = pec
        [run]\nsteps = 3000
        [shape hollow]\ntype = box\nfrom = -4.3, -7.4{hollow_z.replace("9", "-9")} mm
        to = 99, 7.7{hollow_z} mm\n{AIR}
        [source a]\ntype = point\nposition = 2, 1{z and ", 0"} mm\nband = 10, 15 GHz
        [monitor ring]\ntype = resonance\nposition = 3, -2{z and ", 0"} mm
    """)
    wanted = exact.box_frequency(2 * 10.3e-3, 15.1e-3, 1, 1)
    assert run.table("ring")["frequency_hz"] == pytest.approx([wanted], rel=0.001)


@POLARIZATIONS
def test_a_thin_polygon_is_closed(fdtd, polarization):
    corners = 14 * np.exp(1j * np.radians([10, 100, 170, 260, 310, 10]))
    ring = np.r_[corners, 0.99 * corners[::-1]]
    points = ", ".join(f"{p.real:.6f}, {p.imag:.6f}" for p in ring)
    run, far, near = fields(
        fdtd, f"[shape wall]\ntype = polygon\npoints = {points} mm\n{PEC}", polarization
    )
    assert far == 0 and near > 0 and "shape 'wall'" in run.stderr


@pytest.mark.parametrize("polarization", ["tm", "te", "both"])
def test_a_line_of_one_pixel_is_closed(fdtd, tmp_path, polarization):
    picture = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(picture).polygon(
        [(100, 5), (195, 100), (120, 190), (8, 150), (20, 40)], outline=0
    )
    picture.save(tmp_path / "wall.png")
    size = "20, 20 mm\nheight = 1 m" if polarization == "both" else "30, 30 mm"
    run, far, near = fields(
        fdtd, f"[shape wall]\ntype = image\nfile = wall.png\nsize = {size}\n{PEC}", polarization
    )
    assert far == 0 and near > 0 and "shape 'wall'" in run.stderr


@pytest.mark.parametrize("angle", [0, 40])
def test_a_narrow_slot_that_turns_stays_open(fdtd, angle):
    path = np.array([3 + 0.4j, 7.4 + 0.4j, 7.4 + 4.4j, 14 + 4.4j])
    outline = np.r_[path, path[::-1] + [0.2j, -0.2 + 0.2j, -0.2 + 0.2j, 0.2j]]
    points = ", ".join(f"{p.real}, {p.imag}" for p in outline)
    slot = f"[shape slot]\ntype = polygon\npoints = {points} mm\nangle = {angle}\n{AIR}"
    _, far, near = fields(
        fdtd, hollow("rectangle", [23.4, 23.4], 7, f"angle = {angle}") + slot, "te"
    )
    assert far > 1e-4 * near


@POLARIZATIONS
def test_a_thin_pipe_scatters_as_a_rod(fdtd, polarization):
    run = fdtd(f"""
        [domain]\nsize = 80, 80 mm\ncell = 1 mm\npolarization = {polarization}
        [source a]\ntype = plane\nband = 2.5, 3.5 GHz
        [monitor width]\ntype = scattering\ncount = 3
        {hollow("circle", [25], 0.3, "center = 0.2, 0.4 mm")}
    """).table("width")
    wanted, _ = exact.rod_widths(run["frequency_hz"], 0.025, -1e5, polarization)
    assert run["scattering"] == pytest.approx(wanted, rel=0.05)


def slab_reflection(fdtd, shapes, polarization):
    """Of shapes that together fill 20 mm with ε = 9."""
    run = fdtd(f"""
        [domain]\nsize = 60, 4 mm\ncell = 1 mm\nboundary_y = periodic\npolarization = {polarization}
        [material soil]\nepsilon = 9
        [source a]\ntype = plane\nband = 2, 3 GHz
        [monitor rt]\ntype = transmission\ncount = 5
        {shapes}
    """)
    assert "warning" not in run.stderr
    return run.table("rt")["r"]


@POLARIZATIONS
@pytest.mark.parametrize("grey", [False, True])
def test_images_that_complete_each_other_leave_no_air(fdtd, tmp_path, polarization, grey):
    pixels = np.random.default_rng(1).integers(0, 256, (13, 57), np.uint8)
    pixels = pixels if grey else 255 * (pixels // 128)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    Image.fromarray(255 - pixels).save(tmp_path / "b.png")
    both = "".join(
        f"[shape {n}]\ntype = image\nfile = {n}.png\nsize = 20, 4 mm\nmaterial = soil\n"
        for n in "ab"
    )
    wanted, _ = exact.layers_power(np.linspace(2e9, 3e9, 5), [(9, 0.02)])
    assert slab_reflection(fdtd, both, polarization) == pytest.approx(wanted, abs=0.005)


@POLARIZATIONS
def test_a_shape_that_abuts_the_dark_of_an_image_leaves_no_air(fdtd, tmp_path, polarization):
    Image.fromarray(np.uint8([[0, 255] * 8])).save(tmp_path / "a.png")
    shapes = """
        [shape a]\ntype = image\nfile = a.png\nsize = 20, 4 mm\nmaterial = soil
        [shape b]\ntype = rectangle\ncenter = -8.125 mm, 0\nsize = 1.25, 9 mm\nmaterial = soil
        repeat = 8, 1\npitch = 2.5 mm, 0
    """
    wanted, _ = exact.layers_power(np.linspace(2e9, 3e9, 5), [(9, 0.02)])
    assert slab_reflection(fdtd, shapes, polarization) == pytest.approx(wanted, abs=0.005)


def warnings_of(fdtd, shapes, *flags):
    run, *_ = fields(
        fdtd, shapes, "te", ["--set=run.steps=1", "--set=source.a.frequency=1GHz", *flags]
    )
    return run.summary["warnings"]


def test_a_polygon_that_crosses_itself_is_not_called_thin(fdtd):
    tie = "[shape tie]\ntype = polygon\npoints = 4, -6, 14, 6, 14, -6, 4, 6 mm\n"
    assert warnings_of(fdtd, tie + "material = m\n[material m]\nepsilon = 2") == []


def test_what_the_grid_leaves_out_is_reported(fdtd):
    layers = "".join(
        f"[material m{k}]\nepsilon = {1 + k / 20}\n[shape s{k}]\ntype = rectangle\n"
        f"material = m{k}\nfrom = {5 + k / 20}, -9 mm\nto = 15, 9 mm\n"
        for k in range(12)
    )
    assert "more than 7 other materials" in warnings_of(fdtd, layers)[0]
    band = "[shape band]\ntype = ellipse\nsize = 6 mm, 900 m\ncenter = 9 mm, 0\n" + PEC
    assert "far ends are left out" in warnings_of(fdtd, band, "--set=domain.boundary_y=periodic")[0]
    film = (
        hollow("circle", [12], 0.3, "").replace("pec", "m") + "[material m]\nconductivity = 1 S/m"
    )
    assert any("film or gap thinner than a cell" in text for text in warnings_of(fdtd, film))


def test_what_is_left_out_of_thin_shapes_is_reported(fdtd):
    """Each shape is too thin as well, and there are more of them than get a warning each."""
    layers = "".join(
        f"[material m{k}]\nepsilon = {1 + k / 20}\n[shape s{k}]\ntype = rectangle\n"
        f"material = m{k}\ncenter = {5 + k / 20} mm, 0\nsize = 0.05, 9 mm\n"
        for k in range(12)
    )
    assert "more than 7 other materials" in warnings_of(fdtd, layers)[-1]
    thread = "[shape thread]\ntype = ellipse\nsize = 0.5 mm, 60 m\ncenter = 9 mm, 0\n" + AIR
    flags = "--set=domain.boundary_y=periodic", "--set=domain.smoothing=off"
    warnings = warnings_of(fdtd, thread, *flags)
    assert any("far ends are left out" in text for text in warnings)


def test_an_image_that_draws_the_faces_of_a_conductor_is_reported(fdtd, tmp_path):
    Image.fromarray(np.uint8(255 * np.tri(30))).save(tmp_path / "a.png")
    image = "[shape a]\ntype = image\nfile = a.png\ncenter = 10 mm, 0\nsize = 9, 9 mm\n"
    block = "[shape b]\ntype = rectangle\ncenter = 10 mm, 0\nsize = 12, 12 mm\n" + PEC
    for shapes in (image + PEC, block + image + AIR):
        assert any("'a' draws the faces" in text for text in warnings_of(fdtd, shapes))
    assert warnings_of(fdtd, image + "material = m\n[material m]\nepsilon = 2") == []
