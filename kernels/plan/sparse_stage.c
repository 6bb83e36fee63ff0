#include "plan/sparse_stage.h"

#include <string.h>

#include "cell/state.h"

enum { CACHE_BITS = 16 };
static const uint32_t HASH_FACTOR = 0x9e3779b1; // 2³² over the golden ratio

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

// A patch's currents: for each slot and cell a number, plus 1.
typedef struct {
    uint32_t of[SLOTS_3D * PATCH_CELLS];
} PatchCurrents;

static bool same_terms(const Problem *problem, const Current *a, const Current *b) {
    bool same = a->term_count == b->term_count;
    for (uint32_t k = 0; same && k < a->term_count; k++) {
        const CurrentTerm own = problem->terms[a->first_term + k],
                          other = problem->terms[b->first_term + k];
        same = own.weight == other.weight && own.signal == other.signal;
    }
    return same;
}

static bool same_currents(const Problem *problem, const PatchCurrents *a, const PatchCurrents *b) {
    bool same = true;
    for (int n = 0; same && n < SLOTS_3D * PATCH_CELLS; n++) {
        same = a->of[n] == 0 || b->of[n] == 0
                   ? a->of[n] == b->of[n]
                   : same_terms(problem, &problem->currents[a->of[n] - 1],
                                &problem->currents[b->of[n] - 1]);
    }
    return same;
}

static uint32_t hash_of_currents(const Problem *problem, const PatchCurrents *currents) {
    uint32_t hash = 0;
    for (int n = 0; n < SLOTS_3D * PATCH_CELLS; n++) {
        const Current *current = currents->of[n] ? &problem->currents[currents->of[n] - 1] : NULL;
        const bool has_terms = current && current->term_count > 0;
        hash =
            (hash + (has_terms ? problem->terms[current->first_term].signal + 1 : 0)) * HASH_FACTOR;
    }
    return hash >> (32 - CACHE_BITS);
}

// Gives each patch its entry, and returns by patch whether it is the one that fills that entry.
static bool *assign_entries(const Problem *problem, const PatchPlan *patches,
                            const SparseTargets *injections, SparseStage *stage, Pool *scratch) {
    PatchCurrents *currents = pool_allocate(scratch, patches->sparse_count + 1, sizeof *currents);
    bool *fills = pool_allocate(scratch, patches->sparse_count + 1, sizeof *fills);
    uint32_t *cache = pool_allocate(scratch, 1 << CACHE_BITS, sizeof *cache); // patches, plus 1
    for (size_t n = 0; n < injections->count && !scratch->failed; n++) {
        const uint32_t element = injections->items[n].element;
        currents[element / SPARSE_PATCH_REALS]
            .of[element / SPARSE_SLOT_REALS % SLOTS_3D * PATCH_CELLS + element % PATCH_CELLS] =
            injections->items[n].source + 1;
    }
    for (uint32_t n = 0; n < patches->sparse_count && !scratch->failed; n++) {
        SparsePatch *patch = &patches->sparse[n];
        uint32_t *cached = patch->replaced ? NULL : &cache[hash_of_currents(problem, &currents[n])];
        if (cached && *cached && same_currents(problem, &currents[n], &currents[*cached - 1])) {
            patch->injected = patches->sparse[*cached - 1].injected;
            continue;
        }
        patch->injected |= (uint32_t)stage->injected_patch_count++ << INJECTED_SHIFT;
        fills[n] = true;
        if (cached) {
            *cached = n + 1;
        }
    }
    return fills;
}

// Turns the patch of each target into its entry, and drops those that another patch fills.
static void move_to_entries(const PatchPlan *patches, const bool *fills, SparseTargets *targets) {
    size_t kept = 0;
    for (size_t n = 0; n < targets->count; n++) {
        const SparseTarget target = targets->items[n];
        const uint32_t patch = target.element / SPARSE_PATCH_REALS,
                       entry = patches->sparse[patch].injected >> INJECTED_SHIFT;
        if (fills[patch]) {
            targets->items[kept++] = (SparseTarget){
                target.source, entry * SPARSE_PATCH_REALS + target.element % SPARSE_PATCH_REALS};
        }
    }
    targets->count = kept;
}

