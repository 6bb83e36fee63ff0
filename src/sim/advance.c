// The time loop: batches run from one event to the next, which is a look at the energy, a sample
// of the intensity, or the end.
#include "core/clock.h"
#include "core/format.h"
#include "sim/internal.h"

static void warn_unconverged(const Simulation *simulation, Report *report) {
    const Model *model = &simulation->model;
    const StopRule *rule = &simulation->rule;
    const int64_t step = simulation->progress.step;
    const double unsettled = watch_unsettled(rule, &simulation->progress.watch, step);
    const Origin origin = section_origin(&model->scenario->run.section, "max_time");
    const char *remedy =
        rule->sealed ? "nothing absorbs in this closed domain, so set 'time', add loss, or open a "
                       "side with 'pml'"
                     : "raise 'max_time' in [run], or set 'time'";
    report_warning(report, origin.file ? origin : (Origin){.file = model->scenario->path},
                   "the run reached 'max_time' at %s, and its results have not converged: the "
                   "energy %s %.2g %s; %s",
                   format_quantity((double)step * model->grid.dt, "s", 3).text,
                   rule->continuous ? "still changes by" : "is still", unsettled,
                   rule->continuous ? "of itself" : "of its peak", remedy);
}

void stop_if_due(Simulation *simulation, Report *report) {
    const Progress *progress = &simulation->progress;
    simulation->stopped_by = watch_verdict(&simulation->rule, &progress->watch, progress->step);
    simulation->stop_step = simulation->stopped_by == STOP_NOT_YET ? 0 : progress->step;
    if (simulation->stopped_by == STOP_MAX_TIME) {
        warn_unconverged(simulation, report);
    }
}

// All the sites of the domain, in any slot.
static Box energy_box(const Grid *grid) {
    Box box = {0};
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        box.from[axis] = grid->layer[axis][SIDE_LOW];
        box.to[axis] = grid->lattice.count[axis] - grid->layer[axis][SIDE_HIGH];
    }
    return box;
}

static Status measure_energy(Simulation *simulation, double *energy, Report *report) {
    Backend *backend = simulation->backend;
    const Progress *progress = &simulation->progress;
    TRY(backend->calls->energy(backend, energy_box(&simulation->model.grid), energy, report));
    return watch_sees_blow_up(&simulation->rule, &progress->watch, progress->step, *energy)
               ? blow_up_report(simulation, report)
               : STATUS_OK;
}

// Keeps the window's sums as the result, unless it was cut short, and starts the next one.
static Status close_window(Simulation *simulation, Report *report) {
    Progress *progress = &simulation->progress;
    const Window window = progress->watch.window;
    if (progress->kept.last == 0 || window.last - window.first >= simulation->rule.window) {
        TRY(state_read(simulation, whole_array(simulation, STATE_SUMS), simulation->sums, report));
        progress->kept = window;
    }
    watch_open_window(&simulation->rule, &progress->watch, progress->step);
    return state_array_clear(simulation, STATE_SUMS, report);
}

// A look at the end that is not scheduled leaves no trace that a longer run would lack.
static Status look(Simulation *simulation, bool scheduled, Report *report) {
    Progress *progress = &simulation->progress;
    double energy = 0;
    TRY(measure_energy(simulation, &energy, report));
    if (simulation->stopped_by != STOP_NOT_YET) {
        return STATUS_OK;
    }
    progress->watch.energy = energy;
    if (scheduled) {
        watch_observe(&simulation->rule, &progress->watch, progress->step, energy);
    }
    if (progress->step == progress->watch.window.last) {
        TRY(close_window(simulation, report));
    }
    stop_if_due(simulation, report);
    return STATUS_OK;
}

static Status advance_to_event(Simulation *simulation, int64_t target, Report *report) {
    Progress *progress = &simulation->progress;
    const bool running = simulation->stopped_by == STOP_NOT_YET;
    const int64_t step = progress->step, limit = simulation->batch_limit;
    const int64_t next_look = running ? watch_next_look(&simulation->rule, &progress->watch, step)
                                      : round_up(step + 1, LOOK_INTERVAL);
    const int64_t end = running ? simulation->rule.end : INT64_MAX;
    const int64_t next_sample = intensity_next_step(simulation);
    const int64_t next = index_min(index_min(index_min(target, end), step + limit),
                                   index_min(next_look, next_sample));
    TRY(batch_run(simulation, next - step, running, report));
    if (next == next_sample) {
        TRY(intensity_sample(simulation, report));
    }
    if (next == next_look || next == end) {
        TRY(look(simulation, next == next_look, report));
    }
    return STATUS_OK;
}

Status simulation_advance(Simulation *simulation, int64_t steps, Report *report) {
    Progress *progress = &simulation->progress;
    const StopReason before = simulation->stopped_by;
    const int64_t target = progress->step + index_min(steps, INT64_MAX - progress->step);
    const double start = clock_seconds();
    while (progress->step < target && simulation->stopped_by == before) {
        TRY(advance_to_event(simulation, target, report));
    }
    progress->stepping_seconds += before == STOP_NOT_YET ? clock_seconds() - start : 0;
    return STATUS_OK;
}
