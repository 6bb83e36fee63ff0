"""Gradients of an objective by the densities of a scene's designs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._differences import Floats, Objective, Sensitivities, differentiate
from ._library import ffi
from .array import Array
from .errors import InputError
from .loading import load
from .results import Result, Results
from .scene import Scene
from .sections import Design, Port, Source
from .simulation import Simulation

if TYPE_CHECKING:
    from .optimize import Optimum

# Between two looks for Ctrl-C. It is a multiple of the steps between the run's own checks.
ADJOINT_STEPS = 240


class Region(NamedTuple):
    """A design's lengths in metres. Those that it lacks are 0."""

    center: Floats
    size: Floats
    feature: float


def _region(simulation: Simulation, name: str) -> Region:
    center, size, feature = ffi.new("double[3]"), ffi.new("double[3]"), ffi.new("double *")
    simulation.handle.call("design_lengths", name, center, size, feature)
    return Region(np.array(list(center)), np.array(list(size)), feature[0])


def _read_designs(simulation: Simulation, names: Iterable[str], stage: str) -> dict[str, Array]:
    return {name: simulation.handle.read("read_design", name, stage) for name in names}


class DesignProblem:
    """A scene whose designs' densities are the variables.

    The densities are one array [x, y]. With several designs, they are those arrays flattened and
    joined; `split` takes them apart. `monitors` names those on which objectives depend, which
    spares the others' frequencies. `options` are those of `Simulation`.
    """

    def __init__(
        self,
        scene: Scene | str | os.PathLike[str],
        monitors: str | Iterable[str] = (),
        **options: Any,
    ) -> None:
        self.scene = scene.copy() if isinstance(scene, Scene) else load(scene)
        self.scene.params.update(options.pop("params", None) or {})
        if "overrides" in options:
            raise InputError("a design problem takes no overrides; set those keys in its scene")
        self.monitors = monitors if isinstance(monitors, str) else ", ".join(monitors)
        self.options = options
        self.last_sharpness: float | None = None
        names = [section.name for section in self.scene if isinstance(section, Design)]
        if not names:
            raise InputError("a design problem needs a Design, a [shape] with 'type = design'")
        if "sweep" in self.scene:
            raise InputError("gradients do not cover a [sweep]; make a problem for each value")
        with Simulation(self.scene, **options) as simulation:
            self.fingerprint = int(simulation.handle.get("fingerprint"))
            self.regions = {name: _region(simulation, name) for name in names}
            starts = _read_designs(simulation, names, "densities")
        self._shapes = {name: start.shape for name, start in starts.items()}
        self.densities = self.join(starts)

    def join(self, arrays: Mapping[str, ArrayLike]) -> Floats:
        """One array of densities, from those of each design by its name."""
        parts = [np.array(arrays[name], float) for name in self._shapes]
        return parts[0] if len(parts) == 1 else np.concatenate([part.ravel() for part in parts])

    def split(self, densities: ArrayLike) -> dict[str, Floats]:
        """Each design's array [x, y], by its name. The densities may be flat."""
        values = np.asarray(densities, float)
        if values.shape not in (self.densities.shape, (self.densities.size,)):
            raise InputError(
                f"the densities have the shape {values.shape}, not {self.densities.shape}"
            )
        ends = np.cumsum([np.prod(shape) for shape in self._shapes.values()])
        parts = np.split(values.ravel(), ends[:-1])
        return {
            name: part.reshape(shape) for (name, shape), part in zip(self._shapes.items(), parts)
        }

    def with_densities(self, densities: ArrayLike, sharpness: float | None = None) -> Scene:
        """The scene with these densities, to be run or saved like any other."""
        scene = self.scene.copy()
        for name, values in self.split(densities).items():
            design = scene[f"shape {name}"]
            design.file = values.copy()
            design.sharpness = design.sharpness if sharpness is None else sharpness
        return scene

    def read(
        self, densities: ArrayLike, stage: str, sharpness: float | None = None
    ) -> dict[str, Array]:
        """Each design's "filtered" densities, or its projected "pattern", with no run."""
        with Simulation(self.with_densities(densities, sharpness)) as simulation:
            return _read_designs(simulation, self.regions, stage)

    def forward(self, densities: ArrayLike, sharpness: float | None = None) -> ForwardRun:
        """Runs the scene, and keeps what gradients need."""
        self.last_sharpness = sharpness
        return ForwardRun(self, self.with_densities(densities, sharpness), np.shape(densities))

    def value_and_gradient(
        self, objective: Objective, densities: ArrayLike, sharpness: float | None = None
    ) -> tuple[float, Floats]:
        """`objective(results)` and its gradient, for any smooth real function in plain NumPy."""
        with self.forward(densities, sharpness) as run:
            value, sensitivities = differentiate(objective, run.results)
            return value, run.gradient(sensitivities)

    def jax_function(self, sharpness: float | None = None) -> Callable[[Any], Any]:
        """A function from densities to results, which `jax.grad` differentiates."""
        from ._jax import jax_function

        return jax_function(self, sharpness)

    def maximize(self, objective: Objective, **settings: Any) -> Optimum:
        """Optimises the densities with SciPy. `libfdtd.optimize.maximize` lists the settings."""
        from .optimize import maximize

        return maximize(self, objective, **settings)

    def export_gds(
        self, densities: ArrayLike, path: str | os.PathLike[str], layer: int = 1, datatype: int = 0
    ) -> Scene:
        """Writes the outlines as GDSII, and gives the scene with that in the designs' place."""
        from ._gds import export_gds

        return export_gds(self, densities, path, layer, datatype)


