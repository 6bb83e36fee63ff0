#include "cli/sweep.h"

#include <unistd.h>

#include "cli/budget.h"
#include "cli/check.h"
#include "cli/deal.h"
#include "cli/describe.h"
#include "cli/signals.h"
#include "core/clock.h"
#include "export/video.h"
#include "scenario/fingerprint.h"
#include "sweep/field_maps.h"
#include "sweep/save.h"

typedef struct {
    Venue venue;
    const Scenario *scenario;
    Report *report; // the console's
    double start_time;
    Plan plan;
    Folder folder;
    bool has_folder;
    Listing listing;
    Video *video;
    Journal journal;
    bool *failed; // one a run
    SweepOverview overview;
    LIST(double) failed_values;
} Campaign;

static size_t run_count(const Campaign *campaign) {
    return campaign->scenario->sweep.values.count;
}

static Status check_converge(const Plan *plan, Report *report) {
    Scenario *largest = NULL;
    TRY(scenario_of_run(plan->scenario, plan->largest, &largest, report));
    const Status status = budget_check_converge(largest, &plan->options, report);
    scenario_free(largest);
    return status;
}

static Status check_values(Campaign *campaign) {
    const Options *options = campaign->venue.options;
    Console *console = campaign->venue.console;
    Plan *plan = &campaign->plan;
    const SimulationOptions budgeted = budget_options(campaign->scenario, options->simulation);
    TRY(plan_begin(plan, campaign->scenario, &budgeted, campaign->report));
    console_begin(console, "checking the values");
    while (plan->checked < run_count(campaign)) {
        plan_check_more(plan, campaign->report);
        if (plan->checked < run_count(campaign)) {
            console_progress(console, (double)plan->checked / (double)run_count(campaign));
        }
    }
    console_end(console);
    TRY(plan_finish(plan, options->converge, campaign->report));
    return options->converge ? check_converge(plan, campaign->report) : STATUS_OK;
}

// --check shows the value that takes the most memory.
static Status show_plan(const Campaign *campaign) {
    const Plan *plan = &campaign->plan;
    Instance instance = {.run = plan->largest};
    Report repeated = {0};
    Status status =
        instance_build(&instance, campaign->scenario, simulation_check, &plan->options, &repeated);
    if (status == STATUS_OK) {
        instance.scenario->output = campaign->scenario->output;
        status = check_show(instance.scenario, instance.simulation, campaign->venue.console);
    } else {
        report_move(&repeated, campaign->report);
    }
    if (status == STATUS_OK && !campaign->venue.console->quiet) {
        describe_sweep_plan(&campaign->scenario->sweep, plan->largest);
    }
    report_free(&repeated);
    instance_free(&instance);
    return status;
}

static Status open_outputs(Campaign *campaign) {
    const Output *output = &campaign->scenario->output;
    const bool resumes = campaign->venue.options->resume;
    if (resumes && !journal_exists(output->directory)) {
        return report_error(campaign->report, (Origin){0},
                            "--resume finds no checkpoint.sweep in %s; name the sweep's folder "
                            "with --output, or start again without --resume",
                            output->directory);
    }
    signals_end_setup();
    TRY(folder_open(output->directory, &campaign->folder, campaign->report));
    campaign->has_folder = true;
    TRY(output->video
            ? video_reserve(output->video, output->fps, &campaign->video, campaign->report)
            : STATUS_OK);
    campaign->listing = listing_of(&campaign->folder);
    TRY(journal_open(&campaign->journal, &campaign->folder, campaign->scenario, campaign->plan.keys,
                     resumes, campaign->venue.options->converge, campaign->report));
    if (resumes) {
        report_note(campaign->report, "the checkpoint has %zu of the %zu runs",
                    campaign->journal.finished, run_count(campaign));
    }
    campaign->failed = calloc(run_count(campaign), sizeof *campaign->failed);
    return campaign->failed ? STATUS_OK : report_out_of_memory(campaign->report);
}

static Status prepare(Campaign *campaign) {
    TRY(check_values(campaign));
    return campaign->venue.options->task == TASK_CHECK ? show_plan(campaign)
                                                       : open_outputs(campaign);
}

static void show_share(void *console, double share) {
    console_progress(console, share);
}

static Status save_frames(Campaign *campaign) {
    const Output *output = &campaign->scenario->output;
    Console *console = campaign->venue.console;
    if (output->frames <= 0 && !output->video) {
        return STATUS_OK;
    }
    console_begin(console, "drawing frames");
    Status status = field_maps_save_frames(&campaign->overview, &campaign->folder, campaign->video,
                                           (Onlooker){show_share, console}, campaign->report);
    status = video_close(campaign->video, status, campaign->report);
    campaign->video = NULL;
    console_end(console);
    return status;
}

