#include "model/thin_films.h"

#include "core/constants.h"
#include "core/format.h"
#include "geometry/sheets.h"
#include "media/material.h"

// A good conductor's Im ε is this many times |Re ε|, so that a conductivity alone describes it.
static const double GOOD_CONDUCTOR = 100;
// A film is this many times as wide as it is thick.
static const double FILM_RATIO = 8;
// Of the largest cell: a graded grid can resolve a thicker film.
static const double GRADED_SHARE = 0.1;

enum { MOST_NOTES = 3 };

static bool is_good_conductor(const Material *material, double frequency) {
    const double complex epsilon = material_epsilon(material, frequency);
    return !material->perfect_conductor && !material_is_crystal(material) &&
           cimag(epsilon) > GOOD_CONDUCTOR * fabs(creal(epsilon));
}

// The smallest that the scenario asks for.
static double least_cell(const Scenario *scenario, double frequency) {
    const Domain *domain = &scenario->domain;
    double cell = INFINITY;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double given = domain->cell[axis] > 0
                                 ? domain->cell[axis]
                                 : SPEED_OF_LIGHT / frequency / domain->resolution;
        cell = fmin(cell, domain->graded ? GRADED_SHARE * given : given);
        for (size_t k = 0; k < scenario->refine_count; k++) {
            cell = fmin(cell, scenario->refines[k].cell[axis]);
        }
    }
    return cell;
}

// The shape as a sheet across its least length, if it is flat enough. Else it is no sheet.
static Shape as_sheet(Shape shape, Axis axes) {
    const bool is_box = shape.kind == SHAPE_RECTANGLE, is_ring = shape.kind == SHAPE_RING;
    const bool is_extruded =
        solid_kind(&(Shape){.kind = shape.kind, .taper = shape.taper}) == &extrusion_kind;
    if (shape.is_sheet || !is_extruded) {
        shape.is_sheet = false;
        return shape;
    }
    const double width = extrusion_kind.traits(&shape, (const double[]){1, 1, 1}).thickness;
    const double length =
        is_box ? fmax(shape.size[AXIS_X], shape.size[AXIS_Y]) : shape.outer_radius;
    const double height = axes == AXES_3D ? shape.size[AXIS_Z] : INFINITY;
    if (FILM_RATIO * height <= width) {
        shape.is_sheet = true;
        shape.across = AXIS_Z;
    } else if ((is_box || is_ring) && FILM_RATIO * width <= fmin(length, height)) {
        shape.is_sheet = true;
        shape.across = is_ring                                   ? AXES_3D
                       : shape.size[AXIS_X] < shape.size[AXIS_Y] ? AXIS_X
                                                                 : AXIS_Y;
    }
    return shape;
}

static bool become_sheet(const Scenario *scenario, double frequency, double cell, Shape *shape) {
    const Material *material = &scenario->materials[shape->material];
    if (!is_good_conductor(material, frequency) || shape->material == scenario->domain.background) {
        return false;
    }
    Shape sheet = as_sheet(*shape, domain_axes(&scenario->domain));
    if (!sheet.is_sheet ||
        sheet_thickness(&sheet) >= fmin(cell, material_skin_depth(material, frequency))) {
        return false;
    }
    sheet.sheet_conductance = sheet_thickness(&sheet) * 2 * PI * frequency * VACUUM_PERMITTIVITY *
                              cimag(material_epsilon(material, frequency));
    *shape = sheet;
    return true;
}

static Status check_wire(const Scenario *scenario, const Shape *wire, double frequency,
                         Report *report) {
    const Material *material = &scenario->materials[wire->material];
    if (material->perfect_conductor || is_good_conductor(material, frequency)) {
        return STATUS_OK;
    }
    return report_error(report, section_origin(&wire->section, "material"),
                        "the wire '%s' needs a good conductor, and '%s' is none at %s; use 'type = "
                        "cylinder' for a rod of it",
                        wire->section.name, material_name(material),
                        format_quantity(frequency, "Hz", 3).text);
}

static Status take_resistance(const Scenario *scenario, Shape *shape, Report *report) {
    const Material *material = &scenario->materials[shape->material];
    shape->sheet_conductance = 1 / material->sheet_resistance;
    return shape->is_sheet
               ? STATUS_OK
               : report_error(
                     report, section_origin(&shape->section, "material"),
                     "'%s' has a 'sheet_resistance', so shape '%s' must have no thickness; "
                     "make one of its lengths 0, or give a 'conductivity' instead",
                     material->section.name, shape->section.name);
}

// The uses of a material, as bits.
enum { AS_FILM = 1, AS_SOLID = 2 };

Status thin_films_adapt(Scenario *scenario, double frequency, Pool *pool, Report *report) {
    if (scenario->materials[scenario->domain.background].sheet_resistance > 0) {
        return report_error(
            report, section_origin(&scenario->domain.section, "background"),
            "the background cannot have a 'sheet_resistance'; give it a 'conductivity'");
    }
    const double cell = least_cell(scenario, frequency);
    uint8_t *uses = pool_allocate(pool, scenario->material_count, sizeof *uses);
    Shape *shapes = pool_copy(pool, scenario->shapes, scenario->shape_count, sizeof *shapes);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    scenario->shapes = shapes;
    size_t films = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        Shape *shape = &shapes[k];
        if (scenario->materials[shape->material].sheet_resistance > 0) {
            TRY(take_resistance(scenario, shape, report));
        } else if (shape->kind == SHAPE_WIRE) {
            TRY(check_wire(scenario, shape, frequency, report));
        }
        const bool is_film =
            scenario->run.release != 1 && become_sheet(scenario, frequency, cell, shape);
        uses[shape->material] |= is_film ? AS_FILM : AS_SOLID;
        if (is_film && ++films <= MOST_NOTES) {
            report_note(report,
                        "shape '%s' is thinner than a cell and than its skin depth, so it is a "
                        "resistive sheet of %s%s",
                        shape->section.name,
                        format_quantity(1 / shape->sheet_conductance, "Ω", 3).text,
                        films == MOST_NOTES ? "; further such films are not listed" : "");
        }
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        Material *material = &scenario->materials[k];
        if (uses[k] == AS_FILM) {
            *material = (Material){material->section, .epsilon = 1, .mu = 1,
                                   .from_library = material->from_library};
        }
    }
    return STATUS_OK;
}

bool thin_films_alike(const Scenario *a, const Scenario *b, bool same_frequency) {
    bool alike = a->shape_count == b->shape_count;
    for (size_t k = 0; k < a->shape_count && alike; k++) {
        const Shape *shape = &a->shapes[k];
        alike = fabs(shape->sheet_conductance - b->shapes[k].sheet_conductance) <=
                    1e-12 * shape->sheet_conductance &&
                (same_frequency || shape->kind != SHAPE_WIRE ||
                 a->materials[shape->material].perfect_conductor);
    }
    return alike;
}
