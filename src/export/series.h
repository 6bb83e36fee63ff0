// Items taken at even intervals of a run: its frames, or its snapshots.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "export/scratch_file.h"

typedef struct {
    // `count` items in every `steps` steps, the last of them at the end. No items are wanted if
    // `count` is 0, and `steps` is 0 until the run's length is known.
    int64_t count, steps;
    int64_t taken;
    int64_t settings_hash; // a checksum of the settings that shape an item
    ScratchFile scratch;   // the items, if they are needed after the run
} Series;

bool series_needs_length(const Series *series);
// The step after which an item, counted from 0, is due.
int64_t series_step(const Series *series, int64_t item);
// The step after which the next item is due, or INT64_MAX.
int64_t series_next_step(const Series *series);
// Forgets the items, and keeps the intervals.
void series_rewind(Series *series);
