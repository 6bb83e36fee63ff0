// Whether a model fits in the memory that is free, and what to tell the user if it does not.
#pragma once

#include "model/footprint.h"
#include "model/grid_advice.h"
#include "sim/device.h"

// What may be used, and what the caller needs of it.
typedef struct {
    double host, device;
    Reserve reserve;
} MemoryBudget;

// Of some free bytes.
double memory_usable(double free_bytes);
MemoryNeeds memory_needs(Footprint footprint, Kernels kernels, MemoryBudget budget);
bool memory_fits(const Model *model, Grid grid, Kernels kernels, MemoryBudget budget);

// These two spend some of what the device's `needs` leave of the budget.
void memory_hold_dft_samples(Footprint footprint, MemoryBudget budget, DeviceChoice *device);
void memory_share_out_rest(const Model *model, Footprint footprint, MemoryBudget budget,
                           DeviceChoice *device);

// "4 such GPUs would hold it, ...", or "" if no number of devices with this budget would.
Explanation memory_split_advice(const Model *model, MemoryBudget budget);
// What to change where a footprint exceeds the budget's GPU, or its host if it has none.
Explanation memory_remedy(const Model *model, Footprint footprint, MemoryBudget budget);
// The stepped cells and their sizes.
Explanation memory_grid_text(const Grid *grid);
// For a run in one part. The error names the largest grid that fits.
Status memory_refuse(const Model *model, MemoryBudget budget, Report *report);
