#include "media/fit_target.h"

#include <math.h>

#include "media/material.h"

// The weights for allowed errors of 1. A sample without loss gives its Im ε none.
static FitWeights relative_weights(FitTarget target, size_t k) {
    const FitSample *sample = &target.samples[k];
    const double loss = cimag(sample->epsilon);
    FitWeights weights = {.real = 1 / fmax(cabs(sample->epsilon), 1),
                          .imaginary = loss > 0 ? 1 / loss : 0};
    if (k + 1 < target.count) {
        const FitSample *next = sample + 1;
        const double lever =
            (next->frequency + sample->frequency) / (2 * (next->frequency - sample->frequency));
        const double size = fmax(cabs(sample->epsilon + next->epsilon), 2) +
                            lever * fabs(creal(next->epsilon - sample->epsilon));
        weights.own = (0.5 - lever) / size;
        weights.next = (0.5 + lever) / size;
    }
    return weights;
}

static FitError allowed_at(FitTarget target, size_t k) {
    FitError allowed = target.samples[k].allowed;
    if (k + 1 < target.count) {
        allowed.group = fmax(allowed.group, target.samples[k + 1].allowed.group);
    }
    return allowed;
}

FitWeights fit_weights(FitTarget target, size_t sample) {
    const FitWeights relative = relative_weights(target, sample);
    const FitError allowed = allowed_at(target, sample);
    const double real = relative.real / allowed.epsilon;
    return (FitWeights){real, fmax(real, relative.imaginary / allowed.loss),
                        relative.own / allowed.group, relative.next / allowed.group};
}

static double complex difference_at(const FitSample *sample, const Material *material) {
    return material_epsilon(material, sample->frequency) - sample->epsilon;
}

static FitError error_at(FitTarget target, size_t k, const Material *material) {
    const FitWeights weights = relative_weights(target, k);
    const double complex own = difference_at(&target.samples[k], material);
    const double next =
        k + 1 < target.count ? creal(difference_at(&target.samples[k + 1], material)) : 0;
    return (FitError){weights.real * cabs(own), weights.imaginary * fabs(cimag(own)),
                      fabs(weights.own * creal(own) + weights.next * next)};
}

FitError fit_error(FitTarget target, const Material *material) {
    FitError most = {0};
    for (size_t k = 0; k < target.count; k++) {
        const FitError error = error_at(target, k, material);
        const bool travels = cimag(target.samples[k].epsilon) < creal(target.samples[k].epsilon);
        most = (FitError){fmax(most.epsilon, error.epsilon), fmax(most.loss, error.loss),
                          fmax(most.group, travels ? error.group : 0)};
    }
    return most;
}

double fit_excess(FitTarget target, const Material *material) {
    double most = 0;
    for (size_t k = 0; k < target.count; k++) {
        const FitError error = error_at(target, k, material), allowed = allowed_at(target, k);
        if (!isfinite(error.epsilon)) {
            return INFINITY;
        }
        most = fmax(fmax(most, error.epsilon / allowed.epsilon),
                    fmax(error.loss / allowed.loss, error.group / allowed.group));
    }
    return most;
}
