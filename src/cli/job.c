#include "cli/job.h"

#include <inttypes.h>

#include "cli/budget.h"
#include "cli/converge.h"
#include "cli/describe.h"
#include "cli/run.h"
#include "cli/signals.h"
#include "core/format.h"
#include "export/listing.h"
#include "export/snapshots.h"
#include "sim/host_memory.h"

typedef struct {
    const Options *options;
    Scenario *scenario;
    Console *console;
    Report *report; // the console's
    Folder folder;
    Listing listing;
    bool wants_window; // and has not tried to open it yet
    Run run;
    Results results;
} Job;

static Outcome outcome_of(const Job *job) {
    const Run *run = &job->run;
    return (Outcome){.scenario = job->scenario,
                     .grid = simulation_grid(run->simulation),
                     .status = simulation_status(run->simulation),
                     .results = &job->results,
                     .snapshots = &run->snapshots,
                     .frames = run->film.saves_pngs ? run->film.series.taken : 0,
                     .live_frames = run->film.is_live ? run->film.series.taken : 0,
                     .messages = job->report};
}

static Status save_edited(void *context, const Scenario *scenario, Simulation *simulation,
                          Report *report) {
    const Job *job = context;
    Folder folder;
    TRY(folder_check_held(&job->folder, report));
    TRY(folder_open(folder_file(&job->folder, "edited").text, &folder, report));
    Listing listing = listing_of(&folder);
    Results results = {0};
    Report messages = {0};
    Status status = results_collect(simulation, &results, &messages);
    if (status == STATUS_OK) {
        const Outcome outcome = {.scenario = scenario,
                                 .grid = simulation_grid(simulation),
                                 .status = simulation_status(simulation),
                                 .results = &results,
                                 .messages = &messages};
        status = listing_finish(&listing, &outcome, outcome_save(&outcome, &listing, &messages),
                                &messages);
    }
    report_move(&messages, report);
    results_free(&results);
    folder_close(&folder);
    return status;
}

static Status open_window(Job *job) {
    if (!job->wants_window) {
        return STATUS_OK;
    }
    job->wants_window = false;
    const ViewerOptions options = {.scenario = job->scenario,
                                   .simulation = job->options->simulation,
                                   .folder = job->folder.path.text,
                                   .interrupted = signals_interrupted,
                                   .save_edited = save_edited,
                                   .context = job};
    TRY(viewer_open(&options, simulation_grid(job->run.simulation), &job->run.viewer, job->report));
    if (!job->run.viewer) {
        report_note(job->report, "there is no display, so the run is headless");
    }
    return STATUS_OK;
}

static bool asks_for_nothing(const Scenario *scenario) {
    const Output *output = &scenario->output;
    return scenario->monitor_count == 0 && output->frames < 0 && !film_is_asked_for(output) &&
           output->snapshots == 0;
}

// Without a window, such a run gets frames. They were not in its reserve, so they take from
// `spare`.
static Status add_default_frames(Job *job, double *spare) {
    TRY(open_window(job));
    job->scenario->output.frames = job->run.viewer ? 0 : FILM_DEFAULT_FRAMES;
    const double bytes = job->run.viewer ? 0 : film_memory(job->scenario) + host_stack_bytes();
    if (bytes > *spare) {
        return report_error(job->report, (Origin){.file = job->scenario->path},
                            "a run that asks for nothing gets frames, which need %s of memory, but "
                            "%s is free; give [view] a smaller 'size', or add --frames 0",
                            format_bytes(bytes).text, format_bytes(*spare).text);
    }
    *spare -= bytes;
    return film_plan(&job->run.film, job->scenario, job->run.simulation, job->report);
}

// All that can be wrong with the scenario is found here, before anything is written.
static Status build(Job *job) {
    const char *folder = job->scenario->output.directory;
    if (job->options->resume && !checkpoint_exists(folder)) {
        return report_error(job->report, (Origin){0},
                            "--resume finds no checkpoint.h5 in %s; name the run's folder with "
                            "--output, or start again without --resume",
                            folder);
    }
    TRY(outcome_check_names(job->scenario, job->report));
    SimulationOptions *options = &job->run.fdtd->options;
    *options = budget_options(job->scenario, *options);
    TRY(job->options->converge ? budget_check_converge(job->scenario, options, job->report)
                               : STATUS_OK);
    TRY(run_start(&job->run));
    return film_plan(&job->run.film, job->scenario, job->run.simulation, job->report);
}

// Snapshots are on the disk twice while results.h5 is written.
static Status check_room(const Job *job) {
    const Run *run = &job->run;
    const double frames =
        film_spool_bytes(&run->film, simulation_status(run->simulation).planned_steps);
    const double snapshots =
        snapshots_spool_bytes(&run->snapshots, simulation_grid(run->simulation));
    return folder_check_room(&job->folder, frames + 2 * snapshots, job->report);
}

