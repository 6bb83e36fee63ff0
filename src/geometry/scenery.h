// Every copy of every shape, as patches: repeated, wrapped around periodic sides, and continued
// past the other sides. Lengths are in cells, from the low corner of the domain.
#pragma once

#include "geometry/mask.h"
#include "geometry/patch.h"

// Stands for the background where a shape's index is expected.
#define NO_SHAPE SIZE_MAX

// The patches are right up to this many cells past the ends of the lattice.
enum { SCENERY_MARGIN = 4 };

typedef LIST(Patch) Patches;

// It points into itself, so it must not be moved.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    Bounds edges;      // past these, nothing changes any more; infinite along a periodic axis
    Patches patches;   // a later one covers an earlier one
    Outline vertices;  // of the patches
    bool *conductor;   // by material: whether it is painted as a perfect conductor
    bool *plasmonic;   // by material: whether Re ε < 0 at the main frequency
    bool *metallic;    // by material: whether Im ε > Re ε there
    bool *placed;      // by shape: whether any of it lies in the domain
    bool *cut_short;   // by shape: whether it lost its ends for want of periodic images
    Mask *masks;       // by shape; `bitmap` is NULL unless it is an image
    double frequency;  // Hz: the main one
    bool coarse_metal; // a curved metal has far too few cells for any result to hold
    Pool pool;
} Scenery;

// Lays out all that the lattice holds. Conductors are widened to scenery_least_thickness, but along
// z a thin sheet only reaches out to the nearest plane of the grid. Call scenery_free even after a
// failure.
Status scenery_build(const Scenario *scenario, const Grid *grid, double main_frequency,
                     Scenery *scenery, Report *report);
void scenery_free(Scenery *scenery);

// The least thickness, in metres, that the grid resolves: a thinner conductor could have gaps.
double scenery_least_thickness(const Scenery *scenery, const Shape *shape);
// Whether scenery_build widens the shape if it is thinner than that.
bool scenery_can_widen(const Scenery *scenery, const Shape *shape);

// Whether a point lies in a patch, whatever its mask says.
bool scenery_patch_holds(const Scenery *scenery, const Patch *patch, const double point[AXES_3D]);
// Whether a point lies in a patch, and in a pixel of it that is at least half filled. The pixels of
// a conductor overlap slightly, so that two of them with a common corner leave no gap.
bool patch_covers(const Scenery *scenery, const Patch *patch, const double point[AXES_3D]);
// The box in which to look up a patch's mask: within the edges, and without the offset.
Bounds scenery_mask_box(const Scenery *scenery, const Patch *patch, const Bounds *box);

// The pixel of a patch's mask at a point.
void scenery_pixel_at(const Scenery *scenery, const Patch *patch, const double point[AXES_3D],
                      double pixel[AXES_2D]);

// The topmost shape at a point, given in metres along the grid's axes, or NO_SHAPE. A point on a
// face is outside the shape. It lays out only what lies there. False if memory ran out.
bool shape_at_point(const Scenario *scenario, const Grid *grid, const double point[],
                    size_t *shape);

static inline size_t shape_material(const Scenario *scenario, size_t shape) {
    return shape == NO_SHAPE ? scenario->domain.background : scenario->shapes[shape].material;
}

static inline size_t scenery_material(const Scenery *scenery, size_t shape) {
    return shape_material(scenery->scenario, shape);
}
