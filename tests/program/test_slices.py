"""What frames and results.h5 hold of a volume."""

from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from PIL import Image

SCENE = """
[domain]
size = 24, 20, 16 cm
center = 2, 0, -1 cm
cell = 10 mm
pml_cells = 4
[source s]
type = line
from = -3, -2, -4 cm
to = 1, 3, 0 cm
frequency = 2 GHz
[run]
steps = 40
[view]
size = 192, 192
"""
LOW, HIGH = np.array([-0.1, -0.1, -0.09]), np.array([0.14, 0.1, 0.07])
MAPS = """
[monitor block]
type = field
size = 8, 6, 4 cm
frequencies = 1.9, 2 GHz
[monitor cut]
type = field
size = 8, 0, 4 cm
"""
SOLIDS = """
[shape ball]
type = sphere
center = 7, 2, 1 cm
radius = 5 cm
material = pec
[shape arch]
type = ring
center = -2, -3, 3 cm
inner_radius = 2 cm
outer_radius = 5 cm
height = 3 cm
material = pec
[shape beams]
type = box
center = 8, -6, -9 cm
size = 8, 3, 2 cm
angle = 30
repeat = 1, 1, 2
pitch = 0, 0, 4 cm
material = pec
"""
METAL = (0x87, 0x91, 0xA0)
GRAYS = (0x04, 0x1B, 0x37, 0x55, 0x74, 0x95, 0xB7, 0xDA, 0xFF)
BARE = ("view.overlay=off", "view.colormap=gray")


def run_with(fdtd, scenario, *settings):
    flags = [word for setting in settings for word in ("--set", setting)]
    return fdtd(scenario, "--frames", 1, *flags)


def frame_of(run):
    return np.asarray(Image.open(run.folder / "frames/000000.png").convert("RGB")).astype(int)


def places_of_pixels(normal, position, pixels):
    """[axis][row][column], for a slice that fills so many rows and columns."""
    across, up = (axis for axis in range(3) if axis != normal)
    rows, columns = (np.indices(pixels) + 0.5) / np.reshape(pixels, (2, 1, 1))
    places = np.full((3, *pixels), float(position))
    places[across] = LOW[across] + columns * (HIGH - LOW)[across]
    places[up] = HIGH[up] - rows * (HIGH - LOW)[up]
    return places


def interpolated(group, axes, period=None):
    """A component's last snapshot at all combinations of three lists of places, as [z, y, x]."""
    values = group["values"][-1]
    for axis, (name, places) in enumerate(zip("zyx", axes[::-1])):
        known = group[f"{name}_m"][:]
        span = (period or {}).get(name)
        weights = [np.interp(places, known, row, period=span) for row in np.eye(len(known))]
        values = np.moveaxis(np.tensordot(np.transpose(weights), values, (1, axis)), 0, axis)
    return values


@pytest.mark.parametrize(
    "normal, position, component, walls",
    [
        (0, 0.053, "ex", "pml"),
        (0, -0.06, "ey", "pml"),
        (1, 0.05, "ez", "pml"),
        (1, -0.047, "hx", "pml"),
        (2, 0.03, "hy", "pml"),
        (2, -0.09, "hz", "pmc"),
    ],
)
def test_a_frame_is_the_slice_of_the_snapshot(fdtd, normal, position, component, walls):
    width, height = np.delete(np.rint((HIGH - LOW) * 400).astype(int), normal)
    places = places_of_pixels(normal, position, (height, width))
    settings = (f"view.slice={'xyz'[normal]}, {position} m", f"view.field={component}")
    settings += (f"view.size={width},{height}", f"domain.boundary={walls}", "output.snapshots=1")
    full = 200 if component[0] == "e" else 1
    run = run_with(fdtd, SCENE, *BARE, *settings, f"view.range={full} {'VA'[full == 1]}/m")
    with h5py.File(run.folder / "results.h5") as file:
        field = interpolated(file["snapshots"][component], [np.unique(axis) for axis in places])
    expected = np.interp(field.squeeze()[::-1] / full, np.linspace(-1, 1, len(GRAYS)), GRAYS)
    assert expected.std() > 10
    assert abs(frame_of(run)[..., 0] - expected).max() <= 2


