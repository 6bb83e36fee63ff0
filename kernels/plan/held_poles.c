#include "plan/held_poles.h"

#include <string.h>

// The cells of one run in one row of a window.
typedef struct {
    Site site; // within the window
    int32_t length;
    size_t run;
    int32_t skipped; // cells of the run before these
    uint32_t pole_count;
    int64_t quad_medium; // the medium if they are stepped as quads, else -1
} Piece;

typedef struct {
    HeldPoleLists *lists;
    const PoleLayout *layout;
    const Tile *tile;
    TileShape shape;
    HeldWindow *window;
    LIST(Piece) pieces;
    int lane; // that the next item of the latest batch goes to
    bool failed;
} Lister;

static void add_piece(Lister *lister, const SiteSpan *span, Site site, ContiguousCells cells) {
    const Problem *problem = &lister->layout->problem;
    const PoleRun *run = &problem->runs[span->index];
    const int64_t from = index_max(span->site.i, cells.source);
    const int64_t to = index_min(span->site.i + span->length, cells.source + cells.length);
    // A period may shift the window's quads against those in memory.
    const bool as_quads =
        run_is_aligned(lister->layout, run) && (site.i - cells.source) % QUAD == 0;
    site.i += (int32_t)(from - cells.source);
    lister->failed |= !LIST_PUSH(&lister->pieces, (Piece){site, (int32_t)(to - from), span->index,
                                                          (int32_t)(from - span->site.i),
                                                          problem->media[run->medium].pole_count,
                                                          as_quads ? (int64_t)run->medium : -1});
}

static void find_pieces(Lister *lister, const SpanIndex *runs, Slot slot, int32_t row) {
    const Lattice *lattice = &lister->layout->problem.lattice;
    const Box *box = &lister->tile->window;
    const int64_t j = lattice_wrap(lattice, AXIS_Y, box->from[AXIS_Y] + row);
    ContiguousCells cells;
    for (int64_t x = box->from[AXIS_X]; x < box->to[AXIS_X] && j >= 0; x += cells.length) {
        cells = contiguous_from(lattice, x, box->to[AXIS_X]);
        if (cells.source < 0) {
            continue;
        }
        const SiteSpans found = spans_between(runs, span_line(lattice, j, 0, slot), cells.source,
                                              cells.source + cells.length);
        for (const SiteSpan *span = found.first; span < found.end; span++) {
            add_piece(lister, span, (Site){(int32_t)(x - box->from[AXIS_X]), row, 0, slot}, cells);
        }
    }
}

// 0 for pieces that may share a batch. The batches that take longest come first.
static int64_t batch_order(const Piece *a, const Piece *b) {
    const int64_t order[] = {(int64_t)slot_phase(a->site.slot) - slot_phase(b->site.slot),
                             (int64_t)b->pole_count - a->pole_count,
                             a->quad_medium - b->quad_medium};
    return order[0] ? order[0] : order[1] ? order[1] : order[2];
}

static int compare_pieces(const void *first, const void *second) {
    const Piece *a = first, *b = second;
    const int64_t order[] = {batch_order(a, b), a->site.j - b->site.j,
                             (int64_t)a->site.slot - b->site.slot, a->site.i - b->site.i};
    const int64_t difference = order[0]   ? order[0]
                               : order[1] ? order[1]
                               : order[2] ? order[2]
                                          : order[3];
    return (difference > 0) - (difference < 0);
}

static const Medium *medium_of(const Lister *lister, const Piece *piece) {
    const Problem *problem = &lister->layout->problem;
    return &problem->media[problem->runs[piece->run].medium];
}

static void write_terms(const Problem *problem, const Medium *medium, PoleTerm *terms, int stride) {
    const Pole *pole = problem->poles + medium->first_pole;
    for (uint32_t b = 0; b < medium->branch_count; b++) {
        const Branch *branch = &problem->branches[medium->first_branch + b];
        for (uint32_t k = 0; k < branch->pole_count; k++, pole++, terms += stride) {
            *terms = (PoleTerm){pole->damping, pole->spring, pole->strength,
                                k == 0 ? branch->inverse_share : 0};
        }
    }
}

