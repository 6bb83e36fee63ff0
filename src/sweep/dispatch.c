#include "sweep/dispatch.h"

#include <math.h>
#include <stdio.h>

#include "core/clock.h"
#include "scenario/fingerprint.h"

static const uint64_t NO_RUN = UINT64_MAX;
// Of a run that has stopped, but is not in the journal yet.
static const double UNSAVED_SHARE = 0.99;
// Messages come in bursts, so the leader does not sleep for this long after one.
static const double ALERT_SECONDS = 0.001;
// Only the leader learns that its window was closed, so the others ask it this often.
static const double INQUIRY_SECONDS = 0.5;

// Ranks send each other arrays of uint64_t with these entries. The leader starts with the work.
enum {
    WORK_RUNS,
    WORK_LARGEST,
    WORK_SHARES_GEOMETRY,
    WORK_FINGERPRINT,
    WORK_IS_WATCHED,
    WORK_WORDS
};
// The others send headers. A request is answered with a run or NO_RUN, an inquiry with whether to
// stop, and a record's image follows its header.
enum { HEADER_KIND, HEADER_RUN, HEADER_STATUS, HEADER_BYTES, HEADER_WORDS };
enum { MESSAGE_REQUEST, MESSAGE_RECORD, MESSAGE_DONE, MESSAGE_INQUIRY };

typedef struct {
    const SweepSetup *setup;
    Journal *journal;
    bool *failed;
    WorkerPool *pool;
    MessageFilter failures;
    Status status;
    size_t next, failed_count;
    int other_ranks; // that have not left
    double last_message_time;
    char activity[64];
} Dispatcher;

static bool is_stopping(const Dispatcher *dispatcher) {
    return dispatcher->status != STATUS_OK || job_is_interrupted(&dispatcher->setup->hooks);
}

static size_t next_run(Dispatcher *dispatcher) {
    const size_t count = dispatcher->setup->scenario->sweep.values.count;
    while (dispatcher->next < count && journal_has(dispatcher->journal, dispatcher->next)) {
        dispatcher->next++;
    }
    return dispatcher->next < count && !is_stopping(dispatcher) ? dispatcher->next++ : NO_RUN;
}

static void note_failure(Dispatcher *dispatcher, EndedRun ended) {
    Report *report = dispatcher->setup->report;
    RunRecord record = {0};
    run_record_decode(ended.image, dispatcher->setup->scenario, (RecordPart){.result = ALL_RESULTS},
                      &record, &record.messages);
    message_filter_pass(&dispatcher->failures, ended.run, &record.messages, report);
    run_record_free(&record);
    dispatcher->failed[ended.run] = true;
    dispatcher->failed_count++;
}

static void accept_run(Dispatcher *dispatcher, EndedRun ended) {
    if (ended.status != STATUS_OK) {
        note_failure(dispatcher, ended);
    } else if (dispatcher->status == STATUS_OK) {
        dispatcher->status =
            journal_add(dispatcher->journal, ended.run, ended.image, dispatcher->setup->report);
    }
    free(ended.image.bytes);
}

static void answer(Dispatcher *dispatcher, int rank) {
    uint64_t header[HEADER_WORDS];
    team_receive(dispatcher->setup->cluster.team, rank, header, sizeof header);
    if (header[HEADER_KIND] == MESSAGE_REQUEST) {
        const uint64_t run = next_run(dispatcher);
        team_send(dispatcher->setup->cluster.team, rank, &run, sizeof run);
    } else if (header[HEADER_KIND] == MESSAGE_INQUIRY) {
        const uint64_t stops = is_stopping(dispatcher);
        team_send(dispatcher->setup->cluster.team, rank, &stops, sizeof stops);
    } else if (header[HEADER_KIND] == MESSAGE_DONE) {
        dispatcher->other_ranks--;
    } else {
        const Bytes image = {malloc(header[HEADER_BYTES] + 1), header[HEADER_BYTES]};
        if (!image.bytes) { // the sender cannot be told to wait, and MPI ends it with this process
            exit(report_out_of_memory(dispatcher->setup->report));
        }
        team_receive(dispatcher->setup->cluster.team, rank, image.bytes, image.size);
        accept_run(dispatcher,
                   (EndedRun){header[HEADER_RUN], (Status)header[HEADER_STATUS], image});
    }
}

static void show_progress(Dispatcher *dispatcher) {
    const size_t count = dispatcher->setup->scenario->sweep.values.count;
    const size_t ended = dispatcher->journal->finished + dispatcher->failed_count;
    snprintf(dispatcher->activity, sizeof dispatcher->activity, "%zu of %zu runs done", ended,
             count);
    const SweepSetup *setup = dispatcher->setup;
    const double share =
        ((double)ended + UNSAVED_SHARE * workers_progress(dispatcher->pool)) / (double)count;
    setup->hooks.progress(setup->hooks.context, share);
    if (setup->watch) {
        setup->watch(setup->watcher,
                     (SweepProgress){dispatcher->journal, dispatcher->failed_count, share, false});
    }
}

