// One pixel of a picture in perspective. Its ray gathers light from front to back: from the field,
// which glows and absorbs, and from the faces, the slice and the line that it meets on the way.
#pragma once

#include "cell/tree_walk.h"
#include "cell/voxel.h"

// A CPU takes this many samples along a ray as one vector. A ray stops only between batches, so a
// GPU takes the same ones.
enum { GLOW_BATCH = 8 };
#ifdef __cplusplus
#define AS_VECTOR
#else
#define AS_VECTOR _Pragma("omp simd")
#endif

// A ray ends once less than this share of the light behind would come through.
#define LEAST_TRANSPARENCY 0.01F
// However dense the waves before a solid or a line, this share of it shows.
#define LEAST_VISIBILITY 0.45F
// How far a line is brought forward, so that it shows on a face that it lies in.
#define STROKE_LIFT 0.006F

// Something thin on the ray.
typedef struct {
    float at; // t; infinite if there is nothing
    Shade shade;
} ThinLayer;

typedef struct {
    const RayRequest *request;
    const LevelPair *pairs;
    SightLine line;
    float from, to;           // t: where the solids are shown
    float glow_from, glow_to; // t: where the field is
    uint32_t entry, exit;     // the axes that it crosses at `from` and at the domain's far side
    Shade light;              // gathered so far
    float transparency;
    float clearness; // the transparency, if there were no waves
} PixelRay;

SHARED_INLINE void gather_shade(Shade *light, float *transparency, Shade shade, float share) {
    const float weight = *transparency * share;
    AS_VECTOR
    for (int c = 0; c < SHADE_CHANNELS; c++) {
        light->of[c] += weight * shade.of[c];
    }
    *transparency *= 1 - share * shade.of[OPACITY];
}

SHARED_INLINE void gather_layer(PixelRay *ray, Shade shade) {
    const float lacking = at_least(LEAST_VISIBILITY * ray->clearness - ray->transparency, 0);
    for (int c = 0; c < OPACITY; c++) {
        ray->light.of[c] += lacking * (shade.of[c] - shade.of[OPACITY] * ray->light.of[c]);
    }
    gather_shade(&ray->light, &ray->transparency, shade, 1);
    ray->clearness *= 1 - shade.of[OPACITY];
}

// The ray in fractional indices of voxels.
SHARED_INLINE SightLine line_in_voxels(const PixelRay *ray) {
    const RayField *field = &ray->request->field;
    SightLine line = ray->line;
    for (int axis = 0; axis < AXES_3D; axis++) {
        const float per_length = 1 / field->spacing.at[axis];
        line.eye.at[axis] = (line.eye.at[axis] - field->first.at[axis]) * per_length;
        line.way.at[axis] *= per_length;
    }
    return line;
}

SHARED_INLINE float level_along(const LevelPair *pairs, const int32_t count[AXES_3D],
                                const SightLine *line, float t) {
    return level_at(pairs, count, line->eye.at[AXIS_X] + t * line->way.at[AXIS_X],
                    line->eye.at[AXIS_Y] + t * line->way.at[AXIS_Y],
                    line->eye.at[AXIS_Z] + t * line->way.at[AXIS_Z]);
}

// Pre-integrated volume rendering (Engel, Kraus and Ertl, 2001): a table gives each step's light
// from the levels at its two ends, so that long steps miss no thin shell.
SHARED_INLINE void gather_glow(PixelRay *ray, const SightLine *line, float from, float to) {
    const RayField field = ray->request->field;
    const LevelPair *pairs = ray->pairs;
    const float steps = (to - from) / field.step;
    Shade light = ray->light;
    float transparency = ray->transparency;
    int before = 0;
    for (int first = 0; (float)(first - 1) < steps && transparency > LEAST_TRANSPARENCY;
         first += GLOW_BATCH) {
        int entries[GLOW_BATCH];
        float shares[GLOW_BATCH];
        AS_VECTOR
        for (int n = 0; n < GLOW_BATCH; n++) {
            const float sample = (float)(first + n), t = at_most(from + sample * field.step, to);
            entries[n] = level_entry(level_along(pairs, field.count, line, t), GLOW_LEVELS);
            shares[n] = held_within(at_most(steps + 1 - sample, sample), 0, 1);
        }
        for (int n = 0; n < GLOW_BATCH; before = entries[n++]) {
            gather_shade(&light, &transparency, field.glow[before * GLOW_LEVELS + entries[n]],
                         shares[n]);
        }
    }
    ray->light = light;
    ray->transparency = transparency;
}

SHARED_INLINE float to_the_16th(float x) {
    const float fourth = (x * x) * (x * x);
    return (fourth * fourth) * (fourth * fourth);
}

