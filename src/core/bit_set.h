// A set of the numbers below a bound, at one bit each, which can also number its members.
#pragma once

#include <stdint.h>

#include "core/pool.h"

typedef struct {
    uint64_t *words;
    size_t word_count;
    // From bit_set_list.
    size_t *members, count; // rising
    size_t *before;         // how many members the earlier words hold
} BitSet;

// Empty. The pool tells if memory ran out.
BitSet bit_set_create(size_t bound, Pool *pool);
// Several threads may add at once.
void bit_set_add(BitSet *set, size_t number);
// Lists the members as they are now. False if memory ran out.
bool bit_set_list(BitSet *set, Pool *pool);

static inline bool bit_set_has(const BitSet *set, size_t number) {
    return set->words[number / 64] >> number % 64 & 1;
}

// A member's place in the list.
static inline size_t bit_set_rank(const BitSet *set, size_t number) {
    const uint64_t lower = set->words[number / 64] & ((UINT64_C(1) << number % 64) - 1);
    return set->before[number / 64] + (size_t)__builtin_popcountll(lower);
}
