#include "media/fit_terms.h"

#include <math.h>

#include "core/constants.h"
#include "core/least_squares.h"
#include "media/material.h"

// The columns of the linear problem: what is to be matched, and then one for each unknown.
enum { COLUMN_TARGET, COLUMN_EPSILON, COLUMN_CONDUCTIVITY, COLUMN_TERMS };
enum { MOST_COLUMNS = COLUMN_TERMS + FIT_MOST_TERMS, MOST_POSITIONS = 2 * FIT_MOST_TERMS };
enum { RESIDUALS_PER_SAMPLE = 3, DESCENT_STEPS = 16, LAWSON_ROUNDS = 8, LAWSON_STEPS = 2 };
enum { POSITION_BITS = 12, STRENGTH_BITS = 20 };

// Poles lie between these shares of the first sample's frequency and of the Nyquist frequency.
static const double LOWEST_POLE = 1e-3, HIGHEST_POLE = 0.7;
// A pole within this factor of the samples must be damped, so that no source makes it ring.
static const double CLEARANCE = 1.1;
static const double LEAST_EMPHASIS = 0.05;

static size_t residual_count(const TermFitter *fitter) {
    return RESIDUALS_PER_SAMPLE * fitter->target.count;
}

static void reset_emphasis(const TermFitter *fitter) {
    for (size_t r = 0; r < residual_count(fitter); r++) {
        fitter->emphasis[r] = 1;
    }
}

static bool is_metal(FitTarget target) {
    double least = INFINITY, least_in_metal = INFINITY;
    for (const FitSample *at = target.samples; at < target.samples + target.count; at++) {
        least = fmin(least, at->allowed.epsilon);
        least_in_metal =
            fmin(least_in_metal, creal(at->epsilon) < 0 ? at->allowed.epsilon : INFINITY);
    }
    return least_in_metal <= least;
}

TermFitter term_fitter(FitTarget target, FitLimits limits, Pool *pool) {
    const size_t rows = RESIDUALS_PER_SAMPLE * target.count;
    TermFitter fitter = {
        .target = target,
        .limits = limits,
        .metal = limits.any_poles || is_metal(target),
        .weights = pool_allocate(pool, target.count, sizeof(FitWeights)),
        .emphasis = pool_allocate(pool, rows, sizeof(double)),
        .columns = pool_allocate(pool, rows * MOST_COLUMNS, sizeof(double)),
        .residuals = pool_allocate(pool, rows, sizeof(double)),
        .work = pool_allocate(pool, LEAST_SQUARES_WORK(rows, MOST_POSITIONS), sizeof(double))};
    if (pool->failed) {
        return fitter;
    }
    for (size_t k = 0; k < target.count; k++) {
        fitter.weights[k] = fit_weights(target, k);
        fitter.lossy |= cimag(target.samples[k].epsilon) > 0;
    }
    reset_emphasis(&fitter);
    return fitter;
}

Material fit_material(const Fit *fit) {
    return (Material){.epsilon = fit->epsilon,
                      .mu = 1,
                      .conductivity = fit->conductivity,
                      .responses = fit->terms,
                      .response_count = fit->term_count};
}

// A narrower resonance could hide between two samples whose loss matters.
static double least_width(const TermFitter *fitter, double frequency) {
    const FitTarget target = fitter->target;
    double width = frequency / fitter->limits.most_q;
    for (const FitSample *at = target.samples + 1; at < target.samples + target.count; at++) {
        if (at[-1].frequency <= frequency && frequency < at->frequency &&
            isfinite(at[-1].allowed.loss + at->allowed.loss)) {
            width = fmax(width, at->frequency - at[-1].frequency);
        }
    }
    return width;
}

