"""Volumes in perspective, and in three slices."""

import mesh_files
import numpy as np
import pytest
from PIL import Image
from pinhole import Pinhole, covered, disc_of
from scipy.ndimage import binary_dilation, binary_erosion
from scipy.spatial.transform import Rotation
from small_runs import contents, steps

SIZE = (320, 240)
LOW, HIGH = (-10, -10, -9), (14, 10, 7)  # cm
ROOM = """
[domain]
size = 24, 20, 16 cm
center = 2, 0, -1 cm
cell = 10 mm
pml_cells = 4
[source s]
type = point
position = -6, 0, -1 cm
frequency = 2 GHz
[run]
steps = 1
[view]
projection = perspective
size = 320, 240
overlay = off
"""
DARK = "--set=view.range=1e30"
KEEP = "--set=run.checkpoint=10min"
GRADED = "[refine fine]\ncenter = 6, 0, -1 cm\nsize = 3, 3, 3 cm\ncell = 5 mm\n"
CAMERA = Pinhole(LOW, HIGH, SIZE)


def shape(kind, name="body", material="pec", **keys):
    lines = [f"{key.rstrip('_')} = {value}" for key, value in keys.items()]
    return "\n".join([f"[shape {name}]", f"type = {kind}", f"material = {material}", *lines, ""])


BALL = shape("sphere", center="6, 2, 1 cm", radius="4 cm")
LENS = "[material glass]\nindex = 1.3\n" + shape(
    "sphere", material="glass", center="4, 0, -1 cm", radius="5 cm"
)


def pictures(fdtd, scene, *flags, count=1):
    paths = sorted((fdtd(scene, "--frames", count, *flags).folder / "frames").iterdir())
    return [np.asarray(Image.open(path).convert("RGB")).astype(int) for path in paths]


def picture(fdtd, scene, *flags):
    return pictures(fdtd, scene, *flags)[0]


def assert_outline(seen, expected, pixels=1):
    assert expected.sum() > 300
    assert seen[binary_erosion(expected, iterations=pixels)].all()
    assert not seen[~binary_dilation(expected, np.ones((3, 3)), iterations=pixels)].any()


@pytest.mark.parametrize(
    "more, view",
    [("", {}), (GRADED, {"azimuth": 140, "elevation": -35, "zoom": 1.3}), ("", {"elevation": 90})],
    ids=["usual", "graded", "from above"],
)
def test_a_sphere_has_its_place_and_its_size(fdtd, more, view):
    flags = [f"--set=view.{key}={value}" for key, value in view.items()]
    seen = covered(picture(fdtd, ROOM + BALL + more, DARK, *flags))
    expected = Pinhole(LOW, HIGH, SIZE, **view).sphere((6, 2, 1), 4)
    assert disc_of(seen) == pytest.approx(disc_of(expected), abs=0.5)
    assert_outline(seen, expected)


