"""When a run stops: `time = auto`, and blow-ups."""

import exact
import numpy as np
import pytest

OPEN = """
[domain]
size = 0.6, 0.6 m
cell = 15 mm
[monitor p]
type = probe
position = 0.2, 0 m
[source a]
type = point
position = -0.1, 0.03 m
"""
PULSE = OPEN + "band = 0.7, 1.4 GHz\n"
WAVE = OPEN + "frequency = 1 GHz\n"
CLOSED = "--set=domain.boundary=pec"

# Waves bounce between a wall and a dense sheet that lets 15% of their power through.
CAVITY = """
[domain]
size = 0.6 m, 5 mm
cell = 5 mm
boundary_x = pec, pml
boundary_y = periodic
[material dense]
index = 5
[shape sheet]
type = rectangle
from = -0.15, -1 m
to = -0.135, 1 m
material = dense
[source sheet]
type = line
from = 0.1 m, -2.5 mm
to = 0.1 m, 2.5 mm
frequency = 1 GHz
[monitor p]
type = probe
position = -0.225 m, 0
"""

LAYERS = """
[domain]
size = 1 m, 10 mm
cell = 5 mm
boundary_y = periodic
[material dense]
index = 3
[source light]
type = plane
band = 0.8, 1.2 GHz
[monitor rt]
type = transmission
"""
SLAB = LAYERS + "[shape slab]\ntype = rectangle\nsize = 0.5, 1 m\nmaterial = dense\n"
# Two mirrors of two quarter-wave layers each, half a wave apart, pass 1 GHz alone.
FILTER = LAYERS + "".join(
    f"[shape {name}]\ntype = rectangle\ncenter = {x}, 0 mm\nsize = 25, 99 mm\nmaterial = dense\n"
    "repeat = 2, 1\npitch = 100, 0 mm\n"
    for name, x in [("front", -187.5), ("back", 87.5)]
)


def late_share(run, count=50):
    field = abs(run.table("p")["ez"])
    return field[-count:].max() / field.max()


def test_a_pulse_runs_until_it_has_left(fdtd):
    run = fdtd(PULSE)
    assert run.summary["stopped_by"] == "decay" and "warning" not in run.stderr
    assert late_share(run) < 1e-4
    assert run.summary["time_s"] < 30e-9


def test_decay_sets_how_long_a_ringing_scene_runs(fdtd):
    ringing = CAVITY.replace("frequency = 1 GHz", "band = 0.9, 1.1 GHz")
    short, long = (fdtd(ringing, f"--set=run.decay={decay}") for decay in (1e-4, 1e-8))
    assert 1e-3 < late_share(short, 300) < 3e-2
    assert 1e-5 < late_share(long, 300) < 3e-4


def test_a_delayed_source_is_waited_for(fdtd):
    late = "[source b]\ntype = point\nposition = 0, 0\nband = 0.7, 1.4 GHz\ndelay = 100 ns\n"
    record = fdtd(PULSE + late).table("p")
    assert abs(record["ez"][record["time_s"] > 100e-9]).max() > abs(record["ez"]).max() / 2


def test_a_faint_pulse_on_its_way_through_loss_is_waited_for(fdtd):
    run = fdtd(
        """
        [domain]\nsize = 12 m, 2 cm\ncell = 1 cm\nboundary_y = periodic\nbackground = fog
        [material fog]\nconductivity = 7 mS/m
        [source s]\ntype = line\nfrom = -6, -0.01 m\nto = -6, 0.01 m\nband = 0.7, 1.4 GHz
        [monitor p]\ntype = probe\nposition = 4 m, 0
        """
    )
    loss = np.exp(-exact.wavenumber(1.05e9, exact.lossy_epsilon(1.05e9, 1, 7e-3)).imag * 10)
    assert loss**2 < 1e-8
    assert abs(run.table("p")["ez"]).max() == pytest.approx(exact.ETA0 / 2 * loss, rel=0.15)


@pytest.mark.parametrize("polarization, component", [("tm", "ez"), ("te", "ey")])
def test_a_probe_in_a_shadow_is_waited_for(fdtd, polarization, component):
    """A slab rings behind an absorbing wall, long after the energy as a whole has decayed."""
    scene = f"""
        [domain]\nsize = 1.2 m, 4 mm\ncell = 2 mm\nboundary_y = periodic
        polarization = {polarization}
        [material foam]\nconductivity = 110 mS/m
        [material dense]\nindex = 8
        [shape wall]\ntype = rectangle\nfrom = -0.5, -1 m\nto = 0.2, 1 m\nmaterial = foam
        [shape slab]\ntype = rectangle\nfrom = 0.2, -1 m\nto = 0.35, 1 m\nmaterial = dense
        [source light]\ntype = plane\nband = 0.3, 0.6 GHz
        [monitor p]\ntype = probe\nposition = 0.55 m, 0\nfrequencies = 375, 437, 500 MHz
    """
    run, hasty = fdtd(scene), fdtd(scene, "--set=run.decay=1.1e-8")
    table = run.table("p_spectrum")
    foam = exact.lossy_epsilon(table["frequency_hz"], 1, 0.11)
    _, power = exact.layers_power(table["frequency_hz"], [(foam, 0.7), (64, 0.15)])
    assert table[f"{component}_abs"] == pytest.approx(np.sqrt(power), rel=0.025)
    assert table["reliable"].all() and run.summary["stopped_by"] == "decay"
    assert not hasty.table("p_spectrum")["reliable"].all()


