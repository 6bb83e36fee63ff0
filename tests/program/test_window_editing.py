"""Editing the scene in the window, and in its file while the window is open."""

import h5py
import numpy as np
import pytest
from PIL import Image
from window_scene import (
    ENDLESS,
    ERROR_INK,
    MATERIALS,
    PROBE,
    PULSE,
    ROD,
    SCENE,
    STATUS,
    display,
    ink,
    open_window,
    place,
    rod_in,
    save_by_rename,
    save_scene,
    wait_for_change,
    wait_for_rod,
)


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


@pytest.mark.parametrize(
    "sides", ["", "boundary_y = periodic\nbloch = 0, 0.3\n"], ids=["open", "bloch"]
)
def test_an_edited_pulse_is_sent_again_and_measured_cleanly(open_window, fdtd, sides):
    scene = PULSE.replace("[domain]\n", "[domain]\n" + sides)
    window = open_window(scene + PROBE, "--set", "run.steps=300")
    window.press("t")
    window.wait_for_log("Results")
    window.press("Tab", "Tab", "Right")
    window.wait_for_log("edited/")
    headless = fdtd(save_scene(window)).folder
    assert (window.folder / "edited/p.csv").read_bytes() == (headless / "p.csv").read_bytes()
    assert (window.folder / "p.csv").read_bytes() != (headless / "p.csv").read_bytes()


def test_a_graded_grid_follows_a_dragged_shape(open_window):
    window = open_window(SCENE + "[refine rod]\nshape = rod\ncell = 4 mm\n", *MATERIALS)
    wait_for_rod(window, *ROD)
    window.drag(place(0.25, 0.2), place(-0.1, 0.1))
    window.leave()
    wait_for_rod(window, *place(-0.1, 0.1), 40)
    window.click(*place(-0.1, 0.1), button=4, repeat=2)
    window.wait_to_see(lambda picture: rod_in(picture)[2] > 50, "a larger rod")
    assert window.quit() == 0
    with h5py.File(window.folder / "edited" / "results.h5") as file:
        lines = file["grid/x_m"][:]
    assert np.diff(lines)[abs(lines[1:] + 0.1) < 0.09].max() < 4.01e-3


def test_an_edit_changes_found_planes_and_is_refused_by_given_ones(open_window):
    centred = SCENE.replace("25 cm, height", "25 cm, 0")
    found = centred.replace("[domain]", "[domain]\nsymmetry = auto")
    window = open_window(found, *MATERIALS)
    wait_for_rod(window, *place(0.25, 0), 40)
    window.drag(place(0.25, 0), place(0.25, -0.2))
    wait_for_rod(window, *place(0.25, -0.2), 40)

    given = centred.replace("[domain]", "[domain]\nsymmetry_y = pmc")
    save_by_rename(window.scenario, given)
    wait_for_rod(window, *place(0.25, 0), 40)
    window.drag(place(0.25, 0), place(0.25, -0.2))
    shown = window.wait_to_see(lambda now: ink(now, ERROR_INK).sum() > 20, "the message")
    assert rod_in(shown)[1] == pytest.approx(place(0.25, 0)[1], abs=3)
    assert window.quit() == 0
