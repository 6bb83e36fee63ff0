#include "media/wires.h"

#include "core/constants.h"
#include "media/material.h"
#include "media/wire_path.h"

// Fitted to the static fields of periodic staircases: the factor of 1/μ in the face that a corner's
// two edges bound. That of the other faces at the wire grows with the staircase's excess length.
static const double CORNER_FACTOR = 2.85, FLANK_GROWTH = 0.9, MOST_FLANK_FACTOR = 1.25;
static const double WHOLE_SHARE = 0.99;

// A smooth join of the DC resistance to its asymptote, radius / 2δ + 1/4 times that.
double wire_resistance(const Material *metal, double radius, double frequency) {
    if (metal->perfect_conductor) {
        return 0;
    }
    const double omega = 2 * PI * frequency;
    const double conductivity =
        omega * VACUUM_PERMITTIVITY * cimag(material_epsilon(metal, frequency));
    const double depths = radius / material_skin_depth(metal, frequency);
    return (0.25 + pow(pow(0.75, 6) + pow(depths / 2, 6), 1.0 / 6)) /
           (conductivity * PI * radius * radius);
}

// The eight cells about a node; or the four on one side of it, if `outwards` is not 0.
static void mark_cells(Mark mark, Place node, Axis axis, int outwards, Marks *marks) {
    for (int corner = 0; corner < 1 << AXES_3D; corner++) {
        for (Axis along = AXIS_X; along < AXES_3D; along++) {
            mark.place.at[along] = node.at[along] + (corner >> along & 1 ? 1 : -1);
        }
        if (mark.place.at[axis] != node.at[axis] - outwards) {
            marks_add(marks, mark);
        }
    }
}

// Through an edge of k times its own capacitance, the node past a wire's end takes the share
// k / (1 + k) of the charge that it would hold as part of the wire.
static double tip_factor(const Grid *grid, const WireStep *step) {
    const Place edge = step_edge(step);
    const double node =
        0.5 + pow(place_width(grid, edge, step->axis) / breadth_across(grid, edge, step->axis), 2);
    return 1 + node * step->share / (1 - step->share);
}

static void mark_step(const WireStep *step, uint32_t shape, double resistance, Marks *marks) {
    const Place edge = step_edge(step);
    const Axis axis = step->axis;
    const bool is_whole = step->share >= WHOLE_SHARE;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const bool is_tip = !is_whole && side == step->tip;
        const Mark cell = {MARK_IMPEDANCE, .shape = shape,
                           .value = is_tip ? pow(step->impedance, step->share) : step->impedance};
        mark_cells(cell, step->nodes[side], axis,
                   is_tip ? step->nodes[side].at[axis] - edge.at[axis] : 0, marks);
    }
    if (!is_whole) {
        marks_add(marks, (Mark){MARK_FACTOR, edge, shape, tip_factor(marks->grid, step)});
        return;
    }
    const double length = place_width(marks->grid, edge, axis) / step_staircase(step);
    marks_add(marks, (Mark){MARK_WIRE, edge, shape, 1 / (resistance * length)});
    const double flank = fmin(1 + FLANK_GROWTH * (step_staircase(step) - 1), MOST_FLANK_FACTOR);
    for (int n = 0; n < 4 && flank > 1 + GRID_TOLERANCE; n++) {
        const Axis across = n & 2 ? next_axis(axis) : next_axis(next_axis(axis));
        marks_add(marks,
                  (Mark){MARK_CORNER, place_shifted(edge, across, n & 1 ? 1 : -1), shape, flank});
    }
}

// A true bend keeps its inductance, so a corner counts by how straight the true wire is there.
static void mark_corner(const WireStep *steps, uint32_t shape, Marks *marks) {
    const Place node = steps[0].nodes[SIDE_HIGH];
    double straight = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        straight += steps[0].way[axis] * steps[1].way[axis];
    }
    if (steps[0].axis == steps[1].axis || place_compare(node, steps[1].nodes[SIDE_LOW]) != 0 ||
        straight < GRID_TOLERANCE || fmin(steps[0].share, steps[1].share) < WHOLE_SHARE) {
        return;
    }
    const Axis turn = steps[1].axis;
    const Place face =
        place_shifted(step_edge(&steps[0]), turn, step_edge(&steps[1]).at[turn] - node.at[turn]);
    marks_add(marks, (Mark){MARK_CORNER, face, shape, 1 + straight * (CORNER_FACTOR - 1)});
}

void wires_mark(const Geometry *geometry, double frequency, Marks *marks) {
    const Scenario *scenario = geometry->scenario;
    WirePath path = {0};
    for (size_t n = 0; n < geometry->wires.count && !marks->failed; n++) {
        const Solid *wire = &geometry->wires.items[n];
        const Shape *shape = &scenario->shapes[wire->shape];
        const double resistance =
            wire_resistance(&scenario->materials[shape->material], shape->radius, frequency);
        marks->failed = !wire_path_trace(geometry, wire, &path);
        for (size_t k = 0; k < path.steps.count; k++) {
            mark_step(&path.steps.items[k], wire->shape, resistance, marks);
            if (k > 0) {
                mark_corner(&path.steps.items[k - 1], wire->shape, marks);
            }
        }
    }
    LIST_FREE(&path.steps);
}