@pytest.mark.parametrize(
    "scenario",
    [WAVE, CAVITY, WAVE + "[source b]\ntype = point\nposition = 0, 0\nfrequency = 1.3 GHz\n"],
    ids=["open", "cavity", "two tones"],
)
def test_a_continuous_wave_runs_until_it_is_steady(fdtd, scenario):
    scenario = scenario.replace("type = probe", "type = probe\nfrequencies = 1 GHz")
    run = fdtd(scenario)
    longer = fdtd(scenario, f"--set=run.steps={3 * run.summary['steps']}")
    assert run.summary["stopped_by"] == "steady"
    found, final = (each.table("p_spectrum") for each in (run, longer))
    assert found["ez_abs"] == pytest.approx(final["ez_abs"], rel=3e-4)
    assert found["reliable"] == [1]


@pytest.mark.parametrize("scenario", [PULSE, WAVE], ids=["pulse", "wave"])
def test_a_closed_lossless_box_is_reported(fdtd, scenario):
    run = fdtd(scenario, CLOSED)
    assert run.summary["stopped_by"] == "max_time"
    assert "not converged" in run.stderr and "nothing absorbs" in run.stderr


def test_a_larger_decay_flags_no_rows_that_are_right(fdtd):
    short, long = (fdtd(SLAB, f"--set=run.decay={decay}") for decay in (1e-6, 1e-11))
    assert 1e-5 < abs(short.table("rt")["r"] - long.table("rt")["r"]).max() < 3e-3
    assert short.table("rt")["reliable"].all() and "warning" not in short.stderr


@pytest.mark.parametrize("length", ["decay=1e-4", "steps=11000"])
def test_only_the_rows_of_a_resonance_that_is_cut_short_are_flagged(fdtd, length):
    short, long = (fdtd(FILTER, f"--set=run.{each}") for each in (length, "decay=1e-10"))
    error = np.maximum(*(abs(short.table("rt")[key] - long.table("rt")[key]) for key in "rt"))
    reliable = short.table("rt")["reliable"] == 1
    assert error.max() > 0.015 and error[reliable].max() < 0.01
    assert reliable.mean() > 0.5
    assert ("smaller 'decay'" if "decay" in length else "too short") in short.stderr


def test_max_time_cuts_a_run_short(fdtd):
    run = fdtd(CAVITY, "--set=run.max_time=20ns")
    assert run.summary["stopped_by"] == "max_time" and "not converged" in run.stderr
    assert run.summary["time_s"] == pytest.approx(20e-9, abs=run.summary["dt_s"])


def test_resonances_need_no_decay(fdtd):
    run = fdtd(PULSE.replace("type = probe", "type = resonance"), CLOSED)
    assert run.summary["stopped_by"] == "ring_down" and "converged" not in run.stderr
    found = run.table("p")["frequency_hz"]
    assert abs(found / exact.box_frequency(0.6, 0.6, 3, 3) - 1).min() < 2e-3


@pytest.mark.parametrize("light", ["band = 200 nm, 600 nm", "frequency = 300 nm"])
def test_a_metal_film_in_the_pml_blows_up_and_is_named(fdtd, light):
    run = fdtd(
        f"""
        [domain]\nsize = 200, 200 nm\ncell = 10 nm\npolarization = te\npml_cells = 8
        [material metal]\ndrude = 2000 THz, 1 THz
        [shape film]\ntype = rectangle\nsize = 2 um, 30 nm\nmaterial = metal
        [source s]\ntype = point\nposition = 0, 40 nm\n{light}
        [monitor p]\ntype = probe\nposition = 50, 40 nm
        [run]\ntime = 1 ps
        """,
        status=1,
    )
    assert "in 'metal' (shape film)" in run.stderr and "inside the PML" in run.stderr
    assert "boundary = absorber" in run.stderr
    assert not (run.folder / "p.csv").exists()


@pytest.mark.parametrize("time, reliable", [("2 us", 0), ("30 us", 1)])
def test_a_slow_build_up_is_not_taken_for_a_steady_wave(fdtd, time, reliable):
    """The lowest mode of this box has a Q of 2000, so its amplitude settles in 1.8 µs."""
    box = """
        [material m]\nconductivity = 1e-5 S/m
        [domain]\nsize = 0.6, 0.6 m\ncell = 50 mm\nboundary = pec\nbackground = m
        [source a]\ntype = point\nposition = 0, 0\nfrequency = 353.3 MHz
        [monitor f]\ntype = flux\nsize = 0.2, 0.2 m
    """
    assert fdtd(box, f"--set=run.time={time}").table("f")["reliable"] == [reliable]
