// Runs one block at a time. Each warp goes as far ahead of the others as barriers allow, and each
// lane as far as shuffles allow. The order flips from block to block, so that a missing barrier
// shows whichever way the data flow.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <fpu_control.h>
#endif

#include "fibre.h"
#include "simt.h"

namespace simt {
namespace {

// The sets of lanes have one bit each. A lane that is in none has exited.
struct Warp {
    unsigned ready, meeting, at_barrier;
    std::array<unsigned, WARP_SIZE> masks;
    std::array<uint64_t, WARP_SIZE> offers, delivered;
};

struct Thread {
    dim3 index;
    Fibre *fibre; // only between its start and its exit
};

struct Block {
    const Work *kernel;
    std::array<Thread, MOST_THREADS> threads;
    std::array<Warp, MOST_THREADS / WARP_SIZE> warps;
    unsigned warp_count, warps_done;
    unsigned running;
    int barrier_line; // 0 while no thread waits there
    bool backwards;
} block;

Fibre host;
std::vector<Fibre *> idle_fibres;

// Lets go the lanes that wait with the same mask as the first.
void finish_meeting(Warp &warp) {
    const unsigned mask = warp.masks[__builtin_ctz(warp.meeting)];
    if ((mask & warp.at_barrier) != 0) {
        fail("a lane skipped a shuffle whose mask names it");
    }
    warp.ready = mask & warp.meeting;
    warp.meeting &= ~mask;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        const bool takes_part = (warp.ready >> lane & 1) != 0;
        if (takes_part && warp.masks[lane] != mask) {
            fail("lanes meet with different masks");
        }
        warp.delivered[lane] = takes_part ? warp.offers[lane] : UINT64_MAX;
    }
}

void open_barrier() {
    for (Warp &warp : block.warps) {
        warp.ready = warp.at_barrier;
        warp.at_barrier = 0;
    }
    block.barrier_line = 0;
    block.warps_done = 0;
}

// Makes the next thread the running one. Null when all have exited.
Thread *pick_thread() {
    while (block.warps_done < block.warp_count || block.barrier_line != 0) {
        if (block.warps_done == block.warp_count) {
            open_barrier();
        }
        const unsigned number =
            block.backwards ? block.warp_count - 1 - block.warps_done : block.warps_done;
        Warp &warp = block.warps[number];
        if (warp.ready == 0 && warp.meeting != 0) {
            finish_meeting(warp);
        }
        if (warp.ready != 0) {
            const unsigned lane = block.backwards ? WARP_SIZE - 1 - __builtin_clz(warp.ready)
                                                  : __builtin_ctz(warp.ready);
            warp.ready &= ~(1U << lane);
            block.running = number * WARP_SIZE + lane;
            threadIdx = block.threads[block.running].index;
            return &block.threads[block.running];
        }
        block.warps_done++;
    }
    return nullptr;
}

void work();

void pass_turn(Fibre *from) {
    Thread *next = pick_thread();
    if (next != nullptr && next->fibre == nullptr) {
        if (idle_fibres.empty()) {
            idle_fibres.push_back(Fibre::spawn(work));
        }
        next->fibre = idle_fibres.back();
        idle_fibres.pop_back();
    }
    Fibre *to = next == nullptr ? &host : next->fibre;
    if (to != from) {
        from->switch_to(to);
    }
}

// A thread that exits leaves its fibre to the next, so a kernel that never waits never switches.
void work() {
    for (;;) {
        (*block.kernel)();
        Fibre *&fibre = block.threads[block.running].fibre;
        idle_fibres.push_back(fibre);
        fibre = nullptr;
        pass_turn(idle_fibres.back());
    }
}

void run_block(unsigned thread_count) {
    block.warp_count = (thread_count + WARP_SIZE - 1) / WARP_SIZE;
    for (unsigned number = 0; number < block.warp_count; number++) {
        const unsigned lanes = std::min(WARP_SIZE, thread_count - number * WARP_SIZE);
        block.warps[number].ready = UINT32_MAX >> (WARP_SIZE - lanes);
    }
    block.warps_done = 0;
    pass_turn(&host);
}

dim3 unravel(uint64_t rank, dim3 shape) {
    return {unsigned(rank % shape.x), unsigned(rank / shape.x % shape.y),
            unsigned(rank / shape.x / shape.y)};
}

// What nvcc's -ftz=true does, for as long as it lives.
class FlushedDenormals {
#ifdef __x86_64__
    static constexpr unsigned FLUSH_RESULTS_AND_INPUTS = 0x8040;
    const unsigned saved = _mm_getcsr();

  public:
    FlushedDenormals() {
        _mm_setcsr(saved | FLUSH_RESULTS_AND_INPUTS);
    }
    ~FlushedDenormals() {
        _mm_setcsr(saved);
    }
#else
    static constexpr fpu_control_t ARM_FLUSH_TO_ZERO = 1 << 24;
    fpu_control_t saved = 0;

  public:
    FlushedDenormals() {
        _FPU_GETCW(saved);
        _FPU_SETCW(saved | ARM_FLUSH_TO_ZERO);
    }
    ~FlushedDenormals() {
        _FPU_SETCW(saved);
    }
#endif
};

} // namespace

void fail(const char *mistake) {
    std::fprintf(stderr, "CUDA emulator: %s (last in block %u, %u, thread %u, %u)\n", mistake,
                 blockIdx.x, blockIdx.y, threadIdx.x, threadIdx.y);
    std::abort();
}

void run_grid(dim3 grid, dim3 shape, const Work &kernel) {
    static unsigned launches;
    const bool last_block_first = __builtin_parity(++launches) != 0; // a pattern with no period
#ifndef DOUBLE_PRECISION                                             // a GPU cannot flush doubles
    const FlushedDenormals flushed;
#endif
    gridDim = grid;
    blockDim = shape;
    block.kernel = &kernel;
    const unsigned thread_count = shape.x * shape.y * shape.z;
    for (unsigned rank = 0; rank < thread_count; rank++) {
        block.threads[rank].index = unravel(rank, shape);
    }
    const uint64_t block_count = uint64_t{grid.x} * grid.y * grid.z;
    for (uint64_t rank = 0; rank < block_count; rank++) {
        blockIdx = unravel(last_block_first ? block_count - 1 - rank : rank, grid);
        block.backwards = !block.backwards;
        run_block(thread_count);
    }
}

void meet_block(int line) {
    if (block.barrier_line != 0 && block.barrier_line != line) {
        fail("threads wait at different calls of __syncthreads");
    }
    block.barrier_line = line;
    block.warps[block.running / WARP_SIZE].at_barrier |= 1U << block.running % WARP_SIZE;
    pass_turn(block.threads[block.running].fibre);
}

const uint64_t *meet_warp(unsigned mask, uint64_t offer) {
    Warp &warp = block.warps[block.running / WARP_SIZE];
    const unsigned lane = block.running % WARP_SIZE;
    if ((mask >> lane & 1) == 0) {
        fail("a lane is missing from its own mask");
    }
    warp.meeting |= 1U << lane;
    warp.masks[lane] = mask;
    warp.offers[lane] = offer;
    pass_turn(block.threads[block.running].fibre);
    return warp.delivered.data();
}

} // namespace simt