static size_t batch_bytes(const PoleBatch *batch) {
    const size_t row = WARP_LANES * sizeof(Real);
    const size_t variables = batch->pole_count + (size_t)__builtin_popcount(batch->with_p);
    return batch->has_quads ? batch->pole_count * sizeof(PoleTerm) + variables * QUAD * row
                            : row + batch->pole_count * sizeof(SitePoles);
}

// Its data are counted from the first batch's, until all batches are known.
static bool start_batch(Lister *lister, const Piece *piece) {
    HeldPoleLists *lists = lister->lists;
    HeldWindow *window = lister->window;
    const Problem *problem = &lister->layout->problem;
    const bool has_quads = piece->quad_medium >= 0;
    const PoleBatch batch = {
        window->bytes, (uint32_t)(lists->terms.count - window->first_term), piece->pole_count,
        has_quads, has_quads ? (uint16_t)poles_with_p(problem, medium_of(lister, piece)) : 0};
    const size_t terms = (size_t)piece->pole_count * (has_quads ? 1 : WARP_LANES);
    if (!LIST_PUSH(&lists->batches, batch) || !LIST_RESERVE(&lists->items, WARP_LANES) ||
        !LIST_RESERVE(&lists->terms, terms)) {
        return false;
    }
    memset(lists->items.items + lists->items.count, 0, WARP_LANES * sizeof(PoleItem));
    memset(lists->terms.items + lists->terms.count, 0, terms * sizeof(PoleTerm));
    if (has_quads) {
        write_terms(problem, medium_of(lister, piece), lists->terms.items + lists->terms.count, 1);
    }
    lists->items.count += WARP_LANES;
    lists->terms.count += terms;
    window->bytes += (uint32_t)batch_bytes(&batch);
    for (int later = (int)slot_phase(piece->site.slot) + 1; later <= PHASE_COUNT; later++) {
        window->batches[later]++;
    }
    lister->lane = 0;
    return true;
}

// Marks `count` sites of one quad, from column x on, and returns their place.
static uint32_t place_sites(Lister *lister, const Piece *piece, int32_t x, int32_t count) {
    const TileShape *shape = &lister->shape;
    const Tile *tile = lister->tile;
    const int slot = (int)piece->site.slot, row = piece->site.j % shape->rows;
    const int thread = piece->site.j / shape->rows * shape->lanes + x / QUAD;
    const int kinds_first_slot = shape->features & FEATURE_POLES_XY ? SLOT_HX : SLOT_EZ;
    const uint32_t cells = ((1U << count) - 1) << x % QUAD;
    lister->window->sites[thread] |= (uint64_t)cells
                                     << ((slot - kinds_first_slot) * shape->rows + row) * QUAD;
    const int quad =
        ((slot - (int)lister->window->first_slot) * shape->rows + row) * TILE_THREADS + thread;
    const int value = quad * QUAD + (piece->quad_medium < 0 ? x % QUAD : 0);
    const int64_t i = tile->window.from[AXIS_X] + x, j = tile->window.from[AXIS_Y] + piece->site.j;
    const bool owned = i >= tile->owned.from[AXIS_X] && i < tile->owned.to[AXIS_X] &&
                       j >= tile->owned.from[AXIS_Y] && j < tile->owned.to[AXIS_Y];
    return (uint32_t)value << PLACE_SHIFT | (owned ? PLACE_OWNED : 0) | cells;
}

static bool add_items(Lister *lister, const Piece *piece) {
    HeldPoleLists *lists = lister->lists;
    const Problem *problem = &lister->layout->problem;
    const int32_t width = piece->quad_medium < 0 ? 1 : QUAD, end = piece->site.i + piece->length;
    const size_t first_state = problem->runs[piece->run].first_state + (size_t)piece->skipped;
    for (int32_t x = piece->site.i, count; x < end; x += count) {
        const int32_t lead = x & (width - 1);
        count = (int32_t)index_min(width - lead, end - x);
        if (lister->lane == WARP_LANES && !start_batch(lister, piece)) {
            return false;
        }
        const size_t lane = (size_t)lister->lane++;
        lists->items.items[lists->items.count - WARP_LANES + lane] = (PoleItem){
            first_state + (size_t)(x - piece->site.i) - (size_t)lead,
            (uint32_t)lister->layout->strides[piece->run], place_sites(lister, piece, x, count)};
        if (width == 1) {
            const size_t first_term = lists->terms.count - (size_t)piece->pole_count * WARP_LANES;
            write_terms(problem, medium_of(lister, piece), lists->terms.items + first_term + lane,
                        WARP_LANES);
        }
    }
    return true;
}

