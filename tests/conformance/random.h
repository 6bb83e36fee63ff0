// Seeded random numbers (SplitMix64).
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/real.h"

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// Both ends can come up.
static inline int64_t random_between(Random *random, int64_t least, int64_t most) {
    return least + (int64_t)(random_bits(random) % (uint64_t)(most - least + 1));
}

static inline int random_below(Random *random, int count) {
    return (int)random_between(random, 0, count - 1);
}

static inline bool one_in(Random *random, int count) {
    return random_below(random, count) == 0;
}

static inline double random_double(Random *random, double from, double to) {
    return from + (to - from) * 0x1p-53 * (double)(random_bits(random) >> 11);
}

static inline Real random_real(Random *random, double from, double to) {
    return (Real)random_double(random, from, to);
}
