"""Sources and probes on and beside faces, at several placements on the grid."""

import exact
import exact_faces
import numpy as np
import pytest
from PIL import Image

FREQUENCY = 5e8
OMEGA_EPS = 2 * np.pi * FREQUENCY * exact.EPS0
PULSE = "band = 400, 600 MHz"
# Where the face lies, in mm, on cells of 5 mm.
LEVELS = pytest.mark.parametrize("level", [0, 1.3, 2.5, 4.1])


def probes(places):
    return "".join(
        f"[monitor p{k}]\ntype = probe\nfrequency = 500 MHz\nposition = {place} mm\n"
        for k, place in enumerate(places)
    )


def ground(material, level, polarization="te"):
    """The ground lies below `level`. Its material is given by its keys, or as pec."""
    return f"""
        [domain]\nsize = 400, 240 mm\ncell = 5 mm\npolarization = {polarization}
        [run]\ndecay = 1e-6
        [material soil]\n{"" if material == "pec" else material}
        [shape ground]\ntype = rectangle\nfrom = -1, -1 m\nto = 1000, {level} mm
        material = {"pec" if material == "pec" else "soil"}
    """


SOILS = {
    "dry": ("epsilon = 9", 9),
    "wet": ("epsilon = 6\nconductivity = 0.2 S/m", exact.lossy_epsilon(FREQUENCY, 6, 0.2)),
    "debye": ("epsilon = 4\ndebye = 8, 0.2 ns", 4 + 8 / (1 - 2j * np.pi * FREQUENCY * 0.2e-9)),
}


@LEVELS
@pytest.mark.parametrize("soil", SOILS)
def test_normal_e_jumps_at_the_ground(fdtd, soil, level):
    keys, epsilon = SOILS[soil]
    heights = [-4, -1, 0, 1, 4]
    source = f"[source a]\ntype = point\nposition = -100, {level + 60} mm\n{PULSE}\n"
    run = fdtd(ground(keys, level) + source + probes(f"100, {level + h}" for h in heights))
    for k, height in enumerate(heights):
        point = 0.1 + 1e-3j * height
        _, slope, _ = exact_faces.wire_over_ground(FREQUENCY, epsilon, "te", -0.1 + 0.06j, point)
        wanted = slope / (1j * OMEGA_EPS * (epsilon if height < 0 else 1))
        assert run.phasors(f"p{k}", "ey")[0] == pytest.approx(wanted, rel=0.04), height


@LEVELS
@pytest.mark.parametrize("height", [-1, 0, 1])
def test_an_upright_current_beside_the_ground(fdtd, level, height):
    source = f"[source a]\ntype = point\ncomponent = ey\nposition = 100, {level + height} mm\n"
    run = fdtd(
        ground("epsilon = 9", level) + source + PULSE + "\n" + probes([f"-100, {level + 60}"])
    )
    _, slope, _ = exact_faces.wire_over_ground(
        FREQUENCY, 9, "te", -0.1 + 0.06j, 0.1 + 1e-3j * height
    )
    # By reciprocity, Hz at the probe is minus the Ey that a magnetic current there makes.
    wanted = -slope / (1j * OMEGA_EPS * (9 if height < 0 else 1))
    assert run.phasors("p0", "hz")[0] == pytest.approx(wanted, rel=0.03)


@LEVELS
@pytest.mark.parametrize("polarization, height", [("te", 0), ("te", 2), ("tm", 1), ("tm", 3)])
def test_a_wire_beside_a_conductor_has_its_image(fdtd, level, polarization, height):
    source = f"[source a]\ntype = point\nposition = -100, {level + height} mm\n{PULSE}\n"
    run = fdtd(ground("pec", level, polarization) + source + probes([f"100, {level + 70}"]))
    wire, image = (exact.magnetic_wire, 1) if polarization == "te" else (exact.electric_wire, -1)
    direct, mirrored = (wire(FREQUENCY, np.hypot(0.2, 0.07 + s * height / 1e3)) for s in (-1, 1))
    found = run.phasors("p0", "hz" if polarization == "te" else "ez")[0]
    assert found == pytest.approx(direct + image * mirrored, rel=0.02)


