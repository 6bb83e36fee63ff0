#include "analysis/absorption.h"

#include "analysis/face_loss.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "geometry/gap.h"
#include "grid/site.h"
#include "media/media_response.h"

enum { MANY_SITES = 1 << 12 }; // worth the threads

// A note says if more than this share of a map's power is only estimated.
static const double NOTABLE_SHARE = 0.05;

typedef struct {
    MapSites sites;
    FaceLoss faces;
    Gap feed; // of an excited lumped port, whose resistor is a part of the generator; or empty
    double *density; // by site of one slot's region
} Absorption;

// It is 0 at a coupled site.
static double site_density(const MapSites *sites, Site site, size_t bin) {
    const Media *media = &sites->spectra->model->media;
    const Site within = grid_locate(media->grid, site).site;
    const SiteCoefficients own = media_coefficients(media, within);
    if (own.is_coupled || (own.loss == 0 && !own.poles)) {
        return 0;
    }
    const double complex immittance =
        media_immittance(media, within, sites->spectra->bins[bin].hertz);
    const double complex field = map_sites_field(sites, site, bin);
    return isfinite(cabs(immittance)) ? cimag(immittance) * creal(field * conj(field)) /
                                            (2 * grid_reference_length(media->grid))
                                      : 0;
}

static void fill_densities(const Absorption *absorption, Slot slot, size_t bin) {
    const Box *box = &map_sites_region(&absorption->sites, slot)->box;
    const int64_t count = box_site_count(box);
#pragma omp parallel for if (count > MANY_SITES)
    for (int64_t n = 0; n < count; n++) {
        const Site site = site_in_box(box, slot, n);
        const bool is_feed =
            slot == absorption->feed.slot &&
            box_holds(&absorption->feed.sites, (const int64_t[]){site.i, site.j, site.k});
        absorption->density[n] = is_feed ? 0 : site_density(&absorption->sites, site, bin);
    }
    for (size_t n = 0; n < absorption->faces.edges.count; n++) {
        const FaceEdge *edge = &absorption->faces.edges.items[n];
        if (edge->site.slot == slot) {
            const int64_t row = (edge->site.k - box->from[AXIS_Z]) * box_extent(box, AXIS_Y) +
                                edge->site.j - box->from[AXIS_Y];
            absorption->density[row * box_extent(box, AXIS_X) + edge->site.i - box->from[AXIS_X]] =
                edge->density;
        }
    }
    disk_pool_passed(absorption->sites.spectra->disk, (size_t)count * sizeof(Phasor));
}

// Returns the largest share of the power that is only estimated.
static double fill_map(const Absorption *absorption, const Result *result, double *powers) {
    const Spectra *spectra = absorption->sites.spectra;
    const FieldMap *map = result_density(result);
    const size_t points = field_map_points(map);
    double worst = 0;
    for (size_t bin = 0; bin < spectra->count; bin++) {
        double complex *values = map->values + bin * points;
        memset(values, 0, points * sizeof *values);
        const double estimated = face_loss_measure(&absorption->sites, bin, &absorption->faces);
        for (Slot slot = SLOT_HX; slot < grid_slots(&spectra->model->grid); slot++) {
            fill_densities(absorption, slot, bin);
            powers[bin] +=
                map_sites_add_means(&absorption->sites, slot, absorption->density, values);
        }
        disk_pool_passed(result->disk, points * sizeof *values);
        worst = estimated > 0 ? fmax(worst, estimated / powers[bin]) : worst;
    }
    return worst;
}

// The axes along which the map has more than one point.
static int extended_axes(const Spectra *spectra) {
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        count += spectra->info->points[axis].count > 1;
    }
    return count;
}

static Status add_outputs(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    static const char *const units[] = {"W/m³", "W/m²", "W/m", "W"};
    const Column power =
        value_column("absorbed_power", "Absorbed power", units[extended_axes(spectra)]);
    FieldMap *maps = pool_allocate(pool, result->map_count + 1, sizeof *maps);
    if (!maps || !table_append(result, &power, 1, pool) || pool->failed) {
        return report_out_of_memory(report);
    }
    result->maps = memcpy(maps, result->maps, result->map_count * sizeof *maps);
    FieldMap map = maps[0];
    map.name = "absorption";
    map.label = "Absorption";
    map.unit = units[0];
    map.values = disk_pool_allocate(result->disk, pool, spectra->count * field_map_points(&map),
                                    sizeof *map.values, report);
    maps[result->map_count++] = map;
    return map.values ? STATUS_OK : STATUS_FAILED;
}

static Absorption open_absorption(const Spectra *spectra, Pool *pool) {
    Absorption absorption = {.sites = map_sites_create(spectra, pool)};
    int64_t most = 0;
    for (Slot slot = SLOT_HX; slot < grid_slots(&spectra->model->grid); slot++) {
        most = index_max(most, box_site_count(&map_sites_region(&absorption.sites, slot)->box));
    }
    absorption.density = pool_allocate(pool, (size_t)most, sizeof(double));
    const Scenario *scenario = spectra->model->scenario;
    if (scenario->sources[0].kind == SOURCE_LUMPED) {
        const size_t element = scenario->monitors[scenario->sources[0].port].element;
        pool->failed |= !gap_find(spectra->model->media.geometry, &scenario->elements[element],
                                  &absorption.feed);
    }
    if (!pool->failed) {
        absorption.faces = face_loss_create(&absorption.sites, pool);
    }
    return absorption;
}

Status absorption_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    TRY(add_outputs(spectra, pool, result, report));
    const Column *power = &result->columns[result->column_count - 1];
    Pool scratch = {0};
    Absorption absorption = open_absorption(spectra, &scratch);
    const bool is_open = !scratch.failed;
    const double estimated = is_open ? fill_map(&absorption, result, power->values) : 0;
    LIST_FREE(&absorption.faces.edges);
    pool_free(&scratch);
    if (!is_open) {
        return report_out_of_memory(report);
    }
    if (estimated > NOTABLE_SHARE) {
        report_note(report,
                    "monitor '%s': up to %.0f%% of the absorbed power is estimated from the mean "
                    "material of the cells at curved faces, since the map cuts those, a "
                    "source lies on them or they absorb very little",
                    spectra->monitor->section.name, 100 * estimated);
    }
    result->summary =
        table_text(pool, "%s absorbed; %s", table_range(result, power, pool), result->summary);
    return STATUS_OK;
}
