#include "model/measured_fits.h"

#include <math.h>

#include "media/data_samples.h"
#include "media/fit.h"
#include "media/material.h"
#include "media/mixing.h"
#include "model/material_text.h"
#include "model/run_band.h"

// What `fit_tolerance = auto` aims at. ε is held tighter where the material is clear, and the loss
// less tightly where it is far below its peak.
static const double CLEAR_ERROR = 0.002, OPAQUE_ERROR = 0.005, OPAQUE_LOSS_TANGENT = 0.05;
static const double PEAK_LOSS_ERROR = 0.03, WEAK_LOSS_ERROR = 0.12;
// It warns beyond these errors.
static const FitError POOR_ERROR = {.epsilon = 0.02, .loss = 0.2};
// `fit_tolerance = 0` aims at this.
static const double FINEST_TOLERANCE = 1e-4;
// An error of Im ε does not count below this, nor below the second share of its peak.
static const double LEAST_LOSS = 1e-5, LEAST_LOSS_SHARE = 2e-4;
// The error of ε at the start of the sources' tails, which their slack multiplies.
static const double TAIL_ERROR = 0.02;
// The run's band may pass the data's by this share, as the least width of a carrier does.
static const double BAND_SLACK = 0.03;

// Poles above this multiple of the band's top must not shorten the time step, which is taken to be
// that of a 2-D grid with 20 cells a wavelength.
static const double FAST_POLE = 2, STEPS_A_PERIOD = 28;
enum { MOST_Q = 2000 };

typedef struct {
    const OpticalData *data;
    double tolerance; // the domain's
    Band band;
    DataSample samples[MOST_DATA_SAMPLES];
    size_t count;
    double peak_loss; // the largest Im ε
    bool lossy;
    bool spares_loss; // the fit need hold a weak loss no better than it holds ε
} Measurement;

static void take_samples(Measurement *measurement) {
    measurement->count = data_samples(measurement->data, measurement->band, measurement->samples);
    double excess = 0;
    for (size_t k = 0; k < measurement->count; k++) {
        const DataSample *sample = &measurement->samples[k];
        const double loss = cimag(sample->epsilon), scatter = sample->scatter.imaginary;
        measurement->peak_loss = fmax(measurement->peak_loss, loss);
        measurement->lossy |= loss > LEAST_LOSS + 2 * scatter;
        excess += loss - scatter / 3 - LEAST_LOSS;
    }
    measurement->lossy |= excess > 0;
}

static double size_of(const DataSample *sample) {
    return fmax(cabs(sample->epsilon), 1);
}

static double share_of(const DataSample *sample, Uncertainty uncertainty) {
    return hypot(uncertainty.real, uncertainty.imaginary) / size_of(sample);
}

static double loss_floor(const Measurement *measurement, const DataSample *sample) {
    return fmax(LEAST_LOSS, LEAST_LOSS_SHARE * measurement->peak_loss) +
           sample->uncertainty.imaginary;
}

// An error of ε that runs from -x to x over a band puts about x / ln(high / low) into the group
// index. So in a clear material, a narrow band is held tighter.
static FitError aim_at(const Measurement *measurement, double complex epsilon) {
    if (measurement->tolerance != FIT_TOLERANCE_AUTO) {
        const double share = fmax(measurement->tolerance, FINEST_TOLERANCE);
        return (FitError){.epsilon = share, .loss = share};
    }
    const double span = log(measurement->band.high / measurement->band.low);
    const double opacity =
        creal(epsilon) > 0 ? cimag(epsilon) / creal(epsilon) / OPAQUE_LOSS_TANGENT : 1;
    return (FitError){
        .epsilon = fmin(CLEAR_ERROR * fmin(span, 1) + OPAQUE_ERROR * opacity, OPAQUE_ERROR),
        .loss =
            fmin(PEAK_LOSS_ERROR * sqrt(measurement->peak_loss / cimag(epsilon)), WEAK_LOSS_ERROR)};
}

// A sample of a lossy material keeps a trace of loss, since that gives its Im ε a weight.
static double complex passive_epsilon(const Measurement *measurement, const DataSample *sample) {
    const double loss = measurement->lossy ? fmax(cimag(sample->epsilon), 1e-3 * LEAST_LOSS) : 0;
    return __builtin_complex(creal(sample->epsilon), loss);
}

