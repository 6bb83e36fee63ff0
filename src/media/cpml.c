// Dividing a difference d by the stretch s = kappa + sigma / (alpha - iω), with a backward
// difference for -iω, gives scale d + psi, where
//
//   psi <- decay psi + drive d,   scale = 1 / kappa,   decay = 1 / (1 + (sigma scale + alpha) dt),
//   drive = (decay - 1) scale sigma / (sigma + kappa alpha).
//
// Each of the two staggered differences takes the profile at its own position.
#include "media/cpml.h"

#include <string.h>

#include "core/constants.h"
#include "media/surroundings.h"

// The profile is fitted at frequencies from these shares of the band's low end, through the band,
// to these multiples of its high end.
static const double BELOW_BAND[] = {0.125, 0.25, 0.5}, ABOVE_BAND[] = {1.25, 2, 4};
// The least level at the band's ends, which stands for switching on and for rounding errors. It
// falls away from the band.
static const double LEAST_LEVEL = 1e-3;
// A head-on echo above this gives a warning.
static const double LOUD_ECHO = 0.01;

// The sources' spectrum, as a share of its peak.
static double source_level(const CpmlLoad *load, Band band, double frequency) {
    const double nearness = fmin(fmin(frequency / band.low, band.high / frequency), 1);
    const double least =
        load->continuous && nearness > 1 - 1e-9 ? 1 : LEAST_LEVEL * pow(nearness, 2);
    const double level = fmax(least, load->pulse_level(load->context, frequency));
    // Rounded, so that a source's delay and phase leave the profile as it is.
    return fmin(exp2(round(4 * log2(level)) / 4), 1);
}

static CpmlWaves waves_at(const Media *media, const CpmlLoad *load, double cell, double frequency) {
    const double in_band = fmin(fmax(frequency, media->band.low), media->band.high);
    const IndexRange index =
        surroundings_indices(media->scenario, load->surroundings, in_band, cell);
    const double omega = 2 * PI * frequency, number = omega / SPEED_OF_LIGHT * cell;
    return (CpmlWaves){omega * media->grid->dt, number * index.least * load->cosine,
                       number * index.most, source_level(load, media->band, frequency)};
}

static bool has_one_open_axis(const Grid *grid) {
    int open = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        open += grid_layer_cells(grid, axis) > 0;
    }
    return open == 1;
}

static CpmlDemand demand_of(const Media *media, const CpmlLoad *load, double cell) {
    const Band band = media->band;
    CpmlDemand demand = {media->scenario->domain.pml_cells, has_one_open_axis(media->grid),
                         .lowest = waves_at(media, load, cell, band.low)};
    for (size_t k = 0; k < COUNT_OF(BELOW_BAND); k++) {
        demand.waves[demand.count++] = waves_at(media, load, cell, BELOW_BAND[k] * band.low);
        demand.waves[demand.count++] = waves_at(media, load, cell, ABOVE_BAND[k] * band.high);
    }
    const double ratio = band.high / band.low, room = CPML_MOST_FREQUENCIES - (double)demand.count;
    const int count = ratio > 1 ? (int)fmin(3 + log2(ratio), room) : 1;
    for (int k = 0; k < count; k++) {
        demand.waves[demand.count++] =
            waves_at(media, load, cell, band.low * pow(ratio, k / fmax(count - 1, 1)));
    }
    return demand;
}

// The place of the profile for cells of this width, or the count if there is none yet.
static size_t profile_for(const Cpml *cpml, double cell) {
    size_t k = 0;
    while (k < cpml->count && cpml->cells[k] != cell) {
        k++;
    }
    return k;
}

static CpmlProfile fit_or_reuse(CpmlDemand demand, const CpmlProfile *earlier) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal fits
    const bool known = earlier && memcmp(&earlier->demand, &demand, sizeof demand) == 0;
    return known ? *earlier : cpml_profile_fit(&demand);
}

static void fit_profiles(const Media *media, const CpmlLoad *load, const Cpml *earlier, Cpml *cpml,
                         Report *report) {
    const Grid *grid = media->grid;
    double echo = 0;
    for (int way = 0; way < SIDE_COUNT * (int)grid_axes(grid); way++) {
        const Axis axis = (Axis)(way / SIDE_COUNT);
        const Side side = (Side)(way % SIDE_COUNT);
        const double cell = grid_layer_width(grid, axis, side);
        const size_t k = profile_for(cpml, cell);
        if (grid->boundary[axis][side] == BOUNDARY_PML && k == cpml->count) {
            cpml->cells[cpml->count++] = cell;
            cpml->profiles[k] =
                fit_or_reuse(demand_of(media, load, cell), earlier ? &earlier->profiles[k] : NULL);
            echo = fmax(echo, cpml_profile_echo(&cpml->profiles[k]));
        }
    }
    if (echo > LOUD_ECHO) {
        const Domain *domain = &media->scenario->domain;
        report_warning(report, section_origin(&domain->section, "pml_cells"),
                       "a PML of %lld cells sends back about %.0f%% of a wave's amplitude; raise "
                       "'pml_cells'",
                       (long long)domain->pml_cells, 100 * fmin(echo, 1));
    }
}

