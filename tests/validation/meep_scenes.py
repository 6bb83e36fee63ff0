"""Six of the validation cases in Meep, with the domains and shapes of their scenarios.

Lengths are in µm, but for the cavity. Subpixel smoothing is on, as by default. The PMLs and the run
lengths are about the least that leave the error to the grid. A `margin` over 1 multiplies them.
"""

from functools import partial

import exact
import meep as mp
import numpy as np

from .cases import Table

MICRON = 1e-6
HERTZ = exact.C0 / MICRON
COURANT = 0.7  # c dt / cell, as in fdtd; Meep's default of 0.5 takes 40% more steps
OFF_GRID = mp.Vector3(0.006, -0.003)

mp.verbosity(0)


def pulse(low: float, high: float) -> mp.GaussianSource:
    # A sheet of current that reaches into the PML gives a plane wave only if it is integrated.
    return mp.GaussianSource((low + high) / 2, fwidth=1.5 * (high - low), is_integrated=True)


def grid(cell: float, width: float, height: float, pml_cells: float = 0) -> dict:
    """The settings for a domain with a PML outside it. A height of 0 leaves one row of cells."""
    pml = round(pml_cells) * cell
    return {
        "cell_size": mp.Vector3(width + 2 * pml, height and height + 2 * pml),
        "resolution": 1 / cell,
        "Courant": COURANT,
        "boundary_layers": [mp.PML(pml, mp.ALL if height else mp.X)] if pml else [],
    }


def powers(shape, regions, frequencies, ringing: float, **settings) -> tuple[np.ndarray, ...]:
    """The power through each region: without the shape, with it, and of the scattered field."""

    def run(geometry, time):
        simulation = mp.Simulation(geometry=geometry, **settings)
        monitors = [simulation.add_flux(frequencies, region) for region in regions]
        simulation.run(until_after_sources=time)
        return simulation, monitors

    def read(monitors):
        return np.array([mp.get_fluxes(monitor) for monitor in monitors])

    empty, before = run([], settings["cell_size"].x)
    full, after = run([shape], ringing)
    total = read(after)
    for old, new in zip(before, after):
        incident, both = empty.get_flux_data(old), full.get_flux_data(new)
        full.load_flux_data(new, both._replace(E=both.E - incident.E, H=both.H - incident.H))
    return read(before), total, read(after)


def scattering(shape, component: int, band, side: float, ringing: float, **settings) -> Table:
    frequencies, half = np.linspace(*band, 41), 0.3 * side
    faces = [
        mp.FluxRegion(normal * half * sign, along * 2 * half, weight=sign)
        for normal, along in ((mp.Vector3(1), mp.Vector3(0, 1)), (mp.Vector3(0, 1), mp.Vector3(1)))
        for sign in (1, -1)
    ]
    sheet = {"center": mp.Vector3(-0.45 * side), "size": mp.Vector3(0, settings["cell_size"].y)}
    sources = [mp.Source(pulse(*band), component, **sheet)]
    incident, _, scattered = powers(shape, faces, frequencies, ringing, sources=sources, **settings)
    width = scattered.sum(axis=0) / (incident[0] / (2 * half))
    return {"frequency_hz": frequencies * HERTZ, "scattering": width * MICRON}


def resonances(component: int, band, source, probe, ringing: float, **settings) -> np.ndarray:
    """The frequencies and their Q."""
    low, high = band
    simulation = mp.Simulation(sources=[mp.Source(pulse(*band), component, source)], **settings)
    fit = mp.Harminv(component, probe, (low + high) / 2, 1.5 * (high - low))
    fit.Q_thresh = -np.inf  # A lossless mode's Q may come out negative.
    simulation.run(mp.after_sources(fit), until_after_sources=ringing)
    return np.array([(mode.freq, mode.Q) for mode in fit.modes]).T


def slab(cell: float, margin: float) -> Table:
    frequencies = np.linspace(1 / 2, 1 / 1.2, 41)
    incident, total, scattered = powers(
        mp.Block((0.43, mp.inf, mp.inf), center=(0.007, 0), material=mp.Medium(index=3.5)),
        [mp.FluxRegion(mp.Vector3(x), direction=mp.X) for x in (-0.7, 0.7)],
        frequencies,
        ringing=20 * margin,
        sources=[mp.Source(pulse(*frequencies[[0, -1]]), mp.Ez, mp.Vector3(-0.9))],
        **grid(cell / MICRON, 2, 0, 12 * margin),
    )
    r, t = -scattered[0] / incident[0], total[1] / incident[1]
    return {"frequency_hz": frequencies * HERTZ, "r": r, "t": t}


def cylinder(component: int, cell: float, margin: float) -> Table:
    rod = mp.Cylinder(0.46, center=OFF_GRID, material=mp.Medium(index=2))
    settings = grid(cell / MICRON, 2, 2, 6 * margin)
    return scattering(rod, component, (1 / 2, 1), 2, 30 * margin, **settings)


def silver_wire(cell: float, margin: float) -> Table:
    drude = mp.DrudeSusceptibility(frequency=2180e12 / HERTZ, gamma=20e12 / HERTZ, sigma=1)
    metal = mp.Medium(epsilon=4, E_susceptibilities=[drude])
    wire = mp.Cylinder(0.026, center=OFF_GRID / 10, material=metal)
    settings = grid(cell / MICRON, 0.15, 0.15, 6 * margin)
    return scattering(wire, mp.Ey, (1 / 0.42, 1 / 0.28), 0.15, 5 * margin, **settings)


def ring(cell: float, margin: float) -> Table:
    band, place = (140e12 / HERTZ, 205e12 / HERTZ), mp.Vector3(0.66)
    disc = mp.Cylinder(0.8, center=OFF_GRID, material=mp.Medium(index=3))
    settings = grid(cell / MICRON, 3, 3, 6 * margin)
    geometry = [disc, mp.Cylinder(0.5, center=OFF_GRID)]
    f, q = resonances(mp.Ez, band, place, place, 50 * margin, geometry=geometry, **settings)
    return {"frequency_hz": f * HERTZ, "q": q}


def round_cavity(cell: float, margin: float) -> Table:
    """Lengths are in metres."""
    band = 1.5e9 / exact.C0, 3e9 / exact.C0
    places = mp.Vector3(0.033, 0.011), mp.Vector3(-0.035, -0.016)
    geometry = [
        mp.Block((mp.inf, mp.inf, mp.inf), material=mp.metal),
        mp.Cylinder(0.052, center=(0.0012, -0.0006)),
    ]
    f, _ = resonances(mp.Hz, band, *places, 3 * margin, geometry=geometry, **grid(cell, 0.12, 0.12))
    return {"frequency_hz": f * exact.C0}


SCENES = {
    "slab": slab,
    "cylinder_tm": partial(cylinder, mp.Ez),
    "cylinder_te": partial(cylinder, mp.Ey),
    "ring": ring,
    "silver_wire": silver_wire,
    "round_cavity": round_cavity,
}
