#include "sim/memory_budget.h"

#include <math.h>
#include <stdio.h>

#include "core/format.h"
#include "model/layout.h"

enum { BISECTIONS = 16, GPU_DFT_ROWS = 10, CPU_DFT_ROWS = 4 };
static const double DFT_ROW_SHARE = 0.25;

// Left for fonts, a batch's signals and the kernels' tables: a share, after some bytes.
static const double USABLE_SHARE = 0.95, RESERVED_BYTES = 32 << 20;
// A sweep holds a table once in its record, and as text in a buffer that grows by doubling.
static const double ENCODED_TABLE_COPIES = 10;

double memory_usable(double free_bytes) {
    return fmax(USABLE_SHARE * (free_bytes - RESERVED_BYTES), 1);
}

static double encoding_bytes(Reserve reserve, double tables, double maps) {
    return reserve.encodes_results ? ENCODED_TABLE_COPIES * tables + maps : 0;
}

MemoryNeeds memory_needs(Footprint footprint, Kernels kernels, MemoryBudget budget) {
    const Reserve reserve = budget.reserve;
    const double beside =
        reserve.host + reserve.pictures + encoding_bytes(reserve, footprint.tables, footprint.maps);
    if (budget.device == 0) {
        return (MemoryNeeds){.host = beside + footprint_on_cpu(footprint, kernels)};
    }
    return (MemoryNeeds){beside + footprint.coefficients + footprint_of_results(footprint),
                         reserve.device + footprint_on_gpu(footprint, kernels)};
}

bool memory_fits(const Model *model, Grid grid, Kernels kernels, MemoryBudget budget) {
    const Footprint footprint = footprint_of(model, &grid);
    const MemoryNeeds needs = memory_needs(footprint, kernels, budget);
    return footprint.indexable && needs.host <= budget.host && needs.device <= budget.device;
}

// The smallest cell that fits, rounded up to three digits, or 0 if none does.
static double finest_cell(const Model *model, MemoryBudget budget) {
    const double *size = model->scenario->domain.size;
    double fine = grid_smallest_cell(&model->grid),
           coarse = fmax(fmax(size[AXIS_X], size[AXIS_Y]), size[AXIS_Z]);
    if (!memory_fits(model, layout_with_cell(model, coarse), KERNELS_PLAIN, budget)) {
        return 0;
    }
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = sqrt(fine) * sqrt(coarse);
        *(memory_fits(model, layout_with_cell(model, middle), KERNELS_PLAIN, budget) ? &coarse
                                                                                     : &fine) =
            middle;
    }
    const double digit = pow(10, floor(log10(coarse)) - 2);
    return ceil(coarse / digit) * digit;
}

static double cells_along(const Grid *grid, Axis axis) {
    const double inner = round(grid_line(grid, axis, grid->to[axis]));
    const double whole = inner + (double)grid_layer_cells(grid, axis);
    return grid->mirror[axis] == SYMMETRY_NONE ? whole : ceil(whole / 2);
}

// Those that are stepped: "640 x 480"
static ListText cells_text(const Grid *grid) {
    ListText cells;
    snprintf(cells.text, sizeof cells.text,
             grid_is_3d(grid) ? "%.12g x %.12g x %.12g" : "%.12g x %.12g",
             cells_along(grid, AXIS_X), cells_along(grid, AXIS_Y), cells_along(grid, AXIS_Z));
    return cells;
}

Explanation memory_grid_text(const Grid *grid) {
    Explanation text;
    snprintf(text.text, sizeof text.text, "%.48s %.140s", cells_text(grid).text,
             advice_cell_sizes(grid).text);
    return text;
}

// On GPUs, the hosts are taken to have room.
static bool fits_in_parts(const SplitEstimate *estimate, int count, MemoryBudget budget) {
    Pool pool = {0};
    const Split split = split_choose(&estimate->time, count, budget.device > 0, &pool);
    bool fits = split.count > 0;
    for (int rank = 0; rank < split.count && fits; rank++) {
        const MemoryNeeds needs =
            memory_needs(footprint_of_part(estimate, &split, rank), KERNELS_TUNED, budget);
        fits = budget.device > 0 ? needs.device <= budget.device : needs.host <= budget.host;
    }
    pool_free(&pool);
    return fits;
}

Explanation memory_split_advice(const Model *model, MemoryBudget budget) {
    const bool on_gpu = budget.device > 0;
    const Footprint whole = footprint_of(model, &model->grid);
    const double least = on_gpu ? footprint_on_gpu(whole, KERNELS_TUNED) / budget.device
                                : (whole.coefficients + whole.state) / budget.host;
    Explanation advice = {""};
    if (!whole.indexable || !(least < MOST_PARTS)) {
        return advice;
    }
    Pool pool = {0};
    const SplitEstimate estimate = footprint_prepare_split(model, &pool);
    int count = (int)fmax(ceil(least), 2);
    while (count <= MOST_PARTS && !fits_in_parts(&estimate, count, budget)) {
        count += 1 + count / 8;
    }
    pool_free(&pool);
    if (count <= MOST_PARTS) {
        snprintf(advice.text, sizeof advice.text, "%d such %s would hold it, with %s'mpirun -n %d'",
                 count, on_gpu ? "GPUs" : "machines", on_gpu ? "'--device gpu:0,1,...' or " : "",
                 count);
    }
    return advice;
}

