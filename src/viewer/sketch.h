// What a drawing tool has drawn so far, and the section that it becomes.
#pragma once

#include "viewer/grips.h"
#include "viewer/material_choices.h"

typedef enum {
    TOOL_EXPLORE,
    TOOL_SELECT,
    TOOL_WALL,
    TOOL_SLIT,
    TOOL_BLOCK,
    TOOL_DISC,
    TOOL_POLYGON,
    TOOL_FLAT_WAVE,
    TOOL_BEAM,
    TOOL_POINT_SOURCE,
    TOOL_LINE_SOURCE,
    TOOL_PLANE_WAVE,
    TOOL_SCREEN,
    TOOL_PROBE,
    TOOL_FLUX,
    TOOL_MAP,
    TOOL_COUNT
} Tool;

// How the two points of a drag are read.
typedef enum {
    STROKE_NONE,
    STROKE_POINT,
    STROKE_ARROW,
    STROKE_LINE,
    STROKE_AXIAL_LINE,
    STROKE_FRONT, // a line across the domain, at right angles to the drag
    STROKE_BOX,
    STROKE_DISC,
    STROKE_POLYGON
} Stroke;

typedef struct {
    const char *label, *hint;
    const char *stem, *type; // of the section's name, and its `type`
    SectionKind kind;
    Stroke stroke;
} ToolFacts;

enum { MOST_VERTICES = MOST_GRIPS - 1 };

typedef struct {
    Tool tool;
    Point points[MOST_VERTICES]; // a drag has two, which are equal for a click
    size_t count;
    double step; // m: what its lengths are rounded to
} Sketch;

// A rectangle, turned about its centre.
typedef struct {
    Point center, size;
    double angle;
} Slab;

const ToolFacts *tool_facts(Tool tool);

// Where a drag ends: a line is drawn along an axis if it must be, or nearly is.
Point sketch_end(const Sketch *sketch);
// Of a plane wave or a beam, in whole steps of 5°.
double sketch_angle(const Sketch *sketch);
// The ends of a flat wave's line.
void sketch_front(const Sketch *sketch, const Domain *domain, Point ends[2]);
// What a wall or a slit will be. False if there is none, as where a slit misses every wall.
bool sketch_slab(const Sketch *sketch, const Scenario *scenario, const Grid *grid, Slab *slab);

// Gives the edit that adds it, or else returns what the user should do instead.
const char *sketch_edit(const Sketch *sketch, const Scenario *scenario, const Grid *grid,
                        const MaterialChoice *material, Edit *edit);
