"""The lines that a graded grid chooses, and the media on them, against closed forms."""

import re

import exact
import numpy as np
import pytest
from scipy import special
from small_runs import steps

KINDS = ["tm", "te", "3d"]
PLANE = "[source light]\ntype = plane\nband = {}\n"


def domain(kind, size, *keys):
    """`size` has three lengths and a unit, of which 2-D drops the third."""
    x, y, z, unit = size
    lengths = f"{x}, {y}, {z}" if kind == "3d" else f"{x}, {y}"
    polarization = "" if kind == "3d" else f"polarization = {kind}"
    return "\n".join([f"[domain]\nsize = {lengths} {unit}\ngrid = graded", polarization, *keys, ""])


def box(kind, name, material, low, high, unit):
    axes = 3 if kind == "3d" else 2
    corners = [", ".join(map(str, corner[:axes])) for corner in (low, high)]
    return (
        f"[shape {name}]\ntype = rectangle\nmaterial = {material}\n"
        f"from = {corners[0]} {unit}\nto = {corners[1]} {unit}\n"
    )


def stack(kind, *layers):
    """Layers of (material, from, to) in nm, across a periodic domain."""
    sides = ("boundary = periodic", "boundary_x = pml")
    return (
        domain(kind, (1500, 60, 60, "nm"), *sides)
        + "[material metal]\ndrude = 2180 THz, 20 THz\n[material glass]\nindex = 1.5\n"
        + "".join(
            box(kind, f"layer{k}", material, (low, -99, -99), (high, 99, 99), "nm")
            for k, (material, low, high) in enumerate(layers)
        )
        + PLANE.format("0.8, 1.2 um")
        + "[monitor rt]\ntype = transmission\ncount = 5\n"
    )


def plan(fdtd, scene, *flags):
    """The cells along each axis, and the line about the time step, of --check."""
    run = fdtd(scene, "--check", *flags)
    assert "warning" not in run.stderr
    cells = re.search(r"^grid +([\d x]+) cells", run.stdout, re.M)[1].split(" x ")
    return [int(count) for count in cells], re.search(r"^time step.*", run.stdout, re.M)[0]


@pytest.mark.parametrize(("kind", "start"), zip(KINDS, [0, 13.7, -201.3]))
def test_thin_film_on_thick_glass(fdtd, kind, start):
    scene = stack(kind, ("metal", start - 6, start), ("glass", start, start + 300))
    cells, time_step = plan(fdtd, scene)
    assert cells[0] < 110 and "1.5 nm cells along x, for the 6 nm layer of 'metal'" in time_step
    table = fdtd(scene).table("rt")
    f = table["frequency_hz"]
    r, t = exact.layers_power(f, [(1 - 2180e12**2 / (f**2 + 20e12j * f), 6e-9), (2.25, 300e-9)])
    assert table["r"] == pytest.approx(r, abs=0.011) and table["t"] == pytest.approx(t, abs=0.011)


def test_thick_metal_has_small_cells_only_in_its_skin(fdtd):
    scene = stack("tm", ("metal", 0, 600))
    cells, time_step = plan(fdtd, scene)
    assert cells[0] < 90 and "skin depth of 'metal'" in time_step
    table = fdtd(scene).table("rt")
    f = table["frequency_hz"]
    r, _ = exact.layers_power(f, [(1 - 2180e12**2 / (f**2 + 20e12j * f), 600e-9)])
    assert 1 - table["r"] == pytest.approx(1 - r, rel=0.05)


@pytest.mark.parametrize("overlap", [-0.01, 0.01, 3])
def test_joints_make_no_sliver(fdtd, overlap):
    whole = plan(fdtd, stack("tm", ("glass", 0, 400)))
    assert plan(fdtd, stack("tm", ("glass", 0, 200 + overlap), ("glass", 200, 400)))[0] in [
        [whole[0][0] + more, whole[0][1]] for more in (0, 1)
    ]


@pytest.mark.parametrize(
    ("kind", "center"), [("tm", "13, -7"), ("te", "0, 0"), ("te", "-31, 2"), ("3d", "9, 0, -4")]
)
def test_small_scatterer_in_a_large_domain(fdtd, kind, center):
    scene = (
        domain(kind, (0.7, 0.7, 0.7, "um"), "pml_cells = 8")
        + f"[material dense]\nepsilon = 6\n[shape ball]\nmaterial = dense\ncenter = {center} nm\n"
        + f"type = {'sphere' if kind == '3d' else 'circle'}\nradius = 60 nm\n"
        + "[refine ball]\nshape = ball\ncell = 12 nm\n"
        + PLANE.format("1.4, 2 um")
        + "[monitor out]\ntype = scattering\ncount = 3\n"
    )
    table = fdtd(scene).table("out")
    f = table["frequency_hz"]
    if kind == "3d":
        expected = [exact.sphere_sections(one, 60e-9, 6)[0] for one in f]
    else:
        expected, _ = exact.rod_widths(f, 60e-9, 6, kind)
    assert table["scattering"] == pytest.approx(expected, rel=0.01 if kind == "tm" else 0.06)


