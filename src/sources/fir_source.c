#include "sources/fir_source.h"

#include <math.h>

#include "core/constants.h"
#include "core/linear.h"

enum { TAPS = 7 };

static const double TAPS_PER_PERIOD = 4; // of the band's highest frequency
static const double WIDEST_BAND = 16;    // the ratio of its ends
// Keeps the weights small, and with them rounding errors and the gain outside the band.
static const double DAMPING = 1e-4;
// Above this error of the fit, where the waveform is above this level, the run warns.
static const double LARGEST_MISFIT = 0.02, STRONG_LEVEL = 0.1;

// The least-squares solution that all currents share. Re(solver x wanted spectrum) gives the real
// and the imaginary part of each tap's weight in turn, where the first tap has no delay.
typedef struct {
    FirBand band;
    size_t taps;
    double complex quadrature[FIR_FREQUENCIES]; // from quadrature_ratio
    double level[FIR_FREQUENCIES];              // of the waveform
    double spacing;                             // s
    double complex solver[2 * TAPS][FIR_FREQUENCIES];
} FirDesign;

// Chebyshev nodes of the second kind, which include the band's ends.
FirBand fir_band(const Excitation *excitation) {
    const double high = excitation->band.high, low = fmax(excitation->band.low, high / WIDEST_BAND);
    FirBand band = {.count = low < high ? FIR_FREQUENCIES : 1};
    for (size_t k = 0; k < band.count; k++) {
        const double share = (1 - cos(PI * (double)k / (FIR_FREQUENCIES - 1))) / 2;
        band.hertz[k] = low + (high - low) * share;
    }
    return band;
}

// The spectrum of minus the signal's imaginary part, over that of its real part. It is i only where
// the signal is truly analytic, which a short pulse is not.
static double complex quadrature_ratio(const Excitation *excitation, double frequency) {
    Waveform waveform = *excitation->waveform;
    waveform.phase += PI / 2;
    Excitation turned = *excitation;
    turned.waveform = &waveform;
    return excitation_spectrum(&turned, frequency) / excitation_spectrum(excitation, frequency);
}

// The unknowns are the weights' real and imaginary parts. Each frequency's equation comes with its
// conjugate, which makes them real, and counts for more where the waveform is strong.
static bool design(const Excitation *excitation, FirDesign *filter) {
    enum { MOST_ROWS = 2 * (FIR_FREQUENCIES + TAPS) };
    const FirBand band = fir_band(excitation);
    *filter = (FirDesign){.band = band,
                          .taps = band.count > 1 ? TAPS : 1,
                          .spacing = 1 / (TAPS_PER_PERIOD * band.hertz[band.count - 1])};
    const size_t unknowns = 2 * filter->taps, rows = 2 * band.count + unknowns;
    double complex a[MOST_ROWS * 2 * TAPS] = {0}, b[MOST_ROWS * FIR_FREQUENCIES] = {0};
    for (size_t f = 0; f < band.count; f++) {
        const double hertz = band.hertz[f];
        const double weight = sqrt(cabs(excitation_spectrum(excitation, hertz)) / excitation->peak);
        const double complex parts[] = {weight, weight * quadrature_ratio(excitation, hertz)};
        filter->quadrature[f] = parts[1] / weight;
        filter->level[f] = weight * weight;
        b[f * rows + f] = 2 * weight;
        for (size_t k = 0; k < unknowns; k++) {
            const size_t tap = k / 2;
            double complex *column = &a[k * rows];
            column[f] = parts[k % 2] * cexp(2 * PI * I * hertz * filter->spacing * (double)tap);
            column[band.count + f] = conj(column[f]);
            column[2 * band.count + k] = DAMPING;
        }
    }
    if (!linear_least_squares((Matrix){a, rows, unknowns}, (Matrix){b, rows, band.count})) {
        return false;
    }
    for (size_t k = 0; k < unknowns; k++) {
        for (size_t f = 0; f < band.count; f++) {
            filter->solver[k][f] = b[f * rows + k];
        }
    }
    return true;
}

// The taps lie around the sample's delay, but no tap's delay is negative.
static size_t first_tap(const FirDesign *filter, const IncidentSample *sample) {
    return (size_t)fmax(round(sample->delay / filter->spacing - (double)(filter->taps - 1) / 2), 0);
}