// A face looks like the more opaque of its two materials. It is lit by one lamp, by a sky above
// and from the eye, and grows opaque where the ray grazes it.
SHARED_INLINE Shade face_shade(const PixelRay *ray, const SolidFace *face) {
    const RayRequest *request = ray->request;
    const Shade before = request->materials[face->before], after = request->materials[face->after];
    const Shade look = before.of[OPACITY] > after.of[OPACITY] ? before : after;
    const float along = dot_product(face->normal, ray->line.way), facing = fabsf(along);
    const float side = along < 0 ? 1.0F : -1.0F;
    const float lamp = side * dot_product(face->normal, request->light);
    const float rise = ray->line.way.at[AXIS_Z] - 2 * along * face->normal.at[AXIS_Z];
    const float sky = held_within(0.5F + 1.2F * rise, 0, 1);
    const float diffuse =
        0.05F + 0.2F * sky * sky * (3 - 2 * sky) + 0.14F * facing + 0.6F * at_least(lamp, 0) * lamp;
    const float mirrored =
        at_least(dot_product(ray->line.way, request->light) + 2 * facing * lamp, 0);
    const float gloss = to_the_16th(mirrored), grazing = (1 - facing) * (1 - facing) * (1 - facing);
    const float own = look.of[OPACITY], opacity = at_most(own * (1 + 3 * grazing), 1);
    const float highlight =
        at_most(4 * own, 1) *
        (0.16F * own * gloss + (0.14F + 0.2F * own) * (gloss * gloss) * (gloss * gloss));
    Shade shade = {{0, 0, 0, opacity}};
    for (int c = 0; c < OPACITY; c++) {
        shade.of[c] = opacity * look.of[c] * (diffuse + (0.8F - 0.6F * own) * grazing) + highlight;
    }
    return shade;
}

SHARED_INLINE int stroke_tile(const RayRequest *request, float x, float y) {
    const int columns = (request->width + STROKE_TILE - 1) / STROKE_TILE;
    return (int)y / STROKE_TILE * columns + (int)x / STROKE_TILE;
}

// In pixels, to the stroke's nearest point, which lies at `share` of its length.
SHARED_INLINE float stroke_distance_squared(const Stroke *stroke, float x, float y, float *share) {
    const float dx = stroke->x[1] - stroke->x[0], dy = stroke->y[1] - stroke->y[0];
    const float px = x - stroke->x[0], py = y - stroke->y[0];
    *share = held_within((px * dx + py * dy) / (dx * dx + dy * dy), 0, 1);
    const float ax = px - *share * dx, ay = py - *share * dy;
    return ax * ax + ay * ay;
}

// Of the lines that cover the pixel, the one that covers most.
SHARED_INLINE ThinLayer stroke_at(const RayRequest *request, float x, float y, float length) {
    const Strokes *strokes = &request->strokes;
    const int tile = stroke_tile(request, x, y);
    ThinLayer best = {INFINITY, {{0}}};
    for (uint32_t n = strokes->starts[tile]; n < strokes->starts[tile + 1]; n++) {
        const Stroke *stroke = &strokes->items[strokes->members[n]];
        float share;
        const float aside = sqrtf(stroke_distance_squared(stroke, x, y, &share));
        const float opacity =
            stroke->color.of[OPACITY] * held_within(stroke->radius + 0.5F - aside, 0, 1);
        const float at =
            length / between(stroke->nearness[0], stroke->nearness[1], share) - STROKE_LIFT;
        if (opacity > best.shade.of[OPACITY] || (opacity == 1 && at < best.at)) {
            const float rim = at_most(aside / stroke->radius, 1);
            const float lit = stroke->is_round ? 1.1F - 0.9F * rim * rim : 1;
            for (int c = 0; c < OPACITY; c++) {
                best.shade.of[c] = opacity * lit * stroke->color.of[c];
            }
            best.shade.of[OPACITY] = opacity;
            best.at = at;
        }
    }
    return best;
}

// Returns the length of the vector that has a depth of 1.
SHARED_INLINE float ray_aim(PixelRay *ray, float x, float y) {
    const RayRequest *request = ray->request;
    SightLine *line = &ray->line;
    for (int axis = 0; axis < AXES_3D; axis++) {
        const float way =
            request->corner.at[axis] + x * request->across.at[axis] + y * request->down.at[axis];
        line->way.at[axis] = way != 0 ? way : 1e-20F;
    }
    const float length = sqrtf(dot_product(line->way, line->way));
    line->eye = request->eye;
    ray->to = INFINITY;
    for (uint32_t axis = 0; axis < AXES_3D; axis++) {
        line->inverse.at[axis] = length / line->way.at[axis];
        line->way.at[axis] *= 1 / length;
        const float half = copysignf(request->half_size.at[axis], line->way.at[axis]);
        const float in = (-half - line->eye.at[axis]) * line->inverse.at[axis];
        const float out = (half - line->eye.at[axis]) * line->inverse.at[axis];
        ray->entry = in > ray->from ? axis : ray->entry;
        ray->exit = out < ray->to ? axis : ray->exit;
        ray->from = at_least(ray->from, in);
        ray->to = at_most(ray->to, out);
    }
    ray->glow_from = ray->from;
    ray->glow_to = ray->pairs ? ray->to : 0;
    return length;
}

