// Sections of `type = design`.
#include "scenario/mapped_file.h"
#include "scenario/reader.h"

static const double STARTING_DENSITY = 0.5, FILTERED_SHARPNESS = 8;
// Sizes that differ by less than this share are the same, and so are densities.
static const double TOLERANCE = 1e-6;
// A projected pattern is drawn with about this many points along its longer side, or its pixels.
enum { DRAWN_POINTS = 300 };

static bool copy_densities(const NumberArray *array, Pool *pool, DensityFile *file,
                           Complaint *complaint) {
    const int64_t width = array->count[AXIS_X], height = array->count[AXIS_Y];
    if (array->count[AXIS_Z] > 1) {
        return complain(complaint,
                        "the array has 3 dimensions; a design is flat, and takes [x, y]");
    }
    if (width * height > LIMIT_DESIGN_PIXELS) {
        return complain(complaint, "the array has %.4g pixels, more than the limit of %d",
                        (double)(width * height), LIMIT_DESIGN_PIXELS);
    }
    double *values = pool_allocate(pool, (size_t)(width * height), sizeof *values);
    for (int64_t k = 0; values && k < width * height; k++) {
        const int64_t i = k / height, j = k % height;
        const double value = number_array_at(array, array->fortran_order ? j * width + i : k);
        if (!(value >= -TOLERANCE && value <= 1 + TOLERANCE)) {
            return complain(complaint, "pixel [%ld, %ld] is %g; densities lie from 0 to 1", (long)i,
                            (long)j, value);
        }
        values[k] = fmin(fmax(value, 0), 1);
    }
    *file = (DensityFile){values, {width, height}};
    return true;
}

static bool load_densities(const char *path, Pool *pool, DensityFile *found, Complaint *complaint) {
    MappedFile file;
    if (!mapped_file_open(path, &file, complaint)) {
        return false;
    }
    NumberArray array;
    const bool sound = is_npy(file.bytes, file.size)
                           ? npy_parse(file.bytes, file.size, &array, complaint) &&
                                 copy_densities(&array, pool, found, complaint)
                           : complain(complaint, "it is no .npy file; save it with numpy.save");
    mapped_file_close(&file);
    return sound;
}

// Its values are NULL if there is no file, or a faulty one.
static DensityFile file_of(Reader *reader, Form *form) {
    const char *path = reader_path(reader, form, "file");
    Pool *pool = &reader->scenario->pool;
    if (!path || pool->failed || !reader_list_file(reader, path)) {
        return (DensityFile){0};
    }
    const size_t number = reader->files.count - 1;
    DensityFile *found = &reader->contents.items[number].densities;
    Complaint complaint = {0};
    if (reader->cached) {
        *found = reader->cached[number].densities;
    } else if (!load_densities(path, pool, found, &complaint)) {
        form_refuse(form, "file", "%s", complaint.text);
    }
    return *found;
}

static void count_pixels(Form *form, const Shape *shape, const DensityFile *file, Design *design) {
    const double pixel = form_number(form, "pixel");
    double counts[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        counts[axis] =
            pixel > 0 ? fmax(round(shape->size[axis] / pixel), 1) : (double)file->count[axis];
    }
    if (pixel == 0 && !form_has(form, "file")) {
        form_refuse(form, "", "needs 'pixel', or a 'file' of densities");
    } else if (counts[AXIS_X] * counts[AXIS_Y] > LIMIT_DESIGN_PIXELS) {
        form_refuse(form, "pixel", "that makes %.4g pixels, more than the limit of %d",
                    counts[AXIS_X] * counts[AXIS_Y], LIMIT_DESIGN_PIXELS);
    } else if (file->values && (counts[AXIS_X] != (double)file->count[AXIS_X] ||
                                counts[AXIS_Y] != (double)file->count[AXIS_Y])) {
        form_refuse(form, "file",
                    "the array has the shape [%ld, %ld], but 'size' and 'pixel' make [x, y] = "
                    "[%.0f, %.0f]; make them agree, or remove 'pixel'",
                    (long)file->count[AXIS_X], (long)file->count[AXIS_Y], counts[AXIS_X],
                    counts[AXIS_Y]);
    }
    for (Axis axis = AXIS_X; axis < AXES_2D && form->sound; axis++) {
        design->count[axis] = (int64_t)counts[axis];
        design->pixel[axis] = shape->size[axis] / counts[axis];
    }
}

static void find_periods(const Domain *domain, Form *form, const Shape *shape, Design *design) {
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const bool periodic = domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC;
        design->wraps[axis] = periodic && shape->size[axis] > (1 - TOLERANCE) * domain->size[axis];
        if (periodic && shape->size[axis] > (1 + TOLERANCE) * domain->size[axis]) {
            form_refuse(form, "size", "it is longer along %c than the period, %s", "xyz"[axis],
                        value_phrase(domain->size[axis], DIMENSION_LENGTH).text);
        }
    }
}

