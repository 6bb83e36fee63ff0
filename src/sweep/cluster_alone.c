// A cluster of one process, which has nobody to talk to.
#include <stdlib.h>

#include "sweep/cluster.h"

Ranks cluster_join(void) {
    return (Ranks){.size = 1, .local_size = 1, .core_sharers = 1};
}

void cluster_leave(void) {
}

void cluster_send(int rank, const void *bytes, size_t size) {
    (void)rank, (void)bytes, (void)size;
    abort();
}

void cluster_receive(int rank, void *bytes, size_t size) {
    cluster_send(rank, bytes, size);
}

bool cluster_poll(int *rank) {
    *rank = LEADER;
    return false;
}
