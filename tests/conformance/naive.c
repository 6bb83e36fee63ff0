#include "conformance/naive.h"

#include <string.h>

#include "conformance/check.h"

typedef struct {
    const Problem *problem;
    double *arrays[STATE_SUMS];
    Phasor *sums;
} Solver;

static int64_t cell_at(const Solver *solver, int64_t i, int64_t j) {
    return j * solver->problem->lattice.pitch + i;
}

static bool bring_inside(const Lattice *lattice, Axis axis, int64_t *index) {
    while (lattice->periodic[axis] && *index < 0) {
        *index += lattice->count[axis];
    }
    while (lattice->periodic[axis] && *index >= lattice->count[axis]) {
        *index -= lattice->count[axis];
    }
    return *index >= 0 && *index < lattice->count[axis];
}

static inline double field(const Solver *solver, Slot slot, int64_t i, int64_t j) {
    const Lattice *lattice = &solver->problem->lattice;
    if (!bring_inside(lattice, AXIS_X, &i) || !bring_inside(lattice, AXIS_Y, &j)) {
        return 0;
    }
    const int64_t cell = cell_at(solver, i, j);
    return coefficient(solver->problem->gain[slot], cell) * solver->arrays[slot][cell];
}

static inline double stretched(Solver *solver, Axis axis, Phase phase, int64_t i, int64_t j,
                               double difference) {
    const Stretch *stretch = &solver->problem->stretch[axis];
    const int64_t index = axis == AXIS_X ? i : j;
    if (index >= stretch->low && index < stretch->high) {
        return difference;
    }
    const int64_t layer = index < stretch->low ? index : stretch->low + index - stretch->high;
    const int64_t width = stretch_thickness(solver->problem, AXIS_X);
    double *psi = axis == AXIS_X
                      ? &solver->arrays[STATE_PSI_X_FIRST + phase][j * width + layer]
                      : &solver->arrays[STATE_PSI_Y_FIRST + phase][cell_at(solver, i, layer)];
    *psi = stretch->decay[phase][index] * *psi + stretch->drive[phase][index] * difference;
    return difference + *psi;
}

static inline void update(Solver *solver, Slot slot, int64_t cell, double curl) {
    double *flux = &solver->arrays[slot][cell];
    *flux = coefficient(solver->problem->keep[slot], cell) * *flux + curl;
}

static void update_vector(Solver *solver, int64_t i, int64_t j) {
    const double along_x = field(solver, SLOT_Z, i + 1, j) - field(solver, SLOT_Z, i, j);
    const double along_y = field(solver, SLOT_Z, i, j + 1) - field(solver, SLOT_Z, i, j);
    const int64_t cell = cell_at(solver, i, j);
    update(solver, SLOT_X, cell, -stretched(solver, AXIS_Y, PHASE_FIRST, i, j, along_y));
    update(solver, SLOT_Y, cell, stretched(solver, AXIS_X, PHASE_FIRST, i, j, along_x));
}

static void update_scalar(Solver *solver, int64_t i, int64_t j) {
    const double along_x = field(solver, SLOT_Y, i, j) - field(solver, SLOT_Y, i - 1, j);
    const double along_y = field(solver, SLOT_X, i, j) - field(solver, SLOT_X, i, j - 1);
    update(solver, SLOT_Z, cell_at(solver, i, j),
           stretched(solver, AXIS_X, PHASE_SECOND, i, j, along_x) -
               stretched(solver, AXIS_Y, PHASE_SECOND, i, j, along_y));
}

static void add_current(Solver *solver, const Current *current, const Real *signals) {
    const Site site = current->site;
    for (size_t index = 0; index < current->term_count; index++) {
        const CurrentTerm term = solver->problem->terms[current->first_term + index];
        solver->arrays[site.slot][cell_at(solver, site.i, site.j)] +=
            (double)term.weight * signals[term.signal];
    }
}

static double sum_strided(const double *values, int64_t stride, int64_t count) {
    double sum = 0;
    for (int64_t index = 0; index < count; index++) {
        sum += values[index * stride];
    }
    return sum;
}

