"""What a run measured, by the names of the program's files and columns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from .array import Array


class Result(Mapping[str, Array]):
    """One monitor's columns and maps."""

    def __init__(self, name: str, arrays: Mapping[str, Array]) -> None:
        self.name = name
        self._arrays = dict(arrays)
        for key, size in arrays.items():
            stem = key.removesuffix("_abs")
            if stem != key and f"{stem}_phase_deg" in arrays:
                values = size * np.exp(1j * np.radians(arrays[f"{stem}_phase_deg"]))
                self._arrays[stem] = Array(values, size.dims, size.coords, size.unit)

    def __getitem__(self, key: str) -> Array:
        return self._arrays[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


class Results(dict[str, Result]):
    """All results of a run."""
