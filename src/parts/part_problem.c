// A part's share of the CPML, the currents, the probes and the DFT regions. Currents act in the
// halo too, and records are taken only where the part owns the cells.
#include "grid/site.h"
#include "parts/crop.h"
#include "parts/internal.h"

typedef struct {
    const Problem *whole;
    const Split *split;
    int rank;
    Box stored;
    Problem *own;
    PartMap *map;
    Pool *pool;
} Share;

static const Real *crop_profile(const Share *share, Axis axis, const Real *profile) {
    const int64_t count = share->own->lattice.count[axis];
    Real *own = profile ? pool_allocate(share->pool, (size_t)count, sizeof *own) : NULL;
    for (int64_t n = 0; own && n < count; n++) {
        own[n] = profile[lattice_wrap(&share->whole->lattice, axis, share->stored.from[axis] + n)];
    }
    return own;
}

static CpmlAxis crop_cpml(const Share *share, Axis axis) {
    const CpmlAxis *whole = &share->whole->cpml[axis];
    const int64_t count = share->own->lattice.count[axis], origin = share->stored.from[axis];
    CpmlAxis own = {.high = count};
    if (!share->whole->lattice.periodic[axis]) {
        own.low = index_min(index_max(whole->low - origin, 0), count);
        own.high = index_min(index_max(whole->high - origin, own.low), count);
    }
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        own.decay[phase] = crop_profile(share, axis, whole->decay[phase]);
        own.drive[phase] = crop_profile(share, axis, whole->drive[phase]);
        own.scale[phase] = crop_profile(share, axis, whole->scale[phase]);
        own.width[phase] = crop_profile(share, axis, whole->width[phase]);
    }
    return own;
}

static bool holds_site(const Box *box, Site site) {
    return box_holds(box, (const int64_t[]){site.i, site.j, site.k});
}

static Site site_within(Site site, const StoredCells *cells) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        site = site_moved(site, axis, cells->local.from[axis] - cells->whole.from[axis]);
    }
    return site;
}

static void add_currents(const Share *share) {
    const Problem *whole = share->whole;
    const Box all = lattice_box(&whole->lattice);
    StoredCellList images = {0};
    LIST(Current) currents = {0};
    LIST(CurrentTerm) terms = {0};
    bool added = split_find_stored(share->split, share->rank, &all, &images);
    for (size_t k = 0; k < whole->current_count * images.count && added; k++) {
        const Current *given = &whole->currents[k % whole->current_count];
        const StoredCells *image = &images.items[k / whole->current_count];
        if (holds_site(&image->whole, given->site)) {
            const Current own = {site_within(given->site, image), given->term_count, terms.count};
            added = LIST_PUSH(&currents, own);
            for (uint32_t n = 0; n < given->term_count && added; n++) {
                added = LIST_PUSH(&terms, whole->terms[given->first_term + n]);
            }
        }
    }
    LIST_FREE(&images);
    share->pool->failed |= !added;
    share->own->currents = pool_adopt(share->pool, currents.items);
    share->own->current_count = currents.count;
    share->own->terms = pool_adopt(share->pool, terms.items);
    share->own->term_count = terms.count;
}

static void add_probes(const Share *share) {
    const Problem *whole = share->whole;
    const Box owned = share->split->owned[share->rank];
    const StoredCells cells = {owned, box_moved(owned, -1, share->stored.from)};
    LIST(Site) sites = {0};
    for (size_t k = 0; k < whole->probe_site_count; k++) {
        if (holds_site(&owned, whole->probe_sites[k])) {
            share->pool->failed |= !LIST_PUSH(&sites, site_within(whole->probe_sites[k], &cells)) ||
                                   !LIST_PUSH(&share->map->probes, k);
        }
    }
    share->own->probe_sites = pool_adopt(share->pool, sites.items);
    share->own->probe_site_count = sites.count;
}

// Some indices of a region in a row, counted within it, which rise in the part's lattice too.
typedef struct {
    int64_t first, end;
    int64_t shift; // from the region's indices to the part's
} IndexRun;

typedef LIST(IndexRun) IndexRuns;

// An index past a closed end belongs to the part at that end.
static bool find_runs(const Share *share, const DftRegion *region, Axis axis, IndexRuns *runs) {
    const Lattice *lattice = &share->whole->lattice;
    const Box *owned = &share->split->owned[share->rank];
    const int64_t extent = dft_extent(share->whole, region, axis);
    runs->count = 0;
    if (share->split->shape[axis] == 1) {
        return LIST_PUSH(runs, (IndexRun){0, extent, 0});
    }
    for (int64_t n = 0; n < extent; n++) {
        const int64_t index = dft_index(share->whole, region, axis, n);
        const int64_t cell = lattice->periodic[axis]
                                 ? lattice_wrap(lattice, axis, index)
                                 : index_min(index_max(index, 0), lattice->count[axis] - 1);
        const int64_t shift =
            (lattice->periodic[axis] ? cell - index : 0) - share->stored.from[axis];
        IndexRun *last = runs->count > 0 ? &runs->items[runs->count - 1] : NULL;
        if (cell < owned->from[axis] || cell >= owned->to[axis]) {
            continue;
        }
        if (last && last->end == n && last->shift == shift) {
            last->end++;
        } else if (!LIST_PUSH(runs, (IndexRun){n, n + 1, shift})) {
            return false;
        }
    }
    return true;
}

