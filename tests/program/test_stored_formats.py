"""The stored samples of each format version still resume, and damaged or later files are named."""

import re
import shutil

import h5py
import numpy as np
import pytest
from conftest import ROOT
from small_runs import PULSE, arrays, steps

SAMPLES = ROOT / "tests" / "samples"
SWEEP = [SAMPLES / "sweep.ini", "--converge", "--set=run.checkpoint=1h"]


@pytest.fixture
def precision(fdtd):
    return fdtd(PULSE, steps(1)).summary["precision"]


def assert_close(found, wanted):
    """Another maths library may round the materials and the signals differently."""
    assert found.keys() == wanted.keys()
    for name, values in wanted.items():
        np.testing.assert_allclose(
            found[name], values, atol=1e-4 * np.abs(values).max(), err_msg=name
        )


@pytest.mark.parametrize("version", [1])
def test_a_stored_sweep_keeps_its_finished_runs(fdtd, tmp_path, precision, version):
    stored = SAMPLES / f"version_{version}" / precision
    shutil.copy(stored / "checkpoint.sweep", tmp_path)
    flags = [*SWEEP, "--resume"]
    first = fdtd(*flags, "--set=sweep.values=15 mm", folder=tmp_path)
    assert "has 1 of the 1 runs" in first.stderr and "the run was too short" in first.stderr
    whole = fdtd(*flags, folder=tmp_path)
    assert "has 2 of the 3 runs" in whole.stderr and "damaged" not in whole.stderr
    assert ("of release 1" in whole.stderr) == (version == 1)
    found = arrays(tmp_path / "results.h5")
    for name, values in arrays(stored / "results.h5").items():
        rows = len(values) if name.startswith("monitors") else 2
        np.testing.assert_array_equal(found[name][:rows], values[:rows], name)
    journal = (tmp_path / "checkpoint.sweep").read_bytes()
    assert "has 3 of the 3 runs" in fdtd(*flags, folder=tmp_path).stderr
    assert (tmp_path / "checkpoint.sweep").read_bytes() == journal


@pytest.mark.parametrize("version", [1])
def test_a_damaged_record_costs_only_its_own_run(fdtd, tmp_path, precision, version):
    journal = bytearray(
        (SAMPLES / f"version_{version}" / precision / "checkpoint.sweep").read_bytes()
    )
    journal[len(journal) // 4] ^= 1
    (tmp_path / "checkpoint.sweep").write_bytes(journal)
    said = fdtd(*SWEEP, "--resume", folder=tmp_path).stderr
    assert "has 1 damaged or incomplete record" in said and "has 1 of the 3 runs" in said


def test_a_sweep_of_a_later_format_is_refused_and_left_alone(fdtd):
    path = fdtd(*SWEEP).folder / "checkpoint.sweep"
    later = path.read_bytes().replace(b"format_version=2 release", b"format_version=3 anything")
    path.write_bytes(later)
    said = fdtd(*SWEEP, "--resume", folder=path.parent, status=2).stderr
    assert "checkpoint.sweep: error: the checkpoint has format version 3" in said
    assert path.read_bytes() == later


def test_a_record_of_a_sweep_is_an_hdf5_file(fdtd, tmp_path):
    run = fdtd(*SWEEP, "--threads=1")
    journal = (run.folder / "checkpoint.sweep").read_bytes()
    label = re.match(rb"\nfdtd sweep record: .* bytes=(\d+) .*\n", journal)
    (tmp_path / "record.h5").write_bytes(journal[label.end() :][: int(label[1])])
    with h5py.File(tmp_path / "record.h5") as record:
        assert record["run"]["steps"] == 100 and record["0/columns"]["name"][0] == b"time_s"
        np.testing.assert_array_equal(
            record["0/values"][0], arrays(run.folder / "results.h5")["monitors/trace/time_s"][:100]
        )
