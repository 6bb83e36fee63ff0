// What the shapes put into one box.
#pragma once

#include "geometry/geometry.h"

// The solids that cut the box, a later one over an earlier one, on top of a shape that fills it.
typedef struct {
    Bounds box;
    size_t background; // that shape, or NO_SHAPE
    const Solid *solids;
    size_t count;
    bool varies[AXES_3D]; // false where no solid changes along the axis
} Region;

// Holds the solids of one region at a time. It starts zeroed.
typedef struct {
    Solids solids;
    SolidStore pieces;
} RegionStore;

Region region_of_geometry(const Geometry *geometry);
// What `outer` holds in a box within its own. False if memory ran out.
bool region_clip(const Region *outer, Bounds box, RegionStore *store, Region *region);
void region_store_free(RegionStore *store);

// The topmost shape at a point, or NO_SHAPE.
size_t region_shape_at(const Region *region, const double point[AXES_3D]);
// Whether any of its solids is only partly filled.
bool region_has_image(const Region *region);
// Whether any of its solids has faces in any direction.
bool region_has_facets(const Region *region);
// Whether it has faces, and all of them lie across this axis. `varies` cannot tell, since any face
// of an outline marks both x and y.
bool region_is_layered(const Region *region, Axis axis);
