#include "scenario/fingerprint_v1.h"

#include <string.h>

// Hashes numbers of any type.
#define ADD(hash, ...)                                                                             \
    add_numbers(hash, (Numbers){(const double[]){__VA_ARGS__},                                     \
                                sizeof((const double[]){__VA_ARGS__}) / sizeof(double)})

// FNV-1a
static void add_bytes(uint64_t *hash, const void *bytes, size_t count) {
    for (size_t k = 0; k < count; k++) {
        *hash = (*hash ^ ((const uint8_t *)bytes)[k]) * 0x100000001b3;
    }
}

// Rounded to 36 bits, "1550 nm" and "1.55 um" are one number.
static void add_numbers(uint64_t *hash, Numbers numbers) {
    add_bytes(hash, &numbers.count, sizeof numbers.count);
    for (size_t k = 0; k < numbers.count; k++) {
        int exponent = 0;
        const double digits = round(ldexp(frexp(numbers.values[k], &exponent), 36));
        const double rounded = ldexp(digits, exponent - 36) + 0.0;
        add_bytes(hash, &rounded, sizeof rounded);
    }
}

static void add_domain(uint64_t *hash, const Domain *domain) {
    ADD(hash, domain->cell[AXIS_X], domain->cell[AXIS_X] > 0 ? 0 : domain->resolution,
        domain->polarization, (double)domain->background, (double)domain->pml_cells,
        domain->smoothing != SMOOTHING_OFF);
    for (Axis axis = 0; axis < domain_axes(domain); axis++) {
        ADD(hash, domain->size[axis], domain->center[axis], domain->boundary[axis][SIDE_LOW],
            domain->boundary[axis][SIDE_HIGH]);
    }
}

static void add_material(uint64_t *hash, const Material *material) {
    ADD(hash, material->perfect_conductor, material->epsilon, material->mu, material->conductivity);
    for (size_t k = 0; k < material->response_count; k++) {
        const Response *term = &material->responses[k];
        ADD(hash, term->kind, term->delta, term->frequency, term->gamma, term->tau);
    }
}

static void add_shape(uint64_t *hash, const Shape *shape, Axis axes) {
    const Bitmap *bitmap = &shape->bitmap;
    ADD(hash, shape->kind, (double)shape->material, shape->angle, shape->inner_radius,
        shape->outer_radius, shape->arc[0], shape->arc[1], (double)bitmap->width);
    for (Axis axis = 0; axis < axes; axis++) {
        ADD(hash, shape->center[axis], (double)shape->repeat[axis], shape->pitch[axis],
            shape->size[axis]);
    }
    add_numbers(hash, shape->points);
    add_bytes(hash, bitmap->fill, (size_t)(bitmap->width * bitmap->height));
}

static void add_source(uint64_t *hash, const Source *source, Axis axes) {
    const Waveform *wave = &source->waveform;
    ADD(hash, wave->kind, wave->frequency, wave->band.low, wave->band.high, wave->delay,
        wave->phase);
    add_numbers(hash, wave->times);
    add_numbers(hash, wave->values);
    ADD(hash, source->kind, source->amplitude, source->component, source->angle, source->waist,
        source->focus, source->direction.axis, source->direction.sign, (double)source->mode);
    if (axes == AXES_3D) {
        ADD(hash, source->elevation, source->follows_line);
    }
    for (Axis axis = 0; axis < axes; axis++) {
        ADD(hash, source->position[axis], source->from[axis], source->to[axis],
            source->center[axis], source->size[axis]);
    }
}

static void add_monitor(uint64_t *hash, const Monitor *monitor, Axis axes) {
    ADD(hash, monitor->kind, monitor->band.low, monitor->band.high, (double)monitor->count,
        monitor->direction.axis, monitor->direction.sign, (double)monitor->mode,
        (double)monitor->angles, monitor->component);
    add_numbers(hash, monitor->frequencies);
    if (axes == AXES_3D) {
        ADD(hash, monitor->cut_normal);
    }
    for (Axis axis = 0; axis < axes; axis++) {
        ADD(hash, monitor->position[axis], monitor->center[axis], monitor->size[axis],
            monitor->from[axis], monitor->to[axis]);
    }
}

uint64_t fingerprint_v1_of_fields(const Scenario *scenario) {
    uint64_t hash = 0xcbf29ce484222325;
    const Axis axes = domain_axes(&scenario->domain);
    ADD(&hash, scenario->run.courant);
    add_domain(&hash, &scenario->domain);
    for (size_t k = 0; k < scenario->material_count; k++) {
        add_material(&hash, &scenario->materials[k]);
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        add_shape(&hash, &scenario->shapes[k], axes);
    }
    for (size_t k = 0; k < scenario->source_count; k++) {
        add_source(&hash, &scenario->sources[k], axes);
    }
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        add_monitor(&hash, &scenario->monitors[k], axes);
    }
    return hash;
}

uint64_t fingerprint_v1_of_results(const Scenario *scenario) {
    uint64_t hash = fingerprint_v1_of_fields(scenario);
    const RunLength *run = &scenario->run;
    ADD(&hash, run->time, (double)run->steps, run->decay, run->max_time);
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        const char *name = scenario->monitors[k].section.name;
        add_bytes(&hash, name, strlen(name) + 1);
    }
    return hash;
}
