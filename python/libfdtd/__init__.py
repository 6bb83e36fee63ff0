"""Solves Maxwell's equations by the finite-difference time-domain method.

>>> results = libfdtd.run("film.ini")
>>> results["film"]["t"]
"""

from .array import Array
from .errors import FdtdError, FdtdWarning, InputError, RunError
from .results import Result, Results
from .simulation import Simulation, run

__all__ = [
    "Array",
    "FdtdError",
    "FdtdWarning",
    "InputError",
    "Result",
    "Results",
    "RunError",
    "Simulation",
    "run",
]
