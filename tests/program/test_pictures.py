"""What exported frames show."""

import numpy as np
import pytest
from PIL import Image

SCENE = """
[domain]
size = 1, 1 m
cell = 10 mm
[source s]
type = point
position = -0.3, -0.3 m
frequency = 1.5 GHz
[run]
steps = 60
[view]
size = 200, 200
"""
SPOT = "[material m]\nepsilon = 4\n[shape spot]\ntype = circle\nradius = 8 cm\nmaterial = m\n"
BARE_MATERIALS = ("view.overlay=off", "view.field=epsilon", "view.colormap=gray")
METAL = (0x87, 0x91, 0xA0)


def frames(fdtd, scenario, count, *settings):
    flags = [word for setting in settings for word in ("--set", setting)]
    paths = sorted((fdtd(scenario, "--frames", count, *flags).folder / "frames").iterdir())
    return [np.asarray(Image.open(path).convert("RGB")).astype(int) for path in paths]


def bearing_of_spot(frame):
    rows, columns = np.nonzero(frame[..., 0] > 200)
    return np.degrees(np.arctan2(99.5 - rows.mean(), columns.mean() - 99.5))


def test_a_quarter_turn_moves_every_pixel_to_its_place(fdtd):
    (upright,) = frames(fdtd, SCENE, 1, "view.overlay=off")
    (turned,) = frames(fdtd, SCENE, 1, "view.overlay=off", "view.rotate=90")
    assert upright[100:, :100].std() > 10 * upright[:40, 160:].std()
    assert abs(np.rot90(upright) - turned).max() <= 2


def test_spin_is_added_each_frame(fdtd):
    settings = ("shape.spot.center=0.3 m, 0", "view.rotate=20", "view.spin=35", *BARE_MATERIALS)
    bearings = [bearing_of_spot(frame) for frame in frames(fdtd, SCENE + SPOT, 3, *settings)]
    assert bearings == pytest.approx([20, 55, 90], abs=0.5)


def test_peak_keeps_the_waves_that_a_mean_smooths_away(fdtd):
    settings = ("view.overlay=off", "view.coarsen=20", "view.range=500 V/m", "run.steps=200")
    (mean,) = frames(fdtd, SCENE, 1, *settings)
    (peak,) = frames(fdtd, SCENE, 1, *settings, "view.reduce=peak")
    assert peak.mean() > 2 * mean.mean()


def test_outlines_follow_turns_repeats_holes_and_periods(fdtd):
    shapes = """
[shape bars]
type = rectangle
center = 0.2, 0.2 m
size = 0.2, 0.1 m
repeat = 2, 1
pitch = 0.3 m, 0
material = pec
[shape hole]
type = circle
center = 0.2, 0.2 m
radius = 3 cm
material = vacuum
"""
    settings = ("domain.boundary_x=periodic", "view.size=500,500", "view.rotate=90")
    (drawn,) = frames(fdtd, SCENE + shapes, 1, *settings)
    rows, columns = np.nonzero((drawn == METAL).all(axis=2))
    # The bars reach both periodic sides, which are now the top and the bottom.
    top, scale = rows.min(), rows.max() - rows.min()

    def is_metal(x):
        return (drawn[round(top + (0.5 - x) * scale), round(np.median(columns))] == METAL).all()

    assert [is_metal(x) for x in (-0.45, -0.3, 0.13, 0.2, 0.35, 0.45)] == [1, 0, 1, 0, 0, 1]
    assert np.ptp(columns) == pytest.approx(0.1 * scale, abs=3)


def test_a_shape_far_larger_than_the_picture(fdtd):
    roof = "[shape roof]\ntype = box\nfrom = -1000 km, 0\nto = 1000, 1000 km\nmaterial = pec\n"
    (drawn,) = frames(fdtd, SCENE + roof, 1, "view.size=500,500")
    metal = (drawn == METAL).all(axis=2)
    assert metal[100:240, 50:380].all() and not metal[260:].any()


def test_pictures_are_the_same_without_any_font(fdtd, tmp_path, monkeypatch):
    def pictures():
        folder = fdtd(path, "--frames=1").folder
        return {path.name: path.read_bytes() for path in folder.rglob("*.png")}

    path = tmp_path / "scene.ini"
    path.write_text(SCENE + "[monitor µ]\ntype = probe\nposition = 0, 0\n", encoding="utf-8")
    usual = pictures()
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    assert len(usual) > 1 and pictures() == usual


def test_the_pulse_example_is_a_ring_that_leaves(fdtd):
    coarser = ("domain.cell=4 mm", "view.coarsen=4", "view.overlay=off", "view.size=256,256")
    pictures = frames(fdtd, "configs/pulse.ini", 10, *coarser)
    radii = [4e-3 * picture[128, 128:, 2].argmax() for picture in pictures[2:5]]
    assert np.diff(radii) == pytest.approx(0.5e-9 * 299792458 / 1.3, abs=0.012)
    assert np.ptp(pictures[-1].reshape(-1, 3), axis=0).max() <= 2


def test_the_wave_example_focuses_its_beams(fdtd):
    run = fdtd("configs/wave.ini")
    assert "warning" not in run.stderr
    assert abs(run.table("focus")["ez"]).max() > 1.8
