// Vectors of cells in the processor's registers, and cell.h's arithmetic on them.
//
// The loops of the tuned path are written once with these, and compiled for each instruction set: a
// file defines SIMD_AVX512, SIMD_AVX2 or neither before it includes them.
#pragma once

#include "cell/cell.h"

#if defined(SIMD_AVX512)
#define SIMD_TARGET __attribute__((target("avx512f,avx2,fma,bmi2")))
#define VECTOR_BYTES 64
#elif defined(SIMD_AVX2)
#define SIMD_TARGET __attribute__((target("avx2,fma,bmi2")))
#define VECTOR_BYTES 32
#else
#define SIMD_TARGET
#define VECTOR_BYTES 16
#endif

#define SIMD_INLINE SIMD_TARGET SHARED_INLINE
#define UNROLLED _Pragma("GCC unroll 16")

enum { VECTOR_CELLS = VECTOR_BYTES / sizeof(Real), ALL_LANES = (1 << VECTOR_CELLS) - 1 };

typedef Real Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef Real UnalignedVector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(Real))));
typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef double UnalignedDoubles __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(double))));
typedef unsigned Lanes; // a bit for each

SIMD_INLINE Vector vector_load(const Real *at) {
    return *(const UnalignedVector *)at;
}

SIMD_INLINE void vector_store(Real *at, Vector value) {
    *(UnalignedVector *)at = value;
}

SIMD_INLINE Vector vector_of(Real value) {
    return value - (Vector){0};
}

SIMD_INLINE Doubles doubles_load(const double *at) {
    return *(const UnalignedDoubles *)at;
}

// Each instruction set has these:
//
//   vector_fma(a, b, c)          a b + c with one rounding
//   load_lanes(at, lanes)        reads only those lanes, and has 0 in the others
//   store_lanes(at, lanes, v)    writes only those
//   select_lanes(lanes, a, b)    those from a, and the others from b
//   cells_after(v, right)        the vector that starts one cell later than v
//   cells_before(left, v)        the one that starts one cell earlier
//   doubles_fma(a, b, c)         as vector_fma
//   doubles_of(phasor)           its two parts, again and again
//   doubles_twice(at)            each of the first Reals there, twice
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
#include <immintrin.h>

#ifdef DOUBLE_PRECISION
#define OF_REALS(name) name##_pd
typedef __mmask8 LaneMask;
#else
#define OF_REALS(name) name##_ps
typedef __mmask16 LaneMask;
#endif
#endif

#if defined(SIMD_AVX512)
SIMD_INLINE Vector vector_fma(Vector a, Vector b, Vector c) {
    return OF_REALS(_mm512_fmadd)(a, b, c);
}

SIMD_INLINE Vector load_lanes(const Real *at, Lanes lanes) {
    return OF_REALS(_mm512_maskz_loadu)((LaneMask)lanes, at);
}

SIMD_INLINE void store_lanes(Real *at, Lanes lanes, Vector value) {
    OF_REALS(_mm512_mask_storeu)(at, (LaneMask)lanes, value);
}

SIMD_INLINE Vector select_lanes(Lanes lanes, Vector a, Vector b) {
    return OF_REALS(_mm512_mask_mov)(b, (LaneMask)lanes, a);
}

SIMD_INLINE Vector cells_after(Vector value, Vector right) {
    return (Vector)_mm512_alignr_epi32((__m512i)right, (__m512i)value, sizeof(Real) / 4);
}

SIMD_INLINE Vector cells_before(Vector left, Vector value) {
    return (Vector)_mm512_alignr_epi32((__m512i)value, (__m512i)left, 16 - sizeof(Real) / 4);
}

SIMD_INLINE Doubles doubles_fma(Doubles a, Doubles b, Doubles c) {
    return _mm512_fmadd_pd(a, b, c);
}

SIMD_INLINE Doubles doubles_of(const Phasor *phasor) {
    return (Doubles)_mm512_broadcast_f32x4((__m128)_mm_loadu_pd(&phasor->re));
}

SIMD_INLINE Doubles doubles_twice(const Real *at) {
    const __m256d four = {at[0], at[1], at[2], at[3]};
    return _mm512_permutexvar_pd(_mm512_setr_epi64(0, 0, 1, 1, 2, 2, 3, 3),
                                 _mm512_castpd256_pd512(four));
}

#elif defined(SIMD_AVX2)
SIMD_INLINE Vector vector_fma(Vector a, Vector b, Vector c) {
    return OF_REALS(_mm256_fmadd)(a, b, c);
}

