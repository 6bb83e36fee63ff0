#include "render/range.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

// The bits of a positive float rise with its value, so its top bits make a logarithmic histogram:
// here with 32 bins to an octave.
enum { DROPPED_BITS = 18, BIN_COUNT = 255 << (23 - DROPPED_BITS) };

// While a wave covers less than the saturated share, the percentile sees only its faint leading
// edge.
typedef struct {
    double saturated_share, least_share_of_peak;
} Rule;

static const Rule USUAL = {0.003, 0.02}, WITH_NEAR_FIELDS = {0.05, 1e-6};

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

double range_estimate(ViewField field, bool near_fields, const float *values, size_t count) {
    const Rule rule = near_fields ? WITH_NEAR_FIELDS : USUAL;
    uint32_t histogram[BIN_COUNT] = {0};
    size_t seen = 0;
    float peak = 0;
    for (size_t k = 0; k < count; k++) {
        const float magnitude = fabsf(values[k]);
        if (isfinite(magnitude)) {
            uint32_t bits;
            memcpy(&bits, &magnitude, sizeof bits);
            histogram[bits >> DROPPED_BITS]++;
            peak = magnitude > peak ? magnitude : peak;
            seen++;
        }
    }
    if (field == VIEW_EPSILON || peak == 0) {
        return peak;
    }
    uint32_t bin = BIN_COUNT - 1;
    for (size_t above = histogram[bin]; (double)above <= rule.saturated_share * (double)seen;) {
        above += histogram[--bin];
    }
    return fmax(fmin(bin_top(bin), peak), rule.least_share_of_peak * peak);
}
