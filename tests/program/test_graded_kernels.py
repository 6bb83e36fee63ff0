"""Graded grids stay on the tuned path, with the same bits as the plain one."""

import pytest
from small_runs import contents, steps

KINDS = ["tm", "te", "3d"]


def graded_scene(kind):
    """Refined around a lossy and a dispersive body, with a PML, a period, a source and monitors."""
    axes = 3 if kind == "3d" else 2
    ball = "sphere" if axes == 3 else "circle"

    def point(*coordinates):
        return ", ".join(map(str, coordinates[:axes])) + " mm"

    return f"""
        [domain]
        size = {point(30, 14, 12) if axes == 3 else point(190, 130)}
        cell = 1 mm
        pml_cells = 5
        boundary_y = periodic
        {"" if axes == 3 else f"polarization = {kind}"}
        [refine middle]
        center = {point(3, 1, -1)}
        size = {point(6, 3, 2)}
        cell = {point(0.4, 0.5, 0.6)}
        [material soil]
        epsilon = 1.5
        conductivity = 0.05 S/m
        [material plasma]
        drude = 6 GHz, 1 GHz
        [shape lump]
        type = {ball}
        radius = 4.3 mm
        material = soil
        [shape cloud]
        type = {ball}
        center = {point(8, 2, 1)}
        radius = 3.2 mm
        material = plasma
        [source spark]
        type = point
        position = {point(-6.4, 3.3, 1.2)}
        band = 7, 12 GHz
        [monitor behind]
        type = probe
        position = {point(11.2, -3.5, 2.4)}
        band = 7, 12 GHz
        count = 3
    """


def assert_tuned_equals_plain(fdtd, kind, device):
    tuned = fdtd(graded_scene(kind), steps(100), f"--device={device}", "--kernels=tuned")
    plain = fdtd(graded_scene(kind), steps(100), "--device=cpu", "--kernels=plain")
    assert tuned.summary["device"] == device
    assert tuned.summary["steps_per_pass"] > 1 and plain.summary["steps_per_pass"] == 1
    assert tuned.table("behind")["hz" if kind == "te" else "ez"].any()
    assert contents(tuned.folder) == contents(plain.folder)


@pytest.mark.parametrize("kind", KINDS)
def test_tuned_equals_plain(fdtd, kind):
    assert_tuned_equals_plain(fdtd, kind, "cpu")


@pytest.mark.gpu
@pytest.mark.parametrize("kind", KINDS)
def test_gpu_equals_the_cpu(fdtd, kind):
    assert_tuned_equals_plain(fdtd, kind, "gpu")
