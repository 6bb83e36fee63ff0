// The field far away, from the fields on faces around everything that radiates.
//
// With u the field in slot Z and v = exp(-i k·r), Green's identity gives the radiation integral
//
//   I = ∮ (u ∂v/∂n - v ∂u/∂n) dl,   and far away   |u|² = |I|² / (8π k ρ).
//
// Here the derivatives are the lattice's differences and k is its own wave vector, so I is the same
// on any faces, and the way to them adds no error.
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "core/format.h"
#include "model/launch.h"
#include "model/placement.h"

// A face's fields at one frequency, times their share of the integral.
typedef struct {
    const Face *face;
    int64_t first, count;
    FaceField *fields;
} Strip;

// A wall, as a fractional index of slot Z. `parity` is u's factor in its mirror, or 0 for no wall.
typedef struct {
    double index, parity;
    int open_sign; // of the directions that lead away from it
} Mirror;

typedef struct {
    Strip strips[FACE_LIMIT];
    size_t strip_count;
    Mirror mirrors[PLANE_AXES];
    double complex inertia; // of the sites on the faces
    double square;          // (k cell)², as the cell goes to 0
} Contour;

static Mirror mirror_of(const Grid *grid, Axis axis) {
    const bool low = side_is_wall(grid, axis, SIDE_LOW);
    if (!low && !side_is_wall(grid, axis, SIDE_HIGH)) {
        return (Mirror){0};
    }
    const bool electric = grid->boundary[axis][low ? SIDE_LOW : SIDE_HIGH] == BOUNDARY_PEC;
    return (Mirror){
        .index = grid_index(grid, SLOT_Z, axis, low ? grid->from[axis] : grid->to[axis]),
        .parity = electric == slot_is_electric(grid, SLOT_Z) ? -1 : 1,
        .open_sign = low ? 1 : -1,
    };
}

static Contour contour_create(const Spectra *spectra, Pool *pool) {
    const Faces *faces = &spectra->sampler->faces;
    Contour contour = {.strip_count = faces->count};
    for (size_t f = 0; f < faces->count; f++) {
        const Face *face = &faces->items[f];
        const Box box = face_box(face, SLOT_Z);
        const Axis along = other_axis(face->normal);
        const int64_t count = box_extent(&box, along);
        contour.strips[f] = (Strip){face, box.from[along], count,
                                    pool_allocate(pool, (size_t)count, sizeof(FaceField))};
    }
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        contour.mirrors[axis] = mirror_of(&spectra->model->grid, axis);
    }
    return contour;
}

// False if the lattice carries no wave at this frequency.
static bool contour_load(Contour *contour, const Spectra *spectra, size_t bin) {
    const double hertz = spectra->bins[bin].hertz;
    const Face *first = &spectra->sampler->faces.items[0];
    contour->inertia = site_inertia(spectra->model, face_middle(first, face_slot(first)), hertz);
    contour->square =
        creal(contour->inertia * site_inertia(spectra->model, face_middle(first, SLOT_Z), hertz));
    for (size_t f = 0; f < contour->strip_count; f++) {
        const Strip *strip = &contour->strips[f];
        for (int64_t n = 0; n < strip->count; n++) {
            const double share = strip->face->weight * face_cover(strip->face, strip->first + n);
            const FaceField field = spectra_on_face(spectra, f, strip->first + n, bin);
            strip->fields[n] = (FaceField){share * field.z, share * field.along};
        }
    }
    return contour->square > 0 && contour->square < 4;
}

// Solves 4 sin²(kx / 2) + 4 sin²(ky / 2) = square by Newton's method, in radians a cell.
static double lattice_wave_number(double square, const double direction[PLANE_AXES]) {
    enum { ITERATIONS = 6 };
    double number = sqrt(square);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        double excess = -square;
        double slope = 0;
        for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
            excess += 2 - 2 * cos(number * direction[axis]);
            slope += 2 * direction[axis] * sin(number * direction[axis]);
        }
        number -= excess / slope;
    }
    return number;
}

// I for one wave vector, with r counted from the mirrors. The step in u is i inertia `along`.
static double complex radiation_integral(const Contour *contour, const double k[PLANE_AXES]) {
    double complex integral = 0;
    for (size_t f = 0; f < contour->strip_count; f++) {
        const Strip *strip = &contour->strips[f];
        const Axis normal = strip->face->normal;
        const Axis along = other_axis(normal);
        const double complex turn = cexp(-I * k[along]);
        FaceField sum = {0, 0};
        for (int64_t n = strip->count - 1; n >= 0; n--) {
            sum.z = sum.z * turn + strip->fields[n].z;
            sum.along = sum.along * turn + strip->fields[n].along;
        }
        const double phase =
            k[normal] * ((double)strip->face->index + 0.5 - contour->mirrors[normal].index) +
            k[along] * ((double)strip->first - contour->mirrors[along].index);
        integral +=
            -I * cexp(-I * phase) *
            (2 * sin(k[normal] / 2) * sum.z + cos(k[normal] / 2) * contour->inertia * sum.along);
    }
    return integral;
}

