#include "scenario/index_formula.h"

#include <math.h>

enum { SELLMEIER = 1, SELLMEIER_2, POLYNOMIAL, GENERAL, CAUCHY, GASES, HERZBERGER, RETRO, EXOTIC };

// A term that is left out must not divide by 0.
static double term(double numerator, double denominator) {
    return numerator == 0 ? 0 : numerator / denominator;
}

// Over the pairs of coefficients from c[first] on.
static double sum_of_pairs(const IndexFormula *formula, int first, double wavelength) {
    const double square = wavelength * wavelength;
    double sum = 0;
    for (int k = first; k + 1 < FORMULA_COEFFICIENTS; k += 2) {
        const double a = formula->c[k], b = formula->c[k + 1];
        sum += formula->number == SELLMEIER     ? term(a * square, square - b * b)
               : formula->number == SELLMEIER_2 ? term(a * square, square - b)
               : formula->number == GASES       ? term(a, b - 1 / square)
                                                : a * pow(wavelength, b);
    }
    return sum;
}

double formula_index(const IndexFormula *formula, double wavelength) {
    const double *c = formula->c, square = wavelength * wavelength;
    switch (formula->number) {
    case SELLMEIER:
    case SELLMEIER_2:
        return sqrt(1 + c[0] + sum_of_pairs(formula, 1, wavelength));
    case POLYNOMIAL:
        return sqrt(c[0] + sum_of_pairs(formula, 1, wavelength));
    case GENERAL:
        return sqrt(c[0] + term(c[1] * pow(wavelength, c[2]), square - pow(c[3], c[4])) +
                    term(c[5] * pow(wavelength, c[6]), square - pow(c[7], c[8])) +
                    sum_of_pairs(formula, 9, wavelength));
    case CAUCHY:
        return c[0] + sum_of_pairs(formula, 1, wavelength);
    case GASES:
        return 1 + c[0] + sum_of_pairs(formula, 1, wavelength);
    case HERZBERGER: {
        const double pole = 1 / (square - 0.028);
        return c[0] + pole * (c[1] + pole * c[2]) +
               square * (c[3] + square * (c[4] + square * c[5]));
    }
    case RETRO: {
        const double ratio = c[0] + term(c[1] * square, square - c[2]) + c[3] * square;
        return sqrt((1 + 2 * ratio) / (1 - ratio));
    }
    default: {
        const double offset = wavelength - c[4];
        return sqrt(c[0] + term(c[1], square - c[2]) + term(c[3] * offset, offset * offset + c[5]));
    }
    }
}
