#include "monitors/placement.h"
#include "model/model.h"

#include "core/format.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "monitors/port.h"
#include "scenario/limits.h"
#include "sources/sources.h"

// Cells between an open side of the domain and the faces of a far-field monitor.
static const double FARFIELD_MARGIN = 1.5;
// The largest loss of a wave's amplitude across the domain that passes without a warning.
static const double SLIGHT_LOSS = 0.01;

void monitor_box(const Grid *grid, const Monitor *monitor, double low[AXES_3D],
                 double high[AXES_3D]) {
    const bool sized = monitor->size[AXIS_X] + monitor->size[AXIS_Y] + monitor->size[AXIS_Z] > 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double half = monitor->size[axis] / 2;
        low[axis] = sized ? monitor->center[axis] - half : grid->from[axis];
        high[axis] = sized ? monitor->center[axis] + half : grid->to[axis];
    }
}

static Status check_inside(const Grid *grid, const Monitor *monitor, const char *key,
                           const double point[AXES_3D], Report *report) {
    if (point_in_domain(grid, point)) {
        return STATUS_OK;
    }
    const int axes = (int)grid_axes(grid);
    return report_error(report, section_origin(&monitor->section, key),
                        "monitor '%s' reaches (%s), outside the domain, which spans (%s) to (%s); "
                        "change its '%s', or enlarge the domain",
                        monitor->section.name, format_lengths(point, axes, 4).text,
                        format_lengths(grid->from, axes, 4).text,
                        format_lengths(grid->to, axes, 4).text, key);
}

static Status checked_box(const Grid *grid, const Monitor *monitor, Sampler *sampler,
                          Report *report) {
    monitor_box(grid, monitor, sampler->low, sampler->high);
    const bool has_corners = section_has(&monitor->section, "from");
    TRY(check_inside(grid, monitor, has_corners ? "from" : "size", sampler->low, report));
    return check_inside(grid, monitor, has_corners ? "to" : "size", sampler->high, report);
}

static double nearest_corner(const Grid *grid, Axis axis, double position) {
    return grid->from[axis] + grid->cell * round((position - grid->from[axis]) / grid->cell);
}

static Status place_field(const Grid *grid, const Monitor *monitor, Sampler *sampler,
                          Report *report) {
    TRY(checked_box(grid, monitor, sampler, report));
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        sampler->low[axis] = nearest_corner(grid, axis, sampler->low[axis]);
        sampler->high[axis] = nearest_corner(grid, axis, sampler->high[axis]);
    }
    return STATUS_OK;
}

static Status place_side(const Grid *grid, const Monitor *monitor, Sampler *sampler,
                         Report *report) {
    TRY(check_inside(grid, monitor, "from", monitor->from, report));
    TRY(check_inside(grid, monitor, "to", monitor->to, report));
    faces_add_side(&sampler->faces, grid, monitor->direction, monitor->from, monitor->to);
    return STATUS_OK;
}

static Status place_flux(const Grid *grid, const Monitor *monitor, Sampler *sampler,
                         Report *report) {
    if (section_has(&monitor->section, "from")) {
        return place_side(grid, monitor, sampler, report);
    }
    TRY(checked_box(grid, monitor, sampler, report));
    faces_add_box(&sampler->faces, grid, sampler->low, sampler->high);
    return STATUS_OK;
}

static bool has_plane_source(const Scenario *scenario) {
    for (size_t s = 0; s < scenario->source_count; s++) {
        if (scenario->sources[s].kind == SOURCE_PLANE) {
            return true;
        }
    }
    return false;
}

static Status report_need(const Monitor *monitor, const char *need, Report *report) {
    return report_error(report, section_origin(&monitor->section, "type"), "monitor '%s' needs %s",
                        monitor->section.name, need);
}

