#include "media/pole_runs.h"

#include <string.h>

#include "core/sort.h"
#include "grid/site.h"

typedef struct {
    LIST(const PoleBlock *) blocks;
    LIST(PoleRun) runs;
    LIST(Medium) media;
    PoleLists lists;
} PoleTables;

static int compare_mixtures(const void *first, const void *second) {
    const Mixture *a = &(*(const PoleBlock *const *)first)->mixture;
    const Mixture *b = &(*(const PoleBlock *const *)second)->mixture;
    return memcmp((const char *)a, (const char *)b, sizeof *a); // it has no padding
}

static int compare_runs(const void *first, const void *second) {
    return site_compare(((const PoleRun *)first)->site, ((const PoleRun *)second)->site);
}

static bool list_blocks(const PoleBlocks *lists, size_t list_count, PoleTables *tables) {
    for (const PoleBlocks *list = lists; list < lists + list_count; list++) {
        for (size_t k = 0; k < list->count; k++) {
            if (!LIST_PUSH(&tables->blocks, &list->items[k])) {
                return false;
            }
        }
    }
    return true;
}

static bool add_medium(const Geometry *geometry, const Mixture *mixture, PoleTables *tables) {
    PoleLists *lists = &tables->lists;
    const uint32_t branches = (uint32_t)lists->branches.count, poles = (uint32_t)lists->poles.count;
    return mixing_add_poles(geometry, mixture, lists) &&
           LIST_PUSH(&tables->media, (Medium){branches, (uint32_t)lists->branches.count - branches,
                                              poles, (uint32_t)lists->poles.count - poles});
}

// One run for each row of the block, in the latest medium.
static bool add_rows(const PoleBlock *block, PoleTables *tables) {
    const Box *sites = &block->sites;
    PoleRun run = {.length = (int32_t)box_extent(sites, AXIS_X),
                   .medium = (uint32_t)tables->media.count - 1};
    bool added = true;
    for (int64_t k = sites->from[AXIS_Z]; k < sites->to[AXIS_Z]; k++) {
        for (int64_t j = sites->from[AXIS_Y]; j < sites->to[AXIS_Y] && added; j++) {
            run.site = site_at(block->slot, (const int64_t[]){sites->from[AXIS_X], j, k});
            added = LIST_PUSH(&tables->runs, run);
        }
    }
    return added;
}

static bool add_blocks(const Geometry *geometry, PoleTables *tables) {
    const PoleBlock **blocks = tables->blocks.items;
    sort_in_parallel(blocks, tables->blocks.count, sizeof(const PoleBlock *), compare_mixtures);
    for (size_t k = 0; k < tables->blocks.count; k++) {
        const bool known = k > 0 && compare_mixtures(&blocks[k - 1], &blocks[k]) == 0;
        if ((!known && !add_medium(geometry, &blocks[k]->mixture, tables)) ||
            !add_rows(blocks[k], tables)) {
            return false;
        }
    }
    return true;
}

static bool continues(const PoleRun *run, const PoleRun *next) {
    Site end = run->site;
    end.i += run->length;
    return next->medium == run->medium && site_compare(next->site, end) == 0;
}

// Joins the sorted runs, gives each its place in the state, and returns the state's length.
static size_t join_runs(PoleTables *tables, const Medium *media) {
    PoleRun *runs = tables->runs.items;
    size_t count = 0, state = 0;
    for (size_t k = 0; k < tables->runs.count; k++) {
        const PoleRun run = runs[k];
        if (count > 0 && continues(&runs[count - 1], &run)) {
            runs[count - 1].length += run.length;
        } else {
            runs[count] = run;
            runs[count++].first_state = state;
        }
        state += 2 * (size_t)run.length * media[run.medium].pole_count;
    }
    tables->runs.count = count;
    return state;
}

static bool publish_runs(PoleTables *tables, Pool *pool, Problem *problem) {
    problem->pole_state_count = join_runs(tables, problem->media);
    problem->run_count = tables->runs.count;
    problem->runs = pool_copy(pool, tables->runs.items, problem->run_count, sizeof(PoleRun));
    return !pool->failed;
}

static bool publish_media(const PoleTables *tables, Pool *pool, Problem *problem) {
    const PoleLists *lists = &tables->lists;
    problem->medium_count = tables->media.count;
    problem->branch_count = lists->branches.count;
    problem->pole_count = lists->poles.count;
    problem->media = pool_copy(pool, tables->media.items, problem->medium_count, sizeof(Medium));
    problem->branches =
        pool_copy(pool, lists->branches.items, problem->branch_count, sizeof(Branch));
    problem->poles = pool_copy(pool, lists->poles.items, problem->pole_count, sizeof(Pole));
    return !pool->failed;
}

static void free_tables(PoleTables *tables) {
    LIST_FREE(&tables->blocks);
    LIST_FREE(&tables->runs);
    LIST_FREE(&tables->media);
    LIST_FREE(&tables->lists.branches);
    LIST_FREE(&tables->lists.poles);
}

