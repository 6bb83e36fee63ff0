"""The installed wheel. `make test-python` runs these; on the source tree they are skipped."""

import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import libfdtd
import pytest

LIB = Path(libfdtd.__file__).parent / "lib"
SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z)\.so")

pytestmark = pytest.mark.skipif((LIB / "fdtd").is_symlink(), reason="needs an installed wheel")


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("binary", ["fdtd", "libfdtd.so.0"])
def test_it_carries_all_but_the_c_and_cxx_runtimes_and_zlib(binary):
    found = dict(re.findall(r"(\S+) => (\S+)", output("ldd", LIB / binary)))
    outside = [name for name, path in found.items() if "libfdtd.libs" not in path]
    assert "libc.so.6" in outside
    assert [name for name in outside if not SYSTEM.match(name)] == []


def test_it_carries_the_notices_of_its_libraries():
    notices = " ".join(path.name for path in (LIB / "licenses").iterdir())
    assert all(name in notices for name in ("cairo", "hdf5", "gomp", "assimp", "dejavu"))


def test_the_command_has_the_packages_version():
    assert output(Path(sys.executable).with_name("fdtd"), "--version").split()[1] == version(
        "libfdtd"
    )


@pytest.mark.parametrize("order", ["libfdtd, h5py, scipy.linalg", "h5py, scipy.linalg, libfdtd"])
def test_its_hdf5_and_lapack_work_beside_those_of_other_packages(order, tmp_path):
    script = f"""if True:
        import {order}
        with h5py.File(r"{tmp_path}/block.h5", "w") as file:
            file["data"] = 4 * scipy.linalg.inv([[1.0, 0], [0, 1]]) @ [[1, 1], [1, 1]]
        fd, um = libfdtd, libfdtd.um
        print(fd.Scene(
            fd.Domain(size=(2, 5) * um, cell=0.02 * um),
            fd.Voxels("guide", file=r"{tmp_path}/block.h5", size=(9, 0.5) * um),
            fd.ModesMonitor("m", from_=(0, -2) * um, to=(0, 2) * um, wavelength=1.5 * um),
        ).run()["m"]["n_eff"].item())
    """
    # The root of tan(κ d / 2) = γ / κ for a slab with n = 2.
    assert float(output(sys.executable, "-c", script)) == pytest.approx(1.7614, abs=2e-3)