// Gathers the targets of each patch and slot, so that one store can write them.
static void join_replacements(const SparseTargets *targets, SparseStage *stage, Pool *pool) {
    const size_t count = stage->injected_patch_count * SLOTS_3D;
    uint32_t *numbers = calloc(count + 1, sizeof *numbers); // by entry and slot, plus 1
    pool->failed |= !numbers;
    for (size_t n = 0; numbers && n < targets->count; n++) {
        numbers[targets->items[n].element / SPARSE_SLOT_REALS] = 1;
    }
    for (size_t n = 0; numbers && n < count; n++) {
        numbers[n] = numbers[n] ? (uint32_t)++stage->replacement_count : 0;
    }
    Replacement *joined = pool_allocate(pool, stage->replacement_count, sizeof *joined);
    for (size_t n = 0; joined && n < stage->replacement_count; n++) {
        joined[n] = (Replacement){0, {NOT_REPLACED, NOT_REPLACED, NOT_REPLACED, NOT_REPLACED}};
    }
    for (size_t n = 0; joined && numbers && n < targets->count; n++) {
        const SparseTarget target = targets->items[n];
        Replacement *own = &joined[numbers[target.element / SPARSE_SLOT_REALS] - 1];
        own->element = target.element - target.element % PATCH_CELLS;
        own->sources[target.element % PATCH_CELLS] = target.source;
    }
    stage->replacements = joined;
    free(numbers);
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
    for (size_t n = 0; n < problem->coupling.site_count && added; n++) {
        const Site site = problem->coupling.sites[n].site;
        added = add_targets(&problem->lattice, patches, site, (uint32_t)site_offset(problem, site),
                            true, &replacements);
    }
    Pool scratch = {.failed = !added};
    const bool *fills = assign_entries(problem, patches, &injections, stage, &scratch);
    if (!scratch.failed) {
        move_to_entries(patches, fills, &injections);
        move_to_entries(patches, fills, &replacements);
        join_replacements(&replacements, stage, pool);
    }
    pool->failed |= scratch.failed;
    pool_free(&scratch);
    stage->injections = pool_adopt(pool, injections.items);
    stage->injection_count = injections.count;
    LIST_FREE(&replacements);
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
        *probed = *probed ? *probed : (uint32_t)++stage->probed_patch_count;
        probes[n] = table_element(*probed, site.slot, place);
    }
    stage->probed_patch_count += stage->probed_patch_count > 0; // entry 0 is unused
    stage->probes = probes;
}

// Gives equal patches one word, so that the march finds them in its cache.
static void merge_equal_patches(const PatchPlan *patches, Pool *pool) {
    Pool scratch = {0};
    uint32_t *cache = pool_allocate(&scratch, 1 << CACHE_BITS, sizeof *cache); // patches
    pool->failed |= scratch.failed;
    for (size_t n = 0; cache && n < patches->word_count; n++) {
        uint32_t *word = (uint32_t *)&patches->map.words[n];
        if (*word & WORD_SPARSE) {
            const SparsePatch *own = &patches->sparse[*word & WORD_INDEX];
            uint32_t *cached = &cache[(own->record * HASH_FACTOR + own->injected) * HASH_FACTOR >>
                                      (32 - CACHE_BITS)];
            *cached = memcmp(own, &patches->sparse[*cached], sizeof *own) == 0 ? *cached
                                                                               : *word & WORD_INDEX;
            *word = (*word & ~WORD_INDEX) | *cached;
        }
    }
    pool_free(&scratch);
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
    for (size_t n = 0; n < problem->coupling.site_count; n++) {
        mark_around(&problem->lattice,
                    &(PoleRun){.site = problem->coupling.sites[n].site, .length = 1}, radii);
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
    merge_equal_patches(patches, pool);
    if (stage.replacement_count > 0) {
        uint8_t *radii = calloc((size_t)lattice_length(&problem->lattice) / QUAD, 1);
        pool->failed |= !radii;
        if (radii) {
            list_surroundings(problem, radii, &stage, pool);
        }
        free(radii);
    }
    return stage;
}
