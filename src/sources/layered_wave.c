#include "sources/layered_wave.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "grid/tangential.h"

// A share of a polarisation that is only rounding.
static const double NEGLIGIBLE_SHARE = 1e-9;
// Stands for a c of 0, as at the critical angle.
static const double LEAST_SERIES = 1e-30;
// No echo returns from behind so many nepers.
static const double OPAQUE = 6;

// One polarisation. Unit vectors give the tangential E and H for u = 1.
typedef struct {
    double e[AXES_3D], h[AXES_3D];
    Phase normal_phase; // of its one normal component
    Axis e_axis;        // of E's larger component
} Polarisation;

static const Grid *grid_of(const LayeredWave *stack) {
    return stack->wave->medium.media->grid;
}

static int way_of(const PlaneWave *wave, Axis axis) {
    return wave->direction[axis] > 0 ? 1 : -1;
}

static double entry_index(const PlaneWave *wave, Slot slot, Axis axis) {
    return grid_edge_index(wave->medium.media->grid, slot, axis,
                           way_of(wave, axis) > 0 ? SIDE_LOW : SIDE_HIGH);
}

static double sine_of(const PlaneWave *wave) {
    const Axis first = next_axis(wave->normal);
    return hypot(wave->direction[first], wave->direction[next_axis(first)]);
}

// E lies across the plane of incidence if H has the normal component, and else within it. E × H
// points along the normal, the way that the wave goes.
static Polarisation polarisation_of(const PlaneWave *wave, Phase normal_phase) {
    const Axis first = next_axis(wave->normal), second = next_axis(first);
    const double sine = sine_of(wave), way = way_of(wave, wave->normal);
    const double a = sine > 0 ? wave->direction[first] / sine : first != AXIS_Z;
    const double b = sine > 0 ? wave->direction[second] / sine : first == AXIS_Z;
    Polarisation result = {.normal_phase = normal_phase};
    result.e[first] = normal_phase == PHASE_E ? a : -way * b;
    result.e[second] = normal_phase == PHASE_E ? b : way * a;
    result.h[first] = -way * result.e[second];
    result.h[second] = way * result.e[first];
    result.e_axis = fabs(result.e[first]) > fabs(result.e[second]) ? first : second;
    return result;
}

static double share_of(const PlaneWave *wave, const Polarisation *polarisation) {
    double share = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        share += wave->e_direction[axis] * polarisation->e[axis];
    }
    return fabs(share) > NEGLIGIBLE_SHARE ? share : 0;
}

// That of the tangential field. In TE, the domain's sides lie between nodes.
static Phase phase_at(const LayeredWave *stack, int64_t point) {
    return (point % 2 == 0) != (grid_of(stack)->polarization == POLARIZATION_TE) ? PHASE_E
                                                                                 : PHASE_H;
}

static Site site_of(const LayeredWave *stack, Slot slot, int64_t point) {
    const PlaneWave *wave = stack->wave;
    const double index =
        entry_index(wave, slot, wave->normal) + way_of(wave, wave->normal) * (double)point / 2;
    Site site = wave->medium.e;
    site.slot = slot;
    return site_moved(site, wave->normal, llround(index) - site_index(site, wave->normal));
}

static bool ends_on_wall(const LayeredWave *stack) {
    const Axis normal = stack->wave->normal;
    return side_is_wall(grid_of(stack), normal,
                        way_of(stack->wave, normal) > 0 ? SIDE_HIGH : SIDE_LOW);
}

// The last cell before an open side is taken to be like the one before it, clear of any absorber.
static double complex immittance_at(const LayeredWave *stack, Slot slot, int64_t point,
                                    double frequency) {
    point += point < 2 ? 2 : point >= stack->count - 2 && !ends_on_wall(stack) ? -2 : 0;
    return media_immittance(stack->wave->medium.media, site_of(stack, slot, point), frequency);
}

