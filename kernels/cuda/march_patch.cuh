// One component of a thread's 2 x 2 cells in the march, and the instructions that move it.
#pragma once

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

__device__ __forceinline__ int my_lane() {
    return (int)threadIdx.x % WARP_LANES;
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

// From memory that the kernel does not write.
template <class Value>
__device__ __forceinline__ Value load_constant(const void *address) {
#ifdef __CUDA_ARCH__
    int4 pieces[sizeof(Value) / sizeof(int4)];
    UNROLLED_FOR(k, (int)(sizeof(Value) / sizeof(int4))) {
        pieces[k] = __ldg(static_cast<const int4 *>(address) + k);
    }
    address = pieces;
#endif
    Value value;
    memcpy(&value, address, sizeof value);
    return value;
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

// Unlike __syncthreads, this may be reached at different places by different warps.
__device__ __forceinline__ void block_barrier() {
#ifdef __CUDA_ARCH__
    asm volatile("bar.sync 0;" : : : "memory");
#else
    __syncthreads();
#endif
}
