"""Mirror planes: a run that steps a part of the scene gives what the whole run gives."""

import re

import exact
import numpy as np
import pytest
from mirror_scenes import (
    ANTIPHASE,
    ARRAY,
    FLAT,
    GRATING,
    RODS,
    SOLID,
    Scene,
    monitor,
    shape,
    source,
)
from PIL import Image
from scenes import section
from small_runs import arrays, contents, frames, steps

AUTO = "--set=domain.symmetry=auto"
ROUNDING = 2e-4  # of the strongest field; fill fractions are rounded to 1e-6
EXCHANGED = {"pec": "pmc", "pmc": "pec", "none": "none"}


def family(name):
    """Arrays that share a scale: all components of E in one group, of H, or of a far field."""
    group, _, last = name.rpartition("/")
    if last.startswith("value"):
        return (group, "value")
    return (group, last[0]) if last[:2] in ("ex", "ey", "ez", "hx", "hy", "hz") else name


def assert_same_results(folded, whole):
    got, wanted = arrays(folded.folder / "results.h5"), arrays(whole.folder / "results.h5")
    assert got.keys() == wanted.keys()
    # Phases and decibels of a component that is zero by symmetry are noise.
    compared = [name for name in wanted if not name.endswith(("_deg", "_db", "reliable"))]
    compared = [
        name for name in compared if np.issubdtype(np.asarray(wanted[name]).dtype, np.number)
    ]
    scales = {}
    for name in compared:
        scales[family(name)] = max(scales.get(family(name), 0), np.nanmax(abs(wanted[name])))
    for name in compared:
        np.testing.assert_allclose(
            got[name], wanted[name], rtol=0, atol=ROUNDING * scales[family(name)], err_msg=name
        )


def check(fdtd, scene, extra_cells, **domain):
    text = scene.text(extra_cells, **domain)
    folded, whole = fdtd(text, AUTO), fdtd(text)
    planes = scene.planes.split()
    if domain.get("polarization") == "te":
        planes = [EXCHANGED[plane] for plane in planes]
    assert folded.summary["symmetry"] == planes, folded.stderr
    assert folded.summary["cells"] == [
        cells if plane == "none" else (cells + 1) // 2
        for cells, plane in zip(whole.summary["cells"], planes)
    ]
    assert folded.summary["kernels"] == whole.summary["kernels"]
    assert_same_results(folded, whole)


either_polarization = pytest.mark.parametrize("polarization", ["tm", "te"])


@either_polarization
@pytest.mark.parametrize("number, name", list(enumerate(FLAT)))
def test_flat_scene_equals_the_whole(fdtd, number, name, polarization):
    check(fdtd, FLAT[name], number % 2, polarization=polarization)


@pytest.mark.parametrize("number, name", list(enumerate(SOLID)))
def test_volume_equals_the_whole(fdtd, number, name):
    check(fdtd, SOLID[name], number % 2)


def test_probes_and_maps_behind_the_planes(fdtd):
    check(fdtd, ANTIPHASE.watched(), 0, polarization="te")
    check(fdtd, SOLID["loops"].watched(), 0)


@either_polarization
@pytest.mark.parametrize(
    "boundary, extra_cells",
    [("pec", 0), ("pmc", 1), ("absorber", 0), ("periodic", 0), ("periodic", 1)],
)
def test_other_boundaries(fdtd, boundary, extra_cells, polarization):
    check(fdtd, ANTIPHASE, extra_cells, boundary=boundary, polarization=polarization)


@either_polarization
def test_grating(fdtd, polarization):
    check(fdtd, GRATING, 0, boundary_y="periodic", polarization=polarization)


@either_polarization
@pytest.mark.parametrize("cells", [1, 2])
def test_given_plane_in_the_shortest_periods(fdtd, cells, polarization):
    film = shape("film", "rectangle", "metal", size=(3, 9)) + source("s", "plane")
    text = Scene("", (30, cells), film).text(boundary_y="periodic", polarization=polarization)
    plane = "pmc" if polarization == "tm" else "pec"
    assert_same_results(fdtd(text, f"--set=domain.symmetry_y={plane}"), fdtd(text))


def test_array_of_posts(fdtd):
    check(fdtd, ARRAY, 0, boundary_x="periodic", boundary_y="periodic")


@pytest.mark.parametrize(
    "scene, domain",
    [
        (ANTIPHASE, {"polarization": "te", "boundary_y": "periodic"}),
        (FLAT["slanted lines"], {}),
        (SOLID["line"], {}),
    ],
)
def test_graded_grid(fdtd, scene, domain):
    check(fdtd, scene, 0, grid="graded", **domain)


