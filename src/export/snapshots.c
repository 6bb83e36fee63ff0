#include "export/snapshots.h"

#include "sim/fields.h"

// A spooled snapshot is the three slots' fields, one after another.
static size_t field_bytes(const Grid *grid, Slot slot) {
    const Box box = grid_domain_box(grid, slot);
    return (size_t)box_area(&box) * sizeof(float);
}

static size_t bytes_before(const Grid *grid, Slot slot) {
    size_t bytes = 0;
    for (Slot earlier = 0; earlier < slot; earlier++) {
        bytes += field_bytes(grid, earlier);
    }
    return bytes;
}

Series snapshots_plan(const Scenario *scenario, const Simulation *simulation,
                      const Folder *folder) {
    return (Series){.count = scenario->output.snapshots,
                    .steps = simulation_status(simulation).planned_steps,
                    .spool.folder = folder->path.text};
}

double snapshots_spool_bytes(const Series *snapshots, const Grid *grid) {
    return (double)snapshots->count * (double)bytes_before(grid, PLANE_SLOTS);
}

static Status capture_field(Spool *spool, Simulation *simulation, Slot slot, Report *report) {
    const Grid *grid = simulation_grid(simulation);
    float *values = malloc(field_bytes(grid, slot));
    if (!values) {
        return report_out_of_memory(report);
    }
    Status status =
        simulation_read_field(simulation, slot_component(slot, grid->polarization), values, report);
    if (status == STATUS_OK) {
        status = spool_append(spool, values, field_bytes(grid, slot), report);
    }
    free(values);
    return status;
}

Status snapshots_capture(Series *snapshots, Simulation *simulation, Report *report) {
    for (; series_next_step(snapshots) <= simulation_status(simulation).step; snapshots->taken++) {
        for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
            TRY(capture_field(&snapshots->spool, simulation, slot, report));
        }
    }
    return STATUS_OK;
}

// One component's group in the file.
typedef struct {
    const Series *snapshots;
    const Grid *grid;
    Slot slot;
    Hdf5File *file;
    Path path;
    Pool pool;
} Group;

static void write_times(Group *group) {
    const size_t count = (size_t)group->snapshots->taken;
    const double lag = group->slot == SLOT_Z ? 0 : 0.5;
    double *times = pool_allocate(&group->pool, count, sizeof *times);
    Series replay = *group->snapshots;
    for (replay.taken = 0; times && (size_t)replay.taken < count; replay.taken++) {
        times[replay.taken] = ((double)series_next_step(&replay) - lag) * group->grid->dt;
    }
    hdf5_add_numbers(group->file, path_format("%s/time_s", group->path.text).text, times, count,
                     "s");
}

// Returns their number.
static size_t write_positions(Group *group, Axis axis) {
    const Box box = grid_domain_box(group->grid, group->slot);
    const size_t count = (size_t)box_extent(&box, axis);
    double *positions = pool_allocate(&group->pool, count, sizeof *positions);
    for (size_t k = 0; positions && k < count; k++) {
        positions[k] =
            grid_position(group->grid, group->slot, axis, (double)box.from[axis] + (double)k);
    }
    hdf5_add_numbers(group->file, path_format("%s/%c_m", group->path.text, "xyz"[axis]).text,
                     positions, count, "m");
    return count;
}

static Status write_group(Group *group, const char *units, Report *report) {
    const Grid *grid = group->grid;
    Layout layout = {ELEMENT_FLOAT, PLANE_AXES + 1, {(size_t)group->snapshots->taken}};
    hdf5_add_group(group->file, group->path.text);
    write_times(group);
    for (Axis axis = 0; axis < PLANE_AXES; axis++) {
        layout.extents[PLANE_AXES - axis] = write_positions(group, axis);
    }
    const Path array = path_format("%s/values", group->path.text);
    hdf5_add_array(group->file, array.text, layout, NULL);
    hdf5_set_text(group->file, array.text, "units", units);
    hdf5_set_text(group->file, array.text, "axes", "time_s, y_m, x_m");

    const size_t bytes = field_bytes(grid, group->slot);
    void *values = pool_allocate(&group->pool, bytes, 1);
    if (group->pool.failed) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < layout.extents[0]; k++) {
        const size_t offset = k * bytes_before(grid, PLANE_SLOTS) + bytes_before(grid, group->slot);
        TRY(spool_read(&group->snapshots->spool, offset, values, bytes, report));
        hdf5_write_rows(group->file, array.text, (Rows){k, 1}, values);
    }
    return STATUS_OK;
}

Status snapshots_write(const Series *snapshots, const Grid *grid, Hdf5File *file, Report *report) {
    hdf5_add_group(file, "/snapshots");
    for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
        const Component component = slot_component(slot, grid->polarization);
        Group group = {.snapshots = snapshots,
                       .grid = grid,
                       .slot = slot,
                       .file = file,
                       .path = path_format("/snapshots/%s", component_name(component))};
        const Status status =
            write_group(&group, component_is_electric(component) ? "V/m" : "A/m", report);
        pool_free(&group.pool);
        TRY(status);
    }
    return STATUS_OK;
}
