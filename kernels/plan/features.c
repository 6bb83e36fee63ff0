#include "plan/features.h"

#include "cell/state.h"

static const int64_t PATCH[AXES_2D] = {16, 4}; // cells

// A patch is compared with the cell to its left and the row below it, so a box in which no patch
// varies is uniform as a whole.
static FeatureSet patch_features(const Problem *problem, const Real *array, Box cells,
                                 Feature feature) {
    const Real first = array[cell_index(problem, cells.from[AXIS_X], cells.from[AXIS_Y])];
    int varies = 0;
    for (int64_t j = index_max(cells.from[AXIS_Y] - 1, 0); j < cells.to[AXIS_Y]; j++) {
        const Real *row = array + cell_index(problem, 0, j);
        varies |= row[index_max(cells.from[AXIS_X] - 1, 0)] != first;
#pragma omp simd reduction(| : varies)
        for (int64_t i = cells.from[AXIS_X]; i < cells.to[AXIS_X]; i++) {
            varies |= row[i] != first;
        }
    }
    const Real neutral = (Real)((feature & (FEATURE_LOSS_Z | FEATURE_LOSS_XY)) == 0);
    return varies ? feature | FEATURE_VARIED : first != neutral ? feature : 0;
}

static void add_coefficients(FeatureMap *map, const Real *array, Feature feature) {
    if (!array) {
        return;
    }
    const int64_t *count = map->problem->lattice.count;
#pragma omp parallel for if (map->count[AXIS_X] * map->count[AXIS_Y] > 1 << 14)
    for (int64_t y = 0; y < map->count[AXIS_Y]; y++) {
        for (int64_t x = 0; x < map->count[AXIS_X]; x++) {
            const Box cells = {{x * PATCH[AXIS_X], y * PATCH[AXIS_Y]},
                               {index_min((x + 1) * PATCH[AXIS_X], count[AXIS_X]),
                                index_min((y + 1) * PATCH[AXIS_Y], count[AXIS_Y])}};
            map->patches[y * map->count[AXIS_X] + x] |=
                (uint8_t)patch_features(map->problem, array, cells, feature);
        }
    }
}

static void flag(FeatureMap *map, Site site, int64_t length, FeatureSet features) {
    uint8_t *row = map->patches + site.j / PATCH[AXIS_Y] * map->count[AXIS_X];
    for (int64_t x = site.i / PATCH[AXIS_X]; x * PATCH[AXIS_X] < site.i + length; x++) {
        row[x] |= (uint8_t)features;
    }
}

bool feature_map_build(FeatureMap *map, const Problem *problem, Pool *pool) {
    map->problem = problem;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        map->count[axis] = divide_up(problem->lattice.count[axis], PATCH[axis]);
    }
    map->patches = pool_allocate(pool, (size_t)(map->count[AXIS_X] * map->count[AXIS_Y]), 1);
    if (!map->patches) {
        return false;
    }
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        add_coefficients(map, problem->inverse_material[slot],
                         slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY);
        add_coefficients(map, problem->conductance[slot],
                         slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY);
    }
    for (size_t k = 0; k < problem->current_count; k++) {
        flag(map, problem->currents[k].site, 1, FEATURE_SPARSE);
    }
    for (size_t k = 0; k < problem->probe_site_count; k++) {
        flag(map, problem->probe_sites[k], 1, FEATURE_SPARSE);
    }
    for (size_t k = 0; k < problem->coupling.site_count; k++) {
        flag(map, problem->coupling.sites[k].site, 1, FEATURE_SPARSE | FEATURE_MATERIAL_XY);
    }
    for (size_t k = 0; k < problem->run_count; k++) {
        const PoleRun *run = &problem->runs[k];
        flag(map, run->site, run->length,
             run->site.slot == SLOT_EZ ? FEATURE_POLES_Z : FEATURE_POLES_XY);
    }
    return true;
}

FeatureSet features_in(const FeatureMap *map, Box box) {
    const int64_t left = box.from[AXIS_X] / PATCH[AXIS_X];
    const int64_t right = divide_up(box.to[AXIS_X], PATCH[AXIS_X]);
    FeatureSet features = 0;
    for (int64_t y = box.from[AXIS_Y] / PATCH[AXIS_Y]; y * PATCH[AXIS_Y] < box.to[AXIS_Y]; y++) {
        for (int64_t x = left; x < right; x++) {
            features |= map->patches[y * map->count[AXIS_X] + x];
        }
    }
    return features;
}
