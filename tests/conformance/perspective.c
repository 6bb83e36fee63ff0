// Voxels, and the rays through them.
#include "core/perspective.h"
#include "conformance/check.h"
#include "conformance/scene.h"
#include "conformance/suite.h"

enum { TAPS = 3, WIDTH = 45, HEIGHT = 34, GLASS = 1, METAL = 2 };

// Each voxel has from one to TAPS cells, anywhere along the axis.
static VoxelAxis random_axis(Random *random, int64_t length, Pool *pool) {
    const int32_t count = (int32_t)random_between(random, 1, 11);
    int32_t *cells = allocate(pool, (size_t)count * TAPS, sizeof *cells);
    float *weights = allocate(pool, (size_t)count * TAPS, sizeof *weights);
    for (int voxel = 0; voxel < count; voxel++) {
        for (int tap = random_below(random, TAPS); tap >= 0; tap--) {
            cells[voxel * TAPS + tap] = (int32_t)random_between(random, 0, length - 1);
            weights[voxel * TAPS + tap] = (float)random_double(random, 0.1, 1);
        }
    }
    return (VoxelAxis){count, TAPS, cells, weights};
}

static VoxelRequest random_voxels(Scene *scene, Random *random, Show show, Reduce reduce) {
    VoxelRequest request = {show, (Slot)random_below(random, SLOTS_3D), 1.5, reduce,
                            .sample_stride = random_between(random, 1, 3)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        request.axes[axis] =
            random_axis(random, scene->trial.problem.lattice.count[axis], &scene->trial.pool);
    }
    return request;
}

// `size` gets the sum of the terms' magnitudes.
static double expected_voxel(const Scene *scene, const VoxelRequest *request, int64_t voxel,
                             double *size) {
    double sum = 0, peak = 0;
    for (int taps = 0; taps < TAPS * TAPS * TAPS; taps++) {
        Cell cell;
        double weight = 1;
        for (int64_t axis = 0, rest = voxel, tap = taps; axis < AXES_3D; axis++, tap /= TAPS) {
            const VoxelAxis *own = &request->axes[axis];
            cell.at[axis] = own->cells[rest % own->count * TAPS + tap % TAPS];
            weight *= own->weights[rest % own->count * TAPS + tap % TAPS];
            rest /= own->count;
        }
        const double value =
            weight == 0 ? 0
                        : request->scale * scene_shown(scene, request->show, request->slot, cell);
        sum += weight * value;
        peak = fabs(value) > fabs(peak) ? value : peak;
        *size += fabs(value);
    }
    return request->reduce == REDUCE_MEAN ? sum : peak;
}

static float *reduce(Scene *scene, const VoxelRequest *request) {
    Run *run = &scene->run;
    float *samples = allocate(&scene->trial.pool, voxel_sample_count(request), sizeof *samples);
    run_expect_ok(run,
                  run->backend->calls->reduce_voxels(run->backend, request, samples, &run->report));
    return samples;
}

void voxels_weigh_their_cells(Round *round) {
    const Recipe recipe = recipe_crowded(round, 21, 13, 9);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    for (int n = 0; n < 2 * SHOW_AVERAGE; n++) {
        const VoxelRequest request =
            random_voxels(&scene, &round->random, (Show)(n / 2), (Reduce)(n % 2));
        const float *samples = reduce(&scene, &request);
        for (int64_t k = 0; k < voxel_sample_count(&request); k++) {
            double size = 0;
            const double wanted =
                expected_voxel(&scene, &request, k * request.sample_stride, &size);
            assert_true(fabs(samples[k] - wanted) <= 1e-5 * size);
        }
    }
    scene_close(&scene);
}

static Shade *random_shades(Random *random, size_t count, double most, Pool *pool) {
    Shade *shades = allocate(pool, count, sizeof *shades);
    for (int c = 0; c < SHADE_CHANNELS; c++) {
        const double phase = random_double(random, 0, 6);
        for (size_t k = 0; k < count; k++) {
            shades[k].of[c] =
                (float)(most * (0.6 + 0.4 * sin(phase + 9.0 * (double)k / (double)count)));
        }
    }
    return shades;
}

// Glass below z = -0.1, and above it a slanted face of metal where x > 0.2. One line crosses both.
static RayRequest small_scene(Pool *pool) {
    static const TreeNode NODES[] = {{-0.1F, AXIS_Z, true, 1},
                                     {0, NODE_FULL, false, GLASS},
                                     {0.2F, AXIS_X, true, 3},
                                     {0, NODE_FULL, false, 0},
                                     {0, NODE_CUT, false, 0}};
    static const TreePlane PLANE = {{{0.6F, 0, 0.8F}}, 0.35F, METAL, 0};
    static const Shade MATERIALS[] = {{{0}}, {{0.2F, 0.5F, 0.7F, 0.3F}}, {{0.8F, 0.7F, 0.3F, 1}}};
    static const Stroke LINE = {{3, 40}, {30, 6}, {0.27F, 0.24F}, 1.4F, {{1, 0, 0, 1}}, true};
    RayRequest request = {WIDTH,
                          HEIGHT,
                          .eye = {{0.3F, -3.8F, 1}},
                          .corner = {{-0.3F, 0.96F, -0.08F}},
                          .across = {{0.01F, 0, 0}},
                          .down = {{0, -0.002F, -0.01F}},
                          .light = {{0, -0.6F, 0.8F}},
                          .half_size = {{0.66F, 0.6F, 0.45F}},
                          .paper = {{0.25F, 0.25F, 0.25F, 1}},
                          .walls = {{{0, 0, 0, 1}}, {{0, 0, 0, 1}}, {{0, 0, 0, 1}}},
                          .tree = {1, NODES, &PLANE, COUNT_OF(NODES), 1},
                          .materials = MATERIALS,
                          .material_count = COUNT_OF(MATERIALS),
                          .smooths_edges = true};
    const int64_t tiles = stroke_tile_count(&request);
    uint32_t *starts = allocate(pool, tiles + 1, sizeof *starts);
    for (int64_t tile = 0; tile <= tiles; tile++) {
        starts[tile] = (uint32_t)tile;
    }
    request.strokes = (Strokes){&LINE, starts, allocate(pool, tiles, sizeof(uint32_t)), 1};
    return request;
}

