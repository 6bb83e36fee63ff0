"""Writes configs/horn.stl: a pyramidal horn on a closed piece of WR-90 guide, in mm.

The axis is x, and the flare begins at x = 0. Usage: python3 write_horn.py horn.stl
"""

import struct
import sys
from pathlib import Path

GUIDE, APERTURE = (22.86, 10.16), (76.2, 58.42)  # inner widths along y and z
FEED, FLARE, WALL = 30.48, 76.2, 2.54

Point = tuple[float, float, float]


def rectangle(x: float, widths: tuple[float, float], wall: float) -> list[Point]:
    y, z = (width / 2 + wall for width in widths)
    return [(x, -y, -z), (x, y, -z), (x, y, z), (x, -y, z)]


def triangles() -> list[tuple[Point, Point, Point]]:
    """The surface runs forwards on the outside, over the rim, and back on the inside."""
    rings = [
        rectangle(-FEED - WALL, GUIDE, WALL),
        rectangle(0, GUIDE, WALL),
        rectangle(FLARE, APERTURE, WALL),
        rectangle(FLARE, APERTURE, 0),
        rectangle(0, GUIDE, 0),
        rectangle(-FEED, GUIDE, 0),
    ]
    quads = [rings[0][::-1], rings[-1]]
    for near, far in zip(rings, rings[1:]):
        quads += [[near[k - 1], near[k], far[k], far[k - 1]] for k in range(4)]
    return [triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]


def main() -> None:
    records = [struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles()]
    header = struct.pack("<80sI", b"A pyramidal horn, in mm", len(records))
    Path(sys.argv[1]).write_bytes(header + b"".join(records))


if __name__ == "__main__":
    main()
