"""Beams that leave a plane of the grid, against the closed forms of a Gaussian beam."""

import h5py
import numpy as np
import pytest
from scipy.constants import c, mu_0

INDEX = 1.2
FREQUENCIES = np.array([170e12, 190e12, 210e12])
BAND = "band = 170, 210 THz"


def listed(numbers):
    return ", ".join(f"{number:.6g}" for number in numbers)


def scene(size, position, keys, signal=BAND, cell=110, domain="", extra=""):
    """Lengths are in µm, and the cell in nm."""
    frequencies = "170, 190, 210 THz" if signal == BAND else "190 THz"
    return f"""
[domain]
size = {listed(size)} um
cell = {cell} nm
pml_cells = 6
background = host
{domain}
[material host]
index = {INDEX}
[source laser]
type = beam
position = {listed(position)} um
amplitude = 2
{signal}
{keys}
[monitor map]
type = field
frequencies = {frequencies}
{extra}"""


def volume_map(run):
    """The places in µm, [z, y, x, axis], and E and Z H over the amplitude, [f, z, y, x, axis]."""
    with h5py.File(run.folder / "results.h5") as file:
        group = file["monitors/map"]
        z, y, x = np.meshgrid(*(group[f"{axis}_m"][:] * 1e6 for axis in "zyx"), indexing="ij")
        e, h = (np.stack([group[field + axis][:] for axis in "xyz"], -1) / 2 for field in "eh")
    return np.stack([x, y, z], -1), e, h * mu_0 * c / INDEX


def heading(angle, elevation):
    angle, elevation = np.radians([angle, elevation])
    return np.array(
        [*np.cos(elevation) * np.array([np.cos(angle), np.sin(angle)]), np.sin(elevation)]
    )


def gaussian_beam(offsets, ahead, waist, focus, frequency):
    """The paraxial field, and its gradient across the beam over i k.

    q holds the width, the curvature and the Gouy phase.
    """
    k = 2e-6 * np.pi * frequency * INDEX / c
    along = offsets @ ahead
    aside = offsets - along[..., None] * ahead
    q = 1 + 2j * (along - focus) / (k * waist**2)
    field = np.exp(1j * k * along - (aside**2).sum(-1) / (waist**2 * q)) / q ** (
        (len(ahead) - 1) / 2
    )
    return field, (2j * field / (k * waist**2 * q))[..., None] * aside


def vector_beam(offsets, ahead, polarization, *beam):
    """To the first order in 1 / (k w), the field along the beam keeps it free of divergence."""
    field, slope = gaussian_beam(offsets, ahead, *beam)
    return field[..., None] * polarization - (slope @ polarization)[..., None] * ahead


REFINED = "[refine chip]\ncenter = 0.5, 0, 0 um\nsize = 0.4, 0.4, 0.4 um\ncell = 85, 90, 110 nm"


@pytest.mark.parametrize(
    "size, position, angle, elevation, focus, component, signal, extra",
    [
        ((7.6, 7.4, 0.88), (-0.1, 0.05, 0.13), 20, -78, -2, "ey", BAND, REFINED),
        ((0.88, 8.6, 8), (-0.1, -0.2, 0), 25, 5, 1.5, "hz", "frequency = 190 THz", ""),
    ],
    ids=["pulse down z", "steady along x"],
)
def test_beam_in_a_volume_is_gaussian(
    fdtd, size, position, angle, elevation, focus, component, signal, extra
):
    keys = f"waist = 1.3 um\nfocus = {focus} um\nangle = {angle}\nelevation = {elevation}\n"
    run = fdtd(scene(size, position, keys + f"component = {component}", signal, extra=extra))
    assert "warning" not in run.stderr
    places, e, h = volume_map(run)
    ahead, offsets = heading(angle, elevation), places - position
    normal = abs(ahead).argmax()
    depth = offsets[..., normal] * np.sign(ahead[normal])
    named = np.eye(3)["xyz".index(component[1])]
    named = named - (named @ ahead) * ahead
    named /= np.linalg.norm(named)
    along_e = named if component[0] == "e" else np.cross(named, ahead)
    for row, frequency in enumerate(FREQUENCIES if signal == BAND else [190e12]):
        for field, polarization in (e, along_e), (h, np.cross(ahead, along_e)):
            exact = vector_beam(offsets, ahead, polarization, 1.3, focus, frequency)
            assert abs(field[row] - exact)[depth > 0.25].max() < 0.05  # 11 cells a wavelength
            assert abs(field[row][depth < -0.2]).max() < 1e-3


