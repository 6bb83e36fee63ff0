"""Closed forms that the tests compare with. SI units; phasors are peak values for exp(-iωt)."""

import numpy as np
from scipy import optimize, special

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


def layers_power(frequencies, layers, substrate=1.0):
    """R and T of (epsilon, thickness) layers from vacuum to a substrate, at normal incidence."""
    k = 2 * np.pi * np.asarray(frequencies) / C0
    e, h = np.ones_like(k, dtype=complex), np.full_like(k, np.sqrt(substrate), dtype=complex)
    for epsilon, thickness in reversed(layers):
        n = np.sqrt(epsilon + 0j)
        cos, sin = np.cos(k * n * thickness), np.sin(k * n * thickness)
        e, h = cos * e - 1j * sin / n * h, cos * h - 1j * sin * n * e
    return abs((e - h) / (e + h)) ** 2, np.sqrt(substrate) * abs(2 / (e + h)) ** 2


def drude_epsilon(frequency, plasma_frequency, gamma, epsilon=1):
    frequency = np.asarray(frequency)
    return epsilon - plasma_frequency**2 / (frequency**2 + 1j * frequency * gamma)


def rod_orders(size, epsilon, polarization):
    """Orders m, and the outgoing H_m that a rod of k radius = `size` makes of an incoming J_m.
    An `epsilon` of None is a perfect conductor."""
    m = np.arange(-int(size) - 15, int(size) + 16)
    if epsilon is None:
        slopes = int(polarization == "te")
        return m, -special.jvp(m, size, slopes) / special.h1vp(m, size, slopes)
    n = np.sqrt(epsilon + 0j)
    slope = (n if polarization == "tm" else 1 / n) * special.jvp(m, n * size)
    inner = special.jv(m, n * size)
    regular = slope * special.jv(m, size) - inner * special.jvp(m, size)
    return m, -regular / (slope * special.hankel1(m, size) - inner * special.h1vp(m, size))


def rod_widths(frequencies, radius, epsilon, polarization):
    """The scattering and the extinction width of a rod in vacuum, in metres."""
    k = 2 * np.pi * np.asarray(frequencies) / C0
    each = zip(k * radius, np.broadcast_to(epsilon, k.shape))
    terms = [rod_orders(size, own, polarization)[1] for size, own in each]
    return 4 / k * [np.sum(abs(t) ** 2) for t in terms], -4 / k * [t.sum().real for t in terms]


def rod_pattern(frequency, radius, epsilon, polarization, angles):
    """The bistatic width in metres, at angles in radians from the forward direction."""
    k = 2 * np.pi * frequency / C0
    m, terms = rod_orders(k * radius, epsilon, polarization)
    return 4 / k * abs(np.exp(1j * np.outer(angles, m)) @ terms) ** 2


def disc_resonance(order, index, radius, guess):
    """The complex frequency, near `guess`, of a TM whispering-gallery mode of a disc in vacuum."""
    scale = 2 * np.pi * radius / C0

    def mismatch(x):
        inside = index * special.jvp(order, index * x) / special.jv(order, index * x)
        return inside - special.h1vp(order, x) / special.hankel1(order, x)

    def parts(x):
        value = mismatch(complex(*x))
        return value.real, value.imag

    return complex(*optimize.fsolve(parts, [guess * scale, 0], xtol=1e-12)) / scale


def ring_resonance(order, index, inner_radius, outer_radius, guess, polarization="tm"):
    """The complex frequency, near `guess`, of a mode of a ring in vacuum."""
    scale = 2 * np.pi * outer_radius / C0

    def face(x, wave, slope):
        """How far J and Y in the ring each fail to join a wave in the vacuum at k r = x."""
        ratio = slope(order, x) / wave(order, x) * (1 / index if polarization == "tm" else index)
        pairs = (special.jv, special.jvp), (special.yv, special.yvp)
        return [d(order, index * x) - ratio * f(order, index * x) for f, d in pairs]

    def mismatch(x):
        inner = face(x * inner_radius / outer_radius, special.jv, special.jvp)
        return np.linalg.det([inner, face(x, special.hankel1, special.h1vp)])

    start = guess * scale + 0j
    return optimize.newton(mismatch, start, x1=1.001 * start, tol=1e-13) / scale


def round_cavity_frequencies(radius, polarization, orders=16):
    """The lowest modes of an empty circle in a conductor, unsorted."""
    zeros = special.jn_zeros if polarization == "tm" else special.jnp_zeros
    return np.ravel([zeros(m, orders) for m in range(orders)]) * C0 / (2 * np.pi * radius)


