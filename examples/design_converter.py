"""Designs a silicon mode converter in 3-D, from a strip's TE0 to a wider strip's TE1.

It wants a GPU, and goes on where it was if it is started again. The folder gets the film design.gif
and the layout converter.gds, which is then run on cells half as large.
"""

from typing import Any

import libfdtd as fd
from libfdtd import nm, um

FOLDER = "output/design_converter"
# Sharpness, evaluations, and the penalty on narrow features.
STAGES = [(8, 15, 0), (16, 8, 0), (40, 10, 10), (1000, 12, 50), (1000, 15, 300)]

scene = fd.Scene(
    fd.Domain(size=(4, 2.6, 1.7) * um, cell=36 * nm, background="silica", symmetry_z="pmc"),
    fd.Rectangle("narrow", center=(-2, 0, 0) * um, size=(4, 0.5, 0.22) * um, material="silicon"),
    fd.Rectangle("wide", center=(2, 0, 0) * um, size=(4, 0.9, 0.22) * um, material="silicon"),
    fd.Design(
        "converter",
        size=(2.7, 1.8, 0.22) * um,
        materials="silica, silicon",
        pixel=30 * nm,
        feature=120 * nm,
    ),
    fd.Ports(frequencies=(1.53, 1.55, 1.57) * um, excite="in"),
    fd.ModePort(
        "in",
        from_=(-1.7, -1.1, -0.8) * um,
        to=(-1.7, 1.1, 0.8) * um,
        direction="-x",
        polarization="te",
    ),
    fd.ModePort(
        "out",
        from_=(1.7, -1.25, -0.8) * um,
        to=(1.7, 1.25, 0.8) * um,
        direction="+x",
        polarization="te",
        mode=1,
    ),
    name="converter",
)


def converted(results: Any) -> Any:
    return abs(results["ports"]["s21"]) ** 2


problem = fd.DesignProblem(scene)
# A symmetric design converts nothing, and has no gradient, so one half starts denser.
start = problem.densities.copy()
start[:, start.shape[1] // 2 :] += 0.02
best = problem.maximize(
    lambda results: converted(results).mean(),
    stages=STAGES,
    start=start,
    folder=FOLDER,
    resume=True,
)
print(f"the design converts {best.value:.1%} after {len(best.history)} evaluations")

layout = problem.export_gds(best.densities, f"{FOLDER}/converter.gds")
layout["domain"].cell = 18 * nm
results = layout.run(output=f"{FOLDER}/layout")
for wavelength, share in zip(results["ports"]["wavelength_m"], converted(results)):
    print(f"its layout converts {share:.1%} at {wavelength / 1e-9:.0f} nm")
