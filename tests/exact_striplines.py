"""The loss of a rectangular strip midway between two perfect planes, by boundary elements."""

import numpy as np


def inductance(width, thickness, gap, panels=60):
    """Over μ. The panels narrow towards the corners."""
    steps = -np.cos(np.linspace(0, np.pi, panels + 1))[:-1] / 2
    half = np.concatenate([width * steps - 0.5j * thickness, width / 2 + 1j * thickness * steps])
    ends = np.concatenate([half, -half, half[:1]]) + 0.5j * gap
    middles, spans = (ends[1:] + ends[:-1]) / 2, np.diff(ends)
    lengths, offsets = abs(spans), middles[:, None] - middles + 1e-14 * gap
    local = offsets * lengths / spans
    local = local.real + 1j * (abs(local.imag) + 1e-30)
    high, low = local + lengths / 2, local - lengths / 2
    mean_logarithm = (high * np.log(high) - low * np.log(low)).real / lengths - 1
    images = np.sinh(np.pi * (middles[:, None] - middles.conj()) / (2 * gap))
    smooth = np.log(abs(images * offsets / np.sinh(np.pi * offsets / (2 * gap))))
    potentials = (smooth - mean_logarithm) / (2 * np.pi)
    return 1 / np.linalg.solve(potentials, np.ones(len(middles))).sum()


def attenuation(width, thickness, gap):
    """In nepers per unit of length, for Rs / η = 1, by Wheeler's incremental inductance."""
    step = thickness / 100
    less, more = (inductance(width + d, thickness + d, gap) for d in (-step, step))
    return (less - more) / step / (less + more)
