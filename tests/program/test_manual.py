"""The scenarios in the manual, and those built into the program."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = ROOT / "configs"


def whole_scenarios(page):
    """An `ini` block without a [domain] is a fragment."""
    blocks = re.findall(r"^```ini\n(.*?)^```", page.read_text(), re.M | re.S)
    return [block for block in blocks if "[domain]" in block]


@pytest.mark.parametrize(
    "scenario",
    [
        pytest.param(scenario, id=f"{page.stem}-{number}")
        for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
        for number, scenario in enumerate(whole_scenarios(page), 1)
    ],
)
def test_scenario_passes_its_checks_and_steps(fdtd, tmp_path, scenario):
    for name in re.findall(r"^file *= *(\S+)", scenario, re.M):
        shutil.copy(CONFIGS / name, tmp_path)
    assert "warning:" not in fdtd(scenario, "--check").stderr
    assert (fdtd(scenario, "--set", "run.steps=20").folder / "summary.json").exists()


def test_tutorial_ends_with_the_films_spectrum(fdtd):
    page = ROOT / "docs/tutorial.md"
    run = fdtd(whole_scenarios(page)[-1])
    table, n = run.table("spectrum"), 3.5
    phase = 2 * np.pi * n * 440e-9 / table["wavelength_m"]
    assert table["t"] == pytest.approx(1 / (1 + ((n - 1 / n) / 2 * np.sin(phase)) ** 2), abs=0.006)
    assert "warning" not in run.stderr


def call(program, *arguments, cwd=None):
    return subprocess.run([program, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")


def test_examples_are_listed_with_a_sentence_each(program):
    lines = [line.split(maxsplit=1) for line in call(program, "--examples").stdout.splitlines()]
    assert {name for name, _ in lines} == {path.stem for path in CONFIGS.glob("*.ini")}
    assert all(re.fullmatch(r"[^;].{10,}[.?]", sentence) for _, sentence in lines)


def test_examples_come_with_the_files_that_they_read(program, tmp_path):
    for path in CONFIGS.glob("*.ini"):
        text = call(program, "--example", path.stem, cwd=tmp_path).stdout
        assert text == path.read_text()
        for name in re.findall(r"^file *= *(\S+)", text, re.M):
            assert (tmp_path / name).read_bytes() == (CONFIGS / name).read_bytes()


def test_example_replaces_no_file(program, tmp_path):
    call(program, "--example", "wifi_coverage", cwd=tmp_path)
    (image,) = tmp_path.iterdir()
    image.write_text("mine")
    assert "left as it is" in call(program, "--example", "wifi_coverage", cwd=tmp_path).stderr
    assert image.read_text() == "mine"


def test_unknown_example_is_refused(program):
    done = call(program, "--example", "nothing")
    assert (done.returncode, done.stdout) == (2, "") and "--examples lists" in done.stderr
