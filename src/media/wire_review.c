#include "media/wire_review.h"

#include "core/format.h"
#include "media/thin_things.h"
#include "media/wire_path.h"
#include "media/wires.h"

enum { SEARCH_STEPS = 60 };

// A smaller move, in cells, is not worth a note; nor a smaller share of a radius a warning.
static const double NOTED_MOVE = 0.01, NOTED_RADIUS = 0.05;
static const double NOTED_SLOWNESS = 0.005;
// Below this share of their correction, slanted wires get a warning.
static const double FAIR_SHARE = 0.6;

typedef struct {
    Place node;
    uint32_t wire;
} WireNode;

// Each names the worst wire, or NULL.
typedef struct {
    const Geometry *geometry;
    LIST(WireNode) nodes;
    const Shape *moved, *lost, *narrowed, *slanted, *lossy, *slow;
    double move, radius; // m
    double slowness;
} WireReview;

static const Shape *shape_of(const WireReview *review, size_t wire) {
    const Geometry *geometry = review->geometry;
    return &geometry->scenario->shapes[geometry->wires.items[wire].shape];
}

static bool take_path(WireReview *review, uint32_t wire, const WirePath *path) {
    const Geometry *geometry = review->geometry;
    const Shape *shape = shape_of(review, wire);
    if (path->moved > fmax(review->move, NOTED_MOVE * grid_smallest_cell(geometry->grid))) {
        review->moved = shape;
        review->move = path->moved;
    }
    if (path->radius < (1 - NOTED_RADIUS) * shape->radius) {
        review->narrowed = shape;
        review->radius = path->radius;
    }
    if (path->slowness > fmax(review->slowness, NOTED_SLOWNESS)) {
        review->slow = shape;
        review->slowness = path->slowness;
    }
    review->lost = path->steps.count == 0 ? shape : review->lost;
    review->lossy =
        geometry->scenario->materials[shape->material].perfect_conductor ? review->lossy : shape;
    bool added = true;
    for (size_t k = 0; k < SIDE_COUNT * path->steps.count && added; k++) {
        const WireStep *step = &path->steps.items[k / SIDE_COUNT];
        WireNode node = {step->nodes[k % SIDE_COUNT], wire};
        review->slanted =
            fabs(step->way[step->axis]) < 1 - GRID_TOLERANCE ? shape : review->slanted;
        place_wrap(geometry->grid, &node.node);
        added = (step->share < 1 && k % SIDE_COUNT == step->tip) || LIST_PUSH(&review->nodes, node);
    }
    return added;
}

// The distance from a segment is convex along another, so a ternary search finds its least.
static double segments_distance(const WireSegment *a, const WireSegment *b) {
    double low = 0, high = 1, distances[2] = {0};
    for (int k = 0; k < SEARCH_STEPS; k++) {
        const double shares[] = {(2 * low + high) / 3, (low + 2 * high) / 3};
        for (int n = 0; n < 2; n++) {
            double point[AXES_3D];
            point_between(a->from, a->to, shares[n], point);
            distances[n] = segment_distance(b, point);
        }
        *(distances[0] < distances[1] ? &high : &low) = shares[distances[0] < distances[1]];
    }
    return distances[0];
}

// Whether two wires touch, in those of their segments that pass within a few cells of a point.
// Where either does not pass there, they meet through a periodic side, and count as touching.
static bool touch_near(const WireReview *review, const WireNode pair[2],
                       const double point[AXES_3D]) {
    const Geometry *geometry = review->geometry;
    const Shape *first = shape_of(review, pair[0].wire), *second = shape_of(review, pair[1].wire);
    const double near = 3 * grid_largest_cell(geometry->grid);
    const double contact =
        first->radius + second->radius + NOTED_MOVE * grid_smallest_cell(geometry->grid);
    double least = INFINITY;
    for (size_t k = 0; k < wire_segment_count(first); k++) {
        const WireSegment a = wire_segment(&geometry->wires.items[pair[0].wire], k);
        for (size_t n = 0; segment_distance(&a, point) < near && n < wire_segment_count(second);
             n++) {
            const WireSegment b = wire_segment(&geometry->wires.items[pair[1].wire], n);
            least =
                segment_distance(&b, point) < near ? fmin(least, segments_distance(&a, &b)) : least;
        }
    }
    return isinf(least) || least <= contact;
}

