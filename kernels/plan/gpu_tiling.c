#include "plan/gpu_tiling.h"

#include <stdlib.h>

#include "core/backend.h"
#include "plan/gpu_tiler.h"

_Static_assert(DFT_STRIDE_MULTIPLE % MOST_GPU_DEPTH == 0, "DFT samples would cut passes short");

enum {
    LEAST_FAST_ROWS = 16,   // general tiles cover fewer in less time
    LEAST_FILLED_ROWS = 32, // and windows fewer than this in less time than strips
    SCAN_ROWS = 4,
};

// What a kind can make of a column's first rows.
typedef struct {
    TileKind kind;
    int64_t rows;
} Reach;

// Of a fast kind, or of strips that are filled with `medium`.
static Reach reach_of(const Tiler *tiler, Box column, TileKind kind, const Medium *medium,
                      int64_t most) {
    const Phase phase = TILE_SHAPES[kind].features & FEATURE_POLES_Z ? PHASE_E : PHASE_H;
    most = index_min(most, box_extent(&column, AXIS_Y));
    Reach reach = {kind, 0};
    FeatureSet features = 0;
    Box added = with_halo(tiler, column);
    while (reach.rows < most) {
        const int64_t more = index_min(reach.rows + SCAN_ROWS, most);
        added.to[AXIS_Y] = column.from[AXIS_Y] + more + tiler->halo;
        features |= features_in(&tiler->map, added);
        if (!kind_takes(kind, features, tiler->problem) ||
            (medium && medium_filling(tiler->layout, &tiler->runs, added, phase) != medium)) {
            break;
        }
        added.from[AXIS_Y] = added.to[AXIS_Y];
        reach.rows = more;
    }
    return reach;
}

// The fast kind from `first` to before `end` that gets furthest.
static Reach furthest(const Tiler *tiler, Box column, TileKind first, TileKind end) {
    Reach best = {TILE_GENERAL, 0};
    for (TileKind kind = first; kind < end; kind++) {
        const Reach reach = reach_of(tiler, column, kind, NULL, owned_extent(tiler, kind, AXIS_Y));
        best = reach.rows > best.rows ? reach : best;
    }
    return best;
}

// The first kind of strips that suits the column's start, for up to `most` rows.
static Reach filled_reach(const Tiler *tiler, Box column, int64_t most) {
    Box first_row = with_halo(tiler, column);
    first_row.to[AXIS_Y] = first_row.from[AXIS_Y] + 1;
    const FeatureSet features = features_in(&tiler->map, first_row);
    const Medium *medium = medium_filling(tiler->layout, &tiler->runs, first_row,
                                          features & FEATURE_POLES_Z ? PHASE_E : PHASE_H);
    for (TileKind kind = FIRST_STRIP_KIND; kind < TILE_GENERAL && medium; kind++) {
        if (kind_takes(kind, features, tiler->problem) &&
            strips_take(kind, tiler->problem, medium) &&
            strips_shared_bytes(TILE_SHAPES[kind]) <= tiler->limits.shared_bytes) {
            return reach_of(tiler, column, kind, medium, most);
        }
    }
    return (Reach){TILE_GENERAL, 0};
}

// Poles take their time cell by cell, so a window with some ends where strips can take over.
static int64_t rows_before_strips(const Tiler *tiler, Box column, int64_t most) {
    int64_t rows = 0;
    do {
        const int64_t more = index_min(SCAN_ROWS, most - rows);
        rows += more;
        column.from[AXIS_Y] += more;
    } while (rows < most &&
             filled_reach(tiler, column, LEAST_FILLED_ROWS).rows < LEAST_FILLED_ROWS);
    return rows;
}

static Box first_rows(Box column, int64_t rows) {
    column.to[AXIS_Y] = index_min(column.from[AXIS_Y] + rows, column.to[AXIS_Y]);
    return column;
}

// Whether a fast kind without poles beats one with them, which takes twice as long a tile.
static bool is_quicker(const Tiler *tiler, Box column, Reach plain, Reach held) {
    const int64_t across =
        divide_up(box_extent(&column, AXIS_X), owned_extent(tiler, held.kind, AXIS_X));
    return plain.rows * 2 * across >= held.rows;
}