// For the sorted pieces, of which there are some.
static bool add_batches(Lister *lister) {
    HeldWindow *window = lister->window;
    const Piece *pieces = lister->pieces.items, *last = pieces + lister->pieces.count - 1;
    const int end_slot = last->site.slot == SLOT_EZ ? SLOTS_2D : SLOT_EZ;
    window->first_slot = pieces->site.slot == SLOT_EZ ? SLOT_EZ : SLOT_HX;
    window->exchange_length =
        (uint32_t)((end_slot - (int)window->first_slot) * lister->shape.rows * TILE_THREADS * QUAD);
    for (const Piece *piece = pieces; piece <= last; piece++) {
        if (piece == pieces || batch_order(piece - 1, piece) != 0) {
            lister->lane = WARP_LANES;
        }
        if (!add_items(lister, piece)) {
            return false;
        }
    }
    const bool coupled =
        lister->tile->kind == TILE_GENERAL_POLES && lister->layout->problem.loss_acts_on_poles;
    window->heads = window->exchange_length * (uint32_t)sizeof(Real) * (coupled ? 2 : 1);
    const uint32_t data =
        window->heads + window->batches[PHASE_COUNT] * (uint32_t)sizeof(BatchHead);
    for (size_t n = window->first_batch; n < lister->lists->batches.count; n++) {
        lister->lists->batches.items[n].data += data;
    }
    window->bytes += data;
    return true;
}

bool held_poles_add(HeldPoleLists *lists, const PoleLayout *layout, const SpanIndex *runs,
                    const Tile *tile) {
    const HeldWindow empty = {.first_batch = lists->batches.count,
                              .first_term = lists->terms.count};
    if (!LIST_PUSH(&lists->windows, empty)) {
        return false;
    }
    Lister lister = {.lists = lists,
                     .layout = layout,
                     .tile = tile,
                     .shape = TILE_SHAPES[tile->kind],
                     .window = &lists->windows.items[lists->windows.count - 1]};
    for (int32_t row = 0; row < box_extent(&tile->window, AXIS_Y); row++) {
        for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
            find_pieces(&lister, runs, slot, row);
        }
    }
    if (!lister.failed && lister.pieces.count > 0) {
        qsort(lister.pieces.items, lister.pieces.count, sizeof(Piece), compare_pieces);
        lister.failed = !add_batches(&lister);
    }
    LIST_FREE(&lister.pieces);
    return !lister.failed;
}

bool held_poles_append(HeldPoleLists *lists, HeldPoleLists *more) {
    for (size_t n = 0; n < more->windows.count; n++) {
        more->windows.items[n].first_batch += lists->batches.count;
        more->windows.items[n].first_term += lists->terms.count;
    }
    return LIST_APPEND(&lists->windows, &more->windows) &&
           LIST_APPEND(&lists->batches, &more->batches) &&
           LIST_APPEND(&lists->items, &more->items) && LIST_APPEND(&lists->terms, &more->terms);
}

void held_poles_truncate(HeldPoleLists *lists, size_t count) {
    if (count < lists->windows.count) {
        const HeldWindow *dropped = &lists->windows.items[count];
        lists->batches.count = dropped->first_batch;
        lists->items.count = dropped->first_batch * WARP_LANES;
        lists->terms.count = dropped->first_term;
        lists->windows.count = count;
    }
}

void held_poles_free(HeldPoleLists *lists) {
    LIST_FREE(&lists->windows);
    LIST_FREE(&lists->batches);
    LIST_FREE(&lists->items);
    LIST_FREE(&lists->terms);
}
