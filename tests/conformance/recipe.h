// The outline of a random problem. Tests draw one, change what they are about, and build a Trial.
#pragma once

#include "common/features.h"
#include "conformance/random.h"
#include "core/problem.h"

typedef enum {
    FILL_ABSENT,   // NULL
    FILL_ONES,     // but for a small patch
    FILL_TERRACES, // one value, with another in a large box and a small patch
    FILL_RANDOM,
    FILL_COUNT
} Fill;

typedef struct {
    uint64_t seed;
    int64_t count[PLANE_AXES];
    bool periodic[PLANE_AXES];
    int64_t layers[PLANE_AXES][2]; // of CPML, on the low and the high side, as far as they fit
    Fill gain[PLANE_SLOTS], keep[PLANE_SLOTS];
    int currents, taps, runs, transforms; // how many are scattered over the grid
    bool lines;                           // adds whole rows and columns of currents and taps
    bool sheet;                           // adds a block of rows full of poles
    bool at_rest;                         // the state starts at zero
    double amplitude;                     // of the state and the signals
    int depth;
    int64_t steps;
} Recipe;

// Any mix of all features, with a depth and a number of steps that it does not divide.
Recipe recipe_crowded(Random *random, int64_t columns, int64_t rows);
// A grid large and empty enough for fast tiles, most of it with these features. It grows with the
// round.
Recipe recipe_open(Random *random, FeatureSet features, int round);
void recipe_set_depth(Recipe *recipe, Random *random, int depth);

// An index of an axis, with a liking for its ends and for the seams between tiles.
int64_t recipe_pick_index(const Recipe *recipe, Random *random, Axis axis);
// A box within the lattice that is not empty, with no side over `longest`.
Box recipe_pick_box(const Recipe *recipe, Random *random, int64_t longest);
// The side of the part that some tile owns at this depth.
int64_t pick_tile_side(Random *random, int depth);
