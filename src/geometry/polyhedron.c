// A closed mesh of triangles. Every question goes to its BVH, so clipping only shrinks the bounds.
#include "geometry/continued.h"
#include "scenario/mesh_section.h"

// Of a box: a face this close to its side lies outside it.
static const double ON_SIDE = 1e-9;
// Of a triangle: a ray this close meets it.
static const double RAY_SLACK = 1e-7;

typedef struct {
    Mesh mesh;
    Bounds edges;
} MeshSolid;

// A search of the triangles in a box, or on a line, in the mesh's coordinates.
typedef struct {
    const Mesh *mesh;
    Bounds box;
    const double *from, *to; // of a ray; `from` alone is a scan line's point
    Axis along;
    int winding; // the sum of its crossings
    Crossings *crossings;
    bool *varies;
    BoxFacets *facets;
    const double *offset; // the solid's
} MeshQuery;

static void search(MeshQuery *query, TriangleVisitor *visit) {
    mesh_search(query->mesh, query->box.from, query->box.to, visit, query);
}

static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    const Polyhedron *body = &shape->polyhedron;
    Axis thin = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
        thin = shape->size[axis] < shape->size[thin] ? axis : thin;
    }
    const double widest = fmax(fmax(cell[AXIS_X], cell[AXIS_Y]), cell[AXIS_Z]);
    const double across = body->axial ? cell[thin] : widest;
    const double thickness = fmin(body->thickness, shape->size[thin]);
    return (ShapeTraits){.thickness = thickness,
                         .radius = (body->curved ? shape->size[thin] : thickness) / 2,
                         .cell = across,
                         .gapless = across,
                         .curved = body->curved,
                         .axial = body->axial};
}

static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    const MeshSolid body = {shape->polyhedron.mesh, context->edges};
    Bounds own;
    memcpy(own.from, body.mesh.nodes->from, sizeof own.from);
    memcpy(own.to, body.mesh.nodes->to, sizeof own.to);
    continued_place(solid, shape, own);
    solid->data = pool_copy(&context->pool, &body, 1, sizeof body);
    return solid->data != NULL;
}

static void find_facet(const MeshQuery *query, const Triangle *triangle, Facet *facet) {
    for (facet->count = 0; facet->count < TRIANGLE_CORNERS; facet->count++) {
        facet->corners[facet->count] = query->mesh->vertices[triangle->corner[facet->count]];
    }
    facet_clip(facet, &query->box);
}

static MeshQuery query_in_box(const Solid *solid, const Bounds *box) {
    const MeshSolid *body = solid->data;
    MeshQuery query = {&body->mesh, .box = continued_box(&body->edges, solid, box)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double inset = ON_SIDE * bounds_extent(&query.box, axis);
        query.box.from[axis] += inset;
        query.box.to[axis] -= inset;
    }
    return query;
}

static bool mark_varying_axes(void *context, const Triangle *triangle) {
    const MeshQuery *query = context;
    const MeshVertex normal = triangle_normal(query->mesh->vertices, triangle);
    const double least = NORMAL_TOLERANCE * sqrt(vector_dot(normal.at, normal.at));
    bool adds[AXES_3D], is_news = false, goes_on = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        adds[axis] = fabs(normal.at[axis]) > least && bounds_extent(&query->box, axis) > 0;
        is_news |= adds[axis] && !query->varies[axis];
    }
    if (!is_news) {
        return true;
    }
    Facet facet;
    find_facet(query, triangle, &facet);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        query->varies[axis] |= adds[axis] && facet.count > 0;
        goes_on |= !query->varies[axis];
    }
    return goes_on;
}

// An endless side stays, which tells that the solid runs into a PML.
static void keep_finite_sides(Solid *solid, const Bounds *box) {
    Bounds kept = *box;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        kept.from[axis] = isfinite(solid->bounds.from[axis]) ? kept.from[axis] : -INFINITY;
        kept.to[axis] = isfinite(solid->bounds.to[axis]) ? kept.to[axis] : INFINITY;
    }
    continued_keep(solid, &kept);
}

static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    (void)store;
    MeshQuery query = query_in_box(solid, box);
    query.varies = memset(varies, 0, AXES_3D * sizeof *varies);
    search(&query, mark_varying_axes);
    if (varies[AXIS_X] || varies[AXIS_Y] || varies[AXIS_Z]) {
        keep_finite_sides(solid, box);
        return COVER_CUT;
    }
    double middle[AXES_3D];
    point_between(query.box.from, query.box.to, 0.5, middle);
    return mesh_winding(query.mesh, middle, NO_SHELL) != 0 ? COVER_INSIDE : COVER_OUTSIDE;
}

static bool contains(const Solid *solid, const double point[AXES_3D]) {
    const MeshSolid *body = solid->data;
    double own[AXES_3D];
    continued_point(&body->edges, solid, point, own);
    return mesh_winding(&body->mesh, own, NO_SHELL) != 0;
}

static bool cross_line(void *context, const Triangle *triangle) {
    MeshQuery *query = context;
    Crossing crossing = {0};
    crossing.winding =
        triangle_crossing(query->mesh, triangle, query->along, query->from, &crossing.at);
    if (crossing.winding != 0 && crossing.at >= query->box.from[query->along] &&
        crossing.at <= query->box.to[query->along]) {
        const MeshVertex normal = triangle_normal(query->mesh->vertices, triangle);
        memcpy(crossing.normal, normal.at, sizeof normal.at);
        crossings_add(query->crossings, crossing);
        query->winding += crossing.winding;
    }
    return true;
}

