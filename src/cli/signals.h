#pragma once

#include <stdbool.h>

enum { EXIT_INTERRUPTED = 130 };

// From now on SIGINT, SIGTERM and SIGHUP only ask the program to end, and a second Ctrl-C ends it
// at once. A broken pipe and a limit on file size become errors of the write.
void signals_install(void);
bool signals_interrupted(void);
