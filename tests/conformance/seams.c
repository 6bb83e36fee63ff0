// Problems made for the ways in which the tuned kernels cut up a lattice.
#include "conformance/check.h"
#include "conformance/subject.h"
#include "conformance/suite.h"
#include "conformance/verify.h"
#include "plan/bricks.h"
#include "plan/gpu_tiling.h"

enum { MOST_ATTEMPTS = 50 };

void sizes_around_tile_edges(Round *round) {
    Random *random = &round->random;
    for (int index = 0; index < 18; index++) {
        Recipe recipe = recipe_crowded(round, 1, 1, 0);
        const int64_t width = one_in(random, 3) ? PITCH_MULTIPLE << random_below(random, 4)
                                                : pick_tile_side(random, recipe.depth);
        recipe.lattice.count[AXIS_X] = width * round_scale(round) + index % 3 - 1;
        recipe.lattice.count[AXIS_Y] = pick_tile_side(random, recipe.depth) + index / 3 % 3 - 1;
        verify(&recipe);
    }
}

// Each side is one cell short of an edge, on it or past it, and each pair of axes meets every such
// mix. Three rounds hold all 27.
void sizes_around_brick_edges(Round *round) {
    for (int mix = 0; mix < 3 * 3; mix++) {
        Recipe recipe = recipe_crowded(round, 1, 1, 1);
        const int excess[AXES_3D] = {mix % 3, mix / 3, (mix + mix / 3 + round->number) % 3};
        for (Axis axis = 0; axis < AXES_3D; axis++) {
            const int64_t bricks = random_between(&round->random, 1, round_scale(round));
            recipe.lattice.count[axis] =
                brick_side(axis, recipe.depth) * bricks + 2 * QUAD * (mix % 2) + excess[axis] - 1;
        }
        recipe_set_depth(&recipe, &round->random, (int)index_min(recipe.depth, MOST_MARCH_STEPS));
        verify(&recipe);
    }
}

// The CPU's boxes have a few rows, planes and steps, and move back by a cell with each step.
void sizes_around_box_edges(Round *round) {
    for (int mix = 0; mix < 3 * 3; mix++) {
        const int64_t side = 16 * round_scale(round) - 1;
        const Recipe recipe = recipe_crowded(round, 2 + mix, side + mix % 3, side + mix / 3);
        verify(&recipe);
    }
}

// The CPU cuts a long volume into parts and seams, with or without a period along the cut and
// across it. Other back ends have no such cuts.
void long_volumes_in_parts(Round *round) {
    const int mixes = subject.calls == &cpu_backend ? 4 * AXES_3D : 1;
    for (int mix = 0; mix < mixes; mix++) {
        const Axis along = (Axis)(mix % AXES_3D);
        Recipe recipe = recipe_crowded(round, 1, 1, 1);
        for (Axis axis = 0; axis < AXES_3D; axis++) {
            recipe.lattice.count[axis] = axis == along ? random_between(&round->random, 900, 1000)
                                                       : random_between(&round->random, 3, 5);
            recipe.lattice.periodic[axis] = mix / AXES_3D >> (axis == along) & 1;
        }
        recipe.family_poles = mix % 2;
        recipe.coupled_boxes = (mix / 2 + round->number) % 2 ? 600 : 0;
        recipe.lines = true;
        recipe.dft_regions = 0;
        recipe_set_depth(&recipe, &round->random, 13 + mix);
        verify(&recipe);
    }
}

// What the tiling of a problem has on a GPU with the most shared memory.
typedef struct {
    bool kinds[TILE_KIND_COUNT];
    bool spilled;
} TilesUsed;

static const size_t SHARED_BYTES[] = {64 << 10, 99 << 10, 227 << 10}; // Turing, Ada, Hopper

