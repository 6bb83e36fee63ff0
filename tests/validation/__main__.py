"""Runs validation cases, prints their errors against the exact answers, and fails past a bound."""

import argparse
import sys

from .cases import CASES, Table, failures, simulate


def print_errors(name: str, table: Table) -> None:
    errors = CASES[name].errors(table)
    print(f"{name:12}", ", ".join(f"{what} {error}" for what, error in errors.items()), flush=True)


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
