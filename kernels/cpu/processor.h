// What the CPU's loops need of the processor.
#pragma once

#include <stdint.h>
#include <string.h>

#include "core/real.h"

#ifdef __x86_64__
#include <emmintrin.h>
// Without FMA in the instruction set, fmaf is a library call. The loader picks the best clone.
#if __GNUC__ >= 12
#define SIMD_CLONES __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else // older compilers dispatch on single features only
#define SIMD_CLONES __attribute__((target_clones("avx512f", "fma", "default")))
#endif
#else
#define SIMD_CLONES
#endif

// Runs ACTION(value) with the value as a constant, so that each of 16 variants is compiled alone.
#define CONSTANT_CASE(constant, ACTION)                                                            \
    case constant:                                                                                 \
        ACTION(constant);                                                                          \
        break;
#define FOUR_CASES(high, ACTION)                                                                   \
    CONSTANT_CASE(high, ACTION)                                                                    \
    CONSTANT_CASE((high) + 1, ACTION)                                                              \
    CONSTANT_CASE((high) + 2, ACTION) CONSTANT_CASE((high) + 3, ACTION)
#define SWITCH_OVER_FOUR_BITS(value, ACTION)                                                       \
    switch (value) {                                                                               \
        FOUR_CASES(0, ACTION)                                                                      \
        FOUR_CASES(4, ACTION) FOUR_CASES(8, ACTION) FOUR_CASES(12, ACTION) default : break;        \
    }

// A copy whose whole cache lines bypass the cache, which saves reading them from memory first.
// Other threads may not see them until this one has called finish_streaming.
static inline void stream_copy(void *to, const void *from, size_t bytes) {
    size_t done = 0;
#ifdef __x86_64__
    enum { LINE = 64 };
    const size_t head = -(uintptr_t)to % LINE;
    if (head + LINE <= bytes) {
        memcpy(to, from, head);
        for (done = head; done < bytes - (bytes - head) % LINE; done += sizeof(__m128i)) {
            _mm_stream_si128((__m128i *)((char *)to + done),
                             _mm_loadu_si128((const __m128i *)((const char *)from + done)));
        }
    }
#endif
    memcpy((char *)to + done, (const char *)from + done, bytes - done);
}

static inline void finish_streaming(void) {
#ifdef __x86_64__
    _mm_sfence();
#endif
}

typedef uint64_t FloatMode;

static inline void float_mode_set(FloatMode mode) {
#if defined(__x86_64__)
    _mm_setcsr((unsigned)mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
#else
    (void)mode;
#endif
}

// Makes this thread treat denormals as zero, as the GPU does: every wave front makes them, and they
// stall a CPU. A GPU cannot flush doubles, so they are left alone. Returns the mode to restore.
static inline FloatMode flush_denormals(void) {
    FloatMode mode = 0, flush = 0;
#if defined(__x86_64__)
    mode = _mm_getcsr();
    flush = 0x8040; // FTZ and DAZ
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    flush = 1 << 24; // FZ
#endif
    float_mode_set(sizeof(Real) == sizeof(float) ? mode | flush : mode);
    return mode;
}
