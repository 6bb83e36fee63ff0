"""The camera of a picture in perspective with no overlay, as the manual describes it."""

from itertools import product

import numpy as np

BACKDROP = (6, 7, 11)


class Pinhole:
    """Its eye stands two diagonals from the domain's middle, and the domain fills the picture."""

    def __init__(self, low, high, size, azimuth=-60, elevation=25, zoom=1):
        low, high, self.size = np.array(low), np.array(high), size
        turn, rise = np.radians([azimuth, elevation])
        back = np.array([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)])
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        self.axes = np.array([right, np.cross(right, back), -back])
        self.eye = (low + high) / 2 + 2 * np.linalg.norm(high - low) * back
        self.focal, self.middle = 1, np.zeros(2)
        corners = np.array([self.spot(corner) for corner in product(*zip(low, high))])
        least, most = corners.min(axis=0), corners.max(axis=0)
        unit = max(min(size[0] / 900, size[1] / 720), min(0.75, size[0] / 420, size[1] / 260))
        fit = min((np.array(size) - 20 * unit) / (most - least))
        self.focal, self.middle = fit * zoom, (size - fit * (least + most)) / 2

    def spot(self, point):
        """In pixels from the top left corner."""
        across, down, depth = self.axes @ (np.array(point) - self.eye)
        return self.middle + self.focal * np.array([across, down]) / depth

    def rays(self):
        """Unit vectors through the pixels' middles, [row][column][axis]."""
        x, y = np.meshgrid(*(np.arange(n) + 0.5 - m for n, m in zip(self.size, self.middle)))
        ways = np.stack([x, y, np.full_like(x, self.focal)], axis=-1) @ self.axes
        return ways / np.linalg.norm(ways, axis=-1, keepdims=True)

    def sphere(self, center, radius):
        """Which pixels see it."""
        return np.linalg.norm(np.cross(self.rays(), np.array(center) - self.eye), axis=-1) < radius

    def box(self, low, high, turn=np.eye(3)):  # noqa: B008
        """The same for a box that is then turned about the origin by a matrix."""
        ends = [(np.array(end) - self.eye @ turn) / (self.rays() @ turn) for end in (low, high)]
        return np.minimum(*ends).max(axis=-1) <= np.maximum(*ends).min(axis=-1)


def covered(picture):
    return abs(picture - BACKDROP).max(axis=-1) > 30


def disc_of(mask):
    """The middle and the radius of a round mask."""
    rows, columns = np.nonzero(mask)
    if len(rows) == 0:
        return np.zeros(3)
    return np.array([columns.mean(), rows.mean(), np.sqrt(len(rows) / np.pi)])
