// Four neighbouring cells of a row, which one instruction loads or stores.
#pragma once

#include <type_traits>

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

// Of a coefficient array, which may be NULL.
__device__ inline Quad coefficient_quad(const Real *array, Real absent, int64_t at) {
    return array ? *reinterpret_cast<const Quad *>(array + at) : quad_of(absent);
}

// The others become 0, as in a row's padding.
__device__ __forceinline__ Quad first_cells(Quad values, int count) {
    UNROLLED_FOR(c, QUAD) {
        values[c] = c < count ? values[c] : 0;
    }
    return values;
}

// An address in global memory that is worked out once, so that each access near it takes one add.
template <class Element>
__device__ __forceinline__ Element *settled(Element *address) {
#ifdef __CUDA_ARCH__
    asm("" : "+l"(address));
    __builtin_assume(__isGlobal(address));
#endif
    return address;
}

// Keeps what follows from a value within its loop. Outside, it would take a register each.
__device__ __forceinline__ uint64_t unhoisted(uint64_t value) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+l"(value));
#endif
    return value;
}

// From memory that the kernel does not write.
template <class Value>
__device__ __forceinline__ Value load_constant(const void *address) {
#ifdef __CUDA_ARCH__
    using Piece = std::conditional_t<sizeof(Value) < sizeof(int4), int2, int4>;
    Piece pieces[sizeof(Value) / sizeof(Piece)];
    UNROLLED_FOR(k, (int)(sizeof(Value) / sizeof(Piece))) {
        pieces[k] = __ldg(static_cast<const Piece *>(address) + k);
    }
    address = pieces;
#endif
    Value value;
    memcpy(&value, address, sizeof value);
    return value;
}

// Stores values that are the first to leave the caches.
__device__ __forceinline__ void stream_out(Quad &place, const Quad &values) {
#ifdef __CUDA_ARCH__
    int4 pieces[REAL_WORDS];
    memcpy(pieces, &values, sizeof values);
    UNROLLED_FOR(k, REAL_WORDS) {
        __stcs(reinterpret_cast<int4 *>(&place) + k, pieces[k]);
    }
#else
    place = values;
#endif
}

// These start to fetch an address into a cache.
__device__ inline void prefetch_to_l1([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#endif
}

__device__ inline void prefetch_to_l2([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}
