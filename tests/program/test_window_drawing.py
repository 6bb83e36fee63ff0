"""Drawing a scene with the toolbar, and saving it."""

import configparser
import os
import subprocess

import h5py
import numpy as np
import pytest
from desktop import Window
from toolbar import Toolbar
from window_scene import ERROR_INK, MONITOR_INK, SCENE, display, ink, open_window

SIZE = ("--set", "view.size=900,600")
COARSE = ("--set", "domain.cell=50nm")
SHOWN = SCENE.replace("size = 600, 421\noverlay = off", "size = 900, 600")


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def open_empty(program, display, tmp_path):
    windows = []

    def start(*flags):
        windows.append(Window(program, display, "--new", tmp_path / "out", *SIZE, *flags))
        return windows[-1].attach(), Toolbar(windows[-1])

    yield start
    for window in windows:
        window.kill()


def sections(path):
    parser = configparser.ConfigParser(inline_comment_prefixes=";")
    parser.read(path)
    return {name: dict(parser[name]) for name in parser.sections()}


def rectangle(center, size, material, **more):
    return {"type": "rectangle", "center": center, "size": size, "material": material, **more}


def screen_field(folder):
    with h5py.File(folder / "results.h5") as file:
        screen = file["monitors/screen1"]
        return screen["y_m"][:] * 1e6, screen["ez"][:].ravel()


def test_a_double_slit_is_drawn_measured_and_saved(open_empty, fdtd, tmp_path):
    window, bar = open_empty()
    bar.drag((-4, 4.3), (-4.1, -3.95))
    bar.take("Slit")
    bar.click(-4, 1.5)
    bar.click(-4.1, -1.5)
    bar.take("Flat wave")
    bar.click(-5, 0)
    bar.take("Screen")
    bar.drag((5, -4), (5.3, 4))
    bar.save("slits")
    assert sections("slits.ini") == {
        "params": {"wavelength": "600 nm"},
        "domain": {"size": "12, 8 um", "cell": "25 nm"},
        "shape wall1": rectangle("-4, 0 um", "0.1, 8 um", "pec"),
        "shape slit1": rectangle("-4, 1.5 um", "0.2, 0.4 um", "vacuum"),
        "shape slit2": rectangle("-4, -1.5 um", "0.2, 0.4 um", "vacuum"),
        "source wave1": {
            "type": "line",
            "from": "-5, -4 um",
            "to": "-5, 4 um",
            "wavelength": "wavelength",
        },
        "monitor screen1": {"type": "field", "from": "5, -4 um", "to": "5, 4 um"},
        "view": {"size": "900,600"},
    }
    window.wait_for_title("edited", present=False)
    window.press("r", "t")
    window.wait_for_log("edited/")
    window.wait_to_see(lambda now: ink(now[100:, 620:], MONITOR_INK).sum() > 300, "the fringes")
    assert window.quit() == 0

    y, field = screen_field(fdtd(tmp_path / "slits.ini").folder)
    assert (field == screen_field(window.folder / "edited")[1]).all()
    # The dark fringes lie where the paths from the slits differ by m + 1/2 wavelengths.
    level = abs(field) / abs(field).max()
    is_dark = (level[1:-1] < level[:-2]) & (level[1:-1] < level[2:]) & (level[1:-1] < 0.2)
    paths = np.hypot(9, y + 1.5) - np.hypot(9, y - 1.5)
    expected = np.interp(0.6 * np.array([-1.5, -0.5, 0.5, 1.5]), paths, y)
    assert y[1:-1][is_dark] == pytest.approx(expected, abs=0.04)


