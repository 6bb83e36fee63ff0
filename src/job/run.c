#include "job/run.h"

#include "core/clock.h"
#include "export/snapshots.h"
#include "sim/record.h"

// Parts all wait for the slowest after a batch, so without a window theirs are longer.
static const double BATCH_SECONDS = 0.04, SPLIT_BATCH_SECONDS = 0.3;

Outcome outcome_of_run(const Scenario *scenario, const Simulation *simulation,
                       const Results *results, const Report *messages) {
    return (Outcome){.scenario = scenario,
                     .grid = simulation_grid(simulation),
                     .refits = &simulation_model(simulation)->refits,
                     .correction = &simulation_model(simulation)->correction,
                     .status = simulation_status(simulation),
                     .results = results,
                     .messages = messages};
}

RunState run_state(Run *run) {
    return (RunState){run->scenario,
                      run->simulation,
                      &run->recorder.series,
                      &run->snapshots,
                      run->recorder.uses_scratch,
                      run->recorder.is_live ? run->folder : NULL};
}

Status run_save_checkpoint(Run *run) {
    Report *report = run->report;
    const RunState state = run_state(run);
    TRY(recorder_wait(&run->recorder, report));
    TRY(checkpoint_save(run->folder, &state, report));
    run->checkpoint_time = clock_seconds();
    return STATUS_OK;
}

Status run_restart(Run *run) {
    series_rewind(&run->snapshots);
    TRY(recorder_rewind(&run->recorder, run->report));
    return simulation_restart(run->simulation, run->report);
}

bool run_was_interrupted(const Run *run) {
    return simulation_status(run->simulation).stopped_by == STOP_INTERRUPTED;
}

static bool has_stopped(const Run *run) {
    return simulation_status(run->simulation).stopped_by != STOP_NOT_YET;
}

static bool keeps_checkpoints(const Run *run) {
    return run->folder && run->scenario->run.checkpoint > 0;
}

static bool is_checkpoint_due(const Run *run) {
    return keeps_checkpoints(run) && (has_stopped(run) || clock_seconds() - run->checkpoint_time >=
                                                              run->scenario->run.checkpoint);
}

static Status interrupt(Run *run) {
    if (keeps_checkpoints(run) ||
        (run->folder && !run->is_temporary && job_is_interrupted(run->hooks))) {
        TRY(run_save_checkpoint(run));
    }
    simulation_interrupt(run->simulation);
    return STATUS_OK;
}

// Takes up to `steps` steps, and none past the next frame or snapshot. The batch follows the
// device's speed, in whole passes.
static Status advance(Run *run, int64_t steps) {
    const SimulationStatus before = simulation_status(run->simulation);
    const int64_t due =
        index_min(series_next_step(&run->recorder.series), series_next_step(&run->snapshots));
    steps = index_min(index_min(steps, run->batch),
                      before.is_other_port ? INT64_MAX : due - before.step);
    const double start = clock_seconds();
    TRY(simulation_advance(run->simulation, steps, run->report));
    const double seconds = clock_seconds() - start;
    const double aim = before.parts > 1 && !run->viewer ? SPLIT_BATCH_SECONDS : BATCH_SECONDS;
    if (steps == run->batch && seconds < aim) {
        run->batch *= 2;
    } else if (seconds > 3 * aim && run->batch > before.steps_per_pass) {
        run->batch /= 2;
    }
    return STATUS_OK;
}

static Status loop(Run *run) {
    Simulation *simulation = run->simulation;
    Report *report = run->report;
    while (!has_stopped(run)) {
        ViewerCommand command = {VIEWER_ADVANCE, run->batch};
        if (run->viewer) {
            TRY(viewer_show(run->viewer, simulation, &command, report)); // coarsen, rotate, show
        }
        if (command.action == VIEWER_LEAVE || job_is_interrupted(run->hooks)) {
            return interrupt(run);
        }
        TRY(command.action == VIEWER_RESTART ? run_restart(run) : advance(run, command.steps));
        if (!simulation_status(simulation).is_other_port) {
            TRY(recorder_capture(&run->recorder, simulation, report)); // coarsen, rotate, save
            TRY(snapshots_capture(&run->snapshots, simulation, report));
        }
        if (is_checkpoint_due(run)) {
            TRY(run_save_checkpoint(run));
        }
        run->hooks->progress(run->hooks->context, simulation_status(simulation).progress);
    }
    return STATUS_OK;
}

Status run_to_stop(Run *run, const char *activity) {
    run->batch = simulation_status(run->simulation).steps_per_pass;
    run->checkpoint_time = clock_seconds();
    run->hooks->begin(run->hooks->context, activity);
    const Status status = loop(run);
    run->hooks->end(run->hooks->context);
    return status;
}
