#include "analysis/mode_profiles.h"

#include "analysis/map_values.h"
#include "analysis/measure.h"
#include "core/constants.h"
#include "core/linear.h"
#include "grid/site.h"
#include "media/media_response.h"

// Tikhonov's regularisation, for modes that the sums cannot tell apart. A response is at most 1.
static const double RIDGE = 1e-4;
// The relative step of the frequency in d(ωε)/dω.
static const double FREQUENCY_STEP = 1e-4;

typedef struct {
    Spectra spectra; // its bins are the result's rows
    const Resonance *modes;
    size_t mode_count, sum_count;
    Matrix response; // G: a row for each sum, and a column for each mode
    Matrix inverse;  // the other way round, in its first rows
    // Sums of squares over the sites: of each mode's field, and of what is left of each sum.
    double *norms, *leftovers;
    double complex *site_sums, *site_fields; // working memory
} ModeFit;

static double squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static double complex *element(Matrix matrix, size_t row, size_t column) {
    return &matrix.values[column * matrix.rows + row];
}

static Matrix zero_matrix(size_t rows, size_t columns, Pool *pool) {
    return (Matrix){pool_allocate(pool, rows * columns, sizeof(double complex)), rows, columns};
}

// What the run's samples so far make of one mode, over the most that they could.
static void fill_response(const Record *record, const ModeFit *fit, size_t m) {
    const MonitorInfo *info = fit->spectra.info;
    const int64_t stride = record->model->dft_stride;
    const double dt = record->model->grid.dt;
    const Resonance mode = fit->modes[m];
    double most = 0;
    for (int64_t step = round_up(info->window.first + 1, stride);
         step <= index_min(record->step, info->window.last); step += stride) {
        const double age = (double)(step - info->window.first) * dt;
        const double size = dft_weight(info->window, step) * exp(-2 * PI * mode.width * age);
        most += size;
        for (size_t k = 0; k < fit->sum_count; k++) {
            const double offset = info->frequencies.values[k] - mode.frequency;
            *element(fit->response, k, m) += size * cexp(2 * PI * I * offset * (double)step * dt);
        }
    }
    for (size_t k = 0; k < fit->sum_count && isnormal(most); k++) {
        *element(fit->response, k, m) /= most;
    }
}

// False if memory ran out.
static bool open_fit(const Record *record, ModeFit *fit, Pool *pool) {
    const size_t modes = fit->mode_count, sums = fit->sum_count;
    const Matrix damped = zero_matrix(sums + modes, modes, pool);
    fit->response = zero_matrix(sums, modes, pool);
    fit->inverse = zero_matrix(sums + modes, sums, pool);
    fit->norms = pool_allocate(pool, modes, sizeof(double));
    fit->leftovers = pool_allocate(pool, sums, sizeof(double));
    fit->site_sums = pool_allocate(pool, sums, sizeof(double complex));
    fit->site_fields = pool_allocate(pool, modes, sizeof(double complex));
    FrequencyBin *bins = pool_allocate(pool, modes, sizeof *bins);
    if (pool->failed) {
        return false;
    }
    for (size_t m = 0; m < modes; m++) {
        fill_response(record, fit, m);
        for (size_t k = 0; k < sums; k++) {
            *element(damped, k, m) = *element(fit->response, k, m);
            *element(fit->inverse, k, k) = 1;
        }
        *element(damped, sums + m, m) = RIDGE;
        // The fields of PHASE_H are half a step older than the time in the DFT's phases.
        const double complex frequency = fit->modes[m].frequency - I * fit->modes[m].width;
        const double complex lag = cexp(-I * PI * frequency * record->model->grid.dt);
        bins[m] =
            (FrequencyBin){fit->modes[m].frequency, .factor = {[PHASE_E] = 1, [PHASE_H] = lag}};
    }
    fit->spectra.bins = bins;
    return linear_least_squares(damped, fit->inverse);
}

