// Passes on the messages of a sweep's runs. Of those that differ only in numbers, it keeps the
// first.
#pragma once

#include "core/format.h"
#include "scenario/scenario.h"

// Starts zeroed but for `sweep`.
typedef struct {
    const Sweep *sweep;
    LIST(uint64_t) seen;
} MessageFilter;

// Adds the run's value to each message, and leaves out notes.
void message_filter_pass(MessageFilter *filter, size_t run, const Report *from, Report *to);
// The same, with the notes.
void message_filter_pass_notes(MessageFilter *filter, size_t run, const Report *from, Report *to);
void message_filter_free(MessageFilter *filter);

// A value of the sweep as people read it: "200 nm", "30°".
ShortText sweep_value_text(const Sweep *sweep, size_t run);
