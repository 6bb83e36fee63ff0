// Reads boxes of the state from the parts that own them, and writes them to all that store them.
#include "grid/site.h"
#include "parts/internal.h"

void copy_piece(const Excerpt *whole, const Box *piece, bool into_whole, Real *whole_values,
                Real *piece_values) {
    const CellIndex strides = excerpt_strides(whole);
    const Axis *order = whole->order;
    const Box within = box_moved(*piece, -1, whole->box.from);
    const int64_t length = box_extent(piece, order[0]), height = box_extent(piece, order[1]);
    for (int64_t row = 0; row < height * box_extent(piece, order[2]); row++) {
        Real *in_piece = piece_values + row * length;
        Real *in_whole = whole_values + within.from[order[0]] +
                         (within.from[order[1]] + row % height) * strides.at[order[1]] +
                         (within.from[order[2]] + row / height) * strides.at[order[2]];
        memcpy(into_whole ? in_whole : in_piece, into_whole ? in_piece : in_whole,
               (size_t)length * sizeof(Real));
    }
}

static Excerpt layout_of(const Parts *parts, const StateBox *cells) {
    return (Excerpt){.box = box_solid(&parts->split.lattice, cells->box), {AXIS_X, AXIS_Y, AXIS_Z}};
}

Status parts_pack(Backend *backend, const StateBox *wanted, Real *values, Report *report) {
    Parts *parts = (Parts *)backend;
    if (wanted->kind == VARIABLE_COUPLED) {
        return parts_move_coupled(parts, &wanted->box, false, values, report);
    }
    const Split *split = &parts->split;
    const Excerpt whole = layout_of(parts, wanted);
    Calls calls = {0};
    for (int rank = 0; rank < split->count; rank++) {
        const Box piece = box_overlap(&whole.box, &split->owned[rank]),
                  stored = split_stored(split, rank);
        Request request = {REQUEST_PACK, .cells = *wanted};
        request.cells.box = box_moved(piece, -1, stored.from);
        if (!box_is_empty(&piece)) {
            calls_add(&calls, rank, request, (Bundle){0});
        }
    }
    const Status status = calls_make(parts, &calls, report);
    for (size_t k = 0; k < calls.list.count && status == STATUS_OK; k++) {
        const Call *call = &calls.list.items[k];
        const Box piece = box_overlap(&whole.box, &split->owned[call->rank]);
        copy_piece(&whole, &piece, true, values, call->reply.bytes);
    }
    calls_free(&calls);
    return status;
}

Status parts_unpack(Backend *backend, const StateBox *given, const Real *values, Report *report) {
    Parts *parts = (Parts *)backend;
    if (given->kind == VARIABLE_COUPLED) {
        return parts_move_coupled(parts, &given->box, true, (Real *)values, report);
    }
    const Excerpt whole = layout_of(parts, given);
    Calls calls = {0};
    StoredCellList pieces = {0};
    for (int rank = 0; rank < parts->split.count; rank++) {
        calls.pool.failed |= !split_find_stored(&parts->split, rank, &whole.box, &pieces);
        for (size_t k = 0; k < pieces.count; k++) {
            const size_t size = (size_t)box_site_count(&pieces.items[k].whole) * sizeof(Real);
            const Bundle input = {pool_allocate(&calls.pool, size, 1), size};
            if (input.bytes) {
                copy_piece(&whole, &pieces.items[k].whole, false, (Real *)values, input.bytes);
            }
            Request request = {REQUEST_UNPACK, .cells = *given};
            request.cells.box = pieces.items[k].local;
            calls_add(&calls, rank, request, input);
        }
    }
    const Status status = calls_make(parts, &calls, report);
    LIST_FREE(&pieces);
    calls_free(&calls);
    return status;
}