static Status save(Campaign *campaign) {
    const Journal *journal = &campaign->journal;
    SweepOverview *overview = &campaign->overview;
    TRY(overview_gather(overview, journal, &campaign->plan.filter, campaign->report));
    overview->first.results.finished = journal->finished == run_count(campaign);
    SweepTotals totals = {.finished = journal->finished,
                          .failed = {campaign->failed_values.items, campaign->failed_values.count},
                          .updates = overview->updates};
    Outcome outcome = {.scenario = campaign->scenario,
                       .grid = &overview->first_layout.model.grid,
                       .status = overview->first.status,
                       .results = &overview->first.results,
                       .frames =
                           campaign->scenario->output.frames > 0 ? (int64_t)journal->finished : 0,
                       .messages = campaign->report,
                       .totals = &totals};
    outcome.status.stepping_seconds = overview->stepping_seconds;
    Status status = sweep_save(overview, &outcome, &campaign->listing, campaign->report);
    totals.wall_seconds = clock_seconds() - campaign->start_time;
    status = status == STATUS_OK ? save_frames(campaign) : status;
    TRY(listing_finish(&campaign->listing, &outcome, status, campaign->report));
    totals.wall_seconds = clock_seconds() - campaign->start_time;
    console_flush(campaign->venue.console);
    if (!campaign->venue.console->quiet) {
        describe_outcome(&outcome, &campaign->folder);
    }
    return STATUS_OK;
}

static Status conclude(Campaign *campaign) {
    const Sweep *sweep = &campaign->scenario->sweep;
    const Journal *journal = &campaign->journal;
    for (size_t run = 0; run < run_count(campaign); run++) {
        if (campaign->failed[run] &&
            !LIST_PUSH(&campaign->failed_values, sweep->values.values[run])) {
            return report_out_of_memory(campaign->report);
        }
    }
    TRY(journal->finished > 0 ? save(campaign) : STATUS_OK);
    const size_t missing = run_count(campaign) - journal->finished;
    if (missing > 0 && !signals_interrupted()) {
        return report_failure(
            campaign->report, "%zu of the %zu runs failed; %s", missing, run_count(campaign),
            journal->finished > 0
                ? "the others are saved, and --resume tries only the missing ones again"
                : "there is nothing to save");
    }
    if (missing > 0) {
        report_note(campaign->report, "the sweep is unfinished; add --resume to go on with it");
    } else if (!signals_interrupted() && campaign->scenario->run.checkpoint == 0) {
        journal_remove(journal);
    }
    return STATUS_OK;
}

static Status lead(Campaign *campaign) {
    const Status prepared = prepare(campaign);
    const bool goes_on = prepared == STATUS_OK && campaign->failed;
    const Briefing briefing = {.runs =
                                   goes_on ? run_count(campaign) - campaign->journal.finished : 0,
                               .largest = campaign->plan.largest,
                               .shares_geometry = campaign->plan.shares_geometry,
                               .fingerprint = scenario_sweep_fingerprint(campaign->scenario)};
    campaign->venue.lender = campaign->plan.first.simulation;
    TRY(deal_lead(&campaign->venue, briefing, &campaign->journal, campaign->failed));
    return goes_on ? conclude(campaign) : prepared;
}

Status sweep_run(const Scenario *scenario, const Options *options, Console *console) {
    Campaign campaign = {.venue = {scenario, options, console, .cluster = cluster_join()},
                         .scenario = scenario,
                         .report = &console->report,
                         .start_time = clock_seconds()};
    const Status status =
        campaign.venue.cluster.rank == LEADER ? lead(&campaign) : deal_follow(&campaign.venue);
    console_flush(console);
    video_close(campaign.video, STATUS_FAILED, NULL);
    if (signals_interrupted()) { // the crew may still be at work on what is freed below
        cluster_leave();
        fflush(stdout);
        _exit(status == STATUS_OK ? EXIT_INTERRUPTED : (int)status);
    }
    overview_free(&campaign.overview);
    LIST_FREE(&campaign.failed_values);
    free(campaign.failed);
    journal_close(&campaign.journal);
    if (campaign.has_folder) {
        folder_close(&campaign.folder);
    }
    plan_free(&campaign.plan);
    cluster_leave();
    return status;
}
