// Fits samples with a sum of complex exponentials, by the matrix pencil method.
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
} Exponentials;

// Finds up to count / 3 terms that stand out from `noise`, the size of one sample's error. It finds
// none if there is no such fit, or if memory runs out, which sets the pool's `failed`.
Exponentials pencil_fit(const double complex *samples, size_t count, double noise, Pool *pool);
