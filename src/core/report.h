// Errors and warnings. The library collects them here and leaves the printing to its caller.
#pragma once

#include <stddef.h>

#include "core/list.h"

#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(printf, (format_index), (format_index) + 1)))

// Returns from the calling function if `call` does not give STATUS_OK.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const Status tried_status = (call);                                                        \
        if (tried_status != STATUS_OK) {                                                           \
            return tried_status;                                                                   \
        }                                                                                          \
    } while (0)

// The values are the program's exit statuses.
typedef enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 } Status;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// Where the user wrote something. `file` is NULL and `line` is 0 where they do not apply.
typedef struct {
    const char *file;
    int line;
} Origin;

typedef struct {
    Severity severity;
    char *text; // the whole line: "wave.ini:12: warning: ..."
} Message;

// Starts zeroed. It belongs to one thread at a time.
typedef struct {
    LIST(Message) messages;
    size_t error_count;
} Report;

// A mistake in what the user gave. Returns STATUS_BAD_INPUT.
PRINTF_LIKE(3) Status report_error(Report *report, Origin origin, const char *format, ...);
// Something that went wrong with good input. Returns STATUS_FAILED.
PRINTF_LIKE(2) Status report_failure(Report *report, const char *format, ...);
PRINTF_LIKE(3) void report_warning(Report *report, Origin origin, const char *format, ...);
PRINTF_LIKE(2) void report_note(Report *report, const char *format, ...);
// Appends a copy of a message's whole line, followed by `suffix`.
void report_repeat(Report *report, Message message, const char *suffix);
void report_copy(const Report *from, Report *to);
// Appends the messages of `from` to `to`, and leaves `from` empty.
void report_move(Report *from, Report *to);
void report_free(Report *report);

static inline Status report_out_of_memory(Report *report) {
    report_failure(report, "out of memory; close other programs, or use a larger cell");
    return STATUS_FAILED;
}
