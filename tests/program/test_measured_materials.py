"""Materials from tables of n and k, from formulas, and from one complex index."""

import exact
import numpy as np
import pytest
from PIL import Image
from scenes import section

THICKNESS = 40e-9
NANOMETRES = np.arange(400, 1001, 10)


def lorentz(frequency, delta, center, gamma):
    return delta * center**2 / (center**2 - frequency**2 - 1j * frequency * gamma)


def metal(frequency):
    return exact.drude_epsilon(frequency, 1.9e15, 1e14, 4) + lorentz(frequency, 1.2, 8e14, 2e14)


def dye(frequency):
    return 2.2 + lorentz(frequency, 0.03, 5.1e14, 8e12)


def conducting_oxide(frequency):
    return exact.drude_epsilon(frequency, 4.5e14, 3e13, 3.9)


def index_of(epsilon, nanometres=NANOMETRES):
    return np.sqrt(epsilon(exact.C0 / nanometres * 1e9))


def rows(*columns, separator=",", digits=4):
    lines = (separator.join(f"{round(float(x), digits)}" for x in row) for row in zip(*columns))
    return "\n".join(lines) + "\n"


def table_of(index, nanometres=NANOMETRES, digits=4):
    return "wavelength (nm),n,k\n" + rows(nanometres, index.real, index.imag, digits=digits)


def film(keys, start=0.0, band="450, 900 nm", volume=False):
    sides = {"size": "200, 4, 4 nm", "boundary_z": "periodic"} if volume else {"size": "200, 4 nm"}
    ends = {"from": f"{start} m", "to": f"{start + THICKNESS} m"}
    return (
        section("domain", cell="4 nm", boundary_y="periodic", **sides)
        + section("shape film", type="layer", axis="x", material="coat", **ends)
        + section("source light", type="plane", band=band)
        + section("monitor rt", type="transmission", count=7)
        + f"[material coat]\n{keys}\n"
    )


@pytest.fixture
def coated(fdtd, tmp_path):
    """Runs a film of a file's material."""

    def run(text, *flags, name="data.csv", keys="", status=0, **scene):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return fdtd(film(f"file = {name}\n{keys}", **scene), *flags, status=status)

    return run


def assert_film(run, epsilon, within=0.003):
    table = run.table("rt")
    r, t = exact.layers_power(table["frequency_hz"], [(epsilon(table["frequency_hz"]), THICKNESS)])
    assert table["r"] == pytest.approx(r, abs=within)
    assert table["t"] == pytest.approx(t, abs=within)


def fitted_epsilon(run, frequency):
    fit = run.summary["fits"][0]
    epsilon = exact.lossy_epsilon(frequency, fit["epsilon"], fit["conductivity"])
    for ((kind, values),) in (pole.items() for pole in fit["poles"]):
        if kind == "drude":
            epsilon += exact.drude_epsilon(frequency, *values, 0)
        elif kind == "lorentz":
            epsilon += lorentz(frequency, *values)
        else:
            epsilon += values[0] / (1 - 2j * np.pi * frequency * values[1])
    return epsilon


@pytest.mark.parametrize(
    "epsilon, step, poles, start, volume",
    [(metal, 10, 2, 0, False), (dye, 1, 1, 1.3e-9, False), (conducting_oxide, 25, 1, -2e-9, True)],
)
def test_a_table_gives_its_film_with_the_fewest_poles(coated, epsilon, step, poles, start, volume):
    nanometres = np.arange(400, 1001, step)
    run = coated(table_of(index_of(epsilon, nanometres), nanometres), start=start, volume=volume)
    assert_film(run, epsilon)
    assert len(run.summary["fits"][0]["poles"]) == poles
    assert "warning" not in run.stderr
    assert Image.open(run.folder / "coat_fit.png").size == (1600, 900)


@pytest.mark.parametrize("noise, digits", [(0, 2), (0.02, 4)])
def test_rounding_and_noise_cost_no_poles(coated, noise, digits):
    nanometres = np.arange(400, 1001, 3)
    scatter = np.random.default_rng(1).normal(0, noise, (2, len(nanometres)))
    index = index_of(metal, nanometres) + scatter[0] + 1j * scatter[1]
    run = coated(table_of(index, nanometres, digits))
    assert len(run.summary["fits"][0]["poles"]) <= 2
    assert "warning" not in run.stderr
    assert_film(run, metal, within=0.006)


def test_loss_without_its_dispersion_is_warned_of(coated):
    nanometres = np.arange(400, 1001, 15)
    index = 1.5 + 0.3j * np.exp(-(((nanometres - 650) / 40) ** 2))
    run = coated(table_of(index, nanometres), "--check")
    warning = next(line for line in run.stderr.splitlines() if "warning" in line)
    assert "Kramers-Kronig" in warning and " nm to " in warning and "% in ε" in warning
    assert (run.folder / "coat_fit.png").exists()


