// One GPU's memory, and its work in the calling thread's stream. The first failure is kept and
// makes every later call do nothing, so callers check once, at the end.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdlib>

extern "C" {
#include "cell/coupling.h"
#include "cell/pack.h"
#include "cell/pixel.h"
#include "cell/plain.h"
#include "cell/yee.h"

#include "plan/dft.h"

#include "plan/ghost_spans.h"
#include "plan/gpu_tiling.h"
#include "plan/halo_spans.h"
#include "plan/march.h"
}

// Device memory that is reused from call to call.
template <class Element>
struct Buffer {
    Element *elements = nullptr;
    size_t capacity = 0;
};

class CudaDevice {
  public:
    explicit CudaDevice(int number);
    CudaDevice(const CudaDevice &) = delete;
    CudaDevice &operator=(const CudaDevice &) = delete;
    ~CudaDevice();

    // The current device belongs to the thread, and callers may change threads.
    void select();
    GpuLimits limits();
    size_t used_bytes() const {
        return allocated;
    }
    void check(cudaError_t result);
    bool failed() const {
        return error != cudaSuccess;
    }
    cudaError_t first_error() const {
        return error;
    }
    // Waits for all work, and reports the first failure.
    Status finish(Report *report);

    template <class Element>
    Element *zeros(size_t count) {
        return static_cast<Element *>(allocate_zeroed(count * sizeof(Element)));
    }

    // NULL stays NULL.
    template <class Element>
    const Element *upload(const Element *host, size_t count) {
        Element *copy = host ? zeros<Element>(count) : nullptr;
        if (copy) {
            copy_in(copy, host, count * sizeof(Element));
        }
        return copy;
    }

    // Room for `count` elements. What the buffer held may be lost.
    template <class Element>
    Element *reserve(Buffer<Element> &buffer, size_t count) {
        if (count > buffer.capacity) {
            drop(buffer);
            buffer = {zeros<Element>(count), count};
        }
        return buffer.elements;
    }

    template <class Element>
    const Element *copy_into(Buffer<Element> &buffer, const Element *host, size_t count) {
        if (count > 0) {
            copy_in(reserve(buffer, count), host, count * sizeof(Element));
        }
        return buffer.elements;
    }

    template <class Element>
    void drop(Buffer<Element> &buffer) {
        release(static_cast<void *>(buffer.elements));
        allocated -= buffer.capacity * sizeof(Element);
        buffer = {};
    }

    void clear(void *memory, size_t bytes);
    void copy_in(void *to, const void *host, size_t bytes);
    void copy_out(void *host, const void *from, size_t bytes);
    // From this GPU or another.
    void copy_across(void *to, const void *from, size_t bytes);

    // Queues work in a second, more urgent stream.
    template <class Work>
    void aside(Work work) {
        stream = side;
        work();
        stream = cudaStreamPerThread;
    }

    // The second stream's later work waits for the first's earlier work, or the other way round.
    // The first fork creates that stream.
    void fork();
    void join();
    // The host waits for the current stream.
    void wait();

    template <class... Parameters, class... Arguments>
    void launch_with_shared(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                            size_t shared_bytes, Arguments... arguments) {
        if (failed() || blocks.x == 0 || blocks.y == 0) {
            return;
        }
        if (shared_bytes > DEFAULT_SHARED_BYTES) {
            // Always the most, since other threads may launch the same kernel.
            check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       (int)limits().shared_bytes));
        }
        const cudaLaunchConfig_t config = {blocks, threads, shared_bytes, stream, nullptr, 0};
        check(cudaLaunchKernelEx(&config, kernel, arguments...));
    }

    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, Arguments... arguments) {
        launch_with_shared(kernel, blocks, threads, 0, arguments...);
    }

  private:
    void *allocate_zeroed(size_t bytes);
    void release(void *memory);
    void order(cudaStream_t earlier, cudaStream_t later);

    static constexpr size_t DEFAULT_SHARED_BYTES = 48 << 10; // that a block gets without asking

    int number;
    size_t allocated = 0; // bytes
    cudaError_t error = cudaSuccess;
    cudaStream_t stream = cudaStreamPerThread, side = nullptr;
    cudaEvent_t event = nullptr;
    // More than the arrays of a problem, its state and all buffers.
    static constexpr int MOST_ALLOCATIONS = 180;
    void *allocations[MOST_ALLOCATIONS] = {};
};

#ifdef __CUDACC__
__device__ inline char *dynamic_shared_memory() {
    extern __shared__ __align__(512) char dynamic_shared[];
    return dynamic_shared;
}
#endif

// A flat launch: one thread an item.
constexpr unsigned FLAT_THREADS = 256;

inline dim3 flat_blocks(int64_t count) {
    return {(unsigned)divide_up(count, FLAT_THREADS)};
}

__device__ inline int64_t flat_index() {
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

// A 2-D launch: one thread a cell, unless there are more rows than a grid of blocks may have.
constexpr unsigned CELL_COLUMNS = 128, CELL_ROWS = 2;

inline dim3 cell_threads() {
    return {CELL_COLUMNS, CELL_ROWS};
}

inline dim3 cell_blocks(int64_t columns, int64_t rows) {
    return {(unsigned)divide_up(columns, CELL_COLUMNS),
            (unsigned)index_min(divide_up(rows, CELL_ROWS), MOST_BLOCK_ROWS)};
}

template <class Visit>
__device__ void for_my_cells(int64_t columns, int64_t rows, Visit visit) {
    const int64_t i = flat_index(), stride = (int64_t)gridDim.y * blockDim.y;
    for (int64_t j = blockIdx.y * blockDim.y + threadIdx.y; j < rows && i < columns; j += stride) {
        visit(i, j);
    }
}

inline dim3 slice_blocks(const SliceMap &map) {
    return {(unsigned)map.columns, (unsigned)map.rows};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared here
#define UNROLLED_FOR(index, count)                                                                 \
    _Pragma("unroll") for (int index = 0; (index) < (count); (index)++)
// NOLINTEND(bugprone-macro-parentheses)

// For loops whose unrolling would only cost registers.
#define ROLLED _Pragma("unroll 1")

constexpr unsigned WHOLE_WARP = 0xffffffffU;

__device__ __forceinline__ int my_lane() {
    return (int)threadIdx.x % WARP_LANES;
}

// The jobs of several runs, one for each row of a launch grid. They travel as the kernel's
// parameter, so that a launch needs no copy before it.
template <class Job>
struct JobRows {
    static constexpr size_t MOST = 32;
    Job jobs[MOST];

    __device__ const Job &mine() const {
        return jobs[blockIdx.y];
    }
};

// `jobs` is in the host's memory. A row is as long as the longest Job::blocks of its launch.
template <class Job>
void launch_jobs(CudaDevice &device, void (*kernel)(JobRows<Job>), unsigned threads,
                 const Job *jobs, size_t count, size_t shared_bytes = 0) {
    for (size_t first = 0; first < count; first += JobRows<Job>::MOST) {
        JobRows<Job> rows = {};
        dim3 blocks(0, 0);
        for (; blocks.y < rows.MOST && first + blocks.y < count; blocks.y++) {
            rows.jobs[blocks.y] = jobs[first + blocks.y];
            blocks.x = (unsigned)index_max(blocks.x, rows.jobs[blocks.y].blocks());
        }
        device.launch_with_shared(kernel, blocks, threads, shared_bytes, rows);
    }
}
