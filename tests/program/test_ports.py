"""[port] sections and their S-matrix, against closed forms and the laws that every matrix obeys."""

import signal

import exact_guides as guides
import numpy as np
import pytest
from guide_scenes import (
    CORE,
    OXIDE,
    band,
    block,
    domain,
    matrix,
    port,
    read_touchstone,
    section,
    step,
    um,
    wire,
)
from scipy.constants import c
from small_runs import arrays, command, contents, running, wait_for
from split_runs import KEEP, assert_same_run, numbers

FLUX = section("monitor power", type="flux", from_=um(0.4, -1.2), to=um(0.4, 1.2), count=3)


def assert_straight(run, length, reflection, tolerance=1e-3, degrees=0.2):
    """The wave passes whole, with the phase of its own effective index."""
    s, table = matrix(run), run.table("a")
    passed = np.exp(2j * np.pi * table["n_eff"] * length * 1e-6 / table["wavelength_m"])
    assert 20 * np.log10(abs(s[:, [0, 1], [0, 1]]).max()) < reflection
    assert abs(s[:, [0, 1], [1, 0]]) == pytest.approx(1, abs=tolerance)
    assert np.degrees(np.angle(s[:, 1, 0] / passed)) == pytest.approx(0, abs=degrees)
    assert table["reliable"].all() and run.summary["warnings"] == []


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize("angle", [0, 4, 27, -45])
def test_a_slanted_slab_passes_its_mode(fdtd, polarization, angle):
    rise, half = 0.6 * np.tan(np.radians(angle)), 1.1 / np.cos(np.radians(angle))
    scene = domain((1.6, 2 * (abs(rise) + half) + 0.3), 30, polarization=polarization, pml_cells=10)
    scene += section(
        "shape g", type="box", size=um(40, 0.3), center=um(0, 0.007), angle=angle, material="core"
    )
    scene += port("a", (-0.6, -rise - half), (-0.6, half - rise), "-x")
    scene += port("b", (0.6, rise - half + 0.1), (0.6, rise + half + 0.1), "+x")
    run = fdtd(scene + band())
    assert_straight(
        run, 1.2 / np.cos(np.radians(angle)), -45 if angle else -90, degrees=5 if angle else 0.01
    )
    table = run.table("b")
    for frequency, index in zip(table["frequency_hz"], table["n_eff"]):
        slab = guides.slab_index(frequency, polarization, CORE**2, OXIDE**2, 0.3e-6, index)
        assert index == pytest.approx(slab.real, rel=0.005)
    assert (f"at {abs(angle)}° from the normal" in run.stderr) == (angle != 0)


def test_an_echo_from_beyond_a_port_is_taken_out(fdtd):
    run = fdtd(step(pieces=[(-1.2, 9, 0.3)]), "--set=domain.size=3.2,2.4um")
    assert_straight(run, 1.6, -45, tolerance=5e-3, degrees=0.3)


def test_a_strip_passes_both_polarisations_apart(fdtd):
    run = fdtd(wire(ports=("a", "b", "a_tm", "b_tm")), "--set=ports.excite=a, a_tm")
    table = run.table("ports")
    assert [*table["s21_abs"], *table["s43_abs"]] == pytest.approx([1] * 6, abs=2e-3)
    for name in ("s11", "s31", "s41", "s13", "s23", "s33"):
        assert table[f"{name}_db"].max() < -50
    assert "s12_abs" not in table and "0 in the 2 columns" in run.stderr
    assert "NOT MEASURED" in (run.folder / "ports.s4p").read_text()


@pytest.mark.parametrize(
    "keys",
    [{"symmetry": "auto"}, {"symmetry": "auto", "grid": "graded"}],
    ids=["uniform", "graded"],
)
def test_a_strip_on_mirror_planes(fdtd, keys):
    run = fdtd(wire(**keys))
    assert run.summary["symmetry"] == ["none", "pec", "pmc"]
    assert_straight(run, 0.5, -70)


