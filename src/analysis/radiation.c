#include "analysis/radiation.h"

#include "core/constants.h"
#include "grid/nodes.h"
#include "grid/site.h"

Mirror radiation_mirror(const Grid *grid, Axis axis) {
    const Side side = side_is_wall(grid, axis, SIDE_LOW) ? SIDE_LOW : SIDE_HIGH;
    if (!side_is_wall(grid, axis, side)) {
        return (Mirror){0};
    }
    const double position = side == SIDE_LOW ? grid->from[axis] : grid->to[axis];
    return (Mirror){.index = node_index(grid, axis, position),
                    .parity = wall_parity(grid, node_slot(axis), axis, side),
                    .open_sign = side == SIDE_LOW ? 1 : -1};
}

static ProjectedFace project_face(const Radiation *radiation, size_t f, Pool *pool) {
    const Grid *grid = &radiation->spectra->model->grid;
    const SiteRow *rows = radiation->spectra->info->face_sites[f].rows;
    const FluxFace *face = &radiation->spectra->info->faces.items[f];
    ProjectedFace result = {.face = face};
    for (int n = 0; n < AXES_2D; n++) {
        const Axis axis = radiation->axes[n];
        const Slot slot = node_slot(axis);
        const double shift = axis == face->normal || axis == slot_axis(face->e_slot) ? 0.5 : 0;
        const int32_t *indices = rows[axis].indices;
        result.first[n] = grid_span(grid_corrected(grid), slot, axis,
                                    radiation->mirrors[axis].index, indices[0] + shift);
        result.count[n] = rows[axis].count;
        result.steps[n] = pool_allocate(pool, (size_t)result.count[n], sizeof(double));
        result.turns[n] = pool_allocate(pool, (size_t)result.count[n], sizeof(double complex));
        for (int64_t k = 0; result.steps[n] && k + 1 < result.count[n]; k++) {
            result.steps[n][k] = grid_span(grid_corrected(grid), slot, axis, indices[k] + shift,
                                           indices[k + 1] + shift);
        }
        result.points[n] = pool_allocate(pool, (size_t)result.count[n], sizeof(int64_t));
        for (int64_t k = 0; result.points[n] && k < result.count[n]; k++) {
            result.points[n][k] = axis_wave_point(grid, slot, axis, indices[k] + shift);
        }
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        result.cell[axis] = grid_relative_width(grid, face_middle(face, face_h_slot(face)), axis);
    }
    result.fields =
        pool_allocate(pool, (size_t)(result.count[0] * result.count[1]), sizeof(FaceField));
    return result;
}

// At a wall the wave and its image must be mirror images, so it travels one way there.
int64_t radiation_anchor(const Grid *grid, Axis axis, const AxisWave *wave) {
    const Mirror mirror = radiation_mirror(grid, axis);
    return mirror.parity != 0 ? axis_wave_point(grid, node_slot(axis), axis, mirror.index)
                              : axis_wave_finest(wave);
}

static void prepare_waves(Radiation *radiation, Pool *pool) {
    const Grid *grid = &radiation->spectra->model->grid;
    for (int n = 0; n < AXES_2D; n++) {
        const Axis axis = radiation->axes[n];
        radiation->waves[n] = axis_wave_create(grid, axis, pool);
        radiation->anchors[n] =
            pool->failed ? 0 : radiation_anchor(grid, axis, &radiation->waves[n]);
    }
}

Radiation radiation_create(const Spectra *spectra, Pool *pool) {
    const Grid *grid = &spectra->model->grid;
    const Axis normal = spectra->monitor->cut_normal;
    Radiation radiation = {
        .spectra = spectra,
        .axes = {slice_axis(normal, AXIS_X), slice_axis(normal, AXIS_Y), normal}};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        radiation.mirrors[axis] = radiation_mirror(grid, axis);
    }
    radiation.is_graded =
        axis_is_graded(grid, radiation.axes[0]) || axis_is_graded(grid, radiation.axes[1]);
    if (radiation.is_graded) {
        prepare_waves(&radiation, pool);
    }
    for (size_t f = 0; f < spectra->info->faces.count; f++) {
        radiation.faces[f] = project_face(&radiation, f, pool);
    }
    return radiation;
}

