#include "core/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

static char *aligned_up(char *address, size_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

void *pool_adopt(Pool *pool, void *block) {
    if (!LIST_PUSH(&pool->blocks, block)) {
        free(block);
        pool->failed = true;
        return NULL;
    }
    return block;
}

void *pool_allocate(Pool *pool, size_t count, size_t size) {
    // calloc leaves large blocks untouched, so the threads that use the pages fault them in.
    const bool fits = size == 0 || count <= (SIZE_MAX - CACHE_LINE) / size;
    char *block = fits ? pool_adopt(pool, calloc(count * size + CACHE_LINE, 1)) : NULL;
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    if (count * size >= 2 * HUGE_PAGE) {
        // Only a hint: with small pages, each row of a tile costs a TLB miss.
        madvise(aligned_up(block, PAGE), count * size - PAGE, MADV_HUGEPAGE);
    }
    return aligned_up(block, CACHE_LINE);
}

void *pool_copy(Pool *pool, const void *items, size_t count, size_t size) {
    void *copy = pool_allocate(pool, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *pool_copy_text(Pool *pool, const char *text) {
    return pool_copy(pool, text, strlen(text) + 1, 1);
}

void pool_free(Pool *pool) {
    for (size_t k = 0; k < pool->blocks.count; k++) {
        free(pool->blocks.items[k]);
    }
    LIST_FREE(&pool->blocks);
    pool->failed = false;
}
