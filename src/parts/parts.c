// Sets the parts up, and steps them.
#include "parts/internal.h"

Status parts_seat(Parts *parts, SeatWish wish, const Seat **seats, Report *report) {
    const int count = parts_count(parts);
    Seat *found = pool_allocate(&parts->pool, (size_t)count, sizeof *found);
    Calls calls = {.pool.failed = !found};
    wish.shares_process = parts->threads != NULL;
    for (int rank = 0; rank < count; rank++) {
        calls_add(&calls, rank, (Request){REQUEST_SEAT, .wish = wish}, (Bundle){0});
    }
    const Status status = calls_make(parts, &calls, report);
    for (int rank = 0; found && rank < count && status == STATUS_OK; rank++) {
        found[rank] = *(const Seat *)calls.list.items[rank].reply.bytes;
    }
    calls_free(&calls);
    *seats = parts->seats = found;
    return status;
}

Status parts_paint(Parts *parts, Bundle *bundles, Pool *pool, Report *report) {
    Calls calls = {.pool = *pool};
    for (int rank = 0; rank < parts_count(parts); rank++) {
        calls_add(&calls, rank, (Request){.kind = REQUEST_PAINT}, bundles[rank]);
    }
    const Status status = calls_make(parts, &calls, report);
    for (size_t rank = 0; rank < calls.list.count; rank++) {
        bundles[rank] = calls.list.items[rank].reply;
    }
    LIST_FREE(&calls.list);
    *pool = calls.pool;
    return status;
}

static void take_progress(Parts *parts, int rank, const Batch *batch,
                          const PartProgress *progress) {
    const PartMap *map = &parts->maps[rank];
    const Real *traces = progress->traces;
    for (int64_t step = 0; step < batch->steps; step++) {
        for (size_t k = 0; k < map->probes.count; k++) {
            batch->traces[(size_t)step * parts->whole->probe_site_count + map->probes.items[k]] =
                *traces++;
        }
    }
    if (batch->energy) {
        energy_sum_merge(batch->energy, &progress->energy);
    }
}

static Status advance(Backend *backend, const Batch *batch, Report *report) {
    Parts *parts = (Parts *)backend;
    const Split *split = &parts->split;
    const Box counted = box_solid(&split->lattice, batch->energy_box);
    Calls calls = {0};
    for (int rank = 0; rank < split->count; rank++) {
        Request request = {REQUEST_ADVANCE, .batch = *batch, .halo_steps = parts->halo_steps};
        const Box stored = split_stored(split, rank),
                  own = box_overlap(&counted, &split->owned[rank]);
        request.batch.energy_box = box_moved(own, -1, stored.from);
        request.batch.energy = box_is_empty(&own) ? NULL : batch->energy;
        calls_add(&calls, rank, request, (Bundle){0});
    }
    const Status status = calls_make(parts, &calls, report);
    if (batch->energy) {
        *batch->energy = (EnergySum){0};
    }
    for (int rank = 0; rank < split->count && status == STATUS_OK; rank++) {
        take_progress(parts, rank, batch, calls.list.items[rank].reply.bytes);
    }
    calls_free(&calls);
    return status;
}

static Status advance_together(Backend *const *backends, const Batch *batches, size_t count,
                               Report *report) {
    for (size_t k = 0; k < count; k++) {
        TRY(advance(backends[k], &batches[k], report));
    }
    return STATUS_OK;
}

static Status average(Backend *backend, Phase phase, Real weight, Report *report) {
    Parts *parts = (Parts *)backend;
    Calls calls = {0};
    for (int rank = 0; rank < parts->split.count; rank++) {
        calls_add(&calls, rank, (Request){REQUEST_AVERAGE, .phase = phase, .weight = weight},
                  (Bundle){0});
    }
    const Status status = calls_make(parts, &calls, report);
    calls_free(&calls);
    return status;
}

static void destroy(Backend *backend) {
    parts_free((Parts *)backend);
}

