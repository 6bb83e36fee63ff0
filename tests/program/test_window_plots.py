"""The live plots of ports, and the window of a sweep. Values are read off the screen."""

import json
import shlex
import subprocess

import numpy as np
import pytest
from circuit_scenes import across, line_impedance, plates, reflection, seen_through
from desktop import Window, environment_for
from guide_scenes import section
from PIL import Image
from test_mpi import job
from window_scene import ENDLESS, display, ink, open_window, screenshot

# Colours of the dark window, and of the light figures.
BEST, CONVERGING = (255, 161, 79), (255, 224, 102)
FRAME, FIRST_CURVE = (92, 102, 117), (0, 114, 178)
# In a window of 1280 x 720 pixels with three plots: their rows, and the columns of the panel.
CARDS = [np.s_[6 + 229 * k : 229 * (k + 1), 946:1274] for k in range(3)]
BARE = ("--set", "view.overlay=off")  # and so without the toolbar
GHZ = 6
AT_ONE_FREQUENCY = section("ports", frequencies=f"{GHZ} GHz")
TWO_PORTS = plates() + across("port a", -3, impedance=20) + across("port b", 3, impedance=150)


def smith_reading(card):
    """The reflection at the dot of a small Smith chart, or None while there is none."""
    chart = card[22:, :215]
    dot, lines = np.argwhere(ink(chart, BEST)), np.argwhere(chart.min(axis=2) > 90)
    if len(dot) == 0:
        return None
    low, high = lines.min(axis=0), lines.max(axis=0)
    up, right = (dot.mean(axis=0) - (low + high) / 2) / ((high - low) / 2)
    return right - 1j * up


def reads(card, expected):
    found = smith_reading(card)
    return found is not None and abs(found - expected) < 0.04


def is_marked(card):
    return ink(card[:22, 200:], CONVERGING).sum() > 20


def test_runs_together_are_all_plotted_and_marked_until_the_end(open_window):
    window = open_window(TWO_PORTS + AT_ONE_FREQUENCY, *ENDLESS, *BARE)
    window.press("t")
    at_a = reflection(seen_through(150, GHZ * 1e9), 20)
    at_b = reflection(seen_through(20, GHZ * 1e9), 150)
    picture = window.wait_to_see(
        lambda now: reads(now[CARDS[1]], at_a) and reads(now[CARDS[2]], at_b), "both reflections"
    )
    assert all(is_marked(picture[card]) for card in CARDS)


def test_runs_in_turn_show_the_one_under_way(open_window):
    ohms = line_impedance(width=1000)
    ports = across("port a", -3, 2, impedance=ohms) + across("port b", 3, 2, impedance=3 * ohms)
    scene = plates(2, cell=0.005) + ports + section("ports", band="30, 300 GHz", count=3)
    window = open_window(scene, *ENDLESS, *BARE)
    window.press("t")
    picture = window.wait_to_see(lambda now: reads(now[CARDS[2]], -0.5), "the second port")
    assert smith_reading(picture[CARDS[1]]) is None


def test_a_click_enlarges_a_final_plot_and_drops_no_probe(open_window):
    window = open_window(TWO_PORTS + AT_ONE_FREQUENCY, *BARE)
    window.press("t")
    window.wait_for_title("finished")
    at_a = reflection(seen_through(150, GHZ * 1e9), 20)
    usual = window.wait_to_see(
        lambda now: reads(now[CARDS[1]], at_a) and not is_marked(now[CARDS[1]]), "the final plot"
    )

    def is_enlarged(picture):
        return (picture[350, 8:12] == usual[350, 948:952]).all()

    assert not is_enlarged(usual)
    for dismiss in (lambda: window.click(470, 350), lambda: window.press("Escape")):
        window.click(1100, 350)
        window.wait_to_see(is_enlarged, "the large plot")
        dismiss()
        after = window.wait_to_see(lambda now: not is_enlarged(now), "the field")
        assert reads(after[CARDS[1]], at_a)  # a probe's plots would have displaced it
    window.press("shift+m", "shift+m")
    window.wait_to_see(is_enlarged, "the large plot")
    assert is_enlarged(screenshot(window))
    assert window.quit() == 0


