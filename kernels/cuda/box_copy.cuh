// Copies of a box from an array into shared memory by the tensor memory accelerator (TMA), which
// GPUs have from compute capability 9.0 on. It takes no registers, and passes the L1 cache by.
// Cells outside the array arrive as zeros.
#pragma once

#include <cuda.h>

#include "cuda/device.cuh"

#if CUDART_VERSION >= 12050
using BoxMap = CUtensorMap;
#else
struct BoxMap {};
#endif

// Whether this GPU and this toolkit have the TMA.
bool can_copy_boxes(CudaDevice &device);

// For arrays like `lattice` that follow each other. A box takes `width` x `rows` cells of one plane
// from each, and arrives as [row][array][column].
BoxMap map_boxes(CudaDevice &device, Real *first, const Lattice &lattice, int arrays, int width,
                 int rows);

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#define SHARED_ADDRESS(pointer) "r"((uint32_t)__cvta_generic_to_shared(pointer))
#else
#define HOPPER_ASM(...)
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
constexpr bool HAS_BOX_COPIES = false;
#else
constexpr bool HAS_BOX_COPIES = true;
#endif

// True in one lane of a warp.
__device__ __forceinline__ bool is_elected() {
    int elected = threadIdx.x % WARP_LANES == 0;
    HOPPER_ASM("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.b32 %0, 1, 0, p; }"
               : "=r"(elected));
    return elected != 0;
}

// Orders this thread's writes to shared memory before later copies.
__device__ __forceinline__ void fence_box_copies() {
    HOPPER_ASM("fence.proxy.async.shared::cta;" : : : "memory");
}

// A barrier in shared memory that counts the bytes which have arrived. In each round, one thread
// calls `expect` and then `copy`. Rounds are counted from 0.
struct BoxBarrier {
    uint64_t state;

    __device__ __forceinline__ void initialise() {
        HOPPER_ASM("mbarrier.init.shared::cta.b64 [%0], 1;" : : SHARED_ADDRESS(this) : "memory");
        fence_box_copies();
    }

    __device__ __forceinline__ void expect([[maybe_unused]] uint32_t bytes) {
        HOPPER_ASM("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :
                   : SHARED_ADDRESS(this), "r"(bytes)
                   : "memory");
#ifndef __CUDACC__
        simt::expect_bytes(state, bytes);
#endif
    }

    // `to` is aligned to 128 bytes.
    __device__ __forceinline__ void copy([[maybe_unused]] void *to,
                                         [[maybe_unused]] const BoxMap &map,
                                         [[maybe_unused]] int32_t i, [[maybe_unused]] int32_t j,
                                         [[maybe_unused]] int32_t k) {
        HOPPER_ASM("cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1, {%2, 0, %3, %4}], [%5];"
                   :
                   : SHARED_ADDRESS(to), "l"(&map), "r"(i), "r"(j), "r"(k), SHARED_ADDRESS(this)
                   : "memory");
#ifndef __CUDACC__
        simt::copy_box(state, to, map, {i, 0, j, k});
#endif
    }

    __device__ __forceinline__ void await([[maybe_unused]] uint32_t round) {
        HOPPER_ASM("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;"
                   "  @!p bra AGAIN; }"
                   :
                   : SHARED_ADDRESS(this), "r"(round % 2)
                   : "memory");
#ifndef __CUDACC__
        simt::await_bytes(state, round);
#endif
    }
};
