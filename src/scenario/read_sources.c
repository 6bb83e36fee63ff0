// [source] sections.
#include <math.h>

#include "core/constants.h"
#include "scenario/radar_waveforms.h"
#include "scenario/read_ports.h"

// Half the band of a Gaussian pulse that is given by one frequency, as a share of it.
static const double GAUSSIAN_HALF_BAND = 0.25;
// From the normal of its launch plane.
static const double STEEPEST_BEAM_DEGREES = 70;

static void read_samples(Reader *reader, Form *form, Waveform *waveform) {
    static const TableLayout layout = {.names = {"time t", "value amplitude signal"},
                                       .dimensions = {DIMENSION_TIME, DIMENSION_NONE},
                                       .least_rows = 2,
                                       .rising = true};
    Table table;
    if (!reader_table(reader, form, &layout, &table)) {
        return;
    }
    double *times = pool_allocate(&reader->scenario->pool, table.row_count, sizeof *times);
    if (!times) {
        return;
    }
    double peak = 0;
    for (size_t row = 0; row < table.row_count; row++) {
        times[row] = table.columns[0][row] * (table.units[0] > 0 ? table.units[0] : 1);
        peak = fmax(peak, fabs(table.columns[1][row]));
    }
    if (peak == 0) {
        form_refuse(form, "file", "every value is 0, so the source would be silent");
    }
    waveform->times = (Numbers){times, table.row_count};
    waveform->values = (Numbers){table.columns[1], table.row_count};
    waveform->time_unit = table.units[0];
    waveform->value_unit = table.units[1];
}

static void check_waveform(Form *form, int word, const Waveform *waveform) {
    const bool from_file = word == WAVEFORM_FILE;
    if (from_file != form_has(form, "file")) {
        form_refuse(form, "waveform", "it needs %s",
                    from_file ? "'file' instead of a frequency or a band"
                              : "'frequency' instead of 'file'");
    } else if (form_has(form, "band") && waveform->kind != WAVEFORM_GAUSSIAN) {
        form_refuse(form, "band", "only a gaussian waveform takes a band; give 'frequency'");
    } else if (form_has(form, "band") && waveform->band.low == waveform->band.high) {
        form_refuse(form, "band", "its ends must differ; for a steady wave give 'frequency'");
    }
    const bool has_carrier =
        waveform->kind == WAVEFORM_CONTINUOUS || waveform->kind == WAVEFORM_GAUSSIAN;
    if (!has_carrier && fabs(remainder(waveform->phase, PI)) > 1e-9) {
        form_refuse(form, "phase",
                    "this waveform has no carrier to shift, so only multiples of 180° (a change "
                    "of sign) apply; use 'delay'");
    }
}

static void read_waveform(Reader *reader, Form *form, Source *source) {
    const WaveformKind implied = form_has(form, "file")   ? WAVEFORM_FILE
                                 : form_has(form, "band") ? WAVEFORM_GAUSSIAN
                                                          : WAVEFORM_CONTINUOUS;
    const int word = form_has(form, "waveform") ? form_word(form, "waveform") : (int)implied;
    Waveform waveform = {
        .kind = waveform_kind_of(word),
        .frequency = form_number(form, "frequency"),
        .band = form_band(form, "band"),
        .in_wavelengths =
            form_value(form, form_has(form, "band") ? "band" : "frequency")->dimension ==
            DIMENSION_LENGTH,
        .delay = form_number(form, "delay"),
        .phase = form_number(form, "phase")};
    if (form_has(form, "band")) {
        waveform.frequency = (waveform.band.low + waveform.band.high) / 2;
    } else if (waveform.kind == WAVEFORM_GAUSSIAN) {
        waveform.band = (Band){(1 - GAUSSIAN_HALF_BAND) * waveform.frequency,
                               (1 + GAUSSIAN_HALF_BAND) * waveform.frequency};
    }
    if (form->sound) {
        check_waveform(form, word, &waveform);
    }
    form_means(form, "waveform frequency band",
               HASH_OF(word, waveform.frequency, waveform.band.low, waveform.band.high));
    read_samples(reader, form, &waveform);
    source->waveform = waveform;
    if (form->sound) {
        radar_waveform_apply(word, source, &reader->scenario->pool);
    }
}

static Dimension amplitude_dimension(const Reader *reader, const Source *source) {
    // By the number of axes along which the current has no extent, from 1.
    static const Dimension electric[] = {DIMENSION_MAGNETIC_FIELD, DIMENSION_CURRENT,
                                         DIMENSION_ELECTRIC_MOMENT};
    static const Dimension magnetic[] = {DIMENSION_ELECTRIC_FIELD, DIMENSION_VOLTAGE,
                                         DIMENSION_MAGNETIC_MOMENT};
    if (source->kind == SOURCE_MODE) {
        return reader->axes == AXES_3D ? DIMENSION_ROOT_POWER : DIMENSION_MODE_AMPLITUDE;
    }
    if (source->kind != SOURCE_POINT && source->kind != SOURCE_LINE) {
        return DIMENSION_ELECTRIC_FIELD;
    }
    const int row = (source->kind == SOURCE_POINT) + (reader->axes == AXES_3D);
    return component_is_electric(source->component) ? electric[row] : magnetic[row];
}

