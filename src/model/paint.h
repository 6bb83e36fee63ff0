// Finds the mixture at every site of a slot, at a cost that follows the length of the outlines.
#pragma once

#include "model/coverage.h"

// Threads paint bands of this many rows.
enum { BAND_ROWS = 64 };

// Takes sites that share one mixture. They lie within one band, and bands run in parallel. False
// if memory ran out.
typedef bool Brush(void *canvas, const Box *sites, const Mixture *mixture);

// Gives every site of the slot to the brush once, and marks the shapes that are seen anywhere.
// False if memory ran out.
bool paint_slot(const Scenery *scenery, Slot slot, Brush *brush, void *canvas, bool *shape_seen);
