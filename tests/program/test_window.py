"""The window, driven with real keys and mouse movements on a virtual display."""

import json
import os
import re
import signal
import subprocess

import numpy as np
import pytest
from circuit_scenes import across, band, plates
from desktop import Window, environment_for, virtual_display
from window_scene import (
    ENDLESS,
    ERROR_INK,
    FIELD,
    MATERIALS,
    MONITOR_INK,
    PROBE,
    PULSE,
    ROD,
    SCENE,
    display,
    ink,
    open_window,
    place,
    rod_in,
    save_scene,
    screenshot,
    wait_for_change,
    wait_for_rod,
)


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
    summary = json.loads((window.folder / "summary.json").read_text())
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
    environment = environment_for(display, "offscreen")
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
    window.press("equal", "equal")

    def spectrum_peaks_at_the_carrier(picture):
        """The lower plot reaches from 0 to 1.5 times the source's frequency."""
        plot = picture[230:380, 360:]
        rows, columns = np.nonzero(plot[..., 0] - plot[..., 2] > 40)  # orange, however thin
        if len(rows) < 150:
            return False
        peak = (columns[rows == rows.min()].mean() - columns.min()) / np.ptp(columns)
        return abs(peak - 1 / 1.5) < 0.02 and np.median(rows) > 0.6 * rows.max()

    window.wait_to_see(spectrum_peaks_at_the_carrier, "the spectrum")
    saved = save_scene(window).read_text()
    assert re.search(r"\[monitor P1\]\s+type = probe\s+position = -2[45]\d mm, (99|100) mm", saved)
    window.press("BackSpace")
    window.wait(lambda: "P1" not in save_scene(window).read_text(), "the probe to go")
    assert window.quit() == 0
    assert not (window.folder / "edited").exists()


def test_a_queued_click_does_not_see_a_later_shift(open_window):
    window = open_window(SCENE, *ENDLESS)
    window.point(*place(-0.25, 0.1))  # on entering, SDL asks which keys are down by then
    window.press("space")
    window.wait_for_title("paused")
    window.process.send_signal(signal.SIGSTOP)
    window.click(*place(-0.25, 0.1))
    window.press("space")
    window.xdotool("keydown", "shift")
    window.process.send_signal(signal.SIGCONT)
    window.wait_for_title("paused", present=False)
    window.xdotool("keyup", "shift")
    assert "[monitor P1]" in save_scene(window).read_text()


def test_monitors_plot_while_the_run_goes_on(open_window):
    window = open_window(SCENE + PROBE, *ENDLESS)
    plots = np.s_[:400, 360:]
    first = window.wait_to_see(lambda now: ink(now[plots], MONITOR_INK).sum() > 200, "a curve")
    wait_for_change(window, first, plots)
    assert window.quit() == 0


def test_a_watched_matrix_has_the_numbers_of_a_headless_one(fdtd, open_window):
    scene = plates() + across("port a", -3) + across("port b", 3, impedance=75) + band()
    window = open_window(scene)
    window.press("t")
    window.wait_for_title("finished")
    assert window.quit() == 0
    assert (window.folder / "ports.s2p").read_text() == (
        fdtd(scene).folder / "ports.s2p"
    ).read_text()


def test_the_picture_goes_blank_after_a_pulse_at_full_speed(open_window):
    window = open_window(PULSE.replace("steps = 100", ""))
    window.press("t")
    window.wait_for_title("finished")
    window.press("space", "r", *"n" * 60)  # paused, so that the pulse waits to be seen
    window.wait_to_see(lambda now: now[FIELD].max() > 100, "the pulse")
    window.press("space")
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
