// Chooses the back end and the kernels that a model fits on.
#pragma once

#include "model/model.h"
#include "sim/simulation.h"

// Bytes. `device` is 0 for the CPU.
typedef struct {
    double host, device;
} MemoryNeeds;

typedef struct {
    const BackendCalls *calls;
    BackendOptions options;
    DeviceInfo info;
    Reserve reserve;
    MemoryNeeds needs;  // an estimate, with the reserve
    double most_steps;  // for which the host can keep the probes' records
    double spare_bytes; // of the host, even then
    bool in_place_for_memory;
    char why_not_gpu[320]; // empty unless `auto` fell back to the CPU
    // By part, or NULL for a run in one. The members above are then the leader's.
    const Seat *seats;
    const MemoryNeeds *part_needs;
} DeviceChoice;

// Needs only a planned model. If it fits nowhere, the error names the largest grid that does.
// For a run in several parts, it gives the model those and their split.
Status device_choose(Model *model, const SimulationOptions *options, DeviceChoice *device,
                     Report *report);

// Creates the back end. With `auto`, a GPU that fails here gives way to the CPU.
Status device_open(Model *model, const SimulationOptions *options, DeviceChoice *device,
                   Backend **backend, Report *report);

double device_copies_that_fit(const DeviceChoice *device);

// Notes which device was taken, and why.
void device_note(const Model *model, const DeviceChoice *device, Report *report);
