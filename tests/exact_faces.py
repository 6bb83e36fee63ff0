"""Closed forms for fields beside faces and within guides. Conventions are those of exact.py."""

import numpy as np
from exact import C0, EPS0, ETA0, MU0, rod_orders, wavenumber
from scipy import special


def upper_root(square):
    root = np.sqrt(square + 0j)
    return np.where(root.imag < 0, -root, root)


def wire_over_ground(frequency, epsilon, polarization, source, point):
    """Sommerfeld's integral for a wire above the ground y < 0: Ez of 1 A in TM, Hz of 1 V in TE.

    Places are x + iy. Returns the field at the point, and its derivatives along x and y.
    """
    k = wavenumber(frequency).real
    bend = np.linspace(0, 1, 4001)
    # The path dips below the branch points, and goes on along the real axis.
    end = 1.5 * k * abs(np.sqrt(epsilon + 0j))
    depth = min(0.2 * k, 1 / abs(point.real - source.real))
    tail = end + np.linspace(0, 30 / max(source.imag + abs(point.imag), 1e-3), 60001)[1:]
    kx = np.r_[end * bend - 1j * depth * np.sin(np.pi * bend), tail]
    above, below = upper_root(k**2 - kx**2), upper_root(epsilon * k**2 - kx**2)
    loaded = below if polarization == "tm" else below / epsilon
    reflection = (above - loaded) / (above + loaded)
    in_air = point.imag >= 0
    rate = above if in_air else -below
    waves = (reflection + (not in_air)) * np.exp(1j * (above * source.imag + rate * point.imag))
    phase = kx * (point.real - source.real)
    terms = np.array([np.cos(phase), -kx * np.sin(phase), 1j * rate * np.cos(phase)])
    terms = terms * waves / above
    sums = (terms[:, 1:] + terms[:, :-1]) @ np.diff(kx) / np.pi
    if in_air:
        offset = point - source
        slope = -k * special.hankel1(1, k * abs(offset)) * offset.real / abs(offset)
        rise = -k * special.hankel1(1, k * abs(offset)) * offset.imag / abs(offset)
        sums += [special.hankel1(0, k * abs(offset)), slope, rise]
    return -np.pi * frequency * (MU0 if polarization == "tm" else EPS0) / 2 * sums


def wire_row(frequency, period, polarization, offset):
    """The field of wires along z that repeat along y, at an offset x + iy from one of them."""
    k, ky = wavenumber(frequency), 2 * np.pi * np.arange(-200, 201) / period
    kx = upper_root(k**2 - ky**2)
    orders = np.exp(1j * (kx * abs(offset.real) + ky * offset.imag)) / kx
    return -np.pi * frequency * (MU0 if polarization == "tm" else EPS0) / period * orders.sum()


def dipole_lattice(frequency, period, offset):
    """Ex of elements of 1 A m along x that repeat along x and y, at an offset from one of them."""
    k, (kx, ky) = wavenumber(frequency), 2 * np.pi / period * np.mgrid[-40:41, -40:41]
    kz = upper_root(k**2 - kx**2 - ky**2)
    waves = np.exp(1j * (kx * offset[0] + ky * offset[1] + kz * abs(offset[2])))
    return -ETA0 / (2 * k * period**2) * np.sum((k**2 - kx**2) / kz * waves)


def rod_near_field(frequency, radius, epsilon, point):
    """Ex and Ey at x + iy outside a rod, under a TE wave of 1 V/m along x. None is a conductor."""
    k, r, angle = 2 * np.pi * frequency / C0, abs(point), np.angle(point)
    m, terms = rod_orders(k * radius, 4 if epsilon is None else epsilon, "te")
    if epsilon is None:
        terms = -special.jvp(m, k * radius) / special.h1vp(m, k * radius)
    turns = 1j**m * np.exp(1j * m * angle)
    radial = -np.sum(m * turns * (special.jv(m, k * r) + terms * special.hankel1(m, k * r))) / (
        k * r
    )
    around = -1j * np.sum(turns * (special.jvp(m, k * r) + terms * special.h1vp(m, k * r)))
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([radial * cos - around * sin, radial * sin + around * cos])


def coated_rod_extinction(frequency, radii, epsilons, orders=12):
    """The TE extinction width of concentric layers in vacuum, listed from the middle outwards."""
    k, order = wavenumber(frequency), np.arange(orders)
    indices = [*np.sqrt(np.array(epsilons) + 0j), 1]
    outgoing = 0
    for radius, inner, outer in zip(radii, indices, indices[1:], strict=False):
        x, y = inner * k * radius, outer * k * radius
        impedance = (special.jvp(order, x) + outgoing * special.h1vp(order, x)) / (
            inner * (special.jv(order, x) + outgoing * special.hankel1(order, x))
        )
        outgoing = -(special.jvp(order, y) / outer - impedance * special.jv(order, y)) / (
            special.h1vp(order, y) / outer - impedance * special.hankel1(order, y)
        )
    return -4 / k.real * (np.where(order, 2, 1) * outgoing.real).sum()
