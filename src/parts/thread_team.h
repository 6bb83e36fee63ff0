// A team of threads. A receiver copies straight from the sender's memory.
#pragma once

#include "core/team.h"

typedef struct ThreadTeam ThreadTeam;

// Starts `work` on a new thread for each member but the leader. NULL if that fails.
ThreadTeam *thread_team_start(int size, void (*work)(Team *team, void *context), void *context);
Team *thread_team_leader(ThreadTeam *team);
// Waits for the threads to end.
void thread_team_free(ThreadTeam *team);