@pytest.mark.parametrize(
    "polarization, angle, focus, normal",
    [("tm", -80, 5, "y"), ("te", 140, -2, "y"), ("te", 200, 0, "x")],
)
def test_beam_from_a_line_of_the_grid_is_gaussian(fdtd, polarization, angle, focus, normal):
    position, waist = (0.13, 0.21), 3
    size = (36, 2) if normal == "y" else (2, 24)
    keys = f"waist = {waist} um\nfocus = {focus} um\nangle = {angle}\nnormal = {normal}"
    run = fdtd(scene(size, position, keys, cell=50, domain=f"polarization = {polarization}"))
    places, field = run.field_map("map", "ez" if polarization == "tm" else "hz")
    field *= (1 if polarization == "tm" else mu_0 * c / INDEX) / 2
    offsets = np.stack([places.real, places.imag], -1) * 1e6 - position
    ahead = heading(angle, 0)[:2]
    depth = (offsets * np.sign(ahead))[..., "xy".index(normal)]
    for row, frequency in enumerate(FREQUENCIES):
        exact, _ = gaussian_beam(offsets, ahead, waist, focus, frequency)
        assert abs(field[row] - exact)[depth > 0.1].max() < 0.02
        assert abs(field[row][depth < -0.1]).max() < 5e-5


def test_direction_names_an_angle(fdtd):
    by_word, by_angle = (
        fdtd(scene((4, 2), (0, 0.5), f"waist = 0.8 um\n{keys}")).field_map("map", "ez")[1]
        for keys in ("direction = -y", "angle = 270")
    )
    assert abs(by_word - by_angle).max() < 1e-5 and abs(by_word).max() > 1.8


SMALL = ((3.6, 3.6, 0.72), (0, 0, 0.1), "waist = 0.8 um\nelevation = -80\ncomponent = ey")


def test_mirror_planes_and_parts_keep_the_field(fdtd):
    text = scene(*SMALL) + "[run]\nsteps = 240"
    whole_run = fdtd(text)
    whole = volume_map(whole_run)[1]
    mirrored = fdtd(text, "--set", "domain.symmetry=auto")
    assert mirrored.summary["cells"] != whole_run.summary["cells"]
    assert abs(volume_map(mirrored)[1] - whole).max() < 1e-4 * abs(whole).max()
    assert np.array_equal(volume_map(fdtd(text, "--parts", 2))[1], whole)


@pytest.mark.parametrize(
    "override, status, message",
    [
        ("source.laser.position=0, 0.8, 0.1 um", 0, "the domain's edge cuts beam 'laser'"),
        ("shape.post.center=0.7, 0, 0 um", 0, "shape 'post' crosses the launch plane"),
        ("source.laser.waist=0.3 um", 0, "wider than its 'waist'"),
        ("source.laser.elevation=-46", 0, "would graze the plane"),
        ("source.laser.position=0, 0, -0.3 um", 2, "starts in a metal (chip)"),
        ("source.laser.focus=1 mm", 2, "use a shorter 'focus'"),
        ("source.laser.normal=x", 2, "80° from that axis"),
        ("domain.symmetry_x=pmc", 2, "'laser'"),
    ],
)
def test_doubtful_beam_gets_a_message(fdtd, override, status, message):
    chip = "[shape chip]\ntype = layer\nto = -0.2 um\nmaterial = pec"
    post = "[shape post]\ntype = sphere\ncenter = 1.5, 1.5, 0 um\nradius = 0.2 um\nmaterial = pec"
    run = fdtd(scene(*SMALL, extra=f"{chip}\n{post}"), "--check", "--set", override, status=status)
    assert message in run.stderr
