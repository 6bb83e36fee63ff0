#include "analysis/radiation.h"

#include "core/constants.h"
#include "grid/nodes.h"
#include "grid/site.h"

static Mirror mirror_of(const Grid *grid, Axis axis) {
    const bool low = side_is_wall(grid, axis, SIDE_LOW);
    if (!low && !side_is_wall(grid, axis, SIDE_HIGH)) {
        return (Mirror){0};
    }
    const bool electric = grid->boundary[axis][low ? SIDE_LOW : SIDE_HIGH] == BOUNDARY_PEC;
    return (Mirror){
        .index = node_index(grid, axis, low ? grid->from[axis] : grid->to[axis]),
        .parity = electric == slot_is_electric(grid, SLOT_EZ) ? -1 : 1,
        .open_sign = low ? 1 : -1,
    };
}

static Strip strip_create(const Radiation *radiation, size_t f, Pool *pool) {
    const Box *box = &radiation->spectra->sheets[f].box;
    Strip strip = {.face = &radiation->spectra->sampler->faces.items[f]};
    for (int n = 0; n < AXES_2D; n++) {
        const Axis axis = radiation->axes[n];
        const bool off_nodes = axis == strip.face->normal || axis == slot_axis(strip.face->slot);
        strip.first[n] =
            (double)box->from[axis] + (off_nodes ? 0.5 : 0) - radiation->mirrors[axis].index;
        strip.count[n] = box_extent(box, axis);
    }
    strip.fields =
        pool_allocate(pool, (size_t)(strip.count[0] * strip.count[1]), sizeof(FaceField));
    return strip;
}

Radiation radiation_create(const Spectra *spectra, Pool *pool) {
    const Grid *grid = &spectra->model->grid;
    const Axis normal = spectra->monitor->cut_normal;
    Radiation radiation = {
        .spectra = spectra,
        .axes = {slice_axis(normal, AXIS_X), slice_axis(normal, AXIS_Y), normal}};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        radiation.mirrors[axis] = mirror_of(grid, axis);
    }
    for (size_t f = 0; f < spectra->sampler->faces.count; f++) {
        radiation.strips[f] = strip_create(&radiation, f, pool);
    }
    return radiation;
}

static void strip_load(const Radiation *radiation, size_t f) {
    const Strip *strip = &radiation->strips[f];
    const Box *box = &radiation->spectra->sheets[f].box;
    const int64_t strides[AXES_3D] = {1, box_extent(box, AXIS_X), box_area(box)};
    const Axis *axes = radiation->axes;
    for (int64_t n = 0; n < strip->count[0] * strip->count[1]; n++) {
        const int64_t first =
            n % strip->count[0] * strides[axes[0]] + n / strip->count[0] * strides[axes[1]];
        FaceField sum = {0};
        for (int64_t depth = 0; depth < box_extent(box, axes[2]); depth++) {
            const FaceField field = spectra_on_face(
                radiation->spectra, f, first + depth * strides[axes[2]], radiation->bin);
            sum.z += strip->face->weight * field.cover * field.z;
            sum.along += strip->face->weight * field.cover * field.along;
        }
        strip->fields[n] = sum;
    }
}

bool radiation_load(Radiation *radiation, size_t bin) {
    const Spectra *spectra = radiation->spectra;
    const double hertz = spectra->bins[bin].hertz;
    const Face *first = radiation->strips[0].face;
    radiation->bin = bin;
    radiation->inertia = site_inertia(spectra->model, face_middle(first, face_slot(first)), hertz);
    radiation->square = creal(radiation->inertia *
                              site_inertia(spectra->model, face_middle(first, first->slot), hertz));
    for (size_t f = 0; f < spectra->sampler->faces.count; f++) {
        strip_load(radiation, f);
    }
    return radiation->square > 0 && radiation->square < 4;
}

// Solves 4 sin²(kx / 2) + 4 sin²(ky / 2) = square by Newton's method, in radians a cell.
static double lattice_wave_number(double square, const double direction[AXES_2D]) {
    enum { ITERATIONS = 6 };
    double number = sqrt(square);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        double excess = -square;
        double slope = 0;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            excess += 2 - 2 * cos(number * direction[axis]);
            slope += 2 * direction[axis] * sin(number * direction[axis]);
        }
        number -= excess / slope;
    }
    return number;
}

// The sum of the fields times v, by Horner's rule. `turns` are v for one cell along the cut's axes.
static FaceField strip_sum(const Strip *strip, const double complex turns[AXES_2D]) {
    FaceField sum = {0};
    for (int64_t row = strip->count[1] - 1; row >= 0; row--) {
        const FaceField *fields = &strip->fields[row * strip->count[0]];
        FaceField part = {0};
        for (int64_t n = strip->count[0] - 1; n >= 0; n--) {
            part.z = part.z * turns[0] + fields[n].z;
            part.along = part.along * turns[0] + fields[n].along;
        }
        sum.z = sum.z * turns[1] + part.z;
        sum.along = sum.along * turns[1] + part.along;
    }
    return sum;
}

