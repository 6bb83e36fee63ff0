#include <math.h>

#include "core/format.h"
#include "grid/site.h"
#include "media/material.h"
#include "media/obstruction.h"
#include "sim/internal.h"

// An instability spreads evenly from where it began. That is the middle of the cells that have
// overflowed, or the strongest cell if none has.
typedef struct {
    Simulation *simulation;
    double overflowed, index_sum[AXES_3D];
    double strongest, strongest_index[AXES_3D];
} BlowUpSearch;

static void search_site(const Media *media, Site site, Real field, BlowUpSearch *search) {
    const double inverse_material = media_inverse_material(media, site);
    const double energy = inverse_material == 0 ? 0 : (double)field * field / inverse_material;
    const bool overflowed = !isfinite(energy), stronger = !overflowed && energy > search->strongest;
    search->overflowed += overflowed;
    search->strongest = stronger ? energy : search->strongest;
    for (Axis axis = AXIS_X; axis < AXES_3D && (overflowed || stronger); axis++) {
        const double index = (double)site_index(site, axis);
        search->index_sum[axis] += overflowed ? index : 0;
        search->strongest_index[axis] = stronger ? index : search->strongest_index[axis];
    }
}

static Status search_slab(void *context, const StateSlab *slab, Report *report) {
    BlowUpSearch *search = context;
    if (slab->cells.kind != VARIABLE_FIELD || slot_phase(slab->cells.slot) != PHASE_E) {
        return STATUS_OK;
    }
    TRY(state_read_slab(search->simulation, slab, report));
    for (size_t cell = 0; cell < slab->stored.count; cell++) {
        const Media *media = &search->simulation->model.media;
        Site site = site_in_box(&slab->cells.box, slab->cells.slot, (int64_t)cell);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const int64_t index = site_index(site, axis);
            site = site_moved(
                site, axis,
                bloch_index(&search->simulation->model.problem.bloch, axis, index).index - index);
        }
        search_site(media, part_global_site(&media->part, site), slab->values[cell], search);
    }
    return STATUS_OK;
}

static Status find_origin(Simulation *simulation, double point[AXES_3D], Report *report) {
    const Grid *grid = &simulation->model.grid;
    BlowUpSearch search = {.simulation = simulation};
    TRY(state_visit(simulation, search_slab, &search, report));
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double index = search.overflowed > 0 ? search.index_sum[axis] / search.overflowed
                                                   : search.strongest_index[axis];
        point[axis] = grid_position(grid, SLOT_EZ, axis, index);
    }
    return STATUS_OK;
}

// Moves a point in a layer to just inside the domain's edge. True if that layer is a PML.
static bool pull_into_domain(const Grid *grid, double point[AXES_3D]) {
    bool in_pml = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double low = grid->from[axis] + grid_cell_at(grid, axis, grid->from[axis]) / 2;
        const double high = grid->to[axis] - grid_cell_at(grid, axis, grid->to[axis]) / 2;
        in_pml |= point[axis] < low && grid->boundary[axis][SIDE_LOW] == BOUNDARY_PML;
        in_pml |= point[axis] > high && grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PML;
        point[axis] = fmin(fmax(point[axis], low), high);
    }
    return in_pml;
}

// Without a PML, the update is stable up to a `courant` of 1.
static const char *likely_cure(const Model *model, bool in_pml, size_t material) {
    if (model->scenario->run.courant > 1 || !grid_has_boundary(&model->grid, BOUNDARY_PML)) {
        return "; lower 'courant' in [run], and check that material";
    }
    if (in_pml) {
        return ", inside the PML, which amplifies the backward waves of metals and crystals; use "
               "'boundary = absorber', or keep the shape away from the edge";
    }
    return material_is_plasmonic(&model->scenario->materials[material], model->media.frequency) &&
                   model->surroundings[material]
               ? ", which goes on inside the PML, where its backward waves are amplified; use "
                 "'boundary = absorber', or keep the shape away from the edge"
               : "; the PML feeds a mode that is trapped there if its tail reaches the edge, so "
                 "enlarge the domain, raise 'pml_cells', or use 'boundary = absorber'";
}

Status blow_up_report(Simulation *simulation, Report *report) {
    const Model *model = &simulation->model;
    double point[AXES_3D] = {0};
    TRY(find_origin(simulation, point, report));
    const ListText place = format_lengths(point, grid_axes(&model->grid), 3);
    const bool in_pml = pull_into_domain(&model->grid, point);
    // Instabilities favour faces, so a shape within a cell of the point counts as being there.
    const size_t near = shape_index_near(&model->media, point);
    const Shape *shape = near == NO_SHAPE ? NULL : &model->scenario->shapes[near];
    const size_t material = shape_material(model->scenario, near);
    const int64_t step = simulation->progress.step;
    return report_failure(
        report, "the fields blew up by %s (step %lld), starting near (%s) in '%s' (%s%s)%s",
        format_quantity((double)step * model->grid.dt, "s", 3).text, (long long)step, place.text,
        model->scenario->materials[material].section.name, shape ? "shape " : "the background",
        shape ? shape->section.name : "", likely_cure(model, in_pml, material));
}
