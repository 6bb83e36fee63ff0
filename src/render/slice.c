#include "render/slice.h"

#include <math.h>
#include <stdio.h>

Slice slice_of_view(const View *view, const Grid *grid) {
    if (!grid_is_3d(grid)) {
        return (Slice){AXIS_Z, 0};
    }
    const Slice slice = {view->slice_normal, view->slice_position};
    const double middle = (grid->from[slice.normal] + grid->to[slice.normal]) / 2;
    return slice_meets(slice, grid, grid->from, grid->to) ? slice : (Slice){slice.normal, middle};
}

ShortText slice_text(Slice slice) {
    ShortText result;
    snprintf(result.text, sizeof result.text, "%c = %.30s", "xyz"[slice.normal],
             format_quantity(slice.position, "m", 5).text);
    return result;
}

Flat slice_flatten(Slice slice, const double point[AXES_3D]) {
    return (Flat){
        {point[slice_axis(slice.normal, AXIS_X)], point[slice_axis(slice.normal, AXIS_Y)]}};
}

void slice_lift(Slice slice, const double flat[AXES_2D], double point[AXES_3D]) {
    point[slice_axis(slice.normal, AXIS_X)] = flat[AXIS_X];
    point[slice_axis(slice.normal, AXIS_Y)] = flat[AXIS_Y];
    point[slice.normal] = slice.position;
}

Grid slice_grid(Slice slice, const Grid *grid) {
    Grid turned = {.cell = grid->cell};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Axis source = axis < AXES_2D ? slice_axis(slice.normal, axis) : slice.normal;
        turned.from[axis] = grid->from[source];
        turned.to[axis] = grid->to[source];
        turned.boundary[axis][SIDE_LOW] = grid->boundary[source][SIDE_LOW];
        turned.boundary[axis][SIDE_HIGH] = grid->boundary[source][SIDE_HIGH];
        turned.lattice.periodic[axis] = grid->lattice.periodic[source];
    }
    return turned;
}

bool slice_meets(Slice slice, const Grid *grid, const double a[AXES_3D], const double b[AXES_3D]) {
    const double reach = grid->cell * (0.5 + 1e-6);
    return slice.position >= fmin(a[slice.normal], b[slice.normal]) - reach &&
           slice.position <= fmax(a[slice.normal], b[slice.normal]) + reach;
}
