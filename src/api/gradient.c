// Designs, and the gradient of an objective by their densities.
#include <omp.h>
#include <strings.h>

#include "analysis/measure.h"
#include "api/array.h"
#include "api/handle.h"
#include "core/host.h"

int fdtd_prepare_gradient(Fdtd *fdtd, const char *monitors) {
    char *copy = monitors ? strdup(monitors) : NULL;
    if (monitors && !copy) {
        return report_out_of_memory(fdtd->report);
    }
    handle_end_run(fdtd);
    free(fdtd->gradient_monitors);
    fdtd->gradient_monitors = copy;
    return STATUS_OK;
}

// `number` counts among the designs.
static Status find_design(Fdtd *fdtd, const char *name, const Shape **pattern, size_t *number) {
    const Scenario *scenario = fdtd->scenario;
    *number = 0;
    for (size_t k = 0; scenario && k < scenario->shape_count; k++) {
        *pattern = &scenario->shapes[k];
        if ((*pattern)->design.role == DESIGN_PATTERN) {
            if (strcasecmp(name, (*pattern)->section.name) == 0) {
                return STATUS_OK;
            }
            ++*number;
        }
    }
    report_error(fdtd->report, (Origin){0}, "no loaded scenario has a design '%s'", name);
    return STATUS_BAD_INPUT;
}

// [x][y], over the middles of equal pixels. NULL if memory ran out.
static FdtdArray *array_over(const Shape *pattern, const int64_t count[AXES_2D]) {
    Pool scratch = {0};
    Numbers coordinates[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        double *places = pool_allocate(&scratch, (size_t)count[axis], sizeof *places);
        for (int64_t k = 0; places && k < count[axis]; k++) {
            places[k] = pattern->center[axis] +
                        pattern->size[axis] * (((double)k + 0.5) / (double)count[axis] - 0.5);
        }
        coordinates[axis] = (Numbers){places, (size_t)count[axis]};
    }
    FdtdArray *array = scratch.failed ? NULL : array_create(coordinates, AXES_2D, false);
    if (array) {
        memcpy(array->dimensions, AXIS_DIMENSIONS, AXES_2D * sizeof *AXIS_DIMENSIONS);
    }
    pool_free(&scratch);
    return array;
}

static FdtdArray *array_of_bitmap(const Shape *pattern) {
    const Bitmap *bitmap = &pattern->bitmap;
    FdtdArray *array = array_over(pattern, (const int64_t[]){bitmap->width, bitmap->height});
    for (int64_t k = 0; array && k < bitmap->width * bitmap->height; k++) {
        const int64_t column = k / bitmap->height, row = bitmap->height - 1 - k % bitmap->height;
        array->values[k] = bitmap->fill[row * bitmap->width + column] / (double)UINT8_MAX;
    }
    return array;
}

static Status read_design(Fdtd *fdtd, const char *name, const char *stage, FdtdArray **array) {
    const Shape *pattern;
    size_t number;
    TRY(find_design(fdtd, name, &pattern, &number));
    const Design *design = &pattern->design;
    const bool is_filtered = strcasecmp(stage, "filtered") == 0;
    if (strcasecmp(stage, "pattern") == 0) {
        *array = array_of_bitmap(pattern);
    } else if (!is_filtered && strcasecmp(stage, "densities") != 0) {
        return report_error(fdtd->report, (Origin){0},
                            "a design has no '%s'; read densities, filtered or pattern", stage);
    } else if ((*array = array_over(pattern, design->count))) {
        memcpy((*array)->values, is_filtered ? design->filtered : design->densities,
               design_pixels(design) * sizeof(double));
    }
    return *array ? STATUS_OK : report_out_of_memory(fdtd->report);
}

int fdtd_read_design(Fdtd *fdtd, const char *design, const char *stage, FdtdArray **array) {
    *array = NULL;
    locale_t callers = locale_enter();
    return locale_leave(callers, read_design(fdtd, design, stage, array));
}

int fdtd_design_lengths(Fdtd *fdtd, const char *design, double center[3], double size[3],
                        double *feature) {
    const Shape *pattern;
    size_t number;
    TRY(find_design(fdtd, design, &pattern, &number));
    memcpy(center, pattern->center, sizeof pattern->center);
    memcpy(size, pattern->size, sizeof pattern->size);
    *feature = pattern->design.feature;
    return STATUS_OK;
}

static Status require_forward_run(Fdtd *fdtd) {
    TRY(handle_require_run(fdtd));
    if (!fdtd->gradient_monitors) {
        return report_error(fdtd->report, (Origin){0},
                            "the run keeps no fields for a gradient; call fdtd_prepare_gradient "
                            "before fdtd_start");
    }
    TRY(handle_collect_results(fdtd));
    return fdtd->results.finished
               ? STATUS_OK
               : report_error(fdtd->report, (Origin){0},
                              "a gradient needs the whole forward run; call fdtd_finish first");
}

// The result's own text for a column or a map, and the number of its values. NULL if it has none.
static const char *find_values(const Result *result, const char *name, size_t *count) {
    *count = result->row_count;
    for (size_t k = 0; k < result->column_count; k++) {
        if (strcasecmp(name, result->columns[k].name) == 0) {
            return result->columns[k].name;
        }
    }
    for (size_t k = 0; k < result->map_count; k++) {
        if (strcasecmp(name, result->maps[k].name) == 0) {
            *count *= field_map_points(&result->maps[k]);
            return result->maps[k].name;
        }
    }
    return NULL;
}

