// The sections that occur once: [params], [domain], [run], [view] and [output].
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "scenario/reader.h"

static bool check_parameter_name(const Block *block, const Entry *entry, const NameIndex *earlier,
                                 Complaint *complaint) {
    size_t number = 0;
    if (name_index_find(earlier, entry->key, &number)) {
        const Entry *other = &block->entries.items[number];
        return complain(complaint, "'%s' is already set on line %d, and names ignore case",
                        phrase_excerpt(other->key).text, other->origin.line);
    }
    if (!name_is_valid(entry->key) || isdigit((unsigned char)*entry->key)) {
        return complain(complaint, "a parameter's name starts with a letter, and goes on with "
                                   "letters, digits, '_' and '-'");
    }
    return !name_is_listed(entry->key, "auto off") ||
           complain(complaint, "that name is a keyword; choose another");
}

static void define_parameters(Reader *reader, const Block *block) {
    Scenario *scenario = reader->scenario;
    scenario->parameters = pool_allocate(&scenario->pool, block->entries.count, sizeof(Parameter));
    scenario->parameter_count = 0;
    NameIndex names = {0};
    for (size_t k = 0; scenario->parameters && k < block->entries.count; k++) {
        const Entry *entry = &block->entries.items[k];
        if (entry->state == ENTRY_REMOVED || mistakes_overflow(&reader->mistakes)) {
            continue;
        }
        Quantity quantity = {.value = NAN};
        Complaint complaint = {0};
        if (check_parameter_name(block, entry, &names, &complaint) &&
            value_parse_quantity(entry->value, reader->calculator, &quantity, &complaint)) {
            scenario->parameters[scenario->parameter_count++] =
                (Parameter){pool_copy_text(&scenario->pool, entry->key), (double)quantity.value,
                            dimension_facts(dimension_of(quantity.powers))->unit};
        } else if (*complaint.text) {
            mistake(&reader->mistakes, entry->origin, "%s = %s: %s",
                    phrase_excerpt(entry->key).text, phrase_excerpt(entry->value).text,
                    complaint.text);
        }
        mistakes_allocated(&reader->mistakes,
                           name_index_add(&names, entry->key, k) &&
                               calculator_define(reader->calculator, entry->key, quantity));
    }
    name_index_free(&names);
}

// A second [params] is a mistake, but is read too, or each use of its names would be another.
void read_parameters(Reader *reader) {
    for (size_t k = 0; k < reader->document.blocks.count; k++) {
        if (reader->document.blocks.items[k].kind == SECTION_PARAMS) {
            define_parameters(reader, &reader->document.blocks.items[k]);
        }
    }
}

static void read_boundaries(Form *form, const char *key, Boundary sides[SIDE_COUNT]) {
    const Value *value = form_value(form, form_has(form, key) ? key : "boundary");
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        sides[side] = (Boundary)value->words[side];
    }
    if ((sides[SIDE_LOW] == BOUNDARY_PERIODIC) != (sides[SIDE_HIGH] == BOUNDARY_PERIODIC)) {
        form_refuse(form, key, "a period joins both sides; write 'periodic' alone");
    }
    form_means(form, key, HASH_OF(sides[SIDE_LOW], sides[SIDE_HIGH]));
}

static void read_bloch(const Reader *reader, Form *form, Domain *domain) {
    reader_vector(reader, form, "bloch", domain->bloch);
    for (Axis axis = AXIS_X; axis < AXES_3D && form->sound; axis++) {
        if (domain->bloch[axis] != 0 && domain->boundary[axis][SIDE_LOW] != BOUNDARY_PERIODIC) {
            form_refuse(form, "bloch",
                        "the sides along %c are not periodic; give 0 there, or set 'boundary_%c = "
                        "periodic'",
                        "xyz"[axis], "xyz"[axis]);
        }
    }
}

