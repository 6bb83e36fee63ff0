// The emulator's inside: how the threads of a kernel take turns, and how work reaches a stream.
#pragma once

#include <cstdint>
#include <functional>

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned columns = 1, unsigned rows = 1, unsigned layers = 1)
        : x(columns), y(rows), z(layers) {
    }
};

// Of the thread that is running.
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace simt {

constexpr unsigned WARP_SIZE = 32, MOST_THREADS = 1024;

constexpr size_t MOST_SHARED_BYTES = 227 << 10;

inline char *dynamic_shared; // of the running block

using Work = std::function<void()>;

// Stops the program, for a mistake that on a GPU would hang it or be undefined.
[[noreturn]] void fail(const char *mistake);

// Runs `kernel` once for each thread, with denormals flushed.
void run_grid(dim3 grid, dim3 shape, const Work &kernel);

// The calls below are for a kernel's threads.

inline unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Waits for the block's other threads, which must come to the same source line or exit.
void meet_block(int line);

// Waits for the lanes in `mask`, and gives what each lane offered. The others have all bits set.
const uint64_t *meet_warp(unsigned mask, uint64_t offer);

} // namespace simt
