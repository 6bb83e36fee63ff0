#include "sources/current_sources.h"
#include "model/model.h"

#include <math.h>

#include "core/constants.h"
#include "grid/site.h"
#include "media/material.h"
#include "media/media.h"

typedef struct {
    Model *model;
    Interpolator interpolator;
    Slot slot;
    uint32_t signals;
    bool is_line;
    bool radiates; // whether some of the current lies where a field can exist
    Doubts doubts;
    bool in_metal; // whether all of it so far lies in metal
    size_t shape;  // at the last point looked at
} Wire;

// Whether a wave dies within a cell, or cannot travel at all.
static bool is_opaque(const Material *material, double frequency, double cell) {
    const double complex epsilon = material_epsilon(material, frequency);
    const double wavenumber = 2 * PI * frequency / SPEED_OF_LIGHT;
    return creal(epsilon) < 0 || wavenumber * cimag(csqrt(epsilon * material->mu)) * cell > 1;
}

// Adds a current at a point: in A or V in a plane, and in A m or V m in a volume.
static void add_current(Wire *wire, const double point[AXES_3D], double current) {
    Model *model = wire->model;
    const Grid *grid = &model->grid;
    const double depth = grid_is_3d(grid) ? grid->cell : 1;
    const PointWeights stencil =
        interpolator_weights(&wire->interpolator, wire->slot, point, wire->is_line);
    for (int k = 0; k < stencil.count; k++) {
        const Site site = stencil.sites[k];
        const double room = wall_share(grid, site) * grid->cell * grid->cell * depth;
        if (room > 0 && site_inverse_material(&model->problem, site) != 0) {
            wire->radiates = true;
            currents_add_phasor(&model->sources.currents, site, current * stencil.weights[k] / room,
                                wire->signals);
        }
    }
    const size_t material = shape_material(model->scenario, stencil.shape);
    wire->shape = stencil.shape;
    wire->doubts = doubts_of_both(wire->doubts, stencil.doubts);
    wire->in_metal &= model->media.geometry->conductor[material] ||
                      is_opaque(&model->scenario->materials[material],
                                model->excitations.main_frequency, grid->cell);
}

// A line that meets an open edge squarely goes on through the layer, as shapes do.
static double continued_end(const Model *model, Axis axis, double end, double other_end) {
    const Domain *domain = &model->scenario->domain;
    const Grid *grid = &model->grid;
    const Side side = end < other_end ? SIDE_LOW : SIDE_HIGH;
    const double outwards = side == SIDE_LOW ? -1 : 1;
    const double reach = outwards * (end - domain->center[axis]) / (domain->size[axis] / 2);
    const double edge = side == SIDE_LOW ? grid->from[axis] : grid->to[axis];
    return reach < 1 - 1e-9 ? end : edge + outwards * (double)grid->layer[axis][side] * grid->cell;
}

// The share of the way from `from` to `to`, above `share`, at which the next row or column lies.
// Near faces the weights may also jump halfway between two of them.
static double next_crossing(const Wire *wire, const double from[], const double to[],
                            double share) {
    const double density = wire->interpolator.region.count > 0 ? 2 : 1;
    double next = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(&wire->model->grid); axis++) {
        const double first = grid_index(&wire->model->grid, wire->slot, axis, from[axis]);
        const double span = grid_index(&wire->model->grid, wire->slot, axis, to[axis]) - first;
        if (span != 0) {
            const double way = copysign(1, span);
            const double line =
                way * (floor(density * way * (first + share * span) + 1e-6) + 1) / density;
            next = fmin(next, (line - first) / span);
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

// Within a cell the weights are at most cubic along the line, so two Gauss points are exact.
static void add_stretch(Wire *wire, const double from[], const double to[], double amplitude) {
    const double length = distance(from, to);
    double done = 0;
    while (done < 1) {
        const double next = next_crossing(wire, from, to, done), half = (next - done) / 2;
        for (int sign = -1; sign <= 1; sign += 2) {
            double point[AXES_3D];
            point_between(from, to, done + half * (1 + sign / sqrt(3)), point);
            add_current(wire, point, amplitude * length * half);
        }
        done = next;
    }
}

static void add_line(Wire *wire, const Source *source, double amplitude) {
    double from[AXES_3D], to[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double start = source->from[axis], end = source->to[axis];
        const bool square = runs_along(source, axis);
        from[axis] = square ? continued_end(wire->model, axis, start, end) : start;
        to[axis] = square ? continued_end(wire->model, axis, end, start) : end;
    }
    interpolator_aim(&wire->interpolator, from, to);
    const RaySegments *found = interpolator_segments(&wire->interpolator, from, to);
    const size_t count = found->count;
    const RaySegment *segments =
        pool_copy(&wire->model->pool, found->items, count, sizeof *segments);
    for (size_t k = 0; segments && k < count; k++) {
        double ends[2][AXES_3D];
        point_between(from, to, segments[k].from, ends[0]);
        point_between(from, to, segments[k].to, ends[1]);
        add_stretch(wire, ends[0], ends[1], amplitude);
    }
}

static void add_current_along_line(Wire *wire, const Source *source) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double cosine =
            (source->to[axis] - source->from[axis]) / distance(source->from, source->to);
        if (fabs(cosine) > 1e-9) {
            wire->slot = slot_of(PHASE_E, axis);
            add_line(wire, source, source->amplitude * cosine);
        }
    }
}

static Status check_wire(const Wire *wire, const Source *source, Report *report) {
    const char *key = source->kind == SOURCE_POINT ? "position" : "from";
    const Origin origin = section_origin(&source->section, key);
    const char *name = source->section.name;
    if (wire->in_metal) {
        const Scenario *scenario = wire->model->scenario;
        const size_t material = shape_material(wire->model->scenario, wire->shape);
        const char *metal = scenario->materials[material].section.name;
        const char *kind = wire->shape != NO_SHAPE ? "shape" : "the domain's";
        const char *part =
            wire->shape != NO_SHAPE ? scenario->shapes[wire->shape].section.name : "background";
        if (wire->model->media.geometry->conductor[material]) {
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
    report_doubts(wire->doubts, &source->section, "source", key, report);
    if (!wire->radiates) {
        return report_error(report, origin,
                            "source '%s' lies on a pec wall or surface, which shorts its current; "
                            "move its '%s' at least a cell away",
                            name, key);
    }
    return STATUS_OK;
}

Status wire_build(Model *model, size_t source, Report *report) {
    const Source *given = &model->scenario->sources[source];
    Wire wire = {.model = model,
                 .slot = component_slot(given->component, model->grid.polarization),
                 .signals = currents_add_excitation(&model->sources.currents,
                                                    &model->excitations.items[source], 0),
                 .interpolator = model_interpolator(model),
                 .is_line = given->kind == SOURCE_LINE,
                 .in_metal = true};
    if (given->kind == SOURCE_POINT) {
        interpolator_aim(&wire.interpolator, given->position, given->position);
        add_current(&wire, given->position, given->amplitude);
    } else if (given->follows_line) {
        add_current_along_line(&wire, given);
    } else {
        add_line(&wire, given, given->amplitude);
    }
    const bool had_memory = interpolator_close(&wire.interpolator) && !model->pool.failed;
    return had_memory ? check_wire(&wire, given, report) : report_out_of_memory(report);
}
