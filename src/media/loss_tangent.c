#include "media/loss_tangent.h"

#include <math.h>

#include "core/constants.h"
#include "core/least_squares.h"
#include "media/material.h"

// Sample 0 is the exact frequency.
enum { SAMPLES = 34, PLACINGS = 9 };
static const double EXACT_WEIGHT = 30;
// Of ε at infinite frequency, as a share of 1 or of Re ε if that is less. It sets the time step.
static const double LEAST_INSTANT_SHARE = 0.9;

typedef struct {
    double frequency[SAMPLES];
    double real[SAMPLES]; // Re ε of the law
    double tangent;
} Law;

static Law sample_law(LossTangent stated, Band band) {
    Law law = {.frequency = {fmin(fmax(stated.at, band.low), band.high)},
               .tangent = stated.tangent};
    for (int k = 1; k < SAMPLES; k++) {
        law.frequency[k] = band.low * pow(band.high / band.low, (k - 1.0) / (SAMPLES - 2));
    }
    for (int k = 0; k < SAMPLES; k++) {
        law.real[k] =
            stated.epsilon * pow(law.frequency[k] / stated.at, -2 / PI * atan(stated.tangent));
    }
    return law;
}

static double complex epsilon_of(const LossTangentFit *fit, double frequency) {
    const Material material = {.epsilon = fit->epsilon,
                               .conductivity = fit->conductivity,
                               .responses = fit->terms,
                               .response_count = fit->term_count};
    return material_epsilon(&material, frequency);
}

// Column 0 is the conduction, as its Im ε at the exact frequency, and the others are the terms.
static void find_strengths(const Law *law, LossTangentFit *fit) {
    double a[(MOST_RELAXATIONS + 1) * SAMPLES], b[SAMPLES], residuals[SAMPLES];
    for (size_t k = 0; k < SAMPLES; k++) {
        b[k] = k == 0 ? EXACT_WEIGHT : 1;
        const double weight = b[k] / law->real[k];
        a[k] = weight * law->frequency[0] / law->frequency[k];
        for (size_t n = 0; n < fit->term_count; n++) {
            const double turn = 2 * PI * law->frequency[k] * fit->terms[n].tau;
            a[(n + 1) * SAMPLES + k] = weight * turn / (1 + turn * turn);
        }
    }
    double x[MOST_RELAXATIONS + 1];
    least_squares_nonnegative((LinearProblem){a, b, SAMPLES, fit->term_count + 1}, x, residuals);
    const double scale = law->tangent * EXACT_WEIGHT / (EXACT_WEIGHT + residuals[0]);
    fit->conductivity = scale * x[0] * 2 * PI * law->frequency[0] * VACUUM_PERMITTIVITY;
    size_t kept = 0;
    for (size_t n = 0; n < fit->term_count; n++) {
        fit->terms[kept] =
            (Response){RESPONSE_DEBYE, .delta = scale * x[n + 1], .tau = fit->terms[n].tau};
        kept += x[n + 1] > 0;
    }
    fit->term_count = kept;
}

// The terms relax at even steps of log f, from above the band's low end up to `top`.
static LossTangentFit fit_with(const Law *law, size_t count, double top) {
    const double low = law->frequency[1];
    LossTangentFit fit = {.term_count = count};
    for (size_t n = 0; n < count; n++) {
        fit.terms[n].tau = 1 / (2 * PI * low * pow(top / low, (double)(n + 1) / (double)count));
    }
    find_strengths(law, &fit);
    fit.epsilon = law->real[0] - creal(epsilon_of(&fit, law->frequency[0]));
    for (int k = 0; k < SAMPLES; k++) {
        const double complex epsilon = epsilon_of(&fit, law->frequency[k]);
        fit.error = fmax(fit.error, fabs(cimag(epsilon) / creal(epsilon) / law->tangent - 1));
    }
    return fit;
}

LossTangentFit loss_tangent_fit(LossTangent stated, Band band, double tolerance) {
    const Law law = sample_law(stated, band);
    const double least = LEAST_INSTANT_SHARE * fmin(law.real[0], 1);
    LossTangentFit best = fit_with(&law, 0, band.high);
    for (size_t count = 1; count <= MOST_RELAXATIONS && best.error > tolerance; count++) {
        for (int k = 0; k < PLACINGS; k++) {
            const LossTangentFit fit = fit_with(&law, count, band.high * pow(2, (k - 1) / 4.0));
            best = fit.epsilon >= least && fit.error < best.error ? fit : best;
        }
    }
    return best;
}
