#include "parts/subdomain.h"

#include <omp.h>

#include "core/perspective.h"
#include "parts/crop.h"

void part_setup_arrays(BundleWalk *walk, const void *root) {
    const PartSetup *setup = root;
    const Problem *problem = &setup->problem;
    BUNDLE_ARRAY(walk, setup->split.owned, setup->split.count);
    BUNDLE_ARRAY(walk, setup->places, setup->split.count);
    for (int n = 0; n < AXES_3D * PHASE_COUNT; n++) {
        const CpmlAxis *cpml = &problem->cpml[n / PHASE_COUNT];
        const int64_t count = problem->lattice.count[n / PHASE_COUNT];
        BUNDLE_ARRAY(walk, cpml->decay[n % PHASE_COUNT], count);
        BUNDLE_ARRAY(walk, cpml->drive[n % PHASE_COUNT], count);
        BUNDLE_ARRAY(walk, cpml->scale[n % PHASE_COUNT], count);
        BUNDLE_ARRAY(walk, cpml->width[n % PHASE_COUNT], count);
    }
    BUNDLE_ARRAY(walk, problem->bloch.waves, problem->bloch.wave_count);
    BUNDLE_ARRAY(walk, problem->currents, problem->current_count);
    BUNDLE_ARRAY(walk, problem->terms, problem->term_count);
    BUNDLE_ARRAY(walk, problem->probe_sites, problem->probe_site_count);
    BUNDLE_ARRAY(walk, problem->dft_regions, problem->dft_region_count);
    BUNDLE_ARRAY(walk, problem->dft_indices, problem->dft_index_count);
}

void picture_request_arrays(BundleWalk *walk, const void *root) {
    const PictureRequest *request = root;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const BlockTable *table = &request->tables[axis];
        BUNDLE_ARRAY(walk, table->edges, table->count + 1);
        BUNDLE_ARRAY(walk, table->shares, box_extent(&request->region, axis));
        BUNDLE_ARRAY(walk, table->centres, table->count);
    }
}

void voxel_request_arrays(BundleWalk *walk, const void *root) {
    const VoxelRequest *request = root;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const VoxelAxis *own = &request->axes[axis];
        BUNDLE_ARRAY(walk, own->cells, own->count * own->taps);
        BUNDLE_ARRAY(walk, own->weights, own->count * own->taps);
    }
}

// One request, while it is answered.
typedef struct {
    Subdomain *part;
    const Request *request;
    void *input;
    Pool *pool;
    Bundle reply;
    Report report;
} Answer;

static Status make_room(Answer *answer, size_t count, size_t size) {
    answer->reply = (Bundle){pool_allocate(answer->pool, count, size), count * size};
    return answer->reply.bytes ? STATUS_OK : report_out_of_memory(&answer->report);
}

static Status take_seat(Answer *answer) {
    TRY(make_room(answer, 1, sizeof(Seat)));
    const Seat seat = seat_take(answer->part->ranks, &answer->request->wish);
    answer->part->threads = seat.threads;
    *(Seat *)answer->reply.bytes = seat;
    return STATUS_OK;
}

static Status paint(Answer *answer) {
    Subdomain *part = answer->part;
    answer->reply = part->painter(part->team, answer->input, &part->window, answer->pool);
    return answer->reply.bytes ? STATUS_OK : report_out_of_memory(&answer->report);
}

// What the tuned kernels take for faces and poles is only estimated, so they may not fit after all.
static Status create_backend(Subdomain *part, PartSetup *setup, Report *report) {
    const BackendCalls *calls = setup->on_gpu ? &cuda_backend : &cpu_backend;
    setup->options.halo = &part->halo;
    if (setup->may_take_plain) {
        Report attempt = {0};
        const Status status =
            calls->create(&part->problem, &setup->options, &part->backend, &attempt);
        report_free(&attempt);
        if (status == STATUS_OK) {
            return status;
        }
        setup->options.kernels = KERNELS_PLAIN;
    }
    return calls->create(&part->problem, &setup->options, &part->backend, report);
}

static void link_to_peers(Subdomain *part, const PartSetup *setup) {
    part->halo = split_halo(&setup->split, part->team, &part->pool);
    for (size_t n = 0; part->halo.links && n < part->halo.link_count; n++) {
        HaloLink *link = &part->halo.links[n];
        const PartPlace peer = setup->places[link->peer];
        link->device = peer.device;
        link->place = peer.machine != setup->places[part->team->rank].machine   ? PEER_ELSEWHERE
                      : setup->shares_process || link->peer == part->team->rank ? PEER_IN_PROCESS
                                                                                : PEER_ON_MACHINE;
    }
}

