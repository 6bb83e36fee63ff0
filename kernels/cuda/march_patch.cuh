// One component of a thread's 2 x 2 cells in the march, and the instructions that move it.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/march_pass.cuh"
#include "cuda/quad.cuh"

struct alignas(2 * sizeof(Real)) Pair {
    Real cell[PATCH_SIDE];
};

struct alignas(16) Patch {
    Pair row[PATCH_SIDE];

    __device__ Real &operator[](int c) {
        return row[c / PATCH_SIDE].cell[c % PATCH_SIDE];
    }
    __device__ Real operator[](int c) const {
        return row[c / PATCH_SIDE].cell[c % PATCH_SIDE];
    }
};

__device__ __forceinline__ Patch operator-(Patch a, const Patch &b) {
    UNROLLED_FOR(c, PATCH_CELLS) {
        a[c] -= b[c];
    }
    return a;
}

// Differences. Past a window's edge they read 0, which is right at a closed end, and elsewhere
// wrong only in the halo.
__device__ __forceinline__ Patch forward_x(const Patch &field) {
    Patch next;
    UNROLLED_FOR(r, PATCH_SIDE) {
        const Real right = __shfl_down_sync(WHOLE_WARP, field.row[r].cell[0], 1);
        next.row[r] = {{field.row[r].cell[1], my_lane() == WARP_LANES - 1 ? 0 : right}};
    }
    return next - field;
}

__device__ __forceinline__ Patch backward_x(const Patch &field) {
    Patch previous;
    UNROLLED_FOR(r, PATCH_SIDE) {
        const Real left = __shfl_up_sync(WHOLE_WARP, field.row[r].cell[1], 1);
        previous.row[r] = {{my_lane() == 0 ? 0 : left, field.row[r].cell[0]}};
    }
    return field - previous;
}

__device__ __forceinline__ Patch forward_y(const Patch &field, Pair above) {
    return Patch{{field.row[1], above}} - field;
}

__device__ __forceinline__ Patch backward_y(const Patch &field, Pair below) {
    return field - Patch{{below, field.row[0]}};
}

// A store that passes the L1 cache by. It is predicated, since a branch would keep the compiler
// from scheduling across it.
__device__ __forceinline__ void store_if(bool wanted, Real *array, uint32_t element, Pair values) {
#if defined(__CUDA_ARCH__) && !defined(DOUBLE_PRECISION)
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %3, 0;"
                 "  @p st.global.L1::no_allocate.v2.f32 [%0], {%1, %2}; }"
                 :
                 : "l"(array + element), "f"(values.cell[0]), "f"(values.cell[1]),
                   "r"((int)wanted));
#else
    if (wanted) {
        *reinterpret_cast<Pair *>(array + element) = values;
    }
#endif
}

// Unlike __syncthreads, this may be reached at different places by different warps.
__device__ __forceinline__ void block_barrier() {
#ifdef __CUDA_ARCH__
    asm volatile("bar.sync 0;" : : : "memory");
#else
    __syncthreads();
#endif
}
