// Builds results. If memory runs out the pool's `failed` is set, and nothing may be written.
#pragma once

#include "analysis/spectra.h"

extern const Column FREQUENCY_COLUMN, WAVELENGTH_COLUMN, RELIABLE_COLUMN;

Column value_column(const char *name, const char *label, const char *unit);

Column phase_column(const char *name, const char *label);

// Gives the result zeroed columns like these, whose `values` are ignored.
void table_create(Result *result, const Column *columns, size_t column_count, size_t row_count,
                  Pool *pool);

// Adds frequency_hz and wavelength_m before the columns and `reliable` after them, and fills those
// three, with `repeat` rows for each frequency. Returns the first of the given columns, or NULL.
Column *table_create_spectral(Result *result, const Spectra *spectra, const Column *columns,
                              size_t column_count, size_t repeat, Pool *pool);

// Adds zeroed columns after all others, where they move none. Returns the first, or NULL.
Column *table_append(Result *result, const Column *columns, size_t column_count, Pool *pool);

// Formatted text that lives in the pool.
PRINTF_LIKE(2) const char *table_text(Pool *pool, const char *format, ...);

// "150 THz", "-3.01 dB". A pure number is rounded to six decimals as well.
const char *table_value(double value, const char *unit, int digits, Pool *pool);

// "150 THz to 250 THz", or one value if all rows show the same. There must be a row.
const char *table_range(const Result *result, const Column *column, Pool *pool);

// Of a spectral result: its wavelengths or its frequencies, as the user typed them.
const Column *table_spectral_column(const Result *result);

// "r 0.12 to 0.58, t 0.42 to 0.88, at 150 THz to 250 THz": the ranges of the value columns.
const char *table_summary(const Result *result, Pool *pool);

// 10 log10 of a ratio of powers, and no less than -300.
double decibels(double ratio);
