#include "scenario/mesh_edges.h"

static HalfEdge side_of(const MeshDraft *draft, size_t k) {
    const uint32_t triangle = (uint32_t)(k / TRIANGLE_CORNERS);
    const uint32_t *corner = draft->triangles.items[triangle].corner;
    const uint32_t a = corner[k % TRIANGLE_CORNERS], b = corner[(k + 1) % TRIANGLE_CORNERS];
    return (HalfEdge){a < b ? a : b, a < b ? b : a, triangle, a < b};
}

static int compare_sides(const void *first, const void *second) {
    const HalfEdge *a = first, *b = second;
    return a->high != b->high ? (a->high > b->high) - (a->high < b->high)
                              : (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

// A counting sort by the lower vertex leaves only short runs to sort.
bool half_edges_find(const MeshDraft *draft, HalfEdges *edges) {
    const size_t count = TRIANGLE_CORNERS * draft->triangles.count;
    size_t *places = calloc(draft->vertices.count + 1, sizeof *places);
    edges->count = 0;
    if (!places || !LIST_RESERVE(edges, count + 1)) {
        free(places);
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        places[side_of(draft, k).low + 1]++;
    }
    for (size_t k = 0; k < draft->vertices.count; k++) {
        places[k + 1] += places[k];
    }
    for (size_t k = 0; k < count; k++) {
        const HalfEdge side = side_of(draft, k);
        edges->items[places[side.low]++] = side;
    }
    for (size_t k = 0; k < draft->vertices.count; edges->count = places[k++]) {
        qsort(edges->items + edges->count, places[k] - edges->count, sizeof(HalfEdge),
              compare_sides);
    }
    free(places);
    return true;
}

size_t half_edges_end(const HalfEdges *edges, size_t first) {
    const HalfEdge *items = edges->items;
    size_t end = first + 1;
    while (end < edges->count && items[end].low == items[first].low &&
           items[end].high == items[first].high) {
        end++;
    }
    return end;
}

int64_t half_edges_excess(const HalfEdges *edges, size_t first) {
    int64_t excess = 0;
    for (size_t k = half_edges_end(edges, first); k-- > first;) {
        excess += edges->items[k].rises ? 1 : -1;
    }
    return excess;
}

SetMember *sets_create(size_t count) {
    SetMember *sets = calloc(count + 1, sizeof *sets);
    for (uint32_t k = 0; sets && k < count; k++) {
        sets[k].parent = k;
    }
    return sets;
}

// Each member on the way is hung from its grandparent.
SetMember sets_find(SetMember *sets, uint32_t member) {
    bool unlike = false;
    for (; sets[member].parent != member; member = sets[member].parent) {
        const SetMember parent = sets[sets[member].parent];
        sets[member] = (SetMember){parent.parent, sets[member].unlike != parent.unlike};
        unlike ^= sets[member].unlike;
    }
    return (SetMember){member, unlike};
}

void sets_join(SetMember *sets, uint32_t a, uint32_t b, bool unlike) {
    const SetMember first = sets_find(sets, a), second = sets_find(sets, b);
    if (first.parent != second.parent) {
        const bool first_leads = first.parent < second.parent;
        sets[first_leads ? second.parent : first.parent] = (SetMember){
            first_leads ? first.parent : second.parent, unlike ^ first.unlike ^ second.unlike};
    }
}
