// The coupled sites of a random problem.
#include "conformance/check.h"
#include "conformance/features.h"

enum { MOST_FLUXES = 3 };

typedef struct {
    Trial *trial;
    uint32_t *numbers; // by slot and cell: the site's, plus 1
    LIST(CoupledSite) sites;
    LIST(Flux) fluxes;
    LIST(CouplingTerm) terms;
} Coupler;

static bool is_electric(const Lattice *lattice, Slot slot) {
    return slot_phase(slot) == (lattice_is_3d(lattice) ? PHASE_E : PHASE_H);
}

static uint32_t *number_of(const Coupler *coupler, Slot slot, Cell cell) {
    const Lattice *lattice = &coupler->trial->problem.lattice;
    return &coupler->numbers[slot * lattice_length(lattice) + element_of(lattice, cell)];
}

// Most electric sites of some boxes, but none with poles. A box may go on around the lattice.
static void choose_sites(const Coupler *coupler) {
    Trial *trial = coupler->trial;
    const Problem *problem = &trial->problem;
    const Lattice *lattice = &problem->lattice;
    for (int n = 0; n < trial->recipe.coupled_boxes; n++) {
        const Box box = box_solid(lattice, recipe_pick_box(&trial->recipe, &trial->random,
                                                           lattice_is_3d(lattice) ? 9 : 40));
        FOR_EACH_CELL (cell, box) {
            Cell moved = cell;
            for (Axis axis = 0; axis < lattice_axes(lattice); axis++) {
                moved.at[axis] =
                    (cell.at[axis] + 2 * lattice->count[axis] - 2) % lattice->count[axis];
            }
            for (Slot slot = 0; slot < lattice_slots(lattice); slot++) {
                *number_of(coupler, slot, moved) =
                    is_electric(lattice, slot) && !one_in(&trial->random, 8);
            }
        }
    }
    for (const PoleRun *run = problem->runs; run < problem->runs + problem->run_count; run++) {
        memset(number_of(coupler, run->site.slot, cell_of(run->site)), 0,
               run->length * sizeof(uint32_t));
    }
}

static void add_site(Coupler *coupler, Site site) {
    Problem *problem = &coupler->trial->problem;
    Random *random = &coupler->trial->random;
    if (problem->conductance[site.slot]) {
        ((Real *)problem->conductance[site.slot])[element_of(&problem->lattice, cell_of(site))] = 0;
    }
    const CoupledSite own = {site, (uint32_t)problem->coupling.state_count,
                             (uint32_t)coupler->fluxes.count,
                             .flux_count = 1 + random_below(random, MOST_FLUXES)};
    problem->coupling.state_count += COUPLED_FLUXES;
    for (uint32_t k = 0; k < own.flux_count; k++) {
        const bool has_poles = problem->medium_count > 0 && one_in(random, 2);
        const Flux flux = {random_real(random, 0.2, 0.5), random_real(random, -0.02, 0.02),
                           one_in(random, 2) ? random_real(random, 0, 0.1) : 0,
                           has_poles ? (uint32_t)random_below(random, (int)problem->medium_count)
                                     : NO_POLES};
        problem->coupling.state_count += flux_state_count(problem, &flux);
        assert_true(LIST_PUSH(&coupler->fluxes, flux));
    }
    assert_true(LIST_PUSH(&coupler->sites, own));
    *number_of(coupler, site.slot, cell_of(site)) = (uint32_t)coupler->sites.count;
}

// A random coupled site that shares an end with this one, or NULL. In 2-D, the ends lie half a cell
// past the indices.
static const CoupledSite *pick_neighbour(const Coupler *coupler, Site site) {
    const Lattice *lattice = &coupler->trial->problem.lattice;
    Random *random = &coupler->trial->random;
    const bool volume = lattice_is_3d(lattice);
    const Axis axis = (Axis)random_below(random, lattice_axes(lattice));
    Cell cell = cell_of(site);
    cell.at[slot_axis(site.slot)] += random_below(random, 2);
    cell.at[axis] -= random_below(random, 2);
    if (!volume) {
        cell.at[slot_axis(site.slot)]--;
        cell.at[axis]++;
    }
    for (Axis along = 0; along < lattice_axes(lattice); along++) {
        cell.at[along] = lattice_wrap(lattice, along, cell.at[along]);
        if (cell.at[along] < 0) {
            return NULL;
        }
    }
    const uint32_t number = *number_of(coupler, slot_of(slot_phase(site.slot), axis), cell);
    return number > 0 ? &coupler->sites.items[number - 1] : NULL;
}

static uint32_t add_terms(Coupler *coupler, Site site, int tries) {
    const Problem *problem = &coupler->trial->problem;
    Random *random = &coupler->trial->random;
    const size_t before = coupler->terms.count;
    for (int n = 0; n < tries; n++) {
        const CoupledSite *other = pick_neighbour(coupler, site);
        if (other) {
            CouplingTerm term = {random_real(random, -0.03, 0.03),
                                 other->first_state + COUPLED_FLUXES};
            for (int k = random_below(random, (int)other->flux_count); k-- > 0;) {
                term.state +=
                    flux_state_count(problem, &coupler->fluxes.items[other->first_flux + k]);
            }
            assert_true(LIST_PUSH(&coupler->terms, term));
        }
    }
    return (uint32_t)(coupler->terms.count - before);
}

static void connect(Coupler *coupler, CoupledSite *site) {
    Random *random = &coupler->trial->random;
    site->first_term = (uint32_t)coupler->terms.count;
    assert_true(LIST_PUSH(&coupler->terms, (CouplingTerm){random_real(random, 0.5, 1),
                                                          site->first_state + COUPLED_FLUXES}));
    site->field_terms = 1 + add_terms(coupler, site->site, random_below(random, 12));
    site->exchange_terms = add_terms(coupler, site->site, one_in(random, 2) ? 0 : 6);
}

void trial_add_coupling(Trial *trial) {
    if (trial->recipe.coupled_boxes == 0) {
        return;
    }
    const Lattice *lattice = &trial->problem.lattice;
    const Box all = whole_lattice(lattice);
    Coupler coupler = {trial, .numbers = allocate(&trial->pool, SLOTS_3D * lattice_length(lattice),
                                                  sizeof(uint32_t))};
    choose_sites(&coupler);
    for (Slot slot = 0; slot < lattice_slots(lattice); slot++) {
        FOR_EACH_CELL (cell, all) {
            if (*number_of(&coupler, slot, cell)) {
                add_site(&coupler, site_of(cell, slot));
            }
        }
    }
    for (size_t n = 0; n < coupler.sites.count; n++) {
        connect(&coupler, &coupler.sites.items[n]);
    }
    Coupling *coupling = &trial->problem.coupling;
    *coupling = (Coupling){pool_adopt(&trial->pool, coupler.sites.items),
                           pool_adopt(&trial->pool, coupler.fluxes.items),
                           pool_adopt(&trial->pool, coupler.terms.items),
                           coupler.sites.count,
                           coupler.fluxes.count,
                           coupler.terms.count,
                           coupling->state_count};
    assert_false(trial->pool.failed);
}
