// The result of one port: the amplitude that leaves through it, over the one that is launched, and
// for a circuit's port its impedances.
#include "monitors/port.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "sim/lumped_waves.h"
#include "sources/beam.h"

enum { N_EFF, S_ABS, S_DB, S_PHASE, IMPEDANCE, RESISTANCE, REACTANCE, VSWR, COLUMN_COUNT };

// A smaller 1 - |S| is rounding, and would make the VSWR and the impedance infinite.
static const double LEAST_ABSORBED = 1e-6;

double complex port_per_incident(const Model *model, double frequency) {
    const Source *source = port_reference(model->scenario);
    const Excitation *own = &model->excitations.items[source - model->scenario->sources];
    const double power =
        source->kind == SOURCE_BEAM ? beam_power(&model->media, source, frequency) : 1;
    const double complex incident =
        source->amplitude * sqrt(power) * excitation_spectrum(own, frequency);
    return cabs(incident) > 0 ? excitation_spectrum(model->excitations.items, frequency) / incident
                              : 0;
}

static Status own_impedance(const Spectra *spectra, size_t bin, double complex *ohms,
                            Report *report) {
    const Scenario *scenario = spectra->model->scenario;
    const MonitorInfo *info = spectra->info;
    if (!info->modes) {
        const Monitor *port = &scenario->monitors[info - spectra->model->monitors.items];
        *ohms = scenario->elements[port->element].resistance;
        return STATUS_OK;
    }
    Pool pool = {0};
    Mode mode;
    LineImpedance found = {0};
    Status status = guided_mode_solve(info->modes, spectra->bins[bin].hertz, &pool, &mode, report);
    if (status == STATUS_OK &&
        !line_impedance(&info->modes->guide, &info->modes->conductors, &mode, &found)) {
        status = report_out_of_memory(report);
    }
    pool_free(&pool);
    *ohms = found.ohms;
    return status;
}

// Impedances have the engineers' sign.
static void set_input(double complex own, double complex reflection, double values[COLUMN_COUNT]) {
    const double complex below =
        cabs(1 - reflection) > LEAST_ABSORBED ? 1 - reflection : LEAST_ABSORBED;
    const double complex input = conj(own * (1 + reflection) / below);
    values[IMPEDANCE] = creal(own);
    values[RESISTANCE] = creal(input);
    values[REACTANCE] = cimag(input);
    values[VSWR] = (1 + cabs(reflection)) / fmax(1 - cabs(reflection), LEAST_ABSORBED);
}

static const char *summarise_match(const Result *result, const double complex *reflection,
                                   Pool *pool) {
    const size_t best = result_best_match(result, reflection);
    if (result_column(result, "reliable")->values[best] == 0) {
        return "no frequency is reliable";
    }
    const Column *spectral = table_spectral_column(result);
    const double reactance = result_column(result, "reactance")->values[best];
    return table_text(pool, "best match %.1f dB at %s: %.4g %c j%.4g Ω against %.4g Ω",
                      decibels(pow(cabs(reflection[best]), 2)),
                      table_value(spectral->values[best], spectral->unit, 4, pool),
                      result_column(result, "resistance")->values[best], reactance < 0 ? '-' : '+',
                      fabs(reactance), result_column(result, "impedance")->values[best]);
}

Status port_tabulate(const Spectra *spectra, const double complex *s,
                     const double complex *reflection, Pool *pool, Result *result, Report *report) {
    const Column wanted[COLUMN_COUNT] = {
        [N_EFF] = value_column("n_eff", "Effective index", ""),
        [S_ABS] = value_column("s_abs", "|S|", ""),
        [S_DB] = value_column("s_db", "|S|", "dB"),
        [S_PHASE] = phase_column("s_phase_deg", "Phase"),
        [IMPEDANCE] = value_column("impedance", "Port impedance", "Ω"),
        [RESISTANCE] = value_column("resistance", "Resistance", "Ω"),
        [REACTANCE] = value_column("reactance", "Reactance", "Ω"),
        [VSWR] = value_column("vswr", "VSWR", ""),
    };
    const GuidedModes *modes = spectra->info->modes;
    const bool has_impedance = spectra->model->scenario->port_count > 0 &&
                               (!modes || modes->conductors.kind != GUIDE_DIELECTRIC);
    const double sign = mode_signs_follow_hz(spectra->model->scenario) ? -1 : 1;
    const size_t first = modes ? N_EFF : S_ABS;
    const size_t end = !has_impedance ? IMPEDANCE : reflection ? COLUMN_COUNT : RESISTANCE;
    Column *columns = table_create_spectral(result, spectra, wanted + first, end - first, 1, pool);
    if (columns == NULL) {
        return report_out_of_memory(report);
    }
    for (size_t bin = 0; bin < spectra->count; bin++) {
        double values[COLUMN_COUNT] = {[S_ABS] = cabs(s[bin]),
                                       [S_DB] = decibels(cabs(s[bin]) * cabs(s[bin])),
                                       [S_PHASE] = carg(s[bin]) * 180 / PI};
        double complex own = 0;
        TRY(modes ? guided_mode_index(modes, spectra->bins[bin].hertz, &values[N_EFF], report)
                  : STATUS_OK);
        TRY(has_impedance ? own_impedance(spectra, bin, &own, report) : STATUS_OK);
        set_input(own, reflection ? sign * reflection[bin] : 0, values);
        for (size_t k = first; k < end; k++) {
            columns[k - first].values[bin] = values[k];
        }
    }
    if (has_impedance && (!modes || modes->conductors.kind == GUIDE_LINE)) {
        result->reference = columns[IMPEDANCE - first].values[spectra->count / 2];
    }
    result->is_circuit = has_impedance;
    result->summary = end == COLUMN_COUNT ? summarise_match(result, reflection, pool) : NULL;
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
        s[bin] = waves[bin].leaving * port_per_incident(model, spectra->bins[bin].hertz);
    }
    return port_tabulate(spectra, s, NULL, pool, result, report);
}

Status load_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column wanted[] = {value_column("power", "Power received", "W"),
                             value_column("voltage_abs", "|V|", "V"),
                             phase_column("voltage_phase_deg", "Phase")};
    const Scenario *scenario = spectra->model->scenario;
    Column *columns = table_create_spectral(result, spectra, wanted, COUNT_OF(wanted), 1, pool);
    for (size_t bin = 0; columns && bin < spectra->count; bin++) {
        const double complex voltage = lumped_voltage(
            spectra->record, (size_t)(spectra->monitor - scenario->monitors), spectra->bins, bin);
        columns[0].values[bin] =
            pow(cabs(voltage), 2) / (2 * scenario->elements[spectra->monitor->element].resistance);
        columns[1].values[bin] = cabs(voltage);
        columns[2].values[bin] = carg(voltage) * 180 / PI;
    }
    return columns ? STATUS_OK : report_out_of_memory(report);
}
