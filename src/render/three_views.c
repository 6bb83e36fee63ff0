#include "render/three_views.h"

#include "render/layout.h"

// In units: the room for the label below a slice, and between two columns.
static const double LABEL_WIDTH = 200, LABEL_HEIGHT = 40, COLUMN_GAP = 24;
enum { MOST_IN_LINE = AXES_3D, BISECTIONS = 40 };

// The column and the row of each slice, by its normal.
typedef struct {
    int place[AXES_3D][AXES_2D];
} Arrangement;

// In a row, in a column, and as in a technical drawing.
static const Arrangement ARRANGEMENTS[] = {
    {{{2, 0}, {1, 0}, {0, 0}}}, {{{0, 2}, {0, 1}, {0, 0}}}, {{{1, 1}, {0, 1}, {0, 0}}}};

// Pixels: where each column and each row starts, and then where the last ends.
typedef struct {
    double start[AXES_2D][MOST_IN_LINE + 1];
} Tracks;

static double extent_of(const Grid *grid, Axis normal, Axis in_slice) {
    const Axis along = slice_axis(normal, in_slice);
    return grid->to[along] - grid->from[along];
}

static Tracks tracks_of(const Arrangement *arrangement, const Grid *grid, double pixel,
                        double unit) {
    Tracks tracks = {0};
    for (int track = 0; track < MOST_IN_LINE; track++) {
        double size[AXES_2D] = {0};
        for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
            const double wanted[] = {
                fmax(extent_of(grid, normal, AXIS_X) / pixel, LABEL_WIDTH * unit) +
                    COLUMN_GAP * unit,
                extent_of(grid, normal, AXIS_Y) / pixel + LABEL_HEIGHT * unit};
            for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
                const bool is_here = arrangement->place[normal][axis] == track;
                size[axis] = fmax(size[axis], is_here ? wanted[axis] : 0);
            }
        }
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            tracks.start[axis][track + 1] = tracks.start[axis][track] + size[axis];
        }
    }
    return tracks;
}

// The smallest pixel, in metres, with which the arrangement fits.
static double fitting_pixel(const Arrangement *arrangement, const Grid *grid, Rect room,
                            double unit) {
    double fine = 0;
    double coarse = fmax(fmax(extent_of(grid, AXIS_Z, AXIS_X), extent_of(grid, AXIS_Z, AXIS_Y)),
                         extent_of(grid, AXIS_X, AXIS_Y));
    for (int k = 0; k < BISECTIONS; k++) {
        const double pixel = (fine + coarse) / 2;
        const Tracks tracks = tracks_of(arrangement, grid, pixel, unit);
        const bool fits = tracks.start[AXIS_X][MOST_IN_LINE] <= room.width &&
                          tracks.start[AXIS_Y][MOST_IN_LINE] <= room.height;
        *(fits ? &coarse : &fine) = pixel;
    }
    return coarse;
}

void slices_crossing(const View *view, const Grid *grid, double crossing[AXES_3D]) {
    View turned = *view;
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        turned.slice_normal = normal;
        turned.slice_position =
            normal == view->slice_normal ? view->slice_position : view->slice_places[normal];
        crossing[normal] = slice_of_view(&turned, grid).position;
    }
}

ThreeViews three_views_of(const double crossing[AXES_3D], const Grid *grid, int width, int height) {
    const Rect room = layout_field(width, height, true);
    const double unit = layout_unit(width, height);
    const Arrangement *best = ARRANGEMENTS;
    for (size_t k = 1; k < COUNT_OF(ARRANGEMENTS); k++) {
        if (fitting_pixel(&ARRANGEMENTS[k], grid, room, unit) <
            fitting_pixel(best, grid, room, unit)) {
            best = &ARRANGEMENTS[k];
        }
    }
    const double pixel = fitting_pixel(best, grid, room, unit);
    const Tracks tracks = tracks_of(best, grid, pixel, unit);
    const double *columns = tracks.start[AXIS_X], *rows = tracks.start[AXIS_Y];
    ThreeViews views = {.area = {room.x + (room.width - columns[MOST_IN_LINE]) / 2,
                                 room.y + (room.height - rows[MOST_IN_LINE]) / 2,
                                 columns[MOST_IN_LINE], rows[MOST_IN_LINE]}};
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        const int *place = best->place[normal];
        const double across = extent_of(grid, normal, AXIS_X) / pixel;
        const double margin = fmax(LABEL_WIDTH * unit - across, 0) / 2;
        const Spot corner = {views.area.x + columns[place[AXIS_X]] + margin,
                             views.area.y + rows[place[AXIS_Y] + 1] - LABEL_HEIGHT * unit};
        Camera *camera = &views.cameras[normal];
        *camera = (Camera){width, height, .pixel = pixel, .slice = {normal, crossing[normal]}};
        camera_pin(camera, slice_flatten(camera->slice, grid->from).at, corner);
        views.label_ends[normal] = (Spot){corner.x + across + margin, round(corner.y + 18 * unit)};
    }
    return views;
}
