#include "analysis/orders.h"

#include "core/constants.h"
#include "grid/axis_wave.h"
#include "grid/nodes.h"
#include "sources/slanted_wave.h"

// Below this share of the incident wave, a phase is that of rounding errors, and is given as 0.
static const double FAINT_AMPLITUDE = 1e-5;

// One side at one frequency.
typedef struct {
    const Spectra *spectra;
    const PlaneWave *wave;
    GridWave incident;
    const FluxFace *face;
    size_t bin;
    Axis axes[LATERAL_AXES];
} OrderPlane;

// By lateral axis: the means of grid/tangential.h's E and H, times exp(-i k·r).
typedef struct {
    double complex e[LATERAL_AXES], h[LATERAL_AXES];
} Amplitudes;

const FluxFace *orders_face(const Spectra *spectra, OrderSide side) {
    const MonitorInfo *info = spectra->info;
    const size_t first = side == REFLECTED ? 0 : info->first_total_face;
    return first < info->faces.count ? &info->faces.items[first] : NULL;
}

static double order_phase(const OrderPlane *plane, int n, int64_t order) {
    return plane->incident.phases.phase[plane->axes[n]] + 2 * PI * (double)order;
}

// As a share of the period, from the domain's centre.
static double lateral_place(const Model *model, Axis axis, double position) {
    const Grid *grid = &model->grid;
    return axis < grid_axes(grid) ? (position - model->scenario->domain.center[axis]) /
                                        (grid->to[axis] - grid->from[axis])
                                  : 0;
}

// [order][site]: exp(-i k x) times the site's share of the face's length.
static const double complex *row_factors(const OrderPlane *plane, size_t face, int n,
                                         const OrderRange *range, Pool *pool) {
    const Model *model = plane->spectra->model;
    const Axis axis = plane->axes[n];
    const SiteRow *row = &plane->spectra->info->face_sites[face].rows[axis];
    const Slot slot = plane->spectra->info->faces.items[face].e_slot;
    const int64_t orders = range->end[n] - range->first[n];
    double complex *factors = pool_allocate(pool, (size_t)(orders * row->count), sizeof *factors);
    double length = 0;
    for (int64_t site = 0; site < row->count; site++) {
        length += row->widths[site];
    }
    for (int64_t site = 0; factors && site < row->count; site++) {
        const double place =
            lateral_place(model, axis, grid_position(&model->grid, slot, axis, row->indices[site]));
        for (int64_t m = 0; m < orders; m++) {
            factors[m * row->count + site] =
                row->widths[site] / length *
                cexp(-I * order_phase(plane, n, range->first[n] + m) * place);
        }
    }
    return factors;
}

// The weights of one face's sites in the orders of a range.
typedef struct {
    int own; // the lateral axis of its E
    int64_t width, height, second_orders;
    const double complex *first, *second; // the row_factors of the two axes
    int64_t rows; // of sites, for all orders along the first axis; 0 if memory ran out
} FaceTerms;

static FaceTerms terms_of(const OrderPlane *plane, size_t face, const OrderRange *range,
                          Pool *pool) {
    const MonitorInfo *info = plane->spectra->info;
    FaceTerms terms = {.own = slot_axis(info->faces.items[face].e_slot) == plane->axes[1],
                       .width = info->face_sites[face].rows[plane->axes[0]].count,
                       .height = info->face_sites[face].rows[plane->axes[1]].count,
                       .second_orders = range->end[1] - range->first[1],
                       .first = row_factors(plane, face, 0, range, pool),
                       .second = row_factors(plane, face, 1, range, pool)};
    terms.rows = terms.first && terms.second ? (range->end[0] - range->first[0]) * terms.height : 0;
    return terms;
}

// Sums along the first axis, and then along the second.
static void project_face(const OrderPlane *plane, size_t face, const OrderRange *range,
                         Amplitudes *amplitudes, Pool *pool) {
    const FaceTerms terms = terms_of(plane, face, range, pool);
    for (int64_t n = 0; n < terms.rows; n++) {
        const int64_t order = n / terms.height, row = n % terms.height;
        double complex e = 0, h = 0;
        for (int64_t site = 0; site < terms.width; site++) {
            const FaceField field =
                spectra_on_face(plane->spectra, face, row * terms.width + site, plane->bin);
            e += terms.first[order * terms.width + site] * field.e;
            h += terms.first[order * terms.width + site] * field.h;
        }
        for (int64_t m = 0; m < terms.second_orders; m++) {
            amplitudes[order * terms.second_orders + m].e[terms.own] +=
                terms.second[m * terms.height + row] * e;
            amplitudes[order * terms.second_orders + m].h[terms.own] +=
                terms.second[m * terms.height + row] * h;
        }
    }
}

