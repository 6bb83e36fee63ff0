#include "parts/coefficient_rows.h"

typedef LIST(ValueRun) ValueRuns;

static bool add_runs(const Real *values, int32_t width, ValueRuns *runs) {
    for (int32_t end = 1; end <= width; end++) {
        if ((end == width || values[end] != values[end - 1]) &&
            !LIST_PUSH(runs, (ValueRun){end, values[end - 1]})) {
            return false;
        }
    }
    return true;
}

CoefficientRows coefficient_rows_encode(const Lattice *lattice, const Real *array, const Box *box,
                                        Pool *pool) {
    if (!array) {
        return (CoefficientRows){0};
    }
    const int64_t width = box_extent(box, AXIS_X), height = box_extent(box, AXIS_Y);
    const int64_t count = height * box_extent(box, AXIS_Z);
    const size_t bytes = (size_t)width * sizeof(Real);
    RowRuns *rows = pool_allocate(pool, (size_t)count, sizeof *rows);
    ValueRuns runs = {0};
    for (int64_t n = 0; n < count && !pool->failed; n++) {
        const Real *values =
            array + lattice_element(lattice, box->from[AXIS_X], box->from[AXIS_Y] + n % height,
                                    box->from[AXIS_Z] + n / height);
        const void *own = values;
        if (n % height > 0 && memcmp(own, values - lattice->pitch, bytes) == 0) {
            rows[n] = rows[n - 1];
        } else if (n >= height &&
                   memcmp(own, values - lattice_stride(lattice, AXIS_Z), bytes) == 0) {
            rows[n] = rows[n - height];
        } else {
            rows[n].first = runs.count;
            pool->failed |= !add_runs(values, (int32_t)width, &runs);
            rows[n].count = runs.count - rows[n].first;
        }
    }
    return (CoefficientRows){rows, pool_adopt(pool, runs.items), (size_t)count, runs.count, height};
}

Real coefficient_rows_find(const CoefficientRows *code, const int64_t cell[AXES_3D]) {
    const RowRuns row = code->rows[cell[AXIS_Z] * code->height + cell[AXIS_Y]];
    const ValueRun *run = code->runs + row.first;
    for (size_t left = row.count; left > 1; left -= left / 2) {
        run += run[left / 2 - 1].end <= cell[AXIS_X] ? left / 2 : 0;
    }
    return run->value;
}
