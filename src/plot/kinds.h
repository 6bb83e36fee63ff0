// The plots of the kinds of result, each with at least one row. False means that memory ran out.
#pragma once

#include "analysis/result.h"
#include "plot/chart.h"

// Every spectral result starts with these columns.
enum { PLACE_FREQUENCY, PLACE_WAVELENGTH, PLACE_FIRST_VALUE };

static const double LOWEST_OPTICAL_HERTZ = 10e12;

// The wavelength for light and the frequency for radio waves, as their users speak of them.
static inline const Column *spectral_column(const Result *result) {
    const Column *frequency = &result->columns[PLACE_FREQUENCY];
    const double typical = frequency->values[result->row_count / 2];
    return typical >= LOWEST_OPTICAL_HERTZ ? &result->columns[PLACE_WAVELENGTH] : frequency;
}

// The column's values from a row on.
static inline Curve curve_of_column(const Column *column, size_t row) {
    Curve curve = {.label = column->label, .values = column->values + row};
    if (column->error != NULL) {
        curve.extrapolated = column->extrapolated + row;
        curve.error = column->error + row;
    }
    return curve;
}

// Which of `count` things is number `index` among `shown` that are spread evenly over them.
static inline size_t spread_evenly(size_t index, size_t shown, size_t count) {
    return shown > 1 ? index * (count - 1) / (shown - 1) : count / 2;
}

// series.c
// One chart above another, which a small figure leaves out.
void draw_stacked(const Figure *figure, Chart *major, const Chart *minor);
void plot_probe(const Figure *figure, const Result *result);
bool plot_spectrum(const Figure *figure, const Result *result);
bool plot_resonances(const Figure *figure, const Result *result);
// s_matrix.c
bool plot_network(const Figure *figure, const Result *result, const Scenario *scenario);
// impedance.c
bool plot_impedance(const Figure *figure, const Result *result);
// guided_modes.c
bool plot_guided_modes(const Figure *figure, const Result *result, const Scenario *scenario,
                       const Grid *grid);
// orders.c
bool plot_orders(const Figure *figure, const Result *result);
// band_diagram.c
void plot_bands(const Figure *figure, const Result *result, const Scenario *scenario);
// polar.c
void plot_far_field(const Figure *figure, const Result *result);
// lobes.c
bool plot_lobes(const Figure *figure, const Result *result);
// map.c
bool plot_maps(const Figure *figure, const Result *result, const Scenario *scenario,
               const Grid *grid);
// A resonance monitor's strongest modes: their real parts, or in 3-D the magnitude of E.
bool plot_mode_profiles(const Figure *figure, const Result *result, const Scenario *scenario,
                        const Grid *grid);

// Some rows of a modes monitor: in 3-D the magnitude of E, and in 2-D the real part along z.
bool plot_guide_profiles(const Figure *figure, const Result *result, const Scenario *scenario,
                         const Grid *grid, size_t first_row, size_t count);

// One panel of a field monitor's middle frequency, for pictures that share their colours: the real
// part, or the magnitude if the scenario views an intensity or an energy.
typedef struct {
    const Result *result;
    const Scenario *scenario;
    const Grid *grid;
    double range; // at full colour
} Still;

bool plot_still(const Figure *figure, const Still *still);
// Raises the range to what this result needs.
bool still_widen_range(Still *still);
