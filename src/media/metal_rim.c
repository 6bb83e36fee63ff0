// With n the surface's normal and c the face's, a rim of length l stands for the area l w / s,
// where w is the box's width along c and s = |n × c|. Rays along u meet the rim |n·u| / s times per
// unit of their spacing, and the squares of that factor add up to 1 over the face's two axes.
#include "media/metal_rim.h"

#include "core/constants.h"
#include "grid/site.h"
#include "media/surface_loss.h"

enum { RAYS = 8 };
// In cells: a surface this close to a side of the face lies on it.
static const double TOUCH = 1e-4;
// A smaller s counts as this one. H along c, which the surface's own H sets, vanishes with s.
static const double LEAST_SINE = 0.2;

// One ray. It starts a face's width before the face, and ends as far behind it.
typedef struct {
    const RimFace *face;
    Axis along;
    double weight; // 1/m
} Chord;

static void add_crossing(const Ray *ray, Chord chord, const double normal_squared[AXES_3D],
                         size_t material, RimImpedance *sum) {
    const Material *metal = &ray->geometry->scenario->materials[material];
    const double sine = sqrt(fmax(1 - normal_squared[slot_axis(chord.face->site.slot)], 0));
    if (metal->perfect_conductor || sine == 0) {
        return;
    }
    const double complex impedance = surface_impedance(metal, metal->surface_at) * chord.weight *
                                     sqrt(normal_squared[chord.along]) /
                                     (sine * fmax(sine, LEAST_SINE));
    sum->resistance += creal(impedance);
    sum->inductance -= cimag(impedance) / (2 * PI * metal->surface_at);
}

// A crossing belongs to the face in which its open side lies.
static void add_crossings(const Ray *ray, Chord chord, RimImpedance *sum) {
    const RaySegment *segments = ray->segments.items;
    const bool *adopts = chord.face->adopts[chord.along], *gives = chord.face->gives[chord.along];
    for (size_t k = 0; k < ray->segments.count; k++) {
        const double from = 3 * segments[k].from - 1, to = 3 * segments[k].to - 1;
        if (ray_segment_is_conductor(ray, &segments[k]) || to <= TOUCH || from >= 1 - TOUCH) {
            continue;
        }
        if (k > 0 && ray_segment_is_conductor(ray, &segments[k - 1]) &&
            (from >= -TOUCH || adopts[SIDE_LOW]) && !(gives[SIDE_HIGH] && to > 1 + TOUCH)) {
            add_crossing(ray, chord, segments[k].normal_squared, segments[k - 1].material, sum);
        }
        if (k + 1 < ray->segments.count && ray_segment_is_conductor(ray, &segments[k + 1]) &&
            (to <= 1 + TOUCH || adopts[SIDE_HIGH]) && !(gives[SIDE_LOW] && from < -TOUCH)) {
            add_crossing(ray, chord, segments[k + 1].normal_squared, segments[k + 1].material, sum);
        }
    }
}

// The rays lie just on either side of the face, since a surface may lie in its plane.
static void cast_along(Ray *ray, const RimFace *face, Axis along, RimImpedance *sum) {
    const Grid *grid = ray->geometry->grid;
    const Site site = face->site;
    const Axis normal = slot_axis(site.slot), across = third_axis(normal, along);
    const SiteBox box = site_box(grid, site);
    const int sides = ray->region->varies[normal] ? SIDE_COUNT : 1;
    const int rays = ray->region->varies[across] ? RAYS : 1;
    const Chord chord = {face, along, 1 / (sides * rays * box.width[along])};
    for (int n = 0; n < sides * rays; n++) {
        const int ray_number = n / sides;
        double from[AXES_3D];
        from[along] = box.at[along] - 1.5 * box.width[along];
        from[across] = box.at[across] + ((ray_number + 0.5) / rays - 0.5) * box.width[across];
        from[normal] = box.at[normal] + (n % sides ? TOUCH : -TOUCH) * box.width[normal];
        ray_cast_along(ray, from, along, 3 * box.width[along]);
        add_crossings(ray, chord, sum);
    }
}

RimImpedance metal_rim_impedance(Ray *ray, const RimFace *face) {
    RimImpedance sum = {0};
    for (Axis along = AXIS_X; along < grid_axes(ray->geometry->grid); along++) {
        if (along != slot_axis(face->site.slot) && ray->region->varies[along]) {
            cast_along(ray, face, along, &sum);
        }
    }
    return sum;
}
