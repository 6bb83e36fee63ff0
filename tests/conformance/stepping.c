// However the work is split, the bits are the same, and they solve the equations.
#include <float.h>

#include "common/gpu_tiling.h"
#include "conformance/check.h"
#include "conformance/compare.h"
#include "conformance/naive.h"
#include "conformance/subject.h"
#include "conformance/suite.h"

static void check_trial(Trial *trial) {
    const Snapshot exact = naive_solve(trial);
    const Run baseline = run_whole(trial, baseline_path());
    assert_close(&baseline, &exact);

    // Plain kernels have no seams, so a subject with little time skips them on large grids.
    if (lattice_length(&trial->problem.lattice) < 50000 || subject.rounds > 1) {
        Run plain = run_start(trial, subject_path(trial, KERNELS_PLAIN));
        run_advance_in_pieces(&plain);
        run_finish(&plain);
        assert_same_bits(&plain, &baseline.state);
    }

    const Run tuned = run_whole(trial, subject_path(trial, KERNELS_TUNED));
    assert_same_bits(&tuned, &baseline.state);

    Run split = run_start(trial, subject_path(trial, KERNELS_TUNED));
    run_advance_in_pieces(&split);
    run_finish(&split);
    assert_same_bits(&split, &baseline.state);
}

static void check(const Recipe *recipe) {
    Trial trial;
    trial_build(&trial, recipe);
    check_trial(&trial);
    trial_free(&trial);
}

// A few of the GPU's tiles each way.
static Recipe moderate(Round *round) {
    const int64_t columns = random_between(&round->random, 45, 130 * (1 + round->number % 3));
    return recipe_crowded(&round->random, columns, random_between(&round->random, 45, 100));
}

void tiny_grids(Round *round) {
    static const int64_t SIDES[] = {1, 2, 3, 5, 9};
    for (size_t column = 0; column < COUNT_OF(SIDES); column++) {
        for (size_t row = 0; row < COUNT_OF(SIDES); row++) {
            const Recipe recipe = recipe_crowded(&round->random, SIDES[column], SIDES[row]);
            check(&recipe);
        }
    }
}

void sizes_around_tile_edges(Round *round) {
    Random *random = &round->random;
    for (int index = 0; index < 18; index++) {
        Recipe recipe = recipe_crowded(random, 1, 1);
        const int64_t width = one_in(random, 3) ? PITCH_MULTIPLE << random_below(random, 4)
                                                : pick_tile_side(random, recipe.depth);
        recipe.count[AXIS_X] = width * (1 + round->number % 3) + index % 3 - 1;
        recipe.count[AXIS_Y] = pick_tile_side(random, recipe.depth) + index / 3 % 3 - 1;
        check(&recipe);
    }
}

void every_depth(Round *round) {
    for (int depth = 1; depth <= subject.depth_limit; depth++) {
        Recipe recipe = moderate(round);
        recipe_set_depth(&recipe, &round->random, depth);
        check(&recipe);
    }
}

void default_and_excessive_depths(Round *round) {
    Recipe recipe = moderate(round);
    recipe_set_depth(&recipe, &round->random, subject.depth_limit);
    recipe.depth = 0;
    check(&recipe);
    recipe.depth = subject.depth_limit + 5;
    check(&recipe);
}

static bool has_tile(const Trial *trial, TileKind kind) {
    TilePlan plan = {0};
    assert_true(gpu_tiling_create(&plan, &trial->problem, trial->recipe.depth));
    bool found = false;
    for (size_t index = 0; index < plan.tiles.count; index++) {
        found |= plan.tiles.items[index].kind == (int)kind;
    }
    tile_plan_free(&plan);
    return found;
}

// Draws problems until a GPU would use the kind. Depths that are multiples of 4, in passes that no
// fold cuts short, leave no slack in the halo.
static void check_fast_tile(Round *round, TileKind kind) {
    for (int attempt = 0; attempt < 50; attempt++) {
        Recipe recipe = recipe_open(&round->random, TILE_SHAPES[kind].features, round->number);
        const int quads = 1 + ((int)kind + round->number) % (MOST_GPU_DEPTH / QUAD);
        recipe_set_depth(&recipe, &round->random, QUAD * quads - (round->number % 4 == 3));
        recipe.transforms = 0;
        Trial trial;
        trial_build(&trial, &recipe);
        const bool suits = has_tile(&trial, kind);
        if (suits) {
            check_trial(&trial);
        }
        trial_free(&trial);
        if (suits) {
            return;
        }
    }
    GIVE_UP("no problem has a tile of kind %d", kind);
}