static Status load(Answer *answer) {
    Subdomain *part = answer->part;
    void *kept = pool_copy(&part->pool, answer->input, answer->request->input_size, 1);
    if (!kept) {
        return report_out_of_memory(&answer->report);
    }
    PartSetup *setup = bundle_unpack(kept, sizeof *setup, part_setup_arrays);
    const Box stored = split_stored(&setup->split, part->team->rank);
    const Crop crop = {&part->window.problem, box_moved(stored, -1, part->window.origin),
                       &setup->problem.bloch};
    part->problem = setup->problem;
    crop_coefficients(&crop, &part->pool, &part->problem);
    crop_poles(&crop, &part->pool, &part->problem);
    crop_coupling(&crop, &part->pool, &part->problem);
    pool_free(&part->window.pool);
    link_to_peers(part, setup);
    TRY(part->pool.failed ? report_out_of_memory(&answer->report)
                          : create_backend(part, setup, &answer->report));
    TRY(make_room(answer, 1, sizeof(PartReady)));
    *(PartReady *)answer->reply.bytes =
        (PartReady){part->backend->steps_per_pass, setup->options.kernels, part->backend->bytes,
                    part->halo.sent_bytes};
    return STATUS_OK;
}

// NULL stays NULL.
static const void *share_input(Answer *answer, const void *leaders, size_t size) {
    Team *team = answer->part->team;
    void *own =
        !leaders || team->rank == LEADER ? (void *)leaders : pool_allocate(answer->pool, size, 1);
    if (leaders && team_has_memory(team, own)) {
        team_broadcast(team, own, size);
    }
    return own;
}

static Status advance(Answer *answer) {
    Subdomain *part = answer->part;
    const Problem *problem = &part->problem;
    Batch batch = answer->request->batch;
    const size_t steps = (size_t)batch.steps;
    const size_t phases = (size_t)batch_dft_samples(&batch) * problem->frequency_count;
    batch.signals =
        share_input(answer, batch.signals, steps * problem->signal_count * sizeof(Real));
    batch.dft_phases = share_input(answer, batch.dft_phases, phases * sizeof(Phasor));
    TRY(part->team->check(part->team, &answer->report));
    TRY(make_room(answer, sizeof(PartProgress) + steps * problem->probe_site_count * sizeof(Real),
                  1));
    PartProgress *progress = answer->reply.bytes;
    batch.traces = progress->traces;
    batch.energy = batch.energy ? &progress->energy : NULL;
    part->halo.steps = answer->request->halo_steps;
    return part->backend->calls->advance(part->backend, &batch, &answer->report);
}

static Status call_backend(Answer *answer) {
    const Request *request = answer->request;
    const Lattice *lattice = &answer->part->problem.lattice;
    Backend *backend = answer->part->backend;
    const BackendCalls *calls = backend->calls;
    Report *report = &answer->report;
    switch (request->kind) {
    case REQUEST_PACK:
        TRY(make_room(answer, (size_t)box_cell_count(lattice, &request->cells.box), sizeof(Real)));
        return calls->pack(backend, &request->cells, answer->reply.bytes, report);
    case REQUEST_UNPACK:
        return calls->unpack(backend, &request->cells, answer->input, report);
    case REQUEST_READ_SUMS:
        TRY(make_room(answer, request->range.count, sizeof(Phasor)));
        return calls->read_sums(backend, request->range, answer->reply.bytes, report);
    case REQUEST_WRITE_SUMS:
        return calls->write_sums(backend, request->range, answer->input, report);
    case REQUEST_AVERAGE:
        return calls->average(backend, request->phase, request->weight, report);
    case REQUEST_EXCERPT:
        TRY(make_room(answer, (size_t)box_cell_count(lattice, &request->excerpt.box),
                      sizeof(Real)));
        return calls->excerpt(backend, &request->excerpt, answer->reply.bytes, report);
    case REQUEST_VOXELS: {
        const VoxelRequest *voxels =
            bundle_unpack(answer->input, sizeof *voxels, voxel_request_arrays);
        TRY(make_room(answer, (size_t)voxel_sample_count(voxels), sizeof(float)));
        return calls->reduce_voxels(backend, voxels, answer->reply.bytes, report);
    }
    default: {
        const PictureRequest *picture =
            bundle_unpack(answer->input, sizeof *picture, picture_request_arrays);
        TRY(make_room(answer, (size_t)picture->width * (size_t)picture->height, sizeof(float)));
        return calls->render(backend, picture, answer->reply.bytes, report);
    }
    }
}

static Status dispatch(Answer *answer) {
    switch (answer->request->kind) {
    case REQUEST_SEAT:
        return take_seat(answer);
    case REQUEST_PAINT:
        return paint(answer);
    case REQUEST_LOAD:
        return load(answer);
    case REQUEST_ADVANCE:
        return advance(answer);
    default:
        return call_backend(answer);
    }
}

Bundle subdomain_answer(Subdomain *part, const Request *request, void *input, Pool *pool) {
    const int callers_threads = omp_get_max_threads();
    omp_set_num_threads(part->threads > 0 ? part->threads : callers_threads);
    Answer answer = {part, request, input, .pool = pool};
    const bool answered = team_succeeds(part->team, dispatch(&answer), &answer.report);
    omp_set_num_threads(callers_threads);
    return answered ? answer.reply : (Bundle){0};
}

void subdomain_free(Subdomain *part) {
    if (part->backend) {
        part->backend->calls->destroy(part->backend);
    }
    pool_free(&part->window.pool);
    pool_free(&part->pool);
}