@pytest.mark.parametrize("level", [0, 3.7, 5, 8.2])
@pytest.mark.parametrize("thickness", [500, 0.035])
def test_a_dipole_and_a_probe_on_a_metal_plate_in_three_dimensions(fdtd, level, thickness):
    run = fdtd(f"""
        [domain]\nsize = 200, 80, 120 mm\ncell = 10 mm\npml_cells = 8
        [run]\ndecay = 1e-6
        [shape plate]\ntype = box\nfrom = -999, -999, {level - thickness} mm
        to = 999, 999, {level} mm\nmaterial = pec
        [source a]\ntype = point\nposition = -62, 3, {level} mm\n{PULSE}
        {probes([f"71, -4, {level}", f"71, -4, {level - 15}"])}
    """)
    electric, magnetic = exact.dipole_fields(FREQUENCY, (0.133, -0.007, 0), np.array([0, 0, 2]))
    assert run.phasors("p0", "ez")[0] == pytest.approx(electric[2], rel=0.04)
    assert run.phasors("p0", "hy")[0] == pytest.approx(magnetic[1], rel=0.04)
    assert run.phasors("p0", "ex")[0] == 0 and run.phasors("p1", "ez")[0] == 0


@pytest.mark.parametrize("material, epsilon, tolerance", [("glass", 4, 0.05), ("pec", None, 0.07)])
@pytest.mark.parametrize("shift", [0, 1.7 + 3.1j])
def test_the_field_on_a_round_face(fdtd, material, epsilon, tolerance, shift):
    points = 82 * np.exp(1j * np.radians(np.arange(10, 360, 25)))
    run = fdtd(f"""
        [domain]\nsize = 260, 260 mm\ncell = 5 mm\npolarization = te
        [run]\ndecay = 1e-6
        [material glass]\nepsilon = 4
        [shape rod]\ntype = circle\nradius = 81 mm\ncenter = {shift.real}, {shift.imag} mm
        material = {material}
        [source a]\ntype = plane\n{PULSE}
        {probes(f"{p.real}, {p.imag}" for p in points + shift)}
    """)
    found = [[run.phasors(f"p{k}", e)[0] for e in ("ex", "ey")] for k in range(len(points))]
    wanted = [exact_faces.rod_near_field(FREQUENCY, 0.081, epsilon, p / 1e3) for p in points]
    error = abs(np.array(found)) - abs(np.array(wanted))
    assert np.sqrt(np.mean(error**2)) < tolerance * abs(np.array(wanted)).max()
    assert "within a cell of a slanted face" in run.stderr


@pytest.mark.parametrize("material, epsilon, tolerance", [("glass", 9, 0.25), ("pec", None, 0.12)])
@pytest.mark.parametrize("shape", ["circle\nradius", "ring\ninner_radius = 9 mm\nouter_radius"])
def test_a_point_on_a_curve_is_outside_it(fdtd, material, epsilon, tolerance, shape):
    """The curve's polygon passes on either side of the points. Its top nearly meets a grid line."""
    center, points = 0.65 + 1.45j, 78.5 * np.exp(1j * np.radians(np.arange(0, 360, 30)))
    hole = f"[shape hole]\ntype = circle\nradius = 20 mm\nmaterial = {material}"
    run = fdtd(f"""
        [domain]\nsize = 260, 260 mm\ncell = 5 mm\npolarization = te
        [run]\ndecay = 1e-6
        [material glass]\nepsilon = 9
        [shape rod]\ntype = {shape} = 78.5 mm\ncenter = {center.real}, {center.imag} mm
        material = {material}\n{hole}
        [source a]\ntype = plane\n{PULSE}
        {probes(f"{p.real}, {p.imag}" for p in points + center)}
    """)
    found = [[run.phasors(f"p{k}", e)[0] for e in ("ex", "ey")] for k in range(len(points))]
    wanted = np.abs(
        [exact_faces.rod_near_field(FREQUENCY, 0.0785, epsilon, p / 1e3) for p in points]
    )
    assert np.abs(found) == pytest.approx(wanted, abs=tolerance * wanted.max())


