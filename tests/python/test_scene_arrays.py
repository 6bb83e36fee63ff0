"""NumPy arrays in a scene, against closed forms and the files that they stand for."""

import libfdtd as fd
import numpy as np
import pytest
from libfdtd import GHz, fs, mm, nm, um

WAVELENGTHS = np.linspace(400, 900, 26)
N = np.sqrt(2 + 1 / (1 - (250 / WAVELENGTHS) ** 2 - 0.1j * 250 / WAVELENGTHS))


def film(*shapes):
    return fd.Scene(
        fd.Domain(size=(1500, 20) * nm, cell=5 * nm, boundary_y="periodic"),
        *shapes,
        fd.PlaneSource("light", band=(500, 800) * nm),
        fd.TransmissionMonitor("film", wavelengths=WAVELENGTHS[5:21:5] * nm),
    )


def transmission(indices, thickness_nm):
    """Of equally thick layers in vacuum, by their transfer matrices."""
    e, h = 1, 1
    for n in indices:
        phase = 2 * np.pi * n * thickness_nm / WAVELENGTHS[5:21:5]
        cos, sin = np.cos(phase), -1j * np.sin(phase)
        e, h = cos * e + sin * h / n, sin * n * e + cos * h
    return abs(2 / (e + h)) ** 2


def by_wavelength(results):
    return np.asarray(results["film"]["t"])[np.argsort(np.asarray(results["film"]["wavelength_m"]))]


@pytest.mark.parametrize(
    "keys",
    [
        {"file": (WAVELENGTHS * nm, N.real, N.imag)},
        {"file": (fd.c0 / WAVELENGTHS * GHz, N)},
        {"file": np.column_stack([WAVELENGTHS * 1e-9, N.real, N.imag])},
        {"file": np.column_stack([WAVELENGTHS, N]), "unit": nm},
    ],
)
def test_a_material_of_n_and_k(keys):
    layer = fd.Layer("a", axis="x", from_=0, to=200 * nm, material=fd.Material("coat", **keys))
    expected = transmission([N[5:21:5]], 200)
    assert by_wavelength(film(layer).run()) == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize("labelled", [False, True])
def test_voxels(labelled):
    voxels = fd.Voxels("a", size=(300, 40) * nm, file=np.array([[2.25, 4, 6.25]] * 2).T)
    if labelled:
        voxels.file = [[0, 0], [1, 1], [2, 2]]
        voxels.materials = [fd.Material(f"n{k}", index=1.5 + k / 2) for k in range(3)]
    expected = transmission([1.5, 2, 2.5], 100)
    assert by_wavelength(film(voxels).run()) == pytest.approx(expected, abs=3e-3)


def test_the_densities_of_a_design():
    densities = np.zeros((60, 4))
    densities[:20] = densities[40:] = 1
    materials = ["air", fd.Material("dense", index=2)]
    design = fd.Design("a", size=(300, 20) * nm, pixel=5 * nm, materials=materials, file=densities)
    expected = transmission([2, 1, 2], 100)
    assert by_wavelength(film(design).run()) == pytest.approx(expected, abs=5e-3)


def test_a_polygon_of_thousands_of_vertices_scatters_as_a_circle():
    turn = np.linspace(0, 2 * np.pi, 5000, endpoint=False)
    points = np.column_stack([np.cos(turn), np.sin(turn)]) * (200 * nm)
    shapes = [
        fd.Circle("rod", radius=200 * nm, material="silica"),
        fd.Polygon("rod", points=points, material="silica"),
        fd.Polygon("rod", file=np.asarray(points), material="silica"),
    ]
    rest = [
        fd.Domain(size=(1.2, 1.2) * um, cell=25 * nm),
        fd.PlaneSource("light", band=(0.8, 1.2) * um),
        fd.ScatteringMonitor("cross", count=3),
    ]
    circle, *polygons = (
        np.asarray(fd.Scene(s, *rest).run()["cross"]["scattering"]) for s in shapes
    )
    assert np.array(polygons) / circle == pytest.approx(1, abs=1e-3)


