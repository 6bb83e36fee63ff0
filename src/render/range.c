#include "render/range.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "render/quantity.h"

// The bits of a positive float rise with its value, so its top bits make a logarithmic histogram:
// here with 32 bins to an octave.
enum { DROPPED_BITS = 18, BIN_COUNT = 255 << (23 - DROPPED_BITS) };

// While a wave covers less than the saturated share, the percentile sees only its faint leading
// edge.
typedef struct {
    double saturated_share, least_share_of_peak;
} Rule;

static const Rule USUAL = {0.003, 0.02}, WITH_NEAR_FIELDS = {0.05, 1e-6};
static const Rule VOLUME_WITH_DIPOLES = {0.02, 1e-4};
static const double SATURATED_AMPLITUDES = 0.05;

bool range_has_near_fields(const Scenario *scenario) {
    bool currents = false;
    for (size_t k = 0; k < scenario->source_count; k++) {
        currents |= scenario->sources[k].kind != SOURCE_PLANE;
    }
    return currents && domain_axes(&scenario->domain) == AXES_3D;
}

static double bin_top(uint32_t bin) {
    const uint32_t bits = ((bin + 1) << DROPPED_BITS) - 1;
    float top;
    memcpy(&top, &bits, sizeof top);
    return top;
}

typedef struct {
    uint32_t bins[BIN_COUNT];
    size_t seen;
    float peak;
} Histogram;

static Histogram histogram_of(const float *values, size_t count) {
    Histogram histogram = {0};
    size_t seen = 0;
    float peak = 0;
    for (size_t k = 0; k < count; k++) {
        const float magnitude = fabsf(values[k]);
        if (isfinite(magnitude)) {
            uint32_t bits;
            memcpy(&bits, &magnitude, sizeof bits);
            histogram.bins[bits >> DROPPED_BITS]++;
            peak = magnitude > peak ? magnitude : peak;
            seen++;
        }
    }
    histogram.seen = seen;
    histogram.peak = peak;
    return histogram;
}

static double range_by_rule(const Histogram *histogram, Rule rule) {
    const double saturated = rule.saturated_share * (double)histogram->seen;
    uint32_t bin = BIN_COUNT - 1;
    for (size_t above = histogram->bins[bin]; (double)above <= saturated;) {
        above += histogram->bins[--bin];
    }
    return fmax(fmin(bin_top(bin), histogram->peak), rule.least_share_of_peak * histogram->peak);
}

double range_estimate(ViewField field, bool near_fields, const float *values, size_t count) {
    const Histogram histogram = histogram_of(values, count);
    return field == VIEW_EPSILON || histogram.peak == 0
               ? histogram.peak
               : range_by_rule(&histogram, near_fields ? WITH_NEAR_FIELDS : USUAL);
}

bool range_has_dipoles(const Scenario *scenario) {
    bool any = false;
    for (size_t k = 0; k < scenario->source_count; k++) {
        const SourceKind kind = scenario->sources[k].kind;
        any |= kind == SOURCE_POINT || kind == SOURCE_LINE;
    }
    return any;
}

static double amplitudes_in(const Histogram *histogram, uint32_t bin, bool is_signed) {
    const uint32_t count = histogram->bins[bin];
    return count == 0 ? 0 : count * (is_signed ? bin_top(bin) : sqrt(bin_top(bin)));
}

double range_of_volume(ViewField field, bool dipoles, const float *values, size_t count) {
    const Histogram histogram = histogram_of(values, count);
    if (field == VIEW_EPSILON || histogram.peak == 0) {
        return histogram.peak;
    }
    const bool is_signed = field_quantity(field).is_signed;
    double all = 0;
    for (uint32_t bin = 0; bin < BIN_COUNT; bin++) {
        all += amplitudes_in(&histogram, bin, is_signed);
    }
    uint32_t bin = BIN_COUNT;
    for (double above = 0; above <= SATURATED_AMPLITUDES * all;) {
        above += amplitudes_in(&histogram, --bin, is_signed);
    }
    return fmin(bin_top(bin),
                dipoles ? range_by_rule(&histogram, VOLUME_WITH_DIPOLES) : histogram.peak);
}
