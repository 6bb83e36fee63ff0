#include "model/wires.h"

#include <math.h>

#include "core/constants.h"
#include "model/material.h"
#include "model/media.h"
#include "model/site.h"

typedef struct {
    Model *model;
    Slot slot;
    uint32_t signals;
    bool radiates;           // whether some of the current lies where a field can exist
    bool in_metal;           // whether all of it so far lies in metal
    const Material *metal;   // at the last point looked at
    bool conducts;           // whether that is stepped as a perfect conductor
    const Shape *metal_part; // the shape there
} Wire;

// Whether a wave dies within a cell, or cannot travel at all.
static bool is_opaque(const Material *material, double frequency, double cell) {
    const double complex epsilon = material_epsilon(material, frequency);
    const double wavenumber = 2 * PI * frequency / SPEED_OF_LIGHT;
    return creal(epsilon) < 0 || wavenumber * cimag(csqrt(epsilon * material->mu)) * cell > 1;
}

// Adds a current at a point: in A or V in a plane, and in A m or V m in a volume.
static void add_current(Wire *wire, const double point[VOLUME_AXES], double current) {
    Model *model = wire->model;
    const Grid *grid = &model->grid;
    const double depth = lattice_is_volume(&grid->lattice) ? grid->cell : 1;
    const Stencil stencil = stencil_at(grid, wire->slot, point);
    for (int k = 0; k < stencil.count; k++) {
        const Site site = stencil.sites[k];
        const double room = wall_share(grid, site) * grid->cell * grid->cell * depth;
        if (room > 0 && site_gain(&model->problem, site) != 0) {
            wire->radiates = true;
            currents_add_phasor(&model->currents, site, current * stencil.weights[k] / room,
                                wire->signals);
        }
    }
    if (wire->in_metal) {
        const size_t material = material_at(model->scenario, grid, point, &wire->metal_part);
        wire->metal = &model->scenario->materials[material];
        const double frequency = model->main_frequency;
        wire->conducts = material_is_conductor(model->scenario, material, frequency, grid->cell);
        wire->in_metal = wire->conducts || is_opaque(wire->metal, frequency, grid->cell);
    }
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
static double next_crossing(const Wire *wire, const double from[], const double to[],
                            double share) {
    double next = 1;
    for (Axis axis = AXIS_X; axis < lattice_axes(&wire->model->grid.lattice); axis++) {
        const double first = grid_index(&wire->model->grid, wire->slot, axis, from[axis]);
        const double span = grid_index(&wire->model->grid, wire->slot, axis, to[axis]) - first;
        if (span != 0) {
            const double way = copysign(1, span);
            const double line = way * (floor(way * (first + share * span) + 1e-6) + 1);
            next = fmin(next, (line - first) / span);
        }
    }
    return next;
}

static double distance(const double from[VOLUME_AXES], const double to[VOLUME_AXES]) {
    return hypot(hypot(to[AXIS_X] - from[AXIS_X], to[AXIS_Y] - from[AXIS_Y]),
                 to[AXIS_Z] - from[AXIS_Z]);
}

static bool runs_along(const Source *source, Axis axis) {
    const Axis a = next_axis(axis), b = next_axis(a);
    return hypot(source->to[a] - source->from[a], source->to[b] - source->from[b]) <
           1e-9 * fabs(source->to[axis] - source->from[axis]);
}

// Within a cell the weights are at most cubic along the line, so two Gauss points are exact.
static void add_line(Wire *wire, const Source *source, double amplitude) {
    double from[VOLUME_AXES], to[VOLUME_AXES];
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        const double start = source->from[axis], end = source->to[axis];
        const bool square = runs_along(source, axis);
        from[axis] = square ? continued_end(wire->model, axis, start, end) : start;
        to[axis] = square ? continued_end(wire->model, axis, end, start) : end;
    }
    const double length = distance(from, to);
    double done = 0;
    while (done < 1) {
        const double next = next_crossing(wire, from, to, done), half = (next - done) / 2;
        for (int sign = -1; sign <= 1; sign += 2) {
            const double share = done + half * (1 + sign / sqrt(3));
            double point[VOLUME_AXES];
            for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
                point[axis] = from[axis] + share * (to[axis] - from[axis]);
            }
            add_current(wire, point, amplitude * length * half);
        }
        done = next;
    }
}

static void add_current_along_line(Wire *wire, const Source *source) {
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        const double cosine =
            (source->to[axis] - source->from[axis]) / distance(source->from, source->to);
        if (fabs(cosine) > 1e-9) {
            wire->slot = volume_slot(PHASE_SECOND, axis);
            add_line(wire, source, source->amplitude * cosine);
        }
    }
}

static Status check_wire(const Wire *wire, const Source *source, Report *report) {
    const char *key = source->kind == SOURCE_POINT ? "position" : "from";
    const Origin origin = section_origin(&source->section, key);
    const char *name = source->section.name;
    if (wire->in_metal) {
        const char *kind = wire->metal_part ? "shape" : "the domain's";
        const char *part = wire->metal_part ? wire->metal_part->section.name : "background";
        if (wire->conducts) {
            return report_error(report, origin,
                                "source '%s' lies inside %s '%s', where the conductor '%s' lets it "
                                "radiate nothing; change its '%s'",
                                name, kind, part, wire->metal->section.name, key);
        }
        report_warning(report, origin,
                       "source '%s' lies inside %s '%s', whose metal '%s' lets hardly any wave "
                       "out; change its '%s'",
                       name, kind, part, wire->metal->section.name, key);
    }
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
                 .signals =
                     currents_add_excitation(&model->currents, &model->excitations[source], 0),
                 .in_metal = true,
                 .metal = &model->scenario->materials[model->scenario->domain.background]};
    if (given->kind == SOURCE_POINT) {
        add_current(&wire, given->position, given->amplitude);
    } else if (given->follows_line) {
        add_current_along_line(&wire, given);
    } else {
        add_line(&wire, given, given->amplitude);
    }
    return check_wire(&wire, given, report);
}
