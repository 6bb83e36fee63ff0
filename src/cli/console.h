// What goes to stderr: the library's messages, and progress.
#pragma once

#include <stdbool.h>

#include "core/report.h"

// Starts zeroed.
typedef struct {
    Report report; // keeps its messages once they are printed
    bool quiet;    // no notes and no progress
    size_t printed;

    const char *activity;
    double start_time, start_share; // the share is negative until the first update
    double shown_time, shown_share;
    bool bar_visible;
} Console;

// Prints the messages that are new.
void console_flush(Console *console);

// Progress is a bar on a terminal, and otherwise a few plain lines.
void console_begin(Console *console, const char *activity);
// `share` runs from 0 to 1.
void console_progress(Console *console, double share);
void console_end(Console *console);
