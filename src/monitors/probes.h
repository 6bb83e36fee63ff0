// Fields that are recorded after every step, and their interpolation to a place and a time.
#pragma once

#include "grid/stencil.h"
#include "scenario/scenario.h"

typedef struct Model Model;

// One component at one point: the sum of weight x tap, in V/m or A/m.
typedef struct {
    Slot slot;
    size_t first_site;
    int count;
    const double *weights;
    Box reach; // as in PointWeights
} ProbeWeights;

// What the taps have recorded. Row r was taken after step first_step + r + 1.
typedef struct {
    const Real *values; // [row][tap]
    size_t probe_site_count;
    int64_t first_step, rows; // first_step is 0, unless the scene was edited while it ran
} Traces;

// Writes one ProbeWeights a slot. Sets the model's `pool.failed` if memory runs out.
void taps_add_probe(Model *model, const Monitor *monitor, ProbeWeights *probe_sites,
                    Report *report);

// The value as it was recorded in a row: at (first_step + row + 1) dt in the second phase, and half
// a step earlier in the first.
double probe_recorded(const ProbeWeights *tap, const Traces *traces, int64_t row);

// The value at the time (first_step + row) dt, for any slot.
double probe_value(const ProbeWeights *tap, const Traces *traces, int64_t row);
