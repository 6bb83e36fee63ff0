#include "model/folding.h"

// What a plane at place `plane` multiplies the difference by that updates the value at `place`, at
// the lattice's end. An even value on the plane takes the difference of two opposite ones, of which
// the lattice holds one. An odd one stays 0, and so does one behind the plane.
static int mirror_scale(const FoldAxis *fold, Side side, int64_t place) {
    const int64_t plane = side == SIDE_LOW ? fold->low : fold->high;
    const bool even = (place % 2 == 0) == (fold->parity > 0);
    const bool behind = side == SIDE_LOW ? place < plane : place > plane;
    return place == plane ? (even ? 2 : 0) : behind ? 0 : 1;
}

// A plane becomes one index of CPML that only scales, which every kernel can step.
static void add_planes(const FoldAxis *fold, Pool *pool, CpmlAxis *cpml) {
    const int64_t last = fold->count - 1;
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        Real *scale = pool_copy(pool, cpml->scale[phase], (size_t)fold->count, sizeof *scale);
        const int64_t first_place = 2 * fold->origin + (phase == PHASE_H);
        if (scale) {
            scale[0] *= (Real)mirror_scale(fold, SIDE_LOW, first_place);
            scale[last] *= (Real)mirror_scale(fold, SIDE_HIGH, first_place + 2 * last);
        }
        cpml->scale[phase] = scale;
    }
    cpml->low = 1;
    cpml->high = fold->period > 0 ? last : index_max(cpml->high, 1);
}

static void fold_currents(const Problem *whole, const Part *part, Pool *pool, Problem *stepped) {
    LIST(Current) currents = {0};
    LIST(CurrentTerm) terms = {0};
    for (size_t k = 0; k < whole->current_count && !pool->failed; k++) {
        const Current *given = &whole->currents[k];
        if (part_carries_field(part, given->site)) {
            const Current current = {part_site(part, given->site).site, given->term_count,
                                     terms.count};
            pool->failed |= !LIST_PUSH(&currents, current);
            for (uint32_t n = 0; n < given->term_count; n++) {
                pool->failed |= !LIST_PUSH(&terms, whole->terms[given->first_term + n]);
            }
        }
    }
    stepped->currents = pool_copy(pool, currents.items, currents.count, sizeof(Current));
    stepped->terms = pool_copy(pool, terms.items, terms.count, sizeof(CurrentTerm));
    stepped->current_count = currents.count;
    stepped->term_count = terms.count;
    LIST_FREE(&currents);
    LIST_FREE(&terms);
}

static void move_runs(const Problem *whole, const Part *part, Pool *pool, Problem *stepped) {
    PoleRun *runs = pool_copy(pool, whole->runs, whole->run_count, sizeof *runs);
    for (size_t k = 0; runs && k < whole->run_count; k++) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            runs[k].site = site_moved(runs[k].site, axis, -part->stored.from[axis]);
        }
    }
    stepped->runs = runs;
}

static const Real *fold_probes(const Problem *whole, const Part *part, Pool *pool,
                               Problem *stepped) {
    Site *sites = pool_allocate(pool, whole->probe_site_count, sizeof *sites);
    Real *signs = pool_allocate(pool, whole->probe_site_count, sizeof *signs);
    for (size_t k = 0; sites && signs && k < whole->probe_site_count; k++) {
        const FoldedSite folded = part_site(part, whole->probe_sites[k]);
        sites[k] = folded.site;
        signs[k] = (Real)folded.sign;
    }
    stepped->probe_sites = sites;
    return signs;
}

Folding fold_problem(const Problem *whole, const Part *part, size_t *first_own_region, Pool *pool,
                     Problem *stepped) {
    *stepped = *whole;
    if (!fold_has_planes(&part->fold)) {
        return (Folding){0};
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (part->fold.axes[axis].parity != 0) {
            add_planes(&part->fold.axes[axis], pool, &stepped->cpml[axis]);
        }
    }
    fold_currents(whole, part, pool, stepped);
    move_runs(whole, part, pool, stepped);
    const Real *signs = fold_probes(whole, part, pool, stepped);
    return (Folding){fold_regions(whole, part, first_own_region, pool, stepped), signs};
}

void unfold_traces(const Folding *folding, const Problem *stepped, int64_t steps, Real *traces) {
    for (int64_t step = 0; folding->probe_signs && step < steps; step++) {
        for (size_t k = 0; k < stepped->probe_site_count; k++, traces++) {
            *traces = folding->probe_signs[k] * *traces + 0; // adding 0 turns -0 into 0
        }
    }
}
