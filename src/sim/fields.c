#include "sim/fields.h"

#include <math.h>

#include "grid/site.h"
#include "media/point_weights.h"
#include "model/footprint.h"
#include "sim/internal.h"

Status fields_read_box(Simulation *simulation, Slot slot, Box box, Real *values, Report *report) {
    const Excerpt excerpt = {
        SHOW_FIELD, slot, 1, box, {AXIS_X, AXIS_Y, AXIS_Z}, simulation->model.media.part.fold};
    return simulation->backend->calls->excerpt(simulation->backend, &excerpt, values, report);
}

// Returns whether all values are finite. Only the ends of a row can lie on a wall along x.
static bool row_to_si(const Model *model, Site first, int64_t width, const Real *fields,
                      float *values) {
    bool finite = true;
    double unit = 0;
    for (int64_t k = 0; k < width; k++) {
        if (k < 2 || k == width - 1) {
            const Site site = {first.i + (int32_t)k, first.j, first.k, first.slot};
            unit = scaling_field(&model->sources.scaling, &model->grid, site);
        }
        values[k] = (float)(unit * fields[k]);
        finite &= isfinite(values[k]) != 0;
    }
    return finite;
}

static Status read_slab(Simulation *simulation, Slot slot, Box slab, Real *fields, float *values,
                        Report *report) {
    TRY(fields_read_box(simulation, slot, slab, fields, report));
    const int64_t width = box_extent(&slab, AXIS_X), height = box_extent(&slab, AXIS_Y);
    bool finite = true;
    for (int64_t row = 0; row < height * box_extent(&slab, AXIS_Z); row++) {
        const Site first =
            site_at(slot, (int64_t[]){slab.from[AXIS_X], slab.from[AXIS_Y] + row % height,
                                      slab.from[AXIS_Z] + row / height});
        finite &=
            row_to_si(&simulation->model, first, width, fields + row * width, values + row * width);
    }
    return finite ? STATUS_OK : blow_up_report(simulation, report);
}

Status simulation_read_box(Simulation *simulation, Slot slot, Box box, float *values,
                           Report *report) {
    const Grid *grid = &simulation->model.grid;
    const Axis slowest = (Axis)(grid_axes(grid) - 1);
    const int64_t layers = box_extent(&box, slowest);
    const int64_t layer_cells = box_site_count(&box) / layers;
    const int64_t thickness = index_min(divide_up(SLAB_CELLS, layer_cells), layers);
    Real *fields = malloc((size_t)(thickness * layer_cells) * sizeof *fields);
    Status status = fields ? STATUS_OK : report_out_of_memory(report);
    for (int64_t done = 0; done < layers && status == STATUS_OK; done += thickness) {
        Box slab = box;
        slab.from[slowest] += done;
        slab.to[slowest] = index_min(slab.from[slowest] + thickness, box.to[slowest]);
        status = read_slab(simulation, slot, slab, fields, values + done * layer_cells, report);
    }
    free(fields);
    return status;
}

Status simulation_read_field(Simulation *simulation, Component component, float *values,
                             Report *report) {
    const Grid *grid = &simulation->model.grid;
    const Slot slot = component_slot(component, grid->polarization);
    return simulation_read_box(simulation, slot, grid_domain_box(grid, slot), values, report);
}

static Status read_weighted(Simulation *simulation, const PointWeights *point, double *value,
                            Report *report) {
    const Model *model = &simulation->model;
    *value = 0;
    for (int k = 0; k < point->count; k++) {
        const Site site = point->sites[k];
        Real field = 0;
        Box cell;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            cell.from[axis] = bloch_place(&model->problem.bloch, axis, 0, site_index(site, axis));
            cell.to[axis] = cell.from[axis] + 1;
        }
        TRY(fields_read_box(simulation, site.slot, cell, &field, report));
        const double unit = scaling_field(&model->sources.scaling, &model->grid, site);
        *value += point->weights[k] * (unit * field);
    }
    return STATUS_OK;
}

Status simulation_fields_at(Simulation *simulation, const double point[], double values[],
                            Report *report) {
    const Model *model = &simulation->model;
    Interpolator interpolator = interpolator_of(&model->media);
    interpolator_aim(&interpolator, point, point);
    Status status = STATUS_OK;
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid) && status == STATUS_OK; slot++) {
        const PointWeights weights = interpolator_weights(&interpolator, slot, point, false);
        status = read_weighted(simulation, &weights, &values[slot], report);
    }
    return interpolator_close(&interpolator) ? status : report_out_of_memory(report);
}
