// Transfers the fields of a running simulation into an edited scene.
//
// If D were kept, E would jump where a dense material is taken away, and if E were kept, D would
// jump where one is added. So each site keeps whichever gives it less energy, and sites in metal,
// old or new, start at zero. That leaves charges and trapped flux, whose static fields a filter
// removes.
#include <math.h>
#include <string.h>

#include "grid/site.h"
#include "sim/fields.h"
#include "sim/internal.h"

enum { REPLAYED_CROSSINGS = 16 };

// Fluxes whose drives differ by a smaller share are taken to be of one material.
static const double SAME_DRIVE = 0.02;

typedef struct {
    Simulation *from, *to;
    LIST(PoleRun) kept_poles; // the sites whose poles the edit has not changed
    bool leaves_statics;
    Real *sum; // for the filter: all slabs of the state, one after another
    size_t count;
    double weight;
} FieldTransfer;

// The filter below suits a steady wave. During a pulse it would leave charges on the source, whose
// field in 3-D is stronger than the wave.
static bool is_in_mid_pulse(const Simulation *from, const Simulation *scene) {
    return grid_is_3d(&scene->model.grid) && !scene->rule.continuous &&
           from->progress.step < scene->rule.sources_end;
}

bool simulations_share_cells(const Simulation *a, const Simulation *b) {
    Grid other = b->model.grid;
    other.dt = a->model.grid.dt;
    other.skin_cell = a->model.grid.skin_cell;
    return grids_equal(&a->model.grid, &other);
}

bool simulation_can_transfer_fields(const Simulation *from, const Simulation *to) {
    return !to->spans_ranks && from->model.bloch.count + to->model.bloch.count == 0 &&
           from->runs.count + to->runs.count == 0 && scenario_needs_run(to->model.scenario) &&
           simulations_share_cells(from, to) && !is_in_mid_pulse(from, from) &&
           !is_in_mid_pulse(from, to);
}

// What a field f is multiplied by, to stay the same in SI units.
static double field_ratio(const FieldTransfer *transfer, Slot slot) {
    return transfer->from->model.sources.scaling.field_unit[slot] /
           transfer->to->model.sources.scaling.field_unit[slot];
}

static double inverse_ratio(const FieldTransfer *transfer, Slot slot) {
    return transfer->from->model.sources.scaling.vacuum_inverse[slot] /
           transfer->to->model.sources.scaling.vacuum_inverse[slot];
}

// In 2-D, the component along z has no divergence.
static bool holds_charges(const Problem *problem, Slot slot) {
    return slot != SLOT_EZ || lattice_is_3d(&problem->lattice);
}

static void scale_field(FieldTransfer *transfer, const StateSlab *slab) {
    const Media *before = &transfer->from->model.media, *after = &transfer->to->model.media;
    const Slot slot = slab->cells.slot;
    for (size_t cell = 0; cell < slab->stored.count; cell++) {
        const Site site =
            part_global_site(&after->part, site_in_box(&slab->cells.box, slot, (int64_t)cell));
        const double old_inverse = media_inverse_material(before, site);
        const double new_inverse =
            media_inverse_material(after, site) * inverse_ratio(transfer, slot);
        const double share = old_inverse == 0 ? 0 : fmin(new_inverse / old_inverse, 1);
        slab->values[cell] = (Real)(slab->values[cell] * field_ratio(transfer, slot) * share);
        transfer->leaves_statics |= holds_charges(&after->coefficients, slot)
                                        ? old_inverse != new_inverse
                                        : (old_inverse == 0) != (new_inverse == 0);
    }
}

static void scale(Real *values, size_t count, double factor) {
    for (size_t k = 0; k < count; k++) {
        values[k] = (Real)(values[k] * factor);
    }
}

static void scale_poles(const FieldTransfer *transfer, const StateSlab *slab) {
    const Problem *after = &transfer->to->model.problem;
    size_t done = 0;
    for (size_t k = 0; k < transfer->kept_poles.count; k++) {
        const PoleSpan span = state_pole_span(after, &slab->cells, &transfer->kept_poles.items[k]);
        if (span.count > 0) {
            memset(slab->values + done, 0, (span.cell - done) * sizeof(Real));
            scale(slab->values + span.cell, span.count, field_ratio(transfer, slab->cells.slot));
            done = span.cell + span.count;
        }
    }
    const size_t cells = (size_t)box_cell_count(&after->lattice, &slab->cells.box);
    memset(slab->values + done, 0, (cells - done) * sizeof(Real));
}

static Status transfer_slab(void *context, const StateSlab *slab, Report *report) {
    FieldTransfer *transfer = context;
    if (slab->cells.kind == VARIABLE_COUPLED) {
        return STATUS_OK; // the two scenes number its values differently
    }
    TRY(state_pack(transfer->from, &slab->cells, slab->values, report));
    if (slab->cells.kind == VARIABLE_FIELD) {
        scale_field(transfer, slab);
    } else if (slab->cells.kind == VARIABLE_POLE) {
        scale_poles(transfer, slab);
    } else { // psi is a sum of differences of the other phase's fields
        const Slot other = slot_phase(slab->cells.slot) == PHASE_H ? SLOT_EZ : SLOT_HX;
        scale(slab->values, slab->stored.count, field_ratio(transfer, other));
    }
    return state_unpack(transfer->to, &slab->cells, slab->values, report);
}

