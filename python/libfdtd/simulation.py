"""Runs a scenario."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._library import Handle, ffi, to_text
from ._messages import name_sections
from .array import Array
from .results import Result, Results


class HasSource(Protocol):
    def source(self) -> AbstractContextManager[tuple[str, Any]]:
        """Yields a scenario's text, and the path from which its files count."""


Scenario = HasSource | str | os.PathLike[str]


@contextmanager
def _loaded(handle: Handle, scene: Scenario) -> Iterator[None]:
    if isinstance(scene, str | os.PathLike):
        handle.call("load_file", scene)
        yield
    else:
        with scene.source() as (text, path):
            handle.reword = partial(name_sections, text, path)
            handle.call("load_text", text, path)
            yield


class Simulation:
    """A run that is stepped and read by its caller."""

    def __init__(
        self, scene: Scenario, *, params: Mapping[str, object] | None = None, **options: object
    ) -> None:
        self.handle = Handle()
        self._resources = ExitStack()
        for name, value in options.items():
            if value is not None:
                self.handle.call("set_option", name, str(value))
        for name, value in (params or {}).items():
            self.handle.call("override", f"params.{name}={value}")
        self._resources.enter_context(_loaded(self.handle, scene))

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.handle.close()
        self._resources.close()

    @property
    def stopped_by(self) -> str | None:
        reason = self.handle.get("stopped_by")
        return to_text(reason) if reason else None

    def start(self) -> None:
        self.handle.call("start")

    def advance(self, steps: int) -> None:
        self.handle.call("advance", steps)

    def finish(self) -> None:
        self.handle.call("finish")

    def results(self) -> Results:
        return Results(
            (name, Result(name, self._read(name))) for name in self.handle.names("result_name")
        )

    def _read(self, name: str) -> dict[str, Array]:
        columns = self.handle.names("column_name", name)
        return {column: self.handle.read("read_result", name, column) for column in columns}

    def field(self, component: str) -> Array:
        return self.handle.read("read_field", component)

    def draw(self, width: int = 960, height: int = 540) -> NDArray[np.uint8]:
        pixels = np.empty((height, width, 3), np.uint8)
        self.handle.call("draw", width, height, ffi.from_buffer("uint8_t[]", pixels))
        return pixels


def run(scene: Scenario, **options: Any) -> Results:
    with Simulation(scene, **options) as simulation:
        simulation.start()
        simulation.finish()
        return simulation.results()
