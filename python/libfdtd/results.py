"""What a run measured, by the names of the program's files and columns."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ._library import warn
from ._tables import unstack
from .array import Array
from .errors import InputError
from .pictures import Film, Picture

if TYPE_CHECKING:
    import skrf
    import xarray

Item = TypeVar("Item")


class _Named(Mapping[str, Item]):
    """A mapping whose KeyError lists the names that there are."""

    _items: Mapping[str, Item]
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getitem__(self, name: str) -> Item:
        if name not in self._items:
            raise KeyError(f"there is no {name!r} among: {', '.join(self) or 'nothing'}")
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


class Result(_Named[Array]):
    """One monitor's columns and maps, by name."""

    def __init__(
        self,
        name: str,
        arrays: Mapping[str, Array],
        plot: Picture | Callable[[], Picture] | None = None,
    ) -> None:
        self.name = name
        self._items = arrays
        self._plot = plot

    def plot(self) -> Picture:
        """The program's own figure."""
        if self._plot is None:
            raise InputError(f"'{self.name}' was kept without a plot")
        if not isinstance(self._plot, Picture):
            self._plot = self._plot()
        return self._plot

    def to_xarray(self) -> xarray.Dataset:
        """A Dataset, in which modes, orders, angles and bands are dimensions of their own."""
        import xarray

        arrays = unstack(self)
        coordinates = {name for array in arrays.values() for name in array.coords}
        variables = {name: arrays[name].to_xarray() for name in arrays if name not in coordinates}
        return xarray.Dataset(variables)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_plot": self._plot if isinstance(self._plot, Picture) else None}

    def __repr__(self) -> str:
        return f"<Result '{self.name}': {', '.join(self)}>"

    def _repr_png_(self) -> bytes | None:
        with suppress(InputError):
            return self.plot().png
        return None


@dataclass(eq=False, repr=False)
class Results(_Named[Result]):
    """The results of a run or a sweep, by name."""

    _items: Mapping[str, Result]
    summary: Mapping[str, Any]
    """What summary.json holds."""
    touchstone: str | None = None
    """The text of the Touchstone file."""
    runs: Sequence[Results] = ()
    """Of a sweep: each finished run by itself."""
    snapshots: Mapping[str, Array] = field(default_factory=dict)
    """The fields that `snapshots` in [output] asks for, by component."""
    film: Film | None = None
    folder: Path | None = None
    """The output folder. A temporary one lasts as long as this object."""

    @property
    def frames(self) -> list[Path]:
        """The PNG frames in the folder."""
        return sorted((self.folder / "frames").glob("*.png")) if self.folder else []

    def to_xarray(self) -> xarray.DataTree:
        """A tree with a Dataset for each result."""
        import xarray

        return xarray.DataTree.from_dict({name: self[name].to_xarray() for name in self})

    def to_network(self) -> skrf.Network:
        """The Touchstone file for scikit-rf: for exp(+jωt), and with the ports' impedances."""
        import skrf

        if self.runs:
            raise InputError("a sweep has a network for each run; call runs[k].to_network()")
        if self.touchstone is None:
            raise InputError("a network needs ports that share their frequencies")
        if "NOT MEASURED" in self.touchstone:
            warn("the network has 0 for the ports that were not excited, so do not cascade it")
        file = io.StringIO(self.touchstone)
        count = len(re.findall(r"^! Port\[", self.touchstone, re.MULTILINE))
        file.name = f"ports.s{count}p"
        return skrf.Network(file, name="ports")

    def __repr__(self) -> str:
        runs = f" of {len(self.runs)} runs" if self.runs else ""
        return f"<Results{runs}: {', '.join(self) or 'no monitor'}>"

    def _repr_html_(self) -> str:
        parts = [f"<p>{html.escape(text)}</p>" for text in self.summary.get("warnings", [])]
        for name, result in self.items():
            parts.append(f"<p><b>{html.escape(name)}</b>: {html.escape(', '.join(result))}</p>")
            with suppress(InputError):
                parts.append(result.plot()._repr_html_())
        if self.film:
            parts.append(self.film._repr_html_())
        elif self.frames:
            parts.append(Picture(self.frames[-1].read_bytes())._repr_html_())
        return "\n".join(parts) or html.escape(repr(self))
