// With n the surface's normal and c the face's, a rim of length l stands for the area l w / s,
// where w is the box's width along c and s = |n × c|. Rays along u meet the rim |n·u| / s times per
// unit of their spacing, and the squares of that factor add up to 1 over the face's two axes.
#include "media/metal_rim.h"

#include <string.h>

#include "core/constants.h"
#include "media/metal_edge.h"
#include "media/surface_loss.h"

enum { RAYS = 8 };
// A smaller s counts as this one. H along c, which the surface's own H sets, vanishes with s.
static const double LEAST_SINE = 0.2;

// One ray. It starts a face's width before the face, and ends as far behind it.
typedef struct {
    Ray *ray, *spare;
    const RimFace *face;
    SiteBox box;
    Axis along;
    double from[AXES_3D];
    double weight; // 1/m
} Chord;

// In widths of the face, from its low side.
static double segment_end(const RaySegment *segment, Side side) {
    return 3 * (side == SIDE_LOW ? segment->from : segment->to) - 1;
}

// In widths of the face: how far a segment goes past one of its sides.
static double overhang(const RaySegment *segment, Side side) {
    return side == SIDE_LOW ? -segment_end(segment, side) : segment_end(segment, side) - 1;
}

// A foil's tip may be stepped as open (sheet_tips.h). It then counts as halfway between the two.
static EdgeShare edge_share_at(const Chord *chord, const RaySegment *open, Side side,
                               RimPoint point) {
    const double stepped = chord->face->open;
    point.open = stepped < 1 ? stepped : 1 + fmin(overhang(open, side), 0) / 2;
    point.box = chord->box;
    memcpy(point.box.at, chord->from, sizeof chord->from);
    const double inside = segment_end(open, side) + (side == SIDE_LOW ? -RIM_TOUCH : RIM_TOUCH);
    point.box.at[chord->along] += (inside + 1) * chord->box.width[chord->along];
    return metal_edge_share(chord->spare, &point);
}

// Adds the metal at one end of an open segment, if it counts for this face.
static void add_end(const Chord *chord, const RaySegment *open, Side side, RimImpedance *sum) {
    const RaySegment *wall = side == SIDE_LOW ? open - 1 : open + 1;
    const Material *metal = &chord->ray->geometry->scenario->materials[wall->material];
    const RimPoint point = {metal, slot_axis(chord->face->site.slot),
                            .normal_squared = (side == SIDE_LOW ? open : wall)->normal_squared};
    const double sine = sqrt(fmax(1 - point.normal_squared[point.normal], 0));
    const Neighbour *neighbours = chord->face->neighbours[chord->along];
    const Side back = side == SIDE_LOW ? SIDE_HIGH : SIDE_LOW;
    const bool has_edge = overhang(open, side) <= RIM_TOUCH || neighbours[side] == NEIGHBOUR_DEAD;
    if (!ray_segment_is_conductor(chord->ray, wall) || metal->perfect_conductor || sine == 0 ||
        !(has_edge || neighbours[side] == NEIGHBOUR_SLIVER)) {
        return;
    }
    const EdgeShare share = edge_share_at(chord, open, side, point);
    const bool is_given = overhang(open, back) > RIM_TOUCH && neighbours[back] == NEIGHBOUR_WIDE;
    const double flat = is_given ? 0 : share.flat;
    const double complex impedance = surface_impedance(metal, metal->surface_at) * chord->weight *
                                     sqrt(point.normal_squared[chord->along]) /
                                     (sine * fmax(sine, LEAST_SINE));
    sum->resistance +=
        creal(impedance) * (flat + (has_edge ? share.singular * chord->face->mu : 0));
    sum->inductance -= cimag(impedance) * flat / (2 * PI * metal->surface_at);
}

static void add_chord(const Chord *chord, RimImpedance *sum) {
    ray_cast_along(chord->ray, chord->from, chord->along, 3 * chord->box.width[chord->along]);
    const RaySegments *segments = &chord->ray->segments;
    for (size_t k = 0; k < segments->count; k++) {
        const RaySegment *open = &segments->items[k];
        if (ray_segment_is_conductor(chord->ray, open) ||
            segment_end(open, SIDE_HIGH) <= RIM_TOUCH ||
            segment_end(open, SIDE_LOW) >= 1 - RIM_TOUCH) {
            continue;
        }
        if (k > 0) {
            add_end(chord, open, SIDE_LOW, sum);
        }
        if (k + 1 < segments->count) {
            add_end(chord, open, SIDE_HIGH, sum);
        }
    }
}

// The rays lie just on either side of the face, since a surface may lie in its plane.
static void add_chords(Chord chord, RimImpedance *sum) {
    const Axis along = chord.along, normal = slot_axis(chord.face->site.slot),
               across = third_axis(normal, along);
    const double *at = chord.box.at, *width = chord.box.width;
    const int sides = chord.ray->region->varies[normal] ? SIDE_COUNT : 1;
    const int rays = chord.ray->region->varies[across] ? RAYS : 1;
    chord.weight = 1 / (sides * rays * width[along]);
    chord.from[along] = at[along] - 1.5 * width[along];
    for (int side = 0; side < sides; side++) {
        chord.from[normal] = at[normal] + (side ? RIM_TOUCH : -RIM_TOUCH) * width[normal];
        for (int n = 0; n < rays; n++) {
            chord.from[across] = at[across] + ((n + 0.5) / rays - 0.5) * width[across];
            add_chord(&chord, sum);
        }
    }
}

RimImpedance metal_rim_impedance(Ray *ray, Ray *spare, const RimFace *face) {
    const Grid *grid = ray->geometry->grid;
    RimImpedance sum = {0};
    for (Axis along = AXIS_X; along < grid_axes(grid); along++) {
        if (along != slot_axis(face->site.slot) && ray->region->varies[along]) {
            add_chords((Chord){ray, spare, face, site_box(grid, face->site), .along = along}, &sum);
        }
    }
    return sum;
}
