// What lies in the cell-sized box around one site.
#pragma once

#include "model/scenery.h"

// Where a box holds more materials, those with the smallest fills are left out.
enum { MOST_PARTS = 8 };

typedef struct {
    uint32_t material;
    float fill;
} Part;

// The materials other than conductors. Their fills add up to 1, unless there are none.
typedef struct {
    Part parts[MOST_PARTS];
    uint32_t count;
    float across; // n²: the mean square of the faces' normal, along the site's field
    float closed; // the share in conductors: of the site itself in TM slot Z, of its box in TE
                  // slot Z, and of the line between two corners of the grid in slots X and Y
} Mixture;

// A box of `ground`, a shape or NO_SHAPE, under patches that are clipped to it.
typedef struct {
    Bounds box;
    size_t ground;
    const Patch *patches;
    size_t count;
} Stack;

typedef struct {
    size_t shape, material;
    double opacity, share;
    int winding;
} Sheet;

typedef struct {
    double at;
    double facing; // |cos| of the angle between the scan line and the edge's normal
    size_t sheet;
    int direction;
} Crossing;

// One thread's working memory. All but the first two fields start zeroed.
typedef struct {
    const Scenery *scenery;
    Slot slot;
    LIST(Sheet) sheets; // after coverage_of: the ground and the patches, with their visible shares
    LIST(Crossing) crossings;
    LIST(double) breaks;
    int most_faces; // that one scan line through the box has met
} Scanner;

// `site` is the site's position: the box's middle, unless a wall cuts the box. False if memory ran
// out.
bool coverage_of(Scanner *scanner, const Stack *stack, const double site[PLANE_AXES],
                 Mixture *mixture);
Mixture coverage_of_material(const Scenery *scenery, size_t material);
void scanner_free(Scanner *scanner);