def test_a_slice_is_coarsened_and_turned(fdtd):
    settings = (*BARE, "view.slice=x, 5 cm")
    fine = frame_of(run_with(fdtd, SCENE, *settings, "view.range=200 V/m"))
    settings += ("view.range=200 V/m", "view.coarsen=4")
    coarse = frame_of(run_with(fdtd, SCENE, *settings))
    turned = frame_of(run_with(fdtd, SCENE, *settings, "view.rotate=90"))
    assert abs(np.rot90(coarse) - turned).max() <= 2
    assert abs(fine - coarse).max() > 10
    assert np.corrcoef(fine.ravel(), coarse.ravel())[0, 1] > 0.9


def metal_in(frame):
    """The cells' lines lighten it a little."""
    return abs(frame - METAL).max(axis=2) < 35


def is_metal(x, y, z):
    ball = (x - 0.07) ** 2 + (y - 0.02) ** 2 + (z - 0.01) ** 2 < 0.05**2
    arch = (abs(np.hypot(x + 0.02, y + 0.03) - 0.035) < 0.015) & (abs(z - 0.03) < 0.015)
    own = (x - 0.08 + 1j * (y + 0.06)) * np.exp(-1j * np.pi / 6)
    levels = np.min([abs(z - middle) for middle in (-0.09, -0.05, 0.07)], axis=0) < 0.01
    return ball | arch | (abs(own.real) < 0.04) & (abs(own.imag) < 0.015) & levels


@pytest.mark.parametrize(
    "normal, position", [(0, 0.1), (0, -0.01), (1, -0.045), (1, -0.02), (2, 0.04), (2, 0.065)]
)
def test_solids_are_cut_by_the_slice(fdtd, normal, position):
    # At this size the legend leaves the field 764 x 638 pixels, from column 20 and row 42 on.
    settings = (f"view.slice={'xyz'[normal]}, {position} m", "view.size=900,720", "run.steps=1")
    frame = frame_of(run_with(fdtd, SCENE + SOLIDS, *settings, "domain.boundary_z=periodic"))
    extent = np.delete(HIGH - LOW, normal)
    width, height = np.rint(extent * min((764, 638) / extent)).astype(int)
    left, top = 20 + (764 - width) // 2, 42 + (638 - height) // 2
    seen = metal_in(frame)[top : top + height, left : left + width]
    expected = is_metal(*places_of_pixels(normal, position, (height, width)))
    assert expected.mean() > 0.02
    assert (seen != expected).sum() < 0.04 * expected.sum()


def test_an_image_is_cut_where_it_is_dark(fdtd, tmp_path):
    Image.fromarray(np.uint8([[0, 255, 0, 0], [255, 255, 255, 0]])).save(tmp_path / "mask.png")
    mask = "[shape mask]\ntype = image\nfile = mask.png\nsize = 16, 8 cm\nheight = 2 cm\n"
    settings = ("shape.mask.material=pec", "shape.mask.center=0, 0, 4 cm", "run.steps=1")
    run = run_with(fdtd, SCENE + mask, *settings, "view.slice=y, 2 cm", "view.size=900,720")
    metal = metal_in(frame_of(run)).sum(axis=0) > 50
    edges = LOW[0] + (np.nonzero(np.diff(metal))[0] - 19) * 0.24 / 764
    assert edges == pytest.approx([-0.08, -0.04, 0, 0.08], abs=1e-3)


def test_the_near_field_of_a_dipole_does_not_hide_its_waves(fdtd):
    source = SCENE[SCENE.index("type = line") : SCENE.index("frequency")]
    dipole = SCENE.replace(source, "type = point\nposition = 2, 0, -1 cm\n")
    frame = frame_of(run_with(fdtd, dipole, *BARE, "view.slice=y, 0", "run.steps=80"))
    assert frame[40:150, :30].std() > 5


