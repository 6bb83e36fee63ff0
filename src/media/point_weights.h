// The weights on sites that give a field component at a point, and that spread a current there.
//
// Away from faces they are linear along each axis. At a face, a site that lies in a conductor, or
// in a material where the component jumps, is replaced by a ghost value, which is extrapolated from
// the point's own side (the ghost fluid method: Fedkiw and others, Journal of Computational Physics
// 152, 457, 1999). Sources and probes share the weights, so they are reciprocal.
#pragma once

#include "geometry/ray.h"
#include "media/media_response.h"
#include "media/subpixel.h"

// The corners of a cell, and three more sites beyond each along each axis.
enum { MOST_POINT_WEIGHTS = 8 * (1 + 3 * AXES_3D) };

typedef struct {
    bool narrow_gap;   // it is too narrow for a site, so the weights depend on the frequency
    bool slanted_face; // much of the weight is extrapolated to one
} Doubts;

typedef struct {
    Site sites[MOST_POINT_WEIGHTS]; // as grid_locate_field gives them
    double weights[MOST_POINT_WEIGHTS];
    int count;
    Box reach;    // holds the sites before they are wrapped around periods; empty away from faces
    size_t shape; // the topmost at the point, or NO_SHAPE
    Doubts doubts;
} PointWeights;

// Serves the points of one region.
typedef struct {
    const Media *media;
    const Geometry *geometry;
    Region region, near;  // around the whole line, and around the current point
    double cell[AXES_3D]; // m: the widths of the cell that holds that point
    RegionStore stores[3];
    Ray ray;
    Smoother smoother;
    bool failed; // memory ran out
} Interpolator;

static inline Interpolator interpolator_of(const Media *media) {
    return (Interpolator){.media = media, .geometry = media->geometry};
}

// Prepares for the line between two points, which may be the same. All points are in metres.
void interpolator_aim(Interpolator *interpolator, const double from[], const double to[]);
// A point on a face counts on the side of the lower |ε|, and never inside a conductor. `on_line`
// is for the points of a line current, which must be the same in all edges up to a conductor.
PointWeights interpolator_weights(Interpolator *interpolator, Slot slot, const double point[],
                                  bool on_line);
// The materials along the line that it is aimed at. They hold until the next call.
const RaySegments *interpolator_segments(Interpolator *interpolator, const double from[],
                                         const double to[]);

static inline Doubts doubts_of_both(Doubts a, Doubts b) {
    return (Doubts){a.narrow_gap || b.narrow_gap, a.slanted_face || b.slanted_face};
}

// Warns of them. `kind` is "source" or "monitor", and `key` gives its place.
void report_doubts(Doubts doubts, const Section *section, const char *kind, const char *key,
                   Report *report);
// False if memory ran out in any call.
bool interpolator_close(Interpolator *interpolator);
