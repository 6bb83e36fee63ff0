"""The exceptions and warnings, which carry the program's messages."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .results import Results


class FdtdError(Exception):
    """The base of this package's exceptions."""


class InputError(FdtdError, ValueError):
    """A mistake in the scenario or in the arguments."""


class RunError(FdtdError, RuntimeError):
    """A run that failed, as when its fields blow up or its files cannot be written."""

    results: "Results | None" = None
    """What a job without an output folder did save, such as the other runs of a sweep."""


class FdtdWarning(UserWarning):
    """A doubt about the scenario, or a result that is not reliable."""
