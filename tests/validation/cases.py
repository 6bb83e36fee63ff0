"""The validation cases: a scenario each, and how far its results lie from the exact answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import exact
import numpy as np

Table = dict[str, np.ndarray]
# The ring's angular orders within the source's band, and roughly where each resonates.
RING_MODES = {5: 151e12, 6: 174e12, 7: 197e12}


@dataclass(frozen=True)
class Case:
    scenario: str
    errors: Callable[[Table], dict[str, str]]
    overrides: tuple[str, ...] = ()


def absolute(measured, expected) -> str:
    return f"{np.max(abs(measured - expected)):.2g}"


def relative(measured, expected) -> str:
    return f"{100 * np.max(abs(measured / expected - 1)):.2g}%"


def nearest_rows(table: Table, frequencies) -> np.ndarray:
    return np.argmin(abs(np.subtract.outer(frequencies, table["frequency_hz"])), axis=1)


def layer(table: Table, epsilon, thickness: float) -> dict[str, str]:
    r, t = exact.layers_power(table["frequency_hz"], [(epsilon, thickness)])
    return {"R": absolute(table["r"], r), "T": absolute(table["t"], t)}


def metal_film(table: Table) -> dict[str, str]:
    f = table["frequency_hz"]
    return layer(table, 1 - 2200e12**2 / (f**2 + 17e12j * f), 25e-9)


def cylinder(table: Table, polarization: str) -> dict[str, str]:
    width, _ = exact.rod_widths(table["frequency_hz"], 460e-9, 2**2, polarization)
    return {"width": relative(table["scattering"], width)}


def pattern(table: Table) -> dict[str, str]:
    width = exact.rod_pattern(2.5e9, 0.08, 3, "tm", np.radians(table["angle_deg"] - 25))
    return {"width over its peak": absolute(table["value"] / width.max(), width / width.max())}


def ring(table: Table) -> dict[str, str]:
    modes = np.array([exact.ring_resonance(m, 3, 500e-9, 800e-9, f) for m, f in RING_MODES.items()])
    rows = nearest_rows(table, modes.real)
    return {
        "frequency": relative(table["frequency_hz"][rows], modes.real),
        "Q": relative(table["q"][rows], -modes.real / (2 * modes.imag)),
    }


def wire(table: Table) -> dict[str, str]:
    f = table["frequency_hz"]
    ez = table["ez_abs"] * np.exp(1j * np.radians(table["ez_phase_deg"]))
    return {"Ez": relative(ez, exact.electric_wire(f, 0.5, exact.lossy_epsilon(f, 6, 0.01)))}


def box(table: Table) -> dict[str, str]:
    modes = exact.box_frequency(0.12, 0.09, np.array([1, 2]), 1)
    return {"frequency": relative(table["frequency_hz"][nearest_rows(table, modes)], modes)}


def dipole(table: Table) -> dict[str, str]:
    k = exact.wavenumber(table["frequency_hz"]).real
    return {"power": relative(table["power"], exact.ETA0 * k**2 / (12 * np.pi))}


def sphere(table: Table) -> dict[str, str]:
    areas = [exact.sphere_sections(f, 310e-9, 1.8**2)[0] for f in table["frequency_hz"]]
    return {"cross-section": relative(table["scattering"], np.array(areas))}


CASES = {
    "slab": Case("slab.ini", partial(layer, epsilon=3.5**2, thickness=430e-9)),
    "cylinder_tm": Case("cylinder.ini", partial(cylinder, polarization="tm")),
    "cylinder_te": Case(
        "cylinder.ini", partial(cylinder, polarization="te"), ("domain.polarization=te",)
    ),
    "ring": Case("ring.ini", ring),
    "metal_film": Case("metal_film.ini", metal_film),
    "pattern": Case("pattern.ini", pattern),
    "wire": Case("wire.ini", wire),
    "box": Case("box.ini", box),
    "dipole": Case("dipole.ini", dipole),
    "sphere": Case("sphere.ini", sphere),
}


def print_errors(name: str, table: Table) -> None:
    errors = CASES[name].errors(table)
    print(f"{name:12}", ", ".join(f"{what} {error}" for what, error in errors.items()), flush=True)
