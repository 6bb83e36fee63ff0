// One run of a scenario. Its numbers do not depend on how the steps are divided among calls, or the
// cells among parts, nor on which pictures are taken.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/backend.h"
#include "grid/grid.h"
#include "parts/seat.h"
#include "scenario/scenario.h"

typedef struct Simulation Simulation;

// Events of a run fall on multiples of this many steps where they can, so that a batch is a whole
// number of passes: the steps per pass of the tuned kernels divide it (MOST_GPU_DEPTH, and the
// CPU's usual 24). It also decides the step on which `time = auto` stops, so new kernels must suit
// it, and a change of it would change results.
enum { BATCH_MULTIPLE = 24 };

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU } DeviceKind;

// What the caller needs besides the simulation, which the check of the memory leaves free.
typedef struct {
    double host, device; // bytes
    double pictures;     // bytes of the host's too, which shrink with the size in [view]
    int threads;
    bool encodes_results; // into bytes and text, as a sweep does
} Reserve;

typedef struct {
    DeviceKind device;
    Reserve reserve;
    BackendOptions backend;
    // NULL, or a simulation whose media are shared if they are the same. It must outlive the new
    // one.
    const Simulation *shared_media;
    // NULL, or the names of the monitors whose gradients will be asked for; "" stands for all. The
    // text must outlive the simulation.
    const char *gradient_monitors;
    bool keeps_smoothing; // it fails rather than fall back to `smoothing = diagonal`
    // NULL, or a folder whose disk holds the field maps and their sums, in place of the memory. It
    // must exist by the first step, and the text must outlive the simulation.
    const char *scratch_folder;

    // The run has a part for each rank of the cluster's team. Without a team it has `parts` in this
    // process, or if that is 0, one for each listed GPU.
    Cluster cluster;
    int parts;
    GpuList gpus;
} SimulationOptions;

int simulation_part_count(const SimulationOptions *options);

typedef enum {
    STOP_NOT_YET,
    STOP_TIME,
    STOP_STEPS,
    STOP_DECAY,
    STOP_STEADY,
    STOP_RING_DOWN, // long enough for resonance monitors, which need no full decay
    STOP_MAX_TIME,
    STOP_INTERRUPTED,
    STOP_NO_RUN // the monitors only solve for modes
} StopReason;

typedef struct {
    const char *device; // "cpu" or "gpu"
    const char *device_name;
    Kernels kernels;
    int steps_per_pass;
    size_t bytes; // of all parts
    int parts;
    int copies;            // of the grid: two for each Bloch wave vector, or else one
    int64_t step;          // goes on counting after the stop
    int64_t planned_steps; // 0 while `time = auto` has not stopped
    int64_t stop_step;
    StopReason stopped_by;
    double progress;         // from 0 to 1; an estimate with `time = auto`
    double stepping_seconds; // up to the stop
    double period;           // s: of the sources' main frequency
    // Of an S-matrix. The steps above are those of the current run, and the rest is of all runs.
    int port_runs;       // 0 if no port is excited
    bool is_other_port;  // the current run is not the last, which frames and other monitors see
    int64_t other_steps; // of the runs that are over
} SimulationStatus;

// Checks the scenario against its grid and the device's memory, builds it, and notes the device
// that it took and why. The scenario must outlive the simulation.
Status simulation_create(const Scenario *scenario, const SimulationOptions *options,
                         Simulation **simulation, Report *report);
// The same checks, with no fields and no back end, as for --check. The result takes all calls below
// but those that step, read or render.
Status simulation_check(const Scenario *scenario, const SimulationOptions *options,
                        Simulation **simulation, Report *report);
// Only the checks that need no painting. The result has a grid and a footprint, and nothing else.
Status simulation_plan(const Scenario *scenario, const SimulationOptions *options,
                       Simulation **simulation, Report *report);
void simulation_free(Simulation *simulation);

const Grid *simulation_grid(const Simulation *simulation);
SimulationStatus simulation_status(const Simulation *simulation);
typedef struct {
    Box cells;           // that it owns, among the stepped ones
    double host_bytes;   // an estimate
    double device_bytes; // an estimate; 0 on the CPU
    int gpu;             // its number on the part's machine
    size_t halo_bytes;   // that it sends in each exchange, once it has a back end
} PartStatus;

// For a run in several parts.
PartStatus simulation_part(const Simulation *simulation, int rank);

// The words for `stopped_by` in summary.json, by StopReason and up to a NULL.
extern const char *const STOP_REASON_NAMES[];

// Takes `steps` steps, or fewer if the stop comes first. Called after the stop, it plays on and
// leaves the results as they are. It also returns when the next port's run starts at step 0. Fails
// if the fields blow up.
Status simulation_advance(Simulation *simulation, int64_t steps, Report *report);

// One of several simulations that advance together.
typedef struct {
    Simulation *simulation;
    Report *report;
    Status status; // written; one that fails leaves the others as they would be without it
} BatchMember;

// Advances simulations on one device by one batch each: at most `steps` steps, and a few hundred at
// most. On a GPU they share their launches. Each gives exactly what it gives alone, and counts an
// equal part of the time.
void simulation_advance_together(BatchMember *members, size_t count, int64_t steps);
// How many like this one would fit in the memory that its device has free.
double simulation_copies_that_fit(const Simulation *simulation);
// The reserve of its options, with its own needs added: that of one that runs beside it.
Reserve simulation_reserve(const Simulation *simulation);
// Bytes of the host's memory that neither it nor its reserve will take.
double simulation_spare_bytes(const Simulation *simulation);
// Bytes that its maps will take in its scratch folder, their copy in results.h5 included.
double simulation_scratch_bytes(const Simulation *simulation);

// Stops a run that has not stopped yet, keeping the results so far.
void simulation_interrupt(Simulation *simulation);
// Goes back to step 0 and forgets the results.
Status simulation_restart(Simulation *simulation, Report *report);

// Sets the request's `show`, `slot` and `scale`, so that pixels are the field in SI units.
void simulation_select_field(const Simulation *simulation, ViewField field,
                             PictureRequest *request);
// VIEW_INTENSITY, the mean of |E|², is gathered from the start if the scenario views it, and else
// from its first picture on.
Status simulation_render(Simulation *simulation, const PictureRequest *request, float *pixels,
                         Report *report);
// The two halves of a picture in perspective, as the back end's calls. The first takes its `show`,
// `slot` and `scale` from simulation_select_field.
Status simulation_reduce_voxels(Simulation *simulation, const VoxelRequest *request, float *samples,
                                Report *report);
Status simulation_cast_rays(Simulation *simulation, const RayRequest *request, uint32_t *pixels,
                            Report *report);
