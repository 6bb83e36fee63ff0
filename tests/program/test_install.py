"""Installing, the packages, and the embedding examples against a staged install."""

import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PREFIX = "opt/fdtd"


def call(*command, cwd=None, **variables):
    environment = {**os.environ, "MAKEFLAGS": "", **{k: str(v) for k, v in variables.items()}}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def make(program):
    """Runs make on what is built already, whatever options it was built with."""
    if "-fsanitize" in (program.parent / "options").read_text():
        pytest.skip("a library with sanitizers cannot be loaded into an ordinary program")
    return lambda *goals: call("make", "-o", "all", f"BUILD={program.parent}", *goals, cwd=ROOT)


@pytest.fixture(scope="module")
def installed(make, tmp_path_factory):
    stage = tmp_path_factory.mktemp("stage")
    make("install", f"DESTDIR={stage}", f"PREFIX=/{PREFIX}")
    return stage / PREFIX


def test_uninstall_removes_what_install_put_and_nothing_else(make, tmp_path):
    stage = tmp_path / "a stage"
    make("install", f"DESTDIR={stage}")
    assert "prefix=/usr/local\n" in (stage / "usr/local/lib/pkgconfig/fdtd.pc").read_text()
    own = stage / "usr/local/share/fdtd/examples/mine.ini"
    own.touch()
    make("uninstall", f"DESTDIR={stage}")
    assert [path for path in stage.rglob("*") if not path.is_dir()] == [own]


@pytest.mark.parametrize("library, table", [("libfdtd.a", "-g"), ("libfdtd.so", "-D")])
def test_libraries_export_the_headers_functions_alone(installed, library, table):
    declared = set(re.findall(r"\b(fdtd_\w+)\(", (installed / "include/fdtd.h").read_text()))
    symbols = call("nm", table, "--defined-only", installed / "lib" / library)
    assert set(re.findall(r"^\w+ \w (\S+)$", symbols, re.M)) == declared


@pytest.mark.parametrize("static", [False, True])
def test_c_example_gives_the_films_transmission(installed, tmp_path, static):
    options = ["--define-prefix", "--cflags", "--libs"] + ["--static"] * static
    flags = call("pkg-config", *options, "fdtd", PKG_CONFIG_PATH=installed / "lib/pkgconfig")
    flags = re.sub(r"-lfdtd\b", "-l:libfdtd.a", flags) if static else flags
    source = installed / "share/fdtd/embedding/embed.c"
    call("cc", "-std=c99", "-Wall", "-Werror", source, *shlex.split(flags), cwd=tmp_path)
    printed = call(tmp_path / "a.out", LD_LIBRARY_PATH="" if static else installed / "lib")
    terahertz, t = np.array(re.findall(r"(\S+) THz  t = (\S+)", printed), dtype=float).T
    n = 3.48
    phase = 2 * np.pi * n * 220e-9 * terahertz * 1e12 / 299792458
    assert len(t) == 8
    assert t == pytest.approx(1 / (1 + ((n - 1 / n) / 2 * np.sin(phase)) ** 2), abs=0.01)


def test_man_page_has_every_flag(installed):
    page = (installed / "share/man/man1/fdtd.1").read_text().replace("\\-", "-")
    flags = re.findall(r"^ +(?:-\w, )?(--\w+)", call(installed / "bin/fdtd", "--help"), re.M)
    assert set(re.findall(r"^\.TP\n.*?(--\w+)", page, re.M)) == set(flags)


@pytest.mark.parametrize(
    "previous, word, offered",
    [
        ("fdtd", "--exa", {"--example", "--examples"}),
        ("--example", "puls", {"pulse"}),
        ("--kernels", "", {"tuned", "plain"}),
        ("fdtd", "my", {"my scene.ini", "my folder"}),
    ],
)
def test_completion(installed, tmp_path, previous, word, offered):
    (tmp_path / "my scene.ini").touch()
    (tmp_path / "my notes.txt").touch()
    (tmp_path / "my folder").mkdir()
    script = 'source "$0"; _fdtd "$@"; printf "%s\\n" "${COMPREPLY[@]}"'
    completion = installed / "share/bash-completion/completions/fdtd"
    printed = call(
        "bash", "-c", script, completion, installed / "bin/fdtd", word, previous, cwd=tmp_path
    )
    assert set(printed.splitlines()) == offered


def test_debian_package_names_its_libraries_and_runs_an_example(
    make, program, tmp_path, monkeypatch
):
    monkeypatch.setenv("DPKG_DEB_COMPRESSOR_LEVEL", "1")
    make("deb")
    version = call(program, "--version").split()[1]
    (package,) = program.parent.glob(f"fdtd_{version}_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6 (>=", "libcairo2", "libgomp1", "libmuparser"))
    assert "ffmpeg" in call("dpkg-deb", "--field", package, "Recommends")
    call("dpkg-deb", "--extract", package, tmp_path)
    example = "usr/share/fdtd/examples/antireflection_coating.ini"
    call("usr/bin/fdtd", example, "--headless", "--frames", "0", "-o", "out", cwd=tmp_path)
    assert (tmp_path / "out/summary.json").exists()


def test_tarball_holds_all_that_make_needs(make, program, tmp_path):
    make("dist")
    name = "fdtd-" + call(program, "--version").split()[1]
    with tarfile.open(program.parent / f"{name}.tar.gz") as tarball:
        assert not [path for path in tarball.getnames() if re.search(r"/(build|\.git)/", path)]
    call("tar", "-xf", program.parent / f"{name}.tar.gz", cwd=tmp_path)
    planned = call("make", "--dry-run", "install", "test", "CUDA=0", cwd=tmp_path / name)
    assert "src/viewer/editor.c" in planned and "configs/wave.ini" in planned
    planned = call("make", "--dry-run", "SDL=0", "CUDA=0", cwd=tmp_path / name)
    assert "src/viewer/absent.c" in planned and "SDL" not in planned
