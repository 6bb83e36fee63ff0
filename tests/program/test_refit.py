"""Built-in materials, refitted over the run's band, against closed forms."""

import exact
import h5py
import numpy as np
import pytest

ELECTRON_VOLT = 2.417989242e14  # Hz
UNFITTED = "--set=domain.fit_tolerance=0"


def silica(frequency):
    """Malitson's formula."""
    square = (exact.C0 / frequency * 1e6) ** 2
    terms = (0.6961663, 0.0684043), (0.4079426, 0.1162414), (0.8974794, 9.896161)
    return 1 + sum(b * square / (square - c**2) for b, c in terms)


def silicon(frequency):
    """The library's poles."""
    square = (frequency / exact.C0 * 1e-6) ** 2
    return 6.59187 + 5.07917 / (1 - square * 0.42**2) + 1.60828 / (1 - square * 88**2)


def gold(frequency):
    """The library's poles."""
    e = frequency / ELECTRON_VOLT
    poles = (11.363, 0.415, 0.241), (1.1836, 0.83, 0.345), (0.65677, 2.969, 0.87)
    poles += ((2.6455, 4.304, 2.494),)
    bound = sum(delta * e0**2 / (e0**2 - e**2 - 1j * e * width) for delta, e0, width in poles)
    return 3.0824 - 7.8722**2 / (e**2 + 0.053j * e) + bound


def concrete(frequency):
    """The library's poles."""
    turn = 2j * np.pi * frequency
    relaxing = 2.2409 / (1 - turn * 1.989e-12) + 0.68066 / (1 - turn * 54.16e-12)
    return exact.lossy_epsilon(frequency, 2.685, 0.034906) + relaxing


def slab(material, thickness, cell, band):
    return f"""
        [domain]\nsize = {thickness + 40 * cell} m, {cell} m\ncell = {cell} m\nboundary_y = periodic
        [shape slab]\ntype = rectangle\nsize = {thickness}, 10 m\nmaterial = {material}
        [source light]\ntype = plane\nband = {band}
        [monitor rt]\ntype = transmission\ncount = 21
    """


def poles(run):
    return {refit["material"]: len(refit["poles"]) for refit in run.summary["refits"]}


@pytest.mark.parametrize(
    "epsilon, thickness, cell, band, count",
    [
        (gold, 30e-9, 2e-9, "450, 800 nm", 2),
        (gold, 20e-9, 2e-9, "1.5, 1.6 um", 1),
        (concrete, 0.06, 1e-3, "1, 3 GHz", 1),
    ],
)
def test_a_lossy_slab(fdtd, epsilon, thickness, cell, band, count):
    run = fdtd(slab(epsilon.__name__, thickness, cell, band))
    table = run.table("rt")
    frequencies = table["frequency_hz"]
    r, t = exact.layers_power(frequencies, [(epsilon(frequencies), thickness)])
    assert poles(run) == {epsilon.__name__: count}
    assert table["r"] == pytest.approx(r, abs=0.004)
    assert table["t"] == pytest.approx(t, rel=0.015)
    assert table["a"] == pytest.approx(1 - r - t, rel=0.02)


def test_a_gold_rod(fdtd):
    run = fdtd("""
        [domain]\nsize = 160, 160 nm\ncell = 4 nm
        [shape rod]\ntype = circle\nradius = 40 nm\nmaterial = gold
        [source light]\ntype = plane\nband = 450, 800 nm
        [monitor width]\ntype = scattering\ncount = 11
    """)
    table = run.table("width")
    widths = [exact.rod_widths([f], 40e-9, gold(f), "tm") for f in table["frequency_hz"]]
    scattering, extinction = np.squeeze(widths).T
    assert poles(run) == {"gold": 2}
    assert table["scattering"] == pytest.approx(scattering, rel=0.015)
    assert table["absorption"] == pytest.approx(extinction - scattering, rel=0.02)


def free_spectral_range(run):
    return np.diff(np.sort(run.table("modes")["frequency_hz"])).mean()


def test_an_etalon_of_silica_keeps_its_free_spectral_range(fdtd):
    etalon = """
        [domain]\nsize = 20 um, 50 nm\ncell = 50 nm\nbackground = silica
        boundary_x = pec\nboundary_y = periodic
        [run]\ntime = 3 ps
        [source s]\ntype = point\nposition = -9.8, 0 um\nband = 1.5, 1.6 um
        [monitor modes]\ntype = resonance\nposition = 9.8, 0 um
    """
    run, unfitted = fdtd(etalon), fdtd(etalon, UNFITTED)
    ends = np.sort(run.table("modes")["frequency_hz"])[[0, -1]]
    true_range = exact.C0 / (2 * 20e-6) * np.diff(ends)[0] / np.diff(ends * silica(ends) ** 0.5)[0]
    grid_error = abs(free_spectral_range(unfitted) - true_range)
    assert poles(run) == {"silica": 1}
    assert abs(free_spectral_range(run) - free_spectral_range(unfitted)) < grid_error
    assert grid_error < 0.01 * true_range


