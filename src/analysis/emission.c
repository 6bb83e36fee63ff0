// The emission monitor: the work that a point current does on its own field, over that in the bulk
// of its medium, which is the Purcell factor.
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "grid/stencil.h"
#include "media/material.h"

enum { POLAR_SAMPLES = 24, AZIMUTH_SAMPLES = 48 };

// The largest share of the power that the source's own cells may absorb without a warning.
static const double SLIGHT_SHARE = 0.01;

typedef struct {
    const Model *model;
    const Source *source;
    const Material *material;
    Slot slot;
    double width[AXES_3D]; // of its cell, over L
    double past[AXES_3D];  // how far it lies past a site, as a share of that
} Emitter;

// The work is the small part of the field that is in phase with the current. The running sums alias
// more than that, so this takes every step.
static double complex own_field(const Spectra *spectra, Slot slot, size_t bin) {
    const Record *record = spectra->record;
    const Traces *traces = &record->traces;
    const double turn = 2 * PI * spectra->bins[bin].hertz * spectra->model->grid.dt;
    const int64_t first = index_max(record->window.first, traces->first_step) + 1;
    double complex sum = 0;
    for (int64_t step = first; step <= index_min(record->step, traces->first_step + traces->rows);
         step++) {
        sum += dft_weight(record->window, step) * cexp(I * turn * (double)step) *
               probe_recorded(&spectra->info->probe[slot], traces, step - traces->first_step - 1);
    }
    return sum * spectra->bins[bin].factor[slot_phase(slot)] / (double)spectra->model->dft_stride;
}

// What the grid's wave along a direction takes from a current that is spread over a cell's corners,
// against a point in a continuum. K is as in sources/slanted_wave.h.
static double grid_coupling(const Emitter *emitter, double number,
                            const double direction[AXES_3D]) {
    double coupling = 1 - pow(direction[slot_axis(emitter->slot)], 2);
    for (Axis axis = AXIS_X; axis < grid_axes(&emitter->model->grid); axis++) {
        const double sine = fmin(fabs(number * direction[axis]) * emitter->width[axis] / 2, 0.99);
        const double past = emitter->past[axis];
        coupling *= (1 - 4 * past * (1 - past) * sine * sine) / sqrt(1 - sine * sine);
    }
    return coupling;
}

static double mean_coupling(const Emitter *emitter, double number) {
    const int polar_samples = grid_is_3d(&emitter->model->grid) ? POLAR_SAMPLES : 1;
    double sum = 0, weights = 0;
    for (int n = 0; n < polar_samples * AZIMUTH_SAMPLES; n++) {
        const double polar = PI * (n % polar_samples + 0.5) / polar_samples;
        const int around = n / polar_samples;
        const double azimuth = 2 * PI * around / AZIMUTH_SAMPLES;
        const double direction[] = {sin(polar) * cos(azimuth), sin(polar) * sin(azimuth),
                                    cos(polar)};
        sum += sin(polar) * grid_coupling(emitter, number, direction);
        weights += sin(polar);
    }
    return sum / weights;
}

// Of a unit current. With m the immittance of the other field, it is m K / (8π L²) in 3-D and
// m / (8 L) in 2-D, times the mean coupling.
static double bulk_power(const Emitter *emitter, double hertz) {
    const Grid *grid = &emitter->model->grid;
    const double length = grid_reference_length(grid);
    const double rate = 2 * sin(PI * hertz * grid->dt) / grid->dt * length;
    const double electric =
        rate * VACUUM_PERMITTIVITY * creal(material_epsilon(emitter->material, hertz));
    const double magnetic = rate * VACUUM_IMPEDANCE / SPEED_OF_LIGHT * emitter->material->mu;
    const double number = sqrt(fmax(electric * magnetic, 0));
    const double other = slot_is_electric(grid, emitter->slot) ? magnetic : electric;
    return other / (8 * length) * (grid_is_3d(grid) ? number / (PI * length) : number > 0) *
           mean_coupling(emitter, number);
}

static bool find_emitter(const Model *model, Emitter *emitter) {
    const Grid *grid = &model->grid;
    const Source *source = model->scenario->sources;
    size_t shape;
    if (!shape_at_point(model->scenario, grid, source->position, &shape)) {
        return false;
    }
    *emitter = (Emitter){model, source,
                         &model->scenario->materials[shape_material(model->scenario, shape)],
                         .slot = component_slot(source->component, grid->polarization)};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double at = source->position[axis], index = grid_index(grid, emitter->slot, axis, at);
        emitter->past[axis] = index - floor(index);
        emitter->width[axis] =
            grid_cell_at(grid_corrected(grid), axis, grid_corrected_position(grid, axis, at)) /
            grid_reference_length(grid);
    }
    return true;
}

// The near field of an electric current absorbs about Im ε / Re ε of its reactive power, which is
// some 2π / (k Δ)^dimensions times the radiated one.
static void warn_of_loss(const Spectra *spectra, const Emitter *emitter, Report *report) {
    const Model *model = emitter->model;
    const double hertz = model->excitations.main_frequency;
    const double complex epsilon = material_epsilon(emitter->material, hertz);
    const double turn = 2 * PI *
                        grid_cell_at(&model->grid, AXIS_X, emitter->source->position[AXIS_X]) /
                        material_wavelength(emitter->material, hertz);
    const bool has_charges = slot_is_electric(&model->grid, emitter->slot) &&
                             model->grid.polarization != POLARIZATION_TM;
    const double reactive = has_charges ? 2 * PI / pow(turn, grid_axes(&model->grid)) : 1;
    if (!(creal(epsilon) > 0) || reactive * cimag(epsilon) / creal(epsilon) > SLIGHT_SHARE) {
        report_warning(
            report, spectra->monitor->section.origin,
            "monitor '%s': the source lies in '%s', which absorbs its near field, so the "
            "result grows as the cells shrink; put it in a material without loss",
            spectra->monitor->section.name, emitter->material->section.name);
    }
}

Status emission_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column columns[] = {
        value_column("purcell", "Purcell factor", ""),
        value_column("power", "Power", grid_is_3d(&spectra->model->grid) ? "W" : "W/m")};
    const Column *own = table_create_spectral(result, spectra, columns, COUNT_OF(columns), 1, pool);
    Emitter emitter;
    if (!own || !find_emitter(spectra->model, &emitter)) {
        return report_out_of_memory(report);
    }
    if (emitter.material->perfect_conductor) { // the source lies on its face
        emitter.material =
            &spectra->model->scenario->materials[spectra->model->scenario->domain.background];
    }
    const double amplitude = emitter.source->amplitude;
#pragma omp parallel for
    for (size_t k = 0; k < spectra->count; k++) {
        const double power = own[1].values[k] =
            -amplitude * creal(own_field(spectra, emitter.slot, k)) / 2;
        const double bulk = amplitude * amplitude * bulk_power(&emitter, spectra->bins[k].hertz);
        own[0].values[k] = bulk > 0 ? power / bulk : 0;
    }
    warn_of_loss(spectra, &emitter, report);
    return STATUS_OK;
}
