// The result of one port: the amplitude that leaves through it, over the one that is launched.
#include "monitors/port.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "sim/port_waves.h"
#include "sources/beam.h"

enum { N_EFF, S_ABS, S_DB, S_PHASE, COLUMN_COUNT };

// What turns a phasor into a share of the reference's amplitude, which for a beam is the root of
// its power. Phasors refer to the first source.
static double complex per_incident(const Model *model, double frequency) {
    const Source *source = port_reference(model->scenario);
    const Excitation *own = &model->excitations.items[source - model->scenario->sources];
    const double power =
        source->kind == SOURCE_BEAM ? beam_power(&model->media, source, frequency) : 1;
    const double complex incident =
        source->amplitude * sqrt(power) * excitation_spectrum(own, frequency);
    return cabs(incident) > 0 ? excitation_spectrum(model->excitations.items, frequency) / incident
                              : 0;
}

Status port_tabulate(const Spectra *spectra, const double complex *s, Pool *pool, Result *result,
                     Report *report) {
    const Column wanted[COLUMN_COUNT] = {
        [N_EFF] = value_column("n_eff", "Effective index", ""),
        [S_ABS] = value_column("s_abs", "|S|", ""),
        [S_DB] = value_column("s_db", "|S|", "dB"),
        [S_PHASE] = phase_column("s_phase_deg", "Phase"),
    };
    Column *columns = table_create_spectral(result, spectra, wanted, COLUMN_COUNT, 1, pool);
    if (columns == NULL) {
        return report_out_of_memory(report);
    }
    for (size_t bin = 0; bin < spectra->count; bin++) {
        TRY(guided_mode_index(spectra->info->modes, spectra->bins[bin].hertz,
                              &columns[N_EFF].values[bin], report));
        columns[S_ABS].values[bin] = cabs(s[bin]);
        columns[S_DB].values[bin] = decibels(cabs(s[bin]) * cabs(s[bin]));
        columns[S_PHASE].values[bin] = carg(s[bin]) * 180 / PI;
    }
    return STATUS_OK;
}

Status port_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Model *model = spectra->model;
    PortWaves *waves = pool_allocate(pool, spectra->count, sizeof *waves);
    double complex *s = pool_allocate(pool, spectra->count, sizeof *s);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(port_waves_measure(spectra->record, (size_t)(spectra->info - model->monitors.items),
                           spectra->bins, waves, report));
    for (size_t bin = 0; bin < spectra->count; bin++) {
        s[bin] = waves[bin].leaving * per_incident(model, spectra->bins[bin].hertz);
    }
    return port_tabulate(spectra, s, pool, result, report);
}
