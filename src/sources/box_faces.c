#include "sources/box_faces.h"

#include "grid/site.h"
#include "media/obstruction.h"
#include "sources/crystal_wave.h"
#include "sources/stack_search.h"

// Adds the pairs of one slot across one face of the box.
static bool add_pairs(const Grid *grid, Box box, Slot slot, Direction inward, TfsfPairs *pairs) {
    const Axis normal = inward.axis, own = slot_axis(slot);
    box.from[normal] = inward.sign > 0 ? box.from[normal] : box.to[normal] - 1;
    box.to[normal] = box.from[normal] + 1;
    box.to[own] -= grid_is_3d(grid) && !grid_is_periodic(grid, own);
    for (int64_t n = 0; n < box_site_count(&box); n++) {
        if (!LIST_PUSH(pairs, tfsf_pair(grid, site_in_box(&box, slot, n), inward))) {
            return false;
        }
    }
    return true;
}

bool box_faces_list(const Grid *grid, const PlaneWave *wave, TfsfPairs *pairs) {
    bool listed = true;
    for (int face = 0; face < AXES_3D * SIDE_COUNT; face++) {
        const Direction inward = {(Axis)(face / SIDE_COUNT),
                                  face % SIDE_COUNT == SIDE_LOW ? 1 : -1};
        for (Slot slot = SLOT_HX; listed && slot < grid_slots(grid); slot++) {
            if (wave->face[inward.axis][face % SIDE_COUNT] &&
                slot_is_tangential_e(slot, inward.axis)) {
                listed = add_pairs(grid, wave->box, slot, inward, pairs);
            }
        }
    }
    return listed;
}

static Status report_crossing(const Source *source, LaunchMedium medium, Site site,
                              Report *report) {
    const Obstruction obstruction = obstruction_between(medium.media, site, medium.e);
    return report_error(report, section_origin(&source->section, "size"),
                        "shape '%s' crosses the box of plane source '%s' at (%s), but the "
                        "box's faces must lie in one material, or in flat layers that span the "
                        "domain and that the wave falls on from an open side; enlarge the domain "
                        "or the source's 'size', or light a surface %sbetween periodic sides",
                        obstruction.shape, source->section.name, obstruction.place.text,
                        grid_is_3d(medium.media->grid) ? "" : "with a beam or ");
}

// Layers would be allowed, so what breaks the likeliest stack is named in place of `cell`.
static Site cell_to_blame(const PlaneWave *wave, const TfsfPairs *pairs, Site cell) {
    Strays fewest = {.count = SIZE_MAX};
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        if (wave->direction[normal] != 0) {
            Strays strays = stack_strays(wave, normal, pairs);
            // A stray cell of the background differs from a shape in the stack's own column.
            const Site column = wave->medium.e;
            if (strays.count > 0 && !shape_near(wave->medium.media, strays.first)) {
                strays.first = site_moved(
                    column, normal, site_index(strays.first, normal) - site_index(column, normal));
            }
            fewest = strays.count < fewest.count ? strays : fewest;
        }
    }
    return fewest.count > 0 ? fewest.first : cell;
}

Status box_faces_check(const SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs,
                       Report *report) {
    const LaunchMedium medium = wave->medium;
    const double frequency = builder->excitation->frequency;
    TRY(launch_medium_check(medium, builder->source, frequency, report));
    UniformMedium uniform = launch_medium_uniform(medium, frequency);
    TRY(crystal_wave_check(builder, wave, &uniform.ignored_slots, report));
    size_t first = pairs->count;
#pragma omp parallel for reduction(min : first) if (pairs->count > MANY_PAIRS)
    for (size_t k = 0; k < pairs->count; k++) {
        if (k < first && !(medium_fills_cell(&uniform, pairs->items[k].inside) &&
                           medium_fills_cell(&uniform, pairs->items[k].outside))) {
            first = k;
        }
    }
    if (first == pairs->count) {
        return STATUS_OK;
    }
    const TfsfPair *pair = &pairs->items[first];
    const Site cell = medium_fills_cell(&uniform, pair->inside) ? pair->outside : pair->inside;
    return report_crossing(builder->source, medium, cell_to_blame(wave, pairs, cell), report);
}
