#include "analysis/map_values.h"

#include "grid/locate.h"
#include "grid/stencil.h"

enum { MANY_POINTS = 1 << 14 };

// One stencil a point, whose indices are offsets among the sums of one frequency.
typedef struct {
    AxisStencil *stencils;
    size_t count;
} PointRow;

// Which of a region's indices along an axis stands for this one. A whole box that reaches past a
// periodic side holds a site at one of its periodic images.
static int64_t place_in_region(const Model *model, const DftRegion *region, Axis axis,
                               int64_t index) {
    if (region->thinned[axis].count == 0) {
        return grid_field_index(&model->grid, axis, index - region->box.from[axis]);
    }
    int64_t low = 0, high = region->thinned[axis].count - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        const bool is_below = dft_index(&model->whole, region, axis, middle) < index;
        low = is_below ? middle + 1 : low;
        high = is_below ? high : middle;
    }
    return low;
}

static PointRow point_row(const Spectra *spectra, const DftRegion *region, Axis axis,
                          int64_t stride, Pool *pool) {
    const Numbers points = spectra->info->points[axis];
    const size_t count = points.count > 0 ? points.count : 1;
    AxisStencil *stencils = pool_allocate(pool, count, sizeof *stencils);
    if (stencils) {
        stencils[0] = (AxisStencil){.weights = {1}, .count = 1}; // along z in 2-D
    }
    for (size_t n = 0; stencils && n < points.count; n++) {
        stencils[n] = stencil_along(&spectra->model->grid, region->slot, axis, points.values[n]);
        for (int k = 0; k < stencils[n].count; k++) {
            int64_t *index = &stencils[n].indices[k];
            *index = stride * place_in_region(spectra->model, region, axis, *index);
        }
    }
    return (PointRow){stencils, count};
}

// What one row of points takes from one row of sites.
typedef struct {
    const Phasor *sums;
    double y_weight, z_weight, unit;
    double complex factor;
} SiteRowTerm;

static void add_term(PointRow along_x, SiteRowTerm term, bool is_first, double complex *values) {
    const double factor_re = creal(term.factor), factor_im = cimag(term.factor);
    for (size_t n = 0; n < along_x.count; n++) {
        const AxisStencil *x = &along_x.stencils[n];
        double complex value = is_first ? 0 : values[n];
        for (int k = 0; k < x->count; k++) {
            const double weight = x->weights[k] * term.y_weight * term.z_weight;
            const Phasor sum = term.sums[x->indices[k]];
            const double re = weight * (term.unit * sum.re), im = weight * (term.unit * sum.im);
            value +=
                __builtin_complex(re * factor_re - im * factor_im, re * factor_im + im * factor_re);
        }
        values[n] = value;
    }
}

// The rows along x are counted through y, z and the frequencies.
static void fill_rows(const Spectra *spectra, const DftRegion *region, const PointRow *points,
                      DiskSlab rows, const Phasor *all, double complex *values) {
    const Model *model = spectra->model;
    const size_t width = points[AXIS_X].count, height = points[AXIS_Y].count;
    const size_t rows_a_map = height * points[AXIS_Z].count;
    const size_t sites = dft_site_count(&model->whole, region);
#pragma omp parallel for if ((rows.end - rows.first) * width > MANY_POINTS)
    for (size_t row = rows.first; row < rows.end; row++) {
        const size_t bin = row / rows_a_map;
        const AxisStencil *y = &points[AXIS_Y].stencils[row % height];
        const AxisStencil *z = &points[AXIS_Z].stencils[row % rows_a_map / height];
        const Phasor *sums = all + bin * sites;
        for (int k = 0; k < y->count * z->count; k++) {
            const SiteRowTerm term = {sums + y->indices[k % y->count] + z->indices[k / y->count],
                                      y->weights[k % y->count], z->weights[k / y->count],
                                      model->sources.scaling.field_unit[region->slot],
                                      spectra->bins[bin].factor[slot_phase(region->slot)]};
            add_term(points[AXIS_X], term, k == 0, values + row * width);
        }
    }
}

