#include "cli/ranks.h"

#include <limits.h>

#include "core/version.h"
#include "job/settings.h"

typedef struct {
    char build[64];
    bool sweeps;
} Greeting;

bool ranks_agree_on_sweep(Cluster cluster, bool sweeps) {
    const Greeting own = {"fdtd " FDTD_VERSION " in " PRECISION_NAME " precision", sweeps};
    Greeting leaders = own;
    if (cluster.team && team_broadcast(cluster.team, &leaders, sizeof leaders) &&
        strcmp(leaders.build, own.build) != 0) {
        Report report = {0};
        report_failure(&report,
                       "rank %d runs %s, and rank 0 runs %s; give all machines the same build",
                       cluster.ranks.rank, own.build, leaders.build);
        team_succeeds(cluster.team, STATUS_FAILED, &report);
    }
    return leaders.sweeps;
}

void ranks_share_run(Cluster cluster, const Scenario *scenario, SimulationOptions *options,
                     Report *report) {
    if (!cluster.team) {
        return;
    }
    options->cluster = cluster;
    options->scratch_folder = scenario->output.directory;
    if (options->parts > 0 && options->parts != cluster.ranks.size) {
        report_note(report, "each of the %d ranks steps one part, in place of '--parts %d'",
                    cluster.ranks.size, options->parts);
    }
    if (options->gpus.count > cluster.ranks.local_size) {
        report_note(report,
                    "each rank takes one GPU, so %d of those listed stay idle on this machine",
                    options->gpus.count - cluster.ranks.local_size);
    }
}

void ranks_warn_of_copies(Report *report) {
    static const char *const COUNTS[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}; // Open MPI, MPICH
    int copies = 1;
    for (size_t k = 0; k < COUNT_OF(COUNTS); k++) {
        const char *count = getenv(COUNTS[k]);
        copies = count ? setting_count(count, INT_MAX) : copies;
    }
    if (!CLUSTER_HAS_MPI && copies > 1) {
        report_warning(
            report, (Origin){0},
            "this build has no MPI, so each of the %d processes does all the work by itself; "
            "to share it, build with 'make MPI=1'",
            copies);
    }
}
