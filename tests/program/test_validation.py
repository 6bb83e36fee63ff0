"""The quick cases of docs/validation.md, and the verdict of `make validate`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from validation.cases import CASES, failures, read_result


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.quick])
def test_a_case_stays_within_its_bounds(fdtd, name):
    case = CASES[name]
    table = read_result(fdtd(case.path, *case.flags).folder)
    assert not failures(name, table)
    assert all(table.get("reliable", []))


def test_the_command_fails_past_a_bound(program):
    done = subprocess.run(
        [sys.executable, "-m", "validation", program, "slab"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"FDTD_FLAGS": "--set=material.slab.index=3.55"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "slab: the error in R and T is" in done.stderr
