"""The window, driven with real keys and mouse movements on a virtual display."""

import json
import os
import re
import signal
import subprocess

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
ERROR_INK, FIRST_PROBE_INK, MONITOR_INK = (255, 138, 128), (255, 161, 79), (90, 180, 255)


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


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


def test_looking_and_restarting_change_no_number_and_no_frame(open_window, fdtd):
    flags = ("--set", "run.steps=600", "--frames", "2")
    window = open_window(SCENE + PROBE, *flags)
    window.press("space", "n", "n", "r", "i", "d", "z", "space")
    window.click(150, 200)
    window.press("plus", "plus", "plus")
    window.wait_for_log("Results")
    assert window.quit() == 0
    headless = fdtd(SCENE + PROBE, *flags).folder
    for name in ("p.csv", "frames/000000.png", "frames/000001.png"):
        assert (window.folder / name).read_bytes() == (headless / name).read_bytes()


def test_pause_step_restart_and_closing_early(open_window):
    window = open_window(SCENE + PROBE, *ENDLESS, "--set", "view.range=1 uV/m")
    window.wait_to_see(lambda now: now[200, 200].max() > 100, "the wave")
    window.press("space", "m", "r")
    window.wait_for_title("paused")
    picture = window.wait_to_see(lambda now: np.ptp(now[FIELD], axis=(0, 1)).max() == 0, "no wave")
    for _ in range(3):
        window.press("n")
        picture = wait_for_change(window, picture)
    window.press("Escape")
    assert window.wait_for_exit() == 0
    summary = summary_in(window.folder)
    assert (summary["steps"], summary["stopped_by"]) == (3, "interrupted")


def test_interrupt_reaches_a_paused_window(open_window):
    window = open_window(SCENE, *ENDLESS)
    window.press("space")
    window.wait_for_title("paused")
    window.process.send_signal(signal.SIGINT)
    assert window.wait_for_exit() == 130
    assert (window.folder / "checkpoint.h5").exists()


def test_the_offscreen_driver_is_no_display(program, display, tmp_path):
    (tmp_path / "scene.ini").write_text(SCENE + PROBE)
    environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "offscreen"}
    done = subprocess.run(
        [program, "scene.ini"], cwd=tmp_path, env=environment, capture_output=True, timeout=120
    )
    assert done.returncode == 0 and b"headless" in done.stderr


def test_zoom_pan_rotate_fit_and_resize(open_window):
    window = open_window(SCENE, *MATERIALS)
    wait_for_rod(window, *ROD)
    window.click(420, 100, button=4, repeat=3)
    zoom = 1.25**3
    wait_for_rod(window, 420 - 20 * zoom, 100 + 20 * zoom, 40 * zoom)
    window.drag((150, 300), (100, 340))
    wait_for_rod(window, 370 - 20 * zoom, 140 + 20 * zoom, 40 * zoom)
    window.press("0")
    wait_for_rod(window, *ROD)
    # Stood on end, the domain has two thirds of its size.
    window.drag((450, 200), (300, 50), button=3)
    wait_for_rod(window, 300 - 80 * 2 / 3, 200 - 100 * 2 / 3, 40 * 2 / 3)
    window.press(*"k" * 6)
    wait_for_rod(window, *ROD)
    window.xdotool("windowsize", window.id, 750, 521)
    wait_for_rod(window, *(1.25 * length for length in ROD))
    assert window.quit() == 0


def test_a_dense_desktop_gets_twice_the_pixels(program, tmp_path):
    (tmp_path / "scene.ini").write_text(SCENE)
    with virtual_display("1300x2160") as dense:
        window = Window(program, dense, tmp_path / "scene.ini", tmp_path / "out")
        try:
            assert window.attach().size == (1200, 842)
        finally:
            window.kill()


def test_zooming_coarsens_afresh(open_window):
    window = open_window(SCENE, *MATERIALS, "--set", "view.coarsen=25", "--set", "view.range=4")
    blurred = window.wait_to_see(lambda now: now[200, 50, 0] > 40, "the materials")
    assert rod_in(blurred)[2] == 0
    window.click(*place(0.35, 0.2), button=4, repeat=13)
    # Left of the cursor lies glass and right of it vacuum, with about a cell between them.
    window.wait_to_see(lambda now: now[120, 340, 0] > 245 and now[120, 540, 0] < 70, "single cells")


