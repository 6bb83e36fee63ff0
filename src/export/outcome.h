// All that a run found, and the files that hold it.
#pragma once

#include "analysis/result.h"
#include "export/folder.h"
#include "export/series.h"
#include "model/dispersion_correction.h"
#include "model/refit.h"

// What a sweep adds. Its outcome is that of its first run, with the stepping time of all.
typedef struct {
    size_t finished; // runs
    Numbers failed;  // values
    double updates;  // of cells
    double wall_seconds;
} SweepTotals;

typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    const Refits *refits;
    const DispersionCorrection *correction;
    SimulationStatus status;
    const Results *results;
    const Series *snapshots;   // may be NULL
    int64_t frames;            // PNG files
    int64_t live_frames;       // those of them that were written as the run went
    bool is_interim;           // more is to come, so summary.json does not say `finished`
    const Report *messages;    // its warnings go into summary.json
    const SweepTotals *totals; // NULL unless it is a sweep
} Outcome;

static inline bool outcome_has_snapshots(const Outcome *outcome) {
    return outcome->snapshots && outcome->snapshots->taken > 0;
}

// Refuses an output folder in which a result would replace a file that the scenario reads.
Status outcome_check_names(const Scenario *scenario, Report *report);

typedef struct Listing Listing;

// Writes each monitor's CSV file, the Touchstone file, results.h5 and, unless the outcome is
// interim, the plots. Call listing_finish afterwards, whatever the status.
Status outcome_save(const Outcome *outcome, Listing *listing, Report *report);

// Millions of cell updates a second, while stepping.
double outcome_mcells_per_second(const Outcome *outcome);
