// The tuned path in 2-D: one launch a pass, and one block a tile.
#pragma once

#include "cuda/fast_tile.cuh"
#include "cuda/general_tile.cuh"
#include "cuda/strip_tile.cuh"

// The start of shared memory, in all kinds but strips. On a graded grid it follows a TileGrading.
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
static_assert(GRADING_BYTES + SPARSE_WINDOW_BYTES <= 64 << 10,
              "what a block may have on the oldest GPU");

// Tries the kinds from KIND on. All threads of a block take the same branch.
template <bool GRADED, int KIND = 0>
__device__ __forceinline__ void advance_tile(const TileJob &job, const Tile &tile, Shared &shared,
                                             TileGrading &grading) {
    if (tile.kind != KIND) {
        if constexpr (KIND + 1 < TILE_KIND_COUNT) {
            advance_tile<GRADED, KIND + 1>(job, tile, shared, grading);
        }
    } else if constexpr (KIND < FIRST_STRIP_KIND) { // NOLINT(bugprone-branch-clone): they differ
        advance_fast<(TileKind)KIND, GRADED>(*job.pass, tile, job.steps, shared.edges,
                                             shared.destination, grading);
    } else if constexpr (KIND < TILE_GENERAL) {
        advance_strips<(TileKind)KIND, GRADED>(*job.pass, tile, job.steps);
    } else {
        advance_general<(TileKind)KIND, GRADED>(job, tile, shared.edges, shared.cpml, shared.fields,
                                                grading);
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

template <bool GRADED>
__global__ void __launch_bounds__(TILE_THREADS, 1)
    advance_tiles(const __grid_constant__ JobRows<TileJob> runs) {
    char *memory = dynamic_shared_memory();
    Shared &shared = *reinterpret_cast<Shared *>(memory + (GRADED ? GRADING_BYTES : 0));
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
    advance_tile<GRADED>(job, job.tiles[blockIdx.x], shared,
                         *reinterpret_cast<TileGrading *>(memory));
}

template <bool GRADED>
void launch_tile_kernel(CudaDevice &device, const TileJob *jobs, size_t count) {
    unsigned shared_bytes = 0;
    for (const TileJob *job = jobs; job < jobs + count; job++) {
        shared_bytes = max(shared_bytes, job->shared_bytes);
    }
    launch_jobs(device, advance_tiles<GRADED>, TILE_THREADS, jobs, count, shared_bytes);
}
