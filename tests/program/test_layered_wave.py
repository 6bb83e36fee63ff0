"""Plane waves on layers and walls: Fresnel's fields in the box, and nothing outside it."""

import exact
import exact_layers
import h5py
import numpy as np
import pytest
from scipy.constants import c, mu_0

IMPEDANCE = mu_0 * c
FREQUENCIES = np.array([160e12, 220e12, 280e12])
BAND = "band = 1, 2 um"
MATERIALS = """
[material glass]
index = 1.5
[material film]
epsilon = 4
conductivity = 3000 S/m
[material metal]
drude = 1000 THz, 30 THz
"""


def epsilon_of(name, frequency):
    film, metal = (
        exact.lossy_epsilon(frequency, 4, 3000),
        exact.drude_epsilon(frequency, 1e15, 3e13),
    )
    return {"air": 1, "glass": 2.25, "film": film, "metal": metal}[name]


def layers(names, faces):
    """Each fills all that lies below its face, which is in nm."""
    return "".join(
        f"[shape layer{k}]\ntype = rectangle\nfrom = -9, -9 um\nto = 9 um, {face} nm\n"
        f"material = {name}\n"
        for k, (name, face) in enumerate(zip(names[1:], faces))
    )


def scene(polarization, angle, names, faces, domain="", waveform=BAND, frequencies=FREQUENCIES):
    return f"""{MATERIALS}
[domain]
size = 1, 1 um
cell = 20 nm
pml_cells = 8
polarization = {polarization}
background = {names[0]}
{domain}
{layers(names, faces)}
[source light]
type = plane
angle = {270 + angle}
{waveform}
[monitor map]
type = field
frequencies = {", ".join(map(str, frequencies))} Hz
"""


def errors(run, polarization, angle, names, faces, wall=None, frequencies=FREQUENCIES):
    """The largest error in the box, and the largest field outside it in dB."""
    places, fields = run.field_map("map", "ez" if polarization == "tm" else "hz")
    x, y = places.real, places.imag
    inside = np.maximum(abs(x), abs(y)) < 0.39e-6
    outside = np.maximum(abs(x), y if wall else abs(y)) > 0.45e-6
    error = leak = 0
    for frequency, field in zip(frequencies, fields):
        epsilons = [epsilon_of(name, frequency) for name in names if name != "pec"]
        index, slant = np.sqrt(epsilons[0]), np.radians(angle)
        field = field if polarization == "tm" else field * IMPEDANCE / index
        wanted = exact_layers.profile(
            frequency,
            angle,
            epsilons,
            np.array(faces) * 1e-9,
            "s" if polarization == "tm" else "p",
            y,
            wall or ("pec" if "pec" in names else None),
        )
        corner = x.min() if angle >= 0 else x.max()
        way = (x - corner) * np.sin(slant) + y.max() * np.cos(slant)
        wanted = wanted * np.exp(2j * np.pi * frequency * index / c * way)
        # A map interpolates Hz across the faces, where it has a kink.
        clear = inside & (abs(y[..., None] - np.array(faces) * 1e-9).min(-1) > 15e-9)
        error = max(error, abs(field - wanted)[clear].max())
        leak = max(leak, abs(field[outside]).max())
    return error, 20 * np.log10(leak)


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize(
    "angle, names, faces",
    [
        (0, ["air", "glass"], [0]),
        (-56, ["air", "glass"], [7]),
        (80, ["air", "film", "glass"], [113, -94]),
        (60, ["glass", "air"], [-33]),  # total reflection
        (50, ["glass", "air", "glass"], [100, -110]),  # frustrated
        (30, ["air", "glass", "metal"], [150, -100]),
        (40, ["air", "glass", "pec"], [45, -207]),
    ],
)
def test_layers_give_fresnels_field_and_leak_nothing(fdtd, polarization, angle, names, faces):
    run = fdtd(scene(polarization, angle, names, faces))
    error, leak = errors(run, polarization, angle, names, faces)
    assert error < 0.03
    assert leak < -75
    assert run.summary["warnings"] == []


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("wall, names", [("pec", ["air"]), ("pmc", ["air", "glass"])])
def test_a_wall_reflects_the_wave(fdtd, polarization, wall, names):
    faces = [-290, -500][-len(names) :]
    run = fdtd(scene(polarization, 35, names, faces, f"boundary_y = {wall}, pml"))
    error, leak = errors(run, polarization, 35, names, faces, wall)
    assert error < 0.03
    assert leak < -75


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_graded_cells_may_run_through_the_box(fdtd, polarization):
    names, faces = ["air", "film", "glass"], [52, -31]
    fine = "[refine spot]\nfrom = -50, -50 nm\nto = 90, 70 nm\ncell = 10 nm\n"
    run = fdtd(scene(polarization, 40, names, faces, "grid = graded") + fine)
    error, leak = errors(run, polarization, 40, names, faces)
    assert error < 0.03
    assert leak < -75


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_a_continuous_wave_is_totally_reflected(fdtd, polarization):
    case = (polarization, 55, ["glass", "air"], [11])
    run = fdtd(scene(*case, waveform="frequency = 220 THz", frequencies=[220e12]))
    error, leak = errors(run, *case, frequencies=[220e12])
    assert error < 0.02
    assert leak < -75


