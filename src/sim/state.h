// All that a run needs to go on bit for bit, on any device, as named blocks of bytes.
#pragma once

#include "sim/simulation.h"

typedef struct {
    const char *name;
    size_t bytes;  // may be 0
    bool optional; // a run goes on without it if it is absent, or has another size
} StateBlock;

// A stretch of one block. Both numbers are multiples of 16, unless it reaches the block's end.
typedef struct {
    size_t block, offset, bytes;
} StateSpan;

size_t simulation_block_count(void);
StateBlock simulation_block(const Simulation *simulation, size_t block);

// Save before simulation_interrupt, and no later than at the stop.
Status simulation_save(Simulation *simulation, StateSpan span, void *bytes, Report *report);

// Restore into a new simulation of the same scene: every block in order, block 0 in one span.
// Block 0 sets the sizes that simulation_block gives for the others, so compare each size with the
// stored one just before restoring it. A run that had stopped goes on if the scenario now asks for
// more.
Status simulation_restore(Simulation *simulation, StateSpan span, const void *bytes,
                          Report *report);
