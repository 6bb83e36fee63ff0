"""Results as arrays, as xarray's and scikit-rf's objects, and from saved folders."""

import shutil
from pathlib import Path

import h5py
import libfdtd as fd
import numpy as np
import pytest
import skrf
from run_scenes import JUNCTION, ROD, SLAB, saved, swept
from scipy.optimize import brentq

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def slab_index(width, wavelength, mode, n=2):
    def mismatch(index):
        inside, outside = np.sqrt(n**2 - index**2), np.sqrt(index**2 - 1)
        return np.pi * width / wavelength * inside - np.arctan2(outside, inside) - mode * np.pi / 2

    return brentq(mismatch, 1, n) if mismatch(1) > 0 else np.nan


def test_an_array_drops_its_coordinates_when_they_may_no_longer_hold():
    x = fd.Array([1.0, 2.0], ["x_m"], unit="m")
    array = fd.Array([3.0, 4.0], ["x_m"], {"x_m": x}, "W")
    assert [type(derived) for derived in (array[::-1], 2 * array, abs(array))] == [np.ndarray] * 3
    assert isinstance(array.max(), float) and array.reshape(2, 1).coords == {}


def test_the_network_has_the_engineers_sign_and_each_ports_impedance(tmp_path):
    results = fd.run(saved(tmp_path, JUNCTION), output=tmp_path / "out")
    network = results.to_network()
    assert network == skrf.Network(tmp_path / "out/ports.s2p")
    assert network.z0[0] == pytest.approx([50, 150]) and network.port_names == ["a", "b"]
    load = 1 / (1 / 150 + 2j * np.pi * network.f * 1e-12)
    assert network.s[:, 0, 0] == pytest.approx((load - 50) / (load + 50), abs=0.02)
    assert results["ports"]["s21"] == pytest.approx(network.s[:, 1, 0].conj(), abs=1e-10)


def test_each_run_of_a_sweep_has_its_network_and_warns_of_zeros(tmp_path):
    text = "[params]\ns = 50 ohm\n" + JUNCTION.replace("150 ohm", "s") + "excite = a\n"
    results = fd.run(saved(tmp_path, swept(text, "s", "25, 100 ohm")))
    assert results["a"]["s"].dims == ("params.s", "frequency_hz")
    with pytest.raises(fd.InputError, match=r"runs\[k\]"):
        results.to_network()
    with pytest.warns(fd.FdtdWarning, match="not excited"):
        assert [run.to_network().z0[0, 1] for run in results.runs] == [25, 100]


def test_a_sweep_of_modes_has_nan_where_one_is_cut_off(tmp_path):
    with pytest.warns(fd.FdtdWarning, match="only 1 of 2"):
        results = fd.run(saved(tmp_path, swept(SLAB, "width", "0.28, 0.8 um")))
    assert results["guide"]["n_eff"].dims == ("width", "row")
    guide = results["guide"].to_xarray()
    assert guide.ez.dims == ("width", "frequency_hz", "mode", "y_m", "x_m")
    exact = np.vectorize(slab_index)(*np.ix_(guide.width, guide.wavelength_m, guide["mode"]))
    assert np.isnan(exact).sum() == 2
    assert guide.n_eff.values == pytest.approx(exact, abs=0.005, nan_ok=True)
    middle = abs(guide.ez.sel(y_m=0, method="nearest")[1, 0]) / abs(guide.ez[1, 0]).max()
    assert middle[1].item() < 1e-3 < 0.5 < middle[0].item()


def test_runs_of_different_sizes_keep_their_own_coordinates(tmp_path):
    results = fd.run(saved(tmp_path, swept(ROD, "side", "1, 0.8, 1 m")))
    alone = fd.run(saved(tmp_path, ROD), params={"side": 0.8})
    assert results.runs[1].to_xarray().identical(alone.to_xarray())
    ez = results["map"].to_xarray().ez
    assert ez.dims == ("side", "frequency_hz", "y", "x_m") and ez.y_m.dims == ("side", "y")
    assert np.array_equal(ez[1].dropna("y"), alone["map"]["ez"])
    assert np.array_equal(ez.y_m[1].dropna("y"), alone["map"]["y_m"])
    assert np.array_equal(results["p"]["ez"][0], results["p"]["ez"][2], equal_nan=True)


def test_release_1s_files_open():
    results = fd.open_results(SAMPLES)
    with h5py.File(SAMPLES / "results.h5") as file:
        assert np.array_equal(results["map"]["ez"], file["monitors/map/ez"])
        assert np.array_equal(results["p"]["ez"].coords["time_s"], file["monitors/p/time_s"])
        assert results.summary["steps"] == file.attrs["steps"]
    with pytest.warns(fd.FdtdWarning, match="unfinished"):
        sweep = fd.open_results(SAMPLES / "version_1/single")
    assert sweep["out"]["power_error"].coords["r"] == pytest.approx([0.01, 0.015])
    with pytest.raises(KeyError, match="map, out, trace"):
        sweep["mpa"]


def test_other_files_are_refused(tmp_path):
    later = shutil.copy(SAMPLES / "results.h5", tmp_path / "later.h5")
    with h5py.File(later, "r+") as file:
        file.attrs["format_version"] = 2
    for path, words in [
        (tmp_path, "there is no .*results.h5"),
        (SAMPLES / "sample.ini", "cannot read"),
        (SAMPLES / "checkpoint.h5", "holds no results"),
        (later, "format version 2"),
    ]:
        with pytest.raises(fd.InputError, match=words):
            fd.open_results(path)