// The term with a strength of 1, and its pole within the limits. A dielectric gets no Lorentz pole
// below the samples: ε would be negative just above it, and surface waves there can grow in a PML.
static Response unit_term(const TermFitter *fitter, Response term) {
    const FitTarget target = fitter->target;
    const double first = target.samples[0].frequency;
    const double low = first / CLEARANCE,
                 high = target.samples[target.count - 1].frequency * CLEARANCE;
    const double lowest = LOWEST_POLE * first, highest = HIGHEST_POLE / (PI * fitter->limits.dt);
    if (term.kind == RESPONSE_DEBYE) {
        const double tau = fmax(fmin(term.tau, 1 / lowest), fitter->limits.shortest_tau);
        return (Response){RESPONSE_DEBYE, .delta = 1, .tau = tau};
    }
    double gamma = fitter->lossy ? fmin(term.gamma, highest) : 0;
    if (term.kind == RESPONSE_DRUDE) {
        return (Response){RESPONSE_DRUDE, .frequency = 1, .gamma = gamma};
    }
    double frequency = fmin(fmax(term.frequency, fitter->metal ? lowest : first), highest);
    if (frequency > low && frequency < high && fitter->lossy) {
        gamma = fmax(gamma, least_width(fitter, frequency));
    } else if (frequency > low && frequency < high) {
        frequency = fitter->metal && frequency * frequency < low * high ? low : fmin(high, highest);
    }
    return (Response){RESPONSE_LORENTZ, .delta = 1, .frequency = frequency, .gamma = gamma};
}

static double *column_of(const TermFitter *fitter, size_t column) {
    return fitter->columns + column * residual_count(fitter);
}

// The residuals for an error of ε as large as that of `part`, or with no part, of the samples.
static void fill_column(const TermFitter *fitter, size_t column, const Material *part,
                        double offset) {
    double *rows = column_of(fitter, column), next = 0;
    for (size_t k = fitter->target.count; k-- > 0;) {
        const FitSample *sample = &fitter->target.samples[k];
        const FitWeights *weights = &fitter->weights[k];
        const double complex value =
            offset + (part ? material_epsilon(part, sample->frequency) : sample->epsilon);
        const size_t r = RESIDUALS_PER_SAMPLE * k;
        rows[r] = fitter->emphasis[r] * weights->real * creal(value);
        rows[r + 1] = fitter->emphasis[r + 1] * weights->imaginary * cimag(value);
        rows[r + 2] =
            fitter->emphasis[r + 2] * (weights->own * creal(value) + weights->next * next);
        next = creal(value);
    }
}

// Each term comes with the constant that cancels it at the Nyquist frequency. So the fit is stable
// whenever the unknowns are not negative.
static void solve_strengths(const TermFitter *fitter, Fit *fit, double *residuals) {
    double offsets[FIT_MOST_TERMS], unknowns[MOST_COLUMNS];
    fill_column(fitter, COLUMN_TARGET, NULL, -fitter->limits.least_epsilon);
    fill_column(fitter, COLUMN_EPSILON, &(Material){.epsilon = 1}, 0);
    fill_column(fitter, COLUMN_CONDUCTIVITY, &(Material){.conductivity = fit->may_conduct}, 0);
    for (size_t t = 0; t < fit->term_count; t++) {
        fit->terms[t] = unit_term(fitter, fit->terms[t]);
        const Material part = {.responses = &fit->terms[t], .response_count = 1};
        const bool is_held = fit->terms[t].frequency >= fitter->limits.slowest_held;
        offsets[t] = is_held ? -material_nyquist_epsilon(&part, fitter->limits.dt) : 0;
        fill_column(fitter, COLUMN_TERMS + t, &part, offsets[t]);
    }
    const LinearProblem problem = {column_of(fitter, COLUMN_EPSILON),
                                   column_of(fitter, COLUMN_TARGET), residual_count(fitter),
                                   COLUMN_TERMS - COLUMN_EPSILON + fit->term_count};
    fit->misfit = least_squares_nonnegative(problem, &unknowns[COLUMN_EPSILON], residuals);
    fit->epsilon = fitter->limits.least_epsilon + unknowns[COLUMN_EPSILON];
    fit->conductivity = unknowns[COLUMN_CONDUCTIVITY];
    for (size_t t = 0; t < fit->term_count; t++) {
        const double strength = unknowns[COLUMN_TERMS + t];
        fit->epsilon += strength * offsets[t];
        if (fit->terms[t].kind == RESPONSE_DRUDE) {
            fit->terms[t].frequency = sqrt(strength);
        } else {
            fit->terms[t].delta = strength;
        }
    }
}

void fit_strengths(const TermFitter *fitter, Fit *fit) {
    solve_strengths(fitter, fit, fitter->residuals);
}

