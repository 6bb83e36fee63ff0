// What the headings of a table of optical constants say: `Wavelength (nm)`, `Re(index)`, `e2`.
// Each text is shorter than ROW_BYTES.
#pragma once

#include "scenario/optical_data.h"

// 1 in the column is this many metres of wavelength, or hertz. The size is 0 for no unit.
typedef struct {
    double size;
    bool is_length;
} SpectralUnit;

double spectral_frequency(SpectralUnit unit, double value);
// Of a text that is a unit and nothing else, such as `nm`, `eV`, `1/cm` or `Angstroms`.
SpectralUnit spectral_unit_named(const char *text);
// Of a line that is a unit, or that has one as `Wavelength in nm`, `Units: eV` and `vs. nm` do.
SpectralUnit spectral_unit_remarked(const char *line);

// The first four are those of OpticalPart.
typedef enum {
    ROLE_N,
    ROLE_K,
    ROLE_REAL,
    ROLE_IMAGINARY,
    ROLE_SPECTRAL, // wavelength, frequency, energy or wave number
    ROLE_NONE
} ColumnRole;

typedef struct {
    ColumnRole role;
    bool is_vague;     // it yields to another column of its role, as `index` does to `n`
    SpectralUnit unit; // that it names
    bool is_unclear;   // a number may scale its unit, or its name and its unit disagree
    bool is_wl;        // refractiveindex.info's name for the wavelength in µm
} OpticalHeading;

OpticalHeading optical_heading(const char *text);
// Whether a line says only that the columns hold ε, as `E1E2` does in Woollam's files.
bool optical_remark_is_epsilon(const char *line);
