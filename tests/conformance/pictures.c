// Pictures, against a direct reading of core/picture.h.
#include <inttypes.h>

#include "conformance/check.h"
#include "conformance/scene.h"
#include "conformance/suite.h"
#include "core/constants.h"

typedef struct {
    int64_t count[AXES_2D];
    double *values;
    double largest; // among the cells
} Blocks;

// The first cell of a block, or after the last block the region's end.
static int64_t block_start(const PictureRequest *request, Axis axis, int64_t block) {
    const BlockTable *table = &request->tables[axis];
    const int64_t offset = table->count > 0 ? table->edges[block] : block * request->block;
    return index_min(request->region.from[axis] + offset, request->region.to[axis]);
}

static double share_of_cell(const PictureRequest *request, Axis axis, int64_t block, int64_t cell) {
    const BlockTable *table = &request->tables[axis];
    return table->count > 0 ? table->shares[cell - request->region.from[axis]]
                            : 1 / (double)(block_start(request, axis, block + 1) -
                                           block_start(request, axis, block));
}

static double reduce_block(const Scene *scene, const PictureRequest *request, int64_t column,
                           int64_t row, double *largest) {
    const int64_t left = block_start(request, AXIS_X, column),
                  right = block_start(request, AXIS_X, column + 1);
    const int64_t bottom = block_start(request, AXIS_Y, row),
                  top = block_start(request, AXIS_Y, row + 1);
    double mean = 0, peak = 0;
    for (int64_t j = bottom; j < top; j++) {
        for (int64_t i = left; i < right; i++) {
            Cell cell = {{0}};
            cell.at[request->normal] = request->slice;
            cell.at[slice_axis(request->normal, AXIS_X)] = i;
            cell.at[slice_axis(request->normal, AXIS_Y)] = j;
            const double value = scene_shown(scene, request->show, request->slot, cell);
            peak = fabs(value) > fabs(peak) || value == fabs(peak) ? value : peak;
            mean += value * share_of_cell(request, AXIS_X, column, i) *
                    share_of_cell(request, AXIS_Y, row, j);
        }
    }
    *largest = fmax(*largest, fabs(peak * request->scale));
    return request->scale * (request->reduce == REDUCE_PEAK ? peak : mean);
}

static int64_t count_blocks(const PictureRequest *request, Axis axis) {
    const int64_t listed = request->tables[axis].count;
    return listed > 0 ? listed : divide_up(box_extent(&request->region, axis), request->block);
}

static Blocks coarsen(Scene *scene, const PictureRequest *request) {
    const int64_t columns = count_blocks(request, AXIS_X), rows = count_blocks(request, AXIS_Y);
    Blocks blocks = {
        {columns, rows}, allocate(&scene->trial.pool, columns * rows, sizeof(double)), 0};
    for (int64_t index = 0; index < columns * rows; index++) {
        blocks.values[index] =
            reduce_block(scene, request, index % columns, index / columns, &blocks.largest);
    }
    return blocks;
}

// A fractional number of a block, which may lie past the first or the last.
static double block_at(const PictureRequest *request, Axis axis, double place) {
    const BlockTable *table = &request->tables[axis];
    if (table->count == 0) {
        const double side = (double)request->block;
        return (place - (double)request->region.from[axis] - (side - 1) / 2) / side;
    }
    double passed = 0;
    for (const double *centre = table->centres; centre + 1 < table->centres + table->count;
         centre++) {
        passed += fmin(fmax((place - centre[0]) / (centre[1] - centre[0]), 0), 1);
    }
    return passed;
}

