// Four neighbouring cells of a row, which one instruction loads or stores.
#pragma once

#include "cuda/launchers.cuh"

struct alignas(16) Quad {
    Real cell[QUAD];

    __device__ Real &operator[](int c) {
        return cell[c];
    }
    __device__ Real operator[](int c) const {
        return cell[c];
    }
};

__device__ inline Quad quad_of(Real value) {
    return {{value, value, value, value}};
}

__device__ inline Quad &quad_at(Real *array, int64_t at) {
    Real *first = array + at;
    return *reinterpret_cast<Quad *>(first);
}

__device__ inline Quad quad_or(const Real *array, int64_t at, Real otherwise) {
    return array ? *reinterpret_cast<const Quad *>(array + at) : quad_of(otherwise);
}

// A row's padding stays zero.
__device__ __forceinline__ void store_quad(Real *array, int64_t at, int64_t cells_left,
                                           Quad values) {
    UNROLLED_FOR(c, QUAD) {
        values[c] = c < cells_left ? values[c] : 0;
    }
    quad_at(array, at) = values;
}

// Starts to fetch an address into the L2 cache.
__device__ inline void prefetch([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}
