// The coefficients of a 3-D problem, compressed for the GPU's march.
//
// A patch is 2 x 2 cells of one plane. Its word names a record, which holds the coefficients of all
// its sites. Equal patches share a record, and equal rows of patches share their words, so the map
// grows with the area of the faces and not with the volume. It reaches PATCH_MARGIN cells past each
// end of a periodic axis.
#pragma once

#include "core/problem.h"

enum { PATCH_SIDE = 2, PATCH_CELLS = 4, PATCH_MARGIN = 4, MOST_BULK_POLES = 6 };

// What a record can hold. Each has three components of PATCH_CELLS values.
typedef enum {
    TABLE_MATERIAL,                                   // m, by phase
    TABLE_CONDUCTANCE = TABLE_MATERIAL + PHASE_COUNT, // g, by phase
    TABLE_STRENGTH = TABLE_CONDUCTANCE + PHASE_COUNT, // of each bulk pole
    TABLE_COUNT = TABLE_STRENGTH + MOST_BULK_POLES,
} CoefficientTable;

enum { RECORD_REALS = AXES_3D * PATCH_CELLS };

// Word 0 is for cells past a closed end, whose E has m = 0.
static const uint32_t WORD_MARKED = 1U << 31; // it is sparse, or has coefficients on H
static const uint32_t WORD_SPARSE = 1U << 30; // its index is a SparsePatch's, not a record's
static const uint32_t WORD_POLES = 1U << 29;  // it has bulk poles
static const uint32_t WORD_INDEX = WORD_POLES - 1;

// A patch with currents, probes or sparse poles. plan/sparse_stage.h has the tables.
typedef struct {
    uint32_t record;
    uint32_t injected; // a bit for each slot, and above those its entry in the injections' table
    uint32_t probed;   // its entry in the probes' table, or 0
    uint32_t replaced; // a bit for each cell of each component of E: the sites with sparse poles
} SparsePatch;

typedef struct {
    int32_t origin[AXES_3D]; // the first cell
    int32_t count[AXES_3D];  // of patches; the last ones along each axis lie past the end
    const uint32_t *rows;    // where each row's words start
    const uint32_t *words;   // NULL if the problem has its own arrays
    const SparsePatch *sparse;
    // A table that is the same for all records has only the first, and a mask of 0.
    const Real *tables[TABLE_COUNT];
    uint32_t masks[TABLE_COUNT];
} PatchMap;

// Poles that fill much of a volume. Their variables are lattice arrays, three components each.
typedef struct {
    int count, variable_count;
    struct {
        Real damping, spring;
        int q, p; // among the variables; p is -1 if the state lacks it
    } poles[MOST_BULK_POLES];
    const PoleRun *runs; // whose poles these are
    size_t run_count;
} BulkPoles;

SHARED_INLINE const Real *record_values(const PatchMap *map, int table, uint32_t record,
                                        Axis axis) {
    return map->tables[table] + (size_t)(record & map->masks[table]) * RECORD_REALS +
           (size_t)axis * PATCH_CELLS;
}

// Of a cell within the map.
SHARED_INLINE uint32_t patch_word(const PatchMap *map, const int64_t at[AXES_3D]) {
    const int32_t x = (int32_t)at[AXIS_X] - map->origin[AXIS_X],
                  y = (int32_t)at[AXIS_Y] - map->origin[AXIS_Y];
    const int64_t row = (at[AXIS_Z] - map->origin[AXIS_Z]) * map->count[AXIS_Y] + (y >> 1);
    return map->words[map->rows[row] + (x >> 1)];
}

SHARED_INLINE int patch_cell(const int64_t at[AXES_3D]) {
    return (int)(at[AXIS_Y] & 1) * PATCH_SIDE + (int)(at[AXIS_X] & 1);
}

SHARED_INLINE Real patch_coefficient(const PatchMap *map, int table, Axis axis,
                                     const int64_t at[AXES_3D]) {
    if (map->masks[table] == 0) {
        return map->tables[table][0];
    }
    const uint32_t word = patch_word(map, at), index = word & WORD_INDEX;
    const uint32_t record = word & WORD_SPARSE ? map->sparse[index].record : index;
    return record_values(map, table, record, axis)[patch_cell(at)];
}

// The first bulk pole from `first` on that has a pole's damping and spring, or `count` for none.
SHARED_INLINE int bulk_pole_like(const BulkPoles *bulk, int first, Pole pole) {
    while (first < bulk->count && (bulk->poles[first].damping != pole.damping ||
                                   bulk->poles[first].spring != pole.spring)) {
        first++;
    }
    return first;
}

// Which bulk pole is a medium's pole k. They keep their order, so that sums over them keep their
// bits.
SHARED_INLINE int bulk_pole_of(const BulkPoles *bulk, const Pole *poles, uint32_t k) {
    int found = -1;
    for (uint32_t n = 0; n <= k && found < bulk->count; n++) {
        found = bulk_pole_like(bulk, found + 1, poles[n]);
    }
    return found;
}