static bool have_same_poles(const Problem *before, uint32_t old_index, const Problem *after,
                            uint32_t new_index) {
    const Medium *old_medium = &before->media[old_index], *new_medium = &after->media[new_index];
    return old_medium->pole_count == new_medium->pole_count &&
           memcmp(before->poles + old_medium->first_pole, after->poles + new_medium->first_pole,
                  new_medium->pole_count * sizeof(Pole)) == 0;
}

// The sites that two runs share, if they have the same poles. Else its length is 0 or less.
static PoleRun overlap_of(const FieldTransfer *transfer, const PoleRun *old_run,
                          const PoleRun *new_run) {
    const Problem *before = &transfer->from->model.problem, *after = &transfer->to->model.problem;
    if (old_run->site.slot != new_run->site.slot || old_run->site.j != new_run->site.j ||
        old_run->site.k != new_run->site.k ||
        !have_same_poles(before, old_run->medium, after, new_run->medium)) {
        return (PoleRun){0};
    }
    PoleRun overlap = *new_run;
    overlap.site.i = (int32_t)index_max(old_run->site.i, new_run->site.i);
    overlap.length =
        (int32_t)index_min(pole_run_end(old_run).i, pole_run_end(new_run).i) - overlap.site.i;
    return overlap;
}

// A site keeps its polarisation if it keeps its poles. Both lists of runs are sorted.
static Status find_kept_poles(FieldTransfer *transfer, Report *report) {
    const Problem *before = &transfer->from->model.problem, *after = &transfer->to->model.problem;
    size_t old_index = 0, new_index = 0;
    while (old_index < before->run_count && new_index < after->run_count) {
        const PoleRun *old_run = &before->runs[old_index], *new_run = &after->runs[new_index];
        const PoleRun overlap = overlap_of(transfer, old_run, new_run);
        if (overlap.length > 0 && !LIST_PUSH(&transfer->kept_poles, overlap)) {
            return report_out_of_memory(report);
        }
        const int order = site_compare(pole_run_end(old_run), pole_run_end(new_run));
        old_index += order <= 0;
        new_index += order >= 0;
        transfer->leaves_statics |= order != 0;
    }
    transfer->leaves_statics |= before->run_count != after->run_count;
    return STATUS_OK;
}

static bool have_same_fluxes(const Problem *before, size_t old_index, const Problem *after,
                             size_t new_index) {
    const CoupledSite *old_site = &before->coupling.sites[old_index],
                      *new_site = &after->coupling.sites[new_index];
    bool same = old_site->flux_count == new_site->flux_count;
    for (uint32_t k = 0; same && k < new_site->flux_count; k++) {
        const Flux *old_flux = &before->coupling.fluxes[old_site->first_flux + k],
                   *new_flux = &after->coupling.fluxes[new_site->first_flux + k];
        same = fabs((double)old_flux->drive - new_flux->drive) <= SAME_DRIVE * new_flux->drive &&
               (old_flux->medium == NO_POLES || new_flux->medium == NO_POLES
                    ? old_flux->medium == new_flux->medium
                    : have_same_poles(before, old_flux->medium, after, new_flux->medium));
    }
    return same;
}

// A coupled site keeps its state if it keeps its fluxes. Any other starts from rest, and so takes
// its field for a change of its fluxes. Returns how many keep it.
static size_t keep_coupled_states(const FieldTransfer *transfer, const Real *old_state,
                                  Real *new_state) {
    const Problem *before = &transfer->from->model.problem, *after = &transfer->to->model.problem;
    size_t old_index = 0, new_index = 0, kept = 0;
    while (old_index < before->coupling.site_count && new_index < after->coupling.site_count) {
        const CoupledSite *old_site = &before->coupling.sites[old_index],
                          *new_site = &after->coupling.sites[new_index];
        const int order = site_compare(old_site->site, new_site->site);
        if (order == 0 && have_same_fluxes(before, old_index, after, new_index)) {
            const size_t count = coupled_state_count(&after->coupling, new_index);
            Real *values = new_state + new_site->first_state;
            memcpy(values, old_state + old_site->first_state, count * sizeof(Real));
            scale(values, count, field_ratio(transfer, new_site->site.slot));
            kept++;
        }
        old_index += order <= 0;
        new_index += order >= 0;
    }
    return kept;
}