// Gives the leader's own workers their runs. False once they have none and will get none.
static bool serve_own_workers(Dispatcher *dispatcher) {
    for (size_t run;
         workers_have_room(dispatcher->pool) && (run = next_run(dispatcher)) != NO_RUN;) {
        workers_add_run(dispatcher->pool, run);
    }
    const bool is_busy = !workers_are_idle(dispatcher->pool);
    EndedRun ended;
    const bool may_rest = clock_seconds() > dispatcher->last_message_time + ALERT_SECONDS;
    const bool has_come = workers_collect(dispatcher->pool, may_rest, &ended);
    if (has_come) {
        accept_run(dispatcher, ended);
    }
    show_progress(dispatcher);
    return has_come || (is_busy && !is_stopping(dispatcher));
}

Status dispatch_lead(const SweepSetup *setup, SweepWork work, Journal *journal, bool *failed) {
    const uint64_t words[WORK_WORDS] = {work.runs, work.largest, work.shares_geometry,
                                        work.fingerprint, setup->watch != NULL};
    for (int rank = LEADER + 1; rank < setup->cluster.ranks.size; rank++) {
        team_send(setup->cluster.team, rank, words, sizeof words);
    }
    if (work.runs == 0) {
        return STATUS_OK;
    }
    Dispatcher dispatcher = {.setup = setup,
                             .journal = journal,
                             .failures.sweep = &setup->scenario->sweep,
                             .other_ranks = setup->cluster.ranks.size - 1};
    dispatcher.failed = failed;
    dispatcher.status = workers_open(setup, work, &dispatcher.pool);
    const bool has_workers = dispatcher.status == STATUS_OK;
    setup->hooks.begin(setup->hooks.context, dispatcher.activity);
    while ((has_workers && serve_own_workers(&dispatcher)) || dispatcher.other_ranks > 0) {
        for (int rank; cluster_poll(&rank);) {
            answer(&dispatcher, rank);
            dispatcher.last_message_time = clock_seconds();
        }
    }
    setup->hooks.end(setup->hooks.context);
    workers_close(dispatcher.pool);
    message_filter_free(&dispatcher.failures);
    return dispatcher.status;
}

static void send_header(const SweepSetup *setup, uint64_t kind, EndedRun ended) {
    const uint64_t header[HEADER_WORDS] = {kind, ended.run, ended.status, ended.image.size};
    team_send(setup->cluster.team, LEADER, header, sizeof header);
}

// `due` is when to ask next, on clock_seconds.
static bool leader_stops(const SweepSetup *setup, double *due) {
    uint64_t stops = false;
    if (clock_seconds() >= *due) {
        send_header(setup, MESSAGE_INQUIRY, (EndedRun){0});
        team_receive(setup->cluster.team, LEADER, &stops, sizeof stops);
        *due = clock_seconds() + INQUIRY_SECONDS;
    }
    return stops;
}

static void serve(const SweepSetup *setup, WorkerPool *pool, bool is_watched) {
    bool may_get_more = true;
    double inquiry_due = is_watched ? 0 : INFINITY;
    while ((may_get_more || !workers_are_idle(pool)) && !job_is_interrupted(&setup->hooks) &&
           !leader_stops(setup, &inquiry_due)) {
        EndedRun ended = {0};
        if (may_get_more && workers_have_room(pool)) {
            uint64_t run = NO_RUN;
            send_header(setup, MESSAGE_REQUEST, ended);
            team_receive(setup->cluster.team, LEADER, &run, sizeof run);
            may_get_more = run != NO_RUN;
            if (may_get_more) {
                workers_add_run(pool, run);
            }
        } else if (workers_collect(pool, true, &ended)) {
            send_header(setup, MESSAGE_RECORD, ended);
            team_send(setup->cluster.team, LEADER, ended.image.bytes, ended.image.size);
            free(ended.image.bytes);
        }
    }
}

static Status open_workers(const SweepSetup *setup, SweepWork work, WorkerPool **pool) {
    if (scenario_sweep_fingerprint(setup->scenario) != work.fingerprint) {
        return report_error(setup->report, (Origin){.file = setup->scenario->path},
                            "rank %d read another scenario, table or image than rank 0, and so "
                            "makes no runs; give all machines the same files",
                            setup->cluster.ranks.rank);
    }
    return workers_open(setup, work, pool);
}

Status dispatch_follow(const SweepSetup *setup) {
    uint64_t words[WORK_WORDS];
    team_receive(setup->cluster.team, LEADER, words, sizeof words);
    const SweepWork work = {words[WORK_RUNS], words[WORK_LARGEST], words[WORK_SHARES_GEOMETRY],
                            words[WORK_FINGERPRINT]};
    setup->hooks.set_up(setup->hooks.context, false);
    if (work.runs == 0) {
        return STATUS_OK;
    }
    WorkerPool *pool = NULL;
    const Status status = open_workers(setup, work, &pool);
    setup->hooks.end(setup->hooks.context); // of the set-up
    if (status == STATUS_OK) {
        serve(setup, pool, words[WORK_IS_WATCHED]);
    }
    send_header(setup, MESSAGE_DONE, (EndedRun){0});
    workers_close(pool);
    return status;
}
