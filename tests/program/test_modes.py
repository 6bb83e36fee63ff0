"""The `modes` monitor, against the closed forms of fibres, slabs, metal guides and lines."""

import exact
import exact_guides as guides
import h5py
import numpy as np
import pytest
from guide_scenes import CORE, OXIDE, block, domain, modes, section, um
from scipy.constants import c

LIGHT = c / 1.55e-6


def fibre(core="index = 2", radius=0.5, half=1.3, cell=50, centre=(0, 0), sides="", **keys):
    """Along z, in vacuum."""
    return (
        f"[domain]\nsize = {um(2 * half, 2 * half, 4e-3 * cell)}\ncell = {cell} nm\npml_cells = 2\n"
        f"{sides}\n[material core]\n{core}\n[shape core]\ntype = cylinder\nradius = {um(radius)}\n"
        f"center = {um(*centre, 0)}\nheight = 9 um\nmaterial = core\n"
    ) + modes((-half, -half, 0), (half, half, 0), **({"wavelength": "1.55 um"} | keys))


def strip(width=0.5, cell=50, sides=None, **keys):
    scene = domain((0.1, 2, 1.6), cell, pml_cells=2, **(sides or {}))
    scene += block("wire", (-9, -width / 2, -0.15), (9, width / 2, 0.15))
    return scene + modes((0, -1, -0.8), (0, 1, 0.8), **keys)


def column(table, name, mode):
    return table[name][table["mode"] == mode]


@pytest.mark.parametrize("centre", [(0, 0), (0.013, 0.031), (0.025, 0.025)])
def test_a_fibre_has_two_polarisations_of_one_index(fdtd, centre):
    run = fdtd(fibre(centre=centre, modes=2))
    table = run.table("m")

    def index_at(frequency):
        return guides.fibre_index(frequency, 4, 1, 0.5e-6, 1.72)

    assert table["n_eff"] == pytest.approx(index_at(LIGHT).real, rel=5e-4)
    assert table["group_index"] == pytest.approx(guides.group_index(index_at, LIGHT), rel=0.012)
    assert list(table["loss_db_per_m"]) == [0, 0]
    assert table["te_fraction"] == pytest.approx([1, 0], abs=0.02)
    assert (run.summary["steps"], run.summary["stopped_by"]) == (0, "no_run")
    assert run.summary["finished"] and run.summary["warnings"] == []


def test_the_profiles_carry_one_watt(fdtd):
    with h5py.File(fdtd(fibre(modes=2)).folder / "results.h5") as file:
        group = {name: values[:] for name, values in file["monitors/m"].items()}
    flow = (group["ex"] * group["hy"].conj() - group["ey"] * group["hx"].conj()).real / 2
    assert flow.sum(axis=(1, 2, 3)) * 50e-9**2 == pytest.approx(1, abs=0.01)
    middle = 0, 0, len(group["y_m"]) // 2, len(group["x_m"]) // 2
    assert group["ex"][middle].real == pytest.approx(abs(group["ex"][0]).max())
    # Gauss's law within the core, and Faraday's.
    beta = 2 * np.pi / 1.55e-6 * group["n_eff"][0]
    near = np.s_[middle[2] - 4 : middle[2] + 5, middle[3] - 4 : middle[3] + 5]
    ex, ey, ez, hz = (group[name][0, 0] for name in ("ex", "ey", "ez", "hz"))
    divergence = np.gradient(ex, 50e-9, axis=1) + np.gradient(ey, 50e-9, axis=0)
    assert -1j * beta * ez[near] == pytest.approx(divergence[near], abs=0.03 * beta * abs(ez).max())
    curl = np.gradient(ey, 50e-9, axis=1) - np.gradient(ex, 50e-9, axis=0)
    assert hz[near] == pytest.approx(
        curl[near] / (2j * np.pi * LIGHT * 4e-7 * np.pi), abs=0.03 * abs(hz).max()
    )


def test_a_lossy_fibre(fdtd):
    table = fdtd(fibre("index = 2\nconductivity = 5000 S/m")).table("m")
    index = guides.fibre_index(LIGHT, exact.lossy_epsilon(LIGHT, 4, 5000), 1, 0.5e-6, 1.72 + 0.1j)
    assert table["n_eff"] == pytest.approx(index.real, rel=1e-3)
    assert table["loss_db_per_m"] == pytest.approx(
        guides.decibels_per_metre(LIGHT, index), rel=0.015
    )