static void load_face(const Radiation *radiation, size_t f) {
    const ProjectedFace *projected = &radiation->faces[f];
    const SiteRow *rows = radiation->spectra->info->face_sites[f].rows;
    const int64_t strides[AXES_3D] = {1, rows[AXIS_X].count,
                                      rows[AXIS_X].count * rows[AXIS_Y].count};
    const Axis *axes = radiation->axes;
    for (int64_t n = 0; n < projected->count[0] * projected->count[1]; n++) {
        const int64_t first =
            n % projected->count[0] * strides[axes[0]] + n / projected->count[0] * strides[axes[1]];
        FaceField sum = {0};
        for (int64_t depth = 0; depth < rows[axes[2]].count; depth++) {
            const FaceField field = spectra_on_face(
                radiation->spectra, f, first + depth * strides[axes[2]], radiation->bin);
            sum.e += projected->face->weight * field.area * field.e;
            sum.h += projected->face->weight * field.area * field.h;
        }
        projected->fields[n] = sum;
    }
}

bool radiation_load(Radiation *radiation, size_t bin) {
    const Spectra *spectra = radiation->spectra;
    const double hertz = spectra->bins[bin].hertz;
    const LaunchMedium medium = medium_on_faces(&spectra->model->media, spectra->info);
    radiation->bin = bin;
    radiation->immittance = media_immittance(medium.media, medium.h, hertz);
    radiation->k_squared = creal(launch_medium_k_squared(medium, hertz));
    for (size_t f = 0; f < spectra->info->faces.count; f++) {
        load_face(radiation, f);
    }
    const Grid *grid = &spectra->model->grid;
    const double widest = fmax(axis_largest_cell(grid, radiation->axes[0]),
                               axis_largest_cell(grid, radiation->axes[1])) /
                          grid_reference_length(grid);
    return radiation->k_squared > 0 && radiation->k_squared * widest * widest < 4;
}

// What a central difference over this width multiplies exp(ikx) by, over i.
static double difference_factor(double k, double width) {
    return 2 * sin(k * width / 2) / width;
}

// Solves the numerical dispersion relation by Newton's method: the squares of the two axes'
// difference factors add up to k_squared.
static double grid_wave_number(const Radiation *radiation, const double direction[AXES_2D]) {
    enum { ITERATIONS = 6 };
    double number = sqrt(radiation->k_squared);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        double excess = -radiation->k_squared;
        double slope = 0;
        for (int n = 0; n < AXES_2D; n++) {
            const double width = radiation->faces[0].cell[radiation->axes[n]];
            excess += (2 - 2 * cos(number * direction[n] * width)) / (width * width);
            slope += 2 * direction[n] * sin(number * direction[n] * width) / width;
        }
        number -= excess / slope;
    }
    return number;
}

// Fills the face's `turns` along one of the cut's axes. Equal steps share one exponential.
static const double complex *turns_along(const ProjectedFace *face, int n, double k) {
    const double *steps = face->steps[n];
    double complex turn = 0;
    for (int64_t place = 0; place < face->count[n]; place++) {
        turn = place > 0 && steps[place] == steps[place - 1] ? turn : cexp(-I * (k * steps[place]));
        face->turns[n][place] = turn;
    }
    return face->turns[n];
}

// The sum of the fields times v, with v = 1 at the first, by Horner's rule.
static FaceField sum_face(const ProjectedFace *face, const double k[AXES_2D]) {
    const double complex *along = turns_along(face, 0, k[0]), *across = turns_along(face, 1, k[1]);
    FaceField sum = {0};
    for (int64_t row = face->count[1] - 1; row >= 0; row--) {
        const FaceField *fields = &face->fields[row * face->count[0]];
        FaceField part = {0};
        for (int64_t n = face->count[0] - 1; n >= 0; n--) {
            part.e = part.e * along[n] + fields[n].e;
            part.h = part.h * along[n] + fields[n].h;
        }
        sum.e = sum.e * across[row] + part.e;
        sum.h = sum.h * across[row] + part.h;
    }
    return sum;
}