def test_each_look_key_changes_the_picture_and_can_be_taken_back(open_window):
    window = open_window(SCENE)
    window.wait_for_title("finished")
    window.press("space", "n", "a")
    window.wait_for_title("paused")

    def settled():
        first = screenshot(window)[FIELD]
        window.press("a")
        return [first] if (first == screenshot(window)[FIELD]).all() else None

    (usual,) = window.wait(settled, "the picture to stand still")
    pairs = ["d d", "o o", "Up Down", "Down a", "c shift+c", "f shift+f", "i i", "h Escape"]
    for there, back in map(str.split, pairs):
        window.press(there)
        wait_for_change(window, usual)
        window.press(back)
        window.wait_to_see(lambda now: abs(now[FIELD] - usual).max() <= 2, f"{there} undone")
    assert window.quit() == 0


def test_the_cursor_reads_out_what_lies_below(open_window):
    window = open_window(SCENE, *MATERIALS)
    wait_for_rod(window, *ROD)
    readout = np.s_[400:, 450:]
    hint = window.photograph()
    window.point(*place(0.25, 0.2))
    in_glass = wait_for_change(window, hint, readout)
    window.point(*place(-0.25, 0.2))
    wait_for_change(window, in_glass, readout)
    window.leave()
    window.wait_to_see(lambda now: (now[readout] == hint[readout]).all(), "the hint")


def test_a_dropped_probe_shows_the_frequency_and_is_saved(open_window):
    window = open_window(SCENE)
    window.click(*place(-0.25, 0.1))
    window.press("plus", "plus")

    def spectrum_peaks_at_the_carrier(picture):
        """The lower plot reaches from 0 to 1.5 times the source's frequency."""
        rows, columns = np.nonzero(ink(picture[230:380, 360:], FIRST_PROBE_INK))
        if len(rows) < 150:
            return False
        peak = (columns[rows.argmin()] - columns.min()) / np.ptp(columns)
        return abs(peak - 1 / 1.5) < 0.02 and np.median(rows) > 0.6 * rows.max()

    window.wait_to_see(spectrum_peaks_at_the_carrier, "the spectrum")
    saved = save_scene(window).read_text()
    assert re.search(r"\[monitor P1\]\s+type = probe\s+position = -2[45]\d mm, (99|100) mm", saved)
    window.press("BackSpace")
    window.wait(lambda: "P1" not in save_scene(window).read_text(), "the probe to go")
    assert window.quit() == 0
    assert not (window.folder / "edited").exists()


def test_monitors_plot_while_the_run_goes_on(open_window):
    window = open_window(SCENE + PROBE, *ENDLESS)
    plots = np.s_[:400, 360:]
    first = window.wait_to_see(lambda now: ink(now[plots], MONITOR_INK).sum() > 200, "a curve")
    wait_for_change(window, first, plots)
    assert window.quit() == 0


def test_drags_and_nudges_are_saved_as_a_scene_that_runs(open_window, fdtd):
    window = open_window(SCENE, *MATERIALS)
    wait_for_rod(window, *ROD)
    window.drag(place(0.25, 0.2), place(0.4, 0.1))
    wait_for_rod(window, *place(0.4, 0.1), 40)
    window.drag(place(-0.5, 0), place(-0.3, -0.2))
    window.leave()
    window.press("Tab", "ctrl+Left", "ctrl+Left", "Right", "u", "Escape")
    shown = wait_for_rod(window, *place(0.4, -0.1), 40)
    window.wait_for_title("edited")

    path = save_scene(window)
    changes = set(path.read_text().splitlines()) - set(SCENE.splitlines()) - {""}
    assert changes == {
        "height = 0 m ; of the rod",
        "center = 400 mm, height - 100 mm",
        "position = -300 mm, -200 mm",
        "field = epsilon",
        "colormap = gray",
    }
    assert window.quit() == 0
    assert window.scenario.read_text() == SCENE
    again = fdtd(path, "--frames", 1, "--set", "view.size=600,400").folder / "frames/000000.png"
    frame = np.asarray(Image.open(again)).astype(int)
    assert rod_in(frame) == pytest.approx(rod_in(shown), abs=1)


def test_a_count_is_nudged_by_one(open_window):
    scene = SCENE.replace("[params]", "[params]\ncopies = 2")
    window = open_window(scene.replace("radius", "repeat = copies, 1\npitch = 0.2, 0 m\nradius"))
    window.press("Tab", "Right")
    window.wait_for_title("edited")
    assert "copies = 3\n" in save_scene(window).read_text()


def test_a_saved_file_reloads_and_a_broken_one_leaves_the_scene_running(open_window):
    window = open_window(SCENE, *MATERIALS)
    wait_for_rod(window, *ROD)
    moved = SCENE.replace("25 cm, height", "0, height")
    save_by_rename(window.scenario, moved)
    wait_for_rod(window, *place(0, 0.2), 40)

    unreadable = SCENE.replace("radius", "raduis")
    unbuildable = SCENE.replace("-0.5, 0 m", "-5, 0 m")
    for mistake in (unreadable, unbuildable):
        save_by_rename(window.scenario, mistake)
        shown = window.wait_to_see(lambda now: ink(now, ERROR_INK).sum() > 20, "the message")
        assert rod_in(shown)[0] == pytest.approx(300, abs=3)
        wait_for_change(window, shown, STATUS)
        window.scenario.write_text(moved)
        window.wait_to_see(lambda now: not ink(now, ERROR_INK).any(), "the message to go")
    assert "scene.ini:16: error: unknown key 'raduis'" in window.log
    assert window.quit() == 0


