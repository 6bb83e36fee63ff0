#include "plan/gpu_tiling.h"

#include <stdlib.h>
#include <string.h>

#include "core/backend.h"

_Static_assert(DFT_STRIDE_MULTIPLE % MOST_GPU_DEPTH == 0, "DFT samples would cut passes short");

enum {
    SECTOR = 8,           // cells in the smallest piece of memory that a GPU writes
    LEAST_FAST_ROWS = 16, // general tiles cover fewer in less time
    SCAN_ROWS = 4,
};

typedef struct {
    const Problem *problem;
    GpuTiling *tiling;
    FeatureMap map;
    SpanIndex spans[SPAN_KIND_COUNT];
    int64_t halo;
    bool failed;
} Tiler;

// What a fast kind can make of a column's first rows.
typedef struct {
    TileKind kind;
    int64_t rows;
    PoleFamily family;
} Reach;

// The most cells that a tile can own along an axis.
static int64_t owned_extent(const Tiler *tiler, TileKind kind, Axis axis) {
    const TileShape shape = TILE_SHAPES[kind];
    const int window =
        axis == AXIS_X ? shape.lanes * QUAD : TILE_THREADS / shape.lanes * shape.rows;
    return window - 2 * tiler->halo;
}

static Box with_halo(const Tiler *tiler, Box box) {
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        box.from[axis] -= tiler->halo;
        box.to[axis] += tiler->halo;
    }
    return box;
}

static bool reaches_layer(const Problem *problem, const Box *window, Axis axis) {
    const CpmlAxis *cpml = &problem->cpml[axis];
    return index_max(window->from[axis], 0) < cpml->low ||
           index_min(window->to[axis], problem->lattice.count[axis]) > cpml->high;
}

static void number_runs(Tiler *tiler, Tile *tile) {
    const TileShape shape = TILE_SHAPES[tile->kind];
    const size_t cells = (size_t)TILE_THREADS * shape.rows * QUAD;
    const Phase phase = shape.features & FEATURE_POLES_Z ? PHASE_E : PHASE_H;
    GpuTiling *tiling = tiler->tiling;
    tile->first_number = tiling->run_numbers.count;
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        if (slot_phase(slot) != phase) {
            continue;
        }
        tiler->failed |= !LIST_RESERVE(&tiling->run_numbers, cells);
        if (!tiler->failed) {
            uint32_t *numbers = tiling->run_numbers.items + tiling->run_numbers.count;
            memset(numbers, 0, cells * sizeof *numbers);
            held_runs_number(&tiler->problem->lattice, &tiler->spans[SPANS_POLES], tile->window,
                             slot, (int64_t)shape.lanes * QUAD, numbers);
            tiling->run_numbers.count += cells;
        }
    }
}

// `relative` is a member of the family of poles that the tile holds, or NULL.
static void add_tile(Tiler *tiler, Box owned, TileKind kind, const Medium *relative) {
    Tile tile = {.owned = owned,
                 .window = with_halo(tiler, owned),
                 .kind = (int)kind,
                 .dense_only = kind != TILE_GENERAL};
    for (Axis axis = AXIS_X; axis < AXES_2D && kind == TILE_GENERAL; axis++) {
        tile.kind += reaches_layer(tiler->problem, &tile.window, axis) << axis;
    }
    if (relative) {
        tile.first_pole = relative->first_pole;
        number_runs(tiler, &tile);
    }
    tiler->failed |= !LIST_PUSH(&tiler->tiling->plan.tiles, tile);
}

static void cover(Tiler *tiler, Box box, TileKind kind, const Medium *relative) {
    const int64_t width = owned_extent(tiler, kind, AXIS_X);
    const int64_t height = owned_extent(tiler, kind, AXIS_Y);
    for (int64_t y = box.from[AXIS_Y]; y < box.to[AXIS_Y]; y += height) {
        for (int64_t x = box.from[AXIS_X]; x < box.to[AXIS_X]; x += width) {
            const Box owned = {
                {x, y},
                {index_min(x + width, box.to[AXIS_X]), index_min(y + height, box.to[AXIS_Y])}};
            add_tile(tiler, owned, kind, relative);
        }
    }
}

