#include "media/mixing.h"

#include "core/constants.h"

static const double FASTEST_SPLIT_RELAXATION = 0.25; // a step

// One term of ε as it is stepped. Its polarisation is P = instant E + p, where p follows the update
// of a Pole in core/problem.h, with u = E.
typedef struct {
    double instant, damping, spring, strength;
} AdeTerm;

// Materials in parallel, and the share of the site's length that they take up.
typedef struct {
    const MixturePart *parts;
    uint32_t count;
    double weight;
} ParallelMix;

// The trapezoidal rule for a relaxation: P' = a P + b (E' + E).
static AdeTerm relaxation(double one_less_a, double b) {
    return (AdeTerm){b, 1, one_less_a, b * (2 - one_less_a)};
}

static AdeTerm response_term(const Response *response, double dt) {
    if (response->kind == RESPONSE_DEBYE) {
        const double rate = dt / (2 * response->tau + dt);
        return relaxation(2 * rate, response->delta * rate);
    }
    // Central differences for P'' + 2π gamma P' + ω0² P = delta ω0² E.
    const double friction = PI * response->gamma * dt, turn = 2 * PI * response->frequency * dt;
    const double spring = turn * turn / (1 + friction), damping = 2 * friction / (1 + friction);
    return response->kind == RESPONSE_DRUDE
               ? (AdeTerm){0, damping, 0, spring}
               : (AdeTerm){0, damping, spring, response->delta * spring};
}

// A relaxation is a conductance less a Drude term, which needs no p. This gives that conductance,
// or 0 for another term, and for a relaxation so fast that the two would cancel to rounding.
static double relaxation_conductance(AdeTerm term) {
    return term.instant > 0 && term.spring <= FASTEST_SPLIT_RELAXATION
               ? term.strength / (1 - term.spring)
               : 0;
}

static AdeTerm less_conductance(AdeTerm term) {
    const double conductance = relaxation_conductance(term);
    return conductance > 0 ? (AdeTerm){term.instant, term.spring, 0, term.strength - conductance}
                           : term;
}

// σ dt / (2 ε0): what conduction adds to ε within one step.
static double conduction(const Material *material, double dt) {
    return material->conductivity * dt / (2 * VACUUM_PERMITTIVITY);
}

// Branch 0 has all the materials, and branch k > 0 has part k - 1 alone.
static ParallelMix branch_of(const Mixture *mixture, uint32_t k) {
    if (k == 0) {
        return (ParallelMix){mixture->parts, mixture->count, 1 - mixture->normal_squared};
    }
    return (ParallelMix){&mixture->parts[k - 1], 1,
                         mixture->normal_squared * mixture->parts[k - 1].fill};
}

static double fill_within(ParallelMix branch, uint32_t k) {
    return branch.count == 1 ? 1 : branch.parts[k].fill;
}

typedef struct {
    double instant;    // all of ε that acts within one step
    double conduction; // the part of it that is due to conductivity
    double relaxation; // the sum of relaxation_conductance
    size_t responses;
} BranchTotals;

static BranchTotals totals_of(const Material *materials, ParallelMix branch, double dt) {
    BranchTotals totals = {0};
    for (uint32_t k = 0; k < branch.count; k++) {
        const Material *material = &materials[branch.parts[k].material];
        double instant = material->epsilon + conduction(material, dt);
        for (size_t r = 0; r < material->response_count; r++) {
            const AdeTerm term = response_term(&material->responses[r], dt);
            instant += term.instant;
            totals.relaxation += fill_within(branch, k) * relaxation_conductance(term);
        }
        totals.instant += fill_within(branch, k) * instant;
        totals.conduction += fill_within(branch, k) * conduction(material, dt);
        totals.responses += material->response_count;
    }
    return totals;
}

bool mixing_has_conductance_beside_poles(const Scenario *scenario, const Grid *grid) {
    return scenario->run.release != 1 && !grid_has_boundary(grid, BOUNDARY_ABSORBER);
}

// Across a face, conduction belongs to one branch and not to the whole site.
static bool has_own_conductance(const Geometry *geometry, const Mixture *mixture) {
    return mixture->normal_squared == 0 &&
           mixing_has_conductance_beside_poles(geometry->scenario, geometry->grid);
}

