"""Band diagrams against plane-wave expansions and closed forms."""

import exact_periodic
import numpy as np
import pytest
from scipy import optimize
from scipy.constants import c

UNIT = c / 1e-6
RODS = """
[params]
x = 0 um
[domain]
size = 1, 1 um
cell = 1 um / 24
boundary = periodic
[material rod]
epsilon = 8.9
[shape rod]
type = circle
center = x, 0.7 * x
radius = 0.2 um
material = rod
[monitor b]
type = bands
path = G, X, M, G
count = 2
band = 30, 200 THz
"""
TWIN = """
[shape twin]
type = circle
center = x + 0.5 um, 0.7 * x + 0.866 um
radius = 0.2 um
material = rod
"""


def assert_bands(table, lattice, size, tolerance):
    """Every mode is there, under its number."""
    for point in np.unique(table["point"]):
        own = {name: values[table["point"] == point] for name, values in table.items()}
        k = np.array([own["kx"][0], own["ky"][0]]) / size * 1e6
        exact = exact_periodic.rod_bands(1e-6 * np.array(lattice), 0.2e-6, 8.9, 1, k, terms=7)
        assert own["frequency_hz"] == pytest.approx(
            exact[own["band"].astype(int) - 1], rel=tolerance
        )
        assert set(np.flatnonzero((exact > 31e12) & (exact < 196e12)) + 1) <= set(own["band"])


@pytest.mark.parametrize("x", [0, 0.413])
def test_a_square_lattice(fdtd, x):
    run = fdtd(RODS, f"--set=params.x={x}um")
    table = run.table("b")
    assert_bands(table, np.eye(2), (1, 1), 0.012)
    assert set(table["point"]) == set(range(7)) and run.summary["warnings"] == []
    first = table["band"] == 1
    assert table["gap_from_hz"][first] == pytest.approx(0.3224 * UNIT, rel=0.005)
    assert table["gap_to_hz"][first] == pytest.approx(0.4425 * UNIT, rel=0.008)
    assert run.stdout.count("a gap above band") == 1


def test_a_rectangular_lattice(fdtd):
    table = fdtd(RODS, "--set=domain.size=1,0.75um", "--set=monitor.b.path=Γ-Y-S").table("b")
    assert_bands(table, np.diag([1, 0.75]), (1, 0.75), 0.012)


@pytest.mark.parametrize("x", [0, 0.13])
def test_a_hexagonal_lattice_has_no_folded_bands(fdtd, x):
    flags = ["--set=domain.size=1,1.732um", "--set=monitor.b.path=G,M,K,G", f"--set=params.x={x}um"]
    run = fdtd(RODS + TWIN, *flags)
    assert_bands(run.table("b"), [[1, 0], [0.5, 0.866]], (1, 1.732), 0.012)
    assert "even number" in run.stderr


def test_bands_too_slow_to_ring_keep_their_numbers(fdtd):
    flags = ["monitor.b.path=G,X", "monitor.b.count=40", "domain.cell=62.5nm", "run.steps=900"]
    table = fdtd(RODS, *(f"--set={flag}" for flag in flags)).table("b")
    assert (table["band"][table["frequency_hz"] > 100e12] > 1).all()


def test_no_band_starts_at_0_between_walls(fdtd):
    flags = ["monitor.b.path=G,X", "monitor.b.count=1", "domain.boundary_y=pec"]
    table = fdtd(RODS, *(f"--set={flag}" for flag in flags)).table("b")
    assert table["band"][table["point"] == 0][0] == 1


def test_an_empty_cube_has_both_polarisations(fdtd):
    scene = "[domain]\nsize = 1, 1, 1 um\ncell = 125 nm\nboundary = periodic\n[monitor b]\n"
    table = fdtd(scene + "type = bands\npath = G, Z\ncount = 3\nband = 20, 120 THz\n").table("b")
    assert list(table["band"]) == [1, 2, 1, 2]
    assert table["frequency_hz"] == pytest.approx(table["kz"] * UNIT, rel=0.01)


def guided_frequency(k, parity):
    """Of the first mode with E along a slab of ε = 12, 0.4 µm thick, for k in 2π / µm."""

    def mismatch(f):
        inside, outside = np.sqrt(12 * f**2 - k**2), np.sqrt(k**2 - f**2)
        return 0.4 * np.pi * inside - np.arctan(outside / inside) - parity * np.pi / 2

    return optimize.brentq(mismatch, k / 3.46, k * 0.9999) * UNIT


SLAB = """
[domain]
size = 0.5, 3 um
cell = 25 nm
boundary_x = periodic
[material silicon]
epsilon = 12
[shape slab]
type = layer
from = -0.2 um
to = 0.2 um
material = silicon
[monitor b]
type = bands
path = G, X
count = 4
band = 40, 130 THz
"""


@pytest.mark.parametrize("plane, parity", [("none", 0), ("pmc", 0), ("pec", 1)])
def test_the_guided_bands_of_a_slab(fdtd, plane, parity):
    table = fdtd(SLAB, f"--set=domain.symmetry_y={plane}").table("b")
    lowest = (table["band"] == 1) & (table["frequency_hz"] < 0.9 * table["light_line_hz"])
    exact = [guided_frequency(2 * k, parity) for k in table["kx"][lowest]]
    assert len(exact) >= 2 - parity
    assert table["frequency_hz"][lowest] == pytest.approx(exact, rel=0.006)
    assert ((table["band"] == 0) == (table["frequency_hz"] > table["light_line_hz"])).all()
    assert table["light_line_hz"] == pytest.approx(2 * table["kx"] * UNIT)


def test_a_diagram_goes_on_from_a_checkpoint(fdtd):
    first = fdtd(RODS, "--set=run.checkpoint=1h", "--set=run.steps=1001")
    resumed = fdtd(RODS, "--resume", folder=first.folder)
    assert (
        resumed.table("b")["frequency_hz"].tolist()
        == fdtd(RODS).table("b")["frequency_hz"].tolist()
    )


@pytest.mark.parametrize(
    "setting, words",
    [
        ("monitor.b.path=G,Q", "'Q' is no corner"),
        ("monitor.b.path=X,X", "from one corner to another"),
        ("monitor.b.path=G,R", "three periodic axes"),
        ("monitor.b.path=G,K", "a by sqrt(3) a"),
        ("monitor.b.path=G,K domain.size=1,1.732um", "not hexagonal"),
        ("monitor.b.band=", "needs 'band'"),
        ("domain.bloch=0.1,0", "remove 'bloch'"),
        ("monitor.f.type=field", "brings its own sources"),
    ],
)
def test_what_has_no_meaning_is_refused(fdtd, setting, words):
    flags = [f"--set={item}" for item in setting.split()]
    assert words in fdtd(RODS, "--check", *flags, status=2).stderr