static void check_feature(Form *form, const Design *design) {
    const double pixel = fmin(design->pixel[AXIS_X], design->pixel[AXIS_Y]);
    if (design->feature > 0 && design->feature <= (1 + TOLERANCE) * pixel) {
        form_refuse(form, "feature",
                    "the filter would not reach past one pixel of %s; raise it, "
                    "or use smaller pixels",
                    value_phrase(pixel, DIMENSION_LENGTH).text);
    } else if (design_filter_work(design) > LIMIT_FILTER_MILLIONS * 1e6) {
        form_refuse(form, "feature",
                    "the filter would take %.3g weights, more than the limit of %d million; use "
                    "larger pixels",
                    design_filter_work(design), LIMIT_FILTER_MILLIONS);
    }
}

static void fill_densities(Reader *reader, const DensityFile *file, Design *design) {
    Pool *pool = &reader->scenario->pool;
    const size_t count = design_pixels(design);
    double *densities = pool_allocate(pool, count, sizeof *densities);
    double *filtered = pool_allocate(pool, count, sizeof *filtered);
    for (size_t k = 0; densities && k < count; k++) {
        densities[k] = file->values ? file->values[k] : STARTING_DENSITY;
    }
    pool->failed = pool->failed || !design_filter(design, densities, filtered);
    design->densities = densities;
    design->filtered = filtered;
}

// For pictures only.
static Bitmap draw_pattern(const Shape *shape, Pool *pool) {
    const Design *design = &shape->design;
    const int64_t longest = index_max(design->count[AXIS_X], design->count[AXIS_Y]);
    const int64_t points = divide_up(DRAWN_POINTS, longest);
    const int64_t width = points * design->count[AXIS_X], height = points * design->count[AXIS_Y];
    uint8_t *fill = pool_allocate(pool, (size_t)(width * height), 1);
    const double x = shape->size[AXIS_X] / (double)width, y = shape->size[AXIS_Y] / (double)height;
#pragma omp parallel for
    for (int64_t k = 0; k < (fill ? width * height : 0); k++) {
        const int64_t column = k % width, row = k / width;
        const DesignCell cell = {
            {x * (double)(2 * column + 1 - width) / 2, y * (double)(height - 2 * row - 1) / 2},
            {x, y},
            false};
        fill[k] = (uint8_t)lround(UINT8_MAX * design_sample(design, &cell).fill);
    }
    return (Bitmap){fill, width, height, 0};
}

static void add_pattern(Reader *reader, Form *form, Design design, const DensityFile *file,
                        const size_t materials[2]) {
    Scenario *scenario = reader->scenario;
    Shape *base = &scenario->shapes[scenario->shape_count - 1], *pattern = base + 1;
    base->material = materials[0];
    base->design.role = DESIGN_BASE;
    fill_densities(reader, file, &design);
    if (scenario->pool.failed) {
        return;
    }
    *pattern = *base;
    pattern->material = materials[1];
    pattern->design = design;
    pattern->bitmap = draw_pattern(pattern, &scenario->pool);
    scenario->shape_count++;
    form_means(form, "file pixel",
               hash_bytes(HASH_OF((double)design.count[AXIS_X]), design.densities,
                          design_pixels(&design) * sizeof(double)));
    form_means(form, "sharpness", HASH_OF(design.sharpness));
}

void read_design(Reader *reader, Form *form) {
    const Scenario *scenario = reader->scenario;
    const Shape *shape = &scenario->shapes[scenario->shape_count - 1];
    const DensityFile file = file_of(reader, form);
    Design design = {DESIGN_PATTERN, .feature = form_number(form, "feature")};
    design.sharpness = form_has(form, "sharpness") ? form_number(form, "sharpness")
                       : design.feature > 0        ? FILTERED_SHARPNESS
                                                   : 0;
    MaterialIndices listed = {0};
    if (form->sound) {
        reader_use_listed_materials(reader, form, &listed);
    }
    if (form->sound && (listed.count != 2 || listed.items[0] == listed.items[1])) {
        form_refuse(form, "materials",
                    "give two different ones, for the densities 0 and 1, as in 'silica, silicon'");
    }
    if (form->sound) {
        count_pixels(form, shape, &file, &design);
        find_periods(&scenario->domain, form, shape, &design);
    }
    if (form->sound) {
        check_feature(form, &design);
    }
    if (form->sound && listed.count == 2 && reader_reserve_shapes(reader, 1)) {
        add_pattern(reader, form, design, &file, listed.items);
    }
    LIST_FREE(&listed);
}