def test_shapes_are_drawn_resized_turned_and_deleted(open_empty):
    window, bar = open_empty(*COARSE)
    bar.take("Block")
    bar.drag((-5, 1), (-3, 2))
    bar.take("Disc")
    bar.drag((0, 2), (1, 2))
    bar.drag((4, 2), (4.5, 2))
    bar.pick("Material", 0)
    bar.take("Polygon")
    for corner in [(-1, -3), (1, -3), (3, 3), None, (0, 0), (-1, -3)]:
        bar.click(*corner) if corner else window.press("BackSpace")

    bar.take("Select")
    bar.drag((-4, 1.5), (-4, -0.5))
    bar.drag((-3, 0), (-2, 1))  # a corner
    bar.drag((-3.5, 1.48), (-4.5, 1))  # the round grip
    bar.click(0, 2)
    bar.drag((1, 2), (1.5, 2))
    bar.pick("Material", 2)
    bar.click(0, -2)
    bar.drag((1, -3), (2, -2))
    bar.click(4, 2)
    window.press("Delete", "ctrl+z", "ctrl+y")
    bar.save("shapes")
    saved = sections("shapes.ini")
    assert list(saved)[2:-1] == [
        *("material glass", "material diamond"),
        *("shape block1", "shape disc1", "shape polygon1"),
    ]
    assert saved["material diamond"] == {"index": "2.4"}
    assert saved["shape block1"] == rectangle("-3.5, 0 um", "3, 2 um", "glass", angle="45 deg")
    assert list(saved["shape disc1"].values()) == ["circle", "0, 2 um", "1.5 um", "diamond"]
    corners = "-1, -1, 2, 0, 0, 2 um"
    assert list(saved["shape polygon1"].values()) == ["polygon", "0, -2 um", corners, "pec"]
    assert window.quit() == 0


def test_further_sources_are_as_bright_as_the_first(open_empty):
    window, bar = open_empty(*COARSE)
    bar.take("Plane wave")
    bar.drag((0, 0), (2, 2))
    bar.take("Flat wave")
    bar.drag((0, -3), (0, -2))
    bar.take("Beam")
    bar.drag((-3, 0), (-1, 0))
    bar.take("Select")
    bar.click(-3, 0.5)
    bar.drag((-3, 1.5), (-3, 1))
    bar.save("sources")
    saved = sections("sources.ini")
    assert saved["source plane1"]["angle"] == "45 deg"
    assert saved["source beam1"]["waist"] == "1 um" and "amplitude" not in saved["source beam1"]
    assert saved["source wave1"]["from"] == "-6, -3 um"
    # A sheet of current K radiates E = 377 ohm K / 2.
    assert float(saved["source wave1"]["amplitude"]) == pytest.approx(2 / 376.7, rel=0.01)
    assert window.quit() == 0


def test_an_opened_scenario_keeps_its_comments_and_parameters(open_window, tmp_path):
    bar_shape = "[shape bar]\ntype = box\nfrom = 0, -height\nto = -40, -40 cm\nmaterial = pec\n"
    window = open_window(SHOWN + bar_shape)
    bar = Toolbar(window, (1.5, 1))
    bar.take("Select")
    bar.drag((0.25, 0.2), (0.35, 0.1))
    bar.drag((0.35, 0.1), (0.35, 0.3))
    bar.click(-0.2, -0.3)
    bar.drag((0, -0.2), (0.1, -0.1))
    bar.take("Point source")
    bar.click(-0.5, 0.3)
    bar.push("Sliders")
    window.drag((680, bar.top + 77), (899, bar.top + 77))
    window.press("ctrl+s")
    bar.type_name("scene")
    window.wait_for_title("replace?")
    assert window.scenario.read_text() == SHOWN + bar_shape
    window.press("r")
    window.wait_for_log("Saved scene.ini")
    before, after = (SHOWN + bar_shape).splitlines(), window.scenario.read_text().splitlines()
    assert [line for line in after if line not in before] == [
        "glass_epsilon = 8",
        "center = 350 mm, height + 100 mm",
        "[source point1]",
        "position = -500, 300 mm",
        "from = 100 mm, -height + 100 mm",
    ]
    assert after[:3] == before[:3] and after.count("frequency = 1.2 GHz") == 2
    assert window.quit() == 0


