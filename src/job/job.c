#include "job/job.h"

#include <inttypes.h>

#include "core/format.h"
#include "core/host_memory.h"
#include "export/listing.h"
#include "export/snapshots.h"
#include "job/budget.h"
#include "job/run.h"
#include "job/study.h"
#include "scenario/silent.h"
#include "sim/record.h"

typedef struct {
    const JobOptions *options;
    Scenario *scenario;
    const JobHooks *hooks;
    Report *report;
    Folder folder;
    Listing listing;
    bool wants_window; // and has not tried to open it yet
    Run run;
    Results results;
    SilentScenario silent;
} RunJob;

static Outcome outcome_of(const RunJob *job) {
    const Run *run = &job->run;
    Outcome outcome = outcome_of_run(job->scenario, run->simulation, &job->results, job->report);
    outcome.snapshots = &run->snapshots;
    outcome.frames = run->recorder.saves_pngs ? run->recorder.series.taken : 0;
    outcome.live_frames = run->recorder.is_live ? run->recorder.series.taken : 0;
    return outcome;
}

static bool is_interrupted(void *context) {
    const RunJob *job = context;
    return job_is_interrupted(job->hooks);
}

static Status save_edited(void *context, const Scenario *scenario, Simulation *simulation,
                          Report *report) {
    const RunJob *job = context;
    Folder folder;
    TRY(folder_check_held(&job->folder, report));
    TRY(folder_open(folder_file(&job->folder, "edited").text, &folder, report));
    Listing listing = listing_of(&folder);
    Results results = {0};
    Report messages = {0};
    Status status = results_collect(simulation, &results, &messages);
    if (status == STATUS_OK) {
        const Outcome outcome = outcome_of_run(scenario, simulation, &results, &messages);
        status = listing_finish(&listing, &outcome, outcome_save(&outcome, &listing, &messages),
                                &messages);
    }
    report_move(&messages, report);
    results_free(&results);
    folder_close(&folder);
    return status;
}

static Status open_window(RunJob *job) {
    if (!job->wants_window) {
        return STATUS_OK;
    }
    job->wants_window = false;
    const ViewerOptions options = {.scenario = job->scenario,
                                   .simulation = job->options->simulation,
                                   .folder = job->run.folder ? job->folder.path.text
                                                             : job->scenario->output.directory,
                                   .examples = job->options->examples,
                                   .has_file = !job->options->starts_empty,
                                   .interrupted = is_interrupted,
                                   .save_edited = save_edited,
                                   .context = job};
    TRY(viewer_open(&options, simulation_grid(job->run.simulation), &job->run.viewer, job->report));
    if (!job->run.viewer && job->scenario->source_count > 0) {
        report_note(job->report, "there is no display, so the run is headless");
    }
    return STATUS_OK;
}

static bool asks_for_nothing(const Scenario *scenario) {
    const Output *output = &scenario->output;
    return scenario->monitor_count == 0 && output->frames < 0 && !output_has_frames(output) &&
           output->snapshots == 0;
}

// Without a window, such a run gets frames. They were not in its reserve, so they take from
// `spare`.
static Status add_default_frames(RunJob *job, double *spare) {
    TRY(open_window(job));
    job->scenario->output.frames = job->run.viewer ? 0 : DEFAULT_FRAMES;
    const double bytes = job->run.viewer ? 0 : recorder_memory(job->scenario) + host_stack_bytes();
    if (bytes > *spare) {
        return report_error(job->report, (Origin){.file = job->scenario->path},
                            "a run that asks for nothing gets frames, which need %s of memory, but "
                            "%s is free; give [view] a smaller 'size', or add --frames 0",
                            format_bytes(bytes).text, format_bytes(*spare).text);
    }
    *spare -= bytes;
    return recorder_plan(&job->run.recorder, job->scenario, job->run.simulation, job->report);
}

// All that can be wrong with the scenario is found here, before anything is written.
static Status build(RunJob *job) {
    const char *folder = job->scenario->output.directory;
    if (job->options->resume && !checkpoint_exists(folder)) {
        return report_error(job->report, (Origin){0},
                            "--resume finds no checkpoint.h5 in %s; name the run's folder with "
                            "--output, or start again without --resume",
                            folder);
    }
    TRY(outcome_check_names(job->scenario, job->report));
    const SimulationOptions options = budget_options(job->scenario, job->options->simulation);
    TRY(budget_check_study(job->options->study, job->scenario, &options, job->report));
    TRY(simulation_create(job->scenario, &options, &job->run.simulation, job->report));
    return recorder_plan(&job->run.recorder, job->scenario, job->run.simulation, job->report);
}

