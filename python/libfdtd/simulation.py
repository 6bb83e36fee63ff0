"""Runs a scenario: as a whole job, or step by step."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import time
import warnings
import weakref
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from ._job import run_job
from ._library import Handle, ffi, to_text
from ._messages import name_sections
from ._params import Params
from ._progress import Progress, showing
from ._tables import arrange
from ._values import item_text, items_of
from .array import Array
from .errors import FdtdWarning, InputError, RunError
from .folder import read_folder
from .loading import load
from .pictures import Picture
from .results import Result, Results
from .units import Quantity

_JOB_OPTIONS = ("output", "temporary", "frames", "video", "resume", "extrapolate", "converge")
# A whole number of passes for every kernel.
_LEAST_BATCH = 24
_BATCH_SECONDS = 0.05
_ENDLESS = 2**62


class HasSource(Protocol):
    def source(self) -> AbstractContextManager[tuple[str, Any]]:
        """Yields a scenario's text, and the path from which its files count."""


Scenario = HasSource | str | os.PathLike[str]
Values = Mapping[str, object]


def _option_text(value: object) -> object:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, os.PathLike) else str(value)


def _set_options(handle: Handle, options: Values) -> None:
    for name, value in options.items():
        if value is not None:
            handle.call("set_option", name, _option_text(value))


def _assignment(key: str, value: object) -> str:
    if isinstance(value, bool | os.PathLike):
        return f"{key}={_option_text(value)}"
    return f"{key}={', '.join(item_text(item, '') for item in items_of(value))}"


def _params_of(scene: Scenario) -> Params:
    """A copy of the scenario's own, which knows the unit that a plain number is to get."""
    params = Params()
    source = load(scene) if isinstance(scene, str | os.PathLike) else scene
    params.update(getattr(source, "params", {}))
    return params


class Simulation:
    """One run, which its caller steps and reads. It writes no files.

    It takes `params`, `overrides`, `device`, `threads`, `kernels` and `parts` as `run` does.
    """

    def __init__(
        self,
        scene: Scenario,
        *,
        params: Values | None = None,
        overrides: Values | None = None,
        **options: object,
    ) -> None:
        if refused := [name for name in options if name.lower() in _JOB_OPTIONS]:
            raise InputError(f"a Simulation writes no files; give '{refused[0]}' to run()")
        self.handle = Handle()
        self._changes = 0
        _set_options(self.handle, options)
        self._params: Params | None = None
        self._scene = scene
        self._assignments = self._with_changes({}, params, overrides)
        self._override(self._assignments)
        with ExitStack() as resources:
            if isinstance(scene, str | os.PathLike):
                self.handle.call("load_file", scene)
            elif hasattr(scene, "source"):
                text, path = resources.enter_context(scene.source())
                self.handle.reword = partial(name_sections, text, path)
                self.handle.call("load_text", text, path)
            else:
                raise TypeError(f"a scenario is a Scene or a path, not {scene!r:.80}")
            self._release = weakref.finalize(self, resources.pop_all().close)

    def _with_changes(
        self, earlier: Mapping[str, str], params: Values | None, overrides: Values | None
    ) -> dict[str, str]:
        changes = dict(overrides or {})
        for name, value in (params or {}).items():
            if not isinstance(value, Quantity | str):
                self._params = self._params or _params_of(self._scene)
                self._params[name] = cast(float, value)
                value = self._params[name]
            changes[f"params.{name}"] = value
        new = {key.lower(): _assignment(key, value) for key, value in changes.items()}
        return {key: text for key, text in earlier.items() if key not in new} | new

    def _override(self, assignments: Mapping[str, str]) -> None:
        for assignment in (None, *assignments.values()):
            self.handle.call("override", assignment)

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the memory now. What was read stays."""
        self._changes += 1
        self.handle.close()
        self._release()

    @property
    def steps_taken(self) -> int:
        return int(self.handle.get("steps_taken"))

    @property
    def time_step(self) -> float:
        """In seconds; 0 before the start."""
        return float(self.handle.get("time_step"))

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return float(self.handle.get("progress"))

    @property
    def stopped_by(self) -> str | None:
        """None before the stop, and then a word such as "decay"."""
        reason = self.handle.get("stopped_by")
        return to_text(reason) if reason else None

    def start(self, *, params: Values | None = None, overrides: Values | None = None) -> None:
        """Builds the run at step 0. Changes last, unless they are refused."""
        self._changes += 1
        if not (params or overrides):
            self.handle.call("start")
            return
        assignments = self._with_changes(self._assignments, params, overrides)
        try:
            self._override(assignments)
            self.handle.call("start")
        except InputError:
            self._override(self._assignments)
            raise
        self._assignments = assignments

    def _start_once(self) -> None:
        if self.time_step == 0:
            self.start()

    def advance(self, steps: int) -> None:
        """Takes steps, but none past the stop or into the next port's run.

        Called after the stop, it plays on and leaves the results as they are.
        """
        self._start_once()
        self._step(steps, lambda *_: None)

    def finish(self, progress: Progress | bool | None = None) -> None:
        """Advances to the stop. After Ctrl-C it can be called again."""
        self._start_once()
        with showing(progress) as show:
            while not self.stopped_by:
                self._step(_ENDLESS, show)

    def _step(self, steps: int, show: Progress) -> None:
        """Python sees Ctrl-C only between calls, so these are kept short."""
        stopped_before = self.stopped_by
        self._changes += not stopped_before
        batch = _LEAST_BATCH
        while steps != 0 and self.stopped_by == stopped_before:
            count, first, start = min(steps, batch), self.steps_taken, time.monotonic()
            self.handle.call("advance", count)
            batch *= 2 if time.monotonic() - start < _BATCH_SECONDS else 1
            steps = steps - count if self.steps_taken == first + count else 0
            show("running", self.progress)

    def results(self) -> Results:
        """What the monitors have measured so far. Plots can be drawn until the run moves on."""
        self._start_once()
        items = {name: self._read_result(name) for name in self.handle.names("result_name")}
        touchstone = None
        if any("s_abs" in result for result in items.values()) or "ports" in items:
            with suppress(InputError):
                touchstone = self.handle.read_file("ports.sNp").decode()
        return Results(items, json.loads(self.handle.read_file("summary.json")), touchstone)

    def _read_result(self, name: str) -> Result:
        columns = self.handle.names("column_name", name)
        arrays = {column: self.handle.read("read_result", name, column) for column in columns}
        return Result(name, arrange(arrays), partial(_plot, weakref.ref(self), self._changes, name))

    def field(self, component: str) -> Array:
        """A component as it is now, "ex" to "hz", over the domain: [y, x] or [z, y, x]."""
        self._start_once()
        return self.handle.read("read_field", component)

    def grid(self, axis: str) -> Array:
        """The grid's lines along "x", "y" or "z"."""
        self._start_once()
        return self.handle.read("read_grid", axis)

    def draw(self, width: int = 960, height: int = 540) -> NDArray[np.uint8]:
        """The fields as they are now, in the style of [view]: red, green and blue as [y, x, 3]."""
        self._start_once()
        # The library refuses other sizes before it draws.
        pixels = np.empty((*np.clip([height, width], 1, 8192), 3), np.uint8)
        self.handle.call("draw", width, height, ffi.from_buffer("uint8_t[]", pixels))
        return pixels