def test_a_new_comment_does_not_end_the_run(open_window):
    window = open_window(SCENE, *ENDLESS)
    save_by_rename(window.scenario, SCENE + "colormap = day ; for paper\n")
    window.wait_to_see(lambda now: now[0, -1].min() > 150, "the light colours")
    window.wait_for_title("edited", present=False)
    assert "; for paper" in save_scene(window).read_text()
    assert not (window.folder / "summary.json").exists()


def test_moved_metal_leaves_no_burst_and_measurements_restart(open_window):
    scene = SCENE.replace("material = glass", "material = pec") + PROBE
    window = open_window(scene, "--set", "run.steps=400")
    window.press("t", "m")
    window.wait_for_log("Results")
    before = (window.folder / "p.csv").read_bytes()
    window.press("space")
    window.drag(place(0.25, 0.2), place(-0.1, -0.1))
    window.wait_for_title("edited")
    window.press("space")
    window.wait_for_log("edited/")
    assert window.quit() == 0

    assert (window.folder / "p.csv").read_bytes() == before
    old, new = (
        np.loadtxt(folder / "p.csv", delimiter=",", skiprows=1)
        for folder in (window.folder, window.folder / "edited")
    )
    steady = abs(old[-100:, 1]).max()
    assert new[0, 0] >= old[-1, 0] and len(new) == pytest.approx(400, abs=1)
    assert abs(new[:30, 1]).max() > 0.3 * steady, "the waves started again"
    assert abs(new[:, 1]).max() < 2.5 * steady


def test_an_edited_pulse_is_sent_again_and_measured_cleanly(open_window, fdtd):
    window = open_window(PULSE + PROBE, "--set", "run.steps=300")
    window.press("t")
    window.wait_for_log("Results")
    window.press("Tab", "Tab", "Right")
    window.wait_for_log("edited/")
    headless = fdtd(save_scene(window)).folder
    assert (window.folder / "edited/p.csv").read_bytes() == (headless / "p.csv").read_bytes()
    assert (window.folder / "p.csv").read_bytes() != (headless / "p.csv").read_bytes()


def test_the_picture_goes_blank_after_a_pulse_at_full_speed(open_window):
    window = open_window(PULSE.replace("steps = 100", ""))
    window.press("t")
    window.wait_for_title("finished")
    window.press("r")
    window.wait_to_see(lambda now: now[FIELD].max() > 100, "the pulse")
    window.wait_to_see(lambda now: now[FIELD].max() < 20, "a blank picture")


def test_keys_work_while_the_simulation_is_busy(open_window):
    window = open_window(SCENE + PROBE, *MATERIALS, "--set", "run.steps=1000")
    window.press("space", "m")
    wait_for_rod(window, *ROD)
    # Writing into a pipe that nobody reads holds the simulation's thread for good.
    os.mkfifo(window.folder / "summary.json.part")
    window.press("t", "space")
    window.wait(lambda: (window.folder / "p.csv").exists(), "the results")
    window.click(*ROD[:2], button=4)
    wait_for_rod(window, *ROD[:2], 50)
    assert rod_in(screenshot(window))[2] == pytest.approx(47, abs=3)


def test_recording(open_window):
    window = open_window(SCENE, *MATERIALS)
    wait_for_rod(window, *ROD)
    window.press("v")
    assert screenshot(window).shape == (400, 600, 3)
    window.press("v")
    window.wait_for_log("recording-1.mp4")
    decode = ["ffmpeg", "-i", window.folder / "recording-1.mp4", "-f", "rawvideo", "-pix_fmt"]
    pixels = subprocess.run([*decode, "rgb24", "-"], capture_output=True, check=True).stdout
    film = np.frombuffer(pixels, np.uint8).reshape(-1, 400, 600, 3)
    assert rod_in(film[-1]) == pytest.approx(ROD, abs=5)
    assert window.quit() == 0


def test_recording_without_ffmpeg_is_a_message(open_window):
    window = open_window(SCENE, PATH="/nowhere")
    window.press("v")
    window.wait_to_see(lambda now: ink(now[:400], ERROR_INK).sum() > 20, "the message")
    assert "ffmpeg" in window.log
    assert window.quit() == 0
