#include "cli/options.h"

#include <getopt.h>
#include <string.h>

#include "export/file.h"
#include "scenario/limits.h"

enum { MAX_THREADS = 1024, MAX_GPU_NUMBER = 1023 };

static const char HELP[] =
    "usage: fdtd SCENARIO.ini [options]\n"
    "\n"
    "Solves Maxwell's equations for a scenario, shows the fields and writes the results.\n"
    "\n"
    "      --headless         open no window\n"
    "  -o, --output DIR       where results go (output/<scenario's name>)\n"
    "      --frames N         export N PNG frames, evenly spaced over the run; 0 for none\n"
    "      --video FILE       export an .mp4, .webm or .gif file\n"
    "      --set KEY=VALUE    override a key, as in --set shape.ring.radius=2um; repeatable\n"
    "      --device DEVICE    auto, cpu, gpu or gpu:N (auto)\n"
    "      --threads N        CPU threads (all cores)\n"
    "      --kernels KIND     tuned, or plain for the simple path with the same numbers (tuned)\n"
    "      --check            check the scenario and draw geometry.png, but do not run\n"
    "      --resume           go on from the checkpoint in the output folder\n"
    "      --converge         run again on finer grids, and add an error estimate to each result\n"
    "  -q, --quiet            print only warnings and errors\n"
    "      --devices          list what can compute\n"
    "  -h, --help             show this help\n"
    "      --version          show the version\n"
    "\n"
    "Exit status: 0 done, 1 the run failed, 2 bad usage or a bad scenario, 130 interrupted.\n";

typedef enum {
    FLAG_SCENARIO = 1, // what getopt gives for an argument that is no option
    FLAG_HELP = 'h',
    FLAG_OUTPUT = 'o',
    FLAG_QUIET = 'q',
    FLAG_HEADLESS = 256,
    FLAG_FRAMES,
    FLAG_VIDEO,
    FLAG_SET,
    FLAG_DEVICE,
    FLAG_THREADS,
    FLAG_KERNELS,
    FLAG_CHECK,
    FLAG_RESUME,
    FLAG_CONVERGE,
    FLAG_DEVICES,
    FLAG_VERSION,
} Flag;

static const struct option FLAGS[] = {
    {"headless", no_argument, NULL, FLAG_HEADLESS},
    {"output", required_argument, NULL, FLAG_OUTPUT},
    {"frames", required_argument, NULL, FLAG_FRAMES},
    {"video", required_argument, NULL, FLAG_VIDEO},
    {"set", required_argument, NULL, FLAG_SET},
    {"device", required_argument, NULL, FLAG_DEVICE},
    {"threads", required_argument, NULL, FLAG_THREADS},
    {"kernels", required_argument, NULL, FLAG_KERNELS},
    {"check", no_argument, NULL, FLAG_CHECK},
    {"resume", no_argument, NULL, FLAG_RESUME},
    {"converge", no_argument, NULL, FLAG_CONVERGE},
    {"quiet", no_argument, NULL, FLAG_QUIET},
    {"devices", no_argument, NULL, FLAG_DEVICES},
    {"help", no_argument, NULL, FLAG_HELP},
    {"version", no_argument, NULL, FLAG_VERSION},
    {0},
};

// A whole number from 0 to `most`, or -1.
static int parse_count(const char *text, int most) {
    char *end = NULL;
    const long long count = strtoll(text, &end, 10);
    return end != text && *end == '\0' && count >= 0 && count <= most ? (int)count : -1;
}

static Status bad_value(Report *report, const char *flag, const char *wanted, const char *value) {
    return report_error(report, (Origin){0}, "--%s takes %s, not '%s'", flag, wanted, value);
}

static Status take_device(SimulationOptions *options, const char *text, Report *report) {
    const bool numbered = strncasecmp(text, "gpu:", 4) == 0;
    options->backend.device = numbered ? parse_count(text + 4, MAX_GPU_NUMBER) : 0;
    if (strcasecmp(text, "auto") == 0) {
        options->device = DEVICE_AUTO;
    } else if (strcasecmp(text, "cpu") == 0) {
        options->device = DEVICE_CPU;
    } else if (strcasecmp(text, "gpu") == 0 || (numbered && options->backend.device >= 0)) {
        options->device = DEVICE_GPU;
    } else {
        return bad_value(report, "device", "auto, cpu, gpu or gpu:N", text);
    }
    return STATUS_OK;
}

