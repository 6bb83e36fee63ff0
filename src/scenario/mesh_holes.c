// The open edges of a mesh form loops. Each is closed by a fan about its middle, unless that would
// be a guess at the body's form.
#include <math.h>

#include "scenario/mesh_repair.h"

// A loop that is narrower than this share of its length is a crack, as at a T-junction.
static const double CRACK_WIDTH = 1e-4;
// Fans may add this share to a shell's area. That lets a cube lack one face.
static const double MOST_ADDED_AREA = 0.25;
// A hole is flat if its fan is at most this much larger than its projection. Any other may take
// only a small share of its shell's area.
static const double FLAT_HOLE = 1.02, MOST_BENT_AREA = 0.02;

typedef struct {
    uint32_t from, to, triangle;
    bool used;
} OpenEdge;

typedef struct {
    MeshVertex middle;
    double area, projected, length;
    uint32_t triangle; // one beside it
} Hole;

typedef struct {
    MeshRepair *repair;
    LIST(OpenEdge) open; // sorted by `from`
    LIST(OpenEdge) loop;
    LIST(Hole) holes;
} HoleSearch;

static int compare_starts(const void *first, const void *second) {
    const OpenEdge *a = first, *b = second;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
                              : (a->to > b->to) - (a->to < b->to);
}

static bool list_open_edges(HoleSearch *search) {
    const HalfEdges *edges = &search->repair->edges;
    bool listed = LIST_RESERVE(&search->open, 1);
    for (size_t k = 0; k < edges->count && listed; k = half_edges_end(edges, k)) {
        const HalfEdge *side = &edges->items[k];
        const OpenEdge edge = {side->rises ? side->low : side->high,
                               side->rises ? side->high : side->low, side->triangle, false};
        listed = half_edges_end(edges, k) > k + 1 || LIST_PUSH(&search->open, edge);
    }
    if (listed) {
        qsort(search->open.items, search->open.count, sizeof(OpenEdge), compare_starts);
    }
    return listed;
}

static MeshVertex way_of(const HoleSearch *search, const OpenEdge *edge) {
    const double *a = search->repair->draft->vertices.items[edge->from].at;
    const double *b = search->repair->draft->vertices.items[edge->to].at;
    return (MeshVertex){{b[0] - a[0], b[1] - a[1], b[2] - a[2]}};
}

static double length_of(MeshVertex vector) {
    return sqrt(vector_dot(vector.at, vector.at));
}

// Of the unused edges that go on from one, that which turns back most, so that cracks stay narrow.
// There is one until the loop is closed, as equally many edges enter and leave each vertex.
static OpenEdge *next_edge(const HoleSearch *search, const OpenEdge *last) {
    OpenEdge *items = search->open.items, *best = NULL;
    size_t low = 0;
    for (size_t high = search->open.count; low < high;) {
        const size_t middle = (low + high) / 2;
        *(items[middle].from < last->to ? &low : &high) = middle + (items[middle].from < last->to);
    }
    const MeshVertex before = way_of(search, last);
    double least = INFINITY;
    for (size_t k = low; k < search->open.count && items[k].from == last->to; k++) {
        const MeshVertex way = way_of(search, &items[k]);
        const double onwards = vector_dot(before.at, way.at) / length_of(way);
        if (!items[k].used && onwards < least) {
            least = onwards;
            best = &items[k];
        }
    }
    return best;
}

static bool trace_loop(HoleSearch *search, OpenEdge *first) {
    search->loop.count = 0;
    for (OpenEdge *edge = first; edge;
         edge = edge->to == first->from ? NULL : next_edge(search, edge)) {
        edge->used = true;
        sets_join(search->repair->shells, first->triangle, edge->triangle, false);
        if (!LIST_PUSH(&search->loop, *edge)) {
            return false;
        }
    }
    return true;
}

// The fan's triangles keep in `shell` the triangle beside them.
static bool add_fan(HoleSearch *search) {
    MeshDraft *draft = search->repair->draft;
    const OpenEdge *loop = search->loop.items, *end = loop + search->loop.count;
    Hole hole = {.triangle = loop->triangle};
    for (const OpenEdge *edge = loop; edge < end; edge++) {
        hole.length += length_of(way_of(search, edge));
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            hole.middle.at[axis] +=
                draft->vertices.items[edge->from].at[axis] / (double)(end - loop);
        }
    }
    const uint32_t middle = (uint32_t)draft->vertices.count;
    bool added = LIST_PUSH(&draft->vertices, hole.middle);
    MeshVertex sum = {0};
    for (const OpenEdge *edge = loop; edge < end && added; edge++) {
        const Triangle triangle = {{edge->to, edge->from, middle}, edge->triangle};
        const MeshVertex normal = triangle_normal(draft->vertices.items, &triangle);
        hole.area += length_of(normal);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            sum.at[axis] += normal.at[axis];
        }
        added = LIST_PUSH(&draft->triangles, triangle);
    }
    hole.projected = length_of(sum);
    const bool is_crack = hole.area < CRACK_WIDTH * hole.length * hole.length / 4;
    return added && (is_crack || LIST_PUSH(&search->holes, hole));
}

static bool refuse_hole(const MeshRepair *job, const Hole *hole) {
    return complain(job->complaint,
                    "the mesh is not closed: it has an opening about %s, with a rim of length "
                    "%.4g, which is too large to mend; export a watertight solid, in which walls "
                    "have a thickness",
                    mesh_place(hole->middle.at).text, hole->length);
}

// `room` is by shell: the area that fans may still add.
static bool judge_holes(const HoleSearch *search, size_t given, double *room) {
    const MeshRepair *job = search->repair;
    for (size_t k = 0; k < given; k++) {
        const Triangle *triangle = &job->draft->triangles.items[k];
        room[triangle->shell] +=
            MOST_ADDED_AREA * length_of(triangle_normal(job->draft->vertices.items, triangle));
    }
    for (const Hole *hole = search->holes.items; hole < search->holes.items + search->holes.count;
         hole++) {
        double *left = &room[job->draft->triangles.items[hole->triangle].shell];
        const bool is_bent = hole->area > FLAT_HOLE * hole->projected;
        if (hole->area > *left * (is_bent ? MOST_BENT_AREA / MOST_ADDED_AREA : 1)) {
            return refuse_hole(job, hole);
        }
        *left -= hole->area;
        job->repairs->holes++;
        if (hole->area > job->repairs->hole_area) {
            job->repairs->hole_area = hole->area;
            memcpy(job->repairs->hole, hole->middle.at, sizeof hole->middle.at);
        }
    }
    return true;
}

bool mesh_close_holes(MeshRepair *job) {
    const size_t given = job->draft->triangles.count;
    HoleSearch search = {.repair = job};
    bool sound = list_open_edges(&search);
    for (size_t k = 0; k < search.open.count && sound; k++) {
        sound = search.open.items[k].used ||
                (trace_loop(&search, &search.open.items[k]) && add_fan(&search));
    }
    for (uint32_t k = 0; k < job->draft->triangles.count; k++) {
        Triangle *triangle = &job->draft->triangles.items[k];
        triangle->shell = sets_find(job->shells, k < given ? k : triangle->shell).parent;
    }
    if (sound && search.holes.count > 0) {
        double *room = calloc(given + 1, sizeof *room);
        sound = room && judge_holes(&search, given, room);
        free(room);
    }
    LIST_FREE(&search.open);
    LIST_FREE(&search.loop);
    LIST_FREE(&search.holes);
    return sound;
}