def test_a_table_and_a_radar_pulse_light_the_layers_alike(fdtd, tmp_path):
    times = np.linspace(0, 20e-15, 400)
    values = np.exp(-(((times - 10e-15) / 1.2e-15) ** 2))  # it has DC
    rows = "".join(f"{time},{value}\n" for time, value in zip(times, values))
    (tmp_path / "pulse.csv").write_text("time_s,value\n" + rows)
    for waveform, ground in (
        ("waveform = file\nfile = pulse.csv", "glass"),
        ("waveform = ricker\nfrequency = 200 THz", "film"),
    ):
        case = ("tm", 30, ["air", ground], [11])
        error, leak = errors(fdtd(scene(*case, waveform=waveform)), *case)
        assert error < 0.03
        assert leak < -75


@pytest.mark.parametrize(
    "polarization, waveform",
    [("tm", "waveform = ricker\nfrequency = 150 THz"), ("te", "band = 0.8, 4 um")],
)
def test_a_short_pulse_starts_later_under_total_reflection(fdtd, polarization, waveform):
    case = (polarization, 60, ["glass", "air"], [5])
    run = fdtd(scene(*case, waveform=waveform))
    assert "all sources start" in run.stderr
    assert run.summary["warnings"] == []
    error, leak = errors(run, *case)
    assert error < 0.03
    assert leak < -75


def test_layers_that_ring_too_long_give_a_warning(fdtd):
    text = scene("tm", 50, ["glass", "air", "glass", "air"], [400, -100, -340])
    flags = ["--set", "run.steps=1", "--set", "material.glass.index=2.4"]
    assert "still ring" in fdtd(text, *flags).stderr


def volume(source, domain="", extra=""):
    return f"""{MATERIALS}
[domain]
size = 640, 640, 640 nm
cell = 40 nm
pml_cells = 6
{domain}
[shape slide]
type = rectangle
from = -9, -9, -9 um
to = 9 um, 9 um, -13 nm
material = glass
[source light]
type = plane
band = 1.3, 2.6 um
{source}
[monitor map]
type = field
frequencies = 170 THz
{extra}"""