static RayField field_over_box(const VoxelRequest *voxels, const RayRequest *request, float step) {
    RayField field = {.inverse_range = 1, .step = step};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        field.count[axis] = voxels->axes[axis].count;
        field.spacing.at[axis] = 2 * request->half_size.at[axis] / (float)field.count[axis];
        field.first.at[axis] = field.spacing.at[axis] / 2 - request->half_size.at[axis];
    }
    return field;
}

static uint32_t *cast(Scene *scene, const RayRequest *request) {
    Run *run = &scene->run;
    uint32_t *pixels = allocate(&scene->trial.pool, (size_t)WIDTH * HEIGHT, sizeof *pixels);
    run_expect_ok(run, run->backend->calls->cast_rays(run->backend, request, pixels, &run->report));
    return pixels;
}

static int largest_difference(const uint32_t *a, const uint32_t *b) {
    int largest = 0;
    for (int n = 0; n < WIDTH * HEIGHT * OPACITY; n++) {
        const int k = n / OPACITY, shift = 8 * (n % OPACITY);
        const int difference = abs((int)(a[k] >> shift & 255) - (int)(b[k] >> shift & 255));
        largest = difference > largest ? difference : largest;
    }
    return largest;
}

// Only the logarithm of a dB scale may round differently.
void rays_give_the_picture_of_the_host(Round *round) {
    Random *random = &round->random;
    const Recipe recipe = recipe_crowded(round, 21, 13, 9);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    Pool *pool = &scene.trial.pool;
    for (int n = 0; n < 2 * CUTAWAY_COUNT; n++) {
        VoxelRequest voxels = random_voxels(&scene, random, SHOW_FIELD, REDUCE_MEAN);
        voxels.sample_stride = 1;
        const float *values = reduce(&scene, &voxels);
        RayRequest request = small_scene(pool);
        request.cutaway = (Cutaway)(n / 2);
        request.cut_normal = AXIS_Y;
        const uint32_t *bare = cast(&scene, &request);
        request.field = field_over_box(&voxels, &request, 0.04F);
        request.field.per_octave = n % 2 ? 0.1F : 0;
        request.field.glow =
            random_shades(random, (size_t)GLOW_LEVELS * GLOW_LEVELS, n < 2 ? 0.4 : 0.04, pool);
        request.field.slice = random_shades(random, SLICE_LEVELS, 0.5, pool);
        const uint32_t *kept = cast(&scene, &request);
        request.field.values = values;
        uint32_t on_host[WIDTH * HEIGHT];
        assert_true(cpu_cast_rays(&request, 1, on_host));
        assert_in_range(largest_difference(kept, on_host), 0, n % 2);
        assert_int_equal(largest_difference(kept, cast(&scene, &request)), 0);
        assert_true(largest_difference(kept, bare) > 50);
    }
    scene_close(&scene);
}

// A white fog that takes a of the light in each step shows 1 - (1 - a)^steps before a black wall.
void fog_follows_the_law_of_beer_and_lambert(Round *round) {
    static const TreeNode EMPTY = {0, NODE_FULL, false, 0};
    const float share = (float)random_double(&round->random, 0.01, 0.05);
    const Recipe recipe = recipe_crowded(round, 9, 7, 5);
    Scene scene;
    scene_open(&scene, &recipe, 0);
    const VoxelRequest voxels = random_voxels(&scene, &round->random, SHOW_FIELD, REDUCE_MEAN);
    reduce(&scene, &voxels);
    Shade *glow = allocate(&scene.trial.pool, (size_t)GLOW_LEVELS * GLOW_LEVELS, sizeof *glow);
    for (int k = 0; k < GLOW_LEVELS * GLOW_LEVELS; k++) {
        glow[k] = (Shade){{share, share, share, share}};
    }
    RayRequest request = small_scene(&scene.trial.pool);
    request.tree = (SolidTree){2, &EMPTY, NULL, 1, 0};
    request.eye = (Float3){{0, -4, 0}};
    request.corner = (Float3){{-0.005F, 1, 0.005F}};
    request.field = field_over_box(&voxels, &request, 0.037F);
    request.field.glow = request.field.slice = glow;
    const double steps = 2 * request.half_size.at[AXIS_Y] / request.field.step;
    const double blue = cast(&scene, &request)[0] & 255;
    assert_true(fabs(blue - 255 * sqrt(1 - pow(1 - share, steps))) < 0.6);
    scene_close(&scene);
}
