// A cluster of one process, which has nobody to talk to.
#include "parts/cluster.h"

const bool CLUSTER_HAS_MPI = false;

Cluster cluster_join(void) {
    return (Cluster){{.size = 1, .local_size = 1, .core_sharers = 1}, NULL};
}

void cluster_leave(void) {
}

bool cluster_poll(int *rank) {
    *rank = LEADER;
    return false;
}