static bool can_hold(const Tiler *tiler, Reach *reach, Box cells) {
    const FeatureSet features = features_in(&tiler->map, cells);
    return !(features & ~TILE_SHAPES[reach->kind].features) &&
           (!(features & EVERY_POLE) ||
            family_admits(&reach->family, tiler->problem, &tiler->spans[SPANS_POLES], cells));
}

// A kind that is made for poles takes no rows without any.
static Reach reach_of(const Tiler *tiler, Box column, TileKind kind) {
    const int64_t most = index_min(owned_extent(tiler, kind, AXIS_Y), box_extent(&column, AXIS_Y));
    Reach reach = {.kind = kind, .family.pole_count = (uint32_t)TILE_SHAPES[kind].poles};
    Box added = with_halo(tiler, column);
    while (reach.rows < most) {
        const int64_t more = index_min(reach.rows + SCAN_ROWS, most);
        added.to[AXIS_Y] = column.from[AXIS_Y] + more + tiler->halo;
        if (!can_hold(tiler, &reach, added)) {
            break;
        }
        added.from[AXIS_Y] = added.to[AXIS_Y];
        reach.rows = more;
    }
    reach.rows = reach.family.pole_count > 0 && !reach.family.member ? 0 : reach.rows;
    return reach;
}

// Walks up a column, each time taking the kind that gets furthest.
static void cut_column(Tiler *tiler, Box column) {
    while (column.from[AXIS_Y] < column.to[AXIS_Y]) {
        Reach best = {.kind = TILE_GENERAL,
                      .rows = index_min(LEAST_FAST_ROWS, box_extent(&column, AXIS_Y)) - 1};
        for (TileKind kind = 0; kind < TILE_GENERAL; kind++) {
            const Reach reach = reach_of(tiler, column, kind);
            best = reach.rows > best.rows ? reach : best;
        }
        const int64_t rows =
            best.kind == TILE_GENERAL ? owned_extent(tiler, TILE_GENERAL, AXIS_Y) : best.rows;
        Box owned = column;
        owned.to[AXIS_Y] = index_min(column.from[AXIS_Y] + rows, column.to[AXIS_Y]);
        cover(tiler, owned, best.kind, best.family.member);
        column.from[AXIS_Y] = owned.to[AXIS_Y];
    }
}

static bool fits_edge(const Tiler *tiler, Box owned, Axis across, TileKind kind) {
    const Problem *problem = tiler->problem;
    Box window = with_halo(tiler, owned);
    if (!reaches_layer(problem, &window, across)) {
        return false;
    }
    window.from[across] = index_max(window.from[across], 0);
    window.to[across] = index_min(window.to[across], problem->lattice.count[across]);
    return box_extent(&owned, across) <= owned_extent(tiler, kind, across) &&
           !(features_in(&tiler->map, window) & ~TILE_SHAPES[kind].features);
}

// Walks along one side of the frame, between its corners, with edge tiles where they fit.
static void cut_side(Tiler *tiler, Box side, Axis across) {
    const Axis along = across == AXIS_X ? AXIS_Y : AXIS_X;
    const TileKind kind = across == AXIS_X ? TILE_EDGE_X : TILE_EDGE_Y;
    for (Box owned = side; owned.from[along] < side.to[along];
         owned.from[along] = owned.to[along]) {
        owned.to[along] =
            index_min(owned.from[along] + owned_extent(tiler, kind, along), side.to[along]);
        if (fits_edge(tiler, owned, across, kind)) {
            add_tile(tiler, owned, kind, NULL);
        } else {
            owned.to[along] = index_min(
                owned.from[along] + owned_extent(tiler, TILE_GENERAL, along), side.to[along]);
            cover(tiler, owned, TILE_GENERAL, NULL);
        }
    }
}

