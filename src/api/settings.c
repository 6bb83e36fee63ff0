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

// "0,1,2". False for anything else.
static bool read_gpus(const char *text, GpuList *gpus) {
    for (char *end = NULL; gpus->count < MOST_LISTED_GPUS; text = end + 1) {
        const long long number = strtoll(text, &end, 10);
        if (end == text || number < 0 || number > MAX_GPU_NUMBER) {
            return false;
        }
        gpus->numbers[gpus->count++] = (int)number;
        if (*end != ',') {
            return *end == '\0';
        }
    }
    return false;
}

static Status take_device(SimulationOptions *options, const char *text, Report *report) {
    GpuList gpus = {0};
    if (strcasecmp(text, "auto") == 0) {
        options->device = DEVICE_AUTO;
    } else if (strcasecmp(text, "cpu") == 0) {
        options->device = DEVICE_CPU;
    } else if (strcasecmp(text, "gpu") == 0 ||
               (strncasecmp(text, "gpu:", 4) == 0 && read_gpus(text + 4, &gpus))) {
        options->device = DEVICE_GPU;
    } else {
        return setting_refuse(report, "device",
                              "auto, cpu, gpu, gpu:N or gpu:N,M,... with up to 64 GPUs", text);
    }
    options->backend.device = gpus.numbers[0];
    options->gpus = gpus.count > 1 ? gpus : (GpuList){0};
    return STATUS_OK;
}

static Status take_parts(SimulationOptions *options, const char *text, Report *report) {
    const int parts = setting_count(text, MAX_THREADS);
    if (parts <= 0) {
        return setting_refuse(report, "parts", "a whole number from 1 to 1024", text);
    }
    options->parts = parts;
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
    if (strcasecmp(name, "parts") == 0) {
        return take_parts(options, value, report);
    }
    return report_error(report, (Origin){0},
                        "'%s' is no option; use device, threads, kernels or parts", name);
}

int fdtd_set_option(Fdtd *fdtd, const char *name, const char *value) {
    locale_t callers = locale_enter();
    return locale_leave(callers, setting_apply(&fdtd->options, name, value, fdtd->report));
}
