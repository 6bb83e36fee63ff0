#include "sources/adjoint_source.h"

#include "core/constants.h"
#include "core/linear.h"
#include "scenario/limits.h"
#include "sources/currents.h"

// Of a frequency's weights: the share that the patterns may leave out, and that the pulses may
// miss.
static const double PATTERN_ERROR = 2e-4, PULSE_ERROR = 5e-4;
// Tikhonov's, against a carrier's own response of 1.
static const double REGULARISATION = 1e-7;
// A short pulse meets close frequencies only by being much stronger beside them. Its energy may be
// this much, plus the number of frequencies, in units of one carrier's.
static const double MOST_ENERGY = 100;
static const double LENGTHENING = 1.2;
// In deviations: half a pulse's length, and how far its spectrum reaches past its carriers.
static const double HALF_DURATION = 6, SPECTRAL_REACH = 6;
enum { MOST_LENGTHENINGS = 60 };

static double complex inner_product(const double complex *a, const double complex *b,
                                    size_t count) {
    double complex sum = 0;
    for (size_t n = 0; n < count; n++) {
        sum += conj(a[n]) * b[n];
    }
    return sum;
}

static double norm_of(const double complex *values, size_t count) {
    return sqrt(creal(inner_product(values, values, count)));
}

// Gives each frequency's weights the norm 1, and the phase that is nearest to the last one's. The
// pulses then need to follow only the change of their shape.
static void normalise(const AdjointWeights *weights, double complex *factors) {
    const size_t count = weights->site_count;
    for (size_t k = 0; k < weights->frequencies.count; k++) {
        double complex *own = weights->weights + k * count;
        const double phase = k > 0 ? carg(inner_product(own - count, own, count)) : 0;
        factors[k] = norm_of(own, count) * cexp(I * phase);
        const double complex inverse = 1 / factors[k];
        for (size_t n = 0; n < count; n++) {
            own[n] *= inverse;
        }
    }
}

// Takes a pattern out of each frequency's weights. Returns the frequency with the most left.
static size_t deflate(const AdjointWeights *weights, const double complex *pattern,
                      double complex *shares, double *norms) {
    const size_t count = weights->site_count;
    size_t largest = 0;
    for (size_t k = 0; k < weights->frequencies.count; k++) {
        double complex *own = weights->weights + k * count;
        shares[k] = inner_product(pattern, own, count);
        for (size_t n = 0; n < count; n++) {
            own[n] -= shares[k] * pattern[n];
        }
        norms[k] = norm_of(own, count);
        largest = norms[k] > norms[largest] ? k : largest;
    }
    return largest;
}

// Gram-Schmidt with pivoting. `shares` is [pattern][carrier], and 0 past the positive frequencies.
static bool find_patterns(const AdjointWeights *weights, double complex *shares, Pool *pool,
                          AdjointSource *source) {
    const size_t count = weights->site_count, frequencies = weights->frequencies.count;
    double *norms = pool_allocate(pool, frequencies, sizeof *norms);
    LIST(double complex) patterns = {0};
    size_t next = frequencies / 2;
    for (double norm = 1; norms && norm > PATTERN_ERROR && source->pattern_count < frequencies;
         norm = norms[next]) {
        if (!LIST_RESERVE(&patterns, count)) {
            LIST_FREE(&patterns);
            return false;
        }
        double complex *pattern = patterns.items + patterns.count;
        for (size_t n = 0; n < count; n++) {
            pattern[n] = weights->weights[next * count + n] / norm;
        }
        patterns.count += count;
        next = deflate(weights, pattern, shares + source->pattern_count++ * (2 * frequencies + 1),
                       norms);
    }
    source->patterns = pool_adopt(pool, patterns.items);
    return !pool->failed;
}

static size_t carrier_count(const AdjointSource *source) {
    return 2 * source->frequencies.count + 1;
}

static double carrier(const AdjointSource *source, size_t m) {
    const Numbers own = source->frequencies;
    return m < own.count ? own.values[m] : m < 2 * own.count ? -own.values[m - own.count] : 0;
}

// The spectrum of one carrier's pulse at another carrier.
static double response(const AdjointSource *source, size_t a, size_t b) {
    const double offset = (carrier(source, a) - carrier(source, b)) / source->spread;
    return offset * offset < 100 ? exp(-offset * offset / 2) : 0;
}

// Whether pulses of the source's spread meet the shares. `gram` is scratch.
static bool fit_pulses(const AdjointSource *source, const double complex *shares,
                       double complex *gram, double complex *amplitudes) {
    const size_t size = carrier_count(source), count = size * source->pattern_count;
    for (size_t n = 0; n < size * size; n++) {
        gram[n] = response(source, n / size, n % size) + (n / size == n % size) * REGULARISATION;
    }
    memcpy(amplitudes, shares, count * sizeof *shares);
    if (!linear_solve((Matrix){gram, size, size},
                      (Matrix){amplitudes, size, source->pattern_count})) {
        return false;
    }
    double error = 0;
    for (size_t n = 0; n < count; n++) {
        error = fmax(error, REGULARISATION * cabs(amplitudes[n]));
    }
    return error <= PULSE_ERROR && creal(inner_product(amplitudes, shares, count)) <=
                                       MOST_ENERGY + (double)source->frequencies.count;
}

