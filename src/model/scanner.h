// Follows lines through the cell-sized box around one site, to find what fills it.
#pragma once

#include "model/scenery.h"

// In cells.
static const double NEGLIGIBLE = 1e-6;

// A box of `ground`, a shape or NO_SHAPE, under patches that are clipped to it along x and y.
typedef struct {
    Bounds box;
    size_t ground;
    const Patch *patches;
    size_t count;
    bool varies[VOLUME_AXES]; // false where no patch changes along the axis
} Stack;

typedef struct {
    size_t shape, material;
    double opacity, share;
    int winding;
} Sheet;

typedef struct {
    double at;
    double facing; // |cos| of the angle between the scan line and the face's normal
    size_t sheet;
    int direction;
} Crossing;

// One thread's working memory. All but the first two fields start zeroed.
typedef struct {
    const Scenery *scenery;
    Slot slot;
    const Stack *stack;
    const double *site;  // the box's middle, unless a wall cuts the box
    const Patch *sphere; // the topmost, or NULL
    LIST(Sheet) sheets;  // the ground and the patches, with their visible shares
    LIST(Crossing) crossings;
    LIST(double) breaks[VOLUME_AXES];
    int most_faces; // that one scan line through the box has met
} Scanner;

// Turns to a new box, in which all shares are 0. False if memory ran out.
bool scanner_start(Scanner *scanner, const Stack *stack, const double site[VOLUME_AXES]);
void scanner_free(Scanner *scanner);

// Gives the sheets their shares. Returns the mean of n² along the slot's field, over the faces.
double scanner_share_box(Scanner *scanner);
// The sheet at a point that is moved from the site, but stays in the box.
Sheet *scanner_sheet_near(const Scanner *scanner, const double move[VOLUME_AXES]);

// The share in conductors of the box's line, or plane, through the site. What lies on a conductor's
// face is closed.
double scanner_line_closed(Scanner *scanner, Axis along);
double scanner_plane_closed(Scanner *scanner, Axis normal);
