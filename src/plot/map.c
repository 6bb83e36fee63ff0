// A field monitor's first component: its real part and its magnitude at a lone frequency, or its
// magnitude at a few of several. A monitor that is nearly a line gives a chart along that line.
// In TE the magnitude is that of E.
// In 3-D it shows the middle plane, and the component of E that is strongest there. A
// map of the absorption takes the place of them all.
#include <stdio.h>

#include "analysis/mode_profiles.h"
#include "plot/chart.h"
#include "plot/colors.h"
#include "plot/kinds.h"
#include "plot/map_plane.h"
#include "render/drawing.h"
#include "render/range.h"

enum { MOST_PANELS = 4, MOST_SAMPLES = 3, RANGE_SAMPLES = 200 };
// The longest side over the shortest.
static const double MOST_ELONGATION = 25;

static const char *const AXIS_NAMES[AXES_3D] = {"x", "y", "z"};

typedef struct {
    const Result *result;
    const FieldMap *map;      // its x and y are the slice's
    const FieldMap *electric; // NULL, or all components of E: in TE, and for modes in 3-D
    MapPlane plane;           // of both
    Slice slice;
    const Scenario *scenario;
    const Grid *grid;
    Interval extent[AXES_2D];
    double range; // at full colour; 0: each panel's own
    Pool pool;
} Maps;

typedef struct {
    size_t row;
    bool is_real_part; // or else the magnitude
} Panel;

static double length(Interval interval) {
    return interval.high - interval.low;
}

static const char *axis_name(const Maps *maps, Axis in_slice) {
    return AXIS_NAMES[slice_axis(maps->slice.normal, in_slice)];
}

static double squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static double point_value(const Maps *maps, Panel panel, size_t point) {
    if (panel.is_real_part) {
        return creal(maps->map->values[point]);
    }
    double sum = maps->electric ? 0 : squared(maps->map->values[point]);
    for (Axis axis = AXIS_X; maps->electric && axis < grid_axes(maps->grid); axis++) {
        sum += squared(maps->electric[axis].values[point]);
    }
    return sqrt(sum);
}

// Bilinear, at fractional indices. Magnitudes are interpolated, not phasors,
// which would partly cancel between the points.
static double value_at(const Maps *maps, Panel panel, const double place[AXES_2D]) {
    const Numbers *positions = maps->map->positions;
    const size_t columns = positions[AXIS_X].count, rows = positions[AXIS_Y].count;
    const double x = place[AXIS_X], y = place[AXIS_Y];
    const size_t i = (size_t)x, j = (size_t)y;
    const MapPlane *plane = &maps->plane;
    const size_t right = i + 1 < columns ? plane->x : 0, up = j + 1 < rows ? plane->y : 0;
    double sides[2];
    for (size_t k = 0; k < 2; k++) {
        const size_t point =
            plane->first + panel.row * plane->row + j * plane->y + i * plane->x + k * up;
        const double left = point_value(maps, panel, point);
        sides[k] = left + (x - (double)i) * (point_value(maps, panel, point + right) - left);
    }
    return sides[0] + (y - (double)j) * (sides[1] - sides[0]);
}

// One line of pixels, counted from the top. `places` are the indices of its samples along x.
static void sample_line(const Maps *maps, Panel panel, const Image *image, int samples,
                        const double *places, int line, float *values) {
    const int rows = samples * image->height;
    for (int row = line * samples; row < (line + 1) * samples; row++) {
        double place[] = {0, map_place(maps->map->positions[AXIS_Y], 1 - (row + 0.5) / rows)};
        for (int column = 0; column < samples * image->width; column++) {
            place[AXIS_X] = places[column];
            values[line * image->width + column / samples] +=
                (float)(value_at(maps, panel, place) / (samples * samples));
        }
    }
}