static FitSample target_in_band(const Measurement *measurement, const DataSample *sample) {
    const double complex epsilon = passive_epsilon(measurement, sample);
    const FitError aim = aim_at(measurement, epsilon);
    const double size = size_of(sample);
    const double floor =
        loss_floor(measurement, sample) + measurement->spares_loss * OPAQUE_ERROR * size;
    const double loss = measurement->lossy ? aim.loss + floor / cimag(epsilon) : INFINITY;
    return (FitSample){sample->frequency,
                       epsilon,
                       {aim.epsilon + share_of(sample, sample->uncertainty), loss, INFINITY}};
}

// The run's samples from `first` to `end`, as far as the data go. Returns their count.
static size_t target_in_tail(const Measurement *measurement, const BandSample *first,
                             const BandSample *end, FitSample *target) {
    const OpticalData *data = measurement->data;
    size_t count = 0;
    for (const BandSample *at = first; at < end; at++) {
        if (at->frequency > data->rows[0].frequency &&
            at->frequency < data->rows[data->count - 1].frequency) {
            const DataSample sample = data_sample_at(data, at->frequency);
            const double allowed = at->slack * fmax(TAIL_ERROR, measurement->tolerance) +
                                   share_of(&sample, sample.uncertainty);
            target[count++] = (FitSample){at->frequency,
                                          passive_epsilon(measurement, &sample),
                                          {allowed, INFINITY, INFINITY}};
        }
    }
    return count;
}

static FitLimits limits_of(const Measurement *measurement) {
    const double top = measurement->band.high;
    const double index = sqrt(size_of(&measurement->samples[measurement->count - 1]));
    const double dt = 1 / (STEPS_A_PERIOD * top * fmax(index / 2, 1));
    FitLimits limits = {dt,
                        1,
                        mixing_shortest_cheap_tau(dt / 4),
                        MOST_Q,
                        FAST_POLE * top,
                        .most_terms = FIT_MOST_TERMS};
    for (size_t k = 0; k < measurement->count; k++) {
        limits.any_poles |= creal(measurement->samples[k].epsilon) < 1;
    }
    return limits;
}

// False if memory ran out.
static bool fit_terms(const Measurement *measurement, const RunBand *run, Pool *pool,
                      Material *fitted) {
    FitSample samples[MOST_DATA_SAMPLES + 2 * RUN_TAIL_SAMPLES];
    const BandSample *in_band = run->samples + run->first_in_band;
    size_t count = target_in_tail(measurement, run->samples, in_band, samples);
    for (size_t k = 0; k < measurement->count; k++) {
        samples[count++] = target_in_band(measurement, &measurement->samples[k]);
    }
    count += target_in_tail(measurement, in_band + RUN_BAND_SAMPLES, run->samples + run->count,
                            samples + count);
    Fit fit;
    Pool scratch = {0};
    const bool found = fit_worthwhile((FitTarget){samples, count}, limits_of(measurement),
                                      measurement->tolerance > 0, &scratch, &fit);
    pool_free(&scratch);
    if (found) {
        fitted->epsilon = fit.epsilon;
        fitted->conductivity = fit.conductivity;
        fitted->responses = pool_copy(pool, fit.terms, fit.term_count, sizeof(Response));
        fitted->response_count = fit.term_count;
    }
    return found && !pool->failed;
}

// How far a fit misses one sample.
typedef struct {
    const DataSample *sample;
    FitError error;
    double excess; // over what counts as poor
} Miss;

static Miss miss_at(const Measurement *measurement, const Material *fitted,
                    const DataSample *sample) {
    const double complex wanted = passive_epsilon(measurement, sample);
    const double complex error = material_epsilon(fitted, sample->frequency) - wanted;
    const FitError poor = measurement->tolerance > 0 ? aim_at(measurement, wanted) : POOR_ERROR;
    const double floor = loss_floor(measurement, sample), loss = fabs(cimag(error));
    const double share = cabs(error) / size_of(sample);
    return (Miss){sample,
                  {.epsilon = share, .loss = loss / fmax(cimag(wanted), floor)},
                  fmax(share / (poor.epsilon + share_of(sample, sample->uncertainty)),
                       loss / (poor.loss * cimag(wanted) + floor))};
}

// The last band takes in all that do not fit into the list.
static void mark_poor(MeasuredFit *fit, double frequency, bool continues) {
    if (fit->poor_count == 0 || (!continues && fit->poor_count < MOST_POOR_BANDS)) {
        fit->poor[fit->poor_count++].low = frequency;
    }
    fit->poor[fit->poor_count - 1].high = frequency;
}