static Status open_outputs(Job *job) {
    Run *run = &job->run;
    TRY(folder_open(job->scenario->output.directory, &job->folder, job->report));
    run->folder = &job->folder;
    job->listing = listing_of(&job->folder);
    double spare = simulation_spare_bytes(run->simulation);
    TRY(asks_for_nothing(job->scenario) ? add_default_frames(job, &spare) : STATUS_OK);
    run->snapshots = snapshots_plan(job->scenario, run->simulation, run->folder);
    TRY(check_room(job));
    return film_open(&run->film, run->folder, job->options->simulation.backend.threads, spare,
                     job->report);
}

static Status resume(Job *job) {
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
static Status simulate(Job *job) {
    Run *run = &job->run;
    Series *const series[] = {&run->film.series, &run->snapshots};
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

// A signal may end the process while a finer grid is set up, so the run's numbers and its
// checkpoint are on the disk first. They would also outlast a kill.
static Status converge(Job *job) {
    if (!job->results.finished) {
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
    return converge_results(&job->run, &job->options->simulation, &job->results);
}

static Status film_loop(Job *job) {
    Film *film = &job->run.film;
    console_begin(job->console, "filming the loop");
    while (film->series.taken < film->loop_frames && job->results.finished &&
           !signals_interrupted()) {
        TRY(film_capture_loop(film, job->run.simulation, job->report));
        console_progress(job->console, (double)film->series.taken / (double)film->loop_frames);
    }
    console_end(job->console);
    return STATUS_OK;
}

static Status develop_film(Job *job) {
    Film *film = &job->run.film;
    console_begin(job->console, "drawing frames");
    while (film_undeveloped(film) > 0) {
        TRY(film_develop(film, job->report));
        console_progress(job->console, (double)film->developed / (double)film->series.taken);
    }
    console_end(job->console);
    return STATUS_OK;
}

// The numbers go first, since a failure of the pictures must not lose them.
static Status save(Job *job) {
    const Outcome outcome = outcome_of(job);
    const Status written = film_wait(&job->run.film, job->report);
    Status status = outcome_save(&outcome, &job->listing, job->report);
    status = status == STATUS_OK ? written : status;
    status = status == STATUS_OK ? develop_film(job) : status;
    TRY(listing_finish(&job->listing, &outcome, status, job->report));
    if (job->results.finished && job->scenario->run.checkpoint == 0 && !signals_interrupted()) {
        checkpoint_remove(&job->folder);
    } else if (!job->results.finished && checkpoint_exists(job->folder.path.text)) {
        report_note(job->report, "the run is unfinished; add --resume to go on with it");
    }
    console_flush(job->console);
    if (!job->console->quiet) {
        describe_outcome(&outcome, &job->folder);
    }
    return STATUS_OK;
}

// A resumed run's frames so far stay where they are.
static Status make_way_for_frames(Job *job) {
    const Film *film = &job->run.film;
    return film->is_live && film->series.taken == 0
               ? listing_set_aside(&job->listing, job->scenario, job->report)
               : STATUS_OK;
}

static Status work(Job *job) {
    Run *run = &job->run;
    TRY(build(job));
    signals_end_setup();
    TRY(open_outputs(job));
    TRY(job->options->resume ? resume(job) : checkpoint_retire(&job->folder, job->report));
    TRY(make_way_for_frames(job));
    TRY(simulate(job));
    TRY(results_collect(run->simulation, &job->results, job->report));
    // A failure on the finer grids or in the loop must not lose the results.
    const Status converged = job->options->converge ? converge(job) : STATUS_OK;
    const Status filmed = film_loop(job);
    if (filmed != STATUS_OK) {
        film_rewind(&run->film, job->report);
    }
    TRY(save(job));
    TRY(converged);
    TRY(filmed);
    return run->viewer ? viewer_play_on(run->viewer, &run->fdtd->simulation, job->report)
                       : STATUS_OK;
}

Status job_run(Fdtd *fdtd, const Options *options, Console *console) {
    Job job = {.options = options,
               .scenario = fdtd->scenario,
               .console = console,
               .report = &console->report,
               .wants_window = !options->headless,
               .run = {.fdtd = fdtd, .scenario = fdtd->scenario, .console = console}};
    const Status status = work(&job);
    results_free(&job.results);
    film_free(&job.run.film);
    series_rewind(&job.run.snapshots);
    handle_end_run(fdtd);
    viewer_close(job.run.viewer);
    if (job.run.folder) {
        listing_put_back(&job.listing, job.scenario, job.report);
        folder_close(&job.folder);
    }
    return status;
}
