#include "media/material.h"

#include <math.h>

#include "core/constants.h"

enum { BISECTIONS = 60 };

static double complex response_at(const Response *response, double f) {
    const double f0 = response->frequency;
    switch (response->kind) {
    case RESPONSE_DRUDE:
        return -f0 * f0 / (f * f + I * f * response->gamma);
    case RESPONSE_LORENTZ:
        return response->delta * f0 * f0 / (f0 * f0 - f * f - I * f * response->gamma);
    default:
        return response->delta / (1 - I * 2 * PI * f * response->tau);
    }
}

double complex material_epsilon(const Material *material, double frequency) {
    double complex epsilon = material->epsilon;
    if (material->conductivity > 0) {
        epsilon += I * material->conductivity / (2 * PI * frequency * VACUUM_PERMITTIVITY);
    }
    for (size_t k = 0; k < material->response_count; k++) {
        epsilon += response_at(&material->responses[k], frequency);
    }
    return epsilon;
}

double complex material_index(const Material *material, double frequency) {
    const double complex index = csqrt(material_epsilon(material, frequency) * material->mu);
    return __builtin_complex(creal(index), fabs(cimag(index)));
}

double dielectric_index(const Material *material, double frequency) {
    if (material->perfect_conductor) {
        return 0;
    }
    const double complex epsilon = material_epsilon(material, frequency);
    const bool dielectric = isfinite(creal(epsilon)) && cimag(epsilon) <= creal(epsilon);
    return dielectric ? creal(csqrt(epsilon * material->mu)) : 0;
}

double material_wavelength(const Material *material, double frequency) {
    const double complex index = material_index(material, frequency);
    return SPEED_OF_LIGHT / (frequency * fmax(creal(index), cimag(index) / 2));
}

double material_skin_depth(const Material *material, double frequency) {
    return SPEED_OF_LIGHT / (2 * PI * frequency * cimag(material_index(material, frequency)));
}

bool material_is_opaque(const Material *material, double frequency, double cell) {
    return material->perfect_conductor ||
           OPAQUE_SKIN_DEPTHS * material_skin_depth(material, frequency) < cell;
}

// Whether shapes open some room for waves in an opaque background.
static bool is_hollow(const Scenario *scenario, double frequency, const Grid *grid) {
    bool hollow = false;
    for (size_t k = 0; k < scenario->material_count && !hollow; k++) {
        hollow = !material_is_opaque(&scenario->materials[k], frequency, grid->skin_cell);
    }
    return hollow && scenario->run.release != 1;
}

bool material_is_conductor(const Scenario *scenario, size_t index, double frequency,
                           const Grid *grid) {
    const Material *material = &scenario->materials[index];
    if (material->perfect_conductor || frequency == 0) {
        return material->perfect_conductor;
    }
    return material_is_opaque(material, frequency, grid->skin_cell) &&
           (index != scenario->domain.background || is_hollow(scenario, frequency, grid));
}

// Damping, conductivity and Debye terms vanish there, and a central difference turns ω into 2 / dt.
double material_nyquist_epsilon(const Material *material, double dt) {
    const double nyquist = 1 / (PI * dt);
    double epsilon = material->epsilon;
    for (size_t k = 0; k < material->response_count; k++) {
        Response undamped = material->responses[k];
        undamped.gamma = 0;
        if (undamped.kind == RESPONSE_LORENTZ && undamped.frequency >= nyquist) {
            return -INFINITY;
        }
        if (undamped.kind != RESPONSE_DEBYE) {
            epsilon += creal(response_at(&undamped, nyquist));
        }
    }
    return epsilon;
}

// The Courant condition with poles: the largest dt with (dt / vacuum_step)² <= ε(Nyquist) mu.
static double stable_step(const Material *material, double mu, double vacuum_step) {
    double stable = 0, unstable = vacuum_step * sqrt(material->epsilon * mu);
    if (material->response_count == 0) {
        return unstable;
    }
    for (int k = 0; k < BISECTIONS; k++) {
        const double dt = (stable + unstable) / 2, ratio = dt / vacuum_step;
        *(ratio * ratio <= material_nyquist_epsilon(material, dt) * mu ? &stable : &unstable) = dt;
    }
    return stable;
}

