"""Meshes, turned solids and voxels, against the built-in solids that they stand for."""

import re

import h5py
import mesh_files as meshes
import numpy as np
import pytest

MATERIALS = "[material a]\nepsilon = 4\n[material b]\nepsilon = 2\nconductivity = 0.05 S/m\n"
RUN = """
[run]
steps = 90
[source s]
type = point
position = {0}
component = {1}
band = 4, 12 GHz
[monitor p]
type = probe
position = {2}
"""
VOLUME = "[domain]\nsize = 32, 32, 32 mm\ncell = 2 mm\npml_cells = 4\n{}\n" + MATERIALS
VOLUME += RUN.format("-13, 0, 0 mm", "ez", "13, 3, 2 mm")
SIZE, CENTER = (15.3, 10.7, 8.9), "center = 0.7, -0.3, 0.4 mm\n"
BRICK = meshes.box(SIZE)
BOX = "type = box\nsize = 15.3, 10.7, 8.9 mm\n"
MESH = "type = mesh\nfile = part.stl\nunit = mm\n"


def plane(polarization):
    domain = f"[domain]\nsize = 32, 32 mm\ncell = 2 mm\npolarization = {polarization}\n{{}}\n"
    return (
        domain
        + MATERIALS
        + RUN.format("-13, 0 mm", "ez" if polarization == "tm" else "ey", "13, 3 mm")
    )


def scene(*shapes, base=VOLUME, domain=""):
    """A shape that names no material is of `a`."""
    return base.format(domain) + "".join(
        f"[shape s{k}]\n{shape}\n"
        + ("" if re.search("material|voxels", shape) else "material = a\n")
        for k, shape in enumerate(shapes)
    )


def trace(run):
    table = run.table("p")
    return np.array([column for name, column in table.items() if name[0] == "e"])


def assert_alike(run, reference, within):
    expected = trace(reference)
    assert np.abs(trace(run) - expected).max() <= within * np.abs(expected).max()


@pytest.fixture
def write(tmp_path):
    def save(triangles):
        (tmp_path / "part.stl").write_bytes(meshes.binary_stl(triangles))

    return save


@pytest.mark.parametrize(
    ("material", "angle", "within"),
    [("a", 0, 1e-4), ("b", 0, 1e-4), ("pec", 0, 1e-4), ("a", 25, 5e-3), ("b", 25, 5e-3)],
)
def test_a_mesh_is_the_box_that_it_stands_for(fdtd, write, material, angle, within):
    write(BRICK @ meshes.rotation(0, 0, angle).T)
    common = f"{CENTER}material = {material}\n"
    assert_alike(fdtd(scene(MESH + common)), fdtd(scene(f"{BOX}{common}angle = {angle}")), within)


@pytest.mark.parametrize("shape", [MESH, "type = box\nsize = 30, 22, 17 mm\n"])
def test_a_tilted_cavity_rings_at_its_own_frequency(fdtd, write, shape):
    write(meshes.box((30, 22, 17)))
    run = fdtd(f"""
[domain]
size = 42, 42, 42 mm
cell = 2 mm
boundary = pec
background = pec
[shape cavity]
{shape}{CENTER}material = air
rotate = 20, 35, -50
[source s]
type = point
position = 3, 2, 1 mm
band = 7, 9.5 GHz
[monitor modes]
type = resonance
position = -2, 3, -1 mm
""")
    exact = 299792458 / 2 * np.hypot(1 / 30e-3, 1 / 22e-3)
    assert run.table("modes")["frequency_hz"][0] == pytest.approx(exact, rel=1.5e-3)


@pytest.mark.parametrize("material", ["a", "pec"])
def test_a_fine_mesh_is_the_sphere(fdtd, write, material):
    write(meshes.sphere(9, 40))
    common = f"{CENTER}material = {material}\n"
    assert_alike(
        fdtd(scene(MESH + common)), fdtd(scene(f"type = sphere\nradius = 9 mm\n{common}")), 5e-3
    )


@pytest.mark.parametrize("material", ["a", "pec"])
def test_rotate_turns_about_x_then_y_then_z(fdtd, write, material):
    common = f"{CENTER}material = {material}\n"
    write(BRICK @ meshes.rotation(20, 35, -50).T)
    reference = fdtd(scene(MESH + common))
    write(BRICK)
    assert_alike(fdtd(scene(f"{MESH}{common}rotate = 20, 35, -50")), reference, 1e-4)
    assert_alike(fdtd(scene(f"{BOX}{common}rotate = 20, 35, -50")), reference, 3e-3)


