// Results that are the Poynting flux through faces, alone or as shares of a plane wave's.
#include "analysis/bare_stack.h"
#include "analysis/measure.h"
#include "analysis/orders.h"
#include "analysis/table.h"

// A box's net power counts as zero below this share of the power that crosses its sides.
static const double NOISE_SHARE = 1e-4;

// Fewer sites average out less of the fields' rounding errors. Those may pass 1% of an extinction
// that is below this share of a side of the box.
static const double FAINT_EXTINCTION = sizeof(Real) == sizeof(float) ? 2e-5 : 2e-7;

// The sum of the magnitudes of spectra_power's terms.
static double gross_power(const Spectra *spectra, size_t bin) {
    double sum = 0;
    for (size_t f = 0; f < spectra->info->faces.count; f++) {
        const double weight = spectra->info->faces.items[f].weight;
        for (int64_t cell = 0; cell < spectra->samples[f].count; cell++) {
            const FaceField field = spectra_on_face(spectra, f, cell, bin);
            sum += fabs(weight * field.area * creal(field.e * conj(field.h)));
        }
    }
    return sum * grid_reference_area(&spectra->model->grid) / 2;
}

static void note_empty_box(const Spectra *spectra, const double *power, Report *report) {
    const Section *section = &spectra->monitor->section;
    bool is_empty = false;
    for (size_t k = 0; k < spectra->count && !section_has(section, "from"); k++) {
        if (spectra->bins[k].trust != TRUST_RELIABLE) {
            continue;
        }
        is_empty = fabs(power[k]) < NOISE_SHARE * gross_power(spectra, k);
        if (!is_empty) {
            return;
        }
    }
    if (is_empty) {
        report_note(report,
                    "monitor '%s' gives only the run's rounding and truncation errors: as much "
                    "power leaves its box as enters it; put it around a source or something that "
                    "absorbs, or give 'from' and 'to' for the power through one side",
                    section->name);
    }
}

Status flux_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column column =
        value_column("power", "Power", grid_is_3d(&spectra->model->grid) ? "W" : "W/m");
    const Column *power = table_create_spectral(result, spectra, &column, 1, 1, pool);
    if (power == NULL) {
        return report_out_of_memory(report);
    }
#pragma omp parallel for if (spectra->is_large)
    for (size_t k = 0; k < spectra->count; k++) {
        power->values[k] = spectra_power(spectra, 0, spectra->info->faces.count, k);
    }
    note_empty_box(spectra, power->values, report);
    return STATUS_OK;
}

// The power through the scattered-field faces, and through the total-field ones, over the incident
// intensity, in m or m². Both are 0 at a frequency that the source does not reach.
// `bare` is the part of the second power that is left out.
typedef struct {
    double scattered, total;
} CrossSections;

static CrossSections sections_at(const Spectra *spectra, size_t bin, double bare) {
    const Model *model = spectra->model;
    const MonitorInfo *info = spectra->info;
    const double intensity =
        plane_wave_intensity(&model->sources.items[0].plane, spectra->bins[bin].hertz);
    if (!isnormal(intensity)) {
        return (CrossSections){0, 0};
    }
    const double total = spectra_power(spectra, info->first_total_face, info->faces.count, bin);
    return (CrossSections){spectra_power(spectra, 0, info->first_total_face, bin) / intensity,
                           (total - bare) / intensity};
}

// Those of the order 0. The stored sweeps of release 1 have no room for them.
static Status add_phases(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column columns[] = {phase_column("r_phase_deg", "Phase of r"),
                              phase_column("t_phase_deg", "Phase of t")};
    if (spectra->model->scenario->run.release == 1) {
        return STATUS_OK;
    }
    const Column *own = table_append(result, columns, ORDER_SIDES, pool);
    bool measured = own != NULL;
#pragma omp parallel for if (spectra->is_large) reduction(&& : measured)
    for (size_t n = 0; n < (own ? spectra->count * ORDER_SIDES : 0); n++) {
        Order order;
        measured = orders_measure(spectra, (OrderSide)(n % ORDER_SIDES), n / ORDER_SIDES,
                                  &(OrderRange){.end = {1, 1}}, &order) &&
                   measured;
        own[n % ORDER_SIDES].values[n / ORDER_SIDES] = order.phase;
    }
    return measured ? STATUS_OK : report_out_of_memory(report);
}

Status transmission_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column columns[] = {value_column("r", "Reflectance", ""),
                              value_column("t", "Transmittance", ""),
                              value_column("a", "Absorptance", "")};
    const Column *own = table_create_spectral(result, spectra, columns, COUNT_OF(columns), 1, pool);
    if (own == NULL) {
        return report_out_of_memory(report);
    }
    const Grid *grid = &spectra->model->grid;
    const double period = face_area(grid, &spectra->info->faces.items[0]);
#pragma omp parallel for if (spectra->is_large)
    for (size_t k = 0; k < spectra->count; k++) {
        const CrossSections sections = sections_at(spectra, k, 0);
        own[0].values[k] = sections.scattered / period;
        own[1].values[k] = sections.total / period;
        own[2].values[k] = 1 - own[0].values[k] - own[1].values[k];
    }
    return add_phases(spectra, pool, result, report);
}

static void warn_of_faint_extinction(const Spectra *spectra, const double *extinction,
                                     Report *report) {
    const double side = face_area(&spectra->model->grid, &spectra->info->faces.items[0]);
    size_t faint = 0;
    for (size_t k = 0; k < spectra->count && spectra->info->is_thinned; k++) {
        faint +=
            spectra->bins[k].trust == TRUST_RELIABLE && extinction[k] < FAINT_EXTINCTION * side;
    }
    if (faint > 0) {
        const Section *section = &spectra->monitor->section;
        report_warning(report, section_origin(section, "sampling"),
                       "monitor '%s': at %zu of %zu frequencies the object takes so little of the "
                       "wave that rounding errors may pass 1%% of its absorption and extinction; "
                       "set 'sampling = full', or give the source a smaller 'size'",
                       section->name, faint, spectra->count);
    }
}

Status scattering_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const char *unit = grid_is_3d(&spectra->model->grid) ? "m²" : "m";
    const Column columns[] = {value_column("scattering", "Scattering", unit),
                              value_column("absorption", "Absorption", unit),
                              value_column("extinction", "Extinction", unit)};
    const Column *own = table_create_spectral(result, spectra, columns, COUNT_OF(columns), 1, pool);
    double *bare = pool_allocate(pool, spectra->count, sizeof *bare);
    if (own == NULL || bare == NULL ||
        (spectra->model->sources.items[0].plane.on_stack && !bare_stack_power(spectra, bare))) {
        return report_out_of_memory(report);
    }
#pragma omp parallel for if (spectra->is_large)
    for (size_t k = 0; k < spectra->count; k++) {
        const CrossSections sections = sections_at(spectra, k, bare[k]);
        own[0].values[k] = sections.scattered;
        own[1].values[k] = 0 - sections.total;
        own[2].values[k] = sections.scattered - sections.total;
    }
    spectra_warn_of_leak(spectra, own[0].values, 1, report);
    warn_of_faint_extinction(spectra, own[2].values, report);
    return STATUS_OK;
}