static void project_face_transpose(const OrderPlane *plane, size_t face, const OrderRange *range,
                                   const Amplitudes *by, double complex *by_sums, Pool *pool) {
    const FaceTerms terms = terms_of(plane, face, range, pool);
    for (int64_t n = 0; n < terms.rows; n++) {
        const int64_t order = n / terms.height, row = n % terms.height;
        double complex e = 0, h = 0;
        for (int64_t m = 0; m < terms.second_orders; m++) {
            e += terms.second[m * terms.height + row] *
                 by[order * terms.second_orders + m].e[terms.own];
            h += terms.second[m * terms.height + row] *
                 by[order * terms.second_orders + m].h[terms.own];
        }
        for (int64_t site = 0; site < terms.width; site++) {
            const double complex factor = terms.first[order * terms.width + site];
            spectra_face_transpose(plane->spectra, face, row * terms.width + site, plane->bin,
                                   (FaceField){.e = factor * e, .h = factor * h}, by_sums);
        }
    }
}

static double complex part_along(const double complex vector[LATERAL_AXES], double azimuth) {
    return cos(azimuth) * vector[0] + sin(azimuth) * vector[1];
}

// Of the incident wave's tangential E, in 2-D that of the slot of E.
static double incident_azimuth(const OrderPlane *plane) {
    return atan2(plane->wave->e_direction[plane->axes[1]],
                 plane->wave->e_direction[plane->axes[0]]);
}

// In TE the tangential H of the slots is the electric field.
static double complex electric_along(const OrderPlane *plane, const Amplitudes *own,
                                     double azimuth) {
    const bool is_te = plane->spectra->model->grid.polarization == POLARIZATION_TE;
    return part_along(is_te ? own->h : own->e, azimuth);
}

static double phase_along_normal(const OrderPlane *plane, double from, double to,
                                 double complex number) {
    const AxisPath path = axis_path(&plane->spectra->model->grid, plane->face->normal, from, to);
    return cimag(axis_path_exponent(&path, number));
}

// At the domain's centre, in radians.
static double incident_phase(const OrderPlane *plane) {
    const Model *model = plane->spectra->model;
    const Axis normal = plane->face->normal;
    Amplitudes own;
    double phase =
        phase_along_normal(plane, plane->wave->origin[normal],
                           model->scenario->domain.center[normal], plane->incident.number);
    for (int n = 0; n < LATERAL_AXES; n++) {
        const Axis axis = plane->axes[n];
        own.e[n] = plane->incident.e[axis];
        own.h[n] = plane->incident.h[axis];
        phase -= order_phase(plane, n, 0) * lateral_place(model, axis, plane->wave->origin[axis]);
    }
    return phase + carg(electric_along(plane, &own, incident_azimuth(plane)));
}

static double degrees_past(double complex value, double phase, double least) {
    const double degrees = remainder(carg(value) - phase, 2 * PI) * 180 / PI;
    return cabs(value) > least && isfinite(degrees) ? degrees : 0;
}

// What turns an order's amplitudes into its Order.
typedef struct {
    double azimuth, polarisation; // of its plane of incidence, and of the incident E
    double unit;                  // of power
    double least, reference;      // the amplitude that has a phase; the phase that counts as 0
} OrderFrame;

// An order along the normal has the incident E in its plane of incidence.
static OrderFrame frame_of(const OrderPlane *plane, const OrderRange *range, size_t order) {
    const Model *model = plane->spectra->model;
    const FluxFace *face = plane->face;
    const double hertz = plane->spectra->bins[plane->bin].hertz;
    const int64_t second_orders = range->end[1] - range->first[1];
    const int64_t numbers[] = {range->first[0] + (int64_t)order / second_orders,
                               range->first[1] + (int64_t)order % second_orders};
    BlochPhase phases = {0};
    double lateral[LATERAL_AXES] = {0};
    for (int n = 0; n < LATERAL_AXES; n++) {
        const double phase = phases.phase[plane->axes[n]] = order_phase(plane, n, numbers[n]);
        lateral[n] = phase != 0 ? period_wave_number(&model->grid, plane->axes[n], phase) : 0;
    }
    const double polarisation = incident_azimuth(plane);
    const double azimuth =
        lateral[0] != 0 || lateral[1] != 0 ? atan2(lateral[1], lateral[0]) : polarisation;
    const double intensity = plane_wave_intensity(plane->wave, hertz);
    const double unit = isnormal(intensity) ? face->weight / 2 / intensity : 0;
    const LaunchMedium medium = {&model->media, face_middle(face, face->e_slot),
                                 face_middle(face, face_h_slot(face))};
    const double least = FAINT_AMPLITUDE * fabs(plane->wave->amplitude);
    const double place = node_position(&model->grid, face->normal, (double)face->index + 0.5);
    const double reference =
        incident_phase(plane) +
        phase_along_normal(plane, model->scenario->domain.center[face->normal], place,
                           face->weight * normal_wave_number(medium, &phases, hertz));
    return (OrderFrame){azimuth, polarisation, unit, least, reference};
}

