// Excerpts and pictures. Each part takes the cells that it owns, and their mirror images. For a
// picture it coarsens them itself, and the leader joins the blocks and rotates them.
#include "core/host.h"
#include "grid/site.h"
#include "parts/internal.h"

// A part has a range of its own along an axis, and an image of it in each of two planes.
enum { MOST_RANGES = 3 };

// A staggered site's image may lie one cell from this, which is within the halo.
bool part_shows(const Parts *parts, int rank, const Fold *fold, Axis axis, int64_t index) {
    const Box *owned = &parts->split.owned[rank];
    const FoldedIndex folded = fold_index(&fold->axes[axis], false, index);
    const int64_t cell = folded.sign != 0 ? folded.index : parts->split.lattice.count[axis] - 1;
    return cell >= owned->from[axis] && cell < owned->to[axis];
}

// Appends the pieces of a solid box that a part shows. Along an axis with a plane, the part takes
// the indices of the whole.
static bool find_pieces(const Parts *parts, int rank, const Fold *fold, const Box *box,
                        StoredCellList *pieces) {
    const Box stored = split_stored(&parts->split, rank);
    int64_t from[AXES_3D][MOST_RANGES] = {0}, to[AXES_3D][MOST_RANGES] = {0}, origin[AXES_3D];
    Box choices = {0};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        int64_t *count = &choices.to[axis];
        for (int64_t index = box->from[axis]; index < box->to[axis]; index++) {
            if (part_shows(parts, rank, fold, axis, index)) {
                if (*count == 0 || to[axis][*count - 1] < index) {
                    from[axis][(*count)++] = index;
                }
                to[axis][*count - 1] = index + 1;
            }
        }
        origin[axis] = fold->axes[axis].parity == 0 ? stored.from[axis] : 0;
    }
    bool added = true;
    for (int64_t n = 0; n < box_site_count(&choices) && added; n++) {
        const Site c = site_in_box(&choices, SLOT_HX, n);
        const Box piece = {{from[AXIS_X][c.i], from[AXIS_Y][c.j], from[AXIS_Z][c.k]},
                           {to[AXIS_X][c.i], to[AXIS_Y][c.j], to[AXIS_Z][c.k]}};
        added = LIST_PUSH(pieces, (StoredCells){piece, box_moved(piece, -1, origin)});
    }
    return added;
}

Fold fold_of_part(const Parts *parts, int rank, Fold fold) {
    const Box stored = split_stored(&parts->split, rank);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        fold.axes[axis].origin += stored.from[axis];
        fold.axes[axis].count = box_extent(&stored, axis);
    }
    return fold;
}

Status parts_excerpt(Backend *backend, const Excerpt *wanted, Real *values, Report *report) {
    Parts *parts = (Parts *)backend;
    Excerpt whole = *wanted;
    whole.box = box_solid(&parts->split.lattice, whole.box);
    Calls calls = {0};
    StoredCellList pieces = {0};
    for (int rank = 0; rank < parts->split.count; rank++) {
        Request request = {REQUEST_EXCERPT, .excerpt = whole};
        request.excerpt.fold = fold_of_part(parts, rank, whole.fold);
        calls.pool.failed |= !find_pieces(parts, rank, &whole.fold, &whole.box, &pieces);
        while (calls.list.count < pieces.count && !calls.pool.failed) {
            request.excerpt.box = pieces.items[calls.list.count].local;
            calls_add(&calls, rank, request, (Bundle){0});
        }
    }
    const Status status = calls_make(parts, &calls, report);
    for (size_t k = 0; k < pieces.count && status == STATUS_OK; k++) {
        copy_piece(&whole, &pieces.items[k].whole, true, values, calls.list.items[k].reply.bytes);
    }
    LIST_FREE(&pieces);
    calls_free(&calls);
    return status;
}

// A picture whose blocks are being gathered.
typedef struct {
    const PictureRequest *request;
    Axis axes[AXES_3D];         // of the lattice: across the picture, up it, and its normal
    BlockTable tables[AXES_2D]; // also for equal blocks; their centres count them from 0
    LIST(Box) blocks;           // those of each call
    Calls calls;
} Gathering;

static BlockTable table_of(const PictureRequest *request, Axis axis, Pool *pool) {
    const int64_t count = block_count(request, axis), cells = box_extent(&request->region, axis);
    BlockTable table = request->tables[axis];
    double *centres = pool_allocate(pool, (size_t)count, sizeof *centres);
    for (int64_t n = 0; centres && n < count; n++) {
        centres[n] = (double)n;
    }
    table.centres = centres;
    if (has_block_tables(request)) {
        return table;
    }
    int32_t *edges = pool_allocate(pool, (size_t)count + 1, sizeof *edges);
    Real *shares = pool_allocate(pool, (size_t)cells, sizeof *shares);
    for (int64_t n = 0; edges && shares && n < count; n++) {
        edges[n + 1] = (int32_t)index_min((n + 1) * request->block, cells);
        for (int32_t cell = edges[n]; cell < edges[n + 1]; cell++) {
            shares[cell] = 1 / (Real)(edges[n + 1] - edges[n]);
        }
    }
    return (BlockTable){count, edges, shares, centres};
}

