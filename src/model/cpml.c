// The convolutional PML stretches an axis by s = 1 + sigma / (alpha - iω). Dividing a difference d
// by s adds psi to it, where
//
//   psi <- decay psi + drive d,   decay = exp(-(sigma + alpha) dt),
//                                 drive = (decay - 1) sigma / (sigma + alpha).
//
// Each of the two staggered differences takes the profile at its own position.
#include "model/cpml.h"

#include <math.h>

#include "core/constants.h"
#include "model/layout.h"

// sigma grows with this power of the depth.
static const double ORDER = 3.5;
// The mean attenuation of a wave at normal incidence, in nepers a cell.
static const double NEPERS_PER_CELL = 0.8;
// alpha at the inner face, as a share of the lowest ω. It lets static fields into the layer, where
// they would otherwise grow, and absorbs evanescent ones.
static const double ALPHA_SHARE = 0.1;

// A slot whose update in this phase holds a difference along the axis.
static Slot differenced_slot(const Grid *grid, Axis axis, Phase phase) {
    if (lattice_is_volume(&grid->lattice)) {
        return volume_slot(phase, next_axis(axis));
    }
    return phase == PHASE_SECOND ? SLOT_Z : (Slot)other_axis(axis);
}

// How far an index lies in the PML of one side, as a share of its thickness; 0 outside it.
static double depth_in(const Grid *grid, Axis axis, Side side, Phase phase, int64_t index) {
    if (grid->boundary[axis][side] != BOUNDARY_PML) {
        return 0;
    }
    const Slot slot = differenced_slot(grid, axis, phase);
    const double face = side == SIDE_LOW ? grid->from[axis] : grid->to[axis];
    const double past = (double)index - round(2 * grid_index(grid, slot, axis, face)) / 2;
    const double cells = side == SIDE_LOW ? -past : past;
    return fmin(fmax(cells / (double)grid->layer[axis][side], 0), 1);
}

static void fill_profile(const Model *model, Axis axis, Phase phase, Stretch *stretch, Real *decay,
                         Real *drive) {
    const Grid *grid = &model->grid;
    const double speed = SPEED_OF_LIGHT / layout_background_index(model);
    const double top_sigma = (ORDER + 1) * NEPERS_PER_CELL * speed / grid->cell;
    for (int64_t index = 0; index < grid->lattice.count[axis]; index++) {
        const double low = depth_in(grid, axis, SIDE_LOW, phase, index);
        const double depth = low + depth_in(grid, axis, SIDE_HIGH, phase, index);
        if (depth == 0) {
            continue;
        }
        const double sigma = top_sigma * pow(depth, ORDER);
        const double alpha = ALPHA_SHARE * 2 * PI * model->band.low * (1 - depth);
        decay[index] = (Real)exp(-(sigma + alpha) * grid->dt);
        drive[index] = (Real)((decay[index] - 1.0) * sigma / (sigma + alpha));
        stretch->low = low > 0 ? index_max(stretch->low, index + 1) : stretch->low;
        stretch->high = low > 0 ? stretch->high : index_min(stretch->high, index);
    }
}

void cpml_build(Model *model) {
    for (Axis axis = AXIS_X; axis < lattice_axes(&model->grid.lattice); axis++) {
        const int64_t count = model->grid.lattice.count[axis];
        Stretch *stretch = &model->problem.stretch[axis];
        *stretch = (Stretch){.high = count};
        for (Phase phase = PHASE_FIRST; phase < PHASE_COUNT; phase++) {
            Real *decay = pool_allocate(&model->pool, (size_t)count, sizeof *decay);
            Real *drive = pool_allocate(&model->pool, (size_t)count, sizeof *drive);
            if (!decay || !drive) {
                return;
            }
            fill_profile(model, axis, phase, stretch, decay, drive);
            stretch->decay[phase] = decay;
            stretch->drive[phase] = drive;
        }
    }
}
