#include "monitors/diffraction.h"

#include "core/constants.h"
#include "media/material.h"
#include "media/obstruction.h"
#include "scenario/limits.h"

static Status check_periods(const MonitorBuilder *builder, Axis normal, Report *report) {
    const Grid *grid = builder->media->grid;
    const Scenario *scenario = builder->media->scenario;
    const Section *section = &builder->monitor->section;
    const Numbers frequencies = builder->info->frequencies;
    double most_number = 0, rows = (double)frequencies.count; // 1/m, over 2π
    for (size_t n = 0; n < frequencies.count * scenario->material_count; n++) {
        const double frequency = frequencies.values[n % frequencies.count];
        const double index =
            dielectric_index(&scenario->materials[n / frequencies.count], frequency);
        most_number = fmax(most_number, index * frequency / SPEED_OF_LIGHT);
    }
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (axis != normal && !grid_is_periodic(grid, axis)) {
            return report_error(report, section_origin(section, "type"),
                                "monitor '%s' needs periodic sides along %c, since walls mix the "
                                "orders; set 'boundary_%c = periodic', or use type = transmission",
                                section->name, "xyz"[axis], "xyz"[axis]);
        }
        rows *= axis == normal ? 1 : 1 + 2 * most_number * (grid->to[axis] - grid->from[axis]);
    }
    return rows <= LIMIT_ALL_TABLE_ROWS ? STATUS_OK
                                        : report_error(report, section_origin(section, "count"),
                                                       "monitor '%s' may have %.0f rows, and the "
                                                       "limit is %d; ask for fewer frequencies",
                                                       section->name, rows, LIMIT_ALL_TABLE_ROWS);
}

Status diffraction_check(const MonitorBuilder *builder, Report *report) {
    const Media *media = builder->media;
    const MonitorInfo *info = builder->info;
    const Section *section = &builder->monitor->section;
    TRY(check_periods(builder, info->faces.items[0].normal, report));
    if (info->first_total_face == info->faces.count) {
        return STATUS_OK;
    }
    const FluxFace *face = &info->faces.items[info->first_total_face];
    const LaunchMedium medium = {media, face_middle(face, face->e_slot),
                                 face_middle(face, face_h_slot(face))};
    const UniformMedium uniform = launch_medium_uniform(medium, media->frequency);
    const Box box = face_box(media->grid, face, face_h_slot(face));
    const bool is_open = media_inverse_material(media, medium.e) != 0 &&
                         media_inverse_material(media, medium.h) != 0;
    for (int64_t n = 0; is_open && n < box_site_count(&box); n++) {
        const Site site = site_in_box(&box, face->e_slot, n);
        if (!medium_fills_cell(&uniform, site)) {
            const Obstruction obstruction = obstruction_between(media, site, medium.e);
            return report_error(report, section_origin(section, "type"),
                                "monitor '%s' needs one material across the domain's far side, but "
                                "shape '%s' has a face there, at (%s); enlarge the domain",
                                section->name, obstruction.shape, obstruction.place.text);
        }
    }
    return STATUS_OK;
}
