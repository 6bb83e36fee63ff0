"""The values of keys as a scenario's text, and back."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .errors import InputError
from .units import UNITS, Quantity, deg, number_text

NAME = re.compile(r"\w[\w-]*")
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")
LITERAL = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,2})?) ?([a-zA-Z]*)")


def check_name(name: object) -> None:
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise InputError(f"the name {name!r} must be one word of letters, digits, '_' and '-'")


def quoted(text: str) -> str:
    """The text as it must stand after `=` to be read as it is."""
    if CONTROL_CHARACTER.search(text):
        raise InputError(f"{text!r} holds a line break or another control character")
    if not re.search(r"""[;#]|^["'\s]|\s$""", text):
        return text
    for quote in "\"'":
        if quote not in text:
            return quote + text + quote
    raise InputError(f"{text!r} needs quotes around it, and so cannot hold both \" and '")


def is_list(value: object) -> bool:
    if isinstance(value, Quantity) or hasattr(value, "__array__"):
        return np.ndim(np.asarray(value)) > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def items_of(value: Any) -> list[Any]:
    return list(value) if is_list(value) else [value]


def item_text(item: Any, base: str) -> str:
    """One number or formula. A plain number is in the SI unit `base`."""
    if isinstance(item, str):
        return item
    if is_list(item):
        raise InputError("it takes a flat list, not a list of lists")
    number = np.asarray(item.number if isinstance(item, Quantity) else item)
    if number.dtype.kind not in "iuf" or not math.isfinite(number):
        raise InputError(f"{item!r} is not a finite real number, a quantity or a formula")
    if isinstance(item, Quantity):
        return repr(item)
    if base == "rad" and number != 0:
        raise InputError(f"the angle {item} needs a unit; multiply it by deg or rad")
    # A bare H stands for hours.
    if base == "H":
        return f"{number_text(float(number) * 1e9)} nH"
    return f"{number_text(float(number))} {base if number != 0 else ''}".rstrip()


def numbers_text(items: Iterable[Any], bases: Sequence[str]) -> str:
    """A list, in which the last of `bases` also serves all further items."""
    return ", ".join(item_text(item, bases[min(k, len(bases) - 1)]) for k, item in enumerate(items))


def parse_numbers(text: str, bases: Sequence[str]) -> Any:
    """A number, a quantity or a tuple of them. Formulas and rarer units stay text."""
    matches = [LITERAL.fullmatch(item) for item in text.split(", ")]
    items = [(match[1], match[2]) for match in matches if match and match[2] in ("", *UNITS)]
    if len(items) < len(matches) or len(bases) > 1:
        return text
    # The last item's unit serves the plain numbers before it.
    shared = items[-1][1] or (deg.unit.symbol if bases[0] == "rad" else "")
    if bases[0] == "" and shared and not all(symbol for _, symbol in items):
        return text
    values = tuple(_parse_item(number, symbol or shared) for number, symbol in items)
    return values if len(values) > 1 else values[0]


def _parse_item(number: str, symbol: str) -> Quantity | float:
    if symbol:
        return Quantity(float(number), UNITS[symbol])
    return int(number) if re.fullmatch(r"-?[0-9]{1,15}", number) else float(number)
