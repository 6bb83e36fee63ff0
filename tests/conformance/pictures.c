// Pictures, against a direct reading of core/picture.h.
#include <inttypes.h>

#include "conformance/check.h"
#include "conformance/naive.h"
#include "conformance/run.h"
#include "conformance/suite.h"
#include "core/constants.h"

// A run whose state has been read, and the average that it should hold.
typedef struct {
    Trial trial;
    Run run;
    double *average;
} Scene;

typedef struct {
    int64_t count[PLANE_AXES];
    double *values;
    double largest; // among the cells
} Blocks;

static void scene_open(Scene *scene, const Recipe *recipe, int64_t steps) {
    Trial *trial = &scene->trial;
    trial_build(trial, recipe);
    scene->run = run_start(trial, subject_path(trial, (Kernels)one_in(&trial->random, 3)));
    scene->average =
        allocate(&trial->pool, lattice_length(&trial->problem.lattice), sizeof(double));
    if (steps > 0) {
        run_advance(&scene->run, steps);
    }
    run_read(&scene->run);
}

static void scene_close(Scene *scene) {
    run_finish(&scene->run);
    trial_free(&scene->trial);
}

static double flux_at(const Scene *scene, Slot slot, int64_t cell) {
    return ((const Real *)scene->run.state.arrays[slot])[cell];
}

static double field_at(const Scene *scene, Slot slot, int64_t cell) {
    return coefficient(scene->trial.problem.gain[slot], cell) * flux_at(scene, slot, cell);
}

static double shown_at(const Scene *scene, const PictureRequest *request, int64_t cell) {
    const double gain = coefficient(scene->trial.problem.gain[request->slot], cell);
    const double mean_keep = (1 + coefficient(scene->trial.problem.keep[request->slot], cell)) / 2;
    double energy = 0;
    switch (request->show) {
    case SHOW_FIELD:
        return (Real)field_at(scene, request->slot, cell);
    case SHOW_FLUX:
        return gain == 0 ? 0 : flux_at(scene, request->slot, cell) * mean_keep;
    case SHOW_INVERSE_GAIN:
        return gain == 0 ? 0 : mean_keep / gain;
    case SHOW_ENERGY:
        for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
            energy += field_at(scene, slot, cell) * flux_at(scene, slot, cell);
        }
        return energy;
    default:
        return scene->average[cell];
    }
}

static double reduce_block(const Scene *scene, const PictureRequest *request, int64_t left,
                           int64_t bottom, double *largest) {
    const int64_t *end = request->region.to;
    double sum = 0, peak = 0, cells = 0;
    for (int64_t j = bottom; j < index_min(bottom + request->block, end[AXIS_Y]); j++) {
        for (int64_t i = left; i < index_min(left + request->block, end[AXIS_X]); i++) {
            const double value =
                shown_at(scene, request, j * scene->trial.problem.lattice.pitch + i);
            peak = fabs(value) > fabs(peak) || value == fabs(peak) ? value : peak;
            sum += value;
            cells++;
        }
    }
    *largest = fmax(*largest, fabs(peak * request->scale));
    return request->scale * (request->reduce == REDUCE_PEAK ? peak : sum / cells);
}

static Blocks coarsen(Scene *scene, const PictureRequest *request) {
    const Box *region = &request->region;
    const int64_t columns = divide_up(box_extent(region, AXIS_X), request->block);
    const int64_t rows = divide_up(box_extent(region, AXIS_Y), request->block);
    Blocks blocks = {
        {columns, rows}, allocate(&scene->trial.pool, columns * rows, sizeof(double)), 0};
    for (int64_t index = 0; index < columns * rows; index++) {
        blocks.values[index] =
            reduce_block(scene, request, region->from[AXIS_X] + index % columns * request->block,
                         region->from[AXIS_Y] + index / columns * request->block, &blocks.largest);
    }
    return blocks;
}

static double gather(const Blocks *blocks, const PictureRequest *request, int column, int row) {
    int64_t near[PLANE_AXES][2];
    double weight[PLANE_AXES][2];
    for (Axis axis = 0; axis < PLANE_AXES; axis++) {
        const double place =
            request->corner[axis] + column * request->across[axis] + row * request->down[axis];
        if (place < request->clip_from[axis] || place > request->clip_to[axis]) {
            return NAN;
        }
        const double side = (double)request->block;
        const double unclamped =
            (place - (double)request->region.from[axis] - (side - 1) / 2) / side;
        const double among_blocks = fmin(fmax(unclamped, 0), (double)blocks->count[axis] - 1);
        near[axis][0] = (int64_t)floor(among_blocks);
        near[axis][1] = (int64_t)ceil(among_blocks);
        weight[axis][1] = among_blocks - floor(among_blocks);
        weight[axis][0] = 1 - weight[axis][1];
    }
    double value = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int x = corner % 2, y = corner / 2;
        value += weight[AXIS_X][x] * weight[AXIS_Y][y] *
                 blocks->values[near[AXIS_Y][y] * blocks->count[AXIS_X] + near[AXIS_X][x]];
    }
    return value;
}

