#include "scenario/snap_rounding.h"

#include "scenario/segment_tree.h"

// A crossing, or a bend, takes as much of the budget as this many tests.
static const double CROSSING_TESTS = 100;

static bool is_crossed(const Segment *segment, const Segment *other) {
    return side_of(segment, other->from) * side_of(segment, other->to) < 0;
}

// Halves are rounded up, as a pixel holds its lower and left sides.
static int64_t rounded_quotient(Product numerator, Product denominator) {
    const Product top = 2 * numerator + denominator, bottom = 2 * denominator;
    return (int64_t)(top / bottom - (top % bottom != 0 && (top < 0) != (bottom < 0)));
}

static WholePoint crossing_of(const Segment *a, const Segment *b) {
    const Product part = left_of(b, a->from), whole = part - left_of(b, a->to);
    return (WholePoint){a->from.x + rounded_quotient(part * (a->to.x - a->from.x), whole),
                        a->from.y + rounded_quotient(part * (a->to.y - a->from.y), whole)};
}

// A pixel is a segment of no length.
static bool add_pixel(Segments *pixels, WholePoint point) {
    return LIST_PUSH(pixels, (Segment){point, point, 0});
}

static int compare_pixels(const void *first, const void *second) {
    return compare_points(((const Segment *)first)->from, ((const Segment *)second)->from);
}

static void drop_repeats(Segments *pixels) {
    qsort(pixels->items, pixels->count, sizeof *pixels->items, compare_pixels);
    size_t kept = 1;
    for (size_t k = 1; k < pixels->count; k++) {
        pixels->items[kept] = pixels->items[k];
        kept += compare_pixels(&pixels->items[kept - 1], &pixels->items[k]) != 0;
    }
    pixels->count = kept;
}

static bool find_hot_pixels(Segments *segments, Budget *budget, Segments *pixels) {
    SegmentTree tree;
    bool sound = segment_tree_build(segments, budget, &tree);
    for (size_t k = 0; k < segments->count && sound; k++) {
        const Segment *own = &segments->items[k];
        // In closed loops, every vertex begins some segment that has the inside on its left.
        sound = add_pixel(pixels, own->winding > 0 ? own->from : own->to) &&
                segment_tree_search(&tree, own, 1);
        for (size_t n = 0; n < tree.found.count && sound; n++) {
            const Segment *other = &segments->items[tree.found.items[n]];
            if (other > own && is_crossed(own, other) && is_crossed(other, own)) {
                budget->tests -= CROSSING_TESTS;
                sound = add_pixel(pixels, crossing_of(own, other));
            }
        }
    }
    segment_tree_free(&tree);
    if (sound && pixels->count > 0) {
        drop_repeats(pixels);
    }
    return sound;
}

// For a segment that rises in x. Of a pixel's corners, only the lower left one belongs to it.
static bool meets_pixel(const Segment *segment, WholePoint pixel) {
    const int64_t x = segment->to.x - segment->from.x, y = segment->to.y - segment->from.y;
    const int64_t above = pixel.y - segment->from.y, below = segment->to.y - pixel.y;
    const Product left = 2 * left_of(segment, pixel);
    return pixel.x >= segment->from.x && pixel.x <= segment->to.x && (Product)above * below >= 0 &&
           ((left < 0 ? -left : left) < x + llabs(y) || left == x - y);
}

static int compare_rising(const void *first, const void *second) {
    return compare_points(*(const WholePoint *)first, *(const WholePoint *)second);
}

static int compare_falling(const void *first, const void *second) {
    const WholePoint *a = first, *b = second;
    return compare_points((WholePoint){a->x, -a->y}, (WholePoint){b->x, -b->y});
}

static bool bend_all(const Segments *segments, SegmentTree *pixels, Segments *pieces) {
    LIST(WholePoint) stops = {0};
    bool sound = true;
    for (const Segment *own = segments->items; own < segments->items + segments->count && sound;
         own++) {
        stops.count = 0;
        sound = segment_tree_search(pixels, own, 1) && LIST_RESERVE(&stops, pixels->found.count);
        for (size_t k = 0; k < pixels->found.count && sound; k++) {
            stops.items[stops.count] = pixels->segments[pixels->found.items[k]].from;
            stops.count += meets_pixel(own, stops.items[stops.count]);
        }
        if (sound) {
            qsort(stops.items, stops.count, sizeof *stops.items,
                  own->to.y < own->from.y ? compare_falling : compare_rising);
            pixels->budget->tests -= CROSSING_TESTS * ((double)stops.count - 2) / 2;
        }
        for (size_t k = 1; k < stops.count && sound; k++) {
            sound = LIST_PUSH(pieces, (Segment){stops.items[k - 1], stops.items[k], own->winding});
        }
    }
    LIST_FREE(&stops);
    return sound;
}

bool snap_round(Segments *segments, Budget *budget) {
    segments_merge(segments);
    if (segments->count == 0) {
        return true;
    }
    Segments pixels = {0}, pieces = {0};
    SegmentTree tree = {0};
    const bool sound = find_hot_pixels(segments, budget, &pixels) &&
                       segment_tree_build(&pixels, budget, &tree) &&
                       bend_all(segments, &tree, &pieces);
    segment_tree_free(&tree);
    LIST_FREE(&pixels);
    LIST_FREE(segments);
    *segments = pieces;
    if (sound) {
        segments_merge(segments);
    }
    return sound;
}
