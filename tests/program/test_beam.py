"""Gaussian beams against the exact integral over their plane waves."""

import numpy as np
import pytest
from scipy.constants import c, mu_0

INDEX = 1.2
WAIST = 1.3e-6
FREQUENCIES = np.array([150e12, 190e12, 230e12])


def scene(polarization="tm", angle=0, focus=2, signal="band = 150, 230 THz", extra=""):
    listed = "190 THz" if signal.startswith("frequency") else "150, 190, 230 THz"
    return f"""
[domain]
size = 9, 9 um
cell = 60 nm
polarization = {polarization}
background = host
[material host]
index = {INDEX}
[source laser]
type = beam
position = 0, 0
angle = {angle}
waist = {WAIST} m
focus = {focus} um
amplitude = 2
{signal}
[monitor map]
type = field
frequencies = {listed}
{extra}"""


def exact_field(frequency, places, focus):
    """At places along + i across. The waist's phase is a plane wave's from the launch line."""
    k = 2 * np.pi * frequency * INDEX / c
    angles = np.linspace(-np.pi / 2, np.pi / 2, 301)
    spectrum = np.exp(-((k * np.sin(angles) * WAIST / 2) ** 2)) * np.cos(angles)
    paths = np.multiply.outer(places - focus * 1e-6, np.exp(-1j * angles)).real + focus * 1e-6
    return 2 * np.exp(1j * k * paths) @ spectrum / spectrum.sum()


def sample(run, polarization, angle):
    """Places ahead of the launch line, the field there as a plane wave's E, and its peak behind."""
    places, field = run.field_map("map", "ez" if polarization == "tm" else "hz")
    field *= 1 if polarization == "tm" else mu_0 * c / INDEX
    places *= np.exp(-1j * np.radians(angle))
    near = abs(places) < 3.5e-6
    ahead, behind = near & (places.real > 0.2e-6), near & (places.real < -0.2e-6)
    return places[ahead][::13], field[:, ahead][:, ::13], abs(field[:, behind]).max()


@pytest.mark.parametrize(
    "polarization, angle, focus, signal, error, leakage",
    [
        ("te", 90, 0, "band = 150, 230 THz", 0.02, 1e-3),
        ("tm", 215, -3, "band = 150, 230 THz", 0.02, 3e-3),
        ("te", 28, 3, "band = 150, 230 THz", 0.02, 3e-3),
        ("tm", 0, 0, "waveform = ricker\nfrequency = 120 THz", 0.03, 2e-2),
    ],
)
def test_pulsed_beam_has_its_profile(fdtd, polarization, angle, focus, signal, error, leakage):
    run = fdtd(scene(polarization, angle, focus, signal))
    places, field, behind = sample(run, polarization, angle)
    exact = np.array([exact_field(f, places, focus) for f in FREQUENCIES])
    assert abs(abs(field) - abs(exact)).max() / 2 < error
    assert behind / 2 < leakage


def test_continuous_beam_has_its_phase(fdtd):
    places, field, behind = sample(fdtd(scene(angle=-40, signal="frequency = 190 THz")), "tm", -40)
    assert abs(field - exact_field(190e12, places, 2)).max() < 0.06
    assert behind / 2 < 1e-3


@pytest.mark.parametrize(
    "override, status, message",
    [
        ("position=0, 4 um", 0, "the domain's edge cuts beam 'laser'"),
        ("position=-3 um, 0", 0, "shape 'post' crosses the launch line"),
        ("waist=0.1 um", 0, "wider than its 'waist'"),
        ("position=5 um, 0", 2, "outside the domain"),
        ("position=-3 um, 1 um", 2, "starts in a metal (post)"),
        ("focus=1 m", 2, "use a shorter 'focus'"),
    ],
)
def test_doubtful_beam_gets_a_message(fdtd, override, status, message):
    post = "[shape post]\ntype = circle\ncenter = -3, 1 um\nradius = 0.3 um\nmaterial = pec\n"
    run = fdtd(scene(extra=post), "--check", "--set", f"source.laser.{override}", status=status)
    assert message in run.stderr