def strips(kind, shift):
    """A grating of copper foil, 10 mm a period, lit with E across its strips but in TM."""
    return (
        domain(kind, (60, 10, 2, "mm"), "boundary = periodic", "boundary_x = pml")
        + box(kind, "strip", "pec", (0, shift - 2.5, -9), (0.002, shift + 2.5, 9), "mm")
        + PLANE.format("6, 12 GHz")
        + ("component = ey\n" if kind == "3d" else "")
        + "[monitor rt]\ntype = transmission\ncount = 4\n"
    )


@pytest.mark.parametrize(("kind", "shift"), [("tm", 0), ("te", 0), ("te", 3.3), ("3d", 0.4)])
def test_rule_of_thirds_gives_sheets_their_width(fdtd, kind, shift):
    """With four cells across a strip."""
    run = fdtd(strips(kind, shift))
    table = run.table("rt")
    expected = exact.strip_grating_reflectance(table["frequency_hz"], 10e-3)
    assert "warning" not in run.stderr and run.summary["cell_m"] > 0.4e-3
    assert table["t" if kind == "tm" else "r"] == pytest.approx(expected, rel=0.08)


def cavity(kind, *keys):
    """A round one, 20 mm in radius."""
    height = "height = 1 m\n" if kind == "3d" else ""
    z = ", 0.3" if kind == "3d" else ""
    return (
        domain(kind, (44, 44, 4, "mm"), "boundary = pec", "background = pec", *keys)
        + f"[shape hole]\ntype = circle\nradius = 20 mm\nmaterial = vacuum\n{height}"
        + f"[source kick]\ntype = point\nposition = 7, 5{z} mm\nband = 3, 7 GHz\n"
        + f"[monitor modes]\ntype = resonance\nposition = -9, -4{z} mm\n"
        + "[run]\ntime = 6 ns\ncourant = 1\n"
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("graded", [False, True])
def test_cut_conductors_are_accurate_and_stable_at_the_full_time_step(fdtd, kind, graded):
    z = (", 0", ", 2") if kind == "3d" else ("", "")
    refine = f"[refine rim]\ncenter = 15, -13{z[0]} mm\nsize = 3, 3{z[0]} mm\n"
    refine += f"cell = 0.5, 0.8{z[1]} mm\n"
    flags = [] if graded else ["--set=domain.grid=uniform", f"--set=domain.cell=2, 0.55{z[1]} mm"]
    table = fdtd(cavity(kind) + (refine if graded else ""), *flags).table("modes")
    root = special.jnp_zeros(1, 1)[0] if kind == "te" else special.jn_zeros(0, 1)[0]
    assert table["frequency_hz"][0] == pytest.approx(
        root * exact.C0 / (2 * np.pi * 0.02), rel=0.006
    )


def test_converge_refines_the_same_lines(fdtd):
    table = fdtd(stack("tm", ("glass", 0, 600)), "--converge").table("rt")
    r, _ = exact.layers_power(table["frequency_hz"], [(2.25, 600e-9)])
    assert np.max(abs(table["r_extrapolated"] - r)) < 0.1 * np.max(abs(table["r"] - r))
    assert np.all(abs(table["r_extrapolated"] - r) <= table["r_error"])


def pair(kind, gap):
    return (
        domain(kind, (1, 1, 1, "um"))
        + box(kind, "left", "pec", (-100, -50, -50), (0, 50, 50), "nm")
        + box(kind, "right", "pec", (gap, 30, 30), (100, 130, 130), "nm")
        + PLANE.format("1, 2 um")
    )


BOW_TIE = "".join(
    f"[shape {name}]\ntype = polygon\nmaterial = pec\n"
    f"points = {s}2.5, 0, {s}200, 90, {s}200, -90 nm\n"
    for name, s in [("left", "-"), ("right", "")]
)
DIMER = (
    "[shape rods]\ntype = circle\nmaterial = pec\nradius = 80 nm\nrepeat = 2, 1\n"
    "pitch = 165, 0 nm\n"
)
SLOT = (
    "[shape fork]\ntype = polygon\nmaterial = pec\n"
    "points = -90, 0, 200, 0, 200, 200, 5, 200, 5, 150, 0, 150, 0, 200, -90, 200 nm\n"
)
OPEN = domain("te", (1, 1, 1, "um")) + PLANE.format("1, 2 um")


@pytest.mark.parametrize(
    "scene",
    [pair("te", 5), pair("3d", 5), OPEN + BOW_TIE, OPEN + DIMER, OPEN + SLOT],
    ids=["blocks", "boxes", "tips", "rods", "slot"],
)
def test_gaps_between_metals_are_found(fdtd, scene):
    assert re.search(r"cells along x, for the (5|4\.9\d|5\.0\d) nm gap", plan(fdtd, scene)[1])


def test_a_board_on_a_wall_has_a_gap(fdtd):
    scene = (
        domain("te", (100, 40, 0, "mm"), "boundary_y = pec, pml")
        + box("te", "strip", "pec", (-15, -19.2), (15, -19.165), "mm")
        + "[source feed]\ntype = point\nposition = 0, 0 mm\nband = 2, 3 GHz\n"
    )
    assert "along y, for the 800 µm gap" in plan(fdtd, scene)[1]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("[refine all]\nsize = 1, 1, 1 um\ncell = 0.2 nm\n", r"memory.*for \[refine all\]"),
        ("[refine all]\nsize = 1, 0, 0 um\ncell = 1 pm\n", r"along x.*for \[refine all\]"),
        ("[refine it]\nshape = lefft\ncell = 1 nm\n", "did you mean 'left'"),
        ("[refine it]\nshape = left\ncell = 1, 2 nm\n", "three values"),
        ("[refine it]\ncell = 1 nm\n", "needs 'size'"),
    ],
)
def test_impossible_grids_are_refused_with_their_cause(fdtd, more, cause):
    assert re.search(cause, fdtd(pair("3d", 50) + more, steps(1), status=2).stderr)


