// Gathers what is wrong with a scenario, to report all of it at once and in the order of its lines.
#pragma once

#include <stdbool.h>

#include "core/report.h"
#include "scenario/names.h"

// Why a value or a file was refused, and what to do. It stays empty where the cause has already
// been reported, as for the use of a faulty parameter.
typedef struct {
    char text[640];
} Complaint;

// Adds to the complaint's text. Returns false.
PRINTF_LIKE(2) bool complain(Complaint *complaint, const char *format, ...);

// Part of a message, returned by value so that a call can stand among printf's arguments.
typedef struct {
    char text[128];
} Phrase;

// The start of the user's text, without control characters.
Phrase phrase_excerpt(const char *text);
// "did you mean 'radius'?", or `otherwise` if there is no guess.
Phrase phrase_guess(const Guess *guess, const char *otherwise);

typedef struct {
    Origin origin;
    char *text;
} Mistake;

// Starts zeroed.
typedef struct {
    LIST(Mistake) found; // in the order of their lines
    bool out_of_memory;
} Mistakes;

// Returns false.
PRINTF_LIKE(3) bool mistake(Mistakes *mistakes, Origin origin, const char *format, ...);
// Drops the mistakes of this line whose text starts so.
void mistakes_retract(Mistakes *mistakes, Origin origin, const char *start);
// Passes on whether an allocation succeeded, and remembers if not.
bool mistakes_allocated(Mistakes *mistakes, bool succeeded);
// Whether it is no use reading on.
bool mistakes_overflow(const Mistakes *mistakes);
// Moves the mistakes into the report. STATUS_OK if there were none.
Status mistakes_report(Mistakes *mistakes, Report *report);
