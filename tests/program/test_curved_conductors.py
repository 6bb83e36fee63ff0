"""Curved perfect conductors in TE and 3-D: second order, and stable at the full time step."""

import exact
import h5py
import numpy as np
import pytest
from scenes import mm, section
from small_runs import contents
from test_mirrors import AUTO, assert_same_results

PLAIN = {"dispersion_correction": "off"}
# The lowest roots of J1'(x) and of (x j1(x))'.
CAVITY_ROOTS = {2: 1.8411838, 3: 2.7437073}
ROUND = {2: "circle", 3: "sphere"}


def domain(axes, **keys):
    return section("domain", **({"polarization": "te"} if axes == 2 else {}), **PLAIN, **keys)


def cavity_error(fdtd, axes, radius, center, *flags):
    """The largest among the lowest modes, which the grid may split. Lengths are in mm."""
    lowest = CAVITY_ROOTS[axes] * exact.C0 / (2 * np.pi * radius * 1e-3)
    place = mm(radius * np.array([0.3, 0.2, 0.1])[:axes])
    band = f"{0.8 * lowest} Hz, {1.2 * lowest} Hz"
    size = mm([2 * np.ceil(radius + 1)] * axes)
    run = fdtd(
        domain(axes, size=size, cell="1 mm", boundary="pec", background="pec")
        + section(
            "shape hole", type=ROUND[axes], radius=mm(radius), center=mm(center), material="vacuum"
        )
        + section("source kick", type="point", position=place, component="ey", band=band)
        + section("monitor modes", type="resonance", position=place)
        + section("run", time=f"{30 / lowest} s"),
        *flags,
    )
    return abs(run.table("modes")["frequency_hz"] / lowest - 1).max()


def scattering_error(fdtd, axes, radius, center, *flags):
    """The largest for k radius from 0.6 to 1.2. The cell is 1 mm."""
    low, high = np.array([0.6, 1.2]) * exact.C0 / (2 * np.pi * radius * 1e-3)
    table = fdtd(
        domain(
            axes,
            size=mm([2 * np.ceil(radius + 7)] * axes),
            cell="1 mm",
            pml_cells=12 if axes == 2 else 8,
        )
        + section(
            "shape metal", type=ROUND[axes], radius=mm(radius), center=mm(center), material="pec"
        )
        + section("source wave", type="plane", band=f"{low} Hz, {high} Hz")
        + section("monitor cross", type="scattering", count=5),
        *flags,
    ).table("cross")
    frequencies = table["frequency_hz"]
    if axes == 2:
        return abs(
            table["scattering"] / exact.conducting_rod_width(frequencies, radius * 1e-3) - 1
        ).max()
    wanted = [exact.conducting_sphere_section(f, radius * 1e-3) for f in frequencies]
    return abs(table["scattering"] / wanted - 1).max()


def random_shape(rng, axes, material, smallest):
    """From slivers to solids of a few cells, some on the grid's lines or nearly along them."""
    size = np.exp(rng.uniform(np.log(smallest), np.log(9), 3))
    center = rng.uniform(-5, 5, axes)
    if rng.random() < 0.3:
        size, center = np.ceil(size), np.round(2 * center) / 2
    kind = rng.choice(["box", "ellipse", "polygon", "ring", ROUND[axes], ROUND[axes]])
    keys = {"type": kind, "material": material, "center": mm(center)}
    if kind == ROUND[axes]:
        return keys | {"radius": mm(max(size) / 2)}
    keys["angle"] = rng.choice([0, 45, rng.uniform(0, 3), rng.uniform(0, 90)])
    keys |= {"height": mm(size[2])} if axes == 3 else {}
    if kind == "ring":
        return keys | {"inner_radius": mm(size[0] / 2), "outer_radius": mm(sum(size[:2]) / 2)}
    if kind == "polygon":
        return keys | {"points": mm(rng.uniform(-5, 5, 2 * rng.integers(3, 6)))}
    return keys | {"size": mm(size[:2])}


def random_closed_scene(axes, seed, steps):
    rng = np.random.default_rng([axes, seed])
    sides = ["pec", "pmc", "periodic", "pec, pmc", "pmc, pec"]
    keys = {f"boundary_{axis}": rng.choice(sides) for axis in "xyz"[:axes]}
    cells = rng.choice([0.75, 1, 1.5], axes) if rng.random() < 0.3 else 1
    graded = rng.random() < 0.25
    if graded:
        text = domain(axes, size=mm([12] * axes), resolution=1, growth=2, **keys)
        text += section("refine all", cell="1.5 mm", size=mm([12] * axes))
        text += section("refine middle", cell="0.6 mm", size=mm([2] * axes))
    else:
        text = domain(axes, size=mm([12] * axes), cell=mm(cells), **keys)
    text += section("material dense", epsilon=rng.uniform(2, 30), mu=rng.choice([1, 5]))
    text += section("material rare", epsilon=rng.choice([1, 0.5]), mu=rng.choice([1, 1, 0.7]))
    # Small shapes and the gaps between many would give a graded volume a million cells.
    most, smallest, room = (3, 7, 4) if graded and axes == 3 else (10, 0.3, 2)
    others = rng.choice(["pec"] * 4 + ["vacuum", "dense", "rare"], rng.integers(2, most))
    for k, material in enumerate(["pec", *others]):
        text += section(f"shape s{k}", **random_shape(rng, axes, material, smallest))
    place = mm(rng.uniform(-3, 3, axes))
    pulse = {"component": "ey", "band": "20 GHz, 50 GHz"}
    return (
        text
        + section("shape room", type=ROUND[axes], radius=mm(room), center=place, material="vacuum")
        + section("source kick", type="point", position=place, **pulse)
        + section("run", steps=steps, allow_coarse="on", checkpoint="60 min")
    )


