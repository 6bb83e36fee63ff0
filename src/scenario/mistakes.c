#include "scenario/mistakes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unictype.h>

#include "scenario/limits.h"
#include "scenario/text.h"

enum { EXCERPT_BYTES = 60 };

bool complain(Complaint *complaint, const char *format, ...) {
    const size_t used = strlen(complaint->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint->text + used, sizeof complaint->text - used, format, arguments);
    va_end(arguments);
    return false;
}

Phrase phrase_excerpt(const char *text) {
    Phrase phrase = {0};
    char *end = phrase.text;
    while (*text && end < phrase.text + EXCERPT_BYTES) {
        const char *start = text;
        const ucs4_t character = text_next_character(&text);
        const bool printable = uc_is_print(character) && character != UNREADABLE_CHARACTER;
        end = printable ? mempcpy(end, start, (size_t)(text - start))
                        : stpcpy(end, character == '\t' ? " " : "?");
    }
    stpcpy(end, *text ? "..." : "");
    return phrase;
}

Phrase phrase_guess(const Guess *guess, const char *otherwise) {
    Phrase phrase;
    if (guess->best) {
        snprintf(phrase.text, sizeof phrase.text, "did you mean '%.100s'?",
                 phrase_excerpt(guess->best).text);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%s", otherwise);
    }
    return phrase;
}

bool mistakes_allocated(Mistakes *mistakes, bool succeeded) {
    mistakes->out_of_memory |= !succeeded;
    return succeeded;
}

bool mistakes_overflow(const Mistakes *mistakes) {
    return mistakes->out_of_memory || mistakes->found.count >= LIMIT_MISTAKES;
}

bool mistake(Mistakes *mistakes, Origin origin, const char *format, ...) {
    if (mistakes_overflow(mistakes) ||
        !mistakes_allocated(mistakes, LIST_RESERVE(&mistakes->found, 1))) {
        return false;
    }
    Mistake found = {.origin = origin};
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&found.text, format, arguments);
    va_end(arguments);
    if (mistakes_allocated(mistakes, length >= 0)) {
        Mistake *items = mistakes->found.items;
        size_t place = mistakes->found.count++;
        for (; place > 0 && items[place - 1].origin.line > origin.line; place--) {
            items[place] = items[place - 1];
        }
        items[place] = found;
    }
    return false;
}

void mistakes_retract(Mistakes *mistakes, Origin origin, const char *start) {
    Mistake *items = mistakes->found.items;
    size_t kept = 0;
    for (size_t k = 0; k < mistakes->found.count; k++) {
        if (items[k].origin.line == origin.line &&
            strncmp(items[k].text, start, strlen(start)) == 0) {
            free(items[k].text);
        } else {
            items[kept++] = items[k];
        }
    }
    mistakes->found.count = kept;
}

Status mistakes_report(Mistakes *mistakes, Report *report) {
    Status status = STATUS_OK;
    for (size_t k = 0; k < mistakes->found.count; k++) {
        const Mistake *found = &mistakes->found.items[k];
        status = report_error(report, found->origin, "%s", found->text);
        free(found->text);
    }
    if (mistakes->found.count >= LIMIT_MISTAKES) {
        report_note(report, "reading stopped after %d mistakes", LIMIT_MISTAKES);
    }
    LIST_FREE(&mistakes->found);
    return mistakes->out_of_memory ? report_out_of_memory(report) : status;
}
