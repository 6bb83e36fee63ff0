// The convolutional PML (Roden and Gedney 2000). Dividing a difference d by the stretch
// s = kappa + sigma / (alpha - iω), with a backward difference for -iω, gives scale d + psi, where
//
//   psi <- decay psi + drive d,   scale = 1 / kappa,   decay = 1 / (1 + (sigma scale + alpha) dt),
//   drive = (decay - 1) scale sigma / (sigma + kappa alpha).
//
// Each of the two staggered differences takes the profile at its own position.
#include "media/cpml.h"

#include <string.h>

#include "core/constants.h"
#include "media/absorber.h"
#include "media/surroundings.h"
#include "model/layout.h"

// The profile is fitted at frequencies from these shares of the band's low end, through the band,
// to these multiples of its high end.
static const double BELOW_BAND[] = {0.125, 0.25, 0.5}, ABOVE_BAND[] = {1.25, 2, 4};
// The least level at the band's ends, which stands for switching on and for rounding errors. It
// falls away from the band.
static const double LEAST_LEVEL = 1e-3;
// A head-on echo above this gives a warning.
static const double LOUD_ECHO = 0.01;

// The largest of the sources' spectra, each as a share of its peak.
static double source_level(const Model *model, double frequency) {
    const Band band = model->excitations.band;
    const double nearness = fmin(fmin(frequency / band.low, band.high / frequency), 1);
    double level =
        model->excitations.continuous && nearness > 1 - 1e-9 ? 1 : LEAST_LEVEL * pow(nearness, 2);
    level = fmax(level, excitations_pulse_level(&model->excitations, frequency));
    // Rounded, so that a source's delay and phase leave the profile as it is.
    return fmin(exp2(round(4 * log2(level)) / 4), 1);
}

static CpmlWaves waves_at(const Model *model, double frequency) {
    const Grid *grid = &model->grid;
    const double in_band =
        fmin(fmax(frequency, model->excitations.band.low), model->excitations.band.high);
    const IndexRange index =
        surroundings_indices(model->scenario, model->surroundings, in_band, grid->cell);
    const double omega = 2 * PI * frequency, number = omega / SPEED_OF_LIGHT * grid->cell;
    return (CpmlWaves){omega * grid->dt, number * index.least, number * index.most,
                       source_level(model, frequency)};
}

static bool has_one_open_axis(const Grid *grid) {
    int open = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        open += grid->layer[axis][SIDE_LOW] + grid->layer[axis][SIDE_HIGH] > 0;
    }
    return open == 1;
}

static CpmlDemand demand_of(const Model *model) {
    const Band band = model->excitations.band;
    CpmlDemand demand = {model->scenario->domain.pml_cells, has_one_open_axis(&model->grid),
                         .lowest = waves_at(model, band.low)};
    for (size_t k = 0; k < COUNT_OF(BELOW_BAND); k++) {
        demand.waves[demand.count++] = waves_at(model, BELOW_BAND[k] * band.low);
        demand.waves[demand.count++] = waves_at(model, ABOVE_BAND[k] * band.high);
    }
    const double ratio = band.high / band.low, room = CPML_MOST_FREQUENCIES - (double)demand.count;
    const int count = ratio > 1 ? (int)fmin(3 + log2(ratio), room) : 1;
    for (int k = 0; k < count; k++) {
        demand.waves[demand.count++] =
            waves_at(model, band.low * pow(ratio, k / fmax(count - 1, 1)));
    }
    return demand;
}

// Release 1's grading, whose psi its checkpoints hold: sigma averages 0.8 neper a cell in the
// background, and alpha falls from a tenth of the lowest ω.
static CpmlStretch first_release_stretch(const Model *model, double depth) {
    const Grid *grid = &model->grid;
    const double speed = SPEED_OF_LIGHT / layout_background_index(model) * grid->dt / grid->cell;
    const double sigma = 3.6 * speed * pow(depth, 3.5);
    const double alpha = 0.2 * PI * model->excitations.band.low * grid->dt * (1 - depth);
    const double factor = expm1(sigma + alpha) / (sigma + alpha);
    return (CpmlStretch){1, factor * sigma, factor * alpha};
}

// A slot whose update in this phase holds a difference along the axis.
static Slot differenced_slot(const Grid *grid, Axis axis, Phase phase) {
    if (grid_is_3d(grid)) {
        return slot_of(phase, next_axis(axis));
    }
    return phase == PHASE_E ? SLOT_EZ : (Slot)other_axis(axis);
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

typedef struct {
    Real *decay, *drive, *scale;
} Coefficients;

// The drive follows the rounded decay, and keeps a few roundings of room, since a negative alpha
// would make static fields grow.
static void set_stretch(CpmlStretch stretch, Coefficients arrays, int64_t index) {
    const Real scale = (Real)(1 / stretch.kappa);
    const Real decay = (Real)(1 / (1 + stretch.sigma * scale + stretch.alpha));
    const double share = stretch.sigma / (stretch.sigma + stretch.kappa * stretch.alpha);
    arrays.scale[index] = scale;
    arrays.decay[index] = decay;
    arrays.drive[index] = (Real)((decay - 1.0) * scale * fmin(share, 1 - 4 * REAL_EPSILON));
}

static void fill_profile(const Model *model, Axis axis, Phase phase, CpmlAxis *stretch,
                         Coefficients arrays) {
    const Grid *grid = &model->grid;
    for (int64_t index = 0; index < grid_indices(grid, axis); index++) {
        const double low = depth_in(grid, axis, SIDE_LOW, phase, index);
        const double depth = low + depth_in(grid, axis, SIDE_HIGH, phase, index);
        arrays.scale[index] = 1;
        if (depth == 0) {
            continue;
        }
        set_stretch(model->scenario->run.release == 1 ? first_release_stretch(model, depth)
                                                      : cpml_profile_at(&model->cpml, depth),
                    arrays, index);
        stretch->low = low > 0 ? index_max(stretch->low, index + 1) : stretch->low;
        stretch->high = low > 0 ? stretch->high : index_min(stretch->high, index);
    }
}

static void choose_profile(Model *model, Report *report) {
    const CpmlDemand demand = demand_of(model);
    const Model *lender = model->lender;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal fits
    const bool known = lender && memcmp(&lender->cpml.demand, &demand, sizeof demand) == 0;
    model->cpml = known ? lender->cpml : cpml_profile_fit(&demand);
    const double echo = cpml_profile_echo(&model->cpml);
    if (echo > LOUD_ECHO) {
        const Domain *domain = &model->scenario->domain;
        report_warning(report, section_origin(&domain->section, "pml_cells"),
                       "a PML of %lld cells sends back about %.0f%% of a wave's amplitude; raise "
                       "'pml_cells'",
                       (long long)domain->pml_cells, 100 * fmin(echo, 1));
    }
}

void cpml_build(Model *model, Report *report) {
    if (sides_include(&model->grid, BOUNDARY_PML) && model->scenario->run.release > 1) {
        choose_profile(model, report);
    }
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        const size_t count = (size_t)model->grid.lattice.count[axis];
        CpmlAxis *stretch = &model->problem.cpml[axis];
        *stretch = (CpmlAxis){.high = (int64_t)count};
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            Real *values = pool_allocate(&model->pool, 3 * count, sizeof *values);
            if (!values) {
                return;
            }
            const Coefficients arrays = {values, values + count, values + 2 * count};
            fill_profile(model, axis, phase, stretch, arrays);
            stretch->decay[phase] = arrays.decay;
            stretch->drive[phase] = arrays.drive;
            stretch->scale[phase] = arrays.scale;
        }
    }
}
