"""Checks the periodic examples against MPB, coupled-wave analysis and Meep: `periodic.py FDTD`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import exact_periodic
import meep as mp
import numpy as np
from meep import mpb
from scipy.constants import c

CONFIGS = Path(__file__).parents[2] / "configs"
RADII = (45, 90, 135)  # nm


def simulate(program, example, monitor, *flags):
    with tempfile.TemporaryDirectory() as folder:
        command = [program, CONFIGS / f"{example}.ini", "--headless", "--frames=0", "--quiet"]
        subprocess.run([*command, "--output", folder, *flags], check=True, capture_output=True)
        return np.genfromtxt(Path(folder, f"{monitor}.csv"), delimiter=",", names=True)


def band_errors(program):
    table = simulate(program, "crystal_bands", "bands")
    height = np.sqrt(3) / 2
    lattice = mp.Lattice(size=mp.Vector3(1, 1), basis2=mp.Vector3(0.5, height))
    _, firsts, places = np.unique(table["point"], return_index=True, return_inverse=True)
    solver = mpb.ModeSolver(
        geometry_lattice=lattice,
        geometry=[mp.Cylinder(0.3, material=mp.air)],
        default_material=mp.Medium(epsilon=12),
        k_points=[mp.Vector3(row["kx"], (row["kx"] + row["ky"]) / 2) for row in table[firsts]],
        resolution=64,
        num_bands=int(table["band"].max()),
        tolerance=1e-6,
    )
    solver.run_te()
    exact = solver.all_freqs[places, table["band"].astype(int) - 1] * c / 380e-9
    return {"frequency against MPB": (abs(table["frequency_hz"] / exact - 1).max(), 0.007)}


def grating_errors(program):
    table = simulate(program, "slanted_grating", "orders")
    grating = 30, 1060e-9, (-212e-9, 212e-9), 1.6e-6, 1.45**2, "tm", 1.45**2
    series = {f: exact_periodic.grating_amplitudes(f, *grating) for f in set(table["frequency_hz"])}
    exact = np.real([series[row["frequency_hz"]][row["order"]][2:] for row in table])
    error = abs(np.transpose([table["r"], table["t"]]) - exact).max()
    return {"power against coupled waves": (error, 0.0013)}


def meep_transmitted(radius):
    """The mean Ex above a pillar, whose radius is in nm. Meep's unit of length is the period."""
    frequency, height, across = 360 / 633, 600 / 360, mp.Vector3(1, 1)
    glass = mp.Block(
        mp.Vector3(2, 2, 8), center=mp.Vector3(z=-4 - height / 2), material=mp.Medium(index=1.46)
    )
    pillar = mp.Cylinder(radius / 360, height=height, material=mp.Medium(index=2.4))
    pulse = mp.GaussianSource(frequency, fwidth=0.15)
    simulation = mp.Simulation(
        mp.Vector3(1, 1, 6),
        resolution=20,
        geometry=[glass, pillar][: 1 + (radius > 0)],
        sources=[mp.Source(pulse, mp.Ex, mp.Vector3(z=-1.8), size=across)],
        boundary_layers=[mp.PML(1, direction=mp.Z)],
        k_point=mp.Vector3(),
        ensure_periodicity=False,  # which would repeat the glass along z
        symmetries=[mp.Mirror(mp.X, phase=-1), mp.Mirror(mp.Y)],
    )
    plane = simulation.add_dft_fields([mp.Ex], [frequency], center=mp.Vector3(z=1.8), size=across)
    simulation.run(until_after_sources=60)
    weights = simulation.get_array_metadata(dft_cell=plane)[-1]
    return np.sum(weights * simulation.get_dft_array(plane, mp.Ex, 0))


def library_errors(program):
    """Meep's run without a pillar stands for the known wave through bare glass."""
    radii = [f"--set=sweep.values={','.join(map(str, RADII))}nm"]
    table = simulate(program, "metasurface_library", "cell", *radii)
    _, bare, _, passed = exact_periodic.film_amplitudes(c / 633e-9, 0, [1.46**2, 1], [-300e-9], "s")
    ratios = np.array([meep_transmitted(radius) for radius in RADII]) / meep_transmitted(0)
    turn = np.angle(np.exp(1j * np.radians(table["t_phase_deg"])) / (ratios * bare), deg=True)
    return {
        "t against Meep": (abs(table["t"] - passed * abs(ratios) ** 2).max(), 0.012),
        "degrees against Meep": (abs(turn).max(), 4),
    }


def main(program):
    mp.verbosity(0)
    errors = band_errors(program) | grating_errors(program) | library_errors(program)
    for name, (error, bound) in errors.items():
        print(f"{name:30}{error:10.2g}, bound {bound:g}")
    return any(not error <= bound for error, bound in errors.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
