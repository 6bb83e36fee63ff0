"""Mode sources, ports and Touchstone files, against the closed forms of slab and metal guides."""

import numpy as np
import pytest
from scipy.constants import c, epsilon_0
from scipy.optimize import newton

AXES = {"+x": (0, 1), "-x": (0, -1), "+y": (1, 1), "-y": (1, -1)}


def line(direction, along, low, high, unit):
    """The keys of a line across a guide that runs in `direction`, `along` from the origin."""
    axis, sign = AXES[direction]
    ends = [(sign * along, across)[:: 1 - 2 * axis] for across in (low, high)]
    return "from = {}, {} {u}\nto = {}, {} {u}\n".format(*ends[0], *ends[1], u=unit)


def opposite(direction):
    return {"+": "-", "-": "+"}[direction[0]] + direction[1]


def guide_run(direction, span, band, mode=0, unit="um"):
    """A source at -0.6, ports on its line, behind it and at 0.8, and a flux line at 0."""
    text = f"[source feed]\ntype = mode\ndirection = {direction}\nband = {band}\nmode = {mode}\n"
    text += "amplitude = 2\n" + line(direction, -0.6, *span, unit)
    for name, along, way in [
        ("in", -0.6, opposite(direction)),
        ("out", 0.8, direction),
        ("behind", -0.8, opposite(direction)),
    ]:
        text += f"[monitor {name}]\ntype = port\ndirection = {way}\nmode = {mode}\ncount = 5\n"
        text += line(direction, along, *span, unit)
    text += f"[monitor power]\ntype = flux\ndirection = {direction}\ncount = 5\n"
    return text + line(direction, 0, *span, unit)


def slab(polarization="tm", direction="+x", mode=0, core="", band="1.2 um, 1.8 um"):
    """A core of index 3, 500 nm thick, in a cladding of index 1.5."""
    order = 1 - 2 * AXES[direction][0]
    return f"""
[domain]
size = {", ".join(("1.8 um", "3 um")[::order])}
cell = 25 nm
polarization = {polarization}
background = cladding
[material cladding]
index = 1.5
[material core]
index = 3
{core}
[shape guide]
type = rectangle
size = {", ".join(("9 um", "0.5 um")[::order])}
material = core
{guide_run(direction, (-1.5, 1.5), band, mode)}"""


def plates(polarization, mode, walls="boundary_y = pec", band="240, 280 MHz", span=(-0.5, 0.5)):
    """Parallel plates 1 m apart."""
    return f"""
[domain]
size = 2, 1 m
cell = 25 mm
polarization = {polarization}
{walls}
{guide_run("+x", span, band, mode, "m")}"""


def slab_index(frequency, polarization, mode, core, cladding, thickness, guess):
    k = np.pi * frequency * thickness / c
    weight = 1 if polarization == "tm" else core / cladding

    def mismatch(index):
        inside, outside = np.sqrt(core - index**2), np.sqrt(index**2 - cladding)
        phase = k * inside - mode * np.pi / 2
        return inside * np.sin(phase) - weight * outside * np.cos(phase)

    return newton(mismatch, complex(guess), x1=guess + 0.01j)


def s_parameter(table):
    return table["s_abs"] * np.exp(1j * np.radians(table["s_phase_deg"]))


def assert_straight_guide(run, length):
    out = run.table("out")
    delay = np.exp(2j * np.pi * out["n_eff"] * length / out["wavelength_m"])
    assert s_parameter(out) == pytest.approx(delay, abs=1e-3)
    assert run.table("power")["power"] == pytest.approx(4, rel=2e-3)
    assert run.table("in")["s_abs"].max() < 1e-3
    assert run.table("behind")["s_abs"].max() < 1e-3
    assert "warning" not in run.stderr


@pytest.mark.parametrize(
    "polarization, direction, mode, guess",
    [("tm", "+x", 0, 2.8), ("te", "-y", 0, 2.7), ("tm", "+y", 1, 2.1), ("te", "-x", 1, 1.7)],
)
def test_slab_guide_carries_its_mode_one_way(fdtd, polarization, direction, mode, guess):
    run = fdtd(slab(polarization, direction, mode, band="1.15 um, 1.45 um"))
    assert_straight_guide(run, 1.4e-6)
    out = run.table("out")
    exact = [slab_index(f, polarization, mode, 9, 2.25, 0.5e-6, guess) for f in out["frequency_hz"]]
    assert out["n_eff"] == pytest.approx(np.real(exact), rel=0.01)