def test_a_point_on_a_slanted_image_of_a_conductor_has_a_field(fdtd, tmp_path):
    """A sheet that a wave meets edge-on, with E across it, leaves that wave as it is."""
    Image.fromarray(np.uint8([[255], [0], [255]])).save(tmp_path / "strip.png")
    points = (np.linspace(-40, 40, 9) + 6j) * np.exp(1j * np.radians(30))
    run = fdtd(f"""
        [domain]\nsize = 300, 300 mm\ncell = 5 mm\npolarization = te
        [run]\ndecay = 1e-6
        [shape strip]\ntype = image\nfile = strip.png\nsize = 260, 36 mm\nangle = 30
        material = pec
        [source a]\ntype = plane\nangle = 30\n{PULSE}
        {probes(f"{p.real}, {p.imag}" for p in points)}
    """)
    found = np.hypot(
        *(abs(np.ravel([run.phasors(f"p{k}", e) for k in range(9)])) for e in ("ex", "ey"))
    )
    # The image is a staircase, whose steps make the field swing.
    assert found == pytest.approx(np.ones(9), abs=0.35)


def test_a_point_typed_to_four_digits_lies_on_a_slanted_conductor(fdtd):
    """The face passes through 14.1421, 14.1421."""
    run = fdtd(f"""
        [domain]\nsize = 260, 260 mm\ncell = 5 mm\npolarization = te
        [run]\ndecay = 1e-6
        [shape bar]\ntype = rectangle\nsize = 40, 150 mm\nangle = 45\nmaterial = pec
        [source a]\ntype = plane\n{PULSE}
        {probes(["14.14, 14.14", "14.15, 14.15", "14, 14"])}
    """)
    on, outside, inside = (run.phasors(f"p{k}", "hz")[0] for k in range(3))
    assert on == pytest.approx(outside, rel=0.01) and abs(on) > 0 and inside == 0


@pytest.mark.parametrize("center", [(0, 0, 0), (0, 0, 2.5), (1.1, 2.5, 1.3), (2, 0.7, 4)])
@pytest.mark.parametrize("radius", [5, 1])
def test_a_current_across_a_gap_feeds_a_short_dipole(fdtd, center, radius):
    x, y, z = center
    run = fdtd(f"""
        [domain]\nsize = 50, 50, 110 mm\ncell = 5 mm\npml_cells = 8
        [run]\ndecay = 1e-6
        [shape rod]\ntype = cylinder\nradius = {radius} mm\nheight = 75 mm
        center = {x}, {y}, {z} mm\nmaterial = pec
        [shape gap]\ntype = box\nsize = 30, 30, 5 mm\ncenter = {x}, {y}, {z} mm\nmaterial = air
        [source feed]\ntype = line\nfrom = {x}, {y}, {z - 2.5} mm\nto = {x}, {y}, {z + 2.5} mm
        band = 0.6, 1 GHz
        [monitor out]\ntype = flux\nsize = 40, 40, 100 mm\nfrequency = 0.8 GHz
    """)
    # A triangle of current radiates 10 π² (l / λ)² W. Thick arms hold a little more or less.
    assert run.table("out")["power"] == pytest.approx(10 * (np.pi * 0.2) ** 2, rel=0.2)


@pytest.mark.parametrize("level", [0, 1.3, 2.5, 4.1])
@pytest.mark.parametrize("gap", [2, 5, 11])
def test_a_current_across_a_gap_drives_the_line_that_it_forms(fdtd, level, gap):
    run = fdtd(f"""
        {ground("pec", level)}
        [shape lid]\ntype = rectangle\nfrom = -1000, {level + gap} mm\nto = 1, 1 m\nmaterial = pec
        [source a]\ntype = line\nfrom = 1, {level - 7} mm\nto = 1, {level + gap} mm\ncomponent = ey
        {PULSE}
        {probes([f"100, {level + gap / 3}"])}
    """)
    assert abs(run.phasors("p0", "hz")) == pytest.approx(0.5, rel=0.005)
    assert abs(run.phasors("p0", "ey")) == pytest.approx(0.5 * exact.ETA0, rel=0.005)


def test_a_gap_too_narrow_for_its_field_is_reported(fdtd):
    slot = "[shape slot]\ntype = rectangle\nsize = 3, 500 mm\ncenter = 1, 0 mm\nmaterial = air\n"
    source = f"[source a]\ntype = point\nposition = -100, 60 mm\n{PULSE}\n"
    run = fdtd(
        ground(SOILS["debye"][0], 0) + slot + source + probes(["1, -50"]), "--set=run.steps=5"
    )
    assert "monitor 'p0' lies in a gap" in run.stderr
