#include "monitors/boxes.h"

#include "core/format.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "scenario/limits.h"

enum { MANY_SITES = 1 << 12 }; // worth the threads

// Cells between an open side of the domain and the faces of a far-field monitor.
static const double FARFIELD_MARGIN = 1.5;
// The largest loss of a wave's amplitude across the domain that passes without a warning.
static const double SLIGHT_LOSS = 0.01;

static bool has_plane_source(const Scenario *scenario) {
    for (size_t s = 0; s < scenario->source_count; s++) {
        if (scenario->sources[s].kind == SOURCE_PLANE) {
            return true;
        }
    }
    return false;
}

Status report_need(const Monitor *monitor, const char *need, Report *report) {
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
                       const bool closed[AXES_3D][SIDE_COUNT], MonitorInfo *info) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double low = node_position(grid, axis, (double)box->from[axis] - cells);
        const double high = node_position(grid, axis, (double)box->to[axis] - 1 + cells);
        info->low[axis] = closed[axis][SIDE_LOW] ? low : grid->from[axis];
        info->high[axis] = closed[axis][SIDE_HIGH] ? high : grid->to[axis];
    }
}

// The TF/SF currents lie half a cell outside the plane wave's box. So the nearest faces that see
// only the scattered field lie 1.5 cells outside it, and only the total field half a cell inside.
static const double SCATTERED_OFFSET = 1.5;
static const double TOTAL_OFFSET = -0.5;

static int bounded_axes(const PlaneWave *wave) {
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        count += wave->face[axis][SIDE_LOW] || wave->face[axis][SIDE_HIGH];
    }
    return count;
}

Status transmission_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    MonitorInfo *info = builder->info;
    TRY(check_lone_plane_source(builder->media->scenario, monitor, report));
    const Grid *grid = builder->media->grid;
    const PlaneWave *wave = &builder->sources->items[0].plane;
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
    const Axis axis = plane_wave_axis(wave);
    const int sign = wave->direction[axis] > 0 ? 1 : -1;
    const double *entry = sign > 0 ? info->low : info->high;
    const double *exit = sign > 0 ? info->high : info->low;
    box_around(grid, &wave->box, SCATTERED_OFFSET, wave->face, info);
    faces_add_side(&info->faces, grid, (Direction){axis, -sign}, entry, exit);
    info->first_total_face = info->faces.count;

    // Nothing passes a wall at the far side, so it gets no face. Before a PML or an absorber, the
    // face stays half a cell within the domain.
    const Side far_side = sign > 0 ? SIDE_HIGH : SIDE_LOW;
    bool closed[AXES_3D][SIDE_COUNT] = {{false}};
    closed[axis][far_side] = wave->face[axis][far_side] || !side_is_wall(grid, axis, far_side);
    box_around(grid, &wave->box, TOTAL_OFFSET, (const bool(*)[SIDE_COUNT])closed, info);
    faces_add_side(&info->faces, grid, (Direction){axis, sign}, exit, entry);
    return STATUS_OK;
}

static void warn_of_lossy_surroundings(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    const Grid *grid = builder->media->grid;
    double extent = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        extent = fmax(extent, grid_span(grid, SLOT_EZ, axis, 0, (double)grid->cells[axis]));
    }
    const double complex square = launch_medium_k_squared(
        medium_on_faces(builder->media, builder->info), builder->media->frequency);
    if (fabs(cimag(csqrt(square))) * extent > SLIGHT_LOSS) {
        report_warning(report, section_origin(&monitor->section, "type"),
                       "monitor '%s' lies in a material that absorbs, so its results depend on "
                       "the domain's size; use a 'background' without loss",
                       monitor->section.name);
    }
}

