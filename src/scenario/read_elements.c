#include "scenario/read_elements.h"

#include <string.h>

bool form_is_lumped(const Form *form) {
    return form->type && strcmp(form->type, "lumped") == 0;
}

static Axis read_axis(const Reader *reader, Form *form, const LumpedElement *element) {
    Axis axis = AXIS_X;
    int differing = 0;
    for (Axis along = AXIS_X; along < AXES_3D; along++) {
        differing += element->from[along] != element->to[along];
        axis = element->from[along] != element->to[along] ? along : axis;
    }
    const bool is_given = form_has(form, "axis");
    axis = is_given ? (Axis)form_word(form, "axis") : axis;
    if (!form->sound || reader->axes == 0) {
        return axis;
    }
    if (element->from[axis] == element->to[axis]) {
        form_refuse(form, "to", "it must differ from 'from'%s, so that the two span a gap",
                    is_given ? " along the 'axis'" : "");
    } else if (differing > 1 && !is_given) {
        form_refuse(form, "to",
                    "a gap runs along x, y or z; let 'from' and 'to' differ along one of them, or "
                    "give the 'axis' of the current if they are the corners of a sheet or a box");
    }
    return axis;
}

LumpedElement *read_gap(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    LumpedElement *element = &scenario->elements[scenario->element_count++];
    *element = (LumpedElement){.section = form_section(form, &scenario->pool)};
    reader_vector(reader, form, "from", element->from);
    reader_vector(reader, form, "to", element->to);
    element->axis = read_axis(reader, form, element);
    form_means(form, "axis", hash_number(0, element->axis));
    if (reader->polarization_is_known && scenario->domain.polarization == POLARIZATION_TM) {
        form_refuse(form, "type",
                    "a gap needs E in the x-y plane; use 'polarization = te' in [domain], or a "
                    "3-D domain");
    }
    return element;
}

void read_lumped_shape(Reader *reader, Form *form) {
    LumpedElement *element = read_gap(reader, form);
    element->resistance = form_number(form, "resistance");
    element->inductance = form_number(form, "inductance");
    element->capacitance = form_number(form, "capacitance");
    element->in_series = form_has(form, "circuit") && form_word(form, "circuit") == 0;
    const int parts =
        form_has(form, "resistance") + form_has(form, "inductance") + form_has(form, "capacitance");
    if (parts == 0) {
        form_refuse(form, "", "needs a 'resistance', an 'inductance' or a 'capacitance'");
    } else if (parts > 1 && !form_has(form, "circuit")) {
        form_refuse(form, "", "has several parts; add 'circuit = series' or 'circuit = parallel'");
    }
}
