#include "model/thin_demands.h"

#include "geometry/sheets.h"
#include "geometry/wire.h"

// A piece gets a line in each coordinate that it keeps. Free ends need none.
static void demand_wire(CellDemands *demands, const Solid *wire) {
    const Shape *shape = &demands->geometry->scenario->shapes[wire->shape];
    for (size_t k = 0; k < wire_segment_count(shape); k++) {
        const WireSegment segment = wire_segment(wire, k);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            if (fabs(segment.way[axis]) < GRID_TOLERANCE) {
                demand_line(demands, axis, segment.from[axis], METAL_FACE);
            }
        }
    }
}

void thin_demands_add(CellDemands *demands) {
    const Geometry *geometry = demands->geometry;
    for (size_t k = 0; k < geometry->wires.count; k++) {
        demand_wire(demands, &geometry->wires.items[k]);
    }
    for (size_t k = 0; k < geometry->films.count; k++) {
        const Solid *film = &geometry->films.items[k];
        const Axis normal = sheet_normal(&geometry->scenario->shapes[film->shape]);
        if (normal != AXES_3D && isfinite(bounds_middle(&film->bounds, normal))) {
            demand_line(demands, normal, bounds_middle(&film->bounds, normal), SHEET_FACE);
        }
    }
}
