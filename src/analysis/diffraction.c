// The diffraction monitor: a row for each order that travels on either side.
#include "analysis/measure.h"
#include "analysis/orders.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "media/material.h"

// The grating equation at one frequency, with the true indices. Wave numbers are in 1/m, over 2π.
typedef struct {
    double number[ORDER_SIDES]; // 0 in a metal, and behind a wall
    double incident[LATERAL_AXES], step[LATERAL_AXES];
    OrderRange range;
    size_t first_row;
} Grating;

// False if memory ran out.
static bool find_material(const Spectra *spectra, OrderSide side, const Material **material) {
    const Model *model = spectra->model;
    const FluxFace *face = orders_face(spectra, side);
    double point[AXES_3D] = {0};
    size_t shape;
    *material = NULL;
    if (!face) {
        return true;
    }
    site_position(&model->grid, face_middle(face, face_h_slot(face)), point);
    if (!shape_at_point(model->scenario, &model->grid, point, &shape)) {
        return false;
    }
    *material = &model_plain_materials(model)[shape_material(model->scenario, shape)];
    return true;
}

static Grating grating_at(const Spectra *spectra, const Material *const materials[ORDER_SIDES],
                          double hertz) {
    const Grid *grid = &spectra->model->grid;
    const PlaneWave *wave = &spectra->model->sources.items[0].plane;
    Grating grating = {.range.end = {1, 1}};
    for (OrderSide side = REFLECTED; side < ORDER_SIDES; side++) {
        grating.number[side] =
            materials[side] ? dielectric_index(materials[side], hertz) * hertz / SPEED_OF_LIGHT : 0;
    }
    const double most = fmax(grating.number[REFLECTED], grating.number[TRANSMITTED]);
    for (int n = 0; n < (int)grid_axes(grid) - 1; n++) {
        const Axis axis = lateral_axis(plane_wave_axis(wave), n);
        const double step = grating.step[n] = 1 / (grid->to[axis] - grid->from[axis]);
        const double along = grating.incident[n] =
            grating.number[REFLECTED] * wave->direction[axis];
        grating.range.first[n] = (int64_t)fmin(ceil((-most - along) / step), 0);
        grating.range.end[n] = (int64_t)fmax(floor((most - along) / step), 0) + 1;
    }
    return grating;
}

// One order of a grating's range.
typedef struct {
    double numbers[LATERAL_AXES], k[LATERAL_AXES];
    bool travels[ORDER_SIDES];
} OrderRay;

static OrderRay ray_of(const Grating *grating, size_t n) {
    const OrderRange *range = &grating->range;
    const int64_t second_orders = range->end[1] - range->first[1];
    const int64_t numbers[] = {range->first[0] + (int64_t)n / second_orders,
                               range->first[1] + (int64_t)n % second_orders};
    OrderRay ray;
    for (int axis = 0; axis < LATERAL_AXES; axis++) {
        ray.numbers[axis] = (double)numbers[axis];
        ray.k[axis] = grating->incident[axis] + ray.numbers[axis] * grating->step[axis];
    }
    for (OrderSide side = REFLECTED; side < ORDER_SIDES; side++) {
        ray.travels[side] = hypot(ray.k[0], ray.k[1]) < grating->number[side];
    }
    return ray;
}

static bool has_row(const OrderRay *ray) {
    return ray->travels[REFLECTED] || ray->travels[TRANSMITTED];
}

// From the normal; 90° where the order does not travel. In 2-D it has the sign of its k.
static double polar_degrees(const Grating *grating, const OrderRay *ray, OrderSide side,
                            bool is_3d) {
    const double sine =
        ray->travels[side] ? hypot(ray->k[0], ray->k[1]) / grating->number[side] : 1;
    return (is_3d || ray->k[0] >= 0 ? 1 : -1) * asin(sine) * 180 / PI;
}

static bool create_table(const Spectra *spectra, size_t rows, Result *result, Pool *pool) {
    const bool is_3d = grid_is_3d(&spectra->model->grid);
    const Column orders[] = {{is_3d ? "order_1" : "order", "Order", .unit = ""},
                             {"order_2", "Order", .unit = ""}};
    const Column both[] = {
        value_column("r", "Reflectance", ""),       value_column("t", "Transmittance", ""),
        {"r_angle_deg", "Angle of r", .unit = "°"}, {"t_angle_deg", "Angle of t", .unit = "°"},
        phase_column("r_phase_deg", "Phase of r"),  phase_column("t_phase_deg", "Phase of t")};
    const Column in_3d[] = {{"azimuth_deg", "Azimuth", .unit = "°"},
                            value_column("r_s", "Reflectance in s", ""),
                            value_column("r_p", "Reflectance in p", ""),
                            value_column("t_s", "Transmittance in s", ""),
                            value_column("t_p", "Transmittance in p", ""),
                            phase_column("r_cross_phase_deg", "Phase of the crossed r"),
                            phase_column("t_cross_phase_deg", "Phase of the crossed t")};
    table_create(result, (const Column[]){FREQUENCY_COLUMN, WAVELENGTH_COLUMN}, 2, rows, pool);
    return !pool->failed && table_append(result, orders, is_3d ? 2 : 1, pool) &&
           table_append(result, both, COUNT_OF(both), pool) &&
           table_append(result, in_3d, is_3d ? COUNT_OF(in_3d) : 0, pool) &&
           table_append(result, &RELIABLE_COLUMN, 1, pool);
}

