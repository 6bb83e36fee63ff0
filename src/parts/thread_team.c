#include "parts/thread_team.h"

#include <pthread.h>

#include "core/c_locale.h"

typedef struct {
    Team base;
    ThreadTeam *shared;
    pthread_t thread;
    pthread_cond_t changed;
    const Transfer **offers; // by sender: what it has for this member, or NULL
    size_t untaken, copying; // of its own offers
} Member;

struct ThreadTeam {
    pthread_mutex_t lock; // over all that follows
    Member *members;
    int size, started;
    bool failed;
    Report failure;
    void (*work)(Team *team, void *context);
    void *context;
    Pool pool;
};

static void fail(Team *team, const Report *report) {
    ThreadTeam *shared = ((Member *)team)->shared;
    pthread_mutex_lock(&shared->lock);
    if (!shared->failed) {
        report_copy(report, &shared->failure);
    }
    shared->failed = true;
    for (int rank = 0; rank < shared->size; rank++) {
        pthread_cond_signal(&shared->members[rank].changed);
    }
    pthread_mutex_unlock(&shared->lock);
}

static Status check(Team *team, Report *report) {
    ThreadTeam *shared = ((Member *)team)->shared;
    pthread_mutex_lock(&shared->lock);
    const bool failed = shared->failed;
    report_copy(&shared->failure, report);
    pthread_mutex_unlock(&shared->lock);
    return failed ? STATUS_FAILED : STATUS_OK;
}

// The lock is held before and after.
static void take(Member *self, const Transfer *wanted) {
    ThreadTeam *shared = self->shared;
    while (!self->offers[wanted->peer] && !shared->failed) {
        pthread_cond_wait(&self->changed, &shared->lock);
    }
    if (shared->failed) {
        return;
    }
    Member *sender = &shared->members[wanted->peer];
    const Transfer *offer = self->offers[wanted->peer];
    if (offer->size != wanted->size) {
        abort(); // the two sides would disagree about every later byte
    }
    self->offers[wanted->peer] = NULL;
    sender->copying++;
    pthread_mutex_unlock(&shared->lock);
    memcpy(wanted->bytes, offer->bytes, wanted->size);
    pthread_mutex_lock(&shared->lock);
    sender->copying--;
    sender->untaken--;
    pthread_cond_signal(&sender->changed);
}

static bool exchange(Team *team, const Exchange *wanted) {
    Member *self = (Member *)team;
    ThreadTeam *shared = self->shared;
    pthread_mutex_lock(&shared->lock);
    self->untaken = wanted->sent_count;
    for (size_t k = 0; k < wanted->sent_count; k++) {
        Member *receiver = &shared->members[wanted->sent[k].peer];
        receiver->offers[team->rank] = &wanted->sent[k];
        pthread_cond_signal(&receiver->changed);
    }
    for (size_t k = 0; k < wanted->received_count; k++) {
        take(self, &wanted->received[k]);
    }
    while (self->copying > 0 || (self->untaken > 0 && !shared->failed)) {
        pthread_cond_wait(&self->changed, &shared->lock);
    }
    const bool failed = shared->failed;
    pthread_mutex_unlock(&shared->lock);
    return !failed;
}

static void *run_member(void *member) {
    Member *self = member;
    locale_t hosts = locale_enter();
    self->shared->work(&self->base, self->shared->context);
    locale_leave(hosts, STATUS_OK);
    return NULL;
}

ThreadTeam *thread_team_start(int size, void (*work)(Team *team, void *context), void *context) {
    ThreadTeam *team = malloc(sizeof *team);
    if (!team) {
        return NULL;
    }
    *team = (ThreadTeam){PTHREAD_MUTEX_INITIALIZER, .started = 1, .work = work, context};
    team->members = pool_allocate(&team->pool, (size_t)size, sizeof(Member));
    if (!team->members) {
        thread_team_free(team);
        return NULL;
    }
    for (; team->size < size; team->size++) {
        team->members[team->size] =
            (Member){{team->size, size, false, exchange, fail, check},
                     team,
                     .changed = PTHREAD_COND_INITIALIZER,
                     pool_allocate(&team->pool, (size_t)size, sizeof(Transfer *))};
    }
    while (!team->pool.failed && team->started < size &&
           pthread_create(&team->members[team->started].thread, NULL, run_member,
                          &team->members[team->started]) == 0) {
        team->started++;
    }
    if (team->started == size && !team->pool.failed) {
        return team;
    }
    fail(thread_team_leader(team), &(Report){0});
    thread_team_free(team);
    return NULL;
}

Team *thread_team_leader(ThreadTeam *team) {
    return &team->members[LEADER].base;
}

void thread_team_free(ThreadTeam *team) {
    for (int rank = LEADER + 1; team->members && rank < team->started; rank++) {
        pthread_join(team->members[rank].thread, NULL);
    }
    report_free(&team->failure);
    pool_free(&team->pool);
    free(team);
}
