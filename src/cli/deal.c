#include "cli/deal.h"

#include <stdio.h>

#include "cli/signals.h"
#include "core/clock.h"
#include "scenario/fingerprint.h"

static const size_t NO_RUN = SIZE_MAX;
// Of a run that has stopped, but is not in the journal yet.
static const double UNSAVED_SHARE = 0.99;
// Letters come in bursts, so the leader does not rest for this long after one.
static const double ALERT_SECONDS = 0.001;

// What a follower says. A request is answered with a run or NO_RUN; a delivery's bytes follow it.
typedef struct {
    enum { LETTER_REQUEST, LETTER_DELIVERY, LETTER_FAREWELL } kind;
    Delivery delivery;
} Letter;

typedef struct {
    const Venue *venue;
    Journal *journal;
    bool *failed;
    Crew *crew;
    MessageFilter failures;
    Status status;
    size_t next, failed_count;
    int followers; // that have not left
    double last_letter_time;
    char activity[64];
} Dealer;

static bool is_called_off(const Dealer *dealer) {
    return dealer->status != STATUS_OK || signals_interrupted();
}

static size_t next_run(Dealer *dealer) {
    const size_t count = dealer->venue->scenario->sweep.values.count;
    while (dealer->next < count && journal_has(dealer->journal, dealer->next)) {
        dealer->next++;
    }
    return dealer->next < count && !is_called_off(dealer) ? dealer->next++ : NO_RUN;
}

static void note_failure(Dealer *dealer, Delivery delivery) {
    Report *report = &dealer->venue->console->report;
    RunRecord record = {0};
    run_record_decode(delivery.parcel, dealer->venue->scenario, (RecordPart){.result = ALL_RESULTS},
                      &record, &record.messages);
    message_filter_pass(&dealer->failures, delivery.run, &record.messages, report);
    run_record_free(&record);
    dealer->failed[delivery.run] = true;
    dealer->failed_count++;
}

static void take_in(Dealer *dealer, Delivery delivery) {
    if (delivery.status != STATUS_OK) {
        note_failure(dealer, delivery);
    } else if (dealer->status == STATUS_OK) {
        dealer->status = journal_add(dealer->journal, delivery.run, delivery.parcel,
                                     &dealer->venue->console->report);
    }
    free(delivery.parcel.bytes);
}

static void answer(Dealer *dealer, int rank) {
    Letter letter;
    cluster_receive(rank, &letter, sizeof letter);
    if (letter.kind == LETTER_REQUEST) {
        const size_t run = next_run(dealer);
        cluster_send(rank, &run, sizeof run);
    } else if (letter.kind == LETTER_FAREWELL) {
        dealer->followers--;
    } else {
        Bytes *parcel = &letter.delivery.parcel;
        parcel->bytes = malloc(parcel->size + 1);
        if (!parcel->bytes) { // the sender cannot be put off, and MPI ends it with this process
            exit(report_out_of_memory(&dealer->venue->console->report));
        }
        cluster_receive(rank, parcel->bytes, parcel->size);
        take_in(dealer, letter.delivery);
    }
}

static void show_progress(Dealer *dealer) {
    const size_t count = dealer->venue->scenario->sweep.values.count;
    const size_t ended = dealer->journal->finished + dealer->failed_count;
    snprintf(dealer->activity, sizeof dealer->activity, "%zu of %zu runs done", ended, count);
    console_progress(dealer->venue->console,
                     ((double)ended + UNSAVED_SHARE * crew_progress(dealer->crew)) / (double)count);
}

// Gives the leader's own crew its runs. False once it has none and will get none.
static bool tend_crew(Dealer *dealer) {
    for (size_t run; crew_has_room(dealer->crew) && (run = next_run(dealer)) != NO_RUN;) {
        crew_give(dealer->crew, run);
    }
    const bool is_busy = !crew_is_idle(dealer->crew);
    Delivery delivery;
    const bool may_rest = clock_seconds() > dealer->last_letter_time + ALERT_SECONDS;
    const bool has_come = crew_collect(dealer->crew, may_rest, &delivery);
    if (has_come) {
        take_in(dealer, delivery);
    }
    show_progress(dealer);
    return has_come || (is_busy && !is_called_off(dealer));
}

Status deal_lead(const Venue *venue, Briefing briefing, Journal *journal, bool *failed) {
    Console *console = venue->console;
    for (int rank = LEADER + 1; rank < venue->cluster.size; rank++) {
        cluster_send(rank, &briefing, sizeof briefing);
    }
    if (briefing.runs == 0) {
        return STATUS_OK;
    }
    Dealer dealer = {.venue = venue,
                     .journal = journal,
                     .failures.sweep = &venue->scenario->sweep,
                     .followers = venue->cluster.size - 1};
    dealer.failed = failed;
    dealer.status = crew_open(venue, briefing, &dealer.crew);
    const bool has_crew = dealer.status == STATUS_OK;
    console_begin(console, dealer.activity);
    while ((has_crew && tend_crew(&dealer)) || dealer.followers > 0) {
        for (int rank; cluster_poll(&rank);) {
            answer(&dealer, rank);
            dealer.last_letter_time = clock_seconds();
        }
    }
    console_end(console);
    crew_close(dealer.crew);
    message_filter_free(&dealer.failures);
    return dealer.status;
}

static size_t request_run(void) {
    size_t run = NO_RUN;
    cluster_send(LEADER, &(Letter){.kind = LETTER_REQUEST}, sizeof(Letter));
    cluster_receive(LEADER, &run, sizeof run);
    return run;
}

static void serve(Crew *crew) {
    bool may_get_more = true;
    while ((may_get_more || !crew_is_idle(crew)) && !signals_interrupted()) {
        Letter letter = {.kind = LETTER_DELIVERY};
        if (may_get_more && crew_has_room(crew)) {
            const size_t run = request_run();
            may_get_more = run != NO_RUN;
            if (may_get_more) {
                crew_give(crew, run);
            }
        } else if (crew_collect(crew, true, &letter.delivery)) {
            cluster_send(LEADER, &letter, sizeof letter);
            cluster_send(LEADER, letter.delivery.parcel.bytes, letter.delivery.parcel.size);
            free(letter.delivery.parcel.bytes);
        }
    }
}

static Status join_in(const Venue *venue, Briefing briefing, Crew **crew) {
    if (scenario_sweep_fingerprint(venue->scenario) != briefing.fingerprint) {
        return report_error(&venue->console->report, (Origin){.file = venue->scenario->path},
                            "rank %d read another scenario, table or image than rank 0, and so "
                            "makes no runs; give all machines the same files",
                            venue->cluster.rank);
    }
    return crew_open(venue, briefing, crew);
}

Status deal_follow(const Venue *venue) {
    Briefing briefing;
    cluster_receive(LEADER, &briefing, sizeof briefing);
    signals_end_setup();
    if (briefing.runs == 0) {
        return STATUS_OK;
    }
    Crew *crew = NULL;
    const Status status = join_in(venue, briefing, &crew);
    console_flush(venue->console);
    if (status == STATUS_OK) {
        serve(crew);
    }
    cluster_send(LEADER, &(Letter){.kind = LETTER_FAREWELL}, sizeof(Letter));
    crew_close(crew);
    return status;
}