bool pole_runs_build(const Geometry *geometry, const PoleBlocks *lists, size_t list_count,
                     Pool *pool, Problem *problem) {
    PoleTables tables = {0};
    bool built = list_blocks(lists, list_count, &tables);
    if (built && tables.blocks.count > 0) {
        built = add_blocks(geometry, &tables) && publish_media(&tables, pool, problem);
        sort_in_parallel(tables.runs.items, tables.runs.count, sizeof(PoleRun), compare_runs);
        built = built && publish_runs(&tables, pool, problem);
    }
    free_tables(&tables);
    return built;
}

static bool copy_media(const Problem *problem, PoleTables *tables) {
    bool copied = true;
    for (size_t k = 0; k < problem->medium_count && copied; k++) {
        copied = LIST_PUSH(&tables->media, problem->media[k]);
    }
    for (size_t k = 0; k < problem->branch_count && copied; k++) {
        copied = LIST_PUSH(&tables->lists.branches, problem->branches[k]);
    }
    for (size_t k = 0; k < problem->pole_count && copied; k++) {
        copied = LIST_PUSH(&tables->lists.poles, problem->poles[k]);
    }
    return copied;
}

bool pole_media_append(const Geometry *geometry, const Mixture *mixtures, const bool *wanted,
                       size_t count, Pool *pool, Problem *problem, uint32_t *media) {
    PoleTables tables = {0};
    bool added = copy_media(problem, &tables);
    for (size_t k = 0; k < count && added; k++) {
        const bool has_poles = wanted[k] && mixing_electric(geometry, &mixtures[k]).has_poles;
        media[k] = has_poles ? (uint32_t)tables.media.count : NO_POLES;
        added = !has_poles || add_medium(geometry, &mixtures[k], &tables);
    }
    added = added &&
            (tables.media.count == problem->medium_count || publish_media(&tables, pool, problem));
    free_tables(&tables);
    return added;
}

bool pole_runs_remove(const Site *sites, size_t count, Pool *pool, Problem *problem,
                      uint32_t *media) {
    PoleTables kept = {0};
    bool done = true, changed = false;
    for (size_t k = 0; k < count; k++) {
        media[k] = NO_POLES;
    }
    const Site *next = sites;
    for (size_t k = 0; k < problem->run_count && done; k++) {
        PoleRun rest = problem->runs[k];
        const Site end = site_moved(rest.site, AXIS_X, rest.length);
        for (; next < sites + count && site_compare(*next, end) < 0 && done; next++) {
            if (site_compare(*next, rest.site) >= 0) {
                const PoleRun before = {rest.site, next->i - rest.site.i, rest.medium, 0};
                done = before.length == 0 || LIST_PUSH(&kept.runs, before);
                media[next - sites] = rest.medium;
                changed = true;
                rest.site.i = next->i + 1;
                rest.length = end.i - rest.site.i;
            }
        }
        done = done && (rest.length == 0 || LIST_PUSH(&kept.runs, rest));
    }
    done = done && (!changed || publish_runs(&kept, pool, problem));
    free_tables(&kept);
    return done;
}

// A site with the poles of the latest medium shares it.
static bool add_site(const SitePoles *site, const Pole *poles, PoleTables *tables) {
    PoleLists *lists = &tables->lists;
    const Medium *last =
        tables->media.count > 0 ? &tables->media.items[tables->media.count - 1] : NULL;
    const bool is_known = last && last->branch_count == 1 &&
                          lists->branches.items[last->first_branch].inverse_share == 1 &&
                          last->pole_count == site->pole_count &&
                          memcmp((const void *)&lists->poles.items[last->first_pole], poles,
                                 site->pole_count * sizeof *poles) == 0;
    bool added = is_known || (LIST_PUSH(&tables->media,
                                        (Medium){(uint32_t)lists->branches.count, 1,
                                                 (uint32_t)lists->poles.count, site->pole_count}) &&
                              LIST_PUSH(&lists->branches, (Branch){site->pole_count, 1}));
    for (uint32_t k = 0; k < site->pole_count && added && !is_known; k++) {
        added = LIST_PUSH(&lists->poles, poles[k]);
    }
    return added &&
           LIST_PUSH(&tables->runs, (PoleRun){site->site, 1, (uint32_t)tables->media.count - 1, 0});
}

bool pole_runs_replace(const SitePoles *sites, size_t count, const Pole *poles, Pool *pool,
                       Problem *problem) {
    Pool scratch = {0};
    Site *places = pool_allocate(&scratch, count, sizeof *places);
    uint32_t *former = pool_allocate(&scratch, count, sizeof *former);
    for (size_t k = 0; places && k < count; k++) {
        places[k] = sites[k].site;
    }
    PoleTables tables = {0};
    bool done = !scratch.failed && pole_runs_remove(places, count, pool, problem, former) &&
                copy_media(problem, &tables);
    for (size_t k = 0; k < problem->run_count && done; k++) {
        done = LIST_PUSH(&tables.runs, problem->runs[k]);
    }
    for (const SitePoles *site = sites; site < sites + count && done; site++) {
        done = site->pole_count == 0 || add_site(site, poles + site->first_pole, &tables);
    }
    if (done && tables.runs.count > problem->run_count) {
        sort_in_parallel(tables.runs.items, tables.runs.count, sizeof(PoleRun), compare_runs);
        done = publish_media(&tables, pool, problem) && publish_runs(&tables, pool, problem);
    }
    free_tables(&tables);
    pool_free(&scratch);
    return done;
}