// The blocks that hold the cells from `from` to before `to`, cut down to those. The shares stay
// those of whole blocks, so that the means of several parts add up.
static BlockTable crop_table(const BlockTable *whole, int64_t from, int64_t to, int64_t *first,
                             Pool *pool) {
    int64_t end = whole->count;
    for (*first = 0; whole->edges[*first + 1] <= from;) {
        ++*first;
    }
    while (whole->edges[end - 1] >= to) {
        end--;
    }
    int32_t *edges = pool_allocate(pool, (size_t)(end - *first + 1), sizeof *edges);
    for (int64_t n = *first + 1; edges && n <= end; n++) {
        edges[n - *first] = (int32_t)(index_min(whole->edges[n], to) - from);
    }
    return (BlockTable){end - *first, edges, whole->shares + from, whole->centres};
}

// Asks for a picture with one pixel on each block.
static void add_piece(Gathering *gathering, int rank, Fold fold, const StoredCells *piece) {
    const PictureRequest *whole = gathering->request;
    Pool *pool = &gathering->calls.pool;
    PictureRequest own = {whole->show,
                          whole->slot,
                          whole->scale,
                          whole->normal,
                          piece->local.from[gathering->axes[AXIS_Z]],
                          .reduce = whole->reduce,
                          .across[AXIS_X] = 1,
                          .down[AXIS_Y] = 1,
                          .fold = fold};
    Box blocks = {0};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = gathering->axes[axis];
        const int64_t origin = whole->region.from[axis];
        own.region.from[axis] = piece->local.from[along];
        own.region.to[axis] = piece->local.to[along];
        own.tables[axis] = crop_table(&gathering->tables[axis], piece->whole.from[along] - origin,
                                      piece->whole.to[along] - origin, &blocks.from[axis], pool);
        own.clip_to[axis] = (double)own.tables[axis].count;
        blocks.to[axis] = blocks.from[axis] + own.tables[axis].count;
    }
    own.width = (int)box_extent(&blocks, AXIS_X);
    own.height = (int)box_extent(&blocks, AXIS_Y);
    pool->failed |= !LIST_PUSH(&gathering->blocks, blocks);
    calls_add(&gathering->calls, rank, (Request){.kind = REQUEST_RENDER},
              bundle_pack(&own, sizeof own, picture_request_arrays, pool));
}

static void ask_for_blocks(const Parts *parts, Gathering *gathering) {
    const PictureRequest *request = gathering->request;
    Pool *pool = &gathering->calls.pool;
    Excerpt cells = {.box = box_solid(&parts->split.lattice, request->region),
                     {AXIS_X, AXIS_Y, AXIS_Z}};
    cells = lattice_is_3d(&parts->split.lattice) ? slice_excerpt(request) : cells;
    memcpy(gathering->axes, cells.order, sizeof cells.order);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        gathering->tables[axis] = table_of(request, axis, pool);
    }
    StoredCellList pieces = {0};
    for (int rank = 0; rank < parts->split.count; rank++, pieces.count = 0) {
        pool->failed |= !find_pieces(parts, rank, &request->fold, &cells.box, &pieces);
        for (size_t k = 0; k < pieces.count && !pool->failed; k++) {
            add_piece(gathering, rank, fold_of_part(parts, rank, request->fold), &pieces.items[k]);
        }
    }
    LIST_FREE(&pieces);
}

static void join_blocks(const PictureRequest *request, const Box *piece, const float *given,
                        float *blocks) {
    for (int64_t j = piece->from[AXIS_Y]; j < piece->to[AXIS_Y]; j++) {
        float *row = blocks + j * block_count(request, AXIS_X);
        for (int64_t i = piece->from[AXIS_X]; i < piece->to[AXIS_X]; i++) {
            row[i] = (float)reduced(request->reduce, row[i], *given++);
        }
    }
}

Status parts_render(Backend *backend, const PictureRequest *request, float *pixels,
                    Report *report) {
    Parts *parts = (Parts *)backend;
    Gathering gathering = {.request = request};
    const int64_t count = block_count(request, AXIS_X) * block_count(request, AXIS_Y);
    float *blocks = pool_allocate(&gathering.calls.pool, (size_t)count, sizeof *blocks);
    ask_for_blocks(parts, &gathering);
    Status status = calls_make(parts, &gathering.calls, report);
    for (size_t k = 0; k < gathering.blocks.count && status == STATUS_OK; k++) {
        join_blocks(request, &gathering.blocks.items[k], gathering.calls.list.items[k].reply.bytes,
                    blocks);
    }
    if (status == STATUS_OK && !cpu_rotate(request, blocks, host_threads(), pixels)) {
        status = report_out_of_memory(report);
    }
    LIST_FREE(&gathering.blocks);
    calls_free(&gathering.calls);
    return status;
}
