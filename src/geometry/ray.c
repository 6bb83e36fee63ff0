// The patches are taken from the top down. Each splits what is still uncovered at its own faces,
// and covers the pieces whose middles lie in it.
#include "geometry/ray.h"

#include <math.h>

static const size_t UNCOVERED = SIZE_MAX;
// Shorter pieces, as a share of the way, are rounding errors between shapes that abut.
static const double SHORTEST = 1e-9;
// In cells: a piece is looked up this far from its middle. A line that runs along the seam of two
// shapes could otherwise be rounded out of both.
static const double OFF_SEAM[AXES_3D] = {1.0e-9, 1.37e-9, 1.91e-9};

typedef struct {
    const double *from, *to;
} Line;

static double along(Line line, Axis axis) {
    return line.to[axis] - line.from[axis];
}

static void add_face(Ray *ray, double share, double x, double y, double z) {
    const double total = x * x + y * y + z * z;
    if (share > 0 && share < 1 && total > 0) {
        const RaySegment face = {share,
                                 .normal_squared = {x * x / total, y * y / total, z * z / total}};
        ray->failed |= !LIST_PUSH(&ray->faces, face);
    }
}

static void cross_extrusion(Ray *ray, const Patch *patch, Line line) {
    const double dx = along(line, AXIS_X), dy = along(line, AXIS_Y), dz = along(line, AXIS_Z);
    const double x = line.from[AXIS_X] - patch->offset[AXIS_X];
    const double y = line.from[AXIS_Y] - patch->offset[AXIS_Y];
    for (size_t k = 0; k < patch->count; k++) {
        const Vertex a = patch_vertex(patch, k), b = patch_vertex(patch, k + 1);
        const double left_a = dx * (a.at[AXIS_Y] - y) - dy * (a.at[AXIS_X] - x);
        const double left_b = dx * (b.at[AXIS_Y] - y) - dy * (b.at[AXIS_X] - x);
        if (left_a * left_b <= 0 && left_a != left_b) {
            const double nx = b.at[AXIS_Y] - a.at[AXIS_Y], ny = a.at[AXIS_X] - b.at[AXIS_X];
            const double distance = nx * (a.at[AXIS_X] - x) + ny * (a.at[AXIS_Y] - y);
            add_face(ray, distance / (nx * dx + ny * dy), nx, ny, 0);
        }
    }
    if (dz != 0) {
        add_face(ray, (patch->bounds.from[AXIS_Z] - line.from[AXIS_Z]) / dz, 0, 0, 1);
        add_face(ray, (patch->bounds.to[AXIS_Z] - line.from[AXIS_Z]) / dz, 0, 0, 1);
    }
}

// Past the scenery's edges a sphere goes on as a cylinder.
static void cross_sphere(Ray *ray, const Patch *patch, Line line) {
    const Bounds *edges = &ray->scenery->edges;
    double start[AXES_3D], way[AXES_3D], a = 0, b = 0, c = -patch->radius * patch->radius;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double from = fmin(fmax(line.from[axis], edges->from[axis]), edges->to[axis]);
        start[axis] = from - patch->offset[axis];
        way[axis] = fmin(fmax(line.to[axis], edges->from[axis]), edges->to[axis]) - from;
        a += way[axis] * way[axis];
        b += way[axis] * start[axis];
        c += start[axis] * start[axis];
    }
    for (int sign = -1; sign <= 1 && b * b > a * c; sign += 2) {
        const double share = (sign * sqrt(b * b - a * c) - b) / a;
        add_face(ray, share, start[AXIS_X] + share * way[AXIS_X],
                 start[AXIS_Y] + share * way[AXIS_Y], start[AXIS_Z] + share * way[AXIS_Z]);
    }
}

static void cross_pixels(Ray *ray, const Patch *patch, Line line) {
    const Mask *mask = &ray->scenery->masks[patch->shape];
    const double size[] = {(double)mask->bitmap->width, (double)mask->bitmap->height};
    double from[AXES_2D], to[AXES_2D];
    scenery_pixel_at(ray->scenery, patch, line.from, from);
    scenery_pixel_at(ray->scenery, patch, line.to, to);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double way = to[axis] - from[axis];
        const int64_t first = (int64_t)fmin(fmax(fmin(from[axis], to[axis]), 1), size[axis]);
        const int64_t last = (int64_t)fmax(fmin(fmax(from[axis], to[axis]) + 1, size[axis] - 1), 0);
        for (int64_t k = 2 * first; k <= 2 * last + 1 && way != 0; k++) {
            const double seam = floor((double)k / 2) + (k % 2 ? PIXEL_OVERLAP : -PIXEL_OVERLAP);
            add_face(ray, (seam - from[axis]) / way, axis == AXIS_X ? mask->cosine : mask->sine,
                     axis == AXIS_X ? mask->sine : mask->cosine, 0);
        }
    }
}

