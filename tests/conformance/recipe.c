#include "conformance/recipe.h"

#include "conformance/subject.h"
#include "core/list.h"
#include "plan/bricks.h"

enum { LARGEST_SCALE = 3 };

static int some(Random *random, int most) {
    return one_in(random, 4) ? 0 : (int)random_between(random, 1, most);
}

int64_t round_scale(const Round *round) {
    return 1 + round->number % LARGEST_SCALE;
}

int round_depth_limit(const Round *round) {
    return round->volume ? subject.volume_depth_limit : subject.plane_depth_limit;
}

static Recipe recipe_bare(Round *round, int64_t columns, int64_t rows, int64_t planes) {
    Random *random = &round->random;
    Recipe recipe = {.seed = random_bits(random),
                     .lattice.count = {columns, rows, round->volume ? planes : 0},
                     .amplitude = 1};
    recipe.graded = recipe.seed % 3 == 0;
    for (Axis axis = 0; axis < lattice_axes(&recipe.lattice); axis++) {
        recipe.lattice.periodic[axis] = one_in(random, 4);
        recipe.layers[axis][0] = some(random, round->volume ? 7 : 20);
        recipe.layers[axis][1] = some(random, round->volume ? 7 : 20);
        if ((recipe.seed >> (8 + 2 * axis)) % 4 == 0) {
            recipe.layers[axis][0] = 1; // a mirror plane
        }
    }
    const int deepest = 1 + random_below(random, round_depth_limit(round));
    recipe_set_depth(&recipe, random, round->volume ? 1 + random_below(random, deepest) : deepest);
    return recipe;
}

void recipe_make_dielectric(Recipe *recipe, Fill fill) {
    for (Slot slot = 0; slot < SLOTS_3D; slot++) {
        recipe->inverse_material[slot] = slot_phase(slot) == PHASE_E ? fill : FILL_ABSENT;
        recipe->conductance[slot] = FILL_ABSENT;
    }
}

Recipe recipe_crowded(Round *round, int64_t columns, int64_t rows, int64_t planes) {
    Random *random = &round->random;
    Recipe recipe = recipe_bare(round, columns, rows, planes);
    const Phase slow = (Phase)random_below(random, PHASE_COUNT); // its gains keep the run stable
    for (Slot slot = 0; slot < lattice_slots(&recipe.lattice); slot++) {
        const Fill inverse_material = (Fill)random_below(random, FILL_COUNT);
        recipe.inverse_material[slot] = slot_phase(slot) == slow ? FILL_RANDOM : inverse_material;
        recipe.conductance[slot] = (Fill)random_below(random, FILL_COUNT);
    }
    if (round->volume && one_in(random, 3)) {
        recipe_make_dielectric(&recipe, FILL_RANDOM);
    }
    recipe.extruded = round->volume && one_in(random, 2);
    recipe.currents = some(random, 40);
    recipe.probe_sites = some(random, 40);
    recipe.runs = some(random, 40);
    recipe.dft_regions = some(random, round->volume ? 2 : 5);
    recipe.coupled_boxes = recipe.seed / 7 % 2 ? (int)(1 + recipe.seed / 14 % 8) : 0;
    recipe.lines = one_in(random, 4);
    recipe.sheet = one_in(random, 4);
    if (round->volume && one_in(random, 4)) {
        recipe.family_poles = 1 + random_below(random, 3);
    }
    return recipe;
}

Recipe recipe_moderate(Round *round) {
    Random *random = &round->random;
    const int64_t scale = round_scale(round);
    if (!round->volume) {
        const int64_t columns = random_between(random, 45, 100 * scale);
        return recipe_crowded(round, columns, random_between(random, 30, 60 * scale), 0);
    }
    const int64_t columns = random_between(random, 2, 16 * scale * scale);
    const int64_t rows = random_between(random, 5, 20 * scale);
    return recipe_crowded(round, columns, rows, random_between(random, 5, 20 * scale));
}

