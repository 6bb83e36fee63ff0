// [source] sections.
#include <math.h>

#include "core/constants.h"
#include "scenario/reader.h"

// Half the band of a Gaussian pulse that is given by one frequency, as a share of it.
static const double GAUSSIAN_HALF_BAND = 0.25;

static void read_samples(Reader *reader, Form *form, Waveform *waveform) {
    static const TableLayout layout = {.names = {"time t", "value amplitude signal"},
                                       .dimensions = {DIMENSION_TIME, DIMENSION_NONE},
                                       .least_rows = 2,
                                       .rising = true};
    Table table;
    if (!reader_table(reader, form, &layout, &table)) {
        return;
    }
    double peak = 0;
    for (size_t row = 0; row < table.row_count; row++) {
        table.columns[0][row] *= table.units[0] > 0 ? table.units[0] : 1;
        peak = fmax(peak, fabs(table.columns[1][row]));
    }
    if (peak == 0) {
        form_refuse(form, "file", "every value is 0, so the source would be silent");
    }
    waveform->times = (Numbers){table.columns[0], table.row_count};
    waveform->values = (Numbers){table.columns[1], table.row_count};
}

static void check_waveform(Form *form, const Waveform *waveform) {
    const bool from_file = waveform->kind == WAVEFORM_FILE;
    if (from_file != form_has(form, "file")) {
        form_refuse(form, "waveform", "it needs %s",
                    from_file ? "'file' instead of a frequency or a band"
                              : "'frequency' instead of 'file'");
    } else if (form_has(form, "band") && waveform->kind != WAVEFORM_GAUSSIAN) {
        form_refuse(form, "band", "only a gaussian waveform takes a band; give 'frequency'");
    } else if (form_has(form, "band") && waveform->band.low == waveform->band.high) {
        form_refuse(form, "band", "its ends must differ; for a steady wave give 'frequency'");
    }
    const bool has_carrier = !from_file && waveform->kind != WAVEFORM_RICKER;
    if (!has_carrier && fabs(remainder(waveform->phase, PI)) > 1e-9) {
        form_refuse(form, "phase",
                    "this waveform has no carrier to shift, so only multiples of 180° (a change "
                    "of sign) apply; use 'delay'");
    }
}

static Waveform read_waveform(Reader *reader, Form *form) {
    const WaveformKind implied = form_has(form, "file")   ? WAVEFORM_FILE
                                 : form_has(form, "band") ? WAVEFORM_GAUSSIAN
                                                          : WAVEFORM_CONTINUOUS;
    Waveform waveform = {
        .kind = form_has(form, "waveform") ? (WaveformKind)form_word(form, "waveform") : implied,
        .frequency = form_number(form, "frequency"),
        .band = form_band(form, "band"),
        .delay = form_number(form, "delay"),
        .phase = form_number(form, "phase")};
    if (form_has(form, "band")) {
        waveform.frequency = (waveform.band.low + waveform.band.high) / 2;
    } else if (waveform.kind == WAVEFORM_GAUSSIAN) {
        waveform.band = (Band){(1 - GAUSSIAN_HALF_BAND) * waveform.frequency,
                               (1 + GAUSSIAN_HALF_BAND) * waveform.frequency};
    }
    if (form->sound) {
        check_waveform(form, &waveform);
    }
    read_samples(reader, form, &waveform);
    return waveform;
}

static Dimension amplitude_dimension(const Source *source) {
    const bool electric = component_is_electric(source->component);
    switch (source->kind) {
    case SOURCE_POINT:
        return electric ? DIMENSION_CURRENT : DIMENSION_VOLTAGE;
    case SOURCE_LINE:
        return electric ? DIMENSION_MAGNETIC_FIELD : DIMENSION_ELECTRIC_FIELD;
    case SOURCE_MODE:
        return DIMENSION_MODE_AMPLITUDE;
    default:
        return DIMENSION_ELECTRIC_FIELD;
    }
}

static void read_line(Form *form, Source *source) {
    form_pair(form, "from", source->from);
    form_pair(form, "to", source->to);
    if (form->sound && source->from[AXIS_X] == source->to[AXIS_X] &&
        source->from[AXIS_Y] == source->to[AXIS_Y]) {
        form_refuse(form, "to", "the line has no length; move an end, or use a point source");
    }
}

void read_source(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    Source *source = &scenario->sources[scenario->source_count++];
    *source = (Source){.section = form_section(form, &scenario->pool),
                       .kind = (SourceKind)form_word(form, "type"),
                       .waveform = read_waveform(reader, form),
                       .amplitude = form_number(form, "amplitude"),
                       .angle = form_number(form, "angle"),
                       .waist = form_number(form, "waist"),
                       .focus = form_number(form, "focus"),
                       .mode = form_whole(form, "mode")};
    source->component = reader_component(reader, form, "component");
    form_pair(form, "position", source->position);
    if (source->kind == SOURCE_LINE) {
        read_line(form, source);
    } else if (source->kind == SOURCE_PLANE) {
        reader_box(reader, form, source->center, source->size);
    } else if (source->kind == SOURCE_MODE) {
        source->direction = read_crossing(form, source->from, source->to);
    }
    if (form->sound && reader->polarization_is_known) {
        check_dimension(form, "amplitude", amplitude_dimension(source));
    }
}