static Order order_of(const OrderPlane *plane, OrderFrame frame, const Amplitudes *own) {
    const double across = frame.azimuth + PI / 2;
    return (Order){
        frame.unit * creal(part_along(own->e, across) * conj(part_along(own->h, across))),
        frame.unit *
            creal(part_along(own->e, frame.azimuth) * conj(part_along(own->h, frame.azimuth))),
        degrees_past(electric_along(plane, own, frame.polarisation), frame.reference, frame.least),
        degrees_past(electric_along(plane, own, frame.polarisation + PI / 2), frame.reference,
                     frame.least)};
}

static void part_along_transpose(double complex by_vector[LATERAL_AXES], double azimuth,
                                 double complex by_part) {
    by_vector[0] += cos(azimuth) * by_part;
    by_vector[1] += sin(azimuth) * by_part;
}

static Amplitudes order_transpose(const OrderPlane *plane, OrderFrame frame, const Amplitudes *own,
                                  Order by_order) {
    const bool is_te = plane->spectra->model->grid.polarization == POLARIZATION_TE;
    Amplitudes by = {0};
    for (int across = 0; across < 2; across++) {
        const double azimuth = frame.azimuth + across * PI / 2;
        const double by_product = frame.unit * (across ? by_order.s : by_order.p);
        part_along_transpose(by.e, azimuth, by_product * conj(part_along(own->h, azimuth)));
        part_along_transpose(by.h, azimuth, by_product * conj(part_along(own->e, azimuth)));
        const double polarisation = frame.polarisation + across * PI / 2;
        const double complex electric = electric_along(plane, own, polarisation);
        const double by_phase = across ? by_order.cross_phase : by_order.phase;
        part_along_transpose(is_te ? by.h : by.e, polarisation,
                             cabs(electric) > frame.least ? -I * by_phase * 180 / PI / electric
                                                          : 0);
    }
    return by;
}

static OrderPlane plane_of(const Spectra *spectra, const FluxFace *face, size_t bin) {
    const PlaneWave *wave = &spectra->model->sources.items[0].plane;
    return (OrderPlane){
        spectra, wave, grid_wave_of(wave, spectra->bins[bin].hertz),
        face,    bin,  {lateral_axis(face->normal, 0), lateral_axis(face->normal, 1)}};
}

// The side's faces, of which there is one for each component of E along them.
static RowRange faces_of(const OrderPlane *plane) {
    return (RowRange){(size_t)(plane->face - plane->spectra->info->faces.items),
                      (size_t)grid_axes(&plane->spectra->model->grid) - 1};
}

// One for each order, or NULL.
static Amplitudes *amplitudes_of(const OrderPlane *plane, const OrderRange *range, Pool *pool) {
    Amplitudes *amplitudes = pool_allocate(pool, order_count(range), sizeof *amplitudes);
    const RowRange faces = faces_of(plane);
    for (size_t n = 0; amplitudes && n < faces.count; n++) {
        project_face(plane, faces.first + n, range, amplitudes, pool);
    }
    return amplitudes;
}

bool orders_measure(const Spectra *spectra, OrderSide side, size_t bin, const OrderRange *range,
                    Order *orders) {
    const FluxFace *face = orders_face(spectra, side);
    memset(orders, 0, order_count(range) * sizeof *orders);
    if (!face) {
        return true;
    }
    const OrderPlane plane = plane_of(spectra, face, bin);
    Pool pool = {0};
    const Amplitudes *amplitudes = amplitudes_of(&plane, range, &pool);
    for (size_t n = 0; amplitudes && n < order_count(range); n++) {
        orders[n] = order_of(&plane, frame_of(&plane, range, n), &amplitudes[n]);
    }
    const bool had_memory = !pool.failed;
    pool_free(&pool);
    return had_memory;
}

bool orders_transpose(const Spectra *spectra, OrderSide side, size_t bin, const OrderRange *range,
                      const Order *by_orders, double complex *by_sums) {
    const FluxFace *face = orders_face(spectra, side);
    if (!face) {
        return true;
    }
    const OrderPlane plane = plane_of(spectra, face, bin);
    Pool pool = {0};
    Amplitudes *amplitudes = amplitudes_of(&plane, range, &pool);
    for (size_t n = 0; amplitudes && n < order_count(range); n++) {
        amplitudes[n] =
            order_transpose(&plane, frame_of(&plane, range, n), &amplitudes[n], by_orders[n]);
    }
    const RowRange faces = faces_of(&plane);
    for (size_t n = 0; amplitudes && n < faces.count; n++) {
        project_face_transpose(&plane, faces.first + n, range, amplitudes, by_sums, &pool);
    }
    const bool had_memory = !pool.failed;
    pool_free(&pool);
    return had_memory;
}