static void fit_site(const ModeFit *fit, bool counts) {
    for (size_t m = 0; m < fit->mode_count; m++) {
        double complex field = 0;
        for (size_t k = 0; k < fit->sum_count; k++) {
            field += *element(fit->inverse, m, k) * fit->site_sums[k];
        }
        fit->site_fields[m] = field;
        fit->norms[m] += counts ? squared(field) : 0;
    }
    for (size_t k = 0; k < fit->sum_count && counts; k++) {
        double complex left = fit->site_sums[k];
        for (size_t m = 0; m < fit->mode_count; m++) {
            left -= *element(fit->response, k, m) * fit->site_fields[m];
        }
        fit->leftovers[k] += squared(left);
    }
}

// Writes the rows' fields as [row][site]. The errors are judged by the electric slots.
static void fit_region(const ModeFit *fit, const DftRegion *region, Phasor *fields) {
    const Spectra *spectra = &fit->spectra;
    const size_t sites = dft_site_count(&spectra->model->whole, region);
    const bool counts = slot_is_electric(&spectra->model->grid, region->slot);
    for (DiskSlab slab = {0};
         disk_pool_next_slab(spectra->disk, sites, fit->sum_count * sizeof(Phasor), &slab);) {
        for (size_t site = slab.first; site < slab.end; site++) {
            for (size_t k = 0; k < fit->sum_count; k++) {
                const Phasor sum = spectra->sums[region->first_sum + k * sites + site];
                fit->site_sums[k] = sum.re + I * sum.im;
            }
            fit_site(fit, counts);
            for (size_t row = 0; row < spectra->count; row++) {
                fields[row * sites + site] =
                    (Phasor){creal(fit->site_fields[row]), cimag(fit->site_fields[row])};
            }
        }
    }
}

// The leftovers count as errors of the sums, and the regularisation lets other modes in.
static double profile_error(const ModeFit *fit, size_t m) {
    double sum = 0;
    for (size_t k = 0; k < fit->sum_count; k++) {
        sum += squared(*element(fit->inverse, m, k)) * fit->leftovers[k];
    }
    for (size_t other = 0; other < fit->mode_count; other++) {
        double complex share = other == m ? -1 : 0;
        for (size_t k = 0; k < fit->sum_count; k++) {
            share += *element(fit->inverse, m, k) * *element(fit->response, k, other);
        }
        sum += squared(share) * fit->norms[other];
    }
    return sum < fit->norms[m] ? sqrt(sum / fit->norms[m]) : 1;
}

// Re d(ωε)/dω, which weighs the electric energy (Landau and Lifshitz, Electrodynamics of Continuous
// Media, section 80). It fails within an absorption line, where a negative value counts as 0.
static double energy_epsilon(const Media *media, Site site, double hertz) {
    double value = creal(media_response(media, site, hertz));
    if (isfinite(value) && media_coefficients(media, site).poles) {
        value += creal(media_response(media, site, hertz * (1 + FREQUENCY_STEP)) -
                       media_response(media, site, hertz * (1 - FREQUENCY_STEP))) /
                 (2 * FREQUENCY_STEP);
    }
    return isfinite(value) ? fmax(value, 0) : 0;
}

// Adds an electric slot's share to the energy densities, [row][point]. They are found at the sites,
// since E jumps at a face. False if memory ran out.
static bool add_densities(const Spectra *spectra, const DftRegion *region, const Phasor *fields,
                          size_t points, double *densities) {
    const size_t sites = dft_site_count(&spectra->model->whole, region);
    double *own = calloc(sites, sizeof *own);
    bool added = own != NULL;
    for (size_t row = 0; row < spectra->count && added; row++) {
        for (size_t n = 0; n < sites; n++) {
            const Phasor field = fields[row * sites + n];
            const Site site = site_in_box(&region->box, region->slot, (int64_t)n);
            own[n] = (field.re * field.re + field.im * field.im) *
                     energy_epsilon(&spectra->model->media, site, spectra->bins[row].hertz);
        }
        added = map_values_add_density(spectra, region->slot, own, densities + row * points);
    }
    free(own);
    return added;
}