// Each lane's bit, moved to its sign.
SIMD_INLINE __m256i lane_signs(Lanes lanes) {
    const __m256i shifts = VECTOR_CELLS == 8 ? _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24)
                                             : _mm256_setr_epi32(0, 31, 0, 30, 0, 29, 0, 28);
    return _mm256_sllv_epi32(_mm256_set1_epi32((int)lanes), shifts);
}

SIMD_INLINE Vector load_lanes(const Real *at, Lanes lanes) {
    return OF_REALS(_mm256_maskload)(at, lane_signs(lanes));
}

// A masked store is slow on some processors.
SIMD_INLINE void store_lanes(Real *at, Lanes lanes, Vector value) {
    if (lanes == ALL_LANES) {
        vector_store(at, value);
    } else {
        OF_REALS(_mm256_maskstore)(at, lane_signs(lanes), value);
    }
}

SIMD_INLINE Vector select_lanes(Lanes lanes, Vector a, Vector b) {
    return OF_REALS(_mm256_blendv)(b, a, (Vector)lane_signs(lanes));
}

SIMD_INLINE __m256i middle_halves(Vector left, Vector right) {
    return _mm256_permute2x128_si256((__m256i)left, (__m256i)right, 0x21);
}

SIMD_INLINE Vector cells_after(Vector value, Vector right) {
    return (Vector)_mm256_alignr_epi8(middle_halves(value, right), (__m256i)value, sizeof(Real));
}

SIMD_INLINE Vector cells_before(Vector left, Vector value) {
    return (Vector)_mm256_alignr_epi8((__m256i)value, middle_halves(left, value),
                                      16 - sizeof(Real));
}

SIMD_INLINE Doubles doubles_fma(Doubles a, Doubles b, Doubles c) {
    return _mm256_fmadd_pd(a, b, c);
}

SIMD_INLINE Doubles doubles_of(const Phasor *phasor) {
    const __m128d parts = _mm_loadu_pd(&phasor->re);
    return _mm256_set_m128d(parts, parts);
}

SIMD_INLINE Doubles doubles_twice(const Real *at) {
    return _mm256_permute4x64_pd(_mm256_castpd128_pd256((__m128d){at[0], at[1]}), 0x50);
}

#else
#define RETURN_LANES(value_of_lane_c)                                                              \
    Vector result = {0};                                                                           \
    UNROLLED for (int c = 0; c < VECTOR_CELLS; c++) {                                              \
        result[c] = (value_of_lane_c);                                                             \
    }                                                                                              \
    return result

SIMD_INLINE Vector vector_fma(Vector a, Vector b, Vector addend) {
    RETURN_LANES(real_fma(a[c], b[c], addend[c]));
}

SIMD_TARGET static inline Vector load_lanes(const Real *at, Lanes lanes) {
    RETURN_LANES(lanes >> c & 1 ? at[c] : 0);
}

SIMD_TARGET static inline void store_lanes(Real *at, Lanes lanes, Vector value) {
    for (int c = 0; c < VECTOR_CELLS; c++) {
        if (lanes >> c & 1) {
            at[c] = value[c];
        }
    }
}

SIMD_INLINE Vector select_lanes(Lanes lanes, Vector a, Vector b) {
    RETURN_LANES(lanes >> c & 1 ? a[c] : b[c]);
}

SIMD_INLINE Vector cells_after(Vector value, Vector right) {
    RETURN_LANES(c + 1 < VECTOR_CELLS ? value[(c + 1) % VECTOR_CELLS] : right[0]);
}

SIMD_INLINE Vector cells_before(Vector left, Vector value) {
    RETURN_LANES(c > 0 ? value[(c + VECTOR_CELLS - 1) % VECTOR_CELLS] : left[VECTOR_CELLS - 1]);
}

SIMD_INLINE Doubles doubles_fma(Doubles a, Doubles b, Doubles c) {
    return (Doubles){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
}

SIMD_INLINE Doubles doubles_of(const Phasor *phasor) {
    return (Doubles){phasor->re, phasor->im};
}

SIMD_INLINE Doubles doubles_twice(const Real *at) {
    return (Doubles){*at, *at};
}
#endif

// The lanes of the vector in column i that lie left of a column.
SIMD_INLINE Lanes lanes_before(int64_t column, int64_t i) {
    return (1U << index_min(index_max(column - i, 0), VECTOR_CELLS)) - 1;
}

// As next_psi.
SIMD_INLINE Vector vector_next_psi(Vector difference, Vector decay, Vector drive, Vector psi) {
    return vector_fma(decay, psi, drive * difference);
}

// As `stretched`.
SIMD_INLINE Vector vector_stretched(Vector difference, Vector decay, Vector drive, Vector scale,
                                    Vector *psi) {
    *psi = vector_next_psi(difference, decay, drive, *psi);
    return vector_fma(scale, difference, *psi);
}
