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

void cpu_transfer(PackJob transfer, int threads) {
    const Problem *problem = &transfer.view.problem;
    const Box box = transfer.what.box = box_solid(&problem->lattice, transfer.what.box);
    const int64_t cells = box_cell_count(&problem->lattice, &box);
    if (!transfer.unpack && cells > 0) {
        memset(transfer.values, 0, (size_t)cells * sizeof(Real));
    }
    const bool poles = transfer.what.kind == VARIABLE_POLE;
    run_jobs(poles ? transfer_poles : transfer_row, &transfer,
             poles ? (int64_t)problem->run_count : box_row_count(&box),
             workers_for(threads, cells));
}