// It also checks that the tilings for smaller GPUs fit them.
static TilesUsed tiles_used(Trial *trial) {
    const PoleLayout layout = pole_layout_create(&trial->problem, &trial->pool);
    assert_false(trial->pool.failed);
    TilesUsed used;
    for (size_t gpu = 0; gpu < COUNT_OF(SHARED_BYTES); gpu++) {
        GpuTiling tiling = {0};
        assert_true(gpu_tiling_create(&tiling, &layout, trial->recipe.depth,
                                      (GpuLimits){3, 9, SHARED_BYTES[gpu]}));
        assert_true(tiling.shared_bytes <= SHARED_BYTES[gpu]);
        used = (TilesUsed){.spilled = tiling.scratch_bytes > 0};
        for (size_t index = 0; index < tiling.plan.tiles.count; index++) {
            used.kinds[tiling.plan.tiles.items[index].kind] = true;
        }
        gpu_tiling_free(&tiling);
    }
    return used;
}

// Depths that are multiples of 4, in passes that no fold cuts short, leave no slack in the halo.
static Recipe recipe_for_tile(Round *round, int kind) {
    Recipe recipe = recipe_open(round, &TILE_SHAPES[kind]);
    const int quads = 1 + (kind + round->number) % (MOST_GPU_DEPTH / QUAD);
    recipe_set_depth(&recipe, &round->random, QUAD * quads - (round->number % 4 == 3));
    recipe.dft_regions = 0;
    return recipe;
}

// A subject with little time does less for the graded twin of each kind.
static void verify_kind(Trial *trial) {
    if (trial->recipe.graded && subject.rounds == 1) {
        verify_tuned(trial);
    } else {
        verify_trial(trial);
    }
}

// Verifies the recipe only if a GPU would use that kind of tile on it.
static bool verify_if_used(const Recipe *recipe, int kind) {
    Trial trial;
    trial_build(&trial, recipe);
    const bool suits = tiles_used(&trial).kinds[kind];
    if (suits) {
        verify_kind(&trial);
    }
    trial_free(&trial);
    return suits;
}

// In double precision, no GPU has room for strips of many poles.
static bool can_occur(int kind) {
    return TILE_SHAPES[kind].poles == 0 ||
           strips_shared_bytes(TILE_SHAPES[kind]) <= SHARED_BYTES[COUNT_OF(SHARED_BYTES) - 1];
}

// Strips have a loop of their own for passes of the greatest depth.
static void verify_kinds_of_tile(Round *round, bool graded) {
    for (int kind = 0; kind < TILE_KIND_COUNT; kind++) {
        for (int attempts = 0; can_occur(kind); attempts++) {
            Recipe recipe = recipe_for_tile(round, kind);
            recipe.graded = graded;
            if (TILE_SHAPES[kind].poles > 0 && round->number % 2 == 0) {
                recipe_set_depth(&recipe, &round->random, MOST_GPU_DEPTH);
            }
            if (verify_if_used(&recipe, kind)) {
                break;
            }
            if (attempts == MOST_ATTEMPTS) {
                GIVE_UP("no problem has a tile of kind %d", kind);
            }
        }
    }
}

void every_kind_of_tile(Round *round) {
    verify_kinds_of_tile(round, false);
}

void every_kind_of_graded_tile(Round *round) {
    verify_kinds_of_tile(round, true);
}

// Each depth meets each of these, on several bricks along every axis.
static void verify_kinds_of_march(Round *round, bool graded) {
    enum { DIELECTRIC, GENERAL, BULK_POLES, PERIOD_OF_QUADS, OTHER_PERIOD, KIND_COUNT };
    for (int mix = 0; mix < KIND_COUNT * (MOST_MARCH_STEPS - 1); mix++) {
        const int kind = mix % KIND_COUNT, depth = 2 + mix / KIND_COUNT;
        const int64_t bricks = round_scale(round);
        const int64_t columns = bricks * BRICK_WIDTH + 12 +
                                (kind == OTHER_PERIOD ? 1 + (depth + round->number) % 3 : 0);
        Recipe recipe = recipe_crowded(round, columns, bricks * brick_side(AXIS_Y, depth) + 11,
                                       bricks * LEAST_BRICK_DEPTH + 15);
        recipe.lattice.periodic[AXIS_X] = kind >= PERIOD_OF_QUADS;
        recipe.graded = graded;
        recipe.extruded = (mix + round->number) % 2 == 0;
        if (kind == DIELECTRIC || (kind > BULK_POLES && depth % 2 == 0)) {
            recipe_make_dielectric(&recipe, FILL_TERRACES);
            recipe.lines = recipe.sheet = false;
            recipe.currents = recipe.probe_sites = recipe.runs = 2;
        }
        recipe.family_poles = kind == BULK_POLES || (kind > BULK_POLES && depth == 3);
        recipe.dft_regions = 0;
        recipe_set_depth(&recipe, &round->random, depth);
        Trial trial;
        trial_build(&trial, &recipe);
        verify_kind(&trial);
        trial_free(&trial);
    }
}

