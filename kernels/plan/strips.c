#include "plan/strips.h"

// The run that crosses a row of a box, or NULL.
static const PoleRun *crossing_run(const Problem *problem, const SpanIndex *runs, const Box *box,
                                   int64_t j, Slot slot) {
    const int64_t left = box->from[AXIS_X];
    const SiteSpans found =
        spans_between(runs, span_line(&problem->lattice, j, 0, slot), left, left + 1);
    const bool crosses =
        found.first < found.end && found.first->site.i + found.first->length >= box->to[AXIS_X];
    return crosses ? &problem->runs[found.first->index] : NULL;
}

const Medium *medium_filling(const PoleLayout *layout, const SpanIndex *runs, Box box,
                             Phase phase) {
    const Problem *problem = &layout->problem;
    const Medium *medium = NULL;
    for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++) {
        for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
            if (slot_phase(slot) != phase) {
                continue;
            }
            const PoleRun *run = crossing_run(problem, runs, &box, j, slot);
            if (!run || !run_is_aligned(layout, run) ||
                (medium && medium != &problem->media[run->medium])) {
                return NULL;
            }
            medium = &problem->media[run->medium];
        }
    }
    return medium;
}

bool strips_take(TileKind kind, const Problem *problem, const Medium *medium) {
    const TileShape *shape = &TILE_SHAPES[kind];
    return medium->pole_count <= (uint32_t)shape->poles &&
           (shape->has_p || poles_with_p(problem, medium) == 0) &&
           problem->pole_state_count / QUAD <= UINT32_MAX;
}

bool strips_add(StripLists *lists, const PoleLayout *layout, const SpanIndex *runs,
                const Tile *tile) {
    const Problem *problem = &layout->problem;
    const Box *window = &tile->window;
    const int slots = strip_pole_slots(TILE_SHAPES[tile->kind]);
    const Slot first_slot = slots == 1 ? SLOT_EZ : SLOT_HX;
    const Medium *medium =
        &problem
             ->media[crossing_run(problem, runs, window, window->from[AXIS_Y], first_slot)->medium];
    StripMedium own = {.with_q = (1U << medium->pole_count) - 1,
                       .with_p = poles_with_p(problem, medium),
                       .first_row = lists->rows.count};
    for (uint32_t k = 0; k < medium->pole_count; k++) {
        own.poles[k] = problem->poles[medium->first_pole + k];
    }
    bool added = LIST_PUSH(&lists->media, own);
    for (int64_t n = 0; n < box_extent(window, AXIS_Y) * slots && added; n++) {
        const PoleRun *run = crossing_run(problem, runs, window, window->from[AXIS_Y] + n / slots,
                                          (Slot)(first_slot + n % slots));
        const size_t first = run->first_state + (size_t)(window->from[AXIS_X] - run->site.i);
        const int32_t stride = layout->strides[run - problem->runs];
        added =
            LIST_PUSH(&lists->rows, (StripRow){(uint32_t)(first / QUAD), (uint32_t)stride / QUAD});
    }
    return added;
}

void strips_free(StripLists *lists) {
    LIST_FREE(&lists->media);
    LIST_FREE(&lists->rows);
}
