#include "media/point_weights.h"

#include <string.h>

#include "grid/locate.h"
#include "grid/site.h"
#include "grid/stencil.h"
#include "media/site_view.h"

enum { FARTHEST_STEP = 2, WAYS = AXES_3D * SIDE_COUNT };
// In cells: a face further than this from a point touches no corner's box.
static const double CORNER_REACH = 1.501;
// The least distance from a site to a conductor, and the least weight beside one.
static const double LEAST_DISTANCE = 0.02, LEAST_WEIGHT = 1e-3;
static const double MUCH_WEIGHT = 0.2;

void interpolator_aim(Interpolator *interpolator, const double from[], const double to[]) {
    const Geometry *geometry = interpolator->geometry;
    const Region all = region_of_geometry(geometry);
    interpolator->ray.geometry = interpolator->smoother.scanner.geometry = geometry;
    interpolator->smoother.frequency = interpolator->media->frequency;
    interpolator->failed |=
        !region_clip(&all, bounds_around(geometry->grid, from, to, GEOMETRY_MARGIN),
                     &interpolator->stores[0], &interpolator->region);
}

const RaySegments *interpolator_segments(Interpolator *interpolator, const double from[],
                                         const double to[]) {
    const Grid *grid = interpolator->geometry->grid;
    interpolator->ray.region = &interpolator->region;
    ray_cast(&interpolator->ray, point_box(grid, from).at, point_box(grid, to).at);
    return &interpolator->ray.segments;
}

bool interpolator_close(Interpolator *interpolator) {
    for (size_t k = 0; k < COUNT_OF(interpolator->stores); k++) {
        region_store_free(&interpolator->stores[k]);
    }
    scanner_free(&interpolator->smoother.scanner);
    return ray_close(&interpolator->ray) && !interpolator->failed;
}

static void add_weight(const Grid *grid, PointWeights *result, Site site, double weight) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t index = site_index(site, axis);
        result->reach.from[axis] =
            result->count > 0 ? index_min(result->reach.from[axis], index) : index;
        result->reach.to[axis] =
            result->count > 0 ? index_max(result->reach.to[axis], index + 1) : index + 1;
    }
    site = grid_locate_field(grid, site).site;
    int k = 0;
    while (k < result->count && site_compare(result->sites[k], site) != 0) {
        k++;
    }
    result->count += k == result->count;
    result->sites[k] = site;
    result->weights[k] += weight;
}

// With the sites' indices taken from the periodic image that is nearest to the point.
static Stencil corners_at(const Grid *grid, Slot slot, const double point[]) {
    Stencil corners = stencil_at(grid, slot, point);
    for (int k = 0; k < corners.count * AXES_3D; k++) {
        const Axis axis = (Axis)(k % AXES_3D);
        Site *site = &corners.sites[k / AXES_3D];
        if (grid_is_periodic(grid, axis) && !grid->bloch[axis]) {
            const double offset =
                grid_index(grid, slot, axis, point[axis]) - (double)site_index(*site, axis);
            const int64_t count = grid_indices(grid, axis);
            *site = site_moved(*site, axis, count * llround(offset / (double)count));
        }
    }
    return corners;
}

// The first usable site along an axis, from which a ghost value is extrapolated.
typedef struct {
    Site site;
    Direction direction;
    int steps;
    double factor;
} Anchor;

static bool is_usable(const Viewpoint *viewpoint, Site site, double *factor) {
    if (grid_locate(viewpoint->interpolator->geometry->grid, site).mirrored) {
        return false;
    }
    const SiteView view = site_view(viewpoint, site);
    *factor = view.factor;
    return view.kind == SITE_USABLE;
}

static bool is_corner(const Stencil *corners, Site site) {
    bool found = false;
    for (int k = 0; k < corners->count; k++) {
        found |= site_compare(corners->sites[k], site) == 0;
    }
    return found;
}