def read_xdmf(path):
    """For each time: the points along x, y and z, and the attributes by their names."""
    volumes = {}
    for grid in ElementTree.parse(path).iterfind("Domain/Grid/Grid"):
        counts = [int(word) for word in grid.find("Topology").get("Dimensions").split()]
        origin, spacing = (np.array(item.text.split(), float) for item in grid.find("Geometry"))
        attributes = {}
        for attribute in grid.iterfind("Attribute"):
            name, array = attribute[0].text.split(":")
            with h5py.File(path.with_name(name)) as file:
                values = attributes[attribute.get("Name")] = file[array][:]
            assert attribute[0].get("Dimensions") == " ".join(map(str, values.shape))
            assert list(values.shape[:3]) == counts and values.dtype == np.float32
        axes = [origin[k] + spacing[k] * np.arange(counts[k]) for k in (2, 1, 0)]
        volumes[float(grid.find("Time").get("Value"))] = axes, attributes
    return volumes


@pytest.mark.parametrize("boundary", ["pml", "periodic"])
def test_xdmf_gives_the_snapshots_at_the_centres_of_the_cells(fdtd, boundary):
    run = fdtd(SCENE, "--set", "output.snapshots=2", "--set", f"domain.boundary={boundary}")
    layers = 8 * (boundary == "pml")
    assert run.summary["cells"] == [24 + layers, 20 + layers, 16 + layers]
    assert "{} x {} x {} cells".format(*run.summary["cells"]) in run.stdout
    volumes = read_xdmf(run.folder / "results.xdmf")
    axes, attributes = volumes[max(volumes)]
    assert [axis[0] for axis in axes] == pytest.approx(LOW + 0.005)
    assert [axis[-1] for axis in axes] == pytest.approx(HIGH - 0.005)
    period = dict(zip("xyz", HIGH - LOW)) if boundary == "periodic" else None
    with h5py.File(run.folder / "results.h5") as file:
        times = {name: group["time_s"][:] for name, group in file["snapshots"].items()}
        for name, group in file["snapshots"].items():
            assert group["values"].attrs["axes"] == "time_s, z_m, y_m, x_m"
            lag = 0.5 * (name[0] == "h")
            assert times[name] / run.summary["dt_s"] == pytest.approx([20 - lag, 40 - lag])
            expected = interpolated(group, axes, period)
            found = attributes[name[0].upper()][..., "xyz".index(name[1])]
            assert abs(found - expected).max() < 1e-5 * abs(expected).max()
    assert len(times) == 6 and list(volumes) == pytest.approx(times["ex"], rel=1e-9, abs=0)


def test_xdmf_counts_close_snapshots_in_femtoseconds(fdtd):
    source = "[source s]\ntype = point\nposition = 0, 0, 0\nwavelength = 500 nm"
    scene = f"[domain]\nsize = 80, 80, 80 nm\ncell = 10 nm\n{source}\n[run]\nsteps = 20"
    run = fdtd(scene, "--set", "output.snapshots=4")
    seconds = run.summary["dt_s"] * np.array([5, 10, 15, 20])
    assert "results.xdmf are in fs" in run.stderr
    assert list(read_xdmf(run.folder / "results.xdmf")) == pytest.approx(seconds * 1e15)
    labels = ElementTree.parse(run.folder / "results.xdmf").iter("Information")
    assert [float(label.get("Value")) for label in labels] == pytest.approx(seconds, 1e-9, 0)


def test_xdmf_gives_the_maps_and_goes_when_they_do(fdtd):
    run = fdtd(SCENE + MAPS)
    with h5py.File(run.folder / "results.h5") as file:
        for stem, shape in (("block", (2, 5, 7, 9)), ("cut", (1, 5, 1, 9))):
            group, volumes = file["monitors"][stem], read_xdmf(run.folder / f"{stem}.xdmf")
            assert group["hz"].shape == shape
            assert list(volumes) == pytest.approx(group["frequency_hz"][:])
            for row, (axes, attributes) in enumerate(volumes.values()):
                for name, axis in zip("xyz", axes):
                    assert axis == pytest.approx(group[f"{name}_m"][:])
                for field in "EH":
                    vectors = np.stack([group[field.lower() + name][row] for name in "xyz"], -1)
                    found = attributes[f"{field}_real"] + 1j * attributes[f"{field}_imag"]
                    assert found == pytest.approx(vectors)
                    magnitudes = np.linalg.norm(vectors, axis=-1)
                    assert attributes[f"{field}_abs"] == pytest.approx(magnitudes)
    fdtd(SCENE, folder=run.folder)
    assert not list(run.folder.glob("*.xdmf"))
