// Chooses the columns of a table of optical constants, and their unit, by the lines above them.
#pragma once

#include "scenario/header.h"
#include "scenario/optical_heading.h"

enum { NO_COLUMN = ROW_CELLS };

typedef struct {
    size_t places[ROLE_NONE]; // among a row's cells, or NO_COLUMN
    size_t width;             // the most cells that a row may have
    SpectralUnit unit;
    const char *assumed; // as in OpticalData
} OpticalColumns;

// Whether the line, cut at this separator, heads a wavelength or the like, and an optical constant.
bool optical_columns_are_named(const char *line, char separator);
// `first` is the first row of numbers, which `separator` splits. `given` is the scenario's unit.
bool optical_columns_read(const Header *header, TableLine first, char separator, SpectralUnit given,
                          OpticalColumns *columns, Complaint *complaint);