Explanation memory_remedy(const Model *model, Footprint footprint, MemoryBudget budget) {
    const bool on_gpu = budget.device > 0;
    const MemoryNeeds needs = memory_needs(footprint, KERNELS_PLAIN, budget);
    const double needed = on_gpu ? needs.device : needs.host;
    const double results = footprint_of_results(footprint) +
                           encoding_bytes(budget.reserve, footprint.tables, footprint.maps);
    const double monitors = footprint.sums + (on_gpu ? 0 : results);
    const bool graded = model->scenario->domain.graded;
    char advice[160];
    snprintf(advice, sizeof advice, "%s",
             graded ? "ask for larger cells there, or use a smaller 'size'"
                    : "use a larger 'cell' or a smaller 'size'");
    if (model->bloch.count > 1) {
        snprintf(
            advice, sizeof advice,
            "it steps %zu Bloch runs together, so lower the monitors' 'count', or use larger cells",
            model->bloch.count);
    } else if (monitors > needed / 2) {
        snprintf(advice, sizeof advice,
                 "the monitors take %s of it, so give them fewer frequencies, a smaller 'size' or "
                 "a shorter 'time'",
                 format_bytes(monitors).text);
    } else if (!on_gpu && budget.reserve.pictures > needed / 2) {
        snprintf(advice, sizeof advice,
                 "drawing the frames takes %s of it, so give [view] a smaller 'size'",
                 format_bytes(budget.reserve.pictures).text);
    }
    const Explanation split = memory_split_advice(model, budget);
    Explanation remedy;
    snprintf(remedy.text, sizeof remedy.text, "%s%.320s%s%s%s%.120s",
             graded ? "most cells are for " : "", graded ? advice_costliest(model) : "",
             graded ? "; " : "", advice, split.text[0] ? "; " : "", split.text);
    return remedy;
}

Status memory_refuse(const Model *model, MemoryBudget budget, Report *report) {
    const Grid *grid = &model->grid;
    const Footprint footprint = footprint_of(model, grid);
    const MemoryNeeds needs = memory_needs(footprint, KERNELS_PLAIN, budget);
    const bool on_gpu = needs.device > budget.device;
    const Domain *domain = &model->scenario->domain;
    const Origin origin = section_origin(&domain->section, "size");
    if (!on_gpu && needs.host <= budget.host) {
        return report_error(report, origin,
                            "the grid has %s cells, and an axis must have fewer than %.0f; use a "
                            "larger 'cell' or a smaller 'size'",
                            cells_text(grid).text, grid_most_cells(grid));
    }
    char largest[256] = "";
    const double cell = grid_is_cubic(grid) && !domain->graded ? finest_cell(model, budget) : 0;
    if (cell > 0) {
        const Grid fitting = layout_with_cell(model, cell);
        snprintf(largest, sizeof largest, "the largest grid that fits is %s cells of %s; ",
                 cells_text(&fitting).text, format_quantity(cell, "m", 3).text);
    }
    budget.device = on_gpu ? budget.device : 0;
    return report_error(report, origin, "%s need %s of %smemory, but %s is free; %s%s",
                        memory_grid_text(grid).text,
                        format_bytes(on_gpu ? needs.device : needs.host).text, on_gpu ? "GPU " : "",
                        format_bytes(on_gpu ? budget.device : budget.host).text, largest,
                        memory_remedy(model, footprint, budget).text);
}

// Half of what is left may go to the records of a run whose length is not known.
void memory_share_out_rest(const Model *model, Footprint footprint, MemoryBudget budget,
                           DeviceChoice *device) {
    const double per_step = footprint.record_per_step + footprint.table_per_step +
                            encoding_bytes(budget.reserve, footprint.table_per_step, 0);
    const bool grows = per_step > 0 && planned_steps(&model->scenario->run, model->grid.dt) == 0;
    device->spare_bytes = fmax(budget.host - device->needs.host, 0) / (grows ? 2 : 1);
    device->most_steps =
        grows ? least_steps(model, model->grid.dt) + device->spare_bytes / per_step : INFINITY;
}

// Large sums are visited once for several samples, if those fit in a part of the memory that is
// left.
void memory_hold_dft_samples(Footprint footprint, MemoryBudget budget, DeviceChoice *device) {
    const bool on_gpu = budget.device > 0;
    double *needed = on_gpu ? &device->needs.device : &device->needs.host;
    const double room = DFT_ROW_SHARE * fmax((on_gpu ? budget.device : budget.host) - *needed, 0);
    const double rows =
        fmin(on_gpu ? GPU_DFT_ROWS : CPU_DFT_ROWS, 1 + room / (footprint.dft_row + 1));
    device->options.dft_rows = (int)rows;
    *needed += (device->options.dft_rows - 1) * footprint.dft_row;
}
