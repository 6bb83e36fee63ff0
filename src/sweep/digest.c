#include "sweep/digest.h"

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
static uint64_t gist_of(const char *text) {
    const char *wording = strstr(text, ": ");
    uLong gist = 0;
    for (const char *letter = text; *letter; letter++) {
        if (letter < wording || !strchr("0123456789.+-e", *letter)) {
            gist = crc32_z(gist, (const Bytef *)letter, 1);
        }
    }
    return gist;
}

static bool is_new(Digest *digest, const char *text) {
    const uint64_t gist = gist_of(text);
    for (size_t k = 0; k < digest->seen.count; k++) {
        if (digest->seen.items[k] == gist) {
            return false;
        }
    }
    (void)LIST_PUSH(&digest->seen, gist); // without memory, the message only comes again
    return true;
}

void digest_pass(Digest *digest, size_t run, const Report *from, Report *to) {
    char suffix[LIMIT_NAME_BYTES + 2 * sizeof(ShortText)];
    snprintf(suffix, sizeof suffix, " (first with %s = %s)", digest->sweep->parameter,
             sweep_value_text(digest->sweep, run).text);
    for (size_t k = 0; k < from->messages.count; k++) {
        const Message message = from->messages.items[k];
        if (message.severity != SEVERITY_NOTE && is_new(digest, message.text)) {
            report_repeat(to, message, suffix);
        }
    }
}

void digest_free(Digest *digest) {
    LIST_FREE(&digest->seen);
}