static int64_t frame_thickness(const Tiler *tiler, Axis axis, int64_t layer) {
    const int64_t edge = owned_extent(tiler, axis == AXIS_X ? TILE_EDGE_X : TILE_EDGE_Y, axis);
    const int64_t needed = layer + tiler->halo;
    return needed <= edge ? edge : round_up(needed, owned_extent(tiler, TILE_GENERAL, axis));
}

// All but a frame, which keeps fast windows off the layers and the lattice's ends. It is as thick
// as one edge tile, or as several general ones.
static Box fast_box(const Tiler *tiler) {
    Box box = {0};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const CpmlAxis *cpml = &tiler->problem->cpml[axis];
        const int64_t count = tiler->problem->lattice.count[axis];
        const int64_t end = axis == AXIS_X ? round_up(count, SECTOR) : count;
        box.from[axis] = frame_thickness(tiler, axis, cpml->low);
        box.to[axis] = end - frame_thickness(tiler, axis, end - cpml->high);
        if (box.to[axis] <= box.from[axis]) {
            return (Box){0};
        }
    }
    return box;
}

static void cut_lattice(Tiler *tiler) {
    const int64_t *count = tiler->problem->lattice.count;
    const Box fast = fast_box(tiler);
    const int64_t left = fast.from[AXIS_X], right = fast.to[AXIS_X];
    const int64_t bottom = fast.from[AXIS_Y], top = fast.to[AXIS_Y];
    for (int corner = 0; corner < 4; corner++) {
        const bool east = corner & 1, north = corner & 2;
        cover(tiler,
              (Box){{east ? right : 0, north ? top : 0},
                    {east ? count[AXIS_X] : left, north ? count[AXIS_Y] : bottom}},
              TILE_GENERAL, NULL);
    }
    cut_side(tiler, (Box){{left, 0}, {right, bottom}}, AXIS_Y);
    cut_side(tiler, (Box){{left, top}, {right, count[AXIS_Y]}}, AXIS_Y);
    cut_side(tiler, (Box){{0, bottom}, {left, top}}, AXIS_X);
    cut_side(tiler, (Box){{right, bottom}, {count[AXIS_X], top}}, AXIS_X);
    const int64_t width = owned_extent(tiler, TILE_UNIFORM, AXIS_X);
    for (int64_t x = left; x < right; x += width) {
        cut_column(tiler, (Box){{x, bottom}, {index_min(x + width, right), top}});
    }
}

// General tiles first, so that none is left running at the end of a pass. Then row by row, so that
// a tile finds its halo in the L2 cache.
static int compare_tiles(const void *first, const void *second) {
    const Tile *a = first, *b = second;
    const int64_t order[] = {a->dense_only - b->dense_only,
                             a->owned.from[AXIS_Y] - b->owned.from[AXIS_Y],
                             a->owned.from[AXIS_X] - b->owned.from[AXIS_X]};
    const int64_t difference = order[0] ? order[0] : order[1] ? order[1] : order[2];
    return (difference > 0) - (difference < 0);
}

bool gpu_tiling_create(GpuTiling *tiling, const Problem *problem, int depth) {
    Pool pool = {0};
    TilePlan *plan = &tiling->plan;
    Tiler tiler = {.problem = problem, .tiling = tiling, .halo = round_up(depth, QUAD)};
    spans_index(problem, tiler.spans, &pool);
    tiler.failed = !feature_map_build(&tiler.map, problem, &pool) || pool.failed;
    if (!tiler.failed) {
        cut_lattice(&tiler);
    }
    pool_free(&pool);
    if (tiler.failed) {
        return false;
    }
    qsort(plan->tiles.items, plan->tiles.count, sizeof(Tile), compare_tiles);
    return tile_plan_list_ops(plan, problem);
}

void gpu_tiling_free(GpuTiling *tiling) {
    tile_plan_free(&tiling->plan);
    LIST_FREE(&tiling->run_numbers);
}