@pytest.mark.parametrize(
    ("axis", "size"), [("x", "8.9, 15.3, 10.7"), ("y", "15.3, 8.9, 10.7"), ("z", "15.3, 10.7, 8.9")]
)
def test_axis_lays_the_outline_along_the_other_two(fdtd, axis, size):
    reference = fdtd(scene(f"type = box\nsize = {size} mm\ncenter = 0.7, 0.7, 0.7 mm"))
    center = ", ".join("0.7" if own == axis else "0" for own in "xyz")
    points = "points = -6.95, -4.65, 8.35, -4.65, 8.35, 6.05, -6.95, 6.05 mm"
    polygon = f"type = polygon\n{points}\ncenter = {center} mm"
    rectangle = "type = rectangle\nsize = 15.3, 10.7 mm\ncenter = 0.7, 0.7, 0.7 mm"
    for shape in (polygon, rectangle):
        assert_alike(fdtd(scene(f"{shape}\nheight = 8.9 mm\naxis = {axis}")), reference, 1e-4)


@pytest.mark.parametrize(
    ("material", "shape"),
    [
        ("a", "height = 99 mm"),
        ("pec", "height = 99 mm"),
        ("pec", "height = 0"),
        ("a", "height = 5 mm\nsidewall = 70"),
    ],
)
def test_a_cylinder_along_x_is_that_along_z_in_a_turned_scene(fdtd, shape, material):
    cylinder = f"type = cylinder\nradius = 6.3 mm\n{shape}\nmaterial = {material}\n"
    turned = VOLUME.replace("-13, 0, 0", "0, -13, 0").replace("13, 3, 2", "2, 13, 3")
    along_x = fdtd(scene(cylinder + "axis = x", base=turned.replace("= ez", "= ex"))).table("p")
    expected = fdtd(scene(cylinder)).table("p")["ez"]
    within = 0.02 if material == "pec" else 5e-3  # the probe lies in the metal's shadow
    assert along_x["ex"] == pytest.approx(expected, abs=within * np.abs(expected).max())


def windows_text(data):
    return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")


FORMATS = {
    "text.stl": meshes.text_stl,
    "windows.STL": lambda triangles: windows_text(meshes.text_stl(triangles)),
    "part.obj": meshes.obj,
    "windows.obj": lambda triangles: windows_text(meshes.obj(triangles)),
    "quads.obj": lambda _: meshes.quad_obj(SIZE),
    "text.ply": meshes.ply,
    "windows.ply": lambda triangles: windows_text(meshes.ply(triangles)),
    "binary.ply": lambda triangles: meshes.ply(triangles, "binary_little_endian"),
}


def test_all_formats_give_one_result(fdtd, write, tmp_path):
    write(BRICK)
    reference = fdtd(scene(MESH))
    for name, encode in FORMATS.items():
        (tmp_path / name).write_bytes(encode(BRICK))
        assert_alike(fdtd(scene(MESH.replace("part.stl", name))), reference, 1e-6)


def shuffled(triangles):
    """With a random winding, and corners that differ by rounding."""
    random = np.random.default_rng(1)
    flips = random.random(len(triangles)) < 0.5
    mixed = np.where(flips[:, None, None], triangles[:, ::-1], triangles)
    return mixed + random.uniform(-1e-6, 1e-6, mixed.shape)


def with_t_junction(triangles):
    a, b, c = triangles[0]
    return np.concatenate([[[a, (a + b) / 2, c], [(a + b) / 2, b, c]], triangles[1:]])


