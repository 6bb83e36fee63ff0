// The energy, and the running mean of f².
#include <stdlib.h>

#include "cpu/processor.h"
#include "cpu/readout.h"
#include "cpu/workers.h"

typedef struct {
    const FieldView *view;
    Box box;
    EnergySum *sums; // by worker
} EnergyWork;

// Adds one slot's share of cell_energy.
SHARED_INLINE void add_slot(const FieldView *view, Slot slot, int64_t at, double *cells) {
    const Real *field = view->state.array[slot] + at,
               *inverse_material = view->problem.inverse_material[slot];
    if (inverse_material) {
#pragma omp simd
        for (int c = 0; c < ENERGY_GROUP; c++) {
            cells[c] += site_energy(field[c], inverse_material[at + c]);
        }
        return;
    }
#pragma omp simd
    for (int c = 0; c < ENERGY_GROUP; c++) {
        cells[c] += (double)field[c] * field[c];
    }
}

// The same on a graded grid, for the cells from `place` on.
SHARED_INLINE void add_graded_slot(const FieldView *view, Slot slot, CellIndex place,
                                   double *cells) {
    const Real *widths = site_widths(&view->problem, slot, AXIS_X) + place.at[AXIS_X];
    const double section = row_section(&view->problem, slot, place);
    double densities[ENERGY_GROUP] = {0};
    add_slot(view, slot, place_index(&view->problem, place), densities);
#pragma omp simd
    for (int c = 0; c < ENERGY_GROUP; c++) {
        cells[c] += densities[c] * (widths[c] * section);
    }
}

SHARED_INLINE void add_group(EnergySum *sum, double cells[ENERGY_GROUP]) {
#pragma GCC unroll 4
    for (int half = ENERGY_GROUP / 2; half > 0; half /= 2) {
        for (int c = 0; c < half; c++) {
            cells[c] += cells[c + half];
        }
    }
    energy_sum_add(sum, cells[0]);
}

SIMD_CLONES static void sum_row(const void *context, int64_t row, int worker) {
    const EnergyWork *work = context;
    const FieldView *view = work->view;
    CellIndex place = box_row_place(&work->box, row);
    const int64_t end = work->box.to[AXIS_X];
    const bool graded = problem_is_graded(&view->problem);
    EnergySum sum = {0};
    for (; place.at[AXIS_X] + ENERGY_GROUP <= end; place.at[AXIS_X] += ENERGY_GROUP) {
        double cells[ENERGY_GROUP] = {0};
        for (Slot slot = SLOT_HX; slot < lattice_slots(&view->problem.lattice); slot++) {
            if (graded) {
                add_graded_slot(view, slot, place, cells);
            } else {
                add_slot(view, slot, place_index(&view->problem, place), cells);
            }
        }
        add_group(&sum, cells);
    }
    double rest[ENERGY_GROUP] = {0};
    for (int c = 0; place.at[AXIS_X] < end; c++, place.at[AXIS_X]++) {
        rest[c] = weighted_energy(view, place, graded);
    }
    add_group(&sum, rest);
    energy_sum_merge(&work->sums[worker], &sum);
}

bool cpu_energy(const FieldView *view, Box box, int threads, EnergySum *energy) {
    box = box_solid(&view->problem.lattice, box);
    const int64_t rows = box_row_count(&box);
    const int workers = workers_for(threads, rows * box_extent(&box, AXIS_X));
    const EnergyWork work = {view, box, calloc((size_t)workers, sizeof(EnergySum))};
    if (!work.sums) {
        return false;
    }
    run_jobs(sum_row, &work, rows, workers);
    *energy = (EnergySum){0};
    for (int worker = 0; worker < workers; worker++) {
        energy_sum_merge(energy, &work.sums[worker]);
    }
    free(work.sums);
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
