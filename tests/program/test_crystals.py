"""Crystals with their axes along the grid's, against closed forms."""

import exact
import exact_crystals
import numpy as np
import pytest
from scenes import section
from split_runs import numbers

INDEX = {"x": 1.4, "y": 2.0, "z": 2.6}
CRYSTAL = section("material c", index="1.4, 2.0, 2.6")
THICKNESS = 433e-9
# The published Sellmeier terms (B, C in µm²) of the ordinary and the extraordinary index.
SELLMEIER = {
    "lithium_niobate": (
        [(2.6734, 0.01764), (1.2290, 0.05914), (12.614, 474.6)],
        [(2.9804, 0.02047), (0.5981, 0.0666), (8.9543, 416.08)],
    ),
    "sapphire": (
        [(1.4313493, 0.0726631**2), (0.65054713, 0.1193242**2), (5.3414021, 18.028251**2)],
        [(1.5039759, 0.0740288**2), (0.55069141, 0.1216529**2), (6.5927379, 20.072248**2)],
    ),
}


def plate(field, start=0.0, material="c", end=THICKNESS, light=None, monitor=None, **domain):
    """A layer across x. `field` is tm, te, or in 3-D a component."""
    flat = field in ("tm", "te")
    sides = {"polarization": field} if flat else {"boundary_z": "periodic"}
    size = "1400, 20 nm" if flat else "1400, 20, 20 nm"
    ends = {"from": f"{start} m"} | ({"to": f"{start + end} m"} if end else {})
    return (
        section("domain", **{"size": size, "cell": "10 nm", **sides, **domain})
        + "boundary_y = periodic\n"
        + section("shape plate", type="layer", axis="x", material=material, **ends)
        + section("source light", type="plane", band="1.2, 2 um", **(light or {}))
        + ("" if flat else f"component = {field}\n")
        + section("monitor rt", **(monitor or {"type": "transmission", "count": 5}))
        + CRYSTAL
    )


def assert_plate(run, epsilon, within=0.002):
    table = run.table("rt")
    r, t = exact.layers_power(table["frequency_hz"], [(epsilon, THICKNESS)])
    assert table["r"] == pytest.approx(r, abs=within)
    assert table["t"] == pytest.approx(t, abs=within)
    assert "warning" not in run.stderr


@pytest.mark.parametrize(
    "field, axis, start", [("tm", "z", 0), ("te", "y", 3e-9), ("ey", "y", -7e-9), ("ez", "z", 5e-9)]
)
def test_each_polarisation_meets_its_own_index(fdtd, field, axis, start):
    run = fdtd(plate(field, start))
    assert_plate(run, INDEX[axis] ** 2)
    factors = run.summary["dispersion_correction"]["epsilon_factors"]["c"]
    assert np.size(factors) == {"tm": 1, "te": 2}.get(field, 3)


def test_a_graded_grid_follows_the_densest_axis(fdtd):
    run = fdtd(plate("te", grid="graded", cell="auto", resolution=40))
    assert_plate(run, INDEX["y"] ** 2, within=0.003)


@pytest.mark.parametrize("start", [0, 4e-9])
def test_a_slanted_wave_meets_the_index_across_the_plate_too(fdtd, start):
    monitor = {"type": "transmission", "count": 2}
    table = fdtd(plate("te", start, light={"angle": 40}, monitor=monitor)).table("rt")
    wanted = exact_crystals.plate_reflectance(
        table["frequency_hz"], THICKNESS, INDEX["y"] ** 2, INDEX["x"] ** 2, np.sin(np.radians(40))
    )
    assert table["r"] == pytest.approx(wanted, abs=0.002)


@pytest.mark.parametrize("field, direction", [("te", "+x"), ("te", "-x"), ("ez", "-x")])
def test_a_wave_enters_and_leaves_a_substrate(fdtd, field, direction):
    table = fdtd(plate(field, 2e-9, end=None, light={"direction": direction})).table("rt")
    n = INDEX["y" if field == "te" else "z"]
    assert table["r"] == pytest.approx(((n - 1) / (n + 1)) ** 2, abs=0.002)
    assert table["r"] + table["t"] == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("name", SELLMEIER)
@pytest.mark.parametrize("axis, field, ray", [("y", "ey", 1), ("y", "ez", 0), ("z", "tm", 1)])
def test_the_library_has_the_published_birefringence(fdtd, name, axis, field, ray):
    run = fdtd(plate(field, material=f"{name}_axis_{axis}", fit_tolerance=1e-4))
    square = (run.table("rt")["wavelength_m"] * 1e6) ** 2
    assert_plate(run, 1 + sum(b * square / (square - c) for b, c in SELLMEIER[name][ray]))


def rod(keys, cells, place=(0, 0), axes=2, **domain):
    """Of radius 100 nm, or in 3-D a sphere."""
    cell = 100 / cells
    domain |= {"polarization": "te"} if axes == 2 else {}
    size = ", ".join([str(2 * (int(cells) + 7) * cell)] * axes)
    center = ", ".join(str(cell * share) for share in (*place, 0)[:axes])
    return (
        section("domain", size=f"{size} nm", cell=f"{cell} nm", pml_cells=8, **domain)
        + section("material c", **keys)
        + section("shape a", type="circle" if axes == 2 else "sphere", material="c")
        + f"radius = 100 nm\ncenter = {center} nm\n"
        + section("source light", type="plane", band="1.2, 1.8 um")
        + section("monitor width", type="scattering", count=4)
    )