def test_a_long_stack_gets_a_line_on_every_face(fdtd):
    """Its 40,000 faces are found in a time that grows with their number, not with its square."""
    scene = (
        domain("tm", (4000.2, 0.05, 0, "um"), "boundary = periodic", "cell = 50 nm")
        + box("tm", "layer", "glass", (-1999950, -99), (-1999850, 99), "nm")
        + "repeat = 20000, 1\npitch = 200 nm, 0\n[material glass]\nindex = 1.5\n"
        + "[source feed]\ntype = point\nposition = 0, 0\nband = 10, 20 um\n"
    )
    assert plan(fdtd, scene)[0][0] == 80004


def test_an_absorber_of_too_many_cells_is_refused(fdtd):
    scene = (
        domain("3d", (1, 1, 1, "um"), "boundary = absorber")
        + "[refine spot]\nsize = 0, 0, 0 um\ncell = 10 nm\n"
        + "[source feed]\ntype = point\nposition = 0, 0, 0\nband = 1, 2 GHz\n"
    )
    assert "the absorber along x would be" in fdtd(scene, "--check", status=2).stderr


def test_cells_that_rounding_would_close_are_refused(fdtd):
    scene = (
        domain("tm", (2e5, 2e5, 0, "m"))
        + "[refine spot]\ncenter = 9e4 m, 0\nsize = 0, 0 m\ncell = 1 pm\n"
        + "[source feed]\ntype = point\nposition = 0, 0\nband = 10, 20 kHz\n"
    )
    assert "for [refine spot], are too small" in fdtd(scene, "--check", status=2).stderr


@pytest.mark.parametrize(
    ("more", "flags", "warning"),
    [
        ("[refine far]\ncenter = 5, 0 um\nsize = 1, 1 um\ncell = 1 nm\n", [], "has no effect"),
        ("[refine it]\nshape = left\ncell = 9 nm\n", ["--set=domain.grid=uniform"], "leaves out"),
        ("", ["--set=domain.cell=125 nm", "--set=domain.size=9, 9 um"], "only 8.1 cells per"),
    ],
)
def test_what_is_left_out_or_too_coarse_is_reported(fdtd, more, flags, warning):
    assert warning in fdtd(pair("te", 50) + more, "--check", *flags).stderr


def test_uniform_run_is_told_when_grading_is_cheaper(fdtd):
    uniform = ("--check", "--set=domain.grid=", "--set=domain.cell=1.25 nm")
    assert re.search(r"'grid = graded'.* \d\d+ times cheaper", fdtd(pair("te", 5), *uniform).stderr)
    assert "graded" not in fdtd(OPEN, *uniform).stderr


@pytest.mark.parametrize("thickness", [1e-7, 1e-4])
def test_a_resistive_film_is_not_made_a_perfect_conductor(fdtd, thickness):
    scene = (
        domain("tm", (100, 5, 0, "mm"), "boundary_y = periodic")
        + f"[material ink]\nconductivity = {exact.C0 * exact.EPS0 / thickness} S/m\n"
        + box("tm", "film", "ink", (3e-4, -1), (3e-4 + thickness, 1), "m")
        + PLANE.format("2, 6 GHz")
        + "[monitor rt]\ntype = transmission\ncount = 3\n"
    )
    table = fdtd(scene).table("rt")
    assert table["r"] == pytest.approx(1 / 9, abs=0.003)
    assert table["t"] == pytest.approx(4 / 9, abs=0.003)


