"""A NumPy array that knows its dimensions, coordinates and unit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    import xarray

_UNITS_BY_ENDING = {"hz": "Hz", "m": "m", "s": "s", "deg": "°"}


class Array(np.ndarray[Any, np.dtype[Any]]):
    """Values in SI units. Indexing and arithmetic give plain NumPy arrays.

    `dims` names the dimensions, `coords` maps names to the coordinates along them, and `unit` is
    that of the values.
    """

    dims: tuple[str, ...] = ()
    coords: Mapping[str, Array] = {}
    unit: str = ""

    def __new__(
        cls,
        values: ArrayLike,
        dims: Sequence[str],
        coords: Mapping[str, Array] | None = None,
        unit: str = "",
    ) -> Array:
        array = np.asarray(values).view(cls)
        array.dims, array.coords, array.unit = tuple(dims), dict(coords or {}), unit
        return array

    def __getitem__(self, index: Any) -> Any:
        return np.asarray(self)[index]

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return np.asarray(array)[()]

    def __reduce_ex__(self, _: Any) -> Any:
        return Array, (np.asarray(self), self.dims, self.coords, self.unit)

    def __deepcopy__(self, _: Any) -> Array:
        return Array(np.array(self), self.dims, self.coords, self.unit)

    def __repr__(self) -> str:
        values = repr(np.asarray(self))
        sizes = ", ".join(f"{name}: {size}" for name, size in zip(self.dims, self.shape))
        return f"<Array ({sizes}){self.unit and ' in '}{self.unit}>\n{values}" if sizes else values

    def to_xarray(self) -> xarray.DataArray:
        """The same values as a DataArray, with the unit in the attribute `units`."""
        import xarray

        coords = {
            name: (along.dims, np.asarray(along), {"units": along.unit})
            for name, along in self.coords.items()
        }
        return xarray.DataArray(
            np.asarray(self), coords, self.dims or None, attrs={"units": self.unit}
        )


def coordinate(name: str, values: ArrayLike) -> Array:
    """The places along a dimension whose name ends in its unit, such as `x_m`."""
    return Array(values, [name], unit=_UNITS_BY_ENDING.get(name.rpartition("_")[2], ""))
