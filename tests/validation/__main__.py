"""Runs validation cases, and prints the largest error of each against its exact answer."""

import argparse
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from .cases import CASES, Case, Table, print_errors


def simulate(program: str, case: Case) -> Table:
    scenario = Path(__file__).with_name(case.scenario)
    flags = shlex.split(os.environ.get("FDTD_FLAGS", ""))
    flags += [f"--set={override}" for override in case.overrides]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, scenario, "--headless", "-q", "-o", folder, *flags], check=True)
        # A probe's spectrum sorts after its record.
        path = max(Path(folder).glob("result*.csv"))
        rows = np.genfromtxt(path, delimiter=",", names=True)
    return {column: rows[column] for column in rows.dtype.names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("cases", nargs="*", help=f"by default all: {', '.join(CASES)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no case is called {', '.join(unknown)}; choose from {', '.join(CASES)}")
    for name in arguments.cases or CASES:
        print_errors(name, simulate(arguments.program, CASES[name]))


main()
