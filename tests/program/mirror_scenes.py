"""Small scenes with mirror planes. Lengths are in mm, and a cell is 1 mm."""

from dataclasses import dataclass, replace

from scenes import mm, section

BAND = "15, 25 GHz"
MATERIALS = (
    section("material glass", epsilon=3)
    + section("material lossy", epsilon=2, mu=1.5, conductivity="0.3 S/m")
    + section("material metal", drude="60 GHz, 3 GHz", lorentz="1, 40 GHz, 4 GHz")
)


def lengths(keys):
    return {key: mm(v) if isinstance(v, tuple | float) else v for key, v in keys.items()}


def source(name, kind, **keys):
    return section(f"source {name}", type=kind, band=BAND, **lengths(keys))


def shape(name, kind, material, **keys):
    return section(f"shape {name}", type=kind, material=material, **lengths(keys))


def monitor(name, kind, **keys):
    return section(f"monitor {name}", type=kind, count=2, **lengths(keys))


@dataclass
class Scene:
    """`planes` are those that it has, along each axis."""

    planes: str
    size: tuple
    parts: str
    steps: int = 150

    def text(self, extra_cells=0, **domain):
        """With a snapshot of all fields."""
        size = tuple(length + extra_cells for length in self.size)
        return (
            section("domain", size=mm(size), cell="1 mm", pml_cells=5, **domain)
            + section("run", steps=self.steps, allow_coarse="on")
            + section("output", snapshots=1)
            + MATERIALS
            + self.parts
        )

    def watched(self):
        """With a probe behind the planes, and a sparse map that is not symmetric."""
        corner = tuple(-0.3 * length for length in self.size)
        probe = monitor("probe", "probe", position=corner)
        sparse = monitor("map", "field", from_=corner, to=(3, 2, 3)[: len(corner)], spacing=3.0)
        return replace(self, parts=self.parts + probe + sparse)


RODS = (
    shape("rod", "circle", "metal", radius=2.6)
    + shape("left", "ellipse", "glass", size=(5, 3), center=(-5, 0))
    + shape("right", "ellipse", "glass", size=(5, 3), center=(5, 0))
    + shape("row", "rectangle", "lossy", size=(2.4, 1.7), center=(-3, -5), repeat="2, 2",
            pitch=(6, 10))
)  # fmt: skip
HORN = (
    shape("upper", "rectangle", "pec", size=(8, 1.7), center=(2, 4), angle=25)
    + shape("lower", "rectangle", "pec", size=(8, 1.7), center=(2, -4), angle=-25)
    + shape("wedge", "polygon", "pec", points=(-7, 2.7, -7, -2.7, -2.2, 0))
)
GUIDE = shape("core", "rectangle", "glass", size=(100, 14))
PORT = monitor("out", "port", from_=(6, -18), to=(6, 18), direction="+x")
AROUND = monitor("box", "flux", size=(20, 19), center=(1, 0)) + monitor("far", "farfield", angles=8)
SCATTERED = monitor("area", "scattering") + monitor("far", "farfield", angles=8)
THROUGH = monitor("through", "transmission")

ANTIPHASE = Scene(
    "pec pmc",
    (24, 24),
    RODS
    + source("a", "point", position=(-8.3, 0))
    + source("b", "point", position=(8.3, 0), phase=180),
)
# The planes are those of TM. In TE, where the same sources drive Hz, pec and pmc change places.
FLAT = {
    "point on both planes": Scene(
        "pmc pmc", (24, 24), RODS.replace("metal", "glass") + source("s", "point", position=(0, 0))
        + AROUND),
    "slanted lines": Scene(
        "none pec", (24, 24), HORN + source("a", "line", from_=(0, 0.4), to=(3, 2))
        + source("b", "line", from_=(3, -2), to=(0, -0.4), amplitude=-1)
        + monitor("line", "flux", from_=(-10, -9), to=(-10, 4))),
    "plane wave": Scene("none pmc", (32, 32), HORN + source("s", "plane") + SCATTERED),
    "slanted plane waves": Scene(
        "pmc none", (28, 28), RODS + source("a", "plane", angle=60)
        + source("b", "plane", angle=120)),
    "beam": Scene("none pmc", (24, 40), RODS + source("s", "beam", position=(-10, 0), waist=8.0)),
    "odd mode": Scene(
        "none pec", (20, 40), GUIDE + PORT + "mode = 1\n"
        + source("s", "mode", from_=(-6, -18), to=(-6, 18), direction="+x", mode=1)),
    "facing modes": Scene(
        "pmc pmc", (20, 40), GUIDE
        + source("a", "mode", from_=(-6.2, -18), to=(-6.2, 18), direction="+x")
        + source("b", "mode", from_=(6.2, -18), to=(6.2, 18), direction="-x")),
}  # fmt: skip
GRATING = Scene(
    "none pmc",
    (30, 12),
    shape("wire", "circle", "metal", radius=2.3)
    + shape("edge", "circle", "pec", radius=1.7, center=(2, 6))
    + source("s", "plane")
    + THROUGH,
)

BALL = shape("ball", "sphere", "metal", radius=2.7)
PLATES = shape(
    "plates", "circle", "pec", radius=3.3, height=1.4, center=(0, 0, -3), repeat="1, 1, 2",
    pitch=(0, 0, 6)
)  # fmt: skip
BOX = monitor("box", "flux", size=(10, 10, 9), center=(0, 0, 0.5))
SOLID = {
    "dipole": Scene("pmc pmc pec", (12, 12, 12),
                    PLATES + source("s", "point", position=(0, 0, 0)) + BOX, 60),
    "loops": Scene("pec pec pec", (12, 12, 12), BALL
                   + source("a", "point", position=(4.2, 0, 0), component="hx")
                   + source("b", "point", position=(-4.2, 0, 0), component="hx", phase=180), 60),
    "line": Scene("pec pmc none", (12, 12, 12), shape("ball", "sphere", "pec", radius=2.7)
                  + source("s", "line", from_=(-2, 0, 4), to=(2, 0, 4)), 60),
    "plane wave": Scene("none pmc pec", (18, 18, 18), BALL + source("s", "plane") + SCATTERED, 80),
    "slanted plane wave": Scene("none pec none", (16, 16, 16),
                                BALL + source("s", "plane", elevation=30, component="ey"), 60),
}  # fmt: skip
ARRAY = Scene(
    "pec pmc none",
    (8, 10, 22),
    shape("post", "circle", "glass", radius=2.6, height=3.0)
    + shape("corner", "sphere", "pec", radius=1.8, center=(4, 5, 0))
    + source("s", "plane", direction="+z")
    + THROUGH,
    100,
)
