// The solver's number types, and the qualifier of functions that C and CUDA share.
#pragma once

#include <float.h>
#include <math.h>

#ifdef __CUDACC__
#define SHARED_INLINE static __host__ __device__ __forceinline__
#else
#define SHARED_INLINE static inline __attribute__((always_inline))
#endif

#ifdef DOUBLE_PRECISION
typedef double Real;
#define PRECISION_NAME "double"
#define REAL_EPSILON DBL_EPSILON
#else
typedef float Real;
#define PRECISION_NAME "single"
#define REAL_EPSILON FLT_EPSILON
#endif

// A complex number with the layout of C's double complex, usable in CUDA too.
typedef struct {
    double re, im;
} Phasor;

// a b + c with one rounding. Compilers fuse nothing else, so every device rounds alike.
SHARED_INLINE Real real_fma(Real a, Real b, Real c) {
#ifdef DOUBLE_PRECISION
    return fma(a, b, c);
#else
    return fmaf(a, b, c);
#endif
}