// Fills the fit's errors, and returns its worst miss.
static Miss judge(const Measurement *measurement, MeasuredFit *fit) {
    enum { BRIDGED_SAMPLES = 3 };
    Miss worst = {.sample = measurement->samples};
    size_t last_poor = 0;
    for (size_t k = 0; k < measurement->count; k++) {
        const DataSample *sample = &measurement->samples[k];
        const Miss miss = miss_at(measurement, fit->fitted, sample);
        fit->error.epsilon = fmax(fit->error.epsilon, miss.error.epsilon);
        fit->error.loss = fmax(fit->error.loss, miss.error.loss);
        fit->uncertainty += share_of(sample, sample->uncertainty) / (double)measurement->count;
        fit->dropped_gain = fmax(fit->dropped_gain, -cimag(csqrt(sample->epsilon)));
        if (!measurement->lossy) {
            fit->dropped_loss = fmax(fit->dropped_loss, cimag(csqrt(sample->epsilon)));
        }
        if (miss.excess > 1 + 1e-6) {
            mark_poor(fit, sample->frequency, k <= last_poor + 1 + BRIDGED_SAMPLES);
            last_poor = k;
        }
        worst = miss.excess > worst.excess ? miss : worst;
    }
    return worst;
}

static void warn_of_misses(const MeasuredFit *fit, Miss worst, Report *report) {
    const Section *section = &fit->fitted->section;
    const double frequency = worst.sample->frequency;
    const bool optical = fit->band.low > LOWEST_OPTICAL_FREQUENCY;
    Complaint where = {0};
    for (size_t k = 0; k < fit->poor_count; k++) {
        complain(&where, "%s%s",
                 k == 0                    ? ""
                 : k + 1 < fit->poor_count ? ", "
                                           : " and ",
                 band_text(fit->poor[optical ? fit->poor_count - 1 - k : k], optical).text);
    }
    report_warning(
        report, section_origin(section, "file"),
        "the fit of '%s' is poor at %s: at %s it has n + ik = %s, and the data %s, which is %s%s. "
        "They break the Kramers-Kronig relations there, or have sharper lines or edges than %d "
        "passive poles can follow; see %s_fit.png, and narrow the band or check the data",
        section->name, where.text, format_spectral(frequency, optical).text,
        index_text(material_epsilon(fit->fitted, frequency)).text,
        index_text(worst.sample->epsilon).text, error_text("", worst.error.epsilon, "ε").text,
        error_text(" and ", worst.error.loss, "loss").text, FIT_MOST_TERMS, section->name);
}

static bool covers(Band outer, Band inner) {
    return inner.low >= outer.low * (1 - BAND_SLACK) && inner.high <= outer.high * (1 + BAND_SLACK);
}

static Status check_cover(const Material *material, Band run, double main_frequency, Band *common,
                          Report *report) {
    const OpticalData *data = material->data;
    const Band own = {data->rows[0].frequency, data->rows[data->count - 1].frequency};
    const Origin origin = section_origin(&material->section, "file");
    const char *name = material->section.name;
    const bool optical = run.low > LOWEST_OPTICAL_FREQUENCY;
    *common = (Band){fmax(own.low, run.low), fmin(own.high, run.high)};
    if (!covers(own, (Band){main_frequency, main_frequency}) ||
        common->high <= common->low * (1 + 1e-6)) {
        return report_error(report, origin,
                            "the data of '%s' cover %s, but the run is at %s; check the file's "
                            "unit, or move the sources' band into the data",
                            name, band_text(own, optical).text, band_text(run, optical).text);
    }
    if (!covers(own, run)) {
        report_warning(report, origin,
                       "the data of '%s' cover %s, but the sources and monitors span %s; beyond "
                       "the data, results rest on the fit alone",
                       name, band_text(own, optical).text, band_text(run, optical).text);
    }
    if (data->loss_band.high > 0 && !covers(data->loss_band, *common)) {
        report_warning(report, origin,
                       "the file of '%s' gives k only for %s; beyond that, its nearest value is "
                       "kept",
                       name, band_text(data->loss_band, optical).text);
    }
    return STATUS_OK;
}

// Fills the material's terms, the fit and its worst miss. False if memory ran out.
static bool attempt(const Measurement *measurement, const RunBand *run, Pool *pool,
                    Material *material, MeasuredFit *fit, Miss *worst) {
    if (!fit_terms(measurement, run, pool, material)) {
        return false;
    }
    *fit = (MeasuredFit){measurement->data, material, .band = measurement->band};
    *worst = judge(measurement, fit);
    return true;
}

