#include "analysis/resolution.h"

#include "geometry/shape_cells.h"
#include "media/material.h"
#include "model/coarsest.h"
#include "model/layout.h"
#include "model/wave_axes.h"
#include "monitors/frequencies.h"

// A metal that is thinner, in cells, keeps its thickness only on a grid that was fitted to it.
static const double THIN_METAL_CELLS = 1.5;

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

static SceneClass class_of_faces(const Model *model, const Shape *shape, ShapeTraits traits,
                                 bool metal) {
    const Smoothing smoothing = model->scenario->domain.smoothing;
    const bool along_faces = model->grid.polarization == POLARIZATION_TM;
    const bool corners = has_corners(shape, traits, &model->grid);
    if (smoothing == SMOOTHING_OFF || (corners && (metal || !along_faces)) ||
        (smoothing != SMOOTHING_FULL && !traits.axial && !along_faces)) {
        return SCENE_SINGULAR;
    }
    if (traits.curved) {
        return along_faces ? SCENE_SMOOTH : SCENE_UNEVEN;
    }
    return metal || corners || !traits.axial || smoothing != SMOOTHING_FULL ? SCENE_UNEVEN
                                                                            : SCENE_LAYERED;
}

static void raise_class(Resolution *resolution, SceneClass least) {
    resolution->regularity = least > resolution->regularity ? least : resolution->regularity;
}

static void add_shape(const Model *model, const Shape *shape, Resolution *resolution) {
    const Material *materials = model->scenario->materials;
    const Grid *grid = &model->grid;
    const double frequency = model->excitations.main_frequency;
    const bool is_metal = dielectric_index(&materials[shape->material], frequency) == 0;
    const bool has_metal_face =
        is_metal ||
        dielectric_index(&materials[model->scenario->domain.background], frequency) == 0;
    const ShapeTraits traits = shape_traits(shape, grid);
    double cell[AXES_3D];
    shape_cells(shape, grid, false, cell);
    const double thickness = fmin(traits.thickness / traits.cell,
                                  grid_is_3d(grid) ? shape->size[AXIS_Z] / cell[AXIS_Z] : INFINITY);
    const double radius = traits.curved ? traits.radius / traits.cell : INFINITY;
    resolution->radius_cells = fmin(resolution->radius_cells, radius);
    if (has_metal_face && radius < resolution->metal_cells) {
        resolution->metal_cells = radius;
        resolution->curved_metal = shape;
    }
    if (thickness >= 1) {
        resolution->thickness_cells = fmin(resolution->thickness_cells, thickness);
    }
    const bool is_averaged =
        traits.axial && !material_is_conductor(model->scenario, shape->material, frequency, grid);
    if (is_metal && !is_averaged && thickness < THIN_METAL_CELLS && !grid->fitted) {
        resolution->thin_metal = shape;
        raise_class(resolution, SCENE_THIN_METAL);
    }
    raise_class(resolution, class_of_faces(model, shape, traits, has_metal_face));
}

static SceneClass class_of_monitor(const Monitor *monitor) {
    switch (monitor->kind) {
    case MONITOR_TRANSMISSION:
    case MONITOR_FIELD:
        return SCENE_LAYERED;
    case MONITOR_SCATTERING:
    case MONITOR_DIFFRACTION:
    case MONITOR_RESONANCE:
        return SCENE_SMOOTH;
    case MONITOR_PROBE:
        return names_no_frequencies(monitor) ? SCENE_LAYERED : SCENE_UNEVEN;
    default:
        return SCENE_UNEVEN;
    }
}

Resolution resolution_of(const Model *model) {
    const Scenario *scenario = model->scenario;
    Resolution resolution = {wavelength_cells(model), INFINITY, INFINITY, INFINITY,
                             .graded = grid_is_graded(&model->grid)};
    for (size_t k = 0; k < scenario->shape_count; k++) {
        add_shape(model, &scenario->shapes[k], &resolution);
    }
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const Monitor *monitor = &scenario->monitors[m];
        raise_class(&resolution, class_of_monitor(monitor));
        resolution.has_points |= monitor->kind == MONITOR_PROBE && !names_no_frequencies(monitor);
    }
    for (size_t k = 0; k < scenario->source_count; k++) {
        const SourceKind kind = scenario->sources[k].kind;
        resolution.has_points |= kind == SOURCE_POINT || kind == SOURCE_LINE;
    }
    return resolution;
}
