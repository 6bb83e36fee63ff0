#include "scenario/segment_tree.h"

#include <math.h>

enum { LEAF_SEGMENTS = 4 };

typedef struct {
    WholePoint low, high;
} WholeBox;

// The box around some segments, and the strip around them that runs along the longest. Only that
// tells the long slanted lines of a grating apart.
struct NodeBounds {
    WholeBox box;
    double normal[2], low, high;
};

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

static double across_strip(const NodeBounds *bounds, int64_t x, int64_t y) {
    return bounds->normal[0] * (double)x + bounds->normal[1] * (double)y;
}

// The normal's components sum to 1 in size, or are 0 if all segments are points.
static NodeBounds bounds_of(const Segment *items, Node node, WholeBox box) {
    NodeBounds bounds = {box, .low = INFINITY, .high = -INFINITY};
    int64_t longest = 0;
    for (const Segment *own = items + node.first; own < items + node.end; own++) {
        const int64_t x = own->to.x - own->from.x, y = own->to.y - own->from.y;
        if (llabs(x) + llabs(y) > longest) {
            longest = llabs(x) + llabs(y);
            bounds.normal[0] = (double)y / (double)longest;
            bounds.normal[1] = (double)-x / (double)longest;
        }
    }
    for (size_t k = 2 * node.first; k < 2 * node.end; k++) {
        const WholePoint end = k % 2 ? items[k / 2].to : items[k / 2].from;
        const double at = across_strip(&bounds, end.x, end.y);
        bounds.low = at < bounds.low ? at : bounds.low;
        bounds.high = at > bounds.high ? at : bounds.high;
    }
    return bounds;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the segments
static void build(Segment *items, NodeBounds *bounds, Node node) {
    WholeBox box = box_of(&items[node.first]);
    WholeBox middles = {{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}};
    for (size_t k = node.first; k < node.end; k++) {
        const WholePoint at = {middle(&items[k], true), middle(&items[k], false)};
        box = joined(box, box_of(&items[k]));
        middles = joined(middles, (WholeBox){at, at});
    }
    bounds[node.index] = bounds_of(items, node, box);
    if (node.end - node.first > LEAF_SEGMENTS) {
        split_at_median(items, node,
                        middles.high.x - middles.low.x > middles.high.y - middles.low.y);
        build(items, bounds, child_of(node, false));
        build(items, bounds, child_of(node, true));
    }
}

bool segment_tree_build(Segments *segments, Budget *budget, SegmentTree *tree) {
    size_t leaves = 1;
    while (leaves * LEAF_SEGMENTS < segments->count) {
        leaves *= 2;
    }
    *tree = (SegmentTree){segments->items, segments->count, calloc(2 * leaves, sizeof(NodeBounds)),
                          .budget = budget};
    if (tree->bounds && tree->count > 0) {
        build(segments->items, tree->bounds, (Node){1, 0, tree->count});
    }
    return tree->bounds != NULL;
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

static bool meets_strip(const Query *query, const NodeBounds *bounds) {
    const double start = across_strip(bounds, query->start.x, query->start.y);
    const double end = start + across_strip(bounds, query->way.x, query->way.y);
    const double low = bounds->low - (double)query->margin;
    const double high = bounds->high + (double)query->margin;
    return (query->way.x == 0 && query->way.y == 0) ||
           ((start >= low || end >= low) && (start <= high || end <= high));
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the segments
static bool search(SegmentTree *tree, const Query *query, Node node) {
    tree->budget->tests--;
    const NodeBounds *bounds = &tree->bounds[node.index];
    if (!meets(query, bounds->box) || !meets_strip(query, bounds)) {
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
    free(tree->bounds);
    LIST_FREE(&tree->found);
}
