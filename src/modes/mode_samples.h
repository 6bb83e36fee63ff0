// Products and combinations of the vector solver's modes.
#pragma once

#include "modes/vector_operator.h"

// Σ area E·g, with no conjugate. It is 0 for two modes of one frequency, even where there is loss.
double complex samples_product(const CrossSection *section, const ModeSample *a,
                               const ModeSample *b);
// Σ area conj(E)·E across the guide.
double complex samples_overlap(const CrossSection *section, const ModeSample *a,
                               const ModeSample *b);
double sample_te_fraction(const CrossSection *section, const ModeSample *sample);

// What makes Σ area |E|² = 1 and Σ area E·E positive, and the first lobe of the main E positive.
double complex sample_normaliser(const CrossSection *section, const ModeSample *sample);

// Modes whose K differ by less than this share count as degenerate.
static const double DEGENERATE = 4e-5;

// Combines degenerate modes into orthogonal ones that do not depend on rounding: TE before TM in a
// metal guide, then by falling te_fraction, and then even before odd. Column m of `weights` gives
// mode m. False if that fails.
bool samples_separate(const CrossSection *section, const ModeSample *samples, size_t count,
                      double complex *weights);
