#include "scenario/mesh_weld.h"

#include <math.h>

static const double WELD_TOLERANCE = 1e-6; // of the diagonal
static const double BIN_TOLERANCES = 64;   // the side of a bin

// A hash table of the kept vertices, by the bins that they lie in.
typedef struct {
    uint32_t *slots; // a kept vertex's index plus 1, or 0
    size_t mask;
    MeshVertex origin;
    double tolerance;
    LIST(MeshVertex) kept;
} Welder;

static size_t first_slot(const Welder *welder, const int64_t bin[AXES_3D]) {
    uint64_t hash = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        hash = (hash ^ (uint64_t)bin[axis]) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return hash & welder->mask;
}

// Round coordinates lie in the middle of a bin.
static int64_t bin_of(const Welder *welder, Axis axis, double at) {
    return llrint((at - welder->origin.at[axis]) / (BIN_TOLERANCES * welder->tolerance));
}

// The slot of a vertex near the point, or the free slot that ends the bin's run.
static uint32_t *probe(const Welder *welder, const int64_t bin[AXES_3D], const double *point) {
    for (size_t slot = first_slot(welder, bin);; slot = (slot + 1) & welder->mask) {
        if (welder->slots[slot] == 0) {
            return &welder->slots[slot];
        }
        const double *at = welder->kept.items[welder->slots[slot] - 1].at;
        const double gap[] = {at[0] - point[0], at[1] - point[1], at[2] - point[2]};
        if (vector_dot(gap, gap) <= welder->tolerance * welder->tolerance) {
            return &welder->slots[slot];
        }
    }
}

// The index of the vertex that stands for this one. `kept` has room for it.
static uint32_t keep(Welder *welder, MeshVertex vertex) {
    int64_t own[AXES_3D], low[AXES_3D], high[AXES_3D], bin[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own[axis] = bin_of(welder, axis, vertex.at[axis]);
        low[axis] = bin_of(welder, axis, vertex.at[axis] - welder->tolerance);
        high[axis] = bin_of(welder, axis, vertex.at[axis] + welder->tolerance);
    }
    for (bin[0] = low[0]; bin[0] <= high[0]; bin[0]++) {
        for (bin[1] = low[1]; bin[1] <= high[1]; bin[1]++) {
            for (bin[2] = low[2]; bin[2] <= high[2]; bin[2]++) {
                const uint32_t found = *probe(welder, bin, vertex.at);
                if (found > 0) {
                    return found - 1;
                }
            }
        }
    }
    *probe(welder, own, vertex.at) = (uint32_t)welder->kept.count + 1;
    welder->kept.items[welder->kept.count] = vertex;
    return (uint32_t)welder->kept.count++;
}

bool mesh_weld(MeshDraft *draft) {
    size_t slots = 2, count = 0;
    while (slots < 3 * draft->vertices.count / 2 + 1) {
        slots *= 2;
    }
    Welder welder = {calloc(slots, sizeof(uint32_t)), slots - 1, draft->vertices.items[0],
                     .tolerance = fmax(WELD_TOLERANCE * mesh_draft_diagonal(draft), 1e-100)};
    const bool has_memory = welder.slots && LIST_RESERVE(&welder.kept, draft->vertices.count);
    for (size_t k = 0; has_memory && k < draft->triangles.count; k++) {
        Triangle triangle = draft->triangles.items[k];
        uint32_t *corner = triangle.corner;
        for (int n = 0; n < TRIANGLE_CORNERS; n++) {
            corner[n] = keep(&welder, draft->vertices.items[corner[n]]);
        }
        draft->triangles.items[count] = triangle;
        count += corner[0] != corner[1] && corner[1] != corner[2] && corner[2] != corner[0];
    }
    draft->triangles.count = count;
    draft->vertices.count = 0;
    const bool welded = has_memory && LIST_APPEND(&draft->vertices, &welder.kept);
    LIST_FREE(&welder.kept);
    free(welder.slots);
    return welded;
}

// Puts the corners in rising order, and keeps in `shell` whether that flipped the triangle.
static void sort_corners(Triangle *triangle) {
    static const int PAIRS[] = {0, 1, 0};
    triangle->shell = 0;
    for (size_t k = 0; k < COUNT_OF(PAIRS); k++) {
        uint32_t *pair = &triangle->corner[PAIRS[k]];
        if (pair[0] > pair[1]) {
            const uint32_t larger = pair[0];
            pair[0] = pair[1];
            pair[1] = larger;
            triangle->shell ^= 1;
        }
    }
}

static int compare_corners(const void *first, const void *second) {
    const Triangle *a = first, *b = second;
    return memcmp(a->corner, b->corner, sizeof a->corner);
}

size_t mesh_drop_duplicates(MeshDraft *draft) {
    Triangle *items = draft->triangles.items;
    const size_t given = draft->triangles.count;
    for (size_t k = 0; k < given; k++) {
        sort_corners(&items[k]);
    }
    qsort(items, given, sizeof *items, compare_corners);
    draft->triangles.count = 0;
    for (size_t first = 0, end = 0; first < given; first = end) {
        int64_t sum = 0;
        for (; end < given && compare_corners(&items[first], &items[end]) == 0; end++) {
            sum += items[end].shell ? -1 : 1;
        }
        Triangle kept = items[first];
        if (sum < 0) {
            triangle_flip(&kept);
        }
        items[draft->triangles.count] = kept;
        draft->triangles.count += sum != 0;
    }
    return given - draft->triangles.count;
}
