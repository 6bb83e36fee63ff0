#include "scenario/voxel_labels.h"

#include <math.h>

#include "scenario/fingerprint.h"

typedef struct {
    double least, most;
    bool is_rounded; // there are too many values to keep
} ValueRange;

// The index of the first value that is not below this one.
static size_t place_among(const VoxelLabels *found, double value) {
    size_t low = 0;
    for (size_t high = found->label_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (found->values[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Of number k in the file's order.
static void indices_of(const NumberArray *array, int64_t k, int64_t index[AXES_3D]) {
    for (Axis n = AXIS_X; n < AXES_3D; n++) {
        const Axis axis = array->fortran_order ? n : AXIS_Z - n;
        index[axis] = k % array->count[axis];
        k /= array->count[axis];
    }
}

static bool list_values(const NumberArray *array, VoxelLabels *found, ValueRange *range,
                        Complaint *complaint) {
    double last = NAN;
    for (int64_t k = 0; k < number_array_size(array); k++) {
        const double value = number_array_at(array, k);
        if (!isfinite(value)) {
            int64_t index[AXES_3D];
            indices_of(array, k, index);
            return complain(complaint, "voxel [%ld, %ld, %ld] is %g; give every voxel a number",
                            (long)index[AXIS_X], (long)index[AXIS_Y], (long)index[AXIS_Z], value);
        }
        range->least = fmin(range->least, value);
        range->most = fmax(range->most, value);
        if (value == last || range->is_rounded) {
            continue;
        }
        last = value;
        const size_t place = place_among(found, value);
        if (place == found->label_count || found->values[place] != value) {
            range->is_rounded = found->label_count == MOST_LABELS;
            if (!range->is_rounded) {
                memmove(found->values + place + 1, found->values + place,
                        (found->label_count++ - place) * sizeof value);
                found->values[place] = value;
            }
        }
    }
    return true;
}

// The levels part the range into equal ratios.
static size_t level_of(const ValueRange *range, double value) {
    const double share = log(value / range->least) / log(range->most / range->least);
    return (size_t)fmin(share * MOST_LABELS, MOST_LABELS - 1);
}

// A level's value is the mean of its voxels, which keeps the mean of the whole. Empty levels get no
// label.
static void find_levels(const NumberArray *array, const ValueRange *range, VoxelLabels *found,
                        uint8_t label_of_level[MOST_LABELS]) {
    double sums[MOST_LABELS] = {0}, counts[MOST_LABELS] = {0};
    for (int64_t k = 0; k < number_array_size(array); k++) {
        const double value = number_array_at(array, k);
        const size_t level = level_of(range, value);
        sums[level] += value;
        counts[level]++;
    }
    found->label_count = 0;
    for (size_t level = 0; level < MOST_LABELS; level++) {
        label_of_level[level] = (uint8_t)found->label_count;
        if (counts[level] > 0) {
            found->values[found->label_count++] = sums[level] / counts[level];
        }
    }
}

static void include(Box *extent, const int64_t index[AXES_3D]) {
    const bool is_first = extent->to[AXIS_X] == 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        extent->from[axis] = is_first ? index[axis] : index_min(extent->from[axis], index[axis]);
        extent->to[axis] = index_max(extent->to[axis], index[axis] + 1);
    }
}

static void label_voxels(const NumberArray *array, const ValueRange *range, VoxelLabels *found,
                         uint8_t *labels) {
    uint8_t label_of_level[MOST_LABELS] = {0};
    if (range->is_rounded) {
        find_levels(array, range, found, label_of_level);
    }
    for (int64_t k = 0; k < number_array_size(array); k++) {
        const double value = number_array_at(array, k);
        const uint8_t label = range->is_rounded ? label_of_level[level_of(range, value)]
                                                : (uint8_t)place_among(found, value);
        int64_t at[AXES_3D];
        indices_of(array, k, at);
        labels[(at[AXIS_Z] * array->count[AXIS_Y] + at[AXIS_Y]) * array->count[AXIS_X] +
               at[AXIS_X]] = label;
        include(&found->extents[label], at);
        if (range->is_rounded) {
            found->rounding = fmax(found->rounding, fabs(found->values[label] / value - 1));
        }
    }
}

bool voxel_labels_find(const NumberArray *array, Pool *pool, VoxelLabels *found,
                       Complaint *complaint) {
    *found = (VoxelLabels){.is_real = array->kind == NUMBER_REAL};
    memcpy(found->count, array->count, sizeof found->count);
    ValueRange range = {INFINITY, -INFINITY, false};
    if (!list_values(array, found, &range, complaint)) {
        return false;
    }
    if (range.is_rounded && !found->is_real) {
        return complain(complaint,
                        "the array has more than the limit of %d different whole numbers",
                        MOST_LABELS);
    }
    if (range.is_rounded &&
        !(range.least >= LEAST_VOXEL_EPSILON && range.most <= MOST_VOXEL_EPSILON)) {
        return complain(complaint, "real numbers are ε, from %g to %g, but these run from %g to %g",
                        LEAST_VOXEL_EPSILON, MOST_VOXEL_EPSILON, range.least, range.most);
    }
    const size_t size = (size_t)number_array_size(array);
    uint8_t *labels = pool_allocate(pool, size, 1);
    if (!labels) {
        return complain(complaint, "there is not enough memory for the array");
    }
    label_voxels(array, &range, found, labels);
    found->labels = labels;
    found->hash =
        hash_numbers(hash_bytes(hash_bytes(0, found->count, sizeof found->count), labels, size),
                     (Numbers){found->values, found->label_count});
    return true;
}