// The integral of the density by the trapezoidal rule, over its largest value.
static double mode_volume(const FieldMap *map, const double *density) {
    double sum = 0, peak = 0;
    for (size_t point = 0; point < field_map_points(map); point++) {
        double volume = 1;
        size_t rest = point;
        for (Axis axis = AXIS_X; axis < AXES_3D && map->positions[axis].count > 0; axis++) {
            const Numbers along = map->positions[axis];
            const size_t n = rest % along.count;
            volume *= (along.values[n + (n + 1 < along.count)] - along.values[n - (n > 0)]) / 2;
            rest /= along.count;
        }
        sum += volume * density[point];
        peak = fmax(peak, density[point]);
    }
    return peak > 0 ? sum / peak : 0;
}

// Makes the largest |E| 1 V/m, and the largest value in the slots of PHASE_E real and positive.
static void normalise_row(const Model *model, const Result *result, size_t row) {
    const size_t points = field_map_points(result->maps);
    double peak = 0;
    double complex leading = 0;
    for (size_t n = row * points; n < (row + 1) * points; n++) {
        double sum = 0;
        for (size_t c = 0; c < result->map_count; c++) {
            const Slot slot = field_map_slot(model, c);
            const double complex value = result->maps[c].values[n];
            sum += slot_is_electric(&model->grid, slot) ? squared(value) : 0;
            leading =
                slot_phase(slot) == PHASE_E && squared(value) > squared(leading) ? value : leading;
        }
        peak = fmax(peak, sum);
    }
    const double complex factor = peak > 0 ? cexp(-I * carg(leading)) / sqrt(peak) : 0;
    for (size_t c = 0; c < result->map_count; c++) {
        for (size_t n = row * points; n < (row + 1) * points; n++) {
            result->maps[c].values[n] *= factor;
        }
        disk_pool_passed(result->disk, points * sizeof(double complex));
    }
}

// False if memory ran out.
static bool fill_maps(const ModeFit *fit, const Result *result, double *densities) {
    const Spectra *spectra = &fit->spectra;
    const Model *model = spectra->model;
    bool filled = true;
    for (size_t c = 0; c < result->map_count && filled; c++) {
        const Slot slot = field_map_slot(model, c);
        const DftRegion *region = &model->whole.dft_regions[spectra->info->first_region + slot];
        Phasor *fields =
            calloc(spectra->count * dft_site_count(&model->whole, region), sizeof *fields);
        if (fields) {
            fit_region(fit, region, fields);
        }
        filled =
            fields &&
            map_values_fill(spectra, slot, fields, result->maps[c].values, result->disk) &&
            (!slot_is_electric(&model->grid, slot) ||
             add_densities(spectra, region, fields, field_map_points(result->maps), densities));
        free(fields);
    }
    return filled;
}

Status mode_profiles_measure(const Record *record, size_t monitor, const Resonances *modes,
                             Pool *pool, Result *result, Report *report) {
    const Model *model = record->model;
    ModeFit fit = {.spectra = {.model = model,
                               .info = &model->monitors.items[monitor],
                               .sums = record->sums,
                               .disk = record->disk,
                               .count = result->row_count},
                   .modes = modes->found.items,
                   .mode_count = modes->found.count,
                   .sum_count = model->monitors.items[monitor].frequencies.count};
    TRY(field_maps_create(&fit.spectra, pool, result, report));
    const size_t points = field_map_points(result->maps);
    Pool scratch = {0};
    double *densities = pool_allocate(&scratch, result->row_count * points, sizeof *densities);
    const bool done = open_fit(record, &fit, &scratch) && fill_maps(&fit, result, densities);
    for (size_t row = 0; row < result->row_count && done; row++) {
        normalise_row(model, result, row);
        result_column(result, "volume")->values[row] =
            mode_volume(result->maps, densities + row * points);
        result_column(result, "profile_error")->values[row] = profile_error(&fit, row);
    }
    pool_free(&scratch);
    return done ? STATUS_OK : report_out_of_memory(report);
}
