"""The C library, declared from its own header, and a handle that passes its messages on."""

import logging
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

import cffi
import numpy as np

from .array import Array, coordinate
from .errors import FdtdWarning, InputError, RunError

PACKAGE = Path(__file__).parent
FOLDER = PACKAGE / "lib"
PROGRAM = FOLDER / "fdtd"
LOGGER = logging.getLogger("libfdtd")

# A severity and a text.
Message = tuple[int, str]


def _declarations(header: str) -> str:
    """The header without what cffi cannot parse: the preprocessor's lines, and those for C++."""
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    return re.sub(r"^#.*", "", header, flags=re.MULTILINE)


ffi: Any = cffi.FFI()
ffi.cdef(_declarations((FOLDER / "fdtd.h").read_text(encoding="utf-8")))
lib: Any = ffi.dlopen(os.environ.get("FDTD_LIBRARY") or str(FOLDER / "libfdtd.so.0"))


def to_text(pointer: Any) -> str:
    return str(ffi.string(pointer).decode(errors="replace"))


def _to_argument(value: object) -> object:
    if not isinstance(value, str | os.PathLike):
        return ffi.NULL if value is None else value
    encoded = (
        value.encode(errors="surrogateescape") if isinstance(value, str) else os.fsencode(value)
    )
    if b"\0" in encoded:
        raise InputError(f"{value!r:.80} has a null character")
    return encoded


def warn(message: str) -> None:
    """Warns in the name of the first caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and Path(frame.f_code.co_filename).parent == PACKAGE:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FdtdWarning, stacklevel=level)


def _copy(pointer: Any, count: int) -> np.ndarray[Any, np.dtype[np.float64]]:
    return np.frombuffer(ffi.buffer(pointer, 8 * count), np.float64).copy()


def take_array(pointer: Any) -> Array:
    """Copies an FdtdArray, and frees it."""
    try:
        rank = range(lib.fdtd_array_rank(pointer))
        shape = [lib.fdtd_array_length(pointer, d) for d in rank]
        names = [to_text(lib.fdtd_array_dimension(pointer, d)) or f"dim_{d}" for d in rank]
        coords = {
            name: coordinate(name, _copy(lib.fdtd_array_coordinates(pointer, d), shape[d]))
            for d, name in enumerate(names)
        }
        values: Any = _copy(lib.fdtd_array_values(pointer), int(np.prod(shape)))
        if imaginary := lib.fdtd_array_imaginary(pointer):
            values = values + 1j * _copy(imaginary, values.size)
        return Array(values.reshape(shape), names, coords, to_text(lib.fdtd_array_unit(pointer)))
    finally:
        lib.fdtd_array_free(pointer)


class Handle:
    """An `Fdtd *`. Calls release the GIL, and those of several threads take turns."""

    def __init__(self) -> None:
        pointer = lib.fdtd_create()
        if not pointer:
            raise MemoryError
        self._pointer = ffi.gc(pointer, lib.fdtd_free)
        self._lock = threading.RLock()
        self.notes: list[str] = []
        self.reword: Callable[[str], str] = str

    def close(self) -> None:
        """Frees the scenario and its run now, without waiting for the garbage collector."""
        with self._lock:
            if self._pointer is not None:
                ffi.release(self._pointer)
                self._pointer = None

    def get(self, name: str, *arguments: object) -> Any:
        """Gives what `fdtd_NAME(handle, ...)` returns. Text and paths are encoded; None is NULL."""
        with self._lock:
            if self._pointer is None:
                raise InputError("the simulation is closed")
            return getattr(lib, f"fdtd_{name}")(self._pointer, *map(_to_argument, arguments))

    def call(self, name: str, *arguments: object) -> None:
        """The same for a function that returns a status: it raises errors and issues warnings."""
        with self._lock:
            self.check(name, self.get(name, *arguments))

    def check(self, name: str, status: int, errors: Sequence[str] = ()) -> None:
        """Passes on the messages of a call, and raises them after `errors` if it failed."""
        errors = [*errors, *self.pass_on(self.take_messages())]
        if status != lib.FDTD_OK:
            kind = InputError if status == lib.FDTD_BAD_INPUT else RunError
            raise kind("\n".join(errors) or f"fdtd_{name} failed")

    def read(self, name: str, *arguments: object) -> Array:
        """Calls a function whose last argument is an `FdtdArray **`, and gives that array."""
        pointer = ffi.new("FdtdArray **")
        self.call(name, *arguments, pointer)
        return take_array(pointer[0])

    def names(self, name: str, *arguments: object) -> list[str]:
        """All that `fdtd_result_name` or `fdtd_column_name` lists."""
        pointer = ffi.new("const char **")
        found: list[str] = []
        with self._lock:
            while True:
                self.call(name, *arguments, len(found), pointer)
                if not pointer[0]:
                    return found
                found.append(to_text(pointer[0]))

    def read_file(self, name: str) -> bytes:
        """What `fdtd_read_file` gives."""
        contents, size = ffi.new("const char **"), ffi.new("size_t *")
        with self._lock:
            self.call("read_file", name, contents, size)
            return bytes(ffi.buffer(contents[0], size[0]))

    def take_messages(self) -> list[Message]:
        """Only within a call, which holds the lock."""
        severity = ffi.new("int *")
        messages = []
        while text := lib.fdtd_next_message(self._pointer, severity):
            messages.append((severity[0], self.reword(to_text(text))))
        return messages

    def pass_on(self, messages: Sequence[Message]) -> list[str]:
        """Logs and keeps the notes, issues the warnings, and gives the errors."""
        for severity, text in messages:
            if severity == lib.FDTD_NOTE:
                self.notes.append(text)
                LOGGER.info("%s", text)
            elif severity == lib.FDTD_WARNING:
                warn(text)
        return [text for severity, text in messages if severity == lib.FDTD_ERROR]
