// What the fields that can be viewed are called, and what kind of number each is.
#pragma once

#include <stdbool.h>

#include "core/format.h"
#include "scenario/scenario.h"

typedef struct {
    const char *symbol, *unit;
    bool is_signed; // an amplitude; the others go with its square
} FieldQuantity;

FieldQuantity field_quantity(ViewField field);
// "2.5 mV/m"
ShortText field_value_text(ViewField field, double value, int digits);
// The field itself if it exists in that polarisation, and else the one along z.
ViewField field_in_polarization(ViewField field, Polarization polarization);
// A component's slot, and the z component for any other field.
Slot field_slot(ViewField field, Polarization polarization);
