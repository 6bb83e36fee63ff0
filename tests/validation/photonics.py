"""Checks the photonic examples against MPB, Meep and scikit-rf: `photonics.py FDTD [CHECK ...]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import gdspy
import meep as mp
import numpy as np
import skrf
from meep import mpb

CONFIGS = Path(__file__).parents[2] / "configs"
# Meep smooths only materials without poles, so both programs get constant indices.
SILICON, SILICA = 3.476, 1.444
CONSTANT = [f"--set=material.silicon.index={SILICON}", f"--set=material.silica.index={SILICA}"]
WIRES = """
[domain]
size = 0.04, 3.2, 2.4 um
cell = 20 nm
background = silica
[shape wires]
type = box
center = 0, -325, 0 nm
size = 1, 0.5, 0.22 um
repeat = 1, 2
pitch = 0, 650 nm
material = silicon
[monitor m]
type = modes
from = 0, -1.6, -1.2 um
to = 0, 1.6, 1.2 um
modes = 4
wavelength = 1.55 um
"""
# A piece of a guide with two steps in its width, between two planes.
STEPS = """
[params]
start = -2 um
end = 2 um
[domain]
size = end - start + 0.4 um, 3 um
center = (start + end) / 2, 0
cell = 20 nm
background = silica
[shape guide]
type = box
size = 9, 0.2 um
material = silicon
[shape bulges]
type = box
center = -1.1, 0 um
size = 0.15, 0.24 um
repeat = 2, 1
pitch = 2.3, 0 um
material = silicon
[ports]
band = 1.5, 1.6 um
count = 11
[port a]
type = mode
from = start, -1.5 um
to = start, 1.5 um
direction = -x
[port b]
type = mode
from = end, -1.5 um
to = end, 1.5 um
direction = +x
"""


def simulate(program, scenario, folder, *flags):
    """The scenario is an example's name, or a text."""
    path = CONFIGS / f"{scenario}.ini" if "\n" not in scenario else folder / "scene.ini"
    if "\n" in scenario:
        path.write_text(scenario)
    command = [program, path, "--headless", "--frames=0", "--output", folder / "out", *flags]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert "warning" not in said, said
    return folder / "out"


def read(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def mode_errors(program, folder):
    """The four modes of the coupler's two wires."""
    table = read(simulate(program, WIRES, folder, *CONSTANT) / "m.csv")
    size, core = mp.Vector3(mp.inf, 0.5, 0.22), mp.Medium(index=SILICON)
    solver = mpb.ModeSolver(
        geometry_lattice=mp.Lattice(size=mp.Vector3(0, 3.2, 2.4)),
        geometry=[mp.Block(size, center=mp.Vector3(y=y), material=core) for y in (-0.325, 0.325)],
        default_material=mp.Medium(index=SILICA),
        resolution=80,
        tolerance=1e-8,
    )
    along, frequency = mp.Vector3(1), 1 / 1.55
    numbers = solver.find_k(mp.NO_PARITY, frequency, 1, 4, along, 1e-6, 1.4, 0.9, 2.3)
    indices = np.array(numbers) / frequency
    splitting = -np.diff(table["n_eff"][:2]) / -np.diff(indices[:2])
    return {
        "n_eff against MPB": (abs(table["n_eff"] / indices - 1).max(), 0.01),
        "coupling length against MPB": (abs(splitting[0] - 1), 0.04),
    }


def meep_splitter(frequencies):
    """|S11| and |S21|. Lengths are in µm, from the middle of the example's domain."""
    cell = gdspy.GdsLibrary(infile=str(CONFIGS / "silicon_parts.gds")).cell_dict["splitter"]
    core, upper = mp.Medium(index=SILICON), [p for p in cell.get_polygons() if p[:, 1].max() > 0]
    prisms = [
        mp.Prism([mp.Vector3(x - 1, y, -0.11) for x, y in polygon], 0.22, material=core)
        for polygon in upper + [p * (1, -1) for p in upper if p[:, 1].min() > 0]
    ]
    leads = [
        mp.Block(mp.Vector3(2, 0.5, 0.22), center=mp.Vector3(x, y), material=core)
        for x, y in ((-5.5, 0), (5.5, 0.95), (5.5, -0.95))
    ]
    window = mp.Vector3(0, 1.9, 1.8)
    pulse = mp.GaussianSource(frequencies.mean(), fwidth=0.2)
    simulation = mp.Simulation(
        mp.Vector3(10.4, 5, 3),
        resolution=30,
        geometry=prisms + leads,
        default_material=mp.Medium(index=SILICA),
        sources=[mp.EigenModeSource(pulse, mp.Vector3(-4.5), size=window, eig_parity=mp.EVEN_Z)],
        boundary_layers=[mp.PML(0.6)],
        symmetries=[mp.Mirror(mp.Y, phase=-1), mp.Mirror(mp.Z)],
    )
    monitors = [
        simulation.add_mode_monitor(frequencies, mp.ModeRegion(center=center, size=window))
        for center in (mp.Vector3(-4.3), mp.Vector3(4.3, 0.95))
    ]
    simulation.run(until_after_sources=90)
    near, far = (
        simulation.get_eigenmode_coefficients(monitor, [1], eig_parity=mp.EVEN_Z).alpha[0]
        for monitor in monitors
    )
    return abs(near[:, 1] / near[:, 0]), abs(far[:, 0] / near[:, 0])


def splitter_errors(program, folder):
    flags = [*CONSTANT, "--set=ports.count=5"]
    table = read(simulate(program, "silicon_splitter", folder, *flags) / "ports.csv")
    reflected, passed = meep_splitter(1e-6 / table["wavelength_m"])
    return {
        "|S21| against Meep": (abs(table["s21_abs"] - passed).max(), 0.005),
        "|S11|² against Meep": (abs(table["s11_abs"] ** 2 - reflected**2).max(), 0.002),
    }


def cascade_errors(program, folder):
    left, right, whole = (
        skrf.Network(str(simulate(program, STEPS, folder, *CONSTANT, *flags) / "ports.s2p"))
        for flags in (["--set=params.end=0"], ["--set=params.start=0"], [])
    )
    # In the format's sign, a delay turns the phase backwards.
    assert (whole.group_delay[:, 1, 0].real > 0).all()
    return {
        "two halves in scikit-rf against the whole": (abs((left**right).s - whole.s).max(), 0.002)
    }


CHECKS = {"modes": mode_errors, "cascade": cascade_errors, "splitter": splitter_errors}


def main(program, names):
    mp.verbosity(0)
    failed = False
    for name in names or CHECKS:
        with tempfile.TemporaryDirectory() as folder:
            errors = CHECKS[name](program, Path(folder))
        for what, (error, bound) in errors.items():
            print(f"{name:10}{what}: {error:.2g} (bound {bound:g})", flush=True)
            failed |= not error <= bound
    sys.exit(failed)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
