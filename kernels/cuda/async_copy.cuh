// Copies from global into shared memory, which pass by the registers and hold up no thread.
#pragma once

#include "cuda/device.cuh"

// Starts to copy COUNT elements into shared memory, or zeros if they do not exist. A GPU older than
// compute capability 8.0 copies them at once.
template <int COUNT, class Element>
__device__ __forceinline__ void copy_async(void *to, const Element *array, uint32_t element,
                                           bool exists) {
    constexpr int BYTES = COUNT * sizeof(Element);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const auto shared = (uint32_t)__cvta_generic_to_shared(to);
    const char *from = reinterpret_cast<const char *>(array + element);
    if constexpr (BYTES < 16) {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                     :
                     : "r"(shared), "l"(from), "n"(BYTES), "r"(exists ? BYTES : 0)
                     : "memory");
    }
    UNROLLED_FOR(k, BYTES / 16) {
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                     :
                     : "r"(shared + 16 * k), "l"(from + 16 * k), "r"(exists ? 16 : 0)
                     : "memory");
    }
#else
    struct alignas(BYTES < 16 ? BYTES : 16) Piece {
        Element values[COUNT];
    };
    const Piece piece = exists ? *reinterpret_cast<const Piece *>(array + element) : Piece{};
    memcpy(__builtin_assume_aligned(to, alignof(Piece)), &piece, sizeof piece);
#endif
}

// Until all copies of this warp have arrived.
__device__ __forceinline__ void await_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
    __syncwarp();
}

// Makes a group of the copies that this thread has started since its last one.
__device__ __forceinline__ void close_copy_group() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

// Until all but this thread's latest LEFT groups have arrived.
template <int LEFT>
__device__ __forceinline__ void await_copy_groups() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" : : "n"(LEFT) : "memory");
#endif
}
