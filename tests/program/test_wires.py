"""Point and line currents, probes, walls and the PML, against closed forms."""

import exact
import numpy as np
import pytest

FREQUENCY = 1e9


def scene(domain, source, probe, rest=""):
    return f"""
        [domain]
        {domain}
        [source wire]
        {source}
        [monitor p]
        type = probe
        position = {probe[0]}, {probe[1]} m
        {rest}
    """


def point(x, y, more=""):
    return f"type = point\nposition = {x}, {y} m\nfrequency = {FREQUENCY} Hz\n{more}"


def steady(run, component):
    """The phasor of the last two periods."""
    record = run.table("p")
    late = record["time_s"] > record["time_s"][-1] - 2 / FREQUENCY
    return exact.phasor(record["time_s"][late], record[component][late], FREQUENCY)


@pytest.mark.parametrize("polarization", ["tm", "te"])
@pytest.mark.parametrize(
    "epsilon, mu, conductivity", [(1, 1, 0), (1.3, 1.3, 0), (2.5, 1, 0.02)], ids=str
)
def test_a_wire_between_the_sites_gives_the_exact_fields(
    fdtd, polarization, epsilon, mu, conductivity
):
    domain = f"size = 0.5, 0.5 m\ncell = 4 mm\nbackground = m\npolarization = {polarization}"
    medium = f"[material m]\nepsilon = {epsilon}\nmu = {mu}\nconductivity = {conductivity} S/m"
    run = fdtd(scene(domain, point(-0.1013, -0.0507), (0.1387, 0.1293), medium))

    material = exact.lossy_epsilon(FREQUENCY, epsilon, conductivity), mu
    wire = exact.electric_wire if polarization == "tm" else exact.magnetic_wire
    along, around, sense = ("e", "h", 1) if polarization == "tm" else ("h", "e", -1)
    circulation = sense * exact.wire_circulation(FREQUENCY, 0.3, *material)
    assert steady(run, along + "z") == pytest.approx(wire(FREQUENCY, 0.3, *material), rel=0.008)
    assert steady(run, around + "x") == pytest.approx(-0.6 * circulation, rel=0.008)
    assert steady(run, around + "y") == pytest.approx(0.8 * circulation, rel=0.008)


def test_the_error_falls_with_the_square_of_the_cell(fdtd):
    def error(cell):
        run = fdtd(scene(f"size = 0.48, 0.48 m\ncell = {cell} mm", point(-0.16, 0), (0.16, 0)))
        return abs(steady(run, "ez") / exact.electric_wire(FREQUENCY, 0.32) - 1)

    assert error(16) / error(8) == pytest.approx(4, rel=0.1)


def test_a_current_in_the_plane_is_reciprocal_to_a_magnetic_wire(fdtd):
    domain = "size = 0.5, 0.5 m\ncell = 5 mm\npolarization = te"
    run = fdtd(scene(domain, point(-0.151, 0.002, "component = ey"), (0.149, 0.002)))
    assert steady(run, "hz") == pytest.approx(-exact.wire_circulation(FREQUENCY, 0.3), rel=0.008)


@pytest.mark.parametrize("height", [0.051, 0.002])
@pytest.mark.parametrize(
    "polarization, wall, image",
    [("tm", "pec", -1), ("tm", "pmc", 1), ("te", "pec", 1), ("te", "pmc", -1)],
)
def test_a_wall_lies_exactly_on_the_edge_and_mirrors(fdtd, polarization, wall, image, height):
    domain = f"""size = 0.4, 0.302 m\ncenter = 0, 0.151 m\ncell = 5 mm
        boundary_y = {wall}, pml\npolarization = {polarization}"""
    run = fdtd(scene(domain, point(-0.1, height), (0.1, 0.2)))
    wire = exact.electric_wire if polarization == "tm" else exact.magnetic_wire
    direct, mirrored = (wire(FREQUENCY, np.hypot(0.2, 0.2 + s * height)) for s in (-1, 1))
    measured = steady(run, "ez" if polarization == "tm" else "hz")
    assert measured == pytest.approx(direct + image * mirrored, rel=0.008)


