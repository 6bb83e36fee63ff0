// Cuts a unit cube about the origin in two, by joining the points where a face crosses its edges,
// as marching cubes does (Lorensen and Cline, Computer Graphics 21, 163, 1987). Cubes that share a
// side thus cut it alike. A square is a cube whose upper vertices repeat the lower ones.
#pragma once

#include "media/corner.h"

enum { CUBE_VERTICES = 8 };

// Bit a of a vertex's number is its side along axis a.
typedef struct {
    int piece[CUBE_VERTICES];
    // How far from a low vertex the edge along an axis is crossed, if its ends differ.
    double crossing[CUBE_VERTICES][AXES_3D];

} CubeSamples;

typedef struct {
    double share[CORNER_EDGES];        // of each side
    double arm[CORNER_EDGES][AXES_3D]; // from the cut's centroid to that of the share
    double volume;
} CubePiece;

typedef struct {
    CubePiece pieces[MOST_PIECES];
    double centroid[AXES_3D], normal[AXES_3D]; // of the cut; the normal points into piece 0
} CutCube;

// For the first `edges` sides. False unless the cut is one face, and nearly flat.
bool cube_cut(const CubeSamples *samples, int edges, CutCube *cube);
// The same cut, moved along its normal until piece 0 has this volume, but not far. That makes up
// for what flat cuts take from a curved solid.
CutCube cube_shift(const CubeSamples *samples, int edges, const CutCube *cube, double volume);
