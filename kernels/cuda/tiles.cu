// The tuned path: one launch a pass, and one block a tile.
#include "cuda/fast_tile.cuh"
#include "cuda/general_tile.cuh"

namespace {

// Once for many steps, so that a tile's step waits for one load a current.
__global__ void tabulate_injections(const __grid_constant__ Problem problem, const Real *signals,
                                    int64_t steps, Real *injections) {
    for_my_cells((int64_t)problem.current_count, steps, [&](int64_t current, int64_t step) {
        injections[step * problem.current_count + current] =
            current_value(&problem, current, signals + step * problem.signal_count);
    });
}

// Tries the kinds from KIND on. All threads of a block take the same branch.
template <int KIND = 0>
__device__ __forceinline__ void advance_tile(const TileJob &job, const Tile &tile, Edges &edges,
                                             Mailbox &mailbox) {
    if (tile.kind != KIND) {
        if constexpr (KIND + 1 < TILE_KIND_COUNT) {
            advance_tile<KIND + 1>(job, tile, edges, mailbox);
        }
    } else if constexpr (KIND < TILE_GENERAL) {
        advance_fast<(TileKind)KIND>(*job.pass, tile, job.steps, edges);
    } else {
        advance_general<(TileKind)KIND>(job, tile, edges, mailbox);
    }
}

// Kernel parameters, so that a launch needs no copy before it.
constexpr size_t JOBS_A_LAUNCH = 32;

struct TileJobs {
    TileJob jobs[JOBS_A_LAUNCH];
};

// More than a GPU works on at once. A block that had to wait for its Tile would idle for 3% of its
// time.
constexpr unsigned TILES_AHEAD = 160;

// Each row of the launch grid is one run.
__global__ void __launch_bounds__(TILE_THREADS, 1)
    advance_tiles(const __grid_constant__ TileJobs runs) {
    __shared__ Edges edges;
    __shared__ Mailbox mailbox;
    const TileJob &job = runs.jobs[blockIdx.y];
    if (blockIdx.x + TILES_AHEAD < job.tile_count && threadIdx.x < sizeof(Tile)) {
        prefetch(reinterpret_cast<const char *>(job.tiles + blockIdx.x + TILES_AHEAD) +
                 threadIdx.x);
    }
    if (blockIdx.x < job.tile_count) {
        advance_tile(job, job.tiles[blockIdx.x], edges, mailbox);
    }
}

} // namespace

void launch_injections(Device &device, const Problem &problem, const Real *signals, int64_t steps,
                       Real *injections) {
    device.launch(tabulate_injections, cell_blocks((int64_t)problem.current_count, steps),
                  cell_threads(), problem, signals, steps, injections);
}

void launch_tiles(Device &device, const TileJob *jobs, size_t count) {
    for (size_t first = 0; first < count; first += JOBS_A_LAUNCH) {
        TileJobs runs = {};
        dim3 blocks(0, 0);
        for (; blocks.y < JOBS_A_LAUNCH && first + blocks.y < count; blocks.y++) {
            runs.jobs[blocks.y] = jobs[first + blocks.y];
            blocks.x = (unsigned)index_max(blocks.x, runs.jobs[blocks.y].tile_count);
        }
        device.launch(advance_tiles, blocks, TILE_THREADS, runs);
    }
}