// Covers a column's first rows with what takes the least time a row, and returns those rows.
static Box cut_first_rows(Tiler *tiler, Box column) {
    const Reach filled = filled_reach(tiler, column, INT64_MAX);
    if (filled.rows >= LEAST_FILLED_ROWS) {
        const Box owned = first_rows(column, filled.rows);
        tiler->failed |= !LIST_PUSH(&tiler->filled, (Filled){owned, filled.kind});
        return owned;
    }
    const int64_t least = index_min(LEAST_FAST_ROWS, box_extent(&column, AXIS_Y));
    const Reach plain = furthest(tiler, column, 0, TILE_POLES_TM);
    const Reach held = furthest(tiler, column, TILE_POLES_TM, FIRST_STRIP_KIND);
    if (plain.rows >= least && is_quicker(tiler, column, plain, held)) {
        tiler_cover(tiler, first_rows(column, plain.rows), plain.kind);
        return first_rows(column, plain.rows);
    }
    if (held.rows >= least) {
        const Box owned = first_rows(column, rows_before_strips(tiler, column, held.rows));
        if (tiler_cover(tiler, owned, held.kind)) {
            return owned;
        }
    }
    const int64_t most =
        index_min(owned_extent(tiler, TILE_GENERAL, AXIS_Y), box_extent(&column, AXIS_Y));
    const Box owned = first_rows(column, rows_before_strips(tiler, column, most));
    tiler_cover(tiler, owned, TILE_GENERAL);
    return owned;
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
            tiler_cover(tiler, owned, kind);
        } else {
            owned.to[along] = index_min(
                owned.from[along] + owned_extent(tiler, TILE_GENERAL, along), side.to[along]);
            tiler_cover(tiler, owned, TILE_GENERAL);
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

// Listing the poles of many windows takes long, so the threads share out the columns.
static void cut_columns(Tiler *tiler, Box fast) {
    const int64_t width = owned_extent(tiler, TILE_UNIFORM, AXIS_X);
    const Tiler shared = *tiler;
#pragma omp parallel for ordered schedule(dynamic) if (box_area(&fast) > 1 << 18)
    for (int64_t x = fast.from[AXIS_X]; x < fast.to[AXIS_X]; x += width) {
        GpuTiling tiling = {0};
        Tiler part = shared;
        part.tiling = &tiling;
        Box column = fast;
        column.from[AXIS_X] = x;
        column.to[AXIS_X] = index_min(x + width, fast.to[AXIS_X]);
        while (column.from[AXIS_Y] < column.to[AXIS_Y]) {
            column.from[AXIS_Y] = cut_first_rows(&part, column).to[AXIS_Y];
        }
#pragma omp ordered
        tiler_absorb(tiler, &part);
    }
}

static void cut_lattice(Tiler *tiler) {
    const int64_t *count = tiler->problem->lattice.count;
    const Box fast = fast_box(tiler);
    const int64_t left = fast.from[AXIS_X], right = fast.to[AXIS_X];
    const int64_t bottom = fast.from[AXIS_Y], top = fast.to[AXIS_Y];
    for (int corner = 0; corner < 4; corner++) {
        const bool east = corner & 1, north = corner & 2;
        tiler_cover(tiler,
                    (Box){{east ? right : 0, north ? top : 0},
                          {east ? count[AXIS_X] : left, north ? count[AXIS_Y] : bottom}},
                    TILE_GENERAL);
    }
    cut_side(tiler, (Box){{left, 0}, {right, bottom}}, AXIS_Y);
    cut_side(tiler, (Box){{left, top}, {right, count[AXIS_Y]}}, AXIS_Y);
    cut_side(tiler, (Box){{0, bottom}, {left, top}}, AXIS_X);
    cut_side(tiler, (Box){{right, bottom}, {count[AXIS_X], top}}, AXIS_X);
    cut_columns(tiler, fast);
    tiler_cut_filled(tiler);
}

// Tiles that take long start first, so that none is left running at the end of a pass.
static int start_rank(const Tile *tile) {
    const TileShape *shape = &TILE_SHAPES[tile->kind];
    return shape->poles > 0 ? 0 : shape->features & EVERY_POLE ? 1 : tile->dense_only ? 3 : 2;
}

// Within a rank they go row by row, so that a tile finds its halo in the L2 cache.
static int compare_tiles(const void *first, const void *second) {
    const Tile *a = first, *b = second;
    const int64_t order[] = {start_rank(a) - start_rank(b),
                             a->owned.from[AXIS_Y] - b->owned.from[AXIS_Y],
                             a->owned.from[AXIS_X] - b->owned.from[AXIS_X]};
    const int64_t difference = order[0] ? order[0] : order[1] ? order[1] : order[2];
    return (difference > 0) - (difference < 0);
}

// They follow all else that a tile has in shared memory.
static void place_coupled_states(GpuTiling *tiling, GpuLimits limits) {
    for (size_t k = 0; k < tiling->plan.tiles.count; k++) {
        WindowCoupling *window = &tiling->plan.tiles.items[k].coupling;
        const size_t end = window->shared_start + window->state_count * sizeof(Real);
        if (window->state_count == 0 || end > limits.shared_bytes) {
            window->shared_start = 0;
        } else if (end > tiling->shared_bytes) {
            tiling->shared_bytes = end;
        }
    }
}

bool gpu_tiling_create(GpuTiling *tiling, const PoleLayout *layout, int depth, GpuLimits limits) {
    Pool pool = {0};
    TilePlan *plan = &tiling->plan;
    Tiler tiler = {.problem = &layout->problem,
                   .layout = layout,
                   .limits = limits,
                   .tiling = tiling,
                   .runs = spans_index_kind(&layout->problem, SPANS_POLES, &pool),
                   .halo = round_up(depth, QUAD)};
    tiler.failed = !feature_map_build(&tiler.map, tiler.problem, &pool) || pool.failed;
    if (!tiler.failed) {
        cut_lattice(&tiler);
    }
    LIST_FREE(&tiler.filled);
    pool_free(&pool);
    if (tiler.failed) {
        return false;
    }
    qsort(plan->tiles.items, plan->tiles.count, sizeof(Tile), compare_tiles);
    if (!tile_plan_list_ops(plan, tiler.problem)) {
        return false;
    }
    place_coupled_states(tiling, limits);
    return lane_sites_of_windows(&tiling->lanes, plan, tiler.problem);
}

void gpu_tiling_free(GpuTiling *tiling) {
    tile_plan_free(&tiling->plan);
    held_poles_free(&tiling->held);
    strips_free(&tiling->strips);
    lane_sites_free(&tiling->lanes);
}
