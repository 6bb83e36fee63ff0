#include "common/gpu_tiling.h"

#include <stdlib.h>

enum {
    SECTOR = 8,           // cells in the smallest piece of memory that a GPU writes
    LEAST_FAST_ROWS = 16, // general tiles cover fewer in less time
    SCAN_ROWS = 4,
};

typedef struct {
    const Problem *problem;
    TilePlan *plan;
    FeatureMap map;
    int64_t halo;
    bool failed;
} Cutter;

// The most cells that a tile can own along an axis.
static int64_t owned_extent(const Cutter *cutter, TileKind kind, Axis axis) {
    const TileShape shape = TILE_SHAPES[kind];
    const int window =
        axis == AXIS_X ? shape.lanes * QUAD : TILE_THREADS / shape.lanes * shape.rows;
    return window - 2 * cutter->halo;
}

static Box with_halo(const Cutter *cutter, Box box) {
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        box.from[axis] -= cutter->halo;
        box.to[axis] += cutter->halo;
    }
    return box;
}

static bool reaches_layer(const Problem *problem, const Box *window, Axis axis) {
    const Stretch *stretch = &problem->stretch[axis];
    return index_max(window->from[axis], 0) < stretch->low ||
           index_min(window->to[axis], problem->lattice.count[axis]) > stretch->high;
}

static void add_tile(Cutter *cutter, Box owned, TileKind kind) {
    Tile tile = {.owned = owned, .window = with_halo(cutter, owned), .kind = (int)kind};
    for (Axis axis = AXIS_X; axis < PLANE_AXES && kind == TILE_GENERAL; axis++) {
        tile.kind += reaches_layer(cutter->problem, &tile.window, axis) << axis;
    }
    cutter->failed |= !LIST_PUSH(&cutter->plan->tiles, tile);
}

static void add_general_tiles(Cutter *cutter, Box box) {
    const int64_t width = owned_extent(cutter, TILE_GENERAL, AXIS_X);
    const int64_t height = owned_extent(cutter, TILE_GENERAL, AXIS_Y);
    for (int64_t y = box.from[AXIS_Y]; y < box.to[AXIS_Y]; y += height) {
        for (int64_t x = box.from[AXIS_X]; x < box.to[AXIS_X]; x += width) {
            const Box owned = {
                {x, y},
                {index_min(x + width, box.to[AXIS_X]), index_min(y + height, box.to[AXIS_Y])}};
            add_tile(cutter, owned, TILE_GENERAL);
        }
    }
}

// How many of a column's first rows a fast kind can own.
static int64_t rows_within_reach(const Cutter *cutter, Box column, TileKind kind) {
    const int64_t most = index_min(owned_extent(cutter, kind, AXIS_Y), box_extent(&column, AXIS_Y));
    Box added = with_halo(cutter, column);
    int64_t rows = 0;
    while (rows < most) {
        const int64_t more = index_min(rows + SCAN_ROWS, most);
        added.to[AXIS_Y] = column.from[AXIS_Y] + more + cutter->halo;
        if (features_in(&cutter->map, added) & ~TILE_SHAPES[kind].features) {
            break;
        }
        added.from[AXIS_Y] = added.to[AXIS_Y];
        rows = more;
    }
    return rows;
}

// Walks up a column, each time taking the kind that gets furthest.
static void cut_column(Cutter *cutter, Box column) {
    while (column.from[AXIS_Y] < column.to[AXIS_Y]) {
        TileKind best = TILE_GENERAL;
        int64_t rows = index_min(LEAST_FAST_ROWS, box_extent(&column, AXIS_Y)) - 1;
        for (TileKind kind = 0; kind < TILE_GENERAL; kind++) {
            const int64_t reach = rows_within_reach(cutter, column, kind);
            best = reach > rows ? kind : best;
            rows = index_max(rows, reach);
        }
        Box owned = column;
        if (best == TILE_GENERAL) {
            rows = owned_extent(cutter, TILE_GENERAL, AXIS_Y);
            owned.to[AXIS_Y] = index_min(column.from[AXIS_Y] + rows, column.to[AXIS_Y]);
            add_general_tiles(cutter, owned);
        } else {
            owned.to[AXIS_Y] = column.from[AXIS_Y] + rows;
            add_tile(cutter, owned, best);
        }
        column.from[AXIS_Y] = owned.to[AXIS_Y];
    }
}

static bool fits_edge(const Cutter *cutter, Box owned, Axis across, TileKind kind) {
    const Problem *problem = cutter->problem;
    Box window = with_halo(cutter, owned);
    if (!reaches_layer(problem, &window, across)) {
        return false;
    }
    window.from[across] = index_max(window.from[across], 0);
    window.to[across] = index_min(window.to[across], problem->lattice.count[across]);
    return box_extent(&owned, across) <= owned_extent(cutter, kind, across) &&
           !(features_in(&cutter->map, window) & ~TILE_SHAPES[kind].features);
}

