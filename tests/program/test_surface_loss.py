"""Good conductors, which absorb through a surface impedance, against closed forms."""

import exact
import exact_striplines
import numpy as np
import pytest
from scipy import special

COPPER = 5.813e7
DECIBELS = 20 / np.log(10)
DRUDE = "[material metal]\ndrude = 2.18e15, 2e13 Hz"


def resistance(frequency, conductivity=COPPER):
    return np.sqrt(np.pi * frequency * exact.MU0 / conductivity)


def drude_index(frequency):
    return np.sqrt(exact.drude_epsilon(frequency, 2.18e15, 2e13))


def cavity(size, hole, band, nanoseconds, domain=""):
    """A hole in a block of copper, in 2-D or 3-D."""
    z = ", 4" if size.count(",") == 2 else ""
    return f"""
        [domain]\nsize = {size} mm\nboundary = pec\n{domain}
        [shape block]\ntype = box\nsize = {size} mm\nmaterial = copper
        [shape hole]\n{hole}\nmaterial = air
        [source s]\ntype = point\nposition = 17, 9{z} mm\nband = {band} GHz
        [run]\ntime = {nanoseconds} ns
        [monitor m]\ntype = resonance\nposition = -13, 24{z} mm
    """


@pytest.mark.parametrize("shift", [0, 1.15, 2.5])
@pytest.mark.parametrize("polarization, band", [("tm", "2, 2.6"), ("te", "3.5, 3.8")])
def test_a_round_cavity_has_its_q(fdtd, polarization, band, shift):
    """TM01 and TE01 share one formula."""
    hole = f"type = circle\nradius = 50 mm\ncenter = {shift}, {0.4 * shift} mm"
    domain = f"cell = 2.5 mm\npolarization = {polarization}"
    run = fdtd(cavity("110, 110", hole, band, 60, domain))
    f, q = run.table("m")["frequency_hz"], run.table("m")["q"]
    assert q == pytest.approx(np.pi * f * exact.MU0 * 0.05 / resistance(f), rel=0.015)
    assert len(f) == 1 and "warning" not in run.stderr


@pytest.mark.parametrize("center", ["0, 0, 0", "1.5, 0.6, 2"])
def test_a_spherical_cavity_has_its_q(fdtd, center):
    hole = f"type = sphere\nradius = 50 mm\ncenter = {center} mm"
    scene = cavity("110, 110, 110", hole, "2.2, 3", 25, "cell = 5 mm")
    modes = fdtd(scene.replace("17, 9, 4", center)).table("m")
    f = modes["frequency_hz"]
    wanted = np.pi * f * exact.MU0 * 0.05 / resistance(f) * (1 - 2 / 2.7437**2)
    assert modes["q"] == pytest.approx(wanted, rel=0.03) and len(f) == 1


@pytest.mark.parametrize("domain", ["cell = 2 mm", "grid = graded\nresolution = 40"])
def test_every_mode_of_a_wide_band_has_its_q(fdtd, domain):
    a, b = 0.1013, 0.0772
    hole = f"type = box\nsize = {a}, {b} m"
    run = fdtd(cavity("120, 100", hole, "2, 5", 60, domain))
    f, q = run.table("m")["frequency_hz"], run.table("m")["q"]
    x, y = np.array([1, 2, 1, 3, 2][: len(f)]) / a, np.array([1, 1, 2, 1, 2][: len(f)]) / b
    depth = (x**2 + y**2) / (x**2 / a + y**2 / b) / 2
    assert q == pytest.approx(np.pi * f * exact.MU0 * depth / resistance(f), rel=0.02)
    assert len(f) >= 4 and "32% too high at 2 GHz" in run.stderr
    assert "each Q is corrected" in run.stderr


@pytest.mark.parametrize("domain", ["", "cell = 2.5 mm\npolarization = te", "grid = graded"])
def test_a_metal_background_acts_as_a_block(fdtd, domain):
    scene = cavity("110, 110", "type = circle\nradius = 50 mm", "2, 3.8", 60, domain)
    block = fdtd(scene).table("m")
    scene = scene.replace("[shape block]\ntype = box\nsize = 110, 110 mm\nmaterial = copper", "")
    run = fdtd(scene, "--set=domain.background=copper")
    assert run.table("m")["q"][0] == pytest.approx(block["q"][0], rel=0.01)
    assert "[shape block]" not in scene and "warning" not in run.stderr