// The numbers that place the poles.
static size_t list_positions(const TermFitter *fitter, Fit *fit, double *positions[]) {
    size_t count = 0;
    for (Response *term = fit->terms; term < fit->terms + fit->term_count; term++) {
        if (term->kind == RESPONSE_LORENTZ) {
            positions[count++] = &term->frequency;
        }
        if (fitter->lossy) {
            positions[count++] = term->kind == RESPONSE_DEBYE ? &term->tau : &term->gamma;
        }
    }
    return count;
}

typedef struct {
    const TermFitter *fitter;
    Fit start;
} Descent;

// The parameters are the logarithms of the factors on the positions.
static Fit moved_fit(const Descent *descent, const double *parameters, double *residuals) {
    Fit fit = descent->start;
    double *positions[MOST_POSITIONS];
    const size_t count = list_positions(descent->fitter, &fit, positions);
    for (size_t k = 0; k < count; k++) {
        *positions[k] *= exp(fmin(fmax(parameters[k], -5), 5));
    }
    solve_strengths(descent->fitter, &fit, residuals);
    return fit;
}

static void evaluate(const void *descent, const double *parameters, double *residuals) {
    moved_fit(descent, parameters, residuals);
}

static void descend(const TermFitter *fitter, int steps, Fit *fit) {
    const Descent descent = {fitter, *fit};
    double *positions[MOST_POSITIONS], parameters[MOST_POSITIONS] = {0};
    const LeastSquares problem = {evaluate, &descent, residual_count(fitter),
                                  list_positions(fitter, fit, positions)};
    least_squares_descend(&problem, problem.parameter_count > 0 ? steps : 0, parameters,
                          fitter->work);
    *fit = moved_fit(&descent, parameters, fitter->residuals);
}

void fit_positions(const TermFitter *fitter, Fit *fit) {
    descend(fitter, DESCENT_STEPS, fit);
}

static double rounded(double value, int bits, double (*to_whole)(double)) {
    int exponent = 0;
    const double digits = to_whole(ldexp(frexp(value, &exponent), bits));
    return ldexp(digits, exponent - bits);
}

// Mathematical libraries differ in their last bits, and rounding hides that. Strengths go down and
// ε goes up, which keeps the fit stable.
Fit fit_rounded(const TermFitter *fitter, Fit fit) {
    double *positions[MOST_POSITIONS];
    const size_t count = list_positions(fitter, &fit, positions);
    for (size_t k = 0; k < count; k++) {
        *positions[k] = rounded(*positions[k], POSITION_BITS, round);
    }
    fit_strengths(fitter, &fit);
    fit.epsilon = rounded(fit.epsilon, STRENGTH_BITS, ceil);
    fit.conductivity = rounded(fit.conductivity, STRENGTH_BITS, floor);
    size_t kept = 0;
    for (size_t t = 0; t < fit.term_count; t++) {
        Response term = fit.terms[t];
        double *strength = term.kind == RESPONSE_DRUDE ? &term.frequency : &term.delta;
        *strength = rounded(*strength, STRENGTH_BITS, floor);
        if (*strength > 0) {
            fit.terms[kept++] = term;
        }
    }
    fit.term_count = kept;
    return fit;
}

// Lawson's method: more weight on the largest residuals leads towards the least maximum.
static void emphasise_largest(const TermFitter *fitter) {
    double *emphasis = fitter->emphasis, largest = 0;
    for (size_t r = 0; r < residual_count(fitter); r++) {
        emphasis[r] = sqrt(emphasis[r] * fabs(fitter->residuals[r]));
        largest = fmax(largest, emphasis[r]);
    }
    for (size_t r = 0; r < residual_count(fitter); r++) {
        emphasis[r] = fmax(emphasis[r] / largest, LEAST_EMPHASIS);
    }
}

double fit_finish(const TermFitter *fitter, Fit *fit) {
    Fit moving = *fit;
    double least = INFINITY;
    for (int k = 0; k < LAWSON_ROUNDS && least > 1; k++) {
        descend(fitter, LAWSON_STEPS, &moving);
        const Fit candidate = fit_rounded(fitter, moving);
        const Material material = fit_material(&candidate);
        const double excess = fit_excess(fitter->target, &material);
        if (excess < least) {
            least = excess;
            *fit = candidate;
        }
        emphasise_largest(fitter);
    }
    reset_emphasis(fitter);
    return least;
}
