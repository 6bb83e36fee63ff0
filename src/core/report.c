#include "core/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void write_prefix(FILE *line, Severity severity, Origin origin) {
    static const char *const labels[] = {
        [SEVERITY_NOTE] = "", [SEVERITY_WARNING] = "warning: ", [SEVERITY_ERROR] = "error: "};
    fputs(origin.file ? origin.file : "fdtd", line);
    if (origin.line > 0) {
        fprintf(line, ":%d", origin.line);
    }
    fprintf(line, ": %s", labels[severity]);
}

__attribute__((format(printf, 4, 0))) static void
add(Report *report, Severity severity, Origin origin, const char *format, va_list arguments) {
    report->error_count += severity == SEVERITY_ERROR;
    Message message = {.severity = severity};
    size_t length = 0;
    FILE *line = open_memstream(&message.text, &length);
    if (!line) {
        return;
    }
    write_prefix(line, severity, origin);
    vfprintf(line, format, arguments);
    if (fclose(line) != 0 || !LIST_PUSH(&report->messages, message)) {
        free(message.text);
    }
}

Status report_error(Report *report, Origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(report, SEVERITY_ERROR, origin, format, arguments);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

Status report_failure(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(report, SEVERITY_ERROR, (Origin){0}, format, arguments);
    va_end(arguments);
    return STATUS_FAILED;
}

void report_warning(Report *report, Origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(report, SEVERITY_WARNING, origin, format, arguments);
    va_end(arguments);
}

void report_note(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(report, SEVERITY_NOTE, (Origin){0}, format, arguments);
    va_end(arguments);
}

void report_repeat(Report *report, Message message, const char *suffix) {
    report->error_count += message.severity == SEVERITY_ERROR;
    Message copy = {.severity = message.severity};
    if (asprintf(&copy.text, "%s%s", message.text, suffix) >= 0 &&
        !LIST_PUSH(&report->messages, copy)) {
        free(copy.text);
    }
}

void report_copy(const Report *from, Report *to) {
    for (size_t k = 0; k < from->messages.count; k++) {
        report_repeat(to, from->messages.items[k], "");
    }
}

void report_move(Report *from, Report *to) {
    for (size_t k = 0; k < from->messages.count; k++) {
        if (LIST_PUSH(&to->messages, from->messages.items[k])) {
            from->messages.items[k].text = NULL;
        }
    }
    to->error_count += from->error_count;
    report_free(from);
}

void report_free(Report *report) {
    for (size_t k = 0; k < report->messages.count; k++) {
        free(report->messages.items[k].text);
    }
    LIST_FREE(&report->messages);
    report->error_count = 0;
}