@pytest.mark.parametrize(
    "azimuth, elevation, component", [(30, -50, "ez"), (200, -35, "ex"), (110, 30, "hy")]
)
def test_any_polarisation_in_a_volume(fdtd, azimuth, elevation, component):
    run = fdtd(volume(f"angle = {azimuth}\nelevation = {elevation}\ncomponent = {component}"))
    with h5py.File(run.folder / "results.h5") as file:
        group = file["monitors/map"]
        z, y, x = np.meshgrid(*(group[f"{axis}_m"][:] for axis in "zyx"), indexing="ij")
        e, h = (np.array([group[field + axis][0] for axis in "xyz"]) for field in "eh")
    turn, tilt = np.radians([azimuth, elevation])
    path = np.array([np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)])
    across = np.array([-np.sin(turn), np.cos(turn), 0])
    axis = np.eye(3)["xyz".index(component[1])]
    polar = axis - (axis @ path) * path if component[0] == "e" else np.cross(axis, path)
    polar /= np.linalg.norm(polar)
    up, epsilons = (-1, [2.25, 1]) if elevation > 0 else (1, [1, 2.25])
    index = np.sqrt(epsilons[0])
    way = path[0] * x + path[1] * y + abs(path).sum() * 320e-9
    phase = np.exp(2j * np.pi * 170e12 * index / c * way)
    reach = np.maximum(np.maximum(abs(x), abs(y)), abs(z))
    for kind, field, share in (
        ("s", e, polar),
        ("p", h * IMPEDANCE / index, np.cross(path, polar)),
    ):
        faces = [-13e-9 * up]
        wanted = exact_layers.profile(170e12, 90 - abs(elevation), epsilons, faces, kind, z * up)
        error = np.tensordot(across, field, 1) - (share @ across) * wanted * phase
        assert abs(error[reach < 130e-9]).max() < 0.02
        assert abs(field[:, reach > 230e-9]).max() < 1e-4


ROD = "[shape rod]\ntype = circle\ncenter = {} nm\nradius = 120 nm\nmaterial = film\n"
WIDTHS = "[monitor widths]\ntype = scattering\nfrequencies = 160, 220, 280 THz\n"


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("angle, mirror", [(0, -500), (40, -500), (-25, -307)])
def test_a_rod_over_a_mirror_scatters_as_with_its_image(fdtd, polarization, angle, mirror):
    on_wall = mirror == -500
    names, sides = (["air"], "boundary_y = pec, pml") if on_wall else (["air", "pec"], "")
    text = scene(polarization, angle, names, [mirror], sides) + ROD.format(f"13, {mirror + 250}")
    table = fdtd(text + WIDTHS).table("widths")
    for row, frequency in enumerate(table["frequency_hz"]):
        wanted = exact_layers.rod_over_mirror(
            frequency, angle, 120e-9, 250e-9, epsilon_of("film", frequency), polarization
        )
        found = table["scattering"][row], table["absorption"][row]
        assert found == pytest.approx(wanted, rel=0.015, abs=0)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_the_far_field_over_a_wall_holds_the_scattered_power(fdtd, polarization):
    text = scene(polarization, 40, ["air"], [], "boundary_y = pec, pml") + ROD.format("13, -250")
    table = fdtd(text + "[monitor far]\ntype = farfield\nfrequencies = 220 THz\n").table("far")
    wanted, _ = exact_layers.rod_over_mirror(
        220e12, 40, 120e-9, 250e-9, epsilon_of("film", 220e12), polarization
    )
    assert table["value"].mean() == pytest.approx(wanted, rel=0.02, abs=0)


@pytest.mark.parametrize(
    "settings",
    [
        ["domain.boundary_z=pec, pml"],
        ["domain.boundary_z=pmc, pml", "shape.slide.material=metal"],
        ["shape.slide.material=pec"],
        ["domain.grid=graded", "shape.slide.material=film"],
        ["domain.boundary_y=periodic", "source.light.angle=0"],
        ["shape.slide.to=-13 nm, 9 um, 9 um", "source.light.angle=160"],
        ["shape.slide.to=9 um, 9 um, -253 nm", "source.light.size=200, 200, 200 nm"],
    ],
)
def test_a_bare_stack_sends_nothing_out_of_its_box_in_a_volume(fdtd, settings):
    probes = "[monitor outside]\ntype = probe\nposition = 270, 10, 50 nm\ncount = 5\n"
    probes += "[monitor inside]\ntype = probe\nposition = 50, 10, 60 nm\ncount = 5\n"
    text = volume("angle = 25\nelevation = -50\ncomponent = ey", extra=probes)
    run = fdtd(text, *(f"--set={setting}" for setting in settings))
    assert max(abs(run.phasors("outside", part)).max() for part in ("ex", "ey", "ez")) < 1e-4
    assert np.ptp(abs(run.phasors("inside", "ey"))) > 0.02  # the wave and its reflection stand


