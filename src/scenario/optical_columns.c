#include "scenario/optical_columns.h"

#include <math.h>
#include <string.h>

#define HEADER_ADVICE "head the columns as in 'wavelength (nm), n, k' or 'energy (eV), eps1, eps2'"

typedef struct {
    OpticalHeading items[ROW_CELLS];
    size_t count;
    TableLine line;
} Headings;

// Where blanks part the headings, as in `Wavelength (nm)  Refractive index n`, words of one role
// that follow each other are one heading.
static void join_words(Headings *headings) {
    size_t kept = 0;
    for (size_t k = 0; k < headings->count; k++) {
        const OpticalHeading own = headings->items[k];
        if (kept > 0 && headings->items[kept - 1].role == own.role) {
            OpticalHeading *last = &headings->items[kept - 1];
            last->unit = own.unit.size > 0 ? own.unit : last->unit;
            last->is_unclear |= own.is_unclear;
            last->is_vague &= own.is_vague;
        } else if (own.role != ROLE_NONE) {
            headings->items[kept++] = own;
        }
    }
    headings->count = kept;
}

static Headings headings_of(TableLine line, char separator) {
    TableRow row;
    row_split(&row, line.text + strspn(line.text, "#% "), separator);
    Headings headings = {.count = row.count, .line = line};
    for (size_t k = 0; k < row.count; k++) {
        headings.items[k] = optical_heading(row.cells[k]);
    }
    return headings;
}

static size_t count_roles(const Headings *headings, ColumnRole first, ColumnRole last) {
    size_t count = 0;
    for (size_t k = 0; k < headings->count; k++) {
        count += headings->items[k].role >= first && headings->items[k].role <= last;
    }
    return count;
}

static bool names_constants(const Headings *headings) {
    return count_roles(headings, ROLE_N, ROLE_IMAGINARY) > 0;
}

bool optical_columns_are_named(const char *line, char separator) {
    const Headings headings = headings_of((TableLine){line, 0}, separator);
    return names_constants(&headings) && count_roles(&headings, ROLE_SPECTRAL, ROLE_SPECTRAL) > 0;
}

// The line as one heading a column. Its separator may differ from that of the numbers.
static bool match_line(TableLine line, char separator, size_t cells, Headings *headings) {
    *headings = headings_of(line, separator);
    bool matches = separator == ' ' ? headings->count == cells : headings->count >= cells;
    for (const char *other = ROW_SEPARATORS; *other && !matches; other++) {
        *headings = headings_of(line, *other);
        if (*other == ' ' && headings->count != cells) {
            join_words(headings);
        }
        matches = headings->count == cells;
    }
    return matches;
}

// The nearest line that names a constant. Returns its index, or the header's count.
static size_t find_names(const Header *header, char separator, size_t cells, Headings *names) {
    size_t index = 0;
    while (index < header->count &&
           !(match_line(header->lines[index], separator, cells, names) && names_constants(names))) {
        index++;
    }
    return index;
}

// Of several spectral columns, the first with a unit is taken.
static bool place_named(const Headings *names, OpticalColumns *columns, Complaint *complaint) {
    for (size_t k = 0; k < names->count; k++) {
        const OpticalHeading *own = &names->items[k];
        if (own->role == ROLE_NONE) {
            continue;
        }
        size_t *place = &columns->places[own->role];
        const OpticalHeading *other = *place == NO_COLUMN ? NULL : &names->items[*place];
        if (!other || other->is_vague > own->is_vague ||
            (other->is_vague == own->is_vague && own->role == ROLE_SPECTRAL &&
             other->unit.size == 0 && own->unit.size > 0)) {
            *place = k;
        } else if (other->is_vague == own->is_vague && own->role != ROLE_SPECTRAL) {
            return complain(complaint,
                            "line %d: columns %zu and %zu hold the same quantity; keep one, and "
                            "give each axis of a crystal a file of its own",
                            names->line.number, *place + 1, k + 1);
        }
    }
    return true;
}

// An unknown first column beside named constants is the spectral one.
static bool check_named(const Headings *names, size_t start, OpticalColumns *columns,
                        Complaint *complaint) {
    size_t *places = columns->places;
    if (places[ROLE_SPECTRAL] == NO_COLUMN && names->items[start].role == ROLE_NONE) {
        places[ROLE_SPECTRAL] = start;
    }
    const bool has_loss = places[ROLE_K] != NO_COLUMN || places[ROLE_IMAGINARY] != NO_COLUMN;
    if (!has_loss && names->count - start > 2) {
        columns->assumed = "only its real part is read, as no column is headed 'k' or 'eps2'";
    }
    return places[ROLE_SPECTRAL] != NO_COLUMN ||
           complain(complaint, "line %d names no wavelength, frequency or energy; " HEADER_ADVICE,
                    names->line.number);
}

