// Grids may agree by chance, so an error bar also holds a part that does not come from their
// difference. Its constants, like those of the estimators, are fitted by `make validate-bars`.
#pragma once

#include "analysis/grid_series.h"
#include "analysis/resolution.h"

// Nepers by which an error fades as it spreads from one end of a spectrum to the other.
static const double SPREAD_PER_BAND = 3;

// What a column's errors are relative to in a row: its magnitude, and a radian or a neper for
// phases and decibels.
double column_scale(const Column *column, double value);
// The largest reliable magnitude in the result's columns of one unit, so that zeros have a scale.
double peak_in_unit(const Result *result, const char *unit);

// Adds the floor of a grid with this resolution to a column's `error`, `gain` times.
void error_floor_add(const Result *result, const Column *column, Resolution resolution, double gain,
                     Pool *pool);
