// The host's part of the state.
#include "sim/state.h"

#include "sim/internal.h"

#define INTEGER(name, value)                                                                       \
    { name, {ELEMENT_INT64, 0, {0}}, &(value), false }
#define NUMBER(name, value)                                                                        \
    { name, {ELEMENT_DOUBLE, 0, {0}}, &(value), false }

HostArrays state_scalars(Simulation *simulation) {
    RunProgress *progress = &simulation->progress;
    EnergyHistory *history = &progress->history;
    return (HostArrays){
        {INTEGER("step", progress->step), INTEGER("origin_step", progress->origin),
         INTEGER("intensity_samples", progress->averaged),
         INTEGER("kept_window_first", progress->kept.first),
         INTEGER("kept_window_last", progress->kept.last),
         INTEGER("window_first", history->window.first),
         INTEGER("window_last", history->window.last), NUMBER("energy", history->energy),
         NUMBER("peak_energy", history->peak), NUMBER("driven_peak_energy", history->driven_peak),
         NUMBER("energy_sum", history->sum), NUMBER("mean_energy", history->mean),
         NUMBER("earlier_mean_energy", history->earlier_mean),
         NUMBER("energy_change", history->change),
         NUMBER("earlier_energy_change", history->earlier_change),
         NUMBER("wave_share", history->wave_share), NUMBER("wait_until_step", history->wait_until),
         NUMBER("progress", history->progress),
         NUMBER("stepping_seconds", progress->stepping_seconds)}};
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
Status state_adopt_scalars(Simulation *simulation, Report *report) {
    RunProgress *progress = &simulation->progress;
    if (!is_plausible(simulation)) {
        return report_error(report, (Origin){0},
                            "the checkpoint is damaged; run again without '--resume'");
    }
    TRY(state_reserve_arrays(simulation, report));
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

HostArrays state_host_arrays(Simulation *simulation) {
    const Model *model = &simulation->model;
    const Problem *problem = &model->problem;
    const Signals *signals = &model->sources.signals;
    DftReadings *readings = simulation->readings;
    FieldAverage *average = simulation->average;
    const size_t steps = (size_t)(simulation->progress.step - simulation->progress.origin);
    // Arrays with no elements stand for what the run does not have.
    const size_t kept = simulation->rule.continuous ? 0 : KEPT_READINGS;
    const size_t kept_sums = simulation->progress.kept.last > 0 ? problem->sum_count : 0;
    const size_t averages = simulation->rule.averaged_steps > 0;
    PortRuns *runs = &simulation->runs;
    return (HostArrays){{
        {"sources", {ELEMENT_DOUBLE, 1, {signals->state_count}}, signals->state, false},
        {"probes",
         {ELEMENT_REAL, 2, {steps, problem->probe_site_count}},
         simulation->traces.items,
         false},
        {"dft/kept_sums", {ELEMENT_COMPLEX, 1, {kept_sums}}, simulation->sums, false},
        {"dft_readings/steps", {ELEMENT_INT64, 1, {kept}}, readings->steps, false},
        {"dft_readings/energies", {ELEMENT_DOUBLE, 1, {kept}}, readings->energies, false},
        {"dft_readings/projections",
         {ELEMENT_COMPLEX, 3, {problem->frequency_count, kept, SUM_BUCKETS}},
         readings->sums,
         false},
        {"static_field/last_step", {ELEMENT_INT64, 1, {averages}}, &average->last_step, true},
        {"static_field/samples", {ELEMENT_INT64, 1, {averages}}, &average->samples, true},
        {"static_field/weight", {ELEMENT_DOUBLE, 1, {averages}}, &average->weight, true},
        {"static_field/rate", {ELEMENT_DOUBLE, 1, {averages * FIELD_BUCKETS}}, average->rate, true},
        {"static_field/fields",
         {ELEMENT_REAL, 1, {field_average_sites(simulation)}},
         average->fields,
         true},
        {"ports/current_run", {ELEMENT_INT64, 1, {runs->count > 0}}, &runs->current, false},
        {"ports/stepping_seconds", {ELEMENT_DOUBLE, 1, {runs->count > 0}}, &runs->seconds, false},
        {"ports/fingerprints", {ELEMENT_INT64, 1, {runs->count}}, runs->stamps, false},
        {"ports/steps", {ELEMENT_INT64, 1, {runs->count}}, runs->steps, false},
        {"ports/trust", {ELEMENT_INT64, 2, {runs->count, runs->frequencies}}, runs->trust, false},
        {"ports/waves",
         {ELEMENT_COMPLEX, 4, {runs->count, runs->ports, runs->frequencies, 2}},
         runs->waves,
         false},
    }};
}