void every_kind_of_march(Round *round) {
    verify_kinds_of_march(round, false);
}

void every_kind_of_graded_march(Round *round) {
    verify_kinds_of_march(round, true);
}

// A brick must notice the planes in which a single cell of its halo changes its coefficients.
void specks_beside_bricks(Round *round) {
    for (Axis across = AXIS_X; across < AXES_2D; across++) {
        const int64_t seam = brick_side(across, MOST_MARCH_STEPS);
        for (int offset = -MOST_MARCH_STEPS; offset < MOST_MARCH_STEPS; offset++) {
            Recipe recipe = recipe_crowded(round, 3, 3, LEAST_BRICK_DEPTH);
            recipe_make_dielectric(&recipe, FILL_RANDOM);
            recipe.lattice.count[across] = seam + 5;
            recipe.extruded = true;
            recipe.speck = (Cell){{1, 1, random_between(&round->random, 1, LEAST_BRICK_DEPTH - 1)}};
            recipe.speck.at[across] = seam + offset;
            recipe.lines = recipe.sheet = false;
            recipe.currents = recipe.runs = recipe.dft_regions = recipe.family_poles = 0;
            recipe_set_depth(&recipe, &round->random, MOST_MARCH_STEPS);
            verify(&recipe);
        }
    }
}

// The emulator's three multiprocessors get one brick each, of any depth up to the greatest.
void stacks_of_bricks(Round *round) {
    for (int depth = LEAST_BRICK_DEPTH; depth <= MOST_BRICK_DEPTH; depth += 26) {
        Recipe recipe = recipe_crowded(round, 5, 3, 3 * depth);
        recipe.lines = true;
        recipe_set_depth(&recipe, &round->random, MOST_MARCH_STEPS);
        verify(&recipe);
    }
}

// With ever more poles, tiles must be halved, and at last keep their poles in global memory.
void poles_beyond_shared_memory(Round *round) {
    bool spilled = false;
    for (int poles = 4; !spilled; poles *= 2) {
        Recipe recipe = recipe_crowded(round, 90, 110, 0);
        recipe.family_poles = poles;
        recipe.family_phase = (Phase)(round->number % PHASE_COUNT);
        recipe.filled = true;
        recipe_set_depth(&recipe, &round->random, MOST_GPU_DEPTH);
        Trial trial;
        trial_build(&trial, &recipe);
        spilled = tiles_used(&trial).spilled;
        verify_trial(&trial);
        trial_free(&trial);
    }
}

void lines_cross_fast_tiles(Round *round) {
    const TileShape *shape = &TILE_SHAPES[random_below(&round->random, TILE_GENERAL)];
    Recipe recipe = recipe_open(round, shape);
    recipe.lines = true;
    recipe_set_depth(&recipe, &round->random, (int)index_min(recipe.depth, MOST_GPU_DEPTH));
    verify(&recipe);
}

// Several of the CPU's tiles side by side, or enough of its boxes for several threads.
void wide_grids(Round *round) {
    for (int index = 0; index < 3; index++) {
        const int64_t columns = random_between(&round->random, 500, 800 * round_scale(round));
        Recipe recipe = round->volume ? recipe_crowded(round, columns / 100, 50 + index, 35)
                                      : recipe_crowded(round, columns, 12 + 10 * index, 0);
        recipe.lattice.periodic[AXIS_X] = index == 0;
        recipe.lattice.periodic[AXIS_Y] &= index == 1;
        recipe.lattice.periodic[AXIS_Z] &= index == 2;
        recipe.lines = recipe.sheet = index < 2;
        verify(&recipe);
    }
}

void tall_volumes(Round *round) {
    const Recipe recipe =
        recipe_tower(round, (round->number == 1 ? 800 : 8) * MOST_BRICK_DEPTH - 3);
    verify(&recipe);
}