RING = """
[domain]
size = 2.3, 2.3 um
center = 1.15, 1.15 um
cell = 20 nm
background = silica
boundary_x = pmc, pml
boundary_y = pmc, pml
[run]
time = 0.8 ps
[shape ring]
type = ring
center = 0, 0
inner_radius = 1.6 um
outer_radius = 1.8 um
material = silicon
[source s]
type = point
position = 1.72, 0.01 um
band = 1.48, 1.63 um
[monitor modes]
type = resonance
position = 1.69, 0.03 um
"""


def ring_frequency(order, guess):
    for _ in range(8):
        outside = np.sqrt(silica(guess))
        index = np.sqrt(silicon(guess)) / outside
        guess = exact.ring_resonance(order, index, 1.6e-6, 1.8e-6, guess * outside).real / outside
    return guess


def test_a_constant_cladding_moves_a_rings_modes_less_than_the_grid_does(fdtd):
    run, unfitted = fdtd(RING), fdtd(RING, UNFITTED)
    true_range = ring_frequency(20, 200e12) - ring_frequency(18, 185e12)
    grid_error = abs(free_spectral_range(unfitted) - true_range)
    assert poles(run) == {"silica": 0, "silicon": 1} and poles(unfitted) == {}
    assert abs(free_spectral_range(run) - free_spectral_range(unfitted)) < grid_error
    assert grid_error < 0.01 * true_range


FILM = slab("gold", 30e-9, 5e-9, "500, 700 nm")


def test_the_run_says_what_it_used(fdtd):
    run = fdtd(FILM)
    (refit,) = run.summary["refits"]
    assert "'gold' is refitted from 500 nm to 700 nm as 2 poles" in run.stderr
    assert "'gold' is refitted" in fdtd(FILM, "--check").stderr
    assert 0 < refit["error"] <= 0.01 and 0 < refit["loss_error"] <= 0.015
    assert not run.summary["warnings"] and "refitted" not in fdtd(FILM, UNFITTED).stderr

    typed = f"[material gold]\nepsilon = {refit['epsilon']}\n"
    typed += f"conductivity = {refit['conductivity']} S/m\n"
    for number, pole in enumerate(refit["poles"], 2):
        ((kind, values),) = pole.items()
        typed += f"{kind}{number} = {', '.join(map(str, values))} Hz\n"
    assert fdtd(FILM + typed).table("rt")["t"] == pytest.approx(run.table("rt")["t"], rel=1e-3)


def test_each_run_of_a_sweep_has_the_fit_of_its_own_band(fdtd):
    scenario = "[params]\nw = 600 nm\n" + slab("gold", 30e-9, 5e-9, "w, 1.1 * w")
    sweep = fdtd(scenario + "[sweep]\nparameter = w\nvalues = 600, 1500 nm\n")
    alone = fdtd(scenario, "--set=params.w=1500nm")
    assert list(sweep.table("rt")["t"][21:]) == list(alone.table("rt")["t"])
    assert "'gold' is refitted" in sweep.stderr and "gold" in poles(sweep)


def test_converge_sees_the_error_of_a_refit(fdtd):
    table = fdtd(FILM, "--converge", "--set=domain.fit_tolerance=0.2").table("rt")
    _, t = exact.layers_power(table["frequency_hz"], [(gold(table["frequency_hz"]), 30e-9)])
    assert abs(table["t"] / t - 1).max() > 0.02
    assert table["t_extrapolated"] == pytest.approx(t, rel=5e-4)


def test_a_checkpoint_goes_on_with_the_same_fit(fdtd, tmp_path):
    def run(steps, *flags, **options):
        flags = f"--set=run.steps={steps}", "--set=run.checkpoint=1h", *flags
        return fdtd(FILM, *flags, **options)

    folder = tmp_path / "resumed"
    run(1500, folder=folder)
    assert "scene has changed" in run(4000, "--resume", UNFITTED, folder=folder, status=2).stderr
    run(4000, "--resume", folder=folder)
    assert (folder / "rt.csv").read_text() == (run(4000).folder / "rt.csv").read_text()

    run(1500, folder=folder)
    with h5py.File(folder / "checkpoint.h5", "r+") as file:
        file.attrs["refits"] ^= 1
    assert "other poles" in run(4000, "--resume", folder=folder, status=2).stderr


@pytest.mark.parametrize(
    "material, cell, thickness", [("copper", 10e-9, 30e-9), ("silica", 40e-9, 400e-9)]
)
def test_a_refitted_film_is_stable_in_the_pml(fdtd, material, cell, thickness):
    run = fdtd(f"""
        [domain]\nsize = {8 * cell}, {30 * cell} m\ncell = {cell} m\npolarization = te
        pml_cells = 12
        [run]\nsteps = 130000
        [shape film]\ntype = rectangle\nsize = 1, {thickness} m\nmaterial = {material}
        [source s]\ntype = point\nposition = {2 * cell}, {4 * cell} m\ncomponent = ey
        band = 1.5, 1.6 um
        [monitor p]\ntype = probe\nposition = 0, {3 * cell} m
    """)
    field = abs(run.table("p")["ey"])
    assert material in poles(run) and field[-10000:].max() < 1e-4 * field.max()
