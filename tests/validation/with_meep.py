"""The slab, the cylinder and the ring in Meep, on the same cells, against the same exact answers.

Lengths are in µm. Subpixel smoothing is on, as by default.
"""

import argparse

import exact
import meep as mp
import numpy as np

from .cases import Table, print_errors

HERTZ = exact.C0 / 1e-6
PML = 1.0


def pulse(low: float, high: float) -> mp.GaussianSource:
    # A sheet of current that reaches into the PML gives a plane wave only if it is integrated.
    return mp.GaussianSource((low + high) / 2, fwidth=1.5 * (high - low), is_integrated=True)


def powers(shape, regions, frequencies, **settings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The power through each region: without the shape, with it, and of the scattered field."""

    def run(geometry):
        simulation = mp.Simulation(geometry=geometry, **settings)
        monitors = [simulation.add_flux(frequencies, region) for region in regions]
        simulation.run(until_after_sources=mp.stop_when_dft_decayed(1e-9))
        return simulation, monitors

    def read(monitors):
        return np.array([mp.get_fluxes(monitor) for monitor in monitors])

    empty, before = run([])
    full, after = run([shape])
    total = read(after)
    for old, new in zip(before, after):
        incident, both = empty.get_flux_data(old), full.get_flux_data(new)
        full.load_flux_data(new, both._replace(E=both.E - incident.E, H=both.H - incident.H))
    return read(before), total, read(after)


def slab(courant: float) -> Table:
    frequencies = np.linspace(1 / 2, 1 / 1.2, 41)
    across = mp.Vector3(0, 0.08)
    incident, total, scattered = powers(
        mp.Block(mp.Vector3(0.43, mp.inf, mp.inf), material=mp.Medium(index=3.5)),
        [mp.FluxRegion(mp.Vector3(x), across) for x in (-0.7, 0.7)],
        frequencies,
        cell_size=mp.Vector3(2 + 2 * PML, across.y),
        resolution=50,
        Courant=courant,
        k_point=mp.Vector3(),
        boundary_layers=[mp.PML(PML, mp.X)],
        sources=[mp.Source(pulse(*frequencies[[0, -1]]), mp.Ez, mp.Vector3(-0.9), size=across)],
    )
    r, t = -scattered[0] / incident[0], total[1] / incident[1]
    return {"frequency_hz": frequencies * HERTZ, "r": r, "t": t}


def cylinder(courant: float, component: int) -> Table:
    frequencies = np.linspace(1 / 2, 1, 41)
    side, half = 2 + 2 * PML, 0.7
    faces = [
        mp.FluxRegion(normal * half * sign, along * 2 * half, weight=sign)
        for normal, along in ((mp.Vector3(1), mp.Vector3(0, 1)), (mp.Vector3(0, 1), mp.Vector3(1)))
        for sign in (1, -1)
    ]
    sheet = {"center": mp.Vector3(-0.9), "size": mp.Vector3(0, side)}
    incident, _, scattered = powers(
        mp.Cylinder(0.46, material=mp.Medium(index=2)),
        faces,
        frequencies,
        cell_size=mp.Vector3(side, side),
        resolution=40,
        Courant=courant,
        k_point=mp.Vector3(),
        boundary_layers=[mp.PML(PML)],
        sources=[mp.Source(pulse(*frequencies[[0, -1]]), component, **sheet)],
    )
    width = scattered.sum(axis=0) / (incident[0] / (2 * half))
    return {"frequency_hz": frequencies * HERTZ, "scattering": width * 1e-6}


def ring(courant: float) -> Table:
    low, high, place = 140e12 / HERTZ, 205e12 / HERTZ, mp.Vector3(0.66)
    simulation = mp.Simulation(
        cell_size=mp.Vector3(3 + 2 * PML, 3 + 2 * PML),
        resolution=50,
        Courant=courant,
        boundary_layers=[mp.PML(PML)],
        geometry=[mp.Cylinder(0.8, material=mp.Medium(index=3)), mp.Cylinder(0.5)],
        sources=[mp.Source(pulse(low, high), mp.Ez, place)],
    )
    fit = mp.Harminv(mp.Ez, place, (low + high) / 2, 1.5 * (high - low))
    simulation.run(mp.after_sources(fit), until_after_sources=1e-12 * HERTZ)
    frequencies, q = np.array([(mode.freq, mode.Q) for mode in fit.modes]).T
    return {"frequency_hz": frequencies * HERTZ, "q": q}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courant", type=float, default=0.5, help="c dt / cell; fdtd's is 0.7")
    courant = parser.parse_args().courant
    mp.verbosity(0)
    print_errors("slab", slab(courant))
    print_errors("cylinder_tm", cylinder(courant, mp.Ez))
    print_errors("cylinder_te", cylinder(courant, mp.Ey))
    print_errors("ring", ring(courant))


main()