def test_the_plasmon_of_a_wire_has_the_grids_split_flux(fdtd):
    """Diagonal smoothing is 2% off in the index, and 10% in the loss."""
    metal = "epsilon = 4\ndrude = 2200 THz, 15 THz"
    scene = fibre(metal, 0.05, 0.35, 10, sides="boundary_z = periodic", wavelength="600 nm")
    table, frequency = fdtd(scene).table("m"), c / 600e-9

    def index_at(own):
        return guides.fibre_index(
            own, exact.drude_epsilon(own, 2200e12, 15e12, 4), 1, 50e-9, 1.25, 0
        )

    index = index_at(frequency)
    assert table["n_eff"] == pytest.approx(index.real, rel=0.006)
    assert table["group_index"] == pytest.approx(guides.group_index(index_at, frequency), rel=0.02)
    assert table["loss_db_per_m"] == pytest.approx(
        guides.decibels_per_metre(frequency, index), rel=0.03
    )


@pytest.mark.parametrize("sides", ["periodic", "pmc", "pec"])
def test_a_slab_between_walls_or_periods(fdtd, sides):
    scene = domain((0.1, 0.1, 2.4), 25, pml_cells=2, boundary_y=sides)
    scene += section("shape slab", type="layer", from_="-143 nm", to="157 nm", material="core")
    table = fdtd(scene + modes((0, -0.05, -1.2), (0, 0.05, 1.2), wavelength="1.55 um")).table("m")
    # E lies along y, unless walls forbid that.
    kind, guess = ("te", 2.1) if sides == "pmc" else ("tm", 2.5)
    index = guides.slab_index(LIGHT, kind, CORE**2, OXIDE**2, 0.3e-6, guess)
    assert table["n_eff"] == pytest.approx(index.real, rel=0.003)
    assert table["te_fraction"] == pytest.approx(float(kind == "tm"), abs=1e-6)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_the_modes_of_a_slab_in_2d(fdtd, polarization):
    scene = domain((0.2, 4), 20, polarization=polarization) + block("slab", (-9, -0.3), (9, 0.31))
    table = fdtd(scene + modes((0, -2), (0, 2), modes=2, band="1.4, 1.7 um", count=3)).table("m")
    assert list(table["mode"]) == [0, 1] * 3
    for row, frequency in enumerate(table["frequency_hz"]):

        def index_at(own, row=row):
            guess = table["n_eff"][row]
            return guides.slab_index(own, polarization, CORE**2, OXIDE**2, 0.61e-6, guess, row % 2)

        assert table["n_eff"][row] == pytest.approx(index_at(frequency).real, rel=0.003)
        assert table["group_index"][row] == pytest.approx(
            guides.group_index(index_at, frequency), rel=0.01
        )
    assert set(table["te_fraction"]) == {polarization == "te"}


def metal_guide(**keys):
    """WR-90, with walls that the rectangle reaches through."""
    scene = section("domain", size="30, 16, 2 mm", cell="1 mm", pml_cells=2)
    scene += section("shape wall", type="box", size="26, 13, 90 mm", material="pec")
    scene += section("shape hole", type="box", size="22.86, 10.16, 90 mm", material="vacuum")
    return scene + section(
        "monitor m", type="modes", from_="-15, -8, 0 mm", to="15, 8, 0 mm", **keys
    )


def hollow_index(frequency, m, n):
    return np.sqrt(1 - (c / 2 / frequency) ** 2 * ((m / 22.86e-3) ** 2 + (n / 10.16e-3) ** 2))


def test_a_metal_guide_has_no_modes_outside_its_walls(fdtd):
    table = fdtd(metal_guide(modes=5, frequency="20 GHz")).table("m")
    indices = [hollow_index(20e9, *order) for order in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 1)]]
    assert table["n_eff"] == pytest.approx(indices, abs=0.004)


def test_rows_end_at_a_modes_cut_off(fdtd):
    run = fdtd(metal_guide(modes=2, band="6, 16 GHz", count=6))
    table = run.table("m")
    for mode, lowest in enumerate([8e9, 14e9]):
        frequencies = column(table, "frequency_hz", mode)
        indices = hollow_index(frequencies, mode + 1, 0)
        assert frequencies == pytest.approx(np.arange(lowest, 17e9, 2e9))
        assert column(table, "n_eff", mode) == pytest.approx(indices, abs=0.006)
        assert column(table, "group_index", mode) == pytest.approx(1 / indices, rel=0.02)
    assert "5 of 12 rows are left out" in run.stderr


def test_a_coaxial_line_over_three_decades(fdtd):
    scene = section("domain", size="6, 6, 0.4 mm", cell="0.2 mm", pml_cells=2, background="pec")
    scene += section("material ptfe", epsilon=2.1)
    for name, radius, material in [("fill", "2.5 mm", "ptfe"), ("wire", "0.75 mm", "pec")]:
        scene += section(
            f"shape {name}", type="cylinder", radius=radius, height="1 m", material=material
        )
    scene += section("monitor m", type="modes", from_="-3, -3, 0 mm", to="3, 3, 0 mm")
    table = fdtd(scene + "frequencies = 0.01, 0.3, 10 GHz\n").table("m")
    assert table["n_eff"] == pytest.approx(np.sqrt(2.1), rel=1e-3)
    assert table["group_index"] == pytest.approx(np.sqrt(2.1), rel=2e-3)


