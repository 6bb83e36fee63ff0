#include "media/site_view.h"

#include <string.h>

#include "grid/locate.h"
#include "grid/scaling.h"
#include "grid/site.h"
#include "media/material.h"
#include "media/point_side.h"

// In cells.
static const double FACING_RANGE = 1.5;
// At the crest of a curve, a shorter open edge also carries the flux of the edges beside it.
static const double SHORTEST_EDGE = 0.1;
// An n² this close to 0 or 1 means a face along or across the component.
static const double AXIAL = 0.01;
// The relative error that a factor may have.
static const double SLIGHT = 0.02;

static const Grid *grid_of(const Viewpoint *viewpoint) {
    return viewpoint->interpolator->geometry->grid;
}

// How many cells along the component's axis a conductor faces a point, up to `range`, or 0.
static double conductor_ahead(const Viewpoint *viewpoint, const double point[AXES_3D], Side side,
                              double range, double least_facing) {
    Ray *ray = &viewpoint->interpolator->ray;
    const Axis axis = slot_axis(viewpoint->slot);
    ray_cast_along(ray, point, axis,
                   (side == SIDE_LOW ? -range : range) * viewpoint->interpolator->cell[axis]);
    const RaySegment *hit = ray_first_conductor(ray);
    return hit && hit->normal_squared[axis] >= least_facing ? fmax(hit->from * range, ON_FACE) : 0;
}

Viewpoint viewpoint_at(Interpolator *interpolator, Slot slot, const double point[AXES_3D],
                       bool on_line) {
    const Grid *grid = interpolator->geometry->grid;
    Viewpoint viewpoint = {.interpolator = interpolator, slot, on_line};
    memcpy(viewpoint.at, point, sizeof viewpoint.at);
    viewpoint.shape = point_side(interpolator, on_line, viewpoint.at);
    for (Side side = SIDE_LOW; side < SIDE_COUNT && slot_is_electric(grid, slot); side++) {
        viewpoint.to_conductor[side] =
            conductor_ahead(&viewpoint, viewpoint.at, side, FACING_RANGE, 0.5);
    }
    return viewpoint;
}

// In the gap of a wire, the grid lines that pass beside the wire do not carry the gap's voltage.
static bool passes_beside(const Viewpoint *viewpoint, const double site[AXES_3D]) {
    double level[AXES_3D];
    memcpy(level, site, sizeof level);
    level[slot_axis(viewpoint->slot)] = viewpoint->at[slot_axis(viewpoint->slot)];
    bool beside = false;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double distance = viewpoint->to_conductor[side];
        beside |= distance > 0 && conductor_ahead(viewpoint, level, side, distance + 1, 0) == 0;
    }
    return beside;
}

// Moves a cut site to the middle of the longest open stretch of its edge, or across its face.
static void move_into_open(const Viewpoint *viewpoint, SiteBox *site) {
    Ray *ray = &viewpoint->interpolator->ray;
    const bool electric = slot_is_electric(grid_of(viewpoint), viewpoint->slot);
    Axis best = AXIS_X;
    double longest = 0, move = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid_of(viewpoint)); axis++) {
        if (electric != (axis == slot_axis(viewpoint->slot))) {
            continue;
        }
        double start[AXES_3D];
        memcpy(start, site->at, sizeof start);
        start[axis] -= site->width[axis] / 2;
        ray_cast_along(ray, start, axis, site->width[axis]);
        for (const RaySegment *s = ray->segments.items;
             s < ray->segments.items + ray->segments.count; s++) {
            if (!ray_segment_is_conductor(ray, s) && s->to - s->from > longest &&
                ray->segments.count > 1) {
                longest = s->to - s->from;
                move = (s->from + s->to - 1) / 2;
                best = axis;
            }
        }
    }
    site->at[best] += move * site->width[best];
}

