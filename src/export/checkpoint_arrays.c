#include "export/checkpoint_arrays.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "export/raw_frame.h"
#include "export/snapshots.h"
#include "grid/lines.h"
#include "sim/record.h"
#include "sim/state.h"

Status checkpoint_check(const Checkpoint *checkpoint, bool sound) {
    if (!checkpoint->restores || (sound && !checkpoint->file.error)) {
        return STATUS_OK;
    }
    return report_error(checkpoint->report, (Origin){.file = checkpoint->file.path.text},
                        "the checkpoint is damaged; put a good copy in its place, or start again "
                        "without --resume");
}

// An array's first slab creates it, or opens it. So an array with no elements is not stored.
static Status move_slab(Checkpoint *checkpoint, const char *name, const ArrayLayout *layout,
                        const ArraySlab *slab, void *values) {
    Hdf5File *file = &checkpoint->file;
    if (slab->offset == 0) {
        (checkpoint->restores ? hdf5_open_checksummed : hdf5_create_checksummed)(file, name,
                                                                                 layout);
    }
    if (checkpoint->restores) {
        hdf5_read_slab(file, layout->element, slab, values);
    } else {
        hdf5_write_slab(file, layout->element, slab, values);
    }
    return checkpoint_check(checkpoint, true);
}

static Status move_host_array(Checkpoint *checkpoint, const char *name, ArrayLayout layout,
                              void *values) {
    for (ArraySlab slab = {0}; array_next_slab(&layout, &slab);) {
        TRY(move_slab(checkpoint, name, &layout, &slab,
                      (char *)values + slab.offset * element_bytes(layout.element)));
        disk_pool_passed(state_disk_pool(checkpoint->run->simulation),
                         slab.count * element_bytes(layout.element));
    }
    return STATUS_OK;
}

static Path lines_name(Axis axis) {
    return path_format("grid/%c_m", "xyz"[axis]);
}

Status checkpoint_save_lines(Checkpoint *checkpoint) {
    const Grid *grid = simulation_grid(checkpoint->run->simulation);
    Pool pool = {0};
    Status status = STATUS_OK;
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && status == STATUS_OK; axis++) {
        const ArrayLayout layout = {ELEMENT_DOUBLE, 1, {grid_line_count(grid, axis)}};
        double *lines = grid_list_lines(grid, axis, &pool);
        status = lines ? move_host_array(checkpoint, lines_name(axis).text, layout, lines)
                       : report_out_of_memory(checkpoint->report);
    }
    pool_free(&pool);
    return status;
}

static bool has_lines(const Grid *grid, Axis axis, const double *lines, size_t count) {
    const double tolerance = GRID_TOLERANCE * axis_smallest_cell(grid, axis);
    bool same = lines && count == grid_line_count(grid, axis);
    for (size_t k = 0; same && k < count; k++) {
        same = fabs(lines[k] - grid_line_position(grid, axis, (double)k)) <= tolerance;
    }
    return same;
}

Status checkpoint_compare_lines(Checkpoint *checkpoint, bool *same) {
    const Grid *grid = simulation_grid(checkpoint->run->simulation);
    const bool are_stored = hdf5_has(&checkpoint->file, "grid");
    Pool pool = {0};
    *same = are_stored || !grid_is_graded(grid);
    for (Axis axis = AXIS_X; are_stored && axis < grid_axes(grid); axis++) {
        size_t count = 0;
        const double *lines = hdf5_read_array(&checkpoint->file, lines_name(axis).text,
                                              ELEMENT_DOUBLE, &pool, &count);
        *same &= has_lines(grid, axis, lines, count);
    }
    const Status status =
        pool.failed ? report_out_of_memory(checkpoint->report) : checkpoint_check(checkpoint, true);
    pool_free(&pool);
    return status;
}

static Status move_variable(void *context, const StateSlab *slab, Report *report) {
    Checkpoint *checkpoint = context;
    Simulation *simulation = checkpoint->run->simulation;
    TRY(checkpoint->restores ? STATUS_OK : state_read_slab(simulation, slab, report));
    TRY(move_slab(checkpoint, slab->name, &slab->layout, &slab->stored, slab->values));
    const int64_t *origin = simulation_model(simulation)->media.part.stored.from;
    const bool starts_box = slab->stored.offset == 0 && slab->layout.rank == AXES_3D;
    for (Axis axis = AXIS_X; axis < AXES_3D && starts_box && !checkpoint->restores; axis++) {
        hdf5_set_integer(&checkpoint->file, slab->name, path_format("first_%c", "xyz"[axis]).text,
                         slab->cells.box.from[axis] + origin[axis]);
    }
    return checkpoint->restores ? state_write_slab(simulation, slab, report) : STATUS_OK;
}

