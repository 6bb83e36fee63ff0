// The time loop. Batches of steps run from one event to the next: an energy check, a reading of the
// DFT sums, a sample of the static field or of the intensity, or the end.
#include "core/clock.h"
#include "core/format.h"
#include "grid/mirror.h"
#include "scenario/limits.h"
#include "sim/internal.h"

// The energy of a passive scene ripples by less than this factor.
static const double SUSPECT_GROWTH = 2;

static void warn_unconverged(const Simulation *simulation, Report *report) {
    const Model *model = &simulation->model;
    const StopRule *rule = &simulation->rule;
    const int64_t step = simulation->progress.step;
    const double unsettled = history_unsettled(rule, &simulation->progress.history, step);
    const Origin origin = section_origin(&model->scenario->run.section, "max_time");
    const char *remedy =
        rule->ends_for_memory
            ? "the memory holds no longer records, so use fewer probes, or free some memory"
        : rule->sealed
            ? "nothing absorbs in this closed domain, so set 'time', add loss, or open a "
              "side with 'pml'"
            : "raise 'max_time' in [run], or set 'time'";
    report_warning(report, origin.file ? origin : (Origin){.file = model->scenario->path},
                   "the %s reached %s at %s, and its results have not converged: the "
                   "energy %s %.2g %s; %s",
                   model->forward_steps > 0 ? "adjoint run" : "run",
                   rule->ends_for_memory ? "its greatest length" : "'max_time'",
                   format_quantity((double)step * model->grid.dt, "s", 3).text,
                   rule->continuous ? "still changes by" : "is still", unsettled,
                   rule->continuous ? "of itself" : "of its peak", remedy);
}

void stop_if_due(Simulation *simulation, Report *report) {
    const RunProgress *progress = &simulation->progress;
    simulation->stopped_by =
        history_stop_reason(&simulation->rule, &progress->history, progress->step);
    simulation->stop_step = simulation->stopped_by == STOP_NOT_YET ? 0 : progress->step;
    if (simulation->stopped_by == STOP_MAX_TIME) {
        warn_unconverged(simulation, report);
    }
    const EnergyHistory *history = &progress->history;
    if (simulation->stopped_by != STOP_NOT_YET && !simulation->rule.continuous &&
        history->driven_peak > 0 && history->energy > SUSPECT_GROWTH * history->driven_peak &&
        progress->step > simulation->rule.arrived + CHECK_INTERVAL) {
        report_warning(
            report, (Origin){.file = simulation->model.scenario->path},
            "the energy has grown %.2g times since the pulse, as when a PML feeds a trapped "
            "mode; enlarge the domain, raise 'pml_cells', or use 'boundary = absorber'",
            history->energy / history->driven_peak);
    }
}

Box energy_box(const Grid *grid) {
    Box box = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        box.from[axis] = grid->layer[axis][SIDE_LOW];
        box.to[axis] = grid_indices(grid, axis) - grid->layer[axis][SIDE_HIGH];
    }
    return box;
}

// Those that are stepped, in the problem's indices.
static Box stepped_energy_box(const Model *model) {
    const Box *stored = &model->media.part.stored;
    Box box = energy_box(&model->grid);
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        box.from[axis] = index_max(box.from[axis] - stored->from[axis], 0);
        box.to[axis] = index_min(box.to[axis], stored->to[axis]) - stored->from[axis];
    }
    const BlochCopies *bloch = &model->problem.bloch;
    if (bloch->wave_count > 1) {
        box.to[bloch->axis] = bloch_count(bloch, bloch->axis);
    }
    return box;
}

// Keeps the DFT sums of a continuous wave's window as the result, unless the window was cut short,
// and starts the next one from zero.
static Status close_window(Simulation *simulation, Report *report) {
    RunProgress *progress = &simulation->progress;
    const DftWindow window = progress->history.window;
    if (progress->kept.last == 0 || window.last - window.first >= simulation->rule.window) {
        TRY(state_read_all_sums(simulation, simulation->sums, report));
        progress->kept = window;
    }
    history_open_window(&simulation->rule, &progress->history, progress->step);
    return state_clear_sums(simulation, report);
}