static Status keep_sensitivity(Fdtd *fdtd, Sensitivity sensitivity, Numbers real,
                               const double *imaginary) {
    Gradient *gradient = &fdtd->gradient;
    if (gradient->is_started) {
        return report_error(fdtd->report, (Origin){0},
                            "the adjoint run has begun; call fdtd_clear_sensitivities first");
    }
    double complex *by = pool_allocate(&gradient->pool, real.count, sizeof *by);
    for (size_t k = 0; by && k < real.count; k++) {
        by[k] = real.values[k] - I * (imaginary ? imaginary[k] : 0);
        if (!isfinite(cabs(by[k]))) {
            return report_error(fdtd->report, (Origin){0},
                                "the derivative by value %zu of '%s' in result '%s' is not finite",
                                k, sensitivity.name, sensitivity.result->stem);
        }
    }
    sensitivity.by = by;
    return by && LIST_PUSH(&gradient->sensitivities, sensitivity)
               ? STATUS_OK
               : report_out_of_memory(fdtd->report);
}

static Status set_sensitivity(Fdtd *fdtd, const char *name, const char *column, Numbers real,
                              const double *imaginary) {
    const Result *result = NULL;
    TRY(require_forward_run(fdtd));
    TRY(handle_find_result(fdtd, name, &result));
    size_t count;
    const Sensitivity sensitivity = {result, .name = find_values(result, column, &count)};
    if (!sensitivity.name) {
        return report_error(fdtd->report, (Origin){0}, "result '%s' has no column '%s'",
                            result->stem, column);
    }
    if (real.count != count) {
        return report_error(fdtd->report, (Origin){0},
                            "'%s' of result '%s' has %zu values, but %zu derivatives are given",
                            column, result->stem, count, real.count);
    }
    TRY(sensitivity_check(simulation_model(fdtd->simulation), result, sensitivity.name,
                          fdtd->report));
    return keep_sensitivity(fdtd, sensitivity, real, imaginary);
}

int fdtd_set_sensitivity(Fdtd *fdtd, const char *result, const char *column, size_t count,
                         const double *real, const double *imaginary) {
    locale_t callers = locale_enter();
    return locale_leave(callers,
                        set_sensitivity(fdtd, result, column, (Numbers){real, count}, imaginary));
}

int fdtd_clear_sensitivities(Fdtd *fdtd) {
    gradient_free(&fdtd->gradient);
    return STATUS_OK;
}

static Status start_adjoint(Fdtd *fdtd) {
    TRY(require_forward_run(fdtd));
    if (fdtd->gradient.is_started) {
        return STATUS_OK;
    }
    const int callers_threads = host_limit_threads(fdtd->options.simulation.backend.threads);
    const Status status = gradient_start(&fdtd->gradient, fdtd->simulation, &fdtd->results,
                                         &fdtd->options.simulation, fdtd->report);
    omp_set_num_threads(callers_threads);
    return status;
}

static bool adjoint_has_stopped(const Gradient *gradient) {
    return !gradient->adjoint || simulation_status(gradient->adjoint).stopped_by != STOP_NOT_YET;
}

static Status advance_adjoint(Fdtd *fdtd, int64_t steps, double *progress) {
    const Gradient *gradient = &fdtd->gradient;
    TRY(start_adjoint(fdtd));
    if (!adjoint_has_stopped(gradient)) {
        TRY(simulation_advance(gradient->adjoint, index_max(steps, 0), fdtd->report));
    }
    *progress = adjoint_has_stopped(gradient)
                    ? 1
                    : fmin(simulation_status(gradient->adjoint).progress, nextafter(1, 0));
    return STATUS_OK;
}

int fdtd_advance_adjoint(Fdtd *fdtd, int64_t steps, double *progress) {
    locale_t callers = locale_enter();
    return locale_leave(callers, advance_adjoint(fdtd, steps, progress));
}

static Status read_gradient(Fdtd *fdtd, const char *name, const double *by_filtered,
                            FdtdArray **array) {
    const Shape *pattern;
    size_t number;
    TRY(find_design(fdtd, name, &pattern, &number));
    TRY(advance_adjoint(fdtd, INT64_MAX, &(double){0}));
    const size_t count = design_pixels(&pattern->design);
    double *sums = calloc(count, sizeof *sums);
    FdtdArray *found = array_over(pattern, pattern->design.count);
    if (sums && by_filtered) {
        memcpy(sums, by_filtered, count * sizeof *sums);
    }
    const Status status =
        sums && found ? gradient_read(&fdtd->gradient, number, sums, found->values, fdtd->report)
                      : report_out_of_memory(fdtd->report);
    free(sums);
    if (status == STATUS_OK) {
        *array = found;
    } else {
        fdtd_array_free(found);
    }
    return status;
}

int fdtd_read_gradient(Fdtd *fdtd, const char *design, const double *by_filtered,
                       FdtdArray **array) {
    *array = NULL;
    locale_t callers = locale_enter();
    return locale_leave(callers, read_gradient(fdtd, design, by_filtered, array));
}
