// Fits a given set of terms to samples of ε(f), by variable projection (Golub and Pereyra, SIAM J.
// Numer. Anal. 10, 413, 1973): ε is linear in the terms' strengths, so only the poles' positions
// are searched for. No strength is negative, so every fit is passive.
#pragma once

#include "core/pool.h"
#include "media/fit_target.h"

enum { FIT_MOST_TERMS = 8 };

// A fit is stable if its material_nyquist_epsilon at `dt` is at least `least_epsilon`.
typedef struct {
    double dt; // s
    double least_epsilon;
    double shortest_tau; // s: of a Debye term
    double most_q;       // of a pole among the samples
    double
        slowest_held; // Hz: slower poles are left out of that condition, and may shorten the step
    int most_terms;
    bool any_poles; // a dielectric too may have a Drude term, and poles below the samples
} FitLimits;

typedef struct {
    double epsilon, conductivity;
    Response terms[FIT_MOST_TERMS];
    size_t term_count;
    bool may_conduct;
    double misfit; // the sum of the squared residuals
} Fit;

// It points into the fit.
Material fit_material(const Fit *fit);

typedef struct {
    FitTarget target;
    FitLimits limits;
    bool lossy; // if not, no term is damped
    bool metal; // Re ε < 0 at one of the samples with the least allowed error
    FitWeights *weights;
    double *emphasis; // on each residual
    double *columns, *residuals, *work;
} TermFitter;

// Check the pool's `failed`.
TermFitter term_fitter(FitTarget target, FitLimits limits, Pool *pool);

// Moves the poles within the limits, and finds the best strengths for them.
void fit_strengths(const TermFitter *fitter, Fit *fit);
// Moves the poles downhill in `misfit`.
void fit_positions(const TermFitter *fitter, Fit *fit);
// Lowers fit_excess in place of `misfit`, and rounds the fit so that machines agree on it. Terms
// without strength are left out. Returns the excess.
double fit_finish(const TermFitter *fitter, Fit *fit);
// The rounding alone.
Fit fit_rounded(const TermFitter *fitter, Fit fit);
