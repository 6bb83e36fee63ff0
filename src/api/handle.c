// The handle's life, and its messages.
#include "api/handle.h"

#include <assert.h>

#include "core/version.h"

static_assert(FDTD_OK == (int)STATUS_OK && FDTD_FAILED == (int)STATUS_FAILED &&
                  FDTD_BAD_INPUT == (int)STATUS_BAD_INPUT,
              "a Status is returned as it is");
static_assert(FDTD_NOTE == (int)SEVERITY_NOTE && FDTD_WARNING == (int)SEVERITY_WARNING &&
                  FDTD_ERROR == (int)SEVERITY_ERROR,
              "a Severity is returned as it is");

const char *fdtd_version(void) {
    return FDTD_VERSION;
}

Fdtd *fdtd_create(void) {
    Fdtd *fdtd = calloc(1, sizeof *fdtd);
    if (fdtd) {
        fdtd->report = &fdtd->messages;
    }
    return fdtd;
}

void fdtd_free(Fdtd *fdtd) {
    if (!fdtd) {
        return;
    }
    handle_end_run(fdtd);
    scenario_free(fdtd->scenario);
    handle_forget_overrides(fdtd);
    report_free(&fdtd->messages);
    report_free(&fdtd->scenario_messages);
    pool_free(&fdtd->texts);
    free(fdtd->file.bytes);
    free(fdtd->gradient_monitors);
    free(fdtd);
}

const char *fdtd_next_message(Fdtd *fdtd, int *severity) {
    if (fdtd->messages_taken == fdtd->messages.messages.count) {
        report_free(&fdtd->messages);
        fdtd->messages_taken = 0;
        return NULL;
    }
    const Message *message = &fdtd->messages.messages.items[fdtd->messages_taken++];
    if (severity) {
        *severity = (int)message->severity;
    }
    return message->text;
}

void handle_forget_results(Fdtd *fdtd) {
    gradient_free(&fdtd->gradient);
    results_free(&fdtd->results);
    fdtd->results = (Results){0};
    fdtd->has_results = false;
    report_free(&fdtd->result_messages);
}

void handle_end_run(Fdtd *fdtd) {
    handle_forget_results(fdtd);
    painter_free(fdtd->painter);
    scenery_free(fdtd->scenery);
    simulation_free(fdtd->simulation);
    report_free(&fdtd->run_messages);
    fdtd->painter = NULL;
    fdtd->scenery = NULL;
    fdtd->simulation = NULL;
}

Status handle_require_run(Fdtd *fdtd) {
    return fdtd->simulation
               ? STATUS_OK
               : report_error(fdtd->report, (Origin){0}, "there is no run; call fdtd_start first");
}

Status handle_keep_messages(Fdtd *fdtd, Report *messages, Report *kept, Status status) {
    report_copy(messages, kept);
    report_move(messages, fdtd->report);
    return status;
}

void handle_forget_overrides(Fdtd *fdtd) {
    for (size_t k = 0; k < fdtd->overrides.count; k++) {
        free(fdtd->overrides.items[k]);
    }
    LIST_FREE(&fdtd->overrides);
}