// At each frequency, the sums over the sites of |wanted|² and of |fitted - wanted|².
typedef struct {
    double wanted[FIR_FREQUENCIES], error[FIR_FREQUENCIES];
} Misfit;

typedef struct {
    Currents *currents;
    const FirDesign *filter;
    const uint32_t *copies; // the signals of the delayed waveforms
} FirBank;

static void add_misfit(const FirDesign *filter, const double *parts, const double complex *wanted,
                       Misfit *misfit) {
    for (size_t f = 0; f < filter->band.count; f++) {
        const double complex turn = cexp(2 * PI * I * filter->band.hertz[f] * filter->spacing);
        double complex fitted = 0;
        for (size_t k = filter->taps; k-- > 0;) {
            fitted = fitted * turn + parts[2 * k] + parts[2 * k + 1] * filter->quadrature[f];
        }
        misfit->wanted[f] += pow(cabs(wanted[f]), 2);
        misfit->error[f] += pow(cabs(fitted - wanted[f]), 2);
    }
}

// The largest relative error among the frequencies at which the waveform is strong.
static double worst_misfit(const FirDesign *filter, const Misfit *misfit) {
    double worst = 0;
    for (size_t f = 0; f < filter->band.count; f++) {
        worst =
            fmax(worst,
                 filter->level[f] > STRONG_LEVEL ? sqrt(misfit->error[f] / misfit->wanted[f]) : 0);
    }
    return worst;
}

static void add_current(FirBank bank, Site site, double density, const double complex *spectrum,
                        size_t first, Misfit *misfit) {
    const FirDesign *filter = bank.filter;
    double complex wanted[FIR_FREQUENCIES];
    double parts[2 * TAPS] = {0};
    for (size_t f = 0; f < filter->band.count; f++) {
        const double angle = 2 * PI * filter->band.hertz[f] * filter->spacing * (double)first;
        wanted[f] = density * spectrum[f] * cexp(-I * angle);
        for (size_t k = 0; k < 2 * filter->taps; k++) {
            parts[k] += creal(filter->solver[k][f] * wanted[f]);
        }
    }
    for (size_t k = 0; k < filter->taps; k++) {
        currents_add_phasor(bank.currents, site, parts[2 * k] + I * parts[2 * k + 1],
                            bank.copies[first + k]);
    }
    add_misfit(filter, parts, wanted, misfit);
}

Status fir_source_add(SourceBuilder *builder, const IncidentSamples *samples, Report *report) {
    const Section *section = &builder->source->section;
    FirDesign filter;
    if (!design(builder->excitation, &filter)) {
        return report_error(report, section_origin(section, "waveform"),
                            "the currents of source '%s' cannot be fitted to its waveform; give it "
                            "a 'band' or a 'frequency', or a table that has energy throughout its "
                            "band",
                            section->name);
    }
    size_t count = filter.taps;
    for (size_t k = 0; k < samples->count; k++) {
        const size_t end = first_tap(&filter, &samples->items[k]) + filter.taps;
        count = end > count ? end : count;
    }
    uint32_t *copies = pool_allocate(builder->currents->pool, count, sizeof *copies);
    if (copies == NULL) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < count; k++) {
        builder->lag = (double)k * filter.spacing;
        copies[k] = currents_add_excitation(builder->currents, builder->excitation, builder->lag);
    }
    const FirBank bank = {builder->currents, &filter, copies};
    Misfit of_e = {0}, of_h = {0};
    for (size_t k = 0; k < samples->count; k++) {
        const IncidentSample *sample = &samples->items[k];
        const TfsfPair *pair = &sample->pair;
        const size_t first = first_tap(&filter, sample);
        add_current(bank, pair->between, pair->between_density, sample->e, first, &of_e);
        add_current(bank, pair->inside, pair->inside_density, sample->h, first, &of_h);
    }
    const double misfit = fmax(worst_misfit(&filter, &of_e), worst_misfit(&filter, &of_h));
    if (misfit > LARGEST_MISFIT) {
        report_warning(
            report, section_origin(section, "band"),
            "the field of source '%s' changes too fast with the frequency, so the wave that it "
            "launches is off by up to %.0f%%; give it a narrower 'band'",
            section->name, 100 * misfit);
    }
    return STATUS_OK;
}