def test_a_microstrip_on_a_graded_grid(fdtd):
    scene = section(
        "domain",
        size="1, 30, 15 mm",
        center="0, 0, 7.5 mm",
        grid="graded",
        cell="0.5 mm",
        pml_cells=2,
        boundary_z="pec, pml",
    )
    scene += section("material board", epsilon=4.4) + section(
        "shape board", type="layer", to="1.6 mm", material="board"
    )
    scene += section(
        "shape strip", type="box", from_="-9, -1.5, 1.6 mm", to="9, 1.5, 1.601 mm", material="pec"
    )
    scene += section(
        "monitor m", type="modes", from_="0, -15, 0 mm", to="0, 15, 15 mm", frequency="100 MHz"
    )
    assert fdtd(scene).table("m")["n_eff"] == pytest.approx(
        guides.microstrip_index(4.4, 3 / 1.6), rel=0.01
    )


def test_modes_keep_their_numbers_through_a_crossing(fdtd):
    scene = strip(0.98, modes=3, band="1.3, 1.8 um", count=6)
    table = fdtd(scene).table("m")
    (second, third), middle = (column(table, "n_eff", mode) for mode in (1, 2)), 3
    assert (second - third)[0] * (second - third)[-1] < 0
    for mode in range(3):
        shares = column(table, "te_fraction", mode)
        assert np.ptp(shares) < 0.15
    # A solution at one frequency checks the interpolation.
    alone = fdtd(
        strip(0.98, modes=3, frequency=f"{column(table, 'frequency_hz', 0)[middle]} Hz"),
        "--set=domain.dispersion_correction=off",
    )
    followed = fdtd(scene, "--set=domain.dispersion_correction=off").table("m")["n_eff"][
        3 * middle :
    ][:3]
    assert sorted(followed) == pytest.approx(sorted(alone.table("m")["n_eff"]), abs=3e-5)


def test_a_polarisation_counts_its_own_modes(fdtd):
    every = fdtd(strip(0.98, modes=3, wavelength="1.55 um")).table("m")
    for name, chosen in [("te", every["te_fraction"] > 0.5), ("tm", every["te_fraction"] < 0.5)]:
        table = fdtd(
            strip(0.98, modes=chosen.sum(), polarization=name, wavelength="1.55 um")
        ).table("m")
        assert table["n_eff"] == pytest.approx(every["n_eff"][chosen], rel=1e-6)


@pytest.mark.parametrize("flag", ["--set=domain.symmetry_x=pec", "--parts=2"])
def test_mirror_planes_and_parts_give_the_same_modes(fdtd, flag):
    """The source makes it a run, in which the coupled sites are folded or split."""
    scene = fibre(half=1, cell=62.5, modes=2) + "[run]\nsteps = 1\n[source s]\ntype = point\n"
    scene += "position = 0, 0, 0\ncomponent = ex\nband = 1.5, 1.6 um\n"
    whole, other = (fdtd(scene, *flags).table("m") for flags in ([], [flag]))
    assert other["n_eff"] == pytest.approx(
        whole["n_eff"], rel=0 if "parts" in flag else 2e-5, abs=0
    )


def test_a_sweep_of_the_width(fdtd):
    scene = strip(wavelength="1.55 um").replace("9, 0.25, 0.15 um", "9 um, edge, 0.15 um")
    scene += "[params]\nedge = 0.25 um\n[sweep]\nparameter = edge\nvalues = 0.25, 0.4 um\n"
    run = fdtd(scene)
    alone = fdtd(strip(wavelength="1.55 um")).table("m")["n_eff"]
    narrow, wide = run.table("m")["n_eff"]
    assert narrow == alone[0] and wide > narrow + 0.05
    assert (run.folder / "m.png").exists()


@pytest.mark.parametrize(
    "scene, status, said",
    [
        (strip(), 2, "needs 'wavelength', 'frequencies' or 'band'"),
        (strip(modes=5, wavelength="1.55 um"), 0, "finds only 3 of 5 modes"),
        (
            strip(wavelength="1.55 um") + block("wafer", (-9, -9, -9), (9, 9, -0.7)),
            2,
            "denser substrate",
        ),
        (fibre(half=0.65), 0, "further into the cladding"),
        (fibre(cell=3, half=1.2), 2, "the mode solver's limit is 500000"),
        (fibre(sides="boundary_x = periodic\nbloch = 0.2, 0, 0"), 2, "between Bloch sides"),
    ],
    ids=["no band", "too many", "substrate", "narrow", "too large", "bloch"],
)
def test_mistakes_are_named(fdtd, scene, status, said):
    assert said in fdtd(scene, status=status).stderr
