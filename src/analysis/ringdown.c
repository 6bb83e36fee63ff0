// A band of the record is shifted to zero frequency, filtered, decimated and fitted. The filter has
// a finite length, so a sum of exponentials comes out as such a sum, with the same frequencies and
// widths.
//
// One fit takes few samples. A long record is therefore read at several scales: its start in one
// band, for what dies quickly, and ever more of it in ever narrower bands, for what rings on.
#include "analysis/ringdown.h"

#include <math.h>

#include "analysis/pencil.h"
#include "core/constants.h"

enum { LEAST_VALUES = 24, FIT_SAMPLES = 300, SCALE_FACTOR = 4, MOST_BANDS = 16 };

// A Kaiser window of this shape stops 110 dB; its length is KAISER_LENGTH over the transition
// width.
static const double KAISER_SHAPE = 11.2;
static const double KAISER_LENGTH = 7.1;

static const double LEAST_Q = 5;
// Of the strongest resonance's amplitude, and of the noise.
static const double LEAST_SHARE = 1e-4;
static const double LEAST_OVER_NOISE = 10;
// Two fits of a true resonance agree to this share of its width, or of the record's resolution.
static const double AGREEMENT = 0.05;
// In nepers over the record: less decay is lost in rounding, and more means that a term has died.
static const double LEAST_DECAY = 3e-5;
static const double FULL_DECAY = 2;

typedef struct {
    Band band;
    double center;   // Hz
    size_t interval; // values of the record per sample
    size_t length;
    double complex *taps; // the low-pass filter times exp(+iωt) of the centre
} BandFilter;

static double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-17 * sum; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

// The filter takes at most a quarter of the record. Nothing that it passes aliases.
static BandFilter filter_design(Ringdown record, Band band, Pool *pool) {
    const double half = (band.high - band.low) / 2;
    const double transition = fmax(half, 4 * KAISER_LENGTH / ((double)record.count * record.dt));
    BandFilter filter = {
        .band = band,
        .center = band.low + half,
        .interval = (size_t)fmax(1 / (2 * (half + transition) * record.dt), 1),
    };
    filter.length =
        filter.interval > 1 ? (size_t)(KAISER_LENGTH / (transition * record.dt)) | 1 : 1;
    filter.taps = pool_allocate(pool, filter.length, sizeof *filter.taps);
    const double cutoff = 2 * (half + transition / 2) * record.dt;
    const double middle = (double)(filter.length - 1) / 2;
    for (size_t n = 0; n < filter.length && filter.taps != NULL; n++) {
        const double offset = (double)n - middle;
        const double place = offset / (middle + 1);
        const double sinc = offset == 0 ? cutoff : sin(PI * cutoff * offset) / (PI * offset);
        const double window = bessel_i0(KAISER_SHAPE * sqrt(1 - place * place));
        filter.taps[n] = sinc * window / bessel_i0(KAISER_SHAPE) *
                         cexp(2 * PI * I * filter.center * record.dt * (double)n);
    }
    return filter;
}

static void filter_apply(const BandFilter *filter, Ringdown record, double complex *samples,
                         size_t count) {
    for (size_t s = 0; s < count; s++) {
        const size_t first = s * filter->interval;
        double complex sum = 0;
        for (size_t n = 0; n < filter->length; n++) {
            sum += filter->taps[n] * record.values[first + n];
        }
        samples[s] = sum * cexp(2 * PI * I * filter->center * record.dt * (double)first);
    }
}

// frequency - i width, in Hz, of the record's term exp(-2πi (frequency - i width) t).
static double complex complex_frequency(const BandFilter *filter, double dt, Exponential term) {
    return filter->center + I * clog(term.ratio) / (2 * PI * (double)filter->interval * dt);
}

static double filter_gain(const BandFilter *filter, double dt, double complex frequency) {
    const double complex turn = cexp(-2 * PI * I * frequency * dt);
    double complex sum = 0;
    for (size_t n = filter->length; n-- > 0;) {
        sum = sum * turn + filter->taps[n];
    }
    return cabs(sum);
}

typedef struct {
    Resonance resonance;
    bool confirmed; // by a second fit
    bool lasting;   // it has not died by the end of the samples
} Candidate;

typedef LIST(Candidate) Candidates;

static Candidate judge(const BandFilter *filter, Ringdown record, Exponential term,
                       Exponentials check) {
    const double complex frequency = complex_frequency(filter, record.dt, term);
    double error = INFINITY;
    for (size_t t = 0; t < check.count; t++) {
        error = fmin(error, cabs(complex_frequency(filter, record.dt, check.items[t]) - frequency));
    }
    const double resolution = 1 / (2 * PI * (double)record.count * record.dt);
    const double width = -cimag(frequency);
    const double tolerance = AGREEMENT * fmax(width, resolution);
    const bool decays = width > fmax(3 * error, LEAST_DECAY * resolution);
    return (Candidate){
        .resonance = {.frequency = creal(frequency),
                      .width = decays ? width : 0,
                      .amplitude =
                          2 * cabs(term.amplitude) / filter_gain(filter, record.dt, frequency),
                      .error = error},
        .confirmed = error < tolerance && width > -tolerance,
        .lasting = fabs(width) < FULL_DECAY * resolution,
    };
}

// Whether a term is strong and sharp enough to be a resonance, and lies in the filter's band.
static bool worth_judging(const BandFilter *filter, Ringdown record, Exponential term) {
    const double complex frequency = complex_frequency(filter, record.dt, term);
    const double overlap = 0.01 * (filter->band.high - filter->band.low);
    return creal(frequency) >= filter->band.low - overlap &&
           creal(frequency) <= filter->band.high + overlap &&
           creal(frequency) > 2 * LEAST_Q * fabs(cimag(frequency)) &&
           cabs(term.amplitude) > LEAST_OVER_NOISE * record.noise;
}

