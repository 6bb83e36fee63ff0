// What device code sees of CUDA.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "simt.h"

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are CUDA's.
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
// One block runs at a time, and finds here what the last one left.
#define __shared__ static

using std::max;
using std::min;

inline void __syncthreads(int line = __builtin_LINE()) {
    simt::meet_block(line);
}

namespace simt {

inline unsigned lane() {
    return thread_rank() % WARP_SIZE;
}

// A lane whose source lies outside the warp keeps its own value.
template <class Value>
Value shuffle(unsigned mask, Value value, unsigned source) {
    static_assert(sizeof(Value) <= sizeof(uint64_t));
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    const uint64_t *offers = meet_warp(mask, bits);
    if (source < WARP_SIZE) {
        std::memcpy(&value, &offers[source], sizeof value);
    }
    return value;
}

} // namespace simt

template <class Value>
Value __shfl_up_sync(unsigned mask, Value value, unsigned distance) {
    return simt::shuffle(mask, value, simt::lane() - distance);
}

template <class Value>
Value __shfl_down_sync(unsigned mask, Value value, unsigned distance) {
    return simt::shuffle(mask, value, simt::lane() + distance);
}

template <class Value>
Value __shfl_sync(unsigned mask, Value value, unsigned source) {
    return simt::shuffle(mask, value, source);
}

template <class Value>
Value __shfl_xor_sync(unsigned mask, Value value, unsigned bits) {
    return simt::shuffle(mask, value, simt::lane() ^ bits);
}

// One thread runs at a time.
template <class Value>
void atomicAdd(Value *sum, Value value) {
    *sum += value;
}

inline bool __any_sync(unsigned mask, bool vote) {
    const uint64_t *offers = simt::meet_warp(mask, vote);
    return std::find(offers, offers + simt::WARP_SIZE, 1) != offers + simt::WARP_SIZE;
}

inline void __syncwarp() {
    simt::meet_warp(UINT32_MAX, 0);
}

inline char *dynamic_shared_memory() {
    return simt::dynamic_shared;
}

template <class Value>
Value __ldg(const Value *address) {
    return *address;
}
// NOLINTEND(clang-diagnostic-reserved-*)
