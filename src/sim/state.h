// All that a run needs to go on bit for bit, on any device: named, typed arrays, indexed by cell.
// With mirror planes they hold the stepped part alone.
// Save it before simulation_interrupt, and no later than at the stop. Restore it into a new
// simulation of the same scene, from the top of this file downwards.
#pragma once

#include "core/array_layout.h"
#include "core/disk_pool.h"
#include "sim/simulation.h"

// A number, which has rank 0, or an array in the host's memory.
typedef struct {
    const char *name;
    ArrayLayout layout;
    void *values;
    bool is_optional; // whether a run has it depends on its length
} HostArray;

typedef struct {
    HostArray items[24]; // up to one with no name
} HostArrays;

HostArrays state_scalars(Simulation *simulation);
// Call it once the scalars are restored, since they set the sizes of the rest. A run that had
// stopped goes on if the scenario now asks for more.
Status state_adopt_scalars(Simulation *simulation, Report *report);
// Arrays on the disk get their space at the first step, at state_adopt_scalars, or here.
Status state_reserve_arrays(Simulation *simulation, Report *report);
HostArrays state_host_arrays(Simulation *simulation);
// NULL, or the pool that holds the largest of them.
DiskPool *state_disk_pool(Simulation *simulation);

// The DFT sums that the back end is adding to, counted as in DftRegion.
Status state_read_sums(Simulation *simulation, size_t first, size_t count, Phasor *sums,
                       Report *report);
Status state_write_sums(Simulation *simulation, size_t first, size_t count, const Phasor *sums,
                        Report *report);

// A piece of one of the back end's variables: a flux, a psi in one layer, p or q of the nth pole of
// all sites of a component, the state of the coupled sites, or the intensity. A variable is stored
// as [z][y][x] over its box, but that of a pole as a list, with a value for each site that has the
// pole, and that of the coupled sites as in the problem.
typedef struct {
    const char *name;   // of the variable: "field/ez", "psi/x_low/ez", "poles/ez/p0", "intensity"
    ArrayLayout layout; // of the variable
    ArraySlab stored;   // the piece, within that layout
    StateBox cells;     // the piece, within the problem's lattice
    const PoleRun *runs, *runs_end; // poles only: no others reach into those cells
    Real *values;                   // room for one a cell
} StateSlab;

// Visits all variables, and the slabs of each in order.
typedef Status SlabVisitor(void *context, const StateSlab *slab, Report *report);
Status state_visit(Simulation *simulation, SlabVisitor *visit, void *context, Report *report);
// These move `stored.count` values between the back end and the slab. Writing spoils the values.
Status state_read_slab(Simulation *simulation, const StateSlab *slab, Report *report);
Status state_write_slab(Simulation *simulation, const StateSlab *slab, Report *report);

// The sites of a run that lie in a box and have its pole.
typedef struct {
    size_t cell;    // the first, counted along the box's rows
    size_t skipped; // sites of the run before it
    size_t count;
} PoleSpan;

PoleSpan state_pole_span(const Problem *problem, const StateBox *cells, const PoleRun *run);
