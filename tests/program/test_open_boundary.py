"""The PML and the absorber: evanescent waves, the media that reach them, and trapped modes."""

import exact
import exact_faces
import numpy as np
import pytest

POLARIZATIONS = pytest.mark.parametrize("polarization", ["tm", "te"])
# A row of wires 0.3 m apart. Its first orders travel above this frequency.
CUT_OFF = exact.C0 / 0.3
POST = """
[domain]\nsize = 60, 24 mm\ncell = 1 mm\nboundary_y = pec
[material post]\nepsilon = 4
[shape post]\ntype = circle\nradius = 3 mm\nmaterial = post
[source a]\ntype = point\nposition = 5, 2 mm\nband = 4, 6 GHz
[monitor p]\nposition = -4, 1 mm
"""


def wire_row(polarization, cell, shares, pulse):
    frequencies = ", ".join(str(share * CUT_OFF) for share in shares)
    return f"""
        [domain]\nsize = 0.12, 0.3 m\ncell = {cell} mm\nboundary_y = periodic
        polarization = {polarization}
        [source a]\ntype = point\nposition = -0.03 m, 0\n{pulse}
        [monitor p]\ntype = probe\nposition = 0.03, 0.03 m\nfrequencies = {frequencies} Hz
    """


def scalar(polarization):
    return "ez" if polarization == "tm" else "hz"


@POLARIZATIONS
@pytest.mark.parametrize(
    "cell, pulse",
    [
        (5, "band = 0.5, 0.8 GHz"),
        (3, "band = 0.5, 0.8 GHz"),
        (7.5, "waveform = ricker\nfrequency = 0.35 GHz"),
    ],
)
def test_evanescent_orders_do_not_come_back(fdtd, polarization, cell, pulse):
    shares = [0.6, 0.7, 0.8]
    run = fdtd(wire_row(polarization, cell, shares, pulse), "--set=run.decay=1e-8")
    wanted = [exact_faces.wire_row(s * CUT_OFF, 0.3, polarization, 0.06 + 0.03j) for s in shares]
    assert run.phasors("p", scalar(polarization)) == pytest.approx(wanted, rel=0.008)


def near_cut_off(fdtd, cells):
    """The run, and the errors of its rows. In TE the order at the cut-off would ring for ever."""
    shares = np.array([0.9, 0.95, 0.98, 0.99, 1.01, 1.02, 1.05, 1.1])
    scene = wire_row("tm", 15, shares, "band = 0.85, 1.15 GHz")
    run = fdtd(scene, f"--set=domain.pml_cells={cells}", "--set=run.decay=3e-7")
    # These cells lower the cut-off by 0.1%.
    wanted = [exact_faces.wire_row(1.001 * s * CUT_OFF, 0.3, "tm", 0.06 + 0.03j) for s in shares]
    return run, abs(run.phasors("p", "ez") / wanted - 1)


def test_orders_close_to_their_cut_off_do_not_come_back(fdtd):
    run, errors = near_cut_off(fdtd, 16)
    assert errors.max() < 0.015 and "warning" not in run.stderr


def test_an_order_that_reaches_the_back_of_the_pml_is_flagged(fdtd):
    run, errors = near_cut_off(fdtd, 6)
    reliable = run.table("p_spectrum")["reliable"] == 1
    assert errors.max() > 0.05 and errors[reliable].max() < 0.02
    assert "back of the PML" in run.stderr


def test_evanescent_orders_in_three_dimensions(fdtd):
    run = fdtd(f"""
        [domain]\nsize = 0.3, 0.3, 0.15 m\ncell = 15 mm\nboundary = periodic\nboundary_z = pml
        [source a]\ntype = point\nposition = 7.5, 0, -45 mm\ncomponent = ex\nband = 0.65, 0.8 GHz
        [monitor p]\ntype = probe\nposition = 37.5, 15, 60 mm\nfrequency = {0.75 * CUT_OFF} Hz
        [run]\ndecay = 1e-6
    """)
    wanted = exact_faces.dipole_lattice(0.75 * CUT_OFF, 0.3, (0.03, 0.015, 0.105))
    assert run.phasors("p", "ex")[0] == pytest.approx(wanted, rel=0.03)


def test_a_pml_that_is_too_thin_is_reported(fdtd):
    run = fdtd(POST + "type = probe", "--set=domain.pml_cells=1", "--set=run.steps=5")
    assert "a PML of 1 cells sends back" in run.stderr


@POLARIZATIONS
@pytest.mark.parametrize("boundary, tolerance", [("pml", 0.01), ("absorber", 0.04)])
def test_the_layers_absorb_in_air_over_a_dense_background(fdtd, polarization, boundary, tolerance):
    run = fdtd(f"""
        [material ground]\nepsilon = 25
        [domain]\nsize = 0.5, 0.3 m\ncell = 10 mm\nbackground = ground\nboundary = {boundary}
        polarization = {polarization}
        [shape sky]\ntype = rectangle\nfrom = -1 m, 0\nto = 1, 1 m\nmaterial = air
        [source a]\ntype = point\nposition = -0.1, 0.05 m\nband = 200, 300 MHz
        [monitor p]\ntype = probe\nposition = 0.1, 0.1 m\nfrequency = 250 MHz
        [run]\ndecay = 1e-6
    """)
    wanted = exact_faces.wire_over_ground(250e6, 25, polarization, -0.1 + 0.05j, 0.1 + 0.1j)[0]
    assert run.phasors("p", scalar(polarization))[0] == pytest.approx(wanted, rel=tolerance)


def test_a_near_field_leaves_no_tail_on_fine_cells(fdtd):
    run = fdtd("""
        [domain]\nsize = 48, 48, 48 mm\ncell = 2 mm\npml_cells = 10
        [source a]\ntype = point\nposition = 0, 0, 1 mm\nwaveform = gaussiandot\nfrequency = 1 GHz
        [monitor p]\ntype = probe\nposition = 16, 16, 1 mm
        [run]\ntime = 3 ns
    """)
    record = run.table("p")
    field = abs(record["ez"])
    assert field[record["time_s"] > 2.1e-9].max() < 0.002 * field.max()


def test_a_trapped_mode_keeps_its_amplitude(fdtd):
    field = abs(fdtd(POST + "type = probe", "--set=run.time=400ns").table("p")["ez"])
    quarter = len(field) // 4
    assert field[-quarter:].max() == pytest.approx(field[quarter:-quarter].max(), rel=0.02)


def test_a_q_that_the_pml_sets_is_reported(fdtd):
    run = fdtd(POST + "type = resonance")
    assert "is still strong at the PML" in run.stderr


def test_a_trapped_mode_that_grows_blames_the_pml(fdtd):
    flags = ["--set=domain.size=24,24mm", "--set=domain.pml_cells=4", "--set=run.time=2us"]
    run = fdtd(POST + "type = probe", *flags, status=1)
    assert "the PML feeds a mode" in run.stderr and "courant" not in run.stderr
