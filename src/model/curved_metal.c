#include "model/curved_metal.h"

#include "geometry/copies.h"
#include "geometry/solid.h"
#include "media/material.h"

static const double USUAL_RESOLUTION = 20;
// In the radius of any other curved metal, across a plasmonic wall, and in half the thickness of a
// plasmonic shape with flat slanted faces.
static const double METAL_RADIUS_CELLS = 4, WALL_CELLS = 4, SLANT_CELLS = 6;
// A conductor that needs cells so many times smaller still is a thin wire, for a graded grid.
static const double MOST_CONDUCTOR_FACTOR = 4;

enum { SEARCHED_METALS = 16 };

typedef enum { FACE_DIELECTRIC, FACE_METAL, FACE_PLASMONIC } FaceKind;

static FaceKind kind_of(const Model *model, size_t index, double cell) {
    const Material *material = &model->scenario->materials[index];
    const double frequency = model->excitations.main_frequency;
    if (material_is_opaque(material, frequency, cell)) {
        return FACE_METAL;
    }
    if (!material_is_plasmonic(material, frequency)) {
        return FACE_DIELECTRIC;
    }
    return model->scenario->domain.polarization == POLARIZATION_TM ? FACE_METAL : FACE_PLASMONIC;
}

// The first copies of some metals, in which holes are looked for.
typedef struct {
    Solid solids[SEARCHED_METALS];
    FaceKind kinds[SEARCHED_METALS];
    size_t count;
    SolidContext context;
} Metals;

static void add_metal(Metals *metals, const Shape *shape, FaceKind kind) {
    if (metals->count < SEARCHED_METALS &&
        solid_create(shape, &metals->context, &metals->solids[metals->count])) {
        metals->kinds[metals->count++] = kind;
    }
}

// A dielectric whose middle lies in a metal is a hole in it.
static FaceKind kind_beneath(const Model *model, const Metals *metals, const Bounds *bounds,
                             double cell) {
    double middle[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < domain_axes(&model->scenario->domain); axis++) {
        middle[axis] = bounds_middle(bounds, axis);
    }
    for (size_t n = metals->count; n-- > 0;) {
        const Solid *metal = &metals->solids[n];
        const double point[] = {
            middle[AXIS_X], middle[AXIS_Y],
            bounds_clamp(bounds, AXIS_Z, bounds_middle(&metal->bounds, AXIS_Z))};
        if (solid_covers(metal, middle) || solid_covers(metal, point)) {
            return metals->kinds[n];
        }
    }
    return kind_of(model, model->scenario->domain.background, cell);
}

static bool meets_domain(const Domain *domain, const Bounds *bounds) {
    bool meets = true;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        meets &= domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC ||
                 (bounds->to[axis] > domain->center[axis] - domain->size[axis] / 2 &&
                  bounds->from[axis] < domain->center[axis] + domain->size[axis] / 2);
    }
    return meets;
}

// INFINITY if its faces ask for none.
static double cell_for(const Domain *domain, const Shape *shape, FaceKind kind, double cell) {
    const ShapeTraits traits = solid_kind(shape)->traits(shape, (const double[]){cell, cell, cell});
    const double fineness = domain->resolution / USUAL_RESOLUTION;
    if (kind == FACE_PLASMONIC && !traits.axial) {
        const double cells = traits.curved ? plasmonic_radius_cells(domain) : SLANT_CELLS;
        return fmin(traits.radius / cells, traits.thickness / WALL_CELLS) / fineness;
    }
    const double wanted = traits.radius / METAL_RADIUS_CELLS / fineness;
    return kind == FACE_METAL && traits.curved && wanted * MOST_CONDUCTOR_FACTOR > cell ? wanted
                                                                                        : INFINITY;
}

static bool has_metal(const Model *model, double cell) {
    bool found = false;
    for (size_t k = 0; k < model->scenario->material_count && !found; k++) {
        found = kind_of(model, k, cell) != FACE_DIELECTRIC;
    }
    return found;
}

CurveCell curved_metal_cell(const Model *model, double cell, double affordable) {
    const Scenario *scenario = model->scenario;
    const size_t count = has_metal(model, cell) ? scenario->shape_count : 0;
    CurveCell finest = {cell, NULL};
    Metals metals = {.context = {.edges = ALL_SPACE, .tolerance = cell / 10, .points_only = true}};
    for (const Shape *shape = scenario->shapes; count > 0 && shape < scenario->shapes + count;
         shape++) {
        Bounds first;
        if (shape->kind == SHAPE_WIRE || shape->is_sheet ||
            !shape_bounds(shape, cell / 10, &first)) {
            continue;
        }
        const Bounds all = array_bounds(shape, first);
        FaceKind kind = kind_of(model, shape->material, cell);
        if (kind == FACE_DIELECTRIC) {
            kind = kind_beneath(model, &metals, &first, cell);
        } else {
            add_metal(&metals, shape, kind);
        }
        const double wanted = fmax(cell_for(&scenario->domain, shape, kind, cell), affordable);
        if (wanted < finest.cell * (1 - GRID_TOLERANCE) && meets_domain(&scenario->domain, &all)) {
            finest = (CurveCell){wanted, shape};
        }
    }
    solid_context_free(&metals.context);
    return finest;
}
