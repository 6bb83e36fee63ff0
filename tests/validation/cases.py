"""The validation cases: a scenario each, and how far its results lie from the exact answer."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import exact
import numpy as np

Table = dict[str, np.ndarray]
# The ring's angular orders within the source's band, and roughly where each resonates.
RING_MODES = {5: 151e12, 6: 174e12, 7: 197e12}


@dataclass(frozen=True)
class Error:
    """The largest error of one quantity, and the bound that it must stay within."""

    value: float
    bound: float
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.value:.2g}{self.unit}"


Errors = dict[str, Error]


@dataclass(frozen=True)
class Case:
    scenario: str
    errors: Callable[[Table], Errors]
    overrides: tuple[str, ...] = ()
    quick: bool = True  # whether `make test` runs it

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(self.scenario)

    @property
    def flags(self) -> list[str]:
        return [f"--set={override}" for override in self.overrides]


def absolute(measured, expected, bound: float) -> Error:
    return Error(np.max(abs(measured - expected)), bound)


def relative(measured, expected, percent: float) -> Error:
    return Error(100 * np.max(abs(measured / expected - 1)), percent, "%")


def of_peak(measured, expected, percent: float) -> Error:
    return Error(100 * np.max(abs(measured - expected)) / np.max(expected), percent, "%")


def read_result(folder: Path) -> Table:
    # A probe's spectrum sorts after its record.
    rows = np.genfromtxt(max(folder.glob("result*.csv")), delimiter=",", names=True)
    return {column: rows[column] for column in rows.dtype.names}


def nearest_rows(table: Table, frequencies) -> np.ndarray:
    return np.argmin(abs(np.subtract.outer(frequencies, table["frequency_hz"])), axis=1)


def layer(table: Table, epsilon, thickness: float, bound: float) -> Errors:
    powers = exact.layers_power(table["frequency_hz"], [(epsilon, thickness)])
    return {"R and T": absolute(np.array([table["r"], table["t"]]), powers, bound)}


def metal_film(table: Table) -> Errors:
    epsilon = exact.drude_epsilon(table["frequency_hz"], 2200e12, 17e12)
    return layer(table, epsilon, 25e-9, bound=7e-5)


def cylinder(table: Table, polarization: str, percent: float) -> Errors:
    width, _ = exact.rod_widths(table["frequency_hz"], 460e-9, 2**2, polarization)
    return {"width": relative(table["scattering"], width, percent)}


def pattern(table: Table) -> Errors:
    width = exact.rod_pattern(2.5e9, 0.08, 3, "tm", np.radians(table["angle_deg"] - 25))
    return {"width": of_peak(table["value"], width, 0.34)}


def silver_wire(table: Table) -> Errors:
    f = table["frequency_hz"]
    width, _ = exact.rod_widths(f, 26e-9, exact.drude_epsilon(f, 2180e12, 20e12, 4), "te")
    return {"width": of_peak(table["scattering"], width, 0.9)}


def round_cavity(table: Table) -> Errors:
    modes = np.sort(exact.round_cavity_frequencies(0.052, "te"))[:2]
    return {"frequency": relative(table["frequency_hz"][nearest_rows(table, modes)], modes, 0.087)}


def ring(table: Table) -> Errors:
    modes = np.array([exact.ring_resonance(m, 3, 500e-9, 800e-9, f) for m, f in RING_MODES.items()])
    rows = nearest_rows(table, modes.real)
    return {
        "frequency": relative(table["frequency_hz"][rows], modes.real, 0.085),
        "Q": relative(table["q"][rows], -modes.real / (2 * modes.imag), 0.6),
    }


def wire(table: Table) -> Errors:
    f = table["frequency_hz"]
    ez = table["ez_abs"] * np.exp(1j * np.radians(table["ez_phase_deg"]))
    return {"Ez": relative(ez, exact.electric_wire(f, 0.5, exact.lossy_epsilon(f, 6, 0.01)), 0.42)}


def box(table: Table) -> Errors:
    modes = exact.box_frequency(0.12, 0.09, np.array([1, 2]), 1)
    return {"frequency": relative(table["frequency_hz"][nearest_rows(table, modes)], modes, 0.018)}


def dipole(table: Table) -> Errors:
    k = exact.wavenumber(table["frequency_hz"]).real
    return {"power": relative(table["power"], exact.ETA0 * k**2 / (12 * np.pi), 0.33)}


def sphere(table: Table) -> Errors:
    areas = [exact.sphere_sections(f, 310e-9, 1.8**2)[0] for f in table["frequency_hz"]]
    return {"cross-section": relative(table["scattering"], np.array(areas), 0.4)}


def gold_sphere(table: Table) -> Errors:
    f, water = table["frequency_hz"], 1.33
    lorentz = 1.1 * 650e12**2 / (650e12**2 - f**2 - 105e12j * f)
    contrast = (exact.drude_epsilon(f, 2100e12, 16e12, 6) + lorentz) / water**2
    areas = [exact.sphere_sections(water * own, 41e-9, e)[1] for own, e in zip(f, contrast)]
    return {"extinction": of_peak(table["extinction"], np.array(areas), 2.8)}


CASES = {
    "slab": Case("slab.ini", partial(layer, epsilon=3.5**2, thickness=430e-9, bound=0.012)),
    "cylinder_tm": Case("cylinder.ini", partial(cylinder, polarization="tm", percent=1.1)),
    "cylinder_te": Case(
        "cylinder.ini",
        partial(cylinder, polarization="te", percent=1.25),
        ("domain.polarization=te",),
    ),
    "ring": Case("ring.ini", ring),
    "metal_film": Case("metal_film.ini", metal_film),
    "silver_wire": Case("silver_wire.ini", silver_wire),
    "round_cavity": Case("round_cavity.ini", round_cavity),
    "pattern": Case("pattern.ini", pattern),
    "wire": Case("wire.ini", wire),
    "box": Case("box.ini", box),
    "dipole": Case("dipole.ini", dipole),
    "sphere": Case("sphere.ini", sphere, quick=False),
    "gold_sphere": Case("gold_sphere.ini", gold_sphere, quick=False),
}


def simulate(program: str, case: Case, *more_flags: str) -> Table:
    flags = [*shlex.split(os.environ.get("FDTD_FLAGS", "")), *case.flags, *more_flags]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, case.path, "--headless", "-q", "-o", folder, *flags], check=True)
        return read_result(Path(folder))


def failures(name: str, table: Table) -> list[str]:
    return [
        f"{name}: the error in {what} is {error}, past its bound of {error.bound:g}{error.unit}"
        for what, error in CASES[name].errors(table).items()
        if not error.value <= error.bound
    ]