// In the order of create_table.
static void fill_row(const Spectra *spectra, size_t bin, const Grating *grating,
                     const OrderRay *ray, const Order orders[ORDER_SIDES], Result *result,
                     size_t row) {
    const bool is_3d = grid_is_3d(&spectra->model->grid);
    const Order r = orders[REFLECTED], t = orders[TRANSMITTED];
    const double hertz = spectra->bins[bin].hertz;
    const double start[] = {hertz, SPEED_OF_LIGHT / hertz, ray->numbers[0], ray->numbers[1]};
    const double rest[] = {r.s + r.p,
                           t.s + t.p,
                           polar_degrees(grating, ray, REFLECTED, is_3d),
                           polar_degrees(grating, ray, TRANSMITTED, is_3d),
                           r.phase,
                           t.phase,
                           atan2(ray->k[1], ray->k[0]) * 180 / PI,
                           r.s,
                           r.p,
                           t.s,
                           t.p,
                           r.cross_phase,
                           t.cross_phase};
    const size_t starting = COUNT_OF(start) - !is_3d, last = result->column_count - 1;
    for (size_t c = 0; c < last; c++) {
        result->columns[c].values[row] = c < starting ? start[c] : rest[c - starting];
    }
    result->columns[last].values[row] = spectra->bins[bin].trust == TRUST_RELIABLE;
}

// False if memory ran out.
static bool fill_rows(const Spectra *spectra, size_t bin, const Grating *grating, Result *result) {
    const size_t count = order_count(&grating->range);
    Order *orders = calloc(ORDER_SIDES * count, sizeof *orders);
    const bool measured =
        orders && orders_measure(spectra, REFLECTED, bin, &grating->range, orders) &&
        orders_measure(spectra, TRANSMITTED, bin, &grating->range, orders + count);
    for (size_t n = 0, row = grating->first_row; measured && n < count; n++) {
        const OrderRay ray = ray_of(grating, n);
        const Order sides[] = {ray.travels[REFLECTED] ? orders[n] : (Order){0},
                               ray.travels[TRANSMITTED] ? orders[count + n] : (Order){0}};
        if (has_row(&ray)) {
            fill_row(spectra, bin, grating, &ray, sides, result, row++);
        }
    }
    free(orders);
    return measured;
}

static const char *diffraction_summary(const Spectra *spectra, const Result *result, Pool *pool) {
    const Column *orders = &result->columns[2], *r = result_column(result, "r"), *t = r + 1;
    const Column *best = r;
    size_t best_row = 0;
    for (size_t n = 0; n < ORDER_SIDES * result->row_count; n++) {
        const Column *own = n % ORDER_SIDES ? t : r;
        if (own->values[n / ORDER_SIDES] > best->values[best_row]) {
            best = own;
            best_row = n / ORDER_SIDES;
        }
    }
    const Column *place = table_spectral_column(result);
    const char *name =
        grid_is_3d(&spectra->model->grid)
            ? table_text(pool, "(%g, %g)", orders[0].values[best_row], orders[1].values[best_row])
            : table_text(pool, "%g", orders->values[best_row]);
    return table_text(pool, "%zu rows at %s; the largest is %s %s, in order %s at %s",
                      result->row_count, table_range(result, place, pool), best->name,
                      table_value(best->values[best_row], "", 4, pool), name,
                      table_value(place->values[best_row], place->unit, 4, pool));
}

Status diffraction_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Material *materials[ORDER_SIDES];
    Grating *gratings = pool_allocate(pool, spectra->count, sizeof *gratings);
    if (!gratings || !find_material(spectra, REFLECTED, &materials[REFLECTED]) ||
        !find_material(spectra, TRANSMITTED, &materials[TRANSMITTED])) {
        return report_out_of_memory(report);
    }
    size_t rows = 0;
    for (size_t bin = 0; bin < spectra->count; bin++) {
        gratings[bin] = grating_at(spectra, materials, spectra->bins[bin].hertz);
        gratings[bin].first_row = rows;
        for (size_t n = 0; n < order_count(&gratings[bin].range); n++) {
            const OrderRay ray = ray_of(&gratings[bin], n);
            rows += has_row(&ray);
        }
    }
    if (!create_table(spectra, rows, result, pool)) {
        return report_out_of_memory(report);
    }
    bool filled = true;
#pragma omp parallel for if (spectra->is_large) reduction(&& : filled)
    for (size_t bin = 0; bin < spectra->count; bin++) {
        filled = filled && fill_rows(spectra, bin, &gratings[bin], result);
    }
    result->summary = filled && rows > 0 ? diffraction_summary(spectra, result, pool) : NULL;
    return filled ? STATUS_OK : report_out_of_memory(report);
}