static Status check_lone_plane_source(const Scenario *scenario, const Monitor *monitor,
                                      Report *report) {
    if (!has_plane_source(scenario)) {
        return report_need(monitor,
                           "a plane wave to compare with; add a [source] with type = plane, or "
                           "measure the power with type = flux",
                           report);
    }
    if (scenario->source_count > 1 || scenario->sources[0].amplitude == 0) {
        return report_need(monitor,
                           "one plane wave, whose amplitude is not 0, as the only source; remove "
                           "the others, or measure the power with type = flux",
                           report);
    }
    return STATUS_OK;
}

// The box that lies `cells` outside a box's outermost nodes. It ends at the domain's edge on the
// sides that are not `closed`.
static void box_around(const Grid *grid, const Box *box, double cells,
                       const bool closed[AXES_3D][SIDE_COUNT], Sampler *sampler) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double low = node_position(grid, axis, (double)box->from[axis] - cells);
        const double high = node_position(grid, axis, (double)box->to[axis] - 1 + cells);
        sampler->low[axis] = closed[axis][SIDE_LOW] ? low : grid->from[axis];
        sampler->high[axis] = closed[axis][SIDE_HIGH] ? high : grid->to[axis];
    }
}

// The faces half a cell outside the plane wave's box carry its currents, so the nearest that see
// one kind of field lie 1.5 cells outside and half a cell inside.
static const double SCATTERED_OFFSET = 1.5;
static const double TOTAL_OFFSET = -0.5;

static int bounded_axes(const PlaneWave *wave) {
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        count += wave->face[axis][SIDE_LOW] || wave->face[axis][SIDE_HIGH];
    }
    return count;
}

static Status place_transmission(const Model *model, const Monitor *monitor, Sampler *sampler,
                                 Report *report) {
    TRY(check_lone_plane_source(model->scenario, monitor, report));
    const Grid *grid = &model->grid;
    const PlaneWave *wave = &model->sources.items[0].plane;
    if (bounded_axes(wave) > 1) {
        return report_need(
            monitor,
            grid_is_3d(grid)
                ? "a plane wave between periodic sides; make boundary_x and "
                  "boundary_y periodic in [domain] for a wave along z, or use type = "
                  "scattering for one object"
                : "a plane wave between periodic sides; set boundary_y = periodic in "
                  "[domain] for a wave along x, or use type = scattering for one object",
            report);
    }
    const Axis axis = wave->direction[AXIS_X] != 0   ? AXIS_X
                      : wave->direction[AXIS_Y] != 0 ? AXIS_Y
                                                     : AXIS_Z;
    const int sign = wave->direction[axis] > 0 ? 1 : -1;
    const double *entry = sign > 0 ? sampler->low : sampler->high;
    const double *exit = sign > 0 ? sampler->high : sampler->low;
    box_around(grid, &wave->box, SCATTERED_OFFSET, wave->face, sampler);
    faces_add_side(&sampler->faces, grid, (Direction){axis, -sign}, entry, exit);
    sampler->first_total_face = sampler->faces.count;

    // A wall ends the way, and a layer begins where the last face must still be free of it.
    const Side far_side = sign > 0 ? SIDE_HIGH : SIDE_LOW;
    bool closed[AXES_3D][SIDE_COUNT] = {{false}};
    closed[axis][far_side] = wave->face[axis][far_side] || !side_is_wall(grid, axis, far_side);
    box_around(grid, &wave->box, TOTAL_OFFSET, (const bool(*)[SIDE_COUNT])closed, sampler);
    faces_add_side(&sampler->faces, grid, (Direction){axis, sign}, exit, entry);
    return STATUS_OK;
}

// The square of the wave number, in radians a cell, on the sampler's first face.
static double complex surrounding_square(const Model *model, const Sampler *sampler) {
    const Face *face = &sampler->faces.items[0];
    return site_inertia(model, face_middle(face, face->slot), model->excitations.main_frequency) *
           site_inertia(model, face_middle(face, face_slot(face)),
                        model->excitations.main_frequency);
}

