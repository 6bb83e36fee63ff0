"""A design problem as a function that JAX differentiates in reverse mode."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from ._differences import is_constant
from .gradient import DesignProblem, ForwardRun


class _LastRun:
    """Keeps the forward run from the value's evaluation for the gradient's."""

    def __init__(self, problem: DesignProblem, sharpness: float | None) -> None:
        self._problem = problem
        self._sharpness = sharpness
        self._densities = problem.densities.ravel()
        self.run = problem.forward(self._densities, sharpness)

    def at(self, densities: Any) -> ForwardRun:
        flat = np.array(densities, float).ravel()
        if not np.array_equal(flat, self._densities):
            self._densities = np.empty(0)
            self.run.close()
            self.run = self._problem.forward(flat, self._sharpness)
            self._densities = flat
        return self.run


def jax_function(problem: DesignProblem, sharpness: float | None) -> Callable[[Any], Any]:
    # JAX needs the results' shapes beforehand, which one run finds. Records in time have none.
    last = _LastRun(problem, sharpness)
    spectra = {name: own for name, own in last.run.results.items() if "reliable" in own}
    constants = {
        name: {k: np.array(v) for k, v in own.items() if is_constant(k) and k != "reliable"}
        for name, own in spectra.items()
    }
    shapes = {
        name: {
            k: jax.ShapeDtypeStruct(v.shape, jax.dtypes.canonicalize_dtype(v.dtype))
            for k, v in own.items()
            if k not in constants[name]
        }
        for name, own in spectra.items()
    }

    def run_forward(densities: Any) -> Any:
        results = last.at(densities).results
        return {
            name: {k: np.array(results[name][k], shape.dtype) for k, shape in own.items()}
            for name, own in shapes.items()
        }

    # JAX's cotangent of a complex value is ∂F/∂Re - i ∂F/∂Im.
    def run_adjoint(densities: Any, cotangents: Any) -> Any:
        sensitivities = {
            name: {k: np.conj(np.asarray(v)) for k, v in own.items()}
            for name, own in cotangents.items()
        }
        gradient = last.at(densities).gradient(sensitivities)
        return gradient.reshape(densities.shape).astype(densities.dtype)

    def forward(densities: Any) -> Any:
        return _call(run_forward, shapes, densities)

    def backward(densities: Any, cotangents: Any) -> tuple[Any]:
        shape = jax.ShapeDtypeStruct(densities.shape, densities.dtype)
        return (_call(run_adjoint, shape, densities, cotangents),)

    simulate = jax.custom_vjp(forward)
    simulate.defvjp(lambda densities: (forward(densities), densities), backward)

    def function(densities: Any) -> Any:
        problem.split(np.zeros(np.shape(densities)))
        values = simulate(jax.numpy.asarray(densities, float))
        return {name: {**constants[name], **own} for name, own in values.items()}

    return function


def _call(function: Callable[..., Any], shapes: Any, *arguments: Any) -> Any:
    """Outside `jax.jit` the call is direct, so that errors and Ctrl-C arrive as they are."""
    if any(isinstance(leaf, jax.core.Tracer) for leaf in jax.tree.leaves(arguments)):
        return jax.pure_callback(function, shapes, *arguments, vmap_method="sequential")
    return jax.tree.map(jax.numpy.asarray, function(*arguments))
