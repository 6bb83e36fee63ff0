// The dispersion formulas of the refractiveindex.info database, by their numbers there.
#pragma once

enum { INDEX_FORMULAS = 9, FORMULA_COEFFICIENTS = 21 };

typedef struct {
    int number;                     // from 1
    double c[FORMULA_COEFFICIENTS]; // C1 is c[0]; those that are not given are 0
} IndexFormula;

// The refractive index at a wavelength in µm. It is not finite where the formula has no real value.
double formula_index(const IndexFormula *formula, double wavelength);