def slit(kind, drawing):
    """Foil with a slit of 1 mm every 20 mm, drawn in one of several ways."""
    foil = {
        "across the seam": [("pec", -0.005, -9.5, 0.005, 9.5)],
        "two halves": [("pec", 0, -10, 0.01, -0.5), ("pec", 0, 0.5, 0.01, 10)],
        "flush cut": [("pec", 3, -99, 3.01, 99), ("vacuum", 3, 2, 3.01, 3)],
        "deep cut": [("pec", 3, -99, 3.01, 99), ("vacuum", 2, 2, 9, 3)],
    }[drawing]
    return (
        domain(kind, (60, 20, 3, "mm"), "boundary = periodic", "boundary_x = pml")
        + "".join(
            box(kind, f"s{k}", material, (x0, y0, -9), (x1, y1, 9), "mm")
            for k, (material, x0, y0, x1, y1) in enumerate(foil)
        )
        + PLANE.format("2, 4 GHz")
        + ("component = ey\n" if kind == "3d" else "")
        + "[monitor rt]\ntype = transmission\ncount = 3\n"
    )


@pytest.mark.parametrize(
    ("kind", "drawing"),
    [
        ("te", "across the seam"),
        ("te", "two halves"),
        ("te", "deep cut"),
        ("te", "flush cut"),
        ("3d", "flush cut"),
    ],
)
def test_slit_in_a_foil(fdtd, kind, drawing):
    run = fdtd(slit(kind, drawing))
    table = run.table("rt")
    expected = exact.slit_grating_transmittance(table["frequency_hz"], 20e-3, 1e-3)
    assert "warning" not in run.stderr
    assert table["t"] == pytest.approx(expected, rel=0.08)


@pytest.mark.parametrize("normal", ["x", "z"])
def test_a_flush_cut_stays_open_in_a_foil_that_a_uniform_grid_thickens(fdtd, normal):
    order = slice(None, None, 1 if normal == "x" else -1)
    scene = (
        domain("3d", (*(30, 20, 1)[order], "mm"), "boundary = periodic", f"boundary_{normal} = pml")
        + box("3d", "foil", "pec", (0.2, -99, -9)[order], (0.21, 99, 9)[order], "mm")
        + box("3d", "cut", "vacuum", (0.2, -3, -9)[order], (0.21, 3, 9)[order], "mm")
        + PLANE.format("2, 4 GHz")
        + f"component = ey\nelevation = {0 if normal == 'x' else 90}\n"
        + "[monitor rt]\ntype = transmission\ncount = 3\n"
    )
    table = fdtd(scene, "--set=domain.grid=uniform", "--set=domain.cell=0.5 mm").table("rt")
    expected = exact.slit_grating_transmittance(table["frequency_hz"], 20e-3, 6e-3)
    assert table["t"] == pytest.approx(expected, rel=0.1)  # the slot is a whole cell deep


def test_foils_that_meet_keep_their_places(fdtd):
    walls = [
        ((-30, -20.01), (30, -20)),
        ((-30, 20), (30, 20.01)),
        ((-30.01, -20), (-30, 20)),
        ((30, -20), (30.01, 20)),
    ]
    run = fdtd(
        domain("tm", (80, 60, 0, "mm"))
        + "".join(box("tm", f"wall{k}", "pec", *ends, "mm") for k, ends in enumerate(walls))
        + "[source kick]\ntype = point\nposition = 3, 2 mm\nband = 3, 6 GHz\n[run]\ntime = 6 ns\n"
        + "[monitor modes]\ntype = resonance\nposition = -7, 5 mm\n"
    )
    assert "warning" not in run.stderr
    expected = exact.box_frequency(0.06, 0.04, 1, 1)
    assert run.table("modes")["frequency_hz"][0] == pytest.approx(expected, rel=0.002)


def test_a_slanted_foil_is_not_resolved_through_its_thickness(fdtd):
    foil = "[shape foil]\ntype = rectangle\nsize = 1, 500 nm\nangle = 30\nmaterial = pec\n"
    run = fdtd(OPEN + foil, steps(1))
    assert run.summary["cell_m"] > 5e-9 and "widened" in run.stderr


def test_a_gap_that_is_too_narrow_is_reported_until_it_is_refined(fdtd):
    assert "10 pm gap between metals" in fdtd(pair("te", 0.01), "--check").stderr
    plan(fdtd, pair("te", 0.01) + "[refine gap]\nsize = 0.02, 0 nm\ncell = 0.005, 50 nm\n")


def test_air_in_vacuum_is_no_layer(fdtd):
    run = fdtd(OPEN + box("te", "film", "air", (0, -99), (2, 99), "nm"), steps(1))
    assert run.summary["cell_m"] > 30e-9
