#include "sources/filter.h"
#include "model/model.h"

#include <math.h>

#include "core/constants.h"
#include "core/linear.h"
#include "sources/sources.h"

enum { TAPS = 7 };

static const double TAPS_PER_PERIOD = 4; // of the band's highest frequency
static const double WIDEST_BAND = 16;    // the ratio of its ends
// Keeps the weights small, and with them rounding errors and the gain outside the band.
static const double DAMPING = 1e-4;
// Above this error of the fit, where the waveform is above this level, the run warns.
static const double LARGEST_MISFIT = 0.02, STRONG_LEVEL = 0.1;

// Re(solver x wanted spectrum) is the real and the imaginary part of each tap's weight in turn,
// when the first tap has no delay.
typedef struct {
    FilterBand band;
    size_t taps;
    double complex quadrature[FILTER_FREQUENCIES]; // the quadrature_ratio
    double level[FILTER_FREQUENCIES];              // of the waveform
    double spacing;                                // s
    double complex solver[2 * TAPS][FILTER_FREQUENCIES];
} Filter;

// Chebyshev's points, which include the band's ends.
FilterBand filter_band(const Excitation *excitation) {
    const double high = excitation->band.high, low = fmax(excitation->band.low, high / WIDEST_BAND);
    FilterBand band = {.count = low < high ? FILTER_FREQUENCIES : 1};
    for (size_t k = 0; k < band.count; k++) {
        const double share = (1 - cos(PI * (double)k / (FILTER_FREQUENCIES - 1))) / 2;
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
static bool design(const Excitation *excitation, Filter *filter) {
    enum { MOST_ROWS = 2 * (FILTER_FREQUENCIES + TAPS) };
    const FilterBand band = filter_band(excitation);
    *filter = (Filter){.band = band,
                       .taps = band.count > 1 ? TAPS : 1,
                       .spacing = 1 / (TAPS_PER_PERIOD * band.hertz[band.count - 1])};
    const size_t unknowns = 2 * filter->taps, rows = 2 * band.count + unknowns;
    double complex a[MOST_ROWS * 2 * TAPS] = {0}, b[MOST_ROWS * FILTER_FREQUENCIES] = {0};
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

// The taps lie around the link's delay, but none may be early.
static size_t first_tap(const Filter *filter, const IncidentSample *link) {
    return (size_t)fmax(round(link->delay / filter->spacing - (double)(filter->taps - 1) / 2), 0);
}

// At each frequency, the sums over the sites of |wanted|² and of |fitted - wanted|².
typedef struct {
    double wanted[FILTER_FREQUENCIES], error[FILTER_FREQUENCIES];
} Misfit;

typedef struct {
    Currents *currents;
    const Filter *filter;
    const uint32_t *copies; // the signals of the delayed waveforms
} Feed;

static void add_misfit(const Filter *filter, const double *parts, const double complex *wanted,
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

// Where the waveform is strong.
static double worst_misfit(const Filter *filter, const Misfit *misfit) {
    double worst = 0;
    for (size_t f = 0; f < filter->band.count; f++) {
        worst =
            fmax(worst,
                 filter->level[f] > STRONG_LEVEL ? sqrt(misfit->error[f] / misfit->wanted[f]) : 0);
    }
    return worst;
}

static void feed_site(Feed feed, Site site, double density, const double complex *spectrum,
                      size_t first, Misfit *misfit) {
    const Filter *filter = feed.filter;
    double complex wanted[FILTER_FREQUENCIES];
    double parts[2 * TAPS] = {0};
    for (size_t f = 0; f < filter->band.count; f++) {
        const double angle = 2 * PI * filter->band.hertz[f] * filter->spacing * (double)first;
        wanted[f] = density * spectrum[f] * cexp(-I * angle);
        for (size_t k = 0; k < 2 * filter->taps; k++) {
            parts[k] += creal(filter->solver[k][f] * wanted[f]);
        }
    }
    for (size_t k = 0; k < filter->taps; k++) {
        currents_add_phasor(feed.currents, site, parts[2 * k] + I * parts[2 * k + 1],
                            feed.copies[first + k]);
    }
    add_misfit(filter, parts, wanted, misfit);
}

Status filter_feed(Model *model, const Excitation *excitation, const IncidentSamples *links,
                   SourceInfo *launch, Report *report) {
    Filter filter;
    if (!design(excitation, &filter)) {
        return report_error(report, (Origin){.file = model->scenario->path},
                            "the currents of a beam or mode source cannot be fitted to its "
                            "waveform; give it a 'band' or a 'frequency', or a table that has "
                            "energy throughout its band");
    }
    size_t count = filter.taps;
    for (size_t k = 0; k < links->count; k++) {
        const size_t end = first_tap(&filter, &links->items[k]) + filter.taps;
        count = end > count ? end : count;
    }
    uint32_t *copies = pool_allocate(&model->pool, count, sizeof *copies);
    if (copies == NULL) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < count; k++) {
        launch->lag = (double)k * filter.spacing;
        copies[k] = currents_add_excitation(&model->sources.currents, excitation, launch->lag);
    }
    const Feed feed = {&model->sources.currents, &filter, copies};
    Misfit misfits[2] = {0};
    for (const IncidentSample *lit = links->items; lit < links->items + links->count; lit++) {
        const TfsfPair *link = &lit->link;
        const size_t first = first_tap(&filter, lit);
        feed_site(feed, link->between, link->between_density, lit->z, first, &misfits[0]);
        feed_site(feed, link->inside, link->inside_density, lit->g, first, &misfits[1]);
    }
    const double misfit =
        fmax(worst_misfit(&filter, &misfits[0]), worst_misfit(&filter, &misfits[1]));
    if (misfit > LARGEST_MISFIT) {
        const Section *section =
            &model->scenario->sources[excitation - model->excitations.items].section;
        report_warning(
            report, section_origin(section, "band"),
            "the field of source '%s' changes too fast with the frequency, so the wave that it "
            "launches is off by up to %.0f%%; give it a narrower 'band'",
            section->name, 100 * misfit);
    }
    return STATUS_OK;
}
