#include "cli/options.h"

#include <getopt.h>
#include <string.h>

#include "cli/examples.h"
#include "job/settings.h"

static const char HELP[] =
    "usage: fdtd SCENARIO.ini [options]\n"
    "       fdtd --new [options]\n"
    "\n"
    "Solves Maxwell's equations for a scenario, shows the fields and writes the results.\n"
    "\n"
    "      --new              draw a scene with the mouse, starting from an empty one\n"
    "      --headless         open no window\n"
    "  -o, --output DIR       where results go (output/<scenario's name>)\n"
    "      --frames N         export N PNG frames, evenly spaced over the run; 0 for none\n"
    "      --video FILE       export an .mp4, .webm or .gif file\n"
    "      --set KEY=VALUE    override a key, as in --set shape.ring.radius=2um; repeatable\n"
    "      --device DEVICE    auto, cpu, gpu, gpu:N, or gpu:N,M,... to split the run (auto)\n"
    "      --parts N          split the run into N parts in this process; mpirun gives each rank "
    "one\n"
    "      --threads N        CPU threads (all cores)\n"
    "      --kernels KIND     tuned, or plain for the simple path with the same numbers (tuned)\n"
    "      --check            check the scenario and draw geometry.png, but do not run\n"
    "      --resume           go on from the checkpoint in the output folder\n"
    "      --extrapolate      run again on a coarser grid, for better values and error bars\n"
    "      --converge         the same from two finer grids: tighter, but much more work\n"
    "  -q, --quiet            print only warnings and errors\n"
    "      --examples         list the built-in examples\n"
    "      --example NAME     print one to start from: fdtd --example wave > wave.ini\n"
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
    FLAG_NEW,
    FLAG_FRAMES,
    FLAG_VIDEO,
    FLAG_SET,
    FLAG_DEVICE,
    FLAG_PARTS,
    FLAG_THREADS,
    FLAG_KERNELS,
    FLAG_CHECK,
    FLAG_RESUME,
    FLAG_EXTRAPOLATE,
    FLAG_CONVERGE,
    FLAG_EXAMPLES,
    FLAG_EXAMPLE,
    FLAG_DEVICES,
    FLAG_VERSION,
} Flag;

static const struct option FLAGS[] = {
    {"headless", no_argument, NULL, FLAG_HEADLESS},
    {"new", no_argument, NULL, FLAG_NEW},
    {"output", required_argument, NULL, FLAG_OUTPUT},
    {"frames", required_argument, NULL, FLAG_FRAMES},
    {"video", required_argument, NULL, FLAG_VIDEO},
    {"set", required_argument, NULL, FLAG_SET},
    {"device", required_argument, NULL, FLAG_DEVICE},
    {"parts", required_argument, NULL, FLAG_PARTS},
    {"threads", required_argument, NULL, FLAG_THREADS},
    {"kernels", required_argument, NULL, FLAG_KERNELS},
    {"check", no_argument, NULL, FLAG_CHECK},
    {"resume", no_argument, NULL, FLAG_RESUME},
    {"extrapolate", no_argument, NULL, FLAG_EXTRAPOLATE},
    {"converge", no_argument, NULL, FLAG_CONVERGE},
    {"quiet", no_argument, NULL, FLAG_QUIET},
    {"examples", no_argument, NULL, FLAG_EXAMPLES},
    {"example", required_argument, NULL, FLAG_EXAMPLE},
    {"devices", no_argument, NULL, FLAG_DEVICES},
    {"help", no_argument, NULL, FLAG_HELP},
    {"version", no_argument, NULL, FLAG_VERSION},
    {0},
};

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

static void take_switch(Options *options, Flag flag) {
    options->job.wants_window &= flag != FLAG_HEADLESS;
    options->job.starts_empty |= flag == FLAG_NEW;
    options->quiet |= flag == FLAG_QUIET;
    const Task task = flag == FLAG_CHECK      ? TASK_CHECK
                      : flag == FLAG_EXAMPLE  ? TASK_EXAMPLE
                      : flag == FLAG_EXAMPLES ? TASK_EXAMPLES
                      : flag == FLAG_DEVICES  ? TASK_DEVICES
                      : flag == FLAG_VERSION  ? TASK_VERSION
                      : flag == FLAG_HELP     ? TASK_HELP
                                              : TASK_RUN;
    options->task = task > options->task ? task : options->task;
}

static const char *flag_name(Flag flag) {
    const struct option *option = FLAGS;
    while (option->val != (int)flag) {
        option++;
    }
    return option->name;
}

// `value` is NULL if the flag takes none.
static Status take_flag(Options *options, Flag flag, const char *value, Report *report) {
    switch (flag) {
    case FLAG_SCENARIO:
        return take_scenario(options, value, report);
    case FLAG_OUTPUT:
    case FLAG_VIDEO:
    case FLAG_FRAMES:
    case FLAG_PARTS:
    case FLAG_THREADS:
    case FLAG_KERNELS:
    case FLAG_DEVICE:
        return setting_apply(&options->job, flag_name(flag), value, report);
    case FLAG_RESUME:
    case FLAG_EXTRAPOLATE:
    case FLAG_CONVERGE:
        return setting_apply(&options->job, flag_name(flag), "on", report);
    case FLAG_SET:
        return LIST_PUSH(&options->overrides, value) ? STATUS_OK : report_out_of_memory(report);
    default:
        options->example = flag == FLAG_EXAMPLE ? value : options->example;
        take_switch(options, flag);
        return STATUS_OK;
    }
}

static Status check_new(const Options *options, Report *report) {
    const JobOptions *job = &options->job;
    const char *misfit = options->scenario             ? "a scenario"
                         : !job->wants_window          ? "--headless"
                         : options->task == TASK_CHECK ? "--check"
                         : job->resume                 ? "--resume"
                         : job->study != STUDY_NONE    ? "--extrapolate or --converge"
                         : job->video || job->frames   ? "--frames or --video"
                                                       : NULL;
    return misfit ? report_error(report, (Origin){0},
                                 "--new opens an empty scene in a window, and does not go with %s; "
                                 "save the drawing, and then run its file",
                                 misfit)
                  : STATUS_OK;
}

Status options_parse(int count, char **arguments, Options *options, Report *report) {
    *options = (Options){.job = {.wants_window = true, .examples = &BUILT_IN_EXAMPLES}};
    for (int at = optind, flag; (flag = getopt_long(count, arguments, "-:ho:q", FLAGS, NULL)) != -1;
         at = optind) {
        if (flag == '?' || flag == ':') {
            return report_error(report, (Origin){0}, "'%s' %s; fdtd --help lists the options",
                                arguments[at], flag == ':' ? "needs a value" : "is not an option");
        }
        TRY(take_flag(options, flag, optarg, report));
    }
    for (int after_dashes = optind; after_dashes < count; after_dashes++) {
        TRY(take_scenario(options, arguments[after_dashes], report));
    }
    if (options->job.starts_empty && options->task <= TASK_CHECK) {
        return check_new(options, report);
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

Status options_load_scenario(const Options *options, Fdtd *fdtd) {
    fdtd->options = options->job;
    for (size_t k = 0; k < options->overrides.count; k++) {
        TRY(fdtd_override(fdtd, options->overrides.items[k]));
    }
    TRY(options->job.starts_empty ? fdtd_load_text(fdtd, EMPTY_SCENE.bytes, EMPTY_SCENE.name)
                                  : fdtd_load_file(fdtd, options->scenario));
    return handle_prepare_job(fdtd);
}
