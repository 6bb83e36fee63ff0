#include "media/surroundings.h"

#include "core/constants.h"
#include "geometry/solid.h"
#include "media/material.h"

// A shape this close to a side, as a share of the domain's size, touches it.
static const double TOUCHING = 1e-3;
// An index near 0, as at a plasma frequency, counts as this share of the largest.
static const double LEAST_INDEX_SHARE = 0.05;

// Along how many axes the shape touches an open side, or -1 if memory ran out.
static int open_axes_touched(const Domain *domain, const Shape *shape) {
    Bounds bounds;
    if (!shape_bounds(shape, TOUCHING * fmin(domain->size[AXIS_X], domain->size[AXIS_Y]),
                      &bounds)) {
        return -1;
    }
    int count = 0;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double span = (double)(shape->repeat[axis] - 1) * shape->pitch[axis];
        const double reach = (0.5 - TOUCHING) * domain->size[axis];
        const double past[SIDE_COUNT] = {domain->center[axis] - bounds.from[axis] - fmin(span, 0),
                                         bounds.to[axis] + fmax(span, 0) - domain->center[axis]};
        bool touches = false;
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            touches |= boundary_is_open(domain->boundary[axis][side]) && past[side] >= reach;
        }
        count += touches;
    }
    return count;
}

// What holds for a crystal holds for each of its axes.
static void share_among_axes(const Scenario *scenario, bool *flags) {
    for (size_t k = 0; k < scenario->material_count; k++) {
        flags[k] = flags[k - scenario->materials[k].place];
    }
}

bool surroundings_find(const Scenario *scenario, bool *reaches) {
    reaches[scenario->domain.background] = true;
    int touched = 0;
    for (size_t k = 0; k < scenario->shape_count && touched >= 0; k++) {
        const Shape *shape = &scenario->shapes[k];
        if (!reaches[shape->material]) {
            touched = open_axes_touched(&scenario->domain, shape);
            reaches[shape->material] = touched > 0;
        }
    }
    share_among_axes(scenario, reaches);
    return touched >= 0;
}

bool surroundings_find_confined(const Scenario *scenario, bool *confined) {
    const Domain *domain = &scenario->domain;
    int open_axes = 0, touched = 0;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        open_axes += boundary_is_open(domain->boundary[axis][SIDE_LOW]) ||
                     boundary_is_open(domain->boundary[axis][SIDE_HIGH]);
    }
    confined[domain->background] = open_axes < 2;
    for (size_t k = 0; k < scenario->shape_count && touched >= 0; k++) {
        const Shape *shape = &scenario->shapes[k];
        if (!confined[shape->material]) {
            touched = open_axes_touched(domain, shape);
            confined[shape->material] = touched < 2;
        }
    }
    share_among_axes(scenario, confined);
    return touched >= 0;
}

IndexRange surroundings_indices(const Scenario *scenario, const bool *reaches, double frequency,
                                double cell) {
    const double vacuum_number = 2 * PI * frequency / SPEED_OF_LIGHT * cell;
    IndexRange range = {INFINITY, 0};
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        if (!reaches[k] || material->perfect_conductor) {
            continue;
        }
        const double complex index = material_index(material, frequency);
        if (cimag(index) < 2 * creal(index) && cimag(index) * vacuum_number < 1) {
            range = (IndexRange){fmin(range.least, cabs(index)), fmax(range.most, cabs(index))};
        }
    }
    return range.most > 0
               ? (IndexRange){fmax(range.least, LEAST_INDEX_SHARE * range.most), range.most}
               : (IndexRange){1, 1};
}

double background_index(const Scenario *scenario, double frequency) {
    const Material *background = &scenario->materials[scenario->domain.background];
    const double index = dielectric_index(background, frequency);
    return index > 0 ? index : 1;
}
