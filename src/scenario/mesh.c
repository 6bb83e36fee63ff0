#include "scenario/mesh.h"

#include <math.h>

// Below HALVING_DEPTH, nodes are split by count, which takes at most 32 more levels.
enum { LEAF_TRIANGLES = 4, HALVING_DEPTH = 40, MOST_DEPTH = HALVING_DEPTH + 34 };

typedef struct {
    float middle[AXES_3D];
    Triangle triangle;
} TreeItem;

typedef LIST(MeshNode) MeshNodes;

Axis normal_axis(const double normal[AXES_3D]) {
    const double whole = vector_dot(normal, normal);
    Axis axis = AXIS_X;
    while (axis < AXES_3D &&
           whole - normal[axis] * normal[axis] > NORMAL_TOLERANCE * NORMAL_TOLERANCE * whole) {
        axis++;
    }
    return axis;
}

static MeshNode emptied(MeshNode node) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        node.from[axis] = INFINITY;
        node.to[axis] = -INFINITY;
    }
    return node;
}

static inline void include(MeshNode *node, const double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        node->from[axis] = point[axis] < node->from[axis] ? point[axis] : node->from[axis];
        node->to[axis] = point[axis] > node->to[axis] ? point[axis] : node->to[axis];
    }
}

double mesh_draft_diagonal(const MeshDraft *draft) {
    MeshNode all = emptied((MeshNode){0});
    for (size_t k = 0; k < draft->vertices.count; k++) {
        include(&all, draft->vertices.items[k].at);
    }
    return hypot(hypot(all.to[AXIS_X] - all.from[AXIS_X], all.to[AXIS_Y] - all.from[AXIS_Y]),
                 all.to[AXIS_Z] - all.from[AXIS_Z]);
}

void mesh_draft_free(MeshDraft *draft) {
    LIST_FREE(&draft->vertices);
    LIST_FREE(&draft->triangles);
}

// Moves the items in the lower half of the longest axis to the front, and counts them.
static uint32_t partition(TreeItem *items, uint32_t count) {
    MeshNode all = emptied((MeshNode){0});
    for (const TreeItem *item = items; item < items + count; item++) {
        include(&all, (const double[]){item->middle[0], item->middle[1], item->middle[2]});
    }
    Axis longest = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
        const bool longer = all.to[axis] - all.from[axis] > all.to[longest] - all.from[longest];
        longest = longer ? axis : longest;
    }
    const double middle = (all.from[longest] + all.to[longest]) / 2;
    uint32_t low = 0;
    for (uint32_t k = 0; k < count; k++) {
        if (items[k].middle[longest] < middle) {
            const TreeItem lower = items[k];
            items[k] = items[low];
            items[low++] = lower;
        }
    }
    return low;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep
static bool split(MeshNodes *nodes, size_t index, TreeItem *items, int depth) {
    const uint32_t first = nodes->items[index].first, count = nodes->items[index].count;
    if (count <= LEAF_TRIANGLES) {
        return true;
    }
    const uint32_t parted = depth < HALVING_DEPTH ? partition(items + first, count) : 0;
    const uint32_t low = parted > 0 && parted < count ? parted : count / 2;
    const uint32_t child = (uint32_t)nodes->count;
    nodes->items[index] = (MeshNode){.first = child};
    return LIST_PUSH(nodes, (MeshNode){.first = first, .count = low}) &&
           LIST_PUSH(nodes, (MeshNode){.first = first + low, .count = count - low}) &&
           split(nodes, child, items, depth + 1) && split(nodes, child + 1, items, depth + 1);
}

// Sets the nodes' bounds, from the leaves up.
static void fit_nodes(const Mesh *mesh, MeshNode *nodes) {
    for (size_t k = mesh->node_count; k-- > 0;) {
        MeshNode node = emptied(nodes[k]);
        for (uint32_t n = 0; n < TRIANGLE_CORNERS * node.count; n++) {
            const Triangle *triangle = &mesh->triangles[node.first + n / TRIANGLE_CORNERS];
            include(&node, mesh->vertices[triangle->corner[n % TRIANGLE_CORNERS]].at);
        }
        for (uint32_t child = node.first; node.count == 0 && child < node.first + 2; child++) {
            include(&node, nodes[child].from);
            include(&node, nodes[child].to);
        }
        nodes[k] = node;
    }
}

bool mesh_build_tree(MeshDraft *draft, Pool *pool, Mesh *mesh) {
    const size_t count = draft->triangles.count;
    TreeItem *items = calloc(count, sizeof *items);
    for (size_t k = 0; items && k < count; k++) {
        const Triangle triangle = items[k].triangle = draft->triangles.items[k];
        for (int n = 0; n < TRIANGLE_CORNERS * AXES_3D; n++) {
            const double at = draft->vertices.items[triangle.corner[n / AXES_3D]].at[n % AXES_3D];
            items[k].middle[n % AXES_3D] += (float)(at / TRIANGLE_CORNERS);
        }
    }
    MeshNodes nodes = {0};
    const bool built = items && LIST_PUSH(&nodes, (MeshNode){.count = (uint32_t)count}) &&
                       split(&nodes, 0, items, 0);
    for (size_t k = 0; built && k < count; k++) {
        draft->triangles.items[k] = items[k].triangle;
    }
    free(items);
    *mesh = (Mesh){draft->vertices.items,
                   draft->triangles.items,
                   nodes.items,
                   draft->vertices.count,
                   count,
                   nodes.count};
    if (!built) {
        LIST_FREE(&nodes);
        return false;
    }
    fit_nodes(mesh, nodes.items);
    return pool_adopt(pool, nodes.items) != NULL;
}