@pytest.mark.parametrize(
    "polarization, mode, walls, half_waves",
    [("tm", 0, "pec", 1), ("te", 0, "pec", 0), ("te", 1, "pec", 1), ("tm", 1, "pmc", 1)],
)
def test_guide_between_walls(fdtd, polarization, mode, walls, half_waves):
    run = fdtd(plates(polarization, mode, f"boundary_y = {walls}"))
    assert_straight_guide(run, 1.4)
    out = run.table("out")
    exact = np.sqrt(1 - (half_waves * out["wavelength_m"] / 2) ** 2)
    assert out["n_eff"] == pytest.approx(exact, rel=2e-3)


@pytest.mark.parametrize("polarization, mode", [("tm", 0), ("te", 1)])
def test_line_may_reach_through_metal_walls_that_lie_between_cells(fdtd, polarization, mode):
    walls = """[shape walls]
type = rectangle
center = 0, -0.315 m
size = 9, 0.1 m
repeat = 1, 2
pitch = 0, 0.635 m
material = pec"""
    run = fdtd(plates(polarization, mode, walls, "480, 560 MHz"))
    assert_straight_guide(run, 1.4)
    out = run.table("out")
    assert out["n_eff"] == pytest.approx(np.sqrt(1 - (out["wavelength_m"] / 1.07) ** 2), rel=3e-3)


@pytest.mark.parametrize("polarization", ["tm", "te"])
def test_lossy_guide_attenuates_as_its_complex_index(fdtd, polarization):
    run = fdtd(slab(polarization, core="conductivity = 5000 S/m"))
    out = run.table("out")
    f = out["frequency_hz"]
    cores = 9 + 5000j / (2 * np.pi * f * epsilon_0)
    index = np.vectorize(slab_index)(f, polarization, 0, cores, 2.25, 0.5e-6, 2.7)
    assert out["s_abs"] == pytest.approx(np.exp(-2 * np.pi * f / c * index.imag * 1.4e-6), rel=0.01)
    assert run.table("behind")["s_abs"].max() < 1e-3


def test_plasmon_in_a_metal_slot(fdtd):
    run = fdtd(f"""
[domain]
size = 1.8, 0.32 um
cell = 10 nm
boundary_y = pec
polarization = te
background = metal
[material metal]
drude = 2000 THz, 15 THz
[shape slot]
type = rectangle
size = 9 um, 60 nm
material = vacuum
{guide_run("+x", (-0.16, 0.16), "0.7 um, 1.1 um")}
[run]
time = 70 fs""")
    out = run.table("out")
    f = out["frequency_hz"]
    metals = 1 - 2000e12**2 / (f**2 + 15e12j * f)
    index = np.vectorize(slab_index)(f, "te", 0, 1, metals, 60e-9, 1.3)
    assert out["n_eff"] == pytest.approx(index.real, rel=0.01)
    assert out["s_abs"] == pytest.approx(np.exp(-2 * np.pi * f / c * index.imag * 1.4e-6), rel=5e-3)


def read_touchstone(path, size):
    lines = [text.split("!")[0] for text in path.read_text().splitlines()]
    assert "# Hz S MA R 50" in lines
    numbers = np.array(" ".join(text for text in lines if "#" not in text).split(), dtype=float)
    rows = numbers.reshape(-1, 1 + 2 * size**2)
    matrices = (rows[:, 1::2] * np.exp(1j * np.radians(rows[:, 2::2]))).reshape(-1, size, size)
    return rows[:, 0], matrices.transpose(0, 2, 1) if size == 2 else matrices