Coefficients mixing_electric(const Geometry *geometry, const Mixture *mixture) {
    const Material *materials = geometry->scenario->materials;
    const double dt = geometry->grid->dt;
    const BranchTotals all = totals_of(materials, branch_of(mixture, 0), dt);
    Coefficients result = {(1 - mixture->normal_squared) / all.instant, 0, all.responses > 0};
    for (uint32_t k = 1; k <= mixture->count && mixture->normal_squared > 0; k++) {
        const ParallelMix branch = branch_of(mixture, k);
        result.inverse_material += branch.weight / totals_of(materials, branch, dt).instant;
        result.has_poles |= all.conduction > 0;
    }
    if (!result.has_poles || has_own_conductance(geometry, mixture)) {
        result.loss = (2 * all.conduction + all.relaxation) / all.instant;
    }
    return result;
}

Coefficients mixing_magnetic(const Material *materials, const Mixture *mixture) {
    double mean = 0, mean_inverse = 0;
    for (uint32_t k = 0; k < mixture->count; k++) {
        const MixturePart *part = &mixture->parts[k];
        mean += part->fill * materials[part->material].mu;
        mean_inverse += part->fill / materials[part->material].mu;
    }
    return (Coefficients){
        mixture->normal_squared * mean_inverse + (1 - mixture->normal_squared) / mean, 0, false};
}

// Poles of one branch that differ only in strength act as one. `first` is the first that may be
// joined.
static bool add_pole(PoleLists *lists, size_t first, AdeTerm term, double scale) {
    const Pole pole = {(Real)term.damping, (Real)term.spring, (Real)(term.strength * scale)};
    for (size_t k = first; k < lists->poles.count; k++) {
        Pole *earlier = &lists->poles.items[k];
        if (earlier->damping == pole.damping && earlier->spring == pole.spring) {
            earlier->strength += pole.strength;
            return true;
        }
    }
    return LIST_PUSH(&lists->poles, pole);
}

// The branch carries the share s of the site's inverse_material. Its poles hold s P, and u is ε E
// within it.
static bool add_branch(const Geometry *geometry, ParallelMix branch, double inverse_material,
                       bool has_conductance, PoleLists *lists) {
    const Material *materials = geometry->scenario->materials;
    const double dt = geometry->grid->dt;
    const BranchTotals totals = totals_of(materials, branch, dt);
    const double share = branch.weight / (totals.instant * inverse_material),
                 scale = share / totals.instant;
    const size_t first = lists->poles.count;
    const size_t joined = geometry->scenario->run.release == 1 ? SIZE_MAX : first;
    bool added = totals.conduction == 0 || has_conductance ||
                 add_pole(lists, joined, relaxation(0, totals.conduction), scale);
    for (uint32_t k = 0; k < branch.count; k++) {
        const Material *material = &materials[branch.parts[k].material];
        for (size_t r = 0; r < material->response_count && added; r++) {
            const AdeTerm term = response_term(&material->responses[r], dt);
            added = add_pole(lists, joined, has_conductance ? less_conductance(term) : term,
                             fill_within(branch, k) * scale);
        }
    }
    // Shares that rounding lifts above a sum of 1 would amplify a steady current through them all.
    const bool rounds_up = branch.weight < 1 && geometry->scenario->run.release != 1;
    const Branch result = {(uint32_t)(lists->poles.count - first),
                           (Real)((1 + rounds_up * (double)REAL_EPSILON) / share)};
    return added && (result.pole_count == 0 || LIST_PUSH(&lists->branches, result));
}

bool mixing_add_poles(const Geometry *geometry, const Mixture *mixture, PoleLists *lists) {
    const double inverse_material = mixing_electric(geometry, mixture).inverse_material;
    for (uint32_t k = 0; k <= mixture->count; k++) {
        const ParallelMix branch = branch_of(mixture, k);
        if (branch.weight > 0 && !add_branch(geometry, branch, inverse_material,
                                             has_own_conductance(geometry, mixture), lists)) {
            return false;
        }
    }
    return true;
}

double complex mixing_stepped_epsilon(const Material *material, double dt, double frequency) {
    const double half_turn = PI * frequency * dt;
    const double complex z = cexp(-2 * I * half_turn);
    double complex epsilon = material->epsilon + I * conduction(material, dt) / tan(half_turn);
    for (size_t r = 0; r < material->response_count; r++) {
        const AdeTerm term = response_term(&material->responses[r], dt);
        epsilon +=
            term.instant + term.strength / (z - 1 - (1 - term.damping) * (1 - 1 / z) + term.spring);
    }
    return epsilon;
}

int mixing_cost(const Material *material, double dt) {
    int cost = 0;
    for (size_t r = 0; r < material->response_count; r++) {
        cost += less_conductance(response_term(&material->responses[r], dt)).spring == 0 ? 1 : 2;
    }
    return cost;
}

double mixing_shortest_cheap_tau(double dt) {
    return (1 / FASTEST_SPLIT_RELAXATION - 0.5) * dt * (1 + 1e-6);
}
