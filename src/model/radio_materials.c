#include "model/radio_materials.h"

#include <math.h>

#include "core/constants.h"
#include "media/loss_tangent.h"
#include "model/material_text.h"
#include "model/run_band.h"
#include "scenario/mistakes.h"

// Of tan δ, as shares: the aim of `fit_tolerance = auto`, the finest aim, and what gives a warning.
static const double AUTO_TOLERANCE = 0.03, FINEST_TOLERANCE = 1e-3, POOR_ERROR = 0.1;
// In Hz. Below the first, a metal's electrons have no inertia to speak of. Below the second, it has
// the Drude term that gives its DC conductivity.
static const double HIGHEST_RADIO = 300e9, HIGHEST_DRUDE = 10e12;

static LossTangentFit fit_of(const Scenario *scenario, const Material *material, Band band) {
    const double given = scenario->domain.fit_tolerance;
    return loss_tangent_fit(material->stated, band,
                            given == FIT_TOLERANCE_AUTO ? AUTO_TOLERANCE
                                                        : fmax(given, FINEST_TOLERANCE));
}

static void take_fit(const LossTangentFit *fit, Pool *pool, Material *material) {
    material->epsilon = fit->epsilon;
    material->conductivity = fit->conductivity;
    material->responses = pool_copy(pool, fit->terms, fit->term_count, sizeof(Response));
    material->response_count = fit->term_count;
}

// A Drude term conducts with σ = 2π ε0 fp² / gamma.
static void take_dc_conductivity(double frequency, Pool *pool, Material *metal) {
    Response drude = {RESPONSE_DRUDE};
    for (size_t k = 0; k < metal->response_count; k++) {
        drude = metal->responses[k].kind == RESPONSE_DRUDE ? metal->responses[k] : drude;
    }
    drude.gamma =
        2 * PI * VACUUM_PERMITTIVITY * drude.frequency * drude.frequency / metal->dc_conductivity;
    const bool has_inertia = frequency > HIGHEST_RADIO && drude.frequency > 0;
    metal->epsilon = 1;
    metal->conductivity = has_inertia ? 0 : metal->dc_conductivity;
    metal->responses = has_inertia ? pool_copy(pool, &drude, 1, sizeof drude) : NULL;
    metal->response_count = has_inertia;
    metal->valid = (Band){0};
}

bool radio_materials_adapt(const Scenario *scenario, const Excitations *excitations, Pool *pool,
                           Scenario *adapted) {
    *adapted = *scenario;
    adapted->materials =
        pool_copy(pool, scenario->materials, scenario->material_count, sizeof(Material));
    const bool is_current = scenario->run.release != 1;
    const double frequency = excitations->main_frequency;
    const Band read = run_read_band(scenario, excitations);
    for (size_t k = 0; k < scenario->material_count && !pool->failed; k++) {
        Material *material = &adapted->materials[k];
        if (material->surface_at > 0) {
            continue;
        }
        material->surface_at = is_current ? (read.low + read.high) / 2 : 0;
        if (material->stated.tangent > 0) {
            const Band band = run_band_of(scenario, excitations).band;
            const LossTangentFit fit = fit_of(scenario, material, band);
            take_fit(&fit, pool, material);
        } else if (material->dc_conductivity > 0 && frequency < HIGHEST_DRUDE && is_current) {
            take_dc_conductivity(frequency, pool, material);
        }
    }
    return !pool->failed;
}

void radio_materials_report(const Scenario *adapted, const Excitations *excitations,
                            Report *report) {
    for (size_t k = 0; k < adapted->material_count; k++) {
        const Material *material = &adapted->materials[k];
        if (material->stated.tangent == 0 || material->place > 0) {
            continue;
        }
        const Band band = run_band_of(adapted, excitations).band;
        const double error = fit_of(adapted, material, band).error;
        Complaint text = {0};
        complain(&text, "'%s' holds tan δ = %g from %s within %s, as %s%s", material->section.name,
                 material->stated.tangent,
                 band_text(band, band.low > LOWEST_OPTICAL_FREQUENCY).text,
                 error_text("", fmax(error, 1e-6), "loss").text, terms_text(material).text,
                 material->conductivity > 0 ? " and a conductivity" : "");
        if (error > fmax(POOR_ERROR, adapted->domain.fit_tolerance)) {
            report_warning(report, section_origin(&material->section, "loss_tangent"),
                           "%s; no passive fit was closer, so narrow the band", text.text);
        } else {
            report_note(report, "%s", text.text);
        }
    }
}
