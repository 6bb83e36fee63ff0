#include "cli/lane.h"

#include "cli/converge.h"

void lane_add(Lane *lane, const size_t *runs, size_t count) {
    const Method *method = lane->method;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t k = 0; k < count; k++) {
        Member *member = &lane->members[lane->count + k];
        *member = (Member){.instance.run = runs[k]};
        member->status = instance_build(&member->instance, method->scenario, simulation_create,
                                        &method->options, &member->report);
        if (member->status == STATUS_OK) {
            report_free(&member->report); // the check has said it all
        }
    }
    lane->count += count;
}

static bool has_ended(const Member *member) {
    return member->status != STATUS_OK ||
           simulation_status(member->instance.simulation).stopped_by != STOP_NOT_YET;
}

void lane_advance(Lane *lane) {
    BatchMember team[LANE_MOST_RUNS];
    Member *members[LANE_MOST_RUNS];
    size_t count = 0;
    for (Member *member = lane->members; member < lane->members + lane->count; member++) {
        if (!has_ended(member)) {
            members[count] = member;
            team[count++] = (BatchMember){member->instance.simulation, &member->report, STATUS_OK};
        }
    }
    if (count > 0) {
        simulation_advance_together(team, count, lane->method->batch);
    }
    for (size_t k = 0; k < count; k++) {
        members[k]->status = team[k].status;
    }
}

static Status converge(const Method *method, const Instance *instance, RunRecord *record) {
    Console console = {.quiet = true, .mute = true};
    const Run run = {
        .scenario = instance->scenario, .simulation = instance->simulation, .console = &console};
    const Status status = converge_results(&run, &method->options, &record->results);
    report_move(&console.report, &record->messages);
    return status;
}

static Status measure(const Method *method, const Instance *instance, RunRecord *record) {
    const Grid *grid = simulation_grid(instance->simulation);
    record->cell = grid_smallest_cell(grid);
    record->dt = grid->dt;
    record->cell_count = grid_cell_count(grid);
    record->status = simulation_status(instance->simulation);
    record->status.stepping_seconds /= (double)method->lanes; // which step at the same time
    TRY(results_collect(instance->simulation, &record->results, &record->messages));
    return method->converges ? converge(method, instance, record) : STATUS_OK;
}

static Delivery delivery_of(const Method *method, Member *member) {
    RunRecord record = {0};
    report_move(&member->report, &record.messages);
    const Status status =
        member->status == STATUS_OK ? measure(method, &member->instance, &record) : member->status;
    record.results.count = status == STATUS_OK ? record.results.count : 0;
    const Bytes parcel = run_record_encode(&record, member->instance.scenario);
    run_record_free(&record);
    return (Delivery){member->instance.run, parcel.bytes ? status : STATUS_FAILED, parcel};
}

static void dismiss(Member *member) {
    instance_free(&member->instance);
    report_free(&member->report);
}

// Moves the runs that have ended out of the lane, to the places just behind it.
static size_t part_ended(Lane *lane) {
    const size_t all = lane->count;
    for (size_t k = all; k-- > 0;) {
        const Member member = lane->members[k];
        if (has_ended(&member)) {
            lane->members[k] = lane->members[--lane->count];
            lane->members[lane->count] = member;
        }
    }
    return all - lane->count;
}

static Delivery hand_over(const Method *method, Member *member) {
    const Delivery delivery = delivery_of(method, member);
    dismiss(member);
    return delivery;
}

size_t lane_deliver(Lane *lane, Delivery deliveries[LANE_MOST_RUNS]) {
    const size_t count = part_ended(lane);
    Member *ended = lane->members + lane->count;
    // The device has room for the finer grids of one run only. An `if` clause would not do: inside
    // any parallel region, even one of a single thread, each pass would start new threads.
    if (count <= 1 || lane->method->converges) {
        for (size_t k = 0; k < count; k++) {
            deliveries[k] = hand_over(lane->method, &ended[k]);
        }
        return count;
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < count; k++) {
        deliveries[k] = hand_over(lane->method, &ended[k]);
    }
    return count;
}

double lane_progress(const Lane *lane) {
    double done = 0;
    for (const Member *member = lane->members; member < lane->members + lane->count; member++) {
        done += has_ended(member) ? 1 : simulation_status(member->instance.simulation).progress;
    }
    return done;
}

void lane_empty(Lane *lane) {
    while (lane->count > 0) {
        dismiss(&lane->members[--lane->count]);
    }
}
