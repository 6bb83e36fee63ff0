#include "sources/band_source.h"

#include "core/constants.h"
#include "core/format.h"
#include "scenario/band_path.h"

enum { SITES_A_WAVE = 6, DRAWS = 64, LATTICE_SAMPLES = 200 };

// Of the samples, the share that may fall on faces which rounded lengths have moved.
static const double MOST_UNLIKE_SHARE = 0.02;

// From 0 up to 1, by the SplitMix64 generator.
static double draw(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// The lattice's plane is that of the first two periodic axes.
static bool lies_in_lattice_plane(const Grid *grid, Axis axis) {
    const bool is_third =
        axis == AXIS_Z && grid_is_periodic(grid, AXIS_X) && grid_is_periodic(grid, AXIS_Y);
    return grid_is_periodic(grid, axis) && !is_third;
}

Site band_twin(const Grid *grid, Site site) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        site =
            site_moved(site, axis, lies_in_lattice_plane(grid, axis) ? grid->cells[axis] / 2 : 0);
    }
    return site;
}

double band_twin_lead(const Grid *grid, const BlochPhase *wave) {
    double lead = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        lead += lies_in_lattice_plane(grid, axis) ? wave->phase[axis] / 2 : 0;
    }
    return lead;
}

// Draws anew along the axes that are periodic, or along the others too.
static Site drawn_site(const Media *media, Site site, bool along_all, uint64_t *state) {
    const Grid *grid = media->grid;
    const Box domain = grid_domain_box(grid, site.slot),
              box = box_overlap(&domain, &media->part.owned);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const bool halved =
            media->scenario->band_path.is_hexagonal && lies_in_lattice_plane(grid, axis);
        const int64_t count = halved ? grid->cells[axis] / 2 : box_extent(&box, axis);
        const int64_t index = box.from[axis] + (int64_t)(draw(state) * (double)count);
        site = site_moved(site, axis,
                          along_all || grid_is_periodic(grid, axis) ? index - site_index(site, axis)
                                                                    : 0);
    }
    return site;
}

// 0 where there is no field.
static double density_at(const Media *media, Site site) {
    Site electric = site;
    electric.slot = slot_is_electric(media->grid, site.slot) ? site.slot : SLOT_HX;
    const double inverse = media_inverse_material(media, electric);
    return inverse > 0 && part_carries_field(&media->part, site) ? 1 / inverse : 0;
}

Site band_site(const Media *media, uint32_t number) {
    uint64_t state = (uint64_t)number << 32;
    const Slot slot =
        grid_is_3d(media->grid) ? slot_of(PHASE_E, (Axis)(number % AXES_3D)) : SLOT_EZ;
    Site densest = drawn_site(media, (Site){.slot = slot}, true, &state);
    for (int n = 0; n < DRAWS; n++) {
        const Site site = drawn_site(media, densest, true, &state);
        densest = density_at(media, site) > density_at(media, densest) ? site : densest;
    }
    for (int n = 0; n < DRAWS; n++) {
        const Site site = drawn_site(media, densest, false, &state);
        if (density_at(media, site) > 0) {
            return site;
        }
    }
    return densest;
}

static Status check_hexagonal(const Media *media, const Source *source, Report *report) {
    const Grid *grid = media->grid;
    const Origin origin = section_origin(&source->section, "path");
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (lies_in_lattice_plane(grid, axis) &&
            (axis_is_graded(grid, axis) || grid->cells[axis] % 2 != 0 ||
             grid->mirror[axis] != SYMMETRY_NONE)) {
            return report_error(report, origin,
                                "a hexagonal lattice needs an even number of equal cells along %c, "
                                "and no mirror plane there; use 'grid = uniform'",
                                "xyz"[axis]);
        }
    }
    int unlike = 0;
    Site example = {0};
    uint64_t state = 0;
    for (int n = 0; n < LATTICE_SAMPLES; n++) {
        const Site site = drawn_site(media, band_site(media, (uint32_t)n % AXES_3D), false, &state);
        const double own = density_at(media, site), twin = density_at(media, band_twin(grid, site));
        if (fabs(own - twin) > 0.1 * fmax(own, twin)) {
            unlike++;
            example = site;
        }
    }
    if (unlike <= MOST_UNLIKE_SHARE * LATTICE_SAMPLES) {
        return STATUS_OK;
    }
    double points[2][AXES_3D];
    site_position(grid, example, points[0]);
    site_position(grid, band_twin(grid, example), points[1]);
    return report_error(report, origin,
                        "the 'path' has K, but the lattice is not hexagonal: the materials at (%s) "
                        "and (%s) differ; repeat each shape half the domain further along both "
                        "periods",
                        format_lengths(points[0], grid_axes(grid), 3).text,
                        format_lengths(points[1], grid_axes(grid), 3).text);
}

// A twin with the right phase leaves out the modes that the larger cell folds in.
static void add_wave(const SourceBuilder *builder, const Excitation *pulse, size_t wave) {
    const Media *media = builder->media;
    const uint32_t signals = currents_add_excitation(builder->currents, pulse, 0);
    const double lead = band_twin_lead(media->grid, &builder->currents->bloch->phases[wave]);
    uint64_t state = wave;
    for (uint32_t n = 0; n < SITES_A_WAVE; n++) {
        const Site site = band_site(media, (uint32_t)(wave + 1) * SITES_A_WAVE + n);
        const double complex density =
            cexp(2 * PI * I * draw(&state)) / grid_volume(grid_corrected(media->grid), site);
        currents_add_phasor(builder->currents, site, density, signals);
        if (media->scenario->band_path.is_hexagonal) {
            currents_add_phasor(builder->currents, band_twin(media->grid, site),
                                density * cexp(I * lead), signals);
        }
    }
}

Status band_source_build(SourceBuilder *builder, Report *report) {
    const Media *media = builder->media;
    TRY(media->scenario->band_path.is_hexagonal ? check_hexagonal(media, builder->source, report)
                                                : STATUS_OK);
    const double top = builder->excitation->band.high;
    const Excitation own = excitation_with_pulse(
        builder->excitation, gaussian_covering((Band){LOWEST_BAND_SHARE * top, top}, false));
    const Excitation *pulse = pool_copy(builder->currents->pool, &own, 1, sizeof own);
    for (size_t wave = 0; pulse && wave < builder->currents->bloch->count; wave++) {
        add_wave(builder, pulse, wave);
    }
    builder->lag = fmax(own.end - builder->excitation->end, 0);
    return STATUS_OK;
}
