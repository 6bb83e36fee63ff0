#include "cpu/pipeline.h"

#include <sched.h>
#include <stdbool.h>

#include "cpu/workers.h"

// The stages of a band are neighbours in the order of columns. So they tend to run at the same
// time, and hand their cells on through a shared cache.
static BoxIndex next_box(const Pipeline *pipeline, int64_t column) {
    const BoxIndex count = pipeline->count;
    return (BoxIndex){.part = column / count.stage % count.part,
                      .band = column / count.stage / count.part,
                      .stage = column % count.stage,
                      .slab = pipeline->columns[column].slabs_done};
}

static bool is_ready(const Pipeline *pipeline, int64_t column, BoxIndex box) {
    const ColumnProgress *columns = pipeline->columns;
    const int64_t band_stride = pipeline->count.part * pipeline->count.stage;
    return box.slab < pipeline->count.slab &&
           (box.stage == 0 || columns[column - 1].slabs_done > box.slab) &&
           (box.band == 0 || columns[column - band_stride].slabs_done > box.slab);
}

// Goes up a column as far as it can, since each box leaves the next one's first planes in the
// cache. False if it could not start.
static bool advance_column(const Pipeline *pipeline, int64_t column) {
    ColumnProgress *progress = &pipeline->columns[column];
    if (progress->taken || !is_ready(pipeline, column, next_box(pipeline, column)) ||
        atomic_exchange(&progress->taken, true)) {
        return false;
    }
    for (BoxIndex box = next_box(pipeline, column); is_ready(pipeline, column, box);) {
        pipeline->advance(pipeline->context, box);
        progress->slabs_done = (int)++box.slab;
    }
    progress->taken = false;
    return true;
}

// Takes the first column that is ready, until all are done.
static void work(const void *context, int64_t job, int worker) {
    (void)job;
    (void)worker;
    const Pipeline *pipeline = context;
    const int64_t count = pipeline_columns(pipeline->count);
    for (int64_t first = 0; first < count;) {
        if (pipeline->columns[first].slabs_done == pipeline->count.slab) {
            first++;
            continue;
        }
        int64_t column = first;
        while (column < count && !advance_column(pipeline, column)) {
            column++;
        }
        if (column == count) {
            sched_yield();
        }
    }
}

void pipeline_run(const Pipeline *pipeline, int workers) {
    for (int64_t column = 0; column < pipeline_columns(pipeline->count); column++) {
        atomic_init(&pipeline->columns[column].slabs_done, 0);
        atomic_init(&pipeline->columns[column].taken, false);
    }
    run_jobs(work, pipeline, workers, workers);
}
