#include "scenario/segment_tree.h"

#include <math.h>

enum { LEAF_SEGMENTS = 4 };

typedef struct {
    size_t index, first, end;
} Node;

// What is looked for: a box, and within it a line, unless `way` is zero.
typedef struct {
    WholeBox box;
    WholePoint start, way;
    int64_t margin;
} Query;

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static WholeBox joined(WholeBox a, WholeBox b) {
    return (WholeBox){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                      {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static WholeBox box_of(const Segment *segment) {
    return joined((WholeBox){segment->from, segment->from}, (WholeBox){segment->to, segment->to});
}

// Twice the coordinate of its middle.
static int64_t middle(const Segment *segment, bool along_x) {
    return along_x ? segment->from.x + segment->to.x : segment->from.y + segment->to.y;
}

static Node child_of(Node node, bool second) {
    const size_t half = (node.first + node.end) / 2;
    return (Node){2 * node.index + second, second ? half : node.first, second ? node.end : half};
}

// Hoare's quickselect puts the lower half of the middles first.
static void split_at_median(Segment *items, Node node, bool along_x) {
    const ptrdiff_t half = (ptrdiff_t)child_of(node, true).first;
    ptrdiff_t low = (ptrdiff_t)node.first, high = (ptrdiff_t)node.end - 1;
    for (uint64_t random = node.index; low < high;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        const int64_t pivot =
            middle(&items[low + (ptrdiff_t)(random >> 33) % (high - low + 1)], along_x);
        ptrdiff_t up = low, down = high;
        while (up <= down) {
            while (middle(&items[up], along_x) < pivot) {
                up++;
            }
            while (middle(&items[down], along_x) > pivot) {
                down--;
            }
            if (up <= down) {
                const Segment moved = items[up];
                items[up++] = items[down];
                items[down--] = moved;
            }
        }
        low = half > down ? up : low;
        high = half < up ? down : high;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the segments
static void build(Segment *items, WholeBox *boxes, Node node) {
    WholeBox box = box_of(&items[node.first]);
    WholeBox middles = {{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}};
    for (size_t k = node.first; k < node.end; k++) {
        const WholePoint at = {middle(&items[k], true), middle(&items[k], false)};
        box = joined(box, box_of(&items[k]));
        middles = joined(middles, (WholeBox){at, at});
    }
    boxes[node.index] = box;
    if (node.end - node.first > LEAF_SEGMENTS) {
        split_at_median(items, node,
                        middles.high.x - middles.low.x > middles.high.y - middles.low.y);
        build(items, boxes, child_of(node, false));
        build(items, boxes, child_of(node, true));
    }
}

bool segment_tree_build(Segments *segments, Budget *budget, SegmentTree *tree) {
    size_t leaves = 1;
    while (leaves * LEAF_SEGMENTS < segments->count) {
        leaves *= 2;
    }
    *tree = (SegmentTree){segments->items, segments->count, calloc(2 * leaves, sizeof(WholeBox)),
                          .budget = budget};
    if (tree->boxes && tree->count > 0) {
        build(segments->items, tree->boxes, (Node){1, 0, tree->count});
    }
    return tree->boxes != NULL;
}

// The line passes through a box if the box's middle is no further from it than a corner is from
// the middle. A margin of 1 covers the rounding.
static bool meets(const Query *query, WholeBox box) {
    if (box.high.x < query->box.low.x || box.low.x > query->box.high.x ||
        box.high.y < query->box.low.y || box.low.y > query->box.high.y) {
        return false;
    }
    const double x = (double)query->way.x, y = (double)query->way.y;
    return fabs(x * (double)(box.low.y + box.high.y - 2 * query->start.y) -
                y * (double)(box.low.x + box.high.x - 2 * query->start.x)) <=
           fabs(x) * (double)(box.high.y - box.low.y + 2 * query->margin) +
               fabs(y) * (double)(box.high.x - box.low.x + 2 * query->margin);
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the segments
static bool search(SegmentTree *tree, const Query *query, Node node) {
    tree->budget->tests--;
    if (!meets(query, tree->boxes[node.index])) {
        return true;
    }
    if (node.end - node.first > LEAF_SEGMENTS) {
        return search(tree, query, child_of(node, false)) &&
               search(tree, query, child_of(node, true));
    }
    tree->budget->tests -= LEAF_SEGMENTS;
    bool added = true;
    for (size_t k = node.first; k < node.end && added; k++) {
        added = !meets(query, box_of(&tree->segments[k])) || LIST_PUSH(&tree->found, (uint32_t)k);
    }
    return added;
}

static bool search_all(SegmentTree *tree, const Segment *segment, WholePoint way, int64_t margin) {
    const WholeBox box = box_of(segment);
    const Query query = {
        {{box.low.x - margin, box.low.y - margin}, {box.high.x + margin, box.high.y + margin}},
        segment->from,
        way,
        margin};
    tree->found.count = 0;
    return search(tree, &query, (Node){1, 0, tree->count}) && tree->budget->tests >= 0;
}

bool segment_tree_search(SegmentTree *tree, const Segment *segment, int64_t margin) {
    const WholePoint way = {segment->to.x - segment->from.x, segment->to.y - segment->from.y};
    return search_all(tree, segment, way, margin);
}

bool segment_tree_search_box(SegmentTree *tree, const Segment *diagonal, int64_t margin) {
    return search_all(tree, diagonal, (WholePoint){0}, margin);
}

void segment_tree_free(SegmentTree *tree) {
    free(tree->boxes);
    LIST_FREE(&tree->found);
}
