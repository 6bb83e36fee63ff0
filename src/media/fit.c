// The best fit of each cost grows from those of the two costs below it, by one term. That term is
// tried at many positions, and then all the poles move.
#include "media/fit.h"

#include <math.h>

#include "core/constants.h"
#include "core/list.h"
#include "media/material.h"
#include "scenario/fingerprint.h"

enum { TRIED_POSITIONS = 12, REMEMBERED = 16 };

// New poles are tried up to this factor beyond the samples.
static const double REACH = 2.5;
// As shares of a Lorentz pole's frequency.
static const double TRIED_WIDTHS[] = {0.1, 0.5};
// Above this mean squared residual, the largest one cannot be brought down to 1.
static const double HOPELESS_MISFIT = 1;
// A resonance is also tried at the largest lack of loss, with these widths.
static const double PEAK_WIDTHS[] = {0.003, 0.015, 0.06, 0.25};
// Each stored number must divide the misfit by this. The search ends after so many that do not.
static const double WORTHWHILE_GAIN = 1.2;
enum { PATIENCE = 4 };

static bool has_drude_term(const Fit *fit) {
    bool found = false;
    for (size_t t = 0; t < fit->term_count; t++) {
        found |= fit->terms[t].kind == RESPONSE_DRUDE;
    }
    return found;
}