def test_a_drawing_is_never_lost_without_a_word(open_empty, program, tmp_path):
    listed = subprocess.run([program, "--examples"], capture_output=True, text=True).stdout
    names = ["empty"] + [line.split()[0] for line in listed.splitlines()]
    window, bar = open_empty(*COARSE)
    bar.drag((0, 0), (3, 3))
    for ask in (lambda: window.press("q"), lambda: bar.open(names.index("lens"), len(names))):
        window.press("ctrl+s", "Escape")
        ask()
        window.wait_for_title("save first?")
        window.press("Escape")
        window.wait_for_title("untitled, edited - ")
    window.press("ctrl+s")
    bar.type_name("nowhere/wall")
    window.wait_to_see(lambda now: ink(now, ERROR_INK).sum() > 20, "the message")
    window.press("Escape")

    bar.open(names.index("wifi_coverage"), len(names))
    window.wait_for_title("save first?")
    window.press("Return")
    bar.type_name("wall")
    window.wait_for_title("wifi_coverage")
    wall = rectangle("1.5, 1.5 um", "4.24, 0.1 um", "pec", angle="45 deg")
    assert sections("wall.ini")["shape wall1"] == wall
    assert (tmp_path / "floor_plan.png").exists()

    bar.open(0, len(names))
    window.wait_for_title("untitled")
    bar.drag((1, -4), (1, 4))
    window.wait_for_title("edited")
    window.process.terminate()
    window.wait_for_exit()
    assert "unsaved-1.ini" in window.log
    assert sections(window.folder / "unsaved-1.ini")["shape wall1"]["center"] == "1, 0 um"


def test_a_drawing_with_no_source_is_taken_up_again(open_window, fdtd):
    scene = "[domain]\nsize = 12, 8 um\n[view]\nsize = 900, 600\n"
    scene += "[shape b]\ntype = box\nfrom = 0, 0 um\nto = 2, 1 um\nmaterial = pec\n"
    assert "there is no source" in fdtd(scene, status=2).stderr
    window = open_window(scene)
    bar = Toolbar(window)
    bar.take("Point source")
    bar.click(-3, 0)
    bar.take("Explore")
    bar.drag((1, 0.5), (1, 2.5))
    bar.save("lit")
    saved = sections("lit.ini")
    assert list(saved["source point1"].values()) == ["point", "-3, 0 um", "1.2 um"]
    assert float(saved["shape b"]["to"].split()[2]) == pytest.approx(3, abs=0.03)
    assert window.quit() == 0


def test_a_volume_is_not_drawn_in(open_window):
    scene = "[domain]\nsize = 1, 1, 1 m\ncell = 0.1 m\npml_cells = 4\n[view]\nsize = 900, 600\n"
    window = open_window(
        scene + "[source s]\ntype = point\nposition = 0, 0, 0 m\nwavelength = 2 m\n"
    )
    bar = Toolbar(window, (1, 1))
    bar.take("Block")
    bar.drag((0.2, 0.2), (0.4, 0.4))
    bar.save("same")
    assert sections("same.ini") == sections(window.scenario)
    assert window.quit() == 0


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ([], 1, "there is no display"),
        (["--headless"], 2, "does not go with --headless"),
        (["a.ini"], 2, "does not go with a scenario"),
    ],
)
def test_an_empty_scene_needs_a_window(program, tmp_path, flags, status, words):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [program, "--new", *flags], env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == status and words in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_monitor_may_be_placed_before_any_source(open_empty):
    window, bar = open_empty(*COARSE)
    bar.take("Screen")
    bar.drag((5, -4), (5, 4))
    bar.save("early")
    assert "monitor screen1" in sections("early.ini")
    bar.take("Flat wave")
    bar.click(-5, 0)
    window.press("t")
    window.wait_to_see(lambda now: ink(now[100:, 620:], MONITOR_INK).sum() > 100, "its plot")
