// 3-D fields for ParaView. It reads neither complex numbers nor staggered components, so results.h5
// gets copies in its form, and an XDMF file says where they are.
#pragma once

#include "analysis/result.h"
#include "export/hdf5_file.h"
#include "export/series.h"

// Adds /xdmf/STEM: a field monitor's E and H at each of its frequencies.
Status xdmf_add_maps(Hdf5File *file, const Result *result, const Grid *grid, Report *report);
// Adds /xdmf/results: E and H of each snapshot, averaged onto the cells' centres.
Status xdmf_add_snapshots(Hdf5File *file, const Series *snapshots, const Grid *grid,
                          Report *report);

// These describe the two to a reader, for a path beside results.h5.
Status xdmf_save_maps(const char *path, const Result *result, const Grid *grid, Report *report);
Status xdmf_save_snapshots(const char *path, const Series *snapshots, const Grid *grid,
                           Report *report);
