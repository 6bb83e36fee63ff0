"""Drives SciPy's L-BFGS-B through stages of rising sharpness, from grey to sharp faces."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
from numpy.typing import ArrayLike

from ._design_film import design_film, design_frame
from ._differences import Floats, Objective, differentiate
from ._features import feature_penalty
from ._files import write_whole
from ._progress import Progress, showing
from .errors import InputError
from .gradient import DesignProblem, ForwardRun
from .pictures import Film
from .scene import Scene


class Stage(NamedTuple):
    """Some evaluations at one sharpness. `penalty` weighs narrow features against the objective."""

    sharpness: float
    evaluations: int
    penalty: float = 0


STAGES = (Stage(8, 25), Stage(16, 15), Stage(40, 20, 10), Stage(1000, 25, 50), Stage(1000, 25, 300))
# The largest change of a density in a stage's first step.
FIRST_STEP = 0.1
STATE_FILE, STATE_VERSION = "design.npz", 1


@dataclass
class Optimum:
    """The best densities of the last stage, and the objective there."""

    densities: Floats
    value: float
    history: Floats
    """The objective at each evaluation."""
    scene: Scene
    film: Film

    def _repr_html_(self) -> str:
        return self.film._repr_html_()


@dataclass
class _State:
    """All that a resumed optimisation needs. The best are those of the current stage."""

    densities: Floats
    stage: int = 0
    evaluations: int = 0
    merit: float = -np.inf
    value: float = np.nan
    scale: float = 0  # of the penalty: the objective's size when the stage began
    history: list[float] = field(default_factory=list)
    frames: list[bytes] = field(default_factory=list)

    def save(self, folder: Path, fingerprint: int) -> None:
        write_whole(_frame_path(folder, len(self.frames) - 1), self.frames[-1])
        stream = io.BytesIO()
        stored: dict[str, Any] = {k: v for k, v in vars(self).items() if k != "frames"}
        np.savez(stream, version=STATE_VERSION, fingerprint=np.uint64(fingerprint), **stored)
        write_whole(folder / STATE_FILE, stream.getvalue())

    @staticmethod
    def load(folder: Path, fingerprint: int) -> _State:
        with np.load(folder / STATE_FILE) as stored:
            if stored["version"] != STATE_VERSION or stored["fingerprint"] != np.uint64(
                fingerprint
            ):
                raise InputError(
                    f"{folder / STATE_FILE} is that of another scene; to go on from its pattern, "
                    "give its 'densities' as start=, with another folder"
                )
            names = [name for name in _State.__dataclass_fields__ if name != "frames"]
            state = _State(**{name: stored[name].tolist() for name in names})
        state.densities = np.array(state.densities)
        paths = (_frame_path(folder, number) for number in range(len(state.history)))
        state.frames = [path.read_bytes() for path in paths if path.exists()]
        return state


def _frame_path(folder: Path, number: int) -> Path:
    return folder / "frames" / f"{number:06}.png"


class _StageIsOver(Exception):
    pass


@dataclass
class _Search:
    problem: DesignProblem
    objective: Objective
    stages: list[Stage]
    state: _State
    folder: Path | None
    show: Progress

    def _penalty(self, run: ForwardRun, weight: float) -> tuple[float, dict[str, Floats]]:
        regions = self.problem.regions
        terms = {
            name: feature_penalty(filtered, regions[name].feature)
            for name, filtered in run.read("filtered").items()
            if weight > 0 and regions[name].feature > 0
        }
        total = sum(penalty for penalty, _ in terms.values())
        return weight * total, {name: -weight * slopes for name, (_, slopes) in terms.items()}

    def _evaluate(self, densities: Floats) -> tuple[float, Floats]:
        """The objective less the penalty, and its gradient."""
        state, stage = self.state, self.stages[self.state.stage]
        if state.evaluations >= stage.evaluations:
            raise _StageIsOver
        with self.problem.forward(densities, stage.sharpness) as run:
            value, sensitivities = differentiate(self.objective, run.results)
            state.scale = state.scale or abs(value) or 1
            penalty, by_filtered = self._penalty(run, stage.penalty * state.scale)
            gradient = run.gradient(sensitivities, by_filtered)
            patterns = run.read("pattern")
        if value - penalty > state.merit:
            state.densities = densities.reshape(state.densities.shape).copy()
            state.merit, state.value = value - penalty, value
        state.evaluations += 1
        state.history.append(value)
        self._record(patterns)
        return value - penalty, gradient

    def _record(self, patterns: Any) -> None:
        state = self.state
        total = sum(stage.evaluations for stage in self.stages)
        state.frames.append(design_frame(patterns, state.history, total))
        if self.folder:
            state.save(self.folder, self.problem.fingerprint)
        done = sum(stage.evaluations for stage in self.stages[: state.stage]) + state.evaluations
        self.show(f"objective {state.history[-1]:.4g}", done / total)

    def _run_stage(self) -> None:
        unit = 0.0

        # L-BFGS-B's first step is the gradient itself.
        def cost(densities: Floats) -> tuple[float, Floats]:
            nonlocal unit
            merit, gradient = self._evaluate(densities)
            unit = unit or float(abs(gradient).max()) / FIRST_STEP or 1
            return -merit / unit, -gradient / unit

        with suppress(_StageIsOver):
            start = self.state.densities.ravel()
            bounds = scipy.optimize.Bounds(np.zeros(start.size), np.ones(start.size))
            options = {"ftol": 0, "gtol": 0, "maxls": 6}
            scipy.optimize.minimize(
                cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
            )

    def run(self) -> None:
        state = self.state
        while state.stage < len(self.stages):
            self._run_stage()
            if state.stage == len(self.stages) - 1:
                return
            state.stage, state.evaluations, state.merit, state.scale = (
                state.stage + 1,
                0,
                -np.inf,
                0,
            )


def _first_state(
    problem: DesignProblem, start: ArrayLike | None, folder: Path | None, resume: bool
) -> _State:
    if folder and (folder / STATE_FILE).exists():
        if not resume:
            raise InputError(
                f"{folder} holds a design already; go on with resume=True, or name another folder"
            )
        return _State.load(folder, problem.fingerprint)
    if folder and (folder / "design.ini").exists():
        raise InputError(f"{folder / 'design.ini'} would be replaced; name another folder")
    if resume and not folder:
        raise InputError("resume=True needs the folder")
    return _State(problem.join(problem.split(problem.densities if start is None else start)))


def maximize(
    problem: DesignProblem,
    objective: Objective,
    *,
    stages: Sequence[Stage | tuple[float, int] | tuple[float, int, float]] = STAGES,
    start: ArrayLike | None = None,
    folder: str | os.PathLike[str] | None = None,
    resume: bool = False,
    progress: Progress | bool | None = None,
) -> Optimum:
    """Maximises `objective(results)`.

    stages: each one's sharpness, evaluations and penalty.
    start: the first densities, in place of the scene's.
    folder: takes the state and a frame at each evaluation, and at last design.ini and design.gif.
    resume: goes on from the state in that folder, if it has one.
    """
    if any(np.shape(stage) not in ((2,), (3,)) for stage in stages):
        raise InputError(
            "stages are a list of (sharpness, evaluations[, penalty]), as in [(8, 20)]"
        )
    planned = [Stage(*stage) for stage in stages]
    if not planned or min(stage.evaluations for stage in planned) < 1:
        raise InputError("give at least one stage, and each at least one evaluation")
    path = None if folder is None else Path(folder)
    state = _first_state(problem, start, path, resume)
    with showing(progress) as show:
        _Search(problem, objective, planned, state, path, show).run()
    problem.last_sharpness = planned[-1].sharpness
    scene = problem.with_densities(state.densities, planned[-1].sharpness)
    patterns = problem.read(state.densities, "pattern", planned[-1].sharpness)
    film = design_film([*state.frames[:-1], design_frame(patterns, state.history, 0)])
    if path:
        scene.save(path / "design.ini")
        film.save(path / "design.gif")
    return Optimum(state.densities, state.value, np.array(state.history), scene, film)
