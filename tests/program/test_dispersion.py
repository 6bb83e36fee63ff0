"""The dispersion correction against closed forms, beside the same runs without it."""

import itertools

import exact
import numpy as np
import pytest
from scenes import section
from test_graded_sources import domain, refine, um

OFF = "--set=domain.dispersion_correction=off"
NARROW = "0.9, 1.1 um"


def errors(fdtd, scene, error):
    """Without the correction, and with it."""
    found = error(fdtd(scene, OFF)), error(fdtd(scene))
    return found


def slab_scene(mode, band, center=0.007, width=0.04, film=None, **keys):
    n = 3 if mode == "3d" else 2
    keys |= {f"boundary_{axis}": "periodic" for axis in "yz"[: n - 1]}
    place = {"center": um([center, 0, 0][:n]), "size": um([0.5, 9, 9][:n])}
    return (
        domain(mode, [1.2, width, width][:n], 0.02, **keys)
        + section("material film", **film or {"epsilon": 12})
        + section("shape film", type="box", material="film", **place)
        + section("source light", type="plane", band=band)
        + section("monitor rt", type="transmission", count=21)
    )


def slab_errors(run, epsilon=lambda _: 12):
    table = run.table("rt")
    expected = [exact.layers_power([f], [(epsilon(f), 0.5e-6)])[1] for f in table["frequency_hz"]]
    return abs(table["t"] - np.ravel(expected))


@pytest.mark.parametrize(("mode", "center"), [("tm", 0.007), ("te", 0), ("3d", 0.01)])
def test_a_slab_gets_the_correction_along_its_axis(fdtd, mode, center):
    scene = slab_scene(mode, "1.2, 2 um", center)
    plain, corrected = errors(fdtd, scene, lambda run: slab_errors(run).max())
    assert corrected < min(0.028, 0.6 * plain)


def test_the_width_of_a_uniform_period_changes_nothing(fdtd):
    thin, wide = (fdtd(slab_scene("tm", "1.2, 2 um", width=w)).table("rt")["t"] for w in (0.04, 1))
    assert wide == pytest.approx(thin, abs=1e-5)


def test_a_material_with_a_pole_and_loss_is_corrected(fdtd):
    def epsilon(f):
        return exact.lossy_epsilon(f, 1, 500) + 10 / (1 - (f / 1e15) ** 2)

    film = {"lorentz": "10, 1000 THz, 0 Hz", "conductivity": "500 S/m"}
    scene = slab_scene("tm", "1.2, 1.5 um", film=film)
    plain, corrected = errors(fdtd, scene, lambda run: slab_errors(run, epsilon).max())
    assert corrected < 0.5 * plain


@pytest.mark.parametrize("mode", ["tm", "te"])
@pytest.mark.parametrize("center", [(0, 0), (0.006, -0.011)])
def test_a_rod_scatters_as_its_series_says(fdtd, mode, center):
    scene = (
        domain(mode, [1.6, 1.6], 0.025)
        + section("material rod", epsilon=4)
        + section("shape rod", type="circle", center=um(center), radius="0.5 um", material="rod")
        + section("source light", type="plane", band="1, 1.5 um")
        + section("monitor width", type="scattering", count=15)
    )

    def error(run):
        table = run.table("width")
        expected = exact.rod_widths(table["frequency_hz"], 0.5e-6, 4, mode)[0]
        return abs(table["scattering"] / expected - 1).max()

    plain, corrected = errors(fdtd, scene, error)
    assert corrected < min(0.02, 0.7 * plain)


@pytest.mark.parametrize("cell", [0.1, (0.1, 0.05, 0.075)])
def test_a_filled_box_rings_at_its_frequencies(fdtd, cell):
    size = np.array([1.2, 0.9, 1.5])
    orders = [(1, 1, 0), (1, 1, 1), (1, 0, 1), (1, 0, 2), (0, 1, 1), (0, 1, 2), (2, 0, 1)]
    modes = exact.C0 / 2 / 2 * np.linalg.norm(np.array(orders) / size / 1e-6, axis=1)
    ends = {"from": um([0.1, 0.2, 0.3]), "to": um([0.3, 0.3, 0.5])}
    scene = (
        domain("3d", size, cell, boundary="pec", background="filling")
        + section("material filling", epsilon=4)
        + section("run", time="1 ps")
        + section("source kick", type="line", band="75, 140 THz", **ends)
        + "".join(
            section(f"monitor {c}", type="resonance", component=c, position=um([0.2, -0.1, -0.3]))
            for c in ("ex", "ey", "ez")
        )
    )

    def error(run):
        found = np.concatenate([run.table(c)["frequency_hz"] for c in ("ex", "ey", "ez")])
        return abs(found[:, None] / modes - 1).min(axis=0).max()

    plain, corrected = errors(fdtd, scene, error)
    assert corrected < 0.75 * plain