@pytest.mark.filterwarnings("ignore::libfdtd.FdtdWarning")
def test_a_wire_runs_as_its_text(tmp_path):
    (tmp_path / "wire.ini").write_text(
        "[domain]\nsize = 60, 60, 60 mm\ncell = 5 mm\npml_cells = 4\n[run]\nsteps = 60\n"
        "[shape w]\ntype = wire\nradius = 0.2 mm\npoints = 5, 0, -20, 5, 0, 10, 5, 15, 10 mm\n"
        "[source s]\ntype = point\nposition = 0, 0, 0\nband = 1, 3 GHz\n"
        "[monitor p]\ntype = probe\nposition = 10, 5, 0 mm\n"
    )
    points = np.array([[5, 0, -20], [5, 0, 10], [5, 15, 10]]) * mm
    scene = fd.load(tmp_path / "wire.ini").replace("w", fd.Wire("w", points=points, radius=2e-4))
    expected = np.asarray(fd.run(tmp_path / "wire.ini")["p"]["ez"])
    assert np.array_equal(scene.run()["p"]["ez"], expected)
    assert not np.allclose(scene.remove("w").run()["p"]["ez"], expected, atol=0)


def test_a_waveform_arrives_as_it_was_given():
    time = np.linspace(0, 24, 961)
    value = np.exp(-(((time - 12) / 3) ** 2)) * np.sin(2 * np.pi * time / 2.2)
    source = fd.PlaneSource("light", file=(time * fs, value))
    scene = film().replace("light", source).replace("film", fd.ProbeMonitor("p", position=(0, 0)))
    probe = scene.run()["p"]
    seen, at = np.asarray(probe["ez"]), np.asarray(probe["time_s"]) * 1e15
    delay = np.average(at, weights=seen**2) - np.average(time, weights=value**2)
    assert seen == pytest.approx(np.interp(at - delay, time, value), abs=0.01)


def test_saving_writes_arrays_beside_the_scene_and_spares_other_files(fdtd, tmp_path):
    scene = film(fd.Voxels("a", size=(300, 40) * nm, file=np.full((2, 2), 4.0)))
    (tmp_path / "film_shape_a.npy").write_text("mine")
    for _ in range(2):
        scene.save(tmp_path / "film.ini")
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"film.ini", "film_shape_a.npy", "film_shape_a_2.npy"}
    assert (tmp_path / "film_shape_a.npy").read_text() == "mine"
    expected = np.asarray(scene.run()["film"]["t"])
    assert fdtd(tmp_path / "film.ini").table("film")["t"] == pytest.approx(expected, rel=1e-6)


def test_the_fingerprint_follows_the_arrays_and_not_their_folder():
    def fingerprint(epsilon, n):
        coat = fd.Material("coat", file=(WAVELENGTHS * nm, np.full(26, n)))
        voxels = fd.Voxels("a", size=(300, 40) * nm, file=np.full((2, 2), epsilon))
        with fd.Simulation(film(voxels, fd.Circle("b", radius=1e-7, material=coat))) as simulation:
            return simulation.handle.get("fingerprint")

    assert fingerprint(2.0, 2) == fingerprint(2.0, 2)
    assert len({fingerprint(2.0, 2), fingerprint(3.0, 2), fingerprint(2.0, 3)}) == 3


def test_messages_about_an_array_name_its_section_and_no_folder():
    with pytest.raises(fd.InputError, match=r"^scene \[shape a\]: [^/]* has 1 dimension[^/]*$"):
        film(fd.Voxels("a", size=(300, 40) * nm, file=np.ones(3))).run()


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: fd.Polygon("a", points=np.zeros((4, 3))), "N x 2"),
        (lambda: fd.Wire("a", points=np.zeros((3, 2))), "N x 3"),
        (lambda: fd.Voxels("a", file=np.full((2, 2), np.nan)), "NaN"),
        (lambda: fd.Voxels("a", file=np.ones((2, 2), complex)), "real numbers"),
        (lambda: fd.Material("a", file=(WAVELENGTHS, N[1:])), "one length"),
        (lambda: fd.Material("a", file=np.ones((3, 26))), "not 26 columns"),
        (lambda: fd.PointSource("a", file=np.ones(9)), "tuple of columns"),
        (lambda: fd.Mesh("a", file=np.ones((3, 3))), "takes a path"),
    ],
)
def test_bad_arrays_are_refused(make, message):
    with pytest.raises(fd.InputError, match=message):
        make()