CORE = meshes.box((7, 5, 4.5))
HOLLOW = [BOX, "type = box\nsize = 7, 5, 4.5 mm\nmaterial = air"]
HALVES = [meshes.box((7.65, 10.7, 8.9), (x, 0, 0)) for x in (-3.825, 3.825)]
CROSS = [BOX, "type = box\nsize = 5, 21, 5 mm"]
REPAIRS = {
    "inside out": (BRICK[:, ::-1], [BOX], "12 triangles faced the wrong way"),
    "mixed winding": (shuffled(BRICK), [BOX], "faced the wrong way"),
    "a triangle twice": (np.concatenate([BRICK, BRICK[:1]]), [BOX], "1 were given twice"),
    "T-junction": (with_t_junction(BRICK), [BOX], None),
    "hole": (BRICK[1:], [BOX], "has 1 hole, which is closed"),
    "open side": (np.delete(BRICK, [5, 11], axis=0), [BOX], "is at (7.65, 0, 0)"),
    "abutting": (np.concatenate(HALVES), [BOX], None),
    "overlapping": (np.concatenate([BRICK, meshes.box((5, 21, 5))]), CROSS, None),
    "overlapping, one inside out": (
        np.concatenate([BRICK, meshes.box((5, 21, 5))[:, ::-1]]),
        CROSS,
        "wrong way",
    ),
    "void": (np.concatenate([BRICK, CORE[:, ::-1]]), HOLLOW, None),
    "void, mixed winding": (shuffled(np.concatenate([BRICK, CORE])), HOLLOW, "wrong way"),
    "body within": (np.concatenate([BRICK, CORE]), [BOX], "so all is solid there"),
}


@pytest.mark.parametrize(("triangles", "shapes", "said"), REPAIRS.values(), ids=REPAIRS)
def test_an_untidy_mesh_is_the_solid_that_was_meant(fdtd, write, triangles, shapes, said):
    write(triangles)
    run = fdtd(scene(MESH))
    assert_alike(run, fdtd(scene(*shapes)), 1e-3)
    text = " ".join((run.stdout + run.stderr).split())
    assert said in text if said else "the mesh of" not in text


FIN = np.array([[BRICK[0, 0], BRICK[0, 1], (-20, 0, -9)]])
BAD_MESHES = {
    "cut.stl": (meshes.binary_stl(BRICK)[:-30], "holds 11 triangles, and its header counts 12"),
    "cut_text.stl": (meshes.text_stl(BRICK)[:-200], "lacks its last line"),
    "cut.ply": (meshes.ply(BRICK)[:-20], "cut short"),
    "cut_binary.ply": (meshes.ply(BRICK, "binary_little_endian")[:-5], "cut short"),
    "huge.ply": (meshes.ply(BRICK).replace(b"vertex 8", b"vertex 2000000000"), "cut short"),
    "huge.stl": (bytes(80) + np.uint32(16000000).tobytes(), "more than the limit"),
    "index.obj": (meshes.obj(BRICK) + b"f 1 2 99\n", "no sound .obj mesh"),
    "index.ply": (meshes.ply(BRICK)[:-2] + b"99\n", "no sound .ply mesh"),
    "corners.ply": (meshes.ply(BRICK).replace(b"\n3 ", b"\n0 ", 1), "a face has no corners"),
    "page.stl": (b"<html>Not found</html>", "no STL mesh"),
    "empty.stl": (b"", "is empty"),
    "nan.stl": (meshes.binary_stl(BRICK * [1, 1, np.nan]), "nan"),
    "part.step": (b"ISO-10303-21;", "must end in .stl, .obj or .ply"),
    "sheet.stl": (meshes.binary_stl(BRICK[[0, 6]]), "an opening about (0, 0, -4.45)"),
    "fin.stl": (meshes.binary_stl(np.concatenate([BRICK, FIN])), "where 3 triangles meet"),
}


@pytest.mark.parametrize("name", BAD_MESHES)
def test_a_bad_mesh_is_refused_with_the_cause(fdtd, tmp_path, name):
    data, cause = BAD_MESHES[name]
    (tmp_path / name).write_bytes(data)
    assert cause in " ".join(fdtd(scene(MESH.replace("part.stl", name)), status=2).stderr.split())


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_a_plane_scene_cuts_the_mesh_at_z_0(fdtd, write, polarization):
    base = plane(polarization)
    write(np.concatenate([BRICK, CORE[:, ::-1]]))
    hole = "type = box\nsize = 7, 5 mm\nangle = 25\nmaterial = air"
    reference = fdtd(scene("type = box\nsize = 15.3, 10.7 mm\nangle = 25", hole, base=base))
    assert_alike(fdtd(scene(MESH + "angle = 25", base=base)), reference, 1e-4)
    write(BRICK + [0, 0, 9])
    assert "has nothing there" in " ".join(fdtd(scene(MESH, base=base), status=2).stderr.split())


