// Carries the fields of a running simulation into an edited scene.
//
// Keeping D makes a burst where a dense material leaves, and keeping E where one arrives. So each
// site keeps whichever gives it less energy, and sites in metal, old or new, start empty. That
// leaves charges and trapped flux, whose fields would stay for ever; a filter removes them.
#include <math.h>
#include <string.h>

#include "grid/site.h"
#include "sim/fields.h"
#include "sim/internal.h"

enum { REPLAYED_CROSSINGS = 16 };

typedef struct {
    Simulation *from, *to;
    Pool pool;
    Real *old[STATE_SUMS], *new[STATE_SUMS];
    bool leaves_statics;
} Carry;

// The filter below suits a steady wave. In mid-pulse it would leave charges on the source, whose
// field in a volume outshines the wave.
static bool is_in_mid_pulse(const Simulation *from, const Simulation *scene) {
    return grid_is_3d(&scene->model.grid) && !scene->rule.continuous &&
           from->progress.step < scene->rule.sources_end;
}

bool simulation_can_transfer_fields(const Simulation *from, const Simulation *to) {
    const Grid *a = &from->model.grid, *b = &to->model.grid;
    bool same =
        a->polarization == b->polarization && grid_smallest_cell(a) == grid_smallest_cell(b);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        same &= a->from[axis] == b->from[axis] && a->cells[axis] == b->cells[axis];
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            same &= a->boundary[axis][side] == b->boundary[axis][side] &&
                    a->layer[axis][side] == b->layer[axis][side];
        }
    }
    return same && !is_in_mid_pulse(from, from) && !is_in_mid_pulse(from, to);
}

// What a field f is multiplied by, to stay the same in SI units.
static double field_ratio(const Carry *carry, Slot slot) {
    return carry->from->model.sources.scaling.field_unit[slot] /
           carry->to->model.sources.scaling.field_unit[slot];
}

static double inverse_ratio(const Carry *carry, Slot slot) {
    return carry->from->model.sources.scaling.vacuum_inverse[slot] /
           carry->to->model.sources.scaling.vacuum_inverse[slot];
}

// A field across a plane has no divergence.
static bool holds_charges(const Problem *problem, Slot slot) {
    return slot != SLOT_EZ || lattice_is_3d(&problem->lattice);
}

static void carry_flux(Carry *carry, Slot slot) {
    const Problem *before = &carry->from->model.problem, *after = &carry->to->model.problem;
    const double same_flux = field_ratio(carry, slot) * inverse_ratio(carry, slot);
    const int64_t height = after->lattice.count[AXIS_Y];
    for (int64_t row = 0; row < lattice_rows(&after->lattice); row++) {
        Site site = site_at(slot, (int64_t[]){0, row % height, row / height});
        for (; site.i < after->lattice.count[AXIS_X]; site.i++) {
            const double old_inverse = site_inverse_material(before, site);
            const double new_inverse =
                site_inverse_material(after, site) * inverse_ratio(carry, slot);
            const double share = new_inverse == 0 ? 0 : fmin(old_inverse / new_inverse, 1);
            const size_t element = site_element(&after->lattice, site);
            carry->new[slot][element] = (Real)(carry->old[slot][element] * same_flux * share);
            carry->leaves_statics |= holds_charges(after, slot)
                                         ? old_inverse != new_inverse
                                         : (old_inverse == 0) != (new_inverse == 0);
        }
    }
}

// The CPML's memory is a sum of differences of the other phase's fields.
static void carry_psi(Carry *carry, StateArray array) {
    const Phase phase = (Phase)((array - STATE_PSI_X_H) % PHASE_COUNT);
    const double ratio = field_ratio(carry, phase == PHASE_H ? SLOT_EZ : SLOT_HX);
    for (size_t k = 0; k < whole_array(carry->to, array).count; k++) {
        carry->new[array][k] = (Real)(carry->old[array][k] * ratio);
    }
}

static void carry_overlap(Carry *carry, const PoleRun *old_run, const PoleRun *new_run) {
    const Problem *before = &carry->from->model.problem, *after = &carry->to->model.problem;
    const Medium *old_medium = &before->media[old_run->medium];
    const Medium *new_medium = &after->media[new_run->medium];
    const size_t poles = new_medium->pole_count;
    if (old_run->site.slot != new_run->site.slot || old_run->site.j != new_run->site.j ||
        old_run->site.k != new_run->site.k || old_medium->pole_count != poles ||
        memcmp(before->poles + old_medium->first_pole, after->poles + new_medium->first_pole,
               poles * sizeof(Pole)) != 0) {
        return;
    }
    const double ratio = field_ratio(carry, new_run->site.slot);
    const int64_t first = index_max(old_run->site.i, new_run->site.i);
    const int64_t end =
        index_min(old_run->site.i + old_run->length, new_run->site.i + new_run->length);
    for (size_t row = 0; row < 2 * poles; row++) {
        const Real *source = carry->old[STATE_POLES] + old_run->first_state + row * old_run->length;
        Real *target = carry->new[STATE_POLES] + new_run->first_state + row * new_run->length;
        for (int64_t i = first; i < end; i++) {
            target[i - new_run->site.i] = (Real)(source[i - old_run->site.i] * ratio);
        }
    }
}

static Site run_end(const PoleRun *run) {
    return (Site){run->site.i + run->length, run->site.j, run->site.k, run->site.slot};
}

