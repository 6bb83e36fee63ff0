"""A scene with every kind of state, and the comparison of split runs with whole ones."""

import numpy as np
from mirror_scenes import BALL, PLATES, SCATTERED, Scene, shape, source
from small_runs import arrays, contents, frames

KEEP = "--set=run.checkpoint=10min"
GRADED = ["--set=domain.grid=graded", "--set=refine.f.cell=0.6mm"]
# A CPML, poles, coupled sites, cut conductors, a plane wave's own line, sums and probes.
RICH = Scene(
    "none none none",
    (18, 18, 24),
    BALL
    + PLATES.replace("-3", "-5").replace("0, 0, 6", "0, 0, 10")
    + source("s", "plane", angle=20)
    + SCATTERED
    + "[view]\nsize = 96, 72\noverlay = off\n",
    120,
).watched()
FILM = Scene(
    "pmc pmc",
    (150, 110),
    shape("rod", "circle", "glass", radius=21.3) + source("s", "point", position=(0, 0))
    + "[view]\nsize = 64, 48\nrotate = 20\noverlay = off\n",
)  # fmt: skip


def numbers(folder):
    return {name: data for name, data in contents(folder).items() if "frames/" not in name}


def assert_same_run(split, whole, parts):
    """Pictures may differ by rounding."""
    assert numbers(split.folder) == numbers(whole.folder)
    for key in ("steps", "stopped_by", "frames"):
        assert split.summary[key] == whole.summary[key]
    assert len(split.summary["warnings"]) == len(whole.summary["warnings"])
    assert (split.summary["parts"], whole.summary["parts"]) == (parts, 1)
    assert np.abs(frames(split.folder) - frames(whole.folder)).max(initial=0) <= 2


def stored_state(folder):
    return {name: values.tobytes() for name, values in arrays(folder / "checkpoint.h5").items()}