// Snapshots are on the disk twice while results.h5 is written.
static Status check_room(const RunJob *job) {
    const Run *run = &job->run;
    const double frames =
        recorder_scratch_bytes(&run->recorder, simulation_status(run->simulation).planned_steps);
    const double snapshots =
        snapshots_scratch_bytes(&run->snapshots, simulation_grid(run->simulation));
    const double maps = simulation_scratch_bytes(run->simulation);
    return folder_check_room(&job->folder, frames + 2 * snapshots + maps, job->report);
}

static Status open_outputs(RunJob *job) {
    Run *run = &job->run;
    TRY(folder_open(job->scenario->output.directory, &job->folder, job->report));
    run->folder = &job->folder;
    job->listing = listing_of(&job->folder);
    double spare = simulation_spare_bytes(run->simulation);
    TRY(asks_for_nothing(job->scenario) ? add_default_frames(job, &spare) : STATUS_OK);
    run->snapshots = snapshots_plan(job->scenario, run->simulation, run->folder);
    TRY(check_room(job));
    return recorder_open(&run->recorder, run->folder, job->options->simulation.backend.threads,
                         spare, job->report);
}

static Status resume(RunJob *job) {
    const RunState state = run_state(&job->run);
    const int64_t length = simulation_status(state.simulation).planned_steps;
    TRY(checkpoint_restore(&job->folder, &state, job->report));
    const int64_t step = simulation_status(state.simulation).step;
    report_note(job->report, "going on from step %" PRId64, step);
    if (length > 0 && step > length) {
        report_warning(job->report, job->scenario->run.section.origin,
                       "the checkpoint is past the run's %" PRId64
                       " steps, so the results cover %" PRId64
                       "; for a shorter run, leave out --resume",
                       length, step);
    }
    return STATUS_OK;
}

// Frames and snapshots are spread over the run, so with `time = auto` a first run finds its length.
// That one goes at full speed, before the window opens.
static Status simulate(RunJob *job) {
    Run *run = &job->run;
    Series *const series[] = {&run->recorder.series, &run->snapshots};
    if (series_needs_length(series[0]) || series_needs_length(series[1])) {
        TRY(run_to_stop(run, "finding the run's length"));
        if (run_was_interrupted(run)) {
            return STATUS_OK;
        }
        for (size_t k = 0; k < COUNT_OF(series); k++) {
            if (series_needs_length(series[k])) {
                series[k]->steps = simulation_status(run->simulation).stop_step;
            }
        }
        TRY(run_restart(run));
    }
    TRY(open_window(job));
    return run_to_stop(run, "running");
}

// A signal may end the process while another grid is set up, so the run's numbers and its
// checkpoint are on the disk first. They would also outlast a kill.
static Status study(RunJob *job) {
    if (job->options->study == STUDY_NONE || !job->results.finished) {
        return STATUS_OK;
    }
    TRY(job->scenario->run.checkpoint > 0 ? STATUS_OK : run_save_checkpoint(&job->run));
    Outcome outcome = outcome_of(job);
    outcome.is_interim = true;
    Report repeated = {0};
    const Status saved = listing_finish(
        &job->listing, &outcome, outcome_save(&outcome, &job->listing, &repeated), &repeated);
    if (saved != STATUS_OK) {
        report_move(&repeated, job->report);
    }
    report_free(&repeated);
    TRY(saved);
    return study_results(job->options->study, &job->run, &job->options->simulation, &job->results);
}

static Status record_loop(RunJob *job) {
    FrameRecorder *recorder = &job->run.recorder;
    job->hooks->begin(job->hooks->context, "filming the loop");
    while (recorder->series.taken < recorder->loop_frames && job->results.finished &&
           !is_interrupted(job)) {
        TRY(recorder_capture_loop(recorder, job->run.simulation, job->report));
        job->hooks->progress(job->hooks->context,
                             (double)recorder->series.taken / (double)recorder->loop_frames);
    }
    job->hooks->end(job->hooks->context);
    return STATUS_OK;
}

