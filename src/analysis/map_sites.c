#include "analysis/map_sites.h"

#include "grid/nodes.h"
#include "grid/site.h"

typedef struct {
    double low, high; // m
} Stretch;

static Stretch stretch_at(const Grid *grid, Slot slot, Axis axis, double index) {
    return (Stretch){grid_position(grid, slot, axis, index - 0.5),
                     grid_position(grid, slot, axis, index + 0.5)};
}

static Stretch stretch_of_point(const Grid *grid, Numbers points, Axis axis, size_t n) {
    const double *at = points.values;
    if (points.count == 1) {
        return stretch_at(grid, node_slot(axis), axis, node_index(grid, axis, at[0]));
    }
    return (Stretch){(at[n - (n > 0)] + at[n]) / 2, (at[n] + at[n + (n + 1 < points.count)]) / 2};
}

static const double *point_widths(const Grid *grid, Numbers points, Axis axis, Pool *pool) {
    double *widths = pool_allocate(pool, points.count + 1, sizeof *widths);
    for (size_t n = 0; widths && n < points.count; n++) {
        const Stretch own = stretch_of_point(grid, points, axis, n);
        widths[n] = own.high - own.low;
    }
    if (widths && points.count < 2) {
        widths[0] = 1;
    }
    return widths;
}

// Both kinds of box rise along the axis, so there are fewer overlaps than points and sites.
static AxisOverlaps find_overlaps(const MapSites *sites, Slot slot, Axis axis, Pool *pool) {
    const Grid *grid = &sites->spectra->model->grid;
    const Box *box = &map_sites_region(sites, slot)->box;
    const Numbers points = sites->spectra->info->points[axis];
    const size_t most = sites->points[axis] + (size_t)box_extent(box, axis);
    const AxisOverlaps own = {pool_allocate(pool, sites->points[axis] + 1, sizeof(size_t)),
                              pool_allocate(pool, most, sizeof(int64_t)),
                              pool_allocate(pool, most, sizeof(double)),
                              pool_allocate(pool, most, sizeof(double))};
    if (!pool->failed && points.count == 0) { // along z in 2-D
        own.starts[1] = 1;
        own.shares[0] = own.covered[0] = 1;
    }
    int64_t first = box->from[axis];
    for (size_t n = 0, count = 0; n < points.count && !pool->failed; own.starts[++n] = count) {
        const Stretch point = stretch_of_point(grid, points, axis, n);
        for (int64_t index = first; index < box->to[axis]; index++) {
            const Stretch site = stretch_at(grid, slot, axis, (double)index);
            const double share =
                (fmin(site.high, point.high) - fmax(site.low, point.low)) / (site.high - site.low);
            if (site.low >= point.high) {
                break;
            }
            if (share > GRID_TOLERANCE) {
                const Site at = site_moved((Site){.slot = slot}, axis, index);
                const double width = share * grid_width(grid_corrected(grid), at, axis);
                own.sites[count] = index - box->from[axis];
                own.covered[own.sites[count]] += width;
                own.shares[count++] = width / (point.high - point.low);
                first = index;
            }
        }
    }
    return own;
}

MapSites map_sites_create(const Spectra *spectra, Pool *pool) {
    const Grid *grid = &spectra->model->grid;
    MapSites sites = {.spectra = spectra};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Numbers points = spectra->info->points[axis];
        sites.points[axis] = points.count > 0 ? points.count : 1;
        sites.widths[axis] = point_widths(grid, points, axis, pool);
        for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
            sites.overlaps[slot][axis] = find_overlaps(&sites, slot, axis, pool);
        }
    }
    return sites;
}

double complex map_sites_field(const MapSites *sites, Site site, size_t bin) {
    const Spectra *spectra = sites->spectra;
    const Grid *grid = &spectra->model->grid;
    const DftRegion *region = map_sites_region(sites, site.slot);
    const Location location = grid_locate_field(grid, site);
    int64_t cell = 0;
    for (int axis = (int)grid_axes(grid) - 1; axis >= 0; axis--) {
        const int64_t offset =
            grid_field_index(grid, axis, site_index(location.site, axis) - region->box.from[axis]);
        if (offset < 0 || offset >= box_extent(&region->box, axis)) {
            return 0;
        }
        cell = cell * box_extent(&region->box, axis) + offset;
    }
    const size_t count = (size_t)box_site_count(&region->box);
    const Phasor sum = spectra->sums[region->first_sum + bin * count + (size_t)cell];
    return location.factor * scaling_field(&spectra->model->sources.scaling, grid, location.site) *
           (sum.re + I * sum.im) * spectra->bins[bin].factor[slot_phase(site.slot)];
}

double map_sites_covered(const MapSites *sites, Site site) {
    const Box *box = &map_sites_region(sites, site.slot)->box;
    double volume = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        volume *=
            sites->overlaps[site.slot][axis].covered[site_index(site, axis) - box->from[axis]];
    }
    return volume;
}

static double mean_at(const AxisOverlaps along[AXES_3D], const Box *box, const double *density,
                      const size_t point[AXES_3D]) {
    const AxisOverlaps *x = &along[AXIS_X], *y = &along[AXIS_Y], *z = &along[AXIS_Z];
    double mean = 0;
    for (size_t k = z->starts[point[AXIS_Z]]; k < z->starts[point[AXIS_Z] + 1]; k++) {
        for (size_t j = y->starts[point[AXIS_Y]]; j < y->starts[point[AXIS_Y] + 1]; j++) {
            const double *row = density + (z->sites[k] * box_extent(box, AXIS_Y) + y->sites[j]) *
                                              box_extent(box, AXIS_X);
            for (size_t i = x->starts[point[AXIS_X]]; i < x->starts[point[AXIS_X] + 1]; i++) {
                mean += z->shares[k] * y->shares[j] * x->shares[i] * row[x->sites[i]];
            }
        }
    }
    return mean;
}

double map_sites_add_means(const MapSites *sites, Slot slot, const double *density,
                           double complex *values) {
    const size_t *count = sites->points;
    double integral = 0;
    for (size_t n = 0; n < count[AXIS_X] * count[AXIS_Y] * count[AXIS_Z]; n++) {
        const size_t point[] = {n % count[AXIS_X], n / count[AXIS_X] % count[AXIS_Y],
                                n / count[AXIS_X] / count[AXIS_Y]};
        const double mean =
            mean_at(sites->overlaps[slot], &map_sites_region(sites, slot)->box, density, point);
        values[n] += mean;
        integral += mean * sites->widths[AXIS_X][point[AXIS_X]] *
                    sites->widths[AXIS_Y][point[AXIS_Y]] * sites->widths[AXIS_Z][point[AXIS_Z]];
    }
    return integral;
}
