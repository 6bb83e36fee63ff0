#include "job/settings.h"

#include <string.h>

#include "scenario/limits.h"

enum { MAX_THREADS = 1024, MAX_GPU_NUMBER = 1023 };

int setting_count(const char *text, int most) {
    char *end = NULL;
    const long long count = strtoll(text, &end, 10);
    return end != text && *end == '\0' && count >= 0 && count <= most ? (int)count : -1;
}

static Status refuse(Report *report, const char *name, const char *wanted, const char *value) {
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
        return refuse(report, "device", "auto, cpu, gpu, gpu:N or gpu:N,M,... with up to 64 GPUs",
                      text);
    }
    options->backend.device = gpus.numbers[0];
    options->gpus = gpus.count > 1 ? gpus : (GpuList){0};
    return STATUS_OK;
}

static Status take_parts(SimulationOptions *options, const char *text, Report *report) {
    const int parts = setting_count(text, MAX_THREADS);
    if (parts <= 0) {
        return refuse(report, "parts", "a whole number from 1 to 1024", text);
    }
    options->parts = parts;
    return STATUS_OK;
}

static Status take_threads(BackendOptions *options, const char *text, Report *report) {
    const int threads = setting_count(text, MAX_THREADS);
    if (threads <= 0) {
        return refuse(report, "threads", "a whole number from 1 to 1024", text);
    }
    options->threads = threads;
    return STATUS_OK;
}

static Status take_kernels(BackendOptions *options, const char *text, Report *report) {
    const bool plain = strcasecmp(text, "plain") == 0;
    if (!plain && strcasecmp(text, "tuned") != 0) {
        return refuse(report, "kernels", "tuned or plain", text);
    }
    options->kernels = plain ? KERNELS_PLAIN : KERNELS_TUNED;
    return STATUS_OK;
}

static Status take_frames(JobOptions *options, const char *text, Report *report) {
    const int frames = setting_count(text, LIMIT_FRAMES);
    if (frames < 0) {
        return refuse(report, "frames", "a whole number from 0 to 100000", text);
    }
    options->sets_frames = true;
    options->frames = frames;
    return STATUS_OK;
}

static Status take_folder(const char **folder, const char *name, const char *text, Report *report) {
    if (!*text) {
        return refuse(report, name, "a folder", text);
    }
    *folder = text;
    return STATUS_OK;
}

static Status take_switch(bool *is_on, const char *name, const char *text, Report *report) {
    if (strcasecmp(text, "on") != 0 && strcasecmp(text, "off") != 0) {
        return refuse(report, name, "on or off", text);
    }
    *is_on = strcasecmp(text, "on") == 0;
    return STATUS_OK;
}

static Status take_study(JobOptions *options, GridStudy study, const char *name, const char *text,
                         Report *report) {
    bool is_on = false;
    TRY(take_switch(&is_on, name, text, report));
    const bool has_other = options->study != STUDY_NONE && options->study != study;
    if (has_other && is_on) {
        return report_error(report, (Origin){0},
                            "--extrapolate and --converge fill the same columns; give only one");
    }
    options->study = is_on ? study : has_other ? options->study : STUDY_NONE;
    return STATUS_OK;
}

Status setting_apply(JobOptions *options, const char *name, const char *value, Report *report) {
    if (strcasecmp(name, "device") == 0) {
        return take_device(&options->simulation, value, report);
    }
    if (strcasecmp(name, "threads") == 0) {
        return take_threads(&options->simulation.backend, value, report);
    }
    if (strcasecmp(name, "kernels") == 0) {
        return take_kernels(&options->simulation.backend, value, report);
    }
    if (strcasecmp(name, "parts") == 0) {
        return take_parts(&options->simulation, value, report);
    }
    if (strcasecmp(name, "output") == 0) {
        return take_folder(&options->folder, name, value, report);
    }
    if (strcasecmp(name, "temporary") == 0) {
        return take_folder(&options->temporary_folder, name, value, report);
    }
    if (strcasecmp(name, "frames") == 0) {
        return take_frames(options, value, report);
    }
    if (strcasecmp(name, "video") == 0) {
        options->video = value;
        return STATUS_OK;
    }
    if (strcasecmp(name, "resume") == 0) {
        return take_switch(&options->resume, name, value, report);
    }
    if (strcasecmp(name, "extrapolate") == 0) {
        return take_study(options, STUDY_EXTRAPOLATE, name, value, report);
    }
    if (strcasecmp(name, "converge") == 0) {
        return take_study(options, STUDY_CONVERGE, name, value, report);
    }
    return report_error(report, (Origin){0},
                        "'%s' is no option; use device, threads, kernels, parts, output, "
                        "temporary, frames, video, resume, extrapolate or converge",
                        name);
}

Status settings_apply_output(const JobOptions *options, Scenario *scenario, Report *report) {
    Output *output = &scenario->output;
    if (options->sets_frames) {
        output->frames = options->frames;
        output->frame_every_steps = 0;
        output->frame_every_time = 0;
    }
    output->video = options->video ? options->video : output->video;
    output->directory = options->folder ? options->folder : output->directory;
    if (!output->directory && !options->resume && scenario->run.checkpoint == 0) {
        output->directory = options->temporary_folder;
    }
    if (!output->directory) {
        output->directory =
            pool_copy_text(&scenario->pool, path_format("output/%s", scenario->name).text);
    }
    return output->directory ? STATUS_OK : report_out_of_memory(report);
}