# Two layers of three columns, with one corner left open.
LABELS = np.array([[0, 1], [0, 1], [0, -1]])


def label_boxes(depth=""):
    z = ", 0" if depth else ""
    return [
        f"type = box\nsize = 15.3, 5.35{depth} mm\ncenter = 0, -2.675{z} mm\nmaterial = a",
        f"type = box\nsize = 10.2, 5.35{depth} mm\ncenter = -2.55, 2.675{z} mm\nmaterial = b",
    ]


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_voxels_in_a_plane_are_their_boxes(fdtd, tmp_path, polarization):
    base = plane(polarization)
    np.save(tmp_path / "v.npy", LABELS)
    voxels = "type = voxels\nfile = v.npy\nsize = 15.3, 10.7 mm\nmaterials = a, b\n"
    assert_alike(fdtd(scene(voxels, base=base)), fdtd(scene(*label_boxes(), base=base)), 2e-3)
    np.save(tmp_path / "v.npy", np.zeros((3, 2), bool))
    box = fdtd(scene("type = box\nsize = 15.3, 10.7 mm\nangle = 25", base=base))
    assert_alike(fdtd(scene(voxels + "angle = 25", base=base)), box, 3e-3)


def test_voxels_of_any_type_and_order_are_their_boxes(fdtd, tmp_path):
    ground = "type = layer\nto = 0\nmaterial = b"
    reference = fdtd(scene(ground, *label_boxes(", 8.9")))
    voxels = "type = voxels\nfile = v.npy\nsize = 15.3, 10.7, 8.9 mm\nmaterials = a, b\n"
    labels = LABELS[:, :, None].repeat(4, axis=2)
    for dtype, order in [("i1", "C"), (">i2", "F"), ("<i8", "C"), ("<f2", "F"), (">f4", "C")]:
        np.save(tmp_path / "v.npy", np.array(labels, dtype, order=order))
        assert_alike(fdtd(scene(ground, voxels)), reference, 2e-3)
    with h5py.File(tmp_path / "v.h5", "w") as file:
        file.create_dataset("data", data=labels.astype("i2"), compression="gzip")
    assert_alike(fdtd(scene(ground, voxels.replace("npy", "h5"))), reference, 2e-3)


def test_metal_voxels_are_conformal(fdtd, tmp_path):
    np.save(tmp_path / "v.npy", np.pad(np.zeros((1, 1, 1), int), 1, constant_values=-1))
    voxels = f"type = voxels\nfile = v.npy\nsize = 45.9, 32.1, 26.7 mm\nmaterials = pec\n{CENTER}"
    assert_alike(fdtd(scene(voxels)), fdtd(scene(f"{BOX}{CENTER}material = pec")), 1e-4)


@pytest.mark.parametrize("refine", ["", "[refine r]\nshape = film\ncell = 0.17 mm"])
def test_real_voxels_are_epsilon(fdtd, tmp_path, refine):
    """A film whose ε rises evenly, against the product of its layers' transfer matrices."""
    epsilon = np.linspace(2, 6, 600)
    np.save(tmp_path / "v.npy", epsilon[:, None])
    run = fdtd(f"""
[domain]
size = 60, 1 mm
cell = 0.25 mm
boundary_y = periodic
[shape film]
type = voxels
file = v.npy
size = 15.3, 1 mm
[source s]
type = plane
band = 4, 12 GHz
[monitor film]
type = transmission
count = 9
{refine}
""")
    table = run.table("film")
    electric = magnetic = np.ones(9, complex)
    for n in np.sqrt(epsilon[::-1]):
        phase = 2 * np.pi * n * 15.3e-3 / 600 / table["wavelength_m"]
        electric, magnetic = (
            electric * np.cos(phase) - 1j * magnetic * np.sin(phase) / n,
            magnetic * np.cos(phase) - 1j * electric * np.sin(phase) * n,
        )
    assert table["t"] == pytest.approx(np.abs(2 / (electric + magnetic)) ** 2, abs=2e-3)
    assert "rounded to levels" in run.stdout + run.stderr
    assert run.summary["warnings"] == []


