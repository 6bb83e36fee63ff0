#include "model/refit.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "geometry/shape_cells.h"
#include "media/fit.h"
#include "media/material.h"
#include "media/mixing.h"
#include "media/surroundings.h"
#include "model/material_text.h"
#include "model/run_band.h"
#include "scenario/fingerprint.h"

// `fit_tolerance = auto` allows this share of the library's own error, within these bounds.
static const double AUTO_SHARE = 0.5;
static const FitError AUTO_LEAST = {.epsilon = 0.002, .loss = 0.01};
static const FitError AUTO_MOST = {.epsilon = 0.01, .loss = 0.03};

// A core has at least this many times its cladding's index, and leaves it this share of the energy.
static const double CORE_CONTRAST = 1.25, CLADDING_SHARE = 1.0 / 3;
// Loss widens a resonance to f tan δ, and this share of that width is not seen.
static const double UNSEEN_WIDTH = 0.1;
// In a metal, and where 1 / tan δ is less than this, the group index may be as far off as ε.
static const double LEAST_Q = 20;

// Of a fit: its terms, and the Q of a pole among its samples.
enum { MOST_TERMS = 6, MOST_Q = 20 };

// The samples that follow a metal beyond the sources' reach, and the ratio of their frequencies.
enum { PLASMON_SAMPLES = 32 };
static const double PLASMON_STEP = 1.15;
static const FitError PLASMON_ERROR = {0.25, 0.25, INFINITY};

typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    double main_frequency;
    RunBand run;
    const bool *surroundings;
    bool *confined; // by material; see surroundings_find_confined
} RefitJob;

static double automatic(double library_error, double least, double most) {
    return fmin(fmax(AUTO_SHARE * library_error, least), most);
}

static FitError tolerance_of(const Domain *domain, const Material *material) {
    if (domain->fit_tolerance != FIT_TOLERANCE_AUTO) {
        return (FitError){.epsilon = domain->fit_tolerance, .loss = domain->fit_tolerance};
    }
    return (FitError){.epsilon = automatic(material->error, AUTO_LEAST.epsilon, AUTO_MOST.epsilon),
                      .loss = automatic(material->loss_error, AUTO_LEAST.loss, AUTO_MOST.loss)};
}

// The widest cell of the shape of this material that is best resolved.
static double cell_in(const RefitJob *job, const Material *material) {
    const Scenario *scenario = job->scenario;
    double least = grid_largest_cell(job->grid);
    for (size_t k = 0; k < scenario->shape_count && grid_is_graded(job->grid); k++) {
        if (material &&
            &scenario->materials[scenario->shapes[k].material] == material - material->place) {
            double cell[AXES_3D];
            shape_cells(&scenario->shapes[k], job->grid, false, cell);
            least = fmin(least, fmax(fmax(cell[AXIS_X], cell[AXIS_Y]),
                                     grid_is_3d(job->grid) ? cell[AXIS_Z] : 0));
        }
    }
    return least;
}

// The Yee grid's error in the group index, as a mean over the directions in a plane:
// (k h)² / 8 (3/4 - (c dt / n h)²).
static double grid_group_error(double cell, double dt, double index, double frequency) {
    const double omega = 2 * PI * frequency;
    const double space = omega * index * cell / SPEED_OF_LIGHT, time = omega * dt;
    return fmax(0.75 * space * space - time * time, 0) / 8;
}

// The rarest material that could be a core within this one, or NULL if this is no cladding.
static const Material *core_within(const RefitJob *job, size_t cladding) {
    const Scenario *scenario = job->scenario;
    const double own = dielectric_index(&scenario->materials[cladding], job->main_frequency);
    const Material *core = NULL;
    double least = INFINITY;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const double index = dielectric_index(&scenario->materials[k], job->main_frequency);
        if (job->confined[k] && index > own && index < least) {
            core = &scenario->materials[k];
            least = index;
        }
    }
    return !job->confined[cladding] && own > 0 && least >= CORE_CONTRAST * own ? core : NULL;
}

// A material, and the cells that it lies on.
typedef struct {
    const Material *material;
    double cell;
} Resolved;

