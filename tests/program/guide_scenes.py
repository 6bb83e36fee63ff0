"""Small scenes with guides, ports and mode solvers. Lengths are in µm, unless a unit is given."""

import numpy as np

OXIDE, CORE = 1.45, 3.0


def section(title, **keys):
    lines = (f"{key.rstrip('_')} = {value}" for key, value in keys.items())
    return "\n".join([f"[{title}]", *lines, ""])


def um(*lengths):
    return ", ".join(f"{length:.9g}" for length in lengths) + " um"


def port(name, low, high, direction, **keys):
    corners = {"from_": um(*low), "to": um(*high)}
    return section(f"port {name}", type="mode", **corners, direction=direction, **keys)


def modes(low, high, **keys):
    return section("monitor m", type="modes", from_=um(*low), to=um(*high), **keys)


def domain(size, cell, **keys):
    """In oxide, with a material called `core`."""
    return (
        section("domain", size=um(*size), cell=f"{cell} nm", background="oxide", **keys)
        + section("material oxide", index=OXIDE)
        + section("material core", index=CORE)
    )


def block(name, low, high, material="core"):
    return section(f"shape {name}", type="box", from_=um(*low), to=um(*high), material=material)


def band(count=3, **keys):
    return section("ports", band="1.5, 1.6 um", count=count, **keys)


def step(polarization="tm", cell=40, pieces=((-9, 0, 0.2), (0, 9, 0.36)), ends=(-0.8, 0.8)):
    """In 2-D, pieces of a guide, as (from, to, width), between two ports."""
    scene = domain((ends[1] - ends[0] + 0.4, 2.4), cell, polarization=polarization, pml_cells=10)
    for n, (start, end, width) in enumerate(pieces):
        scene += block(f"piece{n}", (start, -width / 2), (end, width / 2))
    for name, x, direction in (("a", ends[0], "-x"), ("b", ends[1], "+x")):
        scene += port(name, (x, -1.2), (x, 1.2), direction)
    return scene + band()


def wire(shape=None, length=0.5, half=(0.8, 0.7), cell=50, rise=0, ports=("a", "b"), **keys):
    """In 3-D, a guide along x between two ports, whose middles differ by `rise` along y."""
    size = (length + 0.3, 2 * half[0] + rise, 2 * half[1])
    scene = domain(size, cell, pml_cells=6, **keys) + band()
    scene += shape or block("wire", (-9, -0.27, -0.16), (9, 0.27, 0.16))
    for name in ports:
        sign = 1 if name.startswith("b") else -1
        x, y = sign * length / 2, sign * rise / 2
        corners = (x, y - half[0], -half[1]), (x, y + half[0], half[1])
        family = "tm" if name.endswith("tm") else "te"
        scene += port(name, *corners, f"{'-+'[sign > 0]}x", polarization=family)
    return scene


def matrix(run, count=2):
    """The S-matrices of ports.csv, [frequency, out, in]."""
    table, numbers = run.table("ports"), range(1, count + 1)

    def entry(name):
        return table[f"{name}_abs"] * np.exp(1j * np.radians(table[f"{name}_phase_deg"]))

    return np.moveaxis([[entry(f"s{i}{j}") for j in numbers] for i in numbers], 2, 0)


def read_touchstone(path, count):
    """As `matrix`, and in its sign of the phase."""
    lines = (line.partition("!")[0] for line in path.read_text().splitlines())
    numbers = " ".join(line for line in lines if not line.startswith("#")).split()
    rows = np.array(numbers, dtype=float).reshape(-1, 1 + 2 * count**2)
    s = (rows[:, 1::2] * np.exp(-1j * np.radians(rows[:, 2::2]))).reshape(-1, count, count)
    return s.transpose(0, 2, 1) if count == 2 else s
