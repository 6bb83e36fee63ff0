#include "model/curved_metal.h"

#include "geometry/solid.h"
#include "media/material.h"

static const double USUAL_RESOLUTION = 20;
// In the radius of any other curved metal, and across a plasmonic wall.
static const double METAL_RADIUS_CELLS = 4, WALL_CELLS = 4;
// A conductor that needs cells so many times smaller still is a thin wire, for a graded grid.
static const double MOST_CONDUCTOR_FACTOR = 4;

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

// A dielectric within the bounds of a metal is a hole in it, or a coat on it.
static FaceKind kind_beneath(const Model *model, const Bounds *bounds, const size_t *metals,
                             size_t metal_count, double cell) {
    const Scenario *scenario = model->scenario;
    for (size_t n = metal_count; n-- > 0;) {
        const Shape *metal = &scenario->shapes[metals[n]];
        Bounds around;
        if (shape_bounds(metal, cell, &around) && bounds_overlap(&around, bounds)) {
            return kind_of(model, metal->material, cell);
        }
    }
    return kind_of(model, scenario->domain.background, cell);
}

// INFINITY if its faces ask for none.
static double cell_for(const Domain *domain, const Shape *shape, FaceKind kind, double cell) {
    const ShapeTraits traits = solid_kind(shape)->traits(shape, (const double[]){cell, cell, cell});
    const double fineness = domain->resolution / USUAL_RESOLUTION;
    if (kind == FACE_PLASMONIC && !traits.axial) {
        const double radius = traits.curved ? traits.radius : INFINITY;
        return fmin(radius / plasmonic_radius_cells(domain), traits.thickness / WALL_CELLS) /
               fineness;
    }
    const double wanted = traits.radius / METAL_RADIUS_CELLS / fineness;
    return kind == FACE_METAL && traits.curved && wanted * MOST_CONDUCTOR_FACTOR > cell ? wanted
                                                                                        : INFINITY;
}

CurveCell curved_metal_cell(const Model *model, double cell, double affordable) {
    enum { SEARCHED_METALS = 16 }; // holes are looked for in the first ones
    const Scenario *scenario = model->scenario;
    CurveCell finest = {cell, NULL};
    size_t metals[SEARCHED_METALS], metal_count = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        FaceKind kind = kind_of(model, shape->material, cell);
        Bounds bounds;
        if (kind == FACE_DIELECTRIC && shape_bounds(shape, cell, &bounds)) {
            kind = kind_beneath(model, &bounds, metals, metal_count, cell);
        } else if (metal_count < SEARCHED_METALS) {
            metals[metal_count++] = k;
        }
        const double wanted = fmax(cell_for(&scenario->domain, shape, kind, cell), affordable);
        finest = wanted < finest.cell * (1 - GRID_TOLERANCE) ? (CurveCell){wanted, shape} : finest;
    }
    return finest;
}
