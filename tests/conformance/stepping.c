// Every feature of a problem, and every mix of them.
#include <string.h>

#include "conformance/check.h"
#include "conformance/suite.h"
#include "conformance/verify.h"

// The number of ways to pick one of `choices` for each axis.
static int count_mixes(const Round *round, int choices) {
    return choices * choices * (round->volume ? choices : 1);
}

static void set_periods(Recipe *recipe, int axes) {
    for (Axis axis = 0; axis < AXES_3D; axis++) {
        recipe->lattice.periodic[axis] = axes >> axis & 1;
    }
}

void tiny_grids(Round *round) {
    static const int64_t SIDES[] = {1, 2, 3, 9, 5};
    const int n = round->volume ? 4 : 5;
    for (int mix = 0; mix < count_mixes(round, n); mix++) {
        const Recipe recipe =
            recipe_crowded(round, SIDES[mix % n], SIDES[mix / n % n], SIDES[mix / n / n]);
        verify(&recipe);
    }
}

void every_depth(Round *round) {
    for (int depth = 1; depth <= round_depth_limit(round); depth++) {
        Recipe recipe = recipe_moderate(round);
        recipe_set_depth(&recipe, &round->random, depth);
        verify(&recipe);
    }
}

void default_and_excessive_depths(Round *round) {
    Recipe recipe = recipe_moderate(round);
    recipe_set_depth(&recipe, &round->random, round_depth_limit(round));
    recipe.depth = 0;
    verify(&recipe);
    recipe.depth = round_depth_limit(round) + 5;
    verify(&recipe);
}

void short_periods(Round *round) {
    for (int axes = 1; axes < count_mixes(round, 2); axes++) {
        for (int64_t period = 1; period <= 4; period++) {
            Recipe recipe = recipe_moderate(round);
            for (Axis axis = 0; axis < AXES_3D; axis++) {
                if (axes >> axis & 1) {
                    recipe.lattice.periodic[axis] = true;
                    recipe.lattice.count[axis] = period;
                }
            }
            verify(&recipe);
        }
    }
}

// So many volumes must be small, so each has just one axis that is longer than a brick.
static Recipe slender(Round *round) {
    Recipe recipe = recipe_moderate(round);
    const Axis longest = (Axis)random_below(&round->random, AXES_3D);
    for (Axis axis = 0; round->volume && axis < AXES_3D; axis++) {
        recipe.lattice.count[axis] = random_between(&round->random, 2, 5 * round_scale(round)) +
                                     (axis == longest ? brick_side(axis, recipe.depth) : 0);
    }
    return recipe;
}

// Each axis has a CPML on neither side, the low one, the high one or both, or else is periodic.
void every_mix_of_sides(Round *round) {
    enum { PERIODIC = 4, CHOICES };
    for (int mix = 0; mix < count_mixes(round, CHOICES); mix++) {
        Recipe recipe = slender(round);
        const int thickest = (round->volume ? 4 : 16) * (one_in(&round->random, 4) ? 5 : 1);
        int digits = mix;
        for (Axis axis = 0; axis < AXES_3D; axis++, digits /= CHOICES) {
            recipe.lattice.periodic[axis] = digits % CHOICES == PERIODIC;
            for (int side = 0; side < 2; side++) {
                const int64_t layers = random_between(&round->random, 1, thickest);
                recipe.layers[axis][side] = digits % CHOICES >> side & 1 ? layers : 0;
            }
        }
        verify(&recipe);
    }
}

// A volume gets each mix of gains and each mix of keeps, in pairs that change with the round.
// Gains of 1 on both sides are unstable, but few steps leave the fields far from overflow.
void every_mix_of_absent_arrays(Round *round) {
    for (int mix = 0; mix < 1 << SLOTS_3D; mix++) {
        Recipe recipe = recipe_crowded(round, 37, round->volume ? 3 : 11, 3);
        const int conductances = round->volume ? 37 * mix + round->number : mix >> SLOTS_2D;
        for (Slot slot = 0; slot < lattice_slots(&recipe.lattice); slot++) {
            recipe.inverse_material[slot] = mix >> slot & 1 ? FILL_RANDOM : FILL_ABSENT;
            recipe.conductance[slot] = conductances >> slot & 1 ? FILL_RANDOM : FILL_ABSENT;
        }
        recipe_set_depth(&recipe, &round->random, 2);
        verify(&recipe);
    }
}

void lines_of_currents_and_taps(Round *round) {
    for (int periodic = 0; periodic < 2; periodic++) {
        Recipe recipe = recipe_moderate(round);
        set_periods(&recipe, periodic * (count_mixes(round, 2) - 1));
        recipe.lines = true;
        recipe.currents = recipe.probe_sites = 5000;
        verify(&recipe);
    }
}

// A GPU tabulates at most 2^22 values of currents at once.
void more_currents_than_one_table(Round *round) {
    Recipe recipe = recipe_crowded(round, 80, 80, 0);
    memset(recipe.layers, 0, sizeof recipe.layers);
    for (Slot slot = 0; slot < SLOTS_2D; slot++) {
        recipe.inverse_material[slot] = recipe.conductance[slot] = FILL_RANDOM;
    }
    recipe.sheet = false;
    recipe.runs = recipe.dft_regions = recipe.depth = 0;
    recipe.currents = 200000;
    recipe.steps = 250;
    Trial trial;
    trial_build(&trial, &recipe);
    assert_true(trial.problem.current_count * recipe.steps > 1 << 22);
    verify_tuned(&trial);
    trial_free(&trial);
}

void sheets_of_poles(Round *round) {
    for (int axes = 0; axes < count_mixes(round, 2); axes++) {
        Recipe recipe = recipe_moderate(round);
        set_periods(&recipe, axes);
        recipe.sheet = true;
        recipe.runs = 100;
        verify(&recipe);
    }
}

void coupled_sites_everywhere(Round *round) {
    for (int axes = 0; axes < count_mixes(round, 2); axes++) {
        Recipe recipe = recipe_moderate(round);
        set_periods(&recipe, axes);
        recipe.coupled_boxes = 60;
        recipe.lines = true;
        verify(&recipe);
    }
}

// Nothing is written, so this also shows that all state starts at zero. Random CPML profiles,
// poles and couplings need not be passive, and so have no place in a long run.
void long_runs_from_rest(Round *round) {
    Recipe recipe = recipe_moderate(round);
    recipe.at_rest = recipe.sheet = true;
    recipe.currents = recipe.probe_sites = recipe.dft_regions = 3;
    verify(&recipe);

    for (Axis axis = 0; axis < lattice_axes(&recipe.lattice); axis++) {
        recipe.lattice.count[axis] = round->volume ? 3 : 12;
        recipe.layers[axis][0] = recipe.layers[axis][1] = 0;
    }
    for (Slot slot = 0; slot < lattice_slots(&recipe.lattice); slot++) {
        recipe.inverse_material[slot] = recipe.conductance[slot] = FILL_RANDOM;
    }
    set_periods(&recipe, 1 << AXIS_X | 1 << AXIS_Y);
    recipe.sheet = false;
    recipe.runs = recipe.coupled_boxes = 0;
    recipe.steps = 1103;
    verify(&recipe);
}

// Every path flushes them in single precision, and none does in double.
void denormals_are_treated_alike(Round *round) {
    Recipe recipe = slender(round);
    recipe.amplitude = 30 * REAL_MIN;
    verify(&recipe);

    // The caller's own arithmetic must be as it was.
    volatile Real smallest_normal = REAL_MIN;
    assert_true(smallest_normal / 2 > 0);
}
