#include "viewer/material_choices.h"

#include <stdio.h>
#include <strings.h>

static const double LARGEST_OPTICAL_DOMAIN = 1e-3; // m

const MaterialChoice METAL_CHOICE = {
    "pec", "metal", "A perfect conductor, which reflects every wave.", NULL, 0xA9B1BD};
const MaterialChoice GLASS_CHOICE = {"glass", NULL, "Clear, with a refractive index of 1.5.", "1.5",
                                     0x7CC4F0};

static const MaterialChoice PLAIN[] = {
    {"diamond", NULL, "Clear, with a refractive index of 2.4.", "2.4", 0xB9A2FF},
    {"air", NULL, "Empty space: draw with it to cut holes into other shapes.", NULL, 0x000000},
};
static const MaterialChoice OPTICAL[] = {
    {"water_visible", "water", "Measured, from 0.4 to 0.9 µm.", NULL, 0x3F86E0},
    {"silicon_nitride", "nitride", "Silicon nitride, measured from 0.45 to 4 µm.", NULL, 0x5FC9B0},
    {"gold", NULL, "The real metal, with its loss.", NULL, 0xE8B84A},
    {"silver", NULL, "The real metal, with its loss.", NULL, 0xDDE2E8},
};
static const MaterialChoice RADIO[] = {
    {"fr4", NULL, "The common circuit board.", NULL, 0x5FB36B},
    {"concrete", NULL, "A lossy building material.", NULL, 0x9C968A},
    {"wood", NULL, "A lossy building material.", NULL, 0xC08A52},
    {"water", NULL, "At radio frequencies, where its index is about 9.", NULL, 0x3F86E0},
};

static const MaterialChoice *find(const MaterialChoices *choices, const char *name) {
    for (size_t k = 0; k < choices->count; k++) {
        if (strcasecmp(choices->items[k].name, name) == 0) {
            return &choices->items[k];
        }
    }
    return NULL;
}

static void add(MaterialChoices *choices, const MaterialChoice *more, size_t count) {
    for (size_t k = 0; k < count && choices->count < MOST_MATERIAL_CHOICES; k++) {
        if (!find(choices, more[k].name)) {
            choices->items[choices->count++] = more[k];
        }
    }
}

static MaterialChoice own_choice(const char *name) {
    MaterialChoice choice = {.hint = "As this scenario has it.", .color = 0xF58AD0};
    snprintf(choice.name, sizeof choice.name, "%s", name);
    return choice;
}

MaterialChoices material_choices_for(const Scenario *scenario) {
    MaterialChoices choices = {{METAL_CHOICE, GLASS_CHOICE}, 2};
    add(&choices, PLAIN, COUNT_OF(PLAIN));
    if (scenario->domain.size[AXIS_X] < LARGEST_OPTICAL_DOMAIN) {
        add(&choices, OPTICAL, COUNT_OF(OPTICAL));
    } else {
        add(&choices, RADIO, COUNT_OF(RADIO));
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        const MaterialChoice own = own_choice(material_name(material));
        const MaterialChoice *listed = find(&choices, own.name);
        if (listed && !material->from_library && material->section.key_count > 0) {
            choices.items[listed - choices.items].hint = own.hint;
        }
        add(&choices, &own, *own.name && strcasecmp(own.name, "vacuum") != 0);
    }
    return choices;
}

MaterialChoice material_choice_named(const Scenario *scenario, const char *name) {
    const MaterialChoices choices = material_choices_for(scenario);
    const MaterialChoice *found = find(&choices, strcasecmp(name, "vacuum") == 0 ? "air" : name);
    return found ? *found : own_choice(name);
}

const char *material_choice_label(const MaterialChoice *choice) {
    return choice->label ? choice->label : choice->name;
}

static bool is_defined(const Scenario *scenario, const char *name) {
    bool used = false;
    for (size_t k = 0; k < scenario->material_count; k++) {
        used |= strcasecmp(material_name(&scenario->materials[k]), name) == 0;
    }
    return used || text_has_section(scenario->text, (SectionName){SECTION_MATERIAL, name});
}

void material_choice_apply(const MaterialChoice *choice, const Scenario *scenario,
                           const char *shape, Edit *edit) {
    if (choice->index && !is_defined(scenario, choice->name)) {
        const SectionName material = {SECTION_MATERIAL, choice->name};
        edit_add_section(edit, material);
        edit_set(edit, material, "index", "%s", choice->index);
    }
    edit_set(edit, (SectionName){SECTION_SHAPE, shape}, "material", "%s", choice->name);
}
