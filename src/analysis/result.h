// What the monitors measured, as plain data in SI units. No value is NaN; only a `q`, and an
// estimate's `error`, may be inf.
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/disk_pool.h"
#include "core/pool.h"
#include "core/report.h"
#include "scenario/scenario.h"
#include "sim/record.h"

// Each kind fixes its columns. "Spectral" means frequency_hz, wavelength_m, these, and reliable.
typedef enum {
    RESULT_PROBE,          // time_s and the components
    RESULT_PROBE_SPECTRUM, // spectral: ez_abs, ez_phase_deg, and so on
    RESULT_FIELD,          // spectral with no columns of its own, and maps; it has no CSV file
    RESULT_FLUX,           // spectral: power
    RESULT_TRANSMISSION,   // spectral: r, t, a; after `reliable` come the phases of r and t
    RESULT_SCATTERING,     // spectral: scattering, absorption, extinction
    RESULT_FARFIELD,       // spectral: angle_deg (a sphere: theta_deg, phi_deg), value, value_db,
                           // and more; the last angle changes fastest
    RESULT_PORT, // spectral: a mode's n_eff, then s_abs, s_db, s_phase_deg. A circuit's port adds
                 // impedance, and if it is excited resistance, reactance, vswr
    RESULT_RESONANCE,   // frequency_hz, wavelength_m, q, amplitude, error; maybe no rows. With
                        // profiles also volume, profile_error and maps
    RESULT_DIFFRACTION, // spectral: order, r, t, their angles and phases; a row for each order
    RESULT_BANDS,       // point, kx, ky, band, frequency_hz, q, and more; maybe no rows
    RESULT_EMISSION,    // spectral: purcell, power
    RESULT_MODES, // spectral: mode, n_eff, group_index, loss_db_per_m, te_fraction, and maps; a row
                  // for each guided mode
    RESULT_NETWORK, // spectral: s11_abs, s11_db, s11_phase_deg, s21_abs, ..., reciprocity_error,
                    // passivity_error, incident_power
    RESULT_LOAD,    // spectral: power, voltage_abs, voltage_phase_deg
} ResultKind;

// How a column behaves as the cell shrinks.
typedef enum {
    COLUMN_AXIS,    // says where the row is; the same on every grid
    COLUMN_VALUE,   // converges
    COLUMN_PHASE,   // converges, modulo 360°
    COLUMN_QUALITY, // `reliable`, and a resonance's `error`
} ColumnRole;

typedef struct {
    const char *name;  // the CSV header: "frequency_hz"
    const char *label; // for people: "Frequency"
    const char *unit;  // "Hz", "W/m", "dB", "°", or ""
    ColumnRole role;
    double *values; // one a row
    // NULL unless the run was repeated on other grids. Files name them NAME_extrapolated and
    // NAME_error. The truth should lie within `error` of `extrapolated`.
    double *extrapolated, *error;
} Column;

// One component's phasors, at corners of cells. All maps of a result share their positions.
typedef struct {
    const char *name;  // "ez"
    const char *label; // "Ez"
    const char *unit;
    // m: rising grid lines. In 2-D there are none along z; a 3-D cut has one along its normal.
    Numbers positions[AXES_3D];
    double complex *values; // [the result's row][z][y][x]
} FieldMap;

typedef struct {
    const char *stem; // of its files: the monitor's name, with "_spectrum" for a probe's spectrum
    ResultKind kind;
    const Monitor *monitor;
    Column *columns;
    size_t column_count, row_count;
    FieldMap *maps; // in 2-D, the z component first; in 3-D, ex to hz; then any absorption
    size_t map_count;
    DiskPool *disk;      // that of the Results, which holds the maps' values
    bool is_circuit;     // its plots then have the engineers' sign of a phase
    double reference;    // Ω: of a lumped port, or of a line at the middle row; else 0
    const char *summary; // one line for people, without the stem
} Result;

// In the order of the scenario's monitors. It starts zeroed, and refers to the scenario only.
typedef struct {
    Result *items;
    size_t count;
    bool finished;  // false before the stop, and after an interrupt
    DiskPool *disk; // NULL unless the simulation keeps its maps on the disk
    Pool pool;      // owns all of the above
} Results;

// The results at the stop, or so far. Warns of each one that is not reliable; a live plot passes a
// report of its own. Call results_free whatever the status.
Status results_collect(Simulation *simulation, Results *results, Report *report);
// Those of one monitor, for a live plot, without summaries. Those of all ports and of their matrix
// come first if it is one of these, or if its gains need them.
Status results_of_monitor(const Record *record, size_t monitor, Results *results, Report *report);
void results_free(Results *results);

typedef struct {
    size_t first, count;
} RowRange;

// The rows that share the middle row's frequency. There must be a row.
RowRange result_middle_rows(const Result *result);

// The row with the least reflection, of which there is one a row. A reliable row goes before any
// other.
size_t result_best_match(const Result *result, const double complex *reflection);

// The map of the absorbed power density, whose values are real, or NULL.
const FieldMap *result_density(const Result *result);

// NULL if the result has no column of that name.
const Column *result_column(const Result *result, const char *name);
