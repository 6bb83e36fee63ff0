#include "model/filter.h"

#include <math.h>

#include "core/constants.h"
#include "core/linear.h"
#include "model/launch.h"

enum { TAPS = 7 };

static const double TAPS_PER_PERIOD = 4; // of the band's highest frequency
static const double WIDEST_BAND = 16;    // the ratio of its ends
// Keeps the weights small, and with them rounding errors and the gain outside the band.
static const double DAMPING = 1e-4;

// Row k gives the weight of tap k from the wanted spectrum, when the first tap has no delay.
typedef struct {
    FilterBand band;
    size_t taps;
    double spacing; // s
    double complex solver[TAPS][FILTER_FREQUENCIES];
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

// The fit is best where the waveform is strongest.
static bool design(const Excitation *excitation, Filter *filter) {
    enum { MOST_ROWS = FILTER_FREQUENCIES + TAPS };
    const FilterBand band = filter_band(excitation);
    *filter = (Filter){.band = band,
                       .taps = band.count > 1 ? TAPS : 1,
                       .spacing = 1 / (TAPS_PER_PERIOD * band.hertz[band.count - 1])};
    const size_t rows = band.count + filter->taps;
    const double peak = cabs(excitation_spectrum(excitation, excitation->frequency));
    double complex a[MOST_ROWS * TAPS] = {0}, b[MOST_ROWS * FILTER_FREQUENCIES] = {0};
    for (size_t f = 0; f < band.count; f++) {
        const double weight = sqrt(cabs(excitation_spectrum(excitation, band.hertz[f])) / peak);
        b[f * rows + f] = weight;
        for (size_t k = 0; k < filter->taps; k++) {
            a[k * rows + f] =
                weight * cexp(2 * PI * I * band.hertz[f] * filter->spacing * (double)k);
            a[k * rows + band.count + k] = DAMPING;
        }
    }
    if (!linear_least_squares((Matrix){a, rows, filter->taps}, (Matrix){b, rows, band.count})) {
        return false;
    }
    for (size_t k = 0; k < filter->taps; k++) {
        for (size_t f = 0; f < band.count; f++) {
            filter->solver[k][f] = b[f * rows + k];
        }
    }
    return true;
}

// The taps lie around the link's delay, but none may be early.
static size_t first_tap(const Filter *filter, const LitLink *link) {
    return (size_t)fmax(round(link->delay / filter->spacing - (double)(filter->taps - 1) / 2), 0);
}

static void feed_link(Currents *currents, const Filter *filter, const LitLink *lit,
                      const uint32_t *copies) {
    const size_t first = first_tap(filter, lit);
    double complex z[TAPS] = {0}, g[TAPS] = {0};
    for (size_t f = 0; f < filter->band.count; f++) {
        const double complex advance =
            cexp(-2 * PI * I * filter->band.hertz[f] * filter->spacing * (double)first);
        for (size_t k = 0; k < filter->taps; k++) {
            z[k] += filter->solver[k][f] * advance * lit->z[f];
            g[k] += filter->solver[k][f] * advance * lit->g[f];
        }
    }
    const Link *link = &lit->link;
    for (size_t k = 0; k < filter->taps; k++) {
        const uint32_t copy = copies[first + k];
        currents_add_phasor(currents, link->between, link->between_density * z[k], copy);
        currents_add_phasor(currents, link->inside, link->inside_density * g[k], copy);
    }
}

Status filter_feed(Model *model, const Excitation *excitation, const LitLinks *links,
                   Launch *launch, Report *report) {
    Filter filter;
    if (!design(excitation, &filter)) {
        return report_out_of_memory(report);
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
        copies[k] = currents_add_excitation(&model->currents, excitation, launch->lag);
    }
    for (size_t k = 0; k < links->count; k++) {
        feed_link(&model->currents, &filter, &links->items[k], copies);
    }
    return STATUS_OK;
}
