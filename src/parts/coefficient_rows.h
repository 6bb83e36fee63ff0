// A run-length code of one array of coefficients, whose size follows the area of the faces.
#pragma once

#include "core/lattice.h"
#include "core/pool.h"

typedef struct {
    int32_t end; // along x
    Real value;
} ValueRun;

// A row that equals the one before it along y or z shares its runs.
typedef struct {
    size_t first, count;
} RowRuns;

typedef struct {
    const RowRuns *rows; // NULL where there is no array
    const ValueRun *runs;
    size_t row_count, run_count;
    int64_t height;
} CoefficientRows;

// Of a solid box of an array, which may be NULL. Sets the pool's `failed` if memory ran out.
CoefficientRows coefficient_rows_encode(const Lattice *lattice, const Real *array, const Box *box,
                                        Pool *pool);
// For a cell that is counted from the box's corner.
Real coefficient_rows_find(const CoefficientRows *code, const int64_t cell[AXES_3D]);