// A check that is not scheduled, at a reading or at the end, leaves the peak and the means as they
// are.
static Status check_energy(Simulation *simulation, bool scheduled, Report *report) {
    RunProgress *progress = &simulation->progress;
    const double energy =
        energy_sum_value(&simulation->batch_energy) * grid_mirror_copies(&simulation->model.grid);
    if (history_shows_blow_up(&simulation->rule, &progress->history, progress->step, energy)) {
        return blow_up_report(simulation, report);
    }
    if (simulation->stopped_by != STOP_NOT_YET) {
        return STATUS_OK;
    }
    progress->history.energy = energy;
    if (scheduled) {
        history_add(&simulation->rule, &progress->history, progress->step, energy);
    }
    if (progress->step == stop_rule_next_reading(&simulation->rule, progress->step - 1)) {
        TRY(readings_take(simulation, report));
        if (simulation->model.forward_steps > 0 && simulation->rule.automatic &&
            readings_have_settled(simulation)) {
            simulation->stopped_by = STOP_STEADY;
            simulation->stop_step = progress->step;
            return STATUS_OK;
        }
    }
    if (progress->step == progress->history.window.last) {
        TRY(close_window(simulation, report));
    }
    if (history_stop_reason(&simulation->rule, &progress->history, progress->step) == STOP_DECAY) {
        TRY(readings_defer_stop(simulation, report));
    }
    stop_if_due(simulation, report);
    return STATUS_OK;
}

// The next step of each kind of event.
typedef struct {
    int64_t energy_check, reading, end, average, sample;
} Events;

static Events events_of(const Simulation *simulation) {
    const RunProgress *progress = &simulation->progress;
    const bool running = simulation->stopped_by == STOP_NOT_YET;
    return (Events){
        .energy_check =
            running ? history_next_check(&simulation->rule, &progress->history, progress->step)
                    : round_up(progress->step + 1, CHECK_INTERVAL),
        .reading = running ? stop_rule_next_reading(&simulation->rule, progress->step) : INT64_MAX,
        .end = running ? simulation->rule.end : INT64_MAX,
        .average = running ? field_average_next_step(&simulation->rule, progress->step) : INT64_MAX,
        .sample = intensity_next_step(simulation)};
}

static Status before_batch(Simulation *simulation, int64_t most, Batch *batch, Report *report) {
    const Events events = events_of(simulation);
    const int64_t step = simulation->progress.step;
    const int64_t next_check =
        index_min(index_min(events.energy_check, events.reading), events.end);
    const int64_t next_sample = index_min(events.average, events.sample);
    const int64_t steps = index_min(index_min(next_check, next_sample) - step,
                                    index_min(most, simulation->batch_limit));
    TRY(batch_prepare(simulation, steps, batch, report));
    if (step + steps == next_check) {
        batch->energy = &simulation->batch_energy;
        batch->energy_box = stepped_energy_box(&simulation->model);
    }
    return STATUS_OK;
}

static Status after_batch(Simulation *simulation, const Batch *batch, Report *report) {
    const Events events = events_of(simulation);
    TRY(batch_finish(simulation, batch, report));
    const int64_t step = simulation->progress.step;
    if (step == events.average) {
        TRY(field_average_add(simulation, report));
    }
    if (step == events.sample) {
        TRY(intensity_sample(simulation, report));
    }
    return batch->energy ? check_energy(simulation, step == events.energy_check, report)
                         : STATUS_OK;
}

static Status advance_alone(Simulation *simulation, int64_t steps, Report *report) {
    RunProgress *progress = &simulation->progress;
    Backend *backend = simulation->backend;
    const StopReason before = simulation->stopped_by;
    const int64_t target = progress->step + index_min(steps, INT64_MAX - progress->step);
    const double start = clock_seconds();
    while (progress->step < target && simulation->stopped_by == before) {
        Batch batch;
        TRY(before_batch(simulation, target - progress->step, &batch, report));
        TRY(backend->calls->advance(backend, &batch, report));
        TRY(after_batch(simulation, &batch, report));
    }
    progress->stepping_seconds += before == STOP_NOT_YET ? clock_seconds() - start : 0;
    return STATUS_OK;
}

// Runs that share their launches. A few such groups keep a GPU busy while each waits for copies.
enum { GROUP_SIZE = 32 };

