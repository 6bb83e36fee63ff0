"""The scene that the window's tests open, and how they recognise things in it."""

import numpy as np
import pytest
from desktop import Window, virtual_display
from PIL import Image

# Above the status line, the bare field fills 600 x 400 pixels.
SCENE = """; A lamp and a rod.
[params]
height = 20 cm ; of the rod
glass_epsilon = 4

[domain]
size = 1.5, 1 m
cell = 10 mm

[material glass]
epsilon = glass_epsilon

[shape rod]
type = circle
center = 25 cm, height
radius = 10 cm
material = glass

[source lamp]
type = point
position = -0.5, 0 m
frequency = 1.2 GHz

[run]
steps = 100

[view]
size = 600, 421
overlay = off
"""
PULSE = SCENE.replace("frequency = 1.2 GHz", "band = 0.6, 1.2 GHz")
PROBE = "[monitor p]\ntype = probe\nposition = -0.1, 0.1 m\n"
MATERIALS = ("--set", "view.field=epsilon", "--set", "view.colormap=gray")
ENDLESS = ("--set", "run.steps=10000000")
FIELD = np.s_[:300]  # the rows that notes leave free
STATUS = np.s_[400:]
ERROR_INK, MONITOR_INK = (255, 138, 128), (90, 180, 255)


def place(x, y):
    return 300 + 400 * x, 200 - 400 * y


ROD = (*place(0.25, 0.2), 40)


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture
def open_window(program, display, tmp_path):
    windows = []

    def start(scenario, *flags, **variables):
        (tmp_path / "scene.ini").write_text(scenario)
        paths = tmp_path / "scene.ini", tmp_path / "out"
        windows.append(Window(program, display, *paths, *flags, **variables))
        return windows[-1].attach()

    yield start
    for window in windows:
        window.kill()


def rod_in(picture):
    """The middle and the radius of what is white, in a picture of the materials."""
    rows, columns = np.nonzero(picture[:-21].min(axis=2) > 245)
    if len(rows) == 0:
        return 0, 0, 0
    return columns.mean(), rows.mean(), np.sqrt(len(rows) / np.pi)


def wait_for_rod(window, x, y, radius):
    """The rod's smoothed rim is not white, so it looks up to a cell smaller."""

    def is_there(picture):
        seen_x, seen_y, seen_radius = rod_in(picture)
        return np.hypot(seen_x - x, seen_y - y) < 4 and 0.85 < seen_radius / radius < 1.02

    return window.wait_to_see(is_there, f"a rod of radius {radius} at {x}, {y}")


def ink(picture, color):
    return abs(picture - color).max(axis=2) < 30


def wait_for_change(window, before, part=FIELD):
    return window.wait_to_see(lambda now: (now[part] != before[part]).any(), "a change")


def screenshot(window):
    """Presses the key, so every key before it has been handled once this returns."""
    number = window.log.count("screenshot-") + 1
    window.press("s")
    window.wait_for_log(f"screenshot-{number}.png")
    return np.asarray(Image.open(window.folder / f"screenshot-{number}.png")).astype(int)


def save_by_rename(path, text):
    path.with_suffix(".swap").write_text(text)
    path.with_suffix(".swap").replace(path)


def save_scene(window):
    number = window.log.count("scene-edited-") + 1
    window.press("w")
    window.wait_for_log(f"scene-edited-{number}.ini")
    return window.scenario.with_name(f"scene-edited-{number}.ini")
