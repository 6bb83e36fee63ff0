// A shape, source or monitor of a 2-D scene, as the Select tool sees it.
#pragma once

#include "grid/grid.h"
#include "viewer/edit.h"

typedef struct {
    double x, y; // m
} Point;

typedef enum {
    FORM_NONE,
    FORM_FIXED,   // it has no place: a layer, or a monitor of the whole domain
    FORM_POINT,   // `position`
    FORM_LINE,    // `from` and `to`
    FORM_BOX,     // `center` and `size`, or the corners `from` and `to`
    FORM_DISC,    // `center` and `radius`
    FORM_RING,    // `center` and two radii
    FORM_POLYGON, // `center` and `points`
    FORM_PLACED,  // `center`, and an outline from a file
    FORM_BEAM,    // `position`, `angle` and `waist`
    FORM_WAVE,    // a plane wave's `angle`
} ItemForm;

// It points into a scenario.
typedef struct {
    ItemForm form;
    SectionKind kind;
    const Section *section;
    const Shape *shape; // NULL for other things
    Point center;
    Point from, to; // of a line or a beam's launch line
    Point size;     // of a box; x alone is a disc's radius or a beam's waist
    double angle;
    bool turns;
} Item;

static inline Point point_of(const double place[]) {
    return (Point){place[AXIS_X], place[AXIS_Y]};
}

static inline Point point_sum(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}

static inline Point point_difference(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static inline Point point_middle(Point a, Point b) {
    return (Point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static inline double point_distance(Point a, Point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

// Anticlockwise about the origin.
static inline Point point_turned(Point point, double angle) {
    return (Point){point.x * cos(angle) - point.y * sin(angle),
                   point.x * sin(angle) + point.y * cos(angle)};
}

// From the item's own axes, whose origin is its centre, to the scene's; and back.
Point item_to_scene(const Item *item, Point own);
Point item_from_scene(const Item *item, Point point);

// These give FORM_NONE if there is none.
Item item_named(const Scenario *scenario, const SectionId *id);
// The nearest marker within `reach` metres, or else the topmost shape there or that near.
Item item_at(const Scenario *scenario, const Grid *grid, Point point, double reach);
Item item_of_shape(const Shape *shape);
