// Sixteen cells in an AVX-512 register. WIDE is defined where the fused loops can be built.
#pragma once

#include "core/real.h"

#if defined(__x86_64__) && !defined(DOUBLE_PRECISION)
#include <immintrin.h>
#include <stdbool.h>

#define WIDE __attribute__((target("avx512f")))

enum { BLOCK_CELLS = 16 };
typedef Real Block __attribute__((vector_size(BLOCK_CELLS * sizeof(Real))));

static inline bool processor_is_wide(void) {
    return __builtin_cpu_supports("avx512f");
}

WIDE SHARED_INLINE Block block_fma(Block a, Block b, Block c) {
    return _mm512_fmadd_ps(a, b, c);
}
#endif
