"""Calls fdtd_run on another thread, so that this one sees Ctrl-C, warns and shows the progress."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._library import Handle, Message, ffi, to_text
from ._progress import Progress


def run_job(handle: Handle, show: Progress) -> None:
    """Any exception here stops the job, and is raised once that has saved its checkpoint."""
    updates: queue.SimpleQueue[tuple[list[Message], str, float] | None] = queue.SimpleQueue()
    stop = threading.Event()

    def relay(_: object, activity: Any, share: float) -> int:
        updates.put((handle.take_messages(), to_text(activity), share))
        return int(stop.is_set())

    callback = ffi.callback("FdtdProgress", relay)
    errors: list[str] = []
    with ThreadPoolExecutor(1, "libfdtd") as thread:
        try:
            job = thread.submit(handle.get, "run", callback, None)
            job.add_done_callback(lambda _: updates.put(None))
            for messages, activity, share in iter(updates.get, None):
                errors += handle.pass_on(messages)
                show(activity, share)
        finally:
            stop.set()
    handle.check("run", job.result(), errors)
