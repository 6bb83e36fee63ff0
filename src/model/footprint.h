// What a model will take of memory, estimated from its plan alone.
#pragma once

#include "core/backend.h"
#include "model/workload.h"

// A field is read in slabs of about this many cells.
enum { SLAB_CELLS = 1 << 22 };

// In bytes, as doubles, which cannot overflow.
typedef struct {
    double coefficients;       // constant
    double coupling, building; // the faces' part of those, and what painting needs besides
    double state;              // one copy of the fields, the CPML and the poles
    double sums;               // one copy of STATE_SUMS
    double dft_row;            // one more sample of all the DFT's sites
    double average;            // for the intensity
    double scratch;            // of the plain kernels
    double cpu_copy, gpu_copy; // what the tuned kernels add: mostly a second copy of the state
    bool indexable;            // whether no axis is too long

    // On the host.
    double records;      // the probes' traces over least_steps, and a copy of the sums
    double tables, maps; // the results
    double workspace;    // for analysing and plotting them, and for reading whole fields
    double disk; // with `maps_on_disk`: for their sums, their values, and those in results.h5
    double record_per_step, table_per_step; // what each further step adds
} Footprint;

// On the model's own grid, or on another from layout_with_cell.
Footprint footprint_of(const Model *model, const Grid *grid);

// All that the footprints of a model's parts are estimated from.
typedef struct {
    const Model *model;
    Footprint whole;
    Workload time, memory;
} SplitEstimate;

// Sets the pool's `failed` if memory ran out.
SplitEstimate footprint_prepare_split(const Model *model, Pool *pool);
// The leader has all the results, and its lists of the faces.
Footprint footprint_of_part(const SplitEstimate *estimate, const Split *split, int rank);

// Records, tables, maps and workspace.
double footprint_of_results(Footprint footprint);
// What a GPU holds, and what the host holds, results included, when the CPU steps.
double footprint_on_gpu(Footprint footprint, Kernels kernels);
double footprint_on_cpu(Footprint footprint, Kernels kernels);