// Adds I for one wave vector, with r counted from the mirrors. The curl of E is i m H.
static void add_integral(const Radiation *radiation, const double k[AXES_3D],
                         const double factors[AXES_3D], double complex integral[AXES_3D]) {
    const double in_cut[AXES_2D] = {k[radiation->axes[0]], k[radiation->axes[1]]};
    for (size_t f = 0; f < radiation->spectra->info->faces.count; f++) {
        const ProjectedFace *face = &radiation->faces[f];
        const Axis normal = face->face->normal, own = slot_axis(face->face->e_slot);
        const FaceField sum = sum_face(face, in_cut);
        const double complex lead =
            -I * cexp(-I * (in_cut[0] * face->first[0] + in_cut[1] * face->first[1]));
        const double mean = cos(k[normal] * face->cell[normal] / 2);
        integral[own] += factors[own] * lead *
                         (difference_factor(k[normal], face->cell[normal]) * sum.e +
                          mean * radiation->immittance * sum.h);
        integral[normal] -=
            factors[normal] * lead * difference_factor(k[own], face->cell[own]) * sum.e;
    }
}

static double finest_width(const Grid *grid, Axis axis) {
    return axis_smallest_cell(grid_corrected(grid), axis) / grid_reference_length(grid);
}

double radiation_aim(const Grid *grid, Axis axis, AxisWave *wave, double k, int64_t anchor) {
    axis_wave_anchor(wave, -k, anchor);
    return creal(power_share(k, finest_width(grid, axis)) /
                 power_share(k, axis_wave_width(wave, anchor)));
}

// Sets the waves to v, and returns the factor that makes its amplitude 1 in the smallest cells.
static double aim_waves(const Radiation *radiation, const double k[AXES_3D]) {
    double gain = 1;
    for (int n = 0; n < AXES_2D; n++) {
        const Axis axis = radiation->axes[n];
        AxisWave wave = radiation->waves[n];
        gain *= radiation_aim(&radiation->spectra->model->grid, axis, &wave, k[axis],
                              radiation->anchors[n]);
    }
    return sqrt(gain);
}

// The sums of E times v, and of H times the mean of v on the face's two sides.
static FaceField sum_graded_face(const Radiation *radiation, const ProjectedFace *face) {
    FaceField sum = {0};
    for (int64_t row = 0; row < face->count[1]; row++) {
        const FaceField *fields = &face->fields[row * face->count[0]];
        FaceField part = {0};
        for (int64_t n = 0; n < face->count[0]; n++) {
            const double complex v = radiation->waves[0].values[face->points[0][n]];
            part.e += v * fields[n].e;
            part.h += v * fields[n].h;
        }
        sum.e += radiation->waves[1].values[face->points[1][row]] * part.e;
        sum.h += radiation->waves[1].values[face->points[1][row]] * part.h;
    }
    for (int n = 0; n < AXES_2D; n++) {
        const double complex *v = &radiation->waves[n].values[face->points[n][0]];
        sum.h *= radiation->axes[n] == face->face->normal ? (v[-1] + v[1]) / (2 * v[0]) : 1;
    }
    return sum;
}

// The same as add_integral. The differences of the separable wave act as k itself.
static void add_graded_integral(const Radiation *radiation, const double k[AXES_3D],
                                const double factors[AXES_3D], double complex integral[AXES_3D]) {
    const double complex lead = -I * aim_waves(radiation, k);
    for (size_t f = 0; f < radiation->spectra->info->faces.count; f++) {
        const ProjectedFace *face = &radiation->faces[f];
        const Axis normal = face->face->normal, own = slot_axis(face->face->e_slot);
        const FaceField sum = sum_graded_face(radiation, face);
        integral[own] += factors[own] * lead * (k[normal] * sum.e + radiation->immittance * sum.h);
        integral[normal] -= factors[normal] * lead * k[own] * sum.e;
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
        (radiation->is_graded ? add_graded_integral : add_integral)(radiation, mirrored, factors,
                                                                    integral);
    }
}

