#include "analysis/coarsening.h"

#include "model/wave_axes.h"

static const double RATIOS[COARSER_RATIOS] = {2, 1.5};

// The share of the time step's error that the dispersion correction leaves.
static const double LEFT_BY_CORRECTION = 0.15;

// What the coarser grid must keep at each of those ratios.
static const Resolution LEAST[COARSER_RATIOS] = {
    {.wavelength_cells = 8, .radius_cells = 3, .metal_cells = 3, .thickness_cells = 1},
    {.wavelength_cells = 6, .metal_cells = 2.5}};

static void warn_too_coarse(const Model *model, Resolution own, Report *report) {
    const double ratio = RATIOS[COARSER_RATIOS - 1];
    const Resolution least = LEAST[COARSER_RATIOS - 1];
    const Origin origin = section_origin(&model->scenario->domain.section, "cell");
    if (own.thin_metal) {
        report_warning(report, origin,
                       "--extrapolate gives no estimate: the metal of shape '%s' is too thin for a "
                       "coarser grid; use 'grid = graded', smaller cells, or --converge",
                       own.thin_metal->section.name);
    } else if (own.curved_metal && own.metal_cells < ratio * least.metal_cells) {
        report_warning(report, origin,
                       "--extrapolate gives no estimate: shape '%s' has only %g cells in its "
                       "radius, and a coarser grid needs %g; use smaller cells, or --converge",
                       own.curved_metal->section.name, floor(10 * own.metal_cells) / 10,
                       ratio * least.metal_cells);
    } else {
        report_warning(report, origin,
                       "--extrapolate gives no estimate: the grid has only %g cells per "
                       "wavelength, and a coarser grid needs %g; use smaller cells, or --converge",
                       floor(10 * own.wavelength_cells) / 10, ratio * least.wavelength_cells);
    }
}

size_t coarser_ratios(const Model *model, double ratios[COARSER_RATIOS], Report *report) {
    const Resolution own = resolution_of(model);
    size_t count = 0;
    for (size_t k = 0; k < COARSER_RATIOS && !own.thin_metal; k++) {
        const double ratio = RATIOS[k] * (1 - GRID_TOLERANCE);
        if (own.wavelength_cells >= ratio * LEAST[k].wavelength_cells &&
            own.radius_cells >= ratio * LEAST[k].radius_cells &&
            own.metal_cells >= ratio * LEAST[k].metal_cells &&
            own.thickness_cells >= ratio * LEAST[k].thickness_cells) {
            ratios[count++] = RATIOS[k];
        }
    }
    if (count == 0) {
        warn_too_coarse(model, own, report);
    }
    return count;
}

// Sums of the squared ratio of cells, and of its square.
typedef struct {
    double count, first, second;
} Moments;

static void add_axis(const Grid *fine, const Grid *coarse, Axis axis, Moments *moments) {
    const int64_t cells = grid_domain_cells(fine, axis);
    for (int64_t k = 0; k < cells; k++) {
        const double middle = grid_line_position(fine, axis, (double)k + 0.5);
        const double square =
            pow(grid_cell_at(coarse, axis, middle) / grid_cell_at(fine, axis, middle), 2);
        moments->first += square / (double)cells;
        moments->second += square * square / (double)cells;
    }
    moments->count++;
}

Coarsening coarsening_between(const Model *fine, const Model *coarse) {
    bool invariant[AXES_3D] = {false};
    wave_axes_find_invariant(fine->scenario, invariant);
    Moments moments = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(&fine->grid); axis++) {
        if (!invariant[axis] && grid_domain_cells(&fine->grid, axis) > 1) {
            add_axis(&fine->grid, &coarse->grid, axis, &moments);
        }
    }
    const double square = moments.count > 0 ? moments.first / moments.count : 1;
    const double variance = fmax(moments.second / fmax(moments.count, 1) - square * square, 0);
    // The step's error counts for as much as it would be beside that of the largest cells.
    const double weight = (fine->correction.frequency > 0 ? LEFT_BY_CORRECTION : 1) *
                          pow(grid_smallest_cell(&fine->grid) / grid_largest_cell(&fine->grid), 2);
    const double in_time = weight * (pow(coarse->grid.dt / fine->grid.dt, 2) - square);
    return (Coarsening){resolution_of(fine), sqrt(square), hypot(sqrt(variance), in_time) / square};
}