// A coupled site holds the mean of E along its edge, whatever else its box holds.
static Mixture mixture_on_edge(Interpolator *interpolator, Site site) {
    SiteBox box = site_box(interpolator->geometry->grid, site);
    const Axis axis = slot_axis(site.slot);
    box.at[axis] -= box.width[axis] / 2;
    ray_cast_along(&interpolator->ray, box.at, axis, box.width[axis]);
    Mixture mixture = {0};
    for (size_t k = 0; k < interpolator->ray.segments.count; k++) {
        const RaySegment *segment = &interpolator->ray.segments.items[k];
        mixture_add(&mixture, (uint32_t)segment->material, segment->to - segment->from);
        mixture.normal_squared = (float)segment->normal_squared[axis];
    }
    mixture_normalise(&mixture);
    return mixture;
}

static Mixture mixture_at(Interpolator *interpolator, Site site) {
    const Box box = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    const Bounds bounds = sites_bounds(interpolator->geometry->grid, site.slot, &box);
    Region region;
    Mixture mixture = {0};
    if (media_is_coupled(interpolator->media, site)) {
        return mixture_on_edge(interpolator, site);
    }
    interpolator->failed |=
        !region_clip(&interpolator->near, bounds, &interpolator->stores[2], &region) ||
        !subpixel_mixture(&interpolator->smoother, &region, site, &mixture);
    return mixture;
}

// ε for an electric component, and μ for a magnetic one.
static double complex response(const Viewpoint *viewpoint, size_t index, double frequency) {
    const Material *material = &viewpoint->interpolator->geometry->scenario->materials[index];
    return slot_is_electric(grid_of(viewpoint), viewpoint->slot)
               ? material_epsilon(material_along(material, slot_axis(viewpoint->slot)), frequency)
               : material->mu;
}

static double complex own_response(const Viewpoint *viewpoint, double frequency) {
    return response(viewpoint,
                    shape_material(viewpoint->interpolator->geometry->scenario, viewpoint->shape),
                    frequency);
}

// The share n² of the component is normal to the face, where D or B is continuous.
static double complex jump_factor(const Viewpoint *viewpoint, const Mixture *mixture,
                                  double normal_squared, double frequency) {
    double complex mean = 0, mean_inverse = 0;
    for (uint32_t k = 0; k < mixture->count; k++) {
        const double complex part = response(viewpoint, mixture->parts[k].material, frequency);
        mean += mixture->parts[k].fill * part;
        mean_inverse += mixture->parts[k].fill / part;
    }
    const double complex site =
        1 / (mixture->normal_squared * mean_inverse + (1 - mixture->normal_squared) / mean);
    return normal_squared * site / own_response(viewpoint, frequency) + 1 - normal_squared;
}

// The largest n² among the faces on the last ray at which the component jumps.
static double jump_on_ray(const Viewpoint *viewpoint) {
    const RaySegments *segments = &viewpoint->interpolator->ray.segments;
    const double frequency = viewpoint->interpolator->media->frequency;
    double largest = 0;
    for (const RaySegment *s = segments->items + 1; s < segments->items + segments->count; s++) {
        if (response(viewpoint, s->material, frequency) !=
            response(viewpoint, s[-1].material, frequency)) {
            largest = fmax(largest, s->normal_squared[slot_axis(viewpoint->slot)]);
        }
    }
    return largest;
}

static SiteView view_through_dielectrics(const Viewpoint *viewpoint, const Mixture *mixture) {
    const Interpolator *interpolator = viewpoint->interpolator;
    const double on_ray = jump_on_ray(viewpoint),
                 normal_squared = fmax(on_ray, mixture->normal_squared);
    const double complex factor =
        jump_factor(viewpoint, mixture, normal_squared, interpolator->media->frequency);
    SiteView view = {SITE_PAST_JUMP, .factor = copysign(cabs(factor), creal(factor))};
    const double ends[] = {interpolator->media->band.low, interpolator->media->band.high};
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        const double complex other = jump_factor(viewpoint, mixture, normal_squared, ends[k]);
        view.dispersive |= !(cabs(other / view.factor - 1) < SLIGHT);
    }
    const bool smooth = on_ray < AXIAL && mixture->normal_squared > 1 - AXIAL;
    const bool slight = fabs(view.factor - 1) < SLIGHT && (on_ray < AXIAL || mixture->count == 1);
    view.kind = (smooth || slight) && !view.dispersive ? SITE_USABLE : SITE_PAST_JUMP;
    view.slanted = view.kind == SITE_PAST_JUMP && normal_squared < 1 - AXIAL;
    return view;
}