static void warn_of_lossy_surroundings(const Model *model, const Monitor *monitor,
                                       const Sampler *sampler, Report *report) {
    const int64_t *along = model->grid.cells;
    const double cells = (double)index_max(index_max(along[AXIS_X], along[AXIS_Y]), along[AXIS_Z]);
    if (fabs(cimag(csqrt(surrounding_square(model, sampler)))) * cells > SLIGHT_LOSS) {
        report_warning(report, section_origin(&monitor->section, "type"),
                       "monitor '%s' lies in a material that absorbs, so its results depend on "
                       "the domain's size; use a 'background' without loss",
                       monitor->section.name);
    }
}

static Status place_scattering(const Model *model, const Monitor *monitor, Sampler *sampler,
                               Report *report) {
    TRY(check_lone_plane_source(model->scenario, monitor, report));
    const PlaneWave *wave = &model->sources.items[0].plane;
    if (bounded_axes(wave) < (int)grid_axes(&model->grid)) {
        return report_need(monitor,
                           "open sides all around the object; set boundary = pml in [domain], or "
                           "use type = transmission between periodic sides",
                           report);
    }
    box_around(&model->grid, &wave->box, SCATTERED_OFFSET, wave->face, sampler);
    faces_add_box(&sampler->faces, &model->grid, sampler->low, sampler->high);
    sampler->first_total_face = sampler->faces.count;
    box_around(&model->grid, &wave->box, TOTAL_OFFSET, wave->face, sampler);
    faces_add_box(&sampler->faces, &model->grid, sampler->low, sampler->high);
    warn_of_lossy_surroundings(model, monitor, sampler, report);
    return STATUS_OK;
}

// One wall an axis is a mirror, whose images the far field takes in.
static Status check_open_sides(const Model *model, const Monitor *monitor, Report *report) {
    const Grid *grid = &model->grid;
    const bool plane = has_plane_source(model->scenario);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int walls = side_is_wall(grid, axis, SIDE_LOW) + side_is_wall(grid, axis, SIDE_HIGH);
        if (grid_is_periodic(grid, axis) || walls == SIDE_COUNT) {
            return report_need(monitor,
                               "an open side along each axis, but this domain is periodic or has "
                               "two walls face to face; change its 'boundary' to pml",
                               report);
        }
        if (plane && walls > 0) {
            return report_need(monitor,
                               "open sides all around under a plane wave, as a wall would not "
                               "reflect that wave; set boundary = pml in [domain]",
                               report);
        }
    }
    return plane ? check_lone_plane_source(model->scenario, monitor, report) : STATUS_OK;
}

static Status report_crossing(const Model *model, const Monitor *monitor, Site site, Site reference,
                              Report *report) {
    const Obstruction intruder = intruder_between(model, site, reference);
    return report_error(report, section_origin(&monitor->section, "type"),
                        "monitor '%s' needs one material all along the domain's open sides, but "
                        "shape '%s' reaches them at (%s); end it 3 cells within the domain, "
                        "or make a metal ground a wall, as in boundary_%c = pec, pml",
                        monitor->section.name, intruder.shape, intruder.place.text,
                        grid_is_3d(&model->grid) ? 'z' : 'y');
}

static Status check_one_medium(const Model *model, const Monitor *monitor, const Sampler *sampler,
                               Report *report) {
    const Face *first = &sampler->faces.items[0];
    const Site scalar = face_middle(first, first->slot);
    const Site vector = face_middle(first, face_slot(first));
    for (size_t f = 0; f < sampler->faces.count; f++) {
        const Face *face = &sampler->faces.items[f];
        const Box box = face_box(&model->grid, face, face->slot);
        for (int64_t n = 0; n < box_cell_count(&model->grid.lattice, &box); n++) {
            const Site cell = site_in_box(&box, face->slot, n);
            if (!host_fills_cell(model, (LaunchMedium){scalar, vector}, cell,
                                 model->excitations.main_frequency)) {
                return report_crossing(model, monitor, cell, scalar, report);
            }
        }
    }
    if (!(creal(surrounding_square(model, sampler)) > 0)) {
        return report_need(monitor, "a 'background' that carries waves, not a metal", report);
    }
    return STATUS_OK;
}

