"""Closed forms for crystals whose axes lie along the coordinates, for exp(-iωt)."""

import numpy as np
from exact import C0
from scipy.special import h1vp, hankel1, jv, jvp


def plate_reflectance(frequencies, thickness, along, normal, sine):
    """Of a plate in vacuum, for E in the plane of incidence. ε is along the plate and across it."""
    k = 2 * np.pi * np.asarray(frequencies) / C0
    inside = np.sqrt(along * (1 - sine**2 / normal) + 0j)
    outside = np.sqrt(1 - sine**2)
    face = (outside - inside / along) / (outside + inside / along)
    turn = np.exp(2j * k * inside * thickness)
    return abs(face * (1 - turn) / (1 - face**2 * turn)) ** 2


def rod_extinction(frequency, radius, xx, yy, orders=8, points=96):
    """The extinction width of a round rod in vacuum, for Hz and a wave along x.

    Inside, the field is a sum of the crystal's plane waves, with weights exp(imθ) on their
    directions θ. Hz and the tangential E are matched to Hankel functions, order by order.
    """
    size = 2 * np.pi * frequency / C0 * radius
    m = np.arange(-orders, orders + 1)
    theta = 2 * np.pi * np.arange(points) / points
    phi = theta[:, None]
    number = size / np.sqrt(np.cos(theta) ** 2 / yy + np.sin(theta) ** 2 / xx + 0j)
    h = np.exp(1j * number * np.cos(theta - phi))
    slant = np.cos(phi) * np.cos(theta) / yy + np.sin(phi) * np.sin(theta) / xx
    e = 1j * number / size * slant * h
    basis = np.exp(1j * np.outer(theta, m))
    h, e = (basis.conj().T @ field @ basis / points**2 for field in (h, e))
    incident = 1j**m
    system = np.block([[h, -np.diag(hankel1(m, size))], [e, -np.diag(h1vp(m, size))]])
    given = np.concatenate([incident * jv(m, size), incident * jvp(m, size)])
    scattered = np.linalg.solve(system, given)[len(m) :]
    return -4 * radius / size * (scattered / incident).sum().real
