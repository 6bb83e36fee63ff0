// A sparse random projection, also known as feature hashing: each element of a long vector is
// added, with a random sign, to one of a few buckets. That roughly keeps norms and distances, so a
// few numbers can stand in for a copy of the fields.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/real.h"

typedef struct {
    size_t index;
    double sign;
} Bucket;

SHARED_INLINE Bucket bucket_of(uint64_t element, size_t buckets) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash = (element + 1) * golden;
    hash = (hash ^ (hash >> 32)) * golden;
    const Bucket bucket = {(size_t)((hash >> 33) % buckets), (hash >> 32) & 1 ? -1.0 : 1.0};
    return bucket;
}

enum { SUM_BUCKETS = 8 };

// Of some of the DFT's sums.
typedef struct {
    Phasor buckets[SUM_BUCKETS];
} DftProjection;

// `count` sums from `first` on, which are hashed as the elements from `first_element` on.
typedef struct {
    size_t first, count;
    uint64_t first_element;
} SumSlice;

SHARED_INLINE DftProjection project_slice(const Phasor *sums, SumSlice slice) {
    DftProjection projection = {{{0, 0}}};
    for (size_t k = 0; k < slice.count; k++) {
        const Bucket bucket = bucket_of(slice.first_element + k, SUM_BUCKETS);
        const Phasor sum = sums[slice.first + k];
        projection.buckets[bucket.index].re += bucket.sign * sum.re;
        projection.buckets[bucket.index].im += bucket.sign * sum.im;
    }
    return projection;
}
