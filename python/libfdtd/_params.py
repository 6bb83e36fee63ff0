"""The `[params]` section."""

from collections.abc import Iterator, MutableMapping
from typing import Any

from ._section import Number, naming
from ._values import check_name, is_list, item_text, quoted
from .errors import InputError
from .units import Quantity


class Params(MutableMapping[str, Any]):
    """Named values for formulas, in the order of their definition. Names ignore case.

    A plain number has no unit, unless it replaces a quantity: then it is in SI units.
    """

    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, Number]] = {}

    def __getitem__(self, name: str) -> Any:
        if name.lower() not in self._entries:
            raise KeyError(f"there is no parameter '{name}'; the scene has {list(self)}")
        return self._entries[name.lower()][1]

    def __setitem__(self, name: str, value: Number) -> None:
        check_name(name)
        name, old = self._entries.get(name.lower(), (name, 0))
        with naming(f"[params] {name}"):
            if is_list(value):
                raise InputError("a parameter is one quantity")
            quoted(item_text(value, ""))
            if isinstance(old, Quantity) and not isinstance(value, Quantity | str):
                value = 0 * old + value
        self._entries[name.lower()] = name, value

    def __delitem__(self, name: str) -> None:
        del self._entries[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __str__(self) -> str:
        lines = (f"{name} = {quoted(item_text(value, ''))}\n" for name, value in self.items())
        return "[params]\n" + "".join(lines)