def _plot(reference: weakref.ref[Simulation], changes: int, name: str) -> Picture:
    simulation = reference()
    if simulation is None or simulation._changes != changes:
        raise InputError(f"the simulation has moved on or is closed; plot '{name}' before that")
    return Picture(simulation.handle.read_file(f"{name}.png"))


def picture(scene: Scenario) -> bytes:
    """The picture of the geometry that `fdtd --check` draws, as the contents of a PNG file."""
    with warnings.catch_warnings():
        # The run gives the warnings that still hold then.
        warnings.simplefilter("ignore", FdtdWarning)
        with Simulation(scene) as simulation:
            return simulation.handle.read_file("geometry.png")


def run(
    scene: Scenario,
    *,
    output: str | os.PathLike[str] | None = None,
    resume: bool = False,
    frames: int | None = None,
    video: str | os.PathLike[str] | bool = False,
    extrapolate: bool = False,
    converge: bool = False,
    progress: Progress | bool | None = None,
    **options: Any,
) -> Results:
    """Makes a scenario's run or sweep as the program does, and reads its results.

    output: the folder. If the scenario names none either, the files go to a temporary one.
    resume, frames, video, extrapolate, converge: as the flags. `video=True` keeps it in memory.
    progress: whether to show a bar, or a function of the activity and its share from 0 to 1.
    params, overrides: values for [params], and for keys such as "domain.cell", as with --set.
    device, threads, kernels, parts: as the flags.
    """
    temporary = Path(tempfile.mkdtemp(prefix="libfdtd-"))
    flags = {
        "output": output,
        "temporary": temporary,
        "resume": bool(resume),
        "frames": frames,
        "video": temporary / "film.mp4" if video is True else video or None,
        "extrapolate": bool(extrapolate),
        "converge": bool(converge),
    }
    with ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, temporary, ignore_errors=True)
        with Simulation(scene, **options) as simulation, showing(progress) as show:
            _set_options(simulation.handle, flags)
            try:
                run_job(simulation.handle, show)
            except RunError as error:
                if (temporary / "results.h5").exists():
                    error.results = _read_job(simulation.handle, temporary, cleanup)
                raise
            results = _read_job(simulation.handle, temporary, cleanup)
    return results


def _read_job(handle: Handle, temporary: Path, cleanup: ExitStack) -> Results:
    """A temporary folder lasts as long as the results' snapshots, which may outlive the rest."""
    folder, video = (
        Path(os.fsdecode(ffi.string(path))).absolute() if path else None
        for path in (handle.get("output_folder"), handle.get("output_video"))
    )
    assert folder
    results = read_folder(folder / "results.h5", video)
    if folder == temporary:
        weakref.finalize(results.snapshots, cleanup.pop_all().close)
    return results
