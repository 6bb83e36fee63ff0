"""Closed forms for a plane wave that comes down on flat layers, and for objects over them."""

import exact
import numpy as np
from scipy.constants import c
from scipy.special import h1vp, hankel1, jv, jvp


def profile(frequency, angle, epsilons, faces, polarization, heights, wall=None):
    """The field across the plane of incidence: E for "s", and H for "p".

    `epsilons` go down from the medium that the wave comes from, and `faces` are the heights
    between them. The incoming wave is 1 at the height 0, at `angle` degrees from the normal. A
    `wall`, "pec" or "pmc", lies at one more face.
    """
    epsilons = np.array(epsilons, complex)
    k = 2 * np.pi * frequency / c
    normal = k * np.sqrt(epsilons - epsilons[0].real * np.sin(np.radians(angle)) ** 2)
    admittance = normal / (epsilons if polarization == "p" else 1)
    # The field, and its slope over -i (over -iε for "p"), at the lowest face.
    if wall:
        state = (0, 1) if (wall == "pec") == (polarization == "s") else (1, 0)
    else:
        state = (1, admittance[-1])

    def carried(layer, way):
        cosine, sine = np.cos(normal[layer] * way), np.sin(normal[layer] * way)
        return (
            state[0] * cosine - 1j * state[1] * sine / admittance[layer],
            state[1] * cosine - 1j * state[0] * sine * admittance[layer],
        )

    field = np.exp(-1j * normal[-1] * np.minimum(heights - faces[-1], 0)) * (wall is None)
    for layer in reversed(range(len(faces))):
        field = np.where(heights >= faces[layer], carried(layer, heights - faces[layer])[0], field)
        if layer > 0:
            state = carried(layer, faces[layer - 1] - faces[layer])
    return field / ((state[0] + state[1] / admittance[0]) / 2 * np.exp(1j * normal[0] * faces[0]))


def rod_over_mirror(frequency, angle, radius, height, epsilon, polarization, orders=8):
    """The scattering and absorption widths of a rod over a perfect conductor, by its image."""
    k, n, index = 2 * np.pi * frequency / c, np.arange(-orders, orders + 1), np.sqrt(epsilon + 0j)
    x, ratio, sign = k * radius, *((index, -1) if polarization == "tm" else (1 / index, 1))
    inside = ratio * jvp(n, index * x) / jv(n, index * x)
    response = -(jvp(n, x) - inside * jv(n, x)) / (h1vp(n, x) - inside * hankel1(n, x))
    down = np.radians(angle - 90)
    lit = sum(
        factor * np.exp(1j * k * height * np.sin(way)) * 1j**n * np.exp(-1j * n * way)
        for factor, way in ((1, down), (sign, -down))
    )
    # The image of order m has the order -m, and Graf's theorem moves it to the rod.
    apart = -n[None, :] - n[:, None]
    image = sign * (-1.0) ** n[None, :] * hankel1(apart, 2 * k * height) * 1j**apart
    sent = np.linalg.solve(np.eye(len(n)) - response[:, None] * image, response * lit)
    absorbed = -4 / k * np.sum((sent * np.conj(sent / response)).real + abs(sent) ** 2)
    ways = (np.arange(360) + 0.5) * np.pi / 360
    far = sum(
        factor
        * np.exp(-1j * k * height * np.sin(way))
        * (np.exp(1j * np.outer(way - np.pi / 2, n)) @ sent)
        for factor, way in ((1, ways), (sign, -ways))
    )
    return 2 / k * np.mean(abs(far) ** 2), absorbed


def angular_functions(cosine, count):
    """Mie's π and τ of the orders from 1, as [order, angle]."""
    pi = [0 * cosine, 0 * cosine + 1]
    for n in range(2, count + 1):
        pi.append(((2 * n - 1) * cosine * pi[-1] - n * pi[-2]) / (n - 1))
    pi, n = np.array(pi), np.arange(1, count + 1)[:, None]
    return pi[1:], n * cosine * pi[1:] - (n + 1) * pi[:-1]


def sphere_over_substrate(frequency, radius, height, epsilon, above, below):
    """The scattering and absorption cross-sections of a sphere that is lit from straight above.

    Each of its multipoles is a sum of plane waves, which the substrate sends back to it (Bobbert
    and Vlieger, Physica A 137, 209, 1986). `height` is that of its centre.
    """
    k, ratio = 2 * np.pi * frequency / c * np.sqrt(above), below / above
    n, *responses = exact.sphere_orders(k * radius, epsilon / above)
    count, mie = len(n), np.concatenate(responses)
    # The cosine of the waves' angle runs from 1 to 0, and then up the imaginary axis.
    nodes, weights = np.polynomial.legendre.leggauss(400)
    nodes, reach = (nodes + 1) / 2, (2 * count + 20) / (k * height)
    cosine = np.concatenate([nodes, 1j * reach * nodes**2])
    weights = np.concatenate([weights / 2, -1j * reach * nodes * weights])
    weights = weights * np.exp(2j * k * height * cosine)
    inner = np.sqrt(ratio - 1 + (cosine**2).real + 0j)
    sent, met = angular_functions(cosine, count), angular_functions(-cosine, count)
    echo = 0
    for reflection, order in (
        ((cosine - inner) / (cosine + inner), 1),
        ((ratio * cosine - inner) / (ratio * cosine + inner), -1),
    ):
        echo -= (np.vstack(met[::order]) * reflection * weights) @ np.vstack(sent[::order]).T
    size, terms = np.tile(n * (n + 1), 2), np.tile(2 * n + 1, 2)
    echo *= np.outer(1 / size, terms / size)
    back = (1 - np.sqrt(ratio)) / (1 + np.sqrt(ratio)) * np.exp(2j * k * height) * (-1.0) ** n
    lit = np.concatenate([1 - back, 1 + back])
    scale = np.sqrt(abs(mie))  # balances the equations
    system = np.eye(2 * count) - scale[:, None] * echo * mie / scale
    field = np.linalg.solve(system, scale * lit) / scale
    absorbed = terms @ (abs(field) ** 2 * (mie.real - abs(mie) ** 2))
    extinguished = terms @ (mie * field * np.conj(lit)).real
    return 2 * np.pi / k**2 * np.array([extinguished - absorbed, absorbed])
