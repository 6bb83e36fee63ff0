"""Solves Maxwell's equations by the finite-difference time-domain method.

>>> results = libfdtd.run("film.ini")
>>> results["film"]["t"]
"""

from . import sections, units
from .array import Array
from .errors import FdtdError, FdtdWarning, InputError, RunError
from .folder import open_results
from .gradient import DesignProblem, ForwardRun
from .loading import example, examples, load
from .pictures import Film, Picture
from .results import Result, Results
from .scene import Scene
from .sections import *  # noqa: F403
from .simulation import Simulation, run
from .units import *  # noqa: F403

__all__ = [
    "Array",
    "DesignProblem",
    "FdtdError",
    "FdtdWarning",
    "Film",
    "ForwardRun",
    "InputError",
    "Picture",
    "Result",
    "Results",
    "RunError",
    "Scene",
    "Simulation",
    "example",
    "examples",
    "load",
    "open_results",
    "run",
]
__all__ += sections.__all__
__all__ += units.__all__
