// The points by which a selected item is resized and turned, and the edits that dragging makes.
#pragma once

#include "viewer/item.h"

typedef enum {
    GRIP_BODY,
    GRIP_TURN,
    GRIP_CORNER,
    GRIP_END,
    GRIP_LENGTH, // a radius or a waist
    GRIP_VERTEX
} GripRole;

typedef struct {
    GripRole role;
    Point at;
    Point side;      // corner: -1, 0 or 1 along each of the box's own axes
    const char *key; // end, length
    size_t vertex;
} Grip;

enum { MOST_GRIPS = 64 };

typedef struct {
    Grip items[MOST_GRIPS];
    size_t count;
} Grips;

// The pointer's way, and the round step of what it changes.
typedef struct {
    Point start, end;
    double step; // m
} Drag;

static inline double snapped_to(double length, double step) {
    return step * round(length / step);
}

// `unit` is the size of the window's lines, in metres.
Grips grips_of(const Item *item, double unit);
Edit grip_edit(const Scenario *scenario, const Item *item, const Grip *grip, Drag drag);
