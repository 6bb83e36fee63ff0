#include "conformance/trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "conformance/check.h"

typedef struct {
    double from, to;
    bool has_zeros;
    double absent; // what no array stands for

} Spread;

// The update is stable while 4 axes m m' <= (2 - m g) (2 - m' g'), for the two phases.
static const Spread MATERIALS = {0.05, 0.4, true, 1};
static const Spread LOSSES = {0, 0.15, false, 0};

static void scatter(Trial *trial, Real *values, Box box, Spread spread) {
    const Lattice *lattice = &trial->problem.lattice;
    box = box_solid(lattice, box);
    FOR_EACH_CELL (cell, box) {
        const bool is_zero = spread.has_zeros && one_in(&trial->random, 50);
        values[element_of(lattice, cell)] =
            is_zero ? 0 : random_real(&trial->random, spread.from, spread.to);
    }
}

static Spread one_value_of(Trial *trial, Spread spread) {
    const double value = random_double(&trial->random, spread.from, spread.to);
    return (Spread){value, value, false, 0};
}

static const Real *coefficients(Trial *trial, Fill fill, Spread spread) {
    if (fill == FILL_ABSENT) {
        return NULL;
    }
    const Recipe *recipe = &trial->recipe;
    const Lattice *lattice = &trial->problem.lattice;
    const Box all = whole_lattice(lattice);
    Real *values = allocate(&trial->pool, lattice_length(lattice), sizeof(Real));
    if (fill == FILL_TERRACES) {
        scatter(trial, values, all, one_value_of(trial, spread));
        const Box terrace = recipe_pick_box(recipe, &trial->random, 150);
        scatter(trial, values, terrace, one_value_of(trial, spread));
    } else {
        scatter(trial, values, all,
                fill == FILL_RANDOM ? spread : (Spread){spread.absent, spread.absent, false, 0});
    }
    const int64_t plane = lattice_stride(lattice, AXIS_Z);
    for (int64_t at = plane; recipe->extruded && at < lattice_length(lattice); at++) {
        values[at] = values[at - plane];
    }
    if (recipe->speck.at[AXIS_Z] > 0) {
        for (int64_t at = element_of(lattice, recipe->speck); at < lattice_length(lattice);
             at += plane) {
            values[at] *= (Real)0.9;
        }
    } else if (!recipe->extruded || one_in(&trial->random, 6)) {
        scatter(trial, values, recipe_pick_box(recipe, &trial->random, 3), spread);
    }
    return values;
}

// No width is below 1, so the update stays as stable as on a uniform grid.
static const Real *widths(Trial *trial, int64_t count) {
    Real *width = allocate(&trial->pool, count, sizeof(Real));
    for (int64_t index = 0; index < count; index++) {
        width[index] = random_real(&trial->random, 1, 3);
    }
    return width;
}

// A layer of one index is a mirror plane, with any of the scales that such a plane can have.
static Real plane_scale(const Recipe *recipe, int side, Phase phase) {
    static const Real scales[2][4][PHASE_COUNT] = {{{1, 2}, {1, 0}, {0, 0}, {2, 0}},
                                                   {{0, 2}, {0, 0}, {0, 1}, {2, 1}}};
    return scales[side][recipe->seed / 3 % 4][phase];
}

static CpmlAxis stretch_along(Trial *trial, Axis axis) {
    const Recipe *recipe = &trial->recipe;
    const int64_t count = recipe->lattice.count[axis];
    CpmlAxis stretch = {.low = 0, .high = count};
    if (!recipe->lattice.periodic[axis]) {
        stretch.low = index_min(recipe->layers[axis][0], count / 2);
        stretch.high = index_max(count - recipe->layers[axis][1], stretch.low);
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Real *decay = allocate(&trial->pool, count, sizeof(Real));
        Real *drive = allocate(&trial->pool, count, sizeof(Real));
        Real *scale = allocate(&trial->pool, count, sizeof(Real));
        stretch.width[phase] = recipe->graded ? widths(trial, count) : NULL;
        for (int64_t index = 0; index < count; index++) {
            scale[index] = recipe->graded ? 1 / stretch.width[phase][index] : 1;
            const bool high = index >= stretch.high;
            if (count > 2 && (high ? stretch.high == count - 1 : index == 0 && stretch.low == 1)) {
                scale[index] *= plane_scale(recipe, high, phase);
            } else if (index < stretch.low || high) {
                decay[index] = random_real(&trial->random, 0.5, 1);
                scale[index] *= random_real(&trial->random, 0.25, 1);
                drive[index] = scale[index] * random_real(&trial->random, decay[index] - 1, 0);
            }
        }
        stretch.decay[phase] = decay;
        stretch.drive[phase] = drive;
        stretch.scale[phase] = scale;
    }
    return stretch;
}

// No value is denormal, whatever the amplitude.
static void fill_reals(Trial *trial, Real *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const Real value = (Real)(trial->recipe.amplitude * random_double(&trial->random, -1, 1));
        values[index] = isnormal(value) ? value : 0;
    }
}

static void fill_phasors(Trial *trial, Phasor *values, size_t count, double amplitude) {
    for (size_t index = 0; index < count; index++) {
        values[index].re = random_double(&trial->random, -amplitude, amplitude);
        values[index].im = random_double(&trial->random, -amplitude, amplitude);
    }
}

