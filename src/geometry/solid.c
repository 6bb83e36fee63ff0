#include "geometry/solid.h"

#include "geometry/wire.h"

static const SolidKind *const KINDS[] = {
    [SHAPE_RECTANGLE] = &extrusion_kind, [SHAPE_ELLIPSE] = &extrusion_kind,
    [SHAPE_RING] = &extrusion_kind,      [SHAPE_POLYGON] = &extrusion_kind,
    [SHAPE_IMAGE] = &image_mask_kind,    [SHAPE_SPHERE] = &sphere_kind,
    [SHAPE_LAYOUT] = &extrusion_kind,    [SHAPE_MESH] = &polyhedron_kind,
    [SHAPE_VOXELS] = &voxel_block_kind,  [SHAPE_WIRE] = &wire_kind,
};

const SolidKind *solid_kind(const Shape *shape) {
    return shape->is_turned ? &turned_kind : shape->taper != 0 ? &tapered_kind : KINDS[shape->kind];
}

bool solid_create(const Shape *shape, SolidContext *context, Solid *solid) {
    *solid = (Solid){.kind = solid_kind(shape)};
    return solid->kind->create(solid, shape, context);
}

void solid_context_free(SolidContext *context) {
    pool_free(&context->pool);
    LIST_FREE(&context->store.vertices);
}

void solid_move(Solid *solid, Axis axis, double distance) {
    solid->offset[axis] += distance;
    bounds_move(&solid->bounds, axis, distance);
}

bool solid_covers(const Solid *solid, const double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (point[axis] < solid->bounds.from[axis] || point[axis] > solid->bounds.to[axis]) {
            return false;
        }
    }
    return solid->kind->contains(solid, point) &&
           (!solid->kind->density || solid->kind->density(solid, point) >= 0.5);
}

bool shape_bounds(const Shape *shape, double tolerance, Bounds *bounds) {
    SolidContext context = {.edges = ALL_SPACE, .tolerance = tolerance, .points_only = true};
    Solid solid;
    const bool created = solid_create(shape, &context, &solid);
    *bounds = solid.bounds;
    solid_context_free(&context);
    return created;
}

Shape flat_shape(const Shape *shape, Axis normal, ShapeKind kind) {
    Shape flat = {.kind = kind, .material = shape->material, .repeat[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis source = slice_axis(normal, axis);
        flat.center[axis] = shape->center[source];
        flat.repeat[axis] = shape->repeat[source];
        flat.pitch[axis] = shape->pitch[source];
    }
    return flat;
}
