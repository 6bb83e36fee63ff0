#include "model/design_monitors.h"

#include <strings.h>

#include "core/sort.h"
#include "media/material.h"
#include "monitors/frequencies.h"
#include "scenario/limits.h"

// Frequencies that differ by no more than this share are the same.
static const double SAME_FREQUENCY = 1e-7;

static void check_materials(const Model *model, const Shape *pattern, Report *report) {
    const Scenario *scenario = model->scenario;
    const Origin origin = section_origin(&pattern->section, "materials");
    for (const Shape *shape = pattern - 1; shape <= pattern; shape++) {
        const Material *material = &scenario->materials[shape->material];
        if (material->sheet_resistance > 0 ||
            material_is_conductor(scenario, shape->material, model->excitations.main_frequency,
                                  &model->grid)) {
            report_error(report, origin,
                         "design '%s' mixes the permittivities of its materials, but '%s' is a "
                         "conductor to this grid; use dielectrics, or a metal that waves enter",
                         pattern->section.name, material_name(material));
            return;
        }
        if (model->grid.polarization != POLARIZATION_TM &&
            material_is_metallic(material, model->excitations.main_frequency)) {
            report_warning(report, origin,
                           "design '%s' mixes the metal '%s' into the cells at its faces, which "
                           "absorb too much, at times twice as much; check the results with its "
                           "exported layout, on a finer grid",
                           pattern->section.name, material_name(material));
        }
    }
    if (scenario->materials[pattern[-1].material].mu != scenario->materials[pattern->material].mu) {
        report_error(report, origin,
                     "design '%s' mixes only permittivities; give its materials the same 'mu'",
                     pattern->section.name);
    }
}

void design_checks_run(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        if (scenario->shapes[k].design.role == DESIGN_PATTERN) {
            check_materials(model, &scenario->shapes[k], report);
        }
    }
}

static bool kind_has_transpose(MonitorKind kind) {
    switch (kind) {
    case MONITOR_PROBE:
    case MONITOR_FIELD:
    case MONITOR_FLUX:
    case MONITOR_TRANSMISSION:
    case MONITOR_SCATTERING:
    case MONITOR_DIFFRACTION:
    case MONITOR_PORT:
    case MONITOR_LUMPED:
    case MONITOR_NETWORK:
        return true;
    default:
        return false;
    }
}

// The ports of an S-matrix go together. A probe's spectrum may be named as its result is.
static bool answers_to(const Scenario *scenario, size_t m, const char *name, size_t length) {
    static const char SUFFIX[] = "_spectrum";
    const bool is_port = scenario->port_count > 0 && m <= scenario->port_count;
    bool answers = false;
    for (size_t k = is_port ? 0 : m; k <= (is_port ? scenario->port_count : m); k++) {
        const Monitor *monitor = &scenario->monitors[k];
        const size_t own = strlen(monitor->section.name);
        answers |=
            own <= length && strncasecmp(name, monitor->section.name, own) == 0 &&
            (own == length || (monitor->kind == MONITOR_PROBE && length - own == strlen(SUFFIX) &&
                               strncasecmp(name + own, SUFFIX, length - own) == 0));
    }
    return answers;
}

// Gives the next name of a list, or NULL.
static const char *next_name(const char **list, size_t *length) {
    const char *name = *list + strspn(*list, ", ");
    *length = strcspn(name, ", ");
    *list = name + *length;
    return *length > 0 ? name : NULL;
}

bool monitor_is_differentiated(const Model *model, size_t monitor) {
    const char *list = model->gradient_monitors;
    bool named = *list == '\0';
    size_t length;
    for (const char *name; !named && (name = next_name(&list, &length));) {
        named = answers_to(model->scenario, monitor, name, length);
    }
    return named && kind_has_transpose(model->scenario->monitors[monitor].kind);
}