static int compare_nodes(const void *first, const void *second) {
    const WireNode *a = first, *b = second;
    const int order = place_compare(a->node, b->node);
    return order != 0 ? order : (a->wire > b->wire) - (a->wire < b->wire);
}

static void warn_of_contact(WireReview *review, Report *report) {
    WireNode *nodes = review->nodes.items;
    if (review->nodes.count > 0) {
        qsort(nodes, review->nodes.count, sizeof *nodes, compare_nodes);
    }
    for (size_t k = 0; k + 1 < review->nodes.count; k++) {
        double point[AXES_3D];
        place_position(review->geometry->grid, nodes[k].node, point);
        if (place_compare(nodes[k].node, nodes[k + 1].node) == 0 &&
            nodes[k].wire != nodes[k + 1].wire && !touch_near(review, &nodes[k], point)) {
            const Section *second = &shape_of(review, nodes[k + 1].wire)->section;
            report_warning(report, second->origin,
                           "the wires '%s' and '%s' do not touch, but pass within a cell of each "
                           "other, so the grid joins them at (%s); use a smaller 'cell'",
                           shape_of(review, nodes[k].wire)->section.name, second->name,
                           format_lengths(point, AXES_3D, 4).text);
            return;
        }
    }
}

static void report_findings(const WireReview *review, double frequency, Report *report) {
    const Geometry *geometry = review->geometry;
    if (review->moved) {
        report_note(report, "wires run on the grid's lines, which moves '%s' the most, by %s",
                    review->moved->section.name, format_quantity(review->move, "m", 3).text);
    }
    if (review->slow) {
        report_note(
            report,
            "the wire '%s' is slanted to all three axes, so waves along it are about %.0f%% "
            "too slow; free ends are shortened for that, which keeps a resonance in place "
            "but lowers its resistance by about %.0f%%",
            review->slow->section.name, 100 * review->slowness, 200 * review->slowness);
    }
    if (review->lossy) {
        const Material *metal = &geometry->scenario->materials[review->lossy->material];
        report_note(
            report, "wires keep the resistance that they have at %s: %s for '%s'",
            format_quantity(frequency, "Hz", 3).text,
            format_quantity(wire_resistance(metal, review->lossy->radius, frequency), "Ω/m", 3)
                .text,
            review->lossy->section.name);
    }
    if (review->lost) {
        report_warning(report, review->lost->section.origin,
                       "the wire '%s' has less than a cell of its length in the domain, and is "
                       "left out; use a smaller 'cell', or move it",
                       review->lost->section.name);
    }
    if (review->narrowed) {
        report_warning(
            report, section_origin(&review->narrowed->section, "radius"),
            "the wire '%s' is too thick for its smallest cells, where its radius is only "
            "%s, and too thin to be a solid in its largest; give it a [refine]",
            review->narrowed->section.name, format_quantity(review->radius, "m", 3).text);
    }
    const double share = review->slanted ? thin_things_corner_share(geometry, frequency) : 1;
    if (review->slanted && share >= 0 && share < FAIR_SHARE) {
        report_warning(report, review->slanted->section.origin,
                       "the wire '%s' is slanted, and the time step allows only %.0f%% of the "
                       "correction for its staircase, so its resonances may be several percent too "
                       "low; use cubic cells, or 'courant = 0.95'",
                       review->slanted->section.name, 100 * share);
    }
}

void wire_review(const Geometry *geometry, double frequency, Report *report) {
    WireReview review = {.geometry = geometry};
    WirePath path = {0};
    bool traced = true;
    for (uint32_t k = 0; k < geometry->wires.count && traced; k++) {
        traced = wire_path_trace(geometry, &geometry->wires.items[k], &path) &&
                 take_path(&review, k, &path);
    }
    if (traced) {
        report_findings(&review, frequency, report);
        warn_of_contact(&review, report);
    } else {
        report_out_of_memory(report);
    }
    LIST_FREE(&path.steps);
    LIST_FREE(&review.nodes);
}