// Where the points lie closer than the pixels, a pixel is the mean of several samples. False if
// memory ran out.
static bool sample_pixels(Maps *maps, Panel panel, const Image *image, float *values) {
    const Numbers x = maps->map->positions[AXIS_X], y = maps->map->positions[AXIS_Y];
    const double density =
        fmax(map_densest_count(x) / image->width, map_densest_count(y) / image->height);
    const int samples = (int)fmin(ceil(density), MOST_SAMPLES);
    const int columns = samples * image->width;
    double *places = pool_allocate(&maps->pool, (size_t)columns, sizeof *places);
    if (!places) {
        return false;
    }
    for (int column = 0; column < columns; column++) {
        places[column] = map_place(x, (column + 0.5) / columns);
    }
    const size_t height = (size_t)image->height;
    const size_t bytes = y.count * maps->plane.y * sizeof(double complex) / height;
    for (DiskSlab lines = {0}; disk_pool_next_slab(maps->result->disk, height, bytes, &lines);) {
#pragma omp parallel for if (samples > 1)
        for (size_t line = lines.first; line < lines.end; line++) {
            sample_line(maps, panel, image, samples, places, (int)line, values);
        }
    }
    return true;
}

static bool draw_outlines(Maps *maps, const Axes *axes, const Theme *theme) {
    const Rect area = axes->area;
    const Interval *extent = maps->extent;
    const Camera camera = {.width = (int)area.width,
                           .height = (int)area.height,
                           .center = {(extent[AXIS_X].low + extent[AXIS_X].high) / 2,
                                      (extent[AXIS_Y].low + extent[AXIS_Y].high) / 2},
                           .pixel = fmax(length(extent[AXIS_X]), length(extent[AXIS_Y])) /
                                    fmax(area.width, area.height),
                           .slice = maps->slice};
    const Tint *clear = pool_allocate(&maps->pool, maps->scenario->material_count, sizeof *clear);
    if (clear == NULL) {
        return false;
    }
    cairo_t *canvas = axes->figure->canvas;
    const Drawing drawing = {canvas,  maps->scenario, maps->grid,
                             &camera, theme,          axes->figure->font / 16};
    cairo_save(canvas);
    cairo_translate(canvas, area.x, area.y);
    cairo_rectangle(canvas, 0, 0, area.width, area.height);
    cairo_clip(canvas);
    cairo_push_group(canvas);
    const bool drawn = draw_shapes(&drawing, clear);
    cairo_pop_group_to_source(canvas);
    cairo_paint(canvas);
    cairo_restore(canvas);
    return drawn;
}

// The largest part of the figure that has the map's proportions.
static Rect fitted_area(const Maps *maps, const Figure *figure) {
    Rect room = axes_area(figure, true);
    const double y_title = figure_is_small(figure) ? 1.3 * figure->font : 0;
    room.x += y_title;
    room.width = fmax(room.width - y_title - BAR_MARGIN * figure->font, 1);
    const double x = length(maps->extent[AXIS_X]), y = length(maps->extent[AXIS_Y]);
    const double scale = fmin(room.width / x, room.height / y);
    const double width = fmax(round(scale * x), 1), height = fmax(round(scale * y), 1);
    return (Rect){round(room.x + (room.width - width) / 2),
                  round(room.y + (room.height - height) / 2), width, height};
}

static ShortText part_label(const Maps *maps, Panel panel) {
    ShortText label;
    snprintf(label.text, sizeof label.text,
             result_density(maps->result) ? "%s"
             : panel.is_real_part         ? "Re %s"
                                          : "|%s|",
             maps->map->label);
    return label;
}

static bool is_reliable(const Maps *maps, Panel panel) {
    return maps->result->kind == RESULT_RESONANCE
               ? result_column(maps->result, "profile_error")->values[panel.row] <=
                     LARGEST_PROFILE_ERROR
               : result_column(maps->result, "reliable")->values[panel.row] != 0;
}

// "|E| (MV/m), mode 0: 2.4450", and in 3-D ", 98% TE"
static const char *describe_mode(const Maps *maps, Panel panel, const char *what, char text[256]) {
    const Result *result = maps->result;
    char share[32];
    snprintf(share, sizeof share, ", %.0f%% TE",
             100 * result_column(result, "te_fraction")->values[panel.row]);
    snprintf(text, 256, "%s, mode %.0f: %.4f%s%s", what,
             result_column(result, "mode")->values[panel.row],
             result_column(result, "n_eff")->values[panel.row], grid_is_3d(maps->grid) ? share : "",
             is_reliable(maps, panel) ? "" : ", not reliable");
    return text;
}

