"""Runs validation cases, prints their errors against the exact answers, and fails past a bound."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from .cases import CASES, Case, Table, failures, print_errors, read_result


def simulate(program: str, case: Case) -> Table:
    flags = [*shlex.split(os.environ.get("FDTD_FLAGS", "")), *case.flags]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, case.path, "--headless", "-q", "-o", folder, *flags], check=True)
        return read_result(Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("cases", nargs="*", help=f"by default all: {', '.join(CASES)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no case is called {', '.join(unknown)}; choose from {', '.join(CASES)}")
    failed = []
    for name in arguments.cases or CASES:
        table = simulate(arguments.program, CASES[name])
        print_errors(name, table)
        failed += failures(name, table)
    if failed:
        sys.exit("\n".join(failed))


main()
