// Cuts the march's windows along z, so that all multiprocessors finish together.
#pragma once

#include "core/list.h"
#include "plan/bricks.h"

// A window through all planes.
typedef struct {
    Brick brick;
    const float *elapsed; // by plane, and one more: the time that all those below it take
} BrickColumn;

typedef LIST(BrickColumn) BrickColumns;

// Gives the bricks in the order in which they should start. False if memory ran out.
bool bricks_schedule(const BrickColumns *columns, int32_t planes, int steps, int multiprocessors,
                     BrickColumns *bricks);
