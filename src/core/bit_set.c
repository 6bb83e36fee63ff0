#include "core/bit_set.h"

BitSet bit_set_create(size_t bound, Pool *pool) {
    const size_t words = bound / 64 + 1;
    return (BitSet){.words = pool_allocate(pool, words, sizeof(uint64_t)), .word_count = words};
}

void bit_set_add(BitSet *set, size_t number) {
#pragma omp atomic
    set->words[number / 64] |= UINT64_C(1) << number % 64;
}

bool bit_set_list(BitSet *set, Pool *pool) {
    set->before = set->before ? set->before : pool_allocate(pool, set->word_count, sizeof(size_t));
    set->count = 0;
    for (size_t k = 0; k < set->word_count && set->before; k++) {
        set->before[k] = set->count;
        set->count += set->words[k] ? (size_t)__builtin_popcountll(set->words[k]) : 0;
    }
    set->members = pool_allocate(pool, set->count, sizeof(size_t));
    if (pool->failed) {
        return false;
    }
    size_t *next = set->members;
    for (size_t k = 0; k < set->word_count; k++) {
        for (uint64_t rest = set->words[k]; rest != 0; rest &= rest - 1) {
            *next++ = 64 * k + (size_t)__builtin_ctzll(rest);
        }
    }
    return true;
}
