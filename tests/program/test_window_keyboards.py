"""The window's keys on keyboards other than the US one."""

import subprocess

import pytest
from desktop import environment_for
from test_window_slices import VOLUME, wait_for_ball
from window_scene import ENDLESS, MATERIALS, SCENE, display, open_window, place

PLACE_OF_Q = 24  # X's code for the key that is Q on a US keyboard


def use_layout(display, layout):
    subprocess.run(["setxkbmap", layout], env=environment_for(display, "x11"), check=True)


@pytest.mark.parametrize("layout", ["ru", "gr"])
def test_letters_of_other_alphabets_count_by_their_place(open_window, display, layout):
    use_layout(display, layout)
    window = open_window(SCENE, *ENDLESS)
    window.press(PLACE_OF_Q)
    assert window.wait_for_exit() == 0


@pytest.mark.parametrize("layout", ["fr", "ch"])
def test_signs_count_whatever_keys_type_them(open_window, display, layout):
    use_layout(display, layout)
    window = open_window(VOLUME, *MATERIALS)
    window.press("space", "z", "0", *["bracketleft"] * 10)
    wait_for_ball(window, *place(0.25, 0.2), 100)
    window.press(*["bracketright"] * 10)
    wait_for_ball(window, *place(0.25, 0.2), 60)
    assert window.quit() == 0