static void read_line(const Reader *reader, Form *form, Source *source) {
    reader_vector(reader, form, "from", source->from);
    reader_vector(reader, form, "to", source->to);
    source->follows_line = reader->axes == AXES_3D && !form_has(form, "component");
    double longest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double length = fabs(source->to[axis] - source->from[axis]);
        if (length > longest && source->follows_line) {
            source->component = (Component)(COMPONENT_EX + axis);
        }
        longest = fmax(longest, length);
    }
    if (form->sound && longest == 0) {
        form_refuse(form, "to", "the line has no length; move an end, or use a point source");
    }
}

static void read_travel(const Reader *reader, Form *form, Source *source) {
    reader_only_3d(reader, form, "elevation");
    source->elevation = form_number(form, "elevation");
    if (!form_has(form, "direction")) {
        return;
    }
    const Direction direction = reader_direction(form);
    if (direction.axis == AXIS_Z) {
        reader_only_3d(reader, form, "direction");
        source->elevation = direction.sign * PI / 2;
    } else {
        source->angle = (direction.axis == AXIS_Y ? PI / 2 : 0) + (direction.sign < 0 ? PI : 0);
    }
}

static bool travels_along(const Source *source, Component component) {
    return fabs(source_direction(source, (Axis)(component % AXES_3D))) > 1 - 1e-12;
}

static void read_polarization(const Reader *reader, Form *form, Source *source) {
    if (!form->sound || reader->axes != AXES_3D || !travels_along(source, source->component)) {
        return;
    }
    if (form_has(form, "component")) {
        form_refuse(form, "component",
                    "a %s has no field along its path; choose one across it, or change the "
                    "direction",
                    source->kind == SOURCE_BEAM ? "beam" : "plane wave");
    }
    source->component = COMPONENT_EX;
}

static void read_plane(const Reader *reader, Form *form, Source *source) {
    reader_box(reader, form, source->center, source->size);
    read_travel(reader, form, source);
    form_means(form, "angle elevation direction", HASH_OF(source->angle, source->elevation));
    if (form->sound) {
        reader_only_3d(reader, form, "component");
    }
    read_polarization(reader, form, source);
}

// Of axes that are equally near to a wave's path, the last is taken.
static Axis nearest_axis(const Source *source) {
    Axis nearest = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
        if (fabs(source_direction(source, axis)) > fabs(source_direction(source, nearest)) - 1e-9) {
            nearest = axis;
        }
    }
    return nearest;
}

static void read_beam(const Reader *reader, Form *form, Source *source) {
    read_travel(reader, form, source);
    read_polarization(reader, form, source);
    const int word = form_word(form, "normal");
    if (word == 0 && reader->axes != AXES_3D) {
        return;
    }
    const Axis normal = word == 0 ? nearest_axis(source) : (Axis)(word - 1);
    const double along = source_direction(source, normal);
    source->direction = (Direction){normal, along > 0 ? 1 : -1};
    if (normal == AXIS_Z) {
        reader_only_3d(reader, form, "normal");
    }
    if (form->sound && fabs(along) < cos(STEEPEST_BEAM_DEGREES * PI / 180) - 1e-9) {
        form_refuse(form, "normal",
                    "the beam travels %.3g° from that axis, and %g° is the most; choose another "
                    "axis, or turn the beam",
                    acos(fabs(along)) * 180 / PI, STEEPEST_BEAM_DEGREES);
    }
}

void read_source(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    Source *source = &scenario->sources[scenario->source_count++];
    *source = (Source){.section = form_section(form, &scenario->pool),
                       .kind = (SourceKind)form_word(form, "type"),
                       .amplitude = form_number(form, "amplitude"),
                       .angle = form_number(form, "angle"),
                       .waist = form_number(form, "waist"),
                       .focus = form_number(form, "focus"),
                       .mode = form_whole(form, "mode")};
    read_waveform(reader, form, source);
    source->component = reader_component(reader, form, "component");
    reader_vector(reader, form, "position", source->position);
    if (source->kind == SOURCE_LINE) {
        read_line(reader, form, source);
    } else if (source->kind == SOURCE_PLANE) {
        read_plane(reader, form, source);
    } else if (source->kind == SOURCE_BEAM) {
        read_beam(reader, form, source);
    } else if (source->kind == SOURCE_MODE) {
        source->direction = read_crossing(reader, form, source->from, source->to);
        source->family = read_mode_family(reader, form);
    }
    form_means(form, "component", HASH_OF(source->component, source->follows_line));
    if (form->sound && reader->polarization_is_known) {
        check_dimension(form, "amplitude", amplitude_dimension(reader, source));
    }
}
