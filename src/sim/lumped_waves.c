#include "sim/lumped_waves.h"

#include "core/constants.h"
#include "sim/port_runs.h"
#include "sources/lumped_source.h"

static const LumpedElement *element_of(const Record *record, size_t monitor) {
    const Scenario *scenario = record->model->scenario;
    return &scenario->elements[scenario->monitors[monitor].element];
}

// Volts for f = 1 at the gap's site n.
static double site_weight(const Model *model, const Gap *gap, int64_t n) {
    const Site site = site_in_box(&gap->sites, gap->slot, n);
    return gap_weight(&model->grid, gap, site) *
           scaling_field(&model->sources.scaling, &model->grid, site);
}

double complex lumped_voltage(const Record *record, size_t monitor, const FrequencyBin *bins,
                              size_t bin) {
    const Model *model = record->model;
    const MonitorInfo *info = &model->monitors.items[monitor];
    const Gap *gap = &info->gap;
    const int64_t count = box_site_count(&gap->sites);
    const Phasor *sums =
        record->sums + model->whole.dft_regions[info->first_region].first_sum + bin * (size_t)count;
    double complex along = 0;
    for (int64_t n = 0; n < count; n++) {
        along += site_weight(model, gap, n) * (sums[n].re + I * sums[n].im);
    }
    return -element_sign(element_of(record, monitor)) * bins[bin].factor[slot_phase(gap->slot)] *
           along;
}

// The resistor sees the mean of two steps' voltages. What it leaves of the source's current enters
// the device.
PortWaves lumped_waves(const Record *record, size_t monitor, const FrequencyBin *bins, size_t bin) {
    const LumpedElement *port = element_of(record, monitor);
    const Model *model = record->model;
    const bool is_driven = model->scenario->sources[record->runs->current].port == monitor;
    const double complex voltage = lumped_voltage(record, monitor, bins, bin);
    const double complex current =
        (is_driven ? lumped_drive(port) : 0) -
        voltage * cos(PI * bins[bin].hertz * model->grid.dt) / port->resistance;
    const double norm = sqrt(8 * port->resistance);
    return (PortWaves){(voltage - port->resistance * current) / norm,
                       (voltage + port->resistance * current) / norm};
}

void lumped_voltage_transpose(const Record *record, size_t monitor, const FrequencyBin *bins,
                              size_t bin, double complex by_voltage, double complex *by_sums) {
    const Model *model = record->model;
    const MonitorInfo *info = &model->monitors.items[monitor];
    const Gap *gap = &info->gap;
    const int64_t count = box_site_count(&gap->sites);
    const double complex by_along = -element_sign(element_of(record, monitor)) *
                                    bins[bin].factor[slot_phase(gap->slot)] * by_voltage;
    by_sums += model->whole.dft_regions[info->first_region].first_sum + bin * (size_t)count;
    for (int64_t n = 0; n < count; n++) {
        by_sums[n] += site_weight(model, gap, n) * by_along;
    }
}

void lumped_waves_transpose(const Record *record, size_t monitor, const FrequencyBin *bins,
                            size_t bin, PortWaves by_waves, double complex *by_sums) {
    const double mean = cos(PI * bins[bin].hertz * record->model->grid.dt);
    const double complex by_voltage =
        ((1 + mean) * by_waves.leaving + (1 - mean) * by_waves.entering) /
        sqrt(8 * element_of(record, monitor)->resistance);
    lumped_voltage_transpose(record, monitor, bins, bin, by_voltage, by_sums);
}
