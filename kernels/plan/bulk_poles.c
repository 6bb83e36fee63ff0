#include "plan/bulk_poles.h"

#include <stdlib.h>

enum { MOST_FAMILIES = 32 };
// Below this share of E's sites, the sparse stage steps a family for less than the march would.
static const double LEAST_SHARE = 0.1, LEAST_FURTHER_SHARE = 0.03;

// Media whose poles differ in their strengths alone.
typedef struct {
    const Medium *member;
    double sites;
} BulkFamily;

static bool are_related(const Problem *problem, const Medium *a, const Medium *b) {
    bool related = a->pole_count == b->pole_count;
    for (uint32_t k = 0; related && k < a->pole_count; k++) {
        const Pole own = problem->poles[a->first_pole + k],
                   other = problem->poles[b->first_pole + k];
        related = own.damping == other.damping && own.spring == other.spring;
    }
    return related;
}

static int compare_families(const void *first, const void *second) {
    const BulkFamily *a = first, *b = second;
    return (a->sites < b->sites) - (a->sites > b->sites);
}

// The largest first. Once the list is full, a new family takes the place of the smallest.
static void list_families(const Problem *problem, BulkFamily families[MOST_FAMILIES]) {
    for (const PoleRun *run = problem->runs; run < problem->runs + problem->run_count; run++) {
        const Medium *medium = &problem->media[run->medium];
        if (!medium_is_lone(problem, medium)) {
            continue;
        }
        BulkFamily *own = families, *smallest = families;
        for (; own < families + MOST_FAMILIES && own->member &&
               !are_related(problem, own->member, medium);
             own++) {
            smallest = own->sites < smallest->sites ? own : smallest;
        }
        if (own == families + MOST_FAMILIES) {
            own = smallest;
            own->sites = 0;
        }
        *own = (BulkFamily){medium, own->sites + run->length};
    }
    qsort(families, MOST_FAMILIES, sizeof *families, compare_families);
}

static bool is_bulk(const BulkPoles *bulk, const Problem *problem, const Medium *medium) {
    return medium_is_lone(problem, medium) &&
           bulk_pole_of(bulk, problem->poles + medium->first_pole, medium->pole_count - 1) <
               bulk->count;
}

// Appends the poles that the medium still needs, if all of them fit.
static void admit(BulkPoles *bulk, const Problem *problem, const Medium *medium) {
    BulkPoles grown = *bulk;
    const Pole *poles = problem->poles + medium->first_pole;
    for (uint32_t k = 0; k < medium->pole_count; k++) {
        if (bulk_pole_of(&grown, poles, k) < grown.count) {
            continue;
        }
        if (grown.count == MOST_BULK_POLES) {
            return;
        }
        grown.poles[grown.count].damping = poles[k].damping;
        grown.poles[grown.count].spring = poles[k].spring;
        grown.poles[grown.count].q = grown.variable_count++;
        grown.poles[grown.count++].p = pole_has_p(problem, medium, k) ? grown.variable_count++ : -1;
    }
    *bulk = grown;
}

static BulkPoles choose_poles(const Problem *problem) {
    BulkFamily families[MOST_FAMILIES] = {0};
    list_families(problem, families);
    const double all =
        AXES_3D * (double)(problem->lattice.count[AXIS_X] * lattice_rows(&problem->lattice));
    BulkPoles bulk = {0};
    double taken = 0;
    for (int n = 0; n < MOST_FAMILIES && families[n].sites >= LEAST_FURTHER_SHARE * all; n++) {
        admit(&bulk, problem, families[n].member);
        taken += is_bulk(&bulk, problem, families[n].member) ? families[n].sites : 0;
    }
    return taken >= LEAST_SHARE * all ? bulk : (BulkPoles){0};
}

BulkPoles bulk_poles_extract(Problem *problem, Pool *pool) {
    BulkPoles bulk = choose_poles(problem);
    PoleRun *runs = bulk.count > 0 ? pool_allocate(pool, problem->run_count, sizeof *runs) : NULL;
    if (!runs) {
        return (BulkPoles){0};
    }
    size_t kept = 0, state = 0;
    for (size_t n = 0; n < problem->run_count; n++) {
        PoleRun run = problem->runs[n];
        const Medium *medium = &problem->media[run.medium];
        if (is_bulk(&bulk, problem, medium)) {
            runs[problem->run_count - ++bulk.run_count] = run;
        } else {
            run.first_state = state;
            state += 2 * (size_t)run.length * medium->pole_count;
            runs[kept++] = run;
        }
    }
    bulk.runs = runs + kept;
    problem->runs = runs;
    problem->run_count = kept;
    problem->pole_state_count = state;
    return bulk;
}