Recipe recipe_open(Round *round, const TileShape *shape) {
    const FeatureSet features = shape->features;
    Random *random = &round->random;
    const int64_t scale = round_scale(round);
    const int64_t columns = random_between(random, 280, 400 * scale);
    Recipe recipe = recipe_bare(round, columns, random_between(random, 240, 300 * scale), 0);
    const Fill bulk = features & FEATURE_VARIED ? FILL_RANDOM : FILL_TERRACES;
    for (Slot slot = 0; slot < SLOTS_2D; slot++) {
        const bool has_material =
            features & (slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY);
        const bool has_loss = features & (slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY);
        recipe.inverse_material[slot] =
            has_material ? bulk : (Fill)random_between(random, FILL_ABSENT, FILL_ONES);
        recipe.conductance[slot] =
            has_loss ? bulk : (Fill)random_between(random, FILL_ABSENT, FILL_ONES);
    }
    recipe.currents = recipe.probe_sites = recipe.runs = (int)scale;
    recipe.coupled_boxes = (int)(recipe.seed / 7 % 2);
    recipe.dft_regions = one_in(random, 3);
    recipe.filled = shape->poles > 0;
    recipe.springless = recipe.filled && !shape->has_p;
    recipe.family_poles = recipe.filled ? shape->poles - (shape->poles > 2 && one_in(random, 2))
                          : features & EVERY_POLE ? 1 + random_below(random, 2)
                                                  : 0;
    recipe.family_phase = features & FEATURE_POLES_Z ? PHASE_E : PHASE_H;
    return recipe;
}

Recipe recipe_tower(Round *round, int64_t planes) {
    Recipe recipe = recipe_bare(round, 2, 1, planes);
    recipe_make_dielectric(&recipe, FILL_RANDOM);
    for (Axis axis = 0; axis < AXES_3D; axis++) {
        recipe.lattice.periodic[axis] = axis == AXIS_Y;
    }
    recipe.currents = recipe.probe_sites = recipe.runs = 20;
    recipe.steps = 2;
    return recipe;
}

void recipe_set_depth(Recipe *recipe, Random *random, int depth) {
    recipe->depth = depth;
    recipe->steps = depth * random_between(random, 1, depth > 8 ? 1 : 2);
    recipe->steps += random_between(random, 1, index_min(index_max(depth - 1, 1), 11));
}

int64_t pick_tile_side(Random *random, int depth) {
    static const int64_t SIDES[] = {48, 64, 64, 72, 72, 96, 120, 128};
    const int64_t side = SIDES[random_below(random, COUNT_OF(SIDES))];
    return index_max(side - 2 * round_up(depth, 4), 8);
}

int64_t brick_side(Axis axis, int depth) {
    const int64_t height = PATCH_SIDE * MOST_MARCH_WARPS - 2 * index_min(depth, MOST_MARCH_STEPS);
    return axis == AXIS_X ? BRICK_WIDTH : axis == AXIS_Y ? height : LEAST_BRICK_DEPTH;
}

static int64_t pick_index(const Recipe *recipe, Random *random, Axis axis) {
    const int64_t count = recipe->lattice.count[axis];
    if (one_in(random, 2)) {
        return random_between(random, 0, count - 1);
    }
    const int64_t side = lattice_is_3d(&recipe->lattice) ? brick_side(axis, recipe->depth)
                                                         : pick_tile_side(random, recipe->depth);
    const int64_t seam = side * random_between(random, 0, count / side);
    const int reach = lattice_is_3d(&recipe->lattice) ? MOST_MARCH_STEPS : 1;
    return (seam + reach * count + random_between(random, -reach, reach - 1)) % count;
}

Cell recipe_pick_cell(const Recipe *recipe, Random *random) {
    Cell cell = {{0}};
    for (Axis axis = 0; axis < lattice_axes(&recipe->lattice); axis++) {
        cell.at[axis] = pick_index(recipe, random, axis);
    }
    return cell;
}

Box recipe_pick_box(const Recipe *recipe, Random *random, int64_t longest) {
    Box box = {{0}, {0}};
    for (Axis axis = 0; axis < lattice_axes(&recipe->lattice); axis++) {
        box.from[axis] = pick_index(recipe, random, axis);
        box.to[axis] = index_min(box.from[axis] + random_between(random, 1, longest),
                                 recipe->lattice.count[axis]);
    }
    return box;
}
