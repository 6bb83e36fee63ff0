#include "sources/currents.h"

#include <math.h>

#include "grid/site.h"

uint32_t currents_add_drive(Currents *currents, Drive drive) {
    drive.first_signal = currents->signal_count;
    currents->signal_count += drive.signal_count;
    currents->state_count += drive.state_count;
    currents->pool->failed |= !LIST_PUSH(&currents->drives, drive);
    return (uint32_t)drive.first_signal;
}

typedef struct {
    const Excitation *excitation;
    double delay, dt;
} DelayedExcitation;

static void fill_excitation(const Drive *drive, int64_t step, Real *signals) {
    const DelayedExcitation *delayed = drive->data;
    const double time = (double)step * delayed->dt - delayed->delay;
    const double complex vector = excitation_analytic(delayed->excitation, time);
    const double complex scalar = excitation_analytic(delayed->excitation, time + delayed->dt / 2);
    signals[SIGNAL_H_REAL] = (Real)creal(vector);
    signals[SIGNAL_H_IMAGINARY] = (Real)cimag(vector);
    signals[SIGNAL_E_REAL] = (Real)creal(scalar);
    signals[SIGNAL_E_IMAGINARY] = (Real)cimag(scalar);
}

uint32_t currents_add_excitation(Currents *currents, const Excitation *excitation, double delay) {
    const DelayedExcitation delayed = {excitation, delay, currents->grid->dt};
    const Drive drive = {.fill = fill_excitation,
                         .data = pool_copy(currents->pool, &delayed, 1, sizeof delayed),
                         .signal_count = SIGNAL_KIND_COUNT};
    return currents_add_drive(currents, drive);
}

void currents_add(Currents *currents, Site site, double density, uint32_t signal) {
    if (!site_wrap(&currents->grid->lattice, &site)) {
        return;
    }
    const double weight = density * scaling_current(currents->scaling, currents->grid, site);
    if (weight != 0) {
        currents->pool->failed |=
            !LIST_PUSH(&currents->injections, (Injection){site, signal, weight});
    }
}

void currents_add_phasor(Currents *currents, Site site, double complex phasor, uint32_t signals) {
    const bool scalar = slot_phase(site.slot) == PHASE_E;
    currents_add(currents, site, creal(phasor), signals + (scalar ? SIGNAL_E_REAL : SIGNAL_H_REAL));
    currents_add(currents, site, -cimag(phasor),
                 signals + (scalar ? SIGNAL_E_IMAGINARY : SIGNAL_H_IMAGINARY));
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
static void merge_injections(Currents *currents, const Problem *problem) {
    Injection *items = currents->injections.items;
    size_t kept = 0;
    if (currents->injections.count > 0) {
        qsort(items, currents->injections.count, sizeof *items, compare_injections);
    }
    for (size_t k = 0; k < currents->injections.count; k++) {
        if (kept > 0 && site_compare(items[kept - 1].site, items[k].site) == 0 &&
            items[kept - 1].signal == items[k].signal) {
            items[kept - 1].weight += items[k].weight;
        } else if (site_inverse_material(problem, items[k].site) != 0) {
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

static void share_out_state(Currents *currents) {
    double *next = currents->state;
    for (size_t k = 0; k < currents->drives.count; k++) {
        currents->drives.items[k].state = next;
        next += currents->drives.items[k].state_count;
    }
}

void currents_finish(Currents *currents, Scaling *scaling, Problem *problem) {
    merge_injections(currents, problem);
    const size_t term_count = currents->injections.count;
    Current *sites = pool_allocate(currents->pool, term_count, sizeof *sites);
    CurrentTerm *terms = pool_allocate(currents->pool, term_count, sizeof *terms);
    currents->state = pool_allocate(currents->pool, currents->state_count, sizeof(double));
    if (currents->pool->failed) {
        return;
    }
    share_out_state(currents);
    const double unit = weight_unit(currents);
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        scaling->field_unit[slot] *= unit;
    }
    size_t count = 0;
    for (size_t k = 0; k < term_count; k++) {
        const Injection *injection = &currents->injections.items[k];
        if (count == 0 || site_compare(sites[count - 1].site, injection->site) != 0) {
            sites[count++] = (Current){.site = injection->site, .first_term = k};
        }
        sites[count - 1].term_count++;
        terms[k] = (CurrentTerm){(Real)(injection->weight / unit), injection->signal};
    }
    problem->currents = sites;
    problem->current_count = count;
    problem->terms = terms;
    problem->term_count = term_count;
    problem->signal_count = currents->signal_count;
    LIST_FREE(&currents->injections);
}

void currents_free(Currents *currents) {
    LIST_FREE(&currents->injections);
    LIST_FREE(&currents->drives);
}