// A resonator's free spectral range may move by as much as the grid moves it.
static double group_tolerance(Resolved own, Resolved core, double dt, double frequency) {
    const double complex epsilon = material_epsilon(own.material, frequency);
    const double in_own =
        grid_group_error(own.cell, dt, cabs(material_index(own.material, frequency)), frequency);
    const double in_core =
        core.material
            ? grid_group_error(core.cell, dt, dielectric_index(core.material, frequency), frequency)
            : 0;
    return fmax(fmax(in_own, in_core / CLADDING_SHARE),
                fmax(UNSEEN_WIDTH * cimag(epsilon) / fabs(creal(epsilon)), REAL_EPSILON));
}

static void sample_material(const RefitJob *job, size_t index, FitSample *samples) {
    const Material *material = &job->scenario->materials[index], *core = core_within(job, index);
    const Resolved own = {material, cell_in(job, material)}, inner = {core, cell_in(job, core)};
    const FitError tolerance = tolerance_of(&job->scenario->domain, material);
    for (size_t k = 0; k < job->run.count; k++) {
        const BandSample at = job->run.samples[k];
        const double complex epsilon = material_epsilon(material, at.frequency);
        const bool resonates = LEAST_Q * cimag(epsilon) < creal(epsilon);
        const double group = fmax(group_tolerance(own, inner, job->grid->dt, at.frequency),
                                  resonates ? 0 : tolerance.epsilon);
        samples[k] = (FitSample){
            at.frequency,
            epsilon,
            {at.slack * tolerance.epsilon, at.slack * tolerance.loss, at.slack * group}};
    }
}

// Where the face of a metal runs into a PML, only its loss keeps surface plasmons from growing.
// They reach up to where Re ε turns positive, so the fit must follow roughly as far as that.
static size_t cover_plasmons(const RefitJob *job, size_t index, FitSample *samples) {
    const Material *material = &job->scenario->materials[index];
    const Grid *grid = job->grid;
    size_t count = job->run.count;
    if (!job->surroundings[index] || !grid_has_boundary(grid, BOUNDARY_PML) ||
        grid->polarization == POLARIZATION_TM ||
        !material_is_plasmonic(material, job->run.band.low)) {
        return count;
    }
    double frequency = job->run.samples[count - 1].frequency;
    while (count < job->run.count + PLASMON_SAMPLES && material_is_plasmonic(material, frequency)) {
        frequency *= PLASMON_STEP;
        samples[count++] =
            (FitSample){frequency, material_epsilon(material, frequency), PLASMON_ERROR};
    }
    for (size_t k = job->run.first_in_band + RUN_BAND_SAMPLES; k < job->run.count; k++) {
        FitError *allowed = &samples[k].allowed;
        if (creal(samples[k - 1].epsilon) < 0) {
            allowed->epsilon = fmin(allowed->epsilon, PLASMON_ERROR.epsilon);
            allowed->loss = fmin(allowed->loss, PLASMON_ERROR.loss);
        }
    }
    return count;
}

static FitLimits limits_of(const RefitJob *job) {
    const double dt = job->grid->dt / job->scenario->run.courant;
    return (FitLimits){dt, material_least_epsilon(job->scenario, job->grid, dt),
                       mixing_shortest_cheap_tau(job->grid->dt), MOST_Q, .most_terms = MOST_TERMS};
}

static bool is_refittable(const RefitJob *job, size_t index) {
    const Material *material = &job->scenario->materials[index];
    return material->from_library && material->response_count > 0 &&
           material->stated.tangent == 0 &&
           !material_is_opaque(material, job->main_frequency, job->grid->skin_cell);
}

