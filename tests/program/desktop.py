"""Drives the program's window on a virtual X display, as a user would."""

import os
import shlex
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

PATIENCE_SECONDS = 120


def wait_for(condition, what):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return outcome


@contextmanager
def virtual_display(size="1280x800"):
    """Starts an X server on a free display, and gives that display's name."""
    command = f"Xvfb -displayfd 1 -screen 0 {size}x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def environment_for(display, driver):
    """Keeps SDL on that display, and away from the buses of the real desktop."""
    buses = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SESSION", "SYSTEM")}
    return {**os.environ, **buses, "DISPLAY": display, "SDL_VIDEODRIVER": driver}


class Window:
    """The program, running a scenario in its window. Places are pixels from the top left."""

    def __init__(self, program, display, scenario, folder, *flags, **variables):
        self.scenario, self.folder = scenario, folder
        self.environment = environment_for(display, "x11")
        self.log_path = folder.with_suffix(".log")
        flags = [*shlex.split(os.environ.get("FDTD_FLAGS", "")), *flags]
        with open(self.log_path, "w") as log:
            self.process = subprocess.Popen(
                [program, scenario, "--output", folder, *flags],
                stdout=log,
                stderr=log,
                env={**self.environment, **variables},
            )

    def attach(self):
        """Waits for the window, which has a title once it has drawn, and gives it the keyboard."""
        self.id = self.wait(lambda: self.xdotool("search", "--name", " - fdtd$"), "the window")
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)
        self.leave()
        return self

    def xdotool(self, *words):
        done = subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, capture_output=True, text=True
        )
        return done.stdout.strip()

    def wait(self, condition, what):
        def alive_and_true():
            assert self.process.poll() is None, self.log
            return condition()

        return wait_for(alive_and_true, what)

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def size(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.id).splitlines()
        geometry = dict(line.split("=") for line in lines)
        return int(geometry["WIDTH"]), int(geometry["HEIGHT"])

    def wait_for_title(self, word, present=True):
        self.wait(lambda: (word in self.xdotool("getwindowname", self.id)) == present, word)

    def wait_for_log(self, text, count=1):
        self.wait(lambda: self.log.count(text) >= count, text)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def point(self, x, y):
        self.xdotool("mousemove", round(x), round(y))

    def leave(self):
        """Takes the mouse out of the window."""
        self.point(10000, 10000)

    def click(self, x, y, button=1, repeat=1):
        self.point(x, y)
        self.xdotool("click", "--repeat", repeat, "--delay", 1, button)

    def drag(self, start, end, button=1):
        self.point(*start)
        self.xdotool("mousedown", button)
        for share in (0.5, 1):
            self.point(*(a + share * (b - a) for a, b in zip(start, end)))
        self.xdotool("mouseup", button)

    def photograph(self):
        """What the X server shows, as [row][column][red, green, blue]."""
        picture = ImageGrab.grab((0, 0, *self.size), xdisplay=self.environment["DISPLAY"])
        return np.asarray(picture.convert("RGB")).astype(int)

    def wait_to_see(self, condition, what):
        """Returns the first photograph of which the condition holds."""

        def seen():
            picture = self.photograph()
            return [picture] if condition(picture) else None

        return self.wait(seen, what)[0]

    def wait_for_exit(self):
        return self.process.wait(PATIENCE_SECONDS)

    def quit(self):
        self.press("q")
        return self.wait_for_exit()

    def kill(self):
        self.process.kill()
        self.process.wait()
