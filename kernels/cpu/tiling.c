#include "cpu/tiling.h"

#include "cpu/wavefront.h"
#include "cpu/workers.h"

enum {
    WIDEST_TILE = 1024, // cells: a ring of wider rows leaves the second-level cache
    NARROWEST_TILE = 128,
    CACHED_CELLS = 1 << 19, // more than this come from main memory
    TALL_TILE = 512,        // rows at which the halo costs little, and tiles may as well be cut
    TILES_A_WORKER = 4,     // evens out the load
    LOW_TILE = 96,          // rows below which the halo costs more than an even load saves
};

_Static_assert(WIDEST_TILE + 2 * (MOST_CPU_DEPTH + ROW_BLOCK) <= MASK_BITS * MASK_COLUMNS,
               "a ColumnMask covers a window");

// Tapering pays once each worker has this many rows of tiles.
enum { TAPERED_SHARE = 12 * LOW_TILE };

// With more cells than this in all parts, what a pass writes has left the caches before the next.
enum { STREAMED_CELLS = 1 << 23, WIDEST_STREAMED_TILE = 768 };

// In the time of one cell update.
static const double COPY_COST_CACHED = 3, COPY_COST_UNCACHED = 12, ROW_COST = 64;

typedef struct {
    int depth, workers;
    int64_t count[AXES_2D]; // of tiles
    bool tapers;            // else all bands have one height
    bool streams;           // as in Ring
} TileLayout;

// Tall tiles come first, since their halo costs least, and low ones last, so that the workers end
// together. A tile is two thirds of a worker's share of what is left.
static int64_t tapered_band_end(int64_t rows, TileLayout cut, int64_t from) {
    const int64_t left = rows - from, share = left * cut.count[AXIS_X] / cut.workers;
    const int64_t height = index_max(index_min(2 * share / 3, left / 2), LOW_TILE);
    return left - height < LOW_TILE / 2 ? rows : from + height;
}

// A count of tiles that the workers divide, or else many of them.
static int64_t equal_band_count(int64_t rows, TileLayout cut) {
    int64_t bands = 1;
    for (; bands < rows && cut.workers > 1; bands++) {
        const int64_t tiles = cut.count[AXIS_X] * bands;
        const bool many = tiles >= (int64_t)TILES_A_WORKER * cut.workers;
        if (rows / bands < TALL_TILE && (many || tiles % cut.workers == 0)) {
            break;
        }
    }
    return bands;
}

// Poles make a row's state larger, and so the tiles narrower.
static int64_t fewest_columns(const PoleVectors *poles, bool streams) {
    const Lattice *lattice = &poles->problem->lattice;
    const double growth =
        1 + (double)poles->state_length / (double)lattice_length(lattice) / SLOTS_2D;
    const double widest = (streams ? WIDEST_STREAMED_TILE : WIDEST_TILE) / growth;
    return divide_up(lattice->count[AXIS_X], index_max((int64_t)widest, NARROWEST_TILE));
}

// With at least `workers / bands` columns of tiles, where the lattice is wide enough.
static TileLayout cut_for(const PoleVectors *poles, const BackendOptions *options, int depth,
                          int bands) {
    const Lattice *lattice = &poles->problem->lattice;
    const int parts = options->halo ? options->halo->team->size : 1;
    const int64_t rows = lattice->count[AXIS_Y];
    TileLayout cut = {.depth = depth,
                      .workers = workers_for(options->threads, lattice_length(lattice) * depth)};
    cut.streams = parts * lattice_length(lattice) > STREAMED_CELLS;
    const int64_t columns =
        round_up(fewest_columns(poles, cut.streams), divide_up(cut.workers, bands));
    cut.count[AXIS_X] = index_min(columns, divide_up(lattice->count[AXIS_X], NARROWEST_TILE));
    cut.tapers = cut.workers > 1 && rows * cut.count[AXIS_X] / cut.workers >= TAPERED_SHARE;
    if (!cut.tapers) {
        cut.count[AXIS_Y] = equal_band_count(rows, cut);
    }
    for (int64_t from = 0; cut.tapers && from < rows; from = tapered_band_end(rows, cut, from)) {
        cut.count[AXIS_Y]++;
    }
    return cut;
}

