// The amplitude of the mode that leaves through a port, from its overlap with the fields there.
#include "monitors/port.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "modes/mode.h"

enum { N_EFF, S_ABS, S_DB, S_PHASE, COLUMN_COUNT };

// With the amplitudes a leaving and b entering, the face's mean Z is (a + b) z cos(β / 2), and its
// other field is (a - b) g. The product of z and g separates this mode from all others.
static double complex leaving_amplitude(const Spectra *spectra, const Guide *guide,
                                        const Mode *mode, size_t bin) {
    double complex sum = 0, difference = 0, norm = 0;
    const int64_t first =
        guide->first - spectra->sheets[0].box.from[other_axis(guide->face.normal)];
    for (int64_t k = 0; k < (int64_t)guide->count; k++) {
        const FaceField field = spectra_on_face(spectra, 0, first + k, bin);
        const double share = wall_share(&spectra->model->grid, guide_site(guide, SLOT_EZ, k));
        sum += share * field.z * mode->g[k] / ccos(mode->beta / 2);
        difference += share * field.along * guide->line.direction.sign * mode->z[k];
        norm += share * mode->z[k] * mode->g[k];
    }
    return (sum + difference) / (2 * norm) * cexp(-I * mode->beta * guide->offset);
}

// What turns a phasor into a share of the mode source's. Phasors refer to the first source.
static double complex per_incident(const Model *model, double frequency) {
    const Source *source = port_reference(model->scenario);
    const Excitation *own = &model->excitations.items[source - model->scenario->sources];
    const double complex incident = source->amplitude * excitation_spectrum(own, frequency);
    return cabs(incident) > 0 ? excitation_spectrum(model->excitations.items, frequency) / incident
                              : 0;
}

static Status measure_bin(const Spectra *spectra, const Guide *guide, size_t bin, Column *columns,
                          Report *report) {
    const Model *model = spectra->model;
    const double hertz = spectra->bins[bin].hertz;
    Pool scratch = {0};
    Mode mode;
    const Status status = mode_solve(model, guide, hertz, &scratch, &mode, report);
    if (status == STATUS_OK) {
        const double complex s =
            leaving_amplitude(spectra, guide, &mode, bin) * per_incident(model, hertz);
        const double vacuum_beta = 2 * PI * hertz / SPEED_OF_LIGHT * model->grid.cell;
        columns[N_EFF].values[bin] = creal(mode.beta) / vacuum_beta;
        columns[S_ABS].values[bin] = cabs(s);
        columns[S_DB].values[bin] = decibels(cabs(s) * cabs(s));
        columns[S_PHASE].values[bin] = carg(s) * 180 / PI;
    }
    pool_free(&scratch);
    return status;
}

Status port_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Column wanted[COLUMN_COUNT] = {
        [N_EFF] = value_column("n_eff", "Effective index", ""),
        [S_ABS] = value_column("s_abs", "|S|", ""),
        [S_DB] = value_column("s_db", "|S|", "dB"),
        [S_PHASE] = {.name = "s_phase_deg", .label = "Phase", .unit = "°", .role = COLUMN_PHASE},
    };
    Column *columns = table_create_spectral(result, spectra, wanted, COLUMN_COUNT, 1, pool);
    if (columns == NULL) {
        return report_out_of_memory(report);
    }
    Guide guide;
    TRY(port_guide(spectra->model, spectra->monitor, &guide, report));
    for (size_t bin = 0; bin < spectra->count; bin++) {
        TRY(measure_bin(spectra, &guide, bin, columns, report));
    }
    return STATUS_OK;
}
