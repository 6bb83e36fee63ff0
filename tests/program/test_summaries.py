"""The line that each monitor prints, and the hints that come with it."""

import re
from itertools import groupby

import exact
import numpy as np
import pytest
from PIL import Image
from small_runs import PULSE, WAVE, steps

BOX = "[monitor box]\ntype = flux\nsize = 0.8, 0.8 um\ncount = 5\n"
TARGET = """
[domain]
size = 0.5, 0.5 m
cell = 10 mm
[shape rod]
type = circle
radius = 0.15 m
material = pec
[source radar]
type = plane
angle = 30
frequency = 1 GHz
[monitor far]
type = farfield
"""


def line_of(run, name):
    return re.search(f"  {name}: (.*)", run.stdout)[1]


def test_the_strongest_resonances_are_named(fdtd):
    run = fdtd(
        """
        [domain]\nsize = 0.6, 0.44 m\ncell = 1 cm\nboundary = pec
        [source s]\ntype = point\nposition = 4, 3 cm\nband = 0.4, 1.5 GHz
        [monitor modes]\ntype = resonance\nposition = -7, 2 cm
        """
    )
    table, line = run.table("modes"), line_of(run, "modes")
    named = [float(f"{x}e{3 * ' kMG'.index(p)}") for x, p in re.findall(r"([\d.]+) (\w)Hz", line)]
    strongest = np.sort(table["frequency_hz"][np.argsort(-table["amplitude"])[:5]])
    assert "strongest" in line and named == pytest.approx(strongest, rel=1e-5)
    assert strongest[-1] > table["frequency_hz"][4]


@pytest.mark.parametrize(
    "band, said",
    [("", "1.2 µm to 2 µm"), ("160, 200 THz", "160 THz to 200 THz"), ("5 * radius, 1.8 um", "µm")],
)
def test_a_band_is_printed_as_it_was_typed(fdtd, band, said):
    run = fdtd(PULSE + BOX + (band and f"band = {band}"), steps(10))
    assert line_of(run, "box").endswith(said)


def test_a_target_s_echo_comes_first(fdtd):
    run = fdtd(TARGET, "--set=monitor.far.angles=12")
    echo = re.match(r"echo ([\d.]+) mm towards 210°, at 1 GHz; largest", line_of(run, "far"))
    assert float(echo[1]) * 1e-3 == pytest.approx(run.table("far")["value"][7], rel=1e-3)
    # A cylinder's echo tends to π times its radius.
    assert float(echo[1]) * 1e-3 == pytest.approx(np.pi * 0.15, rel=0.1)


def test_a_cut_that_misses_the_echo_says_so(fdtd):
    volume = TARGET.replace("0.5, 0.5 m", "0.2, 0.2, 0.2 m").replace("circle", "sphere")
    flags = [steps(5), "--set=shape.rod.radius=3cm", "--set=source.radar.elevation=20"]
    assert "misses the echo" in line_of(fdtd(volume, *flags), "far")


@pytest.mark.parametrize("scenario", [PULSE, WAVE], ids=["pulse", "wave"])
def test_a_box_that_holds_only_noise_gives_a_hint(fdtd, scenario):
    scenario += BOX.replace("count = 5", "")
    hint, run = "as much power leaves its box as enters it", fdtd(scenario)
    assert hint in run.stderr and "warning" not in run.stderr
    for change in ("monitor.box.size=1.4,1um", "material.glass.conductivity=10S/m"):
        assert hint not in fdtd(scenario, "--set", change).stderr


@pytest.mark.parametrize(
    "place", ["size = 1, 0 um\ncenter = 0.1, 0.2 um", "from = -0.4, 0.2 um\nto = 0.6, 0.2 um"]
)
def test_a_field_monitor_may_be_a_line(fdtd, place):
    run = fdtd(WAVE + f"[monitor all]\ntype = field\n[monitor line]\ntype = field\n{place}\n")
    (places, area), (on_line, line) = (run.field_map(name, "ez") for name in ("all", "line"))
    assert line.shape == (1, 1, 21)
    chosen = np.abs(places[..., None] - on_line[0]).min(axis=2) < 1e-12
    np.testing.assert_allclose(line[0, 0], area[0][chosen], rtol=1e-9)


def test_a_field_monitor_of_no_size_is_refused(fdtd):
    run = fdtd(WAVE + "[monitor m]\ntype = field\nsize = 0, 0\n", status=2)
    assert "use 'type = probe'" in run.stderr


@pytest.mark.parametrize(
    "mode, paint, share",
    [("RGB", "red", 70), ("P", "red", 70), ("RGB", "black", None), ("RGB", "gray", None)],
)
def test_a_coloured_image_is_said_to_be_a_partial_fill(fdtd, tmp_path, mode, paint, share):
    image = Image.new("RGB", (40, 40), "white")
    image.paste(paint, (10, 10, 30, 30))
    image.convert(mode).save(tmp_path / "blot.png")
    blot = "[shape blot]\ntype = image\nfile = blot.png\nsize = 1, 1 um\nmaterial = glass\n"
    found = re.search(r"has colours.* about (\d+)% 'glass'", fdtd(PULSE + blot, "--check").stderr)
    assert int(found[1]) == pytest.approx(share, abs=10) if share else not found


def test_many_materials_are_coloured_in_the_order_of_their_density(fdtd):
    scene = WAVE.replace("radius = radius", "radius = 50 nm\ncenter = 0.8, 0 um")
    for k in [0, 7, 3, 10, 1, 5, 9, 2, 11, 6, 4, 8]:
        scene += f"[material m{k}]\nepsilon = {1.1 + 0.05 * k}\n[shape s{k}]\ntype = rectangle\n"
        scene += f"center = 0, {0.55 - 0.1 * k} um\nsize = 0.5, 0.1 um\nmaterial = m{k}\n"
    picture = Image.open(fdtd(scene, "--check").folder / "geometry.png").convert("L")
    stretches = [(shade, len(list(run))) for shade, run in groupby(np.array(picture)[:, 806])]
    bands = [*dict.fromkeys(shade for shade, length in stretches if length > 15 and shade < 243)]
    assert len(bands) == 12 and bands == sorted(bands, reverse=True)


def test_a_material_of_the_user_s_is_not_called_the_library_s(fdtd):
    said = fdtd(PULSE, "--check", "--set=material.glass.valid=1,1.1um").stderr
    assert "material 'glass' is valid from 1 µm to 1.1 µm" in said and "library" not in said


@pytest.mark.parametrize("waveform", ["gaussiandot", "gaussiandotnorm"])
def test_a_gaussian_s_derivative_is_that_of_gprmax(fdtd, waveform):
    """A sheet of current K sends E = -η K / 2 both ways."""
    record = fdtd(
        f"""
        [domain]\nsize = 0.2 m, 2 mm\ncell = 1 mm\nboundary_y = periodic
        [source s]\ntype = line\nfrom = 0, -1 mm\nto = 0, 1 mm
        waveform = {waveform}\nfrequency = 1 GHz
        [monitor p]\ntype = probe\nposition = 50 mm, 0
        """
    ).table("p")
    zeta, time = 2 * (np.pi * 1e9) ** 2, record["time_s"] - 0.05 / 299792458 - 1e-9
    current = -2 * zeta * time * np.exp(-zeta * time**2)
    current *= np.sqrt(np.e / (2 * zeta)) if "norm" in waveform else 1
    field = -exact.ETA0 / 2 * current
    np.testing.assert_allclose(record["ez"], field, atol=2e-3 * field.max())
