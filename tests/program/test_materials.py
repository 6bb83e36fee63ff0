"""Materials, shapes and walls in whole runs, against closed forms and symmetries."""

import exact
import numpy as np
import pytest
from PIL import Image
from scipy import special

POLARIZATIONS = pytest.mark.parametrize("polarization", ["tm", "te"])


def cylinder(fdtd, polarization, material, radius, cell, band):
    return fdtd(f"""
        [domain]
        size = 2.2 * {radius} + 20 * {cell}, 2.2 * {radius} + 20 * {cell}
        cell = {cell}
        polarization = {polarization}
        [material rod]
        {material}
        [shape rod]
        type = circle
        center = 0.23 * {cell}, 0.37 * {cell}
        radius = {radius}
        material = rod
        [source light]
        type = plane
        band = {band}
        [monitor width]
        type = scattering
        count = 21
    """).table("width")


def echo(fdtd, scene, polarization="tm", steps=300, warnings=0):
    """Ez or Hz at a probe. The scene continues the [domain] section."""
    run = fdtd(f"""
        [source kick]
        type = point
        position = 3, 4 mm
        waveform = ricker
        frequency = 4 GHz
        [monitor p]
        type = probe
        position = 11, 7 mm
        [run]
        steps = {steps}
        courant = 0.999
        [material glass]
        epsilon = 4
        [domain]
        cell = 1 mm
        polarization = {polarization}
        {scene}
    """)
    assert warnings is None or run.stderr.count("warning:") == warnings, run.stderr
    return run.table("p")["ez" if polarization == "tm" else "hz"]


def difference(first, second):
    return abs(first - second).max() / abs(second).max()


def test_a_curved_face_converges_at_second_order_in_tm(fdtd):
    errors = []
    for cell in ("40 nm", "20 nm", "10 nm"):
        table = cylinder(fdtd, "tm", "epsilon = 4", "300 nm", cell, "1.2, 2 um")
        mie, _ = exact.rod_widths(table["frequency_hz"], 300e-9, 4, "tm")
        errors.append(difference(table["scattering"], mie))
    assert errors[0] / errors[1] > 3.3 and errors[1] / errors[2] > 3.3
    assert errors[2] < 2e-3


def test_a_dense_rod_in_te(fdtd):
    table = cylinder(fdtd, "te", "epsilon = 12", "200 nm", "12.5 nm", "1.2, 2 um")
    mie, _ = exact.rod_widths(table["frequency_hz"], 200e-9, 12, "te")
    assert table["scattering"] == pytest.approx(mie, rel=0.06)


def test_a_gold_nanowire_in_te(fdtd):
    gold = "epsilon = 6\ndrude = 2100, 16 THz\nlorentz = 1.1, 650 THz, 105 THz"
    table = cylinder(fdtd, "te", gold, "40 nm", "2 nm", "450, 900 nm")
    f = table["frequency_hz"] / 1e12
    epsilon = 6 - 2100**2 / (f**2 + 16j * f) + 1.1 * 650**2 / (650**2 - f**2 - 105j * f)
    mie = [exact.rod_widths([at * 1e12], 40e-9, value, "te")[1][0] for at, value in zip(f, epsilon)]
    assert table["extinction"] == pytest.approx(mie, rel=0.07)


@POLARIZATIONS
def test_a_slab_with_every_kind_of_pole(fdtd, polarization):
    table = fdtd(f"""
        [domain]
        size = 120, 2 mm
        cell = 0.5 mm
        boundary_y = periodic
        polarization = {polarization}
        [material wall]
        epsilon = 3
        conductivity = 0.05 S/m
        debye = 5, 60 ps
        drude = 2 GHz, 1 GHz
        lorentz = 1.5, 3 GHz, 0.8 GHz
        [shape wall]
        type = rectangle
        from = -10.1 mm, -1 m
        to = 13.3 mm, 1 m
        material = wall
        [source light]
        type = plane
        band = 1, 5 GHz
        [monitor rt]
        type = transmission
    """).table("rt")
    f = table["frequency_hz"]
    epsilon = exact.lossy_epsilon(f, 3, 0.05) + 5 / (1 - 2j * np.pi * f * 60e-12)
    epsilon += -4e18 / (f**2 + 1e9j * f) + 1.5 * 9e18 / (9e18 - f**2 - 0.8e9j * f)
    r, t = exact.layers_power(f, [(epsilon, 23.4e-3)])
    assert table["r"] == pytest.approx(r, abs=1e-3)
    assert table["t"] == pytest.approx(t, abs=1e-3)


