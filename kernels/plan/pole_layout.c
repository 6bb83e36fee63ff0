#include "plan/pole_layout.h"

// Most media on faces fill a few cells each, and would leave a warp all but idle.
enum { LEAST_BULK_SITES = 256 };

static const bool *find_bulk(const Problem *problem, Pool *pool) {
    int64_t *sites = pool_allocate(pool, problem->medium_count, sizeof *sites);
    bool *is_bulk = pool_allocate(pool, problem->medium_count, sizeof *is_bulk);
    for (size_t n = 0; n < problem->run_count && !pool->failed; n++) {
        const PoleRun *run = &problem->runs[n];
        const Medium *medium = &problem->media[run->medium];
        sites[run->medium] += run->length >= QUAD ? run->length : 0;
        is_bulk[run->medium] = sites[run->medium] >= LEAST_BULK_SITES &&
                               medium_is_lone(problem, medium) &&
                               medium->pole_count <= MOST_ALIGNED_POLES;
    }
    return is_bulk;
}

PoleLayout pole_layout_create(const Problem *problem, Pool *pool) {
    PoleRun *runs = pool_copy(pool, problem->runs, problem->run_count, sizeof *runs);
    int32_t *strides = pool_allocate(pool, problem->run_count, sizeof *strides);
    PoleLayout layout = {*problem, strides, find_bulk(problem, pool)};
    size_t end = 0;
    for (size_t n = 0; n < problem->run_count && !pool->failed; n++) {
        PoleRun *run = &runs[n];
        const int32_t multiple = run_is_aligned(&layout, run) ? SECTOR : 1;
        const int32_t lead = run->site.i % multiple;
        end = (size_t)round_up((int64_t)end, multiple);
        run->first_state = end + (size_t)lead;
        strides[n] = (int32_t)round_up(lead + run->length, multiple);
        end += (size_t)2 * problem->media[run->medium].pole_count * (size_t)strides[n];
    }
    layout.problem.runs = runs;
    layout.problem.pole_state_count = end;
    return layout;
}

uint32_t poles_with_p(const Problem *problem, const Medium *medium) {
    uint32_t bits = 0;
    for (uint32_t k = 0; k < medium->pole_count; k++) {
        bits |= (uint32_t)pole_has_p(problem, medium, k) << k;
    }
    return bits;
}
