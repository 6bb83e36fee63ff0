// Quantities as people read them.
#pragma once

#include <stdbool.h>

// Returned by value, so that a call can stand among printf's arguments.
typedef struct {
    char text[40];
} ShortText;

// The power of ten that the prefix for a size above 0 stands for. It leaves a number below 1000,
// and of at least 1, or 0.001 for m², whose prefix is squared with it.
int prefix_exponent(double size, const char *unit);

// "1.55 µm", "2.4 GHz": an SI prefix, at most `digits` significant digits, no trailing zeros.
ShortText format_quantity(double value, const char *unit, int digits);

// A frequency, or if `optical` its wavelength in vacuum, to three digits.
ShortText format_spectral(double frequency, bool optical);

typedef struct {
    char text[3 * sizeof(ShortText) + 8];
} ListText;

// "1 µm, -2.5 µm, 0 m": two or three lengths in metres.
ListText format_lengths(const double *lengths, int count, int digits);

// "1.8 GiB"
ShortText format_bytes(double bytes);
