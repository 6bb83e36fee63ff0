// A shell is a body unless it lies within others. There it is a void if it faces the other way than
// the largest shell. Where the file's winding is mixed, voids and bodies alternate with depth.
#include <math.h>

#include "scenario/mesh_repair.h"

enum { SAMPLES = 256 }; // at most, of a shell's triangles, which tell whether it lies within others
// In diagonals of the mesh: how far within the shell its samples lie.
static const double SAMPLE_DEPTH = 1e-7;
// Of the cube on its area: a shell with less volume encloses nothing.
static const double LEAST_VOLUME = 1e-9;

typedef struct {
    double volume, area; // the first is negative if it faces inwards
    MeshVertex start;    // one of its vertices
    uint32_t count, flipped, seen;
    int depth; // the least winding number of the other shells on it
    bool is_void;
} Shell;

typedef LIST(Shell) Shells;

// Numbers the shells from 0. A set's root is its first triangle.
static bool measure_shells(const MeshRepair *job, size_t given, Shells *shells) {
    Triangle *triangles = job->draft->triangles.items;
    const MeshVertex *vertices = job->draft->vertices.items;
    if (!LIST_RESERVE(shells, 1)) {
        return false;
    }
    for (size_t k = 0; k < job->draft->triangles.count; k++) {
        const MeshVertex corner = vertices[triangles[k].corner[0]];
        const bool is_root = triangles[k].shell == k;
        triangles[k].shell =
            is_root ? (uint32_t)shells->count : triangles[triangles[k].shell].shell;
        if (is_root && !LIST_PUSH(shells, (Shell){.start = corner, .depth = INT32_MAX})) {
            return false;
        }
        Shell *shell = &shells->items[triangles[k].shell];
        const MeshVertex normal = triangle_normal(vertices, &triangles[k]);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            shell->volume += normal.at[axis] * (corner.at[axis] - shell->start.at[axis]) / 3;
        }
        shell->area += sqrt(vector_dot(normal.at, normal.at));
        shell->count++;
        shell->flipped += k < given && job->flipped[k];
    }
    return true;
}

static bool check_volumes(const MeshRepair *job, const Shells *shells) {
    for (const Shell *shell = shells->items; shell < shells->items + shells->count; shell++) {
        if (fabs(shell->volume) < LEAST_VOLUME * pow(shell->area, 1.5)) {
            return complain(job->complaint,
                            "the surface at %s encloses nothing; give it a thickness, or remove it",
                            mesh_place(shell->start.at).text);
        }
    }
    return true;
}

// All shells face outwards. A sample lies near a corner, since corners stick out farthest.
static void find_depths(const Mesh *mesh, double diagonal, Shell *shells) {
    for (size_t k = 0; k < mesh->triangle_count; k++) {
        const Triangle *triangle = &mesh->triangles[k];
        Shell *shell = &shells[triangle->shell];
        const MeshVertex normal = triangle_normal(mesh->vertices, triangle);
        const double area = sqrt(vector_dot(normal.at, normal.at));
        if (shell->seen++ % (shell->count / SAMPLES + 1) != 0 || shell->depth == 0 || area == 0) {
            continue;
        }
        double point[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] = -SAMPLE_DEPTH * diagonal * normal.at[axis] / area;
            for (size_t n = 0; n < TRIANGLE_CORNERS; n++) {
                const double weight = n == k % TRIANGLE_CORNERS ? 0.98 : 0.01;
                point[axis] += weight * mesh->vertices[triangle->corner[n]].at[axis];
            }
        }
        const int winding = mesh_winding(mesh, point, triangle->shell);
        shell->depth = winding < shell->depth ? winding : shell->depth;
    }
}

static void choose_voids(Shells *shells, MeshRepairs *repairs) {
    Shell *largest = shells->items, *end = shells->items + shells->count;
    for (Shell *shell = shells->items; shell < end; shell++) {
        largest = fabs(shell->volume) > fabs(largest->volume) ? shell : largest;
    }
    for (Shell *shell = shells->items; shell < end; shell++) {
        const bool is_within = shell != largest && shell->depth > 0;
        const bool is_mixed = shell->flipped + largest->flipped > 0;
        shell->is_void =
            is_within && (is_mixed ? shell->depth % 2 == 1 : shell->volume * largest->volume < 0);
        repairs->enclosed_bodies += is_within && !shell->is_void && shell->depth % 2 == 1;
        const bool is_turned = (shell->volume < 0) != shell->is_void;
        repairs->flipped += is_turned ? shell->count - shell->flipped : shell->flipped;
    }
}

static void flip_shells(MeshDraft *draft, const Shell *shells, bool voids) {
    for (size_t k = 0; k < draft->triangles.count; k++) {
        const Shell *shell = &shells[draft->triangles.items[k].shell];
        if (voids ? shell->is_void : shell->volume < 0) {
            triangle_flip(&draft->triangles.items[k]);
        }
    }
}

bool mesh_face_shells(MeshRepair *job, size_t given, Pool *pool, Mesh *mesh) {
    Shells shells = {0};
    bool sound = measure_shells(job, given, &shells) && check_volumes(job, &shells);
    if (sound) {
        flip_shells(job->draft, shells.items, false);
        sound = mesh_build_tree(job->draft, pool, mesh);
    }
    if (sound) {
        find_depths(mesh, mesh_draft_diagonal(job->draft), shells.items);
        choose_voids(&shells, job->repairs);
        flip_shells(job->draft, shells.items, true);
    }
    LIST_FREE(&shells);
    return sound;
}
