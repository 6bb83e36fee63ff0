#include "model/taps.h"

#include "model/model.h"

PointTap taps_add_point(Model *model, Slot slot, const double point[]) {
    const Stencil stencil = stencil_at(&model->grid, slot, point);
    PointTap tap = {.slot = slot, .first_tap = model->taps.count, .count = stencil.count};
    for (int k = 0; k < stencil.count; k++) {
        model->pool.failed |= !LIST_PUSH(&model->taps, stencil.sites[k]);
        tap.weights[k] =
            stencil.weights[k] * scaling_field(&model->scaling, &model->grid, stencil.sites[k]);
    }
    return tap;
}

double tap_recorded(const PointTap *tap, const Traces *traces, int64_t row) {
    const Real *values = traces->values + (size_t)row * traces->tap_count + tap->first_tap;
    double sum = 0;
    for (int k = 0; k < tap->count; k++) {
        sum += tap->weights[k] * values[k];
    }
    return sum;
}

double tap_value(const PointTap *tap, const Traces *traces, int64_t row) {
    // Before the first row, a run from step 0 had no fields. An edited one had about that row's.
    const bool at_rest = row == 0 && traces->first_step == 0;
    const double before = at_rest ? 0 : tap_recorded(tap, traces, index_max(row - 1, 0));
    const bool on_time = slot_phase(tap->slot) == PHASE_SECOND;
    return on_time ? before : (before + tap_recorded(tap, traces, row)) / 2;
}
