"""The fixtures that tests share, and the closing line of totals."""

import csv
import inspect
import itertools
import json
import os
import re
import shlex
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("FDTD", ROOT / "build" / "fdtd")).resolve()
FRAME_FLAG = re.compile(r"--frames|--video|(--set=)?output\.(frames|frame_every|video)=")
TIMEOUT_SECONDS = 600


@dataclass
class Run:
    """What one run of the program left behind."""

    stdout: str
    stderr: str
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    def table(self, name):
        """The columns of a monitor's CSV file, by their headers."""
        with open(self.folder / f"{name}.csv", newline="") as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, np.array(rows, dtype=float).reshape(-1, len(header)).T))

    def phasors(self, name, component):
        """A probe's spectrum of one component."""
        table = self.table(f"{name}_spectrum")
        return table[f"{component}_abs"] * np.exp(1j * np.radians(table[f"{component}_phase_deg"]))

    def field_map(self, name, component):
        """A field monitor's places as x + iy, [y, x], and its phasors, [frequency, y, x]."""
        with h5py.File(self.folder / "results.h5") as file:
            group = file["monitors"][name]
            return group["x_m"][:] + 1j * group["y_m"][:][:, None], group[component][:]


@pytest.fixture(scope="session")
def program():
    """The path of the program under test. The test programs are built beside it."""
    return PROGRAM


@pytest.fixture
def fdtd(program, tmp_path):
    """Runs a scenario, given as text, bytes or a path, and asserts the exit status.

    The run is headless, works in tmp_path and gets an output folder of its own, unless `folder`
    names one. It exports no frames, unless a flag asks for some or `own_frames` leaves that to
    the scenario.
    """
    numbers = itertools.count(1)

    def run(scenario, *flags, status=0, folder=None, own_frames=False):
        number = next(numbers)
        folder = Path(folder or tmp_path / f"run{number}")
        flags = [*shlex.split(os.environ.get("FDTD_FLAGS", "")), *map(str, flags)]
        if not own_frames and not any(map(FRAME_FLAG.match, flags)):
            flags += ["--frames", "0"]
        path = scenario_path(scenario, tmp_path / f"scenario{number}.ini")
        done = subprocess.run(
            [program, path, "--headless", "--output", folder, *flags],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == status, done.stderr
        return Run(done.stdout, done.stderr, folder)

    return run


def scenario_path(scenario, spare_path):
    """Where a scenario is: a path counts from the repository's root, and text is saved first."""
    if isinstance(scenario, str) and scenario.endswith(".ini") and "\n" not in scenario:
        scenario = Path(scenario)
    if isinstance(scenario, Path):
        return ROOT / scenario
    spare_path.write_bytes(scenario.encode() if isinstance(scenario, str) else scenario)
    return spare_path


def pytest_addoption(parser):
    parser.addoption(
        "--last-case",
        action="store_true",
        help="run only the last case of each test of a successful run",
    )


def pytest_collection_modifyitems(config, items):
    """Refusals keep all their cases, since each takes its own way out of the program."""
    if not config.getoption("--last-case"):
        return
    cases = defaultdict(list)
    for item in items:
        cases[item.function].append(item)
    dropped = [
        item
        for function, own in cases.items()
        if "fdtd" in own[0].fixturenames and "status=" not in inspect.getsource(function)
        for item in own[:-1]
    ]
    config.hook.pytest_deselected(items=dropped)
    left_out = set(dropped)
    items[:] = [item for item in items if item not in left_out]


def pytest_configure():
    # A sanitizer's own exit status is 1, which a test may expect of the program.
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        os.environ.setdefault(name, "exitcode=99")
    known_leaks = f"suppressions='{ROOT}/tests/leaks.supp':print_suppressions=0"
    os.environ.setdefault("LSAN_OPTIONS", known_leaks)
    # A waiting thread must not spin on a core that another test needs.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def pytest_unconfigure(config):
    """Prints the totals, in which a cmocka program counts as the tests that it holds."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    outcomes = {"passed": "passed", "failed": "failed", "error": "failed", "skipped": "skipped"}
    totals = Counter()
    for category, outcome in outcomes.items():
        for report in reporter.stats.get(category, []):
            properties = dict(getattr(report, "user_properties", []))
            totals.update(properties.get("cmocka", {outcome: 1}))
    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    reporter.write_line(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
