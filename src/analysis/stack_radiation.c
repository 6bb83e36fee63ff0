#include "analysis/stack_radiation.h"

#include "core/constants.h"
#include "core/integral.h"
#include "grid/nodes.h"

// A wave along the layers is the limit of those that rise by a small angle, in radians.
static const double LEAST_ELEVATION = 1e-4;
// The relative error allowed in the coarser of two rules for the mean over all directions.
static const double MEAN_TOLERANCE = 2e-3;

// Of a unit vector: a smaller component counts as 0.
static const double GRAZING = 1e-9;

typedef double complex Reactions[WAVE_KINDS][QUADRANTS];

static const Grid *grid_of(const StackRadiation *radiation) {
    return &radiation->surfaces.spectra->model->grid;
}

static int kind_count(const StackRadiation *radiation) {
    return grid_is_3d(grid_of(radiation)) ? WAVE_KINDS : 1;
}

StackRadiation stack_radiation_create(const Spectra *spectra, Pool *pool) {
    const Grid *grid = &spectra->model->grid;
    const FarStack *stack = &spectra->info->stack;
    StackRadiation radiation = {.surfaces = stack_surfaces_create(spectra, pool),
                                .stack = stack_wave_create(&spectra->model->media, stack, pool)};
    for (int n = 0; n < AXES_2D; n++) {
        const Axis axis = radiation.surfaces.axes[n];
        if (axis < grid_axes(grid)) {
            radiation.mirrors[n] = radiation_mirror(grid, axis);
            radiation.waves[n] = axis_wave_create(grid, axis, pool);
            radiation.anchors[n] =
                pool->failed ? 0 : radiation_anchor(grid, axis, &radiation.waves[n]);
        } else {
            const double complex one = 1;
            radiation.waves[n] = (AxisWave){1, NULL, pool_copy(pool, &one, 1, sizeof one)};
        }
    }
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        if (far_stack_is_crossed(stack, stack->axis, side)) {
            radiation.tails[side] = stack_wave_create(&spectra->model->media, stack, pool);
        }
    }
    return radiation;
}

void stack_radiation_load(StackRadiation *radiation, size_t bin) {
    const double hertz = radiation->surfaces.spectra->bins[bin].hertz;
    radiation->rise = NAN;
    stack_wave_load(&radiation->stack, hertz);
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        radiation->halves[side] = stack_wave_half_space(&radiation->stack, side);
        if (radiation->tails[side].points) {
            stack_wave_load(&radiation->tails[side], hertz);
        }
    }
    stack_surfaces_load(&radiation->surfaces, bin);
}

// The stack's wave along its axis, for the component of a slot.
static double complex profile_at(const StackWave *wave, WaveKind kind, Slot slot, int64_t doubled) {
    const StackPoint *point = stack_wave_point(wave, doubled);
    const bool is_normal = slot_axis(slot) == wave->stack->axis;
    return !point ? 0 : is_normal ? point->normal[kind] : point->tangential[kind];
}

static void sum_across_layers(const StackWave *wave, const StackFace *own, WaveKind kind) {
    const int64_t layer = own->count[0] * own->count[1];
    FaceField *sums = own->summed[kind];
    for (int64_t n = 0; n < layer; n++) {
        sums[n] = (FaceField){0};
    }
    for (int64_t k = 0; k < own->count[ACROSS_LAYERS]; k++) {
        const int64_t at = own->points[ACROSS_LAYERS][k];
        const double complex e = profile_at(wave, kind, own->face->e_slot, at);
        const double complex h = profile_at(wave, kind, face_h_slot(own->face), at);
        for (int64_t n = 0; n < layer; n++) {
            sums[n].e += h * own->fields[k * layer + n].e;
            sums[n].h += e * own->fields[k * layer + n].h;
        }
    }
}

static Side side_of(const StackSurface *slice) {
    return slice->outwards.sign > 0 ? SIDE_HIGH : SIDE_LOW;
}

// The wave that a surface is summed with.
static StackWave *wave_of(StackRadiation *radiation, const StackSurface *surface) {
    const bool is_end = surface->outwards.sign != 0 &&
                        surface->outwards.axis == radiation->surfaces.axes[ACROSS_LAYERS];
    return is_end ? &radiation->tails[side_of(surface)] : &radiation->stack;
}

// Prepares for the directions at one elevation above the layers, and returns their wave number
// along those.
static double set_elevation(StackRadiation *radiation, Side side, double elevation) {
    const double k = radiation->halves[side].k * cos(fmax(elevation, LEAST_ELEVATION));
    radiation->rise = NAN;
    for (WaveKind kind = WAVE_S; (int)kind < kind_count(radiation); kind++) {
        stack_wave_solve(&radiation->stack, side, kind, k);
        for (size_t s = 0; s < radiation->surfaces.count; s++) {
            const StackSurface *surface = &radiation->surfaces.items[s];
            StackWave *wave = wave_of(radiation, surface);
            if (wave != &radiation->stack) {
                stack_wave_continue(&radiation->stack, side_of(surface), kind, k, surface->ratio,
                                    wave);
            }
            for (size_t f = 0; f < surface->count; f++) {
                if (surface->faces[f].summed[kind]) {
                    sum_across_layers(wave, &surface->faces[f], kind);
                }
            }
        }
    }
    return k;
}

