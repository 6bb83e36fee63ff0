// Packs and unpacks a box of the state.
#include <string.h>

#include "cpu/readout.h"
#include "cpu/workers.h"

static void transfer_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const PackJob *transfer = context;
    const Box *box = &transfer->what.box;
    const int64_t width = box_extent(box, AXIS_X), height = box_extent(box, AXIS_Y);
    for (int64_t i = 0; i < width; i++) {
        transfer_cell(transfer, (CellIndex){{i, row % height, row / height}}, row * width + i);
    }
}

static void transfer_poles(const void *context, int64_t run, int worker) {
    (void)worker;
    const PackJob *transfer = context;
    transfer_run(transfer, (size_t)run, 0, 1);
}

typedef struct {
    const PackJob *transfer;
    const PoleVectors *vectors;
} VectorTransfer;

static void transfer_vectors(const void *context, int64_t row, int worker) {
    (void)worker;
    const VectorTransfer *job = context;
    pole_vectors_transfer(job->vectors, job->transfer, row);
}

void cpu_transfer(PackJob transfer, const PoleVectors *vectors, int threads) {
    const Problem *problem = &transfer.view.problem;
    const Box box = transfer.what.box = box_solid(&problem->lattice, transfer.what.box);
    const int64_t cells = box_cell_count(&problem->lattice, &box);
    if (transfer.values && !transfer.unpack && cells > 0) {
        memset(transfer.values, 0, (size_t)cells * sizeof(Real));
    }
    const int workers = workers_for(threads, cells);
    if (transfer.what.kind != VARIABLE_POLE) {
        run_jobs(transfer_row, &transfer, box_row_count(&box), workers);
    } else if (vectors) {
        run_jobs(transfer_vectors, &(VectorTransfer){&transfer, vectors}, box_row_count(&box),
                 workers);
    } else {
        run_jobs(transfer_poles, &transfer, (int64_t)problem->run_count, workers);
    }
}
