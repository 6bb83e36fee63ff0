#include "core/energy_sum.h"

enum { LAST_DIGIT = ENERGY_DIGITS - 1, DIGITS_A_TERM = 3 };

void energy_sum_add(EnergySum *sum, double value) {
    const EnergyTerm term = energy_term(value);
    const int first = term.place > 0 ? term.place / DIGIT_BITS : 0;
    for (int k = first; k < first + DIGITS_A_TERM && k < ENERGY_DIGITS; k++) {
        sum->digits[k] += energy_term_digit(term, k);
    }
}

// Equal sums then have equal digits.
static EnergySum carried(EnergySum sum) {
    for (int k = 0; k < LAST_DIGIT; k++) {
        sum.digits[k + 1] += sum.digits[k] >> DIGIT_BITS;
        sum.digits[k] &= UINT32_MAX;
    }
    return sum;
}

void energy_sum_merge(EnergySum *sum, const EnergySum *other) {
    const EnergySum added = carried(*other);
    for (int k = 0; k < ENERGY_DIGITS; k++) {
        sum->digits[k] += added.digits[k];
    }
}

double energy_sum_value(const EnergySum *sum) {
    const EnergySum whole = carried(*sum);
    double value = 0;
    for (int k = 0; k < LAST_DIGIT; k++) {
        value += ldexp((double)whole.digits[k], DIGIT_BITS * k + LOWEST_BIT);
    }
    return whole.digits[LAST_DIGIT] > 0 ? INFINITY : value;
}