static double width_at(const LayeredWave *stack, int64_t point) {
    const Axis normal = stack->wave->normal;
    const Slot node = node_slot(normal);
    const Slot slot = phase_at(stack, point) == PHASE_E ? node : tangential_h_slot(node, normal);
    return grid_relative_width(grid_of(stack), site_of(stack, slot, point), normal);
}

static bool is_conductor(double complex immittance) {
    return !isfinite(creal(immittance)) || !isfinite(cimag(immittance));
}

// K / m of the normal field at a point, or 0 if the polarisation has none there.
static double complex normal_share(const LayeredWave *stack, const Polarisation *polarisation,
                                   int64_t point, double complex along, double frequency) {
    if (along == 0 || phase_at(stack, point) == polarisation->normal_phase) {
        return 0;
    }
    const Slot slot = slot_of(polarisation->normal_phase, stack->wave->normal);
    const double complex immittance = immittance_at(stack, slot, point, frequency);
    return is_conductor(immittance) ? 0 : along / immittance;
}

static double complex series_at(const LayeredWave *stack, const Polarisation *polarisation,
                                int64_t point, double complex along, double frequency) {
    const Slot e_slot = slot_of(PHASE_E, polarisation->e_axis);
    const Slot slot =
        phase_at(stack, point) == PHASE_E ? e_slot : tangential_h_slot(e_slot, stack->wave->normal);
    const double complex series =
        immittance_at(stack, slot, point, frequency) -
        along * normal_share(stack, polarisation, point, along, frequency);
    return series == 0 ? LEAST_SERIES : series;
}

// The normal wave number of a wave that travels or decays forwards.
static double complex forward_root(double complex square) {
    const double complex root = csqrt(square);
    return creal(root) + cimag(root) < 0 ? -root : root;
}

// u at a point over u at the one before, among equal cells, for a wave that goes forwards (1) or
// backwards (-1). Past the grid's cut-off, it is the wave that decays.
static double complex one_way_ratio(const LayeredWave *stack, int64_t point, int way) {
    const double complex *series = stack->series;
    const double complex number = forward_root(series[point - 1] * series[point]);
    const double width = width_at(stack, point);
    double complex share = power_share(number, width);
    share = cimag(share) > fabs(creal(share)) ? -share : share;
    return number / series[point] * (way * share + I * number * width / 2);
}

// A field that a wall does not hold at 0 is even about it, and the other field is odd.
static double complex last_ratio(const LayeredWave *stack) {
    const int64_t last = stack->count - 1;
    if (is_conductor(stack->series[last]) || is_conductor(stack->series[last - 1])) {
        return 0;
    }
    return ends_on_wall(stack) ? 2 * I / (stack->series[last] * width_at(stack, last))
                               : one_way_ratio(stack, last, 1);
}

// The ratios of neighbours are found backwards, since that is stable where the wave decays. Returns
// u at the first point, for an incoming tangential E of 1 there.
static double complex find_ratios(const LayeredWave *stack) {
    const double complex *series = stack->series;
    double complex *ratios = stack->ratios;
    ratios[stack->count - 1] = last_ratio(stack);
    for (int64_t n = stack->count - 2; n > 0; n--) {
        ratios[n] =
            is_conductor(series[n]) ? 0 : 1 / (ratios[n + 1] - I * series[n] * width_at(stack, n));
    }
    const double complex forward = one_way_ratio(stack, 1, 1), back = one_way_ratio(stack, 1, -1);
    const double complex incoming =
        phase_at(stack, 0) == PHASE_E ? 1 : forward_root(series[0] * series[1]) / series[0];
    return incoming * (forward - back) / (ratios[1] - back);
}

