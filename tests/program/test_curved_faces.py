"""Curved and slanted faces of dielectrics and metals, by the full tensor and by split flux."""

import exact
import exact_faces
import numpy as np
import pytest
from scenes import section
from small_runs import arrays, steps

RADIUS = 25e-9
PLACES = [(0, 0), (0.23, -0.37), (0.5, 0.1)]  # in cells
# Each has its keys, its ε and a band.
MATERIALS = {
    "dense": ({"epsilon": 12}, lambda f: 12, "900, 1100 nm"),
    "lossy": (
        {"epsilon": 12, "conductivity": "50 kS/m"},
        lambda f: exact.lossy_epsilon(f, 12, 5e4),
        "900, 1100 nm",
    ),
    "plasma": (
        {"epsilon": 4, "drude": "2180 THz, 100 THz"},
        lambda f: 4 - 2180e12**2 / (f * f + 100e12j * f),
        "280, 420 nm",
    ),
}


def nm(values):
    return ", ".join(f"{value * 1e9:.9f}" for value in np.ravel(values)) + " nm"


def scene(material, cells, place=(0, 0), axes=2, shape=None, **domain):
    """A rod or a sphere with so many cells in its radius, under a plane wave."""
    keys, _, band = MATERIALS[material]
    cell = RADIUS / cells
    side = 2 * (int(cells) + 7) * cell
    domain = {"size": nm([side] * axes), "cell": nm(cell), "pml_cells": 8} | domain
    shape = shape or {"type": "circle" if axes == 2 else "sphere", "radius": nm(RADIUS)}
    return (
        section("domain", **domain, **{"polarization": "te"} if axes == 2 else {})
        + section("run", decay=1e-7)
        + section("material m", **keys)
        + section("shape a", material="m", center=nm(cell * np.r_[place, 0][:axes]), **shape)
        + section("source light", type="plane", band=band)
        + section("monitor width", type="scattering", count=15)
    )


def extinction_error(run, material, axes=2):
    """As a share of the peak. Without loss it is all scattering, which is measured more finely."""
    table = run.table("width")
    epsilon = MATERIALS[material][1]
    wanted = [
        exact.rod_widths([f], RADIUS, epsilon(f), "te")[1][0]
        if axes == 2
        else exact.sphere_sections(f, RADIUS, epsilon(f))[1]
        for f in table["frequency_hz"]
    ]
    column = "scattering" if material == "dense" else "extinction"
    return abs(table[column] - wanted).max() / max(wanted)


@pytest.mark.parametrize("material, bound", [("dense", 0.005), ("lossy", 0.01), ("plasma", 0.012)])
def test_a_rod_is_right_wherever_it_lies(fdtd, material, bound):
    for place in PLACES:
        assert extinction_error(fdtd(scene(material, 7.3, place)), material) < bound
    diagonal = fdtd(scene(material, 7.3, PLACES[1], smoothing="diagonal"))
    assert extinction_error(diagonal, material) > bound


@pytest.mark.parametrize("material", ["lossy", "plasma"])
def test_the_error_falls_with_the_square_of_the_cell(fdtd, material):
    coarse, fine = (
        extinction_error(fdtd(scene(material, n, PLACES[1])), material) for n in (6, 12)
    )
    assert 3 < coarse / fine < 5.5


@pytest.mark.parametrize("material, bound", [("dense", 0.025), ("lossy", 0.03), ("plasma", 0.06)])
def test_a_sphere_is_right_with_five_cells_in_its_radius(fdtd, material, bound):
    run = fdtd(scene(material, 5.3, (0.23, 0), axes=3, symmetry="auto"))
    assert extinction_error(run, material, axes=3) < bound


@pytest.mark.parametrize("material, bound", [("dense", 0.01), ("plasma", 0.02)])
@pytest.mark.parametrize("cells", ["graded", "unequal", "absorber"])
def test_other_grids_and_sides(fdtd, material, bound, cells):
    domain = {
        "graded": {"grid": "graded", "cell": nm(RADIUS / 8)},
        "unequal": {"cell": nm([RADIUS / 8, RADIUS / 11])},
        "absorber": {"boundary_y": "absorber", "pml_cells": 8, "cell": nm(RADIUS / 5)},
    }[cells]
    text = scene(material, 6, PLACES[1], **domain)
    if cells == "graded":
        text += section("refine side", center="20, 10 nm", size="4, 4 nm", cell="1.5 nm")
    if cells == "absorber":
        text = text.replace("radius = ", "repeat = 1, 9\npitch = 0, 70 nm\nradius = ")
        text = text[: text.index("[source")] + section(
            "source s", type="point", position="40, 0 nm", band="280, 420 nm"
        )
        assert fdtd(text).summary["stopped_by"] == "decay"
    else:
        assert extinction_error(fdtd(text), material) < bound


