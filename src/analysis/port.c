// S-parameters by mode expansion: the amplitude of the mode that leaves through a port, from its
// overlap integral with the fields there (Snyder and Love, Optical Waveguide Theory, 1983).
#include "monitors/port.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "modes/mode.h"

enum { N_EFF, S_ABS, S_DB, S_PHASE, COLUMN_COUNT };

// With the amplitudes a leaving and b entering, the face's mean E is (a + b) e cos(β / 2), and its
// H is (a - b) h, where e and h are the mode's. Other modes drop out of the overlaps with those.
// Where the mean lies a phase s past the face, its a is turned by s and its b by -s.
static double complex leaving_amplitude(const Spectra *spectra, const Guide *guide,
                                        const Mode *mode, size_t bin) {
    const Grid *grid = &spectra->model->grid;
    const Axis across = other_axis(guide->face.normal);
    const int64_t first = guide->first - spectra->info->face_sites[0].rows[across].indices[0];
    double complex sum = 0, difference = 0, norm = 0;
    for (int64_t k = 0; k < (int64_t)guide->count; k++) {
        const FaceField field = spectra_on_face(spectra, 0, first + k, bin);
        const Site site = guide_site(guide, SLOT_EZ, k);
        const double width = wall_share(grid, site) * grid_relative_width(grid, site, across);
        sum += width * field.e * mode->h[k] / ccos(mode->beta / 2);
        difference += width * field.h * guide->line.direction.sign * mode->e[k];
        norm += width * mode->e[k] * mode->h[k];
    }
    const double complex skew = mode->beta * guide_skew(guide);
    return (sum + difference * cexp(-I * skew)) / (2 * norm * ccos(skew)) *
           cexp(-I * mode->beta * guide->offset);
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
    const Status status = mode_solve(guide, hertz, &scratch, &mode, report);
    if (status == STATUS_OK) {
        const double complex s =
            leaving_amplitude(spectra, guide, &mode, bin) * per_incident(model, hertz);
        const Site on_face = guide_site(guide, face_h_slot(&guide->face), 0);
        const double cell = grid_width(&model->grid, on_face, guide->face.normal);
        const double vacuum_beta = 2 * PI * hertz / SPEED_OF_LIGHT * cell;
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
    TRY(port_guide(&spectra->model->media, spectra->monitor, &guide, report));
    for (size_t bin = 0; bin < spectra->count; bin++) {
        TRY(measure_bin(spectra, &guide, bin, columns, report));
    }
    return STATUS_OK;
}
