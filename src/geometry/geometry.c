#include "geometry/geometry.h"

#include "geometry/copies.h"
#include "geometry/sheet_order.h"
#include "geometry/sheets.h"
#include "geometry/wire.h"

enum {
    MOST_IMAGES = 1024,   // periodic images of one copy; a longer shape loses its ends
    MOST_COPIES = 1 << 22 // of all shapes together
};

// Of the smallest cell.
static const double CURVE_TOLERANCE = 1.0 / 256;

typedef struct {
    Geometry *geometry;
    Bounds window; // what lies outside is left out
    int64_t copies;
    Solids *list;   // that the shape in hand goes to
    Sheets *sheets; // NULL if no conductor is thickened
} Placer;

// Copy k among those along all three axes, counted along x first.
static Solid nth_copy(Solid solid, const Copies copies[AXES_3D], int64_t k) {
    for (Axis axis = AXIS_X; axis < AXES_3D; k /= (int64_t)copies[axis++].count) {
        solid_move(&solid, axis, copies_offset(copies[axis], k % (int64_t)copies[axis].count));
    }
    return solid;
}

static int64_t copy_count(const Copies copies[AXES_3D]) {
    return (int64_t)(copies[AXIS_X].count * copies[AXIS_Y].count * copies[AXIS_Z].count);
}

static bool place_images(Placer *placer, const Solid *solid, const bool endless[AXES_3D]) {
    Geometry *geometry = placer->geometry;
    const Grid *grid = geometry->grid;
    Copies images[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double period = endless[axis] ? 0 : period_along(grid, axis);
        const bool alone = axis != AXIS_Z && !grid_is_periodic(grid, other_axis(axis));
        const Copies all = copies_in_periods(period, axis, &solid->bounds, &placer->window);
        images[axis] = copies_middle(all, alone ? MOST_IMAGES : sqrt(MOST_IMAGES));
        geometry->cut_short[solid->shape] |= images[axis].count < all.count;
    }
    placer->copies += index_max(copy_count(images) - 1, 0);
    bool placed = true;
    for (int64_t k = 0; k < copy_count(images) && placed; k++) {
        placed = LIST_PUSH(placer->list, nth_copy(*solid, images, k));
    }
    return placed;
}

static bool place_array(Placer *placer, const Shape *shape, size_t index) {
    Geometry *geometry = placer->geometry;
    SolidContext *context = &geometry->context;
    Solid first;
    bool placed = solid_create(shape, context, &first);
    first.shape = (uint32_t)index;
    Copies array[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        array[axis] = copies_in_array(shape, axis, &first.bounds, &context->edges);
    }
    for (int64_t k = 0; k < copy_count(array) && placed; k++) {
        Solid copy = nth_copy(first, array, k);
        bool endless[AXES_3D];
        placed = placer->copies++ <= MOST_COPIES;
        if (placed && placer->list == &geometry->wires) {
            geometry->placed[index] = true;
            placed = LIST_PUSH(placer->list, copy);
        } else if (placed && copy.kind->extend(&copy, context, endless)) {
            geometry->placed[index] = true;
            placed = place_images(placer, &copy, endless);
        }
    }
    return placed && !context->store.failed;
}

static bool place_widened(Placer *placer, const Shape *given, size_t index) {
    Geometry *geometry = placer->geometry;
    const bool conductor = geometry->context.conductor;
    Shape shape = *given;
    if (conductor) {
        double cell[AXES_3D];
        shape_cells(&shape, geometry->grid, true, cell);
        solid_kind(&shape)->widen(&shape, cell);
        if (shape.is_sheet && sheet_normal(&shape) == AXES_3D) {
            shape.size[shape.across] = sheet_gapless(&shape, cell);
        }
    }
    if (conductor && sheet_normal(&shape) != AXES_3D) {
        sheet_extend(&shape, geometry->grid);
    }
    if (placer->sheets && conductor) {
        sheets_add(placer->sheets, given, &shape, geometry->grid);
    } else if (placer->sheets) {
        geometry->cuts_sheet[index] |=
            (uint8_t)sheets_extend_cut(placer->sheets, &shape, geometry->grid);
    }
    return place_array(placer, &shape, index);
}

// Each sheet of an upright stack has its own nearest plane.
static bool place_sheets(Placer *placer, size_t index) {
    Geometry *geometry = placer->geometry;
    const Shape *stack = &geometry->scenario->shapes[index];
    const Axis normal = sheet_normal(stack);
    bool placed = true;
    for (int64_t k = 0; k < (normal == AXES_3D ? 1 : stack->repeat[normal]) && placed; k++) {
        Shape sheet = *stack;
        double at = 0;
        if (normal != AXES_3D) {
            sheet.repeat[normal] = 1;
            at = sheet.center[normal] += (double)k * stack->pitch[normal];
        }
        size_t solid = geometry->solids.count;
        placed = place_widened(placer, &sheet, index);
        for (; solid < geometry->solids.count && placed && geometry->context.conductor; solid++) {
            placed = LIST_PUSH(&geometry->metal_sheets, (PlacedSheet){solid, normal, at});
        }
    }
    return placed;
}

