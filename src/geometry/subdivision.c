#include "geometry/subdivision.h"

// Halvings: 31 along x, and 6 each along y and z.
enum { MOST_LEVELS = 48 };

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep
static bool halve(const Subdivision *job, const Box *cells, const Region *outer,
                  RegionStore *level) {
    Box stored[MOST_STORED_PIECES];
    if (part_pieces(job->part, cells, stored) == 0) {
        return true;
    }
    Region region;
    if (!region_clip(outer, job->bounds(job->context, cells), level, &region)) {
        return false;
    }
    Axis longest = AXIS_X;
    int64_t length = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (region.varies[axis] && box_extent(cells, axis) >= length) {
            longest = axis;
            length = box_extent(cells, axis);
        }
    }
    if (length == 1) {
        return job->visit(job->context, cells, &region);
    }
    Box low = *cells, high = *cells;
    low.to[longest] = high.from[longest] = cells->from[longest] + length / 2;
    return halve(job, &low, &region, level + 1) && halve(job, &high, &region, level + 1);
}

bool subdivide(const Subdivision *job, const Box *cells) {
    const Region all = region_of_geometry(job->geometry);
    RegionStore levels[MOST_LEVELS] = {0};
    const bool done = halve(job, cells, &all, levels);
    for (int level = 0; level < MOST_LEVELS; level++) {
        region_store_free(&levels[level]);
    }
    return done;
}
