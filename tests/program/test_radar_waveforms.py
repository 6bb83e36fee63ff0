"""The waveforms that bear gprMax's names, as a current sheet radiates them."""

import exact
import numpy as np
import pytest
from scenes import section

F = 1e9
BASE_RATE = np.sqrt(2) * np.pi * F


def bell(t, order, rate=BASE_RATE):
    """A derivative of exp(-x²), where x rises at this rate from -π√2 on."""
    x = rate * t - np.pi * np.sqrt(2)
    return (-rate) ** order * np.polynomial.Hermite.basis(order)(x) * np.exp(-(x**2))


SHAPES = {
    "gaussianbase": lambda t: bell(t, 0),
    "gaussianprime": lambda t: bell(t, 1),
    "gaussiandoubleprime": lambda t: bell(t, 2),
    "gaussiandotdot": lambda t: bell(t, 2, np.pi * F),
    "gaussiandotdotnorm": lambda t: bell(t, 2, np.pi * F) / (2 * (np.pi * F) ** 2),
    "sine": lambda t: np.sin(2 * np.pi * F * t) * (t > 0) * (t * F < 1),
    "contsine": lambda t: np.sin(2 * np.pi * F * t) * np.clip(t * F / 4, 0, 1),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_sheet_radiates_its_waveform(fdtd, name):
    line = {"type": "line", "from_": "0, -2 mm", "to": "0, 2 mm"}
    run = fdtd(
        section("domain", size="40, 4 mm", cell="1 mm", boundary_y="periodic")
        + section("run", time="6 ns")
        + section("source sheet", waveform=name, frequency=f"{F} Hz", **line)
        + section("monitor near", type="probe", position="10, 0 mm")
    )
    table = run.table("near")
    wanted = -exact.ETA0 / 2 * SHAPES[name](table["time_s"] - 0.01 / exact.C0)
    assert table["ez"] == pytest.approx(wanted, abs=0.01 * abs(wanted).max())
    assert run.summary["warnings"] == []