static int compare_starts(const void *first, const void *second) {
    const double a = ((const RaySegment *)first)->from, b = ((const RaySegment *)second)->from;
    return (a > b) - (a < b);
}

static void find_faces(Ray *ray, const Patch *patch, Line line) {
    ray->faces.count = 0;
    (patch_is_sphere(patch) ? cross_sphere : cross_extrusion)(ray, patch, line);
    if (ray->scenery->masks[patch->shape].bitmap) {
        cross_pixels(ray, patch, line);
    }
    if (ray->faces.count > 1) {
        qsort(ray->faces.items, ray->faces.count, sizeof(RaySegment), compare_starts);
    }
}

// Appends to the next list, or lengthens its last segment.
static void extend(Ray *ray, RaySegment segment) {
    RaySegment *last = ray->next.count > 0 ? &ray->next.items[ray->next.count - 1] : NULL;
    if (last && last->material == segment.material) {
        last->to = segment.to;
    } else {
        ray->failed |= !LIST_PUSH(&ray->next, segment);
    }
}

// A NULL patch stands for the ground, which covers all that is left.
static void cover(Ray *ray, const Patch *patch, Line line, RaySegment piece) {
    double middle[AXES_3D];
    point_between(line.from, line.to, (piece.from + piece.to) / 2, middle);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        middle[axis] += OFF_SEAM[axis];
    }
    if (!patch || patch_covers(ray->scenery, patch, middle)) {
        piece.material = scenery_material(ray->scenery, patch ? patch->shape : ray->stack->ground);
    }
    extend(ray, piece);
}

static void split(Ray *ray, const Patch *patch, Line line, RaySegment rest) {
    for (size_t k = 0; patch && k < ray->faces.count; k++) {
        RaySegment face = ray->faces.items[k];
        if (face.from > rest.from + SHORTEST && face.from < rest.to - SHORTEST) {
            face.to = rest.to;
            face.material = UNCOVERED;
            rest.to = face.from;
            cover(ray, patch, line, rest);
            rest = face;
        }
    }
    cover(ray, patch, line, rest);
}

// Returns whether anything was uncovered before.
static bool lay_patch(Ray *ray, const Patch *patch, Line line) {
    bool uncovered = false;
    ray->next.count = 0;
    for (size_t k = 0; k < ray->segments.count; k++) {
        const RaySegment segment = ray->segments.items[k];
        if (segment.material != UNCOVERED) {
            extend(ray, segment);
            continue;
        }
        if (patch && !uncovered) {
            find_faces(ray, patch, line);
        }
        uncovered = true;
        split(ray, patch, line, segment);
    }
    const RaySegments spare = ray->segments;
    ray->segments = ray->next;
    ray->next = spare;
    return uncovered;
}

void ray_cast(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]) {
    const Line line = {from, to};
    ray->segments.count = 0;
    ray->failed |= !LIST_PUSH(&ray->segments, (RaySegment){0, 1, .material = UNCOVERED});
    size_t left = ray->stack->count;
    while (left > 0 && lay_patch(ray, &ray->stack->patches[left - 1], line)) {
        left--;
    }
    lay_patch(ray, NULL, line);
}

void ray_cast_along(Ray *ray, const double from[AXES_3D], Axis axis, double distance) {
    double to[AXES_3D] = {from[AXIS_X], from[AXIS_Y], from[AXIS_Z]};
    to[axis] += distance;
    ray_cast(ray, from, to);
}

const RaySegment *ray_first_conductor(const Ray *ray) {
    for (size_t k = 0; k < ray->segments.count; k++) {
        if (ray_segment_is_conductor(ray, &ray->segments.items[k])) {
            return &ray->segments.items[k];
        }
    }
    return NULL;
}

bool ray_is_clear(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]) {
    ray_cast(ray, from, to);
    return ray_first_conductor(ray) == NULL;
}

void ray_free(Ray *ray) {
    LIST_FREE(&ray->segments);
    LIST_FREE(&ray->next);
    LIST_FREE(&ray->faces);
}
