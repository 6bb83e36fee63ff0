// What lies in the cell-sized box around one site.
#pragma once

#include "geometry/scanner.h"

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
    // The share in conductors. In a plane: of the site itself in TM slot Z, of its box in TE slot
    // Z, and of the line between two corners of the grid in slots X and Y. In a volume: of E's
    // edge, and of H's face.
    float closed;
} Mixture;

// Of a stack that has no patches, or is the box of a site at this place. In the second case it
// leaves the scanner's sheets with their shares. False if memory ran out.
bool coverage_of(Scanner *scanner, const Stack *stack, const double site[AXES_3D],
                 Mixture *mixture);
