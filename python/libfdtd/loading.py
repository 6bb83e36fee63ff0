"""Scenario files as scenes."""

import difflib
import os
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

from . import sections
from ._library import FOLDER, Handle, ffi, lib, to_text
from ._section import Key, Section
from ._values import parse_numbers
from .errors import FdtdWarning, InputError
from .scene import Scene

CLASSES = {
    (section.kind, section.type): section
    for section in (getattr(sections, name) for name in sections.__all__)
}


def load(path: str | os.PathLike[str]) -> Scene:
    """Reads and checks a scenario file. Its paths become absolute, and its comments are lost."""
    file = Path(path)
    scene = Scene(name=file.stem)
    found = []
    for title, entries in _read_blocks(file):
        if title == "params":
            scene.params.update({name: parse_numbers(text, [""]) for name, text in entries.items()})
        else:
            found.append(_section(title, entries, file.parent.resolve()))
    return scene.add(*found)


def examples() -> list[str]:
    """The names that `example` takes."""
    return sorted(path.stem for path in (FOLDER / "configs").glob("*.ini"))


def example(name: str) -> Scene:
    """One of the scenarios that `fdtd --examples` lists."""
    stem = name.lower().removesuffix(".ini")
    if stem not in examples():
        guesses = difflib.get_close_matches(stem, examples(), 1)
        advice = f"did you mean '{guesses[0]}'?" if guesses else "examples() lists them"
        raise InputError(f"there is no example '{name}'; {advice}")
    return load(FOLDER / "configs" / f"{stem}.ini")


def _read_blocks(file: Path) -> list[tuple[str, dict[str, str]]]:
    keys = ffi.new("char **")
    # The run gives the warnings that still hold then.
    with closing(Handle()) as handle, warnings.catch_warnings():
        warnings.simplefilter("ignore", FdtdWarning)
        handle.call("load_file", file)
        handle.call("read_keys", keys)
    text = to_text(ffi.gc(keys[0], lib.fdtd_keys_free))
    blocks: list[tuple[str, dict[str, str]]] = []
    for line in text.split("\n")[:-1]:
        if line.startswith("["):
            blocks.append((line[1:-1], {}))
        else:
            name, value = line.split("=", 1)
            blocks[-1][1][name] = value
    return blocks


def _section(title: str, entries: dict[str, str], folder: Path) -> Section:
    kind, *name = title.split()
    section: Section = CLASSES[kind, entries.pop("type", "")](*name)
    for key, text in entries.items():
        attribute = "from_" if key == "from" else key
        vars(section)[attribute] = _value(section._key(attribute), text, folder)
    return section


def _value(rules: Key, text: str, folder: Path) -> Any:
    if rules.holds == "numbers":
        return parse_numbers(text, rules.bases)
    if rules.holds == "path":
        return folder / text.replace("\\", "/")
    if rules.holds == "switch":
        return {"on": True, "off": False}.get(text, text)
    return text