// Leaves out what the cutaway does, and gives the slice.
SHARED_INLINE ThinLayer ray_cut(PixelRay *ray, const SightLine *in_voxels) {
    const RayRequest *request = ray->request;
    const float crossing = sight_crossing(&ray->line, request->cut_normal, request->cut_at);
    const float t = crossing > 0 ? crossing : INFINITY;
    ThinLayer slice = {INFINITY, {{0}}};
    if (ray->pairs && t >= ray->from && t <= ray->to) {
        const float level = level_along(ray->pairs, request->field.count, in_voxels, t);
        slice.at = t;
        slice.shade = request->field.slice[level_entry(level, SLICE_LEVELS)];
    }
    ray->glow_from = at_least(ray->glow_from, t);
    if (request->cutaway == CUTAWAY_ALL && t > ray->from) {
        ray->from = t;
        ray->entry = request->cut_normal;
    }
    return slice;
}

// The colour, and in place of the opacity a brightness of the solids alone, by which edges are
// found. `pairs` is NULL if there is no field.
SHARED_INLINE Shade ray_shade(const RayRequest *request, const LevelPair *pairs, float x, float y) {
    PixelRay ray = {request, pairs, {{{0}}, {{0}}, {{0}}}, 0, 0, 0, 0, 0, 0, {{0}}, 1, 1};
    ThinLayer stroke = stroke_at(request, x, y, ray_aim(&ray, x, y)), slice = {INFINITY, {{0}}};
    const Shade backdrop = ray.from < ray.to ? request->walls[ray.exit] : request->paper;
    const SightLine in_voxels = pairs && ray.from < ray.to ? line_in_voxels(&ray) : ray.line;
    if (request->cutaway != CUTAWAY_OFF) {
        slice = ray_cut(&ray, &in_voxels);
    }
    PendingNode stack[DEEPEST_TREE + 1];
    TreeWalk walk = {stack, 0, ray.from, request->background, NULL};
    if (ray.from < ray.to) {
        walk_push(&walk, 0, ray.to, ray.entry, true);
    }
    SolidFace face = {-1, {{0}}, 0, 0};
    float solids = 0;
    for (float at = 0; ray.clearness > LEAST_TRANSPARENCY;) {
        if (face.at < 0 && !walk_to_face(&walk, &request->tree, &ray.line, &face)) {
            face.at = INFINITY;
        }
        const float next = at_most(at_most(stroke.at, slice.at), face.at);
        const float from = at_least(at, ray.glow_from), to = at_most(next, ray.glow_to);
        if (from < to) {
            gather_glow(&ray, &in_voxels, from, to);
        }
        at = next;
        if (next == INFINITY) {
            gather_shade(&ray.light, &ray.transparency, backdrop, 1);
            break;
        }
        Shade shade;
        if (next == stroke.at) {
            shade = stroke.shade;
            stroke.at = INFINITY;
        } else if (next == slice.at) {
            shade = slice.shade;
            slice.at = INFINITY;
        } else {
            shade = face_shade(&ray, &face);
            solids += ray.clearness * (shade.of[1] + 0.5F * shade.of[OPACITY]);
            face.at = -1;
        }
        gather_layer(&ray, shade);
    }
    ray.light.of[OPACITY] = solids / 1.5F;
    return ray.light;
}

// 0xSSRRGGBB, where S is the brightness of the solids.
SHARED_INLINE uint32_t shade_coded(Shade shade) {
    uint32_t coded = 0;
    for (int c = 0; c < SHADE_CHANNELS; c++) {
        const uint32_t byte = (uint32_t)rintf(255 * sqrtf(held_within(shade.of[c], 0, 1)));
        coded |= byte << (c == OPACITY ? 24 : 16 - 8 * c);
    }
    return coded;
}

// One ray through the pixel's middle, or the mean of four on a turned grid.
SHARED_INLINE uint32_t ray_pixel(const RayRequest *request, const LevelPair *pairs, int column,
                                 int row, bool smooth) {
    const int rays = smooth ? 4 : 1;
    float right = smooth ? 0.125F : 0, below = smooth ? 0.375F : 0;
    Shade mean = {{0}};
    for (int n = 0; n < rays; n++) {
        const Shade shade =
            ray_shade(request, pairs, (float)column + 0.5F + right, (float)row + 0.5F + below);
        for (int c = 0; c < SHADE_CHANNELS; c++) {
            mean.of[c] += (smooth ? 0.25F : 1) * shade.of[c];
        }
        const float turned = -below;
        below = right;
        right = turned;
    }
    return shade_coded(mean);
}
