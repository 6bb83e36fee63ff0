#include "sweep/sweep_job.h"

#include "core/clock.h"
#include "scenario/fingerprint.h"
#include "sweep/dispatch.h"
#include "sweep/field_maps.h"
#include "sweep/save.h"

static size_t run_count(const SweepJob *job) {
    return job->setup.scenario->sweep.values.count;
}

Status sweep_job_check(SweepJob *job, const SimulationOptions *reserving) {
    const JobHooks *hooks = &job->setup.hooks;
    Plan *plan = &job->plan;
    job->start_time = clock_seconds();
    TRY(plan_begin(plan, job->setup.scenario, reserving, job->setup.report));
    hooks->begin(hooks->context, "checking the values");
    while (plan->checked < run_count(job) && !job_is_interrupted(hooks)) {
        plan_check_more(plan, job->setup.report);
        if (plan->checked < run_count(job)) {
            hooks->progress(hooks->context, (double)plan->checked / (double)run_count(job));
        }
    }
    hooks->end(hooks->context);
    return job_is_interrupted(hooks) ? STATUS_OK
                                     : plan_finish(plan, job->setup.study, job->setup.report);
}

static Status open_outputs(SweepJob *job) {
    const Output *output = &job->setup.scenario->output;
    const bool resumes = job->setup.resumes;
    if (resumes && !journal_exists(output->directory)) {
        return report_error(job->setup.report, (Origin){0},
                            "--resume finds no checkpoint.sweep in %s; name the sweep's folder "
                            "with --output, or start again without --resume",
                            output->directory);
    }
    TRY(folder_open(output->directory, &job->folder, job->setup.report));
    job->has_folder = true;
    TRY(output->video ? video_reserve(output->video, output->fps, &job->video, job->setup.report)
                      : STATUS_OK);
    job->listing = listing_of(&job->folder);
    TRY(journal_open(&job->journal, &job->folder, job->setup.scenario, job->plan.keys, resumes,
                     job->setup.study == STUDY_CONVERGE, job->setup.report));
    if (resumes) {
        report_note(job->setup.report, "the checkpoint has %zu of the %zu runs",
                    job->journal.finished, run_count(job));
    }
    job->failed = calloc(run_count(job), sizeof *job->failed);
    return job->failed ? STATUS_OK : report_out_of_memory(job->setup.report);
}

static Status save_frames(SweepJob *job) {
    const Output *output = &job->setup.scenario->output;
    const JobHooks *hooks = &job->setup.hooks;
    if (output->frames <= 0 && !output->video) {
        return STATUS_OK;
    }
    hooks->begin(hooks->context, "drawing frames");
    Status status =
        field_maps_save_frames(&job->overview, &job->folder, job->video, hooks, job->setup.report);
    status = video_close(job->video, status, job->setup.report);
    job->video = NULL;
    hooks->end(hooks->context);
    return status;
}

static Status save(SweepJob *job) {
    const Journal *journal = &job->journal;
    SweepOverview *overview = &job->overview;
    TRY(overview_gather(overview, journal, &job->plan.filter, job->setup.report));
    overview->first.results.finished = journal->finished == run_count(job);
    SweepTotals totals = {.finished = journal->finished,
                          .failed = {job->failed_values.items, job->failed_values.count},
                          .updates = overview->updates};
    Outcome outcome = {.scenario = job->setup.scenario,
                       .grid = &overview->first_layout.model.grid,
                       .refits = &overview->first_layout.model.refits,
                       .correction = &overview->first_layout.model.correction,
                       .status = overview->first.status,
                       .results = &overview->first.results,
                       .frames =
                           job->setup.scenario->output.frames > 0 ? (int64_t)journal->finished : 0,
                       .messages = job->setup.report,
                       .totals = &totals};
    outcome.status.stepping_seconds = overview->stepping_seconds;
    outcome.status.parts = simulation_part_count(&job->setup.options);
    Status status = sweep_save(overview, &outcome, &job->listing, job->setup.report);
    totals.wall_seconds = clock_seconds() - job->start_time;
    status = status == STATUS_OK ? save_frames(job) : status;
    TRY(listing_finish(&job->listing, &outcome, status, job->setup.report));
    totals.wall_seconds = clock_seconds() - job->start_time;
    job->setup.hooks.saved(job->setup.hooks.context, &outcome, &job->folder);
    return STATUS_OK;
}

static Status conclude(SweepJob *job) {
    const Sweep *sweep = &job->setup.scenario->sweep;
    const Journal *journal = &job->journal;
    for (size_t run = 0; run < run_count(job); run++) {
        if (job->failed[run] && !LIST_PUSH(&job->failed_values, sweep->values.values[run])) {
            return report_out_of_memory(job->setup.report);
        }
    }
    if (job->setup.watch) {
        const size_t failed = job->failed_values.count;
        const double share = (double)(journal->finished + failed) / (double)run_count(job);
        job->setup.watch(job->setup.watcher, (SweepProgress){journal, failed, share, true});
    }
    TRY(journal->finished > 0 ? save(job) : STATUS_OK);
    const size_t missing = run_count(job) - journal->finished;
    if (missing > 0 && !job_is_interrupted(&job->setup.hooks)) {
        return report_failure(
            job->setup.report, "%zu of the %zu runs failed; %s", missing, run_count(job),
            journal->finished > 0
                ? "the others are saved, and --resume tries only the missing ones again"
                : "there is nothing to save");
    }
    if (missing > 0) {
        report_note(job->setup.report, "the sweep is unfinished; add --resume to go on with it");
    } else if (!job_is_interrupted(&job->setup.hooks) && job->setup.scenario->run.checkpoint == 0) {
        journal_remove(journal);
    }
    return STATUS_OK;
}

static Status run_and_save(SweepJob *job) {
    const JobHooks *hooks = &job->setup.hooks;
    hooks->set_up(hooks->context, false);
    const bool goes_on = !job_is_interrupted(hooks);
    const Status opened = goes_on ? open_outputs(job) : STATUS_OK;
    if (opened != STATUS_OK || !goes_on) {
        sweep_job_cancel(job);
        return opened;
    }
    const SweepWork work = {run_count(job) - job->journal.finished, job->plan.largest,
                            job->plan.shares_geometry,
                            scenario_sweep_fingerprint(job->setup.scenario)};
    job->setup.options.shared_media = job->plan.first.simulation;
    TRY(dispatch_lead(&job->setup, work, &job->journal, job->failed));
    return conclude(job);
}

Status sweep_job_run(SweepJob *job) {
    const Status status = run_and_save(job);
    video_close(job->video, STATUS_FAILED, NULL);
    return status;
}

void sweep_job_cancel(SweepJob *job) {
    dispatch_lead(&job->setup, (SweepWork){0}, NULL, NULL);
}

void sweep_job_free(SweepJob *job) {
    overview_free(&job->overview);
    LIST_FREE(&job->failed_values);
    free(job->failed);
    journal_close(&job->journal);
    if (job->has_folder) {
        folder_close(&job->folder);
    }
    plan_free(&job->plan);
}