// The wave along one of the layers' axes, at the face's E or H. E is the mean of two sites.
static double complex lateral_wave(const StackRadiation *radiation, const StackFace *own, int n,
                                   int64_t place, Phase phase) {
    const double complex *u = &radiation->waves[n].values[own->points[n][place]];
    return phase == PHASE_E && own->face->normal == radiation->surfaces.axes[n] ? (u[-1] + u[1]) / 2
                                                                                : *u;
}

// Sums a layer of fields with the waves of the other phase. A reversed wave is the conjugate, so
// the real and imaginary parts serve all quadrants.
static void sum_along_layers(const StackRadiation *radiation, const StackFace *own,
                             const FaceField *fields, FaceField sums[QUADRANTS]) {
    const double complex *wave = radiation->waves[0].values;
    const bool is_one_site = own->count[0] == 1;
    for (int64_t row = 0; row < own->count[1]; row++, fields += own->count[0]) {
        FaceField even = {0}, odd = {0};
        for (int64_t n = 0; n < own->count[0]; n++) {
            const double complex h = wave[own->points[0][n]];
            const double complex e = is_one_site ? lateral_wave(radiation, own, 0, n, PHASE_E) : h;
            even.e += creal(h) * fields[n].e;
            odd.e += cimag(h) * fields[n].e;
            even.h += creal(e) * fields[n].h;
            odd.h += cimag(e) * fields[n].h;
        }
        const double complex e = lateral_wave(radiation, own, 1, row, PHASE_E);
        const double complex h = lateral_wave(radiation, own, 1, row, PHASE_H);
        for (unsigned q = 0; q < QUADRANTS; q++) {
            const double complex turn = (q & 1) != 0 ? -I : I;
            sums[q].e += (even.e + turn * odd.e) * ((q & 2) != 0 ? conj(h) : h);
            sums[q].h += (even.h + turn * odd.h) * ((q & 2) != 0 ? conj(e) : e);
        }
    }
}

// A slot's share of the wave's tangential field. With t along the wave's path in the layers and
// q = axis x t, E' lies along q and H' along -t for s; for p they lie along t and q.
static double projection(const StackRadiation *radiation, WaveKind kind, Slot slot,
                         const double t[AXES_2D]) {
    if (slot_axis(slot) == radiation->surfaces.axes[ACROSS_LAYERS]) {
        return 1;
    }
    const int n = slot_axis(slot) == radiation->surfaces.axes[1];
    const double q = n == 0 ? -t[1] : t[0];
    return slot_phase(slot) == PHASE_E ? (kind == WAVE_S ? q : t[n]) : (kind == WAVE_S ? -t[n] : q);
}

static void add_face(const StackRadiation *radiation, const StackWave *wave, const StackFace *own,
                     const double t[AXES_2D], Reactions reactions) {
    const Slot e_slot = own->face->e_slot, h_slot = face_h_slot(own->face);
    const double handed = slot_axis(h_slot) == next_axis(slot_axis(e_slot)) ? 1 : -1;
    FaceField whole[QUADRANTS] = {0};
    if (!own->summed[WAVE_S]) {
        sum_along_layers(radiation, own, own->fields, whole);
    }
    for (WaveKind kind = WAVE_S; (int)kind < kind_count(radiation); kind++) {
        FaceField cut[QUADRANTS] = {0};
        double complex e = 1, h = 1;
        if (own->summed[kind]) {
            sum_along_layers(radiation, own, own->summed[kind], cut);
        } else {
            const int64_t at = own->points[ACROSS_LAYERS][0];
            e = profile_at(wave, kind, e_slot, at - 1) / 2 +
                profile_at(wave, kind, e_slot, at + 1) / 2;
            h = profile_at(wave, kind, h_slot, at);
        }
        const FaceField *sums = own->summed[kind] ? cut : whole;
        for (unsigned q = 0; q < QUADRANTS; q++) {
            const double path[] = {(q & 1) != 0 ? -t[0] : t[0], (q & 2) != 0 ? -t[1] : t[1]};
            reactions[kind][q] +=
                projection(radiation, kind, e_slot, path) * e * sums[q].h -
                handed * projection(radiation, kind, h_slot, path) * h * sums[q].e;
        }
    }
}

