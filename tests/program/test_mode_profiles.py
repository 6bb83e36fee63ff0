"""The profiles and volumes of a resonance monitor's modes against closed forms."""

import exact
import numpy as np
import pytest
from scenes import section
from small_runs import arrays, contents, steps


def cavity(size, source, probe, band="0.5, 2.2 GHz", time="60 ns", **domain):
    text = section("domain", **{"size": size, "cell": "10 mm", "boundary": "pec", **domain})
    text += section("source kick", type="point", position=source, band=band)
    text += section("run", time=time) if time else ""
    return text + section("monitor modes", type="resonance", position=probe, profiles="on")


def box(**keys):
    return cavity("240, 180 mm", "73, 47 mm", "-91, -62 mm", **keys)


def profiles(run):
    found = arrays(run.folder / "results.h5")
    return {name.split("/")[-1]: found[name] for name in found if name.startswith("monitors/modes")}


def test_a_box_has_sines_that_fill_a_quarter_of_it(fdtd):
    run = fdtd(box())
    modes = profiles(run)
    assert list(run.table("modes"))[-3:] == ["error", "volume", "profile_error"]
    x, y = modes["x_m"] / 0.24 + 0.5, modes["y_m"][:, None] / 0.18 + 0.5
    orders = [(1, 1), (2, 1), (1, 2), (3, 1), (2, 2)]
    assert len(modes["ez"]) == len(orders) and "warning" not in run.stderr
    for ez, hy, hertz, (m, n) in zip(modes["ez"], modes["hy"], modes["frequency_hz"], orders):
        wanted = np.sin(m * np.pi * x) * np.sin(n * np.pi * y)
        sign = np.sign(np.sum(ez.real * wanted))
        assert abs(sign * ez - wanted / abs(wanted).max()).max() < 0.003
        slope = m * np.pi / 0.24 * np.cos(m * np.pi * x) * np.sin(n * np.pi * y)
        assert (
            abs(sign * hy * 2 * np.pi * hertz * exact.MU0 - 1j * slope).max() < 0.05 * slope.max()
        )
    assert modes["volume"] == pytest.approx(0.24 * 0.18 / 4, rel=0.035)
    assert modes["volume"][:2] == pytest.approx(0.24 * 0.18 / 4, rel=1e-3)


@pytest.mark.parametrize("grid", ["uniform", "graded"])
def test_modes_along_one_axis_fill_half_of_a_box_in_te(fdtd, grid):
    refine = section("refine near", from_="0, 0 mm", to="20, 20 mm", cell="5 mm")
    modes = profiles(fdtd(box(polarization="te", grid=grid) + refine * (grid == "graded")))
    assert abs(modes["hz"][0].real).max() == pytest.approx(1 / exact.ETA0, rel=0.02)
    assert modes["volume"][:2] == pytest.approx(0.24 * 0.18 / 2, rel=0.01)


def test_a_volume_has_a_quarter_of_abc(fdtd):
    scene = cavity(
        "200, 160, 120 mm", "33, 27, 0 mm", "-41, -32, 0 mm", "1, 2 GHz", symmetry="auto"
    )
    table = fdtd(scene).table("modes")
    assert table["volume"] == pytest.approx([0.2 * 0.16 * 0.12 / 4] * 2, rel=1e-3)


def slab_cavity(material, face):
    """Two walls 200 mm apart, with a material from the left one to a face."""
    keys = {"cell": "2 mm", "boundary_y": "periodic"}
    scene = cavity("200, 10 mm", "33, 0 mm", "-41, 0 mm", "0.4, 1.6 GHz", **keys)
    scene = scene.replace("point\nposition = 33, 0 mm", "line\nfrom = 33, -5 mm\nto = 33, 5 mm")
    scene += section(
        "shape slab", type="rectangle", from_="-1, -1 m", to=f"{face}, 1 m", material="m"
    )
    return scene + f"[material m]\n{material}\n"


@pytest.mark.parametrize("face", [0, 0.0107])
@pytest.mark.parametrize("plasma", [0, 1e9])
def test_the_energy_in_a_slab_counts_with_its_dispersion(fdtd, face, plasma):
    material = "epsilon = 3" + (f"\ndrude = {plasma} Hz, 0 Hz" if plasma else "")
    table = fdtd(slab_cavity(material, face)).table("modes")
    assert len(table["volume"]) >= 2
    x = (np.arange(4000) + 0.5) * 0.2 / 4000
    inside, length = x < 0.1 + face, 0.1 + face
    for hertz, volume in zip(table["frequency_hz"], table["volume"]):
        k, own = exact.wavenumber(hertz), exact.wavenumber(hertz, 3 - (plasma / hertz) ** 2)
        e, slope = np.sin(own * length), own * np.cos(own * length)
        outside = e * np.cos(k * (x - length)) + slope / k * np.sin(k * (x - length))
        density = abs(np.where(inside, np.sin(own * x), outside)) ** 2
        density *= np.where(inside, 3 + (plasma / hertz) ** 2, 1)
        assert volume == pytest.approx(0.2 * 0.01 * density.mean() / density.max(), rel=0.02)


def test_a_leaky_slab_has_its_quasinormal_modes(fdtd):
    """Within a Fabry-Perot slab the field is a cosine of a complex wave number."""
    scene = slab_cavity("epsilon = 36", 0.05).replace("-1, -1 m", "-0.05, -1 m")
    modes = profiles(fdtd(scene, "--set=domain.boundary=pml", "--set=domain.cell=1 mm"))
    inside = abs(modes["x_m"]) < 0.0501
    assert len(modes["q"]) >= 3
    for ez, hertz in zip(modes["ez"][:, 0, inside], modes["frequency_hz"]):
        order = round(hertz * 1.2 / exact.C0)
        k = (order * np.pi - 1j * np.log(7 / 5)) / 0.1
        wanted = np.cos(k * modes["x_m"][inside] + order * np.pi / 2)
        assert abs(ez - wanted * np.vdot(wanted, ez) / np.vdot(wanted, wanted)).max() < 0.02


def test_a_mode_that_the_monitor_misses_is_said_to_spoil_its_neighbour(fdtd):
    """On the line y = 0 it sees (3, 1), but not (2, 2) just above."""
    run = fdtd(box(), "--set=monitor.modes.position=-91, 0 mm")
    errors = run.table("modes")["profile_error"]
    assert errors[0] < 0.01 and errors[-1] > 0.03
    assert "not separated" in run.stderr and "not separated" in run.stdout


def test_parts_and_a_resumed_run_give_the_same_bits(fdtd):
    whole = contents(fdtd(box(time=0), steps(2500)).folder)
    assert contents(fdtd(box(time=0), steps(2500), "--parts=3").folder) == whole
    first = fdtd(box(time=0), steps(700), "--set=run.checkpoint=1 min")
    assert contents(fdtd(box(time=0), steps(2500), "--resume", folder=first.folder).folder) == whole


def test_a_sweep_keeps_each_runs_profiles(fdtd):
    scene = "[params]\nwidth = 240 mm\n[sweep]\nparameter = width\nvalues = 240, 120 mm\n"
    modes = arrays(
        fdtd(scene + cavity("width, 180 mm", "33, 47 mm", "-41, -62 mm")).folder / "results.h5"
    )
    assert modes["monitors/modes/000001/ez"].shape[1:] == (19, 13)
    assert modes["monitors/modes/volume"][5] == pytest.approx(0.12 * 0.18 / 4, rel=1e-3)


def test_its_keys_need_profiles(fdtd):
    assert (
        "add 'profiles = on'" in fdtd(box().replace("profiles = on", "count = 9"), status=2).stderr
    )
