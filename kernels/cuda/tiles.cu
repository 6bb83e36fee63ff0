// The tuned path: one launch a pass, and one block a tile.
#include "cuda/fast_tile.cuh"
#include "cuda/general_tile.cuh"
#include "cuda/strip_tile.cuh"

namespace {

// Once for many steps, so that a tile's step waits for one load a current.
__global__ void tabulate_injections(const __grid_constant__ JobRows<InjectionJob> runs) {
    const InjectionJob &job = runs.mine();
    if (flat_index() < job.count) {
        const Problem &problem = job.pass->problem;
        const size_t step = flat_index() / problem.current_count;
        job.injections[flat_index()] = current_value(&problem, flat_index() % problem.current_count,
                                                     job.signals + step * problem.signal_count);
    }
}

// The start of shared memory, in all kinds but strips.
struct Shared {
    Edges edges;
    TileCpml cpml;
    union {
        Destination destination;
        SharedFields fields;
    };
};

static_assert(offsetof(Shared, destination) + sizeof(Destination) <= WINDOW_BYTES &&
              sizeof(Shared) <= SPARSE_WINDOW_BYTES);
static_assert(SPARSE_WINDOW_BYTES <= 64 << 10, "what a block may have on the oldest GPU");

// Tries the kinds from KIND on. All threads of a block take the same branch.
template <int KIND = 0>
__device__ __forceinline__ void advance_tile(const TileJob &job, const Tile &tile, Shared &shared) {
    if (tile.kind != KIND) {
        if constexpr (KIND + 1 < TILE_KIND_COUNT) {
            advance_tile<KIND + 1>(job, tile, shared);
        }
    } else if constexpr (KIND < FIRST_STRIP_KIND) { // NOLINT(bugprone-branch-clone): they differ
        advance_fast<(TileKind)KIND>(*job.pass, tile, job.steps, shared.edges, shared.destination);
    } else if constexpr (KIND < TILE_GENERAL) {
        advance_strips<(TileKind)KIND>(*job.pass, tile, job.steps);
    } else {
        advance_general<(TileKind)KIND>(job, tile, shared.edges, shared.cpml, shared.fields);
    }
}

// All of a struct at once, where its members would each wait for the one before.
template <void PREFETCH(const void *), class Struct>
__device__ __forceinline__ void prefetch_whole(const Struct *whole) {
    const size_t byte = threadIdx.x * sizeof(int64_t);
    static_assert(sizeof(Struct) <= TILE_THREADS * sizeof(int64_t));
    if (byte < sizeof(Struct)) {
        PREFETCH(reinterpret_cast<const char *>(whole) + byte);
    }
}

// More than a GPU works on at once. A block that had to wait for its Tile would idle for 3% of its
// time.
constexpr unsigned TILES_AHEAD = 160;

__global__ void __launch_bounds__(TILE_THREADS, 1)
    advance_tiles(const __grid_constant__ JobRows<TileJob> runs) {
    Shared &shared = *reinterpret_cast<Shared *>(dynamic_shared_memory());
    const TileJob &job = runs.mine();
    if (blockIdx.x >= job.tile_count) {
        return;
    }
    // On a grid with fewer tiles, even its own prefetches made a block slower.
    if (blockIdx.x + TILES_AHEAD < job.tile_count) {
        prefetch_whole<prefetch_to_l1>(job.tiles + blockIdx.x);
        prefetch_whole<prefetch_to_l1>(job.pass);
        prefetch_whole<prefetch_to_l2>(job.tiles + blockIdx.x + TILES_AHEAD);
    }
    advance_tile(job, job.tiles[blockIdx.x], shared);
}

} // namespace

void launch_injections(CudaDevice &device, const InjectionJob *jobs, size_t count) {
    launch_jobs(device, tabulate_injections, FLAT_THREADS, jobs, count);
}

void launch_tiles(CudaDevice &device, const TileJob *jobs, size_t count) {
    unsigned shared_bytes = 0;
    for (const TileJob *job = jobs; job < jobs + count; job++) {
        shared_bytes = max(shared_bytes, job->shared_bytes);
    }
    launch_jobs(device, advance_tiles, TILE_THREADS, jobs, count, shared_bytes);
}