// A table of integers that says whose the values of another array are. The scene decides that, so
// on restoring it is only compared.
static Status move_index(Checkpoint *checkpoint, const char *name, const void *rows, size_t count,
                         size_t row_bytes) {
    const ArrayLayout layout = {ELEMENT_INT32, 2, {count, row_bytes / sizeof(int32_t)}};
    for (ArraySlab slab = {0}; array_next_slab(&layout, &slab);) {
        const int32_t *own = (const int32_t *)rows + slab.offset;
        memcpy(checkpoint->buffer, own, slab.count * sizeof *own);
        TRY(move_slab(checkpoint, name, &layout, &slab, checkpoint->buffer));
        TRY(checkpoint_check(checkpoint,
                             !memcmp(checkpoint->buffer, own, slab.count * sizeof *own)));
    }
    return STATUS_OK;
}

// Sites in a row along x that have the same number of poles.
typedef struct {
    int32_t i, j, k, length, poles;
} PoleSites;

// Gives the number of rows, each as long as it can be.
static size_t list_pole_sites(const Problem *problem, Slot slot, PoleSites *rows) {
    size_t count = 0;
    for (size_t k = 0; k < problem->run_count; k++) {
        const PoleRun *run = &problem->runs[k];
        const PoleSites row = {run->site.i, run->site.j, run->site.k, run->length,
                               (int32_t)problem->media[run->medium].pole_count};
        if (run->site.slot != slot) {
            continue;
        }
        PoleSites *last = count > 0 ? &rows[count - 1] : NULL;
        if (last && last->i + last->length == row.i && last->j == row.j && last->k == row.k &&
            last->poles == row.poles) {
            last->length += row.length;
        } else {
            rows[count++] = row;
        }
    }
    return count;
}

static Status move_pole_sites(Checkpoint *checkpoint, const Model *model) {
    PoleSites *rows = calloc(model->problem.run_count + 1, sizeof *rows);
    Status status = rows ? STATUS_OK : report_out_of_memory(checkpoint->report);
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid) && status == STATUS_OK; slot++) {
        const char *component = component_name(slot_component(slot, model->grid.polarization));
        status = move_index(checkpoint, path_format("poles/%s/sites", component).text, rows,
                            list_pole_sites(&model->media.coefficients, slot, rows), sizeof *rows);
    }
    free(rows);
    return status;
}

// A coupled site, and how many values of "coupled/state" it has.
typedef struct {
    int32_t component, i, j, k, values;
} StoredCoupledSite;

static Status move_coupled_sites(Checkpoint *checkpoint, const Model *model) {
    const Coupling *coupling = &model->problem.coupling;
    StoredCoupledSite *rows = calloc(coupling->site_count + 1, sizeof *rows);
    if (!rows) {
        return report_out_of_memory(checkpoint->report);
    }
    for (size_t k = 0; k < coupling->site_count; k++) {
        const Site site = part_global_site(&model->media.part, coupling->sites[k].site);
        rows[k] = (StoredCoupledSite){slot_component(site.slot, model->grid.polarization), site.i,
                                      site.j, site.k, (int32_t)coupled_state_count(coupling, k)};
    }
    const Status status =
        move_index(checkpoint, "coupled/sites", rows, coupling->site_count, sizeof *rows);
    free(rows);
    return status;
}

// A DFT region. A run may have thousands of one cell each, so they share one array of sums.
typedef struct {
    int32_t component, frequencies, first[AXES_3D], extents[AXES_3D];
} StoredRegion;

static Status move_dft_regions(Checkpoint *checkpoint, const Model *model) {
    const Problem *problem = &model->problem;
    StoredRegion *rows = calloc(problem->dft_region_count + 1, sizeof *rows);
    if (!rows) {
        return report_out_of_memory(checkpoint->report);
    }
    for (size_t k = 0; k < problem->dft_region_count; k++) {
        const DftRegion *region = &problem->dft_regions[k];
        const Box box = box_solid(&problem->lattice, region->box);
        rows[k].component = slot_component(region->slot, model->grid.polarization);
        rows[k].frequencies = (int32_t)region->frequency_count;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            rows[k].first[axis] = (int32_t)box.from[axis];
            rows[k].extents[axis] = (int32_t)dft_extent(problem, region, axis);
        }
    }
    const Status status =
        move_index(checkpoint, "dft/regions", rows, problem->dft_region_count, sizeof *rows);
    free(rows);
    return status == STATUS_OK && problem->dft_index_count > 0
               ? move_index(checkpoint, "dft/indices", problem->dft_indices,
                            problem->dft_index_count, sizeof *problem->dft_indices)
               : status;
}

static Status move_dft_sums(Checkpoint *checkpoint, const Model *model) {
    Simulation *simulation = checkpoint->run->simulation;
    const ArrayLayout layout = {ELEMENT_COMPLEX, 1, {model->problem.sum_count}};
    Phasor *sums = checkpoint->buffer;
    for (ArraySlab slab = {0}; array_next_slab(&layout, &slab);) {
        if (!checkpoint->restores) {
            TRY(state_read_sums(simulation, slab.offset, slab.count, sums, checkpoint->report));
        }
        TRY(move_slab(checkpoint, "dft/sums", &layout, &slab, sums));
        if (checkpoint->restores) {
            TRY(state_write_sums(simulation, slab.offset, slab.count, sums, checkpoint->report));
        }
    }
    return STATUS_OK;
}

