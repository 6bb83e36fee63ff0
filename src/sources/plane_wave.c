#include "sources/plane_wave.h"

#include <math.h>

#include "grid/axis_wave.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "sources/box_faces.h"
#include "sources/crystal_wave.h"
#include "sources/graded_incident.h"
#include "sources/incident_line.h"
#include "sources/slanted_wave.h"
#include "sources/stack_incident.h"
#include "sources/stack_search.h"

// The box's faces lie at least this many cells within the domain.
enum { MARGIN = 4 };

static double length_of(const double vector[AXES_3D]) {
    return hypot(hypot(vector[AXIS_X], vector[AXIS_Y]), vector[AXIS_Z]);
}

// Makes it a unit vector, which lies exactly along or across the axes where it nearly does.
static void normalise(double vector[AXES_3D]) {
    const double least = GRID_TOLERANCE * length_of(vector);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        vector[axis] = fabs(vector[axis]) < least ? 0 : vector[axis];
    }
    const double length = length_of(vector);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        vector[axis] /= length;
    }
}

// With u the component's axis and d the direction, E lies along u - (u·d) d, or for H along u × d.
static void polarise(Component component, PlaneWave *wave) {
    const Axis own = (Axis)(component % AXES_3D);
    const Axis second = next_axis(own), third = next_axis(second);
    const double *d = wave->direction;
    const bool electric = component_is_electric(component);
    wave->e_direction[own] = electric ? d[second] * d[second] + d[third] * d[third] : 0;
    wave->e_direction[second] = electric ? -d[own] * d[second] : -d[third];
    wave->e_direction[third] = electric ? -d[own] * d[third] : d[second];
    normalise(wave->e_direction);
}

void plane_wave_aim(const Grid *grid, const Source *source, PlaneWave *wave) {
    wave->direction[AXIS_X] = cos(source->elevation) * cos(source->angle);
    wave->direction[AXIS_Y] = cos(source->elevation) * sin(source->angle);
    wave->direction[AXIS_Z] = sin(source->elevation);
    normalise(wave->direction);
    polarise(grid_is_3d(grid) ? source->component : COMPONENT_EZ, wave);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        wave->origin[axis] = wave->direction[axis] < 0 ? grid->to[axis] : grid->from[axis];
    }
    wave->amplitude = source->amplitude;
}

// Whether the wave reaches from side to side: between periodic sides, and between walls about
// which its field is even.
static bool fills_axis(const Grid *grid, const Source *source, const PlaneWave *wave, Axis axis) {
    const double along = fabs(wave->e_direction[axis]);
    const Slot e_slot = slot_of(PHASE_E, along == 1 ? axis : slot_axis(node_slot(axis)));
    bool uniform = wave->direction[axis] == 0 && (along == 0 || along == 1);
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        uniform &= side_is_wall(grid, axis, side) && wall_parity(grid, e_slot, axis, side) > 0;
    }
    return grid_is_periodic(grid, axis) || (uniform && source->size[axis] == 0);
}

static bool fills_other_axes(const Grid *grid, const Source *source, const PlaneWave *wave,
                             Axis axis) {
    bool fills = true;
    for (Axis other = AXIS_X; other < grid_axes(grid); other++) {
        fills &= other == axis || fills_axis(grid, source, wave, other);
    }
    return fills;
}

// Puts faces on both sides of an axis.
static Status bound_axis(const Grid *grid, const Source *source, Axis axis, PlaneWave *wave,
                         Report *report) {
    const bool sized = source->size[axis] > 0;
    const double low = sized ? source->center[axis] - source->size[axis] / 2 : grid->from[axis];
    const double high = sized ? source->center[axis] + source->size[axis] / 2 : grid->to[axis];
    const Origin origin = section_origin(&source->section, "size");
    if (low < grid->from[axis] - grid_cell_at(grid, axis, low) ||
        high > grid->to[axis] + grid_cell_at(grid, axis, high)) {
        return report_error(report, origin,
                            "the box of source '%s' reaches outside the domain along %c; change "
                            "its 'size' or 'center', or leave them out to light the whole domain",
                            source->section.name, "xyz"[axis]);
    }
    const double last_line = (double)grid_domain_cells(grid, axis) - MARGIN;
    const double first = node_index(grid, axis, fmax(low, grid_line_position(grid, axis, MARGIN)));
    const double last =
        node_index(grid, axis, fmin(high, grid_line_position(grid, axis, last_line)));
    wave->box.from[axis] = (int64_t)ceil(first - GRID_TOLERANCE);
    wave->box.to[axis] = (int64_t)floor(last + GRID_TOLERANCE) + 1;
    wave->face[axis][SIDE_LOW] = wave->face[axis][SIDE_HIGH] = true;
    if (box_extent(&wave->box, axis) < 1) {
        return report_error(report, origin,
                            "the box of source '%s' holds no cell along %c, as it keeps %d cells "
                            "from the domain's edges; use a larger 'size', or periodic sides",
                            source->section.name, "xyz"[axis], MARGIN);
    }
    return STATUS_OK;
}

