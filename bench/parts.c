// A run in several parts on one GPU against the same in one, and from that a model of many GPUs.
#include <stdio.h>

#include "benchmarks.h"
#include "parts/balance.h"
#include "plan/bricks.h"
#include "sim/record.h"

// Assumed, in bytes a second each way for one GPU: two thirds of what NVLink 4 and one link of 400
// Gbit/s offer.
static const double NVLINK_BANDWIDTH = 300e9, NETWORK_BANDWIDTH = 33e9;
// Assumed too: the time for all the messages of one exchange to start.
static const double EXCHANGE_LATENCY = 100e-6;

typedef struct {
    double rate, whole_rate; // of the cells that are owned, in parts and in one
    double stored_rate;      // of those and the halos, with all packing and copying
    double halo_cell_bytes, most_sent_bytes;
    int64_t side;
} Measured;

static double stored_cells(const Split *split, int rank) {
    const Box stored = split_stored(split, rank);
    return (double)box_cell_count(&split->lattice, &stored);
}

static void count_traffic(const Running *running, Measured *measured) {
    const Split *split = &simulation_model(running->simulation)->split;
    double stored = 0, bytes = 0;
    for (int rank = 0; rank < split->count; rank++) {
        const double sent = (double)simulation_part(running->simulation, rank).halo_bytes;
        stored += stored_cells(split, rank);
        bytes += sent;
        measured->most_sent_bytes = fmax(measured->most_sent_bytes, sent);
    }
    const Box all = lattice_box(&split->lattice);
    const double owned = (double)box_cell_count(&split->lattice, &all);
    measured->stored_rate = measured->rate * stored / owned;
    measured->halo_cell_bytes = bytes / (stored - owned);
    measured->side = split->lattice.count[AXIS_X];
}

static Status measure(const Trial *trial, Running pair[2], Measured *measured, Report *report) {
    Trial whole = *trial;
    whole.options.parts = 1;
    uint32_t checksums[2];
    for (int k = 0; k < 2; k++) {
        TRY(trial_start(k == 0 ? trial : &whole, &pair[k], report));
        TRY(trial_checksum(&pair[k], COMPARED_STEPS, &checksums[k], report));
    }
    if (checksums[0] != checksums[1]) {
        return report_failure(report, "two runs of %s that must agree do not", trial->scene);
    }
    double rates[2];
    TRY(trial_pair_rates(pair, rates, report));
    *measured = (Measured){.rate = rates[0], .whole_rate = rates[1]};
    count_traffic(&pair[0], measured);
    const Split *split = &simulation_model(pair[0].simulation)->split;
    printf(
        "%8.3f Gcell/s in %d x %d x %d parts: %.0f%% of one (%.3f), halos of %d cells and %.1f MB",
        rates[0] / 1e9, split->shape[AXIS_X], split->shape[AXIS_Y], split->shape[AXIS_Z],
        100 * rates[0] / rates[1], rates[1] / 1e9, split->halo, measured->most_sent_bytes / 1e6);
    return STATUS_OK;
}

static Status measure_and_stop(const Trial *trial, Measured *measured, Report *report) {
    Running pair[2] = {0};
    const Status status = measure(trial, pair, measured, report);
    trial_stop(&pair[0]);
    trial_stop(&pair[1]);
    return status;
}

Status bench_parts(const Trial *trial, Report *report) {
    Measured measured = {0};
    return measure_and_stop(trial, &measured, report);
}

// The slowest part's pass and its halo, in a cube of which each GPU has `side` cells a side.
typedef struct {
    double ideal, pass,
        interior; // s: on one GPU alone, with a halo, and of that, beside the travel
    double bytes;
} PassModel;

// The rim is as thick as the bricks that the march cuts.
static double interior_share(const Split *split, int rank) {
    static const double RIM[] = {BRICK_WIDTH, PATCH_SIDE * MOST_MARCH_WARPS, MOST_BRICK_DEPTH};
    const Box stored = split_stored(split, rank), *owned = &split->owned[rank];
    double share = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int sides =
            (stored.from[axis] < owned->from[axis]) + (stored.to[axis] > owned->to[axis]);
        share *= fmax(1 - sides * RIM[axis] / (double)box_extent(&stored, axis), 0);
    }
    return share;
}

static PassModel model_pass(const Measured *measured, int gpus_a_side, int64_t side) {
    const int64_t cells = side * gpus_a_side;
    Pool pool = {0};
    const Split split = split_choose(&(Workload){.lattice.count = {cells, cells, cells}},
                                     gpus_a_side * gpus_a_side * gpus_a_side, true, &pool);
    PassModel model = {pow((double)side, 3) * split.steps / measured->whole_rate,
                       .interior = INFINITY};
    for (int rank = 0; rank < split.count; rank++) {
        const double stored = stored_cells(&split, rank);
        const double owned = (double)box_cell_count(&split.lattice, &split.owned[rank]);
        const double pass = stored * split.steps / measured->stored_rate;
        model.pass = fmax(model.pass, pass);
        model.interior = fmin(model.interior, pass * interior_share(&split, rank));
        model.bytes = fmax(model.bytes, (stored - owned) * measured->halo_cell_bytes);
    }
    pool_free(&pool);
    return model;
}

// In percent.
static double efficiency(PassModel model, double bandwidth, double staging_seconds) {
    const double travel = EXCHANGE_LATENCY + model.bytes / bandwidth + staging_seconds;
    return 100 * model.ideal / (model.pass + fmax(travel - model.interior, 0));
}

static void print_model(const Measured *measured, int64_t side) {
    const PassModel node = model_pass(measured, 2, side), cluster = model_pass(measured, 8, side);
    const double staging = gpu_staging_seconds((size_t)cluster.bytes);
    printf("\n%19sa model, not run, for %lld³ a GPU: %.0f%% on 8 GPUs; on 64 nodes of 8, %.0f%%, "
           "or %.0f%% "
           "through the host (a pass of %.1f ms, and %.0f MB that were staged in %.1f ms)",
           "", (long long)side, efficiency(node, NVLINK_BANDWIDTH, 0),
           efficiency(cluster, NETWORK_BANDWIDTH, 0),
           efficiency(cluster, NETWORK_BANDWIDTH, staging), 1e3 * cluster.pass, cluster.bytes / 1e6,
           1e3 * staging);
}

Status bench_parts_and_model(const Trial *trial, Report *report) {
    Measured measured = {0};
    TRY(measure_and_stop(trial, &measured, report));
    print_model(&measured, measured.side);
    print_model(&measured, 2 * measured.side);
    return STATUS_OK;
}
