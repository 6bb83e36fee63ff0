#include "model/footprint.h"

#include <math.h>

#include "core/array_layout.h"
#include "grid/mirror.h"
#include "media/storage.h"
#include "model/bloch_copies.h"
#include "monitors/band_probes.h"
#include "monitors/frequencies.h"
#include "sources/beam.h"

// The analysis keeps 120 bytes for each cell of a face, which has three sites.
static const double FACE_SITE_BYTES = 40;
// The summaries by which a run sees its DFT sums change, for each frequency.
static const double SKETCH_BYTES = 520;
// Of the coefficients, what the GPU's march saves by its map of patches.
static const double COMPRESSED_SHARE = 0.9;
// The most columns of a spectral table: those of a probe in 3-D.
static const double SPECTRAL_COLUMNS = 15, FARFIELD_COLUMNS = 13;
// What stays resident of the maps on the disk, besides some planes.
static const double RESIDENT_MAP_BYTES = 32 << 20;

// Of the coupled sites' memory, what the leader of several parts needs for its list of them all.
static const double LISTED_SHARE = 0.4;
// What it keeps for each row of the lattice, in each part along x.
static const double LISTED_ROW_BYTES = 100;

// How often a 3-D mode is usually solved, and its solver's memory over that of its fields.
static const double SOLVED_FREQUENCIES = 4, MODE_SOLVER_COPIES = 60;

enum { USUAL_GHOST_MARGIN = 3 };

// The traces go into a list that may be half empty.
static void add_probe(Footprint *footprint, const Grid *grid) {
    const double slots = grid_slots(grid), probe_sites = slots * (1 << grid_axes(grid));
    footprint->record_per_step += 2 * probe_sites * sizeof(Real);
    footprint->table_per_step += (1 + slots) * sizeof(double);
}

// At most this share of a monitor's sites is accumulated; the others are mirror images.
static double stepped_share(const Grid *grid, const Monitor *monitor) {
    const bool open = section_has(&monitor->section, "from");
    double low[AXES_3D], high[AXES_3D], share = 1;
    monitor_box(grid, monitor, low, high);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double from = grid_line(grid, axis, open ? monitor->from[axis] : low[axis]);
        const double to = grid_line(grid, axis, open ? monitor->to[axis] : high[axis]);
        const bool centred = fabs(from + to - (double)grid_domain_cells(grid, axis)) < 1;
        if (grid->mirror[axis] != SYMMETRY_NONE && centred && monitor->spacing == 0 &&
            monitor->kind != MONITOR_PROBE) {
            share *= 0.5 + 1 / (fabs(to - from) + 2);
        }
    }
    return share;
}

// The copies for ParaView are made from one z layer of three components at a time.
static double layer_bytes(const Grid *grid, size_t value_bytes) {
    const double cells = (double)grid_indices(grid, AXIS_X) * (double)grid_indices(grid, AXIS_Y);
    return grid_is_3d(grid) ? cells * AXES_3D * (double)(value_bytes + sizeof(float)) : 0;
}

// A plot sorts a copy of its table.
static void add_sums(Footprint *footprint, const Grid *grid, const Monitor *monitor,
                     double frequencies, bool maps_on_disk) {
    const double sites =
        frequencies > 0 ? monitor_site_estimate(grid, monitor) + 2 * MOST_PML_SAMPLES : 0;
    const double sums = frequencies * sites * sizeof(Phasor);
    const double cells = monitor->kind == MONITOR_FARFIELD
                             ? FARFIELD_COLUMNS * (double)far_direction_count(monitor)
                             : SPECTRAL_COLUMNS;
    const double table = frequencies * cells * sizeof(double);
    const double share = stepped_share(grid, monitor);
    const double unfolded = grid_mirror_copies(grid) > 1 ? sums : 0;
    footprint->sums += share * (sums + sites * sizeof(Real));
    footprint->dft_row += share * sites * sizeof(Real);
    const double copies = share * (sums + sites * sizeof(Real)) + unfolded;
    const bool on_disk = maps_on_disk && monitor->kind == MONITOR_FIELD;
    footprint->records += (on_disk ? 0 : copies) + frequencies * SKETCH_BYTES;
    footprint->tables += table;
    if (on_disk) {
        const double resident = RESIDENT_MAP_BYTES + layer_bytes(grid, sizeof(Phasor));
        footprint->maps = fmin(footprint->maps + copies + sums, resident);
        footprint->disk += copies + 2 * sums;
    } else if (monitor->kind == MONITOR_FIELD || monitor_has_profiles(monitor)) {
        footprint->maps += sums;
    } else {
        footprint->workspace += table + sites * FACE_SITE_BYTES;
    }
}