// A site keeps its polarisation if it keeps its poles. Both lists of runs are sorted.
static void carry_poles(Carry *carry) {
    const Problem *before = &carry->from->model.problem, *after = &carry->to->model.problem;
    size_t old_index = 0, new_index = 0;
    while (old_index < before->run_count && new_index < after->run_count) {
        const PoleRun *old_run = &before->runs[old_index], *new_run = &after->runs[new_index];
        carry_overlap(carry, old_run, new_run);
        const int order = site_compare(run_end(old_run), run_end(new_run));
        old_index += order <= 0;
        new_index += order >= 0;
        carry->leaves_statics |= order != 0;
    }
    carry->leaves_statics |= before->run_count != after->run_count;
}

// A current that is switched, moved or retuned leaves its charge behind.
static bool drives_charges(const Simulation *simulation) {
    const Problem *problem = &simulation->model.problem;
    const bool on =
        simulation->rule.continuous || simulation->progress.step < simulation->rule.sources_end;
    return on && problem->current_count > 0 &&
           holds_charges(problem, problem->currents[0].site.slot);
}

// Brings the drives that have state to the current step, by running them through the recent past.
static void replay_drives(Simulation *simulation) {
    const Currents *currents = &simulation->model.sources.currents;
    const int64_t now = simulation->progress.step;
    const int64_t past = REPLAYED_CROSSINGS * index_max(simulation->rule.crossing, CHECK_INTERVAL);
    for (size_t k = 0; k < currents->drives.count; k++) {
        const Drive *drive = &currents->drives.items[k];
        for (int64_t step = index_max(now - past, 0); drive->state_count > 0 && step < now;
             step++) {
            drive->fill(drive, step, simulation->signals);
        }
    }
}

static Status write_new_state(Carry *carry, Report *report) {
    for (StateArray array = STATE_BX; array < STATE_SUMS; array++) {
        TRY(state_write(carry->to, whole_array(carry->to, array), carry->new[array], report));
    }
    return STATUS_OK;
}

// Steps on, and adds `weight` times the state that this reaches to the new state.
static Status add_later_state(Carry *carry, int64_t steps, double weight, Real *later,
                              Report *report) {
    Simulation *to = carry->to;
    for (; steps > 0; steps -= to->batch_limit) {
        Batch batch;
        TRY(batch_prepare(to, index_min(steps, to->batch_limit), &batch, report));
        batch.dft_phases = NULL; // nothing is kept of these steps
        TRY(to->backend->calls->advance(to->backend, &batch, report));
        to->progress.step += batch.steps;
    }
    for (StateArray array = STATE_BX; array < STATE_SUMS; array++) {
        const StateRange range = whole_array(to, array);
        TRY(state_read(to, range, later, report));
        for (size_t k = 0; k < range.count; k++) {
            carry->new[array][k] += (Real)(weight * later[k]);
        }
    }
    return STATUS_OK;
}

// u(t) <- [u(t) - u(t + T/2)] / 2 keeps a wave of period T, removes all that is static, and
// amplifies nothing. T/2 lies between two steps.
static Status remove_statics(Carry *carry, Report *report) {
    Simulation *to = carry->to;
    const Currents *currents = &to->model.sources.currents;
    size_t longest = 0;
    for (StateArray array = STATE_BX; array < STATE_SUMS; array++) {
        const size_t count = whole_array(to, array).count;
        longest = count > longest ? count : longest;
        for (size_t k = 0; k < count; k++) {
            carry->new[array][k] /= 2;
        }
    }
    Real *later = pool_allocate(&carry->pool, longest, sizeof *later);
    double *drives =
        pool_copy(&carry->pool, currents->state, currents->state_count, sizeof *drives);
    if (carry->pool.failed) {
        return report_out_of_memory(report);
    }
    const int64_t now = to->progress.step;
    const double half_period = 0.5 / (to->model.excitations.main_frequency * to->model.grid.dt);
    const double share = half_period - floor(half_period);
    TRY(add_later_state(carry, (int64_t)half_period, -(1 - share) / 2, later, report));
    TRY(add_later_state(carry, 1, -share / 2, later, report));
    to->progress.step = now;
    memcpy(currents->state, drives, currents->state_count * sizeof *drives);
    return write_new_state(carry, report);
}

static Status carry_state(Carry *carry, Report *report) {
    for (StateArray array = STATE_BX; array < STATE_SUMS; array++) {
        const StateRange range = whole_array(carry->from, array);
        carry->old[array] = pool_allocate(&carry->pool, range.count, sizeof(Real));
        carry->new[array] =
            pool_allocate(&carry->pool, whole_array(carry->to, array).count, sizeof(Real));
        if (carry->pool.failed) {
            return report_out_of_memory(report);
        }
        TRY(state_read(carry->from, range, carry->old[array], report));
    }
    for (Slot slot = SLOT_HX; slot < grid_slots(&carry->to->model.grid); slot++) {
        carry_flux(carry, slot);
    }
    for (StateArray array = STATE_PSI_X_H; array < STATE_POLES; array++) {
        carry_psi(carry, array);
    }
    carry_poles(carry);
    TRY(write_new_state(carry, report));
    return carry->leaves_statics ? remove_statics(carry, report) : STATUS_OK;
}

Status simulation_transfer_fields(Simulation *from, Simulation *to, Report *report) {
    const double time = (double)from->progress.step * from->model.grid.dt;
    to->progress.step = llround(time / to->model.grid.dt);
    measurements_begin(to);
    replay_drives(to);
    Carry carry = {
        .from = from, .to = to, .leaves_statics = drives_charges(from) || drives_charges(to)};
    // A pulse that has all but left need not fall by `decay` once more.
    to->progress.history.peak = from->progress.history.peak * pow(field_ratio(&carry, SLOT_EZ), 2) *
                                inverse_ratio(&carry, SLOT_EZ);
    const Status status = carry_state(&carry, report);
    pool_free(&carry.pool);
    return status;
}
