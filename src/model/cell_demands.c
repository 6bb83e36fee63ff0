#include "model/cell_demands.h"

#include <stdio.h>

#include "core/format.h"

// Where a mirror plane is given, each demand holds on both of its sides.
static int images_along(const CellDemands *demands, Axis axis) {
    return demands->geometry->scenario->domain.symmetry[axis] == SYMMETRY_NONE ? 1 : 2;
}

static double mirrored(const AxisDemands *along, double at) {
    return along->from + along->to - at;
}

void demand_cells(CellDemands *demands, Axis axis, CellLimit limit, const Feature *feature) {
    AxisDemands *along = &demands->axes[axis];
    const double length = along->periodic
                              ? fmin(limit.to - limit.from, along->to - along->from)
                              : fmin(limit.to, along->to) - fmax(limit.from, along->from);
    if (limit.cell >= along->largest || length < 0) {
        return;
    }
    for (int image = 0; image < images_along(demands, axis); image++) {
        demands->failed |= !LIST_PUSH(&along->limits, limit);
        limit = (CellLimit){mirrored(along, limit.to), mirrored(along, limit.from), limit.cell};
    }
    if (limit.cell < demands->finest_cell[axis] * (1 - GRID_TOLERANCE)) {
        demands->finest_cell[axis] = limit.cell;
        demands->finest[axis] = *feature;
    }
    if (length / limit.cell > demands->most_cells[axis]) {
        demands->most_cells[axis] = length / limit.cell;
        demands->costliest[axis] = *feature;
    }
}

void demand_line(CellDemands *demands, Axis axis, double at, double weight) {
    AxisDemands *along = &demands->axes[axis];
    for (int image = 0; image < images_along(demands, axis); image++) {
        demands->failed |= !LIST_PUSH(&along->anchors, (Anchor){at, weight});
        at = mirrored(along, at);
    }
}

const char *feature_text(const Feature *feature, Axis axes, Pool *pool) {
    const char *name = feature->section ? feature->section->name : "";
    const ShortText size = format_quantity(feature->size, "m", 3);
    const ListText point = format_lengths(feature->point, axes, 3);
    char text[512];
    switch (feature->kind) {
    case FEATURE_BACKGROUND:
        return feature->size > 0 ? "the domain's 'cell'" : "the wavelength in the background";
    case FEATURE_REFINE:
        snprintf(text, sizeof text, "[refine %s]", name);
        break;
    case FEATURE_WAVELENGTH:
        snprintf(text, sizeof text, "the wavelength in shape '%s'", name);
        break;
    case FEATURE_SKIN:
        snprintf(text, sizeof text, "the %s skin depth of '%s'", size.text, name);
        break;
    case FEATURE_LAYER:
        snprintf(text, sizeof text, "the %s layer of '%s' at (%s)", size.text, name, point.text);
        break;
    case FEATURE_GAP:
        snprintf(text, sizeof text, "the %s gap between metals at (%s)", size.text, point.text);
        break;
    case FEATURE_CURVE:
        snprintf(text, sizeof text, "the curved or slanted faces of shape '%s'", name);
        break;
    case FEATURE_EDGE:
        snprintf(text, sizeof text, "the metal edges of shape '%s'", name);
        break;
    case FEATURE_ELEMENT:
        snprintf(text, sizeof text, "the %s gap of '%s'", size.text, name);
        break;
    case FEATURE_PIXELS:
        snprintf(text, sizeof text, "the pixels of shape '%s'", name);
        break;
    }
    return pool_copy_text(pool, text);
}

double solid_extent(const CellDemands *demands, const Solid *solid, Axis axis) {
    const Grid *grid = demands->geometry->grid;
    const double from = solid->bounds.from[axis], to = solid->bounds.to[axis];
    const bool low = from < grid->from[axis];
    const bool high = to > grid->to[axis];
    if (grid_is_periodic(grid, axis) || (!low && !high)) {
        return to - from;
    }
    const bool mirrored = low != high && side_is_wall(grid, axis, low ? SIDE_LOW : SIDE_HIGH);
    return mirrored ? 2 * (fmin(to, grid->to[axis]) - fmax(from, grid->from[axis])) : INFINITY;
}