LOADS = [10, 40, 100, 200]
# The last run never ends.
SWEEP = (
    section("params", load=50, extra=10**8)
    + section("sweep", parameter="load", values=", ".join(map(str, LOADS)))
    + plates()
    + across("port feed", -3)
    + across("shape end", 3, resistance="abs(load)")
    + AT_ONE_FREQUENCY
    + section("run", steps="6000 + extra * (load / 200)^100")
)
FINITE = ("--set", "params.extra=0")


def phase_readings(picture):
    """The loads and the phases at the dots of the lower chart."""
    lower = picture[len(picture) // 2 + 20 : -32]
    frame = ink(lower, FRAME)
    top, bottom = np.nonzero(frame.sum(axis=1) > frame.shape[1] / 2)[0][-2:]
    left, right = np.nonzero(frame[top:bottom].mean(axis=0) > 0.9)[0]
    rows, columns = np.nonzero(ink(lower[top:bottom], FIRST_CURVE))
    dots = np.split(np.argsort(columns), np.nonzero(np.diff(np.sort(columns)) > 5)[0] + 1)
    # The axes reach 6% and 5% beyond their values.
    shares = [(columns[dot].mean() - left) / (right - left) * 1.12 - 0.06 for dot in dots]
    phases = [198 - 396 * rows[dot].mean() / (bottom - top) for dot in dots]
    return LOADS[0] + np.ptp(LOADS) * np.array(shares), np.array(phases)


def check_phases(picture, loads):
    expected = np.angle(reflection(seen_through(np.array(loads), GHZ * 1e9)), deg=True)
    seen_loads, seen_phases = phase_readings(picture)
    assert seen_loads == pytest.approx(loads, abs=1)
    assert seen_phases == pytest.approx(expected, abs=4)


def test_a_sweep_fills_in_and_closing_it_interrupts(open_window):
    window = open_window(SWEEP)
    window.wait_for_title("ports, 3 of 4 runs")
    check_phases(window.photograph(), LOADS[:3])
    window.click(20, 15)
    window.wait_for_title("feed, 3 of 4 runs")
    check_phases(window.photograph(), LOADS[:3])
    window.press("Right")
    window.wait_for_title("ports, 3 of 4 runs")
    assert window.quit() == 130
    assert "--resume" in window.log
    assert json.loads((window.folder / "summary.json").read_text())["sweep"]["finished_runs"] == 3

    resumed = open_window(SWEEP, "--resume")
    resumed.wait_for_title("ports, 3 of 4 runs")
    assert "has 3 of the 4 runs" in resumed.log
    check_phases(resumed.photograph(), LOADS[:3])
    assert resumed.quit() == 130


def test_a_watched_sweep_ends_by_itself_with_the_files_of_a_headless_one(
    program, display, fdtd, tmp_path
):
    (tmp_path / "line.ini").write_text(SWEEP)
    command = [program, "line.ini", "--output", "watched", *FINITE]
    environment = environment_for(display, "x11")
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=120)
    headless = fdtd(SWEEP, *FINITE).folder
    for name in ("ports.csv", "feed.csv", "ports.000003.s1p"):
        assert (tmp_path / "watched" / name).read_text() == (headless / name).read_text()
    check_phases(np.asarray(Image.open(headless / "ports.png").convert("RGB")).astype(int), LOADS)


def test_space_keeps_the_window_of_a_sweep_open(open_window):
    window = open_window(SWEEP, "--set", "params.extra=100000")
    window.press("space")
    window.wait_for_title("4 of 4 runs, finished")
    check_phases(window.photograph(), LOADS)
    assert (window.folder / "ports.png").exists()
    assert window.quit() == 0


def test_the_leader_shows_a_sweep_and_closing_it_stops_all_ranks(job, display, tmp_path):
    """Each of the two ranks is left with a run that never ends."""
    line = job(2, SWEEP, "--set", "sweep.values=10, 40, 100, 200, -200")
    launcher = tmp_path / "launch"
    launcher.write_text("#!/bin/sh\nexec " + shlex.join(str(w) for w in line if w != "--headless"))
    launcher.chmod(0o755)
    window = Window(launcher, display, "", tmp_path / "out")
    try:
        window.attach().wait_for_title("3 of 5 runs")
        assert window.quit() == 130
    finally:
        window.process.terminate()
    assert json.loads((window.folder / "summary.json").read_text())["sweep"]["finished_runs"] == 3
