// Gives each voxel one byte, which stands for one of the array's values.
#pragma once

#include "scenario/number_array.h"

enum { MOST_LABELS = 256 };
static const double LEAST_VOXEL_EPSILON = 1e-6, MOST_VOXEL_EPSILON = 1e9;

typedef struct {
    const uint8_t *labels; // x varies fastest, then y
    int64_t count[AXES_3D];
    size_t label_count;
    double values[MOST_LABELS]; // rising
    Box extents[MOST_LABELS];   // around the voxels of each label
    bool is_real;               // the file's type
    double rounding;            // the most by which a value was changed, as a share of it
    uint64_t hash;
} VoxelLabels;

// More than MOST_LABELS real values must be positive, and are rounded to that many levels.
bool voxel_labels_find(const NumberArray *array, Pool *pool, VoxelLabels *found,
                       Complaint *complaint);