static double gather(const Blocks *blocks, const PictureRequest *request, int column, int row) {
    int64_t near[AXES_2D][2];
    double weight[AXES_2D][2];
    for (Axis axis = 0; axis < AXES_2D; axis++) {
        const double place =
            request->corner[axis] + column * request->across[axis] + row * request->down[axis];
        if (place < request->clip_from[axis] || place > request->clip_to[axis]) {
            return NAN;
        }
        const double unclamped = block_at(request, axis, place);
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
        const double expected = (float)gather(&blocks, request, column, row);
        if (isnan(expected) ? !isnan(pixels[index])
                            : !(fabs(pixels[index] - expected) <= tolerance * blocks.largest)) {
            GIVE_UP("%s: show %d, reduce %d, block %" PRId64 ": pixel %d, %d is %.9g and not %.9g",
                    run->label, request->show, request->reduce, request->block, column, row,
                    pixels[index], expected);
        }
    }
}

// Of a slice through the box, with one pixel on the centre of each block, and nothing clipped. A
// volume's slices face each axis in turn.
static PictureRequest upright(Scene *scene, Box box, int64_t block, int number) {
    const Lattice *lattice = &scene->trial.problem.lattice;
    const Axis normal = lattice_is_3d(lattice) ? (Axis)(number % AXES_3D) : AXIS_Z;
    Box region = {{0}, {0}};
    for (Axis axis = 0; axis < AXES_2D; axis++) {
        region.from[axis] = box.from[slice_axis(normal, axis)];
        region.to[axis] = box.to[slice_axis(normal, axis)];
    }
    box = box_solid(lattice, box);
    const double side = (double)block;
    PictureRequest request = {
        .show = SHOW_FIELD,
        .slot = SLOT_EZ,
        .scale = 1,
        .normal = normal,
        .slice = random_between(&scene->trial.random, box.from[normal], box.to[normal] - 1),
        .region = region,
        .block = block,
        .reduce = REDUCE_PEAK,
        .width = (int)divide_up(box_extent(&region, AXIS_X), block),
        .height = (int)divide_up(box_extent(&region, AXIS_Y), block),
        .across = {side, 0},
        .down = {0, side},
        .clip_from = {-1e6, -1e6},
        .clip_to = {1e6, 1e6},
    };
    for (Axis axis = 0; axis < AXES_2D; axis++) {
        request.corner[axis] = (double)region.from[axis] + (side - 1) / 2;
    }
    return request;
}

