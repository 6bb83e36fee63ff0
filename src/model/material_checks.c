#include "model/material_checks.h"

#include "core/constants.h"
#include "core/format.h"
#include "media/material.h"
#include "media/surface_loss.h"
#include "model/material_text.h"
#include "model/run_band.h"
#include "scenario/mistakes.h"

// In roundings of the flux: the least change that the poles must make in a step to have an effect.
static const double LEAST_POLE_CHANGE = 4;

// A band may pass the end of a material's by this share, as rounding does.
static const double BAND_TOLERANCE = 1e-6;

// The part of the sources' band that matters: a Ricker's far ends do not.
static Band strong_band(const Model *model) {
    Band band = {INFINITY, 0};
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        const Excitation *excitation = &model->excitations.items[k];
        const WaveformKind kind = excitation->waveform->kind;
        const bool stated = kind == WAVEFORM_CONTINUOUS || kind == WAVEFORM_GAUSSIAN;
        band.low = fmin(band.low, stated ? excitation->band.low : excitation->frequency);
        band.high = fmax(band.high, stated ? excitation->band.high : excitation->frequency);
    }
    return band;
}

// Where a material is first used.
static Origin use_of(const Scenario *scenario, size_t material) {
    for (size_t k = 0; k < scenario->shape_count; k++) {
        if (scenario->shapes[k].material == material - scenario->materials[material].place) {
            return section_origin(&scenario->shapes[k].section, "material");
        }
    }
    return section_origin(&scenario->domain.section, "background");
}

static void check_valid_bands(const Model *model, Report *report) {
    const Band used = strong_band(model);
    for (size_t k = 0; k < model->scenario->material_count; k++) {
        const Material *material = &model->scenario->materials[k];
        const Band valid = material->valid;
        const bool below = used.low < valid.low * (1 - BAND_TOLERANCE);
        if (valid.high == 0 || (!below && used.high <= valid.high * (1 + BAND_TOLERANCE))) {
            continue;
        }
        const bool optical = valid.low > LOWEST_OPTICAL_FREQUENCY;
        const ShortText from = format_spectral(optical ? valid.high : valid.low, optical);
        const ShortText to = format_spectral(optical ? valid.low : valid.high, optical);
        const ShortText reached = format_spectral(below ? used.low : used.high, optical);
        const Section *section = &material->section;
        if (material->place > 0 && valid.low == material[-1].valid.low &&
            valid.high == material[-1].valid.high) {
            continue;
        }
        if (section_has(section, "valid")) { // the library's sections keep no keys
            report_warning(report, section_origin(section, "valid"),
                           "material '%s' is valid from %s to %s, but the sources reach %s; keep "
                           "within that band, or widen 'valid' if its figures hold there too",
                           section->name, from.text, to.text, reached.text);
        } else {
            report_warning(report, use_of(model->scenario, k),
                           "the library's '%s' is valid from %s to %s, but the sources reach %s; "
                           "keep within that band, or give your own [material %s]",
                           material_name(material), from.text, to.text, reached.text,
                           material_name(material));
        }
    }
}

static void note_surface_impedance(const Model *model, const Material *metal, Report *report) {
    const Band band = run_read_band(model->scenario, &model->excitations);
    const bool optical = metal->surface_at > LOWEST_OPTICAL_FREQUENCY;
    const double stepped = creal(surface_impedance(metal, metal->surface_at));
    Complaint ends = {0};
    for (int end = 0; end < 2 && stepped > 0; end++) {
        const double frequency = end == optical ? band.low : band.high;
        const double percent = 100 * (stepped / creal(surface_impedance(metal, frequency)) - 1);
        if (fabs(percent) >= 1) {
            complain(&ends, "%s %.0f%% too %s at %s",
                     *ends.text ? " and" : "; the stepped loss is thus", fabs(percent),
                     percent > 0 ? "high" : "low", format_spectral(frequency, optical).text);
        }
    }
    report_note(report,
                "'%s' has a skin depth of %s, under a tenth of a cell, so it absorbs through its "
                "surface resistance at %s, %s%s%s",
                metal->section.name,
                format_quantity(material_skin_depth(metal, metal->surface_at), "m", 2).text,
                format_spectral(metal->surface_at, optical).text,
                format_quantity(stepped, "Ω", 3).text, ends.text,
                model->grid.polarization == POLARIZATION_TE
                    ? ""
                    : "; at any sharp edges, the loss is estimated");
}

