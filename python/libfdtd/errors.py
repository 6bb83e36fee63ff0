"""The exceptions and warnings, which carry the program's messages."""


class FdtdError(Exception):
    """The base of this package's exceptions."""


class InputError(FdtdError, ValueError):
    """A mistake in the scenario or in the arguments."""


class RunError(FdtdError, RuntimeError):
    """A run that failed, as when its fields blow up or its files cannot be written."""


class FdtdWarning(UserWarning):
    """A doubt about the scenario, or a result that is not reliable."""
