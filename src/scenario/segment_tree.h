// A bounding volume hierarchy, which finds the segments or points near a segment.
#pragma once

#include "scenario/segments.h"

typedef struct NodeBounds NodeBounds;

typedef struct {
    const Segment *segments;
    size_t count;
    NodeBounds *bounds;   // node n has the children 2 n and 2 n + 1
    LIST(uint32_t) found; // by the last search
    Budget *budget;
} SegmentTree;

// Reorders the segments. False if memory ran out.
bool segment_tree_build(Segments *segments, Budget *budget, SegmentTree *tree);
// Finds all that come within a margin of the segment along x and y, and some more. False if memory
// or the budget ran out.
bool segment_tree_search(SegmentTree *tree, const Segment *segment, int64_t margin);
// The same for those whose boxes meet the segment's box.
bool segment_tree_search_box(SegmentTree *tree, const Segment *diagonal, int64_t margin);
void segment_tree_free(SegmentTree *tree);
