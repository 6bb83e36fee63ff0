#include "model/plane_wave.h"

#include <math.h>

#include "core/constants.h"
#include "model/incident_line.h"
#include "model/launch.h"
#include "model/link.h"

static const double ALONG_AXIS = 1e-6; // rad: a wave this near an axis travels along it
static const double ON_SITE = 1e-6;    // cells

static const char AXIS_NAMES[PLANE_AXES] = {'x', 'y'};

static void aim(const Grid *grid, const Source *source, PlaneWave *wave) {
    const double direction[PLANE_AXES] = {cos(source->angle), sin(source->angle)};
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const bool aligned = fmin(fabs(direction[AXIS_X]), fabs(direction[AXIS_Y])) < ALONG_AXIS;
        wave->direction[axis] = aligned ? round(direction[axis]) : direction[axis];
        wave->origin[axis] = wave->direction[axis] < 0 ? grid->to[axis] : grid->from[axis];
    }
    wave->amplitude = source->amplitude;
}

// Whether the wave reaches from side to side: between periodic sides, and between the walls that
// leave a plane wave as it is.
static bool fills_axis(const Grid *grid, const Source *source, const PlaneWave *wave, Axis axis) {
    const Boundary mirror = grid->polarization == POLARIZATION_TM ? BOUNDARY_PMC : BOUNDARY_PEC;
    return grid->lattice.periodic[axis] ||
           (wave->direction[axis] == 0 && source->size[axis] == 0 &&
            grid->boundary[axis][SIDE_LOW] == mirror && grid->boundary[axis][SIDE_HIGH] == mirror);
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
    const double first = grid_index(grid, SLOT_Z, axis, fmax(low, grid->from[axis] + margin));
    const double last = grid_index(grid, SLOT_Z, axis, fmin(high, grid->to[axis] - margin));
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

static Status place_box(const Grid *grid, const Source *source, PlaneWave *wave, Report *report) {
    const Box domain = grid_domain_box(grid, SLOT_Z);
    wave->box = domain;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        if (grid->lattice.periodic[axis] && wave->direction[axis] != 0) {
            return report_error(report, section_origin(&source->section, "angle"),
                                "source '%s' cannot cross the periodic sides along %c; between "
                                "them a plane wave has 'angle' = %s, and the other sides are not "
                                "periodic",
                                source->section.name, AXIS_NAMES[axis],
                                axis == AXIS_X ? "90 or 270" : "0 or 180");
        }
        if (fills_axis(grid, source, wave, axis)) {
            continue;
        }
        TRY(bound_axis(grid, source, axis, wave, report));
        // With no face to leave by, the wave may end in a substrate or on a wall.
        if (fills_axis(grid, source, wave, other_axis(axis)) && source->size[axis] == 0) {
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
    int64_t corner[PLANE_AXES];
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        corner[axis] = wave->direction[axis] < 0 ? wave->box.to[axis] - 1 : wave->box.from[axis];
    }
    wave->host =
        host_at(site_on_axis(SLOT_Z, AXIS_X, corner[AXIS_X], corner[AXIS_Y]), wave->direction);
}

static bool list_links(const Grid *grid, const PlaneWave *wave, Links *links) {
    for (int face = 0; face < PLANE_AXES * SIDE_COUNT; face++) {
        const Axis axis = (Axis)(face / SIDE_COUNT), across = other_axis(axis);
        const bool low = face % SIDE_COUNT == SIDE_LOW;
        const int64_t along = low ? wave->box.from[axis] : wave->box.to[axis] - 1;
        if (!wave->face[axis][face % SIDE_COUNT]) {
            continue;
        }
        for (int64_t k = wave->box.from[across]; k < wave->box.to[across]; k++) {
            const Site inside = site_on_axis(SLOT_Z, axis, along, k);
            if (!LIST_PUSH(links, link_into(grid, inside, (Direction){axis, low ? 1 : -1}))) {
                return false;
            }
        }
    }
    return true;
}

static Status report_crossing(const Model *model, const Source *source, const PlaneWave *wave,
                              Site site, Report *report) {
    const Intruder intruder = intruder_between(model, site, wave->host.scalar);
    return report_error(report, section_origin(&source->section, "size"),
                        "shape '%s' crosses the box of plane source '%s' at (%s, %s), but the "
                        "box's faces must lie in one material; enlarge the domain or the source's "
                        "'size', or light a surface with a beam or between periodic sides",
                        intruder.shape, source->section.name, intruder.x.text, intruder.y.text);
}

static Status check_medium(const Model *model, size_t index, const PlaneWave *wave,
                           const Links *links, Report *report) {
    const Source *source = &model->scenario->sources[index];
    const double frequency = model->excitations[index].frequency;
    TRY(host_check(model, source, wave->host, frequency, report));
    for (size_t k = 0; k < 2 * links->count; k++) {
        const Site cell = k % 2 == 0 ? links->items[k / 2].inside : links->items[k / 2].outside;
        if (!host_fills_cell(model, wave->host, cell, frequency)) {
            return report_crossing(model, source, wave, cell, report);
        }
    }
    return STATUS_OK;
}

static void feed(Model *model, const Excitation *excitation, const Links *links, Launch *launch) {
    const Grid *grid = &model->grid;
    const PlaneWave *wave = &launch->plane;
    const double speed =
        2 * PI * excitation->frequency * grid->dt /
        creal(host_wave_number(model, wave->host, wave->direction, excitation->frequency));
    incident_line_feed(model, excitation, wave, links, speed);
    for (size_t k = 0; k < links->count; k++) {
        double point[PLANE_AXES];
        site_position(grid, links->items[k].inside, point);
        const double steps = incident_line_distance(grid, wave, point) / speed;
        launch->lag = fmax(launch->lag, steps * grid->dt);
    }
}

Status plane_wave_build(Model *model, size_t source, Launch *launch, Report *report) {
    PlaneWave *wave = &launch->plane;
    aim(&model->grid, &model->scenario->sources[source], wave);
    TRY(place_box(&model->grid, &model->scenario->sources[source], wave, report));
    find_medium(wave);
    Links links = {0};
    const Status status = list_links(&model->grid, wave, &links)
                              ? check_medium(model, source, wave, &links, report)
                              : report_out_of_memory(report);
    if (status == STATUS_OK) {
        feed(model, &model->excitations[source], &links, launch);
    }
    LIST_FREE(&links);
    return status;
}

double complex plane_wave_field(const Model *model, const PlaneWave *wave, Component component,
                                const double point[PLANE_AXES], double frequency) {
    const Grid *grid = &model->grid;
    const double complex number = host_wave_number(model, wave->host, wave->direction, frequency);
    const double complex scalar = wave->amplitude *
                                  host_scalar_per_volt(model, wave->host, frequency) *
                                  cexp(I * number * incident_line_distance(grid, wave, point));
    if (component_slot(component, grid->polarization) == SLOT_Z) {
        return scalar;
    }
    const Axis axis =
        component_slot(component, grid->polarization) == link_slot(AXIS_X) ? AXIS_X : AXIS_Y;
    return -link_component_sign(grid, axis) * scalar * 2 *
           csin(number * wave->direction[axis] / 2) /
           site_inertia(model, wave->host.vector, frequency);
}
