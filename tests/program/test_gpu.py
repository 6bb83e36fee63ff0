"""The program on a real GPU, against the CPU and against itself."""

import numpy as np
import pytest
from mirror_scenes import ANTIPHASE, SOLID
from small_runs import contents, frames, steps

GPU, CPU = "--device=gpu", "--device=cpu"
KEEP = "--set=run.checkpoint=10min"


def point(axes, *coordinates):
    return ", ".join(map(str, coordinates[:axes])) + " mm"


def crowded_scene(axes):
    """Smoothing, loss, poles, the PML, a period, two kinds of source, and monitors."""
    ball = "sphere" if axes == 3 else "circle"
    return f"""
        [domain]
        size = {point(axes, 130, 32, 32) if axes == 3 else point(axes, 500, 400)}
        cell = 1 mm
        pml_cells = 8
        boundary_y = periodic
        [material soil]
        epsilon = 4
        conductivity = 0.05 S/m
        [material plasma]
        drude = 12 GHz, 1 GHz
        [shape lump]
        type = {ball}
        radius = 7.3 mm
        material = soil
        [shape cloud]
        type = {ball}
        center = {point(axes, 20, 4, 2)}
        radius = 5.2 mm
        material = plasma
        [source spark]
        type = point
        position = {point(axes, -15.4, 3.3, 1.2)}
        band = 5, 12 GHz
        [source wave]
        type = plane
        band = 5, 12 GHz
        [monitor behind]
        type = probe
        position = {point(axes, 30.2, -6.5, 4.4)}
        band = 5, 12 GHz
        count = 5
        [monitor around]
        type = flux
        size = {point(axes, 60, 17, 17)}
        count = 5
    """


def run_on(fdtd, device, *arguments, **options):
    run = fdtd(*arguments, device, **options)
    assert f"--device={run.summary['device']}" == device
    return run


@pytest.mark.gpu
@pytest.mark.parametrize("kernels", ["tuned", "plain"])
@pytest.mark.parametrize("axes", [2, 3])
def test_traces_and_spectra_are_those_of_the_cpu(fdtd, axes, kernels):
    on_gpu = run_on(fdtd, GPU, crowded_scene(axes), steps(500), f"--kernels={kernels}")
    on_cpu = run_on(fdtd, CPU, crowded_scene(axes), steps(500))
    assert on_gpu.summary["kernels"] == kernels
    assert on_gpu.table("behind")["ez"].any() and on_gpu.table("behind_spectrum")["ez_abs"].all()
    assert contents(on_gpu.folder) == contents(on_cpu.folder)


@pytest.mark.gpu
@pytest.mark.parametrize("axes", [2, 3])
def test_a_checkpoint_moves_to_the_cpu_and_back(fdtd, axes):
    scene = crowded_scene(axes)
    folder = run_on(fdtd, GPU, scene, steps(170), KEEP).folder
    for device, start, end in [(CPU, 170, 333), (GPU, 333, 500)]:
        run = run_on(fdtd, device, scene, steps(end), KEEP, "--resume", folder=folder)
        assert f"from step {start}" in run.stderr
    assert contents(folder) == contents(run_on(fdtd, CPU, scene, steps(500)).folder)


@pytest.mark.gpu
def test_a_perspective_is_that_of_the_cpu(fdtd):
    on_gpu, on_cpu = (
        frames(run_on(fdtd, device, "configs/ball_lens.ini", "--frames=2").folder)
        for device in (GPU, CPU)
    )
    assert on_gpu.max() > 200 and np.abs(on_gpu - on_cpu).max() <= 2


CORNER_STEPS, CORNER_PML = 200, 8


def corner_scene(axes, side):
    """A pulse beside a glass block, in the corner with the highest indices."""

    def inside(*depths):
        return point(axes, *(side / 2 - depth for depth in depths))

    return f"""
        [domain]
        size = {point(axes, side, side, side)}
        cell = 1 mm
        pml_cells = {CORNER_PML}
        [run]
        steps = {CORNER_STEPS}
        [material glass]
        index = 1.5
        [shape block]
        type = box
        center = {inside(10, 12, 11)}
        size = {point(axes, 6.5, 6.5, 6.5)}
        material = glass
        [source pulse]
        type = point
        position = {inside(17.25, 15.5, 14.75)}
        band = 5, 20 GHz
        [monitor corner]
        type = probe
        position = {inside(3.5, 4.25, 5.5)}
    """


@pytest.mark.parametrize(
    "axes, side",
    [
        pytest.param(2, 1000, marks=pytest.mark.gpu),
        pytest.param(3, 130, marks=pytest.mark.gpu),
        pytest.param(2, 46_400, marks=pytest.mark.huge),
        pytest.param(3, 1000, marks=pytest.mark.huge),
    ],
)
def test_a_pulse_in_the_last_corner_matches_a_small_run(fdtd, axes, side):
    large = run_on(fdtd, GPU, corner_scene(axes, side))
    assert large.summary["cells"] == [side + 2 * CORNER_PML] * axes
    # A step reaches one cell, so no echo of the far sides comes back in time.
    small = run_on(fdtd, CPU, corner_scene(axes, CORNER_STEPS // 2 + 20)).table("corner")
    peak = np.abs(small["ez"]).argmax()
    assert 0 < peak < len(small["ez"]) - 1
    for name, wanted in small.items():
        tolerance = 1e-5 * max(np.abs(small[alike]).max() for alike in small if alike[0] == name[0])
        np.testing.assert_allclose(large.table("corner")[name], wanted, rtol=0, atol=tolerance)


@pytest.mark.gpu
@pytest.mark.parametrize("extra_cells", [0, 1])
@pytest.mark.parametrize("scene", [ANTIPHASE, SOLID["dipole"], SOLID["plane wave"]])
def test_mirror_planes_give_the_bits_of_the_cpu(fdtd, scene, extra_cells):
    text = scene.watched().text(extra_cells, symmetry="auto")
    on_gpu = run_on(fdtd, GPU, text)
    assert on_gpu.summary["kernels"] == "tuned" and "pec" in on_gpu.summary["symmetry"]
    assert contents(on_gpu.folder) == contents(run_on(fdtd, CPU, text).folder)
