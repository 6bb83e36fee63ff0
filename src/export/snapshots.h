// Full-resolution fields, kept in a scratch file as the run goes and written into results.h5 at its
// end.
#pragma once

#include "export/folder.h"
#include "export/hdf5_file.h"
#include "export/series.h"
#include "sim/simulation.h"

// The series that the scenario asks for. The folder must outlive it.
Series snapshots_plan(const Scenario *scenario, const Simulation *simulation, const Folder *folder);
double snapshots_scratch_bytes(const Series *snapshots, const Grid *grid);
// Where a field lies in the scratch file, as floats over its grid_domain_box.
size_t snapshot_offset(const Grid *grid, size_t snapshot, Slot slot);
// Takes each snapshot that is due at the simulation's step.
Status snapshots_capture(Series *snapshots, Simulation *simulation, Report *report);
// Adds the group /snapshots.
Status snapshots_write(const Series *snapshots, const Grid *grid, Hdf5File *file, Report *report);

// One z layer of cells of a 3-D snapshot, both counted from 0.
typedef struct {
    size_t snapshot;
    int64_t layer;
    Component first; // Ex for E, and Hx for H
} SnapshotLayer;

// Writes the field at the centres of the layer's cells, as [y][x][component].
Status snapshots_read_centred(const Series *snapshots, const Grid *grid, SnapshotLayer wanted,
                              float *vectors, Report *report);
