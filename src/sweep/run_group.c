#include "sweep/run_group.h"

#include "core/c_locale.h"
#include "grid/mirror.h"

void group_add(RunGroup *group, const size_t *runs, size_t count) {
    const RunSettings *settings = group->settings;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t k = 0; k < count; k++) {
        GroupMember *member = &group->members[group->count + k];
        *member = (GroupMember){.instance.run = runs[k]};
        locale_t hosts = locale_enter();
        member->status = instance_build(&member->instance, settings->scenario, simulation_create,
                                        &settings->options, &member->report);
        locale_leave(hosts, STATUS_OK);
        if (member->status == STATUS_OK) {
            report_free(&member->report); // the check of all values has given its messages
        }
    }
    group->count += count;
}

static bool has_ended(const GroupMember *member) {
    return member->status != STATUS_OK ||
           simulation_status(member->instance.simulation).stopped_by != STOP_NOT_YET;
}

void group_advance(RunGroup *group) {
    BatchMember batch[GROUP_MOST_RUNS];
    GroupMember *members[GROUP_MOST_RUNS];
    size_t count = 0;
    for (GroupMember *member = group->members; member < group->members + group->count; member++) {
        if (!has_ended(member)) {
            members[count] = member;
            batch[count++] = (BatchMember){member->instance.simulation, &member->report, STATUS_OK};
        }
    }
    if (count > 0) {
        simulation_advance_together(batch, count, group->settings->batch);
    }
    for (size_t k = 0; k < count; k++) {
        members[k]->status = batch[k].status;
    }
}

static Status measure(const RunSettings *settings, const Instance *instance, RunRecord *record) {
    const Grid *grid = simulation_grid(instance->simulation);
    record->cell = grid_smallest_cell(grid);
    record->dt = grid->dt;
    record->status = simulation_status(instance->simulation);
    record->cell_count =
        grid_stepped_cell_count(grid) * record->status.copies *
        (1 + (double)record->status.other_steps / fmax((double)record->status.stop_step, 1));
    record->status.stepping_seconds /= (double)settings->groups; // which step at the same time
    TRY(results_collect(instance->simulation, &record->results, &record->messages));
    return settings->setup->study != STUDY_NONE
               ? settings->setup->estimate(settings->setup, instance->scenario,
                                           instance->simulation, &settings->options,
                                           &record->results, &record->messages)
               : STATUS_OK;
}

static EndedRun record_of(const RunSettings *settings, GroupMember *member) {
    RunRecord record = {0};
    report_move(&member->report, &record.messages);
    const Status status = member->status == STATUS_OK
                              ? measure(settings, &member->instance, &record)
                              : member->status;
    record.results.count = status == STATUS_OK ? record.results.count : 0;
    const Bytes image = run_record_encode(&record, member->instance.scenario);
    run_record_free(&record);
    return (EndedRun){member->instance.run, image.bytes ? status : STATUS_FAILED, image};
}

static void free_member(GroupMember *member) {
    instance_free(&member->instance);
    report_free(&member->report);
}

// Moves the runs that have ended out of the group, to the places just behind it.
static size_t separate_ended(RunGroup *group) {
    const size_t all = group->count;
    for (size_t k = all; k-- > 0;) {
        const GroupMember member = group->members[k];
        if (has_ended(&member)) {
            group->members[k] = group->members[--group->count];
            group->members[group->count] = member;
        }
    }
    return all - group->count;
}

static EndedRun record_and_free(const RunSettings *settings, GroupMember *member) {
    locale_t hosts = locale_enter();
    const EndedRun ended = record_of(settings, member);
    locale_leave(hosts, STATUS_OK);
    free_member(member);
    return ended;
}

size_t group_take_ended(RunGroup *group, EndedRun ended_runs[GROUP_MOST_RUNS]) {
    const size_t count = separate_ended(group);
    GroupMember *members = group->members + group->count;
    // The device has room for the other grids of one run only. An `if` clause would not do: inside
    // any parallel region, even one of a single thread, each pass would start new threads.
    if (count <= 1 || group->settings->setup->study != STUDY_NONE) {
        for (size_t k = 0; k < count; k++) {
            ended_runs[k] = record_and_free(group->settings, &members[k]);
        }
        return count;
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < count; k++) {
        ended_runs[k] = record_and_free(group->settings, &members[k]);
    }
    return count;
}

double group_progress(const RunGroup *group) {
    double done = 0;
    for (const GroupMember *member = group->members; member < group->members + group->count;
         member++) {
        done += has_ended(member) ? 1 : simulation_status(member->instance.simulation).progress;
    }
    return done;
}

void group_clear(RunGroup *group) {
    while (group->count > 0) {
        free_member(&group->members[--group->count]);
    }
}