// A Drude term would turn a dielectric into a metal below the samples.
static bool may_add(const TermFitter *fitter, const Fit *fit, ResponseKind kind) {
    if (!isfinite(fit->misfit) || fit->term_count == (size_t)fitter->limits.most_terms) {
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

// The best fits of the latest cost and of the one below it.
typedef struct {
    Fit best, cheaper;
} Ladder;

static Ladder ladder_start(const TermFitter *fitter) {
    Ladder ladder = {.best.may_conduct = fitter->lossy, .cheaper.misfit = INFINITY};
    fit_strengths(fitter, &ladder.best);
    return ladder;
}

static Ladder ladder_step(const TermFitter *fitter, const Ladder *ladder) {
    return (Ladder){better(better(grown(fitter, &ladder->cheaper, RESPONSE_LORENTZ),
                                  grown(fitter, &ladder->best, RESPONSE_DRUDE)),
                           grown(fitter, &ladder->best, RESPONSE_DEBYE)),
                    ladder->best};
}

typedef struct {
    FitTarget target;
    FitLimits limits;
    int most_cost;
    bool insists;
} Question;

typedef bool Search(const Question *question, Pool *pool, Fit *fit);

static bool search_cheapest(const Question *question, Pool *pool, Fit *fit) {
    const TermFitter fitter = term_fitter(question->target, question->limits, pool);
    if (pool->failed) {
        return false;
    }
    Ladder ladder = ladder_start(&fitter);
    for (int cost = 0; cost <= question->most_cost && cost <= 2 * question->limits.most_terms;
         cost++) {
        ladder = cost > 0 ? ladder_step(&fitter, &ladder) : ladder;
        if (accept(&fitter, ladder.best, fit)) {
            return true;
        }
    }
    return false;
}

// The frequency at which the fit lacks most loss, against the allowed error.
static double largest_lack(const TermFitter *fitter, const Fit *fit) {
    const Material material = fit_material(fit);
    double peak = 0, most = -INFINITY;
    for (size_t k = 0; k < fitter->target.count; k++) {
        const FitSample *sample = &fitter->target.samples[k];
        const double lack =
            cimag(sample->epsilon - material_epsilon(&material, sample->frequency)) *
            fitter->weights[k].imaginary;
        peak = lack > most ? sample->frequency : peak;
        most = fmax(most, lack);
    }
    return peak;
}

static Fit seeded_at_lack(const TermFitter *fitter, const Fit *base) {
    const double peak = largest_lack(fitter, base);
    Fit best = {.misfit = INFINITY};
    for (size_t w = 0; w < COUNT_OF(PEAK_WIDTHS); w++) {
        Fit fit = *base;
        fit.terms[fit.term_count++] =
            (Response){RESPONSE_LORENTZ, .frequency = peak, .gamma = PEAK_WIDTHS[w] * peak};
        fit_strengths(fitter, &fit);
        best = better(best, fit);
    }
    return best;
}

// One Lorentz pole becomes two narrower ones, whose tails fall faster.
static Fit seeded_by_split(const TermFitter *fitter, const Fit *base) {
    Fit best = {.misfit = INFINITY};
    for (size_t t = 0; t < base->term_count; t++) {
        Fit fit = *base;
        Response *own = &fit.terms[t], *twin = &fit.terms[fit.term_count++];
        if (own->kind == RESPONSE_LORENTZ && own->delta > 0) {
            const double shift = 1 + fmin(own->gamma / own->frequency, 1) / 5;
            own->gamma *= 0.7;
            *twin = *own;
            own->frequency /= shift;
            twin->frequency *= shift;
            fit_strengths(fitter, &fit);
            best = better(best, fit);
        }
    }
    return best;
}

// Measured data have lines that `grown` misses, and edges that need poles of little loss.
static Fit grown_narrow(const TermFitter *fitter, const Fit *base) {
    Fit best = {.misfit = INFINITY};
    if (!fitter->lossy || !may_add(fitter, base, RESPONSE_LORENTZ)) {
        return best;
    }
    Fit seeds[] = {seeded_at_lack(fitter, base), seeded_by_split(fitter, base),
                   seeded(fitter, base, RESPONSE_LORENTZ, PEAK_WIDTHS[0])};
    for (Fit *seed = seeds; seed < seeds + COUNT_OF(seeds); seed++) {
        if (isfinite(seed->misfit)) {
            fit_positions(fitter, seed);
            best = better(best, *seed);
        }
    }
    return best;
}

// The misfit times WORTHWHILE_GAIN for each stored number. Far from the target, a smaller gain will
// do.
static double price_of(const TermFitter *fitter, const Fit *fit, int cost) {
    const double mean = fit->misfit / (double)fitter->target.count;
    return (mean > 1 ? mean * mean : mean) * pow(WORTHWHILE_GAIN, cost);
}

typedef struct {
    Fit fit;
    double price;
    int cost;
    bool meets_target;
} Offer;

static Offer best_offer(const TermFitter *fitter, int most_cost, bool insists) {
    Ladder ladder = ladder_start(fitter);
    Offer offer = {fit_rounded(fitter, ladder.best), .price = INFINITY};
    for (int cost = 0; cost <= most_cost && (insists || cost <= offer.cost + PATIENCE); cost++) {
        if (cost > 0) {
            const Fit narrow = grown_narrow(fitter, &ladder.cheaper);
            ladder = ladder_step(fitter, &ladder);
            ladder.best = better(ladder.best, narrow);
        }
        if (!isfinite(ladder.best.misfit)) {
            continue;
        }
        fit_positions(fitter, &ladder.best);
        Offer own = {.price = price_of(fitter, &ladder.best, cost), cost};
        own.meets_target = accept(fitter, ladder.best, &own.fit);
        if (own.meets_target) {
            offer.meets_target = true;
            return insists || own.price < offer.price ? own : offer;
        }
        if (own.price < offer.price) {
            own.fit = fit_rounded(fitter, ladder.best);
            offer = own;
        }
    }
    return offer;
}

// A dielectric gets the poles of a metal only if it needs them; see unit_term.
static bool search_worthwhile(const Question *question, Pool *pool, Fit *fit) {
    TermFitter fitter = term_fitter(question->target, question->limits, pool);
    if (pool->failed) {
        return false;
    }
    Offer offer = best_offer(&fitter, question->most_cost, question->insists);
    if (!fitter.metal && (!offer.meets_target || offer.cost > 2)) {
        fitter.metal = true;
        const Offer other = best_offer(
            &fitter, offer.meets_target ? offer.cost - 2 : question->most_cost, question->insists);
        if (other.meets_target ||
            (!offer.meets_target && other.price * WORTHWHILE_GAIN < offer.price)) {
            offer = other;
        }
    }
    *fit = offer.fit;
    return true;
}

typedef struct {
    uint64_t question; // its hash
    bool found;
    Fit fit;
} Answer;

// The runs of a sweep mostly ask for the same fits, which take longer than a small run does.
static bool answer(Search *search, const Question *question, Pool *pool, Fit *fit) {
    static _Thread_local Answer answers[REMEMBERED];
    static _Thread_local size_t answer_count;
    const FitLimits *limits = &question->limits;
    const double settings[] = {
        limits->dt,           limits->least_epsilon,    limits->shortest_tau, limits->most_q,
        limits->slowest_held, limits->most_terms,       limits->any_poles,    question->most_cost,
        question->insists,    search == search_cheapest};
    const uint64_t hash =
        hash_bytes(hash_bytes(0, settings, sizeof settings), question->target.samples,
                   question->target.count * sizeof *question->target.samples);
    const Answer *known = answers;
    while (known < answers + REMEMBERED && known->question != hash) {
        known++;
    }
    Answer fresh = {.question = hash};
    if (known == answers + REMEMBERED) {
        fresh.found = search(question, pool, &fresh.fit);
        answers[answer_count++ % REMEMBERED] = pool->failed ? (Answer){0} : fresh;
        known = &fresh;
    }
    *fit = known->fit;
    return known->found;
}

bool fit_cheapest(FitTarget target, FitLimits limits, int most_cost, Pool *pool, Fit *fit) {
    return answer(search_cheapest, &(Question){target, limits, most_cost, true}, pool, fit);
}

bool fit_worthwhile(FitTarget target, FitLimits limits, bool insists, Pool *pool, Fit *fit) {
    const Question question = {target, limits, 2 * limits.most_terms, insists};
    return answer(search_worthwhile, &question, pool, fit);
}