typedef struct {
    LIST(DftRegion) regions;
    LIST(int32_t) indices;
} RegionLists;

static bool add_piece(const Share *share, size_t number, const IndexRun runs[AXES_3D],
                      RegionLists *lists) {
    const DftRegion *given = &share->whole->dft_regions[number];
    DftRegion own = *given;
    RegionPiece piece = {number, .first_sum = share->own->sum_count};
    bool added = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const IndexRun run = runs[axis];
        piece.sites.from[axis] = run.first;
        piece.sites.to[axis] = run.end;
        own.box.from[axis] = dft_index(share->whole, given, axis, run.first) + run.shift;
        own.box.to[axis] = dft_index(share->whole, given, axis, run.end - 1) + run.shift + 1;
        const int64_t listed = given->thinned[axis].count > 0 ? run.end - run.first : 0;
        own.thinned[axis] = (IndexList){lists->indices.count, listed};
        for (int64_t n = run.first; n < run.first + listed && added; n++) {
            const int64_t index = dft_index(share->whole, given, axis, n) + run.shift;
            added = LIST_PUSH(&lists->indices, (int32_t)index);
        }
    }
    own.first_sum = piece.first_sum;
    share->own->sum_count += own.frequency_count * (size_t)box_site_count(&piece.sites);
    return added && LIST_PUSH(&lists->regions, own) && LIST_PUSH(&share->map->regions, piece);
}

static void add_regions(const Share *share) {
    RegionLists lists = {0};
    IndexRuns runs[AXES_3D] = {0};
    bool added = true;
    for (size_t k = 0; k < share->whole->dft_region_count && added; k++) {
        Box choices = {0};
        for (Axis axis = AXIS_X; axis < AXES_3D && added; axis++) {
            added = find_runs(share, &share->whole->dft_regions[k], axis, &runs[axis]);
            choices.to[axis] = (int64_t)runs[axis].count;
        }
        for (int64_t n = 0; n < box_site_count(&choices) && added; n++) {
            const Site chosen = site_in_box(&choices, SLOT_HX, n);
            const IndexRun own[] = {runs[AXIS_X].items[chosen.i], runs[AXIS_Y].items[chosen.j],
                                    runs[AXIS_Z].items[chosen.k]};
            added = add_piece(share, k, own, &lists);
        }
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        LIST_FREE(&runs[axis]);
    }
    share->pool->failed |= !added;
    share->own->dft_regions = pool_adopt(share->pool, lists.regions.items);
    share->own->dft_region_count = lists.regions.count;
    share->own->dft_indices = pool_adopt(share->pool, lists.indices.items);
    share->own->dft_index_count = lists.indices.count;
}

static void map_coupled_states(const Share *share) {
    const Coupling *coupling = &share->whole->coupling;
    Stretches *stretches = &share->map->coupled;
    size_t count = 0, local = 0;
    const CroppedSite *sites =
        crop_coupled_sites(&(Crop){share->whole, .cells = share->stored}, &count, share->pool);
    for (size_t n = 0; n < count; n++) {
        const Stretch own = {coupling->sites[sites[n].source].first_state, local,
                             coupled_state_count(coupling, sites[n].source)};
        Stretch *last = stretches->count > 0 ? &stretches->items[stretches->count - 1] : NULL;
        if (last && last->whole + last->count == own.whole) {
            last->count += own.count;
        } else {
            share->pool->failed |= !LIST_PUSH(stretches, own);
        }
        local += own.count;
    }
}

Problem part_problem(const Problem *whole, const Split *split, int rank, PartMap *map, Pool *pool) {
    Problem own = {split_lattice(split, rank), .signal_count = whole->signal_count,
                   .bloch = whole->bloch, .frequency_count = whole->frequency_count};
    const Share share = {whole, split, rank, split_stored(split, rank), &own, map, pool};
    for (Axis axis = AXIS_X; axis < lattice_axes(&own.lattice); axis++) {
        own.cpml[axis] = crop_cpml(&share, axis);
    }
    add_currents(&share);
    add_probes(&share);
    add_regions(&share);
    map_coupled_states(&share);
    return own;
}
