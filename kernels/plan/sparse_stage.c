#include "plan/sparse_stage.h"

#include "cell/state.h"

typedef LIST(SparseTarget) SparseTargets;

static uint32_t table_element(uint32_t patch, Slot slot, CellIndex place) {
    return patch * SPARSE_PATCH_REALS + slot * SPARSE_SLOT_REALS + (uint32_t)patch_cell(place.at);
}

// Moves to the next periodic image within the patch map, and after the last gives false.
static bool next_image(const Lattice *lattice, CellIndex first, CellIndex *place) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        place->at[axis] += lattice->count[axis];
        if (lattice->periodic[axis] && place->at[axis] < lattice->count[axis] + PATCH_MARGIN) {
            return true;
        }
        place->at[axis] = first.at[axis];
    }
    return false;
}

static bool add_targets(const Lattice *lattice, const PatchPlan *patches, Site site,
                        uint32_t source, bool replaces, SparseTargets *targets) {
    CellIndex first = site_place(site);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t count = lattice->count[axis];
        first.at[axis] -=
            lattice->periodic[axis] ? (first.at[axis] + PATCH_MARGIN) / count * count : 0;
    }
    CellIndex place = first;
    bool added = true;
    do {
        const uint32_t patch = patch_word(&patches->map, place.at) & WORD_INDEX;
        patches->sparse[patch].injected |= 1U << site.slot;
        patches->sparse[patch].replaced |=
            (uint32_t)replaces << (PATCH_CELLS * slot_axis(site.slot) + patch_cell(place.at));
        added = LIST_PUSH(targets, (SparseTarget){source, table_element(patch, site.slot, place)});
    } while (added && next_image(lattice, first, &place));
    return added;
}

static void list_targets(const Problem *problem, const PatchPlan *patches, SparseStage *stage,
                         Pool *pool) {
    SparseTargets injections = {0}, replacements = {0};
    LIST(PoleSite) sites = {0};
    bool added = true;
    for (size_t n = 0; n < problem->current_count && added; n++) {
        added = add_targets(&problem->lattice, patches, problem->currents[n].site, (uint32_t)n,
                            false, &injections);
    }
    for (size_t n = 0; n < problem->run_count; n++) {
        Site site = problem->runs[n].site;
        for (int32_t cell = 0; cell < problem->runs[n].length && added; cell++, site.i++) {
            added = add_targets(&problem->lattice, patches, site,
                                (uint32_t)site_offset(problem, site), true, &replacements) &&
                    LIST_PUSH(&sites, (PoleSite){(uint32_t)n, cell});
        }
    }
    pool->failed |= !added;
    stage->injections = pool_adopt(pool, injections.items);
    stage->injection_count = injections.count;
    stage->replacements = pool_adopt(pool, replacements.items);
    stage->replacement_count = replacements.count;
    stage->pole_sites = pool_adopt(pool, sites.items);
    stage->pole_site_count = sites.count;
}

static void list_probes(const Problem *problem, const PatchPlan *patches, SparseStage *stage,
                        Pool *pool) {
    uint32_t *probes = pool_allocate(pool, problem->probe_site_count, sizeof *probes);
    for (size_t n = 0; probes && n < problem->probe_site_count; n++) {
        const Site site = problem->probe_sites[n];
        const CellIndex place = site_place(site);
        uint32_t *probed =
            &patches->sparse[patch_word(&patches->map, place.at) & WORD_INDEX].probed;
        *probed = *probed ? *probed : (uint32_t)stage->probed_patch_count++ << PROBED_SHIFT;
        *probed |= 1U << site.slot;
        probes[n] = table_element(*probed >> PROBED_SHIFT, site.slot, place);
    }
    stage->probes = probes;
}

// A quad has a bit for each radius that reaches it.
static uint8_t radii_from(int64_t distance) {
    return (uint8_t)((1U << MOST_MARCH_STEPS) - (1U << distance));
}

static void mark_row(const Lattice *lattice, const PoleRun *run, int distance, uint8_t *row) {
    const int64_t first = run->site.i, last = first + run->length - 1;
    for (int64_t quad = first / QUAD; quad <= last / QUAD; quad++) {
        row[quad] |= radii_from(distance);
    }
    for (int n = 2; n < 2 * MOST_MARCH_STEPS; n++) {
        const int64_t i = lattice_wrap(lattice, AXIS_X, n % 2 ? first - n / 2 : last + n / 2);
        if (i >= 0) {
            row[i / QUAD] |= radii_from(index_max(distance, n / 2));
        }
    }
}

static void mark_around(const Lattice *lattice, const PoleRun *run, uint8_t *radii) {
    for (int dz = 1 - MOST_MARCH_STEPS; dz < MOST_MARCH_STEPS; dz++) {
        for (int dy = 1 - MOST_MARCH_STEPS; dy < MOST_MARCH_STEPS; dy++) {
            const int64_t j = lattice_wrap(lattice, AXIS_Y, run->site.j + dy),
                          k = lattice_wrap(lattice, AXIS_Z, run->site.k + dz);
            if (j >= 0 && k >= 0) {
                mark_row(lattice, run, (int)index_max(abs(dy), abs(dz)),
                         radii + lattice_element(lattice, 0, j, k) / QUAD);
            }
        }
    }
}

static void list_surroundings(const Problem *problem, uint8_t *radii, SparseStage *stage,
                              Pool *pool) {
    for (size_t n = 0; n < problem->run_count; n++) {
        mark_around(&problem->lattice, &problem->runs[n], radii);
    }
    LIST(uint32_t) quads[MOST_MARCH_STEPS] = {0};
    for (int64_t quad = 0; quad < lattice_length(&problem->lattice) / QUAD; quad++) {
        for (unsigned left = radii[quad]; left != 0; left &= left - 1) {
            const int radius = __builtin_ctz(left);
            pool->failed |= !LIST_PUSH(&quads[radius], (uint32_t)quad);
        }
    }
    for (int radius = 0; radius < MOST_MARCH_STEPS; radius++) {
        stage->quads[radius] = pool_adopt(pool, quads[radius].items);
        stage->quad_count[radius] = quads[radius].count;
    }
    Current *currents = pool_allocate(pool, problem->current_count, sizeof *currents);
    for (size_t n = 0; currents && n < problem->current_count; n++) {
        if (radii[site_offset(problem, problem->currents[n].site) / QUAD]) {
            currents[stage->current_count++] = problem->currents[n];
        }
    }
    stage->currents = currents;
}

SparseStage sparse_stage_create(const Problem *problem, const PatchPlan *patches, Pool *pool) {
    SparseStage stage = {0};
    list_targets(problem, patches, &stage, pool);
    list_probes(problem, patches, &stage, pool);
    if (problem->run_count > 0) {
        uint8_t *radii = calloc((size_t)lattice_length(&problem->lattice) / QUAD, 1);
        pool->failed |= !radii;
        if (radii) {
            list_surroundings(problem, radii, &stage, pool);
        }
        free(radii);
    }
    return stage;
}