// A layer absorbs if it takes more than SLIGHT_LOSS from a wave that runs along it across the box.
static void warn_of_lossy_layers(const MonitorBuilder *builder, const PlaneWave *wave,
                                 Report *report) {
    const Media *media = builder->media;
    double extent = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(media->grid); axis++) {
        extent = fmax(extent, builder->info->high[axis] - builder->info->low[axis]);
    }
    extent /= grid_reference_length(media->grid);
    bool lossy = false;
    for (int64_t n = wave->box.from[wave->normal]; n < wave->box.to[wave->normal]; n++) {
        const int64_t way = n - site_index(wave->medium.e, wave->normal);
        const LaunchMedium layer = {media, site_moved(wave->medium.e, wave->normal, way),
                                    site_moved(wave->medium.h, wave->normal, way)};
        const double complex square = launch_medium_k_squared(layer, media->frequency);
        lossy |= isfinite(cabs(square)) &&
                 fabs(cimag(square)) / (2 * sqrt(cabs(square))) * extent > SLIGHT_LOSS;
    }
    if (lossy) {
        const Section *section = &builder->monitor->section;
        report_warning(report, section_origin(section, "type"),
                       "monitor '%s' lies in layers that absorb, so its results depend on the size "
                       "of the source's box: 'absorption' is what the object adds to all that is "
                       "absorbed in there, and 'scattering' is what reaches its faces",
                       section->name);
    }
}

Status scattering_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    MonitorInfo *info = builder->info;
    TRY(check_lone_plane_source(builder->media->scenario, monitor, report));
    const PlaneWave *wave = &builder->sources->items[0].plane;
    if (bounded_axes(wave) < (int)grid_axes(builder->media->grid)) {
        return report_need(monitor,
                           "open sides all around the object; set boundary = pml in [domain], or "
                           "use type = transmission between periodic sides",
                           report);
    }
    box_around(builder->media->grid, &wave->box, SCATTERED_OFFSET, wave->face, info);
    faces_add_box(&info->faces, builder->media->grid, info->low, info->high);
    info->first_total_face = info->faces.count;
    box_around(builder->media->grid, &wave->box, TOTAL_OFFSET, wave->face, info);
    faces_add_box(&info->faces, builder->media->grid, info->low, info->high);
    if (wave->on_stack) {
        warn_of_lossy_layers(builder, wave, report);
    } else {
        warn_of_lossy_surroundings(builder, report);
    }
    return STATUS_OK;
}

// Each axis may have one wall, which the far field takes in by the method of images.
static Status check_open_sides(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    const Grid *grid = builder->media->grid;
    const bool plane = has_plane_source(builder->media->scenario);
    const PlaneWave *wave = &builder->sources->items[0].plane;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int walls = side_is_wall(grid, axis, SIDE_LOW) + side_is_wall(grid, axis, SIDE_HIGH);
        if (grid_is_periodic(grid, axis) || walls == SIDE_COUNT) {
            return report_need(monitor,
                               "an open side along each axis, but this domain is periodic or has "
                               "two walls face to face; change its 'boundary' to pml",
                               report);
        }
        if (plane && walls > 0 && !(wave->on_stack && wave->normal == axis)) {
            return report_need(monitor,
                               "open sides all around under a plane wave, but for one wall that "
                               "the wave falls on; set boundary = pml in [domain]",
                               report);
        }
    }
    return plane ? check_lone_plane_source(builder->media->scenario, monitor, report) : STATUS_OK;
}

static bool lies_in_one_medium(const MonitorBuilder *builder) {
    const Media *media = builder->media;
    const UniformMedium uniform =
        launch_medium_uniform(medium_on_faces(media, builder->info), media->frequency);
    bool fills = true;
    for (size_t f = 0; f < builder->info->faces.count && fills; f++) {
        const FluxFace *face = &builder->info->faces.items[f];
        const Box box = face_box(media->grid, face, face->e_slot);
        const int64_t count = box_site_count(&box);
#pragma omp parallel for reduction(&& : fills) if (count > MANY_SITES)
        for (int64_t n = 0; n < count; n++) {
            fills = fills && medium_fills_cell(&uniform, site_in_box(&box, face->e_slot, n));
        }
    }
    return fills;
}

