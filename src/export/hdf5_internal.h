// What hdf5_file.c and hdf5_objects.c share.
#pragma once

#include <hdf5.h>

#include "export/hdf5_file.h"

// Passes on what an HDF5 call gave, and notes the first failure. A call that is given the result of
// a failed one fails in turn, and does no harm.
hid_t hdf5_checked(Hdf5File *file, hid_t result);
// Closes the checksummed array that is open, if there is one.
void hdf5_close_array(Hdf5File *file);
