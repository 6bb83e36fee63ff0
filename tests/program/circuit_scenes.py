"""Small circuits on a line of parallel plates, whose impedance is known. Lengths are in mm."""

import numpy as np
from guide_scenes import section
from scipy.constants import c, mu_0

LENGTH, WIDTH, HEIGHT = 6, 3, 0.5
UNITS = {"resistance": "ohm", "impedance": "ohm", "inductance": "* 1000 mH", "capacitance": "F"}


def mm(*lengths):
    return ", ".join(f"{length:.9g}" for length in lengths) + " mm"


def plates(axes=3, cell=0.25, **keys):
    """Along x, with open ends. The plates lie across the last axis."""
    size = (LENGTH, WIDTH, HEIGHT) if axes == 3 else (LENGTH, HEIGHT)
    own = {"boundary_z": "pec"} if axes == 3 else {"boundary_y": "pec", "polarization": "te"}
    keys = {"boundary": "pmc", "dispersion_correction": "off", **own, **keys}
    return section("domain", size=mm(*size), cell=mm(cell), **keys)


def across(title, x, axes=3, **keys):
    """A lumped element from plate to plate, over their whole width. Numbers are in SI units."""
    keys = {key: f"{value} {UNITS.get(key, '')}" for key, value in keys.items()}
    low, high = (x, -WIDTH / 2, -HEIGHT / 2), (x, WIDTH / 2, HEIGHT / 2)
    if axes == 2:
        return section(title, type="lumped", from_=mm(*low[::2]), to=mm(*high[::2]), **keys)
    return section(title, type="lumped", from_=mm(*low), to=mm(*high), axis="z", **keys)


def band(count=5, **keys):
    return section("ports", band="2, 8 GHz", count=count, **keys)


def line_impedance(epsilon=1, width=WIDTH):
    return mu_0 * c / np.sqrt(epsilon) * HEIGHT / width


def seen_through(load, frequencies, epsilon=1, width=WIDTH, length=LENGTH):
    """The input impedance of the line, in the engineers' sign."""
    own = line_impedance(epsilon, width)
    turn = 1j * np.tan(2 * np.pi * frequencies * np.sqrt(epsilon) / c * length * 1e-3)
    return own * (load + own * turn) / (own + load * turn)


def impedance(table):
    return table["resistance"] + 1j * table["reactance"]


def reflection(ohms, reference=50):
    return (ohms - reference) / (ohms + reference)