// Release 1's grading, whose psi its checkpoints hold: sigma averages 0.8 neper a cell in the
// background, and alpha falls from a tenth of the lowest ω.
static CpmlStretch first_release_stretch(const Media *media, double cell, double depth) {
    const double dt = media->grid->dt;
    const double speed =
        SPEED_OF_LIGHT / background_index(media->scenario, media->frequency) * dt / cell;
    const double sigma = 3.6 * speed * pow(depth, 3.5);
    const double alpha = 0.2 * PI * media->band.low * dt * (1 - depth);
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
    const double past = (double)index - grid_edge_index(grid, slot, axis, side);
    const double cells = side == SIDE_LOW ? -past : past;
    return fmin(fmax(cells / (double)grid->layer[axis][side], 0), 1);
}

typedef struct {
    Real *decay, *drive, *scale, *width;
} CpmlArrays;

// The drive is computed from the rounded decay, and kept a few roundings short of its value for
// alpha = 0. Past that value alpha would be negative, and static fields would grow.
static void set_stretch(CpmlStretch stretch, CpmlArrays arrays, int64_t index) {
    const Real scale = (Real)(1 / stretch.kappa);
    const Real decay = (Real)(1 / (1 + stretch.sigma * scale + stretch.alpha));
    const double share = stretch.sigma / (stretch.sigma + stretch.kappa * stretch.alpha);
    arrays.scale[index] *= scale;
    arrays.decay[index] = decay;
    arrays.drive[index] =
        (Real)((decay - 1.0) * arrays.scale[index] * fmin(share, 1 - 4 * REAL_EPSILON));
}

static void fill_profile(const Media *media, const Cpml *cpml, Axis axis, Phase phase,
                         CpmlAxis *stretch, CpmlArrays arrays) {
    const Grid *grid = media->grid;
    for (int64_t element = 0; element < media->part.lattice.count[axis]; element++) {
        const int64_t index = media->part.stored.from[axis] + element;
        const double low = depth_in(grid, axis, SIDE_LOW, phase, index);
        const double depth = low + depth_in(grid, axis, SIDE_HIGH, phase, index);
        const Site site =
            site_moved((Site){.slot = differenced_slot(grid, axis, phase)}, axis, index);
        const double width = grid_relative_width(grid, site, axis);
        arrays.width[element] = (Real)width;
        arrays.scale[element] = (Real)(1 / width);
        if (depth == 0) {
            continue;
        }
        const double cell = grid_layer_width(grid, axis, low > 0 ? SIDE_LOW : SIDE_HIGH);
        set_stretch(media->scenario->run.release == 1
                        ? first_release_stretch(media, cell, depth)
                        : cpml_profile_at(&cpml->profiles[profile_for(cpml, cell)], depth),
                    arrays, element);
        stretch->low = low > 0 ? index_max(stretch->low, element + 1) : stretch->low;
        stretch->high = low > 0 ? stretch->high : index_min(stretch->high, element);
    }
}

void cpml_build(const Media *media, const CpmlLoad *load, const Cpml *earlier, Pool *pool,
                Cpml *cpml, Problem *problem, Report *report) {
    if (media->scenario->run.release > 1) {
        fit_profiles(media, load, earlier, cpml, report);
    }
    for (Axis axis = AXIS_X; axis < grid_axes(media->grid); axis++) {
        const size_t count = (size_t)media->part.lattice.count[axis];
        CpmlAxis *stretch = &problem->cpml[axis];
        *stretch = (CpmlAxis){.high = (int64_t)count};
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            Real *values = pool_allocate(pool, 4 * count, sizeof *values);
            if (!values) {
                return;
            }
            const CpmlArrays arrays = {values, values + count, values + 2 * count,
                                       values + 3 * count};
            fill_profile(media, cpml, axis, phase, stretch, arrays);
            stretch->decay[phase] = arrays.decay;
            stretch->drive[phase] = arrays.drive;
            stretch->scale[phase] = arrays.scale;
            stretch->width[phase] = grid_is_cubic(media->grid) ? NULL : arrays.width;
        }
    }
}
