// The path of a bands monitor through the Brillouin zone.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "scenario/band_path.h"
#include "scenario/reader.h"

enum { MOST_CORNERS = 32 };
#define SEPARATORS ", \t->"

// How far the sides of a hexagonal lattice's cell may be from 1 to √3, as a share.
static const double HEXAGONAL_TOLERANCE = 0.005;

typedef struct {
    Axis items[AXES_3D];
    int count;
} PeriodicAxes;

static PeriodicAxes periodic_axes(const Domain *domain) {
    PeriodicAxes axes = {0};
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        if (domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC) {
            axes.items[axes.count++] = axis;
        }
    }
    return axes;
}

// 0 if it names no corner.
static char corner_letter(const char *name) {
    if (name_is_listed(name, "gamma Γ")) {
        return 'G';
    }
    const char *letter = name[1] == '\0' ? strchr("GXYZMSRK", toupper((unsigned char)*name)) : NULL;
    return *(letter ? letter : "");
}

// K lies along the short side of the hexagonal lattice's cell, and the M beside it where the
// rectangle has its own.
static void place_k(Form *form, const Domain *domain, PeriodicAxes axes, ZoneCorner *corner) {
    const Axis first = axes.items[0], second = axes.items[1];
    const double ratio = domain->size[second] / domain->size[first];
    corner->k[ratio > 1 ? first : second] = 2.0 / 3;
    if (fabs(fmax(ratio, 1 / ratio) / sqrt(3) - 1) > HEXAGONAL_TOLERANCE) {
        form_refuse(form, "path",
                    "K belongs to a hexagonal lattice, whose domain is a by sqrt(3) a; give it "
                    "that 'size', with one cell at its centre and one at its corners");
    }
}

static ZoneCorner corner_called(Form *form, const Domain *domain, char letter) {
    const PeriodicAxes axes = periodic_axes(domain);
    const int needed = letter == 'R' ? 3 : strchr("MSK", letter) ? 2 : 1;
    ZoneCorner corner = {.letter = letter};
    if (axes.count < needed) {
        form_refuse(form, "path", "%c needs %s; set 'boundary' to periodic in [domain]", letter,
                    (const char *[]){"a periodic axis", "two periodic axes",
                                     "three periodic axes"}[needed - 1]);
    } else if (letter == 'K') {
        place_k(form, domain, axes, &corner);
    } else if (letter == 'Y' || letter == 'Z') {
        corner.k[letter - 'X'] = 0.5;
        if (domain->boundary[letter - 'X'][SIDE_LOW] != BOUNDARY_PERIODIC) {
            form_refuse(form, "path", "%c needs periodic sides along %c", letter, tolower(letter));
        }
    } else {
        for (int n = 0; n < needed && letter != 'G'; n++) {
            corner.k[axes.items[n]] = 0.5;
        }
    }
    return corner;
}

// Returns their number.
static size_t read_corners(const Domain *domain, Form *form, ZoneCorner corners[MOST_CORNERS]) {
    char *text = pool_copy_text(&form->pool, form_value(form, "path")->text), *rest = NULL;
    size_t count = 0;
    for (char *name = text ? strtok_r(text, SEPARATORS, &rest) : NULL; name && form->sound;
         name = strtok_r(NULL, SEPARATORS, &rest)) {
        const char letter = corner_letter(name);
        if (!letter) {
            form_refuse(
                form, "path",
                "'%s' is no corner of the zone; use G, X, Y, Z, M, R or K, as in G, X, M, G",
                phrase_excerpt(name).text);
        } else if (count == MOST_CORNERS) {
            form_refuse(form, "path", "it has more than %d corners", MOST_CORNERS);
        } else {
            corners[count++] = corner_called(form, domain, letter);
        }
    }
    mistakes_allocated(form->mistakes, text);
    return count;
}

static bool has_corner(const BandPath *path, const char *letters) {
    bool found = false;
    for (size_t n = 0; n < path->corner_count; n++) {
        found |= strchr(letters, path->corners[n].letter) != NULL;
    }
    return found;
}

static void check_path(Form *form, const BandPath *path) {
    bool moves = path->corner_count > 1;
    for (size_t n = 1; n < path->corner_count; n++) {
        const double *a = path->corners[n - 1].k, *b = path->corners[n].k;
        moves &= a[AXIS_X] != b[AXIS_X] || a[AXIS_Y] != b[AXIS_Y] || a[AXIS_Z] != b[AXIS_Z];
    }
    if (!moves) {
        form_refuse(form, "path",
                    "each leg must lead from one corner to another, as in G, X, M, G");
    } else if (path->is_hexagonal && has_corner(path, "XSR")) {
        form_refuse(form, "path", "a hexagonal lattice has the corners G, M and K");
    }
}

// A wider band would make the pulse long, and tune the grid to its lowest frequencies.
static Source source_of(const Monitor *monitor) {
    const double top = monitor->band.high;
    const Band band = {fmax(monitor->band.low, LOWEST_BAND_SHARE * top), top};
    const Waveform waveform = {WAVEFORM_GAUSSIAN, (band.low + band.high) / 2, band,
                               .in_wavelengths = monitor->in_wavelengths};
    return (Source){monitor->section, SOURCE_BANDS, waveform, 1, .component = monitor->component};
}

void read_bands(Reader *reader, Form *form, const Monitor *monitor) {
    Scenario *scenario = reader->scenario;
    if (scenario->source_count > 0 || reader->document.counts[SECTION_MONITOR] > 1) {
        form_refuse(
            form, "type",
            "a band diagram brings its own sources, and has many wave vectors; remove the "
            "other sources and monitors, or study one wave vector with 'bloch' in [domain]");
    } else if (!form_has(form, "band")) {
        form_refuse(form, "band", "needs 'band', the frequencies that the diagram spans");
    }
    if (!form->sound || reader->axes == 0) {
        return;
    }
    ZoneCorner corners[MOST_CORNERS];
    BandPath path = {corners, read_corners(&scenario->domain, form, corners),
                     .leg_points = (size_t)monitor->count};
    path.is_hexagonal = has_corner(&path, "K");
    if (form->sound) {
        check_path(form, &path);
    }
    path.corners = pool_copy(&scenario->pool, corners, path.corner_count, sizeof *corners);
    if (form->sound && path.corners) {
        scenario->band_path = path;
        scenario->sources[scenario->source_count++] = source_of(monitor);
    }
}
