// The grid's lines as an array.
#include <strings.h>

#include "api/array.h"
#include "api/handle.h"
#include "grid/lines.h"

static FdtdArray *array_of_lines(const Grid *grid, Axis axis) {
    Pool scratch = {0};
    const Numbers lines = {grid_list_lines(grid, axis, &scratch), grid_line_count(grid, axis)};
    FdtdArray *array = lines.values ? array_create(&lines, 1, false) : NULL;
    for (size_t k = 0; array && k < lines.count; k++) {
        array->values[k] = lines.values[k];
    }
    if (array) {
        array->unit = "m";
        array->dimensions[0] = AXIS_DIMENSIONS[axis];
    }
    pool_free(&scratch);
    return array;
}

static Status read_grid(Fdtd *fdtd, const char *name, FdtdArray **array) {
    TRY(handle_require_run(fdtd));
    const Grid *grid = simulation_grid(fdtd->simulation);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (strcasecmp(name, (const char[]){"xyz"[axis], '\0'}) == 0) {
            *array = array_of_lines(grid, axis);
            return *array ? STATUS_OK : report_out_of_memory(fdtd->report);
        }
    }
    return report_error(fdtd->report, (Origin){0}, "the grid has no axis '%s'; read %s", name,
                        grid_is_3d(grid) ? "x, y or z" : "x or y");
}

int fdtd_read_grid(Fdtd *fdtd, const char *axis, FdtdArray **array) {
    *array = NULL;
    locale_t callers = locale_enter();
    return locale_leave(callers, read_grid(fdtd, axis, array));
}
