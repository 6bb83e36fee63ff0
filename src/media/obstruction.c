#include "media/obstruction.h"

#include "geometry/region.h"

static const double NEAR = 0.999, NEAR_THIN = 3; // cells

static size_t last_overlapping(const Solids *solids, const Bounds *box, size_t none) {
    for (size_t k = solids->count; k-- > 0;) {
        if (bounds_overlap(&solids->items[k].bounds, box)) {
            return solids->items[k].shape;
        }
    }
    return none;
}

// Wires and sheets change the cells around them too.
static size_t thin_shape_near(const Geometry *geometry, const double point[AXES_3D]) {
    const Bounds box = bounds_around(geometry->grid, point, point, NEAR_THIN);
    size_t shape = NO_SHAPE;
    for (size_t k = 0; k < geometry->metal_sheets.count; k++) {
        const Solid *sheet = &geometry->solids.items[geometry->metal_sheets.items[k].solid];
        shape = bounds_overlap(&sheet->bounds, &box) ? sheet->shape : shape;
    }
    return last_overlapping(&geometry->wires, &box,
                            last_overlapping(&geometry->films, &box, shape));
}

size_t shape_index_near(const Media *media, const double point[AXES_3D]) {
    const Region all = region_of_geometry(media->geometry);
    RegionStore store = {0};
    Region near;
    const bool clipped =
        region_clip(&all, bounds_around(media->grid, point, point, NEAR), &store, &near);
    const size_t shape = near.count > 0 ? near.solids[near.count - 1].shape : near.background;
    region_store_free(&store);
    return clipped && shape != NO_SHAPE ? shape : thin_shape_near(media->geometry, point);
}

const char *shape_near(const Media *media, Site site) {
    double point[AXES_3D] = {0};
    site_position(media->grid, site, point);
    const size_t shape = shape_index_near(media, point);
    return shape == NO_SHAPE ? NULL : media->scenario->shapes[shape].section.name;
}

Obstruction obstruction_between(const Media *media, Site site, Site reference) {
    site = shape_near(media, site) == NULL ? reference : site;
    const char *shape = shape_near(media, site);
    double point[AXES_3D];
    site_position(media->grid, site, point);
    return (Obstruction){shape == NULL ? "?" : shape,
                         format_lengths(point, (int)grid_axes(media->grid), 4)};
}
