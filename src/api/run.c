// From a scenario's text to the end of its run.
#include <inttypes.h>
#include <omp.h>
#include <string.h>

#include "api/handle.h"
#include "core/host.h"
#include "job/settings.h"

// Without a text, it reads the file.
static Status load(Fdtd *fdtd, const char *path, const char *text) {
    const Overrides overrides = {(const char *const *)fdtd->overrides.items, fdtd->overrides.count};
    Scenario *scenario = NULL;
    Report messages = {0};
    const Status status = text ? scenario_parse(path, text, overrides, &scenario, &messages)
                               : scenario_load(path, overrides, &scenario, &messages);
    if (status != STATUS_OK) {
        report_move(&messages, fdtd->report);
        return status;
    }
    report_free(&fdtd->scenario_messages);
    handle_keep_messages(fdtd, &messages, &fdtd->scenario_messages, status);
    handle_end_run(fdtd);
    scenario_free(fdtd->scenario);
    fdtd->scenario = scenario;
    fdtd->overrides_changed = false;
    return STATUS_OK;
}

int fdtd_load_file(Fdtd *fdtd, const char *path) {
    locale_t callers = locale_enter();
    return locale_leave(callers, load(fdtd, path, NULL));
}

int fdtd_load_text(Fdtd *fdtd, const char *text, const char *path) {
    locale_t callers = locale_enter();
    return locale_leave(callers, load(fdtd, path ? path : "scenario", text));
}

int fdtd_override(Fdtd *fdtd, const char *assignment) {
    fdtd->overrides_changed = true;
    if (!assignment) {
        handle_forget_overrides(fdtd);
        return STATUS_OK;
    }
    char *copy = strdup(assignment);
    if (copy && LIST_PUSH(&fdtd->overrides, copy)) {
        return STATUS_OK;
    }
    free(copy);
    return report_out_of_memory(fdtd->report);
}

static Status set_option(Fdtd *fdtd, const char *name, const char *value) {
    const char *copy = pool_copy_text(&fdtd->texts, value);
    return copy ? setting_apply(&fdtd->options, name, copy, fdtd->report)
                : report_out_of_memory(fdtd->report);
}

int fdtd_set_option(Fdtd *fdtd, const char *name, const char *value) {
    locale_t callers = locale_enter();
    return locale_leave(callers, set_option(fdtd, name, value));
}

Status handle_update_scenario(Fdtd *fdtd) {
    if (!fdtd->scenario) {
        return report_error(fdtd->report, (Origin){0},
                            "there is no scenario; call fdtd_load_file or fdtd_load_text first");
    }
    return fdtd->overrides_changed ? load(fdtd, fdtd->scenario->path, fdtd->scenario->text)
                                   : STATUS_OK;
}

static Status start(Fdtd *fdtd) {
    handle_end_run(fdtd);
    TRY(handle_update_scenario(fdtd));
    const Sweep *sweep = &fdtd->scenario->sweep;
    if (sweep->parameter) {
        report_warning(fdtd->report, sweep->section.origin,
                       "this is one run, with '%s' as in [params]; the whole sweep takes "
                       "fdtd_run, or run() in Python",
                       sweep->parameter);
    }
    SimulationOptions options = fdtd->options.simulation;
    options.gradient_monitors = fdtd->gradient_monitors;
    const int callers_threads = host_limit_threads(options.backend.threads);
    Report messages = {0};
    Status status = simulation_create(fdtd->scenario, &options, &fdtd->simulation, &messages);
    omp_set_num_threads(callers_threads);
    if (status == STATUS_OK && options.gradient_monitors &&
        (status = gradient_check(fdtd->simulation, &messages)) != STATUS_OK) {
        handle_end_run(fdtd);
    }
    return handle_keep_messages(fdtd, &messages, &fdtd->run_messages, status);
}

int fdtd_start(Fdtd *fdtd) {
    locale_t callers = locale_enter();
    return locale_leave(callers, start(fdtd));
}

static Status advance(Fdtd *fdtd, int64_t steps) {
    TRY(handle_require_run(fdtd));
    if (steps < 0) {
        return report_error(fdtd->report, (Origin){0},
                            "fdtd_advance takes 0 or more steps, not %" PRId64, steps);
    }
    if (!fdtd->results.finished) {
        handle_forget_results(fdtd);
    }
    Report messages = {0};
    const Status status = simulation_advance(fdtd->simulation, steps, &messages);
    return handle_keep_messages(fdtd, &messages, &fdtd->run_messages, status);
}

int fdtd_advance(Fdtd *fdtd, int64_t steps) {
    locale_t callers = locale_enter();
    return locale_leave(callers, advance(fdtd, steps));
}

int fdtd_finish(Fdtd *fdtd) {
    int status = FDTD_OK;
    while (status == FDTD_OK && !fdtd_stopped_by(fdtd)) {
        status = fdtd_advance(fdtd, INT64_MAX);
    }
    return status;
}

int64_t fdtd_steps_taken(const Fdtd *fdtd) {
    return fdtd->simulation ? simulation_status(fdtd->simulation).step : 0;
}

double fdtd_time_step(const Fdtd *fdtd) {
    return fdtd->simulation ? simulation_grid(fdtd->simulation)->dt : 0;
}

double fdtd_progress(const Fdtd *fdtd) {
    return fdtd->simulation ? simulation_status(fdtd->simulation).progress : 0;
}

const char *fdtd_stopped_by(const Fdtd *fdtd) {
    const StopReason reason =
        fdtd->simulation ? simulation_status(fdtd->simulation).stopped_by : STOP_NOT_YET;
    return reason == STOP_NOT_YET ? NULL : STOP_REASON_NAMES[reason];
}
