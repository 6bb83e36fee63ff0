#include "plan/sparse_stage.h"

#include "cell/state.h"

size_t sparse_site_count(const Problem *problem) {
    size_t count = problem->current_count + problem->probe_site_count;
    for (size_t n = 0; n < problem->run_count; n++) {
        count += (size_t)problem->runs[n].length;
    }
    return count;
}

static size_t count_groups(const Problem *problem) {
    return (size_t)divide_up(lattice_length(&problem->lattice), GROUP_CELLS);
}

size_t sparse_stage_bytes(const Problem *problem, size_t cells) {
    size_t reals = SLOTS_3D;
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        reals += (problem->inverse_material[slot] != NULL) + (problem->loss_factor[slot] != NULL);
    }
    return cells * (reals * sizeof(Real) + sizeof(int64_t)) +
           count_groups(problem) * sizeof(CellGroup) + problem->current_count * sizeof(Current) +
           problem->run_count * sizeof(PoleRun) + problem->probe_site_count * sizeof(Site);
}

static void flag(const Problem *problem, CellGroup *groups, Site site, int64_t length) {
    const int64_t first = site_offset(problem, site);
    for (int64_t at = first; at < first + length; at++) {
        groups[at / GROUP_CELLS].cells |= 1U << at % GROUP_CELLS;
    }
}

// Returns how many cells there are.
static uint32_t number_cells(const Problem *problem, CellGroup *groups, size_t group_count,
                             int64_t *elements) {
    for (size_t n = 0; n < problem->current_count; n++) {
        flag(problem, groups, problem->currents[n].site, 1);
    }
    for (size_t n = 0; n < problem->probe_site_count; n++) {
        flag(problem, groups, problem->probe_sites[n], 1);
    }
    for (size_t n = 0; n < problem->run_count; n++) {
        flag(problem, groups, problem->runs[n].site, problem->runs[n].length);
    }
    uint32_t count = 0;
    for (size_t g = 0; g < group_count; g++) {
        groups[g].first = count;
        for (uint32_t left = groups[g].cells; left != 0; left &= left - 1) {
            elements[count++] = (int64_t)g * GROUP_CELLS + __builtin_ctz(left);
        }
    }
    return count;
}

static const Real *packed(const SparseStage *stage, const Real *array, Pool *pool) {
    const int64_t count = stage->row.lattice.pitch;
    Real *values = array ? pool_allocate(pool, (size_t)count, sizeof *values) : NULL;
    for (int64_t n = 0; values && n < count; n++) {
        values[n] = array[stage->elements[n]];
    }
    return values;
}

static void move(const Problem *problem, const CellGroup *groups, Site *site) {
    const int64_t at = site_offset(problem, *site);
    const uint32_t place = group_place(groups[at / GROUP_CELLS], (uint32_t)(at % GROUP_CELLS));
    *site = (Site){.i = (int32_t)place, .slot = site->slot};
}

// Cells keep their order, so a run of poles stays one.
static void move_sites(const Problem *problem, SparseStage *stage, Pool *pool) {
    Current *currents = pool_copy(pool, problem->currents, problem->current_count, sizeof(Current));
    Site *probe_sites =
        pool_copy(pool, problem->probe_sites, problem->probe_site_count, sizeof(Site));
    PoleRun *runs = pool_copy(pool, problem->runs, problem->run_count, sizeof(PoleRun));
    for (size_t n = 0; currents && n < problem->current_count; n++) {
        move(problem, stage->groups, &currents[n].site);
    }
    for (size_t n = 0; probe_sites && n < problem->probe_site_count; n++) {
        move(problem, stage->groups, &probe_sites[n]);
    }
    for (size_t n = 0; runs && n < problem->run_count; n++) {
        move(problem, stage->groups, &runs[n].site);
    }
    stage->row.currents = currents;
    stage->row.probe_sites = probe_sites;
    stage->row.runs = runs;
}

SparseStage sparse_stage_create(const Problem *problem, Pool *pool) {
    const size_t group_count = count_groups(problem);
    CellGroup *groups = pool_allocate(pool, group_count, sizeof *groups);
    int64_t *elements = pool_allocate(pool, sparse_site_count(problem), sizeof *elements);
    if (pool->failed) {
        return (SparseStage){0};
    }
    const int64_t count = number_cells(problem, groups, group_count, elements);
    SparseStage stage = {*problem, elements, groups, group_count};
    stage.row.lattice = (Lattice){.count = {count, 1, 1}, .pitch = count};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        stage.row.cpml[axis] = (CpmlAxis){.high = stage.row.lattice.count[axis]};
    }
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        stage.row.inverse_material[slot] = packed(&stage, problem->inverse_material[slot], pool);
        stage.row.loss_factor[slot] = packed(&stage, problem->loss_factor[slot], pool);
    }
    move_sites(problem, &stage, pool);
    return stage;
}