// The tolerance is a share of the largest cell.
static void check_picture(Scene *scene, const PictureRequest *request, double tolerance) {
    Run *run = &scene->run;
    float *pixels = allocate(&scene->trial.pool, request->width * request->height, sizeof(float));
    run_expect_ok(run, run->backend->calls->render(run->backend, request, pixels, &run->report));
    const Blocks blocks = coarsen(scene, request);
    for (int index = 0; index < request->width * request->height; index++) {
        const int column = index % request->width, row = index / request->width;
        const double expected = gather(&blocks, request, column, row);
        if (isnan(expected) ? !isnan(pixels[index])
                            : !(fabs(pixels[index] - expected) <= tolerance * blocks.largest)) {
            GIVE_UP("%s: show %d, reduce %d, block %" PRId64 ": pixel %d, %d is %.9g and not %.9g",
                    run->label, request->show, request->reduce, request->block, column, row,
                    pixels[index], expected);
        }
    }
}

static Box whole_lattice(const Scene *scene) {
    return (Box){.to = {scene->trial.recipe.count[AXIS_X], scene->trial.recipe.count[AXIS_Y]}};
}

// One pixel on the centre of each block, and nothing clipped.
static PictureRequest upright(Box region, int64_t block, Reduce reduce) {
    const double side = (double)block;
    PictureRequest request = {
        .show = SHOW_FIELD,
        .slot = SLOT_Z,
        .scale = 1,
        .region = region,
        .block = block,
        .reduce = reduce,
        .width = (int)divide_up(box_extent(&region, AXIS_X), block),
        .height = (int)divide_up(box_extent(&region, AXIS_Y), block),
        .across = {side, 0},
        .down = {0, side},
        .clip_from = {-1e6, -1e6},
        .clip_to = {1e6, 1e6},
    };
    for (Axis axis = 0; axis < PLANE_AXES; axis++) {
        request.corner[axis] = (double)region.from[axis] + (side - 1) / 2;
    }
    return request;
}

void blocks_are_exact_on_ragged_edges(Round *round) {
    static const int64_t BLOCKS[] = {1, 2, 3, 4, 5, 7, 8, 11, 16, 17, 32, 33, 100, 257, 600};
    const Recipe recipe = recipe_crowded(&round->random, 293 + round->number, 131 - round->number);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    for (size_t index = 0; index < COUNT_OF(BLOCKS); index++) {
        const Box part = recipe_pick_box(&recipe, &round->random, 20 * BLOCKS[index]);
        const Box region = BLOCKS[index] < 8 || index % 2 ? part : whole_lattice(&scene);
        PictureRequest request = upright(region, BLOCKS[index], REDUCE_PEAK);
        request.slot = (Slot)(index % PLANE_SLOTS);
        check_picture(&scene, &request, 0);
        request.reduce = REDUCE_MEAN;
        check_picture(&scene, &request, 1e-6);
    }
    scene_close(&scene);
}

// The picture is larger than the region, and the clip a little larger or smaller than that.
static void turn(PictureRequest *request, Random *random) {
    const Box *region = &request->region;
    const double angle = random_double(random, 0, 2 * PI);
    const double diagonal =
        hypot((double)box_extent(region, AXIS_X), (double)box_extent(region, AXIS_Y));
    request->width = (int)random_between(random, 1, 90);
    request->height = (int)random_between(random, 1, 70);
    const double pixel = (diagonal + 6) / request->width;
    request->across[AXIS_X] = pixel * cos(angle);
    request->across[AXIS_Y] = request->down[AXIS_X] = pixel * sin(angle);
    request->down[AXIS_Y] = -pixel * cos(angle);
    for (Axis axis = 0; axis < PLANE_AXES; axis++) {
        const double from = (double)region->from[axis], to = (double)region->to[axis];
        request->corner[axis] = (from + to - request->width * request->across[axis] -
                                 request->height * request->down[axis]) /
                                2;
        request->clip_from[axis] = from + random_double(random, -3, 1);
        request->clip_to[axis] = to + random_double(random, -1, 3);
    }
}

