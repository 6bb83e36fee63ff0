"""Gives a monitor's columns and maps their dimensions, and joins the runs of a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .array import Array

ROW = "row"
SPEED_OF_LIGHT = 299792458.0
_PLACES_IN_A_SPECTRUM = ("mode", "order", "order_1", "order_2", "angle_deg", "theta_deg", "phi_deg")

Table = dict[str, Array]


def row_keys(table: Mapping[str, Array]) -> list[str]:
    """The columns that together say where a row is."""
    if "band" in table:
        return ["point", "band"]
    first = "time_s" if "time_s" in table else "frequency_hz"
    return [first, *(name for name in _PLACES_IN_A_SPECTRUM if name in table)]


def arrange(stored: Mapping[str, Array]) -> Table:
    """Names the rows' dimension and coordinates, and adds the maps' axes and complex columns."""
    keys = row_keys(stored)
    rows = keys[0] if len(keys) == 1 else ROW
    places = [*keys, "wavelength_m"] if keys[0] == "frequency_hz" else keys
    along_rows = {name: Array(stored[name], [rows], unit=stored[name].unit) for name in places}
    table = {}
    for name, array in stored.items():
        axes = {axis: array.coords[axis] for axis in array.dims[1:]}
        table[name] = Array(array, [rows, *axes], along_rows | axes, array.unit)
        table |= axes
    for name, size in list(table.items()):
        stem = name.removesuffix("_abs")
        if stem != name and f"{stem}_phase_deg" in table:
            phasors = size * np.exp(1j * np.radians(table[f"{stem}_phase_deg"]))
            table[stem] = Array(phasors, size.dims, size.coords, size.unit)
    return table


def _pad(arrays: Sequence[Array]) -> Any:
    """One array with a new first dimension, and NaN where a run has fewer values than others."""
    shape = np.max([array.shape for array in arrays], axis=0)
    padded = np.full((len(arrays), *shape), np.nan, arrays[0].dtype)
    for run, array in enumerate(arrays):
        padded[(run, *map(slice, array.shape))] = array
    return padded


def stack(tables: Sequence[Mapping[str, Array]], parameter: str, values: Array) -> Table:
    """The runs' tables along a first dimension. Coordinates that differ among them get it too."""
    names = dict.fromkeys(name for table in tables for name in table)
    leading = f"params.{parameter}" if parameter in (*names, ROW, *"xyz") else parameter
    stacked = {leading: Array(values, [leading], unit=values.unit)}
    for name in names:
        model = next(table[name] for table in tables if name in table)
        empty = Array(np.empty([0] * model.ndim, model.dtype), model.dims)
        arrays = [table.get(name, empty) for table in tables]
        dims, coords = _stack_coordinates(arrays, model, leading)
        stacked[name] = Array(_pad(arrays), dims, {leading: stacked[leading]} | coords, model.unit)
    return stacked


def _stack_coordinates(
    arrays: Sequence[Array], model: Array, leading: str
) -> tuple[list[str], Table]:
    # A map's axis is its own coordinate.
    models = model.coords or {model.dims[0]: model}
    by_name = {
        name: [array.coords.get(name, array if array.ndim == 1 else own[:0]) for array in arrays]
        for name, own in models.items()
    }
    differing = {
        models[name].dims[0]
        for name, runs in by_name.items()
        if not all(np.array_equal(run, runs[0]) for run in runs)
    }
    # A dimension without coordinates of its own cannot have their name.
    renamed = {dim: dim[0] if dim in ("x_m", "y_m", "z_m") else ROW for dim in differing}
    coords = {
        name: Array(_pad(by_name[name]), [leading, renamed[own.dims[0]]], unit=own.unit)
        if own.dims[0] in differing
        else Array(own, own.dims, unit=own.unit)
        for name, own in models.items()
    }
    return [leading, *(renamed.get(dim, dim) for dim in model.dims)], coords


def unstack(table: Mapping[str, Array]) -> Table:
    """The table with a dimension for each key in place of its rows, and NaN where it has no row.

    It stays as it is if rows repeat, or if they would fill less than an eighth of the result.
    """
    keys = row_keys({name: array for name, array in table.items() if ROW in array.dims})
    if len(keys) == 1:
        return dict(table)
    present = np.nonzero(~np.isnan(table[keys[0]]))
    levels, indices = zip(*(np.unique(table[key][present], return_inverse=True) for key in keys))
    where = (*present[:-1], *indices)
    shape = (*table[keys[0]].shape[:-1], *map(len, levels))
    count = len(indices[0])
    if not 0 < np.prod(shape) <= 8 * count or len(set(zip(*where))) < count:
        return dict(table)
    axes = {key: Array(level, [key], unit=table[key].unit) for key, level in zip(keys, levels)}
    if "frequency_hz" in axes:
        axes["wavelength_m"] = Array(SPEED_OF_LIGHT / levels[0], [keys[0]], unit="m")
    spread = dict(table) | axes
    for name, array in table.items():
        if ROW in array.dims and name not in axes:
            at = array.dims.index(ROW)
            values = np.full((*shape, *array.shape[at + 1 :]), np.nan, array.dtype)
            values[where] = array[present]
            kept = {key: along for key, along in array.coords.items() if ROW not in along.dims}
            dims = [*array.dims[:at], *keys, *array.dims[at + 1 :]]
            spread[name] = Array(values, dims, kept | axes, array.unit)
    return spread