// The nearest anchors of a site, other corners first. Returns their number.
static int find_anchors(const Viewpoint *viewpoint, const Stencil *corners, Site site,
                        Anchor anchors[WAYS]) {
    const int ways = SIDE_COUNT * (int)grid_axes(viewpoint->interpolator->geometry->grid);
    int count = 0;
    for (int round = 0; round <= FARTHEST_STEP && count == 0; round++) {
        for (int way = 0; way < ways; way++) {
            Anchor anchor = {.direction = {(Axis)(way / SIDE_COUNT), way % SIDE_COUNT ? 1 : -1},
                             .steps = (int)index_max(round, 1)};
            anchor.site =
                site_moved(site, anchor.direction.axis, anchor.steps * anchor.direction.sign);
            if (is_corner(corners, anchor.site) == (round == 0) &&
                is_usable(viewpoint, anchor.site, &anchor.factor)) {
                anchors[count++] = anchor;
            }
        }
    }
    return count;
}

// The ghost of a component that vanishes lies on the line through the anchor and the conductor's
// face.
static double shorted_ghost(const Viewpoint *viewpoint, Anchor anchor, Site site) {
    Ray *ray = &viewpoint->interpolator->ray;
    const Grid *grid = ray->geometry->grid;
    return ray_is_clear(ray, site_box(grid, anchor.site).at, site_box(grid, site).at)
               ? 0
               : 1 - 1 / fmax(ray_first_conductor(ray)->from, LEAST_DISTANCE);
}

static void add_ghost(const Viewpoint *viewpoint, SiteKind kind, Site site, Anchor anchor,
                      double weight, PointWeights *result) {
    const Grid *grid = viewpoint->interpolator->geometry->grid;
    const Site behind = site_moved(anchor.site, anchor.direction.axis, anchor.direction.sign);
    double share = kind == SITE_SHORTED ? shorted_ghost(viewpoint, anchor, site) : 1, factor;
    if ((kind == SITE_PAST_JUMP || kind == SITE_HIDDEN) && is_usable(viewpoint, behind, &factor)) {
        const Axis axis = anchor.direction.axis;
        const double at = (double)site_index(anchor.site, axis);
        const double reach = grid_span(grid, site.slot, axis, (double)site_index(site, axis), at) /
                             grid_span(grid, site.slot, axis, at, at + anchor.direction.sign);
        share += reach;
        add_weight(grid, result, behind, -reach * weight * factor);
    }
    add_weight(grid, result, anchor.site, share * weight * anchor.factor);
}

// Returns the weight that found no place.
static double add_corner(const Viewpoint *viewpoint, const Stencil *corners, int k,
                         PointWeights *result) {
    const Site site = corners->sites[k];
    const SiteView view = site_view(viewpoint, site);
    Anchor anchors[WAYS];
    const int count =
        view.kind == SITE_USABLE ? 0 : find_anchors(viewpoint, corners, site, anchors);
    for (int n = 0; n < count; n++) {
        add_ghost(viewpoint, view.kind, site, anchors[n], corners->weights[k] / count, result);
    }
    if (count == 0 && (view.kind == SITE_USABLE || view.kind == SITE_PAST_JUMP)) {
        add_weight(viewpoint->interpolator->geometry->grid, result, site,
                   corners->weights[k] * view.factor);
        result->doubts.narrow_gap |= view.dispersive;
    }
    result->doubts.slanted_face |= view.slanted && corners->weights[k] > MUCH_WEIGHT;
    return count == 0 && (view.kind == SITE_SHIELDED || view.kind == SITE_HIDDEN)
               ? fabs(corners->weights[k])
               : 0;
}

// Makes up for the weight that was lost, and leaves out the sites that hold no field.
static void tidy(const Media *media, double lost, PointWeights *result) {
    int count = 0;
    double largest = 0;
    for (int k = 0; k < result->count; k++) {
        if (media_inverse_material(media, result->sites[k]) != 0 && lost < 1 - LEAST_WEIGHT) {
            result->sites[count] = result->sites[k];
            result->weights[count] = result->weights[k] / (1 - lost);
            largest = fmax(largest, fabs(result->weights[count++]));
        }
    }
    result->count = largest > LEAST_WEIGHT ? count : 0;
}

