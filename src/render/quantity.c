#include "render/quantity.h"

#include <stdio.h>
#include <stdlib.h>

FieldQuantity field_quantity(ViewField field) {
    static const FieldQuantity quantities[VIEW_FIELD_COUNT] = {
        [VIEW_EX] = {"Ex", "V/m", true},           [VIEW_EY] = {"Ey", "V/m", true},
        [VIEW_EZ] = {"Ez", "V/m", true},           [VIEW_HX] = {"Hx", "A/m", true},
        [VIEW_HY] = {"Hy", "A/m", true},           [VIEW_HZ] = {"Hz", "A/m", true},
        [VIEW_DZ] = {"Dz", "C/m²", true},          [VIEW_INTENSITY] = {"⟨|E|²⟩", "V²/m²", false},
        [VIEW_ENERGY] = {"Energy", "J/m³", false}, [VIEW_EPSILON] = {"ε", "", false},
    };
    return quantities[field];
}

ShortText field_value_text(ViewField field, double value, int digits) {
    const char *unit = field_quantity(field).unit;
    // A prefix would be squared along with the volt.
    if (field != VIEW_INTENSITY && field != VIEW_EPSILON) {
        return format_quantity(value, unit, digits);
    }
    ShortText result;
    snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    const double rounded = strtod(result.text, NULL); // so that 100 does not show as 1e+02
    snprintf(result.text, sizeof result.text, "%g %s", rounded, unit);
    return result;
}

Slot field_slot(ViewField field, Polarization polarization) {
    return field < VIEW_DZ ? component_slot((Component)field, polarization) : SLOT_EZ;
}

ViewField field_in_polarization(ViewField field, Polarization polarization) {
    const Component component = field == VIEW_DZ ? COMPONENT_EZ : (Component)field;
    const bool exists = field > VIEW_DZ || component_exists(component, polarization);
    return exists ? field : (ViewField)slot_component(SLOT_EZ, polarization);
}