TURN = Rotation.from_euler("xyz", (20, 30, 40), degrees=True).as_matrix()
SOLIDS = {
    "turned": (
        shape("box", size="9, 6, 3 cm", rotate="20, 30, 40"),
        CAMERA.box((-4.5, -3, -1.5), (4.5, 3, 1.5), TURN),
    ),
    "sheet": (shape("box", size="9, 6, 0 cm"), CAMERA.box((-4.5, -3, 0), (4.5, 3, 0))),
    "slanted sheet": (
        shape("box", size="9, 0, 6 cm", rotate="20, 30, 40"),
        CAMERA.box((-4.5, -0.1, -3), (4.5, 0.1, 3), TURN),
    ),
    "mesh": (shape("mesh", file="ball.stl", unit="cm"), CAMERA.sphere((0, 0, 0), 4)),
    "voxels": (
        "[shape v]\ntype = voxels\nfile = v.npy\nsize = 8, 8, 8 cm\nmaterials = vacuum, pec\n",
        CAMERA.box((-4, -4, -4), (0, 0, 0)) | CAMERA.box((0, 0, 0), (4, 4, 4)),
    ),
    "carved": (
        shape("box", size="8, 6, 6 cm")
        + shape("box", "gap", "vacuum", from_="-2, -4, -4 cm", to="2, 4, 4 cm"),
        CAMERA.box((-4, -3, -3), (-2, 3, 3)) | CAMERA.box((2, -3, -3), (4, 3, 3)),
    ),
    "copies": (
        shape("sphere", radius="2 cm", repeat="2, 1, 1", pitch="7, 0, 0 cm"),
        CAMERA.sphere((0, 0, 0), 2) | CAMERA.sphere((7, 0, 0), 2),
    ),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_a_solid_has_its_outline(fdtd, tmp_path, name):
    (tmp_path / "ball.stl").write_bytes(mesh_files.binary_stl(mesh_files.sphere(4, 16)))
    labels = np.zeros((2, 2, 2), np.uint8)
    labels[0, 0, 0] = labels[1, 1, 1] = 1
    np.save(tmp_path / "v.npy", labels)
    text, expected = SOLIDS[name]
    assert_outline(covered(picture(fdtd, ROOM + text, DARK)), expected)


def test_a_wire_shows_before_a_ball_and_through_glass_but_not_behind_metal(fdtd):
    def changes_middle(solids, y):
        view = ["--set=view.azimuth=-90", "--set=view.elevation=0", DARK]
        wire = shape("wire", "w", points=f"2, {y}, -8, 2, {y}, 6 cm", radius="0.5 mm")
        bare, wired = (picture(fdtd, ROOM + solids + more, *view) for more in ("", wire))
        assert abs(wired - bare)[70, 160].max() > 50
        return abs(wired - bare)[120, 159:161].max() > 20

    ball = shape("sphere", center="2, 0, -1 cm", radius="3 cm")
    assert changes_middle(ball, -6) and not changes_middle(ball, 6)
    assert changes_middle("[material g]\nindex = 1.5\n" + ball.replace("pec", "g"), 6)


def test_a_cutaway_takes_the_nearer_half(fdtd):
    scene = ROOM + shape("box", size="8, 12, 6 cm")
    cut = [DARK, "--set=view.slice=y,1cm"]
    whole, half = (picture(fdtd, scene, *cut, f"--set=view.cutaway={w}") for w in ("waves", "all"))
    assert_outline(covered(whole), CAMERA.box((-4, -6, -3), (4, 6, 3)))
    assert_outline(covered(half), CAMERA.box((-4, 1, -3), (4, 6, 3)))


@pytest.mark.parametrize("more", ["", GRADED], ids=["uniform", "graded"])
def test_the_cut_has_the_colours_of_the_flat_slice(fdtd, more):
    flags = [steps(90), "--set=view.range=5e3", "--set=view.slice=z,-2.5cm"]
    flags += ["--set=view.colormap=gray", "--set=view.size=288,240"]
    flat = picture(fdtd, ROOM + more, *flags, "--set=view.projection=slice")[..., 0]
    cut = picture(fdtd, ROOM + more, *flags, "--set=view.cutaway=waves")[..., 0]
    camera = Pinhole(LOW, HIGH, (288, 240))
    pairs = []
    for row in range(18, 230, 12):
        for column in range(18, 280, 12):
            x, y = camera.spot((LOW[0] + (column + 0.5) / 12, HIGH[1] - (row + 0.5) / 12, -2.5))
            pairs.append((flat[row, column], cut[int(y), int(x)]))
    wanted, seen = np.transpose([pair for pair in pairs if abs(pair[0] - 116) > 45])
    assert wanted.min() < 50 and wanted.max() > 200
    assert np.percentile(abs(seen - wanted), 80) <= 6


# Mirror planes need an even count of cells, which this refinement keeps.
@pytest.mark.parametrize(
    "more, view",
    [("", "field=energy"), (GRADED.replace("3, 3, 3", "4, 4, 4"), "field=ez"), ("", "coarsen=3")],
    ids=["energy", "graded", "blocks"],
)
def test_mirrored_and_split_runs_draw_as_the_whole(fdtd, more, view):
    flags = [steps(70), f"--set=view.{view}"]
    whole = picture(fdtd, ROOM + LENS + more, *flags)
    assert covered(whole).mean() > 0.03
    mirrors = ["--set=domain.symmetry_y=pmc", "--set=domain.symmetry_z=pec"]
    for other in (mirrors, ["--parts=3"], [*mirrors, "--parts=2"]):
        assert abs(picture(fdtd, ROOM + LENS + more, *flags, *other) - whole).mean() < 0.02


def test_a_bloch_side_with_no_phase_draws_as_a_period(fdtd):
    flags = [steps(70), "--set=domain.boundary_y=periodic", "--set=view.range=3e4"]
    plain = picture(fdtd, ROOM, *flags)
    assert covered(plain).mean() > 0.03
    assert abs(picture(fdtd, ROOM, *flags, "--set=domain.bloch=0,1e-6,0") - plain).mean() < 0.3


def test_spin_carries_the_eye_around(fdtd):
    flags = [DARK, steps(3), "--set=view.spin=90", "--set=view.elevation=90"]
    discs = [disc_of(covered(each)) for each in pictures(fdtd, ROOM + BALL, *flags, count=3)]
    offsets = [complex(x - 159.5, 119.5 - y) for x, y, _ in discs]
    assert np.array(offsets[1:]) / offsets[:-1] == pytest.approx([-1j, -1j], abs=0.03)


def test_a_resumed_run_keeps_its_frames_and_their_range(fdtd):
    scene = ROOM.replace("frequency = 2 GHz", "band = 1, 3 GHz") + LENS
    flags = ["--set=output.frame_every=30", "--set=view.spin=10", "--set=view.overlay=on"]
    folder = fdtd(scene, steps(120), KEEP, *flags).folder
    refusal = fdtd(scene, "--resume", *flags, "--set=view.zoom=2", folder=folder, status=2)
    assert "resume with the [view]" in refusal.stderr
    flags += ["--set=view.overlay=off"]  # it would show the files' names
    folder = fdtd(scene, steps(120), KEEP, *flags).folder
    fdtd(scene, steps(240), "--resume", *flags, folder=folder)
    assert contents(folder) == contents(fdtd(scene, steps(240), *flags).folder)


def test_the_geometry_is_drawn_in_perspective(fdtd):
    def blue(radius):
        scene = ROOM + LENS.replace("5 cm", radius)
        seen = np.asarray(Image.open(fdtd(scene, "--check").folder / "geometry.png")).astype(int)
        return disc_of((seen[..., 2] - seen[..., 0] > 25)[:, :1400])

    small, large = blue("2.5 cm"), blue("5 cm")
    assert large[:2] == pytest.approx(small[:2], abs=3)
    assert large[2] / small[2] == pytest.approx(2, abs=0.04)


def test_three_slices_share_one_scale(fdtd):
    flags = ["--set=view.projection=three_slices", "--set=view.field=epsilon"]
    flags += ["--set=view.colormap=gray", "--set=view.size=640,480", "--set=view.slice=z,-1cm"]
    grey = picture(fdtd, ROOM + LENS, *flags)[..., 1]
    # The slices at x = 0, y = 0 and z = -1 cm cut circles of 3, 5 and 5 cm out of the lens.
    share = np.pi * (9 + 25 + 25) / (20 * 16 + 24 * 16 + 24 * 20)
    assert (grey > 190).sum() / (grey > 60).sum() == pytest.approx(share, rel=0.06)


@pytest.mark.parametrize(
    "setting, reason",
    [
        ("elevation=100", "from -90 deg to 90 deg"),
        ("rotate=10", "set 'azimuth'"),
        ("zoom=0", "zoom"),
        ("cutaway=half", "waves"),
    ],
)
def test_a_view_that_cannot_be_is_refused(fdtd, setting, reason):
    assert reason in fdtd(ROOM, f"--set=view.{setting}", status=2).stderr


def test_a_plane_has_no_perspective(fdtd):
    run = fdtd("configs/lens.ini", "--set=view.projection=perspective", status=2)
    assert "projection" in run.stderr and "3-D" in run.stderr


@pytest.mark.parametrize(
    "keys, filled",
    [
        ("type = design\nmaterials = vacuum, dense\npixel = 1 cm", np.ones((8, 8))),
        ("type = voxels", 1 + np.random.default_rng(1).uniform(2, 3, (8, 8, 8))),
    ],
    ids=["design", "real voxels"],
)
def test_an_array_is_drawn_where_it_is_filled(fdtd, tmp_path, keys, filled):
    filled = filled.copy()
    filled[4:] = filled.ndim == 3  # air in the half towards +x
    np.save(tmp_path / "a.npy", filled)
    body = f"[material dense]\nindex = 2\n[shape s]\n{keys}\nfile = a.npy\nsize = 8, 8, 4 cm\n"
    seen = covered(picture(fdtd, ROOM + body, DARK))
    assert_outline(seen, CAMERA.box((-4, -4, -2), (0, 4, 2)), pixels=2)
