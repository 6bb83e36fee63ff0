#include "sim/state.h"

#include <string.h>

#include "sim/internal.h"

// The host's blocks come first, then the back end's arrays.
enum {
    BLOCK_PROGRESS,
    BLOCK_DRIVES,
    BLOCK_TRACES,
    BLOCK_KEPT_SUMS,
    BLOCK_READINGS,
    BLOCK_FIELD_AVERAGE,
    FIRST_ARRAY_BLOCK
};

static const char *const NAMES[FIRST_ARRAY_BLOCK + STATE_AVERAGE + 1] = {
    "progress",    "drives",       "traces",      "kept_sums",    "readings",    "field_average",
    "flux_x",      "flux_y",       "flux_z",      "flux_dual_x",  "flux_dual_y", "flux_dual_z",
    "psi_x_first", "psi_x_second", "psi_y_first", "psi_y_second", "psi_z_first", "psi_z_second",
    "poles",       "sums",         "average"};

size_t simulation_block_count(void) {
    return COUNT_OF(NAMES);
}

static size_t block_bytes(const Simulation *simulation, size_t block) {
    const Model *model = &simulation->model;
    const StateArray array = (StateArray)(block - FIRST_ARRAY_BLOCK);
    switch (block) {
    case BLOCK_PROGRESS:
        return sizeof(RunProgress);
    case BLOCK_DRIVES:
        return model->sources.currents.state_count * sizeof(double);
    case BLOCK_TRACES:
        return simulation->traces.count * sizeof(Real);
    case BLOCK_KEPT_SUMS:
        return simulation->progress.kept.last > 0 ? model->problem.sum_count * sizeof(Phasor) : 0;
    case BLOCK_READINGS:
        return readings_bytes(&simulation->model);
    case BLOCK_FIELD_AVERAGE:
        return field_average_bytes(simulation);
    case FIRST_ARRAY_BLOCK + STATE_AVERAGE:
        return simulation->progress.averaged > 0
                   ? whole_array(simulation, array).count * sizeof(Real)
                   : 0;
    default:
        return whole_array(simulation, array).count * state_element_size(array);
    }
}

StateBlock simulation_block(const Simulation *simulation, size_t block) {
    return (StateBlock){NAMES[block], block_bytes(simulation, block),
                        block == BLOCK_READINGS || block == BLOCK_FIELD_AVERAGE};
}

static char *host_bytes(Simulation *simulation, StateSpan span) {
    void *const starts[FIRST_ARRAY_BLOCK] = {
        &simulation->progress,    simulation->model.sources.currents.state,
        simulation->traces.items, simulation->sums,
        simulation->readings,     simulation->average};
    return (char *)starts[span.block] + span.offset;
}

static StateRange range_of(StateSpan span) {
    const StateArray array = (StateArray)(span.block - FIRST_ARRAY_BLOCK);
    const size_t size = state_element_size(array);
    return (StateRange){array, span.offset / size, span.bytes / size};
}

Status simulation_save(Simulation *simulation, StateSpan span, void *bytes, Report *report) {
    if (span.block >= FIRST_ARRAY_BLOCK) {
        return state_read(simulation, range_of(span), bytes, report);
    }
    if (span.bytes > 0) {
        memcpy(bytes, host_bytes(simulation, span), span.bytes);
    }
    return STATUS_OK;
}

static bool is_plausible(const Simulation *simulation) {
    const RunProgress *progress = &simulation->progress;
    const DftWindow window = progress->history.window;
    return progress->origin >= 0 && progress->origin <= progress->step &&
           progress->step <= MOST_STEPS && window.first >= 0 && window.first <= progress->step &&
           (simulation->model.excitations.continuous ? window.last > progress->step
                                                     : window.last == 0);
}

// The run length may have changed since the state was saved.
static Status adopt_progress(Simulation *simulation, Report *report) {
    RunProgress *progress = &simulation->progress;
    if (!is_plausible(simulation)) {
        return report_error(report, (Origin){0},
                            "the checkpoint is damaged; run again without '--resume'");
    }
    const size_t recorded =
        (size_t)(progress->step - progress->origin) * simulation->model.problem.probe_site_count;
    if (recorded > 0 && !LIST_RESERVE(&simulation->traces, recorded)) {
        return report_out_of_memory(report);
    }
    simulation->traces.count = recorded;
    if (progress->averaged < 0 && simulation->model.scenario->view.field == VIEW_INTENSITY) {
        progress->averaged = 0;
    }
    plan_stop(simulation, progress->origin);
    if (simulation->rule.continuous && progress->history.window.first == progress->step) {
        history_open_window(&simulation->rule, &progress->history, progress->step);
    }
    stop_if_due(simulation, report);
    if (simulation->rule.continuous && simulation->stopped_by == STOP_NOT_YET &&
        !history_meets_schedule(&simulation->rule, &progress->history)) {
        report_warning(report, simulation->model.scenario->run.section.origin,
                       "the steady wave is measured over other windows than in an unbroken run of "
                       "this length, so the spectra differ as far as it is not yet steady");
    }
    return STATUS_OK;
}

Status simulation_restore(Simulation *simulation, StateSpan span, const void *bytes,
                          Report *report) {
    if (span.block >= FIRST_ARRAY_BLOCK) {
        return state_write(simulation, range_of(span), bytes, report);
    }
    if (span.bytes > 0) {
        memcpy(host_bytes(simulation, span), bytes, span.bytes);
    }
    return span.block == BLOCK_PROGRESS ? adopt_progress(simulation, report) : STATUS_OK;
}
