"""NumPy arrays in the place of files: the bytes of the file that each stands for."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .units import Quantity, number_text

GRIDS = ("voxels", "design")
TABLES = ("material", "source", "polygon")
COLUMN_NAMES = {"m": "wavelength", "Hz": "frequency", "s": "time"}


def array_file(subject: str, value: Any, has_unit_key: bool) -> tuple[str, bytes]:
    """The extension and the contents of the file for one of GRIDS or TABLES."""
    if subject == "design" and np.ndim(value) != 2:
        raise InputError(
            f"a design is flat, and takes an array [x, y], not one of {np.shape(value)}"
        )
    if subject in GRIDS:
        stream = io.BytesIO()
        np.save(stream, _numeric(value, "biuf"))
        return ".npy", stream.getvalue()
    columns = _columns(value)
    if subject == "material":
        names, columns = _material_columns(columns, has_unit_key)
    else:
        names = _pair_names(subject, columns, has_unit_key)
    numbers = [_numeric(c.number if isinstance(c, Quantity) else c, "iuf") for c in columns]
    lines = (",".join(map(number_text, row)) for row in zip(*numbers))
    return ".csv", "\n".join([",".join(names), *lines, ""]).encode()


def _numeric(value: Any, kinds: str) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype.kind not in kinds:
        raise InputError(f"the array must hold real numbers, not {array.dtype}")
    if np.any(getattr(value, "mask", False)) or not np.isfinite(array).all():
        raise InputError("the array holds NaN, infinite or masked values")
    return array


def _columns(value: Any) -> list[Any]:
    """A tuple lists the columns, and anything else the rows."""
    if isinstance(value, tuple):
        columns = [_joined(column) for column in value]
    elif np.ndim(value) != 2:
        raise InputError("give a tuple of columns, or an array with a row for each point")
    elif isinstance(value, list):
        columns = [_joined(column) for column in zip(*value)]
    else:
        table = value if isinstance(value, Quantity) else np.asanyarray(value)
        columns = [table[:, k] for k in range(np.shape(table)[1])]
    shapes = [np.shape(column) for column in columns]
    if len(set(shapes)) != 1 or len(shapes[0]) != 1:
        raise InputError(f"the columns must be lists of one length, but have the shapes {shapes}")
    return columns


def _joined(column: Any) -> Any:
    """A list of quantities as one quantity."""
    if isinstance(column, list | tuple) and column and isinstance(column[0], Quantity):
        unit = Quantity(1, column[0].unit)
        return [(0 * unit + item).number for item in column] * unit
    return column


def _heading(name: str, column: Any, plain_unit: str) -> str:
    unit = column.unit.symbol if isinstance(column, Quantity) else plain_unit
    return f"{name} ({unit})" if unit else name


def _material_columns(columns: list[Any], has_unit_key: bool) -> tuple[list[str], list[Any]]:
    if len(columns) not in (2, 3):
        raise InputError(f"it takes the columns wavelength, n and k, not {len(columns)} columns")
    first, *indices = columns
    if any(isinstance(column, Quantity) for column in indices):
        raise InputError("n and k have no unit; give (wavelength * nm, n, k)")
    if len(indices) == 1 and np.iscomplexobj(indices[0]):
        indices = [np.real(indices[0]), np.imag(indices[0])]
    if np.iscomplexobj(first) and not np.imag(first).any():
        first = np.real(first)
    if isinstance(first, Quantity):
        name = "energy" if first.unit.symbol == "eV" else COLUMN_NAMES.get(first.unit.base, "x")
        heading = _heading(name, first, "")
    else:
        heading = "x" if has_unit_key else "wavelength (m)"
    return [heading, *"nk"[: len(indices)]], [first, *indices]


def _pair_names(subject: str, columns: list[Any], has_unit_key: bool) -> list[str]:
    names = ("time", "value") if subject == "source" else ("x", "y")
    if len(columns) != 2:
        raise InputError(f"it takes the two columns {' and '.join(names)}, not {len(columns)}")
    length = "" if has_unit_key else "m"
    units = ("s", "") if subject == "source" else (length, length)
    return [_heading(*column) for column in zip(names, columns, units)]
