#include "geometry/extrusion.h"

#include "geometry/copies.h"
#include "geometry/outline.h"
#include "geometry/sheets.h"

// In cells: how far cut ends reach past the grid.
static const double OVERHANG = 8;
// An outline of several loops with more vertices loses whole loops before it is cut.
enum { MANY_VERTICES = 32 };

bool extrusion_create(Solid *solid, const Shape *shape, SolidContext *context) {
    if (!outline_of_shape(shape, context->tolerance, &context->store.vertices, &solid->outline)) {
        return false;
    }
    solid->may_cross_itself = shape->kind == SHAPE_POLYGON;
    solid->bounds.from[AXIS_Z] = -shape->size[AXIS_Z] / 2;
    solid->bounds.to[AXIS_Z] = shape->size[AXIS_Z] / 2;
    solid_move(solid, AXIS_Z, shape->center[AXIS_Z]);
    polygon_bounds(solid->outline, solid->offset, &solid->bounds);
    // A layout may have nothing in the domain.
    for (Axis axis = AXIS_X; axis < AXES_2D && solid->outline.count == 0; axis++) {
        solid->bounds.from[axis] = solid->bounds.to[axis] = shape->center[axis];
    }
    return true;
}

static inline void cut(Solid *solid, ClipLine line, SolidStore *store) {
    const bool below = solid->bounds.to[line.axis] <= line.at;
    const bool above = solid->bounds.from[line.axis] >= line.at;
    if (below || above || solid->outline.count == 0) {
        solid->outline.count = (line.side == SIDE_HIGH ? below : above) ? solid->outline.count : 0;
        return;
    }
    line.at -= solid->offset[line.axis];
    line.reach -= solid->offset[line.axis];
    store->failed |= !polygon_clip(&solid->outline, line, &store->vertices);
    polygon_bounds(solid->outline, solid->offset, &solid->bounds);
}

// Cuts the outline at `from` and `to`, and continues the cut ends past both ends of the grid.
static void continue_ends(Solid *solid, Axis axis, double from, double to, SolidContext *context) {
    const Grid *grid = context->grid;
    const double far = (double)grid->cells[axis] + OVERHANG;
    const double low = grid_line_position(grid, axis, -far);
    const double high = grid_line_position(grid, axis, far);
    cut(solid, (ClipLine){axis, SIDE_LOW, from, low}, &context->store);
    cut(solid, (ClipLine){axis, SIDE_HIGH, to, high}, &context->store);
}

static bool spans_period(const Solid *solid, const Grid *grid, Axis axis) {
    const double slack = TOUCHING_CELLS * grid_cell_at(grid, axis, grid->from[axis]);
    return grid_is_periodic(grid, axis) &&
           bounds_extent(&solid->bounds, axis) > period_along(grid, axis) - slack;
}

bool extrusion_extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]) {
    const Grid *grid = context->grid;
    const Bounds *edges = &context->edges;
    double *bottom = &solid->bounds.from[AXIS_Z], *top = &solid->bounds.to[AXIS_Z];
    if (context->conductor && grid_is_3d(grid)) {
        sheet_reach_grid_plane(grid, AXIS_Z, solid->offset[AXIS_Z], bottom, top);
    }
    const bool within = *top > edges->from[AXIS_Z] && *bottom < edges->to[AXIS_Z];
    endless[AXIS_Z] = !grid_is_3d(grid) || spans_period(solid, grid, AXIS_Z);
    *bottom = endless[AXIS_Z] || *bottom < edges->from[AXIS_Z] ? -INFINITY : *bottom;
    *top = endless[AXIS_Z] || *top > edges->to[AXIS_Z] ? INFINITY : *top;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        continue_ends(solid, axis, edges->from[axis], edges->to[axis], context);
        endless[axis] = false;
    }
    return within && solid->outline.count > 0;
}

// An axis-aligned rectangle also merges with its images along x and y.
static bool extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]) {
    const Grid *grid = context->grid;
    const bool within = extrusion_extend(solid, context, endless);
    for (Axis axis = AXIS_X; axis < AXES_2D && within; axis++) {
        const double length = bounds_extent(&solid->bounds, axis);
        const double width = bounds_extent(&solid->bounds, other_axis(axis));
        const double edge = grid->from[axis], cell = grid_cell_at(grid, axis, edge);
        endless[axis] = spans_period(solid, grid, axis) &&
                        fabs(polygon_area(solid->outline) / length - width) < GRID_TOLERANCE * cell;
        if (endless[axis]) {
            solid_move(solid, axis, edge - bounds_middle(&solid->bounds, axis));
            continue_ends(solid, axis, edge - cell / 4, edge + cell / 4, context);
        }
    }
    return within;
}

static bool spans(const Solid *solid, double bottom, double top) {
    return solid->bounds.from[AXIS_Z] <= bottom && solid->bounds.to[AXIS_Z] >= top;
}

static void drop_far_loops(Solid *solid, Bounds box, SolidStore *store) {
    const size_t count = solid->outline.count;
    if (count <= MANY_VERTICES) {
        return;
    }
    const size_t back = polygon_vertex(solid->outline, count - 1)->back;
    if (back > 0 && back + 1 < count) {
        bounds_move(&box, AXIS_X, -solid->offset[AXIS_X]);
        bounds_move(&box, AXIS_Y, -solid->offset[AXIS_Y]);
        store->failed |= !polygon_keep_loops(&solid->outline, &box, &store->vertices);
        polygon_bounds(solid->outline, solid->offset, &solid->bounds);
    }
}

