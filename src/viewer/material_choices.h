// The materials that the toolbar offers.
#pragma once

#include "render/canvas.h"
#include "viewer/edit.h"

typedef struct {
    char name[LIMIT_NAME_BYTES + 1]; // as the scenario calls it
    const char *label;               // NULL: the name
    const char *hint;
    const char *index; // NULL, or what defines it where the scenario does not
    Color color;
} MaterialChoice;

enum { MOST_MATERIAL_CHOICES = 24 };

typedef struct {
    MaterialChoice items[MOST_MATERIAL_CHOICES];
    size_t count;
} MaterialChoices;

extern const MaterialChoice METAL_CHOICE, GLASS_CHOICE;

// Plain ones, built-in ones for the domain's scale, and those that the scenario uses.
MaterialChoices material_choices_for(const Scenario *scenario);
MaterialChoice material_choice_named(const Scenario *scenario, const char *name);
const char *material_choice_label(const MaterialChoice *choice);
// Makes a shape of it.
void material_choice_apply(const MaterialChoice *choice, const Scenario *scenario,
                           const char *shape, Edit *edit);
