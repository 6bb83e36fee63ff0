"""The stored samples of each format version still resume, and damaged or later files are named.

All samples were run by the methods of release 1, which do not change.
"""

import re
import shutil

import h5py
import numpy as np
import pytest
from conftest import ROOT
from small_runs import PULSE, arrays, frames, steps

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


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_3d_checkpoint_resumes(fdtd, tmp_path, precision, version):
    shutil.copy(SAMPLES / f"version_{version}" / precision / "checkpoint.h5", tmp_path)
    scene = SAMPLES / "solid.ini"
    # With no steps left to take, the results are those of the stored window.
    first = fdtd(scene, steps(360), "--set=run.release=1", own_frames=True)
    fdtd(scene, steps(360), "--resume", folder=tmp_path, own_frames=True)
    stored, wanted = (arrays(folder / "results.h5") for folder in (tmp_path, first.folder))
    assert_close({"ez": stored["monitors/map/ez"]}, {"ez": wanted["monitors/map/ez"]})

    shutil.copy(SAMPLES / f"version_{version}" / precision / "checkpoint.h5", tmp_path)
    whole = fdtd(scene, "--set=run.release=1", own_frames=True)
    resumed = fdtd(scene, "--resume", folder=tmp_path, own_frames=True)
    assert "of release 1" in resumed.stderr
    assert np.abs(frames(tmp_path) - frames(whole.folder)).max() <= 4
    assert_close(arrays(tmp_path / "results.h5"), arrays(whole.folder / "results.h5"))
    with h5py.File(tmp_path / "checkpoint.h5") as file:
        assert (file.attrs["format_version"], file.attrs["release"]) == (2, 1)


@pytest.mark.parametrize("array", ["progress", "flux_dual_z", "psi_y_first", "poles", "kept_sums"])
def test_damage_to_a_checkpoint_of_release_1_is_named(fdtd, tmp_path, precision, array):
    path = SAMPLES / "version_1" / precision / "checkpoint.h5"
    stored = bytearray(path.read_bytes())
    with h5py.File(path) as file:
        stored[file["state"][array].id.get_offset() + 100] ^= 1
    (tmp_path / "checkpoint.h5").write_bytes(stored)
    run = fdtd(SAMPLES / "solid.ini", "--resume", folder=tmp_path, own_frames=True, status=2)
    assert "checkpoint.h5: error: the checkpoint is damaged" in run.stderr


def test_a_checkpoint_holds_typed_arrays_in_global_indices(fdtd, precision):
    flags = "--set=output.snapshots=1", "--set=shape.ball.radius=130 nm"
    folder = fdtd(SAMPLES / "solid.ini", steps(30), *flags).folder
    with h5py.File(folder / "checkpoint.h5") as file:
        assert file["field/ez"].shape == (11, 10, 13)
        assert file["field/ez"].dtype == {"single": "f4", "double": "f8"}[precision]
        assert "psi/y_low" not in file and file["psi/x_low/ez"].shape[:2] == (11, 10)
        high = file["psi/x_high/ez"]
        assert high.attrs["first_x"] + high.shape[2] == 13
        *_, lengths, poles = file["poles/ez/sites"][()].T
        assert len(file["poles/ez/q1"]) == lengths[poles > 1].sum() > 0
        *_, values = file["coupled/sites"][()].T
        assert len(file["coupled/state"]) == values.sum() > 0
        # The stored field is the snapshot times one factor.
        ratios = file["field/ez"][2, 1:7, 2:11] / file["snapshots/ez"][0, 0, 1:7]
        np.testing.assert_allclose(ratios, ratios[0, 0], rtol=1e-5)


def test_a_state_of_many_slabs_goes_on_bit_for_bit(fdtd):
    scene = """
        [domain]\nsize = 1200, 500 nm\ncell = 1 nm\npml_cells = 4
        [material metal]\nlorentz = 2, 400 THz, 20 THz
        [shape film]\ntype = box\nsize = 1190, 490 nm\nmaterial = metal
        [source s]\ntype = line\nfrom = -590, -245 nm\nto = 590, 245 nm\nfrequency = 100 nm
        [run]\ncheckpoint = 1 h
        """
    folder = fdtd(scene, steps(12)).folder
    with h5py.File(folder / "checkpoint.h5") as file:
        assert all(file[name].id.get_num_chunks() > 1 for name in ("field/ez", "poles/ez/p0"))
    fdtd(scene, steps(24), "--resume", folder=folder)
    found = arrays(folder / "checkpoint.h5")
    for name, values in arrays(fdtd(scene, steps(24)).folder / "checkpoint.h5").items():
        assert values.any() and (found[name] == values).all(), name


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_sweep_keeps_its_finished_runs(fdtd, tmp_path, precision, version):
    stored = SAMPLES / f"version_{version}" / precision
    shutil.copy(stored / "checkpoint.sweep", tmp_path)
    flags = [*SWEEP, "--resume"]
    first = fdtd(*flags, "--set=sweep.values=15 mm", folder=tmp_path)
    assert "has 1 of the 1 runs" in first.stderr and "the run was too short" in first.stderr
    whole = fdtd(*flags, folder=tmp_path)
    assert "has 2 of the 3 runs" in whole.stderr and "damaged" not in whole.stderr
    assert "of release 1" in whole.stderr
    found = arrays(tmp_path / "results.h5")
    for name, values in arrays(stored / "results.h5").items():
        rows = len(values) if name.startswith("monitors") else 2
        np.testing.assert_array_equal(found[name][:rows], values[:rows], name)
    journal = (tmp_path / "checkpoint.sweep").read_bytes()
    assert "has 3 of the 3 runs" in fdtd(*flags, folder=tmp_path).stderr
    assert (tmp_path / "checkpoint.sweep").read_bytes() == journal


@pytest.mark.parametrize("version", [1, 2])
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