// A cell of the plane has as many fields as monitor_site_estimate gives it sites.
static void add_modes(Footprint *footprint, const Grid *grid, const Monitor *monitor,
                      double frequencies) {
    const double fields = monitor_site_estimate(grid, monitor) * sizeof(double complex);
    const double modes = monitor->kind == MONITOR_MODES ? (double)monitor->mode_count : 1;
    footprint->maps += monitor->kind == MONITOR_MODES ? frequencies * modes * fields : 0;
    if (grid_is_3d(grid)) {
        footprint->records += SOLVED_FREQUENCIES * modes * fields;
        footprint->workspace = fmax(footprint->workspace, MODE_SOLVER_COPIES * fields);
    }
}

// A snapshot is read in slabs, and a picture with `coarsen` may keep all its cells.
static double reading_bytes(const Scenario *scenario, const Grid *grid) {
    const Part whole = part_of_whole(grid);
    const double sites = (double)lattice_length(&whole.lattice);
    const double slab =
        fmin(sites * sizeof(float), SLAB_BYTES) * (1 + (double)sizeof(Real) / sizeof(float));
    const double snapshot = slab + layer_bytes(grid, sizeof(float));
    const double shown =
        grid_is_3d(grid) ? sites / (double)grid_indices(grid, scenario->view.slice_normal) : sites;
    const double picture = shown * sizeof(float) + fmin(sites, SLAB_CELLS) * sizeof(Real);
    return fmax(scenario->output.snapshots > 0 ? snapshot : 0,
                scenario->view.coarsen > 0 ? picture : 0);
}

static void add_results(Footprint *footprint, const Model *model, const Grid *grid) {
    for (size_t k = 0; k < model->scenario->monitor_count; k++) {
        const Monitor *monitor = &model->scenario->monitors[k];
        if (monitor_has_probe(monitor)) {
            add_probe(footprint, grid);
        }
        if (monitor->kind == MONITOR_BANDS) {
            footprint->record_per_step +=
                (double)(2 * model->bloch.count * band_probe_sites(model->scenario) * sizeof(Real));
        }
        if (monitor->kind == MONITOR_PORT || monitor->kind == MONITOR_MODES) {
            add_modes(footprint, grid, monitor,
                      (double)frequency_count(&model->excitations, monitor));
        }
        add_sums(footprint, grid, monitor,
                 (double)summed_frequency_count(&model->excitations, monitor), model->maps_on_disk);
    }
    footprint->records += least_steps(model, grid->dt) * footprint->record_per_step;
    footprint->tables += least_steps(model, grid->dt) * footprint->table_per_step;
}

// A beam's terms are gathered as injections, which are sorted through a copy.
static void add_beams(Footprint *footprint, const Model *model, const Grid *grid) {
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        const Source *source = &model->scenario->sources[k];
        if (source->kind == SOURCE_BEAM) {
            const double terms = beam_term_estimate(grid, source, &model->excitations.items[k]);
            footprint->coefficients += terms * (sizeof(CurrentTerm) + sizeof(Current));
            footprint->building += terms * 2 * sizeof(Injection);
        }
    }
}

Footprint footprint_of(const Model *model, const Grid *grid) {
    const Part part = part_of_stepped(grid);
    const BlochCopies bloch = bloch_copies_of(grid, &model->bloch, USUAL_GHOST_MARGIN);
    const Lattice lattice = bloch_lattice(&bloch, part.lattice);
    const double sites = (double)lattice_length(&lattice);
    const double copies = sites / (double)lattice_length(&part.lattice);
    const bool is_3d = grid_is_3d(grid);
    const double psi_arrays = PHASE_COUNT * (is_3d ? 2 : 1);
    const double most_cells = grid_most_cells(grid);
    // An axis that is too long was cut short, and `uncounted` makes up for that.
    double arrays = grid_slots(grid), uncounted = 1;
    bool indexable = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double share = (double)grid->layer[axis][side] / (double)grid->cells[axis];
            arrays += grid->boundary[axis][side] == BOUNDARY_PML ? psi_arrays * share : 0;
        }
        indexable &=
            (double)index_max(grid->cells[axis], copies > 1 ? lattice.count[axis] : 0) < most_cells;
        uncounted *= fmax(grid_line(grid, axis, grid->to[axis]) / most_cells, 1);
    }
    MediaBytes media = media_bytes(model->scenario, grid, model->excitations.main_frequency);
    if (bloch.wave_count > 0) {
        media.coefficients *= 1 + copies;
        media.coupling *= 1 + copies;
        media.pole_state *= copies;
    }
    const bool averages = model->scenario->view.field == VIEW_INTENSITY;
    const double fields = uncounted * arrays * sites * sizeof(Real);
    const double state = fields + uncounted * media.pole_state;
    Footprint footprint = {
        .coefficients = uncounted * media.coefficients + media.coupling,
        .coupling = media.coupling,
        .building = media.building,
        .state = state,
        .average = averages ? sites * sizeof(Real) : 0,
        .scratch = is_3d ? 0 : uncounted * sites * sizeof(Real),
        .cpu_copy = is_3d ? 0 : state,
        .gpu_copy = state - (is_3d ? COMPRESSED_SHARE * uncounted * media.coefficients : 0),
        .indexable = indexable};
    add_beams(&footprint, model, grid);
    add_results(&footprint, model, grid);
    footprint.workspace +=
        reading_bytes(model->scenario, grid) + (bloch.wave_count > 0 ? sites * sizeof(Real *) : 0);
    return footprint;
}

