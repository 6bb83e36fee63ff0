#include "sim/port_runs.h"

#include "grid/mirror.h"
#include "scenario/fingerprint.h"
#include "sim/internal.h"

// Runs step together up to this many cells in all. A larger one keeps a GPU busy by itself, and
// several leave a CPU's cache. A checkpoint keeps only the runs that are over, and the current one.
static const double MOST_GPU_CELLS = 16e6, MOST_CPU_CELLS = 2e5;
// Of the DFT sums of all, which include those of other monitors.
static const double MOST_SUM_BYTES = 2e9;

static void drive(Simulation *simulation, size_t run) {
    Sources *sources = &simulation->model.sources;
    simulation->runs.current = (int64_t)run;
    sources->signals.first_live = sources->items[run].first_generator;
    sources->signals.live_end = sources->items[run].generator_end;
}

void port_runs_create(Simulation *simulation) {
    Model *model = &simulation->model;
    const Scenario *scenario = model->scenario;
    if (scenario->port_count == 0) {
        return;
    }
    const size_t count = scenario->source_count,
                 frequencies = model->monitors.items->frequencies.count;
    Pool *pool = &model->pool;
    simulation->runs = (PortRuns){
        count,
        scenario->port_count,
        frequencies,
        .stamps = pool_allocate(pool, count, sizeof(int64_t)),
        .steps = pool_allocate(pool, count, sizeof(int64_t)),
        .waves = pool_allocate(pool, count * scenario->port_count * frequencies, sizeof(PortWaves)),
        .trust = pool_allocate(pool, count * frequencies, sizeof(int64_t)),
        .stamp = (int64_t)(scenario_results_fingerprint(scenario) | 1),
        .beside = pool_allocate(pool, count, sizeof(Simulation *))};
    simulation->runs.count = pool->failed ? 0 : count;
    drive(simulation, 0);
}

static void end_beside(PortRuns *runs, size_t run) {
    simulation_free(runs->beside[run]);
    runs->beside[run] = NULL;
}

void port_runs_free(PortRuns *runs) {
    for (size_t run = 0; run < runs->count; run++) {
        end_beside(runs, run);
    }
}

bool port_runs_are_pending(const PortRuns *runs) {
    bool pending = false;
    for (size_t run = 1; run < runs->count; run++) {
        pending |= !port_run_is_over(runs, run);
    }
    return pending;
}

static Status keep_waves(Simulation *stopped, PortRuns *runs, Report *report) {
    const size_t run = (size_t)stopped->runs.current;
    Record record;
    TRY(simulation_record(stopped, &record, report));
    FrequencyBin *bins = calloc(runs->frequencies, sizeof *bins);
    if (!bins) {
        return report_out_of_memory(report);
    }
    frequency_bins_fill(&record, 0, bins);
    Status status = STATUS_OK;
    for (size_t port = 0; port < runs->ports && status == STATUS_OK; port++) {
        status = port_waves_measure(&record, port, bins, port_run_waves(runs, run, port), report);
    }
    for (size_t k = 0; k < runs->frequencies; k++) {
        runs->trust[run * runs->frequencies + k] = bins[k].trust;
    }
    free(bins);
    runs->stamps[run] = status == STATUS_OK ? runs->stamp : 0;
    runs->steps[run] = stopped->stop_step;
    runs->seconds += stopped->progress.stepping_seconds;
    return status;
}

Status port_runs_so_far(const PortRuns *runs, Pool *pool, PortRuns *copy, Report *report) {
    const size_t bins = runs->count * runs->frequencies;
    *copy = *runs;
    copy->stamps = pool_copy(pool, runs->stamps, runs->count, sizeof *runs->stamps);
    copy->steps = pool_copy(pool, runs->steps, runs->count, sizeof *runs->steps);
    copy->waves = pool_copy(pool, runs->waves, bins * runs->ports, sizeof *runs->waves);
    copy->trust = pool_copy(pool, runs->trust, bins, sizeof *runs->trust);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (size_t run = 1; run < runs->count; run++) {
        TRY(runs->beside[run] ? keep_waves(runs->beside[run], copy, report) : STATUS_OK);
    }
    return STATUS_OK;
}

