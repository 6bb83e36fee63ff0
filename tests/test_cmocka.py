"""Runs the cmocka programs: the unit tests, and the conformance suite on each back end."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from conftest import TIMEOUT_SECONDS

TESTS = Path(__file__).resolve().parent
UNITS = sorted(source.stem for source in TESTS.glob("unit/test_*.c"))
BACK_ENDS = ["cpu", "emulated-cuda", pytest.param("gpu", marks=pytest.mark.gpu)]


def count_outcomes(tap):
    results = re.findall(r"^(?:not )?ok \d+.*", tap, re.MULTILINE)
    return Counter(
        "skipped" if "# SKIP" in line else "passed" if line.startswith("ok") else "failed"
        for line in results
    )


@pytest.fixture
def cmocka(program, record_property):
    """Runs a test program, and hands its counts to the closing line of totals."""

    def run(name, *arguments):
        done = subprocess.run(
            [program.parent / "tests" / name, *arguments],
            cwd=TESTS.parent,
            env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
        counts = count_outcomes(done.stdout)
        if done.returncode != 0 or not counts:  # a crash or a leak fails no single test
            counts["failed"] = max(counts["failed"], 1)
        record_property("cmocka", dict(counts))
        if counts["failed"]:
            pytest.fail(f"{name} ended with status {done.returncode}\n{done.stdout}", pytrace=False)

    return run


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("lattice", ["plane", "volume"])
def test_conformance(cmocka, back_end, lattice):
    cmocka(f"conformance-{back_end}", f"{lattice}:*")


@pytest.mark.parametrize("name", UNITS)
def test_unit(cmocka, name):
    cmocka(name)
