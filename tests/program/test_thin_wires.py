"""Thin wires. The impedances are NEC-2's, from tests/validation/antennas.py."""

import numpy as np
import pytest
from scenes import mm, section

GAP = 7.5  # mm: one cell, and the gap of the dipoles


def wire(name, *points, radius=0.2, **keys):
    return section(f"shape {name}", type="wire", points=mm(points), radius=mm(radius), **keys)


def fed(low, high, frequencies="900, 1000 MHz"):
    return section("ports", frequencies=frequencies) + section(
        "port feed", type="lumped", from_=mm(low), to=mm(high)
    )


def dipole(tip, radius=0.2, width=45, **keys):
    top = np.array([0, 0, GAP / 2])
    return (
        section("domain", size=mm([width, 45, 25 * GAP]), cell=mm(GAP), pml_cells=6)
        + wire("upper", top, tip, radius=radius, **keys)
        + wire("lower", -np.array(tip), -top, radius=radius, **keys)
        + fed(-top, top)
    )


def impedance(run):
    table = run.table("feed")
    return table["resistance"] + 1j * table["reactance"]


@pytest.mark.parametrize(
    ("tip", "radius", "width", "exact"),
    [
        ((0, 0, 75), 0.02, 45, [58.3 - 101.8j, 79.6 + 46.0j]),
        ((0, 0, 72), 0.2, 45, [53.6 - 92.3j, 73.4 + 7.0j]),
        ((0, 0, 77), 1.5, 45, [73.1 + 1.2j, 106.6 + 67.1j]),
        ((37, 0, 66), 0.5, 120, [64.7 - 27.8j, 91.3 + 60.1j]),
    ],
)
def test_a_dipole_has_the_impedance_of_its_radius_and_length(fdtd, tip, radius, width, exact):
    run = fdtd(dipole(tip, radius, width))
    assert impedance(run).real == pytest.approx(np.real(exact), rel=0.06)
    assert impedance(run).imag == pytest.approx(np.imag(exact), abs=15 if tip[0] else 7)
    assert run.summary["warnings"] == []


@pytest.mark.parametrize("ground", ["wall", "solid", "sheet"])
def test_a_wire_joins_the_metal_that_it_touches(fdtd, ground):
    """A loop through the ground is an inductor, and a broken one a capacitor."""
    level = 0 if ground == "wall" else 1.7
    ends = {"solid": {"to": mm(level)}, "sheet": {"from_": mm(level), "to": mm(level)}}
    metal = section("shape ground", type="layer", material="pec", **ends[ground]) if level else ""
    run = fdtd(
        section("domain", size=mm([10, 6, 8]), center=mm([0, 0, 4]), cell="1 mm", boundary="pec")
        + metal
        + wire("left", (-2, 0, level), (-2, 0, 5), (0, 0, 5), radius=0.05)
        + wire("right", (1, 0, 5), (3, 0, 5), radius=0.05)
        + wire("branch", (2, 0, 5), (3.2, 0.4, level), radius=0.05)
        + fed((0, 0, 5), (1, 0, 5), "0.5, 1 GHz")
    )
    low, high = impedance(run).imag
    assert low > 0 and high / low == pytest.approx(2, rel=0.03)


@pytest.mark.parametrize("radius", [0.01, 0.5, 2.5])
def test_a_wire_between_plates_has_its_inductance(fdtd, radius):
    """It is a short piece of square coaxial line. The thickest one is painted as a solid."""

    def reactance(length):
        sides = {"size": mm([12, 12, length]), "center": mm([0, 0, length / 2])}
        run = fdtd(
            section("domain", cell="1 mm", boundary="pec", **sides)
            + wire("post", (0, 0, 1), (0, 0, length), radius=radius)
            + fed((0, 0, 0), (0, 0, 1), "0.1, 2 GHz")
        )
        return impedance(run)[0].imag

    exact = 2 * np.pi * 0.1e9 * 2e-7 * np.log(1.0787 * 6 / radius) * 10e-3
    assert reactance(20) - reactance(10) == pytest.approx(exact, rel=0.015)


