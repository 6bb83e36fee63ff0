// What one run of a sweep found, and the same as bytes, for the journal and for other processes.
#pragma once

#include <stdio.h>

#include "analysis/result.h"

// Starts zeroed.
typedef struct {
    Grid grid;
    SimulationStatus status;
    Results results; // none if the run failed
    Report messages;
} Finding;

// Only a program with the same parcel_format, on the same kind of machine, can unpack it.
typedef struct {
    char *bytes; // from malloc
    size_t size;
} Parcel;

// The values of field maps are most of a finding's bytes, and few readers need them.
typedef enum { WITHOUT_MAPS, WITH_MAPS } Detail;

// The scenarios are those of any run of the sweep, or of the sweep itself. Results refer to their
// monitors. Packing gives no bytes if memory ran out.
Parcel finding_pack(Finding *finding, const Scenario *scenario);
// Call finding_free whatever the status.
Status finding_unpack(Parcel parcel, const Scenario *scenario, Finding *finding, Report *report);
// The same from a stream that stands at a parcel. False if reading or an allocation failed.
bool finding_read(FILE *stream, const Scenario *scenario, Detail detail, Finding *finding);
void finding_free(Finding *finding);

// Changes with the layout of a parcel.
uint64_t parcel_format(int64_t release);
int64_t parcel_release(uint64_t format);