def test_the_other_kind_of_plane_is_found_or_named(fdtd):
    """This guide's first mode has its E along z."""
    tall = wire(block("wire", (-9, -0.16, -0.27), (9, 0.16, 0.27))).replace(
        "polarization = te\n", ""
    )
    found = fdtd(tall, "--check", "--set=domain.symmetry=auto")
    assert "symmetry_y = pmc, symmetry_z = pec" in found.stdout
    refused = fdtd(tall, "--check", "--set=domain.symmetry_z=pmc", status=2)
    assert "try 'symmetry_z = pec'" in refused.stderr


def test_a_slanted_strip(fdtd):
    shape = section("shape wire", type="box", size=um(40, 0.54, 0.32), angle=25, material="core")
    rise = 0.5 * np.tan(np.radians(25))
    run = fdtd(wire(shape, half=(0.9, 0.7), rise=rise, symmetry_z="pmc"))
    assert_straight(run, 0.5 / np.cos(np.radians(25)), -45, tolerance=3e-3, degrees=3)


def test_a_filled_metal_guide_reflects_as_its_impedances_say(fdtd):
    scene = section(
        "domain", size="20, 2.5, 30 mm", cell="1, 1.25, 0.5 mm", boundary_x="pec", boundary_y="pec"
    )
    scene += section("material fill", epsilon=2.5) + section(
        "shape fill", type="layer", from_="0.1 mm", material="fill"
    )
    for name, z in (("a", -12), ("b", 12)):
        scene += section(
            f"port {name}",
            type="mode",
            from_=f"-10, -1.25, {z} mm",
            to=f"10, 1.25, {z} mm",
            direction=f"{'-+'[z > 0]}z",
        )
    run = fdtd(scene + section("ports", band="10, 11.5 GHz", count=3))
    k = 2 * np.pi * run.table("ports")["frequency_hz"] / c
    first, second = (np.sqrt(epsilon * k**2 - (np.pi / 0.02) ** 2) for epsilon in (1, 2.5))
    r, ways = (
        (first - second) / (first + second),
        (np.exp(12.1e-3j * first), np.exp(11.9e-3j * second)),
    )
    t = np.sqrt(1 - r**2) * ways[0] * ways[1]
    expected = np.moveaxis([[r * ways[0] ** 2, t], [t, -r * ways[1] ** 2]], 2, 0)
    assert matrix(run) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_touchstone_files_cascade_to_the_whole(fdtd, polarization):
    """Between plates, where nothing radiates past a port."""

    def plates(*fills, ends):
        scene = section(
            "domain",
            size=um(ends[1] - ends[0] + 0.2, 0.6),
            center=um(sum(ends) / 2, 0),
            cell="20 nm",
            polarization=polarization,
            boundary_y="pec",
        )
        scene += section("material core", index=1.7) + section("material oxide", index=OXIDE)
        scene += block("all", (-9, -1), (9, 1), "oxide")
        scene += "".join(
            block(f"fill{n}", (start, -1), (end, 1)) for n, (start, end) in enumerate(fills)
        )
        scene += port("a", (ends[0], -0.3), (ends[0], 0.3), "-x") + port(
            "b", (ends[1], -0.3), (ends[1], 0.3), "+x"
        )
        run = fdtd(scene + section("ports", band="1.2, 1.4 um", count=3))
        s = read_touchstone(run.folder / "ports.s2p", 2)
        assert s == pytest.approx(matrix(run), abs=1e-9)
        return s

    left, right = (-0.7, -0.43), (0.3, 0.42)
    a, b, whole = (
        plates(left, ends=(-1, 0)),
        plates(right, ends=(0, 0.8)),
        plates(left, right, ends=(-1, 0.8)),
    )
    loop = 1 - a[:, 1, 1] * b[:, 0, 0]
    assert abs(whole[:, 0, 0]).max() > 0.1
    assert whole[:, 1, 0] == pytest.approx(a[:, 1, 0] * b[:, 1, 0] / loop, abs=1e-3)
    assert whole[:, 0, 0] == pytest.approx(
        a[:, 0, 0] + a[:, 1, 0] * a[:, 0, 1] * b[:, 0, 0] / loop, abs=1e-3
    )


