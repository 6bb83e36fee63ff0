// The keys of [domain] that lay out the grid, and [refine] sections.
#include <math.h>

#include "scenario/reader.h"

// One length serves all axes.
static void read_cell(const Reader *reader, Form *form, double cell[AXES_3D]) {
    const size_t count = form_value(form, "cell")->count;
    if (count > 1) {
        reader_vector(reader, form, "cell", cell);
    }
    bool equal = count > 1;
    for (Axis axis = AXIS_X; axis < reader->axes; axis++) {
        cell[axis] = count > 1 ? cell[axis] : form_number(form, "cell");
        equal &= cell[axis] == cell[AXIS_X];
    }
    if (equal) {
        form_means(form, "cell", HASH_OF(cell[AXIS_X]));
    }
}

static void read_symmetry(const Reader *reader, Form *form, Domain *domain) {
    static const char *const keys[AXES_3D] = {"symmetry_x", "symmetry_y", "symmetry_z"};
    reader_only_3d(reader, form, keys[AXIS_Z]);
    domain->finds_symmetry = form_word(form, "symmetry");
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        domain->symmetry[axis] = (Symmetry)form_word(form, keys[axis]);
    }
}

void read_grid_keys(Reader *reader, Form *form) {
    Domain *domain = &reader->scenario->domain;
    read_cell(reader, form, domain->cell);
    domain->resolution = form_number(form, "resolution");
    domain->graded = form_has(form, "grid") ? form_word(form, "grid")
                                            : reader->document.counts[SECTION_REFINE] > 0;
    domain->growth = form_number(form, "growth");
    domain->subdivision = 1;
    form_means(form, "grid", domain->graded);
    read_symmetry(reader, form, domain);
}

static size_t named_shape(Reader *reader, Form *form) {
    const Scenario *scenario = reader->scenario;
    const char *name = form_value(form, "shape")->text;
    const bool indexed = reader->shapes_by_name.root != NULL;
    for (size_t k = 0; k < scenario->shape_count && !indexed && !scenario->pool.failed; k++) {
        mistakes_allocated(
            &reader->mistakes,
            shape_continues_section(&scenario->shapes[k]) ||
                name_index_add(&reader->shapes_by_name, scenario->shapes[k].section.name, k));
    }
    size_t shape = NO_SHAPE;
    if (name && !name_index_find(&reader->shapes_by_name, name, &shape)) {
        Guess guess = {.typed = name};
        guess_consider_index(&guess, &reader->shapes_by_name);
        form_refuse(form, "shape", "there is no such shape; %s",
                    phrase_guess(&guess, "give the name of a [shape] section").text);
    }
    form_means(form, "shape", HASH_OF((double)shape));
    return shape;
}

static void read_region(const Reader *reader, Form *form, Refine *refine) {
    double first[AXES_3D], second[AXES_3D];
    const bool corners = form_has(form, "from");
    if (corners) {
        reader_vector(reader, form, "from", first);
        reader_vector(reader, form, "to", second);
    } else {
        reader_box(reader, form, first, second);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double a = first[axis], b = second[axis];
        refine->from[axis] = corners ? fmin(a, b) : a - b / 2;
        refine->to[axis] = corners ? fmax(a, b) : a + b / 2;
    }
}

void read_refine(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    Refine *refine = &scenario->refines[scenario->refine_count++];
    *refine = (Refine){.section = form_section(form, &scenario->pool), .shape = NO_SHAPE};
    read_cell(reader, form, refine->cell);
    if (form_has(form, "shape")) {
        refine->shape = named_shape(reader, form);
    } else {
        read_region(reader, form, refine);
    }
}