def test_the_field_on_a_metal_has_no_false_hot_spots(fdtd):
    points = 1.0001 * RADIUS * np.exp(1j * np.radians(np.arange(3, 360, 45)))
    text = scene("plasma", 10) + "".join(
        section(f"monitor p{k}", type="probe", position=nm([p.real, p.imag]), wavelength="400 nm")
        for k, p in enumerate(points)
    )
    run, f = fdtd(text), exact.C0 / 400e-9
    found = [[run.phasors(f"p{k}", e)[0] for e in ("ex", "ey")] for k in range(len(points))]
    epsilon = MATERIALS["plasma"][1](f)
    wanted = np.abs([exact_faces.rod_near_field(f, RADIUS, epsilon, p) for p in points])
    assert np.abs(found) == pytest.approx(wanted, abs=0.06 * wanted.max())


def test_results_change_smoothly_as_a_dielectric_moves(fdtd):
    """A true shift changes no width, so all of the change is the grid's."""
    ellipse = {"type": "ellipse", "size": "50, 30 nm", "angle": 25}

    def spread(smoothing):
        texts = (
            scene("dense", 8, (shift, shift / 2), shape=ellipse, smoothing=smoothing)
            for shift in np.linspace(0, 0.8, 5)
        )
        widths = [fdtd(text).table("width")["scattering"][7] for text in texts]
        return np.ptp(widths) / np.mean(widths)

    assert spread("on") < min(0.005, spread("diagonal") / 2)


@pytest.mark.parametrize("material", ["dense", "plasma"])
@pytest.mark.parametrize("axes", [2, 3])
def test_paths_and_checkpoints_give_the_same_bits(fdtd, tmp_path, material, axes):
    text = scene(material, 3.3, PLACES[1], axes)
    whole = fdtd(text, steps(150))
    plain = fdtd(text, steps(150), "--kernels=plain")
    fdtd(text, steps(70), "--set=run.checkpoint=1 h", folder=tmp_path / "halves")
    halves = fdtd(text, steps(150), "--resume", folder=tmp_path / "halves")
    wanted = arrays(whole.folder / "results.h5")["monitors/width/scattering"]
    assert wanted.any()
    for run in (plain, halves):
        got = arrays(run.folder / "results.h5")["monitors/width/scattering"]
        np.testing.assert_array_equal(got, wanted)


@pytest.mark.parametrize("material", ["dense", "plasma"])
@pytest.mark.parametrize("wall", ["pec", "pmc"])
def test_a_wall_through_a_rod_is_its_mirror(fdtd, material, wall):
    def probe(sources, **domain):
        keys, _, band = MATERIALS[material]
        return fdtd(
            section("domain", cell="4 nm", polarization="te", pml_cells=8, **domain)
            + section("run", steps=1500)
            + section("material m", **keys)
            + section("shape a", type="circle", radius="25 nm", center="1, 0 nm", material="m")
            + "".join(
                section(
                    f"source s{y}", type="point", position=f"-34, {y} nm", band=band, amplitude=a
                )
                for y, a in sources
            )
            + section("monitor p", type="probe", position="34, 10 nm")
        ).table("p")["hz"]

    half = probe([(14, 1)], size="96, 48 nm", center="0, 24 nm", boundary_y=f"{wall}, pml")
    whole = probe([(14, 1), (-14, 1 if wall == "pec" else -1)], size="96, 96 nm")
    assert abs(half - whole).max() < 1e-3 * abs(whole).max()


def test_cell_auto_resolves_a_curved_metal(fdtd):
    run = fdtd(scene("plasma", 10, PLACES[1], cell="auto"))
    assert "for the metal faces of shape 'a'" in run.stderr and "warning" not in run.stderr
    assert run.summary["cell_m"] == pytest.approx(RADIUS / 10)
    assert extinction_error(run, "plasma") < 0.01


def test_faces_that_stay_diagonal_are_reported(fdtd):
    core = section("shape core", type="circle", radius="21 nm", material="pec")
    assert "as by 'smoothing = diagonal'" in fdtd(scene("dense", 6) + core, steps(1)).stderr
    assert "as by 'smoothing = diagonal'" not in fdtd(scene("dense", 6), steps(1)).stderr


@pytest.mark.parametrize("poles", [{}, {"lorentz": "1, 900 THz, 1 THz"}])
def test_a_fibre_ends_quietly_in_the_pml(fdtd, poles):
    def trace(length, count):
        return fdtd(
            section("domain", size=f"0.9, 0.9, {length} um", cell="50 nm", pml_cells=10)
            + section("material m", epsilon=5, **poles)
            + section("shape a", type="circle", radius="260 nm", height="1 m", material="m")
            + section(
                "source s", type="point", position="0, 0, 0", band="1.3, 1.8 um", component="ex"
            )
            + section("monitor p", type="probe", position="0, 0, 0.3 um"),
            steps(count),
            "--set=domain.symmetry=auto",
        ).table("p")["ex"]

    short, long = trace(1, 4000), trace(6, 700)
    assert abs(short[:700] - long).max() < 1e-4 * abs(long).max()
    assert abs(short[-500:]).max() < 1e-4 * abs(long).max()