def placements(axes, radius, count):
    rng = np.random.default_rng(radius)
    return [(radius * rng.uniform(0.97, 1.03), rng.uniform(-0.5, 0.5, axes)) for _ in range(count)]


@pytest.mark.parametrize(("axes", "radius"), [(2, 5), (2, 10), (2, 20), (3, 4), (3, 8)])
def test_a_round_cavity_is_second_order(fdtd, axes, radius):
    bound = {2: 0.12, 3: 0.03}[axes] / radius**2
    for placement in placements(axes, radius, 3):
        assert cavity_error(fdtd, axes, *placement) < bound


@pytest.mark.parametrize(("axes", "radius", "count"), [(2, 5, 3), (2, 10, 3), (3, 4, 1), (3, 8, 1)])
def test_scattering_is_second_order(fdtd, axes, radius, count):
    bound = {2: 0.13, 3: 0.28}[axes] / radius**2
    for placement in placements(axes, radius, count):
        assert scattering_error(fdtd, axes, *placement) < bound


@pytest.mark.parametrize(
    ("axes", "setting"),
    [(2, "cell=1, 0.5 mm"), (3, "cell=1, 0.5, 1 mm"), (2, "grid=graded"), (3, "grid=graded")],
)
def test_cells_need_not_be_equal(fdtd, axes, setting):
    """The refinement leaves cells of many sizes along the wall."""
    spot = section("refine spot", cell="0.5 mm", size=mm([1] * axes), center=mm([4] * axes))
    more = spot if "graded" in setting else ""
    (placement,) = placements(axes, 6, 1)
    assert (
        cavity_error(lambda text: fdtd(text + more, f"--set=domain.{setting}"), axes, *placement)
        < 4.5e-3
    )


def last_energy(run):
    with h5py.File(run.folder / "checkpoint.h5") as file:
        return file.attrs["energy"]


# Without the check of the largest eigenvalue, the volume 165 blows up.
@pytest.mark.parametrize(
    ("axes", "seed", "courant"),
    [(2, seed, 1) for seed in range(6)] + [(3, 0, 1), (3, 1, 0.99), (3, 38, 0.999), (3, 165, 0.99)],
)
def test_random_closed_scenes_hold_their_energy(fdtd, axes, seed, courant):
    early, late = (
        last_energy(fdtd(random_closed_scene(axes, seed, steps), f"--set=run.courant={courant}"))
        for steps in (2000, 10000)
    )
    # E and H are half a step apart, so the sum of their energies ripples.
    assert 0.5 < late / early < 2


@pytest.mark.parametrize(("axes", "seed"), [(2, 4), (3, 4), (3, 165)])
def test_they_hold_it_with_the_smaller_margin_of_the_dispersion_correction(fdtd, axes, seed):
    early, late = (
        last_energy(
            fdtd(random_closed_scene(axes, seed, steps), "--set=domain.dispersion_correction=on")
        )
        for steps in (1000, 4000)
    )
    assert 0.5 < late / early < 2


def test_the_number_of_threads_changes_no_bit(fdtd):
    scene = random_closed_scene(3, 165, 200) + section(
        "monitor probe", type="probe", position="-1, 2.2, 0 mm"
    )
    one, three = (contents(fdtd(scene, "--threads", count).folder) for count in (1, 3))
    assert one == three


def mirrored_scene(axes, seed):
    """Pairs of round shapes, which the middle plane of each axis reflects."""
    rng = np.random.default_rng([axes, seed])
    sides = {f"boundary_{axis}": rng.choice(["pec", "pmc", "periodic"]) for axis in "xyz"[:axes]}
    text = domain(axes, size=mm(rng.integers(14, 16, axes)), cell="1 mm", **sides)
    for k, material in enumerate(["pec", "pec", "vacuum", "pec"]):
        center = rng.uniform(0.5, 7, axes)
        copies = {"repeat": ", ".join("2" * axes), "center": mm(-center), "pitch": mm(2 * center)}
        radius = mm(rng.uniform(1.5, 3.5))
        text += section(f"shape s{k}", type=ROUND[axes], radius=radius, material=material, **copies)
    return (
        text
        + section("shape room", type=ROUND[axes], radius="3.3 mm", material="vacuum")
        + section(
            "source kick", type="point", position=mm([0] * axes), component="ey", frequency="20 GHz"
        )
        + section("monitor probe", type="probe", position=mm([1.2, -0.9, 0.7][:axes]))
        + section("run", steps=300)
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("axes", [2, 3])
def test_a_mirrored_run_equals_the_whole(fdtd, axes, seed):
    folded, whole = fdtd(mirrored_scene(axes, seed), AUTO), fdtd(mirrored_scene(axes, seed))
    assert "none" not in folded.summary["symmetry"]
    assert_same_results(folded, whole)
