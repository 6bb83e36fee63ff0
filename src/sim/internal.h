// The inside of a Simulation, for the files of this folder.
#pragma once

#include "core/disk_pool.h"
#include "model/model.h"
#include "sim/device.h"
#include "sim/dft_readings.h"
#include "sim/port_runs.h"
#include "sim/simulation.h"
#include "sim/state.h"
#include "sim/static_field.h"
#include "sim/stop_rule.h"

// How far the run has come. state_scalars names each member for checkpoints.
typedef struct {
    int64_t step;
    int64_t origin;   // the step of the last edit, or 0
    int64_t averaged; // samples in the intensity; -1 while it is not gathered
    DftWindow kept;   // the last whole window of a continuous wave, whose sums are in `sums`
    EnergyHistory history;
    double stepping_seconds;
} RunProgress;

struct Simulation {
    Model model;
    Scenario diagonal_scenario; // the given one, if it had to fall back to `smoothing = diagonal`
    DeviceChoice device;
    bool spans_ranks;
    Backend *backend; // NULL after simulation_check
    StopRule rule;
    PortRuns runs;
    bool borrows_model; // all of it but its pool

    RunProgress progress;
    StopReason stopped_by;
    int64_t stop_step;
    LIST(Real) traces;
    LIST(float) voxels; // of the last picture in perspective, unless the back end holds them
    DiskPool *disk;     // NULL, or where the sums and the average's fields lie
    Phasor *sums;
    Phasor *whole_sums; // with mirror planes: the record's, unfolded
    Phasor *open_sums;  // NULL, or room for those of a window that has not ended
    FieldAverage *average;
    DftReadings *readings;
    DftProjection *projections; // scratch, one a frequency
    double *missing;            // as in Record

    // One batch's worth.
    int64_t batch_limit;
    Real *signals, *unrecorded_traces;
    Phasor *dft_phases;
    EnergySum batch_energy;
};

// Another run of the same model at step 0, on the same device. The original must outlive it.
Status simulation_duplicate(const Simulation *original, Simulation **copy, Report *report);

// Sizes and allocates a batch's arrays, from the model's pool.
void batch_allocate(Simulation *simulation);
// These come before and after the back end takes at most batch_limit steps. Traces and sums are
// gathered only until the stop.
Status batch_prepare(Simulation *simulation, int64_t steps, Batch *batch, Report *report);
Status batch_finish(Simulation *simulation, const Batch *batch, Report *report);

// Sets the stop rule. An automatic run ends before its probes' records outgrow the memory.
void plan_stop(Simulation *simulation, int64_t origin);
// Forgets the results, and lets the run length count from the current step.
void measurements_begin(Simulation *simulation);
// Asks the stop rule, and warns of a run that ends unconverged.
void stop_if_due(Simulation *simulation, Report *report);
// These set the variables of state_visit, and the DFT sums, to zero.
Status state_clear_fields(Simulation *simulation, Report *report);
Status state_clear_sums(Simulation *simulation, Report *report);

// All the sites of the domain, in any slot.
Box energy_box(const Grid *grid);
// The fields of a box of the whole grid, along x, then y, then z.
Status fields_read_box(Simulation *simulation, Slot slot, Box box, Real *values, Report *report);

// The first step after the current one at which the intensity takes a sample.
int64_t intensity_next_step(const Simulation *simulation);
Status intensity_sample(Simulation *simulation, Report *report);

// Finds where the fields have blown up, says what may cure it, and gives STATUS_FAILED.
Status blow_up_report(Simulation *simulation, Report *report);

static inline Status state_pack(Simulation *simulation, const StateBox *cells, Real *values,
                                Report *report) {
    return simulation->backend->calls->pack(simulation->backend, cells, values, report);
}

static inline Status state_unpack(Simulation *simulation, const StateBox *cells, const Real *values,
                                  Report *report) {
    return simulation->backend->calls->unpack(simulation->backend, cells, values, report);
}

// Makes room for `count` sums, unless `*sums` has it already.
Status host_sums_allocate(Simulation *simulation, size_t count, Phasor **sums, Report *report);
bool host_sums_are_finite(const Simulation *simulation);
Status state_read_all_sums(Simulation *simulation, Phasor *sums, Report *report);

// The site after a run's last.
static inline Site pole_run_end(const PoleRun *run) {
    return (Site){run->site.i + run->length, run->site.j, run->site.k, run->site.slot};
}
