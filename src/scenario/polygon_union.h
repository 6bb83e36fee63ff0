// The outline of what any of some polygons covers.
#pragma once

#include "scenario/loops.h"
#include "scenario/mistakes.h"

// It starts zeroed. No two loops cross, and the inside lies on the left of every edge.
typedef struct {
    Loops loops;
    double widest_gap; // that was closed, or 0
} PolygonUnion;

// Gaps between the polygons that are no wider than `gap`, and much longer than wide, are closed.
// Vertices are rounded to about 1e-10 of the polygons' extent.
bool polygon_union(const Loops *polygons, double gap, PolygonUnion *merged, Complaint *complaint);
