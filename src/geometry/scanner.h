// Follows lines through the cell-sized box around one site, to find what fills it.
#pragma once

#include "geometry/stack.h"

// In cells.
static const double NEGLIGIBLE = 1e-6;

typedef struct {
    size_t shape, material;
    double opacity, share;
    double seen;            // in the current piece
    double beneath, unlike; // what shows through it; the part of that of other materials
    bool blends;            // it is an image whose grey is a partial fill
    int winding;
} ShapeShare;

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
    const double *site;      // the box's middle, unless a wall cuts the box
    const Patch *sphere;     // the topmost, or NULL
    LIST(ShapeShare) sheets; // the ground and the patches, with their visible shares
    LIST(Crossing) crossings;
    LIST(double) breaks[AXES_3D];
    // A binary tree of which sheets the scan is in. Node n has the children 2 n and 2 n + 1.
    LIST(bool) inside;
    Bounds strip;      // what the current scan line stands for
    bool layers_image; // an image shares the box with another patch
    int most_faces;    // that one scan line through the box has met
    // Set by coverage_of.
    bool left_out_part, slanted_metal;
} Scanner;

// Turns to a new box, in which all shares are 0. False if memory ran out.
bool scanner_start(Scanner *scanner, const Stack *stack, const double site[AXES_3D]);
void scanner_free(Scanner *scanner);

// Gives the sheets their shares. Returns the mean of n² along the slot's field, over the faces.
double scanner_share_box(Scanner *scanner);
// The sheet at a point that is moved from the site, but stays in the box.
ShapeShare *scanner_sheet_near(const Scanner *scanner, const double move[AXES_3D]);

// The share in conductors of the box's line, or plane, through the site. What lies on a conductor's
// face is closed.
double scanner_line_closed(Scanner *scanner, Axis along);
double scanner_plane_closed(Scanner *scanner, Axis normal);
