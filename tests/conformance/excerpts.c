// Boxes of cells copied out, and the running average.
#include <inttypes.h>

#include "cell/index_maps.h"
#include "conformance/check.h"
#include "conformance/scene.h"
#include "conformance/suite.h"

// A plane has the first two.
static const Axis ORDERS[][AXES_3D] = {
    {AXIS_X, AXIS_Y, AXIS_Z}, {AXIS_Y, AXIS_X, AXIS_Z}, {AXIS_X, AXIS_Z, AXIS_Y},
    {AXIS_Y, AXIS_Z, AXIS_X}, {AXIS_Z, AXIS_X, AXIS_Y}, {AXIS_Z, AXIS_Y, AXIS_X},
};

static Excerpt excerpt_of(Show show, Box box, int order) {
    const Axis *axes = ORDERS[order];
    return (Excerpt){show, SLOT_EZ, 1, box, .order = {axes[0], axes[1], axes[2]}};
}

static int64_t place_in_copy(const Excerpt *excerpt, const Box *box, Cell cell) {
    int64_t place = 0;
    for (int rank = AXES_3D - 1; rank >= 0; rank--) {
        const Axis axis = excerpt->order[rank];
        place = place * box_extent(box, axis) + cell.at[axis] - box->from[axis];
    }
    return place;
}

static void check_excerpt(Scene *scene, const Excerpt *excerpt) {
    Run *run = &scene->run;
    const Lattice *lattice = &scene->trial.problem.lattice;
    const Box box = box_solid(lattice, excerpt->box);
    Real *values = allocate(&scene->trial.pool, box_cell_count(lattice, &box), sizeof(Real));
    run_expect_ok(run, run->backend->calls->excerpt(run->backend, excerpt, values, &run->report));
    // The average is a difference of larger numbers.
    const double floor = excerpt->show == SHOW_AVERAGE ? 1 : 0;
    FOR_EACH_CELL (cell, box) {
        const double wanted =
            excerpt->scale * scene_shown(scene, excerpt->show, excerpt->slot, cell);
        const double got = values[place_in_copy(excerpt, &box, cell)];
        if (!(fabs(got - wanted) <= 10 * REAL_EPSILON * fmax(fabs(wanted), floor))) {
            GIVE_UP("%s: show %d, order %d %d %d: element %" PRId64 " is %.17g and not %.17g",
                    run->label, excerpt->show, excerpt->order[0], excerpt->order[1],
                    excerpt->order[2], element_of(lattice, cell), got, wanted);
        }
    }
}

// Each side spans more than one of the GPU's sheets.
void excerpts_in_every_order(Round *round) {
    Random *random = &round->random;
    const Recipe recipe = recipe_crowded(round, 65 + round->number, 35, 33 * round_scale(round));
    Scene scene;
    scene_open(&scene, &recipe, 1);
    for (int order = 0; order < (round->volume ? 6 : 2); order++) {
        const Excerpt whole = excerpt_of(SHOW_FIELD, whole_lattice(&recipe.lattice), order);
        check_excerpt(&scene, &whole);
        for (int index = 0; index < 2 * SHOW_COUNT; index++) {
            const Box box = recipe_pick_box(&recipe, random, index < SHOW_COUNT ? 60 : 2);
            Excerpt part = excerpt_of((Show)(index % SHOW_COUNT), box, order);
            part.slot = (Slot)random_below(random, lattice_slots(&recipe.lattice));
            part.scale = random_double(random, -400, 400);
            check_excerpt(&scene, &part);
        }
    }
    scene_close(&scene);
}

// The whole lattice has an odd plane on an index across x, and an even one between two across y.
static Fold two_planes(const Lattice *lattice) {
    const int64_t width = lattice->count[AXIS_X], height = lattice->count[AXIS_Y];
    return (Fold){{{-1, false, 2 * width - 2, INT64_MAX, width - 1, width, 0},
                   {1, false, 2 * height - 1, INT64_MAX, height - 1, height, 0}}};
}

