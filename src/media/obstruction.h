// Finds the shape that a message should name, for something that is wrong at a site.
#pragma once

#include "core/format.h"
#include "media/media.h"

// The topmost shape within a cell of a point in metres, or else a wire or a sheet near it, or
// NO_SHAPE.
size_t shape_index_near(const Media *media, const double point[AXES_3D]);
// The name of that shape for a site, or NULL.
const char *shape_near(const Media *media, Site site);

typedef struct {
    const char *shape;
    ListText place;
} Obstruction;

// The shape that makes the media at two sites differ, and where it does.
Obstruction obstruction_between(const Media *media, Site site, Site reference);
