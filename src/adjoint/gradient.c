#include "adjoint/gradient.h"

#include "adjoint/coverage.h"
#include "adjoint/overlap.h"
#include "adjoint/reciprocity.h"
#include "adjoint/weights.h"
#include "model/design_monitors.h"
#include "scenario/limits.h"
#include "sim/frequency_bins.h"

// The band of the adjoint's pulse after a continuous wave, as a share of its frequency.
static const double STEADY_WIDTH = 0.3;
// An adjoint run whose pulse takes this many times the whole forward run is worth a note.
static const double LONG_PULSE = 1.2;

Status gradient_check(const Simulation *forward, Report *report) {
    const Model *model = simulation_model(forward);
    TRY(coverage_check(model, report));
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        if (model->grid.mirror[axis] != SYMMETRY_NONE) {
            report_note(report,
                        "the gradient is that for changes which keep the mirror plane across %c",
                        "xyz"[axis]);
        }
    }
    return STATUS_OK;
}

// Hz: the adjoint's pulse is as short as the forward one, so that it excites nothing slower.
static double pulse_spread(const Excitations *excitations) {
    const Excitation *first = excitations->items;
    if (first->waveform->kind == WAVEFORM_GAUSSIAN && !excitations->continuous) {
        return first->gaussian.lobes[0].spread;
    }
    Band band = excitations->band;
    band.low = fmin(band.low, (1 - STEADY_WIDTH) * band.high);
    return gaussian_covering(band, false).lobes[0].spread;
}

static Status find_weights(Gradient *gradient, const Results *results, AdjointWeights *weights,
                           Report *report) {
    const Model *model = gradient->forward.model;
    double complex *by_sums = calloc(weights_sum_count(model) + 1, sizeof *by_sums);
    Status status = by_sums ? STATUS_OK : report_out_of_memory(report);
    for (size_t r = 0; r < results->count && status == STATUS_OK; r++) {
        status = sensitivities_transpose(&gradient->forward, &gradient->sensitivities,
                                         &results->items[r], by_sums, report);
    }
    if (status == STATUS_OK && !weights_gather(model, by_sums, &gradient->pool, weights)) {
        status = report_out_of_memory(report);
    }
    free(by_sums);
    return status;
}

static void note_long_pulse(const Gradient *gradient, Report *report) {
    const Model *adjoint = simulation_model(gradient->adjoint);
    const double ratio =
        adjoint->excitations.end / ((double)gradient->forward.step * adjoint->grid.dt);
    if (ratio > LONG_PULSE) {
        report_note(report,
                    "the adjoint's pulse takes %.2g times the forward run, as the objective treats "
                    "close frequencies differently; fewer of them, further apart, are faster",
                    ratio);
    }
}

Status gradient_start(Gradient *gradient, Simulation *forward, const Results *results,
                      const SimulationOptions *options, Report *report) {
    const Model *model = simulation_model(forward);
    AdjointWeights weights = {0};
    TRY(simulation_record(forward, &gradient->forward, report));
    TRY(find_weights(gradient, results, &weights, report));
    if (weights.site_count > 0) {
        if (!adjoint_source_fit(&weights, pulse_spread(&model->excitations), model->grid.dt,
                                &gradient->pool, &gradient->source)) {
            return report_out_of_memory(report);
        }
        TRY(simulation_create_adjoint(forward, &gradient->source, options, &gradient->adjoint,
                                      report));
        note_long_pulse(gradient, report);
    }
    gradient->is_started = true;
    return STATUS_OK;
}

// Whether a run's sums in a design still changed at any of the adjoint's frequencies.
static bool is_cut_short(const Record *record, size_t monitor, Numbers frequencies) {
    FrequencyBin bins[LIMIT_GRADIENT_FREQUENCIES];
    const Numbers own = record->model->monitors.items[monitor].frequencies;
    frequency_bins_fill(record, monitor, bins);
    bool cut_short = false;
    for (size_t k = 0; k < frequencies.count; k++) {
        cut_short |= bins[nearest_frequency(own, frequencies.values[k])].trust == TRUST_CUT_SHORT;
    }
    return cut_short;
}

static Status add_fields(Gradient *gradient, size_t design, double *by_filtered, Report *report) {
    const Scenario *scenario = gradient->forward.model->scenario;
    const size_t monitor = design_monitors_first(scenario) + design;
    const Numbers frequencies = gradient->source.frequencies;
    Record adjoint;
    TRY(simulation_record(gradient->adjoint, &adjoint, report));
    const bool forward_is_short = is_cut_short(&gradient->forward, monitor, frequencies);
    if (forward_is_short || is_cut_short(&adjoint, design, frequencies)) {
        const Section *section = &scenario->monitors[monitor].section;
        report_warning(report, section->origin,
                       "the gradient of design '%s' may be off by more than 1%%, as the %s run "
                       "ended before its fields had died away; let it run longer, with 'time', "
                       "'decay' or 'max_time' in [run]",
                       section->name, forward_is_short ? "forward" : "adjoint");
    }
    return overlap_add(&gradient->forward, &adjoint, &gradient->source, design, by_filtered)
               ? STATUS_OK
               : report_out_of_memory(report);
}

Status gradient_read(Gradient *gradient, size_t design, double *by_filtered, double *by_density,
                     Report *report) {
    const Model *model = gradient->forward.model;
    const Scenario *scenario = model->scenario;
    const Design *own =
        &scenario->shapes[scenario->monitors[design_monitors_first(scenario) + design].shape]
             .design;
    TRY(gradient->adjoint ? add_fields(gradient, design, by_filtered, report) : STATUS_OK);
    if (!design_filter_transpose(own, by_filtered, by_density)) {
        return report_out_of_memory(report);
    }
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        if (model->grid.mirror[axis] != SYMMETRY_NONE) {
            design_symmetrize(own, axis, by_density);
        }
    }
    return STATUS_OK;
}

void gradient_free(Gradient *gradient) {
    simulation_free(gradient->adjoint);
    LIST_FREE(&gradient->sensitivities);
    pool_free(&gradient->pool);
    *gradient = (Gradient){0};
}