def test_modes_on_one_plane_are_ports_of_a_reciprocal_matrix(fdtd):
    scene = (
        domain((2, 3.2), 40, pml_cells=10)
        + block("narrow", (-9, 0), (0, 0.24))
        + block("wide", (0, -0.3), (9, 0.3))
    )
    scene += port("a", (-0.8, -1.6), (-0.8, 1.6), "-x")
    scene += "".join(port(f"b{mode}", (0.8, -1.6), (0.8, 1.6), "+x", mode=mode) for mode in (0, 1))
    run = fdtd(scene + band())
    s, table = matrix(run, 3), run.table("ports")
    assert abs(s[:, 2, 0]).min() > 0.3
    assert table["reciprocity_error"] == pytest.approx(
        abs(s - s.transpose(0, 2, 1)).max(axis=(1, 2)), abs=1e-9
    )
    assert table["reciprocity_error"].max() < 1e-3 and table["passivity_error"].max() < 1e-3
    assert np.linalg.svd(s)[1].max() == pytest.approx(1, abs=0.03)
    assert read_touchstone(run.folder / "ports.s3p", 3) == pytest.approx(s, abs=1e-9)


@pytest.mark.parametrize("excite, sign", [("all", 1), ("b", -1)])
def test_other_monitors_see_one_watt_from_the_first_excited_port(fdtd, excite, sign):
    run = fdtd(step(pieces=[(-9, 9, 0.3)]) + FLUX, f"--set=ports.excite={excite}")
    assert run.table("power")["power"] == pytest.approx(sign, abs=1e-3)
    assert run.summary["port_runs"] == (2 if excite == "all" else 1)


def test_a_beam_couples_into_a_guide_as_their_overlap_says(fdtd):
    """The guide is so weak that its end reflects next to nothing."""
    scene = domain((1.6, 14), 50, pml_cells=10).replace(f"index = {CORE}", "index = 1.5")
    scene += block("guide", (0, -1), (9, 1)) + port("b", (0.5, -7), (0.5, 7), "+x") + band()
    scene += section(
        "source fibre",
        type="beam",
        position=um(-0.5, 0.4),
        waist="2 um",
        focus="0.5 um",
        amplitude=7,
        band="1.5, 1.6 um",
    )
    run = fdtd(scene)
    table, y = run.table("b"), np.linspace(-7, 7, 2801)
    for wavelength, index, size in zip(table["wavelength_m"] * 1e6, table["n_eff"], table["s_abs"]):
        inside, outside = (
            2 * np.pi / wavelength * np.sqrt(abs(n**2 - index**2)) for n in (1.5, OXIDE)
        )
        mode = np.cos(inside * np.minimum(abs(y), 1)) * np.exp(-outside * np.maximum(abs(y) - 1, 0))
        beam = np.exp(-(((y - 0.4) / 2) ** 2))
        assert size == pytest.approx(
            mode @ beam / np.sqrt((mode @ mode) * (beam @ beam)), abs=0.005
        )
    assert "measure relative to 'fibre'" in run.stderr


FILMED = [
    "--frames=3",
    "--set=view.size=64,48",
    "--set=view.overlay=off",
    "--set=output.snapshots=1",
]


def test_runs_in_turn_give_the_bits_of_runs_together(fdtd):
    """Parts take turns."""
    assert_same_run(fdtd(step() + FLUX, "--parts=2", *FILMED), fdtd(step() + FLUX, *FILMED), 2)


