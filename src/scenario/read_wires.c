// [shape] sections of the type `wire`.
#include "scenario/reader.h"

void read_wire(Reader *reader, Form *form, Shape *shape) {
    const Value *listed = form_value(form, "points");
    double *points =
        pool_copy(&reader->scenario->pool, listed->numbers, listed->count, sizeof(double));
    shape->radius = form_number(form, "radius");
    if (reader->axes == AXES_2D) {
        form_refuse(form, "type",
                    "a wire needs a 3-D domain; in 2-D, use a 'circle' for one along z, or a "
                    "'rectangle' with a length of 0 for a strip");
    } else if (form->sound && listed->count % AXES_3D != 0) {
        form_refuse(form, "points", "there are %zu numbers; give an x, a y and a z for each point",
                    listed->count);
    }
    size_t count = 0;
    for (size_t k = 0; form->sound && points && k < listed->count; k += AXES_3D) {
        const double *point = listed->numbers + k,
                     *last = points + count - (count > 0 ? AXES_3D : 0);
        if (count == 0 || point[AXIS_X] != last[AXIS_X] || point[AXIS_Y] != last[AXIS_Y] ||
            point[AXIS_Z] != last[AXIS_Z]) {
            memcpy(points + count, point, AXES_3D * sizeof *points);
            count += AXES_3D;
        }
    }
    if (form->sound && count == AXES_3D) {
        form_refuse(form, "points", "they are all the same, so the wire has no length");
    }
    shape->points = (Numbers){points, count};
}
