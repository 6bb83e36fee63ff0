"""Writes the GDSII files of this folder with gdstk and KLayout, which come from PyPI.

NAME.txt has the polygons that the library flattens layer 1/0 to: one a line, as x y x y ... in nm.
"""

import datetime
from pathlib import Path

import gdstk
import klayout.db as db
import numpy as np

FOLDER = Path(__file__).parent
HOOK = [(0, 0), (400, 0), (400, 100), (120, 100), (120, 300), (0, 250)]  # nm; it has no symmetry
ROUTE = [(0, 0), (600, 0), (600, 400), (1000, 700), (1500, 650)]


def write_polygons(name, polygons):
    lines = (" ".join(f"{value:.6g}" for value in np.ravel(points)) for points in polygons)
    (FOLDER / f"{name}.txt").write_text("\n".join(lines) + "\n")


def with_gdstk():
    """Its user unit is 1 nm, and its database unit 0.5 nm."""
    library = gdstk.Library(unit=1e-9, precision=5e-10)
    hook, pair, top = (library.new_cell(name) for name in ("hook", "pair", "top"))
    hook.add(gdstk.Polygon(HOOK, 1), gdstk.Polygon(HOOK, 1, 5).translate(0, 400))
    hook.add(gdstk.Label("pin", (0, 0), layer=1), gdstk.rectangle((-99, -99), (0, 0), layer=2))
    hook.polygons[0].set_gds_property(1, "a property")
    pair.add(gdstk.Reference(hook), gdstk.Reference(hook, (380, 60), 0.6, 0.8, True))
    top.add(gdstk.Reference(pair, (-3000, 2500), -1.1, 1.5, True))
    skewed = gdstk.Reference(hook, (-1000, 1500), np.pi / 2)
    skewed.repetition = gdstk.Repetition(3, 2, v1=(0, 500), v2=(-450, 0))
    top.add(skewed, gdstk.Reference(pair, (500, 1500), 0.3, 0.5, True, 3, 2, (600, 500)))
    for k, ends in enumerate(["flush", "extended", "round", (130, -40)]):
        route = np.add(ROUTE, (-3500 + 1800 * k, -1000))
        top.add(gdstk.FlexPath(route, 150, ends=ends, tolerance=0.2, simple_path=True, layer=1))
    wire = library.new_cell("wire")
    wire.add(gdstk.FlexPath(ROUTE, 100, simple_path=True, scale_width=False, layer=1))
    top.add(gdstk.Reference(wire, (-3500, -3500), magnification=2))
    frame = gdstk.rectangle((500, -3000), (2000, -2000))
    top.add(*gdstk.boolean(frame, gdstk.regular_polygon((1200, -2500), 300, 5), "not", 1, layer=1))
    library.write_gds(FOLDER / "gdstk.gds", timestamp=datetime.datetime(2020, 1, 1))
    (top,) = gdstk.read_gds(FOLDER / "gdstk.gds", tolerance=0.05).top_level()
    top.flatten()  # only this keeps an absolute width
    write_polygons("gdstk", (polygon.points for polygon in top.get_polygons(layer=1, datatype=0)))


def with_klayout():
    """Its PCell makes it add a cell of context information."""
    import klayout.lib  # noqa: F401 (registers the library Basic)

    layout = db.Layout()
    layer = layout.layer(1, 0)
    hook, pair, top = (layout.create_cell(name) for name in ("hook", "pair", "top"))
    hook.shapes(layer).insert(db.Polygon([db.Point(*point) for point in HOOK]))
    hook.shapes(layer).insert(db.Text("pin", 0, 0))
    pair.insert(db.CellInstArray(hook, db.Trans()))
    pair.insert(db.CellInstArray(hook, db.ICplxTrans(0.75, 200, True, 100, 50)))
    turned = db.ICplxTrans(1.25, 30, True, -3000, 1000)
    top.insert(db.CellInstArray(pair, turned, db.Vector(900, 150), db.Vector(300, 800), 3, 2))
    ring = {"layer": db.LayerInfo(1, 0), "radius1": 0.3, "radius2": 0.6, "npoints": 24}
    ring |= {"actual_radius1": 0.3, "actual_radius2": 0.6}
    top.insert(db.CellInstArray(layout.create_cell("DONUT", "Basic", ring), db.Trans(2000, 2000)))
    for k, ends in enumerate([(0, 0), (70, 70), (200, 30)]):
        route = db.Path([db.Point(*point) for point in ROUTE], 140, *ends)
        top.shapes(layer).insert(route.moved(-3500 + 2000 * k, -1000))
    sharp = [db.Point(-3000, -3000), db.Point(-1000, -3000), db.Point(-2500, -2200)]
    top.shapes(layer).insert(db.Path(sharp, 200))
    holed = db.Polygon(db.Box(0, -3000, 2000, -2000))
    holed.insert_hole(db.Box(300, -2700, 800, -2300))
    holed.insert_hole(db.Box(1200, -2800, 1700, -2500))
    top.shapes(layer).insert(holed)
    options = db.SaveLayoutOptions()
    options.gds2_write_timestamps = False
    layout.write(str(FOLDER / "klayout.gds"), options)
    polygons = (
        item.shape().polygon.resolved_holes().to_dtype(1).transformed(db.DCplxTrans(item.trans()))
        for item in top.begin_shapes_rec(layer).each()
        if not item.shape().is_text()
    )
    write_polygons("klayout", ([(p.x, p.y) for p in one.each_point_hull()] for one in polygons))


if __name__ == "__main__":
    with_gdstk()
    with_klayout()
