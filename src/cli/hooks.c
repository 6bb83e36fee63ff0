#include "cli/hooks.h"

#include "cli/describe.h"
#include "cli/signals.h"

static void begin(void *console, const char *activity) {
    console_begin(console, activity);
}

static void progress(void *console, double share) {
    console_progress(console, share);
}

static void end(void *console) {
    console_end(console);
}

static void saved(void *context, const Outcome *outcome, const Folder *folder) {
    Console *console = context;
    console_flush(console);
    if (!console->quiet) {
        describe_outcome(outcome, folder);
    }
}

static bool is_interrupted(void *console) {
    (void)console;
    return signals_interrupted();
}

static void set_up(void *console, bool is_on) {
    (void)console;
    signals_allow_exit(is_on);
}

Job console_job(Console *console, Scenario *scenario, const JobOptions *options) {
    const JobHooks hooks = {console, begin,          progress, end,
                            saved,   is_interrupted, set_up,   .exits = true};
    return (Job){scenario, options, hooks, &console->report};
}