static void advance_group(BatchMember *group, size_t count, int64_t steps) {
    BatchMember *ready[GROUP_SIZE];
    Backend *backends[GROUP_SIZE];
    Batch batches[GROUP_SIZE];
    size_t ready_count = 0;
    for (BatchMember *member = group; member < group + count; member++) {
        member->status =
            before_batch(member->simulation, steps, &batches[ready_count], member->report);
        if (member->status == STATUS_OK) {
            ready[ready_count] = member;
            backends[ready_count++] = member->simulation->backend;
        }
    }
    if (ready_count == 0) {
        return;
    }
    Report shared = {0};
    const Status stepped =
        backends[0]->calls->advance_together(backends, batches, ready_count, &shared);
    for (size_t k = 0; k < ready_count; k++) {
        BatchMember *member = ready[k];
        report_copy(&shared, member->report);
        member->status = stepped == STATUS_OK
                             ? after_batch(member->simulation, &batches[k], member->report)
                             : stepped;
    }
    report_free(&shared);
}

static void advance_groups(BatchMember *members, size_t count, int64_t steps) {
    const double start = clock_seconds();
    if (count <= GROUP_SIZE) {
        // Within a parallel region, even one of one thread, each pass would start threads anew.
        advance_group(members, count, steps);
    } else {
#pragma omp parallel for schedule(dynamic)
        for (size_t first = 0; first < count; first += GROUP_SIZE) {
            advance_group(members + first, count - first < GROUP_SIZE ? count - first : GROUP_SIZE,
                          steps);
        }
    }
    const double seconds = (clock_seconds() - start) / (double)count;
    for (size_t k = 0; k < count; k++) {
        members[k].simulation->progress.stepping_seconds += seconds;
    }
}

static void go_on_with_ports(BatchMember *members, size_t count) {
    for (BatchMember *member = members; member < members + count; member++) {
        if (member->status == STATUS_OK) {
            member->status = port_runs_go_on(member->simulation, false, member->report);
        }
    }
}

// The members' ports take turns. At step 0, choosing the first turn cannot fail.
void simulation_advance_together(BatchMember *members, size_t count, int64_t steps) {
    go_on_with_ports(members, count);
    advance_groups(members, count, steps);
    go_on_with_ports(members, count);
}

// Lists the runs that step together and have not stopped. Returns 0 if none is beside the
// simulation.
static size_t list_port_runs(Simulation *simulation, BatchMember *members, Report *report) {
    size_t count = 0;
    for (size_t run = 0; run < simulation->runs.count && !simulation->runs.is_interrupted; run++) {
        if (simulation->runs.beside[run]) {
            members[count++] = (BatchMember){simulation->runs.beside[run], report, STATUS_OK};
        }
    }
    if (count > 0 && simulation->stopped_by == STOP_NOT_YET) {
        members[count++] = (BatchMember){simulation, report, STATUS_OK};
    }
    return count;
}

// One batch of each. `steps` is lowered by those of the last member.
static Status advance_port_runs(BatchMember *members, size_t count, int64_t *steps) {
    const RunProgress *last = &members[count - 1].simulation->progress;
    const int64_t before = last->step;
    for (size_t first = 0; first < count; first += GROUP_SIZE) {
        advance_groups(members + first, count - first < GROUP_SIZE ? count - first : GROUP_SIZE,
                       *steps);
    }
    *steps -= last->step - before;
    for (size_t k = 0; k < count; k++) {
        TRY(members[k].status);
    }
    return STATUS_OK;
}

Status simulation_advance(Simulation *simulation, int64_t steps, Report *report) {
    const PortRuns *runs = &simulation->runs;
    const bool was_pending = port_runs_are_pending(runs);
    TRY(port_runs_go_on(simulation, true, report));
    const int64_t current = runs->current;
    BatchMember members[LIMIT_PORTS];
    for (size_t count; steps > 0 && runs->current == current &&
                       (count = list_port_runs(simulation, members, report)) > 0;) {
        TRY(advance_port_runs(members, count, &steps));
        TRY(port_runs_go_on(simulation, true, report));
    }
    const bool has_just_stopped =
        was_pending && !runs->is_interrupted && simulation->stopped_by != STOP_NOT_YET;
    if (runs->current != current || has_just_stopped) {
        return STATUS_OK;
    }
    TRY(advance_alone(simulation, steps, report));
    return port_runs_go_on(simulation, true, report);
}