static Status report_slant(const Source *source, Axis axis, Report *report) {
    const Section *section = &source->section;
    const char *key = section_has(section, "direction") ? "direction"
                      : axis == AXIS_Z                  ? "elevation"
                                                        : "angle";
    return report_error(report, section_origin(section, key),
                        "source '%s' cannot cross the periodic sides along %c, unless it enters "
                        "through the one axis that is not periodic; change its '%s', or the "
                        "'boundary'",
                        section->name, "xyz"[axis], key);
}

static Status place_box(const Grid *grid, const Source *source, PlaneWave *wave, Report *report) {
    const Box domain = nodes_of_domain(grid);
    wave->box = domain;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (grid_is_periodic(grid, axis) && wave->direction[axis] != 0 && !grid->bloch[axis]) {
            return report_slant(source, axis, report);
        }
        if (fills_axis(grid, source, wave, axis)) {
            continue;
        }
        TRY(bound_axis(grid, source, axis, wave, report));
        // With no face to leave by, the wave may end in a substrate or on a wall.
        if (fills_other_axes(grid, source, wave, axis) && source->size[axis] == 0) {
            const bool forward = wave->direction[axis] > 0;
            wave->face[axis][forward ? SIDE_HIGH : SIDE_LOW] = false;
            wave->box.from[axis] = forward ? wave->box.from[axis] : domain.from[axis];
            wave->box.to[axis] = forward ? domain.to[axis] : wave->box.to[axis];
        }
    }
    return STATUS_OK;
}

static Status check_one_way_in(const PlaneWave *wave, const Source *source, Report *report) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (wave->direction[axis] == 0 && wave->face[axis][SIDE_LOW]) {
            return report_error(
                report, section_origin(&source->section, "angle"),
                "source '%s' crosses periodic sides at a slant, so it must fill the "
                "domain along %c as well; set 'boundary_%c = periodic'",
                source->section.name, "xyz"[axis], "xyz"[axis]);
        }
    }
    return STATUS_OK;
}

// The medium is taken from the corner by which the wave enters the box.
static LaunchMedium medium_at_entry(const Media *media, const PlaneWave *wave) {
    int64_t corner[AXES_3D];
    Axis strongest = AXIS_X;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        corner[axis] = wave->direction[axis] < 0 ? wave->box.to[axis] - 1 : wave->box.from[axis];
        strongest =
            fabs(wave->e_direction[axis]) > fabs(wave->e_direction[strongest]) ? axis : strongest;
    }
    return launch_medium_at(media, site_at(slot_of(PHASE_E, strongest), corner), wave->direction);
}

static bool crosses_grading(const PlaneWave *wave) {
    bool crosses = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        crosses |= wave->direction[axis] != 0 && axis_is_graded(wave->medium.media->grid, axis);
    }
    return crosses;
}

// Takes up the first stack in which all of the box's faces lie. With none, `pairs` stays empty.
// False if memory ran out.
static bool adopt_stack(const Media *media, PlaneWave *wave, TfsfPairs *pairs) {
    for (Axis normal = AXIS_X; normal < grid_axes(media->grid); normal++) {
        PlaneWave trial = *wave;
        if (!stack_find(media, normal, MARGIN, &trial)) {
            continue;
        }
        if (!box_faces_list(media->grid, &trial, pairs)) {
            return false;
        }
        if (stack_strays(&trial, normal, pairs).count == 0) {
            *wave = trial;
            return true;
        }
        pairs->count = 0;
    }
    return true;
}

static void note_unlit_wall(const Grid *grid, const Source *source, const PlaneWave *wave,
                            Report *report) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const Side exit = wave->direction[axis] > 0 ? SIDE_HIGH : SIDE_LOW;
        if (wave->direction[axis] != 0 && wave->face[axis][exit] &&
            side_is_wall(grid, axis, exit) && !(wave->on_stack && wave->normal == axis)) {
            report_note(report,
                        "the wave of source '%s' ends at its box, so the wall along %c does not "
                        "reflect it; only a lone wall between open sides does",
                        source->section.name, "xyz"[axis]);
            return;
        }
    }
}

static Status add_currents(SourceBuilder *builder, PlaneWave *wave, TfsfPairs *pairs,
                           Report *report) {
    const Source *source = builder->source;
    if (wave->bloch->count == 0 && !adopt_stack(builder->media, wave, pairs)) {
        return report_out_of_memory(report);
    }
    note_unlit_wall(builder->media->grid, source, wave, report);
    if (wave->on_stack) {
        TRY(launch_medium_check(wave->medium, source, builder->excitation->frequency, report));
        TRY(crystal_wave_check(builder, wave, NULL, report));
        return stack_incident_add(builder, wave, pairs, report);
    }
    if (!box_faces_list(builder->media->grid, wave, pairs)) {
        return report_out_of_memory(report);
    }
    TRY(box_faces_check(builder, wave, pairs, report));
    if (wave->bloch->count > 0) {
        slanted_wave_add(builder, wave, pairs);
        return STATUS_OK;
    }
    if (crosses_grading(wave)) {
        return graded_incident_add(builder, wave, pairs, report);
    }
    incident_line_add(builder, wave, pairs);
    return STATUS_OK;
}

