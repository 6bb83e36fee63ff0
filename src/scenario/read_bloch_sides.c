// Finds the periodic axes across which the field's phase turns, and refuses what has no meaning
// between such sides.
#include <math.h>

#include "core/constants.h"
#include "scenario/reader.h"

// A direction's part along an axis counts as 0 below this.
static const double LEAST_SLANT = 1e-6;
static const double STEEPEST_DEGREES = 85;

static Origin direction_origin(const Source *source) {
    const Section *section = &source->section;
    return section_origin(section, section_has(section, "elevation") ? "elevation" : "angle");
}

// A wave that crosses periodic sides must enter through the one axis that is open.
static bool take_slant(Reader *reader, const Source *source) {
    Domain *domain = &reader->scenario->domain;
    bool crosses[AXES_3D] = {false};
    int crossed = 0, entered = 0;
    double cosine = 0;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double along = fabs(source_direction(source, axis));
        const bool travels = along >= LEAST_SLANT;
        crosses[axis] = travels && domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC;
        crossed += crosses[axis];
        entered += travels && !crosses[axis];
        cosine = crosses[axis] ? cosine : fmax(cosine, along);
    }
    if (crossed == 0 || entered != 1) {
        return false;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        domain->has_bloch[axis] |= crosses[axis];
    }
    const double degrees = acos(cosine) * 180 / PI;
    if (degrees > STEEPEST_DEGREES + 1e-6) {
        mistake(&reader->mistakes, direction_origin(source),
                "source '%s' is %.4g° from the normal, and between periodic sides the limit is "
                "%g°, since the run lasts ever longer towards grazing",
                source->section.name, degrees, STEEPEST_DEGREES);
    } else if (reader->scenario->source_count > 1) {
        mistake(&reader->mistakes, direction_origin(source),
                "source '%s' crosses periodic sides at a slant, which sets their phase, so it must "
                "be the only source",
                source->section.name);
    }
    return true;
}

static void check_source(Reader *reader, Source *source) {
    const Section *section = &source->section;
    const WaveformKind waveform = source->waveform.kind;
    source->waveform.drives_bloch = source->kind != SOURCE_BANDS;
    if (source->kind == SOURCE_BEAM || source->kind == SOURCE_MODE) {
        mistake(&reader->mistakes, section_origin(section, "type"),
                "source '%s' cannot drive Bloch sides; use a point or a line source with 'bloch'",
                section->name);
    } else if (waveform != WAVEFORM_GAUSSIAN && waveform != WAVEFORM_CONTINUOUS) {
        mistake(&reader->mistakes,
                section_origin(section, section_has(section, "file") ? "file" : "waveform"),
                "between Bloch sides, or at a slant between periodic ones, source '%s' needs a "
                "carrier; give it a 'band' or a 'frequency' alone",
                section->name);
    }
}

static void check_monitor(Reader *reader, const Monitor *monitor, bool is_slanted) {
    const Origin origin = section_origin(&monitor->section, "type");
    if ((monitor->kind == MONITOR_MODES || monitor->kind == MONITOR_PORT) &&
        domain_has_bloch(&reader->scenario->domain)) {
        mistake(&reader->mistakes, origin,
                "the modes of '%s' cannot be solved between Bloch sides; remove 'bloch'",
                monitor->section.name);
    } else if (monitor->kind == MONITOR_LUMPED && reader->scenario->port_count > 0 &&
               domain_has_bloch(&reader->scenario->domain)) {
        mistake(&reader->mistakes, origin,
                "port '%s' cannot be excited between Bloch sides; remove 'bloch'",
                monitor->section.name);
    } else if (monitor->kind == MONITOR_RESONANCE && is_slanted) {
        mistake(&reader->mistakes, origin,
                "monitor '%s' needs one wave vector, but a slanted plane wave has another at each "
                "frequency; use 'bloch' in [domain] and a point source",
                monitor->section.name);
    }
}

// Returns whether a plane wave is slanted.
static bool take_sources(Reader *reader) {
    Scenario *scenario = reader->scenario;
    Domain *domain = &scenario->domain;
    const bool is_given = domain_has_bloch(domain);
    bool is_slanted = false;
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        if (is_given && (source->kind == SOURCE_PLANE || source->kind == SOURCE_BANDS)) {
            mistake(&reader->mistakes, section_origin(&domain->section, "bloch"),
                    source->kind == SOURCE_PLANE
                        ? "'bloch' would give source '%s' another angle at each frequency; remove "
                          "it, and give the source its 'angle'"
                        : "monitor '%s' takes its wave vectors from its 'path'; remove 'bloch'",
                    source->section.name);
        } else if (source->kind == SOURCE_PLANE) {
            is_slanted |= take_slant(reader, source);
        }
    }
    return is_slanted;
}

void read_bloch_sides(Reader *reader) {
    Scenario *scenario = reader->scenario;
    Domain *domain = &scenario->domain;
    if (reader->mistakes.found.count > 0) {
        return;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        domain->has_bloch[axis] = remainder(domain->bloch[axis], 1) != 0;
    }
    const bool is_slanted = take_sources(reader);
    for (size_t n = 0; n < scenario->band_path.corner_count * AXES_3D; n++) {
        domain->has_bloch[n % AXES_3D] |=
            scenario->band_path.corners[n / AXES_3D].k[n % AXES_3D] != 0;
    }
    for (size_t k = 0; k < scenario->source_count && domain_has_bloch(domain); k++) {
        check_source(reader, &scenario->sources[k]);
    }
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        check_monitor(reader, &scenario->monitors[m], is_slanted);
    }
}