@pytest.mark.parametrize("polarization, plane", [("tm", "pmc"), ("te", "pec")])
def test_wire_on_two_planes_radiates_its_closed_form(fdtd, polarization, plane):
    """One plane lies on the wire's site, and the other between two."""
    keys = {"polarization": polarization, "symmetry_x": plane, "symmetry_y": plane}
    run = fdtd(
        section("domain", size="81, 80 mm", cell="1 mm", pml_cells=10, **keys)
        + section("source s", type="point", position="0, 0", band="4, 8 GHz")
        + monitor("p", "probe", position=(-24, -18))
        + monitor("box", "flux", size=(60, 60))
    )
    frequencies = run.table("box")["frequency_hz"]
    constant = exact.MU0 if polarization == "tm" else exact.EPS0
    np.testing.assert_allclose(run.table("box")["power"], np.pi * frequencies * constant / 4, 0.015)
    wire, component = (
        (exact.electric_wire, "ez") if polarization == "tm" else (exact.magnetic_wire, "hz")
    )
    np.testing.assert_allclose(run.phasors("p", component), wire(frequencies, 0.03), 0.015)


@pytest.mark.parametrize("size", ["24, 24, 24 mm", "25, 24, 25 mm"])
def test_dipole_on_three_planes_radiates_its_closed_form(fdtd, size):
    run = fdtd(
        section("domain", size=size, cell="1 mm", pml_cells=8, symmetry="auto")
        + section("source s", type="point", position="0, 0, 0", band="6, 10 GHz")
        + monitor("box", "flux", size=(16, 16, 16))
    )
    assert "takes symmetry_x = pmc, symmetry_y = pmc, symmetry_z = pec" in run.stderr
    table = run.table("box")
    impedance = np.sqrt(exact.MU0 / exact.EPS0)
    power = impedance * exact.wavenumber(table["frequency_hz"]).real ** 2 / (12 * np.pi)
    np.testing.assert_allclose(table["power"], power, 0.02)


CENTRED = source("s", "point", position=(0, 0))


def flat(parts, **domain):
    return Scene("", (24, 24), parts, 1).text(**domain)


@pytest.mark.parametrize(
    "parts, domain, words",
    [
        (CENTRED, {"boundary_x": "pml, pec"}, "'boundary' differs"),
        (source("s", "point", position=(0.01, 0)), {}, "source 's' has no mirror image"),
        (source("s", "plane"), {}, "source 's' has no mirror image"),
        (CENTRED, {"polarization": "te"}, "use 'symmetry_x = pec', which does"),
        (
            CENTRED + source("t", "point", position=(0, 3), component="hy"),
            {},
            "source 't' needs a pec plane and source 's' a pmc plane",
        ),
        (
            source("a", "point", position=(3, 0))
            + source("b", "point", position=(-3, 0), delay="1 ps"),
            {},
            "source 'a' has no mirror image",
        ),
        *[
            (CENTRED + RODS + odd, {}, "shape 'odd' has no mirror image")
            for odd in [
                shape("odd", "circle", "glass", radius=2.0, center=(0.001, 9)),
                shape("odd", "circle", "glass", radius=0.02, center=(-9, 9)),
                shape("odd", "ellipse", "lossy", size=(5, 3), center=(5, 0)),
                shape("odd", "ring", "glass", inner_radius=9.0, outer_radius=10.0, arc="0, 359"),
                shape("odd", "polygon", "glass", points=(-4, 8, 4, 8, 4, 11, 1, 11.01, -4, 11)),
            ]
        ],
    ],
)
def test_a_scene_without_the_given_plane_is_refused(fdtd, parts, domain, words):
    assert words in fdtd(flat(parts, symmetry_x="pmc", **domain), status=2).stderr


def test_volume_names_the_shape_that_lacks_an_image(fdtd):
    ring = {"inner_radius": 4.9, "outer_radius": 5.0, "height": 2.0, "center": (0, 0, 0.01)}
    parts = SOLID["dipole"].parts + shape("odd", "ring", "glass", **ring)
    run = fdtd(Scene("", (12, 12, 12), parts, 1).text(symmetry="auto"))
    assert run.summary["symmetry"] == ["pmc", "pmc", "none"]
    assert "across z, shape 'odd' has no mirror image" in run.stderr


def test_one_pixel_of_an_image_counts(fdtd, tmp_path):
    pixels = np.random.default_rng(1).integers(0, 255, (30, 30), dtype=np.uint8)
    pixels = np.block([[pixels, pixels[:, ::-1]], [pixels[::-1], pixels[::-1, ::-1]]])
    pixels[7, [11, -12]] += 1
    Image.fromarray(pixels).save(tmp_path / "mask.png")
    parts = CENTRED + shape("mask", "image", "glass", file="mask.png", size=(15, 15))
    check(fdtd, Scene("pmc none", (24, 24), parts), 0)


