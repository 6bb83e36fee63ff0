#include "geometry/region.h"

Region region_of_geometry(const Geometry *geometry) {
    return (Region){.background = NO_SHAPE, geometry->solids.items, geometry->solids.count};
}

bool region_clip(const Region *outer, Bounds box, RegionStore *store, Region *region) {
    *region = (Region){box, .background = outer->background};
    store->solids.count = store->pieces.vertices.count = 0;
    for (size_t k = 0; k < outer->count; k++) {
        if (!bounds_overlap(&outer->solids[k].bounds, &box)) {
            continue;
        }
        Solid solid = outer->solids[k];
        bool varies[AXES_3D] = {0};
        const Cover cover = solid.kind->clip(&solid, &box, &store->pieces, varies);
        if (cover == COVER_INSIDE) {
            *region = (Region){box, .background = solid.shape};
            store->solids.count = 0;
        } else if (cover == COVER_CUT) {
            for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                region->varies[axis] |= varies[axis];
            }
            store->pieces.failed |= !LIST_PUSH(&store->solids, solid);
        }
    }
    region->solids = store->solids.items;
    region->count = store->solids.count;
    return !store->pieces.failed;
}

void region_store_free(RegionStore *store) {
    LIST_FREE(&store->solids);
    LIST_FREE(&store->pieces.vertices);
}

size_t region_shape_at(const Region *region, const double point[AXES_3D]) {
    for (size_t k = region->count; k-- > 0;) {
        if (solid_covers(&region->solids[k], point)) {
            return region->solids[k].shape;
        }
    }
    return region->background;
}

bool region_has_image(const Region *region) {
    bool image = false;
    for (size_t k = 0; k < region->count; k++) {
        image |= region->solids[k].kind->mean_density != NULL;
    }
    return image;
}

bool region_has_facets(const Region *region) {
    bool found = false;
    for (size_t k = 0; k < region->count; k++) {
        found |= region->solids[k].kind->facets != NULL;
    }
    return found;
}

static bool faces_lie_across(Polygon outline, Axis axis, double tolerance) {
    bool across = true;
    for (size_t k = 0; k < outline.count && across; k++) {
        const Vertex *a = polygon_vertex(outline, k), *b = polygon_next(outline, k);
        across = !a->face || fabs(b->at[axis] - a->at[axis]) <= tolerance;
    }
    return across;
}

bool region_is_layered(const Region *region, Axis axis) {
    bool layered = region->varies[axis] && !region->varies[axis == AXIS_Z ? AXIS_X : AXIS_Z] &&
                   !region_has_image(region);
    const double tolerance = GRID_TOLERANCE * bounds_extent(&region->box, axis);
    for (size_t k = 0; k < region->count && layered && axis != AXIS_Z; k++) {
        const Solid *solid = &region->solids[k];
        layered = solid->kind->facets ? !region->varies[other_axis(axis)]
                                      : faces_lie_across(solid->outline, axis, tolerance);
    }
    return layered && !(axis == AXIS_Z && region->varies[AXIS_Y]);
}
