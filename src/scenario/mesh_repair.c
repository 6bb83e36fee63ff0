#include "scenario/mesh_repair.h"

#include <stdio.h>

#include "scenario/mesh_weld.h"

Phrase mesh_place(const double point[AXES_3D]) {
    Phrase place;
    snprintf(place.text, sizeof place.text, "(%.6g, %.6g, %.6g)", point[AXIS_X] + 0.0,
             point[AXIS_Y] + 0.0, point[AXIS_Z] + 0.0);
    return place;
}

// Whether some edge has more than two triangles, which do not pair off.
static bool has_odd_junction(const HalfEdges *edges) {
    for (size_t k = 0; k < edges->count; k = half_edges_end(edges, k)) {
        if (half_edges_end(edges, k) > k + 2 && half_edges_excess(edges, k) != 0) {
            return true;
        }
    }
    return false;
}

// Triangles that meet in pairs form a patch, which their `shell` names for now. Its minority is
// flipped to agree with the rest.
static bool orient_patches(MeshRepair *job) {
    const size_t count = job->draft->triangles.count;
    HalfEdge *sides = job->edges.items;
    for (size_t k = 0; k < job->edges.count; k = half_edges_end(&job->edges, k)) {
        if (half_edges_end(&job->edges, k) == k + 2) {
            sets_join(job->shells, sides[k].triangle, sides[k + 1].triangle,
                      sides[k].rises == sides[k + 1].rises);
        }
    }
    int32_t *votes = calloc(count + 1, sizeof *votes);
    if (!votes) {
        return false;
    }
    for (uint32_t k = 0; k < count; k++) {
        const SetMember root = sets_find(job->shells, k);
        votes[root.parent] += root.unlike ? -1 : 1;
    }
    for (uint32_t k = 0; k < count; k++) {
        const SetMember root = sets_find(job->shells, k);
        job->draft->triangles.items[k].shell = root.parent;
        job->flipped[k] = root.unlike != (votes[root.parent] < 0);
        if (job->flipped[k]) {
            triangle_flip(&job->draft->triangles.items[k]);
        }
    }
    for (size_t k = 0; k < job->edges.count; k++) {
        sides[k].rises ^= job->flipped[sides[k].triangle];
    }
    free(votes);
    return true;
}

// Patches that are not closed at an edge belong to one shell. Bodies that only touch stay apart.
static void join_open_patches(MeshRepair *job, size_t first, size_t end) {
    enum { MOST_COMPARED = 64 };
    const HalfEdge *sides = job->edges.items;
    const Triangle *triangles = job->draft->triangles.items;
    size_t open = end;
    for (size_t k = first; k < end; k++) {
        int excess = end - first > MOST_COMPARED;
        for (size_t n = first; n < end && end - first <= MOST_COMPARED; n++) {
            const bool same =
                triangles[sides[n].triangle].shell == triangles[sides[k].triangle].shell;
            excess += !same ? 0 : sides[n].rises ? 1 : -1;
        }
        if (excess != 0) {
            open = open == end ? k : open;
            sets_join(job->shells, sides[open].triangle, sides[k].triangle, false);
        }
    }
}

static bool check_junctions(MeshRepair *job) {
    for (size_t k = 0, end = 0; k < job->edges.count; k = end) {
        end = half_edges_end(&job->edges, k);
        if (end > k + 1 && half_edges_excess(&job->edges, k) != 0) {
            const MeshVertex *vertices = job->draft->vertices.items;
            return complain(job->complaint,
                            "the mesh has no clear inside at the edge from %s to %s, where %zu "
                            "triangles meet; unite its bodies, and remove loose faces, in a CAD "
                            "program",
                            mesh_place(vertices[job->edges.items[k].low].at).text,
                            mesh_place(vertices[job->edges.items[k].high].at).text, end - k);
        }
        if (end > k + 2) {
            join_open_patches(job, k, end);
        }
    }
    return true;
}

static bool find_edges(MeshRepair *job) {
    if (!mesh_weld(job->draft) || !half_edges_find(job->draft, &job->edges)) {
        return false;
    }
    if (has_odd_junction(&job->edges)) {
        job->repairs->duplicates = mesh_drop_duplicates(job->draft);
        return half_edges_find(job->draft, &job->edges);
    }
    return true;
}

static bool repair(MeshRepair *job, Pool *pool, Mesh *mesh) {
    if (!find_edges(job)) {
        return false;
    }
    const size_t given = job->draft->triangles.count;
    if (given == 0) {
        return complain(job->complaint, "all its triangles are flat; export a closed surface");
    }
    job->shells = sets_create(given);
    job->flipped = calloc(given, sizeof *job->flipped);
    return job->shells && job->flipped && orient_patches(job) && check_junctions(job) &&
           mesh_close_holes(job) && mesh_face_shells(job, given, pool, mesh);
}

bool mesh_repair(MeshDraft *draft, Pool *pool, Mesh *mesh, MeshRepairs *repairs,
                 Complaint *complaint) {
    *repairs = (MeshRepairs){0};
    MeshRepair job = {draft, .repairs = repairs, complaint};
    bool sound = repair(&job, pool, mesh);
    LIST_FREE(&job.edges);
    free(job.shells);
    free(job.flipped);
    if (sound) {
        mesh->vertices = pool_copy(pool, mesh->vertices, mesh->vertex_count, sizeof(MeshVertex));
        mesh->triangles = pool_copy(pool, mesh->triangles, mesh->triangle_count, sizeof(Triangle));
        sound = !pool->failed;
    }
    return sound ||
           (!*complaint->text && complain(complaint, "there is not enough memory for the mesh"));
}
