#include "media/cpml_profile.h"

#include <complex.h>
#include <math.h>

#include "core/least_squares.h"
#include "core/list.h"

// With x the depth and T a Chebyshev series in 2 x - 1, sigma and kappa - 1 are x^power exp(T), and
// alpha is exp(T). These are the places of the powers and the series among the parameters.
enum { SIGMA_POWER, SIGMA_SERIES, KAPPA_POWER = 6, KAPPA_SERIES, ALPHA_SERIES = 11 };
static const double START[CPML_PARAMETERS] = {
    [SIGMA_POWER] = 3, 2, 0.5, 0.2, [KAPPA_POWER] = 3, 2.5, [ALPHA_SERIES] = -1, -0.5};
// Tikhonov regularisation: the residual for a parameter that is 1 away from its start. It fixes the
// parameters that the waves leave undetermined.
static const double PRIOR_WEIGHT = 0.3;
// A larger stretch would drown the differences in single precision's rounding.
static const double LARGEST_SIGMA = 300, LARGEST_KAPPA = 3000;

enum {
    ITERATIONS = 16,
    MOST_CELLS = 32, // a thicker layer takes the grading of this one
    FULL_CELLS = 16,
    EVANESCENT_SAMPLES = 6,
    MOST_SAMPLES = (CPML_MOST_FREQUENCIES + 1) * (12 + EVANESCENT_SAMPLES)
};
// The reflections that are tolerated, for each kind of wave below.
static const double HEAD_ON = 1e-5, EVANESCENT = 3e-5, NEAR_FIELD = 1e-5, NOISE = 0.1;
// The least share of the near field that counts as static.
static const double LEAST_STATIC_LEVEL = 0.01;
// A wave at or above this level is in the band.
static const double BAND_LEVEL = 0.0099;
// In cells: the least and the usual distance from a source or a scatterer to the layer.
static const double CLEARANCE = 4, NEAR_DISTANCE = 10;
// Wave numbers along the normal, in radians a cell: the largest that count, and the least as a
// share of the medium's own.
static const double LARGEST_NUMBER = 1.5, GRAZING = 0.03;

// One wave, and the inverse of the reflection that is tolerated for it.
typedef struct {
    double omega;
    double complex shift; // exp(i k), from one cell to the next
    double weight;
} FitWave;

typedef struct {
    CpmlProfile profile;
    int cells;
    FitWave samples[MOST_SAMPLES];
    size_t count;
} CpmlFit;

static double chebyshev(const double *coefficients, int count, double u) {
    double before = u, term = 1, sum = 0;
    for (int k = 0; k < count; k++) {
        sum += coefficients[k] * term;
        const double next = 2 * u * term - before;
        before = term;
        term = next;
    }
    return sum;
}

static CpmlStretch stretch_at(const CpmlDemand *demand, const double *p, double depth) {
    const double u = 2 * depth - 1, log_depth = log(depth);
    const double sigma = exp(p[SIGMA_POWER] * log_depth +
                             chebyshev(p + SIGMA_SERIES, KAPPA_POWER - SIGMA_SERIES, u));
    const double kappa = exp(p[KAPPA_POWER] * log_depth +
                             chebyshev(p + KAPPA_SERIES, ALPHA_SERIES - KAPPA_SERIES, u));
    const double alpha = exp(chebyshev(p + ALPHA_SERIES, CPML_PARAMETERS - ALPHA_SERIES, u));
    const double speed = demand->lowest.omega / demand->lowest.least_number; // cells a step
    return (CpmlStretch){1 + fmin(kappa, LARGEST_KAPPA), fmin(sigma * speed, LARGEST_SIGMA),
                         fmin(alpha * demand->lowest.omega, 1)};
}

CpmlStretch cpml_profile_at(const CpmlProfile *profile, double depth) {
    return stretch_at(&profile->demand, profile->parameters, depth);
}

// Without the checks for infinity that make C's own complex arithmetic slow.
static double complex inverse(double complex z) {
    return conj(z) / (creal(z) * creal(z) + cimag(z) * cimag(z));
}

