// Reduces a volume to voxels, and casts a ray through them for each pixel.
#include "cell/ray_passes.h"
#include "cpu/processor.h"
#include "cpu/readout.h"
#include "cpu/workers.h"

// In cell updates.
enum { COST_OF_RAY = 256 };

typedef struct {
    const FieldView *view;
    const VoxelRequest *request;
    float *voxels;
} VoxelWork;

static void reduce_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const VoxelWork *work = context;
    const VoxelRequest request = *work->request;
    const int width = request.axes[AXIS_X].count, height = request.axes[AXIS_Y].count;
    const int j = (int)(row % height), k = (int)(row / height);
    float *voxels = work->voxels + row * width;
    if (voxels_show_plain_field(&request)) {
        for (int i = 0; i < width; i++) {
            voxels[i] = voxel_value(work->view, &request, true, i, j, k);
        }
    } else {
        for (int i = 0; i < width; i++) {
            voxels[i] = voxel_value(work->view, &request, false, i, j, k);
        }
    }
}

void cpu_reduce_voxels(const FieldView *view, const VoxelRequest *request, int threads,
                       float *voxels) {
    VoxelWork work = {.view = view, .request = request};
    work.voxels = voxels;
    run_jobs(reduce_row, &work, voxel_count(request) / request->axes[AXIS_X].count,
             workers_for(threads, voxel_count(request)));
}

typedef struct {
    const RayRequest *request;
    RayPass pass;
    LevelPair *pairs;
    uint32_t *rough, *pixels;
} RayWork;

SIMD_CLONES static void level_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const RayWork *work = context;
    const RayField field = work->request->field;
    const int last = field.count[AXIS_X] - 1;
    const float *values = field.values + row * (last + 1);
    LevelPair *pairs = work->pairs + row * (last + 1);
    if (field.per_octave > 0) {
        for (int i = 0; i < last; i++) {
            pairs[i] = level_pair(&field, true, values[i], values[i + 1]);
        }
    } else {
#pragma omp simd
        for (int i = 0; i < last; i++) {
            pairs[i] = level_pair(&field, false, values[i], values[i + 1]);
        }
    }
    pairs[last] = level_pair(&field, field.per_octave > 0, values[last], values[last]);
}

// The rays of a tile meet the same voxels and nodes, which stay in the cache.
SIMD_CLONES static void cast_tile(const void *context, int64_t tile, int worker) {
    (void)worker;
    const RayWork *work = context;
    const RayRequest request = *work->request;
    const int stride = work->pass == PASS_COARSE ? 2 : 1;
    const int64_t columns = divide_up(request.width, STROKE_TILE);
    const int left = (int)(tile % columns) * STROKE_TILE, top = (int)(tile / columns) * STROKE_TILE;
    const int right = (int)index_min(left + STROKE_TILE, request.width);
    const int bottom = (int)index_min(top + STROKE_TILE, request.height);
    for (int row = top; row < bottom; row += stride) {
        for (int column = left; column < right; column += stride) {
            pass_pixel(&request, work->pairs, work->pass, column, row, work->rough, work->pixels);
        }
    }
}

bool cpu_cast_rays(const RayRequest *request, int threads, uint32_t *pixels) {
    const int64_t voxels = ray_voxel_count(&request->field);
    const int64_t count = (int64_t)request->width * request->height;
    const int workers = workers_for(threads, COST_OF_RAY * count);
    LevelPair *pairs = voxels > 0 ? malloc((size_t)voxels * sizeof *pairs) : NULL;
    uint32_t *rough = request->smooths_edges ? malloc((size_t)count * sizeof *rough) : NULL;
    const bool allocated = (pairs || voxels == 0) && (rough || !request->smooths_edges);
    RayWork work = {.request = request, .pairs = pairs, .rough = rough ? rough : pixels};
    work.pixels = pixels;
    if (allocated && pairs) {
        run_jobs(level_row, &work, voxels / request->field.count[AXIS_X], workers);
    }
    for (; allocated && work.pass <= (rough ? PASS_EDGES : PASS_FILL); work.pass++) {
        run_jobs(cast_tile, &work, stroke_tile_count(request), workers);
    }
    free(pairs);
    free(rough);
    return allocated;
}
