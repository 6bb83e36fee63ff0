#include "sources/current_sources.h"

#include <math.h>

#include "core/constants.h"
#include "media/material.h"
#include "media/point_weights.h"

typedef struct {
    const Media *media;
    Currents *currents;
    Interpolator interpolator;
    Slot slot;
    uint32_t signals;
    bool is_line, follows_line;
    bool radiates; // whether some of the current lies where a field can exist
    Doubts doubts;
    bool in_metal; // whether all of it so far lies in metal
    size_t shape;  // at the latest point
} CurrentSource;

// Whether a wave dies within a cell, or cannot travel at all.
static bool stops_waves(const Material *material, double frequency, double cell) {
    const double complex epsilon = material_epsilon(material, frequency);
    const double wavenumber = 2 * PI * frequency / SPEED_OF_LIGHT;
    return creal(epsilon) < 0 || wavenumber * cimag(csqrt(epsilon * material->mu)) * cell > 1;
}

// Adds a current at a point: in A or V in 2-D, and in A m or V m in 3-D.
static void add_point(CurrentSource *current, const double point[AXES_3D], double amplitude) {
    const Media *media = current->media;
    const PointWeights spread =
        interpolator_weights(&current->interpolator, current->slot, point, current->is_line);
    for (int k = 0; k < spread.count; k++) {
        const Site site = spread.sites[k];
        const double volume =
            wall_share(media->grid, site) * grid_volume(grid_corrected(media->grid), site);
        if (volume > 0 && media_inverse_material(media, site) != 0) {
            current->radiates = true;
            currents_add_phasor(current->currents, site, amplitude * spread.weights[k] / volume,
                                current->signals);
        }
    }
    const Material *material =
        &media->scenario->materials[shape_material(media->scenario, spread.shape)];
    current->shape = spread.shape;
    current->doubts = doubts_of_both(current->doubts, spread.doubts);
    current->in_metal &= shape_is_conductor(media->geometry, spread.shape) ||
                         stops_waves(material, media->frequency, media->grid->skin_cell);
}

// A line that meets an open edge at a right angle goes on through the layer, as shapes do.
static double continued_end(const Media *media, Axis axis, double end, double other_end) {
    const Domain *domain = &media->scenario->domain;
    const Grid *grid = media->grid;
    const Side side = end < other_end ? SIDE_LOW : SIDE_HIGH;
    const double outwards = side == SIDE_LOW ? -1 : 1;
    const double reach = outwards * (end - domain->center[axis]) / (domain->size[axis] / 2);
    const double edge = side == SIDE_LOW ? grid->from[axis] : grid->to[axis];
    const double layer = (double)grid->layer[axis][side] * grid_layer_width(grid, axis, side);
    return reach < 1 - 1e-9 ? end : edge + outwards * layer;
}

// The weights are smooth along the line until it next crosses a plane of sites. This is where, as a
// share of the way from `from` to `to` above `share`. Near faces, the weights may also jump halfway
// between two planes.
static double next_crossing(const CurrentSource *current, const double from[], const double to[],
                            double share) {
    const Grid *grid = current->media->grid;
    const double density = current->interpolator.region.count > 0 ? 2 : 1;
    double next = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double first = grid_index(grid, current->slot, axis, from[axis]);
        const double last = grid_index(grid, current->slot, axis, to[axis]);
        if (last != first) {
            const double way = copysign(1, last - first);
            const double position = from[axis] + share * (to[axis] - from[axis]);
            const double here = grid_index(grid, current->slot, axis, position);
            const double plane = way * (floor(density * way * here + GRID_TOLERANCE) + 1) / density;
            next = fmin(next, grid_span(grid, current->slot, axis, first, plane) /
                                  grid_span(grid, current->slot, axis, first, last));
        }
    }
    return next;
}

static double distance(const double from[AXES_3D], const double to[AXES_3D]) {
    return hypot(hypot(to[AXIS_X] - from[AXIS_X], to[AXIS_Y] - from[AXIS_Y]),
                 to[AXIS_Z] - from[AXIS_Z]);
}

static bool runs_along(const Source *source, Axis axis) {
    const Axis a = next_axis(axis), b = next_axis(a);
    return hypot(source->to[a] - source->from[a], source->to[b] - source->from[b]) <
           1e-9 * fabs(source->to[axis] - source->from[axis]);
}