bool mesh_transform(Mesh *mesh, const Rotation *matrix, Pool *pool) {
    MeshVertex *vertices = pool_allocate(pool, mesh->vertex_count, sizeof *vertices);
    MeshNode *nodes = pool_copy(pool, mesh->nodes, mesh->node_count, sizeof *nodes);
    if (!vertices || !nodes) {
        return false;
    }
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            vertices[k].at[axis] = vector_dot(matrix->of[axis], mesh->vertices[k].at);
        }
    }
    mesh->vertices = vertices;
    mesh->nodes = nodes;
    fit_nodes(mesh, nodes);
    return true;
}

static inline bool node_meets(const MeshNode *node, const double *from, const double *to) {
    return (node->from[0] <= to[0]) & (node->to[0] >= from[0]) & (node->from[1] <= to[1]) &
           (node->to[1] >= from[1]) & (node->from[2] <= to[2]) & (node->to[2] >= from[2]);
}

static inline bool triangle_meets(const Mesh *mesh, const Triangle *triangle, const double *from,
                                  const double *to) {
    MeshNode own = emptied((MeshNode){0});
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
        include(&own, mesh->vertices[triangle->corner[k]].at);
    }
    return node_meets(&own, from, to);
}

void mesh_search(const Mesh *mesh, const double from[AXES_3D], const double to[AXES_3D],
                 TriangleVisitor *visit, void *context) {
    uint32_t stack[MOST_DEPTH];
    stack[0] = 0;
    for (int depth = 1; depth > 0;) {
        const MeshNode *node = &mesh->nodes[stack[--depth]];
        if (!node_meets(node, from, to)) {
            continue;
        }
        if (node->count == 0) {
            stack[depth++] = node->first + 1;
            stack[depth++] = node->first;
        }
        for (uint32_t k = 0; k < node->count; k++) {
            const Triangle *triangle = &mesh->triangles[node->first + k];
            if (triangle_meets(mesh, triangle, from, to) && !visit(context, triangle)) {
                return;
            }
        }
    }
}

// An edge's term only changes its sign when its ends are exchanged, whatever the rounding, so the
// terms of a closed surface cancel exactly.
int triangle_crossing(const Mesh *mesh, const Triangle *triangle, Axis along,
                      const double point[AXES_3D], double *at) {
    const Axis u = next_axis(along), v = next_axis(u);
    int turns = 0;
    double total = 0, moment = 0;
    const double base = mesh->vertices[triangle->corner[0]].at[along];
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
        const double *a = mesh->vertices[triangle->corner[k]].at;
        const double *b = mesh->vertices[triangle->corner[(k + 1) % TRIANGLE_CORNERS]].at;
        const double *opposite = mesh->vertices[triangle->corner[(k + 2) % TRIANGLE_CORNERS]].at;
        const double side =
            (a[u] - point[u]) * (b[v] - point[v]) - (a[v] - point[v]) * (b[u] - point[u]);
        const int rise = (b[v] > point[v]) - (a[v] > point[v]);
        turns += rise * side > 0 ? rise : 0;
        total += fabs(side);
        moment += fabs(side) * (opposite[along] - base);
    }
    *at = base + (total > 0 ? moment / total : 0);
    return -turns;
}

typedef struct {
    const Mesh *mesh;
    const double *point;
    uint32_t skipped_shell;
    bool from_below; // or else the line is followed upwards from the point
    int sum;
} WindingCount;

static bool count_winding(void *context, const Triangle *triangle) {
    WindingCount *count = context;
    double at;
    const int winding = triangle_crossing(count->mesh, triangle, AXIS_Z, count->point, &at);
    const bool counts = (at < count->point[AXIS_Z]) == count->from_below;
    count->sum += counts && triangle->shell != count->skipped_shell ? winding : 0;
    return true;
}

int mesh_winding(const Mesh *mesh, const double point[AXES_3D], uint32_t skipped_shell) {
    const double x = point[AXIS_X], y = point[AXIS_Y], z = point[AXIS_Z];
    const bool from_below = 2 * z < mesh->nodes->from[AXIS_Z] + mesh->nodes->to[AXIS_Z];
    WindingCount count = {mesh, point, skipped_shell, from_below, 0};
    mesh_search(mesh, (const double[]){x, y, from_below ? -INFINITY : z},
                (const double[]){x, y, from_below ? z : INFINITY}, count_winding, &count);
    return from_below ? count.sum : -count.sum;
}