// Also in the directions behind the mirrors.
static FarField pattern_with_images(const Radiation *radiation, double angle) {
    const Axis *axes = radiation->axes;
    const double *cell = radiation->faces[0].cell;
    const double direction[AXES_2D] = {cos(angle), sin(angle)};
    const double number =
        radiation->is_graded ? sqrt(radiation->k_squared) : grid_wave_number(radiation, direction);
    double k[AXES_3D] = {0};
    k[axes[0]] = number * direction[0];
    k[axes[1]] = number * direction[1];
    double complex integral[AXES_3D] = {0};
    for (unsigned image = 0; image < 1U << AXES_3D; image++) {
        add_image(radiation, image, k, integral);
    }
    double factors[AXES_2D];
    for (int n = 0; n < AXES_2D; n++) {
        factors[n] =
            radiation->is_graded ? k[axes[n]] : difference_factor(k[axes[n]], cell[axes[n]]);
    }
    const double complex within =
        (factors[0] * integral[axes[1]] - factors[1] * integral[axes[0]]) /
        sqrt(radiation->k_squared);
    FarField field = {0};
    field.along[axes[2]] = integral[axes[2]];
    if (grid_is_3d(&radiation->spectra->model->grid)) {
        field.along[axes[0]] = -direction[1] * within;
        field.along[axes[1]] = direction[0] * within;
    }
    return field;
}

FarField radiation_towards(const Radiation *radiation, double angle) {
    const double grazing = -1e-9;
    const bool hidden = radiation->mirrors[radiation->axes[0]].open_sign * cos(angle) < grazing ||
                        radiation->mirrors[radiation->axes[1]].open_sign * sin(angle) < grazing;
    return hidden ? (FarField){0} : pattern_with_images(radiation, angle);
}

// |I|² has no harmonics much above k times the diameter of what radiates, so that many angles give
// its mean exactly.
static double mean_on_circle(const Radiation *radiation, const Grid *grid) {
    double diameter = 0;
    double open_share = 1;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double images = radiation->mirrors[axis].parity != 0 ? 2 : 1;
        diameter = hypot(diameter, images * (grid->to[axis] - grid->from[axis]) /
                                       grid_reference_length(grid));
        open_share /= images;
    }
    const int64_t count = (int64_t)(1.1 * sqrt(radiation->k_squared) * diameter) + 16;
    double sum = 0;
    for (int64_t n = 0; n < count; n++) {
        sum += far_intensity(pattern_with_images(radiation, 2 * PI * (double)n / (double)count));
    }
    return open_share * sum / (double)count;
}

// A sphere has too many directions, so this comes from the power, |I|² / (8π η). On the grid
// that is larger by 5 (k w)² (x⁴ + y⁴ + z⁴) / 24 in a direction, with w the smallest cell's width,
// which is (k w)² / 8 on average.
static double mean_on_sphere(const Radiation *radiation, const Grid *grid) {
    const Spectra *spectra = radiation->spectra;
    const double power = spectra_power(spectra, 0, spectra->info->faces.count, radiation->bin);
    const double impedance = cabs(radiation->immittance) / sqrt(radiation->k_squared);
    const double cell[] = {finest_width(grid, AXIS_X), finest_width(grid, AXIS_Y),
                           finest_width(grid, AXIS_Z)};
    const double mean_square = (cell[0] * cell[0] + cell[1] * cell[1] + cell[2] * cell[2]) / 3;
    return 8 * PI * impedance * fmax(power, 0) / grid_reference_area(grid) /
           (1 + radiation->k_squared * mean_square / 8);
}

double radiation_mean(const Radiation *radiation) {
    const Grid *grid = &radiation->spectra->model->grid;
    return grid_is_3d(grid) ? mean_on_sphere(radiation, grid) : mean_on_circle(radiation, grid);
}
