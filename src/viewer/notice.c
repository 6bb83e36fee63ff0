#include "viewer/notice.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/clock.h"

static const double NOTE_SECONDS = 2, SECONDS_PER_BYTE = 0.04;

static void start(Notice *notice, Severity severity) {
    const double reading = NOTE_SECONDS + SECONDS_PER_BYTE * (double)strlen(notice->text);
    notice->severity = severity;
    notice->until = severity == SEVERITY_ERROR ? INFINITY : clock_seconds() + reading;
}

void notice_say(Notice *notice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    start(notice, SEVERITY_NOTE);
}

bool notice_of_messages(Notice *notice, const Report *report, Severity severity) {
    size_t length = 0;
    for (size_t k = 0; k < report->messages.count && length < sizeof notice->text; k++) {
        const Message *message = &report->messages.items[k];
        if (message->severity == severity) {
            length += (size_t)snprintf(notice->text + length, sizeof notice->text - length, "%s%s",
                                       length ? "\n" : "", message->text);
        }
    }
    if (length) {
        start(notice, severity);
    }
    return length > 0;
}

bool notice_of_report(Notice *notice, const Report *report) {
    return notice_of_messages(notice, report,
                              report->error_count ? SEVERITY_ERROR : SEVERITY_WARNING);
}

void notice_print(const Notice *notice) {
    fprintf(stderr, "%s\n", notice->text);
}

bool notice_is_shown(const Notice *notice) {
    return notice->text[0] && clock_seconds() < notice->until;
}
