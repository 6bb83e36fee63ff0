#include "plan/held_poles.h"

static bool is_related(PoleFamily *family, const Problem *problem, const Medium *medium) {
    if (medium->branch_count != 1 || medium->pole_count != family->pole_count ||
        problem->branches[medium->first_branch].inverse_share != 1) {
        return false;
    }
    family->member = family->member ? family->member : medium;
    const Pole *own = problem->poles + medium->first_pole;
    const Pole *other = problem->poles + family->member->first_pole;
    bool related = true;
    for (uint32_t k = 0; k < medium->pole_count; k++) {
        related &= own[k].damping == other[k].damping && own[k].spring == other[k].spring;
    }
    return related;
}

bool family_admits(PoleFamily *family, const Problem *problem, const SpanIndex *runs, Box box) {
    for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++) {
        for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
            const SiteSpans found = spans_between(runs, span_line(&problem->lattice, j, 0, slot),
                                                  box.from[AXIS_X], box.to[AXIS_X]);
            for (const SiteSpan *span = found.first; span < found.end; span++) {
                const Medium *medium = &problem->media[problem->runs[span->index].medium];
                if (!is_related(family, problem, medium)) {
                    return false;
                }
            }
        }
    }
    return true;
}

HeldRun *held_runs_create(const Problem *problem, Pool *pool) {
    HeldRun *held = pool_allocate(pool, problem->run_count + 1, sizeof *held);
    for (size_t n = 0; held && n < problem->run_count; n++) {
        const PoleRun *run = &problem->runs[n];
        const Medium *medium = &problem->media[run->medium];
        held[n + 1].origin = (int64_t)run->first_state - run->site.i;
        held[n + 1].length = run->length;
        for (uint32_t k = 0; k < medium->pole_count && k < MOST_HELD_POLES; k++) {
            held[n + 1].strength[k] = problem->poles[medium->first_pole + k].strength;
        }
    }
    return held;
}

void held_runs_number(const Lattice *lattice, const SpanIndex *runs, Box window, Slot slot,
                      int64_t pitch, uint32_t *numbers) {
    const int64_t left = window.from[AXIS_X], right = window.to[AXIS_X];
    for (int64_t j = window.from[AXIS_Y]; j < window.to[AXIS_Y]; j++, numbers += pitch) {
        const SiteSpans found = spans_between(runs, span_line(lattice, j, 0, slot), left, right);
        for (const SiteSpan *span = found.first; span < found.end; span++) {
            const int64_t end = index_min(span->site.i + span->length, right);
            for (int64_t i = index_max(span->site.i, left); i < end; i++) {
                numbers[i - left] = (uint32_t)span->index + 1;
            }
        }
    }
}
