#include "conformance/naive.h"

#include <string.h>

#include "conformance/check.h"

typedef struct {
    const Problem *problem;
    double *arrays[STATE_SUMS];
    Phasor *sums;
} Solver;

static inline bool bring_inside(const Lattice *lattice, Axis axis, int64_t *index) {
    while (lattice->periodic[axis] && *index < 0) {
        *index += lattice->count[axis];
    }
    while (lattice->periodic[axis] && *index >= lattice->count[axis]) {
        *index -= lattice->count[axis];
    }
    return *index >= 0 && *index < lattice->count[axis];
}

static inline double field(const Solver *solver, Slot slot, int64_t at) {
    return solver->arrays[slot][at];
}

static double field_anywhere(const Solver *solver, Slot slot, Cell cell) {
    const Lattice *lattice = &solver->problem->lattice;
    for (Axis axis = 0; axis < lattice_axes(lattice); axis++) {
        if (!bring_inside(lattice, axis, &cell.at[axis])) {
            return 0;
        }
    }
    return field(solver, slot, element_of(lattice, cell));
}

static int64_t psi_element(const Problem *problem, Slot slot, Axis axis, Cell cell) {
    const CpmlAxis *stretch = &problem->cpml[axis];
    if (cell.at[axis] >= stretch->low && cell.at[axis] < stretch->high) {
        return -1;
    }
    cell.at[axis] -= cell.at[axis] < stretch->low ? 0 : stretch->high - stretch->low;
    const Lattice layers = psi_lattice(problem, axis);
    const bool is_second = lattice_is_3d(&layers) && slot_axis(slot) != next_axis(axis);
    return (is_second ? lattice_length(&layers) : 0) + element_of(&layers, cell);
}

Real *snapshot_value(const Problem *problem, const Snapshot *state, const StateBox *what,
                     Cell cell) {
    if (what->kind == VARIABLE_FIELD) {
        return (Real *)state->arrays[what->slot] + element_of(&problem->lattice, cell);
    }
    const int64_t at = psi_element(problem, what->slot, what->axis, cell);
    Real *psi = state->arrays[STATE_PSI_X_H + PHASE_COUNT * what->axis + slot_phase(what->slot)];
    return at < 0 ? NULL : psi + at;
}

static inline double *find_psi(const Solver *solver, Slot slot, Axis axis, Cell cell) {
    const int64_t at = psi_element(solver->problem, slot, axis, cell);
    return at < 0 ? NULL
                  : solver->arrays[STATE_PSI_X_H + PHASE_COUNT * axis + slot_phase(slot)] + at;
}

// The [difference] along an axis in a slot's update. A plane's equations are those of a volume's
// Hx, Hy and Ez, with no differences along z.
__attribute__((always_inline)) static inline double difference(const Solver *solver, Slot slot,
                                                               Axis axis, Cell cell) {
    const Lattice *lattice = &solver->problem->lattice;
    if (axis >= lattice_axes(lattice)) {
        return 0;
    }
    const Phase phase = slot_phase(slot);
    const int sense = phase == PHASE_H ? 1 : -1;
    const Slot other = slot_of((Phase)!phase, third_axis(slot_axis(slot), axis));
    const int64_t index = cell.at[axis];
    int64_t beside = index + sense;
    const int64_t at = element_of(lattice, cell);
    const bool exists = bring_inside(lattice, axis, &beside);
    const double there =
        exists ? field(solver, other, at + (beside - index) * lattice_stride(lattice, axis)) : 0;
    const double plain = sense * (there - field(solver, other, at));
    double *psi = find_psi(solver, slot, axis, cell);
    const CpmlAxis *stretch = &solver->problem->cpml[axis];
    if (psi == NULL) {
        return stretch->width[phase] ? plain / stretch->width[phase][index] : plain;
    }
    *psi = stretch->decay[phase][index] * *psi + stretch->drive[phase][index] * plain;
    return stretch->scale[phase][index] * plain + *psi;
}