static Status check_names(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    const char *list = model->gradient_monitors;
    size_t length;
    for (const char *name; (name = next_name(&list, &length));) {
        size_t m = 0;
        while (m < scenario->monitor_count && !answers_to(scenario, m, name, length)) {
            m++;
        }
        if (m == scenario->monitor_count) {
            return report_error(report, (Origin){.file = scenario->path},
                                "a gradient is asked of '%.*s', but there is no such monitor",
                                (int)length, name);
        }
        if (!kind_has_transpose(scenario->monitors[m].kind)) {
            return report_error(report, scenario->monitors[m].section.origin,
                                "monitor '%.*s' has no gradient; " DIFFERENTIABLE_RESULTS " have",
                                (int)length, name);
        }
    }
    return STATUS_OK;
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Rising, and each once.
static Numbers all_frequencies(Model *model) {
    LIST(double) all = {0};
    for (size_t m = 0; m < model->scenario->monitor_count; m++) {
        const Monitor *monitor = &model->scenario->monitors[m];
        const size_t count =
            monitor_is_differentiated(model, m) ? frequency_count(&model->excitations, monitor) : 0;
        for (size_t k = 0; k < count; k++) {
            model->pool.failed |= !LIST_PUSH(&all, frequency_at(&model->excitations, monitor, k));
        }
    }
    sort_in_parallel(all.items, all.count, sizeof(double), compare_numbers);
    size_t kept = 0;
    for (size_t k = 0; k < all.count; k++) {
        if (kept == 0 || all.items[k] > (1 + SAME_FREQUENCY) * all.items[kept - 1]) {
            all.items[kept++] = all.items[k];
        }
    }
    return (Numbers){pool_adopt(&model->pool, all.items), kept};
}

static Status check_scene(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    if (scenario_design_count(scenario) == 0) {
        return report_error(report, (Origin){.file = scenario->path},
                            "a gradient needs a [shape] with 'type = design'");
    }
    if (domain_has_bloch(&scenario->domain)) {
        return report_error(report, scenario->domain.section.origin,
                            "gradients do not cover Bloch sides, which 'bloch', a slanted wave "
                            "between periodic sides and a bands monitor bring");
    }
    if (scenario->port_count > 0 && scenario->source_count > 1) {
        return report_error(report, scenario->monitors[scenario->port_count].section.origin,
                            "one gradient covers the run of one port; name it as 'excite' in "
                            "[ports]");
    }
    return check_names(model, report);
}

Status design_monitors_add(Model *model, Report *report) {
    const Scenario *given = model->scenario;
    TRY(check_scene(model, report));
    const Numbers frequencies = all_frequencies(model);
    Monitor *monitors = pool_allocate(
        &model->pool, given->monitor_count + scenario_design_count(given), sizeof *monitors);
    if (model->pool.failed) {
        return report_out_of_memory(report);
    }
    if (frequencies.count == 0) {
        return report_error(report, (Origin){.file = given->path},
                            "no monitor here has a gradient; " DIFFERENTIABLE_RESULTS " have");
    }
    if (frequencies.count > LIMIT_GRADIENT_FREQUENCIES) {
        return report_error(report, (Origin){.file = given->path},
                            "the monitors have %zu frequencies, and a gradient's limit is %d; "
                            "lower their 'count', or name the monitors that it needs",
                            frequencies.count, LIMIT_GRADIENT_FREQUENCIES);
    }
    Scenario *scenario = &model->with_designs;
    *scenario = *given;
    scenario->monitors = memcpy(monitors, given->monitors, given->monitor_count * sizeof *monitors);
    for (size_t k = 0; k < given->shape_count; k++) {
        const Shape *shape = &given->shapes[k];
        if (shape->design.role == DESIGN_PATTERN) {
            Monitor *own = &monitors[scenario->monitor_count++];
            *own = (Monitor){shape->section, MONITOR_DESIGN, frequencies, .shape = k};
            memcpy(own->center, shape->center, sizeof own->center);
            memcpy(own->size, shape->size, sizeof own->size);
        }
    }
    model->scenario = scenario;
    return STATUS_OK;
}