def test_rounding_does_not_grow_at_a_good_conductor(fdtd):
    """Conduction makes ε a million within one step, on the edges of a field that is the air's."""
    text = (
        section("domain", size="30, 30 mm", cell="1 mm", polarization="te", boundary="pec")
        + section("run", steps=4000, allow_coarse="on")
        + section("material m", conductivity="1e6 S/m")
        + section("shape a", type="circle", radius="7.3 mm", center="0.3, 0.2 mm", material="m")
        + section("monitor p", type="probe", position="9, 3 mm", count=1)
        + section("source s", type="point", component="ey", position="-11, 2 mm")
        + "band = 10, 30 MHz\ndelay = 0 s\n"
    )
    usual, larger = (fdtd(text + f"amplitude = {a}\n").table("p")["ex"] / a for a in (1, 1.1))
    assert abs(usual - larger).max() < 1e-3 * abs(usual).max()


def test_a_box_too_near_a_face_falls_back_with_a_warning(fdtd):
    def absorption(box):
        run = fdtd(scene("plasma", 10), f"--set=source.light.size={box}, {box} nm")
        return run.table("width")["absorption"], "takes 'smoothing = diagonal'" in run.stderr

    roomy, close, tight = absorption(70), absorption(60), absorption(55)
    assert (roomy[1], close[1], tight[1]) == (False, False, True)
    assert close[0] == pytest.approx(roomy[0], rel=2e-3)


@pytest.mark.parametrize("center, cell", [("0, 0 nm", 3e-9), ("900, 0 nm", None)])
def test_cell_auto_resolves_a_hole_unless_it_lies_outside(fdtd, center, cell):
    run = fdtd(
        section("domain", size="300, 300 nm", polarization="te")
        + section("shape block", type="rectangle", size="2000, 120 nm", material="gold")
        + section("shape hole", type="circle", center=center, radius="30 nm", material="air")
        + section("source s", type="point", position="0, 100 nm", band="600, 800 nm"),
        steps(1),
    )
    assert run.summary["cell_m"] == pytest.approx(cell) if cell else run.summary["cell_m"] > 1e-8


def test_a_staircase_at_a_junction_is_reported(fdtd):
    chip = section("material glass", index=1.5, conductivity="1 MS/m") + section(
        "shape chip", type="rectangle", size="8, 20 nm", center="25, 0 nm", material="glass"
    )
    assert "is a staircase where it meets" in fdtd(scene("plasma", 10) + chip, steps(1)).stderr
    assert "is a staircase" not in fdtd(scene("plasma", 10), steps(1)).stderr


@pytest.mark.parametrize("cells", [0.3, 1, 1.3])
@pytest.mark.parametrize("coat", [1, 2.1])
def test_a_thin_coat_on_a_metal_adds_no_false_line(fdtd, cells, coat):
    outer = RADIUS * (1 + cells / 10)
    plasma = MATERIALS["plasma"][1]
    for place in PLACES:
        layer = section("material glass", epsilon=coat) + section(
            "shape coat",
            type="circle",
            radius=nm(outer),
            center=nm(np.array(place) * RADIUS / 10),
            material="glass",
        )
        run = fdtd(layer + scene("plasma", 10, place, size="100, 100 nm"))
        table = run.table("width")
        wanted = [
            exact_faces.coated_rod_extinction(f, [RADIUS, outer], [plasma(f), coat])
            for f in table["frequency_hz"]
        ]
        assert abs(table["extinction"] - wanted).max() < 0.015 * max(wanted)
        assert "staircase" not in run.stderr


def test_cell_auto_resolves_flat_slanted_faces_of_a_metal(fdtd):
    square = {"type": "rectangle", "size": "48, 48 nm", "angle": 20}
    run = fdtd(scene("plasma", 10, shape=square, cell="auto", size="160, 160 nm"), steps(1))
    assert run.summary["cell_m"] == pytest.approx(4e-9) and "too few" not in run.stderr


def test_a_steady_current_between_two_lossless_metals_does_not_grow(fdtd):
    """A sliver too thin for split flux puts the two in series."""
    text = (
        section("domain", background="host", boundary_x="pec", boundary_y="periodic")
        + "polarization = te\nsize = 250, 225 nm\ncell = 25, 15 nm\n"
        + section("run", allow_coarse="yes", courant=0.99)
        + section("material host", drude="620.73 THz, 0 Hz", lorentz="12.0613, 792.902 THz, 0 Hz")
        + section("material m", epsilon=7.12267, drude="1592.46 THz, 0 Hz")
        + "lorentz = 4.44036, 335.466 THz, 0 Hz\n"
        + section("shape s", type="ellipse", size="35.4865, 1.47702 nm", angle=45, material="m")
        + "center = -18.971822, 71.052052 nm\n"
        + section("source s", type="point", band="300, 600 nm", position="13, 21 nm")
    )
    assert fdtd(text, steps(1_300_000)).summary["steps"] == 1_300_000