double material_step_shortening(const Material *material, const Grid *grid) {
    const double vacuum_step = grid_courant_limit(grid);
    return vacuum_step * sqrt(fmin(material->epsilon, 1)) / stable_step(material, 1, vacuum_step);
}

// At a face, one material's ε meets another's μ.
double material_least_mu(const Scenario *scenario) {
    double mu = INFINITY;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        mu = material->perfect_conductor ? mu : fmin(mu, material->mu);
    }
    return mu;
}

double material_least_epsilon(const Scenario *scenario, const Grid *grid, double dt) {
    const double ratio = dt / grid_courant_limit(grid);
    return ratio * ratio / material_least_mu(scenario);
}

double material_stable_step(const Scenario *scenario, double frequency, const Grid *grid) {
    const double vacuum_step = grid_courant_limit(grid), mu = material_least_mu(scenario);
    double step = INFINITY;
    for (size_t k = 0; k < scenario->material_count; k++) {
        Material stepped = scenario->materials[k];
        if (material_is_conductor(scenario, k, frequency, grid) && scenario->run.release != 1) {
            stepped.response_count = 0;
        }
        step =
            stepped.perfect_conductor ? step : fmin(step, stable_step(&stepped, mu, vacuum_step));
    }
    return isfinite(step) ? step : vacuum_step;
}

bool material_is_constant(const Material *material) {
    bool constant = true;
    for (size_t k = 0; k < material_places(material); k++) {
        constant &= material[k].response_count == 0 && material[k].conductivity == 0;
    }
    return constant;
}

bool material_is_resistive(const Material *material) {
    bool resistive = material->conductivity > 0;
    for (size_t k = 0; k < material->response_count; k++) {
        resistive |= material->responses[k].kind == RESPONSE_DEBYE;
    }
    return resistive;
}

size_t material_pole_count(const Material *material) {
    const size_t responses = material->response_count;
    return responses + (responses > 0 && material->conductivity > 0);
}

bool material_is_plasmonic(const Material *material, double frequency) {
    bool plasmonic = false;
    for (size_t k = 0; k < material_places(material) && frequency > 0; k++) {
        plasmonic |= creal(material_epsilon(&material[k], frequency)) < 0;
    }
    return plasmonic;
}

bool material_is_metallic(const Material *material, double frequency) {
    bool metallic = false;
    for (size_t k = 0; k < material_places(material); k++) {
        const double complex epsilon = material_epsilon(&material[k], frequency);
        metallic |= cimag(epsilon) > creal(epsilon);
    }
    return metallic;
}

static bool responses_equal(const Response *a, const Response *b) {
    return a->kind == b->kind && a->delta == b->delta && a->frequency == b->frequency &&
           a->gamma == b->gamma && a->tau == b->tau;
}

static bool terms_equal(const Material *a, const Material *b) {
    bool equal = a->perfect_conductor == b->perfect_conductor && a->epsilon == b->epsilon &&
                 a->mu == b->mu && a->conductivity == b->conductivity &&
                 a->response_count == b->response_count;
    for (size_t k = 0; equal && k < a->response_count; k++) {
        equal = responses_equal(&a->responses[k], &b->responses[k]);
    }
    return equal;
}

bool material_equals(const Material *a, const Material *b) {
    bool equal = terms_equal(a, b);
    for (Axis axis = AXIS_Y; equal && axis < AXES_3D; axis++) {
        equal = terms_equal(material_along(a, axis), material_along(b, axis));
    }
    return equal;
}

bool materials_equal(const Scenario *a, const Scenario *b) {
    bool equal = a->material_count == b->material_count;
    for (size_t k = 0; equal && k < a->material_count; k++) {
        equal = material_equals(&a->materials[k], &b->materials[k]);
    }
    return equal;
}

bool materials_act_alike(const Scenario *scenario, double first, double second, const Grid *grid) {
    const bool may_share_pieces = first != second && scenario->material_count > 2 &&
                                  scenario->domain.smoothing == SMOOTHING_FULL;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        if (material_is_plasmonic(material, first) != material_is_plasmonic(material, second) ||
            material_is_conductor(scenario, k, first, grid) !=
                material_is_conductor(scenario, k, second, grid) ||
            (may_share_pieces && !material_is_constant(material))) {
            return false;
        }
    }
    return true;
}