bool shape_is_unpainted(const Geometry *geometry, const Shape *shape) {
    return shape->kind == SHAPE_WIRE ? !geometry->conductor || !wire_is_thick(shape, geometry->grid)
                                     : shape->sheet_conductance > 0;
}

static bool place_shape(Placer *placer, size_t index) {
    Geometry *geometry = placer->geometry;
    const Shape *shape = &geometry->scenario->shapes[index];
    if (shape_is_unpainted(geometry, shape)) {
        geometry->context.conductor = false;
        placer->list = shape->kind == SHAPE_WIRE ? &geometry->wires : &geometry->films;
        return place_array(placer, shape, index);
    }
    placer->list = &geometry->solids;
    geometry->context.conductor = geometry->conductor && geometry->conductor[shape->material];
    return geometry->conductor && shape->is_sheet ? place_sheets(placer, index)
                                                  : place_widened(placer, shape, index);
}

// The grid may round the domain up; a shape touches the edge that the user gave.
static Bounds edges_of(const Domain *domain, const Grid *grid) {
    Bounds edges = ALL_SPACE;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double from = fmax(domain->center[axis] - domain->size[axis] / 2, grid->from[axis]);
        const double to = fmin(domain->center[axis] + domain->size[axis] / 2, grid->to[axis]);
        if (!grid_is_periodic(grid, axis)) {
            edges.from[axis] = from + TOUCHING_CELLS * grid_cell_at(grid, axis, from);
            edges.to[axis] = to - TOUCHING_CELLS * grid_cell_at(grid, axis, to);
        }
    }
    return edges;
}

static bool start(const Scenario *scenario, const Grid *grid, Geometry *geometry) {
    *geometry = (Geometry){scenario, grid,
                           .context = {grid, edges_of(&scenario->domain, grid),
                                       .tolerance = CURVE_TOLERANCE * grid_smallest_cell(grid)}};
    Pool *pool = &geometry->context.pool;
    geometry->placed = pool_allocate(pool, scenario->shape_count, sizeof(bool));
    geometry->cut_short = pool_allocate(pool, scenario->shape_count, sizeof(bool));
    geometry->cuts_sheet = pool_allocate(pool, scenario->shape_count, sizeof(uint8_t));
    return !pool->failed;
}

Status geometry_build(const Scenario *scenario, const Grid *grid, const bool *conductor,
                      Geometry *geometry, Report *report) {
    if (!start(scenario, grid, geometry)) {
        return report_out_of_memory(report);
    }
    geometry->conductor = conductor;
    Sheets sheets = {0};
    Placer placer = {geometry, .window = bounds_around(grid, grid->from, grid->to, GEOMETRY_MARGIN),
                     .sheets = conductor && scenario->run.release > 1 ? &sheets : NULL};
    const size_t *order = sheet_order(scenario, grid, conductor, &geometry->context.pool);
    if (geometry->context.pool.failed) {
        return report_out_of_memory(report);
    }
    for (size_t n = 0; n < scenario->shape_count; n++) {
        const size_t k = order[n];
        if (place_shape(&placer, k)) {
            continue;
        }
        const Section *section = &scenario->shapes[k].section;
        return placer.copies <= MOST_COPIES
                   ? report_out_of_memory(report)
                   : report_error(report, section_origin(section, "repeat"),
                                  "shape '%s' brings the copies of shapes in the domain to more "
                                  "than %d; lower 'repeat'",
                                  section->name, MOST_COPIES);
    }
    return STATUS_OK;
}

void geometry_free(Geometry *geometry) {
    LIST_FREE(&geometry->solids);
    LIST_FREE(&geometry->wires);
    LIST_FREE(&geometry->films);
    LIST_FREE(&geometry->metal_sheets);
    solid_context_free(&geometry->context);
}

static bool covers_box(const Solid *solid, const Bounds *box) {
    bool covers = true;
    for (int corner = 0; corner < 1 << AXES_3D && covers; corner++) {
        double point[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] = corner >> axis & 1 ? box->to[axis] : box->from[axis];
        }
        covers = solid_covers(solid, point);
    }
    return covers;
}

bool shape_at_point(const Scenario *scenario, const Grid *grid, const double point[],
                    size_t *shape) {
    Geometry geometry;
    Placer placer = {&geometry, .window = bounds_around(grid, point, point, GRID_TOLERANCE)};
    bool placed = start(scenario, grid, &geometry);
    geometry.context.points_only = true;
    *shape = NO_SHAPE;
    for (size_t k = scenario->shape_count; placed && *shape == NO_SHAPE && k-- > 0;) {
        geometry.solids.count = geometry.context.store.vertices.count = 0;
        placed = place_shape(&placer, k);
        for (size_t n = 0; placed && n < geometry.solids.count; n++) {
            *shape = covers_box(&geometry.solids.items[n], &placer.window) ? k : *shape;
        }
    }
    geometry_free(&geometry);
    return placed;
}