void blocks_are_exact_on_ragged_edges(Round *round) {
    static const int64_t BLOCKS[] = {1, 2, 3, 4, 5, 7, 8, 11, 16, 17, 32, 33, 100, 257, 600};
    const Recipe recipe =
        round->volume ? recipe_crowded(round, 41 + round->number, 35, 37 - round->number % 8)
                      : recipe_crowded(round, 293 + round->number, 131 - round->number % 64, 0);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    for (size_t index = 0; index < COUNT_OF(BLOCKS); index++) {
        const Box part = recipe_pick_box(&recipe, &round->random, 20 * BLOCKS[index]);
        const Box region = BLOCKS[index] < 8 || index % 2 ? part : whole_lattice(&recipe.lattice);
        PictureRequest request = upright(&scene, region, BLOCKS[index], (int)index);
        request.slot = (Slot)(index / 2 % lattice_slots(&recipe.lattice));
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
    for (Axis axis = 0; axis < AXES_2D; axis++) {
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
        const Recipe recipe = recipe_crowded(round, 1 + 33 * scenes,
                                             1 + (round->volume ? 7 : 25) * scenes, 1 + 5 * scenes);
        const int slots = lattice_slots(&recipe.lattice);
        Scene scene;
        scene_open(&scene, &recipe, scenes % 3);
        for (int index = 0; index < SHOW_COUNT * slots; index++) {
            const Box region = recipe_pick_box(&recipe, random, 200);
            PictureRequest request =
                upright(&scene, region, 1 + random_below(random, 9), index + scenes);
            request.show = (Show)(index / slots);
            request.slot = (Slot)(index % slots);
            request.reduce = one_in(random, 2) ? REDUCE_MEAN : REDUCE_PEAK;
            request.scale = random_double(random, -400, 400);
            turn(&request, random);
            check_picture(&scene, &request, 1e-4);
        }
        scene_close(&scene);
    }
}

// Cells of any width, in blocks of 1 to `most` cells. The centres rise by random steps.
static BlockTable random_table(Scene *scene, int64_t cells, int64_t most) {
    Random *random = &scene->trial.random;
    int32_t *edges = allocate(&scene->trial.pool, cells + 1, sizeof *edges);
    Real *shares = allocate(&scene->trial.pool, cells, sizeof *shares);
    double *centres = allocate(&scene->trial.pool, cells, sizeof *centres);
    int64_t count = 0;
    for (double centre = -7; edges[count] < cells; count++) {
        const int64_t size = one_in(random, 2) ? 1 : random_between(random, 1, most);
        edges[count + 1] = (int32_t)index_min(edges[count] + size, cells);
        centres[count] = centre += random_double(random, 0.1, 3);
        for (int64_t k = edges[count]; k < edges[count + 1]; k++) {
            shares[k] = (Real)(random_double(random, 0.01, 1) / (double)size);
        }
    }
    return (BlockTable){count, edges, shares, centres};
}

void unequal_blocks_are_weighted_and_placed(Round *round) {
    static const int64_t MOST_CELLS[] = {1, 3, 9, 40, 400, 400};
    const Recipe recipe = round->volume ? recipe_crowded(round, 41 + round->number, 23, 17)
                                        : recipe_crowded(round, 601 + round->number, 29, 0);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    for (int index = 0; index < 2 * (int)COUNT_OF(MOST_CELLS); index++) {
        const Box region = index % 4 == 3 ? recipe_pick_box(&recipe, &round->random, 300)
                                          : whole_lattice(&recipe.lattice);
        PictureRequest request = upright(&scene, region, 1, index);
        request.show = index % 3 ? SHOW_FIELD : SHOW_ENERGY;
        request.reduce = index % 2 ? REDUCE_MEAN : REDUCE_PEAK;
        request.scale = -3;
        request.block = 0;
        request.width = 70;
        request.height = 30;
        const double turn = index % 5 ? 0.2 : 0;
        for (Axis axis = 0; axis < AXES_2D; axis++) {
            const BlockTable table = request.tables[axis] =
                random_table(&scene, box_extent(&request.region, axis), MOST_CELLS[index / 2]);
            const double low = table.centres[0] - 1,
                         span = table.centres[table.count - 1] + 1 - low;
            request.corner[axis] = low - turn * span / 2;
            request.across[axis] = span / request.width * (axis == AXIS_X ? 1 : turn);
            request.down[axis] = span / request.height * (axis == AXIS_Y ? 1 : turn);
            request.clip_from[axis] = low + 0.3;
            request.clip_to[axis] = low + span - 0.3;
        }
        check_picture(&scene, &request, 1e-5);
    }
    scene_close(&scene);
}

void peak_prefers_the_positive_in_a_tie(Round *round) {
    Recipe recipe = recipe_crowded(round, 83, round->volume ? 19 : 45, 7);
    recipe.inverse_material[SLOT_EZ] = FILL_ABSENT;
    Scene scene;
    scene_open(&scene, &recipe, 0);
    Real *field = scene.run.state.arrays[STATE_EZ];
    for (int number = 0, block = 2; number < AXES_3D; number++, block *= 3) {
        for (int64_t cell = 0; cell < lattice_length(&scene.trial.problem.lattice); cell++) {
            field[cell] = one_in(&round->random, block * block) ? 1 : -1;
        }

        run_write(&scene.run, &scene.run.state);
        const PictureRequest request =
            upright(&scene, whole_lattice(&recipe.lattice), block, number);
        check_picture(&scene, &request, 0);
    }
    scene_close(&scene);
}

void pictures_show_the_average(Round *round) {
    const Recipe recipe = recipe_moderate(round);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    scene_gather_average(&scene, PHASE_E, 0.5F);
    for (int number = 0; number < AXES_3D; number++) {
        PictureRequest request = upright(&scene, whole_lattice(&recipe.lattice), 2, number);
        request.show = SHOW_AVERAGE;
        check_picture(&scene, &request, 1e-6);
    }
    scene_close(&scene);
}