// Whether a conductor cuts an edge at a slant, given a point on its open part.
static bool ends_at_slant(const Viewpoint *viewpoint, const double place[AXES_3D]) {
    const Axis axis = slot_axis(viewpoint->slot);
    const double edge =
        grid_cell_at(grid_of(viewpoint), axis, place[axis]) / viewpoint->interpolator->cell[axis];
    bool slanted = false;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        slanted |= conductor_ahead(viewpoint, place, side, edge, 0) >
                   conductor_ahead(viewpoint, place, side, edge, 1 - AXIAL);
    }
    return slanted;
}

// Whether an edge outside the conductors has been sealed, as for a thin wall.
static bool is_sealed(const Interpolator *interpolator, Site site) {
    const Grid *grid = interpolator->geometry->grid;
    site = grid_locate(grid, site).site;
    return wall_factor(grid, site) != 0 && media_inverse_material(interpolator->media, site) == 0;
}

// Of a site in the point's sight that the grid has given to a conductor.
static SiteView view_of_conductor(const Viewpoint *viewpoint, bool electric) {
    if (electric && !viewpoint->on_line && ends_at_slant(viewpoint, viewpoint->at)) {
        return (SiteView){.kind = SITE_HIDDEN, .slanted = true};
    }
    const bool faces = viewpoint->to_conductor[SIDE_LOW] + viewpoint->to_conductor[SIDE_HIGH] > 0;
    return (SiteView){.kind = faces ? SITE_SHIELDED : SITE_SHORTED};
}

SiteView site_view(const Viewpoint *viewpoint, Site site) {
    Interpolator *interpolator = viewpoint->interpolator;
    const Grid *grid = grid_of(viewpoint);
    const bool electric = slot_is_electric(grid, site.slot);
    SiteBox box = site_box(grid, site);
    const double *place = box.at;
    const Mixture mixture = mixture_at(interpolator, site);
    const bool cut = mixture.pec_fraction > 0 && mixture.pec_fraction < 1 &&
                     interpolator->geometry->scenario->domain.smoothing;
    if (cut) {
        move_into_open(viewpoint, &box);
    }
    if (passes_beside(viewpoint, place)) {
        return (SiteView){.kind = SITE_SHIELDED};
    }
    if (!ray_is_clear(&interpolator->ray, viewpoint->at, place)) {
        const double facing =
            ray_first_conductor(&interpolator->ray)->normal_squared[slot_axis(site.slot)];
        const bool vanishes = electric ? facing < AXIAL : facing > 1 - AXIAL;
        const bool slanted = electric && facing < 1 - AXIAL && !viewpoint->on_line;
        return (SiteView){.kind = vanishes  ? SITE_SHORTED
                                  : slanted ? SITE_HIDDEN
                                            : SITE_SHIELDED,
                          .slanted = slanted && !vanishes};
    }
    if (mixture.count == 0 || mixture.pec_fraction == 1 ||
        (electric && !viewpoint->on_line && is_sealed(interpolator, site))) {
        return view_of_conductor(viewpoint, electric);
    }
    SiteView view = view_through_dielectrics(viewpoint, &mixture);
    if (cut && electric) {
        const bool slanted = !viewpoint->on_line && ends_at_slant(viewpoint, place);
        const bool stub = !viewpoint->on_line && 1 - mixture.pec_fraction < SHORTEST_EDGE;
        // A cut edge holds the voltage along its open part.
        view.factor /= 1 - mixture.pec_fraction;
        view.kind = slanted || stub ? SITE_PAST_JUMP : view.kind;
        view.slanted |= slanted;
    }
    return view;
}
