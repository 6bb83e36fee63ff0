// SIGINT, SIGTERM and SIGHUP.
#pragma once

#include <stdbool.h>

enum { EXIT_INTERRUPTED = 130 };

// The signals only ask the program to end, and a second Ctrl-C ends it at once. A broken pipe and a
// limit on file size become errors of the write.
void signals_install(void);
bool signals_interrupted(void);
// For a process that leaves it to another to say how the job ended.
void signals_forget(void);

// While this is on, a signal ends the process at once, and so does one that has come before. It is
// for set-up, which can take minutes, checks no flag, and must have nothing unsaved.
void signals_allow_exit(bool allowed);
