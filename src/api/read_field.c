// A field as an array.
#include <strings.h>

#include "api/array.h"
#include "api/handle.h"
#include "sim/fields.h"

static Status find_component(const Grid *grid, const char *name, Component *component,
                             Report *report) {
    static const char *const choices[] = {[POLARIZATION_TM] = "ez, hx or hy",
                                          [POLARIZATION_TE] = "hz, ex or ey",
                                          [POLARIZATION_BOTH] = "ex, ey, ez, hx, hy or hz"};
    for (*component = COMPONENT_EX; *component < COMPONENT_COUNT; ++*component) {
        if (strcasecmp(name, component_name(*component)) == 0 &&
            component_exists(*component, grid->polarization)) {
            return STATUS_OK;
        }
    }
    return report_error(report, (Origin){0}, "the scenario has no component '%s'; read %s", name,
                        choices[grid->polarization]);
}

static FdtdArray *array_of_domain(const Grid *grid, Slot slot, Pool *scratch) {
    const Box box = grid_domain_box(grid, slot);
    const size_t rank = grid_axes(grid);
    Numbers coordinates[AXES_3D];
    for (Axis axis = AXIS_X; axis < rank; axis++) {
        const size_t length = (size_t)box_extent(&box, axis);
        double *places = pool_allocate(scratch, length, sizeof *places);
        for (size_t k = 0; places && k < length; k++) {
            places[k] = grid_position(grid, slot, axis, (double)box.from[axis] + (double)k);
        }
        coordinates[rank - 1 - axis] = (Numbers){places, length};
    }
    return scratch->failed ? NULL : array_create(coordinates, rank, false);
}

static Status fill(FdtdArray *array, Fdtd *fdtd, Component component, Pool *scratch) {
    float *values = array ? pool_allocate(scratch, array->count, sizeof *values) : NULL;
    if (!values) {
        return report_out_of_memory(fdtd->report);
    }
    TRY(simulation_read_field(fdtd->simulation, component, values, fdtd->report));
    array_name_axes(array, array->rank);
    array->unit = component_is_electric(component) ? "V/m" : "A/m";
    for (size_t k = 0; k < array->count; k++) {
        array->values[k] = values[k];
    }
    return STATUS_OK;
}

static Status read_field(Fdtd *fdtd, const char *name, FdtdArray **array) {
    TRY(handle_require_run(fdtd));
    const Grid *grid = simulation_grid(fdtd->simulation);
    Component component;
    TRY(find_component(grid, name, &component, fdtd->report));
    Pool scratch = {0};
    *array = array_of_domain(grid, component_slot(component, grid->polarization), &scratch);
    const Status status = fill(*array, fdtd, component, &scratch);
    pool_free(&scratch);
    if (status != STATUS_OK) {
        fdtd_array_free(*array);
        *array = NULL;
    }
    return status;
}

int fdtd_read_field(Fdtd *fdtd, const char *component, FdtdArray **array) {
    *array = NULL;
    locale_t callers = locale_enter();
    return locale_leave(callers, read_field(fdtd, component, array));
}
