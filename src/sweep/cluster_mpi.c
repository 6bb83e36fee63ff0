#include <mpi.h>
#include <sched.h>
#include <string.h>

#include "sweep/cluster.h"

// MPI counts in int.
enum { TAG = 0, LARGEST_PIECE = 1 << 30 };

static int count_core_sharers(MPI_Comm machine, int count) {
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own) != 0) { // more cores than the set holds
        memset(&own, 0xFF, sizeof own);
    }
    int sharers = 0;
    for (int rank = 0; rank < count; rank++) {
        cpu_set_t other = own;
        MPI_Bcast(&other, sizeof other, MPI_BYTE, rank, machine);
        CPU_AND(&other, &other, &own);
        sharers += CPU_COUNT(&other) > 0;
    }
    return sharers;
}

Ranks cluster_join(void) {
    int granted = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
    Ranks ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks.local_rank);
    MPI_Comm_size(machine, &ranks.local_size);
    ranks.core_sharers = count_core_sharers(machine, ranks.local_size);
    MPI_Comm_free(&machine);
    return ranks;
}

void cluster_leave(void) {
    MPI_Finalize();
}

static int piece_of(size_t size) {
    return size < LARGEST_PIECE ? (int)size : LARGEST_PIECE;
}

void cluster_send(int rank, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += LARGEST_PIECE) {
        MPI_Send((const char *)bytes + done, piece_of(size - done), MPI_BYTE, rank, TAG,
                 MPI_COMM_WORLD);
    }
}

void cluster_receive(int rank, void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += LARGEST_PIECE) {
        MPI_Recv((char *)bytes + done, piece_of(size - done), MPI_BYTE, rank, TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    }
}

bool cluster_poll(int *rank) {
    int has_come = 0;
    MPI_Status status = {0};
    MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &has_come, &status);
    *rank = status.MPI_SOURCE;
    return has_come;
}
