#include "plan/gpu_tiler.h"

enum {
    LEAST_HALVED_SIDE = 2 * SECTOR,
    // The rows that a strip owns. It steps through some 26 more.
    LEAST_STRIP_ROWS = 32,
    MOST_STRIP_ROWS = 512,
    // That a strip steps through while a window takes its pass, without poles and with them.
    WINDOW_TIME = 20,
    POLE_WINDOW_TIME = 32,
};

static Tile tile_of(const Tiler *tiler, Box owned, TileKind kind) {
    return (Tile){.kind = (int)kind,
                  .dense_only = !(TILE_SHAPES[kind].features & FEATURE_SPARSE),
                  .owned = owned,
                  .window = with_halo(tiler, owned)};
}

// Of shared memory, before any poles.
static size_t window_bytes(const Tiler *tiler, bool sparse) {
    return (problem_is_graded(tiler->problem) ? GRADING_BYTES : 0) +
           (sparse ? SPARSE_WINDOW_BYTES : WINDOW_BYTES);
}

static void push_tile(Tiler *tiler, Tile tile, size_t shared_bytes) {
    GpuTiling *tiling = tiler->tiling;
    tiling->shared_bytes = (size_t)index_max((int64_t)tiling->shared_bytes, (int64_t)shared_bytes);
    tile.coupling.shared_start = (uint32_t)round_up((int64_t)shared_bytes, sizeof(Real));
    tiler->failed |= !LIST_PUSH(&tiling->plan.tiles, tile);
}

// Of a window that may reach past the lattice, and so around a period.
static FeatureSet features_around(const Tiler *tiler, Box window) {
    const Lattice *lattice = &tiler->problem->lattice;
    FeatureSet features = 0;
    for (int image = 0; image < 3 * 3; image++) {
        const int64_t periods[AXES_2D] = {image % 3 - 1, image / 3 - 1};
        Box part = window;
        bool exists = true;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            const int64_t count = lattice->count[axis], shift = periods[axis] * count;
            part.from[axis] = index_max(window.from[axis] + shift, 0);
            part.to[axis] = index_min(window.to[axis] + shift, count);
            exists &= part.from[axis] < part.to[axis] && (shift == 0 || lattice->periodic[axis]);
        }
        features |= exists ? features_in(&tiler->map, part) : 0;
    }
    return features;
}

// Lists a tile's poles, with their area in shared memory after `start` bytes. NULL on failure.
static HeldWindow *hold_poles(Tiler *tiler, Tile *tile, size_t start) {
    HeldPoleLists *held = &tiler->tiling->held;
    tile->detail = held->windows.count;
    tiler->failed = tiler->failed || !held_poles_add(held, tiler->layout, &tiler->runs, tile);
    if (tiler->failed) {
        return NULL;
    }
    held->windows.items[tile->detail].start = start;
    return &held->windows.items[tile->detail];
}

// False if its poles find no room.
static bool add_fast(Tiler *tiler, Box owned, TileKind kind) {
    Tile tile = tile_of(tiler, owned, kind);
    const size_t start = window_bytes(tiler, false);
    const HeldWindow *window =
        TILE_SHAPES[kind].features & EVERY_POLE ? hold_poles(tiler, &tile, start) : NULL;
    const size_t bytes = start + (window ? window->bytes : 0);
    push_tile(tiler, tile, bytes);
    return bytes <= tiler->limits.shared_bytes;
}

static void add_spilled(Tiler *tiler, Box owned) {
    Tile tile = tile_of(tiler, owned, TILE_GENERAL_POLES);
    HeldWindow *window = hold_poles(tiler, &tile, tiler->tiling->scratch_bytes);
    if (window) {
        window->spilled = true;
        tiler->tiling->scratch_bytes += window->bytes;
        push_tile(tiler, tile, window_bytes(tiler, true));
    }
}

// Whether the smallest tiles that halving gives would have room for their share of the poles.
static bool halving_helps(const Tiler *tiler, const Tile *tile, const HeldWindow *window) {
    int64_t least_area = 1;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const int64_t side = box_extent(&tile->owned, axis);
        least_area *= (side > LEAST_HALVED_SIDE ? LEAST_HALVED_SIDE : side) + 2 * tiler->halo;
    }
    const int64_t share = (window->bytes - window->heads) * least_area / box_area(&tile->window);
    return window->start + window->heads + (size_t)share <= tiler->limits.shared_bytes;
}

// NOLINTNEXTLINE(misc-no-recursion): a tile is halved a few times at most
static void add_general(Tiler *tiler, Box owned) {
    Tile tile = tile_of(tiler, owned, TILE_GENERAL);
    const FeatureSet features = features_around(tiler, tile.window);
    if (!(features & EVERY_POLE)) {
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            tile.kind += reaches_layer(tiler->problem, &tile.window, axis) << axis;
        }
        push_tile(tiler, tile, window_bytes(tiler, true));
        return;
    }
    tile.kind = TILE_GENERAL_POLES_TM;
    while (!kind_takes((TileKind)tile.kind, features, tiler->problem)) {
        tile.kind++;
    }
    const HeldWindow *window =
        hold_poles(tiler, &tile, window_bytes(tiler, features & FEATURE_SPARSE));
    if (!window || window->start + window->bytes <= tiler->limits.shared_bytes) {
        push_tile(tiler, tile, window ? window->start + window->bytes : 0);
        return;
    }
    const bool halve = halving_helps(tiler, &tile, window);
    held_poles_truncate(&tiler->tiling->held, tile.detail);
    if (!halve) {
        add_spilled(tiler, owned);
        return;
    }
    const Axis axis = box_extent(&owned, AXIS_X) > box_extent(&owned, AXIS_Y) ? AXIS_X : AXIS_Y;
    Box low = owned, high = owned;
    low.to[axis] = high.from[axis] =
        owned.from[axis] + round_up(box_extent(&owned, axis) / 2, QUAD);
    add_general(tiler, low);
    add_general(tiler, high);
}

