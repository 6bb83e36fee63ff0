#include "render/strokes.h"

#include "render/layout.h"
#include "render/orbit.h"
#include "render/shades.h"

// By role. The width is in units, and for a wire the least. Opacities are on black, and on white.
static const struct {
    double width, opacity[2];
} PENS[] = {[LINE_WIRE] = {3.6, {1, 1}},      [LINE_SOURCE] = {1.6, {0.9, 1}},
            [LINE_MONITOR] = {1.6, {0.8, 1}}, [LINE_REGION] = {1.1, {0.16, 0.6}},
            [LINE_EDGE] = {1, {0.2, 0.6}},    [LINE_FLOOR] = {1, {0.04, 0.16}}};

static bool is_drawn(const SpaceLine *line, const StrokeStyle *style, const Pose *pose) {
    const bool is_hidden = line->role == LINE_FLOOR && pose->eye[AXIS_Z] < line->from[AXIS_Z];
    return line->role == LINE_WIRE || (style->overlay && !is_hidden);
}

static Shade color_of(const SpaceLine *line, const Theme *theme, const RayRequest *request) {
    const double opacity = PENS[line->role].opacity[theme == &light_theme];
    Shade shade = line->role == LINE_WIRE     ? request->materials[line->material]
                  : line->role == LINE_SOURCE ? shade_of(theme->source, 1)
                  : line->role >= LINE_EDGE   ? shade_of(theme->faint, 1)
                                              : shade_of(theme->monitor, 1);
    shade.of[OPACITY] = (float)opacity;
    return shade;
}

// A line thinner than a pixel is drawn fainter.
static Stroke stroke_of(const SpaceLine *line, const StrokeStyle *style, const Pose *pose,
                        const RayRequest *request) {
    const Camera *camera = style->camera;
    const double across = (double)request->width / camera->width;
    const double down = (double)request->height / camera->height;
    Stroke stroke = {.color = color_of(line, style->theme, request),
                     .is_round = line->role == LINE_WIRE};
    for (int end = 0; end < 2; end++) {
        const double *point = end ? line->to : line->from;
        const Spot spot = orbit_spot(&camera->orbit, pose, point);
        stroke.x[end] = (float)(spot.x * across);
        stroke.y[end] = (float)(spot.y * down);
        stroke.nearness[end] = (float)(domain_radius(style->grid) / pose_depth(pose, point));
    }
    const double least = PENS[line->role].width / 2 * layout_unit(camera->width, camera->height);
    const double own = line->radius * camera->orbit.focal_length / pose_depth(pose, line->from);
    const double radius = across * fmax(own, least);
    stroke.radius = (float)fmax(radius, 0.5);
    stroke.color.of[OPACITY] *= (float)fmin(2 * radius, 1);
    return stroke;
}

static int tile_at(double place, int pixels) {
    return (int)fmin(fmax(place, 0), pixels - 1) / STROKE_TILE;
}

// Advances ends[tile] for each tile that the stroke may touch, and with `members` enters it there.
static void visit_tiles(const RayRequest *request, uint32_t number, uint32_t *ends,
                        uint32_t *members) {
    const Stroke *stroke = &request->strokes.items[number];
    const double reach = stroke->radius + STROKE_MARGIN, y = stroke->y[0], rise = stroke->y[1] - y;
    const int64_t columns = divide_up(request->width, STROKE_TILE);
    const int last_row = tile_at(fmax(y, y + rise) + reach, request->height);
    for (int row = tile_at(fmin(y, y + rise) - reach, request->height); row <= last_row; row++) {
        double x[2];
        for (int end = 0; end < 2; end++) {
            const double level = (row + end) * STROKE_TILE + (end ? reach : -reach);
            const double share = rise != 0 ? fmin(fmax((level - y) / rise, 0), 1) : end;
            x[end] = stroke->x[0] + share * (stroke->x[1] - stroke->x[0]);
        }
        const int last = tile_at(fmax(x[0], x[1]) + reach, request->width);
        for (int k = tile_at(fmin(x[0], x[1]) - reach, request->width); k <= last; k++) {
            const uint32_t place = ends[row * columns + k]++;
            if (members) {
                members[place] = number;
            }
        }
    }
}

// A counting sort. The second pass leaves each tile's end in the place of the next one's start.
static bool sort_into_tiles(RayRequest *request, Pool *pool) {
    Strokes *strokes = &request->strokes;
    const size_t tiles = (size_t)stroke_tile_count(request);
    uint32_t *starts = pool_allocate(pool, tiles + 2, sizeof *starts);
    if (!starts) {
        return false;
    }
    for (uint32_t k = 0; k < strokes->count; k++) {
        visit_tiles(request, k, starts + 2, NULL);
    }
    for (size_t tile = 2; tile < tiles + 2; tile++) {
        starts[tile] += starts[tile - 1];
    }
    uint32_t *members = pool_allocate(pool, starts[tiles + 1], sizeof *members);
    for (uint32_t k = 0; k < strokes->count && members; k++) {
        visit_tiles(request, k, starts + 1, members);
    }
    strokes->starts = starts;
    strokes->members = members;
    return !pool->failed;
}

// With the solids that are cut away go their wires. False if nothing is left.
static bool cut_wire(SpaceLine *line, const Camera *camera, const Pose *pose) {
    const Slice slice = camera->slice;
    const double side = pose->eye[slice.normal] > slice.position ? 1 : -1;
    const double from = side * (line->from[slice.normal] - slice.position) - line->radius;
    const double to = side * (line->to[slice.normal] - slice.position) - line->radius;
    if (line->role != LINE_WIRE || camera->cutaway != CUTAWAY_ALL || fmax(from, to) <= 0) {
        return true;
    }
    if (fmin(from, to) < 0) {
        point_between(line->from, line->to, from / (from - to), from > 0 ? line->from : line->to);
    }
    return fmin(from, to) < 0;
}

bool strokes_project(const SpaceLines *lines, const StrokeStyle *style, RayRequest *request,
                     Pool *pool) {
    const Pose pose = orbit_pose(&style->camera->orbit);
    Stroke *items = pool_allocate(pool, lines->count, sizeof *items);
    request->strokes = (Strokes){.items = items};
    for (size_t k = 0; k < lines->count && items; k++) {
        SpaceLine line = lines->items[k];
        if (is_drawn(&line, style, &pose) && cut_wire(&line, style->camera, &pose)) {
            items[request->strokes.count++] = stroke_of(&line, style, &pose, request);
        }
    }
    return sort_into_tiles(request, pool);
}
