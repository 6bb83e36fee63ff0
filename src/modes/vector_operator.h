// The grid's own equations for a field that varies as exp(iβn) along a 3-D guide. With k = Ω L / c,
// κ what the differences make of β L, K = κ², and D = ε E across the guide as the unknowns:
//
//   φ = iκ E_along = -(div D) / ε        c = (∂u Ev - ∂v Eu) / μ
//   g = k κ Z0 H   = k² D + (-∂v c, ∂u c)
//   g - (grad φ) / μ = K E / μ
//
// At a coupled site, E and φ take the fluxes of its neighbours too, and the flux that passes
// between two materials is one more unknown. All of that is linear in K, so the problem is A x = K
// B x.
#pragma once

#include "core/sparse.h"
#include "modes/cross_section.h"

// One mode's E, φ, g and c, in the order of GuideField. Unlike H, these are smooth through a
// cut-off.
typedef struct {
    double complex eigenvalue, slope; // K, and its derivative by the frequency
    double tail;
    double complex *fields; // guide_size of each; NULL for no mode
} ModeSample;

typedef struct {
    const CrossSection *section;
    double frequency, wave_number;
    double complex *inverse[GUIDE_FIELDS]; // 1/ε or 1/μ at each site
} VectorOperator;

// False if memory ran out.
bool operator_create(const CrossSection *section, double frequency, Pool *pool, VectorOperator *op);
// Fills A - shift B, and B. Their `failed` tells whether memory ran out.
void operator_assemble(const VectorOperator *op, double shift, SparseMatrix *shifted,
                       SparseMatrix *b);
// Writes the fields of some samples, each from its x. False if memory ran out.
bool operator_fields(const VectorOperator *op, double complex *const *vectors, ModeSample *samples,
                     size_t count);
// Writes the solution of yᵀ A = K yᵀ B that reciprocity gives, but for the exchanged fluxes.
void operator_left_vector(const VectorOperator *op, const ModeSample *sample, double complex *y);

// Gives the mode, which has room for them, the fields of a sample.
void sample_to_mode(const Guide *guide, const ModeSample *sample, double frequency, Mode *mode);
