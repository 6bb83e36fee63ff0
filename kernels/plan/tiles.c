#include "plan/tiles.h"

#include "plan/spans.h"

static const struct {
    SpanKind spans;
    Slot first_slot, last_slot;
} OP_SOURCES[OP_KIND_COUNT] = {
    [OPS_H_CURRENTS] = {SPANS_CURRENTS, SLOT_HX, SLOT_HY},
    [OPS_H_POLES] = {SPANS_POLES, SLOT_HX, SLOT_HY},
    [OPS_E_CURRENTS] = {SPANS_CURRENTS, SLOT_EZ, SLOT_EZ},
    [OPS_E_POLES] = {SPANS_POLES, SLOT_EZ, SLOT_EZ},
    [OPS_PROBES] = {SPANS_PROBES, SLOT_HX, SLOT_EZ},
};

typedef struct {
    const Problem *problem;
    TilePlan *plan;
    SpanIndex indices[SPAN_KIND_COUNT];
    bool failed;
} OpLister;

// Marks the cells of a span from `offset` on, which lie in row y from column `from` to `to`.
static void list_span(OpLister *lister, Tile *tile, SpanKind kind, const SiteSpan *span,
                      int64_t offset, Box cells) {
    const Box *owned = &tile->owned;
    const int64_t x = cells.from[AXIS_X], y = cells.from[AXIS_Y];
    const bool owned_row = y >= owned->from[AXIS_Y] && y < owned->to[AXIS_Y];
    SparseOp op = {
        .x = (int32_t)(x - tile->window.from[AXIS_X]),
        .y = (int32_t)(y - tile->window.from[AXIS_Y]),
        .length = (int32_t)box_extent(&cells, AXIS_X),
        .slot = span->site.slot,
        .index = (uint32_t)span->index,
        .owned_from = (int32_t)index_max(owned->from[AXIS_X] - x, 0),
        .owned_to = owned_row ? (int32_t)(index_min(owned->to[AXIS_X], cells.to[AXIS_X]) - x) : 0};
    if (kind == SPANS_POLES) {
        const PoleRun *run = &lister->problem->runs[span->index];
        op.medium = lister->problem->media[run->medium];
        op.stride = run->length;
        op.state = run->first_state + (size_t)offset;
        op.scratch = tile->scratch_count;
        tile->scratch_count += (size_t)2 * op.medium.pole_count * op.length;
    }
    if (kind != SPANS_PROBES || op.owned_from < op.owned_to) {
        lister->failed |= !LIST_PUSH(&lister->plan->ops, op);
    }
}

// Marks one slot in row y of a window.
static void list_line(OpLister *lister, Tile *tile, SpanKind kind, Slot slot, int64_t y) {
    const Lattice *lattice = &lister->problem->lattice;
    const SpanIndex *index = &lister->indices[kind];
    const size_t line = span_line(lattice, lattice_wrap(lattice, AXIS_Y, y), 0, slot);
    if (index->first[line] == index->first[line + 1]) {
        return;
    }
    ContiguousCells piece;
    for (int64_t x = tile->window.from[AXIS_X]; x < tile->window.to[AXIS_X]; x += piece.length) {
        piece = contiguous_from(lattice, x, tile->window.to[AXIS_X]);
        const int64_t limit = piece.source + piece.length, shift = x - piece.source;
        if (piece.source < 0) {
            continue;
        }
        const SiteSpans found = spans_between(index, line, piece.source, limit);
        for (const SiteSpan *span = found.first; span < found.end; span++) {
            const int64_t from = index_max(span->site.i, piece.source);
            const int64_t to = index_min(span->site.i + span->length, limit);
            list_span(lister, tile, kind, span, from - span->site.i,
                      (Box){{from + shift, y}, {to + shift, y + 1}});
        }
    }
}

static void list_tile(OpLister *lister, Tile *tile) {
    TilePlan *plan = lister->plan;
    for (SparseOpKind kind = 0; kind < OP_KIND_COUNT; kind++) {
        tile->first_op[kind] = plan->ops.count;
        for (int64_t y = tile->window.from[AXIS_Y]; y < tile->window.to[AXIS_Y]; y++) {
            if (lattice_wrap(&lister->problem->lattice, AXIS_Y, y) < 0) {
                continue;
            }
            for (Slot slot = OP_SOURCES[kind].first_slot; slot <= OP_SOURCES[kind].last_slot;
                 slot++) {
                list_line(lister, tile, OP_SOURCES[kind].spans, slot, y);
            }
        }
    }
    tile->first_op[OP_KIND_COUNT] = plan->ops.count;
    tile->first_scratch = plan->scratch_count;
    plan->scratch_count += tile->scratch_count;
}

bool tile_plan_list_ops(TilePlan *plan, const Problem *problem) {
    Pool pool = {0};
    OpLister lister = {.problem = problem, .plan = plan};
    spans_index(problem, lister.indices, &pool);
    lister.failed = pool.failed;
    for (size_t k = 0; k < plan->tiles.count && !lister.failed; k++) {
        if (!plan->tiles.items[k].dense_only) {
            list_tile(&lister, &plan->tiles.items[k]);
        }
    }
    pool_free(&pool);
    return !lister.failed;
}

void tile_plan_free(TilePlan *plan) {
    LIST_FREE(&plan->tiles);
    LIST_FREE(&plan->ops);
}