def test_q_is_left_as_stepped_where_a_dielectric_absorbs_too(fdtd):
    scene = cavity("110, 110", "type = circle\nradius = 50 mm", "1.3, 1.9", 60, "cell = 2.5 mm")
    run = fdtd(scene, "--set=shape.hole.material=ptfe")
    f = run.table("m")["frequency_hz"]
    wanted = 1 / (2e-4 + resistance(1.6e9) / (np.pi * f * exact.MU0 * 0.05))
    assert run.table("m")["q"] == pytest.approx(wanted, rel=0.015)
    assert "corrected to" not in run.stderr


@pytest.mark.parametrize(
    "flags",
    [["--parts=2"], ["--set=domain.symmetry=auto"], ["--set=domain.symmetry_x=pmc"]],
    ids=["parts", "mirrors", "one mirror"],
)
def test_parts_and_mirror_planes_keep_the_loss(fdtd, flags):
    hole = "type = cylinder\nradius = 50 mm\nheight = 32 mm"
    scene = cavity("110, 110, 40", hole, "2, 2.6", 20, "cell = 5 mm").replace("17, 9, 4", "0, 0, 0")
    q = fdtd(scene).table("m")["q"]
    assert fdtd(scene, *flags).table("m")["q"] == pytest.approx(q, rel=2e-3)
    wanted = np.pi * 2.295e9 * exact.MU0 / resistance(2.295e9) / (1 / 0.05 + 1 / 0.032)
    assert q == pytest.approx([wanted], rel=0.02)


def test_a_magnetic_wall_halves_the_loss_with_the_energy(fdtd):
    hole = "type = circle\nradius = 50 mm\ncenter = -30, 0 mm"
    scene = cavity("60, 110", hole, "2, 2.6", 60, "cell = 2.5 mm\nboundary_x = pmc, pec")
    modes = fdtd(scene).table("m")
    f = modes["frequency_hz"]
    assert modes["q"] == pytest.approx(np.pi * f * exact.MU0 * 0.05 / resistance(f), rel=0.01)
    assert len(f) == 1


@pytest.mark.parametrize("face", [0, 2, 5, 33, 100, 248])
@pytest.mark.parametrize("polarization, angle", [("tm", 0), ("te", 0), ("tm", 50), ("te", 50)])
def test_an_infrared_mirror_absorbs_as_fresnel_says(fdtd, polarization, angle, face):
    run = fdtd(f"""
        {DRUDE}
        [domain]\nsize = 20, 1 um\ncell = 250 nm\npolarization = {polarization}
        boundary_y = periodic
        [shape mirror]\ntype = layer\naxis = x\nfrom = {face} nm\nmaterial = metal
        [source light]\ntype = plane\nband = 8, 12 um\nangle = {angle} deg
        [monitor rt]\ntype = transmission\nwavelength = 10 um
    """)
    cosine = np.cos(np.radians(angle))
    ratio = cosine ** (1 if polarization == "tm" else -1) / drude_index(exact.C0 / 10e-6)
    assert run.table("rt")["a"] == pytest.approx(1 - abs((1 - ratio) / (1 + ratio)) ** 2, rel=0.035)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_a_rod_absorbs_as_its_series_says(fdtd, polarization):
    run = fdtd(f"""
        {DRUDE}
        [domain]\nsize = 14, 14 um\ncell = 280 nm\npolarization = {polarization}
        [shape rod]\ntype = circle\nradius = 3 um\ncenter = 70, 30 nm\nmaterial = metal
        [source light]\ntype = plane\nband = 8, 12 um
        [monitor c]\ntype = scattering\nwavelength = 10 um
    """)
    k, order = 2 * np.pi / 10e-6, np.arange(-9, 10)
    x, rate = k * 3e-6, 1j * drude_index(exact.C0 / 10e-6) ** (-1 if polarization == "te" else 1)
    a = (special.jvp(order, x) + rate * special.jv(order, x)) / (
        special.h1vp(order, x) + rate * special.hankel1(order, x)
    )
    wanted = 4 / k * np.sum(a.real - abs(a) ** 2)
    assert run.table("c")["absorption"] == pytest.approx(wanted, rel=0.04)


def line(size, cell, hole, frequencies, metal="copper"):
    """The modes monitor of a guide along z, through a block of metal."""
    return f"""
        [domain]\nsize = {size[0]}, {size[1]}, {4 * cell} mm\ncell = {cell} mm
        boundary = pec\nboundary_z = pml
        [shape block]\ntype = box\nsize = 1, 1, 1 m\nmaterial = {metal}
        [shape hole]\n{hole}\nmaterial = air
        [source s]\ntype = point\nposition = 1.6, 0, 0 mm\ncomponent = ey\nband = 8, 12 GHz
        [run]\nsteps = 1
        [monitor m]\ntype = modes\nfrequencies = {frequencies}
        from = {-size[0] / 2}, {-size[1] / 2}, 0 mm\nto = {size[0] / 2}, {size[1] / 2}, 0 mm
    """