static Status take_scenario(Options *options, const char *path, Report *report) {
    if (options->scenario) {
        return report_error(report, (Origin){0},
                            "'%s' and '%s' both stand where the scenario belongs; give one file, "
                            "and put quotes around a value with spaces",
                            options->scenario, path);
    }
    options->scenario = path;
    return STATUS_OK;
}

static Status take_value(Options *options, Flag flag, const char *value, Report *report) {
    BackendOptions *backend = &options->simulation.backend;
    switch (flag) {
    case FLAG_OUTPUT:
        options->folder = value;
        return *value ? STATUS_OK : bad_value(report, "output", "a folder", value);
    case FLAG_VIDEO:
        options->video = value;
        return STATUS_OK;
    case FLAG_FRAMES:
        options->frames = parse_count(value, LIMIT_FRAMES);
        return options->frames >= 0
                   ? STATUS_OK
                   : bad_value(report, "frames", "a whole number from 0 to 100000", value);
    case FLAG_THREADS:
        backend->threads = parse_count(value, MAX_THREADS);
        return backend->threads > 0
                   ? STATUS_OK
                   : bad_value(report, "threads", "a whole number from 1 to 1024", value);
    case FLAG_KERNELS:
        backend->kernels = strcasecmp(value, "plain") == 0 ? KERNELS_PLAIN : KERNELS_TUNED;
        return backend->kernels == KERNELS_PLAIN || strcasecmp(value, "tuned") == 0
                   ? STATUS_OK
                   : bad_value(report, "kernels", "tuned or plain", value);
    case FLAG_DEVICE:
        return take_device(&options->simulation, value, report);
    case FLAG_SET:
        return LIST_PUSH(&options->overrides, value) ? STATUS_OK : report_out_of_memory(report);
    default:
        return take_scenario(options, value, report);
    }
}

static void take_switch(Options *options, Flag flag) {
    options->headless |= flag == FLAG_HEADLESS;
    options->resume |= flag == FLAG_RESUME;
    options->converge |= flag == FLAG_CONVERGE;
    options->quiet |= flag == FLAG_QUIET;
    const Task task = flag == FLAG_CHECK     ? TASK_CHECK
                      : flag == FLAG_DEVICES ? TASK_DEVICES
                      : flag == FLAG_VERSION ? TASK_VERSION
                      : flag == FLAG_HELP    ? TASK_HELP
                                             : TASK_RUN;
    options->task = task > options->task ? task : options->task;
}

Status options_parse(int count, char **arguments, Options *options, Report *report) {
    *options = (Options){.frames = -1};
    for (int at = optind, flag; (flag = getopt_long(count, arguments, "-:ho:q", FLAGS, NULL)) != -1;
         at = optind) {
        if (flag == '?' || flag == ':') {
            return report_error(report, (Origin){0}, "'%s' %s; fdtd --help lists the options",
                                arguments[at], flag == ':' ? "needs a value" : "is not an option");
        }
        if (optarg) {
            TRY(take_value(options, flag, optarg, report));
        } else {
            take_switch(options, flag);
        }
    }
    for (int after_dashes = optind; after_dashes < count; after_dashes++) {
        TRY(take_scenario(options, arguments[after_dashes], report));
    }
    if (!options->scenario && options->task <= TASK_CHECK) {
        return report_error(report, (Origin){0},
                            "no scenario; usage: fdtd SCENARIO.ini [options], or fdtd --help");
    }
    return STATUS_OK;
}

void options_free(Options *options) {
    LIST_FREE(&options->overrides);
}

void options_print_help(FILE *stream) {
    fputs(HELP, stream);
}

Status options_load_scenario(const Options *options, Scenario **scenario, Report *report) {
    const Overrides overrides = {options->overrides.items, options->overrides.count};
    TRY(scenario_load(options->scenario, overrides, scenario, report));
    Output *output = &(*scenario)->output;
    if (options->frames >= 0) {
        output->frames = options->frames;
        output->frame_every_steps = 0;
        output->frame_every_time = 0;
    }
    output->video = options->video ? options->video : output->video;
    output->directory = options->folder ? options->folder : output->directory;
    if (!output->directory) {
        output->directory =
            pool_copy_text(&(*scenario)->pool, path_format("output/%s", (*scenario)->name).text);
    }
    return output->directory ? STATUS_OK : report_out_of_memory(report);
}
