#include "scenario/segments.h"

static int compare_segments(const void *first, const void *second) {
    const Segment *a = first, *b = second;
    const int start = compare_points(a->from, b->from);
    const int side = start == 0 ? side_of(b, a->to) : start;
    return side == 0 ? compare_points(a->to, b->to) : side;
}

void segments_merge(Segments *segments) {
    Segment *items = segments->items;
    size_t count = 0;
    for (size_t k = 0; k < segments->count; k++) {
        const int order = compare_points(items[k].from, items[k].to);
        items[count] = order > 0 ? segment_reversed(items[k]) : items[k];
        count += order != 0;
    }
    if (count > 0) {
        qsort(items, count, sizeof *items, compare_segments);
    }
    segments->count = 0;
    for (size_t k = 0; k < count;) {
        Segment sum = items[k++];
        while (k < count && compare_segments(&sum, &items[k]) == 0) {
            sum.winding += items[k++].winding;
        }
        items[segments->count] = sum;
        segments->count += sum.winding != 0;
    }
}