// "|Ez| (V/m) at 1.55 µm", and in 3-D ", z = 0 m"
static const char *describe(const Maps *maps, Panel panel, const char *what, char text[256]) {
    const Column *spectral = spectral_column(maps->result);
    const bool is_3d = grid_is_3d(maps->grid);
    if (maps->result->kind == RESULT_MODES) {
        return describe_mode(maps, panel, what, text);
    }
    snprintf(text, 256, "%s at %s%s%s%s", what,
             value_text(spectral->values[panel.row], spectral->unit, 4).text, is_3d ? ", " : "",
             is_3d ? slice_text(maps->slice).text : "",
             is_reliable(maps, panel) ? "" : ", not reliable");
    return text;
}

static void draw_labels(const Maps *maps, Panel panel, const Axes *axes, const Ruler *bar) {
    const Figure *figure = axes->figure;
    TextStyle style = figure_text(figure, ALIGN_CENTER);
    style.color = is_reliable(maps, panel) ? style.color : figure->theme->alarm;
    char heading[256];
    describe(maps, panel, bar->title, heading);
    const double middle = axes->area.x + axes->area.width / 2;
    const double room =
        2 * fmin(middle - figure->box.x, figure->box.x + figure->box.width - middle);
    style.size *= fmin(0.96 * room / canvas_text_width(figure->canvas, style, heading), 1);
    canvas_text(figure->canvas, middle, axes_heading_y(axes), style, heading);
    axes_draw_frame(axes, true);
    axes_draw_y_title(axes);
}

static bool draw_panel(Maps *maps, const Figure *figure, Panel panel) {
    const Rect area = fitted_area(maps, figure);
    const size_t count = (size_t)(area.width * area.height);
    float *values = pool_allocate(&maps->pool, count, sizeof *values);
    Image image = {(int)area.width, (int)area.height,
                   pool_allocate(&maps->pool, count, sizeof *image.pixels)};
    if (maps->pool.failed || !sample_pixels(maps, panel, &image, values)) {
        return false;
    }
    const Levels levels = levels_of(values, count, range_has_near_fields(maps->scenario));
    const double range = maps->range > 0                      ? maps->range
                         : maps->result->kind == RESULT_MODES ? levels.peak
                                                              : levels.range;
    const Colormap two_sided = figure->theme == &dark_theme ? COLORMAP_NIGHT : COLORMAP_DAY;
    Palette palette;
    palette_build(panel.is_real_part ? &(View){.field = VIEW_EZ, .colormap = two_sided}
                                     : &(View){.field = VIEW_INTENSITY},
                  &palette);
    palette_apply(&palette, range, values, count, image.pixels);
    paint_image(figure->canvas, &image, area);

    const double x_room = area.width / figure->font / X_TICK_ROOM;
    const double y_room = area.height / figure->font / Y_TICK_ROOM / 1.3;
    const Axes axes = {figure, area,
                       ruler_create(axis_name(maps, AXIS_X), "m", maps->extent[AXIS_X], x_room),
                       ruler_create(axis_name(maps, AXIS_Y), "m", maps->extent[AXIS_Y], y_room)};
    const bool shows_e = maps->electric && !panel.is_real_part;
    const Ruler bar = ruler_create(shows_e ? "|E|" : part_label(maps, panel).text,
                                   (shows_e ? maps->electric : maps->map)->unit,
                                   (Interval){palette.centered ? -range : 0, range}, y_room);
    const bool outlined = draw_outlines(maps, &axes, palette.theme);
    draw_color_bar(&axes, &palette, &bar, levels.peak);
    draw_labels(maps, panel, &axes, &bar);
    return outlined;
}

static Figure tile_of(const Figure *figure, size_t index, size_t columns, size_t count) {
    const size_t rows = (count + columns - 1) / columns, row = index / columns;
    const double width = 1 / (double)columns, height = 1 / (double)rows;
    Figure smaller = *figure;
    smaller.font *= count > 1 ? 0.8 : 1;
    return figure_part(
        &smaller, (Rect){(double)(index % columns) * width, (double)row * height, width, height});
}

