// What one run of a sweep found, and the same as an HDF5 file in memory, which goes into the
// journal and to other processes.
#pragma once

#include "analysis/result.h"
#include "export/file.h"

// Starts zeroed.
typedef struct {
    double cell, dt; // m, of the smallest cell, and s
    double cell_count;
    SimulationStatus status; // the device, the stop, the stepping time and the period
    Results results;         // none if the run failed
    Report messages;
} RunRecord;

// What a reader needs of a record. The other results are left zeroed.
typedef struct {
    size_t result;  // its index, or ALL_RESULTS, which come with the messages
    bool with_maps; // their values are most of a record's bytes
} RecordPart;

static const size_t ALL_RESULTS = SIZE_MAX;

// The scenario is that of any run of the sweep, or of the sweep itself. Results refer to its
// monitors. The bytes are from malloc, and there are none if memory ran out.
Bytes run_record_encode(const RunRecord *record, const Scenario *scenario);
// Call run_record_free whatever the status.
Status run_record_decode(Bytes image, const Scenario *scenario, RecordPart part, RunRecord *record,
                         Report *report);
void run_record_free(RunRecord *record);