// In seconds.
static double middle_time(const AdjointSource *source) {
    return HALF_DURATION / (2 * PI * source->spread);
}

bool adjoint_source_fit(const AdjointWeights *weights, double spread, double dt, Pool *pool,
                        AdjointSource *source) {
    *source = (AdjointSource){weights->frequencies, weights->sites, weights->site_count,
                              .spread = spread, dt};
    const size_t size = carrier_count(source), frequencies = weights->frequencies.count;
    double complex *factors = pool_allocate(pool, frequencies, sizeof *factors);
    double complex *shares = pool_allocate(pool, frequencies * size, sizeof *shares);
    double complex *amplitudes = pool_allocate(pool, frequencies * size, sizeof *amplitudes);
    double complex *gram = pool_allocate(pool, size * size, sizeof *gram);
    if (pool->failed) {
        return false;
    }
    normalise(weights, factors);
    if (!find_patterns(weights, shares, pool, source)) {
        return false;
    }
    for (int tries = 0; !fit_pulses(source, shares, gram, amplitudes); tries++) {
        source->spread /= LENGTHENING;
        if (tries == MOST_LENGTHENINGS) {
            return false; // any frequencies that count as distinct are met before, so LAPACK failed
        }
    }
    // The steps sum a Gaussian of height 1 to 1 / (√(2π) spread dt), and the real part keeps half.
    for (size_t k = 0; k < frequencies; k++) {
        factors[k] *= 2 * sqrt(2 * PI) * source->spread * dt *
                      cexp(-I * 2 * PI * carrier(source, k) * middle_time(source));
    }
    source->amplitudes = amplitudes;
    source->factors = factors;
    return true;
}

Excitations adjoint_source_excitations(const AdjointSource *source, Pool *pool) {
    static const Waveform gaussian = {.kind = WAVEFORM_GAUSSIAN};
    const Band band = {carrier(source, 0), carrier(source, source->frequencies.count - 1)};
    const Lobe lobe = {(band.low + band.high) / 2,
                       fmax(source->spread, (band.high - band.low) / 4)};
    Excitation own = {&gaussian,
                      band,
                      lobe.carrier,
                      .highest = band.high + SPECTRAL_REACH * source->spread,
                      .end = 2 * middle_time(source),
                      .gaussian = gaussian_of_lobe(lobe)};
    own.peak = cabs(excitation_spectrum(&own, lobe.carrier));
    return (Excitations){
        pool_copy(pool, &own, 1, sizeof own), 1, band, lobe.carrier, own.highest, .end = own.end};
}

// Adds to the real and the imaginary part of each pattern's pulse, which lie EXCITATION_SIGNALS
// apart.
static void pulses_at(const AdjointSource *source, double time, Real *signals) {
    const double turn = 2 * PI * (time - middle_time(source)), x = turn * source->spread;
    const size_t count = source->frequencies.count;
    double complex phases[LIMIT_GRADIENT_FREQUENCIES];
    const bool is_on = fabs(x) < HALF_DURATION;
    for (size_t k = 0; k < count && is_on; k++) {
        phases[k] = cexp(-I * turn * carrier(source, k));
    }
    for (size_t p = 0; p < source->pattern_count; p++, signals += EXCITATION_SIGNALS) {
        const double complex *amplitudes = source->amplitudes + p * carrier_count(source);
        double complex sum = is_on ? amplitudes[2 * count] : 0;
        for (size_t k = 0; k < count && is_on; k++) {
            sum += amplitudes[k] * phases[k] + amplitudes[count + k] * conj(phases[k]);
        }
        sum *= is_on ? exp(-x * x / 2) : 0;
        signals[0] = (Real)creal(sum);
        signals[1] = (Real)cimag(sum);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): other generators change their state
static void fill(const SignalGenerator *generator, int64_t step, double *state, Real *signals) {
    (void)state;
    const AdjointSource *source = generator->data;
    pulses_at(source, (double)step * source->dt, signals + SIGNAL_H_REAL);
    pulses_at(source, ((double)step + 0.5) * source->dt, signals + SIGNAL_E_REAL);
}

void adjoint_source_build(const AdjointSource *source, const Media *media, Pool *pool,
                          Sources *sources, Problem *problem) {
    Currents currents = {media, scaling_of(media->scenario, media->grid), .pool = pool};
    currents_add_generator(
        &currents, (SignalGenerator){fill, source,
                                     .signal_count = EXCITATION_SIGNALS * source->pattern_count});
    for (size_t n = 0; n < source->pattern_count * source->site_count && !pool->failed; n++) {
        const Site site = source->sites[n % source->site_count];
        const uint32_t signal =
            (uint32_t)(n / source->site_count * EXCITATION_SIGNALS +
                       (slot_phase(site.slot) == PHASE_E ? SIGNAL_E_REAL : SIGNAL_H_REAL));
        currents_inject(&currents, (Injection){site, signal, creal(source->patterns[n])});
        currents_inject(&currents, (Injection){site, signal + 1, -cimag(source->patterns[n])});
    }
    sources->items = pool_copy(pool, &(SourceInfo){.generator_end = 1}, 1, sizeof(SourceInfo));
    currents_finish(&currents, problem, &sources->scaling, &sources->signals);
}
