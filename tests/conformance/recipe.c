#include "conformance/recipe.h"

#include "conformance/subject.h"
#include "core/list.h"

enum { LARGEST_SCALE = 3 };

static int some(Random *random, int most) {
    return one_in(random, 4) ? 0 : (int)random_between(random, 1, most);
}

static Recipe recipe_bare(Random *random, int64_t columns, int64_t rows) {
    Recipe recipe = {.seed = random_bits(random), .count = {columns, rows}, .amplitude = 1};
    for (Axis axis = 0; axis < PLANE_AXES; axis++) {
        recipe.periodic[axis] = one_in(random, 4);
        recipe.layers[axis][0] = some(random, 20);
        recipe.layers[axis][1] = some(random, 20);
    }
    recipe_set_depth(&recipe, random, 1 + random_below(random, subject.depth_limit));
    return recipe;
}

Recipe recipe_crowded(Random *random, int64_t columns, int64_t rows) {
    Recipe recipe = recipe_bare(random, columns, rows);
    for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
        recipe.gain[slot] = (Fill)random_below(random, FILL_COUNT);
        recipe.keep[slot] = (Fill)random_below(random, FILL_COUNT);
    }
    if (one_in(random, 2)) {
        recipe.gain[SLOT_Z] = FILL_RANDOM;
    } else {
        recipe.gain[SLOT_X] = recipe.gain[SLOT_Y] = FILL_RANDOM;
    }
    recipe.currents = some(random, 40);
    recipe.taps = some(random, 40);
    recipe.runs = some(random, 40);
    recipe.transforms = some(random, 5);
    recipe.lines = one_in(random, 4);
    recipe.sheet = one_in(random, 4);
    return recipe;
}

Recipe recipe_open(Random *random, FeatureSet features, int round) {
    const int64_t scale = 1 + round % LARGEST_SCALE;
    const int64_t columns = random_between(random, 280, 400 * scale);
    Recipe recipe = recipe_bare(random, columns, random_between(random, 240, 300 * scale));
    const Fill bulk = features & FEATURE_VARIED ? FILL_RANDOM : FILL_TERRACES;
    for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
        const bool has_gain = features & (slot == SLOT_Z ? FEATURE_GAIN_Z : FEATURE_GAIN_XY);
        const bool has_keep = features & (slot == SLOT_Z ? FEATURE_KEEP_Z : FEATURE_KEEP_XY);
        recipe.gain[slot] = has_gain ? bulk : (Fill)random_between(random, FILL_ABSENT, FILL_ONES);
        recipe.keep[slot] = has_keep ? bulk : (Fill)random_between(random, FILL_ABSENT, FILL_ONES);
    }
    recipe.currents = recipe.taps = recipe.runs = (int)scale;
    recipe.transforms = one_in(random, 3);
    return recipe;
}

void recipe_set_depth(Recipe *recipe, Random *random, int depth) {
    recipe->depth = depth;
    recipe->steps = depth * random_between(random, 1, depth > 8 ? 1 : 2);
    recipe->steps += random_between(random, 1, index_max(depth - 1, 1));
}

int64_t pick_tile_side(Random *random, int depth) {
    static const int64_t SIDES[] = {48, 64, 64, 72, 72, 96, 120, 128};
    const int64_t side = SIDES[random_below(random, COUNT_OF(SIDES))];
    return index_max(side - 2 * round_up(depth, 4), 8);
}

int64_t recipe_pick_index(const Recipe *recipe, Random *random, Axis axis) {
    const int64_t count = recipe->count[axis];
    if (one_in(random, 2)) {
        return random_between(random, 0, count - 1);
    }
    const int64_t side = pick_tile_side(random, recipe->depth);
    const int64_t seam = side * random_between(random, 0, count / side);
    return (seam + count - random_below(random, 2)) % count;
}

Box recipe_pick_box(const Recipe *recipe, Random *random, int64_t longest) {
    Box box;
    for (Axis axis = 0; axis < PLANE_AXES; axis++) {
        box.from[axis] = recipe_pick_index(recipe, random, axis);
        box.to[axis] =
            index_min(box.from[axis] + random_between(random, 1, longest), recipe->count[axis]);
    }
    return box;
}
