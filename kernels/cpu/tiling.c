#include "cpu/tiling.h"

#include "cpu/wavefront.h"
#include "cpu/workers.h"

enum {
    WIDEST_TILE = 1024,     // cells: a ring of wider rows leaves the second-level cache
    CACHED_CELLS = 1 << 19, // more than this come from main memory
    TALL_TILE = 512,        // rows at which the halo costs little, and tiles may as well be cut
    TILES_A_WORKER = 4,     // evens out the load
};

// In the time of one cell update.
static const double COPY_COST_CACHED = 3, COPY_COST_UNCACHED = 12, ROW_COST = 64;

typedef struct {
    int depth, workers;
    int64_t count[PLANE_AXES]; // of tiles
} Cut;

static Cut cut_for(const Lattice *lattice, int threads, int depth) {
    const int64_t rows = lattice->count[AXIS_Y];
    Cut cut = {.depth = depth, .workers = workers_for(threads, lattice_length(lattice) * depth)};
    const int64_t columns = divide_up(lattice->count[AXIS_X], WIDEST_TILE);
    int64_t bands = 1;
    // Small grids need a tile count that the workers divide; large ones can afford many tiles.
    while (bands < rows && cut.workers > 1) {
        const bool many = columns * bands >= (int64_t)TILES_A_WORKER * cut.workers;
        const bool even = columns * bands % cut.workers == 0;
        if ((even && (many || rows / bands < TALL_TILE)) || (many && rows / bands < TALL_TILE)) {
            break;
        }
        bands++;
    }
    cut.count[AXIS_X] = columns;
    cut.count[AXIS_Y] = bands;
    return cut;
}

// An estimate of a step's time. A halo shrinks as the pass goes on, so half of it counts.
static double cost_of(const Lattice *lattice, Cut cut) {
    double side[PLANE_AXES];
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const int64_t seams = cut.count[axis] - (lattice->periodic[axis] ? 0 : 1);
        side[axis] = (double)(lattice->count[axis] + seams * cut.depth);
    }
    const double copy =
        lattice_length(lattice) > CACHED_CELLS ? COPY_COST_UNCACHED : COPY_COST_CACHED;
    return (side[AXIS_X] + ROW_COST * (double)cut.count[AXIS_X]) * side[AXIS_Y] *
           (1 + copy / cut.depth) / cut.workers;
}

static Cut best_cut(const Lattice *lattice, int threads) {
    static const int DEPTHS[] = {2, 4, 6, 8, 12, 24};
    Cut best = cut_for(lattice, threads, DEPTHS[0]);
    for (size_t k = 1; k < COUNT_OF(DEPTHS); k++) {
        const Cut cut = cut_for(lattice, threads, DEPTHS[k]);
        best = cost_of(lattice, cut) < cost_of(lattice, best) ? cut : best;
    }
    return best;
}

static Tile tile_at(const Lattice *lattice, Cut cut, const int64_t place[PLANE_AXES]) {
    Tile tile = {0};
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const int64_t count = lattice->count[axis], unit = axis == AXIS_X ? ROW_BLOCK : 1;
        const int64_t units = divide_up(count, unit), halo = round_up(cut.depth, unit);
        const int64_t from = units * place[axis] / cut.count[axis] * unit;
        const int64_t to = index_min(units * (place[axis] + 1) / cut.count[axis] * unit, count);
        const bool periodic = lattice->periodic[axis];
        tile.owned.from[axis] = from;
        tile.owned.to[axis] = to;
        tile.window.from[axis] = periodic ? from - halo : index_max(from - halo, 0);
        tile.window.to[axis] = periodic ? to + cut.depth : index_min(to + cut.depth, count);
    }
    return tile;
}

static bool create_rings(CpuTiling *tiling, Pool *pool) {
    int64_t width = 0;
    size_t scratch = 0;
    for (size_t k = 0; k < tiling->plan.tiles.count; k++) {
        const Tile *tile = &tiling->plan.tiles.items[k];
        width = index_max(width, box_extent(&tile->window, AXIS_X));
        scratch = tile->scratch_count > scratch ? tile->scratch_count : scratch;
    }
    tiling->rings = pool_allocate(pool, (size_t)tiling->workers, sizeof(Ring));
    for (int k = 0; k < tiling->workers && !pool->failed; k++) {
        ring_create(&tiling->rings[k], &tiling->map, (int)width, tiling->depth + SWEEP_ROWS + 1,
                    scratch, pool);
    }
    return !pool->failed;
}

bool cpu_tiling_create(CpuTiling *tiling, const Problem *problem, int threads, int depth,
                       Pool *pool) {
    const Lattice *lattice = &problem->lattice;
    const Cut cut = depth > 0 ? cut_for(lattice, threads, (int)index_min(depth, MOST_CPU_DEPTH))
                              : best_cut(lattice, threads);
    *tiling = (CpuTiling){.depth = cut.depth, .workers = cut.workers};
    for (int64_t band = 0; band < cut.count[AXIS_Y]; band++) {
        for (int64_t column = 0; column < cut.count[AXIS_X]; column++) {
            const int64_t place[PLANE_AXES] = {column, band};
            if (!LIST_PUSH(&tiling->plan.tiles, tile_at(lattice, cut, place))) {
                return false;
            }
        }
    }
    return feature_map_build(&tiling->map, problem, pool) &&
           tile_plan_mark(&tiling->plan, problem) && create_rings(tiling, pool);
}