static const BackendCalls PARTS_BACKEND = {.advance = advance,
                                           .advance_together = advance_together,
                                           .read_sums = parts_read_sums,
                                           .write_sums = parts_write_sums,
                                           .project_sums = parts_project_sums,
                                           .pack = parts_pack,
                                           .unpack = parts_unpack,
                                           .average = average,
                                           .render = parts_render,
                                           .excerpt = parts_excerpt,
                                           .reduce_voxels = parts_reduce_voxels,
                                           .cast_rays = parts_cast_rays,
                                           .destroy = destroy};

static void add_load(Parts *parts, const PartsPlan *plan, int rank, Calls *calls) {
    const Split *split = &parts->split;
    Pool scratch = {0};
    PartPlace *places = pool_allocate(&scratch, (size_t)split->count, sizeof *places);
    for (int peer = 0; places && peer < split->count; peer++) {
        places[peer] = (PartPlace){parts->seats[peer].machine, parts->seats[peer].device};
    }
    PartSetup setup = {*split,
                       part_problem(parts->whole, split, rank, &parts->maps[rank], &scratch),
                       plan->options,
                       plan->on_gpu,
                       plan->may_take_plain,
                       parts->threads != NULL,
                       places};
    setup.options.device = plan->on_gpu ? parts->seats[rank].device : 0;
    setup.options.threads = parts->seats[rank].threads;
    setup.options.depth =
        setup.options.depth > 0 || plan->on_gpu ? setup.options.depth : split->steps;
    calls->pool.failed |= scratch.failed;
    if (!scratch.failed) {
        calls_add(calls, rank, (Request){.kind = REQUEST_LOAD},
                  bundle_pack(&setup, sizeof setup, part_setup_arrays, &calls->pool));
    }
    pool_free(&scratch);
}

// The parts exchange after whole passes of the one whose tuned passes are the shortest.
static void take_ready(Parts *parts, const Calls *calls, PartsPlan *plan) {
    int depth = parts->split.steps;
    bool is_tuned = false;
    for (int rank = 0; rank < parts->split.count; rank++) {
        const PartReady *ready = calls->list.items[rank].reply.bytes;
        is_tuned |= ready->steps_per_pass > 1;
        depth = ready->steps_per_pass > 1 ? (int)index_min(depth, ready->steps_per_pass) : depth;
        plan->options.kernels =
            ready->kernels == KERNELS_PLAIN ? KERNELS_PLAIN : plan->options.kernels;

        parts->maps[rank].halo_bytes = ready->halo_bytes;
        parts->base.bytes += ready->bytes;
    }
    parts->halo_steps = parts->split.steps / depth * depth;
    parts->base.steps_per_pass = is_tuned ? depth : 1;
    parts->base.calls = &PARTS_BACKEND;
}

Status parts_load(Parts *parts, const Problem *whole, PartsPlan *plan, Backend **backend,
                  Report *report) {
    plan->split.halo = plan->split.steps + (whole->coupling.site_count > 0);
    Box *owned = pool_allocate(&parts->pool, (size_t)plan->split.count, sizeof *owned);
    for (int rank = 0; owned && rank < plan->split.count; rank++) {
        owned[rank] = bloch_box(&whole->bloch, plan->split.owned[rank]);
    }
    parts->whole = whole;
    parts->split = plan->split;
    parts->split.lattice = whole->lattice;
    parts->split.owned = owned;
    parts->maps = pool_allocate(&parts->pool, (size_t)plan->split.count, sizeof(PartMap));
    Calls calls = {.pool.failed = !parts->maps || !owned};
    for (int rank = 0; rank < plan->split.count && !calls.pool.failed; rank++) {
        add_load(parts, plan, rank, &calls);
    }
    const Status status = calls_make(parts, &calls, report);
    if (status == STATUS_OK) {
        take_ready(parts, &calls, plan);
        *backend = &parts->base;
    }
    calls_free(&calls);
    return status;
}

size_t parts_halo_bytes(const Backend *backend, int rank) {
    return ((const Parts *)backend)->maps[rank].halo_bytes;
}
