// The back end's part of the state. Nothing here knows how a back end lays it out.
#include <stdio.h>
#include <string.h>

#include "grid/site.h"
#include "sim/internal.h"

Status state_read_sums(Simulation *simulation, size_t first, size_t count, Phasor *sums,
                       Report *report) {
    Backend *backend = simulation->backend;
    const SumRange range = {first, count};
    return count > 0 ? backend->calls->read_sums(backend, range, sums, report) : STATUS_OK;
}

Status state_write_sums(Simulation *simulation, size_t first, size_t count, const Phasor *sums,
                        Report *report) {
    Backend *backend = simulation->backend;
    return backend->calls->write_sums(backend, (SumRange){first, count}, sums, report);
}

PoleSpan state_pole_span(const Problem *problem, const StateBox *cells, const PoleRun *run) {
    const Box *box = &cells->box;
    const int64_t x = run->site.i - box->from[AXIS_X], y = run->site.j - box->from[AXIS_Y],
                  z = run->site.k - box->from[AXIS_Z];
    const int64_t width = box_extent(box, AXIS_X), height = box_extent(box, AXIS_Y);
    const int64_t first = index_max(x, 0), end = index_min(x + run->length, width);
    if (run->site.slot != cells->slot ||
        cells->index / 2 >= problem->media[run->medium].pole_count || first >= end || y < 0 ||
        y >= height || z < 0 || z >= box_extent(box, AXIS_Z)) {
        return (PoleSpan){0};
    }
    return (PoleSpan){(size_t)((z * height + y) * width + first), (size_t)(first - x),
                      (size_t)(end - first)};
}

Status state_read_slab(Simulation *simulation, const StateSlab *slab, Report *report) {
    TRY(state_pack(simulation, &slab->cells, slab->values, report));
    Real *listed = slab->values;
    for (const PoleRun *run = slab->runs; run != slab->runs_end; run++) {
        const PoleSpan span = state_pole_span(&simulation->model.problem, &slab->cells, run);
        memmove(listed, slab->values + span.cell, span.count * sizeof(Real));
        listed += span.count;
    }
    return STATUS_OK;
}

Status state_write_slab(Simulation *simulation, const StateSlab *slab, Report *report) {
    const Real *listed = slab->values + slab->stored.count;
    for (const PoleRun *run = slab->runs_end; run != slab->runs; run--) {
        const PoleSpan span = state_pole_span(&simulation->model.problem, &slab->cells, run - 1);
        listed -= span.count;
        memmove(slab->values + span.cell, listed, span.count * sizeof(Real));
    }
    return state_unpack(simulation, &slab->cells, slab->values, report);
}

typedef struct {
    const Problem *problem;
    SlabVisitor *visit;
    void *context;
    Report *report;
    char name[64];
    Real *values;
} StateWalk;

// Narrows the slab's runs to those in its cells, and gives it the next stretch of the list.
static void find_pole_sites(const Problem *problem, StateSlab *slab) {
    const Box *box = &slab->cells.box;
    const Site first = site_at(slab->cells.slot, box->from);
    const Site last =
        site_at(slab->cells.slot,
                (int64_t[]){box->to[AXIS_X] - 1, box->to[AXIS_Y] - 1, box->to[AXIS_Z] - 1});
    const PoleRun *end = problem->runs + problem->run_count;
    while (slab->runs < end && site_compare(pole_run_end(slab->runs), first) <= 0) {
        slab->runs++;
    }
    const size_t offset = slab->stored.offset + slab->stored.count;
    size_t count = 0;
    for (slab->runs_end = slab->runs;
         slab->runs_end < end && site_compare(slab->runs_end->site, last) <= 0; slab->runs_end++) {
        count += state_pole_span(problem, &slab->cells, slab->runs_end).count;
    }
    slab->stored = (ArraySlab){{offset}, {count}, offset, count};
}

// `sites` is the length of a pole's list, and 0 for the other variables.
static Status visit_variable(const StateWalk *walk, StateBox whole, size_t sites) {
    const ArrayLayout dense = array_layout_of_box(ELEMENT_REAL, &whole.box);
    StateSlab slab = {walk->name, sites ? (ArrayLayout){ELEMENT_REAL, 1, {sites}} : dense,
                      .cells = whole, .runs = sites ? walk->problem->runs : NULL,
                      .values = walk->values};
    for (ArraySlab piece = {0}; array_next_slab(&dense, &piece);) {
        slab.cells.box = array_slab_box(&piece, &whole.box);
        if (sites) {
            find_pole_sites(walk->problem, &slab);
        } else {
            slab.stored = piece;
        }
        TRY(slab.stored.count > 0 ? walk->visit(walk->context, &slab, walk->report) : STATUS_OK);
    }
    return STATUS_OK;
}

