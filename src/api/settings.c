#include "api/settings.h"

#include <string.h>

#include "api/handle.h"

enum { MAX_THREADS = 1024, MAX_GPU_NUMBER = 1023 };

int setting_count(const char *text, int most) {
    char *end = NULL;
    const long long count = strtoll(text, &end, 10);
    return end != text && *end == '\0' && count >= 0 && count <= most ? (int)count : -1;
}

Status setting_refuse(Report *report, const char *name, const char *wanted, const char *value) {
    return report_error(report, (Origin){0}, "--%s takes %s, not '%s'", name, wanted, value);
}

static Status take_device(SimulationOptions *options, const char *text, Report *report) {
    const bool numbered = strncasecmp(text, "gpu:", 4) == 0;
    const int number = numbered ? setting_count(text + 4, MAX_GPU_NUMBER) : 0;
    if (strcasecmp(text, "auto") == 0) {
        options->device = DEVICE_AUTO;
    } else if (strcasecmp(text, "cpu") == 0) {
        options->device = DEVICE_CPU;
    } else if (strcasecmp(text, "gpu") == 0 || (numbered && number >= 0)) {
        options->device = DEVICE_GPU;
    } else {
        return setting_refuse(report, "device", "auto, cpu, gpu or gpu:N", text);
    }
    options->backend.device = number;
    return STATUS_OK;
}

static Status take_threads(BackendOptions *options, const char *text, Report *report) {
    const int threads = setting_count(text, MAX_THREADS);
    if (threads <= 0) {
        return setting_refuse(report, "threads", "a whole number from 1 to 1024", text);
    }
    options->threads = threads;
    return STATUS_OK;
}

static Status take_kernels(BackendOptions *options, const char *text, Report *report) {
    const bool plain = strcasecmp(text, "plain") == 0;
    if (!plain && strcasecmp(text, "tuned") != 0) {
        return setting_refuse(report, "kernels", "tuned or plain", text);
    }
    options->kernels = plain ? KERNELS_PLAIN : KERNELS_TUNED;
    return STATUS_OK;
}

Status setting_apply(SimulationOptions *options, const char *name, const char *value,
                     Report *report) {
    if (strcasecmp(name, "device") == 0) {
        return take_device(options, value, report);
    }
    if (strcasecmp(name, "threads") == 0) {
        return take_threads(&options->backend, value, report);
    }
    if (strcasecmp(name, "kernels") == 0) {
        return take_kernels(&options->backend, value, report);
    }
    return report_error(report, (Origin){0}, "'%s' is no option; use device, threads or kernels",
                        name);
}

int fdtd_set_option(Fdtd *fdtd, const char *name, const char *value) {
    locale_t callers = locale_enter();
    return locale_leave(callers, setting_apply(&fdtd->options, name, value, fdtd->report));
}
