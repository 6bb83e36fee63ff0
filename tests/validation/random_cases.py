"""Random scenes with closed forms, for calibrate.py. Lengths are drawn in cells of 10 nm."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import exact
import numpy as np

CELL = 1e-8
Table = dict[str, np.ndarray]


@dataclass(frozen=True)
class RandomCase:
    text: str  # its one monitor is called `result`
    truth: Callable[[Table], Table]  # the exact columns for a table's rows


def section(title: str, **keys) -> str:
    return f"[{title}]\n" + "".join(f"{k} = {v}\n" for k, v in keys.items() if v is not None)


def lengths(*cells: float) -> str:
    return ", ".join(f"{10 * value:.9f}" for value in cells) + " nm"


def hertz(*frequencies: float) -> str:
    return ", ".join(f"{value:.12g} Hz" for value in frequencies)


def between(random, low: float, high: float) -> float:
    """Uniform in the logarithm."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def band_below(random, wavelength: float, widest: float = 2.5) -> tuple[float, float]:
    top = exact.C0 / (wavelength * CELL)
    return top / between(random, 1.15, widest), top


def grid_keys(random, cells_a_wavelength: float, graded_share: float) -> dict:
    if random.random() < graded_share:
        return {"grid": "graded", "resolution": f"{cells_a_wavelength:.3f}"}
    return {"cell": lengths(1)}


def lit(random, band, monitor: str, count=None, **source) -> str:
    count = count or random.choice([1, 3, 11, 21, 41, 101])
    return section("source light", type="plane", band=hertz(*band), **source) + section(
        "monitor result", type=monitor, count=count
    )


def drude(plasma: float, gamma: float, epsilon: float):
    keys = {"epsilon": epsilon, "drude": hertz(plasma, gamma)}
    return keys, partial(exact.drude_epsilon, plasma_frequency=plasma, gamma=gamma, epsilon=epsilon)


def dielectric(epsilon: float):
    return {"epsilon": epsilon}, lambda _: epsilon


def layers(random, most: int) -> RandomCase:
    """Dielectric layers, and now and then a metal film."""
    epsilons = [between(random, 1.5, 13) for _ in range(random.integers(min(most, 2), most + 1))]
    resolution = between(random, 10, 40)
    wavelength = resolution * np.sqrt(max(epsilons))
    band = band_below(random, wavelength)
    films = [
        (*dielectric(e), between(random, 0.1, 2.5 / np.sqrt(most)) * wavelength / np.sqrt(e))
        for e in epsilons
    ]
    if random.random() < 0.2:
        plasma = exact.C0 / (2 * np.pi * CELL * between(random, 1.5, 4))
        metal = drude(plasma, between(random, 0.01, 0.2) * band[1], random.uniform(1, 5))
        films[random.integers(len(films))] = (*metal, between(random, 2, 8))
    return stacked(random, films, resolution, band)


def narrow_filter(random) -> RandomCase:
    """A cavity between two mirrors of quarter waves, whose line may be narrower than its shift."""
    high, low = random.uniform(5, 12), random.uniform(1.5, 2.5)
    resolution = between(random, 12, 40)
    wavelength = resolution * np.sqrt(high)
    middle = exact.C0 / (wavelength * CELL) / 1.06
    mirror = [(*dielectric(e), 1.06 * wavelength / 4 / np.sqrt(e)) for e in (high, low)]
    mirror *= random.integers(2, 4)
    band = 0.94 * middle, 1.06 * middle
    return stacked(random, mirror + mirror[::-1], resolution, band, count=101)