def test_a_sweep_gives_each_values_matrix(fdtd):
    scene = step().replace("to = 9, 0.18 um", "to = 9 um, edge") + "[params]\nedge = 0.18 um\n"
    swept = fdtd(scene + "[sweep]\nparameter = edge\nvalues = 0.18, 0.25 um\n")
    assert np.array_equal(matrix(swept)[3:], matrix(fdtd(scene, "--set=params.edge=0.25um")))
    assert len(list(swept.folder.rglob("*.s2p"))) == 2 and (swept.folder / "ports.png").exists()


@pytest.mark.parametrize("first, second", [(2, 2), (2, 1), (1, 2)])
def test_an_interrupted_matrix_goes_on(fdtd, program, tmp_path, first, second):
    """With one part the runs step together, and with two in turn."""
    folder, scene = tmp_path / "out", step() + FLUX + "[run]\nsteps = 6000\n"
    flags = ["--frames=0", "--set=run.checkpoint=1ms", f"--parts={first}"]
    with running(command(program, scene, folder, *flags)) as process:
        wait_for((folder / "checkpoint.h5").exists, process)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    assert not arrays(folder / "results.h5")["monitors/ports/reliable"].any()
    fdtd(scene, "--resume", f"--parts={second}", folder=folder)
    assert contents(folder) == contents(fdtd(scene).folder)


def test_a_longer_time_makes_all_runs_longer(fdtd, tmp_path):
    folder = fdtd(step() + FLUX, "--set=run.steps=900", KEEP).folder
    fdtd(step() + FLUX, "--set=run.steps=2400", "--resume", folder=folder)
    assert numbers(folder) == numbers(fdtd(step() + FLUX, "--set=run.steps=2400").folder)


def test_extrapolation_gives_the_matrix_error_bars(fdtd):
    table = fdtd(step(cell=20), "--extrapolate").table("ports")
    assert 0 < table["s21_abs_error"].max() < 0.01


STRAIGHT = step(pieces=[(-9, 9, 0.3)])
TURNED = STRAIGHT.replace("= -x", "= x").replace("= +x", "= -x").replace("= x", "= +x")


@pytest.mark.parametrize(
    "scene, status, said",
    [
        (STRAIGHT.replace(band(), ""), 2, "the ports need frequencies"),
        (STRAIGHT + "excite = c\n", 2, "there is no [port c]"),
        (domain((1, 1), 40) + band(), 2, "there is no port"),
        (STRAIGHT + section("monitor a", type="field"), 2, "share its files with the port"),
        (STRAIGHT + section("monitor ports", type="field"), 2, "name of the S-matrix's files"),
        (
            STRAIGHT.replace("= -x", "= -x\npolarization = te"),
            2,
            "all modes of this 2-D domain are tm",
        ),
        (STRAIGHT.replace("= -x", "= -x\nmode = 2"), 2, "'mode' 2 of 'a' is not guided"),
        (wire().replace("= -x", "= -x\nmode = 3"), 2, "where its rectangle finds 2 te modes"),
        (STRAIGHT.replace("= +x", "= -x"), 0, "enters the device at 'b' too"),
        (TURNED, 0, "so try -x"),
        (step(pieces=[(-0.79, 9, 0.3)]), 0, "ends or changes within a cell"),
    ],
    ids=[
        "no band",
        "excite",
        "no port",
        "same name",
        "reserved",
        "polarisation",
        "mode",
        "3-D mode",
        "one turned",
        "both turned",
        "guide ends",
    ],
)
def test_mistakes_are_named(fdtd, scene, status, said):
    assert said in fdtd(scene, status=status).stderr


@pytest.mark.gpu
@pytest.mark.parametrize(
    "scene", [step() + FLUX, wire(ports=("a", "b", "a_tm"))], ids=["2-D", "3-D"]
)
def test_the_gpu_gives_the_matrix_of_the_cpu(fdtd, scene):
    on_gpu, on_cpu = (fdtd(scene, f"--device={device}") for device in ("gpu", "cpu"))
    assert on_gpu.summary["device"] == "gpu"
    assert numbers(on_gpu.folder) == numbers(on_cpu.folder)
