// Allocations that are freed together.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/list.h"

// Starts zeroed. `failed` stays set, so several allocations can share one check.
typedef struct {
    LIST(void *) blocks;
    bool failed;
} Pool;

// Zeroed memory, aligned to a cache line, or NULL. A count of 0 is no failure.
void *pool_allocate(Pool *pool, size_t count, size_t size);
void *pool_copy(Pool *pool, const void *items, size_t count, size_t size);
char *pool_copy_text(Pool *pool, const char *text);
// Takes over memory from malloc, such as a list's items. On failure it frees it and gives NULL.
void *pool_adopt(Pool *pool, void *block);
void pool_free(Pool *pool);
