"""Closed forms that the tests compare with. SI units; phasors are peak values for exp(-iωt)."""

import numpy as np
from scipy import special

C0 = 299792458.0
MU0 = 1.25663706212e-6
EPS0 = 1 / (MU0 * C0**2)
ETA0 = MU0 * C0


def wavenumber(frequency, epsilon=1, mu=1):
    return 2 * np.pi * np.asarray(frequency) / C0 * np.sqrt(epsilon * mu + 0j)


def lossy_epsilon(frequency, epsilon, conductivity):
    return epsilon + 1j * conductivity / (2 * np.pi * np.asarray(frequency) * EPS0)


def electric_wire(frequency, distance, epsilon=1, mu=1):
    """Ez around a current of 1 A along z."""
    k = wavenumber(frequency, epsilon, mu)
    return -np.pi * frequency * MU0 * mu / 2 * special.hankel1(0, k * distance)


def magnetic_wire(frequency, distance, epsilon=1, mu=1):
    """Hz around a magnetic current of 1 V along z."""
    k = wavenumber(frequency, epsilon, mu)
    return -np.pi * frequency * EPS0 * epsilon / 2 * special.hankel1(0, k * distance)


def wire_circulation(frequency, distance, epsilon=1, mu=1):
    """The anticlockwise H around 1 A, which is also the clockwise E around 1 V."""
    k = wavenumber(frequency, epsilon, mu)
    return 1j * k / 4 * special.hankel1(1, k * distance)


def box_frequency(width, height, m, n):
    """Mode (m, n) of an empty rectangle between conducting walls."""
    return C0 / 2 * np.hypot(m / width, n / height)


def phasor(time, values, frequency):
    """The least-squares phasor of a steady record."""
    angle = 2 * np.pi * frequency * time
    (real, imaginary), *_ = np.linalg.lstsq(np.c_[np.cos(angle), np.sin(angle)], values, rcond=None)
    return real + 1j * imaginary
