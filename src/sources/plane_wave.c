#include "sources/plane_wave.h"
#include "model/model.h"

#include <math.h>

#include "core/constants.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "sources/incident_line.h"
#include "sources/sources.h"
#include "sources/tfsf.h"

static const double ALONG_AXIS = 1e-6; // rad: a wave this near an axis travels along it
static const double ON_SITE = 1e-6;    // cells

static const char AXIS_NAMES[AXES_3D] = {'x', 'y', 'z'};

static double length_of(const double vector[AXES_3D]) {
    return hypot(hypot(vector[AXIS_X], vector[AXIS_Y]), vector[AXIS_Z]);
}

// Makes it a unit vector, which lies exactly along or across the axes where it nearly does.
static void normalise(double vector[AXES_3D]) {
    const double least = ALONG_AXIS * length_of(vector);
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
    wave->pointing[own] = electric ? d[second] * d[second] + d[third] * d[third] : 0;
    wave->pointing[second] = electric ? -d[own] * d[second] : -d[third];
    wave->pointing[third] = electric ? -d[own] * d[third] : d[second];
    normalise(wave->pointing);
}

static void aim(const Grid *grid, const Source *source, PlaneWave *wave) {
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

// Whether the wave reaches from side to side: between periodic sides, and between the walls that
// leave a plane wave as it is, which are PEC across E and PMC across H.
static bool fills_axis(const Grid *grid, const Source *source, const PlaneWave *wave, Axis axis) {
    const double across = fabs(wave->pointing[axis]);
    const bool across_electric = (across == 1) != (grid->polarization == POLARIZATION_TE);
    const Boundary mirror = across_electric ? BOUNDARY_PEC : BOUNDARY_PMC;
    return grid_is_periodic(grid, axis) ||
           (wave->direction[axis] == 0 && (across == 0 || across == 1) && source->size[axis] == 0 &&
            grid->boundary[axis][SIDE_LOW] == mirror && grid->boundary[axis][SIDE_HIGH] == mirror);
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
    if (low < grid->from[axis] - grid->cell || high > grid->to[axis] + grid->cell) {
        return report_error(report, origin,
                            "the box of source '%s' reaches outside the domain along %c; change "
                            "its 'size' or 'center', or leave them out to light the whole domain",
                            source->section.name, AXIS_NAMES[axis]);
    }
    const double margin = PLANE_WAVE_MARGIN * grid->cell;
    const double first = node_index(grid, axis, fmax(low, grid->from[axis] + margin));
    const double last = node_index(grid, axis, fmin(high, grid->to[axis] - margin));
    wave->box.from[axis] = (int64_t)ceil(first - ON_SITE);
    wave->box.to[axis] = (int64_t)floor(last + ON_SITE) + 1;
    wave->face[axis][SIDE_LOW] = wave->face[axis][SIDE_HIGH] = true;
    if (box_extent(&wave->box, axis) < 1) {
        return report_error(report, origin,
                            "the box of source '%s' holds no cell along %c, as it keeps %d cells "
                            "from the domain's edges; use a larger 'size', or periodic sides",
                            source->section.name, AXIS_NAMES[axis], PLANE_WAVE_MARGIN);
    }
    return STATUS_OK;
}

static Status report_slant(const Grid *grid, const Source *source, Axis axis, Report *report) {
    const Section *section = &source->section;
    const char *key = section_has(section, "direction") ? "direction"
                      : axis == AXIS_Z                  ? "elevation"
                                                        : "angle";
    const char *remedy = grid_is_3d(grid) ? "a 'direction' along another axis"
                         : axis == AXIS_X ? "'angle' = 90 or 270"
                                          : "'angle' = 0 or 180";
    return report_error(report, section_origin(section, key),
                        "source '%s' cannot cross the periodic sides along %c; between them a "
                        "plane wave has %s, and the other sides are not periodic",
                        section->name, AXIS_NAMES[axis], remedy);
}

static Status place_box(const Grid *grid, const Source *source, PlaneWave *wave, Report *report) {
    const Box domain = nodes_of_domain(grid);
    wave->box = domain;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (grid_is_periodic(grid, axis) && wave->direction[axis] != 0) {
            return report_slant(grid, source, axis, report);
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

// The medium is taken from the corner by which the wave enters the box.
static void find_medium(PlaneWave *wave) {
    int64_t corner[AXES_3D];
    Axis strongest = AXIS_X;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        corner[axis] = wave->direction[axis] < 0 ? wave->box.to[axis] - 1 : wave->box.from[axis];
        strongest = fabs(wave->pointing[axis]) > fabs(wave->pointing[strongest]) ? axis : strongest;
    }
    wave->host = host_at(site_at(slot_of(PHASE_E, strongest), corner), wave->direction);
}

// Of one slot, across one face of the box.
static bool add_links(const Grid *grid, Box box, Slot slot, Direction inward, TfsfPairs *links) {
    const Lattice *lattice = &grid->lattice;
    const Axis normal = inward.axis, own = slot_axis(slot);
    box.from[normal] = inward.sign > 0 ? box.from[normal] : box.to[normal] - 1;
    box.to[normal] = box.from[normal] + 1;
    box.to[own] -= lattice_is_3d(lattice) && !lattice->periodic[own];
    for (int64_t n = 0; n < box_cell_count(lattice, &box); n++) {
        if (!LIST_PUSH(links, link_into(grid, site_in_box(&box, slot, n), inward))) {
            return false;
        }
    }
    return true;
}

static bool list_links(const Grid *grid, const PlaneWave *wave, TfsfPairs *links) {
    bool listed = true;
    for (int face = 0; face < AXES_3D * SIDE_COUNT; face++) {
        const Direction inward = {(Axis)(face / SIDE_COUNT),
                                  face % SIDE_COUNT == SIDE_LOW ? 1 : -1};
        for (Slot slot = SLOT_HX; listed && slot < grid_slots(grid); slot++) {
            if (wave->face[inward.axis][face % SIDE_COUNT] && slot_is_tangent(slot, inward.axis)) {
                listed = add_links(grid, wave->box, slot, inward, links);
            }
        }
    }
    return listed;
}

static Status report_crossing(const Model *model, const Source *source, const PlaneWave *wave,
                              Site site, Report *report) {
    const Obstruction intruder = intruder_between(model, site, wave->host.scalar);
    return report_error(report, section_origin(&source->section, "size"),
                        "shape '%s' crosses the box of plane source '%s' at (%s), but the "
                        "box's faces must lie in one material; enlarge the domain or the source's "
                        "'size', or light a surface %sbetween periodic sides",
                        intruder.shape, source->section.name, intruder.place.text,
                        grid_is_3d(&model->grid) ? "" : "with a beam or ");
}

static Status check_medium(const Model *model, size_t index, const PlaneWave *wave,
                           const TfsfPairs *links, Report *report) {
    const Source *source = &model->scenario->sources[index];
    const double frequency = model->excitations.items[index].frequency;
    TRY(host_check(model, source, wave->host, frequency, report));
    for (size_t k = 0; k < 2 * links->count; k++) {
        const Site cell = k % 2 == 0 ? links->items[k / 2].inside : links->items[k / 2].outside;
        if (!host_fills_cell(model, wave->host, cell, frequency)) {
            return report_crossing(model, source, wave, cell, report);
        }
    }
    return STATUS_OK;
}

static void feed(Model *model, const Excitation *excitation, const TfsfPairs *links,
                 SourceInfo *launch) {
    const Grid *grid = &model->grid;
    const PlaneWave *wave = &launch->plane;
    const double speed =
        2 * PI * excitation->frequency * grid->dt /
        creal(host_wave_number(model, wave->host, wave->direction, excitation->frequency));
    incident_line_feed(model, excitation, wave, links, speed);
    for (size_t k = 0; k < links->count; k++) {
        const double steps = incident_line_distance(grid, wave, links->items[k].inside) / speed;
        launch->lag = fmax(launch->lag, steps * grid->dt);
    }
}

Status plane_wave_build(Model *model, size_t source, SourceInfo *launch, Report *report) {
    PlaneWave *wave = &launch->plane;
    aim(&model->grid, &model->scenario->sources[source], wave);
    TRY(place_box(&model->grid, &model->scenario->sources[source], wave, report));
    find_medium(wave);
    TfsfPairs links = {0};
    const Status status = list_links(&model->grid, wave, &links)
                              ? check_medium(model, source, wave, &links, report)
                              : report_out_of_memory(report);
    if (status == STATUS_OK) {
        feed(model, &model->excitations.items[source], &links, launch);
    }
    LIST_FREE(&links);
    return status;
}

double complex plane_wave_scalar(const Model *model, const PlaneWave *wave, double frequency) {
    return wave->amplitude * host_scalar_per_volt(model, wave->host, frequency);
}

double plane_wave_intensity(const Model *model, const PlaneWave *wave, double frequency) {
    const double complex number = host_wave_number(model, wave->host, wave->direction, frequency);
    const double distance = incident_line_distance(&model->grid, wave, wave->host.scalar);
    const double size =
        cabs(plane_wave_scalar(model, wave, frequency) * cexp(I * number * distance));
    const double complex inertia = site_inertia(model, wave->host.vector, frequency);
    double flow[AXES_3D]; // Re(Z conj(G)) / 2 for Z = 1, with G half a cell on
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double complex half = number * wave->direction[axis] / 2;
        flow[axis] = creal(cexp(I * half) * csin(half) / inertia);
    }
    return size * size * length_of(flow);
}