// Whether a current at this point falls only on sites within the sampler's faces.
static bool encloses(const Grid *grid, const Sampler *sampler, const double point[AXES_3D]) {
    bool inside = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        inside &=
            side_is_wall(grid, axis, SIDE_LOW) || point[axis] >= sampler->low[axis] + grid->cell;
        inside &=
            side_is_wall(grid, axis, SIDE_HIGH) || point[axis] <= sampler->high[axis] - grid->cell;
    }
    return inside;
}

static Status check_sources_enclosed(const Model *model, const Monitor *monitor,
                                     const Sampler *sampler, Report *report) {
    const Grid *grid = &model->grid;
    for (size_t s = 0; s < model->scenario->source_count; s++) {
        const Source *source = &model->scenario->sources[s];
        const bool line = source->kind == SOURCE_LINE || source->kind == SOURCE_MODE;
        const bool enclosed =
            line ? encloses(grid, sampler, source->from) && encloses(grid, sampler, source->to)
                 : source->kind == SOURCE_PLANE || encloses(grid, sampler, source->position);
        if (!enclosed) {
            return report_error(report,
                                section_origin(&source->section, line ? "from" : "position"),
                                "monitor '%s' must enclose source '%s'; keep the source 3 cells "
                                "from the domain's open sides, or enlarge the domain",
                                monitor->section.name, source->section.name);
        }
    }
    return STATUS_OK;
}

static Status place_farfield(const Model *model, const Monitor *monitor, Sampler *sampler,
                             Report *report) {
    const double rows = (double)sampler->frequencies.count * (double)monitor->angles;
    if (rows > LIMIT_ALL_TABLE_ROWS) {
        return report_error(report, section_origin(&monitor->section, "angles"),
                            "monitor '%s' would have %.0f rows, and the limit is %d; ask for fewer "
                            "'angles' or frequencies",
                            monitor->section.name, rows, LIMIT_ALL_TABLE_ROWS);
    }
    TRY(check_open_sides(model, monitor, report));
    const Grid *grid = &model->grid;
    const Box domain = nodes_of_domain(grid);
    bool open[AXES_3D][SIDE_COUNT];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        open[axis][SIDE_LOW] = !side_is_wall(grid, axis, SIDE_LOW);
        open[axis][SIDE_HIGH] = !side_is_wall(grid, axis, SIDE_HIGH);
    }
    box_around(grid, &domain, -FARFIELD_MARGIN, (const bool(*)[SIDE_COUNT])open, sampler);
    TRY(check_sources_enclosed(model, monitor, sampler, report));
    faces_add_box(&sampler->faces, grid, sampler->low, sampler->high);
    TRY(check_one_medium(model, monitor, sampler, report));
    warn_of_lossy_surroundings(model, monitor, sampler, report);
    return STATUS_OK;
}

static Status check_ring_down(const Model *model, const Monitor *monitor, Report *report) {
    if (!model->excitations.continuous) {
        return STATUS_OK;
    }
    return report_need(monitor,
                       "the fields to ring freely after a pulse, but a source is continuous; give "
                       "it a 'band' in place of its 'frequency'",
                       report);
}

Status placement_choose(const Model *model, const Monitor *monitor, Sampler *sampler,
                        Report *report) {
    switch (monitor->kind) {
    case MONITOR_PROBE:
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            sampler->low[axis] = sampler->high[axis] = monitor->position[axis];
        }
        return STATUS_OK;
    case MONITOR_FIELD:
        return place_field(&model->grid, monitor, sampler, report);
    case MONITOR_FLUX:
        return place_flux(&model->grid, monitor, sampler, report);
    case MONITOR_TRANSMISSION:
        return place_transmission(model, monitor, sampler, report);
    case MONITOR_SCATTERING:
        return place_scattering(model, monitor, sampler, report);
    case MONITOR_FARFIELD:
        return place_farfield(model, monitor, sampler, report);
    case MONITOR_PORT:
        return port_place(model, monitor, sampler, report);
    default:
        return check_ring_down(model, monitor, report);
    }
}