// Of a monitor's stepped sites, the share in some cells. They are taken to fill its box evenly.
static double share_within(const Grid *grid, const Monitor *monitor, const Box *cells) {
    const Box stepped = part_of_stepped(grid).stored;
    const bool open = section_has(&monitor->section, "from");
    double low[AXES_3D], high[AXES_3D], share = 1;
    monitor_box(grid, monitor, low, high);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double origin = (double)(grid->layer[axis][SIDE_LOW] - stepped.from[axis]);
        const double a = origin + grid_line(grid, axis, open ? monitor->from[axis] : low[axis]);
        const double b = origin + grid_line(grid, axis, open ? monitor->to[axis] : high[axis]);
        const double from = fmax(fmin(a, b), 0), to = fmax(fmax(a, b), 0) + 1;
        const double within =
            fmin(to, (double)cells->to[axis]) - fmax(from, (double)cells->from[axis]);
        share *= fmax(within, 0) / (to - from);
    }
    return share;
}

static void add_sums_within(Footprint *footprint, const Model *model, const Box *cells) {
    for (size_t k = 0; k < model->scenario->monitor_count; k++) {
        const Monitor *monitor = &model->scenario->monitors[k];
        Footprint all = {0};
        add_sums(&all, &model->grid, monitor,
                 (double)summed_frequency_count(&model->excitations, monitor), model->maps_on_disk);
        const double share = share_within(&model->grid, monitor, cells);
        footprint->sums += share * all.sums;
        footprint->dft_row += share * all.dft_row;
    }
}

SplitEstimate footprint_prepare_split(const Model *model, Pool *pool) {
    return (SplitEstimate){model, footprint_of(model, &model->grid),
                           workload_of(model, COST_TIME, pool),
                           workload_of(model, COST_MEMORY, pool)};
}

Footprint footprint_of_part(const SplitEstimate *estimate, const Split *split, int rank) {
    const Model *model = estimate->model;
    const Footprint *whole = &estimate->whole;
    const Workload *workload = &estimate->memory;
    const Box all = lattice_box(&split->lattice), stored = split_stored(split, rank);
    const double cost = workload_cost(workload, &all);
    const double share = workload_cost(workload, &stored) / cost;
    Split windows = *split;
    windows.halo +=
        (int)media_margin(model->scenario, &model->grid, model->excitations.main_frequency);
    const Box window = split_stored(&windows, rank);
    const double painted = fmin(workload_cost(workload, &window) / cost, 1);

    Footprint part = rank == LEADER ? *whole : (Footprint){.indexable = whole->indexable};
    part.coefficients = share * whole->coefficients;
    part.state = share * whole->state;
    part.average = share * whole->average;
    part.scratch = share * whole->scratch;
    part.cpu_copy = share * whole->cpu_copy;
    part.gpu_copy = share * whole->gpu_copy;
    part.building = painted * (whole->coefficients + whole->building);
    part.sums = part.dft_row = 0;
    add_sums_within(&part, model, &split->owned[rank]);
    if (rank == LEADER) {
        part.records += LISTED_SHARE * whole->coupling + LISTED_ROW_BYTES *
                                                             (double)lattice_rows(&split->lattice) *
                                                             split->shape[AXIS_X];
    }
    return part;
}

// Building ends before the fields or the results take their memory.
double footprint_of_results(Footprint footprint) {
    return footprint.records + footprint.tables + footprint.maps +
           fmax(footprint.workspace, footprint.building - footprint.state);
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