// Gives the number of sites that have the variable's pole, and shrinks its box around them.
static size_t bound_pole_sites(const Problem *problem, StateBox *variable) {
    Box bounds = {.from = {INT64_MAX, INT64_MAX, INT64_MAX}};
    size_t sites = 0;
    for (size_t k = 0; k < problem->run_count; k++) {
        const PoleRun *run = &problem->runs[k];
        const size_t count = state_pole_span(problem, variable, run).count;
        for (Axis axis = AXIS_X; axis < AXES_3D && count > 0; axis++) {
            const int64_t index = site_index(run->site, axis);
            bounds.from[axis] = index_min(bounds.from[axis], index);
            bounds.to[axis] =
                index_max(bounds.to[axis], index + (axis == AXIS_X ? run->length : 1));
        }
        sites += count;
    }
    variable->box = bounds;
    return sites;
}

static Status visit_component(StateWalk *walk, Slot slot, const char *component, Box all) {
    const Problem *problem = walk->problem;
    snprintf(walk->name, sizeof walk->name, "field/%s", component);
    TRY(visit_variable(walk, (StateBox){VARIABLE_FIELD, slot, .box = all}, 0));
    for (Axis axis = AXIS_X; axis < lattice_axes(&problem->lattice); axis++) {
        Box layers[SIDE_COUNT] = {all, all};
        layers[SIDE_LOW].to[axis] = problem->cpml[axis].low;
        layers[SIDE_HIGH].from[axis] = problem->cpml[axis].high;
        for (Side side = SIDE_LOW; side < SIDE_COUNT && axis != slot_axis(slot); side++) {
            snprintf(walk->name, sizeof walk->name, "psi/%c_%s/%s", "xyz"[axis],
                     side == SIDE_LOW ? "low" : "high", component);
            TRY(visit_variable(walk, (StateBox){VARIABLE_PSI, slot, axis, .box = layers[side]}, 0));
        }
    }
    for (uint32_t index = 0;; index++) {
        StateBox variable = {VARIABLE_POLE, slot, .index = index, .box = all};
        const size_t sites = bound_pole_sites(problem, &variable);
        if (sites == 0) {
            return STATUS_OK;
        }
        snprintf(walk->name, sizeof walk->name, "poles/%s/%c%u", component, "pq"[index % 2],
                 index / 2);
        TRY(visit_variable(walk, variable, sites));
    }
}

static Status visit_coupled(const StateWalk *walk) {
    StateSlab slab = {"coupled/state",
                      {ELEMENT_REAL, 1, {walk->problem->coupling.state_count}},
                      .values = walk->values};
    while (array_next_slab(&slab.layout, &slab.stored)) {
        slab.cells = state_coupled_box(slab.stored.offset, slab.stored.count);
        TRY(walk->visit(walk->context, &slab, walk->report));
    }
    return STATUS_OK;
}

Status state_visit(Simulation *simulation, SlabVisitor *visit, void *context, Report *report) {
    const Grid *grid = &simulation->model.grid;
    StateWalk walk = {&simulation->model.problem, visit, context, report,
                      .values = malloc(SLAB_BYTES)};
    Status status = walk.values ? STATUS_OK : report_out_of_memory(report);
    const Box all = lattice_box(&walk.problem->lattice);
    for (Slot slot = SLOT_HX; slot < grid_slots(grid) && status == STATUS_OK; slot++) {
        const char *component = component_name(slot_component(slot, grid->polarization));
        status = visit_component(&walk, slot, component, all);
    }
    status = status == STATUS_OK ? visit_coupled(&walk) : status;
    if (status == STATUS_OK && simulation->progress.averaged > 0) {
        strcpy(walk.name, "intensity");
        status = visit_variable(&walk, (StateBox){VARIABLE_AVERAGE, .box = all}, 0);
    }
    free(walk.values);
    return status;
}

static Status clear_slab(void *simulation, const StateSlab *slab, Report *report) {
    memset(slab->values, 0, slab->stored.count * sizeof(Real));
    return state_write_slab(simulation, slab, report);
}

Status state_clear_fields(Simulation *simulation, Report *report) {
    return state_visit(simulation, clear_slab, simulation, report);
}

Status state_clear_sums(Simulation *simulation, Report *report) {
    const ArrayLayout sums = {ELEMENT_COMPLEX, 1, {simulation->model.problem.sum_count}};
    Phasor *zeros = calloc(1, SLAB_BYTES);
    Status status = zeros ? STATUS_OK : report_out_of_memory(report);
    for (ArraySlab slab = {0}; status == STATUS_OK && array_next_slab(&sums, &slab);) {
        status = state_write_sums(simulation, slab.offset, slab.count, zeros, report);
    }
    free(zeros);
    return status;
}