// An estimate of a step's time. A halo shrinks as the pass goes on, so half of it counts.
static double cost_of(const Lattice *lattice, TileLayout cut) {
    double side[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const int64_t seams = cut.count[axis] - (lattice->periodic[axis] ? 0 : 1);
        side[axis] = (double)(lattice->count[axis] + seams * cut.depth);
    }
    const double copy =
        lattice_length(lattice) > CACHED_CELLS ? COPY_COST_UNCACHED : COPY_COST_CACHED;
    const int64_t tiles = cut.count[AXIS_X] * cut.count[AXIS_Y];
    return (side[AXIS_X] + ROW_COST * (double)cut.count[AXIS_X]) * side[AXIS_Y] *
           (1 + copy / cut.depth) / (double)index_min(cut.workers, tiles);
}

// A strip with few rows has its workers side by side.
static TileLayout best_cut(const PoleVectors *poles, const BackendOptions *options) {
    const int threads = options->threads, depth = (int)index_min(options->depth, MOST_CPU_DEPTH);
    static const int DEPTHS[] = {2, 4, 6, 8, 12, 24};
    const Lattice *lattice = &poles->problem->lattice;
    TileLayout best = cut_for(poles, options, depth > 0 ? depth : DEPTHS[0], threads);
    for (size_t k = 0; k < (depth > 0 ? 1 : COUNT_OF(DEPTHS)); k++) {
        for (int bands = threads; bands > 0; bands /= 2) {
            const TileLayout cut = cut_for(poles, options, depth > 0 ? depth : DEPTHS[k], bands);
            best = cost_of(lattice, cut) < cost_of(lattice, best) ? cut : best;
        }
    }
    return best;
}

static Tile tile_owning(const Lattice *lattice, Box owned, int depth) {
    Tile tile = {.owned = owned};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const int64_t from = owned.from[axis] - round_up(depth, axis == AXIS_X ? ROW_BLOCK : 1);
        const int64_t to = owned.to[axis] + depth;
        const bool periodic = lattice->periodic[axis];
        tile.window.from[axis] = periodic ? from : index_max(from, 0);
        tile.window.to[axis] = periodic ? to : index_min(to, lattice->count[axis]);
    }
    return tile;
}

static int64_t column_start(const Lattice *lattice, TileLayout cut, int64_t column) {
    const int64_t blocks = divide_up(lattice->count[AXIS_X], ROW_BLOCK);
    return index_min(blocks * column / cut.count[AXIS_X] * ROW_BLOCK, lattice->count[AXIS_X]);
}

static bool lay_tiles(TilePlan *plan, const Lattice *lattice, TileLayout cut) {
    const int64_t rows = lattice->count[AXIS_Y];
    for (int64_t band = 0, from = 0; band < cut.count[AXIS_Y]; band++) {
        const int64_t to =
            cut.tapers ? tapered_band_end(rows, cut, from) : rows * (band + 1) / cut.count[AXIS_Y];
        for (int64_t column = 0; column < cut.count[AXIS_X]; column++) {
            const Box owned = {{column_start(lattice, cut, column), from},
                               {column_start(lattice, cut, column + 1), to}};
            if (!LIST_PUSH(&plan->tiles, tile_owning(lattice, owned, cut.depth))) {
                return false;
            }
        }
        from = to;
    }
    return true;
}

static bool create_rings(CpuTiling *tiling, const PoleVectors *poles, bool streams, Pool *pool) {
    RingSize size = {0};
    for (size_t k = 0; k < tiling->plan.tiles.count; k++) {
        const Tile *tile = &tiling->plan.tiles.items[k];
        const Box *window = &tile->window;
        size.depth = (int)index_max(size.depth, wavefront_rows(tile, tiling->depth));
        size.coupled_state =
            (size_t)index_max((int64_t)size.coupled_state, tile->coupling.state_count);
        size.width = (int)index_max(size.width, box_extent(window, AXIS_X));
        size.poles = row_poles_size(poles, window, size.poles);
    }
    tiling->rings = pool_allocate(pool, (size_t)tiling->workers, sizeof(Ring));
    for (int k = 0; k < tiling->workers && !pool->failed; k++) {
        ring_create(&tiling->rings[k], &tiling->map, poles, size, pool);
        tiling->rings[k].streams = streams;
    }
    return !pool->failed;
}

bool cpu_tiling_create(CpuTiling *tiling, const PoleVectors *poles, const BackendOptions *options,
                       Pool *pool) {
    const Problem *problem = poles->problem;
    const Lattice *lattice = &problem->lattice;
    const TileLayout cut = best_cut(poles, options);
    *tiling = (CpuTiling){.depth = cut.depth, .workers = cut.workers};
    return lay_tiles(&tiling->plan, lattice, cut) &&
           feature_map_build(&tiling->map, problem, pool) &&
           tile_plan_list_ops(&tiling->plan, problem) &&
           create_rings(tiling, poles, cut.streams, pool);
}
