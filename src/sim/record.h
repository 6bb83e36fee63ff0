// What a run has gathered so far, for the analysis. After the stop it no longer changes.
#pragma once

#include "core/disk_pool.h"
#include "model/model.h"
#include "sim/simulation.h"

// A pulse whose waves are down to this share of their peak energy counts as finished, unless its
// sums are seen to change.
static const double DECAYED = 1e-8;
// The largest share of a reliable result that the run may measure to be missing.
static const double MISSING_SHARE = 0.007;

typedef struct PortRuns PortRuns; // in port_runs.h

// The pointers hold until the simulation next advances.
typedef struct {
    const Model *model;
    Traces traces;
    const Phasor *sums; // STATE_SUMS of the model's `whole`
    DiskPool *disk;     // NULL, or where the sums lie
    DftWindow window;   // of the sums
    int64_t step;       // the last one recorded; it may lie before the window's end
    StopReason stopped_by;
    // How far the run is from its end state. For pulses it is the waves' energy as a share of its
    // peak, and 1 while a source is on; for continuous waves, the last relative change of the mean
    // energy.
    double unsettled;
    // Of pulses: for each of the problem's frequencies, the share of its monitor's sums that is
    // estimated to be missing. NULL if the run could not measure that.
    const double *missing;
    bool edited;          // the fields at traces.first_step came from another scene
    const PortRuns *runs; // of an S-matrix; the record is that of their `current` one
} Record;

const Model *simulation_model(const Simulation *simulation);
// The adjoint run of a simulation that was made for gradients. Both must outlive it.
Status simulation_create_adjoint(const Simulation *forward, const AdjointSource *source,
                                 const SimulationOptions *options, Simulation **adjoint,
                                 Report *report);
Status simulation_record(Simulation *simulation, Record *record, Report *report);