@pytest.mark.parametrize(
    "sides, component",
    [("periodic", "ez"), ("periodic", "ey"), ("pmc", "ez"), ("pec", "ey"), ("pml", "ez")],
)
def test_a_line_from_side_to_side_makes_a_plane_wave(fdtd, sides, component):
    domain = f"""size = 0.6, 0.1 m\ncell = 5 mm\nboundary_y = {sides}
        polarization = {"tm" if component == "ez" else "te"}"""
    sheet = f"""type = line\nfrom = -0.102, -0.05 m\nto = -0.102, 0.05 m\ncomponent = {component}
        frequency = 1 GHz\namplitude = 2 A/m\nphase = 30\ndelay = 0.25 ns"""
    run = fdtd(scene(domain, sheet, (0.1, 0.049)))
    phase = exact.wavenumber(FREQUENCY) * 0.202 + np.radians(30 + 90)
    assert steady(run, component) == pytest.approx(-exact.ETA0 * np.exp(1j * phase), rel=0.005)


def test_a_slanted_line_is_the_sum_of_its_wires(fdtd):
    line = "type = line\nfrom = -0.173, -0.061 m\nto = -0.052, 0.118 m\nfrequency = 1 GHz"
    run = fdtd(scene("size = 0.4, 0.4 m\ncell = 5 mm", line, (0.15, -0.02)))
    start, end = -0.173 - 0.061j, -0.052 + 0.118j
    places = start + (end - start) * (np.arange(500) + 0.5) / 500
    wires = exact.electric_wire(FREQUENCY, abs(places - (0.15 - 0.02j)))
    assert steady(run, "ez") == pytest.approx(wires.mean() * abs(end - start), rel=0.008)


@pytest.mark.parametrize("amplitude", [1e-40, 1e15])
def test_any_amplitude_fits_the_solver(fdtd, amplitude):
    def field(amperes):
        source = point(0, 0, f"amplitude = {amperes} A")
        return steady(fdtd(scene("size = 0.3, 0.3 m", source, (0.1, 0))), "ez") / amperes

    assert field(amplitude) == pytest.approx(field(1), rel=1e-4)


@pytest.mark.parametrize("polarization, index", [("tm", 1), ("te", 1), ("tm", 3.5)])
def test_ten_cells_of_pml_echo_less_than_85_db(fdtd, polarization, index):
    def record(size):
        domain = f"""size = {size}, {size} m\ncell = 5 mm\npml_cells = 10\nbackground = m
            polarization = {polarization}"""
        pulse = f"type = point\nposition = 0, 0\nband = {2 / index}, {4 / index} GHz"
        rest = f"[material m]\nindex = {index}\n[run]\nsteps = 420"
        run = fdtd(scene(domain, pulse, (0.09, 0.09), rest))
        return run.table("p")["ez" if polarization == "tm" else "hz"]

    near, far = record(0.2), record(1.6)
    assert 20 * np.log10(abs(near - far).max() / abs(far).max()) < -85


def test_kernels_and_threads_change_no_bit(fdtd):
    shapes = """
        [material soil]\nepsilon = 2\nconductivity = 50 mS/m
        [shape bank]\ntype = rectangle\nsize = 3, 0.1 m\nangle = 20\nmaterial = soil
        [shape post]\ntype = circle\ncenter = 0.2, -0.2 m\nradius = 7 cm\nmaterial = pec
        [run]\nsteps = 333"""
    text = scene("size = 1.07, 0.83 m\ncell = 1 cm", point(-0.21, 0.2), (0.3, -0.05), shapes)
    tuned = fdtd(text, "--threads", 3, "--kernels", "tuned")
    plain = fdtd(text, "--threads", 1, "--kernels", "plain")
    assert tuned.summary["steps_per_pass"] > 1 and plain.summary["steps_per_pass"] == 1
    assert len(tuned.table("p")["ez"]) == 333 and tuned.table("p")["ez"].any()
    assert (tuned.folder / "p.csv").read_bytes() == (plain.folder / "p.csv").read_bytes()
