// Results that are powers through faces, alone or as shares of a plane wave's.
#include "analysis/measure.h"
#include "analysis/table.h"
#include "model/launch.h"

Status flux_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column column = value_column("power", "Power", "W/m");
    const Column *power = table_create_spectral(result, spectra, &column, 1, 1, pool);
    if (power == NULL) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < spectra->count; k++) {
        power->values[k] = spectra_power(spectra, 0, spectra->sampler->faces.count, k);
    }
    return STATUS_OK;
}

// In W/m², as faces would measure it where the wave enters its box.
static double incident_intensity(const Model *model, double frequency) {
    const Grid *grid = &model->grid;
    const PlaneWave *wave = &model->launches[0].plane;
    double site[PLANE_AXES];
    site_position(grid, wave->host.scalar, site);
    const double complex z =
        plane_wave_field(model, wave, slot_component(SLOT_Z, grid->polarization), site, frequency);
    double intensity = 0;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        double face[PLANE_AXES] = {site[AXIS_X], site[AXIS_Y]};
        face[axis] += grid->cell / 2;
        const Component along = slot_component(link_slot(axis), grid->polarization);
        const double complex product =
            z * conj(plane_wave_field(model, wave, along, face, frequency));
        intensity = hypot(intensity, creal(product) / 2);
    }
    return intensity;
}

// The power through the scattered-field faces, and through the total-field ones, over the incident
// intensity, in metres. Both are 0 at a frequency that the source does not reach.
typedef struct {
    double scattered, total;
} Widths;

static Widths widths_at(const Spectra *spectra, size_t bin) {
    const Sampler *sampler = spectra->sampler;
    const double intensity = incident_intensity(spectra->model, spectra->bins[bin].hertz);
    if (!isnormal(intensity)) {
        return (Widths){0, 0};
    }
    return (Widths){spectra_power(spectra, 0, sampler->first_total_face, bin) / intensity,
                    spectra_power(spectra, sampler->first_total_face, sampler->faces.count, bin) /
                        intensity};
}

Status transmission_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column columns[] = {value_column("r", "Reflectance", ""),
                              value_column("t", "Transmittance", ""),
                              value_column("a", "Absorptance", "")};
    const Column *own = table_create_spectral(result, spectra, columns, COUNT_OF(columns), 1, pool);
    if (own == NULL) {
        return report_out_of_memory(report);
    }
    const Face *entry = &spectra->sampler->faces.items[0];
    const double period = (entry->to - entry->from) * spectra->model->grid.cell;
    for (size_t k = 0; k < spectra->count; k++) {
        const Widths widths = widths_at(spectra, k);
        own[0].values[k] = widths.scattered / period;
        own[1].values[k] = widths.total / period;
        own[2].values[k] = 1 - own[0].values[k] - own[1].values[k];
    }
    return STATUS_OK;
}

Status scattering_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column columns[] = {value_column("scattering", "Scattering", "m"),
                              value_column("absorption", "Absorption", "m"),
                              value_column("extinction", "Extinction", "m")};
    const Column *own = table_create_spectral(result, spectra, columns, COUNT_OF(columns), 1, pool);
    if (own == NULL) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < spectra->count; k++) {
        const Widths widths = widths_at(spectra, k);
        own[0].values[k] = widths.scattered;
        own[1].values[k] = 0 - widths.total;
        own[2].values[k] = widths.scattered - widths.total;
    }
    return STATUS_OK;
}
