// The energy, and the running mean of f².
#include <stdlib.h>

#include "cpu/processor.h"
#include "cpu/readout.h"
#include "cpu/workers.h"

typedef struct {
    const FieldView *view;
    Box box;
    double *rows;
} EnergyWork;

// Adds one slot's share of cell_energy.
SHARED_INLINE void add_slot(const FieldView *view, Slot slot, int64_t at, double *cells) {
    const Real *field = view->state.array[slot] + at,
               *inverse_material = view->problem.inverse_material[slot];
    if (inverse_material) {
#pragma omp simd
        for (int c = 0; c < ENERGY_LANES; c++) {
            cells[c] += site_energy(field[c], inverse_material[at + c]);
        }
        return;
    }
#pragma omp simd
    for (int c = 0; c < ENERGY_LANES; c++) {
        cells[c] += (double)field[c] * field[c];
    }
}

// The same on a graded grid, for the cells from `place` on.
SHARED_INLINE void add_graded_slot(const FieldView *view, Slot slot, CellIndex place,
                                   double *cells) {
    const Real *widths = site_widths(&view->problem, slot, AXIS_X) + place.at[AXIS_X];
    const double section = row_section(&view->problem, slot, place);
    double densities[ENERGY_LANES] = {0};
    add_slot(view, slot, place_index(&view->problem, place), densities);
#pragma omp simd
    for (int c = 0; c < ENERGY_LANES; c++) {
        cells[c] += densities[c] * (widths[c] * section);
    }
}

SIMD_CLONES static void sum_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const EnergyWork *work = context;
    const FieldView *view = work->view;
    CellIndex place = box_row_place(&work->box, row);
    int64_t at = place_index(&view->problem, place);
    const int64_t end = at + box_extent(&work->box, AXIS_X);
    double lanes[ENERGY_LANES] = {0};
    const bool graded = problem_is_graded(&view->problem);
    for (; at + ENERGY_LANES <= end; at += ENERGY_LANES, place.at[AXIS_X] += ENERGY_LANES) {
        double cells[ENERGY_LANES] = {0};
        for (Slot slot = SLOT_HX; slot < lattice_slots(&view->problem.lattice); slot++) {
            if (graded) {
                add_graded_slot(view, slot, place, cells);
            } else {
                add_slot(view, slot, at, cells);
            }
        }
#pragma omp simd
        for (int c = 0; c < ENERGY_LANES; c++) {
            lanes[c] += cells[c];
        }
    }
    for (int c = 0; at + c < end; c++, place.at[AXIS_X]++) {
        lanes[c] += weighted_energy(view, place, graded);
    }
    for (int half = ENERGY_LANES / 2; half > 0; half /= 2) {
        for (int c = 0; c < half; c++) {
            lanes[c] += lanes[c + half];
        }
    }
    work->rows[row] = lanes[0];
}

bool cpu_energy(const FieldView *view, Box box, int threads, double *energy) {
    box = box_solid(&view->problem.lattice, box);
    const int64_t count = box_row_count(&box);
    const EnergyWork work = {view, box, calloc((size_t)count + 1, sizeof(double))};
    if (!work.rows) {
        return false;
    }
    run_jobs(sum_row, &work, count, workers_for(threads, count * box_extent(&box, AXIS_X)));
    *energy = sum_of_rows(work.rows, count);
    free(work.rows);
    return true;
}

typedef struct {
    const FieldView *view;
    Phase phase;
    Real weight;
} AverageWork;

SIMD_CLONES static void average_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const AverageWork work = *(const AverageWork *)context;
    const FieldView view = *work.view;
    const int64_t first = cell_index(&view.problem, 0, row);
#pragma omp simd
    for (int64_t at = first; at < first + view.problem.lattice.count[AXIS_X]; at++) {
        view.average[at] =
            next_average(&view.problem, &view.state, work.phase, at, view.average[at], work.weight);
    }
}

void cpu_average(const FieldView *view, Phase phase, Real weight, int threads) {
    const Lattice *lattice = &view->problem.lattice;
    const AverageWork work = {.view = view, .phase = phase, .weight = weight};

    run_jobs(average_row, &work, lattice_rows(lattice),
             workers_for(threads, lattice_length(lattice)));
}