// Adds I for one wave vector, with r counted from the mirrors. The curl of u is i inertia `along`.
static void add_integral(const Radiation *radiation, const double k[AXES_3D],
                         const double factors[AXES_3D], double complex integral[AXES_3D]) {
    const double in_cut[AXES_2D] = {k[radiation->axes[0]], k[radiation->axes[1]]};
    const double complex turns[AXES_2D] = {cexp(-I * in_cut[0]), cexp(-I * in_cut[1])};
    for (size_t f = 0; f < radiation->spectra->sampler->faces.count; f++) {
        const Strip *strip = &radiation->strips[f];
        const Axis normal = strip->face->normal, own = slot_axis(strip->face->slot);
        const FaceField sum = strip_sum(strip, turns);
        const double complex lead =
            -I * cexp(-I * (in_cut[0] * strip->first[0] + in_cut[1] * strip->first[1]));
        integral[own] +=
            factors[own] * lead *
            (2 * sin(k[normal] / 2) * sum.z + cos(k[normal] / 2) * radiation->inertia * sum.along);
        integral[normal] -= factors[normal] * lead * 2 * sin(k[own] / 2) * sum.z;
    }
}

// Adds I of the image that is mirrored along the axes whose bits are set, if there is one.
static void add_image(const Radiation *radiation, unsigned image, const double k[AXES_3D],
                      double complex integral[AXES_3D]) {
    double signs[AXES_3D], mirrored[AXES_3D];
    double parity = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        signs[axis] = (image >> axis & 1) != 0 ? -1 : 1;
        mirrored[axis] = signs[axis] * k[axis];
        parity *= signs[axis] < 0 ? radiation->mirrors[axis].parity : 1;
    }
    if (parity != 0) {
        const double factors[] = {parity * signs[0], parity * signs[1], parity * signs[2]};
        add_integral(radiation, mirrored, factors, integral);
    }
}

static double squared(double complex value) {
    return creal(value * conj(value));
}

// Also in the directions behind the mirrors.
static Pattern pattern_with_images(const Radiation *radiation, double angle) {
    const Axis *axes = radiation->axes;
    const double direction[AXES_2D] = {cos(angle), sin(angle)};
    const double number = lattice_wave_number(radiation->square, direction);
    double k[AXES_3D] = {0};
    k[axes[0]] = number * direction[0];
    k[axes[1]] = number * direction[1];
    double complex integral[AXES_3D] = {0};
    for (unsigned image = 0; image < 1U << AXES_3D; image++) {
        add_image(radiation, image, k, integral);
    }
    const double complex within =
        2 * sin(k[axes[0]] / 2) * integral[axes[1]] - 2 * sin(k[axes[1]] / 2) * integral[axes[0]];
    return (Pattern){squared(integral[axes[2]]), squared(within) / radiation->square};
}

Pattern radiation_towards(const Radiation *radiation, double angle) {
    const double grazing = -1e-9;
    const bool hidden = radiation->mirrors[radiation->axes[0]].open_sign * cos(angle) < grazing ||
                        radiation->mirrors[radiation->axes[1]].open_sign * sin(angle) < grazing;
    return hidden ? (Pattern){0} : pattern_with_images(radiation, angle);
}

// |I|² has no harmonics much above k times the diameter of what radiates, so that many angles give
// its mean exactly.
static double mean_on_circle(const Radiation *radiation, const Grid *grid) {
    double diameter = 0;
    double open_share = 1;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double images = radiation->mirrors[axis].parity != 0 ? 2 : 1;
        diameter = hypot(diameter, images * (grid->to[axis] - grid->from[axis]) / grid->cell);
        open_share /= images;
    }
    const int64_t count = (int64_t)(1.1 * sqrt(radiation->square) * diameter) + 16;
    double sum = 0;
    for (int64_t n = 0; n < count; n++) {
        sum += pattern_with_images(radiation, 2 * PI * (double)n / (double)count).across;
    }
    return open_share * sum / (double)count;
}

// A sphere has too many directions, so this comes from the power, |I|² / (8π η). On the lattice
// that is larger by 5 k² (x⁴ + y⁴ + z⁴) / 24 in a direction, which is k² / 8 on average.
static double mean_on_sphere(const Radiation *radiation, const Grid *grid) {
    const Spectra *spectra = radiation->spectra;
    const double power = spectra_power(spectra, 0, spectra->sampler->faces.count, radiation->bin);
    const double impedance = cabs(radiation->inertia) / sqrt(radiation->square);
    return 8 * PI * impedance * fmax(power, 0) / link_section(grid) / (1 + radiation->square / 8);
}

double radiation_mean(const Radiation *radiation) {
    const Grid *grid = &radiation->spectra->model->grid;
    return grid_is_3d(grid) ? mean_on_sphere(radiation, grid) : mean_on_circle(radiation, grid);
}