// In as many columns as make the maps largest.
static bool draw_panels(Maps *maps, const Figure *figure, const Panel *panels, size_t count) {
    size_t best = 1;
    double largest = 0;
    for (size_t columns = 1; columns <= count; columns++) {
        const Figure tile = tile_of(figure, 0, columns, count);
        const double width = fitted_area(maps, &tile).width;
        best = width > largest ? columns : best;
        largest = fmax(largest, width);
    }
    bool drawn = true;
    for (size_t k = 0; drawn && k < count; k++) {
        const Figure tile = tile_of(figure, k, best, count);
        drawn = draw_panel(maps, &tile, panels[k]);
    }
    return drawn;
}

// Along the middle of the map's longer side.
static bool draw_profiles(Maps *maps, const Figure *figure, const Panel *panels, size_t count) {
    const Axis axis =
        length(maps->extent[AXIS_X]) >= length(maps->extent[AXIS_Y]) ? AXIS_X : AXIS_Y;
    const Numbers positions = maps->map->positions[axis];
    const size_t stride = axis == AXIS_X ? maps->plane.x : maps->plane.y;
    double *values = pool_allocate(&maps->pool, count * positions.count, sizeof *values);
    if (values == NULL) {
        return false;
    }
    maps->electric = NULL; // the curves share one unit
    char labels[MOST_PANELS][256];
    Chart chart = {.x_axis = {axis_name(maps, axis), "m", NULL},
                   .y_axis = {maps->map->label, maps->map->unit,
                              &(Interval){panels[0].is_real_part ? -maps->range : 0, maps->range}},
                   .count = positions.count,
                   .x = positions.values,
                   .curve_count = count};
    for (size_t k = 0; k < count; k++, values += positions.count) {
        double place[] = {map_place(maps->map->positions[AXIS_X], 0.5),
                          map_place(maps->map->positions[AXIS_Y], 0.5)};
        for (size_t point = 0; point < positions.count; point++) {
            place[axis] = (double)point;
            values[point] = value_at(maps, panels[k], place);
            disk_pool_passed(maps->result->disk, stride * sizeof(double complex));
        }
        const ShortText part = part_label(maps, panels[k]);
        chart.curves[k] =
            (Curve){.label = describe(maps, panels[k], part.text, labels[k]), .values = values};
    }
    const Axes axes = chart_draw(figure, &chart);
    if (count == 1) { // a chart has no legend for a lone curve, and this one says where it holds
        canvas_text(figure->canvas, axes.area.x + axes.area.width, axes_heading_y(&axes),
                    figure_small_text(figure, ALIGN_RIGHT), labels[0]);
    }
    return true;
}

static size_t choose_panels(const Figure *figure, const Result *result, Panel *panels) {
    const size_t frequencies = result->row_count;
    if (frequencies == 1 && !result_density(result) && !figure_is_small(figure)) {
        panels[0] = (Panel){0, true};
        panels[1] = (Panel){0, false};
        return 2;
    }
    const size_t most = figure_is_small(figure) ? 1 : MOST_PANELS;
    const size_t count = frequencies < most ? frequencies : most;
    for (size_t k = 0; k < count; k++) {
        panels[k] = (Panel){spread_evenly(k, count, frequencies), false};
    }
    return count;
}

// Across the axis along which the maps are flat, or else as the view is cut.
static void slice_3d_maps(Maps *maps, FieldMap *flat) {
    const Result *result = maps->result;
    const Numbers *along = result->maps[0].positions;
    Axis normal = maps->scenario->view.slice_normal;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        normal = along[axis].count == 1 ? axis : normal;
    }
    const double middle = along[normal].values[map_middle(along[normal])];
    maps->slice = (Slice){
        normal, fabs(middle) < GRID_TOLERANCE * grid_smallest_cell(maps->grid) ? 0 : middle};
    const Numbers x = along[slice_axis(normal, AXIS_X)], y = along[slice_axis(normal, AXIS_Y)];
    double strongest = -1;
    for (const FieldMap *map = result->maps; map <= &result->maps[COMPONENT_EZ]; map++) {
        const double sum = map_plane_strength(result, map, normal);
        if (sum > strongest) {
            strongest = sum;
            *flat = (FieldMap){map->name, map->label, map->unit, {x, y}, map->values};
        }
    }
}

