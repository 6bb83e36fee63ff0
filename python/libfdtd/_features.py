"""A penalty on solid or void features that are narrower than a design's `feature`.

The middle of a feature is where the filtered density ρ is flat. With a conic filter of radius R, it
reaches 3/4 there, or falls to 1/4, only if the feature is R wide (Zhou and others, Comput. Methods
Appl. Mech. Engrg. 293, 266, 2015). The penalty is the mean of

    exp(-FLATNESS R² |∇ρ|²) (s min(ρ - 3/4, 0)² + (1 - s) max(ρ - 1/4, 0)²)

where s is 1 in the solid and 0 in the void.
"""

from typing import Any

import numpy as np
import scipy.sparse

from ._differences import Floats
from .array import Array

FLATNESS = 16
SHARPNESS = 32  # of s


def _slope_matrix(places: Floats, radius: float) -> Any:
    """Central differences times the radius, which are one-sided at the ends."""
    count = len(places)
    rows = np.arange(count)
    above, below = np.minimum(rows + 1, count - 1), np.maximum(rows - 1, 0)
    weights = radius / np.where(above > below, places[above] - places[below], 1)
    entries = np.r_[weights, -weights], (np.r_[rows, rows], np.r_[above, below])
    return scipy.sparse.csr_matrix(entries, shape=(count, count))


def feature_penalty(filtered: Array, feature: float) -> tuple[float, Floats]:
    """The penalty, and its derivatives by the filtered densities."""
    along_x, along_y = (
        _slope_matrix(np.asarray(filtered.coords[d]), feature) for d in filtered.dims
    )
    level = np.asarray(filtered)
    slope_x, slope_y = along_x @ level, level @ along_y.T
    flat = np.exp(-FLATNESS * (slope_x**2 + slope_y**2))
    solid = (1 + np.tanh(SHARPNESS * (level - 0.5))) / 2
    lack, excess = np.minimum(level - 0.75, 0), np.maximum(level - 0.25, 0)
    terms = flat * (solid * lack**2 + (1 - solid) * excess**2)
    by_solid = 2 * SHARPNESS * solid * (1 - solid) * (lack**2 - excess**2)
    by_level = flat * (by_solid + 2 * solid * lack + 2 * (1 - solid) * excess)
    by_slopes = along_x.T @ (terms * slope_x) + (terms * slope_y) @ along_y
    return float(terms.mean()), (by_level - 2 * FLATNESS * by_slopes) / level.size
