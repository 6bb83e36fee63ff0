// Time-domain probes: sites that are recorded after every step, and their interpolation to a point
// and a time.
#pragma once

#include "media/media.h"

typedef LIST(Site) ProbeSites;

// One component at one point, in V/m or A/m: the weighted sum of `count` consecutive probe sites.
typedef struct {
    Slot slot;
    size_t first_site;
    int count;
    const double *weights;
    Box reach; // as in PointWeights
} ProbeWeights;

// What the probe sites have recorded. Row r was taken after step first_step + r + 1.
typedef struct {
    const Real *values; // [row][probe site]
    size_t probe_site_count;
    int64_t first_step, rows; // first_step is 0, unless the scene was edited while it ran
} Traces;

static inline bool monitor_has_probe(const Monitor *monitor) {
    return monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_RESONANCE ||
           monitor->kind == MONITOR_EMISSION;
}

// Appends the sites around a monitor's position, and writes one ProbeWeights a slot. Sets the
// pool's `failed` if memory runs out.
void probe_add(const Media *media, const Scaling *scaling, const Monitor *monitor, Pool *pool,
               ProbeSites *sites, ProbeWeights probe[SLOTS_3D], Report *report);

// The value as it was recorded in a row: at (first_step + row + 1) dt in PHASE_E, and half a step
// earlier in PHASE_H.
double probe_recorded(const ProbeWeights *probe, const Traces *traces, int64_t row);

// The value at the time (first_step + row) dt, for any slot.
double probe_value(const ProbeWeights *probe, const Traces *traces, int64_t row);
