// The far-field monitor: a cross-section under a plane wave, and else the directivity.
#include "analysis/measure.h"
#include "analysis/radiation.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "core/format.h"
#include "model/launch.h"

// A plane has those before ACROSS.
enum { ANGLE, VALUE, VALUE_DB, ACROSS, WITHIN, COLUMN_COUNT };

typedef struct {
    const char *label, *words, *unit;
} Quantity;

static bool lit_by_plane_wave(const Model *model) {
    return model->scenario->sources[0].kind == SOURCE_PLANE;
}

static Quantity quantity_of(const Model *model) {
    if (!lit_by_plane_wave(model)) {
        return (Quantity){"Directivity", "directivity", ""};
    }
    return lattice_is_volume(&model->grid.lattice)
               ? (Quantity){"Radar cross-section", "radar cross-section", "m²"}
               : (Quantity){"Bistatic width", "bistatic width", "m"};
}

// What |I|² is divided by. A cross-section is 2πρ, or 4π r², times |u|² / |u_incident|².
static double pattern_unit(const Radiation *radiation, double hertz) {
    const Model *model = radiation->spectra->model;
    if (!lit_by_plane_wave(model)) {
        return radiation_mean(radiation);
    }
    const double incident = cabs(plane_wave_scalar(model, &model->launches[0].plane, hertz));
    const double spread = lattice_is_volume(&model->grid.lattice) ? PI : sqrt(radiation->square);
    return 4 * spread / link_section(&model->grid) * incident * incident;
}

static const char *peak_text(const Result *result, const Column *own, Quantity quantity,
                             Pool *pool) {
    const double *values = own[VALUE].values;
    size_t peak = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        peak = values[row] > values[peak] * (1 + 1e-6) ? row : peak;
    }
    return table_text(pool, "largest %s %s (%.2f dB) towards %.4g°, at %s", quantity.words,
                      table_value(values[peak], quantity.unit, 4, pool), own[VALUE_DB].values[peak],
                      own[ANGLE].values[peak],
                      format_quantity(result->columns[0].values[peak], "Hz", 4).text);
}

Status farfield_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Quantity quantity = quantity_of(spectra->model);
    const bool volume = lattice_is_volume(&spectra->model->grid.lattice);
    const Column columns[COLUMN_COUNT] = {
        [ANGLE] = {.name = "angle_deg", .label = "Angle", .unit = "°"},
        [VALUE] = value_column("value", quantity.label, quantity.unit),
        [VALUE_DB] = value_column("value_db", quantity.label, "dB"),
        [ACROSS] = value_column("value_across", "E across the cut", quantity.unit),
        [WITHIN] = value_column("value_within", "E within the cut", quantity.unit)};
    const size_t angles = (size_t)spectra->monitor->angles;
    const Column *own = table_create_spectral(result, spectra, columns,
                                              volume ? COLUMN_COUNT : ACROSS, angles, pool);
    Radiation radiation = radiation_create(spectra, pool);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < spectra->count; k++) {
        const double unit =
            radiation_load(&radiation, k) ? pattern_unit(&radiation, spectra->bins[k].hertz) : 0;
        for (size_t a = 0, row = k * angles; a < angles; a++, row++) {
            Pattern pattern = {0};
            if (isnormal(unit)) {
                pattern = radiation_towards(&radiation, 2 * PI * ((double)a / (double)angles));
                pattern = (Pattern){pattern.across / unit, pattern.within / unit};
            }
            own[ANGLE].values[row] = 360 * (double)a / (double)angles;
            own[VALUE].values[row] = pattern.across + pattern.within;
            own[VALUE_DB].values[row] = decibels(own[VALUE].values[row]);
            if (volume) {
                own[ACROSS].values[row] = pattern.across;
                own[WITHIN].values[row] = pattern.within;
            }
        }
    }
    result->summary = peak_text(result, own, quantity, pool);
    return STATUS_OK;
}
