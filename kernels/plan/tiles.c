#include "plan/tiles.h"

#include "plan/spans.h"

static const struct {
    SpanKind spans;
    Slot first_slot, last_slot;
} MARK_SOURCES[MARK_KIND_COUNT] = {
    [MARKS_FIRST_CURRENTS] = {SPANS_CURRENTS, SLOT_HX, SLOT_HY},
    [MARKS_FIRST_POLES] = {SPANS_POLES, SLOT_HX, SLOT_HY},
    [MARKS_SECOND_CURRENTS] = {SPANS_CURRENTS, SLOT_EZ, SLOT_EZ},
    [MARKS_SECOND_POLES] = {SPANS_POLES, SLOT_EZ, SLOT_EZ},
    [MARKS_PROBES] = {SPANS_PROBES, SLOT_HX, SLOT_EZ},
};

typedef struct {
    const Problem *problem;
    TilePlan *plan;
    SpanIndex indices[SPAN_KIND_COUNT];
    bool failed;
} Marker;

// Marks the cells of a span from `offset` on, which lie in row y from column `from` to `to`.
static void mark_span(Marker *marker, Tile *tile, SpanKind kind, const Span *span, int64_t offset,
                      Box cells) {
    const Box *owned = &tile->owned;
    const int64_t x = cells.from[AXIS_X], y = cells.from[AXIS_Y];
    const bool owned_row = y >= owned->from[AXIS_Y] && y < owned->to[AXIS_Y];
    Mark mark = {.x = (int32_t)(x - tile->window.from[AXIS_X]),
                 .y = (int32_t)(y - tile->window.from[AXIS_Y]),
                 .length = (int32_t)box_extent(&cells, AXIS_X),
                 .slot = span->site.slot,
                 .index = (uint32_t)span->index,
                 .owned_from = (int32_t)index_max(owned->from[AXIS_X] - x, 0),
                 .owned_to =
                     owned_row ? (int32_t)(index_min(owned->to[AXIS_X], cells.to[AXIS_X]) - x) : 0};
    if (kind == SPANS_POLES) {
        const PoleRun *run = &marker->problem->runs[span->index];
        mark.medium = marker->problem->media[run->medium];
        mark.stride = run->length;
        mark.state = run->first_state + (size_t)offset;
        mark.scratch = tile->scratch_count;
        tile->scratch_count += (size_t)2 * mark.medium.pole_count * mark.length;
    }
    if (kind != SPANS_PROBES || mark.owned_from < mark.owned_to) {
        marker->failed |= !LIST_PUSH(&marker->plan->marks, mark);
    }
}

// Marks one slot in row y of a window.
static void mark_line(Marker *marker, Tile *tile, SpanKind kind, Slot slot, int64_t y) {
    const Lattice *lattice = &marker->problem->lattice;
    const SpanIndex *index = &marker->indices[kind];
    const size_t line = span_line(lattice, lattice_wrap(lattice, AXIS_Y, y), 0, slot);
    if (index->first[line] == index->first[line + 1]) {
        return;
    }
    Strand strand;
    for (int64_t x = tile->window.from[AXIS_X]; x < tile->window.to[AXIS_X]; x += strand.length) {
        strand = strand_from(lattice, x, tile->window.to[AXIS_X]);
        const int64_t limit = strand.source + strand.length, shift = x - strand.source;
        if (strand.source < 0) {
            continue;
        }
        const Spans found = spans_between(index, line, strand.source, limit);
        for (const Span *span = found.first; span < found.end; span++) {
            const int64_t from = index_max(span->site.i, strand.source);
            const int64_t to = index_min(span->site.i + span->length, limit);
            mark_span(marker, tile, kind, span, from - span->site.i,
                      (Box){{from + shift, y}, {to + shift, y + 1}});
        }
    }
}

static void mark_tile(Marker *marker, Tile *tile) {
    TilePlan *plan = marker->plan;
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        tile->first_mark[kind] = plan->marks.count;
        for (int64_t y = tile->window.from[AXIS_Y]; y < tile->window.to[AXIS_Y]; y++) {
            if (lattice_wrap(&marker->problem->lattice, AXIS_Y, y) < 0) {
                continue;
            }
            for (Slot slot = MARK_SOURCES[kind].first_slot; slot <= MARK_SOURCES[kind].last_slot;
                 slot++) {
                mark_line(marker, tile, MARK_SOURCES[kind].spans, slot, y);
            }
        }
    }
    tile->first_mark[MARK_KIND_COUNT] = plan->marks.count;
    tile->first_scratch = plan->scratch_count;
    plan->scratch_count += tile->scratch_count;
}

bool tile_plan_mark(TilePlan *plan, const Problem *problem) {
    Pool pool = {0};
    Marker marker = {.problem = problem, .plan = plan};
    spans_index(problem, marker.indices, &pool);
    marker.failed = pool.failed;
    for (size_t k = 0; k < plan->tiles.count && !marker.failed; k++) {
        if (!plan->tiles.items[k].unmarked) {
            mark_tile(&marker, &plan->tiles.items[k]);
        }
    }
    pool_free(&pool);
    return !marker.failed;
}

void tile_plan_free(TilePlan *plan) {
    LIST_FREE(&plan->tiles);
    LIST_FREE(&plan->marks);
}
