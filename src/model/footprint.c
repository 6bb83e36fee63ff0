#include "model/footprint.h"

#include <math.h>

#include "media/media.h"
#include "model/layout.h"
#include "monitors/dft.h"
#include "monitors/frequencies.h"

// The analysis keeps 120 bytes for each cell of a face, which has three sites.
static const double FACE_SITE_BYTES = 40;
// The sketches by which a run sees its sums change, for each frequency.
static const double SKETCH_BYTES = 520;
// The most columns of a spectral table: those of a probe in a volume.
static const double SPECTRAL_COLUMNS = 15, FARFIELD_COLUMNS = 8;

double planned_steps(const RunLength *run, double dt) {
    return run->steps > 0 ? (double)run->steps : ceil(run->time / dt * (1 - 1e-12));
}

double least_steps(const Model *model) {
    const double planned = planned_steps(&model->scenario->run, model->grid.dt);
    return planned > 0 ? planned : ceil(model->excitations.end / model->grid.dt);
}

// Its taps go into a list that may be half empty.
static void add_probe(Footprint *footprint, const Lattice *lattice) {
    const double slots = lattice_slots(lattice), probe_sites = slots * (1 << lattice_axes(lattice));
    footprint->record_per_step += 2 * probe_sites * sizeof(Real);
    footprint->table_per_step += (1 + slots) * sizeof(double);
}

// A plot sorts a copy of its table, and makes a map of |E| in TE. A cut through a volume is small.
static void add_sums(Footprint *footprint, const Model *model, const Monitor *monitor) {
    const double frequencies = (double)frequency_count(model, monitor);
    const double sites =
        frequencies > 0 ? sampling_sites(&model->grid, monitor) + 2 * MOST_PML_SAMPLES : 0;
    const double sums = frequencies * sites * sizeof(Phasor);
    const double cells = monitor->kind == MONITOR_FARFIELD
                             ? FARFIELD_COLUMNS * (double)monitor->angles
                             : SPECTRAL_COLUMNS;
    const double table = frequencies * cells * sizeof(double);
    footprint->sums += sums + sites * sizeof(Real);
    footprint->records += sums + frequencies * SKETCH_BYTES + sites * sizeof(Real);
    footprint->tables += table;
    if (monitor->kind == MONITOR_FIELD) {
        footprint->maps += sums;
        footprint->workspace += model->grid.polarization == POLARIZATION_TE ? sums / 3 : 0;
    } else {
        footprint->workspace += table + sites * FACE_SITE_BYTES;
    }
}

// A snapshot reads one component at a time, and a picture with `coarsen` may keep all its cells.
static double reading_bytes(const Model *model) {
    const Scenario *scenario = model->scenario;
    const bool reads = scenario->output.snapshots > 0 || scenario->view.coarsen > 0;
    const double sites = (double)lattice_length(&model->grid.lattice);
    return reads ? sites * sizeof(float) + fmin(sites, SLAB_CELLS) * sizeof(Real) : 0;
}

static void add_results(Footprint *footprint, const Model *model) {
    for (size_t k = 0; k < model->scenario->monitor_count; k++) {
        const Monitor *monitor = &model->scenario->monitors[k];
        if (monitor_has_probe(monitor)) {
            add_probe(footprint, &model->grid.lattice);
        }
        add_sums(footprint, model, monitor);
    }
    footprint->records += least_steps(model) * footprint->record_per_step;
    footprint->tables += least_steps(model) * footprint->table_per_step;
    footprint->workspace += reading_bytes(model);
}

Footprint footprint_with_cell(const Model *model, double cell) {
    Model resized = *model;
    resized.grid = layout_with_cell(model, cell);
    const Grid *grid = &resized.grid;
    const double sites = (double)lattice_length(&grid->lattice);
    const bool volume = grid_is_3d(grid);
    const double psi_arrays = PHASE_COUNT * (volume ? 2 : 1);
    const double most_cells = layout_most_cells(&model->scenario->domain);
    double arrays = grid_slots(grid), uncounted = 1;
    bool indexable = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double share = (double)grid->layer[axis][side] / (double)grid->cells[axis];
            arrays += grid->boundary[axis][side] == BOUNDARY_PML ? psi_arrays * share : 0;
        }
        indexable &= (double)grid->cells[axis] < most_cells;
        uncounted *= fmax((grid->to[axis] - grid->from[axis]) / cell / most_cells, 1);
    }
    const MediaBytes media = media_bytes(model->scenario, grid, model->excitations.main_frequency);
    const bool averages = model->scenario->view.field == VIEW_INTENSITY;
    const double fields = uncounted * arrays * sites * sizeof(Real);
    const double state = fields + uncounted * media.pole_state;
    Footprint footprint = {.coefficients = uncounted * media.coefficients,
                           .state = state,
                           .average = averages ? sites * sizeof(Real) : 0,
                           .scratch = volume ? 0 : uncounted * sites * sizeof(Real),
                           .cpu_copy = volume ? 0 : state,
                           .gpu_copy = volume ? fields : state,
                           .indexable = indexable};
    add_results(&footprint, &resized);
    return footprint;
}

double footprint_of_results(Footprint footprint) {
    return footprint.records + footprint.tables + footprint.maps + footprint.workspace;
}

static double stepping_bytes(Footprint footprint, Kernels kernels, double copy) {
    const double beside = kernels == KERNELS_PLAIN ? footprint.scratch : copy;
    return footprint.coefficients + footprint.state + beside + footprint.sums + footprint.average;
}

double footprint_on_gpu(Footprint footprint, Kernels kernels) {
    return stepping_bytes(footprint, kernels, footprint.gpu_copy);
}

double footprint_on_cpu(Footprint footprint, Kernels kernels) {
    return stepping_bytes(footprint, kernels, footprint.cpu_copy) + footprint_of_results(footprint);
}
