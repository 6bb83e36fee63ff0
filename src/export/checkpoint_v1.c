// Release 1 stored each array as the bytes that lay in memory, with a CRC-32. That layout is frozen
// here. A Real has the width of the build, which the caller has compared with the file's.
#include "export/checkpoint_v1.h"

#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "export/raw_frame.h"
#include "export/snapshots.h"
#include "media/media_response.h"
#include "sim/record.h"
#include "sim/state.h"

// state/progress had these members, of 8 bytes each.
static const char *const SCALARS[] = {"step",
                                      "origin_step",
                                      "intensity_samples",
                                      "kept_window_first",
                                      "kept_window_last",
                                      "energy",
                                      "peak_energy",
                                      "driven_peak_energy",
                                      "energy_sum",
                                      "mean_energy",
                                      "earlier_mean_energy",
                                      "energy_change",
                                      "earlier_energy_change",
                                      "progress",
                                      "window_first",
                                      "window_last",
                                      "stepping_seconds"};
// The present name, and the old one.
static const char *const HOST_ARRAYS[][2] = {
    {"sources", "state/drives"}, {"probes", "state/traces"}, {"dft/kept_sums", "state/kept_sums"}};
static const char *const FLUXES[SLOTS_3D] = {
    [SLOT_HX] = "x",      [SLOT_HY] = "y",      [SLOT_EZ] = "z",
    [SLOT_EX] = "dual_x", [SLOT_EY] = "dual_y", [SLOT_HZ] = "dual_z"};
enum { SCALAR_BYTES = 8, PITCH_2D = 32, PITCH_3D = 8 };

typedef struct {
    Checkpoint *from;
    const Model *model;
    Bytes file;          // mapped, so that no array takes memory
    const char *array;   // the last that was found
    Path name;           // and its name
    size_t *first_state; // of each run of poles, and of the end
} Migration;

// Points `array` at the bytes, which must be as many as expected and have their checksum.
static Status find_array(Migration *migration, const char *name, size_t expected) {
    if (migration->array && strcmp(name, migration->name.text) == 0) {
        return STATUS_OK;
    }
    Hdf5File *file = &migration->from->file;
    size_t bytes = 0;
    const size_t offset = hdf5_array_offset(file, name, &bytes), size = migration->file.size;
    TRY(checkpoint_check(migration->from,
                         bytes == expected && offset <= size && bytes <= size - offset));
    migration->array = migration->file.bytes + offset;
    migration->name = path_format("%s", name);
    const uLong checksum = crc32_z(0, (const Bytef *)migration->array, bytes);
    return checkpoint_check(migration->from, checksum == (uLong)hdf5_integer(file, name, "crc32"));
}

static Status restore_host(Migration *migration, Simulation *simulation) {
    TRY(find_array(migration, "state/progress", COUNT_OF(SCALARS) * SCALAR_BYTES));
    const HostArrays scalars = state_scalars(simulation);
    for (const HostArray *scalar = scalars.items; scalar->name; scalar++) {
        for (size_t k = 0; k < COUNT_OF(SCALARS); k++) {
            if (strcmp(scalar->name, SCALARS[k]) == 0) {
                memcpy(scalar->values, migration->array + k * SCALAR_BYTES, SCALAR_BYTES);
            }
        }
    }
    TRY(state_adopt_scalars(simulation, migration->from->report));
    const HostArrays arrays = state_host_arrays(simulation);
    for (const HostArray *array = arrays.items; array->name; array++) {
        const size_t bytes = array_count(&array->layout) * element_bytes(array->layout.element);
        for (size_t k = 0; k < COUNT_OF(HOST_ARRAYS) && bytes > 0; k++) {
            if (strcmp(array->name, HOST_ARRAYS[k][0]) == 0) {
                TRY(find_array(migration, HOST_ARRAYS[k][1], bytes));
                memcpy(array->values, migration->array, bytes);
            }
        }
    }
    return STATUS_OK;
}

// The regions followed each other, each as [frequency][z][y][x].
static Status restore_sums(Migration *migration, Simulation *simulation) {
    const ArrayLayout layout = {ELEMENT_COMPLEX, 1, {migration->model->problem.sum_count}};
    Phasor *sums = migration->from->buffer;
    TRY(find_array(migration, "state/sums", layout.extents[0] * sizeof *sums));
    for (ArraySlab slab = {0}; array_next_slab(&layout, &slab);) {
        memcpy(sums, migration->array + slab.offset * sizeof *sums, slab.count * sizeof *sums);
        TRY(state_write_sums(simulation, slab.offset, slab.count, sums, migration->from->report));
    }
    return STATUS_OK;
}

