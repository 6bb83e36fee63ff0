"""A volume in the window."""

import mesh_files
import numpy as np
from window_scene import MATERIALS, SCENE, display, open_window, place, rod_in, save_scene

# A slice across y fills the field's 600 x 400 pixels, as one across z does.
VOLUME = (
    SCENE.replace("1.5, 1 m", "1.5, 1, 1 m")
    .replace("cell = 10 mm", "cell = 20 mm\npml_cells = 4")
    .replace("circle", "sphere")
    .replace("25 cm, height", "25 cm, height, -20 cm")
    .replace("radius = 10 cm", "radius = 25 cm")
    .replace("-0.5, 0 m", "-0.5, 0, 0 m")
    .replace("1.2 GHz", "0.6 GHz")
    .replace("steps = 100", "steps = 4")
)


def wait_for_ball(window, x, y, radius):
    """Its rim is blurred over the cells, so it is taken at half the brightness."""

    def is_there(picture):
        return np.allclose(rod_in(255 * (picture > 150)), (x, y, radius), atol=4)

    window.wait_to_see(is_there, f"a ball of radius {radius} at {x}, {y}")


def test_keys_move_the_slice_and_edits_stay_within_it(open_window):
    window = open_window(VOLUME, *MATERIALS)
    wait_for_ball(window, *place(0.25, 0.2), 60)
    window.press("space", "ctrl+Next")
    wait_for_ball(window, *place(0.25, 0.2), 100)
    window.press("shift+p")
    wait_for_ball(window, *place(0.25, -0.2), 60)
    window.press("ctrl+bracketright")
    wait_for_ball(window, *place(0.25, -0.2), 100)

    window.drag(place(0.25, -0.2), place(0.4, 0.1))
    wait_for_ball(window, *place(0.4, 0.1), 100)
    window.click(*place(-0.25, 0.3))
    saved = save_scene(window).read_text()
    assert "center = 400 mm, height, 100 mm\n" in saved
    assert "position = -249 mm, 200 mm, 299 mm\n" in saved
    assert window.quit() == 0


def test_a_mesh_is_shown_and_dragged(open_window, tmp_path):
    (tmp_path / "ball.stl").write_bytes(mesh_files.binary_stl(mesh_files.sphere(25, 12)))
    scene = VOLUME.replace("sphere", "mesh").replace("radius = 25 cm", "file = ball.stl\nunit = cm")
    window = open_window(scene.replace("-20 cm", "0 cm"), *MATERIALS)
    wait_for_ball(window, *place(0.25, 0.2), 100)
    window.drag(place(0.25, 0.2), place(0.4, 0.1))
    wait_for_ball(window, *place(0.4, 0.1), 100)
    assert window.quit() == 0