@pytest.mark.parametrize("height, epsilons", [(130, (1, 2.25)), (150, (2.25, 1))])
def test_a_sphere_on_glass_or_in_it_scatters_as_the_series_says(fdtd, height, epsilons):
    ball = f"[shape ball]\ntype = sphere\ncenter = 5, 0, {height - 113} nm\nradius = 130 nm\n"
    ball += "material = film\n[monitor s]\ntype = scattering\nfrequencies = 130, 170, 210 THz\n"
    text = volume("direction = -z\ncomponent = ey", "symmetry = auto", ball)
    settings = ["domain.cell=25 nm", "shape.slide.to=9 um, 9 um, -113 nm"]
    if epsilons[0] > 1:
        settings += ["domain.background=glass", "shape.slide.material=air"]
    table = fdtd(text, *(f"--set={setting}" for setting in settings)).table("s")
    for row, frequency in enumerate(table["frequency_hz"]):
        wanted = exact_layers.sphere_over_substrate(
            frequency, 130e-9, height * 1e-9, epsilon_of("film", frequency), *epsilons
        )
        found = table["scattering"][row], table["absorption"][row]
        assert found == pytest.approx(wanted, rel=0.03, abs=0)


@pytest.mark.parametrize(
    "polarization, angle, names", [("tm", 35, ["air", "glass"]), ("te", 55, ["glass", "air"])]
)
def test_the_far_field_over_glass_holds_the_scattered_power(fdtd, polarization, angle, names):
    far = "[monitor far]\ntype = farfield\nfrequencies = 220 THz\nangles = 1440\n"
    run = fdtd(scene(polarization, angle, names, [-105]) + ROD.format("13, 30") + WIDTHS + far)
    width = run.table("widths")["scattering"][1]
    assert run.table("far")["value"].mean() == pytest.approx(width, rel=0.005, abs=0)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_a_hole_in_a_guiding_film_scatters_the_same_into_any_box(fdtd, polarization):
    text = scene(polarization, 30, ["air", "glass", "air"], [155, -148])
    text += ROD.format("13, 0").replace("film", "air") + WIDTHS
    wide = fdtd(text).table("widths")
    narrow = fdtd(text, "--set", "source.light.size=400, 400 nm").table("widths")
    assert narrow["scattering"] == pytest.approx(wide["scattering"], rel=2e-3, abs=0)
    assert abs(wide["absorption"] / wide["scattering"]).max() < 1e-3


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_what_bare_layers_absorb_is_left_out(fdtd, polarization):
    run = fdtd(scene(polarization, 40, ["air", "film", "metal"], [90, -110]) + WIDTHS)
    assert "lies in layers that absorb" in run.stderr
    assert abs(run.table("widths")["extinction"]).max() < 2e-5 * 1e-6


def test_parts_mirror_planes_and_a_resumed_run_agree(fdtd):
    ball = "[shape ball]\ntype = sphere\ncenter = 0, 0, 40 nm\nradius = 70 nm\nmaterial = film\n"
    text = volume(
        "elevation = -50\ncomponent = ez", extra=ball + "[monitor s]\ntype = scattering\n"
    )
    text += "count = 3\n[run]\nsteps = 450\n"
    whole = fdtd(text).table("s")["extinction"]
    assert whole.min() > 0
    assert np.array_equal(fdtd(text, "--parts", 3).table("s")["extinction"], whole)
    half = fdtd(text, "--set", "domain.symmetry=auto")
    assert half.table("s")["extinction"] == pytest.approx(whole, rel=1e-3, abs=0)
    begun = fdtd(text, "--set", "run.steps=200", "--set", "run.checkpoint=1000 s")
    resumed = fdtd(text, "--resume", folder=begun.folder)
    assert np.array_equal(resumed.table("s")["extinction"], whole)


@pytest.mark.parametrize(
    "extra, setting, message",
    [
        (ROD.format("420, 200"), "source.light.angle=270", "shape 'rod' crosses the box"),
        ("", "source.light.angle=0", "that the wave falls on"),
        ("", "shape.layer0.to=460, 0 nm", "layers that span the domain"),
        ("", "domain.background=metal", "starts in a metal"),
    ],
)
def test_what_is_no_stack_is_refused(fdtd, extra, setting, message):
    text = scene("tm", 0, ["air", "glass"], [0]) + extra
    assert message in fdtd(text, "--set", setting, status=2).stderr
