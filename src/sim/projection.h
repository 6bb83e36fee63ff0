// A sparse random projection, also known as feature hashing: each element of a long vector is
// added, with a random sign, to one of a few buckets. That roughly keeps norms and distances, so a
// few numbers can stand in for a copy of the fields.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t index;
    double sign;
} Bucket;

static inline Bucket bucket_of(uint64_t element, size_t buckets) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash = (element + 1) * golden;
    hash = (hash ^ (hash >> 32)) * golden;
    return (Bucket){(size_t)((hash >> 33) % buckets), (hash >> 32) & 1 ? -1 : 1};
}
