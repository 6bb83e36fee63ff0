#include "sources/currents.h"

#include <math.h>
#include <string.h>

#include "core/sort.h"
#include "grid/site.h"

uint32_t currents_add_generator(Currents *currents, SignalGenerator generator) {
    const size_t first = currents->signal_count;
    currents->signal_count += generator.signal_count;
    currents->state_count += generator.state_count;
    currents->pool->failed |= !LIST_PUSH(&currents->generators, generator);
    return (uint32_t)first;
}

typedef struct {
    const Excitation *excitation;
    double delay, dt;
} DelayedExcitation;

// NOLINTNEXTLINE(readability-non-const-parameter): other generators change their state
static void fill_excitation(const SignalGenerator *generator, int64_t step, double *state,
                            Real *signals) {
    (void)state;
    const DelayedExcitation *delayed = generator->data;
    const double time = (double)step * delayed->dt - delayed->delay;
    const double complex for_h = excitation_analytic(delayed->excitation, time);
    const double complex for_e = excitation_analytic(delayed->excitation, time + delayed->dt / 2);
    signals[SIGNAL_H_REAL] = (Real)creal(for_h);
    signals[SIGNAL_H_IMAGINARY] = (Real)cimag(for_h);
    signals[SIGNAL_E_REAL] = (Real)creal(for_e);
    signals[SIGNAL_E_IMAGINARY] = (Real)cimag(for_e);
}

uint32_t currents_add_excitation(Currents *currents, const Excitation *excitation, double delay) {
    const DelayedExcitation delayed = {excitation, delay, currents->media->grid->dt};
    const SignalGenerator generator = {.fill = fill_excitation,
                                       .data =
                                           pool_copy(currents->pool, &delayed, 1, sizeof delayed),
                                       .signal_count = EXCITATION_SIGNALS};
    return currents_add_generator(currents, generator);
}

void currents_inject(Currents *currents, Injection injection) {
    currents->pool->failed |= injection.weight != 0 && !LIST_PUSH(&currents->injections, injection);
}

void currents_add(Currents *currents, Site site, double density, uint32_t signal) {
    const Grid *grid = currents->media->grid;
    const double weight = density * scaling_current(&currents->scaling, grid, site);
    currents_inject(currents, (Injection){grid_locate(grid, site).site, signal, weight});
}

// By how much the field at a site leads that at its image within the period, in radians.
static double bloch_lead(const Currents *currents, Site site, uint32_t signal) {
    const Grid *grid = currents->media->grid;
    int64_t periods[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int64_t index = site_index(site, axis);
        periods[axis] = (index - grid_wrap(grid, axis, index)) / grid->cells[axis];
    }
    return bloch_turn(&currents->bloch->phases[bloch_wave_of_signal(currents->bloch, signal)],
                      periods);
}

void currents_add_phasor(Currents *currents, Site site, double complex phasor, uint32_t signals) {
    if (currents->bloch && currents->bloch->count > 0) {
        phasor *= cexp(-I * bloch_lead(currents, site, signals));
    }
    const bool on_e = slot_phase(site.slot) == PHASE_E;
    currents_add(currents, site, creal(phasor), signals + (on_e ? SIGNAL_E_REAL : SIGNAL_H_REAL));
    currents_add(currents, site, -cimag(phasor),
                 signals + (on_e ? SIGNAL_E_IMAGINARY : SIGNAL_H_IMAGINARY));
}

void currents_take(Currents *currents, Currents *part) {
    const size_t count = part->injections.count;
    if (part->pool->failed || !LIST_RESERVE(&currents->injections, count)) {
        currents->pool->failed = true;
    } else if (count > 0) {
        memcpy(currents->injections.items + currents->injections.count, part->injections.items,
               count * sizeof(Injection));
        currents->injections.count += count;
    }
    LIST_FREE(&part->injections);
}

// By site, signal and weight: a total order, so that sums round alike with any qsort.
static int compare_injections(const void *first, const void *second) {
    const Injection *a = first, *b = second;
    const int by_site = site_compare(a->site, b->site);
    if (by_site != 0) {
        return by_site;
    }
    if (a->signal != b->signal) {
        return a->signal < b->signal ? -1 : 1;
    }
    return (a->weight > b->weight) - (a->weight < b->weight);
}

// Leaves one injection for each site and signal, in order, and none in a perfect conductor.
static void merge_injections(Currents *currents) {
    Injection *items = currents->injections.items;
    size_t kept = 0;
    sort_in_parallel(items, currents->injections.count, sizeof *items, compare_injections);
    for (size_t k = 0; k < currents->injections.count; k++) {
        if (kept > 0 && site_compare(items[kept - 1].site, items[k].site) == 0 &&
            items[kept - 1].signal == items[k].signal) {
            items[kept - 1].weight += items[k].weight;
        } else if (media_inverse_material(currents->media, items[k].site) != 0) {
            items[kept++] = items[k];
        }
    }
    currents->injections.count = kept;
}

// The power of two just above the largest weight.
static double weight_unit(const Currents *currents) {
    double largest = 0;
    for (size_t k = 0; k < currents->injections.count; k++) {
        largest = fmax(largest, fabs(currents->injections.items[k].weight));
    }
    int exponent = 0;
    frexp(largest, &exponent);
    return ldexp(1, exponent);
}

void currents_finish(Currents *currents, Problem *problem, Scaling *fields, Signals *signals) {
    merge_injections(currents);
    Pool *pool = currents->pool;
    const size_t term_count = currents->injections.count;
    Current *sites = pool_allocate(pool, term_count, sizeof *sites);
    CurrentTerm *terms = pool_allocate(pool, term_count, sizeof *terms);
    const double unit = weight_unit(currents);
    size_t count = 0;
    for (size_t k = 0; sites && terms && k < term_count; k++) {
        const Injection *injection = &currents->injections.items[k];
        if (count == 0 || site_compare(sites[count - 1].site, injection->site) != 0) {
            sites[count++] = (Current){.site = injection->site, .first_term = k};
        }
        sites[count - 1].term_count++;
        const double inverse_material = media_inverse_material(currents->media, injection->site);
        terms[k] =
            (CurrentTerm){(Real)(inverse_material * injection->weight / unit), injection->signal};
    }
    problem->currents = sites;
    problem->current_count = count;
    problem->terms = terms;
    problem->term_count = term_count;
    problem->signal_count = currents->signal_count;
    *fields = currents->scaling;
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        fields->field_unit[slot] *= unit;
    }
    const size_t generators = currents->generators.count;
    *signals =
        (Signals){pool_copy(pool, currents->generators.items, generators, sizeof(SignalGenerator)),
                  generators, currents->signal_count,
                  pool_allocate(pool, currents->state_count, sizeof(double)),
                  .state_count = currents->state_count};
    LIST_FREE(&currents->injections);
    LIST_FREE(&currents->generators);
}
