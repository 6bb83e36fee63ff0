#include "common/interlude.h"

#include "common/state.h"

size_t interlude_site_count(const Problem *problem) {
    size_t count = problem->current_count + problem->tap_count;
    for (size_t n = 0; n < problem->run_count; n++) {
        count += (size_t)problem->runs[n].length;
    }
    return count;
}

static size_t count_groups(const Problem *problem) {
    return (size_t)divide_up(lattice_length(&problem->lattice), GROUP_CELLS);
}

size_t interlude_bytes(const Problem *problem, size_t cells) {
    size_t reals = VOLUME_SLOTS;
    for (Slot slot = SLOT_X; slot < VOLUME_SLOTS; slot++) {
        reals += (problem->gain[slot] != NULL) + (problem->keep[slot] != NULL);
    }
    return cells * (reals * sizeof(Real) + sizeof(int64_t)) +
           count_groups(problem) * sizeof(CellGroup) + problem->current_count * sizeof(Current) +
           problem->run_count * sizeof(PoleRun) + problem->tap_count * sizeof(Site);
}

static void mark(const Problem *problem, CellGroup *groups, Site site, int64_t length) {
    const int64_t first = site_index(problem, site);
    for (int64_t at = first; at < first + length; at++) {
        groups[at / GROUP_CELLS].cells |= 1U << at % GROUP_CELLS;
    }
}

// Returns how many cells there are.
static uint32_t number_cells(const Problem *problem, CellGroup *groups, size_t group_count,
                             int64_t *elements) {
    for (size_t n = 0; n < problem->current_count; n++) {
        mark(problem, groups, problem->currents[n].site, 1);
    }
    for (size_t n = 0; n < problem->tap_count; n++) {
        mark(problem, groups, problem->taps[n], 1);
    }
    for (size_t n = 0; n < problem->run_count; n++) {
        mark(problem, groups, problem->runs[n].site, problem->runs[n].length);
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

static const Real *packed(const Interlude *interlude, const Real *array, Pool *pool) {
    const int64_t count = interlude->row.lattice.pitch;
    Real *values = array ? pool_allocate(pool, (size_t)count, sizeof *values) : NULL;
    for (int64_t n = 0; values && n < count; n++) {
        values[n] = array[interlude->elements[n]];
    }
    return values;
}

static void move(const Problem *problem, const CellGroup *groups, Site *site) {
    const int64_t at = site_index(problem, *site);
    const uint32_t place = group_place(groups[at / GROUP_CELLS], (uint32_t)(at % GROUP_CELLS));
    *site = (Site){.i = (int32_t)place, .slot = site->slot};
}

// Cells keep their order, so a run of poles stays one.
static void move_sites(const Problem *problem, Interlude *interlude, Pool *pool) {
    Current *currents = pool_copy(pool, problem->currents, problem->current_count, sizeof(Current));
    Site *taps = pool_copy(pool, problem->taps, problem->tap_count, sizeof(Site));
    PoleRun *runs = pool_copy(pool, problem->runs, problem->run_count, sizeof(PoleRun));
    for (size_t n = 0; currents && n < problem->current_count; n++) {
        move(problem, interlude->groups, &currents[n].site);
    }
    for (size_t n = 0; taps && n < problem->tap_count; n++) {
        move(problem, interlude->groups, &taps[n]);
    }
    for (size_t n = 0; runs && n < problem->run_count; n++) {
        move(problem, interlude->groups, &runs[n].site);
    }
    interlude->row.currents = currents;
    interlude->row.taps = taps;
    interlude->row.runs = runs;
}

Interlude interlude_create(const Problem *problem, Pool *pool) {
    const size_t group_count = count_groups(problem);
    CellGroup *groups = pool_allocate(pool, group_count, sizeof *groups);
    int64_t *elements = pool_allocate(pool, interlude_site_count(problem), sizeof *elements);
    if (pool->failed) {
        return (Interlude){0};
    }
    const int64_t count = number_cells(problem, groups, group_count, elements);
    Interlude interlude = {*problem, elements, groups, group_count};
    interlude.row.lattice = (Lattice){.count = {count, 1, 1}, .pitch = count};
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        interlude.row.stretch[axis] = (Stretch){.high = interlude.row.lattice.count[axis]};
    }
    for (Slot slot = SLOT_X; slot < VOLUME_SLOTS; slot++) {
        interlude.row.gain[slot] = packed(&interlude, problem->gain[slot], pool);
        interlude.row.keep[slot] = packed(&interlude, problem->keep[slot], pool);
    }
    move_sites(problem, &interlude, pool);
    return interlude;
}
