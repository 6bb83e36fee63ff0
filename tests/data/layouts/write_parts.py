"""Draws configs/silicon_parts.gds, the layout of the photonic examples, with gdstk.

Layer 1/0 is the 220 nm of silicon, and 2/0 an etch 70 nm deep. Lengths are in µm.
"""

from datetime import datetime
from pathlib import Path

import gdstk
import numpy as np

WIDTH = 0.5
SILICON, SHALLOW_ETCH = 1, 2


def guide(*corners):
    """Leads through these points, with a cosine bend between two at different y."""
    points = [corners[0]]
    for (x0, y0), (x1, y1) in zip(corners, corners[1:]):
        shares = np.linspace(0, 1, 2 if y0 == y1 else 81)[1:]
        points += zip(x0 + (x1 - x0) * shares, y0 + (y1 - y0) * (1 - np.cos(np.pi * shares)) / 2)
    return gdstk.FlexPath(points, WIDTH, layer=SILICON, tolerance=1e-3)


def taper(start, end, y, first_width, last_width):
    halves = [(start, -first_width), (end, -last_width), (end, last_width), (start, first_width)]
    return gdstk.Polygon([(x, y + half / 2) for x, half in halves], layer=SILICON)


def mirrored_pair(cell, half):
    cell.add(gdstk.Reference(half), gdstk.Reference(half, x_reflection=True))


def add_coupler(library):
    near, far = (WIDTH + 0.15) / 2, 1.05
    arm = library.new_cell("coupler_arm")
    arm.add(guide((-10, far), (-9, far), (-5, near), (5, near), (9, far), (10, far)))
    mirrored_pair(library.new_cell("coupler"), arm)


def add_splitter(library):
    output = library.new_cell("splitter_output")
    output.add(taper(1.7, 2.8, 0.52, 0.84, WIDTH))
    output.add(guide((2.8, 0.52), (5.0, 0.95), (5.6, 0.95)))
    cell = library.new_cell("splitter")
    cell.add(guide((-3.6, 0), (-2.8, 0)), taper(-2.8, -1.7, 0, WIDTH, 0.84))
    cell.add(gdstk.rectangle((-1.7, -1), (1.7, 1), layer=SILICON))
    mirrored_pair(cell, output)


def add_grating(library):
    """Its lines are ellipses with one focus at the guide, for a fibre 10° off the normal."""
    period, eccentricity, half_angle = 0.635, 1.444 * np.sin(np.radians(10)) / 2.69, np.radians(17)

    def arc(distance, widest):
        angles = np.linspace(-widest, widest, 41)
        radii = distance * (1 - eccentricity) / (1 - eccentricity * np.cos(angles))
        return list(zip(radii * np.cos(angles), radii * np.sin(angles)))

    cell = library.new_cell("grating")
    cell.add(guide((-2, 0), (1.5, 0)))
    cell.add(gdstk.Polygon([(0, 0), *arc(24, half_angle)], layer=SILICON))
    for start in 12 + period * np.arange(18):
        sides = arc(start, 1.05 * half_angle), arc(start + period / 2, 1.05 * half_angle)
        cell.add(gdstk.Polygon(sides[0] + sides[1][::-1], layer=SHALLOW_ETCH))


if __name__ == "__main__":
    parts = gdstk.Library("silicon_parts")
    for add in (add_coupler, add_splitter, add_grating):
        add(parts)
    path = Path(__file__).parents[3] / "configs" / "silicon_parts.gds"
    parts.write_gds(path, max_points=1000, timestamp=datetime(2026, 1, 1))
