// A whole job, with its files.
#include <omp.h>
#include <stdatomic.h>

#include "api/handle.h"
#include "core/clock.h"
#include "core/host.h"
#include "export/checkpoint.h"
#include "job/settings.h"
#include "job/sweep.h"
#include "sweep/journal.h"

static const double UPDATE_SECONDS = 0.05;
static const char SETTING_UP[] = "setting up";

// Passes a job's messages and progress on to the caller.
typedef struct {
    Fdtd *fdtd;
    FdtdProgress *callback;
    void *context;
    Report report; // all of the job's messages, for summary.json
    size_t passed;
    const char *activity;
    double update_time;
    atomic_bool is_interrupted;
} Relay;

static void pass_messages(Relay *relay) {
    for (; relay->passed < relay->report.messages.count; relay->passed++) {
        report_repeat(relay->fdtd->report, relay->report.messages.items[relay->passed], "");
    }
}

static void update(Relay *relay, const char *activity, double share) {
    pass_messages(relay);
    if (relay->callback && relay->callback(relay->context, activity, share) != 0) {
        relay->is_interrupted = true;
    }
    relay->update_time = clock_seconds();
}

static void begin(void *context, const char *activity) {
    Relay *relay = context;
    relay->activity = activity;
    relay->update_time = 0;
}

static void progress(void *context, double share) {
    Relay *relay = context;
    if (share >= 1 || clock_seconds() - relay->update_time >= UPDATE_SECONDS) {
        update(relay, relay->activity, share);
    }
}

static void end(void *relay) {
    pass_messages(relay);
}

static void saved(void *context, const Outcome *outcome, const Folder *folder) {
    (void)context, (void)outcome, (void)folder;
}

static bool is_interrupted(void *context) {
    const Relay *relay = context;
    return relay->is_interrupted;
}

static void set_up(void *relay, bool is_on) {
    update(relay, SETTING_UP, is_on ? 0 : 1);
}

Status handle_prepare_job(Fdtd *fdtd) {
    TRY(settings_apply_output(&fdtd->options, fdtd->scenario, fdtd->report));
    if (!fdtd->options.resume) {
        return STATUS_OK;
    }
    const Scenario *scenario = fdtd->scenario;
    const char *folder = scenario->output.directory;
    const int64_t release =
        scenario->sweep.parameter ? journal_release(folder) : checkpoint_release(folder);
    if (release < 1 || release > CURRENT_RELEASE || release == scenario->run.release) {
        return STATUS_OK;
    }
    TRY(fdtd_override(fdtd, path_format("run.release=%d", (int)release).text));
    const Status status = handle_update_scenario(fdtd);
    free(fdtd->overrides.items[--fdtd->overrides.count]);
    fdtd->overrides_changed = true;
    TRY(status);
    return settings_apply_output(&fdtd->options, fdtd->scenario, fdtd->report);
}

static Status run_sweep(const Job *job) {
    SweepJob sweep = sweep_of_job(job, cluster_join());
    Status status = sweep_check(&sweep);
    if (status == STATUS_OK) {
        status = sweep_job_run(&sweep);
    }
    sweep_job_free(&sweep);
    return status;
}

static Status run(Relay *relay) {
    Fdtd *fdtd = relay->fdtd;
    TRY(handle_prepare_job(fdtd));
    const Output *output = &fdtd->scenario->output;
    fdtd->folder = pool_copy_text(&fdtd->texts, output->directory);
    fdtd->video = output->video ? pool_copy_text(&fdtd->texts, output->video) : NULL;
    if (fdtd->texts.failed) {
        return report_out_of_memory(fdtd->report);
    }
    report_copy(&fdtd->scenario_messages, &relay->report);
    relay->passed = relay->report.messages.count;
    const Job job = {fdtd->scenario,
                     &fdtd->options,
                     {relay, begin, progress, end, saved, is_interrupted, set_up, .exits = false},
                     &relay->report};
    set_up(relay, true);
    return job.scenario->sweep.parameter ? run_sweep(&job) : job_run(&job);
}

// The next job may have other options, so the scenario gets its own [output] back.
static Status run_and_restore(Relay *relay) {
    Fdtd *fdtd = relay->fdtd;
    fdtd->folder = fdtd->video = NULL;
    handle_end_run(fdtd);
    TRY(handle_update_scenario(fdtd));
    const Output own = fdtd->scenario->output;
    const int callers_threads = host_limit_threads(fdtd->options.simulation.backend.threads);
    const Status status = run(relay);
    omp_set_num_threads(callers_threads);
    // After the rules of an earlier release were taken, it is read again anyway.
    if (!fdtd->overrides_changed) {
        fdtd->scenario->output = own;
    }
    return status;
}

int fdtd_run(Fdtd *fdtd, FdtdProgress *callback, void *context) {
    locale_t callers = locale_enter();
    Relay relay = {.fdtd = fdtd, .callback = callback, .context = context};
    const Status status = run_and_restore(&relay);
    pass_messages(&relay);
    report_free(&relay.report);
    locale_leave(callers, status);
    return status == STATUS_OK && relay.is_interrupted ? FDTD_INTERRUPTED : (int)status;
}

const char *fdtd_output_folder(const Fdtd *fdtd) {
    return fdtd->folder;
}

const char *fdtd_output_video(const Fdtd *fdtd) {
    return fdtd->video;
}
