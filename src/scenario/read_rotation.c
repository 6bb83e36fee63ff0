// `axis` and `rotate` of a shape.
#include "core/constants.h"
#include "scenario/reader.h"

// A sine or cosine under this is 0, so that quarter turns are exact.
static const double ROUNDING = 1e-12;

static Rotation product(const Rotation *second, const Rotation *first) {
    Rotation both = {0};
    for (Axis row = AXIS_X; row < AXES_3D; row++) {
        for (Axis column = AXIS_X; column < AXES_3D; column++) {
            double sum = 0;
            for (Axis k = AXIS_X; k < AXES_3D; k++) {
                sum += second->of[row][k] * first->of[k][column];
            }
            both.of[row][column] = fabs(sum) < ROUNDING ? 0 : sum;
        }
    }
    return both;
}

static Rotation about(Axis axis, double angle) {
    const Axis b = next_axis(axis), c = next_axis(b);
    Rotation turn = {0};
    turn.of[axis][axis] = 1;
    turn.of[b][b] = turn.of[c][c] = cos(angle);
    turn.of[c][b] = sin(angle);
    turn.of[b][c] = -sin(angle);
    return turn;
}

// The outline's x and y become the other two axes, in the order x, y, z. Along y that makes the
// matrix a reflection.
static Rotation extruded_along(Axis along) {
    Rotation turn = {0};
    turn.of[along == AXIS_X ? AXIS_Y : AXIS_X][AXIS_X] = 1;
    turn.of[along == AXIS_Z ? AXIS_Y : AXIS_Z][AXIS_Y] = 1;
    turn.of[along][AXIS_Z] = 1;
    return turn;
}

Rotation read_rotation(const Form *form, double angle) {
    const Rotation in_plane = about(AXIS_Z, angle);
    const Rotation upright =
        extruded_along(form_has(form, "axis") ? (Axis)form_word(form, "axis") : AXIS_Z);
    Rotation all = product(&upright, &in_plane);
    double angles[AXES_3D];
    form_numbers(form, "rotate", angles, AXES_3D);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Rotation turn = about(axis, angles[axis]);
        all = product(&turn, &all);
    }
    return all;
}

// A box that still has an edge along z needs only other sizes and an angle.
static bool stand_box_upright(const Rotation *turn, Shape *shape) {
    const Axis up = normal_axis(turn->of[AXIS_Z]);
    if (up == AXES_3D) {
        return false;
    }
    const Axis first = next_axis(up), second = next_axis(first);
    const double size[] = {shape->size[first], shape->size[second], shape->size[up]};
    const bool swaps = turn->of[AXIS_X][first] == 0;
    shape->size[AXIS_X] = size[swaps];
    shape->size[AXIS_Y] = size[!swaps];
    shape->size[AXIS_Z] = size[AXIS_Z];
    shape->angle = swaps ? 0 : atan(turn->of[AXIS_Y][first] / turn->of[AXIS_X][first]);
    return true;
}

void read_turn(const Reader *reader, Form *form, Shape *shape) {
    const bool is_voxels = shape->kind == SHAPE_VOXELS;
    reader_only_3d(reader, form, "axis");
    if (form_has(form, "axis") && shape->kind == SHAPE_RECTANGLE && !form_has(form, "height") &&
        reader->axes == AXES_3D && form->sound) {
        form_refuse(form, "axis",
                    "the box has its three lengths already; give two, and the one "
                    "along 'axis' as 'height', or use 'rotate'");
    }
    if (!(form_has(form, "rotate") || form_has(form, "axis") || is_voxels) ||
        shape->kind == SHAPE_SPHERE) {
        return;
    }
    const Rotation turn = read_rotation(form, shape->angle);
    const bool is_about_z =
        turn.of[AXIS_Z][AXIS_Z] > 0 && turn.of[AXIS_Z][AXIS_X] == 0 && turn.of[AXIS_Z][AXIS_Y] == 0;
    const bool is_proper = turn.of[AXIS_X][AXIS_X] * turn.of[AXIS_Y][AXIS_Y] >
                           turn.of[AXIS_X][AXIS_Y] * turn.of[AXIS_Y][AXIS_X];
    const double angle = atan2(turn.of[AXIS_Y][AXIS_X], turn.of[AXIS_X][AXIS_X]);
    if (is_about_z && is_proper && (!is_voxels || angle == 0)) {
        shape->angle = angle;
    } else if (shape->kind != SHAPE_RECTANGLE || shape->taper != 0 ||
               !stand_box_upright(&turn, shape)) {
        shape->angle = 0;
        shape->is_turned = true;
        shape->turn = turn;
    }
}
