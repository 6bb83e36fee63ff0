#pragma once

#include <complex.h>
#include <stddef.h>

// In place, x[k] <- sum of x[n] exp(sign 2πi k n / count). `count` is a power of two.
void fft(double complex *values, size_t count, int sign);
