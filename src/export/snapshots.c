#include "export/snapshots.h"

#include <string.h>

#include "grid/site.h"
#include "sim/fields.h"

// In the scratch file, a snapshot is the slots' fields, one after another.
static size_t field_bytes(const Grid *grid, Slot slot) {
    const Box box = grid_domain_box(grid, slot);
    return (size_t)box_site_count(&box) * sizeof(float);
}

static size_t bytes_before(const Grid *grid, Slot slot) {
    size_t bytes = 0;
    for (Slot earlier = 0; earlier < slot; earlier++) {
        bytes += field_bytes(grid, earlier);
    }
    return bytes;
}

size_t snapshot_offset(const Grid *grid, size_t snapshot, Slot slot) {
    return snapshot * bytes_before(grid, grid_slots(grid)) + bytes_before(grid, slot);
}

Series snapshots_plan(const Scenario *scenario, const Simulation *simulation,
                      const Folder *folder) {
    return (Series){.count = scenario->output.snapshots,
                    .steps = simulation_status(simulation).planned_steps,
                    .scratch.folder = folder->path.text};
}

double snapshots_scratch_bytes(const Series *snapshots, const Grid *grid) {
    return (double)snapshots->count * (double)bytes_before(grid, grid_slots(grid));
}

// Through `values`, which holds a slab.
static Status capture_field(Series *snapshots, Simulation *simulation, Slot slot, float *values,
                            Report *report) {
    const Grid *grid = simulation_grid(simulation);
    const Box whole = grid_domain_box(grid, slot);
    const ArrayLayout layout = array_layout_of_box(ELEMENT_FLOAT, &whole);
    const size_t start = snapshot_offset(grid, (size_t)snapshots->taken, slot);
    for (ArraySlab slab = {0}; array_next_slab(&layout, &slab);) {
        TRY(simulation_read_box(simulation, slot, array_slab_box(&slab, &whole), values, report));
        TRY(scratch_write(&snapshots->scratch, start + slab.offset * sizeof *values, values,
                          slab.count * sizeof *values, report));
    }
    return STATUS_OK;
}

static Status capture_fields(Series *snapshots, Simulation *simulation, Report *report) {
    const Slot slots = grid_slots(simulation_grid(simulation));
    float *values = malloc(SLAB_BYTES);
    Status status = values ? STATUS_OK : report_out_of_memory(report);
    for (Slot slot = 0; slot < slots && status == STATUS_OK; slot++) {
        status = capture_field(snapshots, simulation, slot, values, report);
    }
    free(values);
    return status;
}

Status snapshots_capture(Series *snapshots, Simulation *simulation, Report *report) {
    for (; series_next_step(snapshots) <= simulation_status(simulation).step; snapshots->taken++) {
        TRY(capture_fields(snapshots, simulation, report));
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
    const double lag = slot_phase(group->slot) == PHASE_E ? 0 : 0.5;
    double *times = pool_allocate(&group->pool, count, sizeof *times);
    for (size_t k = 0; times && k < count; k++) {
        times[k] = ((double)series_step(group->snapshots, (int64_t)k) - lag) * group->grid->dt;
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
    const Axis axes = grid_axes(grid);
    ArrayLayout layout = {ELEMENT_FLOAT, (int)axes + 1, {(size_t)group->snapshots->taken}};
    hdf5_add_group(group->file, group->path.text);
    write_times(group);
    for (Axis axis = 0; axis < axes; axis++) {
        layout.extents[axes - axis] = write_positions(group, axis);
    }
    const Path array = path_format("%s/values", group->path.text);
    hdf5_add_array(group->file, array.text, layout, NULL);
    hdf5_set_text(group->file, array.text, "units", units);
    hdf5_set_text(group->file, array.text, "axes",
                  axes == AXES_3D ? "time_s, z_m, y_m, x_m" : "time_s, y_m, x_m");

    float *values = pool_allocate(&group->pool, SLAB_BYTES, 1);
    if (group->pool.failed) {
        return report_out_of_memory(report);
    }
    ArrayLayout one = layout;
    one.extents[0] = 1;
    for (size_t k = 0; k < layout.extents[0]; k++) {
        const size_t start = snapshot_offset(grid, k, group->slot);
        for (ArraySlab slab = {0}; array_next_slab(&one, &slab);) {
            TRY(scratch_read(&group->snapshots->scratch, start + slab.offset * sizeof *values,
                             values, slab.count * sizeof *values, report));
            slab.first[0] = k;
            hdf5_write_box(group->file, array.text, &slab, values);
        }
    }
    return STATUS_OK;
}

Status snapshots_write(const Series *snapshots, const Grid *grid, Hdf5File *file, Report *report) {
    hdf5_add_group(file, "/snapshots");
    for (Slot slot = 0; slot < grid_slots(grid); slot++) {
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

// A component that lies on the cells' sides along an axis has two values around each centre.
static bool lies_on_sides(Slot slot, Axis axis) {
    return (slot_axis(slot) == axis) != (slot_phase(slot) == PHASE_E);
}

// Averages a z layer of one component onto the cells' centres, and adds half of that to every third
// value of `sums`. The last side along a periodic axis is the first.
static void add_half_centred(const Grid *grid, Slot slot, const float *layer, float *sums) {
    const Box box = grid_domain_box(grid, slot);
    const int64_t width = box_extent(&box, AXIS_X), height = box_extent(&box, AXIS_Y);
    const int64_t right = lies_on_sides(slot, AXIS_X), up = lies_on_sides(slot, AXIS_Y);
    const int64_t columns = width - (grid_is_periodic(grid, AXIS_X) ? 0 : right);
    const int64_t rows = height - (grid_is_periodic(grid, AXIS_Y) ? 0 : up);
    for (int64_t j = 0; j < rows; j++) {
        const float *low = layer + j * width, *high = layer + (j + up) % height * width;
        for (int64_t i = 0; i < columns; i++, sums += AXES_3D) {
            const int64_t next = i + right < width ? i + right : 0;
            *sums += (low[i] + low[next] + high[i] + high[next]) / 8;
        }
    }
}

static Status add_centred(const Series *snapshots, const Grid *grid, SnapshotLayer wanted,
                          Axis axis, float *vectors, Report *report) {
    const Slot slot = component_slot((Component)(wanted.first + axis), grid->polarization);
    const Box box = grid_domain_box(grid, slot);
    const size_t bytes = (size_t)box_area(&box) * sizeof(float);
    float *layer = malloc(bytes);
    Status status = layer ? STATUS_OK : report_out_of_memory(report);
    for (int64_t side = 0; side < SIDE_COUNT && status == STATUS_OK; side++) {
        const int64_t k =
            (wanted.layer + side * lies_on_sides(slot, AXIS_Z)) % box_extent(&box, AXIS_Z);
        const size_t offset = snapshot_offset(grid, wanted.snapshot, slot) + (size_t)k * bytes;
        status = scratch_read(&snapshots->scratch, offset, layer, bytes, report);
        if (status == STATUS_OK) {
            add_half_centred(grid, slot, layer, vectors + axis);
        }
    }
    free(layer);
    return status;
}

Status snapshots_read_centred(const Series *snapshots, const Grid *grid, SnapshotLayer wanted,
                              float *vectors, Report *report) {
    const Box centres = grid_domain_box(grid, slot_of(PHASE_H, AXIS_Z));
    memset(vectors, 0, (size_t)box_area(&centres) * AXES_3D * sizeof *vectors);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        TRY(add_centred(snapshots, grid, wanted, axis, vectors, report));
    }
    return STATUS_OK;
}
