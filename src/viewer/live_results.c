#include "viewer/live_results.h"

void shared_results_assign(SharedResults **holder, SharedResults *results) {
    SharedResults *old = *holder;
    *holder = results;
    if (results) {
        atomic_fetch_add(&results->holders, 1);
    }
    if (old && atomic_fetch_sub(&old->holders, 1) == 1) {
        results_free(&old->results);
        free(old);
    }
}

bool live_results_add(LiveResults *live, LivePlot plot) {
    SharedResults *shared = plot.shared;
    plot.shared = NULL;
    if (!LIST_PUSH(&live->plots, plot)) {
        return false;
    }
    shared_results_assign(&live->plots.items[live->plots.count - 1].shared, shared);
    return true;
}

void live_results_free(LiveResults *live) {
    for (size_t k = 0; k < live->plots.count; k++) {
        shared_results_assign(&live->plots.items[k].shared, NULL);
    }
    LIST_FREE(&live->plots);
    scene_assign(&live->scene, NULL);
}
