#include "monitors/probes.h"

#include "model/model.h"

static ProbeWeights add_taps(Model *model, Slot slot, PointWeights *point) {
    const size_t first = model->monitors.probe_sites.count;
    for (int k = 0; k < point->count; k++) {
        model->pool.failed |= !LIST_PUSH(&model->monitors.probe_sites, point->sites[k]);
        point->weights[k] *= scaling_field(&model->sources.scaling, &model->grid, point->sites[k]);
    }
    return (ProbeWeights){
        slot, first, point->count,
        pool_copy(&model->pool, point->weights, (size_t)point->count, sizeof(double)),
        point->reach};
}

void taps_add_probe(Model *model, const Monitor *monitor, ProbeWeights *probe_sites,
                    Report *report) {
    Interpolator interpolator = model_interpolator(model);
    interpolator_aim(&interpolator, monitor->position, monitor->position);
    Doubts doubts = {0};
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid); slot++) {
        PointWeights point = interpolator_weights(&interpolator, slot, monitor->position, false);
        doubts = doubts_of_both(doubts, point.doubts);
        probe_sites[slot] = add_taps(model, slot, &point);
    }
    model->pool.failed |= !interpolator_close(&interpolator);
    if (monitor->kind == MONITOR_PROBE) {
        report_doubts(doubts, &monitor->section, "monitor", "position", report);
    }
}

double probe_recorded(const ProbeWeights *tap, const Traces *traces, int64_t row) {
    const Real *values = traces->values + (size_t)row * traces->probe_site_count + tap->first_site;
    double sum = 0;
    for (int k = 0; k < tap->count; k++) {
        sum += tap->weights[k] * values[k];
    }
    return sum;
}

double probe_value(const ProbeWeights *tap, const Traces *traces, int64_t row) {
    // Before the first row, a run from step 0 had no fields. An edited one had about that row's.
    const bool at_rest = row == 0 && traces->first_step == 0;
    const double before = at_rest ? 0 : probe_recorded(tap, traces, index_max(row - 1, 0));
    const bool on_time = slot_phase(tap->slot) == PHASE_E;
    return on_time ? before : (before + probe_recorded(tap, traces, row)) / 2;
}
