"""A Simulation, which its caller steps."""

import signal

import libfdtd as fd
import numpy as np
import pytest
from PIL import Image
from run_scenes import JUNCTION, ROD, SLAB, saved

pytestmark = pytest.mark.filterwarnings("ignore::libfdtd.FdtdWarning")


@pytest.mark.parametrize("text", [ROD, JUNCTION, SLAB], ids=["rod", "junction", "slab"])
def test_it_gives_what_a_job_gives(tmp_path, text):
    path = saved(tmp_path, text)
    job = fd.run(path)
    with fd.Simulation(path) as simulation:
        simulation.advance(77)
        simulation.finish()
        stepped = simulation.results()
        name = next(iter(job))
        assert stepped[name].plot() == job[name].plot()
    assert stepped.to_xarray().identical(job.to_xarray())
    assert stepped.touchstone == job.touchstone
    assert all(stepped.summary[key] == job.summary[key] for key in ("steps", "cells", "finished"))


def test_it_draws_the_perspective_of_a_jobs_frame(tmp_path):
    text = """
        [domain]
        size = 2, 2, 1 m
        cell = 0.1 m
        pml_cells = 4
        [shape post]
        type = box
        center = 0.5, 0, 0 m
        size = 0.2, 0.4, 0.6 m
        material = pec
        [source s]
        type = point
        position = -0.4, 0, 0 m
        frequency = 200 MHz
        [run]
        steps = 50
        [view]
        projection = perspective
        size = 200, 150
    """
    path = saved(tmp_path, text)
    frame = np.asarray(Image.open(fd.run(path, frames=1, output=tmp_path / "out").frames[0]))
    with fd.Simulation(path) as simulation:
        simulation.finish()
        assert (simulation.draw(200, 150) == frame).all() and np.ptp(frame, axis=2).max() > 100


def test_a_field_holds_what_the_probe_records_next(tmp_path):
    with fd.Simulation(saved(tmp_path, ROD)) as simulation:
        simulation.advance(100)
        ez, results = simulation.field("ez"), simulation.results()
        assert (simulation.steps_taken, ez.dims, ez.unit) == (100, ("y_m", "x_m"), "V/m")
        probed = ez.to_xarray().sel(x_m=0.5, y_m=-0.25, method="nearest")
        assert simulation.grid("x") == pytest.approx(np.linspace(-1, 1, 41))
        assert simulation.draw(160, 96).shape == (96, 160, 3)
        simulation.advance(1)
        assert float(probed) == pytest.approx(simulation.results()["p"]["ez"][100], rel=1e-6)
        with pytest.raises(fd.InputError, match="moved on"):
            results["p"].plot()


def test_it_goes_on_after_ctrl_c_and_after_refused_changes(tmp_path):
    path = saved(tmp_path, ROD)
    simulation = fd.Simulation(path, params={"x": 0.5})
    with pytest.raises(fd.InputError, match="no parameter 'y'"):
        simulation.start(params={"y": 1})
    with pytest.raises(KeyboardInterrupt):
        simulation.finish(lambda *_: signal.raise_signal(signal.SIGINT))
    assert simulation.steps_taken > 0 and not simulation.stopped_by
    simulation.finish()
    whole = fd.run(path, params={"x": 500 * fd.mm})
    assert np.array_equal(simulation.results()["p"]["ez"], whole["p"]["ez"])


def test_wrong_uses_are_named(tmp_path):
    path = saved(tmp_path, ROD)
    with pytest.raises(fd.InputError, match="give 'output' to run"):
        fd.Simulation(path, output="out")
    with fd.Simulation(path) as simulation:
        with pytest.raises(fd.InputError, match="not -1"):
            simulation.advance(-1)
        with pytest.raises(fd.InputError, match="not 100000 x 0"):
            simulation.draw(100000, 0)
    with pytest.raises(fd.InputError, match="closed"):
        simulation.field("ez")
