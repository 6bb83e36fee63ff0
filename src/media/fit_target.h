// Samples of ε(f) that a material is to be fitted to, and how far a material is from them.
#pragma once

#include <complex.h>

#include "scenario/scenario.h"

// Each is a share of the true value.
typedef struct {
    double epsilon; // of |ε|, or of 1 where that is more
    double loss;    // of Im ε
    double group;   // of the group index, which goes as Re(2ε + f dε/df) / n
} FitError;

typedef struct {
    double frequency; // Hz
    double complex epsilon;
    FitError allowed; // above 0, and infinite for what does not matter
} FitSample;

// The frequencies rise. The group index is judged between each sample and the next.
typedef struct {
    const FitSample *samples;
    size_t count;
} FitTarget;

// A sample has three residuals, which are linear in the error δ of ε: real Re δ, imaginary Im δ,
// and own Re δ + next Re δ', with δ' that of the next sample. Each is 1 at the allowed error.
typedef struct {
    double real, imaginary, own, next;
} FitWeights;

FitWeights fit_weights(FitTarget target, size_t sample);

// The largest errors over the samples. A metal has no group index.
FitError fit_error(FitTarget target, const Material *material);
// The largest ratio of an error to the allowed one.
double fit_excess(FitTarget target, const Material *material);
