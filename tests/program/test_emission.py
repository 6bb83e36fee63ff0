"""The Purcell factor of a point source, against the method of images."""

import numpy as np
import pytest
from scipy import special
from scipy.constants import c

PLANE = """
[domain]
size = 1.2, 1 um
center = 0, 0.5 um
cell = 25 nm
boundary_y = pec, pml
background = host
[material host]
epsilon = 2
[source s]
type = point
position = 0.007, 0.31 um
band = 1.2, 2 um
[monitor e]
type = emission
count = 3
"""
VOLUME = (
    PLANE.replace("1.2, 1 um", "0.5, 0.6, 0.5 um")
    .replace("0, 0.5 um", "0, 0.3, 0 um")
    .replace("25 nm", "40 nm\npml_cells = 8")
    .replace("0.31 um", "0.31, 0.015 um")
)


def image_distance(table):
    return 2 * np.pi * table["frequency_hz"] / c * np.sqrt(2) * 0.62e-6


@pytest.mark.parametrize(
    "polarization, component, exact",
    [
        ("tm", "ez", lambda x: 1 - special.j0(x)),
        ("te", "hz", lambda x: 1 + special.j0(x)),
        ("te", "ey", lambda x: 1 + 2 * special.j1(x) / x),
        ("tm", "hx", lambda x: 1 + 2 * special.jvp(1, x)),
    ],
)
def test_a_wire_over_a_mirror(fdtd, polarization, component, exact):
    run = fdtd(
        PLANE, f"--set=domain.polarization={polarization}", f"--set=source.s.component={component}"
    )
    table = run.table("e")
    assert table["purcell"] == pytest.approx(exact(image_distance(table)), abs=0.008)
    assert run.summary["warnings"] == []


@pytest.mark.parametrize(
    "component, exact",
    [
        ("ey", lambda x: 1 + 3 * special.spherical_jn(1, x) / x),
        ("hx", lambda x: 1 + 1.5 * (np.sin(x) - special.spherical_jn(1, x)) / x),
    ],
)
def test_a_dipole_over_a_mirror(fdtd, component, exact):
    table = fdtd(VOLUME, f"--set=source.s.component={component}").table("e")
    assert table["purcell"] == pytest.approx(exact(image_distance(table)), abs=0.015)


@pytest.mark.parametrize("waveform", ["band = 1.2, 2 um", "frequency = 1.5 um"])
def test_the_bulk_gives_1_on_coarse_cells_and_the_power_leaves(fdtd, waveform):
    scene = PLANE.replace(
        "band = 1.2, 2 um", f"{waveform}\namplitude = 3\nphase = 40\ndelay = 1 fs"
    )
    flags = [
        "domain.boundary_y=pml",
        "domain.cell=70nm",
        "monitor.f.type=flux",
        "monitor.f.count=3",
    ]
    flags += ["monitor.f.size=0.8,0.8um"]
    run = fdtd(scene, *(f"--set={flag}" for flag in flags))
    assert run.table("e")["purcell"] == pytest.approx(1, abs=1e-3)
    assert run.table("e")["power"] == pytest.approx(run.table("f")["power"], rel=1e-3)


def test_a_lossy_host_and_other_sources_are_named(fdtd):
    lossy = fdtd(VOLUME, "--set=material.host.conductivity=100S/m", "--set=run.steps=10")
    assert "absorbs its near field" in lossy.stderr
    second = "[source t]\ntype = point\nposition = 0, 0.1 um\nband = 1.2, 2 um\n"
    assert "needs one point source" in fdtd(PLANE + second, status=2).stderr
