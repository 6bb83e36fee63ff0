#include "media/storage.h"

#include "geometry/copies.h"
#include "geometry/solid.h"
#include "grid/mirror.h"
#include "grid/part.h"
#include "grid/scaling.h"
#include "media/material.h"
#include "media/mixing.h"
#include "media/surface_loss.h"

// For each corner that a slanted face cuts: its coupled sites, with the tiles' copies of them in
// 2-D, and what it takes to find them.
static const double CORNER_BYTES = 1100, CORNER_BUILDING_BYTES = 1500;

MediaNeeds media_needs(const Scenario *scenario, const Grid *grid, double main_frequency) {
    const Scaling scaling = scaling_of(scenario, grid);
    const double mu = scaling.vacuum_inverse[slot_is_electric(grid, SLOT_EZ) ? SLOT_HX : SLOT_EZ];
    bool lossy = false, magnetic = false, conductors = false, surface = false;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        const bool conductor = material_is_conductor(scenario, k, main_frequency, grid);
        conductors |= conductor;
        surface |= surface_is_lossy(scenario, k, main_frequency, grid);
        lossy |= !conductor && material_is_resistive(material);
        magnetic |= !conductor && material->mu != mu;
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const bool is_thin = shape->kind == SHAPE_WIRE || shape->sheet_conductance > 0;
        conductors |= is_thin;
        magnetic |= is_thin;
        lossy |= is_thin && !scenario->materials[shape->material].perfect_conductor;
    }
    const bool absorber = grid_has_boundary(grid, BOUNDARY_ABSORBER);
    MediaNeeds needs = {.conformal = conductors && scenario->domain.smoothing, .surface = surface};
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        const bool electric = slot_is_electric(grid, slot);
        needs.conductance[slot] = absorber || (electric ? lossy : surface);
        needs.inverse_material[slot] = electric || magnetic || absorber || needs.conformal ||
                                       surface || grid_has_boundary(grid, BOUNDARY_PMC);
    }
    return needs;
}

// Of a crystal, along the axis that has most.
static double poles_of(const Scenario *scenario, const Grid *grid, size_t index) {
    const Material *first = &scenario->materials[index];
    double most = 0;
    for (const Material *own = first; own < first + material_places(first); own++) {
        const bool conduction_is_pole = own->response_count > 0 && own->conductivity > 0 &&
                                        !mixing_has_conductance_beside_poles(scenario, grid);
        most = fmax(most, (double)(own->response_count + conduction_is_pole));
    }
    return most;
}

// The cells in the bounds of a shape's copies. Those on a mirror plane count for both sides.
static double cells_under(const Shape *shape, const Grid *grid) {
    Bounds bounds;
    const bool traced = shape_bounds(shape, grid_smallest_cell(grid), &bounds);
    double cells = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double extent = traced ? grid_line(grid, axis, bounds.to[axis]) -
                                           grid_line(grid, axis, bounds.from[axis])
                                     : INFINITY;
        const double layers = (double)grid_layer_cells(grid, axis);
        cells *= fmin((extent + 2) * fmax((double)shape->repeat[axis], 1) + layers,
                      (double)grid_indices(grid, axis)) +
                 (grid->mirror[axis] == SYMMETRY_NONE ? 0 : 2);
    }
    return cells;
}

// The cells between two coordinates, as far as the grid goes.
static double cells_between(const Grid *grid, Axis axis, double from, double to) {
    return fmin(fabs(grid_line(grid, axis, to) - grid_line(grid, axis, from)),
                (double)grid->cells[axis]);
}

// The cells that a polygon's slanted sides pass through.
static double cells_on_sides(const Shape *shape, const Grid *grid) {
    const Numbers points = shape->points;
    double cells = 0;
    for (size_t k = 0, start = 0, loop = 0; k < points.count; k += 2) {
        const size_t end = shape->layout.ends ? 2 * (size_t)shape->layout.ends[loop] : points.count;
        const double *a = points.values + k, *b = points.values + (k + 2 < end ? k + 2 : start);
        start = k + 2 < end ? start : end;
        loop += k + 2 == end;
        const double x = cells_between(grid, AXIS_X, a[AXIS_X], b[AXIS_X]),
                     y = cells_between(grid, AXIS_Y, a[AXIS_Y], b[AXIS_Y]);
        cells += (x > 0 && y > 0) || shape->angle != 0 || shape->taper != 0 ? x + y : 0;
    }
    return cells;
}