// A surface of index n absorbs 4 Re(1 / n) of a wave that arrives head-on.
static void check_skin_depth(const Model *model, size_t index, Report *report) {
    const Material *material = &model->scenario->materials[index];
    const double frequency = model->excitations.main_frequency;
    if (material->perfect_conductor || material_is_crystal(material - material->place) ||
        !material_is_opaque(material, frequency, model->grid.skin_cell)) {
        return;
    }
    if (surface_is_lossy(model->scenario, index, frequency, &model->grid)) {
        note_surface_impedance(model, material, report);
        return;
    }
    const double absorbed = 4 * material->mu * creal(1 / material_index(material, frequency));
    report_warning(report, use_of(model->scenario, index),
                   "'%s' has a skin depth of %s at %s, under a tenth of a cell, so %s, where the "
                   "real surface absorbs %.2g%% of a wave; if that loss does not matter, use 'pec'",
                   material->section.name,
                   format_quantity(material_skin_depth(material, frequency), "m", 2).text,
                   format_quantity(frequency, "Hz", 3).text,
                   index == model->scenario->domain.background
                       ? "it acts almost as a perfect conductor, with the wrong loss"
                       : "it is replaced by a perfect conductor, which absorbs nothing",
                   100 * fmin(absorbed, 1));
}

static void check_pole_strength(const Model *model, size_t index, Report *report) {
    const Material *material = &model->scenario->materials[index];
    const double frequency = model->excitations.main_frequency;
    if (material->response_count == 0) {
        return;
    }
    const double share = cabs(material_epsilon(material, frequency) / material->epsilon - 1);
    if (share > 0 &&
        share * 2 * PI * frequency * model->grid.dt < LEAST_POLE_CHANGE * REAL_EPSILON) {
        report_warning(
            report, use_of(model->scenario, index),
            "the poles of '%s' change its permittivity by only %.1g of itself, "
            "which " PRECISION_NAME
            " precision rounds away in part; give so weak a loss as a 'conductivity' alone",
            material->section.name, share);
    }
}

// " along x and z", or nothing if the material is isotropic in this run.
static Complaint axes_text(const Grid *grid, const Material *material) {
    const Material *first = material - material->place;
    Complaint text = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && material_is_crystal(first); axis++) {
        if (material_along(first, axis) == material) {
            complain(&text, " %s %c", *text.text ? "and" : "along", "xyz"[axis]);
        }
    }
    return text;
}

static void note_exact_index(const Model *model, const Material *material, Report *report) {
    if (material->exact_at == 0) {
        return;
    }
    const Band band = strong_band(model);
    const bool optical = material->exact_at > LOWEST_OPTICAL_FREQUENCY;
    Complaint ends = {0};
    for (int end = 0; end < 1 + (band.high > band.low); end++) {
        const double frequency = end == optical ? band.low : band.high;
        if (fabs(frequency / material->exact_at - 1) > BAND_TOLERANCE) {
            complain(&ends, "%s %s at %s", *ends.text ? " and" : ", which gives",
                     index_text(material_epsilon(material, frequency)).text,
                     format_spectral(frequency, optical).text);
        }
    }
    report_note(report, "'%s' has%s n + ik = %s at %s, as %s%s%s", material->section.name,
                axes_text(&model->grid, material).text,
                index_text(material_epsilon(material, material->exact_at)).text,
                format_spectral(material->exact_at, optical).text,
                material->response_count > 0 ? "a Drude pole" : terms_text(material).text,
                material->conductivity > 0 ? " and a conductivity" : "", ends.text);
}

void material_checks_run(const Model *model, Report *report) {
    check_valid_bands(model, report);
    for (size_t k = 0; k < model->scenario->material_count; k++) {
        check_skin_depth(model, k, report);
        check_pole_strength(model, k, report);
        note_exact_index(model, &model->scenario->materials[k], report);
    }
}
