#include "sources/beam_checks.h"

#include "core/format.h"
#include "sources/beam_optics.h"

static ShortText length_text(const Grid *grid, double length) {
    return format_quantity(length * grid_reference_length(grid), "m", 3);
}

Status beam_check_position(const Grid *grid, const Source *source, Report *report) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double position = source->position[axis];
        const double slack = BEAM_OFF_SITE * grid_cell_at(grid, axis, position);
        if (position < grid->from[axis] - slack || position > grid->to[axis] + slack) {
            return report_error(report, section_origin(&source->section, "position"),
                                "the 'position' of source '%s' lies outside the domain; move it "
                                "inside, or enlarge the domain's 'size'",
                                source->section.name);
        }
    }
    return STATUS_OK;
}

Status beam_check_medium(LaunchMedium medium, const Source *source, const FirBand *band,
                         Report *report) {
    for (size_t f = 0; f < band->count; f++) {
        TRY(launch_medium_check(medium, source, band->hertz[f], report));
    }
    return STATUS_OK;
}

Status beam_refuse_width(const Source *source, Report *report) {
    return report_error(report, section_origin(&source->section, "focus"),
                        "beam '%s' is too many times wider than its waist where it starts; use a "
                        "shorter 'focus' or a wider 'waist'",
                        source->section.name);
}

bool beam_warn_of_waist(const Grid *grid, const Source *source, double k, Report *report) {
    const double narrowest = 2 / k;
    const bool narrower = source->waist / grid_reference_length(grid) < narrowest;
    if (narrower) {
        report_warning(report, section_origin(&source->section, "waist"),
                       "beam '%s' will be wider than its 'waist', which diffraction does not "
                       "allow; use at least %s",
                       source->section.name, length_text(grid, narrowest).text);
    }
    return narrower;
}

void beam_warn_of_edge(const Grid *grid, const Source *source, double reach, Report *report) {
    report_warning(report, section_origin(&source->section, "waist"),
                   "the domain's edge cuts beam '%s', which needs %s on either side of its "
                   "'position'; enlarge the domain, or change 'waist' or 'focus'",
                   source->section.name, length_text(grid, reach).text);
}

void beam_warn_of_shape(const Grid *grid, const Source *source, const char *shape, double reach,
                        Report *report) {
    report_warning(report, section_origin(&source->section, "position"),
                   "shape '%s' crosses the launch %s of beam '%s' and distorts it; keep %s clear "
                   "on either side of its 'position'%s",
                   shape, grid_is_3d(grid) ? "plane" : "line", source->section.name,
                   length_text(grid, reach).text,
                   source->direction.sign == 0 ? ", or turn the line with 'normal'" : "");
}