@pytest.mark.parametrize(
    "polarization, root, tolerance",
    [("tm", special.jn_zeros(0, 1)[0], 3e-4), ("te", special.jnp_zeros(1, 1)[0], 3e-3)],
)
@pytest.mark.parametrize("radius", [15, 15.3])
def test_a_round_cavity_is_not_staircased(fdtd, polarization, root, tolerance, radius):
    lowest = root * exact.C0 / (2 * np.pi * radius * 1e-3)
    table = fdtd(f"""
        [domain]
        size = 36, 36 mm
        cell = 1 mm
        boundary = pec
        background = pec
        polarization = {polarization}
        [shape cavity]
        type = circle
        radius = {radius} mm
        material = vacuum
        [source kick]
        type = point
        position = 7, 0 mm
        band = {0.8 * lowest} Hz, {1.2 * lowest} Hz
        [run]
        steps = 4000
        [monitor modes]
        type = resonance
        position = 7, 0 mm
    """).table("modes")
    assert table["frequency_hz"] == pytest.approx([lowest], rel=tolerance)


@POLARIZATIONS
def test_cut_cells_are_stable_at_the_time_step_limit(fdtd, polarization):
    scene = """size = 40, 20 mm
        boundary_x = periodic
        boundary_y = pmc, pec
        [material plasma]
        drude = 30 GHz, 0
        lorentz = 1, 20 GHz, 0
        [material thin]
        epsilon = 0.9
        mu = 0.8
    """
    random = np.random.default_rng(1)
    for k in range(15):
        scene += f"""[shape s{k}]
            type = ellipse
            size = {random.uniform(2, 7)}, {random.uniform(2, 7)} mm
            center = {random.uniform(-22, -3)}, {-10 + 20 * k / 14} mm
            angle = {random.uniform(0, 180)}
            material = {("pec", "plasma", "thin")[k % 3]}
        """
    field = abs(echo(fdtd, scene, polarization, steps=20000, warnings=None))
    assert field[-5000:].max() < 2 * field[:5000].max()


def test_a_drude_film_that_runs_into_the_absorber_decays(fdtd):
    field = fdtd("""
        [domain]
        size = 300, 200 nm
        cell = 20 nm
        polarization = te
        boundary_x = absorber
        boundary_y = pec
        [material metal]
        drude = 2.18e15 Hz, 6.5e12 Hz
        [shape film]
        type = rectangle
        size = 1 m, 50 nm
        center = 0, -13 nm
        material = metal
        [source kick]
        type = point
        position = 0, 40 nm
        band = 400, 800 nm
        [run]
        steps = 200000
        [monitor p]
        type = probe
        position = 70, 30 nm
    """).table("p")["hz"]
    peaks = abs(field[-200000:]).reshape(4, -1).max(axis=1)
    assert peaks[1:].max() < 1e-5 * peaks[0]
    assert peaks[3] <= 1.01 * peaks[1]


@POLARIZATIONS
def test_the_absorber_returns_little(fdtd, polarization):
    ground = "[shape ground]\ntype = rectangle\nfrom = -1, -1 m\nto = 1, 0 m\nmaterial = glass"
    near = echo(fdtd, f"size = 60, 60 mm\nboundary = absorber\n{ground}", polarization, 500)
    far = echo(fdtd, f"size = 200, 200 mm\n{ground}", polarization, 500)
    assert difference(near, far) < 3e-3


