// The lines of a picture in perspective: thin wires, sources, ports, monitors and the domain's box.
#pragma once

#include "geometry/geometry.h"

typedef enum { LINE_WIRE, LINE_SOURCE, LINE_MONITOR, LINE_REGION, LINE_EDGE, LINE_FLOOR } LineRole;

typedef struct {
    double from[AXES_3D], to[AXES_3D]; // m
    LineRole role;
    double radius;   // m: of a wire
    size_t material; // of a wire
} SpaceLine;

typedef LIST(SpaceLine) SpaceLines;

// The distance, in metres, between the lines on the floor, which lie at its multiples.
double floor_line_spacing(const Grid *grid);
// Appends the lines, cut down to the domain. False if memory ran out.
bool space_lines_collect(const Geometry *geometry, SpaceLines *lines);
