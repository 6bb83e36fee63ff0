#include "media/obstruction.h"

#include "geometry/region.h"

static const double NEAR = 0.999; // cells

size_t shape_index_near(const Media *media, const double point[AXES_3D]) {
    const Region all = region_of_geometry(media->geometry);
    RegionStore store = {0};
    Region near;
    const bool clipped =
        region_clip(&all, bounds_around(media->grid, point, point, NEAR), &store, &near);
    const size_t shape = near.count > 0 ? near.solids[near.count - 1].shape : near.background;
    region_store_free(&store);
    return clipped ? shape : NO_SHAPE;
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