def ring_of_points(n, radius):
    directions = [(1, 0, 0), (0, -1, 0), (1, 1, 0), (-2, 1, 0), (1, 1, 1), (0, 2, 1)][: 2 * n]
    return [radius * np.array(d) / np.linalg.norm(d) for d in directions]


def probes(points, n, **keys):
    return "".join(
        section(f"monitor p{k}", type="probe", position=um(point[:n]), **keys)
        for k, point in enumerate(points)
    )


GRIDS = {
    "uniform": (1 / 12, ""),
    "unequal": ((1 / 12, 1 / 24, 1 / 16), ""),
    "graded": (1 / 12, 0.02),
}


@pytest.mark.parametrize(
    ("mode", "grid"), [*itertools.product(["tm", "te"], GRIDS), ("3d", "uniform"), ("3d", "graded")]
)
def test_a_point_source_keeps_its_phase_in_all_directions(fdtd, mode, grid):
    n, radius = (3, 1) if mode == "3d" else (2, 3)
    cell, finest = GRIDS[grid]
    points = ring_of_points(n, radius)
    scene = (
        domain(mode, [2.2 * radius] * n, np.ravel(cell)[:n])
        + (refine("middle", [0] * n, [0.1] * n, finest * (n - 1)) if finest else "")
        + section("source s", type="point", position=um([0] * n), band="0.7, 1.4 um")
        + probes(points, n, frequencies="0.885 um")
    )
    frequency = exact.C0 / 0.885e-6

    def expected(point):
        if mode == "3d":
            return exact.dipole_fields(frequency, point * 1e-6, np.array([0, 0, 1]))[0][2]
        wire = exact.electric_wire if mode == "tm" else exact.magnetic_wire
        return wire(frequency, radius * 1e-6)

    def error(run):
        found = [run.phasors(f"p{k}", "hz" if mode == "te" else "ez")[0] for k in range(2 * n)]
        return abs(np.angle(np.array(found) / [expected(point) for point in points])).max()

    plain, corrected = errors(fdtd, scene, error)
    assert corrected < 0.65 * plain


@pytest.mark.parametrize("mode", ["tm", "te"])
def test_a_slab_on_a_graded_grid_gets_better(fdtd, mode):
    scene = slab_scene(mode, "1.2, 1.5 um", grid="graded").replace("cell = 0.02 um\n", "")
    scene = scene.replace("size = 1.2,", "size = 3,")
    plain, corrected = errors(fdtd, scene, lambda run: slab_errors(run).max())
    assert corrected < 0.5 * plain


def test_small_cells_elsewhere_do_not_drown_a_weak_contrast(fdtd):
    """The air has the lowest index, and only the water reaches the small cells."""
    scene = (
        domain("tm", [3, 3], 0.05, background="water")
        + section("material water", index=1.33)
        + section("material bead", index=1.34)
        + section("shape bead", type="circle", radius="0.5 um", material="bead")
        + section("shape outside", type="circle", center="9, 9 um", radius="1 um", material="air")
        + refine("speck", [1, 1], [0, 0], 0.015)
        + section("source light", type="plane", band="1.2, 1.6 um")
        + section("monitor width", type="scattering", count=3)
    )

    def error(run):
        table = run.table("width")
        expected = exact.rod_widths(1.33 * table["frequency_hz"], 0.5e-6, (1.34 / 1.33) ** 2, "tm")
        return abs(table["scattering"] / expected[0] - 1).max()

    plain, corrected = errors(fdtd, scene, error)
    assert corrected < min(0.015, plain)


@pytest.mark.parametrize("band", ["1.2, 4.8 um", "1.2, 12 um"])
def test_no_part_of_a_wide_band_gets_worse(fdtd, band):
    plain, corrected = errors(fdtd, slab_scene("tm", band), slab_errors)
    for part in np.split(np.arange(21), 3):
        assert corrected[part].max() < plain[part].max()


