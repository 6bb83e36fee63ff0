// The outline of a random problem. Tests draw one, change what they are about, and build a Trial.
#pragma once

#include "conformance/cells.h"
#include "conformance/random.h"
#include "plan/tile_kinds.h"

// One pass over a test.
typedef struct {
    int number;  // from 0
    bool volume; // else its problems are planes
    Random random;
} Round;

typedef enum {
    FILL_ABSENT,   // NULL
    FILL_ONES,     // but for a small patch
    FILL_TERRACES, // one value, with another in a large box and a small patch
    FILL_RANDOM,
    FILL_COUNT
} Fill;

typedef struct {
    uint64_t seed;
    Lattice lattice;            // but for its pitch
    int64_t layers[AXES_3D][2]; // of CPML, on the low and the high side, as far as they fit
    bool graded;                // each difference spans a width of its own
    Fill inverse_material[SLOTS_3D], conductance[SLOTS_3D];
    bool extruded; // coefficients do not vary along z, but for a patch in a few
    Cell speck; // unless it is in plane 0, every coefficient changes there, and stays so above it
    int currents, probe_sites, runs, dft_regions; // how many are scattered over the grid
    int coupled_boxes; // how many boxes are mostly filled with coupled sites
    bool lines;        // adds currents and probes all along each axis
    bool sheet;        // adds a block of rows full of poles
    int family_poles;  // unless 0, adds a large, ragged patch of poles of one family
    Phase family_phase;
    bool filled;      // in a plane, one medium fills that patch, and it reaches the sides
    bool springless;  // the family is of Drude poles
    bool at_rest;     // the state starts at zero
    double amplitude; // of the state and the signals
    int depth;
    int64_t steps;
} Recipe;

// 1, 2, 3, 1, ...: by how much a round's grids may be larger.
int64_t round_scale(const Round *round);
int round_depth_limit(const Round *round);

// Any mix of all features, with a depth and a number of steps that it does not divide. Only a
// round of volumes reads `planes`.
Recipe recipe_crowded(Round *round, int64_t columns, int64_t rows, int64_t planes);
// A crowded one that spans a few of the GPU's tiles or bricks.
Recipe recipe_moderate(Round *round);
// A plane large and empty enough for fast tiles, most of it with what a shape of tile can hold.
Recipe recipe_open(Round *round, const TileShape *shape);
// A volume that is as cheap as can be for its height.
Recipe recipe_tower(Round *round, int64_t planes);
// Gains on a volume's E alone, and no losss: the GPU has a kernel for just that.
void recipe_make_dielectric(Recipe *recipe, Fill fill);
void recipe_set_depth(Recipe *recipe, Random *random, int depth);

// These two have a liking for the lattice's ends and for the seams between tiles or bricks.
Cell recipe_pick_cell(const Recipe *recipe, Random *random);
// Within the lattice and not empty, with no side over `longest`. In 2-D it is not solid.
Box recipe_pick_box(const Recipe *recipe, Random *random, int64_t longest);
// The side of the part that some tile owns at this depth.
int64_t pick_tile_side(Random *random, int depth);
// Along z it is that of a GPU with more multiprocessors than bricks.
int64_t brick_side(Axis axis, int depth);
