// The threads or the MPI ranks that share one run, with one part each, and the bytes between them.
//
// Bytes from one member reach another in order. A failure of one is a failure of all: MPI ends the
// job, and among threads every later call returns at once, with zeros for what it should have got.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/pool.h"
#include "core/report.h"

enum { LEADER = 0 };

typedef struct {
    int peer;
    void *bytes;
    size_t size;
} Transfer;

// At most one transfer to each peer, and one from each. Both sides know its size.
typedef struct {
    const Transfer *sent, *received;
    size_t sent_count, received_count;
} Exchange;

typedef struct Team Team;

// One member's view. It is the first member of each transport's own struct.
struct Team {
    int rank, size;
    bool takes_device_memory; // in a Transfer
    // Returns when all has been sent and received. False after a failure.
    bool (*exchange)(Team *team, const Exchange *exchange);
    // The report holds the cause.
    void (*fail)(Team *team, const Report *report);
    // Copies the cause of any failure.
    Status (*check)(Team *team, Report *report);
};

// All of these are false after a failure.
bool team_send(Team *team, int peer, const void *bytes, size_t size);
bool team_receive(Team *team, int peer, void *bytes, size_t size);
// From the leader. All members call it.
bool team_broadcast(Team *team, void *bytes, size_t size);
// Makes a failure of it if memory has run out.
bool team_has_memory(Team *team, bool has);
// Makes a failure of any other status than STATUS_OK. It frees the report.
bool team_succeeds(Team *team, Status status, Report *report);

// For arrays whose length only the sender knows. The copy is the pool's, or NULL after a failure.
bool team_send_array(Team *team, int peer, const void *items, size_t count, size_t size);
void *team_receive_array(Team *team, int peer, size_t *count, size_t size, Pool *pool);
// All members call it. The leader gets all their items, by rank, and the others get none.
void *team_gather(Team *team, const void *items, size_t *count, size_t size, Pool *pool);