// A weak loss that no poles can follow may pull all of ε off. Then it is better given up.
static Status fit_material_data(const Scenario *scenario, const RunBand *run, double main_frequency,
                                Pool *pool, Material *material, MeasuredFit *fit, Report *report) {
    Measurement measurement = {material->data, .tolerance = scenario->domain.fit_tolerance};
    TRY(check_cover(material, run->band, main_frequency, &measurement.band, report));
    take_samples(&measurement);
    material->data = NULL;
    Miss worst, other_worst;
    if (!attempt(&measurement, run, pool, material, fit, &worst)) {
        return report_out_of_memory(report);
    }
    if (fit->poor_count > 0 && measurement.lossy && fit->error.epsilon > POOR_ERROR.epsilon) {
        Material other = *material;
        MeasuredFit other_fit;
        measurement.spares_loss = true;
        if (!attempt(&measurement, run, pool, &other, &other_fit, &other_worst)) {
            return report_out_of_memory(report);
        }
        if (other_fit.error.epsilon < fit->error.epsilon / 2) {
            *material = other;
            *fit = other_fit;
            fit->fitted = material;
            worst = other_worst;
        }
    }
    if (fit->poor_count > 0) {
        warn_of_misses(fit, worst, report);
    }
    return STATUS_OK;
}

// A section may serve alone and as the axis of crystals. False if its data have no fit yet.
static bool reuse_fit(const MeasuredFits *fits, Material *material) {
    for (size_t k = 0; k < fits->count; k++) {
        const Material *fitted = fits->items[k].fitted;
        if (fits->items[k].data == material->data) {
            material->epsilon = fitted->epsilon;
            material->conductivity = fitted->conductivity;
            material->responses = fitted->responses;
            material->response_count = fitted->response_count;
            material->data = NULL;
            return true;
        }
    }
    return false;
}

Status measured_fits_find(const Scenario *scenario, const Excitations *excitations, Pool *pool,
                          MeasuredFits *fits, Report *report) {
    size_t wanted = 0;
    for (size_t k = 0; k < scenario->material_count; k++) {
        wanted += scenario->materials[k].data != NULL;
    }
    if (wanted == 0) {
        return STATUS_OK;
    }
    Material *materials =
        pool_copy(pool, scenario->materials, scenario->material_count, sizeof(Material));
    *fits = (MeasuredFits){*scenario, .items = pool_allocate(pool, wanted, sizeof(MeasuredFit))};
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    fits->scenario.materials = materials;
    const RunBand run = run_band_of(scenario, excitations);
    for (Material *own = materials; own < materials + scenario->material_count; own++) {
        if (own->data && !reuse_fit(fits, own)) {
            TRY(fit_material_data(scenario, &run, excitations->main_frequency, pool, own,
                                  &fits->items[fits->count], report));
            fits->count++;
        }
    }
    return STATUS_OK;
}

// What the reader and the fit made of the file.
static Complaint remarks_on(const MeasuredFit *fit) {
    const OpticalData *data = fit->data;
    Complaint remarks = {0};
    if (2 * fit->uncertainty > fit->error.epsilon) {
        complain(&remarks, "; the data's rounding and scatter are %s",
                 error_text("", fit->uncertainty, "ε").text);
    }
    if (data->assumed) {
        complain(&remarks, "; %s", data->assumed);
    }
    if (data->is_conjugated) {
        complain(&remarks,
                 "; the file's loss is negative, as for exp(+jωt), so its sign is changed");
    }
    if (fit->dropped_gain > 0) {
        complain(&remarks, "; its k of down to %.2g is taken as 0", -fit->dropped_gain);
    }
    if (data->loss_band.high == 0) {
        complain(&remarks, "; the file gives no loss");
    } else if (fit->dropped_loss > 0) {
        complain(&remarks, "; its k of up to %.2g is left out", fit->dropped_loss);
    }
    return remarks;
}

void measured_fits_report(const MeasuredFits *fits, Report *report) {
    for (size_t k = 0; k < fits->count; k++) {
        const MeasuredFit *fit = &fits->items[k];
        report_note(report, "'%s' is fitted from %s as %s%s, within %s%s%s",
                    fit->fitted->section.name,
                    band_text(fit->band, fit->band.low > LOWEST_OPTICAL_FREQUENCY).text,
                    terms_text(fit->fitted).text,
                    fit->fitted->conductivity > 0 ? " and a conductivity" : "",
                    error_text("", fmax(fit->error.epsilon, 1e-6), "ε").text,
                    error_text(", ", fit->error.loss, "loss").text, remarks_on(fit).text);
    }
}