static void update_poles(Solver *solver, const PoleRun *run, int64_t offset) {
    const Problem *problem = solver->problem;
    const Medium *medium = &problem->media[run->medium];
    const int64_t cell = cell_at(solver, run->site.i + offset, run->site.j);
    const int64_t stride = 2 * run->length;
    double *p = &solver->arrays[STATE_POLES][run->first_state + offset], *q = p + run->length;
    const double all_p = sum_strided(p, stride, medium->pole_count);
    const double all_q = sum_strided(q, stride, medium->pole_count);
    double *flux = &solver->arrays[run->site.slot][cell];
    *flux -= all_q + (1 - coefficient(problem->keep[run->site.slot], cell)) * (all_p - all_q);

    const Pole *pole = &problem->poles[medium->first_pole];
    for (uint32_t index = 0; index < medium->branch_count; index++) {
        const Branch branch = problem->branches[medium->first_branch + index];
        const double u =
            *flux + all_p - branch.inverse_share * sum_strided(p, stride, branch.pole_count);
        for (uint32_t k = 0; k < branch.pole_count; k++, pole++, p += stride, q += stride) {
            *q += pole->strength * u - pole->damping * *q - pole->spring * *p;
            *p += *q;
        }
    }
}

static bool belongs_to(Phase phase, Site site) {
    return (site.slot == SLOT_Z) == (phase == PHASE_SECOND);
}

static void half_step(Solver *solver, Phase phase, const Real *signals) {
    const Problem *problem = solver->problem;
    for (int64_t j = 0; j < problem->lattice.count[AXIS_Y]; j++) {
        for (int64_t i = 0; i < problem->lattice.count[AXIS_X]; i++) {
            (phase == PHASE_FIRST ? update_vector : update_scalar)(solver, i, j);
        }
    }
    for (size_t index = 0; index < problem->current_count; index++) {
        if (belongs_to(phase, problem->currents[index].site)) {
            add_current(solver, &problem->currents[index], signals);
        }
    }
    for (size_t index = 0; index < problem->run_count; index++) {
        const PoleRun *run = &problem->runs[index];
        for (int64_t offset = 0; belongs_to(phase, run->site) && offset < run->length; offset++) {
            update_poles(solver, run, offset);
        }
    }
}

static void fold(Solver *solver, const Transform *transform, const Phasor *twiddles) {
    const Box *box = &transform->box;
    Phasor *sum = &solver->sums[transform->first_sum];
    for (size_t k = 0; k < transform->frequency_count; k++) {
        const Phasor twiddle = twiddles[transform->first_frequency + k];
        for (int64_t j = box->from[AXIS_Y]; j < box->to[AXIS_Y]; j++) {
            for (int64_t i = box->from[AXIS_X]; i < box->to[AXIS_X]; i++, sum++) {
                const double value = field(solver, transform->slot, i, j);
                sum->re += value * twiddle.re;
                sum->im += value * twiddle.im;
            }
        }
    }
}

static void take_step(Solver *solver, const Trial *trial, int64_t step, Real *traces) {
    const Problem *problem = solver->problem;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        half_step(solver, phase, trial->whole.signals + step * problem->signal_count);
    }
    for (size_t index = 0; index < problem->tap_count; index++) {
        const Site tap = problem->taps[index];
        traces[step * problem->tap_count + index] = (Real)field(solver, tap.slot, tap.i, tap.j);
    }
    const int64_t folds = trial_folds_within(trial, step);
    if (trial_folds_within(trial, step + 1) > folds) {
        for (size_t index = 0; index < problem->transform_count; index++) {
            fold(solver, &problem->transforms[index],
                 trial->whole.twiddles + folds * problem->frequency_count);
        }
    }
}

Snapshot naive_solve(Trial *trial) {
    const Problem *problem = &trial->problem;
    const Snapshot end = trial_new_state(trial);
    Solver solver = {.problem = problem, .sums = end.arrays[STATE_SUMS]};
    memcpy(solver.sums, trial->start.arrays[STATE_SUMS], problem->sum_count * sizeof(Phasor));
    for (StateArray array = 0; array < STATE_SUMS; array++) {
        const size_t length = state_length(problem, array);
        solver.arrays[array] = allocate(&trial->pool, length, sizeof(double));
        for (size_t index = 0; index < length; index++) {
            solver.arrays[array][index] = ((const Real *)trial->start.arrays[array])[index];
        }
    }
    for (int64_t step = 0; step < trial->whole.steps; step++) {
        take_step(&solver, trial, step, end.traces);
    }
    for (StateArray array = 0; array < STATE_SUMS; array++) {
        for (size_t index = 0; index < state_length(problem, array); index++) {
            ((Real *)end.arrays[array])[index] = (Real)solver.arrays[array][index];
        }
    }
    return end;
}