def l_cavity_frequencies(arm, polarization):
    """The five lowest modes of three squares of side `arm` that form an L within a conductor
    (Trefethen and Betcke, Contemp. Math. 412, 297, 2006; Dauge's benchmark for TE)."""
    tm = [9.6397238, 15.1972519, 2 * np.pi**2, 29.5214811, 31.9126360]
    te = [1.4756218, 3.5340314, np.pi**2, np.pi**2, 11.3894794]
    return np.sqrt(tm if polarization == "tm" else te) * C0 / (2 * np.pi * arm)


def dipole_fields(frequency, offset, moment):
    """E and H at an offset from a current element in vacuum, whose moment is a vector in A m."""
    k, r = wavenumber(frequency), np.linalg.norm(offset)
    outward = np.asarray(offset) / r
    radial = outward * (outward @ moment)
    wave = 1j * k * np.exp(1j * k * r) / (4 * np.pi * r)
    near = 1 / (k * r) ** 2 - 1j / (k * r)
    electric = ETA0 * wave * (moment - radial + (3 * radial - moment) * near)
    return electric, wave * (1 + 1j / (k * r)) * np.cross(outward, moment)


def sphere_orders(size, epsilon):
    """Orders n, and Mie's coefficients a_n and b_n of a sphere of k radius = `size`. An
    `epsilon` of None is a perfect conductor."""
    n = np.arange(1, int(size) + 12)

    def riccati(bessel, x):
        return np.array([x * bessel(n, x), bessel(n, x) + x * bessel(n, x, True)])

    regular = riccati(special.spherical_jn, size)
    outgoing = regular + 1j * riccati(special.spherical_yn, size)
    if epsilon is None:
        return n, regular[1] / outgoing[1], regular[0] / outgoing[0]
    index = np.sqrt(epsilon + 0j)
    inner = riccati(special.spherical_jn, index * size)
    slopes = inner[1] / inner[0] / index, inner[1] / inner[0] * index
    return n, *((s * regular[0] - regular[1]) / (s * outgoing[0] - outgoing[1]) for s in slopes)


def sphere_sections(frequency, radius, epsilon):
    """The scattering and the extinction cross-section of a sphere in vacuum, in m²."""
    k = 2 * np.pi * frequency / C0
    n, a, b = sphere_orders(k * radius, epsilon)
    weights = 2 * np.pi / k**2 * (2 * n + 1)
    return weights @ (abs(a) ** 2 + abs(b) ** 2), weights @ (a + b).real


def sphere_pattern(frequency, radius, epsilon, angles):
    """The radar cross-section in m², at angles in radians from the forward direction, for E across
    the plane of scattering and for E within it."""
    k = 2 * np.pi * frequency / C0
    n, a, b = sphere_orders(k * radius, epsilon)
    cos = np.cos(angles)
    slopes = [np.polynomial.Legendre.basis(order).deriv() for order in n]
    pi = np.array([slope(cos) for slope in slopes])
    tau = cos * pi - (1 - cos**2) * np.array([slope.deriv()(cos) for slope in slopes])
    a, b = np.array([a, b]) * (2 * n + 1) / (n * (n + 1))
    return 4 * np.pi / k**2 * abs(np.array([a @ pi + b @ tau, a @ tau + b @ pi])) ** 2


def strip_grating_reflectance(frequency, period):
    """R of thin metal strips as wide as their gaps, with E across them (Weinstein)."""
    x = np.asarray(frequency)[..., None] * period / (2 * C0)
    n = np.arange(1, 100000)
    return np.sin(np.sum(np.arcsin(x / (n - 0.5)) - np.arcsin(x / n), axis=-1)) ** 2


def slit_grating_transmittance(frequency, period, slit):
    """T of slits in a thin metal sheet, with E across them, for a short period (Marcuvitz)."""
    x, s = np.asarray(frequency) * period / C0, np.sin(np.pi * slit / (2 * period))
    q = 1 / np.sqrt(1 - x**2) - 1
    susceptance = 4 * x * (-np.log(s) + q * (1 - s**2) ** 2 / (1 + q * s**4))
    return 4 / (4 + susceptance**2)


def conducting_rod_width(frequencies, radius):
    """The scattering width of a perfectly conducting rod in TE, in metres."""
    k = 2 * np.pi * np.asarray(frequencies) / C0
    m = np.arange(-15, 16)[:, None]
    return 4 / k * np.sum(abs(special.jvp(m, k * radius) / special.h1vp(m, k * radius)) ** 2, 0)


def conducting_sphere_section(frequency, radius):
    """The scattering cross-section of a perfectly conducting sphere, in m²."""
    k = 2 * np.pi * frequency / C0
    n, x = np.arange(1, 16), k * radius
    j, y = special.spherical_jn(n, x), special.spherical_yn(n, x)
    dj, dy = j + x * special.spherical_jn(n, x, True), y + x * special.spherical_yn(n, x, True)
    return 2 * np.pi / k**2 * (2 * n + 1) @ (j**2 / (j**2 + y**2) + dj**2 / (dj**2 + dy**2))