Status plane_wave_build(SourceBuilder *builder, PlaneWave *wave, Report *report) {
    const Grid *grid = builder->media->grid;
    plane_wave_aim(grid, builder->source, wave);
    wave->bloch = builder->currents->bloch;
    TRY(place_box(grid, builder->source, wave, report));
    TRY(wave->bloch->count > 0 ? check_one_way_in(wave, builder->source, report) : STATUS_OK);
    wave->medium = medium_at_entry(builder->media, wave);
    TfsfPairs pairs = {0};
    const Status status = add_currents(builder, wave, &pairs, report);
    LIST_FREE(&pairs);
    return status;
}

Axis plane_wave_axis(const PlaneWave *wave) {
    Axis axis = AXIS_X;
    while (axis < AXIS_Z && (wave->direction[axis] == 0 || wave->medium.media->grid->bloch[axis])) {
        axis++;
    }
    return axis;
}

double plane_wave_distance(const PlaneWave *wave, Site site) {
    const Grid *grid = wave->medium.media->grid;
    double point[AXES_3D];
    site_position(grid_corrected(grid), site, point);
    double distance = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double origin = grid_corrected_position(grid, axis, wave->origin[axis]);
        distance += (point[axis] - origin) * wave->direction[axis];
    }
    return distance / grid_reference_length(grid);
}

double complex plane_wave_e(const PlaneWave *wave, double frequency) {
    return wave->amplitude * launch_medium_e_per_volt(wave->medium, frequency);
}

// The width of the cells at the origin, over L.
static double first_width(const PlaneWave *wave, Axis axis) {
    const Grid *grid = grid_corrected(wave->medium.media->grid);
    return grid_layer_width(grid, axis, wave->direction[axis] < 0 ? SIDE_HIGH : SIDE_LOW) /
           grid_reference_length(grid);
}

static double gain_along(const PlaneWave *wave, Axis axis, double frequency) {
    const Grid *grid = grid_corrected(wave->medium.media->grid);
    if (!axis_is_graded(grid, axis)) {
        return 1;
    }
    const double complex k = launch_medium_k(wave->medium, frequency) * wave->direction[axis];
    const double finest = axis_smallest_cell(grid, axis) / grid_reference_length(grid);
    return cabs(power_share(k, first_width(wave, axis)) / power_share(k, finest));
}

double plane_wave_gain(const PlaneWave *wave, double frequency) {
    return gain_along(wave, AXIS_X, frequency) * gain_along(wave, AXIS_Y, frequency) *
           gain_along(wave, AXIS_Z, frequency);
}

// The separable wave keeps its flux along each axis, but for what the medium absorbs on the way to
// the box.
static double graded_intensity(const PlaneWave *wave, double frequency) {
    const LaunchMedium medium = wave->medium;
    const Grid *grid = medium.media->grid;
    const double complex number = launch_medium_k(medium, frequency);
    const double complex admittance = number / media_immittance(medium.media, medium.h, frequency);
    double entry[AXES_3D], poynting[AXES_3D] = {0};
    site_position(grid, medium.e, entry);
    double size = cabs(plane_wave_e(wave, frequency));
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double complex k = number * wave->direction[axis];
        AxisPath path = axis_path(grid, axis, wave->origin[axis], entry[axis]);
        path.widening = 0; // it changes the amplitude, but not the flux
        size *= exp(creal(axis_path_exponent(&path, k)));
        const double half = fabs(wave->direction[axis]) * launch_medium_cell(medium, axis) / 2;
        const double complex h_on = power_share(k, first_width(wave, axis)) + I * number * half;
        poynting[axis] = wave->direction[axis] / gain_along(wave, axis, frequency) *
                         creal(admittance * h_on) / 2;
    }
    return size * size * plane_wave_gain(wave, frequency) * length_of(poynting);
}

double plane_wave_intensity(const PlaneWave *wave, double frequency) {
    if (wave->bloch->count > 0) {
        return slanted_wave_intensity(wave, frequency);
    }
    if (wave->on_stack || crosses_grading(wave)) {
        return graded_intensity(wave, frequency);
    }
    const LaunchMedium medium = wave->medium;
    const double complex number = matched_wave_number(medium, wave->direction, frequency);
    const double distance = plane_wave_distance(wave, medium.e);
    const double size = cabs(plane_wave_e(wave, frequency) * cexp(I * number * distance));
    const double complex immittance = media_immittance(medium.media, medium.h, frequency);
    double poynting[AXES_3D]; // Re(E conj(H)) / 2 for E = 1, with H half a cell on
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double width = launch_medium_cell(medium, axis);
        const double complex half = number * wave->direction[axis] * width / 2;
        poynting[axis] = creal(cexp(I * half) * csin(half) / immittance) / width;
    }
    return size * size * length_of(poynting);
}
