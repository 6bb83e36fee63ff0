"""Runs random scenes with --extrapolate and --converge, and compares their error bars with the true
errors. It fails if a flag's bars cover under 95% of the rows.

The constants of the bars were fitted to seeds below 2000, so test them with others. Runs are kept
in the cache for as long as the program and the scene stay the same. Three columns are medians:
`gain`, of the run's own error over the extrapolated value's, and those of the bar over each of the
two. `scale` is the factor on a family's bars at which they would cover just 95%.
"""

import argparse
import hashlib
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from .random_cases import FAMILIES, Table, random_case

WANTED_COVERAGE = 0.95
TIMEOUT_SECONDS = 600
HEADER = "scenes no bars values  covered      gain bar/error   bar/own     scale"
# A family gets this share of the count, if its scenes are slow.
SHARES = {"ring": 0.5, "sphere": 0.5}


def read_table(path: Path) -> Table:
    header, *rows = (line.split(",") for line in path.read_text().splitlines())
    return dict(zip(header, np.array(rows, dtype=float).reshape(-1, len(header)).T))


def simulate(program: Path, cache: Path, flag: str, text: str) -> Table:
    flags = [*shlex.split(os.environ.get("FDTD_FLAGS", "")), f"--{flag}"]
    kept = cache / f"{hashlib.sha1(repr((flags, text)).encode()).hexdigest()}.csv"
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=cache) as name:
            folder = Path(name)
            (folder / "scene.ini").write_text(text)
            done = subprocess.run(
                [program, "scene.ini", "--headless", "--threads=1", "-q", "-o", ".", *flags],
                cwd=folder,
                capture_output=True,
                text=True,
                timeout=TIMEOUT_SECONDS,
            )
            if done.returncode != 0:
                raise RuntimeError(f"--{flag} failed on\n{text}\n{done.stderr}")
            # A probe's spectrum sorts after its record.
            max(folder.glob("result*.csv")).rename(kept)
    return read_table(kept)


def compare(program: Path, cache: Path, flag: str, family: str, seed: int) -> np.ndarray:
    """For each reliable value: the run's error, the extrapolated value's, its bar, and a weight
    that makes each scene count alike. Values without an estimate are left out."""
    case = random_case(family, seed)
    table = simulate(program, cache, flag, case.text)
    rows = []
    for name, truth in case.truth(table).items():
        errors = [abs(table[column] - truth) for column in (name, f"{name}_extrapolated")]
        bar = table[f"{name}_error"]
        counts = np.isfinite(truth + bar) & (table.get("reliable", 1) == 1)
        rows += list(np.transpose([*errors, bar])[counts])
    return np.c_[np.reshape(rows, (-1, 3)), np.full(len(rows), 1 / max(len(rows), 1))]


def quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    order = np.argsort(values)
    return values[order][np.searchsorted(np.cumsum(weights[order]), share * weights.sum())]


def print_line(name: str, scenes: list[np.ndarray]) -> float:
    """Returns the coverage."""
    own, error, bar, weights = np.vstack(scenes).T
    lacking = sum(len(scene) == 0 for scene in scenes)
    line = f"{name:14} {len(scenes):6} {lacking:7} {len(own):6}"
    if len(own) == 0:
        print(line)
        return 1
    coverage = np.average(error <= bar, weights=weights)
    with np.errstate(divide="ignore", invalid="ignore"):
        medians = [quantile(ratio, weights, 0.5) for ratio in (own / error, bar / error, bar / own)]
        scale = quantile(error / bar, weights, WANTED_COVERAGE)
    figures = "".join(f"{value:10.2g}" for value in (*medians, scale))
    print(f"{line} {coverage:8.1%}{figures}", flush=True)
    return coverage


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("--count", type=int, default=20, help="scenes of each family (20)")
    parser.add_argument("--first-seed", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--flag", choices=["extrapolate", "converge"], help="by default both")
    parser.add_argument("--families", nargs="+", choices=list(FAMILIES), default=list(FAMILIES))
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "fdtd-bars")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    cache = options.cache / hashlib.sha1(options.program.read_bytes()).hexdigest()[:12]
    cache.mkdir(parents=True, exist_ok=True)
    failed = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for flag in [options.flag] if options.flag else ["extrapolate", "converge"]:
            pending = {}
            for family in options.families:
                count = max(round(options.count * SHARES.get(family, 1)), 1)
                seeds = range(options.first_seed, options.first_seed + count)
                run = partial(compare, options.program, cache, flag, family)
                pending[family] = pool.map(run, seeds)
            print(f"--{flag:12} {HEADER}")
            everything = []
            for family, results in pending.items():
                scenes = list(results)
                print_line(family, scenes)
                everything += scenes
            if print_line("all", everything) < WANTED_COVERAGE:
                failed.append(f"--{flag}")
    if failed:
        sys.exit(f"the bars of {' and '.join(failed)} cover under {WANTED_COVERAGE:.0%}")


if __name__ == "__main__":
    main()