def test_auto_drops_a_plane_that_only_the_currents_break(fdtd):
    """Each line lies on sites, and the two launch their modes from the same side of them."""
    text = FLAT["facing modes"].text().replace("6.2", "6")
    run = fdtd(text, AUTO)
    assert run.summary["symmetry"] == ["none", "pmc"]
    assert run.stderr.count("'symmetry = auto'") == 1
    assert "lean to one side" in fdtd(text, "--set=domain.symmetry_x=pmc", status=2).stderr


@pytest.mark.parametrize(
    "domain, planes",
    [
        ({"symmetry": "off", "symmetry_x": "pmc"}, ["pmc", "none"]),
        ({"symmetry": "auto", "symmetry_x": "none"}, ["none", "pmc"]),
        ({"symmetry": "auto", "symmetry_y": "pmc"}, ["pmc", "pmc"]),
    ],
)
def test_keys_combine(fdtd, domain, planes):
    run = fdtd(flat(CENTRED + RODS, **domain))
    assert run.summary["symmetry"] == planes
    assert "hidden" not in run.stderr


def test_auto_mirrors_a_refinement_on_one_side(fdtd):
    refine = section("refine r", center="-6, 0 mm", size="2, 2 mm", cell="0.3 mm")
    found, given = (
        fdtd(flat(CENTRED + refine, symmetry="auto", **more)).summary
        for more in ({}, {"symmetry_x": "pmc"})
    )
    assert found["symmetry"] == ["pmc", "pmc"] and found["cells"] == given["cells"]


def test_only_a_long_run_is_told_of_its_planes(fdtd):
    text, hint = flat(CENTRED + RODS), "the scene has mirror planes"
    long = ["--check", "--set=domain.cell=0.1 mm", steps(100_000)]
    assert hint in fdtd(text, *long).stderr
    assert hint not in fdtd(text, *long, "--set=domain.symmetry=off").stderr
    assert hint not in fdtd(text, *long, "--set=shape.left.angle=1").stderr
    assert hint not in fdtd(text, "--check").stderr


def test_memory_is_that_of_the_stepped_part(fdtd):
    def needed(*flags):
        text = section("domain", size="4, 4, 4 m", cell="0.5 mm")
        said = fdtd(text + source("s", "point", position=(0, 0, 0)), *flags, status=2).stderr
        return float(re.search(r"need ([\d.]+) TiB", said)[1])

    assert needed() / needed(AUTO) == pytest.approx(8, rel=0.02)


@pytest.mark.parametrize("scene", [ANTIPHASE.watched(), SOLID["plane wave"]])
def test_resumed_run_and_plain_kernels_give_the_same_bits(fdtd, scene):
    text = scene.text(1, symmetry="auto").replace("snapshots = 1", "")
    first = fdtd(text, "--set=run.checkpoint=10min", steps(37))
    resumed = fdtd(text, "--resume", folder=first.folder)
    assert contents(resumed.folder) == contents(fdtd(text, "--kernels=plain").folder)


def test_runs_of_a_sweep_find_their_own_planes(fdtd):
    text = (
        section("params", x="0 mm")
        + section("sweep", parameter="x", values="0, 3, -3 mm")
        + Scene("", (24, 24), RODS + source("s", "point", position="x, 0")).text()
        + monitor("line", "flux", from_=(-10, -9), to=(-10, 4))
    ).replace("snapshots = 1", "")
    folded = fdtd(text, AUTO)
    assert "symmetry_x = pmc, symmetry_y = pmc" in folded.stderr
    assert "takes symmetry_y = pmc" in folded.stderr
    assert_same_results(folded, fdtd(text))


@pytest.mark.parametrize(
    "scene, grid, view",
    [
        (ANTIPHASE, "uniform", {"field": "hx", "coarsen": 2, "rotate": 20}),
        (ANTIPHASE, "uniform", {"field": "intensity"}),
        (ANTIPHASE, "graded", {"field": "hy"}),
        (SOLID["line"], "uniform", {"field": "ex", "slice": "y, -2 mm"}),
        (SOLID["line"], "uniform", {"field": "energy", "slice": "z, -1 mm", "scale": "db"}),
    ],
)
def test_frames_show_the_whole_scene(fdtd, scene, grid, view):
    text = scene.text(1, grid=grid) + section("view", size="64, 64", overlay="off", **view)
    folded, whole = (frames(fdtd(text, "--frames=2", *more).folder) for more in ([AUTO], []))
    assert np.ptp(whole) > 100
    assert abs(folded - whole).max() <= 4
