"""Closed forms and series for periodic scenes, for exp(-iωt)."""

import numpy as np
from exact_faces import upper_root
from scipy import special
from scipy.constants import c, mu_0


def film_amplitudes(frequency, degrees, epsilons, faces, kind):
    """r and t of tangential E, both referred to the plane 0, and the reflected and passed power.

    The wave comes from below the first face. `kind` is "s" or "p".
    """
    epsilons = np.asarray(epsilons, dtype=complex)
    along = epsilons[0] * np.sin(np.radians(degrees)) ** 2
    normal = 2 * np.pi * frequency / c * upper_root(epsilons - along)
    admittance = normal if kind == "s" else epsilons / normal
    waves = np.array([1, 0], dtype=complex)  # forwards and backwards in the last medium
    for n in reversed(range(len(faces))):
        forwards, backwards = waves * np.exp(1j * normal[n + 1] * faces[n] * np.array([1, -1]))
        e, h = forwards + backwards, (forwards - backwards) * admittance[n + 1] / admittance[n]
        waves = np.array([e + h, e - h]) / 2 * np.exp(1j * normal[n] * faces[n] * np.array([-1, 1]))
    r, t = waves[1] / waves[0], 1 / waves[0]
    return r, t, abs(r) ** 2, abs(t) ** 2 * admittance[-1].real / admittance[0].real


def grating_amplitudes(frequency, degrees, period, bar, depth, epsilon, polarization, substrate=1):
    """By order: r and t of the field along z at the bars' two faces, and their powers.

    Rigorous coupled-wave analysis, with Li's rule in TE. `bar` is the two ends of a bar.
    """
    orders = np.arange(-40, 41)
    along = np.sin(np.radians(degrees)) + orders * c / (frequency * period)
    apart, unit = np.subtract.outer(orders, orders), np.eye(orders.size)
    fill = (bar[1] - bar[0]) / period
    profile = fill * np.sinc(apart * fill) * np.exp(-1j * np.pi * apart * sum(bar) / period)
    direct = unit + (epsilon - 1) * profile
    inverse = unit + (1 / epsilon - 1) * profile if polarization == "te" else unit
    if polarization == "te":
        matrix = np.linalg.solve(inverse, unit - np.outer(along, along) * np.linalg.inv(direct))
    else:
        matrix = direct - np.diag(along**2)
    squares, fields = np.linalg.eig(matrix)
    numbers = np.sqrt(squares + 0j)
    numbers *= np.where(numbers.imag < -1e-9, -1, 1)
    crossing = np.exp(2j * np.pi * frequency / c * depth * numbers)
    dual = inverse @ fields * numbers
    before = upper_root(1 - along**2 + 0j)
    after = upper_root(substrate - along**2 + 0j) / (substrate if polarization == "te" else 1)
    front, back = before[:, None] * fields, after[:, None] * fields
    system = np.block(
        [[front + dual, (front - dual) * crossing], [(back - dual) * crossing, back + dual]]
    )
    incident = 1.0 * (orders == 0)
    inwards, outwards = np.linalg.solve(system, np.r_[2 * before * incident, 0 * orders]).reshape(
        2, -1
    )
    r = fields @ (inwards + crossing * outwards) - incident
    t = fields @ (crossing * inwards + outwards)
    powers = np.array([abs(r) ** 2 * before.real, abs(t) ** 2 * after.real]) / before[40].real
    return dict(zip(orders, zip(r, t, *powers)))


def rod_bands(lattice, radius, inside, outside, k, polarization="tm", terms=10):
    """The frequencies in Hz of a lattice of rods, by plane waves. `k` is in 1/m, over 2π."""
    steps = np.arange(-terms, terms + 1)
    reciprocal = np.array(np.meshgrid(steps, steps)).reshape(2, -1).T @ np.linalg.inv(lattice).T
    sizes = 2 * np.pi * radius * np.linalg.norm(reciprocal[:, None] - reciprocal, axis=-1) + 1e-9
    fill = np.pi * radius**2 / abs(np.linalg.det(lattice))
    epsilon = (
        outside * np.eye(len(sizes)) + (inside - outside) * fill * 2 * special.j1(sizes) / sizes
    )
    waves = reciprocal + k
    lengths = np.linalg.norm(waves, axis=1)
    curls = np.outer(lengths, lengths) if polarization == "tm" else waves @ waves.T
    return c * np.sqrt(abs(np.linalg.eigvalsh(curls * np.linalg.inv(epsilon))))


def phased_wires(frequency, period, bloch, offset):
    """Ez of currents of 1 A in a row along y, each 2π bloch ahead of the last. x must not be 0."""
    along = 2 * np.pi * (bloch + np.arange(-200, 201)) / period
    normal = upper_root((2 * np.pi * frequency / c) ** 2 - along**2 + 0j)
    waves = np.exp(1j * (normal * abs(offset[0]) + along * offset[1])) / normal
    return -np.pi * frequency * mu_0 / period * waves.sum()
