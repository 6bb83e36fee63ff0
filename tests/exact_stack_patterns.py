"""The far field of a point source in a stack of layers, by reciprocity with its plane waves.

A stack is (epsilons, faces), from the bottom up. An epsilon of "pec" or "pmc" at the bottom is a
wall. Lengths are in vacuum wavelengths, and the last axis of a vector lies across the layers.
"""

import numpy as np


def wave_from_above(stack, height, along, kind):
    """Tangential E and H, and epsilon, at a height. `along` is the wave number along the layers."""
    epsilons, faces = stack

    def constants(epsilon):
        axial = np.sqrt(epsilon - along**2 + 0j)
        return axial, axial if kind == "s" else epsilon / axial

    def moved(e, h, epsilon, distance):
        axial, admittance = constants(epsilon)
        cosine, sine = np.cos(2 * np.pi * axial * distance), np.sin(2 * np.pi * axial * distance)
        return e * cosine - 1j * sine * h / admittance, h * cosine - 1j * sine * e * admittance

    walls = {"pec": (0, 1), "pmc": (1, 0)}
    e, h = walls.get(epsilons[0]) or (1, constants(epsilons[0])[1])
    found = (*moved(e, h, epsilons[0], height - faces[0]), epsilons[0]) if height < faces[0] else 0
    for epsilon, low, high in zip(epsilons[1:], faces, [*faces[1:], None]):
        if height >= low:
            found = (*moved(e, h, epsilon, height - low), epsilon)
        if high is not None:
            e, h = moved(e, h, epsilon, high - low)
    axial, admittance = constants(epsilons[-1])
    incident = (e + h / admittance) / 2 * (1 if kind == "s" else np.sqrt(epsilons[-1]) / axial)
    return found[0] / incident, found[1] / incident, found[2]


def is_clear(epsilon):
    return not isinstance(epsilon, str) and np.imag(epsilon) == 0 and np.real(epsilon) > 0


def half_space_intensity(stack, height, source, elevation, azimuth):
    """For s and for p, above the stack. `source` is "tm", "te", or an electric dipole's vector."""
    if not is_clear(stack[0][-1]):
        return np.zeros((2, *np.broadcast(elevation, azimuth).shape))
    index = np.sqrt(stack[0][-1])
    along = index * np.cos(np.maximum(elevation, 1e-6)) + 0 * azimuth
    s = wave_from_above(stack, height, along, "s")[0]
    e, h, epsilon = wave_from_above(stack, height, along, "p")
    if isinstance(source, str):
        return np.array([abs(s if source == "tm" else h) ** 2, 0 * along])
    x, y, z = source
    s = s * (y * np.cos(azimuth) - x * np.sin(azimuth))
    p = e * (x * np.cos(azimuth) + y * np.sin(azimuth)) - z * along * h / epsilon
    return index * abs(np.array([s, p])) ** 2


def intensity(stack, height, source, elevation, azimuth):
    """The same for elevations of either sign."""
    above = half_space_intensity(stack, height, source, abs(elevation), azimuth)
    if not is_clear(stack[0][0]):
        return above * (elevation >= 0)
    flipped = (stack[0][::-1], [-face for face in stack[1][::-1]])
    image = source if isinstance(source, str) else np.multiply(source, [1, 1, -1])
    below = half_space_intensity(flipped, -height, image, abs(elevation), azimuth)
    return np.where(elevation >= 0, above, below)


def directivity(stack, height, source, degrees):
    """For s and for p, in the plane of the first and last axes, against the radiated power."""
    elevations = ((np.arange(4000) + 0.5) / 4000 - 0.5)[:, None] * np.pi
    weights = np.ones_like(elevations) if isinstance(source, str) else np.cos(elevations)
    everywhere = intensity(stack, height, source, elevations, np.arange(8) * np.pi / 4).sum(axis=0)
    mean = np.mean(everywhere * weights) / np.mean(weights)
    angles = np.radians(degrees)
    elevation = np.arcsin(np.round(np.sin(angles), 12))
    return intensity(stack, height, source, elevation, np.pi * (np.cos(angles) < 0)) / mean