// Rows were padded. A psi array had only the indices in the layers along its own axis, and no
// padding if that was x. In 3-D it held the component along the next axis, and then the other one.
static Status read_dense(Migration *migration, const StateSlab *slab) {
    const Grid *grid = &migration->model->grid;
    const StateBox *cells = &slab->cells;
    int64_t extents[AXES_3D] = {
        round_up(grid_indices(grid, AXIS_X), grid_is_3d(grid) ? PITCH_3D : PITCH_2D),
        grid_indices(grid, AXIS_Y), grid_indices(grid, AXIS_Z)};
    Box box = cells->box;
    int64_t components = 1, component = 0;
    Path name = cells->kind == VARIABLE_FIELD ? path_format("state/flux_%s", FLUXES[cells->slot])
                                              : path_format("state/average");
    if (cells->kind == VARIABLE_PSI) {
        const Axis axis = cells->axis;
        const CpmlAxis *cpml = &migration->model->problem.cpml[axis];
        const int64_t interior = cpml->high - cpml->low;
        extents[axis] = grid_indices(grid, axis) - interior;
        box.from[axis] -= box.from[axis] >= cpml->high ? interior : 0;
        components = grid_is_3d(grid) ? 2 : 1;
        component = grid_is_3d(grid) && slot_axis(cells->slot) != next_axis(axis);
        name = path_format("state/psi_%c_%s", "xyz"[axis],
                           slot_phase(cells->slot) == PHASE_H ? "first" : "second");
    }
    const int64_t count = components * extents[AXIS_X] * extents[AXIS_Y] * extents[AXIS_Z];
    TRY(find_array(migration, name.text, (size_t)count * sizeof(Real)));
    const int64_t width = box_extent(&cells->box, AXIS_X), height = box_extent(&cells->box, AXIS_Y);
    for (int64_t row = 0; row < height * box_extent(&cells->box, AXIS_Z); row++) {
        const int64_t z = component * extents[AXIS_Z] + box.from[AXIS_Z] + row / height;
        const int64_t y = z * extents[AXIS_Y] + box.from[AXIS_Y] + row % height;
        const size_t first = (size_t)(y * extents[AXIS_X] + box.from[AXIS_X]);
        memcpy(slab->values + row * width, migration->array + first * sizeof(Real),
               (size_t)width * sizeof(Real));
    }
    return STATUS_OK;
}

// A run was a longest row of sites of one medium, sorted by slot, z, y and x. It held p of its
// first pole for all its sites, then q, and so on.
static Status read_poles(Migration *migration, const StateSlab *slab) {
    const Problem *problem = &migration->model->problem;
    TRY(find_array(migration, "state/poles",
                   migration->first_state[problem->run_count] * sizeof(Real)));
    Real *values = slab->values;
    for (const PoleRun *run = slab->runs; run != slab->runs_end; run++) {
        const PoleSpan span = state_pole_span(problem, &slab->cells, run);
        if (span.count > 0) {
            const size_t first = migration->first_state[run - problem->runs] +
                                 slab->cells.index * (size_t)run->length + span.skipped;
            values =
                mempcpy(values, migration->array + first * sizeof(Real), span.count * sizeof(Real));
        }
    }
    return STATUS_OK;
}

// The arrays held fluxes, which are f / m, and poles in the same unit.
static void scale_to_fields(const Model *model, const StateSlab *slab) {
    const StateBox *cells = &slab->cells;
    for (size_t cell = 0; cells->kind == VARIABLE_FIELD && cell < slab->stored.count; cell++) {
        slab->values[cell] *= (Real)media_inverse_material(
            &model->media, site_in_box(&cells->box, cells->slot, (int64_t)cell));
    }
    Real *value = slab->values;
    for (const PoleRun *run = slab->runs; run != slab->runs_end; run++) {
        const PoleSpan span = state_pole_span(&model->problem, cells, run);
        for (size_t k = 0; k < span.count; k++) {
            *value++ *= (Real)media_inverse_material(
                &model->media, site_moved(run->site, AXIS_X, (int64_t)(span.skipped + k)));
        }
    }
}

static Status restore_slab(void *context, const StateSlab *slab, Report *report) {
    Migration *migration = context;
    TRY(slab->cells.kind == VARIABLE_POLE ? read_poles(migration, slab)
                                          : read_dense(migration, slab));
    scale_to_fields(migration->model, slab);
    return state_write_slab(migration->from->run->simulation, slab, report);
}

static Status restore_state(Migration *migration) {
    Simulation *simulation = migration->from->run->simulation;
    const Problem *problem = &migration->model->problem;
    size_t *first = migration->first_state = calloc(problem->run_count + 1, sizeof *first);
    if (!first) {
        return report_out_of_memory(migration->from->report);
    }
    for (size_t k = 0; k < problem->run_count; k++) {
        const PoleRun *run = &problem->runs[k];
        first[k + 1] = first[k] + 2 * (size_t)run->length * problem->media[run->medium].pole_count;
    }
    TRY(restore_host(migration, simulation));
    TRY(restore_sums(migration, simulation));
    return state_visit(simulation, restore_slab, migration, migration->from->report);
}

// The items had the layout that they still have in their scratch files.
_Static_assert(offsetof(RawFrame, range) == 8 && sizeof(RawFrame) == 16, "convert the frames");

static Status restore_items(Migration *migration, const char *name, Series *series,
                            size_t item_bytes) {
    const size_t bytes = (size_t)series->taken * item_bytes;
    if (bytes == 0) {
        return STATUS_OK;
    }
    TRY(find_array(migration, name, bytes));
    return scratch_write(&series->scratch, 0, migration->array, bytes, migration->from->report);
}

static Status restore_series(Migration *migration) {
    const RunState *run = migration->from->run;
    const size_t frame_bytes = run->keeps_frames ? raw_frame_bytes(&run->scenario->view) : 0;
    TRY(restore_items(migration, "frames", run->frames, frame_bytes));
    return restore_items(migration, "snapshots", run->snapshots,
                         snapshot_offset(&migration->model->grid, 1, SLOT_HX));
}

static Status migrate(Checkpoint *from, Status (*restore)(Migration *)) {
    const int file = open(from->file.path.text, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    char *bytes = fstat(file, &facts) == 0
                      ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED) {
        return report_failure(from->report,
                              "cannot map %s into memory; lift any limit on the address space",
                              from->file.path.text);
    }
    Migration migration = {from, simulation_model(from->run->simulation),
                           .file = {bytes, (size_t)facts.st_size}};
    const Status status = restore(&migration);
    free(migration.first_state);
    munmap(bytes, migration.file.size);
    return status;
}

Status checkpoint_v1_restore_state(Checkpoint *from) {
    return migrate(from, restore_state);
}

Status checkpoint_v1_restore_series(Checkpoint *from) {
    return migrate(from, restore_series);
}
