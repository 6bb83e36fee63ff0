#include "model/table_checks.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "model/checks.h"
#include "model/coarsest.h"

// A table whose shortest wave is this many times the domain's size is hardly in seconds.
static const double UNLIKELY_RATIO = 1e4;
// Open sides still absorb at this share of the band's lowest frequency.
static const double LOWEST_ABSORBED = 0.1;

static void check_time_unit(const Domain *domain, const Source *source,
                            const Excitation *excitation, Report *report) {
    double size = 0;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        size = fmax(size, domain->size[axis]);
    }
    if (source->waveform.time_unit == 0 &&
        SPEED_OF_LIGHT / excitation->band.high > UNLIKELY_RATIO * size) {
        report_warning(
            report, section_origin(&source->section, "file"),
            "the table of source '%s' names no unit of time that is known, so it is read "
            "in seconds and lasts %s, far too long for this domain; give it a header "
            "such as 'time_ns,value' or 'time_s,value'",
            source->section.name,
            format_quantity(excitation->end - excitation->start, "s", 3).text);
    }
}

static void check_value_unit(const Source *source, Report *report) {
    const double unit = source->waveform.value_unit;
    if (unit > 0 && unit != 1 && !section_has(&source->section, "amplitude")) {
        report_warning(report, section_origin(&source->section, "file"),
                       "the header of the table of source '%s' gives its values a unit, but they "
                       "count as multiples of 'amplitude', which is 1; set 'amplitude = %g'",
                       source->section.name, unit);
    }
}

void table_checks_units(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        if (source->waveform.kind == WAVEFORM_FILE) {
            check_time_unit(&scenario->domain, source, &model->excitations.items[k], report);
            check_value_unit(source, report);
        }
    }
}

// The sources' band, widened to the monitored frequencies at which the first source is strong.
static Band served_band(const Model *model) {
    Band band = model->excitations.band;
    for (size_t k = 0; k < model->problem.frequency_count; k++) {
        const double hertz = model->monitors.frequencies[k];
        if ((hertz < band.low || hertz > band.high) &&
            excitation_level(model->excitations.items, hertz) >= WEAK_LEVEL) {
            band = (Band){fmin(band.low, hertz), fmax(band.high, hertz)};
        }
    }
    return band;
}

static void check_high_end(const Model *model, double high, Report *report) {
    const Domain *domain = &model->scenario->domain;
    const Coarsest coarsest = coarsest_at(model, high);
    const double cells = coarsest.wavelength / coarsest.cell;
    if (high <= model->excitations.band.high || cells >= FAIR_CELLS_PER_WAVELENGTH) {
        return;
    }
    const bool by_cell = !domain->graded || (domain->cell[AXIS_X] > 0 &&
                                             coarsest.cell == grid_largest_cell(&model->grid));
    const ShortText enough =
        by_cell
            ? format_quantity(coarsest.wavelength / FAIR_CELLS_PER_WAVELENGTH, "m", 3)
            : format_quantity(ceil(domain->resolution * FAIR_CELLS_PER_WAVELENGTH / cells), "", 3);
    report_warning(report, section_origin(&domain->section, by_cell ? "cell" : "resolution"),
                   "the monitors reach %s, above the band of source '%s', and there a "
                   "wavelength has only %g cells; use a %s %s, or lower frequencies",
                   format_quantity(high, "Hz", 3).text, model->scenario->sources->section.name,
                   floor(10 * cells) / 10, by_cell ? "'cell' under" : "'resolution' of",
                   enough.text);
}

static void check_low_end(const Model *model, double low, Report *report) {
    const Section *source = &model->scenario->sources->section;
    bool open = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        open |= grid_layer_cells(&model->grid, axis) > 0;
    }
    if (open && low < LOWEST_ABSORBED * model->excitations.band.low) {
        report_warning(
            report, section_origin(source, "file"),
            "the monitors reach down to %s, but the open sides suit the band of source "
            "'%s', and may send back what lies below %s; use a longer pulse",
            format_quantity(low, "Hz", 3).text, source->name,
            format_quantity(LOWEST_ABSORBED * model->excitations.band.low, "Hz", 3).text);
    }
}

void table_checks_band(const Model *model, Report *report) {
    if (model->scenario->sources->waveform.kind == WAVEFORM_FILE) {
        const Band served = served_band(model);
        check_high_end(model, served.high, report);
        check_low_end(model, served.low, report);
    }
}