void every_kind_of_fast_tile(Round *round) {
    for (TileKind kind = 0; kind < TILE_GENERAL; kind++) {
        check_fast_tile(round, kind);
    }
}

// Several of the CPU's tiles side by side.
void wide_grids(Round *round) {
    for (int index = 0; index < 3; index++) {
        const int64_t columns = random_between(&round->random, 500, 1600);
        Recipe recipe = recipe_crowded(&round->random, columns, 12 + 10 * index);
        recipe.periodic[AXIS_X] = index == 0;
        recipe.lines = recipe.sheet = index < 2;
        check(&recipe);
    }
}

void short_periods(Round *round) {
    for (int index = 0; index < 12; index++) {
        Recipe recipe = moderate(round);
        const int axes = 1 + index % 3; // one bit each
        for (Axis axis = 0; axis < PLANE_AXES; axis++) {
            if (axes >> axis & 1) {
                recipe.periodic[axis] = true;
                recipe.count[axis] = 1 + index / 3;
            }
        }
        check(&recipe);
    }
}

void every_mix_of_cpml_sides(Round *round) {
    for (int sides = 0; sides < 1 << (2 * PLANE_AXES); sides++) {
        Recipe recipe = moderate(round);
        const int thickest = one_in(&round->random, 4) ? 80 : 16;
        for (int side = 0; side < 2 * PLANE_AXES; side++) {
            const int64_t layers = random_between(&round->random, 1, thickest);
            recipe.layers[side / 2][side % 2] = sides >> side & 1 ? layers : 0;
            recipe.periodic[side / 2] &= !(sides >> side & 1);
        }
        check(&recipe);
    }
}

// Gains of 1 on both sides are unstable, but few steps leave the fields far from overflow.
void every_mix_of_absent_arrays(Round *round) {
    for (int arrays = 0; arrays < 1 << (2 * PLANE_SLOTS); arrays++) {
        Recipe recipe = recipe_crowded(&round->random, 37, 11);
        for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
            recipe.gain[slot] = arrays >> slot & 1 ? FILL_RANDOM : FILL_ABSENT;
            recipe.keep[slot] = arrays >> (PLANE_SLOTS + slot) & 1 ? FILL_RANDOM : FILL_ABSENT;
        }
        recipe_set_depth(&recipe, &round->random, 2);
        check(&recipe);
    }
}

void lines_of_currents_and_taps(Round *round) {
    const FeatureSet features = TILE_SHAPES[random_below(&round->random, TILE_GENERAL)].features;
    Recipe recipe = recipe_open(&round->random, features, round->number);
    recipe.lines = true;
    check(&recipe);
    recipe = moderate(round);
    recipe.lines = recipe.periodic[AXIS_X] = recipe.periodic[AXIS_Y] = true;
    recipe.currents = recipe.taps = 5000;
    check(&recipe);
}

void sheets_of_poles(Round *round) {
    for (int axes = 0; axes < 1 << PLANE_AXES; axes++) {
        Recipe recipe = moderate(round);
        recipe.periodic[AXIS_X] = axes & 1;
        recipe.periodic[AXIS_Y] = axes & 2;
        recipe.sheet = true;
        recipe.runs = 100;
        check(&recipe);
    }
}

// Nothing is written, so this also shows that all state starts at zero. Random CPML profiles and
// poles need not be passive, and so have no place in a long run.
void long_runs_from_rest(Round *round) {
    Recipe recipe = moderate(round);
    recipe.at_rest = recipe.sheet = true;
    recipe.currents = recipe.taps = recipe.transforms = 3;
    check(&recipe);

    recipe.count[AXIS_X] = recipe.count[AXIS_Y] = 12;
    recipe.periodic[AXIS_X] = recipe.periodic[AXIS_Y] = true;
    recipe.keep[SLOT_X] = recipe.keep[SLOT_Y] = recipe.keep[SLOT_Z] = FILL_RANDOM;
    recipe.sheet = false;
    recipe.runs = 0;
    recipe.steps = 1103;
    check(&recipe);
}

void denormals_are_flushed_alike(Round *round) {
    Recipe recipe = moderate(round);
    recipe.amplitude = 30 * FLT_MIN;
    check(&recipe);

    // The caller's own arithmetic must be as it was.
    volatile float smallest_normal = FLT_MIN;
    assert_true(smallest_normal / 2 > 0);
}