static Status transfer_coupled(FieldTransfer *transfer, Pool *pool, Report *report) {
    const Coupling *before = &transfer->from->model.problem.coupling,
                   *after = &transfer->to->model.problem.coupling;
    if (before->site_count == 0 || after->site_count == 0) {
        transfer->leaves_statics |= before->site_count != after->site_count;
        return STATUS_OK;
    }
    const StateBox old_box = state_coupled_box(0, before->state_count),
                   new_box = state_coupled_box(0, after->state_count);
    Real *old_state = pool_allocate(pool, before->state_count, sizeof(Real));
    Real *new_state = pool_allocate(pool, after->state_count, sizeof(Real));
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(state_pack(transfer->from, &old_box, old_state, report));
    const size_t kept = keep_coupled_states(transfer, old_state, new_state);
    transfer->leaves_statics |= kept != before->site_count || kept != after->site_count;
    return state_unpack(transfer->to, &new_box, new_state, report);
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
static void replay_signals(Simulation *simulation) {
    Signals *signals = &simulation->model.sources.signals;
    const int64_t now = simulation->progress.step;
    const int64_t past = REPLAYED_CROSSINGS * index_max(simulation->rule.crossing, CHECK_INTERVAL);
    for (int64_t step = index_max(now - past, 0); signals->state_count > 0 && step < now; step++) {
        signals_fill(signals, step, 1, simulation->signals);
    }
}

static Status count_slab(void *context, const StateSlab *slab, Report *report) {
    (void)report;
    ((FieldTransfer *)context)->count += slab->stored.count;
    return STATUS_OK;
}

static Status add_slab(void *context, const StateSlab *slab, Report *report) {
    FieldTransfer *transfer = context;
    TRY(state_read_slab(transfer->to, slab, report));
    for (size_t k = 0; k < slab->stored.count; k++) {
        transfer->sum[transfer->count++] += (Real)(transfer->weight * slab->values[k]);
    }
    return STATUS_OK;
}

static Status write_slab(void *context, const StateSlab *slab, Report *report) {
    FieldTransfer *transfer = context;
    memcpy(slab->values, transfer->sum + transfer->count, slab->stored.count * sizeof(Real));
    transfer->count += slab->stored.count;
    return state_write_slab(transfer->to, slab, report);
}

// Steps on, and adds `weight` times the state that this reaches to the sum.
static Status add_later_state(FieldTransfer *transfer, int64_t steps, double weight,
                              Report *report) {
    Simulation *to = transfer->to;
    for (; steps > 0; steps -= to->batch_limit) {
        Batch batch;
        TRY(batch_prepare(to, index_min(steps, to->batch_limit), &batch, report));
        batch.dft_phases = NULL; // nothing is kept of these steps
        TRY(to->backend->calls->advance(to->backend, &batch, report));
        to->progress.step += batch.steps;
    }
    transfer->count = 0;
    transfer->weight = weight;
    return state_visit(to, add_slab, transfer, report);
}

// u(t) <- [u(t) - u(t + T/2)] / 2 keeps a wave of period T, removes all that is static, and
// amplifies nothing. T/2 lies between two steps.
static Status remove_statics(FieldTransfer *transfer, Pool *pool, Report *report) {
    Simulation *to = transfer->to;
    const Signals *signals = &to->model.sources.signals;
    TRY(state_visit(to, count_slab, transfer, report));
    transfer->sum = pool_allocate(pool, transfer->count, sizeof(Real));
    double *saved = pool_copy(pool, signals->state, signals->state_count, sizeof *saved);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    const int64_t now = to->progress.step;
    const double half_period = 0.5 / (to->model.excitations.main_frequency * to->model.grid.dt);
    const double share = half_period - floor(half_period);
    TRY(add_later_state(transfer, 0, 0.5, report));
    TRY(add_later_state(transfer, (int64_t)half_period, -(1 - share) / 2, report));
    TRY(add_later_state(transfer, 1, -share / 2, report));
    to->progress.step = now;
    memcpy(signals->state, saved, signals->state_count * sizeof *saved);
    transfer->count = 0;
    return state_visit(to, write_slab, transfer, report);
}

static Status transfer_state(FieldTransfer *transfer, Pool *pool, Report *report) {
    TRY(find_kept_poles(transfer, report));
    TRY(state_visit(transfer->to, transfer_slab, transfer, report));
    TRY(transfer_coupled(transfer, pool, report));
    return transfer->leaves_statics ? remove_statics(transfer, pool, report) : STATUS_OK;
}

Status simulation_transfer_fields(Simulation *from, Simulation *to, Report *report) {
    const double time = (double)from->progress.step * from->model.grid.dt;
    to->progress.step = llround(time / to->model.grid.dt);
    measurements_begin(to);
    replay_signals(to);
    FieldTransfer transfer = {
        .from = from, .to = to, .leaves_statics = drives_charges(from) || drives_charges(to)};
    // A pulse that has all but left need not fall by `decay` once more.
    to->progress.history.peak = from->progress.history.peak *
                                pow(field_ratio(&transfer, SLOT_EZ), 2) *
                                inverse_ratio(&transfer, SLOT_EZ);
    Pool pool = {0};
    const Status status = transfer_state(&transfer, &pool, report);
    LIST_FREE(&transfer.kept_poles);
    pool_free(&pool);
    return status;
}