// Walks along one side of the frame, between its corners, with edge tiles where they fit.
static void cut_side(Cutter *cutter, Box side, Axis across) {
    const Axis along = across == AXIS_X ? AXIS_Y : AXIS_X;
    const TileKind kind = across == AXIS_X ? TILE_EDGE_X : TILE_EDGE_Y;
    for (Box owned = side; owned.from[along] < side.to[along];
         owned.from[along] = owned.to[along]) {
        owned.to[along] =
            index_min(owned.from[along] + owned_extent(cutter, kind, along), side.to[along]);
        if (fits_edge(cutter, owned, across, kind)) {
            add_tile(cutter, owned, kind);
        } else {
            owned.to[along] = index_min(
                owned.from[along] + owned_extent(cutter, TILE_GENERAL, along), side.to[along]);
            add_general_tiles(cutter, owned);
        }
    }
}

static int64_t frame_thickness(const Cutter *cutter, Axis axis, int64_t layer) {
    const int64_t edge = owned_extent(cutter, axis == AXIS_X ? TILE_EDGE_X : TILE_EDGE_Y, axis);
    const int64_t needed = layer + cutter->halo;
    return needed <= edge ? edge : round_up(needed, owned_extent(cutter, TILE_GENERAL, axis));
}

// All but a frame, which keeps fast windows off the layers and the lattice's ends. It is as thick
// as one edge tile, or as several general ones.
static Box fast_box(const Cutter *cutter) {
    Box box = {0};
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const Stretch *stretch = &cutter->problem->stretch[axis];
        const int64_t count = cutter->problem->lattice.count[axis];
        const int64_t end = axis == AXIS_X ? round_up(count, SECTOR) : count;
        box.from[axis] = frame_thickness(cutter, axis, stretch->low);
        box.to[axis] = end - frame_thickness(cutter, axis, end - stretch->high);
        if (box.to[axis] <= box.from[axis]) {
            return (Box){0};
        }
    }
    return box;
}

static void cut_lattice(Cutter *cutter) {
    const int64_t *count = cutter->problem->lattice.count;
    const Box fast = fast_box(cutter);
    const int64_t left = fast.from[AXIS_X], right = fast.to[AXIS_X];
    const int64_t bottom = fast.from[AXIS_Y], top = fast.to[AXIS_Y];
    for (int corner = 0; corner < 4; corner++) {
        const bool east = corner & 1, north = corner & 2;
        add_general_tiles(cutter,
                          (Box){{east ? right : 0, north ? top : 0},
                                {east ? count[AXIS_X] : left, north ? count[AXIS_Y] : bottom}});
    }
    cut_side(cutter, (Box){{left, 0}, {right, bottom}}, AXIS_Y);
    cut_side(cutter, (Box){{left, top}, {right, count[AXIS_Y]}}, AXIS_Y);
    cut_side(cutter, (Box){{0, bottom}, {left, top}}, AXIS_X);
    cut_side(cutter, (Box){{right, bottom}, {count[AXIS_X], top}}, AXIS_X);
    const int64_t width = owned_extent(cutter, TILE_UNIFORM, AXIS_X);
    for (int64_t x = left; x < right; x += width) {
        cut_column(cutter, (Box){{x, bottom}, {index_min(x + width, right), top}});
    }
}

static bool is_general(const Tile *tile) {
    return TILE_SHAPES[tile->kind].features == EVERY_FEATURE;
}

// General tiles first, so that none is left running at the end of a pass. Then row by row, so that
// a tile finds its halo in the L2 cache.
static int compare_tiles(const void *first, const void *second) {
    const Tile *a = first, *b = second;
    const int64_t order[] = {is_general(b) - is_general(a),
                             a->owned.from[AXIS_Y] - b->owned.from[AXIS_Y],
                             a->owned.from[AXIS_X] - b->owned.from[AXIS_X]};
    const int64_t difference = order[0] ? order[0] : order[1] ? order[1] : order[2];
    return (difference > 0) - (difference < 0);
}

bool gpu_tiling_create(TilePlan *plan, const Problem *problem, int depth) {
    Pool pool = {0};
    Cutter cutter = {.problem = problem, .plan = plan, .halo = round_up(depth, QUAD)};
    cutter.failed = !feature_map_build(&cutter.map, problem, &pool);
    if (!cutter.failed) {
        cut_lattice(&cutter);
    }
    pool_free(&pool);
    if (cutter.failed) {
        return false;
    }
    qsort(plan->tiles.items, plan->tiles.count, sizeof(Tile), compare_tiles);
    return tile_plan_mark(plan, problem);
}
