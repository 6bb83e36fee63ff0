"""Sources whose waveform is a table: DC, edges, silent stretches and units."""

import exact
import numpy as np
import pytest

TIMES = np.linspace(0, 2e-9, 201)
BELL = TIMES, np.exp(-(((TIMES - 1e-9) / 2e-10) ** 2))
RECTANGLE = [0, 0.8e-9], [1, 1]
FREQUENCIES = np.array([0.1e9, 0.45e9, 0.9e9])
PLANE = "[domain]\nsize = 0.3, 0.3 m\ncell = 5 mm\n"
TE = PLANE + "polarization = te\n"
SOIL = "background = soil\n[material soil]\nepsilon = 2\nconductivity = 20 mS/m\n"


@pytest.fixture
def driven(fdtd, tmp_path):
    """Runs a scene whose last section is a source, with a table and a probe."""

    def run(scene, table, *flags, at="0.1, 0 m", header="time_s,value", **options):
        np.savetxt(tmp_path / "w.csv", np.transpose(table), "%s", ",", header=header, comments="")
        probe = f"[monitor p]\ntype = probe\nposition = {at}\nfrequencies = 0.1, 0.45, 0.9 GHz\n"
        return fdtd(f"{scene}\nfile = w.csv\n{probe}", *flags, **options)

    return run


def point(component, position="0, 0"):
    return f"[source s]\ntype = point\nposition = {position}\ncomponent = {component}"


def phasors(run, component):
    assert run.summary["stopped_by"] == "decay" and "warning" not in run.stderr
    table = run.table("p_spectrum")
    assert table["reliable"].all() and run.summary["time_s"] < 50e-9
    return table[f"{component}_abs"] * np.exp(1j * np.radians(table[f"{component}_phase_deg"]))


@pytest.mark.parametrize("table", [BELL, RECTANGLE], ids=["bell", "rectangle"])
@pytest.mark.parametrize("lossy", [False, True], ids=["air", "soil"])
def test_a_one_sided_current_along_a_wire(driven, table, lossy):
    run = driven(PLANE + SOIL * lossy + point("ez"), table)
    epsilon = exact.lossy_epsilon(FREQUENCIES, 2, 0.02) if lossy else 1
    assert phasors(run, "ez") == pytest.approx(
        exact.electric_wire(FREQUENCIES, 0.1, epsilon), rel=0.01
    )


@pytest.mark.parametrize("table", [BELL, RECTANGLE], ids=["bell", "rectangle"])
@pytest.mark.parametrize("scene, component", [(TE, "ex"), (PLANE, "hx")], ids=["charge", "flux"])
def test_a_static_field_stays_in_the_record_but_not_in_the_spectrum(
    driven, scene, component, table
):
    run = driven(scene + point(component), table)
    impedance, constant = (
        (exact.ETA0, exact.EPS0) if component == "ex" else (1 / exact.ETA0, exact.MU0)
    )
    along = 1j * impedance * exact.wire_circulation(FREQUENCIES, 0.1)
    assert phasors(run, component) == pytest.approx(
        along / (exact.wavenumber(FREQUENCIES) * 0.1), rel=0.01
    )
    moment = np.sum(np.diff(table[0]) * np.convolve(table[1], [0.5, 0.5], "valid"))
    static = moment / (2 * np.pi * constant * 0.1**2)
    assert run.table("p")[component][-100:].mean() == pytest.approx(static, rel=0.05)


def test_a_dipole_that_stays_charged_in_a_volume(driven):
    volume = "[domain]\nsize = 0.16, 0.16, 0.16 m\ncell = 8 mm\npml_cells = 8\n"
    run = driven(volume + point("ez", "0, 0, 0"), BELL, at="0.064, 0, 0 m")
    fields = [exact.dipole_fields(f, [0.064, 0, 0], np.array([0, 0, 1]))[0][2] for f in FREQUENCIES]
    assert phasors(run, "ez") == pytest.approx(fields, rel=0.04)


@pytest.mark.parametrize("polarization, component", [("tm", "ez"), ("te", "ey")])
def test_a_plane_wave_with_edges_keeps_its_amplitude(driven, polarization, component):
    scene = (
        PLANE + f"polarization = {polarization}\nboundary_y = periodic\n[source s]\ntype = plane"
    )
    run = driven(scene, ([0.013e-9, 1.07e-9], [1, 1]))
    delay = np.exp(1j * exact.wavenumber(FREQUENCIES) * 0.25)
    assert phasors(run, component) == pytest.approx(delay, abs=0.005)


def test_flux_that_is_trapped_between_conductors(driven):
    scene = TE + "boundary_x = pec, pml\nboundary_y = pec\n"
    line = "[source s]\ntype = line\nfrom = 0, -0.15 m\nto = 0, 0.15 m\ncomponent = hz"
    k = exact.wavenumber(FREQUENCIES)
    wave = -np.cos(k * 0.15) * np.exp(1j * k * 0.25) / exact.ETA0
    assert phasors(driven(scene + line, BELL), "hz") == pytest.approx(wave, abs=0.005 / exact.ETA0)


def test_a_faint_tail_is_not_waited_for(driven):
    run = driven(PLANE + point("ez"), (np.r_[BELL[0], 1], np.r_[BELL[1], 0]))
    assert phasors(run, "ez") == pytest.approx(exact.electric_wire(FREQUENCIES, 0.1), rel=0.01)


def test_two_pulses_with_a_long_silence_between_them(driven):
    pulse = np.round(np.diff(BELL[1], prepend=0), 8)
    table = np.r_[TIMES, TIMES + 100e-9, 1], np.r_[pulse, pulse, 0]
    run = driven(PLANE + point("ez"), table)
    assert run.summary["stopped_by"] == "decay" and run.summary["time_s"] < 120e-9
    wire = abs(exact.electric_wire(FREQUENCIES, 0.1))
    assert run.table("p_spectrum")["ez_abs"] == pytest.approx(wire, rel=0.01)


@pytest.mark.parametrize("length", ["time=auto", "steps=700"])
def test_a_resumed_run_with_a_static_field_equals_an_unbroken_one(driven, length):
    scene, flags = TE + point("ex"), [f"--set=run.{length}", "--set=run.checkpoint=1h"]
    first = driven(scene, RECTANGLE, "--set=run.steps=290", flags[1])
    resumed = driven(scene, RECTANGLE, *flags, "--resume", folder=first.folder)
    whole = driven(scene, RECTANGLE, *flags)
    name = "p_spectrum.csv"
    assert (resumed.folder / name).read_text() == (whole.folder / name).read_text()


@pytest.mark.parametrize(
    "header, scale, flags, words",
    [
        ("time,value", 1e9, [], "read in seconds"),
        ("time_s,current_mA", 1, [], "'amplitude = 0.001'"),
        ("time_s,value", 1, ["--set=monitor.p.frequencies=8.1GHz"], "only 7.4 cells"),
        ("time_s,value", 1, ["--set=monitor.p.frequencies=1MHz"], "open sides"),
    ],
)
def test_a_table_that_may_mislead_is_reported(driven, header, scale, flags, words):
    table = np.multiply(RECTANGLE[0], scale), RECTANGLE[1]
    run = driven(PLANE + point("ez"), table, "--set=run.steps=9", *flags, header=header)
    assert words in run.stderr
