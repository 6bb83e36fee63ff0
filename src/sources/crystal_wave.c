#include "sources/crystal_wave.h"

#include "geometry/region.h"
#include "grid/site.h"

static const Material *material_at(const Media *media, Site site) {
    double point[AXES_3D] = {0};
    site_position(media->grid, site, point);
    const Region all = region_of_geometry(media->geometry);
    return &media->scenario
                ->materials[shape_material(media->scenario, region_shape_at(&all, point))];
}

static int count_axes(const double vector[AXES_3D]) {
    return (vector[AXIS_X] != 0) + (vector[AXIS_Y] != 0) + (vector[AXIS_Z] != 0);
}

// A crystal that spans the domain across the normal, with unlike ε along the other two axes.
static const Material *birefringent_layer(const Media *media, Axis normal) {
    const Axis first = next_axis(normal), second = next_axis(first);
    const Grid *grid = media->grid;
    for (size_t k = 0; k < media->geometry->solids.count; k++) {
        const Solid *solid = &media->geometry->solids.items[k];
        const Material *own =
            &media->scenario->materials[shape_material(media->scenario, solid->shape)];
        if (own->along[first] != own->along[second] &&
            solid->bounds.from[first] < grid_line_position(grid, first, 2) &&
            solid->bounds.from[second] < grid_line_position(grid, second, 2)) {
            return own;
        }
    }
    const Material *background = &media->scenario->materials[media->scenario->domain.background];
    return background->along[first] != background->along[second] ? background : NULL;
}

static Status check_layers(const Media *media, const Source *source, const PlaneWave *wave,
                           Report *report) {
    const Material *layer = wave->on_stack && count_axes(wave->direction) == AXES_3D
                                ? birefringent_layer(media, wave->normal)
                                : NULL;
    return !layer ? STATUS_OK
                  : report_error(report, section_origin(&source->section, "angle"),
                                 "source '%s' falls on a layer of the crystal '%s' in a plane that "
                                 "holds none of its axes, which mixes the polarisations; turn that "
                                 "plane onto an axis, or use periodic sides",
                                 source->section.name, material_name(layer));
}

Status crystal_wave_check(const SourceBuilder *builder, const PlaneWave *wave,
                          unsigned *ignored_slots, Report *report) {
    const Media *media = builder->media;
    const Source *source = builder->source;
    const Material *entry = material_at(media, wave->medium.e);
    if (!material_is_crystal(entry)) {
        return check_layers(media, source, wave, report);
    }
    if (count_axes(wave->direction) > 1 || count_axes(wave->e_direction) > 1) {
        return report_error(report, section_origin(&source->section, "angle"),
                            "source '%s' starts in the crystal '%s', where a plane wave must go "
                            "along x, y or z; turn it, or start it in an isotropic material",
                            source->section.name, material_name(entry));
    }
    // TE's E lies in the slots of H.
    const bool is_te = media->grid->polarization == POLARIZATION_TE;
    const Slot own = is_te ? wave->medium.h.slot : wave->medium.e.slot;
    for (Slot slot = SLOT_HX; ignored_slots && slot < grid_slots(media->grid); slot++) {
        *ignored_slots |= (unsigned)(slot_is_electric(media->grid, slot) && slot != own) << slot;
    }
    return STATUS_OK;
}
