#include "monitors/placement.h"

#include "core/format.h"
#include "grid/site.h"
#include "monitors/boxes.h"
#include "monitors/diffraction.h"
#include "monitors/frequencies.h"
#include "monitors/map_points.h"
#include "monitors/port.h"

// The longest window of a resonance monitor's sums, in periods, which an automatic run outlasts.
static const double MOST_WINDOW_PERIODS = 250;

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

static Status checked_box(const Grid *grid, const Monitor *monitor, MonitorInfo *info,
                          Report *report) {
    monitor_box(grid, monitor, info->low, info->high);
    const bool has_corners = section_has(&monitor->section, "from");
    TRY(check_inside(grid, monitor, has_corners ? "from" : "size", info->low, report));
    return check_inside(grid, monitor, has_corners ? "to" : "size", info->high, report);
}

static double nearest_corner(const Grid *grid, Axis axis, double position) {
    return grid_line_position(grid, axis, round(grid_line(grid, axis, position)));
}

static Status place_field(const Grid *grid, const Monitor *monitor, MonitorInfo *info,
                          Report *report) {
    TRY(checked_box(grid, monitor, info, report));
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && !map_is_resampled(grid, monitor); axis++) {
        info->low[axis] = nearest_corner(grid, axis, info->low[axis]);
        info->high[axis] = nearest_corner(grid, axis, info->high[axis]);
    }
    return STATUS_OK;
}

static Status place_side(const Grid *grid, const Monitor *monitor, MonitorInfo *info,
                         Report *report) {
    TRY(check_inside(grid, monitor, "from", monitor->from, report));
    TRY(check_inside(grid, monitor, "to", monitor->to, report));
    faces_add_side(&info->faces, grid, monitor->direction, monitor->from, monitor->to);
    return STATUS_OK;
}

static Status place_flux(const Grid *grid, const Monitor *monitor, MonitorInfo *info,
                         Report *report) {
    if (section_has(&monitor->section, "from")) {
        return place_side(grid, monitor, info, report);
    }
    TRY(checked_box(grid, monitor, info, report));
    faces_add_box(&info->faces, grid, info->low, info->high);
    return STATUS_OK;
}

// It opens when the sources have ended. At this length each mode shows in two or three of the sums.
static DftWindow ringing_window(const MonitorBuilder *builder) {
    const Excitations *excitations = builder->sources->excitations;
    const Numbers frequencies = builder->info->frequencies;
    const double dt = builder->media->grid->dt;
    double end = 0;
    for (size_t s = 0; s < excitations->count; s++) {
        end = fmax(end, excitations->items[s].end + builder->sources->items[s].lag);
    }
    const double length = fmin(2 / (frequencies.values[1] - frequencies.values[0]),
                               MOST_WINDOW_PERIODS / excitations->main_frequency);
    return (DftWindow){(int64_t)fmin(ceil(end / dt), 1e15),
                       (int64_t)fmin(ceil((end + length) / dt), 1e15) + 1};
}

static Status place_resonance(const MonitorBuilder *builder, Report *report) {
    if (!builder->sources->excitations->continuous) {
        if (!monitor_has_profiles(builder->monitor)) {
            return STATUS_OK;
        }
        builder->info->window = ringing_window(builder);
        return place_field(builder->media->grid, builder->monitor, builder->info, report);
    }
    return report_need(builder->monitor,
                       "the fields to ring freely after a pulse, but a source is continuous; give "
                       "it a 'band' in place of its 'frequency'",
                       report);
}

Status monitor_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    switch (monitor->kind) {
    case MONITOR_PROBE:
    case MONITOR_EMISSION:
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            builder->info->low[axis] = builder->info->high[axis] = monitor->position[axis];
        }
        return STATUS_OK;
    case MONITOR_FIELD:
        return place_field(builder->media->grid, monitor, builder->info, report);
    case MONITOR_FLUX:
        return place_flux(builder->media->grid, monitor, builder->info, report);
    case MONITOR_TRANSMISSION:
        return transmission_place(builder, report);
    case MONITOR_DIFFRACTION:
        TRY(transmission_place(builder, report));
        return diffraction_check(builder, report);
    case MONITOR_BANDS:
    case MONITOR_NETWORK:
    case MONITOR_DESIGN:
        return STATUS_OK;
    case MONITOR_SCATTERING:
        return scattering_place(builder, report);
    case MONITOR_FARFIELD:
        return farfield_place(builder, report);
    case MONITOR_PORT:
        return port_place(builder, report);
    case MONITOR_LUMPED:
        return gap_find(builder->media->geometry,
                        &builder->media->scenario->elements[monitor->element], &builder->info->gap)
                   ? STATUS_OK
                   : report_out_of_memory(report);
    case MONITOR_MODES:
        return modes_place(builder, report);
    case MONITOR_RESONANCE:
        return place_resonance(builder, report);
    }
    __builtin_unreachable();
}

double monitor_site_estimate(const Grid *grid, const Monitor *monitor) {
    double low[AXES_3D];
    double high[AXES_3D];
    monitor_box(grid, monitor, low, high);
    const bool open = monitor->kind != MONITOR_FIELD && section_has(&monitor->section, "from");
    const double margin = 4; // cells
    double content = 1;
    double mapped = 1;
    double surface = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double from = open ? monitor->from[axis] : low[axis];
        const double to = open ? monitor->to[axis] : high[axis];
        const double cells = monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_EMISSION
                                 ? 0
                                 : fabs(grid_line(grid, axis, to) - grid_line(grid, axis, from));
        const double extent = fmin(cells, (double)grid->cells[axis]) + margin;
        surface = surface * extent + 2 * content;
        content *= extent;
        mapped *= map_extent_estimate(grid, monitor, axis, extent,
                                      fmin(to - from, grid->to[axis] - grid->from[axis]));
    }
    const double per_surface = grid_is_3d(grid) ? 6 : 3;
    switch (monitor->kind) {
    case MONITOR_PROBE:
    case MONITOR_EMISSION:
    case MONITOR_FIELD:
    case MONITOR_RESONANCE:
        return grid_slots(grid) * mapped;
    case MONITOR_PORT:
    case MONITOR_MODES:
        return per_surface * content / margin;
    case MONITOR_DESIGN:
        return (grid->polarization == POLARIZATION_TM ? 1 : grid_axes(grid)) * content;
    case MONITOR_LUMPED:
        return content;
    case MONITOR_FARFIELD:
        return per_surface * surface;
    default:
        return (open ? 1 : 2) * per_surface * surface;
    }
}
