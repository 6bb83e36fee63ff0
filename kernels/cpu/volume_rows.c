#include "cpu/volume_rows.h"

#include <string.h>

#include "cpu/workers.h"

enum { SHARING_ROWS = 2048 }; // that are searched together for equal coefficients

// A row of an array, or one with the same values: `plain`, or else `earlier`.
static const Real *shared_row(const Lattice *lattice, const Real *array, int64_t row,
                              const Real *plain, const Real *earlier) {
    if (!array) {
        return plain;
    }
    const Real *own = array + row * lattice->pitch;
    const size_t bytes = (size_t)lattice->count[AXIS_X] * sizeof(Real);
    return memcmp(own, earlier, bytes) == 0 ? earlier
           : memcmp(own, plain, bytes) == 0 ? plain
                                            : own;
}

// A Job: fills the coefficients of SHARING_ROWS rows.
static void share_coefficients(const void *context, int64_t job, int worker) {
    (void)worker;
    const VolumeRows *rows = context;
    const Problem *problem = &rows->view->problem;
    const Lattice *lattice = &problem->lattice;
    const int64_t end = index_min((job + 1) * SHARING_ROWS, lattice_rows(lattice));
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        SlotCoefficients *table = rows->coefficients[slot_phase(slot)];
        SlotCoefficients last = {rows->ones, rows->zeros};
        for (int64_t row = job * SHARING_ROWS; row < end && table; row++) {
            last.inverse_material = shared_row(lattice, problem->inverse_material[slot], row,
                                               rows->ones, last.inverse_material);
            last.conductance =
                shared_row(lattice, problem->conductance[slot], row, rows->zeros, last.conductance);
            table[row * AXES_3D + slot_axis(slot)] = last;
        }
    }
}

static void list_coefficients(VolumeRows *rows, int threads, Pool *pool) {
    const Problem *problem = &rows->view->problem;
    const int64_t count = lattice_rows(&problem->lattice);
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        SlotCoefficients **table = &rows->coefficients[slot_phase(slot)];
        if (!*table && (problem->inverse_material[slot] || problem->conductance[slot])) {
            *table = pool_allocate(pool, (size_t)count * AXES_3D, sizeof **table);
        }
    }
    run_jobs(share_coefficients, rows, pool->failed ? 0 : divide_up(count, SHARING_ROWS),
             workers_for(threads, lattice_length(&problem->lattice)));
}

void volume_rows_create(VolumeRows *rows, const FieldView *view, int threads, Pool *pool) {
    const Problem *problem = &view->problem;
    const size_t length = (size_t)problem->lattice.pitch;
    Real *ones = pool_allocate(pool, length, sizeof(Real));
    for (size_t i = 0; ones && i < length; i++) {
        ones[i] = 1;
    }
    *rows = (VolumeRows){
        .view = view, .zeros = pool_allocate(pool, length, sizeof(Real)), .ones = ones};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        rows->psi_lattices[axis] = psi_lattice(problem, axis);
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            rows->psi[axis][phase][0] = state_psi(&view->state, axis, phase);
            rows->psi[axis][phase][1] = rows->psi[axis][phase][0] + psi_length(problem, axis);
        }
    }
    list_coefficients(rows, threads, pool);
}