INDEX = index_of(metal)
N, K, EPSILON = INDEX.real, INDEX.imag, INDEX**2
MICRONS, VOLTS = NANOMETRES / 1000, 1239.84198 / NANOMETRES
FORMS = {
    "database": ("wl,n\n" + rows(MICRONS, N) + "\nwl,k\n" + rows(MICRONS, K), ""),
    "falling": (
        "Run 2, 25 °C\n\nk\tn\tλ [nm]\n" + rows(*np.flip([NANOMETRES, N, K]), separator="\t"),
        "",
    ),
    "commas": ("Energie (eV);n;k\n" + rows(VOLTS, N, K, separator=";").replace(".", ","), ""),
    "woollam": ("Film\neV\nE1E2\n" + rows(VOLTS, EPSILON.real, EPSILON.imag, separator="\t"), ""),
    "primes": ("f (THz),ε',ε''\n" + rows(299792.458 / NANOMETRES, EPSILON.real, EPSILON.imag), ""),
    "blanks": ("# Wavenumber (cm-1)  n  k\n" + rows(1e7 / NANOMETRES, N, K, separator="  "), ""),
    "parts": (
        "wavelength(microns), Re(index)\n" + rows(MICRONS, N)
        + "wavelength(microns), Im(index)\n" + rows(MICRONS, K),
        "",
    ),
    "bare": (rows(NANOMETRES, N, K, separator=" "), "unit = nm"),
    "negative": ("nm,n,k\n" + rows(NANOMETRES, N, -K), ""),
    "yaml": (
        "DATA:\n  - type: tabulated nk\n    data: |\n"
        + "".join(f"        {row}" for row in rows(MICRONS, N, K, separator=" ").splitlines(True)),
        "",
    ),
}  # fmt: skip
ONE_STEP = "--set=run.steps=1", "--set=monitor.rt.count=1"


@pytest.mark.parametrize("form", FORMS)
def test_files_are_read_as_they_are_saved(coated, form):
    text, keys = FORMS[form]
    run = coated(text, *ONE_STEP, name="data.yml" if form == "yaml" else "data.txt", keys=keys)
    frequencies = exact.C0 / np.array([460e-9, 600e-9, 880e-9])
    assert fitted_epsilon(run, frequencies) == pytest.approx(metal(frequencies), rel=0.002)
    assert ("its sign is changed" in run.stderr) == (form == "negative")
    assert ("taken as n and k" in run.stderr) == (form == "bare")


# Each n is that of the formula at 0.5 µm.
@pytest.mark.parametrize(
    "number, coefficients, index",
    [
        (1, "0.2 1 0.1", (1.2 + 0.25 / 0.24) ** 0.5),
        (2, "0.2 1 0.01", (1.2 + 0.25 / 0.24) ** 0.5),
        (3, "2 0.01 -2 -0.01 2", 2.0375**0.5),
        (4, "2 0.02 0 0.1 2 0 0 0 1 -0.01 2", (1.9975 + 0.02 / 0.24) ** 0.5),
        (5, "1.5 0.004 -2", 1.516),
        (6, "0.1 40 104", 1.5),
        (7, "1.5 0.00444 0 -0.004", 1.519),
        (8, "0.1 0.192 0.01", (1.6 / 0.7) ** 0.5),
        (9, "2 0.024 0.01 0.1 -1.5 96", 2.102**0.5),
    ],
)
def test_each_formula_gives_its_index(coated, number, coefficients, index):
    entry = f"type: formula {number}, wavelength_range: 0.3 2, coefficients: {coefficients}"
    run = coated(f"DATA: [{{{entry}}}]", *ONE_STEP, name="data.yml", band="480, 520 nm")
    assert fitted_epsilon(run, exact.C0 / 500e-9) == pytest.approx(index**2, rel=2e-4)


@pytest.mark.parametrize(
    "text, message",
    [
        ("400,2\n1000,2\n", "gives no unit"),
        ("nm,n,k\n400,1,0.5\n900,1,-0.5\n", "one of them is gain"),
        ("nm,n,k\n400,1,0\n500,NaN,0\n900,1,0\n", "line 3: 'NaN' in column 2"),
        ("nm,n_o,n_e\n400,2,2.1\n900,2,2.1\n", "columns 2 and 3 hold the same quantity"),
        ("nm,n\n400,2\n900,2\nnm,n\n500,3\n800,3\n", "second set of data"),
        ("Wavelength (nm),Psi,Delta\n400,30,80\n900,20,90\n", "names neither n nor ε"),
        ("um,n\n400,2\n1000,2\n", "cover 400 µm to 1 mm, but the run is at 450 nm"),
    ],
)
def test_a_faulty_file_is_explained(coated, text, message):
    assert message in coated(text, "--check", status=2).stderr


def test_a_band_beyond_the_data_is_warned_of(coated):
    stderr = coated(table_of(INDEX), "--check", band="500, 1300 nm").stderr
    assert "cover 400 nm to 1 µm, but the sources and monitors span 500 nm to 1.3 µm" in stderr


@pytest.mark.parametrize("n, k", [(2, 0.3), (0.18, 3.4), (2.5, 2.6), (0.7, 0.1)])
def test_a_complex_index_is_exact_at_its_wavelength(fdtd, n, k):
    scene = film(f"index = {n}\nextinction = {k}\nat = 600 nm", start=1e-9)
    run = fdtd(scene.replace("count = 7", "wavelength = 600 nm"))
    assert_film(run, lambda f: (n + 1j * k) ** 2)
    assert f"'coat' has n + ik = {n} + {k}i at 600 nm, as a " in run.stderr


def test_a_band_edge_does_not_pull_the_index_off(coated):
    """The loss ends sharply, and ε′ follows from it by the Kramers-Kronig integral."""
    nanometres = np.arange(450, 901, 18)
    lines = np.linspace(4.6e14, 9e14, 4000)[:, None]
    frequency = exact.C0 / nanometres * 1e9
    strengths = np.tanh((lines - 4.6e14) / 6e13) ** 2 / len(lines)
    epsilon = 3 + lorentz(frequency, strengths, lines, 5e11).sum(axis=0)
    epsilon = epsilon.real + 1j * epsilon.imag * (frequency > 4.6e14)
    run = coated(table_of(np.sqrt(epsilon), nanometres), *ONE_STEP)
    assert fitted_epsilon(run, frequency) == pytest.approx(epsilon, rel=0.06)
    assert "the fit of 'coat' is poor" in run.stderr
