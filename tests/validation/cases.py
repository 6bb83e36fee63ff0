"""The validation cases: a scenario each, and how far its results lie from the exact answer."""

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


def read_result(folder: Path) -> Table:
    # A probe's spectrum sorts after its record.
    rows = np.genfromtxt(max(folder.glob("result*.csv")), delimiter=",", names=True)
    return {column: rows[column] for column in rows.dtype.names}


def nearest_rows(table: Table, frequencies) -> np.ndarray:
    return np.argmin(abs(np.subtract.outer(frequencies, table["frequency_hz"])), axis=1)


def layer(table: Table, epsilon, thickness: float, bound: float) -> Errors:
    r, t = exact.layers_power(table["frequency_hz"], [(epsilon, thickness)])
    return {"R": absolute(table["r"], r, bound), "T": absolute(table["t"], t, bound)}


def metal_film(table: Table) -> Errors:
    f = table["frequency_hz"]
    return layer(table, 1 - 2200e12**2 / (f**2 + 17e12j * f), 25e-9, bound=1e-4)


def cylinder(table: Table, polarization: str, percent: float) -> Errors:
    width, _ = exact.rod_widths(table["frequency_hz"], 460e-9, 2**2, polarization)
    return {"width": relative(table["scattering"], width, percent)}


def pattern(table: Table) -> Errors:
    width = exact.rod_pattern(2.5e9, 0.08, 3, "tm", np.radians(table["angle_deg"] - 25))
    peak = width.max()
    return {"width over its peak": absolute(table["value"] / peak, width / peak, 0.026)}


def ring(table: Table) -> Errors:
    modes = np.array([exact.ring_resonance(m, 3, 500e-9, 800e-9, f) for m, f in RING_MODES.items()])
    rows = nearest_rows(table, modes.real)
    return {
        "frequency": relative(table["frequency_hz"][rows], modes.real, 0.16),
        "Q": relative(table["q"][rows], -modes.real / (2 * modes.imag), 2.5),
    }


def wire(table: Table) -> Errors:
    f = table["frequency_hz"]
    ez = table["ez_abs"] * np.exp(1j * np.radians(table["ez_phase_deg"]))
    return {"Ez": relative(ez, exact.electric_wire(f, 0.5, exact.lossy_epsilon(f, 6, 0.01)), 0.42)}


def box(table: Table) -> Errors:
    modes = exact.box_frequency(0.12, 0.09, np.array([1, 2]), 1)
    return {"frequency": relative(table["frequency_hz"][nearest_rows(table, modes)], modes, 0.02)}


def dipole(table: Table) -> Errors:
    k = exact.wavenumber(table["frequency_hz"]).real
    return {"power": relative(table["power"], exact.ETA0 * k**2 / (12 * np.pi), 0.4)}


def sphere(table: Table) -> Errors:
    areas = [exact.sphere_sections(f, 310e-9, 1.8**2)[0] for f in table["frequency_hz"]]
    return {"cross-section": relative(table["scattering"], np.array(areas), 1.3)}


CASES = {
    "slab": Case("slab.ini", partial(layer, epsilon=3.5**2, thickness=430e-9, bound=0.026)),
    "cylinder_tm": Case("cylinder.ini", partial(cylinder, polarization="tm", percent=3.2)),
    "cylinder_te": Case(
        "cylinder.ini",
        partial(cylinder, polarization="te", percent=2.3),
        ("domain.polarization=te",),
    ),
    "ring": Case("ring.ini", ring),
    "metal_film": Case("metal_film.ini", metal_film),
    "pattern": Case("pattern.ini", pattern),
    "wire": Case("wire.ini", wire),
    "box": Case("box.ini", box),
    "dipole": Case("dipole.ini", dipole),
    "sphere": Case("sphere.ini", sphere, quick=False),
}


def print_errors(name: str, table: Table) -> None:
    errors = CASES[name].errors(table)
    print(f"{name:12}", ", ".join(f"{what} {error}" for what, error in errors.items()), flush=True)


def failures(name: str, table: Table) -> list[str]:
    return [
        f"{name}: the error in {what} is {error}, past its bound of {error.bound:g}{error.unit}"
        for what, error in CASES[name].errors(table).items()
        if not error.value <= error.bound
    ]