@pytest.mark.parametrize("pulse", ["band = 0.8, 1.25 um", "band = 0.8, 3 um", "ricker"])
def test_a_time_trace_keeps_its_shape(fdtd, pulse):
    """The trace far from a wire, against that near it, carried on by the Hankel function."""
    points = [np.array([0.4, 0]), *ring_of_points(2, 3)]
    scene = (
        domain("tm", [6.4, 6.4], 0.05)
        + section("run", time="80 fs")
        + "[source s]\ntype = point\nposition = 0, 0\n"
        + ("waveform = ricker\nfrequency = 2 um" if pulse == "ricker" else pulse)
        + "\n"
        + probes(points, 2)
    )

    def error(run):
        near = run.table("p0")
        rows = len(near["ez"])
        f = np.fft.rfftfreq(4 * rows, near["time_s"][1])[1:]
        onward = np.conj(exact.electric_wire(f, 3e-6) / exact.electric_wire(f, 0.4e-6))
        expected = np.fft.irfft(np.fft.rfft(near["ez"], 4 * rows) * np.r_[0, onward])[:rows]
        misses = [run.table(f"p{k}")["ez"] - expected for k in range(1, len(points))]
        return np.linalg.norm(misses, axis=1).max() / np.linalg.norm(expected)

    plain, corrected = errors(fdtd, scene, error)
    assert corrected <= (0.7 if "1.25" in pulse else 1) * plain


@pytest.mark.parametrize(
    ("mode", "cell"), [("tm", 0.125), ("te", (0.125, 0.1)), ("3d", 0.125)], ids=str
)
def test_the_full_time_step_stays_stable(fdtd, mode, cell):
    """A periodic box holds the wave that changes sign from cell to cell, which grows first."""
    n = 3 if mode == "3d" else 2
    scene = (
        domain(mode, [2] * n, cell, boundary="periodic")
        + section("run", courant=1, steps=4000)
        + section("source s", type="point", position=um([0.1] * n), band=NARROW)
        + probes([np.full(3, 0.5)], n)
    )
    run = fdtd(scene)
    trace = abs(run.table("p0")["hz" if mode == "te" else "ez"])
    assert trace[3000:].max() < 2 * trace[1000:2000].max()
    limit = 1e-6 / exact.C0 / np.linalg.norm(1 / np.broadcast_to(cell, n))
    assert 0.985 * limit < run.summary["dt_s"] < limit


def test_the_run_says_what_it_corrected(fdtd):
    scene = slab_scene("tm", "1.2, 2 um")
    run, plain = fdtd(scene), fdtd(scene, OFF)
    frequency = exact.C0 * np.sqrt((1.2e-6**-2 + 2e-6**-2) / 2)
    omega_dt, k_dx = 2 * np.pi * frequency * np.array([run.summary["dt_s"], 20e-9 / exact.C0])
    in_time = np.sinc(omega_dt / 2 / np.pi)
    factors = {"vacuum": 1, "film": np.sqrt(12)}
    factors = {name: (np.sinc(n * k_dx / 2 / np.pi) / in_time) ** 2 for name, n in factors.items()}
    stated = run.summary["dispersion_correction"]
    assert stated["frequency_hz"] == pytest.approx(frequency)
    assert stated["epsilon_factors"] == pytest.approx(factors)
    assert "corrected at 1.46 µm" in run.stdout
    assert "corrected at 1.46 µm" in fdtd(scene, "--check").stdout
    assert run.summary["dt_s"] == plain.summary["dt_s"]
    assert plain.summary["dispersion_correction"] is None
    assert fdtd(scene, "--set=run.release=1").summary["dispersion_correction"] is None


def test_each_run_of_a_sweep_is_corrected_at_its_own_frequency(fdtd):
    scene = (
        section("params", f="1 GHz")
        + section("domain", size="1, 0.01 m", cell="10 mm", boundary_y="periodic")
        + section("source s", type="plane", frequency="f")
        + section("monitor p", type="probe", position="0.4 m, 0", frequency="f")
        + section("sweep", parameter="f", values="1, 2, 3 GHz")
    )
    run = fdtd(scene)
    expected = np.exp(0.9j * exact.wavenumber(run.table("p_spectrum")["frequency_hz"]))
    assert run.phasors("p", "ez") == pytest.approx(expected, abs=1e-3)


def test_metals_are_left_alone(fdtd):
    run = fdtd(slab_scene("tm", "1.2, 2 um", film={"drude": "500 THz, 10 THz"}))
    factors = run.summary["dispersion_correction"]["epsilon_factors"]
    assert factors["film"] == 1 > factors["vacuum"]