// Zeroes what the state lacks: the padding of rows, and the p that nothing reads.
static void clear_absent(const Trial *trial, const Snapshot *state) {
    const Problem *problem = &trial->problem;
    for (StateArray array = 0; array < STATE_POLES; array++) {
        const bool along_x = array == STATE_PSI_X_H || array == STATE_PSI_X_E;
        const Lattice rows = along_x ? psi_lattice(problem, AXIS_X) : problem->lattice;
        for (size_t row = 0; row < state_length(problem, array); row += rows.pitch) {
            memset((Real *)state->arrays[array] + row + rows.count[AXIS_X], 0,
                   (rows.pitch - rows.count[AXIS_X]) * sizeof(Real));
        }
    }
    for (const PoleRun *run = problem->runs; run < problem->runs + problem->run_count; run++) {
        const Medium *medium = &problem->media[run->medium];
        for (uint32_t k = 0; k < medium->pole_count; k++) {
            Real *p =
                (Real *)state->arrays[STATE_POLES] + run->first_state + (size_t)2 * k * run->length;
            memset(p, 0, pole_has_p(problem, medium, k) ? 0 : run->length * sizeof(Real));
        }
    }
}

// The same among the fluxes of coupled sites.
static void clear_absent_in_fluxes(const Problem *problem, Real *state) {
    const Coupling *coupling = &problem->coupling;
    for (size_t n = 0; n < coupling->site_count; n++) {
        const CoupledSite *site = &coupling->sites[n];
        Real *u = state + site->first_state + COUPLED_FLUXES;
        for (uint32_t k = 0; k < site->flux_count; k++) {
            const Flux *flux = &coupling->fluxes[site->first_flux + k];
            for (uint32_t at = 1; at < flux_state_count(problem, flux); at += 2) {
                u[at] = pole_has_p(problem, &problem->media[flux->medium], at / 2) ? u[at] : 0;
            }
            u += flux_state_count(problem, flux);
        }
    }
}

static void add_start(Trial *trial) {
    trial->start = trial_new_state(trial);
    if (trial->recipe.at_rest) {
        return;
    }
    for (StateArray array = 0; array < STATE_SUMS; array++) {
        fill_reals(trial, trial->start.arrays[array], state_length(&trial->problem, array));
    }
    fill_phasors(trial, trial->start.arrays[STATE_SUMS], trial->problem.sum_count,
                 trial->recipe.amplitude);
    clear_absent(trial, &trial->start);
    clear_absent_in_fluxes(&trial->problem, trial->start.arrays[STATE_COUPLED]);
}

static void add_input(Trial *trial) {
    Batch *whole = &trial->whole;
    whole->steps = trial->recipe.steps;
    const size_t signal_count = whole->steps * trial->problem.signal_count;
    Real *signals = allocate(&trial->pool, signal_count, sizeof(Real));
    fill_reals(trial, signals, signal_count);
    whole->signals = signals;
    if (trial->problem.dft_region_count == 0) {
        return;
    }
    whole->dft_stride = random_between(&trial->random, 1, whole->steps);
    whole->first_dft_step = random_between(&trial->random, 1, whole->dft_stride);
    const size_t phase_count =
        trial_dft_samples_within(trial, whole->steps) * trial->problem.frequency_count;
    Phasor *dft_phases = allocate(&trial->pool, phase_count, sizeof(Phasor));
    fill_phasors(trial, dft_phases, phase_count, 1);
    whole->dft_phases = dft_phases;
}

static void write_label(Trial *trial) {
    const Recipe *recipe = &trial->recipe;
    const int64_t *count = recipe->lattice.count;
    const bool *periodic = recipe->lattice.periodic;
    snprintf(trial->label, sizeof trial->label,
             "seed %" PRIx64 ", %" PRId64 " x %" PRId64 " x %" PRId64
             "%s cells, periods [%s%s%s], %" PRId64 " steps",
             recipe->seed, count[AXIS_X], count[AXIS_Y], count[AXIS_Z],
             recipe->graded ? " graded" : "", periodic[AXIS_X] ? "x" : "",
             periodic[AXIS_Y] ? "y" : "", periodic[AXIS_Z] ? "z" : "", recipe->steps);
}

void trial_build(Trial *trial, const Recipe *recipe) {
    *trial = (Trial){.recipe = *recipe, .random = {recipe->seed}};
    write_label(trial);
    Problem *problem = &trial->problem;
    Lattice *lattice = &problem->lattice;
    *lattice = recipe->lattice;
    lattice->pitch = round_up(lattice->count[AXIS_X],
                              lattice_is_3d(lattice) ? PITCH_MULTIPLE_3D : PITCH_MULTIPLE);
    for (Axis axis = 0; axis < lattice_axes(lattice); axis++) {
        problem->cpml[axis] = stretch_along(trial, axis);
    }
    for (Slot slot = 0; slot < lattice_slots(lattice); slot++) {
        problem->inverse_material[slot] =
            coefficients(trial, recipe->inverse_material[slot], MATERIALS);
        problem->conductance[slot] = coefficients(trial, recipe->conductance[slot], LOSSES);
    }
    trial_add_currents(trial);
    trial_add_probe_sites(trial);
    trial_add_poles(trial);
    trial_add_dft_regions(trial);
    trial_add_coupling(trial);
    add_start(trial);
    add_input(trial);
}

void trial_free(Trial *trial) {
    pool_free(&trial->pool);
}

Snapshot trial_new_state(Trial *trial) {
    const size_t trace_count = trial->recipe.steps * trial->problem.probe_site_count;
    Snapshot state = {.traces = allocate(&trial->pool, trace_count, sizeof(Real))};
    for (StateArray array = 0; array < STATE_COUNT; array++) {
        state.arrays[array] =
            allocate(&trial->pool, state_length(&trial->problem, array), state_element_size(array));
    }
    return state;
}

int64_t trial_dft_samples_within(const Trial *trial, int64_t steps) {
    const Batch *whole = &trial->whole;
    if (whole->dft_stride == 0 || steps < whole->first_dft_step) {
        return 0;
    }
    return 1 + (steps - whole->first_dft_step) / whole->dft_stride;
}
