"""Small scenes with a design, one for each kind of result that has a gradient."""

import libfdtd as fd
import numpy as np
from libfdtd import GHz, mm, nm, um

CORE = fd.Material("core", index=2.8)


def guide(polarization="tm", **domain):
    """A design between two ports on a straight guide."""
    return fd.Scene(
        fd.Domain(size=(2.6, 2.2) * um, polarization=polarization, **{"cell": 50 * nm, **domain}),
        CORE,
        fd.Rectangle("guide", size=(9, 0.32) * um, material="core"),
        fd.Design("region", size=(1.03, 0.9) * um, pixel=45 * nm, materials="air, core"),
        fd.Ports(frequencies=(1.5, 1.53, 1.6) * um, excite="left"),
        fd.ModePort("left", from_=(-1, -1.1) * um, to=(-1, 1.1) * um, direction="-x"),
        fd.ModePort("right", from_=(1, -1.1) * um, to=(1, 1.1) * um, direction="+x"),
    )


def chip(**domain):
    """The same in 3-D, with library materials."""
    return fd.Scene(
        fd.Domain(
            size=(1.5, 1.3, 1) * um, background="silica", pml_cells=8, **{"cell": 55 * nm, **domain}
        ),
        fd.Rectangle("guide", size=(9, 0.5, 0.22) * um, material="silicon"),
        fd.Design(
            "region",
            size=(0.5, 0.7, 0.22) * um,
            pixel=50 * nm,
            feature=150 * nm,
            materials="silica, silicon",
        ),
        fd.Ports(frequencies=(1.5, 1.6) * um, excite="left"),
        fd.ModePort(
            "left", from_=(-0.5, -0.6, -0.45) * um, to=(-0.5, 0.6, 0.45) * um, direction="-x"
        ),
        fd.ModePort(
            "right", from_=(0.5, -0.6, -0.45) * um, to=(0.5, 0.6, 0.45) * um, direction="+x"
        ),
    )


def grating(polarization="tm"):
    """A design that fills a period, under a plane wave."""
    return fd.Scene(
        fd.Domain(
            size=(2.4, 1.4) * um, cell=35 * nm, boundary_y="periodic", polarization=polarization
        ),
        fd.Material("resin", index=1.6, conductivity=1000),
        fd.Design(
            "region",
            size=(0.4, 1.4) * um,
            center=(0, 0.3) * um,
            pixel=50 * nm,
            feature=160 * nm,
            materials="air, resin",
        ),
        fd.PlaneSource("light", band=(0.9, 1.1) * um),
        fd.DiffractionMonitor("orders", frequencies=(0.95, 1.05) * um),
        fd.TransmissionMonitor("film", frequencies=(0.95, 1) * um),
    )


def metasurface():
    return fd.Scene(
        fd.Domain(
            size=(1.2, 0.6, 1.6) * um, cell=50 * nm, boundary_x="periodic", boundary_y="periodic"
        ),
        fd.Material("resin", index=1.5),
        fd.Design("region", size=(1.2, 0.4, 0.23) * um, pixel=100 * nm, materials="air, resin"),
        fd.PlaneSource("light", band=(0.9, 1.1) * um, direction="-z", component="ex"),
        fd.DiffractionMonitor("orders", frequencies=(0.97, 1.03) * um),
    )


def lens(polarization="tm", **domain):
    """A point source, and monitors of fluxes and fields behind a design."""
    return fd.Scene(
        fd.Domain(size=(2.4, 2) * um, polarization=polarization, **{"cell": 40 * nm, **domain}),
        fd.Material("resin", index=1.8, conductivity=2000),
        fd.Design("region", size=(0.7, 1.1) * um, pixel=33 * nm, materials="air, resin"),
        fd.PointSource("lamp", position=(-0.8, 0) * um, band=(0.8, 1.3) * um),
        fd.FluxMonitor("exit", from_=(0.9, -0.3) * um, to=(0.9, 0.6) * um, direction="+x", count=3),
        fd.ProbeMonitor("spot", position=(0.71, 0.23) * um, frequencies=(0.9, 1.2) * um),
        fd.FieldMonitor("map", center=(0.3, 0) * um, size=(0.3, 0.2) * um, frequencies=1 * um),
    )


def scatterer():
    return fd.Scene(
        fd.Domain(size=(2, 2) * um, cell=40 * nm, polarization="te"),
        fd.Material("resin", index=1.8, conductivity=5000),
        fd.Design("region", size=(0.5, 0.6) * um, pixel=40 * nm, materials="air, resin"),
        fd.PlaneSource("light", band=(0.8, 1.2) * um),
        fd.ScatteringMonitor("sections", count=3),
    )


def antenna():
    """A dielectric load on a ground plane, beside a fed wire."""
    return fd.Scene(
        fd.Domain(size=(60, 50, 50) * mm, cell=2.5 * mm, pml_cells=8),
        fd.Material("ceramic", epsilon=4),
        fd.Rectangle("ground", from_=(-22, -15, -16) * mm, to=(22, 15, -10) * mm, material="pec"),
        fd.Wire("rod", points=[(-10, 0, -7.5) * mm, (-10, 0, 12.5) * mm], radius=0.3 * mm),
        fd.Design(
            "region",
            size=(18, 20, 15) * mm,
            center=(7, 0, -2.5) * mm,
            pixel=2 * mm,
            materials="air, ceramic",
        ),
        fd.Ports(band=(2.5, 4) * GHz, count=4),
        fd.LumpedPort("feed", from_=(-10, 0, -10) * mm, to=(-10, 0, -7.5) * mm),
    )


def rough_densities(problem, seed=1):
    return np.random.default_rng(seed).uniform(0.3, 0.9, problem.densities.shape)