// What the corrected widths multiply a piece of a line by, between two shares of its way. Of a
// current that follows the line, the part along its own axis counts.
static double corrected_share(const CurrentSource *current, const double from[], const double to[],
                              double start, double end) {
    const Grid *grid = current->media->grid;
    double ends[2][AXES_3D], plain = 0, corrected = 0;
    point_between(from, to, start, ends[0]);
    point_between(from, to, end, ends[1]);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (!current->follows_line || axis == slot_axis(current->slot)) {
            plain = hypot(plain, ends[1][axis] - ends[0][axis]);
            corrected = hypot(corrected, grid_corrected_position(grid, axis, ends[1][axis]) -
                                             grid_corrected_position(grid, axis, ends[0][axis]));
        }
    }
    return plain > 0 ? corrected / plain : 1;
}

// Within a cell the weights are at most cubic along the line, so two-point Gauss quadrature is
// exact.
static void add_segment(CurrentSource *current, const double from[], const double to[],
                        double amplitude) {
    const double length = distance(from, to);
    double done = 0;
    while (done < 1) {
        const double next = next_crossing(current, from, to, done), half = (next - done) / 2;
        const double share = corrected_share(current, from, to, done, next);
        for (int sign = -1; sign <= 1; sign += 2) {
            double point[AXES_3D];
            point_between(from, to, done + half * (1 + sign / sqrt(3)), point);
            add_point(current, point, amplitude * length * half * share);
        }
        done = next;
    }
}

static void add_line(CurrentSource *current, const Source *source, double amplitude) {
    double from[AXES_3D], to[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double start = source->from[axis], end = source->to[axis];
        const bool square = runs_along(source, axis);
        from[axis] = square ? continued_end(current->media, axis, start, end) : start;
        to[axis] = square ? continued_end(current->media, axis, end, start) : end;
    }
    interpolator_aim(&current->interpolator, from, to);
    const RaySegments *found = interpolator_segments(&current->interpolator, from, to);
    const size_t count = found->count;
    const RaySegment *segments =
        pool_copy(current->currents->pool, found->items, count, sizeof *segments);
    for (size_t k = 0; segments && k < count; k++) {
        double ends[2][AXES_3D];
        point_between(from, to, segments[k].from, ends[0]);
        point_between(from, to, segments[k].to, ends[1]);
        add_segment(current, ends[0], ends[1], amplitude);
    }
}

static void add_current_along_line(CurrentSource *current, const Source *source) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double cosine =
            (source->to[axis] - source->from[axis]) / distance(source->from, source->to);
        if (fabs(cosine) > 1e-9) {
            current->slot = slot_of(PHASE_E, axis);
            add_line(current, source, source->amplitude * cosine);
        }
    }
}

static Status check_position(const CurrentSource *current, const Source *source, Report *report) {
    const char *key = source->kind == SOURCE_POINT ? "position" : "from";
    const Origin origin = section_origin(&source->section, key);
    const char *name = source->section.name;
    if (current->in_metal) {
        const Scenario *scenario = current->media->scenario;
        const size_t material = shape_material(scenario, current->shape);
        const char *metal = scenario->materials[material].section.name;
        const char *kind = current->shape != NO_SHAPE ? "shape" : "the domain's";
        const char *part = current->shape != NO_SHAPE
                               ? scenario->shapes[current->shape].section.name
                               : "background";
        if (shape_is_conductor(current->media->geometry, current->shape)) {
            return report_error(report, origin,
                                "source '%s' lies inside %s '%s', where the conductor '%s' lets it "
                                "radiate nothing; change its '%s'",
                                name, kind, part, metal, key);
        }
        report_warning(report, origin,
                       "source '%s' lies inside %s '%s', whose metal '%s' lets hardly any wave "
                       "out; change its '%s'",
                       name, kind, part, metal, key);
    }
    report_doubts(current->doubts, &source->section, "source", key, report);
    if (!current->radiates) {
        return report_error(report, origin,
                            "source '%s' lies on a pec wall or surface, which shorts its current; "
                            "move its '%s' at least a cell away",
                            name, key);
    }
    return STATUS_OK;
}

Status current_source_build(const SourceBuilder *builder, Report *report) {
    const Source *given = builder->source;
    CurrentSource current = {
        .media = builder->media,
        .currents = builder->currents,
        .interpolator = interpolator_of(builder->media),
        .slot = component_slot(given->component, builder->media->grid->polarization),
        .signals = currents_add_excitation(builder->currents, builder->excitation, 0),
        .is_line = given->kind == SOURCE_LINE,
        .follows_line = given->follows_line,
        .in_metal = true};
    if (given->kind == SOURCE_POINT) {
        interpolator_aim(&current.interpolator, given->position, given->position);
        add_point(&current, given->position, given->amplitude);
    } else if (given->follows_line) {
        add_current_along_line(&current, given);
    } else {
        add_line(&current, given, given->amplitude);
    }
    const bool had_memory =
        interpolator_close(&current.interpolator) && !builder->currents->pool->failed;
    return had_memory ? check_position(&current, given, report) : report_out_of_memory(report);
}
