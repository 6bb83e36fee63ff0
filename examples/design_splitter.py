"""Designs a 2-D wavelength splitter: 1.31 µm goes to the upper output, and 1.55 µm to the lower.

It takes a few minutes on two cores, and goes on where it was if it is started again. The folder
gets the film design.gif and the layout splitter.gds, which is then run on cells half as large.
"""

from typing import Any

import libfdtd as fd
import numpy as np
from libfdtd import nm, um

FOLDER = "output/design_splitter"
WAVELENGTHS = np.array([1.3, 1.32, 1.54, 1.56])

scene = fd.Scene(
    fd.Domain(size=(4.4, 3.6) * um, cell=32 * nm, background="silica"),
    fd.Material("slab", index=2.85),  # the effective index of 220 nm of silicon
    fd.Rectangle("input", from_=(-3, -0.2) * um, to=(0, 0.2) * um, material="slab"),
    fd.Rectangle("upper", from_=(0, 0.6) * um, to=(3, 1) * um, material="slab"),
    fd.Rectangle("lower", from_=(0, -1) * um, to=(3, -0.6) * um, material="slab"),
    fd.Design(
        "splitter", size=(3, 3) * um, materials="silica, slab", pixel=30 * nm, feature=120 * nm
    ),
    fd.Ports(frequencies=WAVELENGTHS * um, excite="in"),
    fd.ModePort("in", from_=(-1.9, -0.8) * um, to=(-1.9, 0.8) * um, direction="-x"),
    fd.ModePort("short", from_=(1.9, 0) * um, to=(1.9, 1.6) * um, direction="+x"),
    fd.ModePort("long", from_=(1.9, -1.6) * um, to=(1.9, 0) * um, direction="+x"),
    name="splitter",
)


def passed(results: Any) -> Any:
    """At each wavelength, the share of the power that reaches its own output."""
    ports = results["ports"]
    return abs(np.where(ports["wavelength_m"] < 1.4e-6, ports["s21"], ports["s31"])) ** 2


problem = fd.DesignProblem(scene)
best = problem.maximize(lambda results: passed(results).prod() ** 0.25, folder=FOLDER, resume=True)
print(f"the design passes {best.value:.1%} after {len(best.history)} evaluations")

layout = problem.export_gds(best.densities, f"{FOLDER}/splitter.gds")
layout["domain"].cell = 16 * nm
results = layout.run(output=f"{FOLDER}/layout")
for wavelength, share in zip(results["ports"]["wavelength_m"], passed(results)):
    print(f"its layout passes {share:.1%} at {wavelength / 1e-9:.0f} nm")
