// The places where a line passes through the surfaces of solids.
#pragma once

#include "core/lattice.h"
#include "core/list.h"

typedef struct {
    double at;              // along the line
    double normal[AXES_3D]; // of the surface, with any length and either sign
    int winding;            // what the crossing adds to the solid's winding number
    uint32_t solid;         // for the caller, to tell several solids apart
} Crossing;

// It starts zeroed. `failed` stays set once memory has run out.
typedef struct {
    LIST(Crossing) list;
    bool failed;
} Crossings;

static inline void crossings_add(Crossings *crossings, Crossing crossing) {
    if (crossings->list.count < crossings->list.capacity || LIST_RESERVE(&crossings->list, 1)) {
        crossings->list.items[crossings->list.count++] = crossing;
    } else {
        crossings->failed = true;
    }
}

void crossings_sort(Crossings *crossings);
// Of one solid's sorted crossings: finds the next stretch inside it, from crossing *next on.
bool crossings_next_span(const Crossings *crossings, size_t *next, double *from, double *to);

// n²: the square of the unit normal's component along an axis. With no direction, all are equal.
static inline double normal_squared(const double n[AXES_3D], Axis axis) {
    const double total = n[AXIS_X] * n[AXIS_X] + n[AXIS_Y] * n[AXIS_Y] + n[AXIS_Z] * n[AXIS_Z];
    return total > 0 ? n[axis] * n[axis] / total : 1.0 / AXES_3D;
}