static void add_corners(const Viewpoint *viewpoint, const double point[], PointWeights *result) {
    const Grid *grid = viewpoint->interpolator->geometry->grid;
    const bool faces_conductor =
        viewpoint->to_conductor[SIDE_LOW] + viewpoint->to_conductor[SIDE_HIGH] > 0;
    double moved[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double own = viewpoint->at[axis], cell = viewpoint->interpolator->cell[axis];
        moved[axis] = fabs(own - point[axis]) < LEAST_WEIGHT / 10 * cell ? point[axis] : own;
        if (viewpoint->on_line && faces_conductor && axis == slot_axis(viewpoint->slot)) {
            moved[axis] = grid_position(grid, viewpoint->slot, axis,
                                        round(grid_index(grid, viewpoint->slot, axis, own)));
        }
    }
    const Stencil corners = corners_at(grid, viewpoint->slot, moved);
    double lost = 0;
    for (int k = 0; k < corners.count; k++) {
        lost += add_corner(viewpoint, &corners, k, result);
    }
    tidy(viewpoint->interpolator->media, lost, result);
}

// A grey pixel is a mixture, which has no faces.
static bool is_in_grey(const Geometry *geometry, const Region *region, const double at[AXES_3D]) {
    bool grey = false;
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        grey |= solid->kind->density && !shape_is_conductor(geometry, solid->shape) &&
                solid->kind->contains(solid, at) &&
                fabs(solid->kind->density(solid, at) - 0.5) < 0.48;
    }
    return grey;
}

static void clip_around(Interpolator *interpolator, const double point[], double reach) {
    const Geometry *geometry = interpolator->geometry;
    interpolator->ray.region = &interpolator->near;
    interpolator->failed |=
        !region_clip(&interpolator->region, bounds_around(geometry->grid, point, point, reach),
                     &interpolator->stores[1], &interpolator->near);
}

static PointWeights plain_weights(const Grid *grid, Slot slot, const double point[], size_t shape) {
    const Stencil corners = stencil_at(grid, slot, point);
    PointWeights result = {.shape = shape, .count = corners.count};
    for (int k = 0; k < corners.count; k++) {
        result.sites[k] = corners.sites[k];
        result.weights[k] = corners.weights[k];
    }
    return result;
}

PointWeights interpolator_weights(Interpolator *interpolator, Slot slot, const double point[],
                                  bool on_line) {
    const Geometry *geometry = interpolator->geometry;
    const SiteBox here = point_box(geometry->grid, point);
    memcpy(interpolator->cell, here.width, sizeof here.width);
    clip_around(interpolator, point, CORNER_REACH);
    if (interpolator->near.count == 0 || is_in_grey(geometry, &interpolator->near, here.at)) {
        return plain_weights(geometry->grid, slot, point,
                             region_shape_at(&interpolator->near, here.at));
    }
    clip_around(interpolator, point, GEOMETRY_MARGIN);
    const Viewpoint viewpoint = viewpoint_at(interpolator, slot, here.at, on_line);
    // The checkpoints of release 1 hold the plain stencil's traces.
    if (geometry->scenario->run.release == 1) {
        return plain_weights(geometry->grid, slot, point, viewpoint.shape);
    }
    PointWeights result = {.shape = viewpoint.shape};
    if (!shape_is_conductor(geometry, viewpoint.shape)) {
        add_corners(&viewpoint, point, &result);
    }
    return result;
}

void report_doubts(Doubts doubts, const Section *section, const char *kind, const char *key,
                   Report *report) {
    if (doubts.narrow_gap) {
        report_warning(
            report, section_origin(section, key),
            "%s '%s' lies in a gap of about a cell or less beside a lossy or dispersive "
            "material, so the field across the gap is only estimated; use a smaller 'cell'",
            kind, section->name);
    } else if (doubts.slanted_face) {
        report_note(report,
                    "%s '%s' lies within a cell of a slanted face, where E may be off by up to "
                    "25%%; a cell further away it is right to 5%%",
                    kind, section->name);
    }
}