static bool place_in_order(const Header *header, TableLine first, char separator, size_t start,
                           OpticalColumns *columns, Complaint *complaint) {
    const size_t cells = columns->width - start;
    Headings nearest;
    if (header->count > 0 && match_line(header->lines[0], separator, columns->width, &nearest) &&
        nearest.items[start].role == ROLE_SPECTRAL &&
        !(separator == ' ' && spectral_unit_remarked(nearest.line.text).size > 0 &&
          nearest.items[columns->width - 1].unit.size > 0)) {
        return complain(complaint, "line %d: '%s' names neither n nor ε; " HEADER_ADVICE,
                        nearest.line.number, phrase_excerpt(nearest.line.text).text);
    }
    if (cells > 3) {
        return complain(complaint,
                        "line %d has %zu columns; keep three, or " HEADER_ADVICE
                        " (with decimal commas, separate columns with ';')",
                        first.number, cells);
    }
    bool is_epsilon = false;
    for (size_t k = 0; k < header->count; k++) {
        is_epsilon |= optical_remark_is_epsilon(header->lines[k].text);
    }
    const ColumnRole real = is_epsilon ? ROLE_REAL : ROLE_N;
    columns->places[ROLE_SPECTRAL] = start;
    columns->places[real] = start + 1;
    columns->places[real + 1] = cells == 3 ? start + 2 : NO_COLUMN;
    columns->assumed = is_epsilon   ? NULL
                       : cells == 3 ? "its columns have no names, and are taken as n and k"
                                    : "its column has no name, and is taken as n";
    return true;
}

// From the column's heading, from a row of units below that, or from a remark.
static SpectralUnit stated_unit(const Header *header, size_t names_index, char separator,
                                size_t place, OpticalHeading *heading) {
    for (size_t k = 0; k < names_index && k < header->count && heading->unit.size == 0; k++) {
        const Headings below = headings_of(header->lines[k], separator);
        if (names_index < header->count && place < below.count &&
            below.items[place].unit.size > 0) {
            *heading = below.items[place];
        }
    }
    SpectralUnit unit = heading->unit;
    for (size_t k = 0; k < header->count && unit.size == 0; k++) {
        unit = spectral_unit_remarked(header->lines[k].text);
    }
    return unit;
}

static bool choose_unit(SpectralUnit stated, OpticalHeading heading, SpectralUnit given,
                        OpticalColumns *columns, Complaint *complaint) {
    if (heading.is_unclear && (stated.size > 0 || given.size == 0)) {
        return complain(complaint,
                        "the unit in the heading of column %zu is unclear; write it as in "
                        "'wavelength (nm)' or 'energy (eV)'",
                        columns->places[ROLE_SPECTRAL] + 1);
    }
    if (stated.size > 0 && given.size > 0 &&
        (stated.is_length != given.is_length || fabs(stated.size / given.size - 1) > 1e-9)) {
        return complain(complaint, "its header names another unit than 'unit' does; remove one");
    }
    columns->unit = stated.size > 0 ? stated : given;
    if (columns->unit.size == 0 && heading.is_wl) {
        columns->unit = (SpectralUnit){1e-6, true};
    }
    return columns->unit.size > 0 ||
           complain(complaint, "its header gives no unit for the wavelength or frequency; add one "
                               "to the section, such as 'unit = nm' or 'unit = eV'");
}

bool optical_columns_read(const Header *header, TableLine first, char separator, SpectralUnit given,
                          OpticalColumns *columns, Complaint *complaint) {
    TableRow row;
    row_split(&row, first.text, separator);
    size_t start = 0;
    while (!*row.cells[start]) {
        start++;
    }
    *columns = (OpticalColumns){{NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN},
                                .width = row.count};
    Headings names;
    const size_t index = find_names(header, separator, row.count, &names);
    OpticalHeading heading = {0};
    if (index < header->count) {
        if (!place_named(&names, columns, complaint) ||
            !check_named(&names, start, columns, complaint)) {
            return false;
        }
        columns->width = names.count;
        heading = names.items[columns->places[ROLE_SPECTRAL]];
    } else if (!place_in_order(header, first, separator, start, columns, complaint)) {
        return false;
    }
    const SpectralUnit stated =
        stated_unit(header, index, separator, columns->places[ROLE_SPECTRAL], &heading);
    return choose_unit(stated, heading, given, columns, complaint);
}