def test_a_wire_of_metal_has_its_resistance(fdtd):
    metal = section("material metal", conductivity="1e6 S/m")
    perfect = impedance(fdtd(dipole((0, 0, 75), 0.1)))
    lossy = impedance(fdtd(metal + dipole((0, 0, 75), 0.1, material="metal")))
    assert (lossy - perfect).real.mean() == pytest.approx(8.19, rel=0.15)


def tangle(seed, cell, courant):
    random = np.random.default_rng(seed)
    wires = [
        wire(f"w{n}", *random.uniform(-5, 5, (4, 3)), radius=radius)
        for n, radius in enumerate([1e-3, 0.05, 0.2, 0.4])
    ]
    return (
        section("domain", size=mm([12] * 3), cell=mm(cell), boundary="pec", boundary_x="periodic")
        + section("run", steps=4000, courant=courant)
        + section("shape ball", type="sphere", radius="2.3 mm", center="0, 4, 4 mm", material="pec")
        + section("material film", sheet_resistance="0.01 ohm")
        + section("shape film", type="circle", radius="3 mm", height=0, material="film")
        + "center = 0, 0, -2.4 mm\n"
        + section(
            "shape flat", type="box", size="3.3, 0, 4 mm", center="3, 4.3, -3 mm", material="pec"
        )
        + section("shape tilted", type="box", size="3, 3, 0 mm", rotate="20, 30, 0", material="pec")
        + "".join(wires)
        + section("source kick", type="point", position="0.3, -5.2, 5.1 mm", band="10, 30 GHz")
        + section("monitor at", type="probe", position="1.2, -4.3, 3.1 mm")
    )


@pytest.mark.parametrize(
    ("seed", "cell", "courant"), [(0, [1] * 3, 0.99), (1, [1] * 3, 0.999), (2, [1, 1.5, 0.5], 0.99)]
)
def test_a_tangle_of_wires_is_stable(fdtd, seed, cell, courant):
    field = abs(fdtd(tangle(seed, cell, courant)).table("at")["ez"])
    assert 0 < field[-500:].max() < 2 * field[:1000].max()


def test_parts_and_mirror_planes_change_nothing(fdtd):
    scene = tangle(3, [1] * 3, 0.99), "--set=run.steps=200"
    whole, split = fdtd(*scene), fdtd(*scene, "--parts=3")
    assert np.array_equal(whole.table("at")["ez"], split.table("at")["ez"])
    plain = fdtd(dipole((0, 0, 72)), "--set=domain.symmetry=off")
    folded = fdtd(dipole((0, 0, 72)), "--set=domain.symmetry=auto")
    assert "none" not in folded.summary["symmetry"]
    assert impedance(folded) == pytest.approx(impedance(plain), rel=1e-3)


@pytest.mark.parametrize(
    ("extra", "status", "message"),
    [
        (wire("near", (1, 1, 20), (1, 1, 60)), 0, "'upper' and 'near' do not touch"),
        (wire("speck", (15, 0, 0), (15, 0, 1)), 0, "'speck' has less than a cell"),
        (wire("aside", (16, 0, 0), (16, 0, 40)), 0, "moves 'aside' the most, by 1 mm"),
        (wire("dot", (15, 0, 0), (15, 0, 0)), 2, "has no length"),
        (wire("odd", 1, 2, 3, 4, 5), 2, "an x, a y and a z"),
        (wire("rod", (15, 0, 0), (15, 0, 40), material="air"), 2, "needs a good conductor"),
    ],
)
def test_the_run_says_what_it_cannot_do(fdtd, extra, status, message):
    assert message in fdtd(dipole((0, 0, 75)) + extra, "--set=run.steps=2", status=status).stderr