def rod_error(run, epsilons):
    table = run.table("width")
    wanted = [exact_crystals.rod_extinction(f, 1e-7, *epsilons(f)) for f in table["frequency_hz"]]
    return abs(table["scattering"] / wanted - 1).max()


def with_pole(frequency):
    return np.array([3, 6]) + 2 / (1 - (frequency / 900e12) ** 2)


@pytest.mark.parametrize(
    "keys, epsilons",
    [
        ({"epsilon": "12, 3, 1"}, lambda f: (12, 3)),
        ({"epsilon": "3, 6, 1", "lorentz": "2, 900 THz, 0"}, with_pole),
    ],
)
def test_a_rod_is_right_wherever_it_lies(fdtd, keys, epsilons):
    for place in [(0, 0), (0.23, -0.37), (0.5, 0.1)]:
        assert rod_error(fdtd(rod(keys, 7.3, place)), epsilons) < 0.008
    assert rod_error(fdtd(rod(keys, 7.3, smoothing="diagonal")), epsilons) > 0.008


def test_axes_of_unlike_loss_are_smoothed_with_a_note(fdtd):
    run = fdtd(rod({"index": 2, "extinction": "0, 0.3, 0", "at": "1.5 um"}, 7.3))
    assert "on crystals whose axes differ in loss" in run.stderr
    assert "'c' has along y n + ik = 2 + 0.3i at 1.5 µm" in run.stderr


def test_parts_and_mirror_planes_change_nothing(fdtd):
    keys = {"crystal": "silica, lithium_niobate, sapphire"}
    scene = rod(keys, 3.3, axes=3) + section("run", steps=150, allow_coarse="yes")
    whole = fdtd(scene)
    assert numbers(fdtd(scene, "--parts=2").folder) == numbers(whole.folder)
    mirrored = fdtd(scene, "--set=domain.symmetry=auto")
    assert mirrored.summary["cells"] != whole.summary["cells"]
    wanted = whole.table("width")["scattering"]
    assert mirrored.table("width")["scattering"] == pytest.approx(wanted, rel=1e-3, abs=0)


OPEN = section("domain", size="600, 600, 600 nm", cell="40 nm", pml_cells=6) + CRYSTAL
GROUND = section("shape ground", type="layer", to="-10 nm", material="c")


@pytest.mark.parametrize(
    "elevation, component, around", [(-90, "ey", "air"), (-50, "hy", "air"), (-90, "ex", "c")]
)
def test_a_bare_crystal_scatters_nothing(fdtd, elevation, component, around):
    light = section("source light", type="plane", band="2.2, 3 um", component=component)
    light += f"angle = 0\nelevation = {elevation}\n"
    scene = OPEN + GROUND + light + section("monitor s", type="scattering", count=3)
    run = fdtd(scene, f"--set=domain.background={around}", "--set=run.decay=1e-4")
    assert abs(run.table("s")["scattering"]).max() < 1e-6 * 600e-9**2


POINT = "[source s]\ntype = point\nposition = 0, 0, -100 nm\nband = 2.2, 3 um\n"
SLANTED = "[source s]\ntype = plane\nband = 2.2, 3 um\nangle = 30\nelevation = {}\n"


@pytest.mark.parametrize(
    "rest",
    [
        POINT + "[monitor m]\ntype = emission\n",
        POINT + "[monitor m]\ntype = farfield\n",
        SLANTED.format(-40),
        SLANTED.format(40),
    ],
)
def test_what_needs_an_isotropic_medium_names_the_crystal(fdtd, rest):
    assert "the crystal 'c'" in fdtd(OPEN + GROUND + rest, "--check", status=2).stderr


def test_beams_and_orders_name_the_crystal(fdtd):
    beam = "[source s]\ntype = beam\nposition = 0, 0\nwaist = 2 um\nfrequency = 1.5 um\n"
    within = section("domain", size="4, 8 um", polarization="te", background="c") + CRYSTAL + beam
    assert "the crystal 'c'" in fdtd(within, "--check", status=2).stderr
    orders = plate("te", end=None, monitor={"type": "diffraction"})
    assert "the crystal 'c'" in fdtd(orders, "--check", status=2).stderr


@pytest.mark.parametrize(
    "keys, message",
    [
        ("index = 1,5", "write decimals with a point"),
        ("crystal = silica, silica", "three materials' names"),
        ("crystal = silica, silca, air", "did you mean 'silica'"),
        ("crystal = air, pec, air", "'pec' cannot be an axis"),
        ("crystal = air, m, air", "'m' cannot be an axis"),
        ("crystal = air, metal, air", "skin depth under a tenth of a cell"),
    ],
)
def test_a_faulty_crystal_is_explained(fdtd, keys, message):
    scene = plate("te", material="m", cell="1 mm", size="0.2, 0.002 m") + f"[material m]\n{keys}\n"
    assert message in fdtd(scene, "--check", "--set=source.light.band=3,5 GHz", status=2).stderr