@pytest.mark.parametrize(
    "shift, metal, conductivity",
    [(0, "copper", COPPER), (0.43, "aluminium", 3.816e7), (0.565, "silver", 6.173e7)],
)
def test_wr90_has_its_loss_across_the_band(fdtd, shift, metal, conductivity):
    a, b = 22.86e-3, 10.16e-3
    hole = f"type = box\nsize = {a}, {b}, 1 m\ncenter = {shift}, {0.6 * shift}, 0 mm"
    modes = fdtd(line((26, 14), 1, hole, "8, 10, 12 GHz", metal)).table("m")
    f = modes["frequency_hz"]
    cut = (exact.C0 / (2 * a * f)) ** 2
    nepers = resistance(f, conductivity) * (1 / b + 2 * cut / a) / (exact.ETA0 * np.sqrt(1 - cut))
    assert modes["loss_db_per_m"] == pytest.approx(DECIBELS * nepers, rel=0.01) and len(f) == 3


@pytest.mark.parametrize("shift", [0, 0.06, 0.125])
def test_a_coaxial_line_has_its_loss(fdtd, shift):
    hole = f"""type = ring\ninner_radius = 1 mm\nouter_radius = 2.3 mm\nheight = 1 m
        center = {shift}, {0.6 * shift}, 0 mm"""
    modes = fdtd(line((5.5, 5.5), 0.25, hole, "10 GHz")).table("m")
    nepers = resistance(1e10) * (1 / 1e-3 + 1 / 2.3e-3) / (2 * exact.ETA0 * np.log(2.3))
    assert modes["loss_db_per_m"] == pytest.approx([DECIBELS * nepers], rel=0.025)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_ports_see_the_loss_between_two_plates(fdtd, polarization):
    run = fdtd(f"""
        [material poor]\nconductivity = 1e5 S/m
        [domain]\nsize = 120, 26 mm\ncell = 1 mm\nboundary_y = pec\npolarization = {polarization}
        [shape block]\ntype = box\nsize = 1, 1 m\nmaterial = poor
        [shape gap]\ntype = box\nsize = 1000, {20.6 if polarization == "tm" else 8.6} mm
        material = air
        [port a]\ntype = mode\nfrom = -50, -12 mm\nto = -50, 12 mm\ndirection = -x
        [port b]\ntype = mode\nfrom = 50, -12 mm\nto = 50, 12 mm\ndirection = +x
        [ports]\nband = 10, 12 GHz\ncount = 3\nexcite = a
    """)
    cut, gap = ((exact.C0 / (2 * 0.0206 * 11e9)) ** 2, 0.0206)
    share = 2 * cut / (gap * np.sqrt(1 - cut)) if polarization == "tm" else 1 / 0.0086
    nepers = -np.log(run.table("ports")["s21_abs"][1])
    assert nepers == pytest.approx(0.1 * share * resistance(11e9, 1e5) / exact.ETA0, rel=0.03)


def test_release_1_keeps_perfect_conductors(fdtd):
    scene = cavity("110, 110", "type = circle\nradius = 50 mm", "2, 2.6", 1, "cell = 5 mm")
    run = fdtd(scene, "--set=run.release=1", "--check")
    assert "replaced by a perfect conductor" in run.stderr


@pytest.mark.parametrize("cells", ["cell = 0.125 mm", "grid = graded"])
@pytest.mark.parametrize("width, height", [(1.5, 0), (1.41, 0.03), (1.3, 0)])
@pytest.mark.parametrize("thickness", [0, 0.035, 0.5])
def test_a_stripline_has_the_loss_of_its_edges(fdtd, thickness, width, height, cells):
    modes = fdtd(f"""
        [domain]\nsize = 0.5, 8, 2 mm\n{cells}\nboundary = pec\nboundary_x = pml
        [shape strip]\ntype = box\nsize = 1000, {width}, {thickness} mm
        center = 0, 0, {height} mm\nmaterial = copper
        [source s]\ntype = point\nposition = 0, 0, 0.6 mm\nband = 8, 12 GHz
        [run]\nsteps = 1
        [monitor m]\ntype = modes\nfrom = 0, -4, -1 mm\nto = 0, 4, 1 mm\nfrequency = 10 GHz
    """).table("m")
    sheet = 20e3 / (COPPER * resistance(1e10))
    per_mm = exact_striplines.attenuation(width, thickness or sheet, 2)
    wanted = DECIBELS * 1e3 * per_mm * resistance(1e10) / exact.ETA0
    assert modes["loss_db_per_m"] == pytest.approx([wanted], rel=0.12)
