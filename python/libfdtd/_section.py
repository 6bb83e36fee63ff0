"""What the classes of sections.py share: their keys' checks, and their text."""

from __future__ import annotations

import difflib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from numpy.typing import ArrayLike

from ._arrays import GRIDS, TABLES, array_file
from ._values import check_name, is_list, items_of, numbers_text, quoted
from .errors import InputError
from .units import Quantity

Number: TypeAlias = float | Quantity | str
Numbers: TypeAlias = Number | Sequence[Number] | Sequence[Sequence[Number]] | ArrayLike
File: TypeAlias = str | os.PathLike[str] | ArrayLike | tuple[ArrayLike, ...]
Holds: TypeAlias = Literal["numbers", "words", "switch", "text", "path"]

COORDINATES_OF_A_POINT = {"polygon": 2, "wire": 3}


@dataclass(frozen=True)
class Key:
    holds: Holds
    bases: tuple[str, ...]  # the SI unit of each item
    numbered: bool
    instead_of: tuple[str, ...]


def key(holds: Holds, *bases: str, numbered: bool = False, instead_of: str = "") -> Any:
    rules = Key(holds, bases, numbered, tuple(instead_of.split()))
    return field(default=None, metadata={"key": rules})


@dataclass(frozen=True)
class Files:
    """How a text names its files: `path` is given a path, and `array` a name and the contents."""

    path: Callable[[str], str]
    array: Callable[[str, bytes], str]


@dataclass(repr=False, eq=False)
class Section:
    """A section of a scenario. Its attributes are its keys, and None leaves one out."""

    kind: ClassVar[str]
    type: ClassVar[str] = ""
    _is_built = False

    def __post_init__(self) -> None:
        if not _keys_of(self):
            choices = ", ".join(child.__name__ for child in self.__class__.__subclasses__())
            raise TypeError(f"{self.__class__.__name__} is a base class; use one of {choices}")
        self.__dict__["_is_built"] = True

    @property
    def title(self) -> str:
        """What stands between the brackets, such as `shape rod`."""
        return self.kind

    def given(self) -> dict[str, Any]:
        """The keys that have a value."""
        return {name: v for name, v in vars(self).items() if name not in ("name", "_is_built")}

    def _key(self, name: str) -> Key:
        found = self.__dataclass_fields__.get(_stem(name))
        rules: Key | None = found.metadata.get("key") if found else None
        if rules and (_stem(name) == name or rules.numbered):
            return rules
        keys = _keys_of(self)
        guesses = difflib.get_close_matches(name, keys, 1)
        advice = f"did you mean '{guesses[0]}'?" if guesses else f"it has {', '.join(keys)}"
        raise AttributeError(f"{self.__class__.__name__} has no key '{name}'; {advice}")

    def _assign(self, name: str, value: Any) -> None:
        if name == "name" and isinstance(self, NamedSection):
            check_name(value)
            self.__dict__[name] = value
            return
        rules = self._key(name)
        if value is None:
            self.__dict__.pop(name, None)
            return
        self._lines(name, value, Files(str, lambda file, _: file))
        # As with --set, a later key drops its alternatives. `cell = auto` needs `resolution`.
        if self._is_built and not (name == "cell" and isinstance(value, str) and value == "auto"):
            replaced = (*rules.instead_of, name if rules.numbered and _is_nested(value) else "")
            for other in self.given():
                if _stem(other) in replaced:
                    del self.__dict__[other]
        self.__dict__[name] = value

    # Hidden, since type checkers would then accept any attribute.
    if not TYPE_CHECKING:
        __setattr__ = _assign

    def _text(self, files: Files) -> str:
        lines = [f"[{self.title}]", *([f"type = {self.type}"] if self.type else [])]
        for name, value in self.given().items():
            lines += self._lines(name, value, files)
        return "\n".join(lines) + "\n"

    def _lines(self, name: str, value: Any, files: Files) -> list[str]:
        rules = self._key(name)
        with naming(f"[{self.title}] {name}"):
            if rules.numbered and _is_nested(value):
                texts = [quoted(numbers_text(items_of(pole), rules.bases)) for pole in value]
                return [f"{name}{k + 1 if k else ''} = {text}" for k, text in enumerate(texts)]
            if name == "points" and _is_nested(value):
                return [f"points = {self._points_text(value)}"]
            return [f"{name.rstrip('_')} = {quoted(self._value_text(rules, value, files))}"]

    def _value_text(self, rules: Key, value: Any, files: Files) -> str:
        if rules.holds == "numbers":
            if isinstance(value, bool):
                return _word(value)
            return numbers_text(items_of(value), rules.bases)
        if rules.holds != "path":
            return ", ".join(map(_word, items_of(value)))
        if isinstance(value, str | os.PathLike):
            return files.path(os.fspath(value))
        subject = self.type if self.kind == "shape" else self.kind
        if subject not in GRIDS + TABLES:
            raise InputError(f"it takes a path, not {type(value).__name__}")
        extension, contents = array_file(subject, value, "unit" in vars(self))
        return files.array(self.title.replace(" ", "_") + extension, contents)

    def _points_text(self, points: Any) -> str:
        width = COORDINATES_OF_A_POINT[self.type]
        rows = [items_of(point) for point in points]
        if any(len(row) != width for row in rows):
            raise InputError(f"each point needs {width} coordinates, as in an N x {width} array")
        lines = [numbers_text(row, ["m"]) for row in rows]
        # A line that continues a list cannot be quoted.
        if any(quoted(line) != line or "=" in line or "[" in line for line in lines):
            return quoted(", ".join(lines))
        return ",\n    ".join(lines)

    def __repr__(self) -> str:
        names = [repr(self.name)] if isinstance(self, NamedSection) else []
        keys = [f"{name}={value!r}" for name, value in self.given().items()]
        return f"{self.__class__.__name__}({', '.join(names + keys)})"


@dataclass(repr=False, eq=False)
class NamedSection(Section):
    """A section of which a scene may have several."""

    name: str

    @property
    def title(self) -> str:
        return f"{self.kind} {self.name}"


Name: TypeAlias = str | NamedSection
Text: TypeAlias = Name | int | Sequence[Name]


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Puts the place before the message about a value. NumPy refuses ragged lists by ValueError."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _keys_of(section: Section) -> list[str]:
    return [each.name for each in fields(section) if each.metadata]


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _is_nested(value: Any) -> bool:
    return is_list(value) and any(map(is_list, value))


def _word(item: Any) -> str:
    if isinstance(item, bool):
        return "on" if item else "off"
    if isinstance(item, NamedSection):
        return item.name
    if isinstance(item, Quantity):
        return item.unit.symbol if item.number == 1 else repr(item)
    return str(item)
