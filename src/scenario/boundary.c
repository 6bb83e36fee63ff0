// A line sweeps along x over segments that touch only at their ends. Each takes the winding number
// below it from its neighbour on that line.
#include "scenario/boundary.h"

#include <search.h>

#include "scenario/snap_rounding.h"

typedef struct Swept {
    const Segment *segment;
    const struct Swept *below; // the last lower one that it was compared with
    int32_t winding_above;
} Swept;

// For two that the sweeping line meets. A search of the tree ends beside the key, so the last
// lower segment on its way is the key's neighbour.
static int compare_heights(const void *key, const void *item) {
    Swept *own = (Swept *)key;
    const Segment *a = own->segment, *b = ((const Swept *)item)->segment;
    const int start = compare_points(a->from, b->from);
    const int side = start > 0   ? side_of(b, a->from)
                     : start < 0 ? -side_of(a, b->from)
                                 : side_of(b, a->to);
    own->below = side > 0 ? item : own->below;
    return side;
}

static int compare_ends(const void *first, const void *second) {
    return compare_points((*(Swept *const *)first)->segment->to,
                          (*(Swept *const *)second)->segment->to);
}

static void keep_item(void *item) {
    (void)item;
}

static bool sweep(Swept *all, Swept **by_end, size_t count) {
    qsort((void *)by_end, count, sizeof(Swept *), compare_ends);
    void *tree = NULL;
    bool sound = true;
    for (size_t k = 0, ended = 0; k < count && sound; k++) {
        Swept *own = &all[k];
        while (compare_points(by_end[ended]->segment->to, own->segment->from) <= 0) {
            tdelete(by_end[ended++], &tree, compare_heights);
        }
        tfind(own, &tree, compare_heights);
        own->winding_above = (own->below ? own->below->winding_above : 0) + own->segment->winding;
        sound = tsearch(own, &tree, compare_heights) != NULL;
    }
    tdestroy(tree, keep_item);
    return sound;
}

static void keep_boundary(Segments *segments, const Swept *swept) {
    size_t kept = 0;
    for (size_t k = 0; k < segments->count; k++) {
        const Segment own = segments->items[k];
        const bool above = swept[k].winding_above != 0;
        const bool below = swept[k].winding_above != own.winding;
        segments->items[kept] = (Segment){above ? own.from : own.to, above ? own.to : own.from, 1};
        kept += above != below;
    }
    segments->count = kept;
}

bool boundary_find(Segments *segments, Budget *budget) {
    if (!snap_round(segments, budget)) {
        return false;
    }
    Swept *swept = calloc(segments->count + 1, sizeof *swept);
    Swept **by_end = (Swept **)calloc(segments->count + 1, sizeof(Swept *));
    for (size_t k = 0; swept && by_end && k < segments->count; k++) {
        swept[k].segment = &segments->items[k];
        by_end[k] = &swept[k];
    }
    const bool sound = swept && by_end && sweep(swept, by_end, segments->count);
    if (sound) {
        keep_boundary(segments, swept);
    }
    free(swept);
    free((void *)by_end);
    return sound;
}

static int compare_starts(const void *first, const void *second) {
    return compare_points(((const Segment *)first)->from, ((const Segment *)second)->from);
}

static double complex way_of(const Segment *segment) {
    return (double)(segment->to.x - segment->from.x) +
           I * (double)(segment->to.y - segment->from.y);
}

// The one that turns furthest to the right, among the loop's first and those that are unused.
static Segment *successor(const Segments *boundary, const Segment *own, Segment *first) {
    const Segment key = {.from = own->to}, *end = boundary->items + boundary->count;
    Segment *next = bsearch(&key, boundary->items, boundary->count, sizeof key, compare_starts);
    while (next && next > boundary->items && compare_starts(next - 1, &key) == 0) {
        next--;
    }
    Segment *best = NULL;
    for (; next && next < end && compare_starts(next, &key) == 0; next++) {
        if ((next->winding != 0 || next == first) &&
            (!best || carg(way_of(next) / way_of(own)) < carg(way_of(best) / way_of(own)))) {
            best = next;
        }
    }
    return best ? best : first;
}

// A vertex between two segments on one line is left out.
static bool follow_loop(const Segments *boundary, Segment *first, Loops *loops) {
    bool added = true;
    Segment *own = first;
    do {
        own->winding = 0;
        Segment *next = successor(boundary, own, first);
        if (side_of(own, next->to) != 0) {
            added = LIST_PUSH(&loops->points, (double)own->to.x + I * (double)own->to.y);
        }
        own = next;
    } while (own != first && added);
    return added && LIST_PUSH(&loops->ends, (uint32_t)loops->points.count);
}

bool boundary_join(Segments *boundary, Loops *loops) {
    if (boundary->count > 0) {
        qsort(boundary->items, boundary->count, sizeof *boundary->items, compare_starts);
    }
    bool added = true;
    for (size_t k = 0; k < boundary->count && added; k++) {
        added =
            boundary->items[k].winding == 0 || follow_loop(boundary, &boundary->items[k], loops);
    }
    return added;
}