// In a graded plane, H has no loss where its one difference has a scale of 0.
static double loss_of(const Problem *problem, Slot slot, Cell cell) {
    const Axis axis = slot == SLOT_HX ? AXIS_Y : AXIS_X;
    const bool held = problem_is_graded(problem) && !lattice_is_3d(&problem->lattice) &&
                      slot != SLOT_EZ && problem->cpml[axis].scale[PHASE_H][cell.at[axis]] == 0;
    return held ? 0 : conductance_of(problem, slot, element_of(&problem->lattice, cell));
}

static void update(Solver *solver, Slot slot) {
    const Problem *problem = solver->problem;
    const Box all = whole_lattice(&problem->lattice);
    const Axis b = next_axis(slot_axis(slot)), c = next_axis(b);
    FOR_EACH_CELL (cell, all) {
        const double curl = difference(solver, slot, b, cell) - difference(solver, slot, c, cell);
        const int64_t at = element_of(&problem->lattice, cell);
        double *own = &solver->arrays[slot][at];
        *own += material_of(problem, slot, at) * ((slot_phase(slot) == PHASE_H ? -curl : curl) -
                                                  loss_of(problem, slot, cell) * *own);
    }
}

static void add_currents(Solver *solver, Phase phase, const Real *signals) {
    const Problem *problem = solver->problem;
    for (size_t index = 0; index < problem->current_count; index++) {
        const Current current = problem->currents[index];
        const Site site = current.site;
        for (size_t k = 0; slot_phase(site.slot) == phase && k < current.term_count; k++) {
            const CurrentTerm term = problem->terms[current.first_term + k];
            solver->arrays[site.slot][element_of(&problem->lattice, cell_of(site))] +=
                (double)term.weight * signals[term.signal];
        }
    }
}

static double sum_strided(const double *values, int64_t stride, int64_t count) {
    double sum = 0;
    for (int64_t index = 0; index < count; index++) {
        sum += values[index * stride];
    }
    return sum;
}

// The p of its poles lie 2 `length` apart, and each q lies `length` further.
static void update_poles(const Problem *problem, const Medium *medium, double *own, double loss,
                         double *p, int64_t length) {
    const int64_t stride = 2 * length;
    double *q = p + length;
    const double all_p = sum_strided(p, stride, medium->pole_count);
    const double all_q = sum_strided(q, stride, medium->pole_count);
    *own -= all_q + (problem->loss_acts_on_poles ? loss : 0) * (all_p - all_q);

    const Pole *pole = &problem->poles[medium->first_pole];
    for (uint32_t index = 0; index < medium->branch_count; index++) {
        const Branch branch = problem->branches[medium->first_branch + index];
        const double u =
            *own + all_p - branch.inverse_share * sum_strided(p, stride, branch.pole_count);
        for (uint32_t k = 0; k < branch.pole_count; k++, pole++, p += stride, q += stride) {
            *q += pole->strength * u - pole->damping * *q - pole->spring * *p;
            *p +=
                pole_has_p(problem, medium, (uint32_t)(pole - problem->poles) - medium->first_pole)
                    ? *q
                    : 0;
        }
    }
}

static void update_run(Solver *solver, const PoleRun *run) {
    const Problem *problem = solver->problem;
    const Slot slot = run->site.slot;
    for (int64_t c = 0; c < run->length; c++) {
        const int64_t cell = element_of(&problem->lattice, cell_of(run->site)) + c;
        update_poles(problem, &problem->media[run->medium], &solver->arrays[slot][cell],
                     material_of(problem, slot, cell) * conductance_of(problem, slot, cell),
                     &solver->arrays[STATE_POLES][run->first_state + c], run->length);
    }
}

static double *field_of(const Solver *solver, Site site) {
    return &solver->arrays[site.slot][element_of(&solver->problem->lattice, cell_of(site))];
}

