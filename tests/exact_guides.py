"""Effective indices of waveguides, from their closed forms."""

import numpy as np
from scipy.constants import c
from scipy.optimize import newton
from scipy.special import iv, ivp, kv, kvp


def slab_index(frequency, polarization, core, cladding, thickness, guess, mode=0):
    """For permittivities `core` and `cladding`. In "tm", E lies along the slab's faces."""
    k = np.pi * frequency * thickness / c
    ratio = 1 if polarization == "tm" else core / cladding

    def mismatch(index):
        inside, outside = k * np.sqrt(core - index**2 + 0j), k * np.sqrt(index**2 - cladding + 0j)
        phase = inside - mode * np.pi / 2
        return inside * np.sin(phase) - ratio * outside * np.cos(phase)

    return newton(mismatch, complex(guess), x1=complex(guess) * 1.001, tol=1e-13)


def fibre_index(frequency, core, cladding, radius, guess, order=1):
    """A round guide's mode of this azimuthal order. The core may be a metal."""
    k = 2 * np.pi * frequency * radius / c

    def mismatch(index):
        u, w = k * np.sqrt(index**2 - core + 0j), k * np.sqrt(index**2 - cladding + 0j)
        inner, outer = -ivp(order, u) / (u * iv(order, u)), kvp(order, w) / (w * kv(order, w))
        hybrid = (order * index * (1 / w**2 - 1 / u**2)) ** 2
        return (inner + outer) * (core * inner + cladding * outer) - hybrid

    return newton(mismatch, complex(guess), x1=complex(guess) * 1.001, tol=1e-13)


def group_index(index_at, frequency):
    """From a function that gives the effective index at a frequency."""
    above, below = (index_at(frequency * (1 + step)).real * (1 + step) for step in (1e-4, -1e-4))
    return (above - below) / 2e-4


def decibels_per_metre(frequency, index):
    return 20 / np.log(10) * 2 * np.pi * frequency / c * index.imag


def microstrip_index(epsilon, ratio):
    """The static index of a thin strip whose width is `ratio` times its height.

    Hammerstad and Jensen, IEEE MTT-S International Microwave Symposium Digest, 407, 1980.
    """
    a = 1 + np.log((ratio**4 + (ratio / 52) ** 2) / (ratio**4 + 0.432)) / 49
    a += np.log(1 + (ratio / 18.1) ** 3) / 18.7
    b = 0.564 * ((epsilon - 0.9) / (epsilon + 3)) ** 0.053
    return np.sqrt((epsilon + 1) / 2 + (epsilon - 1) / 2 * (1 + 10 / ratio) ** (-a * b))


def microstrip_impedance(epsilon, ratio):
    """In ohms, for the same strip and from the same paper."""
    shape = 6 + (2 * np.pi - 6) * np.exp(-((30.666 / ratio) ** 0.7528))
    in_air = 376.730 / (2 * np.pi) * np.log(shape / ratio + np.sqrt(1 + 4 / ratio**2))
    return in_air / microstrip_index(epsilon, ratio)