void pictures_rotate_and_clip(Round *round) {
    Random *random = &round->random;
    for (int scenes = 0; scenes < 4; scenes++) {
        const Recipe recipe = recipe_crowded(random, 1 + 33 * scenes, 1 + 25 * scenes);
        Scene scene;
        scene_open(&scene, &recipe, scenes % 3);
        for (int index = 0; index < (SHOW_AVERAGE + 1) * PLANE_SLOTS; index++) {
            const Box region = recipe_pick_box(&recipe, random, 200);
            PictureRequest request = upright(region, 1 + random_below(random, 9), REDUCE_MEAN);
            request.show = (Show)(index / PLANE_SLOTS);
            request.slot = (Slot)(index % PLANE_SLOTS);
            request.reduce = one_in(random, 2) ? REDUCE_MEAN : REDUCE_PEAK;
            request.scale = random_double(random, -400, 400);
            turn(&request, random);
            check_picture(&scene, &request, 1e-4);
        }
        scene_close(&scene);
    }
}

void peak_prefers_the_positive_in_a_tie(Round *round) {
    Recipe recipe = recipe_crowded(&round->random, 83, 45);
    recipe.gain[SLOT_Z] = FILL_ABSENT;
    Scene scene;
    scene_open(&scene, &recipe, 0);
    Real *flux = scene.run.state.arrays[STATE_FLUX_Z];
    for (int64_t block = 2; block < 40; block *= 3) {
        for (int64_t cell = 0; cell < lattice_length(&scene.trial.problem.lattice); cell++) {
            flux[cell] = one_in(&round->random, (int)(block * block)) ? 1 : -1;
        }
        trial_clear_padding(&scene.trial, &scene.run.state);
        run_write(&scene.run, &scene.run.state);
        const PictureRequest request = upright(whole_lattice(&scene), block, REDUCE_PEAK);
        check_picture(&scene, &request, 0);
    }
    scene_close(&scene);
}

static void gather_average(Scene *scene, Phase phase, Real weight) {
    Run *run = &scene->run;
    run_expect_ok(run, run->backend->calls->average(run->backend, phase, weight, &run->report));
    run_read(run);
    for (int64_t cell = 0; cell < lattice_length(&scene->trial.problem.lattice); cell++) {
        const double magnitude = phase == PHASE_SECOND ? field_at(scene, SLOT_Z, cell)
                                                       : hypot(field_at(scene, SLOT_X, cell),
                                                               field_at(scene, SLOT_Y, cell));
        scene->average[cell] += weight * (magnitude * magnitude - scene->average[cell]);
    }
}

void average_follows_the_field(Round *round) {
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Recipe recipe = recipe_crowded(&round->random, 71, 37);
        recipe.steps = 6;
        Scene scene;
        scene_open(&scene, &recipe, 0);
        PictureRequest request = upright(whole_lattice(&scene), 1, REDUCE_MEAN);
        request.show = SHOW_AVERAGE;
        for (int64_t steps = 1; steps <= 3; steps++) {
            run_advance(&scene.run, steps);
            gather_average(&scene, phase, random_float(&round->random, 0.1, 1));
            check_picture(&scene, &request, 1e-6);
        }
        scene_close(&scene);
    }
}

void average_reads_back_as_written(Round *round) {
    const Recipe recipe = recipe_crowded(&round->random, 2 * PITCH_MULTIPLE, 19);
    Scene scene;
    scene_open(&scene, &recipe, 0);
    Run *run = &scene.run;
    const BackendCalls *calls = run->backend->calls;
    const StateRange all = {STATE_AVERAGE, 0, state_length(&scene.trial.problem, STATE_AVERAGE)};
    const Real *written = run->state.arrays[STATE_FLUX_X];
    Real *read = allocate(&scene.trial.pool, all.count, sizeof(Real));
    run_expect_ok(run, calls->write(run->backend, all, written, &run->report));
    run_expect_ok(run, calls->read(run->backend, all, read, &run->report));
    assert_memory_equal(read, written, all.count * sizeof(Real));

    for (size_t cell = 0; cell < all.count; cell++) {
        scene.average[cell] = written[cell];
    }
    gather_average(&scene, PHASE_SECOND, 0.25F);
    PictureRequest request = upright(whole_lattice(&scene), 1, REDUCE_MEAN);
    request.show = SHOW_AVERAGE;
    check_picture(&scene, &request, 1e-6);
    scene_close(&scene);
}