void read_domain(Reader *reader, Form *form) {
    Domain *domain = &reader->scenario->domain;
    *domain = (Domain){.section = form_section(form, &reader->scenario->pool),
                       .polarization = (Polarization)form_word(form, "polarization"),
                       .pml_cells = form_whole(form, "pml_cells"),
                       .smoothing = (Smoothing)form_word(form, "smoothing"),
                       .corrects_dispersion = form_word(form, "dispersion_correction"),
                       .fit_tolerance = form_value(form, "fit_tolerance")->count > 0
                                            ? form_number(form, "fit_tolerance")
                                            : FIT_TOLERANCE_AUTO};
    if (reader->scenario->run.release == 1) {
        domain->smoothing = domain->smoothing ? SMOOTHING_DIAGONAL : SMOOTHING_OFF;
        domain->corrects_dispersion = false;
    }
    reader->axes = form_value(form, "size")->count;
    reader_vector(reader, form, "size", domain->size);
    reader_vector(reader, form, "center", domain->center);
    read_grid_keys(reader, form);
    form_means(form, "boundary", 0); // it counts through each axis
    read_boundaries(form, "boundary_x", domain->boundary[AXIS_X]);
    read_boundaries(form, "boundary_y", domain->boundary[AXIS_Y]);
    reader->polarization_is_known = form_has(form, "polarization")
                                        ? form_value(form, "polarization")->text != NULL
                                        : form->sound;
    reader_only_3d(reader, form, "boundary_z");
    reader_only_2d(reader, form, "polarization", "remove it, and give the sources a 'component'");
    if (reader->axes == AXES_3D) {
        domain->polarization = POLARIZATION_BOTH;
        read_boundaries(form, "boundary_z", domain->boundary[AXIS_Z]);
    }
    read_bloch(reader, form, domain);
    domain->background = reader_use_material(reader, form, "background"); // after the polarization
}

void read_run(Reader *reader, Form *form) {
    reader->scenario->run = (RunLength){.section = form_section(form, &reader->scenario->pool),
                                        .time = form_number(form, "time"),
                                        .steps = form_whole(form, "steps"),
                                        .decay = form_number(form, "decay"),
                                        .max_time = form_number(form, "max_time"),
                                        .courant = form_number(form, "courant"),
                                        .checkpoint = form_number(form, "checkpoint"),
                                        .allow_coarse = form_word(form, "allow_coarse"),
                                        .release = form_whole(form, "release")};
    // It counts at its default too, since that changes.
    form_means(form, "release", HASH_OF((double)reader->scenario->run.release));
}

static ViewField read_view_field(const Reader *reader, Form *form) {
    const ViewField field = (ViewField)form_word(form, "field");
    if (field < VIEW_DZ) {
        const Component component = reader_component(reader, form, "field");
        if (form->sound) {
            check_dimension(form, "range",
                            component_is_electric(component) ? DIMENSION_ELECTRIC_FIELD
                                                             : DIMENSION_MAGNETIC_FIELD);
        }
        return (ViewField)component;
    }
    if (field == VIEW_DZ && reader->scenario->domain.polarization == POLARIZATION_TE) {
        form_refuse(form, "field", "polarization te has no dz; show hz, ex or ey");
    }
    check_dimension(form, "range", DIMENSION_NONE);
    return field;
}

// With no place given, the slice lies at 0, or in the middle of a domain that does not reach there.
static void read_slice(const Reader *reader, Form *form, View *view) {
    const Domain *domain = &reader->scenario->domain;
    reader_only_3d(reader, form, "slice");
    view->slice_normal = form_has(form, "slice") ? (Axis)form_word(form, "slice") : AXIS_Z;
    view->slice_position = form_number(form, "slice");
    const double middle = domain->center[view->slice_normal];
    const double reach = domain->size[view->slice_normal] / 2;
    if (reader->axes != AXES_3D || fabs(view->slice_position - middle) <= reach * (1 + 1e-9)) {
        return;
    }
    if (form_value(form, "slice")->count > 0) {
        form_refuse(form, "slice", "it lies outside the domain; give a place from %s to %s",
                    value_phrase(middle - reach, DIMENSION_LENGTH).text,
                    value_phrase(middle + reach, DIMENSION_LENGTH).text);
    }
    view->slice_position = middle;
}

