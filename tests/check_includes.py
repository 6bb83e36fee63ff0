"""Checks that includes point one way between the folders of src/ and kernels/."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = [
    "core",
    "scenario",
    "grid",
    "geometry",
    "media",
    "parts",
    "modes",
    "sources",
    "monitors",
    "model",
    "sim",
    "analysis",
    "adjoint",
    "render",
    "plot",
    "export",
    "sweep",
    "viewer",
    "job",
    "api",
    "cli",
]
# The folders that each folder may include from.
VISIBLE = {
    **{f"src/{layer}": LAYERS[: index + 1] for index, layer in enumerate(LAYERS)},
    "kernels/cell": ["core", "cell"],
    "kernels/plan": ["core", "cell", "plan"],
    "kernels/cpu": ["core", "cell", "plan", "cpu"],
    "kernels/cuda": ["core", "cell", "plan", "cuda"],
}
KNOWN = {name for names in VISIBLE.values() for name in names}


def problems_in(path):
    folder = path.parent.as_posix()
    if folder not in VISIBLE:
        yield f"{path}: error: {folder} has no place among the layers of {Path(__file__).name}"
        return
    for number, line in enumerate((ROOT / path).read_text().splitlines(), 1):
        match = re.match(r'\s*#\s*include\s+"([^/"]+)/', line)
        if match and match[1] in (KNOWN | {".."}) - set(VISIBLE[folder]):
            yield f"{path}:{number}: error: {folder} must not include from {match[1]}/"


def main():
    paths = [path for top in ("src", "kernels") for path in ROOT.glob(f"{top}/*/**/*")]
    code = [path.relative_to(ROOT) for path in paths if path.suffix in (".c", ".h", ".cu", ".cuh")]
    problems = [problem for path in sorted(code) for problem in problems_in(path)]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
