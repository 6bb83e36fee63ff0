#include "analysis/coarsening.h"

#include "core/format.h"
#include "geometry/shape_cells.h"
#include "media/material.h"
#include "model/coarsest.h"
#include "model/layout.h"
#include "model/wave_axes.h"

static const double RATIOS[COARSER_RATIOS] = {2, 1.5};

// What the coarser grid must keep at each of those ratios.
static const Resolution LEAST[COARSER_RATIOS] = {
    {.wavelength_cells = 8, .radius_cells = 2, .metal_cells = 3, .thickness_cells = 1},
    {.wavelength_cells = 6, .metal_cells = 2.5}};

static double wavelength_cells(const Model *model) {
    if (model->scenario->domain.graded) {
        const Coarsest coarsest = coarsest_at(model, model->excitations.band.high);
        return coarsest.wavelength / coarsest.cell;
    }
    bool invariant[AXES_3D] = {false};
    wave_axes_find_invariant(model->scenario, invariant);
    double cell = grid_smallest_cell(&model->grid);
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        cell = fmax(cell, invariant[axis] ? 0 : axis_largest_cell(&model->grid, axis));
    }
    return layout_densest_with_loss(model, cell).wavelength / cell;
}

// A block that ends within the domain along only one axis is a layer.
static bool has_corners(const Shape *shape, ShapeTraits traits, const Grid *grid) {
    int ending = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        ending += shape->size[axis] < (grid->to[axis] - grid->from[axis]) * (1 - GRID_TOLERANCE);
    }
    if (shape->kind == SHAPE_RECTANGLE) {
        return ending > 1;
    }
    const bool has_rims = grid_is_3d(grid) && shape->kind != SHAPE_SPHERE &&
                          shape->size[AXIS_Z] < grid->to[AXIS_Z] - grid->from[AXIS_Z];
    return !traits.curved || has_rims;
}

static void add_shape(const Model *model, const Shape *shape, Resolution *resolution) {
    const Scenario *scenario = model->scenario;
    const Grid *grid = &model->grid;
    const Material *material = &scenario->materials[shape->material];
    const double frequency = model->excitations.main_frequency;
    const bool conductor = material_is_conductor(scenario, shape->material, frequency, grid);
    const bool in_metal =
        dielectric_index(&scenario->materials[scenario->domain.background], frequency) == 0;
    const bool metal = conductor || in_metal || dielectric_index(material, frequency) == 0;
    const ShapeTraits traits = shape_traits(shape, grid);
    double cell[AXES_3D];
    shape_cells(shape, grid, false, cell);
    const double thickness = fmin(traits.thickness / traits.cell,
                                  grid_is_3d(grid) ? shape->size[AXIS_Z] / cell[AXIS_Z] : INFINITY);
    const double radius = traits.curved ? traits.radius / traits.cell : INFINITY;
    resolution->radius_cells = fmin(resolution->radius_cells, radius);
    if (metal && radius < resolution->metal_cells) {
        resolution->metal_cells = radius;
        resolution->metal = shape;
    }
    if (thickness >= 1) {
        resolution->thickness_cells = fmin(resolution->thickness_cells, thickness);
    }
    const Smoothing smoothing = scenario->domain.smoothing;
    const bool along_faces = grid->polarization == POLARIZATION_TM;
    resolution->first_order |= smoothing == SMOOTHING_OFF || (metal && thickness < RATIOS[0]) ||
                               (smoothing != SMOOTHING_FULL && !traits.axial && !along_faces) ||
                               (has_corners(shape, traits, grid) && (conductor || !along_faces));
}

Resolution resolution_of(const Model *model) {
    Resolution resolution = {wavelength_cells(model), model->excitations.band.high, INFINITY,
                             INFINITY, .thickness_cells = INFINITY};
    for (size_t k = 0; k < model->scenario->shape_count; k++) {
        add_shape(model, &model->scenario->shapes[k], &resolution);
    }
    return resolution;
}

static void warn_too_coarse(const Model *model, Resolution own, Report *report) {
    const double ratio = RATIOS[COARSER_RATIOS - 1];
    const Resolution least = LEAST[COARSER_RATIOS - 1];
    const Origin origin = section_origin(&model->scenario->domain.section, "cell");
    if (own.metal && own.metal_cells < ratio * least.metal_cells) {
        report_warning(report, origin,
                       "--extrapolate gives no estimate: shape '%s' has only %g cells in its "
                       "radius, and a coarser grid needs %g; use smaller cells, or --converge",
                       own.metal->section.name, floor(10 * own.metal_cells) / 10,
                       ratio * least.metal_cells);
    } else {
        report_warning(report, origin,
                       "--extrapolate gives no estimate: the grid has only %g cells per "
                       "wavelength, and a coarser grid needs %g; use smaller cells, or --converge",
                       floor(10 * own.wavelength_cells) / 10, ratio * least.wavelength_cells);
    }
}

size_t coarser_ratios(const Model *model, double ratios[COARSER_RATIOS], Report *report) {
    const Resolution own = resolution_of(model);
    size_t count = 0;
    for (size_t k = 0; k < COARSER_RATIOS; k++) {
        const double ratio = RATIOS[k] * (1 - GRID_TOLERANCE);
        if (own.wavelength_cells >= ratio * LEAST[k].wavelength_cells &&
            own.radius_cells >= ratio * LEAST[k].radius_cells &&
            own.metal_cells >= ratio * LEAST[k].metal_cells &&
            own.thickness_cells >= ratio * LEAST[k].thickness_cells) {
            ratios[count++] = RATIOS[k];
        }
    }
    if (count == 0) {
        warn_too_coarse(model, own, report);
    }
    return count;
}

// Sums of the squared ratio of cells, and of its square.
typedef struct {
    double count, first, second;
} Moments;

static void add_axis(const Grid *fine, const Grid *coarse, Axis axis, Moments *moments) {
    const int64_t cells = grid_domain_cells(fine, axis);
    for (int64_t k = 0; k < cells; k++) {
        const double middle = grid_line_position(fine, axis, (double)k + 0.5);
        const double square =
            pow(grid_cell_at(coarse, axis, middle) / grid_cell_at(fine, axis, middle), 2);
        moments->first += square / (double)cells;
        moments->second += square * square / (double)cells;
    }
    moments->count++;
}

Coarsening coarsening_between(const Model *fine, const Model *coarse) {
    bool invariant[AXES_3D] = {false};
    wave_axes_find_invariant(fine->scenario, invariant);
    Moments moments = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(&fine->grid); axis++) {
        if (!invariant[axis] && grid_domain_cells(&fine->grid, axis) > 1) {
            add_axis(&fine->grid, &coarse->grid, axis, &moments);
        }
    }
    const double square = moments.count > 0 ? moments.first / moments.count : 1;
    const double variance = fmax(moments.second / fmax(moments.count, 1) - square * square, 0);
    // The step's error counts for as much as it would be beside that of the largest cells.
    const double weight = pow(grid_smallest_cell(&fine->grid) / grid_largest_cell(&fine->grid), 2);
    const double in_time = weight * (pow(coarse->grid.dt / fine->grid.dt, 2) - square);
    return (Coarsening){resolution_of(fine), sqrt(square), hypot(sqrt(variance), in_time) / square};
}