// The keys of the perspective also hold while the window has switched to it.
static void read_projection(const Reader *reader, Form *form, View *view) {
    static const char *const ONLY_3D[] = {"azimuth", "elevation", "zoom", "cutaway"};
    for (size_t k = 0; k < COUNT_OF(ONLY_3D); k++) {
        reader_only_3d(reader, form, ONLY_3D[k]);
    }
    view->projection = (Projection)form_word(form, "projection");
    view->azimuth = form_number(form, "azimuth");
    view->elevation = form_number(form, "elevation");
    view->zoom = form_number(form, "zoom");
    view->cutaway = (Cutaway)form_word(form, "cutaway");
    if (view->projection != PROJECTION_SLICE) {
        reader_only_3d(reader, form, "projection");
    }
    if (fabs(view->elevation) > PI / 2 * (1 + 1e-9)) {
        form_refuse(form, "elevation", "it must lie from -90 deg to 90 deg");
    }
    if (view->projection != PROJECTION_SLICE && view->rotate != 0) {
        form_refuse(form, "rotate", "it turns only a single slice; in perspective, set 'azimuth'");
    }
    if (view->projection == PROJECTION_THREE_SLICES && view->spin != 0) {
        form_refuse(form, "spin", "three slices do not turn; leave it out, or change 'projection'");
    }
}

void read_view(Reader *reader, Form *form) {
    double size[AXES_2D];
    form_numbers(form, "size", size, AXES_2D);
    reader->scenario->view = (View){.section = form_section(form, &reader->scenario->pool),
                                    .field = read_view_field(reader, form),
                                    .colormap = (Colormap)form_word(form, "colormap"),
                                    .scale = (Scale)form_word(form, "scale"),
                                    .range = form_number(form, "range"),
                                    .size = {(int64_t)size[AXIS_X], (int64_t)size[AXIS_Y]},
                                    .coarsen = form_whole(form, "coarsen"),
                                    .reduce = (Reduce)form_word(form, "reduce"),
                                    .rotate = form_number(form, "rotate"),
                                    .spin = form_number(form, "spin"),
                                    .overlay = form_word(form, "overlay")};
    read_slice(reader, form, &reader->scenario->view);
    read_projection(reader, form, &reader->scenario->view);
}

static void read_frame_spacing(Form *form, Output *output) {
    const double every = form_number(form, "frame_every");
    const Dimension dimension = form_value(form, "frame_every")->dimension;
    if (dimension == DIMENSION_TIME) {
        output->frame_every_time = every;
    } else if (dimension == DIMENSION_NONE && every == round(every) && every <= 1e12) {
        output->frame_every_steps = (int64_t)every;
    } else {
        form_refuse(form, "frame_every",
                    "it must be a whole number of steps, or a duration such as 2 ns");
    }
}

void read_output(Reader *reader, Form *form) {
    Output *output = &reader->scenario->output;
    *output = (Output){.section = form_section(form, &reader->scenario->pool),
                       .directory = reader_path(reader, form, "directory"),
                       .frames = form_has(form, "frames") ? form_whole(form, "frames") : -1,
                       .video = reader_path(reader, form, "video"),
                       .fps = form_number(form, "fps"),
                       .loop = form_word(form, "loop"),
                       .snapshots = form_whole(form, "snapshots")};
    read_frame_spacing(form, output);
    const char *extension = output->video ? strrchr(output->video, '.') : NULL;
    if (output->video && !(extension && name_is_listed(extension, ".mp4 .webm .gif"))) {
        form_refuse(form, "video", "the name must end in .mp4, .webm or .gif");
    }
}
