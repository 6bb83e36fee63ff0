#include "plan/tiles.h"

#include "plan/window_sites.h"

static const struct {
    SpanKind spans;
    Slot first_slot, last_slot;
} OP_SOURCES[OP_KIND_COUNT] = {
    [OPS_H_CURRENTS] = {SPANS_CURRENTS, SLOT_HX, SLOT_HY},
    [OPS_E_CURRENTS] = {SPANS_CURRENTS, SLOT_EZ, SLOT_EZ},
    [OPS_PROBES] = {SPANS_PROBES, SLOT_HX, SLOT_EZ},
};

typedef struct {
    const Problem *problem;
    TilePlan *plan;
    SpanIndex indices[SPAN_KIND_COUNT];
    SparseOpKind kind; // that is being listed
    bool failed;
} OpLister;

static void list_site(void *context, const Tile *tile, const SiteSpan *span, int64_t x, int64_t y) {
    OpLister *lister = context;
    const Box *window = &tile->window;
    const SparseOp op = {(int32_t)(x - window->from[AXIS_X]), (int32_t)(y - window->from[AXIS_Y]),
                         span->site.slot, (uint32_t)span->index};
    if (lister->kind != OPS_PROBES || tile_owns(tile, x, y)) {
        lister->failed |= !LIST_PUSH(&lister->plan->ops, op);
    }
}

// One slot in row y of a window.
static void visit_line(const WindowWalk *walk, const Tile *tile, Slot slot, int64_t y) {
    const Lattice *lattice = walk->lattice;
    const size_t line = span_line(lattice, lattice_wrap(lattice, AXIS_Y, y), 0, slot);
    if (walk->index->first[line] == walk->index->first[line + 1]) {
        return;
    }
    ContiguousCells piece;
    for (int64_t x = tile->window.from[AXIS_X]; x < tile->window.to[AXIS_X]; x += piece.length) {
        piece = contiguous_from(lattice, x, tile->window.to[AXIS_X]);
        const int64_t limit = piece.source + piece.length, shift = x - piece.source;
        if (piece.source < 0) {
            continue;
        }
        const SiteSpans found = spans_between(walk->index, line, piece.source, limit);
        for (const SiteSpan *span = found.first; span < found.end; span++) {
            walk->visit(walk->context, tile, span, span->site.i + shift, y);
        }
    }
}

void window_walk(const WindowWalk *walk, const Tile *tile) {
    for (int64_t y = tile->window.from[AXIS_Y]; y < tile->window.to[AXIS_Y]; y++) {
        const bool exists = lattice_wrap(walk->lattice, AXIS_Y, y) >= 0;
        for (Slot slot = walk->first_slot; exists && slot <= walk->last_slot; slot++) {
            visit_line(walk, tile, slot, y);
        }
    }
}

static void list_tile(OpLister *lister, Tile *tile) {
    TilePlan *plan = lister->plan;
    for (SparseOpKind kind = 0; kind < OP_KIND_COUNT; kind++) {
        tile->first_op[kind] = plan->ops.count;
        lister->kind = kind;
        window_walk(&(WindowWalk){&lister->problem->lattice,
                                  &lister->indices[OP_SOURCES[kind].spans],
                                  OP_SOURCES[kind].first_slot, OP_SOURCES[kind].last_slot,
                                  list_site, lister},
                    tile);
    }
    tile->first_op[OP_KIND_COUNT] = plan->ops.count;
}

bool tile_plan_list_ops(TilePlan *plan, const Problem *problem) {
    Pool pool = {0};
    OpLister lister = {.problem = problem, .plan = plan};
    lister.indices[SPANS_CURRENTS] = spans_index_kind(problem, SPANS_CURRENTS, &pool);
    lister.indices[SPANS_PROBES] = spans_index_kind(problem, SPANS_PROBES, &pool);
    lister.failed = pool.failed;
    for (size_t k = 0; k < plan->tiles.count && !lister.failed; k++) {
        if (!plan->tiles.items[k].dense_only) {
            list_tile(&lister, &plan->tiles.items[k]);
        }
    }
    pool_free(&pool);
    return !lister.failed && window_sites_list(plan, problem);
}

void tile_plan_free(TilePlan *plan) {
    LIST_FREE(&plan->tiles);
    LIST_FREE(&plan->ops);
    LIST_FREE(&plan->sites);
    LIST_FREE(&plan->terms);
}