static Status encode_frames(RunJob *job) {
    FrameRecorder *recorder = &job->run.recorder;
    job->hooks->begin(job->hooks->context, "drawing frames");
    while (recorder_frames_left(recorder) > 0) {
        TRY(recorder_encode_next(recorder, job->report));
        job->hooks->progress(job->hooks->context,
                             (double)recorder->encoded / (double)recorder->series.taken);
    }
    job->hooks->end(job->hooks->context);
    return STATUS_OK;
}

// The numbers go first, since a failure of the pictures must not lose them.
static Status save(RunJob *job) {
    const Outcome outcome = outcome_of(job);
    const Status written = recorder_wait(&job->run.recorder, job->report);
    Status status = outcome_save(&outcome, &job->listing, job->report);
    status = status == STATUS_OK ? written : status;
    status = status == STATUS_OK ? encode_frames(job) : status;
    TRY(listing_finish(&job->listing, &outcome, status, job->report));
    if (job->results.finished && job->scenario->run.checkpoint == 0 && !is_interrupted(job)) {
        checkpoint_remove(&job->folder);
    } else if (!job->results.finished && checkpoint_exists(job->folder.path.text)) {
        report_note(job->report, "the run is unfinished; add --resume to go on with it");
    }
    job->hooks->saved(job->hooks->context, &outcome, &job->folder);
    return STATUS_OK;
}

// A resumed run's frames so far stay where they are.
static Status make_way_for_frames(RunJob *job) {
    const FrameRecorder *recorder = &job->run.recorder;
    return recorder->is_live && recorder->series.taken == 0
               ? listing_set_aside(&job->listing, job->scenario, job->report)
               : STATUS_OK;
}

static Status work(RunJob *job) {
    Run *run = &job->run;
    TRY(build(job));
    job->hooks->set_up(job->hooks->context, false);
    if (is_interrupted(job)) {
        return STATUS_OK;
    }
    TRY(open_outputs(job));
    TRY(job->options->resume ? resume(job) : checkpoint_retire(&job->folder, job->report));
    TRY(make_way_for_frames(job));
    TRY(simulate(job));
    if (run->is_temporary && is_interrupted(job)) {
        return STATUS_OK;
    }
    TRY(results_collect(run->simulation, &job->results, job->report));
    // A failure on the other grids or in the loop must not lose the results.
    const Status studied = study(job);
    const Status recorded = record_loop(job);
    if (recorded != STATUS_OK) {
        recorder_rewind(&run->recorder, job->report);
    }
    TRY(save(job));
    TRY(studied);
    TRY(recorded);
    return run->viewer ? viewer_continue(run->viewer, &run->simulation, job->report) : STATUS_OK;
}

// A scene with no source has no run of its own, but can be drawn in. Its folder is made only once
// there is a window.
static Status draw(RunJob *job) {
    Run *run = &job->run;
    TRY(simulation_create(scenario_or_silent(job->scenario, &job->silent),
                          &job->options->simulation, &run->simulation, job->report));
    job->hooks->set_up(job->hooks->context, false);
    TRY(open_window(job));
    if (!run->viewer && !job->options->starts_empty) {
        simulation_free(run->simulation);
        run->simulation = NULL;
        return work(job); // which refuses it
    }
    if (!run->viewer) {
        return report_failure(job->report,
                              "--new needs a window to draw in, but there is no display; run it on "
                              "a desktop or through ssh -X, or start from a file: fdtd --example "
                              "double_slit > scene.ini");
    }
    TRY(folder_open(job->scenario->output.directory, &job->folder, job->report));
    const Status status = viewer_continue(run->viewer, &run->simulation, job->report);
    folder_close(&job->folder);
    return status;
}

Status job_run(const Job *given) {
    const JobOptions *options = given->options;
    Scenario *scenario = given->scenario;
    RunJob job = {.options = options,
                  .scenario = scenario,
                  .hooks = &given->hooks,
                  .report = given->report,
                  .wants_window = options->wants_window,
                  .run = {scenario, .hooks = &given->hooks, given->report,
                          .is_temporary = scenario->output.directory == options->temporary_folder}};
    const bool is_sketch = options->wants_window && !options->resume && scenario->source_count == 0;
    const Status status = options->starts_empty || is_sketch ? draw(&job) : work(&job);
    results_free(&job.results);
    recorder_free(&job.run.recorder);
    series_rewind(&job.run.snapshots);
    simulation_free(job.run.simulation);
    viewer_close(job.run.viewer);
    if (job.run.folder) {
        listing_put_back(&job.listing, job.scenario, job.report);
        folder_close(&job.folder);
    }
    return status;
}