static double complex product(double complex a, double complex b) {
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

// The layer is a ladder network of half cells that ends in a wall. From there inwards, its
// impedance is Z <- s + 1 / (λ s' + 1 / Z), where s' lies half a cell deeper than s, and λ = 2 cos
// k - 2.
static void reflections(const CpmlFit *fit, const double *parameters, double complex *result) {
    CpmlStretch stretches[2 * MOST_CELLS];
    const int halves = 2 * fit->cells - 1;
    for (int h = 0; h < halves; h++) {
        stretches[h] = stretch_at(&fit->profile.demand, parameters, (h + 1.0) / (halves + 1));
    }
    double complex s[2 * MOST_CELLS];
    for (size_t n = 0; n < fit->count; n++) {
        const FitWave *sample = &fit->samples[n];
        if (n == 0 || sample->omega != sample[-1].omega) {
            const double complex backward = 1 - cexp(I * sample->omega); // -iω, as it is stepped
            for (int h = 0; h < halves; h++) {
                s[h] = stretches[h].kappa +
                       stretches[h].sigma * inverse(stretches[h].alpha + backward);
            }
        }
        const double complex back = inverse(sample->shift), lambda = sample->shift + back - 2;
        double complex above = s[halves - 1], below = 1; // Z = above / below
        for (int h = halves - 2; h > 0; h -= 2) {
            below += product(product(lambda, s[h]), above);
            above += product(s[h - 1], below);
            if (h % 16 == 1) {
                below = product(below, inverse(above));
                above = 1;
            }
        }
        const double complex ratio = 1 + lambda + product(below, inverse(above));
        result[n] = product(back - ratio, inverse(ratio - sample->shift));
    }
}

static void residuals(const void *context, const double *parameters, double *result) {
    const CpmlFit *fit = context;
    double complex reflected[MOST_SAMPLES];
    reflections(fit, parameters, reflected);
    for (size_t n = 0; n < fit->count; n++) {
        *result++ = fit->samples[n].weight * creal(reflected[n]);
        *result++ = fit->samples[n].weight * cimag(reflected[n]);
    }
    for (int k = 0; k < CPML_PARAMETERS; k++) {
        *result++ = PRIOR_WEIGHT * (parameters[k] - START[k]);
    }
}

static void add_sample(CpmlFit *fit, double omega, double complex number, double weight) {
    fit->samples[fit->count++] = (FitWave){omega, cexp(I * number), weight};
}

// Waves close to a cut-off cannot be absorbed in any finite layer, so they count for less.
static double away_from_cut_off(double number, double medium_number) {
    return pow(fmin(number / (0.5 * medium_number), 1), 2.5);
}

// A thin layer has no cells to spare for grazing and evanescent waves, unless they are the orders
// of a grating or a guide.
static double spare_share(const CpmlFit *fit) {
    return pow(fmin((double)fit->cells / FULL_CELLS, 1), fit->profile.demand.guided ? 2 : 13);
}

static void add_travelling(CpmlFit *fit, CpmlWaves waves, double level) {
    static const double cosines[] = {0.03, 0.07, 0.15, 0.35, 0.7, 1};
    const double least = fmin(waves.least_number, LARGEST_NUMBER);
    const double most = fmin(waves.most_number, LARGEST_NUMBER);
    for (size_t k = 0; k < COUNT_OF(cosines); k++) {
        const double rarity = cosines[k] < 0.2 ? spare_share(fit) : 1;
        add_sample(fit, waves.omega, cosines[k] * least,
                   level * rarity * away_from_cut_off(cosines[k], 1) / HEAD_ON);
    }
    for (int k = 1; k <= 2 && most > least; k++) {
        add_sample(fit, waves.omega, least * pow(most / least, k / 2.0), level / HEAD_ON);
    }
}

// The orders of a grating or a guide below their cut-off, and the tails of trapped modes.
static void add_evanescent(CpmlFit *fit, CpmlWaves waves, double level) {
    const double first = GRAZING * fmin(waves.least_number, 0.5);
    for (int k = 0; k < EVANESCENT_SAMPLES; k++) {
        const double decay = first * pow(0.7 / first, k / (EVANESCENT_SAMPLES - 1.0));
        add_sample(fit, waves.omega, I * decay,
                   level * spare_share(fit) * away_from_cut_off(decay, waves.least_number) *
                       exp(-2 * CLEARANCE * decay) / EVANESCENT);
    }
}

// The echo of a point source is an integral over the wave number along the normal, whose path of
// steepest descent is k + i decay. The decays that count are about one over the source's distance.
static void add_near_field(CpmlFit *fit, CpmlWaves waves, double level) {
    static const double decays[] = {0.02, 0.06, 0.18, 0.5};
    for (size_t k = 0; k < COUNT_OF(decays); k++) {
        add_sample(fit, waves.omega,
                   __builtin_complex(fmin(waves.least_number, LARGEST_NUMBER), decays[k]),
                   level * fmin(decays[k] * NEAR_DISTANCE, 1) * exp(-2 * CLEARANCE * decays[k]) /
                       NEAR_FIELD);
    }
}

// Rounding errors and the kinks of a table make waves a few cells long, which must leave too.
static void add_noise(CpmlFit *fit) {
    const CpmlWaves lowest = fit->profile.demand.lowest;
    for (int k = 0; k < 4; k++) {
        const double number = ldexp(0.25, k), omega = number * lowest.omega / lowest.least_number;
        add_sample(fit, omega, number, 1 / NOISE);
        add_sample(fit, omega, number / 3, 1 / NOISE);
    }
}

// Near fields follow the charge, whose spectrum is the current's over ω.
static double charge_level(const CpmlDemand *demand, CpmlWaves waves) {
    double peak = 0;
    for (size_t k = 0; k < demand->count; k++) {
        peak = fmax(peak, demand->waves[k].level / demand->waves[k].omega);
    }
    return waves.level / waves.omega / peak;
}

// Results are divided by the source's level, so within the band a weak frequency counts for more
// than its level.
static double importance(double level) {
    return level < BAND_LEVEL ? level : fmin(2 * level, 1);
}

static void add_samples(CpmlFit *fit) {
    const CpmlDemand *demand = &fit->profile.demand;
    for (const CpmlWaves *waves = demand->waves; waves < demand->waves + demand->count; waves++) {
        add_travelling(fit, *waves, importance(waves->level));
        add_evanescent(fit, *waves, importance(waves->level));
        add_near_field(fit, *waves, charge_level(demand, *waves));
    }
    add_noise(fit);
    const CpmlWaves statics = {.omega = 1e-3 * demand->lowest.omega};
    add_near_field(fit, statics, fmax(charge_level(demand, demand->waves[0]), LEAST_STATIC_LEVEL));
}

static int fitted_cells(const CpmlDemand *demand) {
    return demand->cells < MOST_CELLS ? (int)demand->cells : MOST_CELLS;
}

CpmlProfile cpml_profile_fit(const CpmlDemand *demand) {
    CpmlFit fit = {.profile.demand = *demand, .cells = fitted_cells(demand)};
    add_samples(&fit);
    for (int k = 0; k < CPML_PARAMETERS; k++) {
        fit.profile.parameters[k] = START[k];
    }
    double work[LEAST_SQUARES_WORK(2 * MOST_SAMPLES + CPML_PARAMETERS, CPML_PARAMETERS)];
    const LeastSquares problem = {residuals, &fit, 2 * fit.count + CPML_PARAMETERS,
                                  CPML_PARAMETERS};
    least_squares_descend(&problem, ITERATIONS, fit.profile.parameters, work);
    return fit.profile;
}

static double largest_echo(const CpmlFit *fit) {
    double complex reflected[MOST_SAMPLES];
    reflections(fit, fit->profile.parameters, reflected);
    double echo = 0;
    for (size_t n = 0; n < fit->count; n++) {
        echo = fmax(echo, fit->samples[n].weight * cabs(reflected[n]));
    }
    return echo;
}

double cpml_profile_echo(const CpmlProfile *profile) {
    const CpmlDemand *demand = &profile->demand;
    CpmlFit fit = {.profile = *profile, .cells = fitted_cells(demand)};
    for (const CpmlWaves *waves = demand->waves; waves < demand->waves + demand->count; waves++) {
        add_sample(&fit, waves->omega, fmin(waves->least_number, LARGEST_NUMBER), waves->level);
        add_sample(&fit, waves->omega, fmin(waves->most_number, LARGEST_NUMBER), waves->level);
    }
    return largest_echo(&fit);
}

double cpml_profile_tail_echo(const CpmlProfile *profile, double omega) {
    const CpmlWaves lowest = profile->demand.lowest;
    CpmlFit fit = {.profile = *profile, .cells = fitted_cells(&profile->demand)};
    for (int k = -2; k <= 0; k++) {
        add_sample(&fit, omega, I * ldexp(lowest.least_number * omega / lowest.omega, k), 1);
    }
    return largest_echo(&fit);
}