// |I|² of the sources and their images, also in the directions behind the mirrors.
static double pattern_with_images(const Contour *contour, double angle) {
    const double direction[PLANE_AXES] = {cos(angle), sin(angle)};
    const double number = lattice_wave_number(contour->square, direction);
    double complex integral = 0;
    for (unsigned image = 0; image < 1U << PLANE_AXES; image++) {
        double k[PLANE_AXES];
        double factor = 1;
        for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
            const bool mirrored = (image >> axis & 1) != 0;
            k[axis] = (mirrored ? -number : number) * direction[axis];
            factor *= mirrored ? contour->mirrors[axis].parity : 1;
        }
        integral += factor != 0 ? factor * radiation_integral(contour, k) : 0;
    }
    return creal(integral * conj(integral));
}

static bool behind_mirror(const Contour *contour, double angle) {
    const double grazing = -1e-9;
    return contour->mirrors[AXIS_X].open_sign * cos(angle) < grazing ||
           contour->mirrors[AXIS_Y].open_sign * sin(angle) < grazing;
}

// The mean of |I|² over all directions, with 0 behind the mirrors. It has no harmonics much above
// k times the diameter of what radiates, so that many angles give it exactly.
static double mean_pattern(const Contour *contour, const Grid *grid) {
    double diameter = 0;
    double open_share = 1;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double images = contour->mirrors[axis].parity != 0 ? 2 : 1;
        diameter = hypot(diameter, images * (grid->to[axis] - grid->from[axis]) / grid->cell);
        open_share /= images;
    }
    const int64_t count = (int64_t)(1.1 * sqrt(contour->square) * diameter) + 16;
    double sum = 0;
    for (int64_t n = 0; n < count; n++) {
        sum += pattern_with_images(contour, 2 * PI * (double)n / (double)count);
    }
    return open_share * sum / (double)count;
}

static bool lit_by_plane_wave(const Model *model) {
    return model->scenario->sources[0].kind == SOURCE_PLANE;
}

// What |I|² is divided by. The bistatic width is 2πρ |u|² / |u_incident|².
static double pattern_unit(const Contour *contour, const Model *model, double hertz) {
    const Grid *grid = &model->grid;
    if (!lit_by_plane_wave(model)) {
        return mean_pattern(contour, grid);
    }
    const PlaneWave *wave = &model->launches[0].plane;
    const double incident = cabs(plane_wave_field(
        model, wave, slot_component(SLOT_Z, grid->polarization), wave->origin, hertz));
    return 4 * sqrt(contour->square) / grid->cell * incident * incident;
}

static const char *peak_text(const Result *result, const Column *own, Pool *pool) {
    size_t peak = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        peak = own[1].values[row] > own[1].values[peak] * (1 + 1e-6) ? row : peak;
    }
    const bool width = own[1].unit[0] != '\0';
    const char *value = width ? table_text(pool, "bistatic width %s",
                                           format_quantity(own[1].values[peak], "m", 4).text)
                              : table_text(pool, "directivity %.4g", own[1].values[peak]);
    return table_text(pool, "largest %s (%.2f dB) towards %.4g°, at %s", value, own[2].values[peak],
                      own[0].values[peak],
                      format_quantity(result->columns[0].values[peak], "Hz", 4).text);
}

Status farfield_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const bool width = lit_by_plane_wave(spectra->model);
    const char *label = width ? "Bistatic width" : "Directivity";
    const Column columns[] = {{.name = "angle_deg", .label = "Angle", .unit = "°"},
                              value_column("value", label, width ? "m" : ""),
                              value_column("value_db", label, "dB")};
    const size_t angles = (size_t)spectra->monitor->angles;
    const Column *own =
        table_create_spectral(result, spectra, columns, COUNT_OF(columns), angles, pool);
    Contour contour = contour_create(spectra, pool);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < spectra->count; k++) {
        const double unit = contour_load(&contour, spectra, k)
                                ? pattern_unit(&contour, spectra->model, spectra->bins[k].hertz)
                                : 0;
        for (size_t a = 0; a < angles; a++) {
            const double turns = (double)a / (double)angles;
            const bool dark = !isnormal(unit) || behind_mirror(&contour, 2 * PI * turns);
            const double value = dark ? 0 : pattern_with_images(&contour, 2 * PI * turns) / unit;
            own[0].values[k * angles + a] = 360 * (double)a / (double)angles;
            own[1].values[k * angles + a] = value;
            own[2].values[k * angles + a] = decibels(value);
        }
    }
    result->summary = peak_text(result, own, pool);
    return STATUS_OK;
}
