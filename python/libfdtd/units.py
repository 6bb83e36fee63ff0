"""Units: `220 * nm`, `(4, 3) * um`, `numpy.linspace(2, 3, 11) * GHz`. A plain number is in SI."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .errors import InputError

# fmt: off
__all__ = [
    "Quantity", "c0", "pm", "nm", "um", "mm", "cm", "m", "mil", "inch", "fs", "ps", "ns", "us",
    "ms", "s", "minute", "Hz", "kHz", "MHz", "GHz", "THz", "eV", "deg", "rad", "ohm", "kohm", "pH",
    "nH", "uH", "fF", "pF", "nF", "uF",
]
# fmt: on


@dataclass(frozen=True)
class Unit:
    """`size` times the SI unit `base`, under the symbol that a scenario uses."""

    symbol: str
    size: float
    base: str


UNITS: dict[str, Unit] = {}


class Quantity:
    """A number, or an array of them, with a unit. `float` and NumPy see its value in SI units.

    Sums and multiples keep the unit. Other products, quotients and powers are plain, in SI units.
    """

    # Makes `array * um` a Quantity.
    __array_priority__ = 1000

    def __init__(self, number: ArrayLike, unit: Unit) -> None:
        if np.iscomplexobj(number):
            raise InputError(f"a quantity in {unit.symbol} cannot be complex")
        self.number: Any = np.array(number, dtype=float)[()]
        self.unit = unit

    def to(self, unit: Quantity) -> Any:
        """The plain number in another unit of the same kind: `(0.22 * um).to(nm)` is 220."""
        return unit._number_of(self) / unit.number

    def _number_of(self, other: ArrayLike) -> Any:
        if not isinstance(other, Quantity):
            if self.unit.base == "rad" and np.any(other):
                raise InputError(f"the angle {other!r} needs a unit; multiply it by deg or rad")
            return np.asarray(other, dtype=float)[()] / self.unit.size
        if other.unit.base != self.unit.base:
            raise InputError(f"{other.unit.symbol} cannot be converted to {self.unit.symbol}")
        return other.number * (other.unit.size / self.unit.size)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.number * self.unit.size, dtype=dtype)

    def __float__(self) -> float:
        return float(self.number * self.unit.size)

    def __bool__(self) -> bool:
        return bool(self.number)

    def __add__(self, other: ArrayLike) -> Quantity:
        return Quantity(self.number + self._number_of(other), self.unit)

    __radd__ = __add__

    def __sub__(self, other: ArrayLike) -> Quantity:
        return Quantity(self.number - self._number_of(other), self.unit)

    def __rsub__(self, other: ArrayLike) -> Quantity:
        return -self + other

    def __neg__(self) -> Quantity:
        return Quantity(-self.number, self.unit)

    def __abs__(self) -> Quantity:
        return Quantity(abs(self.number), self.unit)

    @overload
    def __mul__(self, other: Quantity) -> Any: ...
    @overload
    def __mul__(self, other: ArrayLike) -> Quantity: ...
    def __mul__(self, other: ArrayLike) -> Any:
        if isinstance(other, Quantity):
            return np.asarray(self) * np.asarray(other)
        return Quantity(self.number * _plain(other), self.unit)

    def __rmul__(self, other: ArrayLike) -> Quantity:
        return Quantity(self.number * _plain(other), self.unit)

    @overload
    def __truediv__(self, other: Quantity) -> Any: ...
    @overload
    def __truediv__(self, other: ArrayLike) -> Quantity: ...
    def __truediv__(self, other: ArrayLike) -> Any:
        if not isinstance(other, Quantity):
            return Quantity(self.number / _plain(other), self.unit)
        if other.unit.base == self.unit.base:
            return self.to(other)
        return np.asarray(self) / np.asarray(other)

    def __rtruediv__(self, other: ArrayLike) -> Any:
        return _plain(other) / np.asarray(self)

    def __pow__(self, power: float) -> Any:
        return np.asarray(self) ** power

    def __eq__(self, other: object) -> Any:
        """Equal but for the rounding of a conversion, so that `1000 * nm == 1 * um`."""
        if isinstance(other, Quantity) and other.unit.base != self.unit.base:
            return False
        if not isinstance(other, Quantity | int | float | np.ndarray):
            return NotImplemented
        return np.isclose(np.asarray(self), np.asarray(other), rtol=1e-14, atol=0)

    def __lt__(self, other: ArrayLike) -> Any:
        return (self.number < self._number_of(other)) & ~(self == other)

    def __gt__(self, other: ArrayLike) -> Any:
        return (self.number > self._number_of(other)) & ~(self == other)

    def __le__(self, other: ArrayLike) -> Any:
        return ~(self > other)

    def __ge__(self, other: ArrayLike) -> Any:
        return ~(self < other)

    def __iter__(self) -> Iterator[Quantity]:
        return (Quantity(number, self.unit) for number in self.number)

    def __getitem__(self, index: Any) -> Quantity:
        return Quantity(self.number[index], self.unit)

    def __len__(self) -> int:
        return len(self.number)

    def __format__(self, spec: str) -> str:
        return f"{self.number:{spec}} {self.unit.symbol}" if spec else repr(self)

    def __repr__(self) -> str:
        number = self.number if np.ndim(self.number) else number_text(self.number)
        return f"{number} {self.unit.symbol}"


def _plain(factor: ArrayLike) -> NDArray[Any]:
    if isinstance(factor, list | tuple) and any(isinstance(item, Quantity) for item in factor):
        raise InputError(f"{factor} has units already")
    return np.asarray(factor)


def number_text(number: float) -> str:
    """The shortest text that gives the same number."""
    return repr(float(number)).removesuffix(".0")


def _unit(symbol: str, size: float, base: str) -> Quantity:
    UNITS[symbol] = Unit(symbol, size, base)
    return Quantity(1, UNITS[symbol])


c0 = 299_792_458.0
"""The speed of light in m/s."""

pm = _unit("pm", 1e-12, "m")
nm = _unit("nm", 1e-9, "m")
um = _unit("um", 1e-6, "m")
mm = _unit("mm", 1e-3, "m")
cm = _unit("cm", 1e-2, "m")
m = _unit("m", 1, "m")
mil = _unit("mil", 25.4e-6, "m")
inch = _unit("in", 25.4e-3, "m")
fs = _unit("fs", 1e-15, "s")
ps = _unit("ps", 1e-12, "s")
ns = _unit("ns", 1e-9, "s")
us = _unit("us", 1e-6, "s")
ms = _unit("ms", 1e-3, "s")
s = _unit("s", 1, "s")
minute = _unit("min", 60, "s")
Hz = _unit("Hz", 1, "Hz")
kHz = _unit("kHz", 1e3, "Hz")
MHz = _unit("MHz", 1e6, "Hz")
GHz = _unit("GHz", 1e9, "Hz")
THz = _unit("THz", 1e12, "Hz")
eV = _unit("eV", 1.602176634e-19 / 6.62607015e-34, "Hz")
deg = _unit("deg", math.pi / 180, "rad")
rad = _unit("rad", 1, "rad")
ohm = _unit("ohm", 1, "ohm")
kohm = _unit("kohm", 1e3, "ohm")
pH = _unit("pH", 1e-12, "H")
nH = _unit("nH", 1e-9, "H")
uH = _unit("uH", 1e-6, "H")
fF = _unit("fF", 1e-15, "F")
pF = _unit("pF", 1e-12, "F")
nF = _unit("nF", 1e-9, "F")
uF = _unit("uF", 1e-6, "F")