// A slice stands for all the further ones. At the stack's ends its wave has seen to that.
static void add_surface(StackRadiation *radiation, const StackSurface *surface, double k,
                        const double t[AXES_2D], Reactions reactions) {
    Reactions own = {0};
    for (size_t f = 0; f < surface->count; f++) {
        add_face(radiation, wave_of(radiation, surface), &surface->faces[f], t, own);
    }
    const Direction outwards = surface->outwards;
    const int n = outwards.axis == radiation->surfaces.axes[1];
    for (unsigned q = 0; q < QUADRANTS; q++) {
        const double along = ((q >> n & 1) != 0 ? -k : k) * t[n] * outwards.sign;
        const double complex factor =
            outwards.sign == 0 || outwards.axis == radiation->surfaces.axes[ACROSS_LAYERS]
                ? 1
                : guide_tail_factor(surface->ratio, cell_turn(along, surface->width));
        reactions[WAVE_S][q] += factor * own[WAVE_S][q];
        reactions[WAVE_P][q] += factor * own[WAVE_P][q];
    }
}

// J with the images in the walls beside the layers. A mirror reverses the q of an s wave.
static double complex with_images(const StackRadiation *radiation, WaveKind kind,
                                  const double complex reactions[QUADRANTS], unsigned quadrant) {
    double complex sum = 0;
    for (unsigned image = 0; image < QUADRANTS; image++) {
        double factor = 1;
        for (int n = 0; n < AXES_2D; n++) {
            const double parity = (kind == WAVE_S ? -1 : 1) * radiation->mirrors[n].parity;
            factor *= (image >> n & 1) != 0 ? parity : 1;
        }
        sum += factor * reactions[quadrant ^ image];
    }
    return sum;
}

// Towards the unit vector `out` along the layers and its mirror images, at the elevation that was
// set. The stack's wave travels the other way.
static void amplitudes(StackRadiation *radiation, Side side, double k, const double out[AXES_2D],
                       Reactions found) {
    const Grid *grid = grid_of(radiation);
    const HalfSpace half = radiation->halves[side];
    const double t[] = {-out[0], -out[1]};
    double unit = half.impedance * half.k * (grid_is_3d(grid) ? half.k : 1);
    for (int n = 0; n < AXES_2D; n++) {
        if (radiation->surfaces.axes[n] < grid_axes(grid)) {
            unit *= radiation_aim(grid, radiation->surfaces.axes[n], &radiation->waves[n],
                                  k * out[n], radiation->anchors[n]);
        }
    }
    Reactions reactions = {0};
    for (size_t s = 0; s < radiation->surfaces.count; s++) {
        add_surface(radiation, &radiation->surfaces.items[s], k, t, reactions);
    }
    for (unsigned q = 0; q < QUADRANTS; q++) {
        found[WAVE_S][q] = sqrt(unit) * with_images(radiation, WAVE_S, reactions[WAVE_S], q);
        found[WAVE_P][q] = sqrt(unit) * with_images(radiation, WAVE_P, reactions[WAVE_P], q);
    }
}

// Each amplitude belongs to the E with which its wave comes in. `rise` is signed.
static FarField field_of(const StackRadiation *radiation, const double out[AXES_2D], double rise,
                         double complex s, double complex p) {
    const Axis *axes = radiation->surfaces.axes;
    FarField field;
    field.along[axes[0]] = s * out[1] - p * fabs(rise) * out[0];
    field.along[axes[1]] = -s * out[0] - p * fabs(rise) * out[1];
    field.along[axes[ACROSS_LAYERS]] = p * copysign(sqrt(fmax(1 - rise * rise, 0)), rise);
    return field;
}

void stack_radiation_towards(StackRadiation *radiation, const double direction[AXES_3D],
                             FarField found[QUADRANTS]) {
    const Axis *axes = radiation->surfaces.axes;
    double rise = direction[axes[ACROSS_LAYERS]];
    if (fabs(rise) < GRAZING) {
        rise = radiation->halves[SIDE_HIGH].kind == HALF_SPACE_CLEAR ? 0.0 : -0.0;
    }
    const Side side = signbit(rise) ? SIDE_LOW : SIDE_HIGH;
    const double level = hypot(direction[axes[0]], direction[axes[1]]);
    const double out[] = {level > GRAZING ? direction[axes[0]] / level : axes[0] != AXIS_Z,
                          level > GRAZING ? direction[axes[1]] / level : axes[0] == AXIS_Z};
    Reactions own = {0};
    if (radiation->halves[side].kind == HALF_SPACE_CLEAR) {
        if (rise != radiation->rise) {
            radiation->lateral_k = set_elevation(radiation, side, atan2(fabs(rise), level));
            radiation->rise = rise;
        }
        amplitudes(radiation, side, radiation->lateral_k, out, own);
    }
    for (unsigned q = 0; q < QUADRANTS; q++) {
        const double turned[] = {(q & 1) != 0 ? -out[0] : out[0], (q & 2) != 0 ? -out[1] : out[1]};
        const bool is_hidden = radiation->mirrors[0].open_sign * turned[0] * level < -GRAZING ||
                               radiation->mirrors[1].open_sign * turned[1] * level < -GRAZING;
        found[q] = is_hidden ? (FarField){0}
                             : field_of(radiation, turned, rise, own[WAVE_S][q], own[WAVE_P][q]);
    }
}

