#include "scenario/silent.h"

#include <string.h>

#include "core/constants.h"

enum { CELLS_PER_WAVELENGTH = 24, WAVELENGTHS_ACROSS = 10 };

const Parameter *scenario_wavelength_parameter(const Scenario *scenario) {
    for (size_t k = 0; k < scenario->parameter_count; k++) {
        const Parameter *parameter = &scenario->parameters[k];
        if (strcmp(parameter->name, "wavelength") == 0 && strcmp(parameter->unit, "m") == 0 &&
            parameter->value > 0) {
            return parameter;
        }
    }
    return NULL;
}

double scenario_drawing_wavelength(const Scenario *scenario) {
    const Parameter *parameter = scenario_wavelength_parameter(scenario);
    if (parameter) {
        return parameter->value;
    }
    const Domain *domain = &scenario->domain;
    return domain->cell[AXIS_X] > 0
               ? CELLS_PER_WAVELENGTH * fmax(domain->cell[AXIS_X], domain->cell[AXIS_Y])
               : fmax(domain->size[AXIS_X], domain->size[AXIS_Y]) / WAVELENGTHS_ACROSS;
}

const Scenario *scenario_or_silent(const Scenario *scenario, SilentScenario *silent) {
    if (scenario->source_count > 0) {
        return scenario;
    }
    const double frequency = SPEED_OF_LIGHT / scenario_drawing_wavelength(scenario);
    const bool is_te = scenario->domain.polarization == POLARIZATION_TE;
    silent->source = (Source){{"", .origin = scenario->domain.section.origin},
                              SOURCE_SILENT,
                              {WAVEFORM_GAUSSIAN, frequency, .band = {frequency, frequency}},
                              .component = is_te ? COMPONENT_HZ : COMPONENT_EZ};
    silent->scenario = *scenario;
    silent->scenario.sources = &silent->source;
    silent->scenario.source_count = 1;
    silent->scenario.monitor_count = 0;
    return &silent->scenario;
}