def stacked(random, films, resolution: float, band, count=None) -> RandomCase:
    """Each film is its material's keys, its ε as a function of frequency, and its thickness."""
    total = sum(film[2] for film in films)
    size = lengths(np.ceil(total) + random.integers(24, 50), random.integers(1, 7))
    keys = grid_keys(random, resolution, 0.25)
    text = section("domain", size=size, boundary_y="periodic", **keys)
    at = random.uniform(-1, 1) - total / 2
    for k, (material, _, width) in enumerate(films):
        place = {"center": lengths(at + width / 2, 0), "size": lengths(width, 1000)}
        text += section(f"material m{k}", **material)
        text += section(f"shape s{k}", type="rectangle", material=f"m{k}", **place)
        at += width

    def truth(table):
        f = table["frequency_hz"]
        return dict(zip("rt", exact.layers_power(f, [(e(f), w * CELL) for _, e, w in films])))

    return RandomCase(text + lit(random, band, "transmission", count), truth)


def scatterer(random, kind: str, largest: float):
    """A radius, the shortest wavelength, the cells in it within the material, and the material."""
    if kind == "conductor":
        wavelength = between(random, 10, 60)
        return between(random, 4, largest), wavelength, wavelength, None, lambda _: None
    if kind == "drude":
        radius, epsilon = between(random, 4, 0.8 * largest), random.uniform(1, 4)
        wavelength = radius * between(random, 5, 10)
        top = exact.C0 / (wavelength * CELL)
        plasma = top * np.sqrt(epsilon + 1) * random.uniform(0.7, 1.3)
        return radius, wavelength, 20, *drude(plasma, between(random, 0.04, 0.2) * top, epsilon)
    index, resolution = between(random, 1.3, 3.5), between(random, 10, 40)
    return between(random, 4, largest), index * resolution, resolution, *dielectric(index**2)


def body(shape: str, material: dict | None, radius: float, center) -> str:
    keys = {"type": shape, "radius": lengths(radius), "center": lengths(*center)}
    if material is None:
        return section("shape body", material="pec", **keys)
    return section("material body", **material) + section("shape body", material="body", **keys)


def rod(random, kind: str, polarization: str | None = None, smoothing=None) -> RandomCase:
    polarization = polarization or random.choice(["tm", "te"])
    radius, wavelength, resolution, material, epsilon = scatterer(random, kind, 18)
    side = np.ceil(2 * radius) + random.integers(16, 26)
    size = lengths(side, side + random.choice([0, 0, 0, 1, 4]))
    keys = grid_keys(random, resolution, 0.15)
    if "grid" in keys:
        size = lengths(*2 * [2 * radius + 16 * wavelength / resolution])
    text = section("domain", size=size, polarization=polarization, smoothing=smoothing, **keys)
    text += body("circle", material, radius, random.uniform(-1, 1, 2))
    text += section("run", max_time=f"{400 * wavelength * CELL / exact.C0} s")
    angle = random.choice([0, random.uniform(0, 90)])

    def truth(table):
        f = table["frequency_hz"]
        widths = exact.rod_widths(f, radius * CELL, epsilon(f), polarization)
        return dict(zip(["scattering", "extinction"], widths))

    return RandomCase(
        text + lit(random, band_below(random, wavelength), "scattering", angle=angle), truth
    )


def sphere(random) -> RandomCase:
    kind = random.choice(["dielectric", "dielectric", "conductor", "drude"])
    radius, wavelength, _, material, epsilon = scatterer(random, kind, 9)
    side = np.ceil(2 * radius) + random.integers(13, 16)
    keys = {"cell": lengths(1), "symmetry": "auto", "pml_cells": 8}
    text = section("domain", size=lengths(side, side, side), **keys)
    text += body("sphere", material, radius, [random.uniform(-0.5, 0.5), 0, 0])
    text += section("run", max_time=f"{60 * wavelength * CELL / exact.C0} s")

    def truth(table):
        rows = [exact.sphere_sections(f, radius * CELL, epsilon(f)) for f in table["frequency_hz"]]
        return dict(zip(["scattering", "extinction"], np.transpose(rows)))

    band = band_below(random, wavelength)[1]
    return RandomCase(
        text + lit(random, (band / random.uniform(1.7, 2.5), band), "scattering"), truth
    )