// `flat` takes the map that is shown.
static void open_maps(Maps *maps, FieldMap *flat) {
    *flat = maps->result->maps[0];
    maps->map = flat;
    maps->electric = maps->grid->polarization == POLARIZATION_TE ? &maps->result->maps[1] : NULL;
    maps->slice = (Slice){AXIS_Z, 0};
    if (grid_is_3d(maps->grid)) {
        slice_3d_maps(maps, flat);
        maps->electric = maps->result->kind != RESULT_FIELD ? maps->result->maps : NULL;
    }
    const FieldMap *density = result_density(maps->result);
    if (density) {
        *flat = (FieldMap){density->name,
                           density->label,
                           density->unit,
                           {flat->positions[AXIS_X], flat->positions[AXIS_Y]},
                           density->values};
        maps->electric = NULL;
    }
    maps->plane = map_middle_plane(&maps->result->maps[0], maps->slice.normal);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Numbers positions = flat->positions[axis];
        maps->extent[axis] = (Interval){positions.values[0], positions.values[positions.count - 1]};
    }
}

static bool draw_maps(Maps maps, const Figure *figure, const Panel *panels, size_t count) {
    FieldMap flat;
    open_maps(&maps, &flat);
    const double x = length(maps.extent[AXIS_X]), y = length(maps.extent[AXIS_Y]);
    const bool drawn = fmax(x, y) < MOST_ELONGATION * fmin(x, y)
                           ? draw_panels(&maps, figure, panels, count)
                           : draw_profiles(&maps, figure, panels, count);
    pool_free(&maps.pool);
    return drawn;
}

bool plot_maps(const Figure *figure, const Result *result, const Scenario *scenario,
               const Grid *grid) {
    Panel panels[MOST_PANELS];
    const size_t count = choose_panels(figure, result, panels);
    return draw_maps((Maps){.result = result, .scenario = scenario, .grid = grid}, figure, panels,
                     count);
}

bool plot_mode_profiles(const Figure *figure, const Result *result, const Scenario *scenario,
                        const Grid *grid) {
    Panel panels[MOST_PANELS] = {0};
    size_t count = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        if (resonance_rank(result, row) < MOST_PANELS) {
            // A volume's modes need not share their strongest component.
            panels[count++] = (Panel){row, !grid_is_3d(grid)};
        }
    }
    return draw_maps((Maps){.result = result, .scenario = scenario, .grid = grid}, figure, panels,
                     count);
}

bool plot_guide_profiles(const Figure *figure, const Result *result, const Scenario *scenario,
                         const Grid *grid, size_t first_row, size_t count) {
    Panel panels[MOST_PANELS] = {0};
    count = count < MOST_PANELS ? count : MOST_PANELS;
    for (size_t k = 0; k < count; k++) {
        panels[k] = (Panel){first_row + k, !grid_is_3d(grid)};
    }
    return draw_maps((Maps){.result = result, .scenario = scenario, .grid = grid}, figure, panels,
                     count);
}

static Panel panel_of_still(const Still *still) {
    return (Panel){still->result->row_count / 2,
                   still->scenario->view.field < VIEW_INTENSITY && !result_density(still->result)};
}

static Maps maps_of_still(const Still *still) {
    return (Maps){.result = still->result,
                  .scenario = still->scenario,
                  .grid = still->grid,
                  .range = still->range};
}

bool plot_still(const Figure *figure, const Still *still) {
    const Panel panel = panel_of_still(still);
    return draw_maps(maps_of_still(still), figure, &panel, 1);
}

bool still_widen_range(Still *still) {
    const Image image = {.width = RANGE_SAMPLES, .height = RANGE_SAMPLES};
    const size_t count = (size_t)RANGE_SAMPLES * RANGE_SAMPLES;
    Maps maps = maps_of_still(still);
    FieldMap flat;
    float *values = pool_allocate(&maps.pool, count, sizeof *values);
    open_maps(&maps, &flat);
    const bool is_sampled = values && sample_pixels(&maps, panel_of_still(still), &image, values);
    if (is_sampled) {
        const Levels levels = levels_of(values, count, range_has_near_fields(still->scenario));
        still->range = fmax(still->range, fmin(levels.range, levels.peak));
    }
    pool_free(&maps.pool);
    return is_sampled;
}
