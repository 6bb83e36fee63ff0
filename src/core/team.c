#include "core/team.h"

#include <limits.h>

bool team_send(Team *team, int peer, const void *bytes, size_t size) {
    const Transfer transfer = {peer, (void *)bytes, size};
    return team->exchange(team, &(Exchange){.sent = &transfer, .sent_count = size > 0});
}

bool team_receive(Team *team, int peer, void *bytes, size_t size) {
    const Transfer transfer = {peer, bytes, size};
    const bool received =
        team->exchange(team, &(Exchange){.received = &transfer, .received_count = size > 0});
    if (!received && size > 0) {
        memset(bytes, 0, size);
    }
    return received;
}

// Along a binomial tree: a rank's parent lacks its lowest bit.
bool team_broadcast(Team *team, void *bytes, size_t size) {
    const int rank = team->rank, lowest_bit = rank & -rank;
    if (rank != LEADER && !team_receive(team, rank - lowest_bit, bytes, size)) {
        return false;
    }
    Transfer children[CHAR_BIT * sizeof rank];
    size_t count = 0;
    for (int bit = 1; bit != lowest_bit && rank + bit < team->size && size > 0; bit *= 2) {
        children[count++] = (Transfer){rank + bit, bytes, size};
    }
    return team->exchange(team, &(Exchange){.sent = children, .sent_count = count});
}

bool team_succeeds(Team *team, Status status, Report *report) {
    if (status != STATUS_OK) {
        team->fail(team, report);
    }
    report_free(report);
    return status == STATUS_OK;
}

bool team_has_memory(Team *team, bool has) {
    Report report = {0};
    return has || team_succeeds(team, report_out_of_memory(&report), &report);
}

bool team_send_array(Team *team, int peer, const void *items, size_t count, size_t size) {
    return team_send(team, peer, &count, sizeof count) &&
           team_send(team, peer, items, count * size);
}

void *team_receive_array(Team *team, int peer, size_t *count, size_t size, Pool *pool) {
    team_receive(team, peer, count, sizeof *count);
    void *items = pool_allocate(pool, *count, size);
    if (team_has_memory(team, items) && team_receive(team, peer, items, *count * size)) {
        return items;
    }
    *count = 0;
    return NULL;
}

void *team_gather(Team *team, const void *items, size_t *count, size_t size, Pool *pool) {
    const size_t own = *count;
    *count = 0;
    if (team->rank != LEADER) {
        team_send_array(team, LEADER, items, own, size);
        return NULL;
    }
    size_t *ends = pool_allocate(pool, (size_t)team->size, sizeof *ends);
    if (!team_has_memory(team, ends)) {
        return NULL;
    }
    ends[LEADER] = own;
    for (int peer = LEADER + 1; peer < team->size; peer++) {
        team_receive(team, peer, &ends[peer], sizeof *ends);
        ends[peer] += ends[peer - 1];
    }
    char *all = pool_allocate(pool, ends[team->size - 1], size);
    bool received = team_has_memory(team, all);
    if (all && own > 0) {
        memcpy(all, items, own * size);
    }
    for (int peer = LEADER + 1; peer < team->size && received; peer++) {
        received = team_receive(team, peer, all + ends[peer - 1] * size,
                                (ends[peer] - ends[peer - 1]) * size);
    }
    *count = received ? ends[team->size - 1] : 0;
    return all;
}