// Ez lies on the indices of both axes.
static double unfolded_ez(const Scene *scene, Cell cell) {
    const int64_t *count = scene->trial.problem.lattice.count;
    const int64_t x = cell.at[AXIS_X] - count[AXIS_X] + 1, y = cell.at[AXIS_Y] - count[AXIS_Y] + 1;
    const Cell stepped = {{llabs(x), y > 0 ? y : 1 - y, cell.at[AXIS_Z]}};
    return stepped.at[AXIS_Y] == count[AXIS_Y]
               ? 0
               : (x < 0 ? -1 : 1) * scene_shown(scene, SHOW_FIELD, SLOT_EZ, stepped);
}

void mirror_images_are_unfolded(Round *round) {
    const Recipe recipe = recipe_crowded(round, 37 + round->number, 21, 2);
    Scene scene;
    scene_open(&scene, &recipe, 1);
    Run *run = &scene.run;
    const int width = 2 * (int)recipe.lattice.count[AXIS_X] - 1,
              height = 2 * (int)recipe.lattice.count[AXIS_Y] - 1;
    Excerpt excerpt = excerpt_of(SHOW_FIELD, (Box){.to = {width, height, 1}}, 0);
    excerpt.fold = two_planes(&recipe.lattice);
    const PictureRequest request = {.slot = SLOT_EZ,
                                    .scale = 1,
                                    .normal = AXIS_Z,
                                    .region = excerpt.box,
                                    .block = 1,
                                    .width = width,
                                    .height = height,
                                    .across = {1, 0},
                                    .down = {0, 1},
                                    .clip_to = {width, height},
                                    .fold = excerpt.fold};
    Real *values = allocate(&scene.trial.pool, box_area(&excerpt.box), sizeof(Real));
    float *pixels = allocate(&scene.trial.pool, box_area(&excerpt.box), sizeof(float));
    run_expect_ok(run, run->backend->calls->excerpt(run->backend, &excerpt, values, &run->report));
    run_expect_ok(run, run->backend->calls->render(run->backend, &request, pixels, &run->report));
    FOR_EACH_CELL (cell, excerpt.box) {
        const int64_t place = place_in_copy(&excerpt, &excerpt.box, cell);
        assert_true(values[place] == (Real)unfolded_ez(&scene, cell));
        assert_true(pixels[place] == (float)values[place]);
    }
    scene_close(&scene);
}

void more_slices_than_a_launch_has_rows(Round *round) {
    const Recipe recipe = recipe_tower(round, MOST_BLOCK_ROWS * round_scale(round) + 2);
    Scene scene;
    scene_open(&scene, &recipe, 0);
    const Excerpt whole = excerpt_of(SHOW_FIELD, whole_lattice(&recipe.lattice), round->number % 2);
    check_excerpt(&scene, &whole);
    scene_close(&scene);
}

static void check_average(Scene *scene, Phase phase, Real weight) {
    scene_gather_average(scene, phase, weight);
    const Excerpt whole = excerpt_of(SHOW_AVERAGE, whole_lattice(&scene->trial.problem.lattice), 0);
    check_excerpt(scene, &whole);
}

void average_follows_the_field(Round *round) {
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Recipe recipe = recipe_moderate(round);
        recipe.steps = 6;
        Scene scene;
        scene_open(&scene, &recipe, 0);
        for (int64_t steps = 1; steps <= 3; steps++) {
            run_advance(&scene.run, steps);
            check_average(&scene, phase, random_real(&round->random, 0.1, 0.9));
        }
        scene_close(&scene);
    }
}

void average_reads_back_as_written(Round *round) {
    const Recipe recipe = recipe_crowded(round, 2 * PITCH_MULTIPLE, 19, 3);
    Scene scene;
    scene_open(&scene, &recipe, 0);
    Run *run = &scene.run;
    const BackendCalls *calls = run->backend->calls;
    const StateBox all = {VARIABLE_AVERAGE, .box = whole_lattice(&recipe.lattice)};
    const size_t count = lattice_length(&scene.trial.problem.lattice);
    const Real *written = run->state.arrays[STATE_HX];
    Real *read = allocate(&scene.trial.pool, count, sizeof(Real));
    run_expect_ok(run, calls->unpack(run->backend, &all, written, &run->report));
    run_expect_ok(run, calls->pack(run->backend, &all, read, &run->report));
    assert_memory_equal(read, written, count * sizeof(Real));

    for (size_t cell = 0; cell < count; cell++) {
        scene.average[cell] = written[cell];
    }
    check_average(&scene, PHASE_E, 0.25F);
    scene_close(&scene);
}
