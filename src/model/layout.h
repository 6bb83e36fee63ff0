// Every copy of every shape, as polygons: repeated, wrapped around periodic sides, and continued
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
    bool *placed;     // by shape: whether any of it lies in the domain
    Mask *masks;      // by shape; `bitmap` is NULL unless it is an image
    Pool pool;
} Layout;

// Lays out all that the lattice holds. Conductors are widened to layout_least_thickness. Call
// layout_free even after a failure.
Status layout_build(const Scenario *scenario, const Grid *grid, double main_frequency,
                    Layout *layout, Report *report);
void layout_free(Layout *layout);

// The least thickness, in metres, that the grid resolves: a thinner conductor could have gaps.
double layout_least_thickness(const Layout *layout, const Shape *shape);
// Whether layout_build widens the shape if it is thinner than that.
bool layout_can_widen(const Layout *layout, const Shape *shape);

// The box in which to look up a patch's mask: within the edges, and without the offset.
Bounds layout_mask_box(const Layout *layout, const Patch *patch, const Bounds *box);

static inline size_t layout_material(const Layout *layout, size_t shape) {
    const Scenario *scenario = layout->scenario;
    return shape == NO_SHAPE ? scenario->domain.background : scenario->shapes[shape].material;
}
