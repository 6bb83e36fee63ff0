// The energy as an exact sum in fixed point (a Kulisch accumulator). It depends on no order, so all
// devices, threads and parts give the same bits.
//
// Each row of a box is cut into groups of ENERGY_GROUP cells, from its first cell on. The upper
// half of a group's energies is added to the lower until one is left, and that goes into the sum.
#pragma once

#include <stdint.h>
#include <string.h>

#include "core/real.h"

// Digit k counts in units of 2^(DIGIT_BITS k + LOWEST_BIT), and has room for 2^32 terms. The last
// one counts the terms that are too large for the others, or not finite.
enum { ENERGY_GROUP = 16, ENERGY_DIGITS = 16, DIGIT_BITS = 32, LOWEST_BIT = -288 };

// It starts zeroed.
typedef struct {
    uint64_t digits[ENERGY_DIGITS];
} EnergySum;

// mantissa 2^(place + LOWEST_BIT)
typedef struct {
    uint64_t mantissa;
    int place;
} EnergyTerm;

// For a value that is not negative.
SHARED_INLINE EnergyTerm energy_term(double value) {
    enum { FRACTION_BITS = DBL_MANT_DIG - 1, BIAS = DBL_MAX_EXP - 1 + FRACTION_BITS };
    const int overflow_place = DIGIT_BITS * (ENERGY_DIGITS - 1);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t one = (uint64_t)1 << FRACTION_BITS;
    const int place = (int)(bits << 1 >> DBL_MANT_DIG) - BIAS - LOWEST_BIT;
    const EnergyTerm term = {one | (bits & (one - 1)), place}, overflow = {1, overflow_place};
    return place + DBL_MANT_DIG > overflow_place ? overflow : term;
}

SHARED_INLINE uint32_t energy_term_digit(EnergyTerm term, int digit) {
    const int shift = DIGIT_BITS * digit - term.place;
    return shift <= -DIGIT_BITS || shift >= DBL_MANT_DIG
               ? 0
               : (uint32_t)(shift < 0 ? term.mantissa << -shift : term.mantissa >> shift);
}

void energy_sum_add(EnergySum *sum, double value);
void energy_sum_merge(EnergySum *sum, const EnergySum *other);
// INFINITY if a term was too large, or not finite.
double energy_sum_value(const EnergySum *sum);