@POLARIZATIONS
@pytest.mark.parametrize("wall", ["pec", "pmc"])
def test_a_wall_is_a_mirror(fdtd, polarization, wall):
    rods = """[material lossy]
        epsilon = 3
        mu = 2
        debye = 2, 30 ps
        [shape diamond]
        type = rectangle
        size = 7, 7 mm
        angle = 45
        center = -6.2, 0 mm
        material = lossy
        [shape wire]
        type = circle
        radius = 2.6 mm
        center = 8.3, 0 mm
        material = pec
    """
    half = f"size = 40, 20 mm\ncenter = 0, 10 mm\nboundary_y = {wall}, pml\n{rods}"
    odd = (wall == "pec") == (polarization == "tm")
    whole = f"""size = 40, 40 mm
        {rods}
        [source image]
        type = point
        position = 3, -4 mm
        waveform = ricker
        frequency = 4 GHz
        amplitude = {-1 if odd else 1} {"A" if polarization == "tm" else "V"}
    """
    assert difference(echo(fdtd, half, polarization), echo(fdtd, whole, polarization)) < 1e-4


@POLARIZATIONS
def test_a_period_may_start_anywhere(fdtd, polarization):
    rods = """[shape rod]
        type = circle
        radius = 4.4 mm
        center = -10, -9 mm
        material = glass
        [shape wire]
        type = circle
        radius = 2.2 mm
        center = -12, 3 mm
        material = pec
    """
    first, second = (
        echo(fdtd, f"size = 32, 30 mm\nboundary = periodic\ncenter = {x}\n{rods}", polarization)
        for x in ("0, 0", "5, 7 mm")
    )
    assert difference(first, second) < 1e-4


@POLARIZATIONS
@pytest.mark.parametrize("shape", ["size = 0.01 mm, 1 m\nangle = 37", "size = 1 m, 0.01 mm"])
def test_a_thin_foil_does_not_leak(fdtd, polarization, shape):
    foil = f"size = 40, 40 mm\n[shape foil]\ntype = rectangle\ncenter = 7, 5.4 mm\n{shape}\n"
    copper = "material = foil\n[material foil]\nconductivity = 6e7 S/m"
    assert not echo(fdtd, foil + copper, polarization, warnings=1).any()


def test_forty_thousand_materials(fdtd):
    def block(name, column, bottom, top):
        return (
            f"[material m{name}]\nepsilon = {1 + column / 100}\n[shape s{name}]\ntype = rectangle\n"
            f"from = {column - 100.3}, {bottom - 100.3} mm\n"
            f"to = {column - 99.3}, {top - 100.3} mm\n"
            f"material = m{name}\n"
        )

    tiles = "".join(block(f"{i}_{j}", i, j, j + 1) for i in range(200) for j in range(200))
    strips = "".join(block(i, i, 0, 200) for i in range(200))
    first, second = (echo(fdtd, f"size = 210, 210 mm\n{blocks}") for blocks in (tiles, strips))
    assert difference(first, second) < 1e-4


@POLARIZATIONS
@pytest.mark.parametrize("angle, tolerance", [(0, 4e-3), (30, 1e-2)])
def test_an_image_equals_the_shape_that_it_shows(fdtd, tmp_path, polarization, angle, tolerance):
    pixels = np.full((60, 100), 255, np.uint8)
    pixels[7:25, 12:83] = 0
    Image.fromarray(pixels).save(tmp_path / "bar.png")
    shape = f"size = 60, 60 mm\n[shape bar]\nmaterial = glass\nangle = {angle}\n"
    image = echo(fdtd, shape + "type = image\nfile = bar.png\nsize = 30, 24 mm", polarization)
    corners = "-11.4, 9.2, 9.9, 9.2, 9.9, 2, -11.4, 2 mm"
    polygon = echo(fdtd, shape + f"type = polygon\npoints = {corners}", polarization)
    assert difference(image, polygon) < tolerance


def test_grey_is_partly_filled_and_continues_through_the_pml(fdtd, tmp_path):
    Image.new("L", (3, 2), 170).save(tmp_path / "grey.png")
    grey = "[shape all]\ntype = image\nfile = grey.png\nsize = 40, 40 mm\nmaterial = glass"
    mean = "[shape all]\ntype = rectangle\nsize = 1, 1 m\nmaterial = m\n[material m]\nepsilon = 2"
    speck = "[shape b]\ntype = circle\nradius = 2 mm\nmaterial = glass"
    first, second = (echo(fdtd, f"size = 40, 40 mm\n{fill}\n{speck}") for fill in (grey, mean))
    assert difference(first, second) < 1e-4
