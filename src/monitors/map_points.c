#include "monitors/map_points.h"

#include "core/constants.h"
#include "core/format.h"
#include "core/sort.h"
#include "geometry/region.h"
#include "geometry/site_box.h"
#include "grid/nodes.h"
#include "grid/stencil.h"
#include "media/material.h"

// A spacing that differs from whole cells by less than this share was meant to be that.
static const double SAME_SPACING = 1e-3;

// The cells from one point to the next, unless the map is resampled.
static int64_t map_step(const Grid *grid, const Monitor *monitor, Axis axis) {
    const double cells = round(monitor->spacing / axis_smallest_cell(grid, axis));
    return (int64_t)fmin(fmax(cells, 1), INT32_MAX);
}

static double resampled_spacing(const Grid *grid, const Monitor *monitor) {
    return fmax(monitor->spacing, grid_smallest_cell(grid));
}

// A point needs up to two sites.
double map_extent_estimate(const Grid *grid, const Monitor *monitor, Axis axis, double cells,
                           double length) {
    if (monitor->maps_absorption) {
        return cells + 1;
    }
    if (map_is_resampled(grid, monitor)) {
        const double points = length / resampled_spacing(grid, monitor) + 1;
        return fmax(points, fmin(2 * points, cells));
    }
    const int64_t step = map_step(grid, monitor, axis);
    return step > 2 ? fmin(2 * (cells / (double)step + 1), cells) : cells;
}

static Numbers resampled_points(const MonitorBuilder *builder, Axis axis, Pool *pool) {
    const double first = builder->info->low[axis], last = builder->info->high[axis];
    const double spacing = resampled_spacing(builder->media->grid, builder->monitor);
    const size_t count = (size_t)((last - first) / spacing + SAME_SPACING) + 1;
    double *positions = pool_allocate(pool, count, sizeof *positions);
    for (size_t n = 0; positions && n < count; n++) {
        positions[n] = fmin(first + (double)n * spacing, last);
    }
    return (Numbers){positions, positions ? count : 0};
}

static Numbers points_along(const MonitorBuilder *builder, Axis axis, Pool *pool) {
    const Grid *grid = builder->media->grid;
    const double first = builder->info->low[axis], line = round(grid_line(grid, axis, first));
    const int64_t cells = llround(grid_line(grid, axis, builder->info->high[axis]) - line);
    const int64_t step = map_step(grid, builder->monitor, axis), count = cells / step + 1;
    const Slot slot = node_slot(axis);
    const double index = grid_edge_index(grid, slot, axis, SIDE_LOW) + line;
    double *positions = pool_allocate(pool, (size_t)count, sizeof *positions);
    for (int64_t n = 0; positions && n < count; n++) {
        positions[n] = first + grid_span(grid, slot, axis, index, index + (double)(n * step)) *
                                   grid_reference_length(grid);
    }
    return (Numbers){positions, positions ? (size_t)count : 0};
}

// At the monitor's frequencies, in the dielectrics within its box, and at most that in vacuum.
static double shortest_wavelength(const MonitorBuilder *builder) {
    const Media *media = builder->media;
    const MonitorInfo *info = builder->info;
    double highest = 0, index = 1;
    for (size_t k = 0; k < info->frequencies.count; k++) {
        highest = fmax(highest, info->frequencies.values[k]);
    }
    const Region all = region_of_geometry(media->geometry);
    RegionStore store = {0};
    Region region;
    if (!region_clip(&all, bounds_around(media->grid, info->low, info->high, 0.25), &store,
                     &region)) {
        region = all;
    }
    for (size_t k = 0; k <= region.count; k++) {
        const size_t shape = k < region.count ? region.solids[k].shape : region.background;
        const Material *material =
            &media->scenario->materials[shape_material(media->scenario, shape)];
        for (size_t place = 0; place < material_places(material); place++) {
            index = fmax(index, dielectric_index(&material[place], highest));
        }
    }
    region_store_free(&store);
    return SPEED_OF_LIGHT / (highest * index);
}

static void warn_of_spacing(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    const MonitorInfo *info = builder->info;
    const Origin origin = section_origin(&monitor->section, "spacing");
    double widest = 0, worst = monitor->spacing;
    for (Axis axis = AXIS_X; axis < grid_axes(builder->media->grid); axis++) {
        const Numbers points = info->points[axis];
        if (points.count > 1) {
            const double spacing = points.values[1] - points.values[0];
            widest = fmax(widest, spacing);
            worst =
                fabs(spacing - monitor->spacing) > fabs(worst - monitor->spacing) ? spacing : worst;
        } else if (info->high[axis] > info->low[axis]) {
            report_warning(report, origin,
                           "monitor '%s' is only %s long along %c, so its map has one point there; "
                           "use a smaller 'spacing'",
                           monitor->section.name,
                           format_quantity(info->high[axis] - info->low[axis], "m", 4).text,
                           "xyz"[axis]);
        }
    }
    if (fabs(worst / monitor->spacing - 1) > SAME_SPACING) {
        report_warning(report, origin,
                       "the points of monitor '%s' lie %s apart, not %s, since they are %s; give "
                       "it 'spacing = %s'",
                       monitor->section.name, format_quantity(worst, "m", 5).text,
                       format_quantity(monitor->spacing, "m", 5).text,
                       map_is_resampled(builder->media->grid, monitor)
                           ? "no closer than the smallest cell"
                           : "whole cells apart",
                       format_quantity(worst, "m", 5).text);
    }
    const double wavelength = shortest_wavelength(builder);
    if (widest > wavelength / 2) {
        report_warning(
            report, origin,
            "the 'spacing' of monitor '%s' is too coarse for the wave, which is as short "
            "as %s there: each point is right, but the map may show false fringes; keep "
            "it under %s",
            monitor->section.name, format_quantity(wavelength, "m", 3).text,
            format_quantity(wavelength / 2, "m", 3).text);
    }
}

Status map_points_choose(const MonitorBuilder *builder, Pool *pool, Report *report) {
    const bool resampled = map_is_resampled(builder->media->grid, builder->monitor);
    for (Axis axis = AXIS_X; axis < grid_axes(builder->media->grid); axis++) {
        builder->info->points[axis] =
            (resampled ? resampled_points : points_along)(builder, axis, pool);
    }
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    if (builder->monitor->spacing > 0) {
        warn_of_spacing(builder, report);
    }
    return STATUS_OK;
}

size_t map_site_indices(const Grid *grid, Numbers points, Slot slot, Axis axis, int32_t *indices) {
    size_t count = 0;
    for (size_t n = 0; n < points.count; n++) {
        const AxisStencil stencil = stencil_along(grid, slot, axis, points.values[n]);
        for (int k = 0; k < stencil.count; k++) {
            indices[count++] = (int32_t)stencil.indices[k];
        }
    }
    return sort_unique_indices(indices, count);
}
