// Finds the corners of a part whose boxes a slanted face cuts, and gives each its energy.
#pragma once

#include "media/corner.h"
#include "media/lumped.h"
#include "media/paint.h"

typedef struct {
    const Geometry *geometry;
    const Part *part;
    double frequency;          // Hz: the main one
    Real *const *pec_fraction; // by slot, or NULL for each
    ShapeFindings *findings;
    const LumpedEdges *lumped; // the corners at their ends stay diagonal
} CornerSearch;

// It starts zeroed.
typedef struct {
    LIST(Corner) corners;
    LIST(Mixture) mixtures; // the first ones are the scenario's materials, each alone
} Corners;

// False if memory ran out. Call corners_free whatever the outcome.
bool corners_find(const CornerSearch *search, Corners *found);
void corners_free(Corners *corners);

// -1 or 1 for the stepped side of a wall or a mirror plane through a corner, and else 0.
int corner_inside(const Grid *grid, const Part *part, Site corner, Axis axis);
// Of an edge and of its box as they are stepped, in reference lengths.
double edge_length(const Grid *grid, Site edge);
double edge_volume(const Grid *grid, Site edge);
