#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

#include "core/clock.h"

// `timeout` and `make` pass on a signal that the process has just had, which is no second request.
static const double ECHO_SECONDS = 0.3;

static _Atomic double first_request;
static atomic_bool is_setting_up;

static void end_if_setting_up(void) {
    static const char words[] = "fdtd: interrupted while setting up\n";
    if (is_setting_up) {
        (void)!write(STDERR_FILENO, words, sizeof words - 1);
        _exit(EXIT_INTERRUPTED);
    }
}

static void ask_to_end(int number) {
    const double now = clock_seconds();
    if (first_request == 0) {
        first_request = now;
        end_if_setting_up();
    } else if (number == SIGINT && now - first_request > ECHO_SECONDS) {
        _exit(EXIT_INTERRUPTED);
    }
}

void signals_install(void) {
    const struct sigaction ask = {.sa_handler = ask_to_end, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &ask, NULL);
    sigaction(SIGTERM, &ask, NULL);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) { // as it is under nohup
        sigaction(SIGHUP, &ask, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool signals_interrupted(void) {
    return first_request != 0;
}

void signals_forget(void) {
    first_request = 0;
}

void signals_allow_exit(bool allowed) {
    is_setting_up = allowed;
    if (signals_interrupted()) {
        end_if_setting_up();
    }
}
