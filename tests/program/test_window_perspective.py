"""A volume in the window, in perspective and in three slices."""

import numpy as np
import pytest
from pinhole import Pinhole, covered, disc_of
from scipy.ndimage import label
from window_scene import MATERIALS, ROD, display, open_window, screenshot, wait_for_rod
from window_scene import SCENE as FLAT_SCENE

SIZE = (600, 400)  # above the status line
LOW, HIGH, CENTER = (-12, -10, -8), (12, 10, 8), np.array([5, -3, 3])
SCENE = """
[domain]
size = 24, 20, 16 cm
cell = 10 mm
pml_cells = 4
[material glass]
epsilon = 2
[shape ball]
type = sphere
center = 5, -3, 3 cm
radius = 4 cm
material = pec
[source s]
type = point
position = -6, 0, 0 cm
frequency = 1 GHz
[run]
steps = 4
[view]
size = 600, 421
overlay = off
range = 1e30
"""


def wait_for_disc(window, disc):
    """Notes cover the bottom of the picture, so the ball must keep above them."""

    def is_there(picture):
        return np.allclose(disc_of(covered(picture[:340])), disc, atol=1.5)

    window.wait_to_see(is_there, f"a ball at {disc}")


def test_the_mouse_orbits_zooms_and_pans(open_window):
    window = open_window(SCENE)
    window.press("space", "e")
    camera = Pinhole(LOW, HIGH, SIZE)
    home = disc_of(camera.sphere(CENTER, 4))
    wait_for_disc(window, home)

    window.drag((300, 100), (200, 140))  # the picture's height is half a turn
    turned = Pinhole(LOW, HIGH, SIZE, azimuth=-60 + 45, elevation=25 + 18)
    turned.focal, turned.middle = camera.focal, camera.middle
    wait_for_disc(window, disc_of(turned.sphere(CENTER, 4)))

    window.press("0")
    wait_for_disc(window, home)
    window.click(*camera.middle, button=4)
    camera.focal *= 1.25
    wait_for_disc(window, disc_of(camera.sphere(CENTER, 4)))

    window.drag((300, 200), (220, 170), button=3)
    distance = np.linalg.norm(camera.eye)
    camera.eye += np.array([80, 30]) @ camera.axes[:2] * distance / camera.focal
    wait_for_disc(window, disc_of(camera.sphere(CENTER, 4)))

    window.press("0", "b", "b")  # only the cap below z = 0 is left
    window.wait_to_see(lambda seen: 5 < disc_of(covered(seen[:340]))[2] < home[2] / 2, "a cut")
    assert window.quit() == 0


def test_a_click_in_one_of_three_slices_moves_the_others(open_window):
    window = open_window(SCENE.replace("= pec", "= glass"), *MATERIALS, "--set=view.range=auto")
    window.press("space", "l")

    def discs(picture):
        regions, count = label(picture[:340].min(axis=2) > 190)
        return [disc_of(regions == k + 1) for k in range(count)]

    # At first the slice at x = 0 misses the ball, and the two others cut circles of √7 cm.
    before = discs(window.wait_to_see(lambda seen: len(discs(seen)) == 2, "two circles"))
    window.click(*min(before, key=lambda disc: disc[1] + disc[0])[:2])
    window.leave()
    window.wait_to_see(lambda seen: len(discs(seen)) == 3, "three circles")
    after = screenshot(window)
    centimetre = (after[100, :, 1] > 60).sum() / 24  # that row crosses only the slice across z
    radii = np.sort([disc[2] for disc in discs(after)]) / centimetre
    assert np.allclose(radii, [7**0.5, 4, 4], atol=[0.6, 0.2, 0.2])  # cells blur the rims
    assert window.quit() == 0


@pytest.mark.parametrize("key", ["e", "l"])
def test_a_reload_may_make_a_volume_flat(open_window, key):
    window = open_window(SCENE, *MATERIALS)
    before = window.wait_to_see(lambda seen: seen.any(), "a picture")
    window.press(key)
    window.wait_to_see(lambda seen: (seen[:340] != before[:340]).any(), "another projection")
    window.scenario.write_text(FLAT_SCENE)
    wait_for_rod(window, *ROD)
    assert window.quit() == 0