def test_a_graded_grid_does_not_follow_single_voxels(fdtd, tmp_path):
    np.save(tmp_path / "v.npy", np.random.default_rng(1).integers(0, 2, (30, 30)))
    voxels = "type = voxels\nfile = v.npy\nsize = 15, 15 mm\nmaterials = a, b"
    run = fdtd(scene(voxels, base=plane("tm"), domain="grid = graded"))
    assert run.summary["cell_m"] > 0.5e-3


BAD_VOXELS = {
    "holds the number 2": (np.full((2, 2, 2), 2), "materials = a, b"),
    "no such material as 'c'": (np.zeros((2, 2, 2), int), "materials = a, c"),
    "name what 0, 1": (np.ones((2, 2, 2), int), ""),
    "real numbers such as 1.5": (np.full((2, 2, 2), 1.5), "materials = a, b"),
    "but the file holds 0": (np.zeros((2, 2, 2)), ""),
    "voxel [0, 1, 0] is nan": (np.array([[[1], [np.nan]]]), ""),
    "not complex": (np.ones((2, 2, 2), complex), ""),
    "has 4 dimensions": (np.ones((2, 2, 2, 2)), ""),
    "all its voxels are -1": (np.full((2, 2, 2), -1), "materials = a"),
}


@pytest.mark.parametrize("cause", BAD_VOXELS)
def test_bad_voxels_are_refused_with_the_cause(fdtd, tmp_path, cause):
    array, keys = BAD_VOXELS[cause]
    np.save(tmp_path / "v.npy", array)
    run = fdtd(scene(f"type = voxels\nfile = v.npy\nsize = 9, 9, 9 mm\n{keys}"), status=2)
    assert cause in " ".join(run.stderr.split())


def test_a_missing_dataset_and_a_cut_file_are_named(fdtd, tmp_path):
    np.save(tmp_path / "v.npy", np.ones((9, 9, 9)))
    with h5py.File(tmp_path / "v.h5", "w") as file:
        file["body/epsilon"] = np.ones((9, 9, 9))
    voxels = "type = voxels\nsize = 9, 9, 9 mm\nfile = "
    assert "'body/epsilon'" in fdtd(scene(voxels + "v.h5"), status=2).stderr
    for path in (tmp_path / "v.npy", tmp_path / "v.h5"):
        path.write_bytes(path.read_bytes()[:-100])
        assert "cut short" in fdtd(scene(voxels + path.name), status=2).stderr


@pytest.fixture
def all_kinds(write, tmp_path):
    """Shapes with mirror planes across y and z, of which the first reaches through the PML."""
    write(meshes.sphere(5, 20) + [4, 0, 0])
    np.save(tmp_path / "v.npy", np.array([[0, 1, 0], [1, -1, 1]]))
    return [
        "type = voxels\nfile = v.npy\nsize = 7, 40, 9 mm\ncenter = -6, 0, 0 mm\nmaterials = a, b",
        "type = cylinder\nradius = 7 mm\nheight = 5 mm\naxis = x",
        MESH + "material = pec",
    ]


def test_parts_and_mirror_planes_change_nothing(fdtd, all_kinds):
    whole = fdtd(scene(*all_kinds))
    assert_alike(fdtd(scene(*all_kinds), "--parts", 2), whole, 0)
    mirrored = scene(*all_kinds, domain="symmetry_y = pmc\nsymmetry_z = pec")
    assert_alike(fdtd(mirrored), whole, 1e-3)
    moved = fdtd(mirrored, "--set", "shape.s2.center=0, 0, 0.1 mm", status=2)
    assert "no mirror image" in " ".join(moved.stderr.split())


@pytest.mark.parametrize(
    "domain", ["", "boundary_y = periodic", "[refine r]\nshape = s0\ncell = 1.3 mm"]
)
def test_solids_go_on_through_the_sides_as_boxes_do(fdtd, write, tmp_path, domain):
    write(meshes.box((9.3, 32, 8.9)))
    np.save(tmp_path / "v.npy", np.full((2, 3, 2), 4.0))
    center = "\ncenter = 0.7, 0, 0.4 mm"
    reference = fdtd(scene("type = box\nsize = 9.3, 32, 8.9 mm" + center, domain=domain))
    voxels = "type = voxels\nfile = v.npy\nsize = 9.3, 32, 8.9 mm"
    for shape in [MESH] if "refine" in domain else [MESH, voxels]:  # no lines follow voxels
        assert_alike(fdtd(scene(shape + center, domain=domain)), reference, 1e-3)
