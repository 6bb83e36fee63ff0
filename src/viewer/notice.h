// A message in the window.
#pragma once

#include <stdbool.h>

#include "core/report.h"

typedef struct {
    char text[1200]; // UTF-8 lines; empty for none
    Severity severity;
    double until; // on clock_seconds
} Notice;

// A short-lived note.
PRINTF_LIKE(2) void notice_say(Notice *notice, const char *format, ...);
// Shows a report's messages of one severity. False if it holds none.
bool notice_of_messages(Notice *notice, const Report *report, Severity severity);
// Shows a report's errors, which stay, or else its warnings. False if it holds neither.
bool notice_of_report(Notice *notice, const Report *report);
// Prints the notice as well, for what a user wants to find again once the window has closed.
void notice_print(const Notice *notice);
bool notice_is_shown(const Notice *notice);
