"""The derivatives of a NumPy objective by the results that it reads, from central differences.

They cost only calls of the objective, and no runs.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .array import Array
from .errors import InputError
from .results import Result, Results

Floats: TypeAlias = NDArray[np.float64]
Objective: TypeAlias = Callable[[Results], Any]
Sensitivities: TypeAlias = Mapping[str, Mapping[str, ArrayLike]]

MOST_VALUES = 5000
# Of a value, or of FAINT times the largest in its column.
STEP, FAINT = 1e-5, 1e-3
CONSTANTS = {"frequency_hz", "time_s", "reliable", "n_eff", "impedance"}


def is_constant(column: str) -> bool:
    """Whether it says what a row is for, and no design changes it."""
    is_angle = column.endswith("_deg") and not column.endswith("phase_deg")
    return column in CONSTANTS or column.startswith("order") or column.endswith("_m") or is_angle


class _Columns(Mapping[str, Array]):
    """Keeps a copy of each column that is read, and hands out views that cannot change it."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self.read: dict[str, NDArray[Any]] = {}

    def __getitem__(self, column: str) -> Array:
        given = self._result[column]
        if "time_s" in given.dims:
            name = self._result.name
            raise InputError(
                f"the record of '{name}' in time has no gradient; give the probe 'frequencies', "
                f"and use '{name}_spectrum'"
            )
        if column not in self.read:
            self.read[column] = np.array(given, order="C")
        view = Array(self.read[column], given.dims, given.coords, given.unit)
        view.flags.writeable = False
        return view

    def __contains__(self, column: object) -> bool:
        return column in self._result

    def __iter__(self) -> Iterator[str]:
        return iter(self._result)

    def __len__(self) -> int:
        return len(self._result)


def _real_number(value: Any) -> float:
    array = np.asarray(value)
    if array.size != 1 or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"the objective must give one finite real number, not {value!r:.80}")
    return float(array.item())


def _derivatives(function: Callable[[], float], values: NDArray[Any]) -> NDArray[Any]:
    derivatives = np.zeros_like(values)
    steps = STEP * np.maximum(abs(values), FAINT * abs(values).max(initial=0))
    for index in zip(*np.nonzero(steps)):
        middle = values[index]
        for unit in (1, 1j) if np.iscomplexobj(values) else (1,):
            values[index] = middle + unit * steps[index]
            above = function()
            values[index] = middle - unit * steps[index]
            derivatives[index] += unit * (above - function()) / (2 * steps[index])
        values[index] = middle
    return derivatives


def differentiate(objective: Objective, results: Results) -> tuple[float, Sensitivities]:
    tracked = {name: _Columns(result) for name, result in results.items()}
    shown = Results({name: Result(name, own) for name, own in tracked.items()}, results.summary)

    def evaluate() -> float:
        return _real_number(objective(shown))

    value = evaluate()
    read = {
        name: {column: values for column, values in columns.read.items() if not is_constant(column)}
        for name, columns in tracked.items()
    }
    count = sum(values.size for columns in read.values() for values in columns.values())
    if count > MOST_VALUES:
        raise InputError(
            f"the objective reads {count} values, and a NumPy objective's limit is {MOST_VALUES}; "
            "use a smaller monitor, or JAX, or give the derivatives to forward(...).gradient"
        )
    return value, {
        name: {column: _derivatives(evaluate, values) for column, values in columns.items()}
        for name, columns in read.items()
    }