static void add_polarisation(LayeredWave *stack, const Polarisation *polarisation,
                             double frequency) {
    const PlaneWave *wave = stack->wave;
    const double complex along = launch_medium_k(wave->medium, frequency) * sine_of(wave);
    for (int64_t n = 0; n < stack->count; n++) {
        stack->series[n] = series_at(stack, polarisation, n, along, frequency);
    }
    const int sign = way_of(wave, wave->normal) * (polarisation->normal_phase == PHASE_H ? 1 : -1);
    double complex u = share_of(wave, polarisation) * find_ratios(stack);
    for (int64_t n = 0; n < stack->count && u != 0; n++) {
        const double *tangent = phase_at(stack, n) == PHASE_E ? polarisation->e : polarisation->h;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            stack->profile[n][axis] += tangent[axis] * u;
        }
        stack->profile[n][wave->normal] +=
            sign * normal_share(stack, polarisation, n, along, frequency) * u;
        u *= n + 1 < stack->count ? stack->ratios[n + 1] : 0;
    }
}

LayeredWave layered_wave_create(const PlaneWave *wave, Pool *pool) {
    const Grid *grid = wave->medium.media->grid;
    LayeredWave stack = {wave, .count = 2 * grid_domain_cells(grid, wave->normal) + 1};
    stack.profile = pool_allocate(pool, (size_t)stack.count, sizeof *stack.profile);
    stack.series = pool_allocate(pool, (size_t)stack.count, sizeof *stack.series);
    stack.ratios = pool_allocate(pool, (size_t)stack.count, sizeof *stack.ratios);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (axis != wave->normal && wave->direction[axis] != 0) {
            stack.along[axis] = axis_wave_create(grid, axis, pool);
        }
    }
    return stack;
}

void layered_wave_solve_profile(LayeredWave *stack, double frequency) {
    memset(stack->profile, 0, (size_t)stack->count * sizeof *stack->profile);
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        const Polarisation polarisation = polarisation_of(stack->wave, phase);
        if (share_of(stack->wave, &polarisation) != 0) {
            add_polarisation(stack, &polarisation, frequency);
        }
    }
}

void layered_wave_solve_along(LayeredWave *stack, double frequency) {
    const PlaneWave *wave = stack->wave;
    const Grid *grid = grid_of(stack);
    const double complex number = launch_medium_k(wave->medium, frequency);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (stack->along[axis].count > 0) {
            const Slot slot = node_slot(axis);
            const int64_t past_box =
                way_of(wave, axis) > 0 ? wave->box.to[axis] : wave->box.from[axis] - 1;
            axis_wave_pass(&stack->along[axis], number * wave->direction[axis],
                           axis_wave_point(grid, slot, axis, entry_index(wave, slot, axis)),
                           axis_wave_point(grid, slot, axis, (double)past_box));
        }
    }
}

int64_t layered_wave_point(const LayeredWave *stack, Site site) {
    const Axis normal = stack->wave->normal;
    const double cells =
        (double)site_index(site, normal) - entry_index(stack->wave, site.slot, normal);
    return index_min(llround(2 * fabs(cells)), stack->count - 1);
}

double complex layered_wave_field(const LayeredWave *stack, Site site) {
    double complex field = stack->profile[layered_wave_point(stack, site)][slot_axis(site.slot)];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (stack->along[axis].count > 0) {
            const double index = (double)site_index(site, axis);
            field *=
                stack->along[axis].values[axis_wave_point(grid_of(stack), site.slot, axis, index)];
        }
    }
    return field;
}

double layered_wave_transit(const LayeredWave *stack, double frequency) {
    Polarisation polarisation = polarisation_of(stack->wave, PHASE_H);
    if (share_of(stack->wave, &polarisation) == 0) {
        polarisation = polarisation_of(stack->wave, PHASE_E);
    }
    double complex phase = 0;
    for (int64_t n = 0; n + 1 < stack->count && cimag(phase) < OPAQUE; n += 2) {
        const double complex first = series_at(stack, &polarisation, n, 0, frequency),
                             second = series_at(stack, &polarisation, n + 1, 0, frequency);
        if (is_conductor(first) || is_conductor(second)) {
            break;
        }
        const double complex turn = forward_root(first * second) * width_at(stack, n + 1);
        phase += fmin(fabs(creal(turn)), PI) + I * cimag(turn);
    }
    return creal(phase) / (2 * PI * frequency);
}