static void refit_material(const RefitJob *job, size_t index, Pool *pool, Refits *refits) {
    const Material *library = &job->scenario->materials[index];
    FitSample samples[COUNT_OF(job->run.samples) + PLASMON_SAMPLES];
    sample_material(job, index, samples);
    const FitTarget target = {samples, cover_plasmons(job, index, samples)};
    Fit fit;
    if (!fit_cheapest(target, limits_of(job), mixing_cost(library, job->grid->dt) - 1, pool,
                      &fit)) {
        return;
    }
    const Material found = fit_material(&fit);
    if (material_pole_count(&found) > material_pole_count(library) ||
        material_is_opaque(&found, job->main_frequency, job->grid->skin_cell)) {
        return;
    }
    Material *fitted = &refits->scenario.materials[index];
    fitted->epsilon = fit.epsilon;
    fitted->conductivity = fit.conductivity;
    fitted->responses = pool_copy(pool, fit.terms, fit.term_count, sizeof(Response));
    fitted->response_count = fit.term_count;
    const FitTarget in_band = {samples + job->run.first_in_band, RUN_BAND_SAMPLES};
    refits->items[refits->count++] = (Refit){library, fitted, fit_error(in_band, &found)};
}

bool refit_materials(const Scenario *scenario, const Excitations *excitations, const Grid *grid,
                     const bool *surroundings, Pool *pool, Refits *refits) {
    *refits = (Refits){.scenario = *scenario, .measured = refits->measured};
    RefitJob job = {scenario, grid, .main_frequency = excitations->main_frequency,
                    .surroundings = surroundings};
    size_t candidates = 0;
    for (size_t k = 0; k < scenario->material_count; k++) {
        candidates += is_refittable(&job, k);
    }
    if (candidates == 0 || scenario->domain.fit_tolerance == 0 || scenario->run.release == 1) {
        return true;
    }
    job.run = run_band_of(scenario, excitations);
    job.confined = pool_allocate(pool, scenario->material_count, sizeof(bool));
    refits->band = job.run.band;
    refits->items = pool_allocate(pool, candidates, sizeof(Refit));
    refits->scenario.materials =
        pool_copy(pool, scenario->materials, scenario->material_count, sizeof(Material));
    if (pool->failed || !surroundings_find_confined(scenario, job.confined)) {
        return false;
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        if (is_refittable(&job, k)) {
            refit_material(&job, k, pool, refits);
        }
    }
    return !pool->failed;
}

static uint64_t hash_terms(uint64_t hash, const Material *fitted) {
    hash = hash_number(hash_number(hash, fitted->epsilon), fitted->conductivity);
    for (size_t r = 0; r < fitted->response_count; r++) {
        const Response *term = &fitted->responses[r];
        const double values[] = {term->delta, term->frequency, term->gamma, term->tau};
        hash = hash_numbers(hash, (Numbers){values, COUNT_OF(values)});
    }
    return hash;
}

uint64_t refits_hash(const Refits *refits) {
    uint64_t hash = 0;
    for (size_t k = 0; k < refits->count; k++) {
        hash = hash_terms(hash, refits->items[k].fitted);
    }
    for (size_t k = 0; k < refits->measured.count; k++) {
        hash = hash_terms(hash, refits->measured.items[k].fitted);
    }
    for (size_t k = 0; k < refits->scenario.material_count; k++) {
        const Material *material = &refits->scenario.materials[k];
        hash = material->stated.tangent > 0 ? hash_terms(hash, material) : hash;
    }
    return hash;
}

void refits_report(const Refits *refits, Report *report) {
    const Band band = refits->band;
    const bool optical = band.low > LOWEST_OPTICAL_FREQUENCY;
    for (size_t k = 0; k < refits->count; k++) {
        const Refit *refit = &refits->items[k];
        report_note(report,
                    "'%s' is refitted from %s to %s as %s%s, within %s%s%s; 'fit_tolerance = 0' "
                    "keeps its %s",
                    refit->library->section.name,
                    format_spectral(optical ? band.high : band.low, optical).text,
                    format_spectral(optical ? band.low : band.high, optical).text,
                    terms_text(refit->fitted).text,
                    refit->fitted->conductivity > 0 ? " and a conductivity" : "",
                    error_text("", refit->error.epsilon, "ε").text,
                    error_text(", ", refit->error.loss, "loss").text,
                    error_text(", ", refit->error.group, "group index").text,
                    terms_text(refit->library).text);
    }
    measured_fits_report(&refits->measured, report);
}
