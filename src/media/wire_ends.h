// What the ends of a thin wire meet.
#pragma once

#include "geometry/geometry.h"
#include "geometry/wire.h"

typedef enum {
    END_FREE,     // it keeps its true place, between nodes
    END_HELD,     // it goes to the nearest node: at another wire, a side, or a narrow gap
    END_TERMINAL, // it goes to the node of a port or a lumped element
    END_METAL     // it goes on until it is in the conductor that it touches
} EndKind;

typedef struct {
    EndKind kind;
    int32_t line[AXES_3D]; // of a terminal's node
    Axis axis;             // of its gap; AXES_3D for any other end
} WireEnd;

// `wire` is one of the geometry's. False if memory ran out.
bool wire_end_find(const Geometry *geometry, const Solid *wire, Side side, WireEnd *end);