def _excited_ports(scene: Scene) -> list[str]:
    """Their names if there are several, which then take a run each."""
    names = [section.name for section in scene if isinstance(section, Port)]
    if not names or any(isinstance(section, Source) for section in scene):
        return []
    excite = scene["ports"].excite
    if isinstance(excite, str) and excite.strip().lower() != "all":
        names = [name.strip() for name in excite.split(",")]
    elif isinstance(excite, list | tuple):
        names = [port.name if isinstance(port, Port) else str(port) for port in excite]
    elif isinstance(excite, Port):
        names = []
    return names if len(names) > 1 and "ports" in scene else []


class ForwardRun:
    """The `results` for some densities, and the fields that their gradients need until `close`."""

    def __init__(self, problem: DesignProblem, scene: Scene, shape: tuple[int, ...]) -> None:
        self._problem = problem
        self._shape = shape
        self._runs: list[tuple[Simulation, Results]] = []
        with ExitStack() as stack:
            for port in _excited_ports(scene) or [""]:
                if port:
                    scene["ports"].excite = port
                simulation = stack.enter_context(Simulation(scene, **problem.options))
                simulation.handle.call(
                    "prepare_gradient", "ports" if self._runs else problem.monitors
                )
                simulation.finish(progress=False)
                self._runs.append((simulation, simulation.results()))
            self._resources = stack.pop_all()
        self.results = self._merged_results()

    def _merged_results(self) -> Results:
        first = self._runs[0][1]
        if len(self._runs) == 1:
            return first
        columns = {k: v for _, results in reversed(self._runs) for k, v in results["ports"].items()}
        return Results({**first, "ports": Result("ports", columns)}, first.summary)

    def __enter__(self) -> ForwardRun:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def read(self, stage: str) -> dict[str, Array]:
        """As `DesignProblem.read`."""
        return _read_designs(self._runs[0][0], self._problem.regions, stage)

    def gradient(
        self, sensitivities: Sensitivities, by_filtered: Mapping[str, Floats] | None = None
    ) -> Floats:
        """Makes the adjoint run, given the objective's derivatives as {result: {column: array}}.

        That by a complex value is ∂F/∂Re + i ∂F/∂Im, which for F = |z|² is 2 z. `by_filtered` has
        those of a penalty on each design's filtered densities.
        """
        given: list[dict[tuple[str, str], Any]] = [{} for _ in self._runs]
        for name, columns in sensitivities.items():
            for column, by_values in columns.items():
                shape = self.results[name][column].shape
                run = next(k for k, (_, own) in enumerate(self._runs) if column in own[name])
                by_values = _broadcast(by_values, shape, f"'{column}' of result '{name}'")
                for stored, by_stored in _by_stored(self._runs[run][1][name], column, by_values):
                    given[run][name, stored] = given[run].get((name, stored), 0) + by_stored
        gradients = [
            self._adjoint(run, given[run], by_filtered if run == 0 else None)
            for run in range(len(self._runs))
        ]
        return np.reshape(np.sum(gradients, axis=0), self._shape)

    def _adjoint(
        self,
        run: int,
        sensitivities: Mapping[tuple[str, str], Any],
        by_filtered: Mapping[str, Floats] | None,
    ) -> Floats:
        handle = self._runs[run][0].handle
        handle.call("clear_sensitivities")
        for (name, column), by_values in sensitivities.items():
            if np.any(by_values):
                parts = _doubles(by_values.real), _doubles(by_values.imag)
                handle.call("set_sensitivity", name, column, by_values.size, *parts)
        progress = ffi.new("double *")
        while progress[0] < 1:
            handle.call("advance_adjoint", ADJOINT_STEPS, progress)
        gradients = {}
        for name, own in self._problem.split(self._problem.densities).items():
            direct = _broadcast((by_filtered or {}).get(name, 0), own.shape, f"design '{name}'")
            gradients[name] = handle.read("read_gradient", name, _doubles(direct))
        return self._problem.join(gradients)


def _doubles(values: ArrayLike) -> Any:
    return ffi.from_buffer("double[]", np.ascontiguousarray(values, float))


def _broadcast(values: ArrayLike, shape: tuple[int, ...], subject: str) -> Any:
    if np.shape(values) not in (shape, ()):
        raise InputError(
            f"the derivatives by {subject} need the shape {shape}, not {np.shape(values)}"
        )
    return np.broadcast_to(np.asarray(values), shape)


def _by_stored(result: Result, column: str, by_values: Any) -> list[tuple[str, Any]]:
    """The derivatives by the library's own columns, which hold a phasor as its size and phase."""
    if f"{column}_abs" not in result or f"{column}_phase_deg" not in result:
        return [(column, by_values)]
    size, phase = (np.asarray(result[f"{column}_{part}"]) for part in ("abs", "phase_deg"))
    along = by_values * np.exp(-1j * np.radians(phase))
    return [(f"{column}_abs", along.real), (f"{column}_phase_deg", np.radians(size * along.imag))]