// A convex outline passes through as many cells as its bounds do.
static double cut_corners(const Shape *shape, const Grid *grid) {
    const double cell = grid_smallest_cell(grid);
    const ShapeTraits traits = solid_kind(shape)->traits(shape, (const double[]){cell, cell, cell});
    Bounds bounds;
    if (traits.axial || !shape_bounds(shape, cell, &bounds)) {
        return 0;
    }
    double side[AXES_3D] = {1, 1, 1}, copies = 1.0 / grid_mirror_copies(grid);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        side[axis] = cells_between(grid, axis, bounds.from[axis], bounds.to[axis]) + 1;
        copies *=
            fmin(fmax((double)shape->repeat[axis], 1), (double)grid->cells[axis] / side[axis] + 1);
    }
    const double outline = shape->kind == SHAPE_POLYGON || shape->kind == SHAPE_LAYOUT
                               ? cells_on_sides(shape, grid)
                               : 2 * (side[AXIS_X] + side[AXIS_Y]);
    const double caps = solid_kind(shape)->extruded ? 0 : 2 * side[AXIS_X] * side[AXIS_Y];
    return copies * ((shape->kind == SHAPE_RING ? 2 : 1) * outline * side[AXIS_Z] + caps);
}

static double coupled_corners(const Scenario *scenario, const Grid *grid, double main_frequency,
                              const Shape *shape) {
    const bool couples = scenario->domain.smoothing == SMOOTHING_FULL &&
                         grid->polarization != POLARIZATION_TM &&
                         !material_is_conductor(scenario, shape->material, main_frequency, grid);
    return couples && shape->voxels.place == 0 ? cut_corners(shape, grid) : 0;
}

static double all_cut_corners(const Scenario *scenario, const Grid *grid, double main_frequency) {
    double corners = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        corners += coupled_corners(scenario, grid, main_frequency, &scenario->shapes[k]);
    }
    return fmin(corners, grid_stepped_cell_count(grid));
}

MediaBytes media_bytes(const Scenario *scenario, const Grid *grid, double main_frequency) {
    const MediaNeeds needs = media_needs(scenario, grid, main_frequency);
    const Part part = part_of_stepped(grid);
    const double cells = (double)part.lattice.pitch * (double)lattice_rows(&part.lattice);
    double most = poles_of(scenario, grid, scenario->domain.background), poles = most * cells;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const double count = poles_of(scenario, grid, shape->material);
        poles += count > 0 ? count * cells_under(shape, grid) / grid_mirror_copies(grid) : 0;
        most = fmax(most, count);
    }
    const double corners = all_cut_corners(scenario, grid, main_frequency);
    MediaBytes bytes = {.coupling = corners * CORNER_BYTES,
                        .building = corners * CORNER_BUILDING_BYTES};
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        bytes.coefficients +=
            (needs.inverse_material[slot] + needs.conductance[slot]) * cells * sizeof(Real);
        if (slot_is_electric(grid, slot)) {
            bytes.pole_state += fmin(poles, most * cells) * 2 * sizeof(Real);
        }
    }
    return bytes;
}

// Each round of lent area reads 3 cells further, and each sharing or shortening one. A corner then
// looks for conductors within 3, and a coupled site needs the corners of its neighbours.
int64_t media_margin(const Scenario *scenario, const Grid *grid, double main_frequency) {
    enum { NEAR = 10, LENT_IN_A_PLANE = 42, LENT_IN_A_VOLUME = 17 };
    const bool lends = media_needs(scenario, grid, main_frequency).conformal &&
                       scenario->domain.smoothing == SMOOTHING_FULL &&
                       grid->polarization != POLARIZATION_TM;
    return NEAR + (!lends ? 0 : grid_is_3d(grid) ? LENT_IN_A_VOLUME : LENT_IN_A_PLANE);
}

// A shape that touches a side goes on through its layer.
static Box cells_of_copies(const Shape *shape, const Grid *grid) {
    Box cells = part_of_whole(grid).stored;
    Bounds first;
    if (!shape_bounds(shape, grid_smallest_cell(grid), &first)) {
        return cells;
    }
    const Bounds all = array_bounds(shape, first);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double last = (double)grid_domain_cells(grid, axis);
        const double from = floor(fmin(grid_line(grid, axis, all.from[axis]), last)),
                     to = ceil(fmax(grid_line(grid, axis, all.to[axis]), 0));
        const int64_t layer = grid->layer[axis][SIDE_LOW];
        cells.from[axis] = from > 0 ? layer + (int64_t)from : 0;
        cells.to[axis] = to < last ? layer + (int64_t)to + 1 : cells.to[axis];
    }
    return cells;
}

ShapeLoad media_load(const Scenario *scenario, const Grid *grid, double main_frequency,
                     size_t shape) {
    const double around = poles_of(scenario, grid, scenario->domain.background);
    if (shape == NO_SHAPE) {
        return (ShapeLoad){part_of_whole(grid).stored, around, 0};
    }
    const Shape *own = &scenario->shapes[shape];
    const Box cells = cells_of_copies(own, grid);
    const double count = fmax((double)box_site_count(&cells), 1);
    const double poles = fmax(poles_of(scenario, grid, own->material) - around, 0);
    const double corners =
        grid_mirror_copies(grid) * coupled_corners(scenario, grid, main_frequency, own);
    return (ShapeLoad){cells, poles > 0 ? poles * fmin(cells_under(own, grid) / count, 1) : 0,
                       fmin(corners / count, 1)};
}