static void fill_maps(const Spectra *spectra, const DftRegion *region, const PointRow *points,
                      const Phasor *sums, double complex *values, DiskPool *disk) {
    const size_t rows_a_map = points[AXIS_Y].count * points[AXIS_Z].count;
    const size_t sites_a_row = dft_site_count(&spectra->model->whole, region) / rows_a_map;
    // A row's values and its share of the sums.
    const size_t bytes = (points[AXIS_X].count + sites_a_row) * sizeof(Phasor);
    for (DiskSlab rows = {0};
         disk_pool_next_slab(disk, rows_a_map * spectra->count, bytes, &rows);) {
        fill_rows(spectra, region, points, rows, sums, values);
        disk_pool_passed(spectra->disk, (rows.end - rows.first) * bytes);
    }
}

// NULL if memory ran out.
static const DftRegion *open_region(const Spectra *spectra, Slot slot, PointRow points[AXES_3D],
                                    Pool *pool) {
    const Problem *problem = &spectra->model->whole;
    const DftRegion *region = &problem->dft_regions[spectra->info->first_region + slot];
    int64_t stride = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        points[axis] = point_row(spectra, region, axis, stride, pool);
        stride *= dft_extent(problem, region, axis);
    }
    return points[AXIS_X].stencils && points[AXIS_Y].stencils && points[AXIS_Z].stencils ? region
                                                                                         : NULL;
}

bool map_values_fill(const Spectra *spectra, Slot slot, const Phasor *sums, double complex *values,
                     DiskPool *disk) {
    Pool pool = {0};
    PointRow points[AXES_3D];
    const DftRegion *region = open_region(spectra, slot, points, &pool);
    if (region) {
        fill_maps(spectra, region, points, sums, values, disk);
    }
    pool_free(&pool);
    return region != NULL;
}

// One of the sites from which a point is interpolated.
typedef struct {
    int64_t site;
    double weight;
} PointTerm;

// The points count along x, then y, then z. Returns the number of terms.
static int terms_of_point(const PointRow points[AXES_3D], size_t n, PointTerm terms[1 << AXES_3D]) {
    const size_t width = points[AXIS_X].count, height = points[AXIS_Y].count;
    const AxisStencil *x = &points[AXIS_X].stencils[n % width];
    const AxisStencil *y = &points[AXIS_Y].stencils[n / width % height];
    const AxisStencil *z = &points[AXIS_Z].stencils[n / width / height];
    const int count = x->count * y->count * z->count;
    for (int corner = 0; corner < count; corner++) {
        const int i = corner % x->count, j = corner / x->count % y->count;
        const int k = corner / x->count / y->count;
        terms[corner] = (PointTerm){x->indices[i] + y->indices[j] + z->indices[k],
                                    x->weights[i] * y->weights[j] * z->weights[k]};
    }
    return count;
}

static size_t point_count(const PointRow points[AXES_3D]) {
    return points[AXIS_X].count * points[AXIS_Y].count * points[AXIS_Z].count;
}

bool map_values_transpose(const Spectra *spectra, Slot slot, const double complex *by_values,
                          double complex *by_sums) {
    Pool pool = {0};
    PointRow points[AXES_3D];
    const DftRegion *region = open_region(spectra, slot, points, &pool);
    const size_t count = point_count(points);
    for (size_t n = 0; region && n < count * spectra->count; n++) {
        const size_t bin = n / count;
        const double complex by_sum = by_values[n] * spectra->bins[bin].factor[slot_phase(slot)] *
                                      spectra->model->sources.scaling.field_unit[slot];
        double complex *own = by_sums + bin * dft_site_count(&spectra->model->whole, region);
        PointTerm terms[1 << AXES_3D];
        for (int k = terms_of_point(points, n % count, terms); k-- > 0;) {
            own[terms[k].site] += terms[k].weight * by_sum;
        }
    }
    pool_free(&pool);
    return region != NULL;
}

bool map_values_add_density(const Spectra *spectra, Slot slot, const double *density,
                            double *values) {
    Pool pool = {0};
    PointRow points[AXES_3D];
    const bool opened = open_region(spectra, slot, points, &pool) != NULL;
    for (size_t n = 0; opened && n < point_count(points); n++) {
        PointTerm terms[1 << AXES_3D];
        const int count = terms_of_point(points, n, terms);
        for (int k = 0; k < count; k++) {
            values[n] += fabs(terms[k].weight) * density[terms[k].site];
        }
    }
    pool_free(&pool);
    return opened;
}