static Status move_scalars(Checkpoint *checkpoint) {
    Simulation *simulation = checkpoint->run->simulation;
    const HostArrays scalars = state_scalars(simulation);
    for (const HostArray *scalar = scalars.items; scalar->name; scalar++) {
        const Element element = scalar->layout.element;
        if (checkpoint->restores) {
            hdf5_read_attribute(&checkpoint->file, "/", scalar->name, element, scalar->values);
        } else {
            hdf5_set_attribute(&checkpoint->file, "/", scalar->name, element, scalar->values);
        }
    }
    TRY(checkpoint_check(checkpoint, true));
    return checkpoint->restores ? state_adopt_scalars(simulation, checkpoint->report) : STATUS_OK;
}

Status checkpoint_move_state(Checkpoint *checkpoint) {
    Simulation *simulation = checkpoint->run->simulation;
    TRY(move_scalars(checkpoint));
    TRY(state_reserve_arrays(simulation, checkpoint->report));
    const HostArrays arrays = state_host_arrays(simulation);
    for (const HostArray *array = arrays.items; array->name; array++) {
        if (!checkpoint->restores || !array->is_optional ||
            hdf5_has(&checkpoint->file, array->name)) {
            TRY(move_host_array(checkpoint, array->name, array->layout, array->values));
        }
    }
    const Model *model = simulation_model(simulation);
    TRY(move_dft_regions(checkpoint, model));
    TRY(move_dft_sums(checkpoint, model));
    TRY(move_pole_sites(checkpoint, model));
    TRY(move_coupled_sites(checkpoint, model));
    return state_visit(simulation, move_variable, checkpoint, checkpoint->report);
}

// One part of every item of a series. In the scratch file, the items follow each other.
typedef struct {
    ScratchFile *scratch;
    size_t item_bytes, offset; // of the part within an item
    ArrayLayout layout;        // the first index counts the items
} ItemPart;

static Status move_scratch(Checkpoint *checkpoint, const ItemPart *part, const ArraySlab *slab) {
    const size_t size = element_bytes(part->layout.element);
    const size_t within = slab->offset % (array_count(&part->layout) / part->layout.extents[0]);
    const size_t bytes = slab->count / slab->extents[0] * size;
    for (size_t k = 0; k < slab->extents[0]; k++) {
        const size_t offset =
            (slab->first[0] + k) * part->item_bytes + part->offset + within * size;
        char *values = (char *)checkpoint->buffer + k * bytes;
        TRY(checkpoint->restores
                ? scratch_write(part->scratch, offset, values, bytes, checkpoint->report)
                : scratch_read(part->scratch, offset, values, bytes, checkpoint->report));
    }
    return STATUS_OK;
}

static Status move_items(Checkpoint *checkpoint, const char *name, ItemPart part) {
    for (ArraySlab slab = {0}; array_next_slab(&part.layout, &slab);) {
        TRY(checkpoint->restores ? STATUS_OK : move_scratch(checkpoint, &part, &slab));
        TRY(move_slab(checkpoint, name, &part.layout, &slab, checkpoint->buffer));
        TRY(checkpoint->restores ? move_scratch(checkpoint, &part, &slab) : STATUS_OK);
    }
    return STATUS_OK;
}

Status checkpoint_move_frames(Checkpoint *checkpoint) {
    const RunState *run = checkpoint->run;
    const View *view = &run->scenario->view;
    const size_t count = run->keeps_frames ? (size_t)run->frames->taken : 0;
    ItemPart part = {&run->frames->scratch,
                     raw_frame_bytes(view),
                     offsetof(RawFrame, time),
                     {ELEMENT_DOUBLE, 1, {count}}};
    TRY(move_items(checkpoint, "frames/time_s", part));
    part.offset = offsetof(RawFrame, range);
    TRY(move_items(checkpoint, "frames/range", part));
    part.offset = offsetof(RawFrame, values);
    const bool has_colors = view->projection == PROJECTION_PERSPECTIVE;
    part.layout = (ArrayLayout){has_colors ? ELEMENT_INT32 : ELEMENT_UINT16,
                                3,
                                {count, (size_t)view->size[AXIS_Y], (size_t)view->size[AXIS_X]}};
    return move_items(checkpoint, has_colors ? "frames/rgb" : "frames/bfloat16", part);
}

Status checkpoint_move_snapshots(Checkpoint *checkpoint) {
    const Grid *grid = simulation_grid(checkpoint->run->simulation);
    Series *snapshots = checkpoint->run->snapshots;
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        const Box box = grid_domain_box(grid, slot);
        const ItemPart part = {
            &snapshots->scratch,
            snapshot_offset(grid, 1, SLOT_HX),
            snapshot_offset(grid, 0, slot),
            {ELEMENT_FLOAT,
             1 + AXES_3D,
             {(size_t)snapshots->taken, (size_t)box_extent(&box, AXIS_Z),
              (size_t)box_extent(&box, AXIS_Y), (size_t)box_extent(&box, AXIS_X)}}};
        const char *component = component_name(slot_component(slot, grid->polarization));
        TRY(move_items(checkpoint, path_format("snapshots/%s", component).text, part));
    }
    return STATUS_OK;
}