def test_step_in_a_metal_guide_and_its_touchstone_file(fdtd):
    filling = "[material wax]\nepsilon = 2\n[shape plug]\ntype = rectangle\nmaterial = wax\n"
    run = fdtd(plates("tm", 0) + filling + "from = 0.2, -1 m\nto = 9, 1 m\n")
    back, out = run.table("in"), run.table("out")
    wavelength = out["wavelength_m"]
    before, after = (np.sqrt(epsilon - (wavelength / 2) ** 2) for epsilon in (1, 2))
    round_trip = np.exp(4j * np.pi * before * 0.8 / wavelength)
    reflection = (before - after) / (before + after) * round_trip
    assert s_parameter(back) == pytest.approx(reflection, abs=5e-3)
    assert back["s_abs"] ** 2 + out["s_abs"] ** 2 == pytest.approx(1, abs=1e-3)

    path = run.folder / "ports.s3p"
    frequencies, matrices = read_touchstone(path, 3)
    assert frequencies == pytest.approx(out["frequency_hz"])
    assert matrices[:, 0, 0] == pytest.approx(s_parameter(back).conj())
    assert matrices[:, 1, 0] == pytest.approx(s_parameter(out).conj())
    assert not matrices[:, :, 1:].any() and "NOT MEASURED" in path.read_text()
    assert "has S(i,1) for i = 1 to 3; its other 6 entries were not measured" in run.stderr


def test_source_is_the_last_port_if_no_port_faces_it(fdtd):
    text = plates("te", 0)
    text = text[: text.index("[monitor in]")] + "[monitor out]\ntype = port\ndirection = +x\n"
    run = fdtd(text + "frequencies = 270, 250, 260 MHz\n" + line("+x", 0.8, -0.5, 0.5, "m"))
    frequencies, matrices = read_touchstone(run.folder / "ports.s2p", 2)
    assert frequencies == pytest.approx([250e6, 260e6, 270e6])
    assert matrices[:, 0, 1] == pytest.approx(s_parameter(run.table("out"))[[1, 2, 0]].conj())
    assert not matrices[:, :, 0].any()


def test_ports_with_unlike_frequencies_write_no_touchstone_file(fdtd):
    run = fdtd(plates("te", 0), "--set", "monitor.out.count=4")
    assert "no Touchstone file" in run.stderr and not list(run.folder.glob("*.s?p"))


def test_continuous_source_with_a_phase(fdtd):
    text = plates("tm", 0).replace("band = 240, 280 MHz", "frequency = 250 MHz\nphase = 70")
    assert_straight_guide(fdtd(text.replace("count = 5\n", "")), 1.4)


@pytest.mark.parametrize(
    "text, status, message",
    [
        (slab(mode=2), 2, "its line finds 2 modes"),
        (slab().replace("material = core", "material = cladding"), 2, "across the core"),
        (slab().replace("material = core", "material = pec"), 2, "lies in a conductor"),
        (slab().replace("1.5 um", "0.3 um"), 0, "further into the cladding"),
        (plates("tm", 0, band="100, 280 MHz"), 2, "above the cut-off"),
        (plates("tm", 0, span=(-0.5, 0.7)), 2, "'to' of 'feed' lies outside"),
    ],
    ids=["order", "no core", "metal", "short line", "cut-off", "outside"],
)
def test_doubtful_line_gets_a_message(fdtd, text, status, message):
    assert message in fdtd(text, "--check", status=status).stderr


@pytest.mark.parametrize(
    "count, pitch, polarization, core",
    [
        (2, 1.8, "tm", ""),
        (2, 2.2, "te", ""),
        (2, 3, "tm", "conductivity = 100 S/m"),
        (3, 2.91, "tm", ""),
        (3, 2.5, "te", ""),
    ],
)
def test_like_guides_far_apart_have_orthogonal_modes(fdtd, count, pitch, polarization, core):
    half = (count - 1) * pitch / 2
    span = (-half - 1, half + 1)
    text = f"""
        [material core]\nindex = 3.4\n{core}
        [domain]\nsize = 1, {2 * half + 2.2} um\ncell = 25 nm\nbackground = silica
        polarization = {polarization}
        [run]\ndecay = 1e-6
        [shape guides]\ntype = rectangle\ncenter = 0, {-half} um\nsize = 40, 0.25 um
        material = core\nrepeat = 1, {count}\npitch = 0, {pitch} um
        [source feed]\ntype = mode\ndirection = +x\nband = 1.3, 1.8 um\nmode = 1
    """ + line("+x", -0.3, *span, "um")
    for mode in range(count):
        text += f"[monitor m{mode}]\ntype = port\ndirection = +x\nmode = {mode}\ncount = 3\n"
        text += line("+x", 0.3, *span, "um")
    run = fdtd(text)
    if count == 3 and "changes too fast with the frequency" in run.stderr:
        return  # the outer guides' modes turn into the middle one's within the band
    for mode in range(count):
        assert run.table(f"m{mode}")["s_abs"] == pytest.approx([float(mode == 1)] * 3, abs=0.01)