// A second fit leaves out some samples at each end. True resonances come out the same in both, and
// spurious terms do not. False if a fit failed.
static bool search_band(Ringdown record, Band band, bool last_scale, Candidates *candidates,
                        Pool *pool) {
    const BandFilter filter = filter_design(record, band, pool);
    const size_t count = (record.count - filter.length) / filter.interval + 1;
    double complex *samples = pool_allocate(pool, count, sizeof *samples);
    if (pool->failed) {
        return false;
    }
    filter_apply(&filter, record, samples, count);
    const size_t margin = (size_t)fmin((double)count / 12, 8) + 1;
    const Exponentials fit = pencil_fit(samples, count, record.noise, pool);
    const Exponentials check = pencil_fit(samples + margin, count - 2 * margin, record.noise, pool);
    for (size_t t = 0; t < fit.count; t++) {
        if (worth_judging(&filter, record, fit.items[t])) {
            const Candidate candidate = judge(&filter, record, fit.items[t], check);
            if (last_scale || !candidate.lasting) {
                pool->failed |= !LIST_PUSH(candidates, candidate);
            }
        }
    }
    return !fit.failed && !check.failed;
}

// False if memory ran out.
static bool search_scales(Ringdown record, Band band, Candidates *candidates, bool *fit_failed) {
    const double breadth = band.high - band.low;
    const double values_per_band = FIT_SAMPLES / (2 * breadth * record.dt);
    bool last = false;
    bool failed = false;
    for (size_t scale = 1; !last && !failed; scale *= SCALE_FACTOR) {
        Ringdown part = record;
        part.count = (size_t)fmin((double)record.count, values_per_band * (double)scale);
        last = part.count == record.count || scale == MOST_BANDS;
        const size_t bands = (size_t)fmax(ceil((double)part.count / values_per_band), 1);
        for (size_t b = 0; b < bands && !failed; b++) {
            const double low = band.low + breadth * (double)b / (double)bands;
            Pool pool = {0};
            *fit_failed |= !search_band(part, (Band){low, low + breadth / (double)bands}, last,
                                        candidates, &pool);
            failed = pool.failed;
            pool_free(&pool);
        }
    }
    return !failed;
}

static int by_error(const void *a, const void *b) {
    const double first = ((const Candidate *)a)->resonance.error;
    const double second = ((const Candidate *)b)->resonance.error;
    return (first > second) - (first < second);
}

static int by_frequency(const void *a, const void *b) {
    const double first = ((const Resonance *)a)->frequency;
    const double second = ((const Resonance *)b)->frequency;
    return (first > second) - (first < second);
}

void resonances_sort(Resonances *resonances) {
    if (resonances->found.count > 0) {
        qsort(resonances->found.items, resonances->found.count, sizeof(Resonance), by_frequency);
    }
}

// Neighbouring bands and scales find some resonances twice.
static bool already_found(const Resonances *resonances, Resonance resonance, double resolution) {
    for (size_t r = 0; r < resonances->found.count; r++) {
        const Resonance *other = &resonances->found.items[r];
        const double distance =
            hypot(other->frequency - resonance.frequency, other->width - resonance.width);
        if (distance < 2 * AGREEMENT * fmax(resonance.width, resolution) + 3 * resonance.error) {
            return true;
        }
    }
    return false;
}

static bool select_resonances(Candidates *candidates, Band band, double resolution,
                              Resonances *resonances) {
    double strongest = 0;
    for (size_t c = 0; c < candidates->count; c++) {
        const Candidate *candidate = &candidates->items[c];
        if (candidate->confirmed || candidate->lasting) {
            strongest = fmax(strongest, candidate->resonance.amplitude);
        }
    }
    qsort(candidates->items, candidates->count, sizeof *candidates->items, by_error);
    for (size_t c = 0; c < candidates->count; c++) {
        const Candidate *candidate = &candidates->items[c];
        const Resonance resonance = candidate->resonance;
        if (resonance.frequency < band.low || resonance.frequency > band.high ||
            resonance.amplitude < LEAST_SHARE * strongest) {
            continue;
        }
        if (!candidate->confirmed) {
            resonances->unresolved |= candidate->lasting && resonance.amplitude > strongest / 10;
        } else if (!already_found(resonances, resonance, resolution) &&
                   !LIST_PUSH(&resonances->found, resonance)) {
            return false;
        }
    }
    return true;
}

Status ringdown_analyse(Ringdown record, Band band, Resonances *resonances, Report *report) {
    const double duration = (double)record.count * record.dt;
    const double least_periods = 3;
    band.high = fmin(band.high, 0.5 / record.dt);
    if (!(band.low < band.high)) {
        return STATUS_OK;
    }
    if (record.count < LEAST_VALUES || duration * band.high < least_periods) {
        resonances->unresolved = true;
        return STATUS_OK;
    }
    Candidates candidates = {0};
    const bool done = LIST_RESERVE(&candidates, 1) && LIST_RESERVE(&resonances->found, 1) &&
                      search_scales(record, band, &candidates, &resonances->fit_failed) &&
                      select_resonances(&candidates, band, 1 / (2 * PI * duration), resonances);
    LIST_FREE(&candidates);
    if (!done) {
        return report_out_of_memory(report);
    }
    resonances_sort(resonances);
    return STATUS_OK;
}
