#include "sweep/message_filter.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "core/constants.h"
#include "scenario/limits.h"

ShortText sweep_value_text(const Sweep *sweep, size_t run) {
    const double value = sweep->values.values[run];
    ShortText text;
    if (strcmp(sweep->unit, "rad") == 0) {
        snprintf(text.text, sizeof text.text, "%.6g°", value * 180 / PI);
    } else if (*sweep->unit) {
        text = format_quantity(value, sweep->unit, 6);
    } else {
        snprintf(text.text, sizeof text.text, "%.6g", value);
    }
    return text;
}

// A checksum of the message's origin, and of its wording without the numbers.
static uint64_t wording_hash(const char *text) {
    const char *wording = strstr(text, ": ");
    uLong hash = 0;
    for (const char *letter = text; *letter; letter++) {
        if (letter < wording || !strchr("0123456789.+-e", *letter)) {
            hash = crc32_z(hash, (const Bytef *)letter, 1);
        }
    }
    return hash;
}

static bool is_new(MessageFilter *filter, const char *text) {
    const uint64_t hash = wording_hash(text);
    for (size_t k = 0; k < filter->seen.count; k++) {
        if (filter->seen.items[k] == hash) {
            return false;
        }
    }
    (void)LIST_PUSH(&filter->seen, hash); // without memory, the message only comes again
    return true;
}

static void pass(MessageFilter *filter, size_t run, Severity least, const Report *from,
                 Report *to) {
    char suffix[LIMIT_NAME_BYTES + 2 * sizeof(ShortText)];
    snprintf(suffix, sizeof suffix, " (first with %s = %s)", filter->sweep->parameter,
             sweep_value_text(filter->sweep, run).text);
    for (size_t k = 0; k < from->messages.count; k++) {
        const Message message = from->messages.items[k];
        if (message.severity >= least && is_new(filter, message.text)) {
            report_repeat(to, message, suffix);
        }
    }
}

void message_filter_pass(MessageFilter *filter, size_t run, const Report *from, Report *to) {
    pass(filter, run, SEVERITY_WARNING, from, to);
}

void message_filter_pass_notes(MessageFilter *filter, size_t run, const Report *from, Report *to) {
    pass(filter, run, SEVERITY_NOTE, from, to);
}

void message_filter_free(MessageFilter *filter) {
    LIST_FREE(&filter->seen);
}