def strips(random) -> RandomCase:
    """A grating of thin metal, whose edges make the error of the first order."""
    period = random.integers(12, 50)
    wavelength = period * between(random, 1.1, 3)
    keys = grid_keys(random, wavelength, 0.7)
    size = lengths(3 * period + random.integers(10, 20), period)
    text = section("domain", size=size, boundary_y="periodic", polarization="te", **keys)
    place = {"center": lengths(*random.uniform(-1, 1, 2)), "size": lengths(1e-3, period / 2)}
    text += section("shape strip", type="rectangle", material="pec", **place)
    return RandomCase(
        text + lit(random, band_below(random, wavelength), "transmission"),
        lambda table: {"r": exact.strip_grating_reflectance(table["frequency_hz"], period * CELL)},
    )


def wire(random) -> RandomCase:
    """The spectrum of a probe near a line current."""
    epsilon, resolution = between(random, 1, 9), between(random, 10, 30)
    band = band_below(random, resolution * np.sqrt(epsilon))
    reach = resolution * random.uniform(0.5, 2.5)
    source = np.array(around(random, 0.5 * reach, 0.5 * reach)[0])
    probe = random.uniform(-1, 1, 2) - source
    side = np.ceil(reach) + random.integers(12, 20)
    text = section("domain", size=lengths(side, side), cell=lengths(1), background="fill")
    text += section("material fill", epsilon=epsilon)
    text += section("source wire", type="point", position=lengths(*source), band=hertz(*band))
    count = random.choice([1, 3, 11, 41])
    text += section("monitor result", type="probe", position=lengths(*probe), count=count)

    def truth(table):
        distance = np.hypot(*probe - source) * CELL
        field = exact.electric_wire(table["frequency_hz"], distance, epsilon)
        turn = np.angle(field * np.exp(-1j * np.radians(table["ez_phase_deg"])), deg=True)
        return {"ez_abs": abs(field), "ez_phase_deg": table["ez_phase_deg"] + turn}

    return RandomCase(text, truth)


def around(random, low: float, high: float) -> list[tuple[float, float]]:
    """Two points, at distances in that range from the origin."""
    points = [random.uniform(low, high) * np.exp(2j * np.pi * random.random()) for _ in range(2)]
    return [(point.real, point.imag) for point in points]


def rung(band, points, periods: float) -> str:
    """A source at the first point, and a resonance monitor at the second."""
    source, monitor = (lengths(*point) for point in points)
    return (
        section("source kick", type="point", position=source, band=hertz(*band))
        + section("monitor result", type="resonance", position=monitor)
        + section("run", time=f"{periods / band[0]} s")
    )


def nearest(candidates, wanted):
    candidates = np.asarray(candidates)
    return candidates[np.argmin(abs(candidates - wanted))] if candidates.size else np.nan


def nearest_each(candidates, values):
    return np.array([nearest(candidates, value) for value in values])


def ring(random) -> RandomCase:
    polarization, index = random.choice(["tm", "te"]), random.uniform(2.2, 3.5)
    resolution = between(random, 10, 22)
    outer = resolution * random.uniform(1.2, 1.8)
    inner = outer * random.uniform(0.35, 0.7)
    center = random.uniform(-0.5, 0.5, 2)
    side = np.ceil(2 * outer + 0.7 * index * resolution)
    text = section("domain", size=lengths(side, side), cell=lengths(1), polarization=polarization)
    radii = {"inner_radius": lengths(inner), "outer_radius": lengths(outer)}
    text += section("material ring", index=index)
    text += section("shape ring", type="ring", material="ring", center=lengths(*center), **radii)
    top = exact.C0 / (index * resolution * CELL)
    band = top / random.uniform(1.3, 1.6), top

    def mode(guess):
        found = []
        for m in range(16):
            try:
                with np.errstate(all="ignore"):
                    sizes = inner * CELL, outer * CELL
                    found.append(exact.ring_resonance(m, index, *sizes, guess, polarization))
            except RuntimeError:
                continue
        found = [f for f in found if f.imag < 0 and abs(np.log(f.imag / guess.imag)) < 1]
        return nearest(found, guess) + 0j

    def truth(table):
        modes = np.array(
            [mode(f * (1 - 0.5j / q)) for f, q in zip(table["frequency_hz"], table["q"])]
        )
        return {"frequency_hz": modes.real, "q": -modes.real / (2 * modes.imag)}

    width = outer - inner
    points = around(random, inner + 0.3 * width, outer - 0.3 * width)
    return RandomCase(text + rung(band, points, 120), truth)


