"""A map of the absorbed power density sums to the power that flows into it."""

import exact
import h5py
import numpy as np
import pytest
from scenes import section

INTENSITY = 1 / (2 * exact.ETA0)
FREQUENCIES = "8, 11 GHz"
MATERIALS = {
    "tissue": {"epsilon": 10, "conductivity": "2 S/m"},
    "water": {"epsilon": 3, "debye": "8, 10 ps"},
    "carbon": {"conductivity": "1e4 S/m"},
    "metal": {"drude": "25 GHz, 3 GHz"},
}


def scene(domain, material, shapes, kind="scattering", **map_keys):
    return (
        section("domain", **domain)
        + section("material lossy", **MATERIALS[material])
        + section("run", decay=1e-11 if material == "carbon" else 1e-8)
        + shapes
        + section("source wave", type="plane", band="6, 13 GHz")
        + section("monitor net", type=kind, frequencies=FREQUENCIES)
        + section(
            "monitor heat", type="field", absorption="on", frequencies=FREQUENCIES, **map_keys
        )
    )


def heat_of(run):
    """The densities, their places along x, and their integrals by the trapezoidal rule."""
    with h5py.File(run.folder / "results.h5") as file:
        group = file["monitors/heat"]
        total = density = group["absorption"][:]
        for axis in "xyz"[: density.ndim - 1]:
            steps = np.diff(group[f"{axis}_m"][:])
            total = (total[..., 1:] + total[..., :-1]) @ steps / 2
        assert group["absorbed_power"][:] == pytest.approx(total, rel=1e-9)
        assert density.min() > -1e-6 * density.max()
        return density, group["x_m"][:], total


def assert_balance(run):
    """A cross-section counts against the grid's own intensity, which is lower by (k cell)² / 8."""
    total = heat_of(run)[2]
    assert total == pytest.approx(-run.table("box")["power"], rel=3e-4)
    assert total / INTENSITY == pytest.approx(run.table("net")["absorption"], rel=0.01)


def box(size):
    return section("monitor box", type="flux", size=size, frequencies=FREQUENCIES)


def rod(center, name="rod", material="lossy"):
    return section(f"shape {name}", type="circle", radius="4 mm", center=center, material=material)


@pytest.mark.parametrize("material", MATERIALS)
@pytest.mark.parametrize(
    "center, domain, keys",
    [
        ("0.13, 0.31 mm", {"polarization": "tm"}, {}),
        ("0.13, 0.31 mm", {"polarization": "te"}, {}),
        ("0.25, 0 mm", {"polarization": "te", "symmetry": "auto"}, {"spacing": "1.5 mm"}),
        ("0, 0.4 mm", {"polarization": "te", "smoothing": "diagonal"}, {}),
        ("0.2, 0.1 mm", {"polarization": "te", "grid": "graded", "cell": "1 mm"}, {}),
    ],
)
def test_a_rods_density_sums_to_its_absorption(fdtd, material, center, domain, keys):
    domain = {"size": "24, 24 mm", "cell": "0.5 mm"} | domain
    assert_balance(fdtd(scene(domain, material, rod(center) + box("12, 12 mm"), **keys)))


def test_a_clear_rod_beside_a_lossy_one_stays_cold_in_parts_too(fdtd):
    shapes = rod("-5.1, 0.2 mm") + rod("5.2, 0 mm", "clear", "silica_glass") + box("22, 12 mm")
    text = scene({"size": "30, 20 mm", "cell": "0.5 mm", "polarization": "te"}, "tissue", shapes)
    text += section("material silica_glass", epsilon=4)
    run = fdtd(text)
    assert_balance(run)
    density, x, _ = heat_of(run)
    assert not density[..., x > 0].any()
    assert heat_of(fdtd(text, "--parts", 2))[0] == pytest.approx(density, rel=1e-5)


@pytest.mark.parametrize(
    "material, center", [("tissue", "0.3, 0.1, 0.45 mm"), ("water", "0, 0, 0 mm")]
)
def test_a_spheres_density_sums_to_its_absorption(fdtd, material, center):
    ball = section("shape ball", type="sphere", radius="4 mm", center=center, material="lossy")
    domain = {"size": "18, 18, 18 mm", "cell": "0.75 mm", "pml_cells": 6, "symmetry": "auto"}
    run = fdtd(scene(domain, material, ball + box("11, 11, 11 mm")))
    assert_balance(run)
    assert 'Name="absorption"' in (run.folder / "heat.xdmf").read_text()


@pytest.mark.parametrize("polarization, sides", [("tm", "pmc"), ("te", "pec"), ("te", "periodic")])
@pytest.mark.parametrize("face", [0, 0.07])
def test_a_slab_heats_as_its_standing_wave_says(fdtd, polarization, sides, face):
    domain = {"size": "20, 1 mm", "cell": "0.2 mm", "polarization": polarization}
    faces = {"from_": f"{face} mm", "to": f"{face + 5} mm"}
    slab = section("shape slab", type="layer", axis="x", material="lossy", **faces)
    run = fdtd(scene(domain | {"boundary_y": sides}, "tissue", slab, "transmission"))
    density, x, total = heat_of(run)
    table = run.table("net")
    assert total / (INTENSITY * 1e-3) == pytest.approx(table["a"], rel=1e-3)
    depth = x - face * 1e-3
    inside = (depth > 0.3e-3) & (depth < 4.7e-3)
    for f, found in zip(table["frequency_hz"], density):
        n = np.sqrt(exact.lossy_epsilon(f, 10, 2))
        k, r = n * exact.wavenumber(f), (n - 1) / (n + 1)
        back = r * np.exp(2j * k * 5e-3)
        waves = np.exp(1j * k * depth[inside]) + back * np.exp(-1j * k * depth[inside])
        wanted = abs(2 / (1 + n) * waves / (1 - r * back)) ** 2  # σ / 2 = 1 S/m
        assert abs(found[:, inside] - wanted).max() < 0.01 * wanted.max()