Cover extrusion_clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    drop_far_loops(solid, *box, store);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        cut(solid, (ClipLine){axis, SIDE_LOW, box->from[axis], box->from[axis]}, store);
        cut(solid, (ClipLine){axis, SIDE_HIGH, box->to[axis], box->to[axis]}, store);
    }
    bool has_face = false;
    for (size_t k = 0; k < solid->outline.count && !has_face; k++) {
        has_face = polygon_vertex(solid->outline, k)->face;
    }
    const double area = bounds_extent(box, AXIS_X) * bounds_extent(box, AXIS_Y);
    if (!has_face && polygon_area(solid->outline) < area / 2) {
        return COVER_OUTSIDE;
    }
    varies[AXIS_X] = varies[AXIS_Y] = has_face;
    varies[AXIS_Z] = !spans(solid, box->from[AXIS_Z], box->to[AXIS_Z]);
    return has_face || varies[AXIS_Z] ? COVER_CUT : COVER_INSIDE;
}

static bool outline_contains(const Solid *solid, const double point[AXES_3D]) {
    return polygon_contains(solid->outline, point[AXIS_X] - solid->offset[AXIS_X],
                            point[AXIS_Y] - solid->offset[AXIS_Y]);
}

bool extrusion_contains(const Solid *solid, const double point[AXES_3D]) {
    return spans(solid, point[AXIS_Z], point[AXIS_Z]) && outline_contains(solid, point);
}

void extrusion_scan(const Solid *solid, Axis along, const double point[AXES_3D],
                    Crossings *crossings) {
    if (along != AXIS_Z && spans(solid, point[AXIS_Z], point[AXIS_Z])) {
        const double line = point[other_axis(along)] - solid->offset[other_axis(along)];
        polygon_scan(solid->outline, along, line, solid->offset[along], crossings);
    } else if (along == AXIS_Z && outline_contains(solid, point)) {
        crossings_add(crossings, (Crossing){solid->bounds.from[AXIS_Z], {0, 0, 1}, .winding = 1});
        crossings_add(crossings, (Crossing){solid->bounds.to[AXIS_Z], {0, 0, 1}, .winding = -1});
    }
}

void extrusion_cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                    Crossings *crossings) {
    const double dx = to[AXIS_X] - from[AXIS_X], dy = to[AXIS_Y] - from[AXIS_Y];
    const double x = from[AXIS_X] - solid->offset[AXIS_X], y = from[AXIS_Y] - solid->offset[AXIS_Y];
    for (size_t k = 0; k < solid->outline.count; k++) {
        const Vertex *a = polygon_vertex(solid->outline, k);
        const Vertex *b = polygon_next(solid->outline, k);
        const double left_a = dx * (a->at[AXIS_Y] - y) - dy * (a->at[AXIS_X] - x);
        const double left_b = dx * (b->at[AXIS_Y] - y) - dy * (b->at[AXIS_X] - x);
        if (left_a * left_b <= 0 && left_a != left_b) {
            const double nx = b->at[AXIS_Y] - a->at[AXIS_Y], ny = a->at[AXIS_X] - b->at[AXIS_X];
            const double distance = nx * (a->at[AXIS_X] - x) + ny * (a->at[AXIS_Y] - y);
            crossings_add(crossings,
                          (Crossing){distance / (nx * dx + ny * dy), .normal = {nx, ny}});
        }
    }
    double end;
    for (size_t k = 0; to[AXIS_Z] != from[AXIS_Z] && extrusion_vertex(solid, k, AXIS_Z, &end);
         k++) {
        const double share = (end - from[AXIS_Z]) / (to[AXIS_Z] - from[AXIS_Z]);
        crossings_add(crossings, (Crossing){share, .normal = {0, 0, 1}});
    }
}

bool extrusion_section(const Solid *solid, const Shape *shape, Axis normal, double position,
                       FlatShapes *cuts) {
    if (normal == AXIS_Z) {
        return LIST_PUSH(cuts, *shape);
    }
    Crossings crossings = {0};
    polygon_scan(solid->outline, other_axis(normal), position, 0, &crossings);
    crossings_sort(&crossings);
    Shape rectangle = flat_shape(shape, normal, SHAPE_RECTANGLE);
    rectangle.size[AXIS_Y] = shape->size[AXIS_Z];
    double from, to;
    for (size_t next = 0; crossings_next_span(&crossings, &next, &from, &to);) {
        rectangle.center[AXIS_X] = (from + to) / 2;
        rectangle.size[AXIS_X] = to - from;
        crossings.failed |= !LIST_PUSH(cuts, rectangle);
    }
    LIST_FREE(&crossings.list);
    return !crossings.failed;
}

bool extrusion_vertex(const Solid *solid, size_t k, Axis axis, double *at) {
    if (axis == AXIS_Z) {
        *at = k == 0 ? solid->bounds.from[axis] : solid->bounds.to[axis];
        return k < SIDE_COUNT;
    }
    *at = polygon_vertex(solid->outline, k)->at[axis] + solid->offset[axis];
    return k < solid->outline.count;
}

static bool curve(const Solid *solid, const Shape *shape, int k, const double point[AXES_3D],
                  SurfaceOffset *offset) {
    return outline_curve(shape, k, point[AXIS_X] - solid->offset[AXIS_X],
                         point[AXIS_Y] - solid->offset[AXIS_Y], offset);
}

const SolidKind extrusion_kind = {.extruded = true,
                                  .traits = outline_traits,
                                  .widen = outline_widen,
                                  .create = extrusion_create,
                                  .extend = extend,
                                  .clip = extrusion_clip,
                                  .contains = extrusion_contains,
                                  .scan = extrusion_scan,
                                  .cast = extrusion_cast,
                                  .section = extrusion_section,
                                  .vertex = extrusion_vertex,
                                  .curve = curve};