def cavity(random) -> RandomCase:
    """A round or a turned rectangular hole in a conductor, filled with a dielectric."""
    polarization, index = random.choice(["tm", "te"]), random.choice([1, random.uniform(1, 2)])
    radius = between(random, 5, 20)
    keys = {"type": "circle", "radius": lengths(radius)}
    modes = exact.round_cavity_frequencies(radius * CELL, polarization)
    if random.random() < 0.4:
        sides = radius * random.uniform(1.2, 1.9, 2)
        angle = random.choice([0, random.uniform(0, 90)])
        keys = {"type": "rectangle", "size": lengths(*sides), "angle": angle}
        orders = np.arange(int(polarization == "tm"), 12)
        modes = exact.box_frequency(*sides * CELL, *np.meshgrid(orders, orders)).ravel()
    side = np.ceil(2.8 * radius) + random.integers(4, 8)
    domain = {"cell": lengths(1), "polarization": polarization, "boundary": "pec"}
    text = section("domain", size=lengths(side, side), background="pec", **domain)
    text += section("material fill", index=index)
    text += section(
        "shape hole", material="fill", center=lengths(*random.uniform(-1, 1, 2)), **keys
    )
    band = band_below(random, index * max(radius * between(random, 0.9, 1.7), 10), 2)

    def truth(table):
        return {"frequency_hz": nearest_each(modes / index, table["frequency_hz"])}

    points = around(random, 0.15 * radius, 0.4 * radius)
    return RandomCase(text + rung(band, points, 150), truth)


def corner(random) -> RandomCase:
    """An L-shaped cavity, whose field is singular at the inner corner."""
    polarization, arm = random.choice(["tm", "te"]), between(random, 9, 24)
    center, side = random.uniform(-1, 1, 2), np.ceil(2 * arm) + random.integers(6, 10)
    domain = {"cell": lengths(1), "polarization": polarization, "boundary": "pec"}
    text = section("domain", size=lengths(side, side), background="pec", **domain)
    for name, material, at, size in ("hole", "vacuum", 0, 2 * arm), ("block", "pec", arm, 2 * arm):
        place = {"center": lengths(*center + at), "size": lengths(size, size)}
        text += section(f"shape {name}", type="rectangle", material=material, **place)
    modes = exact.l_cavity_frequencies(arm * CELL, polarization)
    points = center + arm * random.uniform([0.2, -0.8], [0.8, -0.2], (2, 2))
    return RandomCase(
        text + rung((0.8 * modes[0], 1.02 * modes[-1]), points, 80),
        lambda table: {"frequency_hz": nearest_each(modes, table["frequency_hz"])},
    )


FAMILIES = {
    "slab": partial(layers, most=1),
    "stack": partial(layers, most=7),
    "filter": narrow_filter,
    "wire": wire,
    "rod_tm": partial(rod, kind="dielectric", polarization="tm"),
    "rod_te": partial(rod, kind="dielectric", polarization="te"),
    "rod_drude": partial(rod, kind="drude"),
    "rod_conductor": partial(rod, kind="conductor"),
    "rod_diagonal": partial(rod, kind="dielectric", polarization="te", smoothing="diagonal"),
    "strips": strips,
    "ring": ring,
    "cavity": cavity,
    "corner": corner,
    "sphere": sphere,
}


def random_case(family: str, seed: int) -> RandomCase:
    return FAMILIES[family](np.random.default_rng([seed, *family.encode()]))