bool tiler_cover(Tiler *tiler, Box box, TileKind kind) {
    GpuTiling *tiling = tiler->tiling;
    const GpuTiling before = *tiling;
    const int64_t width = owned_extent(tiler, kind, AXIS_X);
    const int64_t height = owned_extent(tiler, kind, AXIS_Y);
    for (int64_t y = box.from[AXIS_Y]; y < box.to[AXIS_Y]; y += height) {
        for (int64_t x = box.from[AXIS_X]; x < box.to[AXIS_X]; x += width) {
            const Box owned = {
                {x, y},
                {index_min(x + width, box.to[AXIS_X]), index_min(y + height, box.to[AXIS_Y])}};
            if (kind == TILE_GENERAL) {
                add_general(tiler, owned);
            } else if (!add_fast(tiler, owned, kind)) {
                tiling->plan.tiles.count = before.plan.tiles.count;
                tiling->shared_bytes = before.shared_bytes;
                held_poles_truncate(&tiling->held, before.held.windows.count);
                return false;
            }
        }
    }
    return true;
}

void tiler_absorb(Tiler *tiler, Tiler *part) {
    GpuTiling *all = tiler->tiling, *own = part->tiling;
    for (size_t n = 0; n < own->plan.tiles.count; n++) {
        own->plan.tiles.items[n].detail += all->held.windows.count;
    }
    for (size_t n = 0; n < own->held.windows.count; n++) {
        HeldWindow *window = &own->held.windows.items[n];
        window->start += window->spilled ? all->scratch_bytes : 0;
    }
    all->scratch_bytes += own->scratch_bytes;
    all->shared_bytes = (size_t)index_max((int64_t)all->shared_bytes, (int64_t)own->shared_bytes);
    tiler->failed |= part->failed || !LIST_APPEND(&all->plan.tiles, &own->plan.tiles) ||
                     !LIST_APPEND(&tiler->filled, &part->filled) ||
                     !held_poles_append(&all->held, &own->held);
    LIST_FREE(&part->filled);
    gpu_tiling_free(own);
}

static void add_strips(Tiler *tiler, Box owned, TileKind kind) {
    StripLists *strips = &tiler->tiling->strips;
    Tile tile = tile_of(tiler, owned, kind);
    tile.detail = strips->media.count;
    tiler->failed |= !strips_add(strips, tiler->layout, &tiler->runs, &tile);
    push_tile(tiler, tile, strips_shared_bytes(TILE_SHAPES[kind]));
}

// Tall strips waste the least on their ends, but the multiprocessors must finish a pass together.
// So each tile takes half of one multiprocessor's share of the work that is left (guided
// self-scheduling; Polychronopoulos and Kuck, 1987). `last_work` follows the strips, in their rows.
static int64_t tile_height(const Tiler *tiler, TileKind kind, int64_t last_work) {
    const int strips = strips_in_tile(TILE_SHAPES[kind]);
    int64_t work = last_work;
    for (size_t n = 0; n < tiler->filled.count; n++) {
        const Filled *filled = &tiler->filled.items[n];
        work += filled->kind == kind ? box_extent(&filled->owned, AXIS_Y) / strips : 0;
    }
    const int64_t rows = work / 2 / tiler->limits.multiprocessors;
    return strips * index_min(index_max(rows, LEAST_STRIP_ROWS), MOST_STRIP_ROWS);
}

// All columns are cut at the same rows, so that neighbours find each other's halo in the L2 cache.
static void cut_kind(Tiler *tiler, TileKind kind, int64_t last_work) {
    const int64_t least = strips_in_tile(TILE_SHAPES[kind]) * LEAST_STRIP_ROWS / 2;
    for (int64_t y = 0; y < tiler->problem->lattice.count[AXIS_Y];) {
        y += tile_height(tiler, kind, last_work);
        for (size_t n = 0; n < tiler->filled.count; n++) {
            Box *rest = &tiler->filled.items[n].owned, owned = *rest;
            owned.to[AXIS_Y] = y + least > rest->to[AXIS_Y] ? rest->to[AXIS_Y] : y;
            if (tiler->filled.items[n].kind == kind && box_extent(&owned, AXIS_Y) > 0 &&
                (y >= rest->to[AXIS_Y] || y >= rest->from[AXIS_Y] + least)) {
                add_strips(tiler, owned, kind);
                rest->from[AXIS_Y] = owned.to[AXIS_Y];
            }
        }
    }
}

void tiler_cut_filled(Tiler *tiler) {
    const TilePlan *plan = &tiler->tiling->plan;
    int64_t last_work = 0;
    for (size_t n = 0; n < plan->tiles.count; n++) {
        last_work += TILE_SHAPES[plan->tiles.items[n].kind].features & EVERY_POLE ? POLE_WINDOW_TIME
                                                                                  : WINDOW_TIME;
    }
    for (TileKind kind = FIRST_STRIP_KIND; kind < TILE_GENERAL; kind++) {
        cut_kind(tiler, kind, last_work);
    }
}