// Only the shorter half of the line that reaches through the bounds is followed. One crossing at
// infinity stands for the other half.
static void scan(const Solid *solid, Axis along, const double point[AXES_3D],
                 Crossings *crossings) {
    const MeshSolid *body = solid->data;
    const Bounds reach = continued_box(&body->edges, solid, &solid->bounds);
    const bool from_below = 2 * bounds_middle(&reach, along) <
                            body->mesh.nodes->from[along] + body->mesh.nodes->to[along];
    double own[AXES_3D];
    continued_point(&body->edges, solid, point, own);
    MeshQuery query = {&body->mesh, .from = own, .along = along, .crossings = crossings};
    memcpy(query.box.from, own, sizeof own);
    memcpy(query.box.to, own, sizeof own);
    const double slack = RAY_SLACK * bounds_extent(&reach, along);
    query.box.from[along] = from_below ? -INFINITY : reach.from[along] - slack;
    query.box.to[along] = from_below ? reach.to[along] + slack : INFINITY;
    const size_t first = crossings->list.count;
    search(&query, cross_line);
    if (query.winding != 0) {
        crossings_add(crossings,
                      (Crossing){from_below ? INFINITY : -INFINITY, .winding = -query.winding});
    }
    continued_scan(&body->edges, solid, along, point, crossings, first);
}

static bool cross_ray(void *context, const Triangle *triangle) {
    const MeshQuery *query = context;
    const MeshVertex *vertices = query->mesh->vertices;
    const MeshVertex normal = triangle_normal(vertices, triangle);
    double distance = 0, rate = 0, hit[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        distance += normal.at[axis] * (vertices[triangle->corner[0]].at[axis] - query->from[axis]);
        rate += normal.at[axis] * (query->to[axis] - query->from[axis]);
    }
    if (rate == 0) {
        return true;
    }
    point_between(query->from, query->to, distance / rate, hit);
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
        const MeshVertex part =
            area_vector(hit, vertices[triangle->corner[k]].at,
                        vertices[triangle->corner[(k + 1) % TRIANGLE_CORNERS]].at);
        if (vector_dot(part.at, normal.at) < -RAY_SLACK * vector_dot(normal.at, normal.at)) {
            return true;
        }
    }
    crossings_add(
        query->crossings,
        (Crossing){distance / rate, .normal = {normal.at[0], normal.at[1], normal.at[2]}});
    return true;
}

static void cast_own(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                     Crossings *crossings) {
    const MeshSolid *body = solid->data;
    MeshQuery query = {&body->mesh, .from = from, .to = to, .crossings = crossings};
    const double slack =
        RAY_SLACK * (fabs(to[0] - from[0]) + fabs(to[1] - from[1]) + fabs(to[2] - from[2]));
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        query.box.from[axis] = fmin(from[axis], to[axis]) - slack;
        query.box.to[axis] = fmax(from[axis], to[axis]) + slack;
    }
    search(&query, cross_ray);
}

static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const MeshSolid *body = solid->data;
    continued_cast(&body->edges, solid, cast_own, from, to, crossings);
}

static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    Shape flat = flat_shape(shape, normal, SHAPE_LAYOUT);
    return mesh_section(&shape->polyhedron.mesh, normal, position - solid->offset[normal],
                        &cuts->pool, &flat) &&
           LIST_PUSH(cuts, flat);
}

static bool add_facet(void *context, const Triangle *triangle) {
    const MeshQuery *query = context;
    const MeshVertex normal = triangle_normal(query->mesh->vertices, triangle);
    Facet facet;
    find_facet(query, triangle, &facet);
    if (facet.count == 0 || vector_dot(normal.at, normal.at) == 0) {
        return true;
    }
    facets_add(query->facets, &facet, normal.at, query->offset);
    const Axis across = normal_axis(normal.at);
    query->facets->sampled |= across == AXES_3D;
    if (across < AXES_3D) {
        facets_add_level(query->facets, &ALL_SPACE, across,
                         facet.corners[0].at[across] + query->offset[across]);
    }
    return true;
}

// Faces within the solid, where bodies overlap, do not part the winding numbers 0 and 1.
static void facets(const Solid *solid, const Bounds *box, BoxFacets *all) {
    const MeshSolid *body = solid->data;
    MeshQuery query = query_in_box(solid, box);
    query.facets = all;
    query.offset = solid->offset;
    search(&query, add_facet);
    double behind[AXES_3D], before[AXES_3D];
    all->is_plane = continued_is_within(&body->edges, box) &&
                    facets_are_flat(all, &query.box, behind, before) &&
                    mesh_winding(query.mesh, before, NO_SHELL) == 0 &&
                    mesh_winding(query.mesh, behind, NO_SHELL) == 1;
}

const SolidKind polyhedron_kind = {.traits = traits,
                                   .widen = continued_widen,
                                   .create = create,
                                   .extend = continued_extend,
                                   .clip = clip,
                                   .contains = contains,
                                   .scan = scan,
                                   .cast = cast,
                                   .section = section,
                                   .facets = facets};
