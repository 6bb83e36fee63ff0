// Fits samples with a sum of complex exponentials, by the matrix pencil method (Hua and Sarkar,
// IEEE Trans. Acoust. Speech Signal Process. 38, 814, 1990).
#pragma once

#include <complex.h>
#include <stddef.h>

#include "core/pool.h"

// Sample n is the sum of amplitude ratioⁿ.
typedef struct {
    double complex ratio, amplitude;
} Exponential;

typedef struct {
    Exponential *items;
    size_t count;
    bool failed; // the linear algebra found no solution, and there are no items
} Exponentials;

// Finds up to count / 3 terms that stand out from `noise`, the size of one sample's error. If
// memory runs out, the pool's `failed` is set.
Exponentials pencil_fit(const double complex *samples, size_t count, double noise, Pool *pool);
