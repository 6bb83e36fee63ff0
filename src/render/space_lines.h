// The lines of a picture in perspective: thin wires, sources, ports, monitors and the domain's box.
#pragma once

#include "geometry/geometry.h"

// A line of a wall is drawn only while that wall lies behind the domain.
typedef enum { LINE_WIRE, LINE_SOURCE, LINE_MONITOR, LINE_REGION, LINE_EDGE, LINE_WALL } LineRole;

typedef struct {
    double from[AXES_3D], to[AXES_3D]; // m
    LineRole role;
    double radius;   // m: of a wire
    size_t material; // of a wire
    Axis wall;       // the normal of a wall's line
} SpaceLine;

typedef LIST(SpaceLine) SpaceLines;

// The distance, in metres, between the lines on the walls, which lie at its multiples.
double wall_line_spacing(const Grid *grid);
// Appends the lines, cut down to the domain. False if memory ran out.
bool space_lines_collect(const Geometry *geometry, SpaceLines *lines);
