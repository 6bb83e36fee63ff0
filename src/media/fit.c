// The best fit of each cost grows from those of the two costs below it, by one term. That term is
// tried at many positions, and then all the poles move.
#include "media/fit.h"

#include <math.h>

#include "core/constants.h"
#include "core/list.h"
#include "scenario/fingerprint.h"

enum { MOST_COST = 2 * FIT_MOST_TERMS, TRIED_POSITIONS = 12, REMEMBERED = 16 };

// New poles are tried up to this factor beyond the samples.
static const double REACH = 2.5;
// As shares of a Lorentz pole's frequency.
static const double TRIED_WIDTHS[] = {0.1, 0.5};
// Above this mean squared residual, the largest one cannot be brought down to 1.
static const double HOPELESS_MISFIT = 1;

static bool has_drude_term(const Fit *fit) {
    bool found = false;
    for (size_t t = 0; t < fit->term_count; t++) {
        found |= fit->terms[t].kind == RESPONSE_DRUDE;
    }
    return found;
}

// A Drude term would turn a dielectric into a metal below the samples.
static bool may_add(const TermFitter *fitter, const Fit *fit, ResponseKind kind) {
    if (!isfinite(fit->misfit) || fit->term_count == FIT_MOST_TERMS) {
        return false;
    }
    return kind == RESPONSE_DRUDE ? fitter->metal && !has_drude_term(fit)
                                  : kind == RESPONSE_LORENTZ || fitter->lossy;
}

static Fit better(Fit a, Fit b) {
    return b.misfit < a.misfit * (1 - 1e-6) ? b : a;
}

// The fit with one more term, at the best of the tried positions.
static Fit seeded(const TermFitter *fitter, const Fit *base, ResponseKind kind, double width) {
    const FitTarget target = fitter->target;
    const double low = target.samples[0].frequency / REACH;
    const double high = target.samples[target.count - 1].frequency * REACH;
    Fit best = {.misfit = INFINITY};
    for (int k = 0; k < TRIED_POSITIONS; k++) {
        const double frequency = high * pow(low / high, (double)k / (TRIED_POSITIONS - 1));
        Fit fit = *base;
        fit.terms[fit.term_count++] =
            (Response){kind, .frequency = frequency, .gamma = width * frequency,
                       .tau = 1 / (2 * PI * frequency)};
        fit_strengths(fitter, &fit);
        best = better(best, fit);
    }
    return best;
}

static Fit grown(const TermFitter *fitter, const Fit *base, ResponseKind kind) {
    Fit best = {.misfit = INFINITY};
    const size_t widths = kind == RESPONSE_LORENTZ && fitter->lossy ? COUNT_OF(TRIED_WIDTHS) : 1;
    for (size_t w = 0; w < widths && may_add(fitter, base, kind); w++) {
        Fit fit = seeded(fitter, base, kind, TRIED_WIDTHS[w]);
        fit_positions(fitter, &fit);
        best = better(best, fit);
    }
    return best;
}

static bool meets_target(const TermFitter *fitter, Fit *fit) {
    return fit->misfit < HOPELESS_MISFIT * (double)fitter->target.count &&
           fit_finish(fitter, fit) <= 1;
}

// Whether the fit can be made to meet the target, if possible without its conductivity.
static bool accept(const TermFitter *fitter, Fit fit, Fit *result) {
    if (!meets_target(fitter, &fit)) {
        return false;
    }
    *result = fit;
    if (fit.conductivity > 0) {
        fit.may_conduct = false;
        fit_positions(fitter, &fit);
        *result = meets_target(fitter, &fit) ? fit : *result;
    }
    return true;
}

static bool search(FitTarget target, FitLimits limits, int most_cost, Pool *pool, Fit *fit) {
    const TermFitter fitter = term_fitter(target, limits, pool);
    if (pool->failed) {
        return false;
    }
    Fit best = {.may_conduct = fitter.lossy}, cheaper = {.misfit = INFINITY};
    fit_strengths(&fitter, &best);
    for (int cost = 0; cost <= most_cost && cost <= MOST_COST; cost++) {
        if (cost > 0) {
            const Fit next = better(better(grown(&fitter, &cheaper, RESPONSE_LORENTZ),
                                           grown(&fitter, &best, RESPONSE_DRUDE)),
                                    grown(&fitter, &best, RESPONSE_DEBYE));
            cheaper = best;
            best = next;
        }
        if (accept(&fitter, best, fit)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    uint64_t question; // a hash of the arguments
    bool found;
    Fit fit;
} Answer;

// The runs of a sweep mostly ask for the same fits, which take longer than a small run does.
bool fit_cheapest(FitTarget target, FitLimits limits, int most_cost, Pool *pool, Fit *fit) {
    static _Thread_local Answer answers[REMEMBERED];
    static _Thread_local size_t answer_count;
    const uint64_t question = hash_bytes(hash_bytes((uint64_t)most_cost, &limits, sizeof limits),
                                         target.samples, target.count * sizeof *target.samples);
    const Answer *known = answers;
    while (known < answers + REMEMBERED && known->question != question) {
        known++;
    }
    Answer fresh = {.question = question};
    if (known == answers + REMEMBERED) {
        fresh.found = search(target, limits, most_cost, pool, &fresh.fit);
        answers[answer_count++ % REMEMBERED] = pool->failed ? (Answer){0} : fresh;
        known = &fresh;
    }
    *fit = known->fit;
    return known->found;
}
