// Runs boxes that depend on their neighbours, with no barrier between them.
//
// A column is the boxes of one part, band and stage, and they run in the order of their slabs. A
// box also waits for its slab of the band before and of the stage before. Parts are independent.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    int64_t part, band, stage, slab;
} BoxIndex;

typedef struct {
    atomic_int slabs_done;
    atomic_bool taken;
} ColumnProgress;

typedef struct {
    void (*advance)(const void *context, BoxIndex box);
    const void *context;
    BoxIndex count;
    ColumnProgress *columns; // room for all
} Pipeline;

static inline int64_t pipeline_columns(BoxIndex count) {
    return count.part * count.band * count.stage;
}

void pipeline_run(const Pipeline *pipeline, int workers);