// Of the domain and its images, along the first `count` of the radiation's axes.
static double diameter_of(const StackRadiation *radiation, int count) {
    const Grid *grid = grid_of(radiation);
    double diameter = 0;
    for (int n = 0; n < count; n++) {
        const Axis axis = radiation->surfaces.axes[n];
        if (axis < grid_axes(grid)) {
            const double images = radiation_mirror(grid, axis).parity != 0 ? 2 : 1;
            diameter = hypot(diameter, images * (grid->to[axis] - grid->from[axis]));
        }
    }
    return diameter / grid_reference_length(grid);
}

typedef struct {
    StackRadiation *radiation;
    Side side;
    double critical; // the elevation below which waves do not travel in the other half-space
} Hemisphere;

// What the directions at one elevation add to the mean, per radian. Around the stack's axis the
// intensity has no harmonics much above k times the diameter.
static double mean_on_ring(const Hemisphere *hemisphere, double elevation) {
    StackRadiation *radiation = hemisphere->radiation;
    const bool is_3d = grid_is_3d(grid_of(radiation));
    const double k = set_elevation(radiation, hemisphere->side, elevation);
    const int count = is_3d ? (int)(k * diameter_of(radiation, AXES_2D) / QUADRANTS) + 2 : 1;
    double sum = 0;
    for (int n = 0; n < count; n++) {
        const double azimuth = PI / 2 * (n + 0.5) / count;
        const double out[] = {is_3d ? cos(azimuth) : radiation->surfaces.axes[0] != AXIS_Z,
                              is_3d ? sin(azimuth) : radiation->surfaces.axes[1] != AXIS_Z};
        Reactions found;
        amplitudes(radiation, hemisphere->side, k, out, found);
        for (unsigned q = 0; q < QUADRANTS; q++) {
            sum += pow(cabs(found[WAVE_S][q]), 2) + pow(cabs(found[WAVE_P][q]), 2);
        }
    }
    return sum / (QUADRANTS * count) * (is_3d ? cos(elevation) / 2 : 1 / PI);
}

// The intensity varies as a square root on both sides of the critical angle, so it is smooth in x,
// which runs from -1 along the layers through 0 there to 1 at their normal.
static double mean_per_unit(const void *context, double x) {
    const Hemisphere *hemisphere = context;
    const double span = x < 0 ? hemisphere->critical : PI / 2 - hemisphere->critical;
    return 2 * span * fabs(x) * mean_on_ring(hemisphere, hemisphere->critical + span * x * fabs(x));
}

double stack_radiation_mean(StackRadiation *radiation) {
    const double radians_a_panel = 60; // of the phase across the domain
    double mean = 0;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const HalfSpace own = radiation->halves[side];
        const HalfSpace other = radiation->halves[side == SIDE_LOW ? SIDE_HIGH : SIDE_LOW];
        if (own.kind != HALF_SPACE_CLEAR) {
            continue;
        }
        const bool is_denser = other.kind == HALF_SPACE_CLEAR && other.k < own.k;
        const Hemisphere hemisphere = {radiation, side, is_denser ? acos(other.k / own.k) : 0};
        const int panels = (int)(own.k * diameter_of(radiation, AXES_3D) / radians_a_panel) + 1;
        mean += integral_of((Integrand){mean_per_unit, &hemisphere}, is_denser ? -1 : 0, 1,
                            2 * panels, MEAN_TOLERANCE);
    }
    for (int n = 0; n < AXES_2D; n++) {
        mean /= radiation->mirrors[n].parity != 0 ? 2 : 1;
    }
    return mean;
}

// On the grid a wave carries (k w)² / 8 more on average, with w the width of the smallest cells.
double stack_radiation_power(const StackRadiation *radiation, double mean) {
    const Grid *grid = grid_of(radiation);
    double k = INFINITY, mean_square = 0;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        k = radiation->halves[side].kind == HALF_SPACE_CLEAR ? fmin(k, radiation->halves[side].k)
                                                             : k;
    }
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double width =
            axis_smallest_cell(grid_corrected(grid), axis) / grid_reference_length(grid);
        mean_square += width * width / grid_axes(grid);
    }
    return isfinite(k) ? mean * grid_reference_area(grid) * (1 + k * k * mean_square / 8) /
                             (grid_is_3d(grid) ? 8 * PI : 8)
                       : 0;
}
