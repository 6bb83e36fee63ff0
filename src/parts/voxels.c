// Pictures in perspective. Each part reduces the cells that it shows, the leader joins the voxels,
// and its own device casts the rays.
#include "core/perspective.h"
#include "parts/internal.h"

// The taps on the cells that a part shows, for the voxels from *first on that have any.
static VoxelAxis axis_of_part(const Parts *parts, int rank, const VoxelRequest *request, Axis axis,
                              int64_t *first, Pool *pool) {
    const VoxelAxis *whole = &request->axes[axis];
    const int64_t origin =
        request->fold.axes[axis].parity == 0 ? split_stored(&parts->split, rank).from[axis] : 0;
    const size_t all = (size_t)whole->count * whole->taps;
    int32_t *cells = pool_allocate(pool, all, sizeof *cells);
    float *weights = pool_allocate(pool, all, sizeof *weights);
    int32_t count = 0;
    for (int32_t voxel = 0; voxel < whole->count && !pool->failed; voxel++) {
        *first = count == 0 ? voxel : *first;
        int64_t kept = (voxel - *first) * whole->taps;
        for (int tap = voxel * whole->taps; tap < (voxel + 1) * whole->taps; tap++) {
            if (whole->weights[tap] != 0 &&
                part_shows(parts, rank, &request->fold, axis, whole->cells[tap])) {
                cells[kept] = (int32_t)(whole->cells[tap] - origin);
                weights[kept++] = whole->weights[tap];
                count = (int32_t)(voxel - *first + 1);
            }
        }
    }
    return (VoxelAxis){count, whole->taps, cells, weights};
}

// Asks a part for its voxels, and returns their box among those of the whole. It may be empty.
static Box ask_part(const Parts *parts, int rank, const VoxelRequest *request, Calls *calls) {
    VoxelRequest own = *request;
    Box box = {0};
    own.fold = fold_of_part(parts, rank, request->fold);
    own.sample_stride = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own.axes[axis] = axis_of_part(parts, rank, request, axis, &box.from[axis], &calls->pool);
        box.to[axis] = box.from[axis] + own.axes[axis].count;
    }
    if (!box_is_empty(&box)) {
        calls_add(calls, rank, (Request){.kind = REQUEST_VOXELS},
                  bundle_pack(&own, sizeof own, voxel_request_arrays, &calls->pool));
    }
    return box;
}

static void join_voxels(const VoxelRequest *request, const Box *box, const float *given,
                        float *voxels) {
    for (int64_t k = box->from[AXIS_Z]; k < box->to[AXIS_Z]; k++) {
        for (int64_t j = box->from[AXIS_Y]; j < box->to[AXIS_Y]; j++) {
            float *row =
                voxels + (k * request->axes[AXIS_Y].count + j) * request->axes[AXIS_X].count;
            for (int64_t i = box->from[AXIS_X]; i < box->to[AXIS_X]; i++) {
                row[i] = (float)reduced(request->reduce, row[i], *given++);
            }
        }
    }
}

Status parts_reduce_voxels(Backend *backend, const VoxelRequest *request, float *samples,
                           Report *report) {
    Parts *parts = (Parts *)backend;
    const size_t count = (size_t)voxel_count(request);
    if (!LIST_RESERVE(&parts->voxels, count)) {
        return report_out_of_memory(report);
    }
    memset(parts->voxels.items, 0, count * sizeof(float));
    Calls calls = {0};
    Box *boxes = pool_allocate(&calls.pool, (size_t)parts->split.count, sizeof *boxes);
    for (int rank = 0; rank < parts->split.count && boxes; rank++) {
        boxes[rank] = ask_part(parts, rank, request, &calls);
    }
    const Status status = calls_make(parts, &calls, report);
    for (size_t k = 0; k < calls.list.count && boxes && status == STATUS_OK; k++) {
        const Call *call = &calls.list.items[k];
        join_voxels(request, &boxes[call->rank], call->reply.bytes, parts->voxels.items);
    }
    voxels_sample(request, parts->voxels.items, samples);
    calls_free(&calls);
    return status;
}

Status parts_cast_rays(Backend *backend, const RayRequest *request, uint32_t *pixels,
                       Report *report) {
    const Parts *parts = (Parts *)backend;
    RayRequest own = *request;
    own.field.values = own.field.values ? own.field.values : parts->voxels.items;
    return parts->own.backend->calls->cast_rays(parts->own.backend, &own, pixels, report);
}
