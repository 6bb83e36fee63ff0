// Every copy of every shape, as patches: repeated, wrapped around periodic sides, and continued
// past the other sides. Lengths are in cells, from the low corner of the domain.
#pragma once

#include "model/mask.h"
#include "model/patch.h"

// Stands for the background where a shape's index is expected.
#define NO_SHAPE SIZE_MAX

typedef LIST(Patch) Patches;

// It points into itself, so it must not be moved.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    Bounds edges;     // past these, nothing changes any more; infinite along a periodic axis
    Patches patches;  // a later one covers an earlier one
    Outline vertices; // of the patches
    bool *conductor;  // by material: whether it is painted as a perfect conductor
    bool *plasmonic;  // by material: whether Re ε < 0 at the main frequency
    bool *placed;     // by shape: whether any of it lies in the domain
    Mask *masks;      // by shape; `bitmap` is NULL unless it is an image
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
bool scenery_patch_holds(const Scenery *scenery, const Patch *patch,
                         const double point[VOLUME_AXES]);
// The box in which to look up a patch's mask: within the edges, and without the offset.
Bounds scenery_mask_box(const Scenery *scenery, const Patch *patch, const Bounds *box);

static inline size_t scenery_material(const Scenery *scenery, size_t shape) {
    const Scenario *scenario = scenery->scenario;
    return shape == NO_SHAPE ? scenario->domain.background : scenario->shapes[shape].material;
}
