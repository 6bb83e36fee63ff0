#include "monitors/probes.h"

#include "media/point_weights.h"

void probe_add(const Media *media, const Scaling *scaling, const Monitor *monitor, Pool *pool,
               ProbeSites *sites, ProbeWeights probe[SLOTS_3D], Report *report) {
    Interpolator interpolator = interpolator_of(media);
    interpolator_aim(&interpolator, monitor->position, monitor->position);
    Doubts doubts = {0};
    for (Slot slot = SLOT_HX; slot < grid_slots(media->grid); slot++) {
        PointWeights point = interpolator_weights(&interpolator, slot, monitor->position, false);
        doubts = doubts_of_both(doubts, point.doubts);
        probe[slot] = (ProbeWeights){slot, sites->count, point.count, .reach = point.reach};
        for (int k = 0; k < point.count; k++) {
            pool->failed |= !LIST_PUSH(sites, point.sites[k]);
            point.weights[k] *= scaling_field(scaling, media->grid, point.sites[k]);
        }
        probe[slot].weights = pool_copy(pool, point.weights, (size_t)point.count, sizeof(double));
    }
    pool->failed |= !interpolator_close(&interpolator);
    if (monitor->kind == MONITOR_PROBE) {
        report_doubts(doubts, &monitor->section, "monitor", "position", report);
    }
}

double probe_recorded(const ProbeWeights *probe, const Traces *traces, int64_t row) {
    const Real *values =
        traces->values + (size_t)row * traces->probe_site_count + probe->first_site;
    double sum = 0;
    for (int k = 0; k < probe->count; k++) {
        sum += probe->weights[k] * values[k];
    }
    return sum;
}

double probe_value(const ProbeWeights *probe, const Traces *traces, int64_t row) {
    // Before the first row, a run from step 0 had no fields. For an edited run, row 0 stands
    // in for them.
    const bool at_rest = row == 0 && traces->first_step == 0;
    const double before = at_rest ? 0 : probe_recorded(probe, traces, index_max(row - 1, 0));
    const bool on_time = slot_phase(probe->slot) == PHASE_E;
    return on_time ? before : (before + probe_recorded(probe, traces, row)) / 2;
}