static void update_fluxes(Solver *solver, const CoupledSite *site) {
    const Problem *problem = solver->problem;
    double *state = solver->arrays[STATE_COUPLED] + site->first_state, *u = state + COUPLED_FLUXES;
    const double change = *field_of(solver, site->site) - state[COUPLED_FIELD];
    for (uint32_t k = 0; k < site->flux_count; k++) {
        const Flux *flux = &problem->coupling.fluxes[site->first_flux + k];
        *u += flux->drive * change + flux->exchange * state[COUPLED_RATE] - flux->loss * *u;
        if (flux->medium != NO_POLES) {
            update_poles(problem, &problem->media[flux->medium], u, flux->loss, u + 1, 1);
        }
        u += flux_state_count(problem, flux);
    }
}

static void update_coupled_sites(Solver *solver) {
    const Coupling *coupling = &solver->problem->coupling;
    double *state = solver->arrays[STATE_COUPLED];
    for (size_t index = 0; index < coupling->site_count; index++) {
        update_fluxes(solver, &coupling->sites[index]);
    }
    for (size_t index = 0; index < coupling->site_count; index++) {
        const CoupledSite *site = &coupling->sites[index];
        double *own = state + site->first_state;
        own[COUPLED_FIELD] = 0;
        for (uint32_t k = 0; k < site->field_terms + site->exchange_terms; k++) {
            const CouplingTerm term = coupling->terms[site->first_term + k];
            own[k < site->field_terms ? COUPLED_FIELD : COUPLED_RATE] +=
                term.weight * state[term.state];
        }
        *field_of(solver, site->site) = own[COUPLED_FIELD];
    }
}

static void half_step(Solver *solver, Phase phase, const Real *signals) {
    const Problem *problem = solver->problem;
    for (Slot slot = 0; slot < lattice_slots(&problem->lattice); slot++) {
        if (slot_phase(slot) == phase) {
            update(solver, slot);
        }
    }
    add_currents(solver, phase, signals);
    for (size_t index = 0; index < problem->run_count; index++) {
        if (slot_phase(problem->runs[index].site.slot) == phase) {
            update_run(solver, &problem->runs[index]);
        }
    }
    if (phase == (lattice_is_3d(&problem->lattice) ? PHASE_E : PHASE_H)) {
        update_coupled_sites(solver);
    }
}

static bool is_taken(const Problem *problem, const DftRegion *region, Cell cell) {
    bool taken = true;
    for (Axis axis = 0; axis < AXES_3D; axis++) {
        const IndexList list = region->thinned[axis];
        bool listed = list.count == 0;
        for (int64_t n = 0; n < list.count; n++) {
            listed |= problem->dft_indices[list.first + n] == cell.at[axis];
        }
        taken &= listed;
    }
    return taken;
}

static void fold(Solver *solver, const DftRegion *transform, const Phasor *dft_phases) {
    const Box box = box_solid(&solver->problem->lattice, transform->box);
    Phasor *sum = &solver->sums[transform->first_sum];
    for (size_t k = 0; k < transform->frequency_count; k++) {
        const Phasor dft_phase = dft_phases[transform->first_frequency + k];
        FOR_EACH_CELL (cell, box) {
            if (is_taken(solver->problem, transform, cell)) {
                const double value = field_anywhere(solver, transform->slot, cell);
                sum->re += value * dft_phase.re;
                sum->im += value * dft_phase.im;
                sum++;
            }
        }
    }
}

static void take_step(Solver *solver, const Trial *trial, int64_t step, Real *traces) {
    const Problem *problem = solver->problem;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        half_step(solver, phase, trial->whole.signals + step * problem->signal_count);
    }
    for (size_t index = 0; index < problem->probe_site_count; index++) {
        const Site tap = problem->probe_sites[index];
        traces[step * problem->probe_site_count + index] =
            (Real)field_anywhere(solver, tap.slot, cell_of(tap));
    }
    const int64_t folds = trial_dft_samples_within(trial, step);
    if (trial_dft_samples_within(trial, step + 1) > folds) {
        for (size_t index = 0; index < problem->dft_region_count; index++) {
            fold(solver, &problem->dft_regions[index],
                 trial->whole.dft_phases + folds * problem->frequency_count);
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
