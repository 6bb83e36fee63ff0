// Measures what the shapes put into a corner's box, for the method that suits it.
#pragma once

#include "geometry/ray.h"
#include "media/full_tensor.h"
#include "media/split_flux.h"
#include "media/subpixel.h"

typedef enum {
    CORNER_UNCUT,    // by any slanted face
    CORNER_DIAGONAL, // no other method can take its face
    CORNER_TENSOR,
    CORNER_SPLIT,
} CornerMethod;

typedef struct {
    CornerMethod method;
    bool is_plasmonic;  // such a metal fills a notable part of the box, but not all
    EpsilonMeans means; // for the tensor
    SplitBox split;
} CornerScan;

// One thread's working memory. It starts zeroed, but for what a Smoother and a Ray need.
typedef struct {
    Smoother smoother;
    Ray ray;
    RegionStore store;
} CornerScanner;

// The boxes of some corners, with a margin of so many cells.
Bounds corners_bounds(const Grid *grid, const Box *corners, double margin);

// `near` holds the box with a margin of half a cell. On a wall or a mirror plane, `inside` is -1 or
// 1 for the side that the other mirrors; along other axes it is 0. False if memory ran out.
bool corner_scan(CornerScanner *scanner, const Region *near, Site corner, const int inside[AXES_3D],
                 CornerScan *scan);
// The mixture about the half of an edge that lies outside the box. False if memory ran out.
bool corner_scan_beyond(CornerScanner *scanner, const Region *near, Site corner, int edge,
                        Mixture *mixture);
// False if memory ran out in any scan.
bool corner_scanner_close(CornerScanner *scanner);