static Status check_surroundings(const MonitorBuilder *builder, Report *report) {
    const Media *media = builder->media;
    MonitorInfo *info = builder->info;
    if (!lies_in_one_medium(builder)) {
        return far_stack_find(media, builder->monitor, &info->faces, &info->stack, report);
    }
    if (!(creal(launch_medium_k_squared(medium_on_faces(media, info), media->frequency)) > 0)) {
        return report_need(builder->monitor, "a 'background' that carries waves, not a metal",
                           report);
    }
    warn_of_lossy_surroundings(builder, report);
    // One medium is a stack too, whose waves serve the directions outside the axes' planes.
    return builder->monitor->far_directions != FAR_CUT && grid_is_3d(media->grid)
               ? far_stack_find(media, builder->monitor, &info->faces, &info->stack, report)
               : STATUS_OK;
}

// Whether a current at this point falls only on sites within the monitor's faces.
static bool encloses(const Grid *grid, const MonitorInfo *info, const double point[AXES_3D]) {
    bool inside = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double cell =
            (info->stack.has_guides ? 2 : 1) * grid_cell_at(grid, axis, point[axis]);
        inside &= side_is_wall(grid, axis, SIDE_LOW) || point[axis] >= info->low[axis] + cell;
        inside &= side_is_wall(grid, axis, SIDE_HIGH) || point[axis] <= info->high[axis] - cell;
    }
    return inside;
}

// A mode's currents are weak at the rim of its plane, so the middle of that is enough.
static bool encloses_mode(const MonitorBuilder *builder, const Source *source, Report *report) {
    double middle[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        middle[axis] = (source->from[axis] + source->to[axis]) / 2;
    }
    if (!encloses(builder->media->grid, builder->info, middle)) {
        return false;
    }
    report_note(report,
                "'%s' reaches into the domain's outer cells, and monitor '%s' leaves out what it "
                "radiates there, which is little if its mode is weak that far out",
                source->section.name, builder->monitor->section.name);
    return true;
}

static Status check_sources_enclosed(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    const MonitorInfo *info = builder->info;
    const Grid *grid = builder->media->grid;
    for (size_t s = 0; s < builder->media->scenario->source_count; s++) {
        const Source *source = &builder->media->scenario->sources[s];
        const bool line = source_has_ends(source);
        const bool enclosed =
            line ? encloses(grid, info, source->from) && encloses(grid, info, source->to)
                 : source->kind == SOURCE_PLANE || encloses(grid, info, source->position);
        if (!enclosed && !(source->kind == SOURCE_MODE && encloses_mode(builder, source, report))) {
            return report_error(
                report, section_origin(&source->section, line ? "from" : "position"),
                "monitor '%s' must enclose source '%s'; keep the source %d cells "
                "from the domain's open sides, or enlarge the domain",
                monitor->section.name, source->section.name, info->stack.has_guides ? 4 : 3);
        }
    }
    return STATUS_OK;
}

Status farfield_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    MonitorInfo *info = builder->info;
    const double rows = (double)info->frequencies.count * (double)far_direction_count(monitor);
    if (rows > LIMIT_ALL_TABLE_ROWS) {
        return report_error(report, section_origin(&monitor->section, "angles"),
                            "monitor '%s' would have %.0f rows, and the limit is %d; ask for fewer "
                            "'angles' or frequencies",
                            monitor->section.name, rows, LIMIT_ALL_TABLE_ROWS);
    }
    TRY(check_open_sides(builder, report));
    const Grid *grid = builder->media->grid;
    const Box domain = nodes_of_domain(grid);
    bool open[AXES_3D][SIDE_COUNT];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        open[axis][SIDE_LOW] = !side_is_wall(grid, axis, SIDE_LOW);
        open[axis][SIDE_HIGH] = !side_is_wall(grid, axis, SIDE_HIGH);
    }
    box_around(grid, &domain, -FARFIELD_MARGIN, (const bool(*)[SIDE_COUNT])open, info);
    faces_add_box(&info->faces, grid, info->low, info->high);
    TRY(check_surroundings(builder, report));
    return check_sources_enclosed(builder, report);
}
