#include <math.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

#if __has_include(<mpi-ext.h>) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include "core/clock.h"
#include "parts/cluster.h"

// MPI counts in int.
enum { TAG = 0, LARGEST_PIECE = 1 << 30 };

// MPI's own waits would keep a core busy while the leader analyses, or while the window is paused.
// So after a while, a wait for short messages sleeps for a share of its length so far. A long
// message moves in pieces, and only while both sides are awake.
enum { SHORT_MESSAGE = 1 << 10 };
static const double ALERT_SECONDS = 0.005, SLEEPING_SHARE = 1.0 / 64, LONGEST_SLEEP = 0.001;

const bool CLUSTER_HAS_MPI = true;

typedef LIST(MPI_Request) Requests;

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

static void fail(Team *team, const Report *report) {
    char machine[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    MPI_Get_processor_name(machine, &length);
    for (size_t k = 0; k < report->messages.count; k++) {
        fprintf(stderr, "%s\n", report->messages.items[k].text);
    }
    fprintf(stderr,
            "fdtd: error: rank %d, on %s, cannot go on, so the job ends; any checkpoint is kept\n",
            team->rank, machine);
    MPI_Abort(MPI_COMM_WORLD, STATUS_FAILED);
}

static Status check(Team *team, Report *report) {
    (void)team, (void)report;
    return STATUS_OK;
}

static void post(Team *team, Transfer transfer, bool sends, Requests *requests) {
    for (size_t done = 0; done < transfer.size; done += LARGEST_PIECE) {
        const int size =
            transfer.size - done < LARGEST_PIECE ? (int)(transfer.size - done) : LARGEST_PIECE;
        char *bytes = (char *)transfer.bytes + done;
        if (!team_has_memory(team, LIST_PUSH(requests, MPI_REQUEST_NULL))) {
            return;
        }
        MPI_Request *request = &requests->items[requests->count - 1];
        if (sends) {
            MPI_Isend(bytes, size, MPI_BYTE, transfer.peer, TAG, MPI_COMM_WORLD, request);
        } else {
            MPI_Irecv(bytes, size, MPI_BYTE, transfer.peer, TAG, MPI_COMM_WORLD, request);
        }
    }
}

static void wait_for(MPI_Request *request, bool may_sleep) {
    const double start = clock_seconds();
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        const double waited = clock_seconds() - start;
        if (!may_sleep || waited < ALERT_SECONDS) {
            sched_yield();
        } else {
            const double seconds = fmin(SLEEPING_SHARE * waited, LONGEST_SLEEP);
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
        }
    }
}

static bool exchange(Team *team, const Exchange *wanted) {
    Requests requests = {0};
    bool are_short = true;
    for (size_t k = 0; k < wanted->received_count; k++) {
        post(team, wanted->received[k], false, &requests);
        are_short &= wanted->received[k].size <= SHORT_MESSAGE;
    }
    for (size_t k = 0; k < wanted->sent_count; k++) {
        post(team, wanted->sent[k], true, &requests);
        are_short &= wanted->sent[k].size <= SHORT_MESSAGE;
    }
    for (size_t k = 0; k < requests.count; k++) {
        wait_for(&requests.items[k], are_short);
    }
    LIST_FREE(&requests);
    return true;
}

// Open MPI has the call if it was built with CUDA, and MPICH from version 4 on.
static bool is_cuda_aware(void) {
#if (defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
}

Cluster cluster_join(void) {
    static Team team = {.exchange = exchange, .fail = fail, .check = check};
    int granted = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    team.takes_device_memory = is_cuda_aware();
    Ranks ranks = {team.rank, team.size, .machine = team.rank};
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks.local_rank);
    MPI_Comm_size(machine, &ranks.local_size);
    MPI_Bcast(&ranks.machine, 1, MPI_INT, 0, machine);
    ranks.core_sharers = count_core_sharers(machine, ranks.local_size);
    MPI_Comm_free(&machine);
    return (Cluster){ranks, team.size > 1 ? &team : NULL};
}

void cluster_leave(void) {
    MPI_Finalize();
}

bool cluster_poll(int *rank) {
    int has_come = 0;
    MPI_Status status = {0};
    MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &has_come, &status);
    *rank = status.MPI_SOURCE;
    return has_come;
}
