// cmocka, and what the suite adds to it.
#pragma once

#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/pool.h"
#include "core/real.h"

#define REAL_MIN _Generic((Real)0, float : FLT_MIN, double : DBL_MIN)

// Like fail_msg, but the compiler knows that it does not return.
#define GIVE_UP(...)                                                                               \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

// Zeroed memory that is never NULL.
static inline void *allocate(Pool *pool, size_t count, size_t size) {
    void *block = pool_allocate(pool, count > 0 ? count : 1, size);
    if (block == NULL) {
        GIVE_UP("%s", "out of memory");
    }
    return block;
}
