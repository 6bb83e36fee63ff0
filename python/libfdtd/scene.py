"""A scenario as Python objects."""

from __future__ import annotations

import copy
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._files import write_whole
from ._library import warn
from ._params import Params
from ._section import Files, NamedSection, Number, Section
from ._values import check_name, items_of
from .errors import InputError
from .sections import Material

if TYPE_CHECKING:
    from .results import Results

SINGLE_SECTIONS = {
    section.kind: section for section in Section.__subclasses__() if hasattr(section, "kind")
}


class Scene:
    """Sections in their order, in which a later shape covers an earlier one.

    `name` is what messages and pictures call it. `print(scene)` shows its INI text.
    """

    def __init__(
        self, *sections: Section, params: Mapping[str, Number] | None = None, name: str = "scene"
    ) -> None:
        self.name = name
        self._params = Params()
        self._params.update(params or {})
        self._sections: list[Section] = []
        self.add(*sections)

    @property
    def params(self) -> Params:
        """The `[params]`, as a dictionary."""
        return self._params

    def add(self, *sections: Section) -> Scene:
        """Appends sections, and returns the scene."""
        self._sections = _checked([*self._sections, *sections])
        return self

    def remove(self, name: str) -> Scene:
        """Takes a section out, and returns the scene."""
        return self.replace(name)

    def replace(self, name: str, *sections: Section) -> Scene:
        """Puts sections in the place of another, and returns the scene."""
        old = self[name]
        if old not in self._sections:
            raise InputError(f"[{old.title}] comes with the sections that hold it; change those")
        place = self._sections.index(old)
        self._sections = _checked(
            [*self._sections[:place], *sections, *self._sections[place + 1 :]]
        )
        return self

    def copy(self) -> Scene:
        """A scene that shares nothing with this one."""
        return copy.deepcopy(self)

    def __getitem__(self, name: str) -> Any:
        """The section called `rod`, or `shape rod`. One with no name, as `run`, always exists."""
        found = _find(name, self._sections) or _find(name, self._mentioned_materials())
        kind = name.strip("[]").lower()
        if not found and kind in SINGLE_SECTIONS:
            found = [SINGLE_SECTIONS[kind]()]
            self._sections += found
        if len(found) > 1:
            titles = " or ".join(f"'[{section.title}]'" for section in found)
            raise KeyError(f"several sections are called '{name}'; write {titles}")
        if not found:
            titles = ", ".join(section.title for section in self)
            raise KeyError(f"there is no section '{name}'; the scene has {titles:.500}")
        return found[0]

    def __contains__(self, name: str) -> bool:
        return bool(_find(name, [*self, *self._mentioned_materials()]))

    def __iter__(self) -> Iterator[Section]:
        return iter([section for section in self._sections if _says_something(section)])

    def _text(self, files: Files) -> str:
        sections = _checked([*self._mentioned_materials(), *self])
        texts = [section._text(files) for section in sections]
        return "\n".join([str(self.params), *texts] if self.params else texts)

    def _mentioned_materials(self) -> list[Section]:
        """The Material objects that keys hold and that were not added."""
        sections = list(self)
        known, added = set(sections), len(sections)
        for section in sections:
            for name, value in section.given().items():
                for item in items_of(value) if section._key(name).holds == "text" else []:
                    if isinstance(item, Material) and item not in known:
                        known.add(item)
                        sections.append(item)
        return sections[added:]

    def __str__(self) -> str:
        return self._text(Files(str, lambda name, _: f"<the array of {name}>"))

    def __repr__(self) -> str:
        return f"<Scene '{self.name}' of {len(list(self))} sections>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes an INI file, with the arrays beside it under names that no other data have."""
        target = Path(path).resolve()
        arrays: dict[Path, bytes] = {}

        def name_array(name: str, contents: bytes) -> str:
            file = _free_path(target.with_name(f"{target.stem}_{name}"), contents, arrays)
            arrays[file] = contents
            return file.name

        text = self._text(Files(lambda file: _seen_from(target.parent, file), name_array))
        for file, contents in {**arrays, target: text.encode()}.items():
            write_whole(file, contents)

    @contextmanager
    def source(self) -> Iterator[tuple[str, str]]:
        """The text and the path for `fdtd_load_text`. Arrays' files last until the block ends."""
        arrays: dict[str, bytes] = {}

        def name_array(name: str, contents: bytes) -> str:
            arrays[name] = contents
            return name

        text = self._text(Files(lambda file: str(Path(file).absolute()), name_array))
        if "/" in self.name or not self.name.isprintable():
            check_name(self.name)
        if not arrays:
            yield text, f"{self.name}.scene"
            return
        with tempfile.TemporaryDirectory(prefix="libfdtd-") as folder:
            for name, contents in arrays.items():
                Path(folder, name).write_bytes(contents)
            yield text, f"{folder}/{self.name}.scene"

    def run(self, **options: Any) -> Results:
        """Runs the scene to its stop. `libfdtd.run` lists the options."""
        from .simulation import run

        return run(self, **options)

    def _repr_png_(self) -> Any:
        from .simulation import picture

        # A notebook also shows a scene that is still being built.
        try:
            return picture(self)
        except InputError as error:
            warn(f"the scene cannot be drawn yet:\n{error}")
            return None


def _find(name: str, sections: list[Section]) -> list[Section]:
    name = name.lower()
    return [
        section
        for section in sections
        if name.strip("[]") == section.title.lower()
        or (isinstance(section, NamedSection) and name == section.name.lower())
    ]


def _says_something(section: Section) -> bool:
    return isinstance(section, NamedSection) or bool(section.given())


def _checked(sections: list[Section]) -> list[Section]:
    """The sections, less any empty one that another of its kind replaces."""
    by_title: dict[str, Section] = {}
    for section in sections:
        if not isinstance(section, Section):
            raise TypeError(f"a scene holds sections, such as Domain(...), not {section!r:.80}")
        title = section.title.lower()
        if title in by_title and _says_something(by_title.pop(title)):
            raise InputError(f"the scene has [{section.title}] already; change or replace that one")
        by_title[title] = section
    return list(by_title.values())


def _seen_from(folder: Path, file: str) -> str:
    """A path that moves with the folder if it lies within it, and else an absolute one."""
    path = Path(file).absolute()
    path = path.parent.resolve() / path.name
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _free_path(wanted: Path, contents: bytes, taken: Mapping[Path, bytes]) -> Path:
    paths = (wanted.with_stem(f"{wanted.stem}_{k}") if k > 1 else wanted for k in count(1))
    return next(
        path
        for path in paths
        if path not in taken
        and (not os.path.lexists(path) or (path.is_file() and path.read_bytes() == contents))
    )