static bool has_room(const Simulation *simulation) {
    const Model *model = &simulation->model;
    const double count = (double)simulation->runs.count;
    const bool on_gpu = simulation->device.calls == &cuda_backend;
    return count * grid_stepped_cell_count(&model->grid) <=
               (on_gpu ? MOST_GPU_CELLS : MOST_CPU_CELLS) &&
           count * (double)(model->whole.sum_count * sizeof(Phasor)) <= MOST_SUM_BYTES &&
           simulation_copies_that_fit(simulation) >= count;
}

// A run that finds no room after all waits for its turn.
static void start_beside(Simulation *simulation) {
    PortRuns *runs = &simulation->runs;
    Report ignored = {0};
    for (size_t run = 1; run < runs->count; run++) {
        if (!port_run_is_over(runs, run) && (int64_t)run != runs->current &&
            simulation_duplicate(simulation, &runs->beside[run], &ignored) == STATUS_OK) {
            drive(runs->beside[run], run);
        }
    }
    report_free(&ignored);
}

// The last run that is neither over nor under way, or else run 0.
static size_t next_turn(const PortRuns *runs) {
    size_t run = runs->count - 1;
    while (run > 0 && (port_run_is_over(runs, run) || runs->beside[run])) {
        run--;
    }
    return run;
}

static Status take_turn(Simulation *simulation, size_t run, Report *report) {
    drive(simulation, run);
    return simulation->progress.step > 0 ? simulation_restart(simulation, report) : STATUS_OK;
}

// After a checkpoint, the current run may be any, and those that were over may now be too short.
static Status arrange(Simulation *simulation, bool together, Report *report) {
    PortRuns *runs = &simulation->runs;
    if (runs->current < 0 || runs->current >= (int64_t)runs->count) {
        return report_error(report, (Origin){0},
                            "the checkpoint is damaged; run again without '--resume'");
    }
    runs->is_arranged = true;
    drive(simulation, (size_t)runs->current);
    if (together && has_room(simulation)) {
        start_beside(simulation);
    }
    return runs->current == 0 && next_turn(runs) > 0
               ? take_turn(simulation, next_turn(runs), report)
               : STATUS_OK;
}

Status port_runs_go_on(Simulation *simulation, bool together, Report *report) {
    PortRuns *runs = &simulation->runs;
    if (runs->count == 0 || runs->is_interrupted) {
        return STATUS_OK;
    }
    TRY(runs->is_arranged ? STATUS_OK : arrange(simulation, together, report));
    for (size_t run = 1; run < runs->count; run++) {
        if (runs->beside[run] && runs->beside[run]->stopped_by != STOP_NOT_YET) {
            TRY(keep_waves(runs->beside[run], runs, report));
            end_beside(runs, run);
        }
    }
    if (runs->current > 0 && simulation->stopped_by != STOP_NOT_YET) {
        TRY(keep_waves(simulation, runs, report));
        return take_turn(simulation, next_turn(runs), report);
    }
    return STATUS_OK;
}

double port_runs_progress(const PortRuns *runs, double current) {
    double done = current;
    for (size_t run = 1; run < runs->count; run++) {
        done += runs->beside[run] ? simulation_status(runs->beside[run]).progress
                                  : port_run_is_over(runs, run);
    }
    return done / fmax((double)runs->count, 1);
}

int64_t port_runs_steps(const PortRuns *runs) {
    int64_t steps = 0;
    for (size_t run = 1; run < runs->count; run++) {
        steps += port_run_is_over(runs, run) ? runs->steps[run] : 0;
    }
    return steps;
}
