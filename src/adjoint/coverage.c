#include "adjoint/coverage.h"

#include "geometry/gap.h"
#include "grid/locate.h"
#include "media/design_mixing.h"
#include "model/design_monitors.h"

// Cells within a design's sites from which on a point's weights no longer see its faces.
enum { FACE_REACH = 4 };

typedef struct {
    const Model *model;
    const Shape *pattern;
    Box sites[SLOTS_3D]; // empty for a magnetic slot
} Reach;

// `margin` narrows the design's sites along the axes on which they end.
static bool holds_site(const Reach *reach, Site site, int64_t margin) {
    const Grid *grid = &reach->model->grid;
    const Box *box = &reach->sites[site.slot];
    bool holds = box_site_count(box) > 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && holds; axis++) {
        const int64_t extent = box_extent(box, axis);
        const int64_t offset = grid_wrap(grid, axis, site_index(site, axis) - box->from[axis]);
        const int64_t own = extent >= grid->cells[axis] ? 0 : margin;
        holds = offset >= own && offset < extent - own;
    }
    return holds;
}

static bool meets_box(const Reach *reach, Slot slot, const Box *sites) {
    bool meets = false;
    for (int64_t n = 0; n < box_site_count(sites) && !meets; n++) {
        meets = holds_site(reach, site_in_box(sites, slot, n), 0);
    }
    return meets;
}

static Status refuse(const Reach *reach, const char *noun, const Section *section,
                     const char *remedy, Report *report) {
    return report_error(report, section->origin,
                        "%s '%s' touches design '%s', whose densities would then change it too, "
                        "which gradients do not cover; %s",
                        noun, section->name, reach->pattern->section.name, remedy);
}

static const char APART[] = "leave two cells between them";
static const char APART_OR_WITHIN[] = "move it two cells out of the design, or four cells into it";

static const Source *source_of_signal(const Model *model, uint32_t signal) {
    const Signals *signals = &model->sources.signals;
    size_t generator = 0, source = 0;
    for (size_t end = signals->generators[0].signal_count; signal >= end;) {
        end += signals->generators[++generator].signal_count;
    }
    while (generator >= model->sources.items[source].generator_end) {
        source++;
    }
    return &model->scenario->sources[source];
}

static Status check_sources(const Reach *reach, Report *report) {
    const Problem *problem = &reach->model->whole;
    for (size_t k = 0; k < problem->current_count; k++) {
        const Current *current = &problem->currents[k];
        for (uint32_t n = 0; n < current->term_count && holds_site(reach, current->site, 0); n++) {
            const Source *source =
                source_of_signal(reach->model, problem->terms[current->first_term + n].signal);
            const bool is_current = source->kind == SOURCE_POINT || source->kind == SOURCE_LINE;
            if (!is_current || !holds_site(reach, current->site, FACE_REACH)) {
                return refuse(reach, reach->model->scenario->port_count > 0 ? "port" : "source",
                              &source->section, is_current ? APART_OR_WITHIN : APART, report);
            }
        }
    }
    return STATUS_OK;
}

static bool probe_is_at_face(const Reach *reach, const MonitorInfo *info) {
    bool at_face = false;
    for (Slot slot = SLOT_HX; slot < grid_slots(&reach->model->grid); slot++) {
        const ProbeWeights *probe = &info->probe[slot];
        at_face |= box_area(&probe->reach) > 0 && meets_box(reach, slot, &probe->reach);
    }
    return at_face;
}

// These are fitted to the media at their faces.
static bool faces_meet(const Reach *reach, const MonitorInfo *info) {
    const DftRegion *regions = &reach->model->whole.dft_regions[info->first_region];
    bool meet = false;
    for (size_t n = 0; n < 2 * info->faces.count && !meet; n++) {
        meet = meets_box(reach, regions[n].slot, &regions[n].box);
    }
    return meet;
}

static Status check_monitors(const Reach *reach, Report *report) {
    const Model *model = reach->model;
    for (size_t m = 0; m < design_monitors_first(model->scenario); m++) {
        const Monitor *monitor = &model->scenario->monitors[m];
        const MonitorInfo *info = &model->monitors.items[m];
        if (!monitor_is_differentiated(model, m) || info->frequencies.count == 0) {
            continue;
        }
        if (monitor->kind == MONITOR_PROBE && probe_is_at_face(reach, info)) {
            return refuse(reach, "probe", &monitor->section, APART_OR_WITHIN, report);
        }
        if (monitor->kind != MONITOR_FLUX && faces_meet(reach, info)) {
            return refuse(reach, monitor->is_port_section ? "port" : "monitor", &monitor->section,
                          APART, report);
        }
    }
    return STATUS_OK;
}

static Status check_elements(const Reach *reach, Report *report) {
    const Model *model = reach->model;
    for (size_t k = 0; k < model->scenario->element_count; k++) {
        const LumpedElement *element = &model->scenario->elements[k];
        Gap gap;
        if (!gap_find(model->media.geometry, element, &gap)) {
            return report_out_of_memory(report);
        }
        if (meets_box(reach, gap.slot, &gap.sites)) {
            return refuse(reach, element_noun(element), &element->section, APART, report);
        }
    }
    return STATUS_OK;
}

static Status check_sides(const Reach *reach, Report *report) {
    const Grid *grid = &reach->model->grid;
    const Shape *pattern = reach->pattern;
    for (int n = 0; n < SIDE_COUNT * (int)grid_axes(grid); n++) {
        const Axis axis = (Axis)(n / SIDE_COUNT);
        const Side side = (Side)(n % SIDE_COUNT);
        const double outwards = side == SIDE_LOW ? -1 : 1;
        const double face = pattern->center[axis] + outwards * pattern->size[axis] / 2;
        const double room = outwards * ((side == SIDE_LOW ? grid->from : grid->to)[axis] - face);
        if (grid->layer[axis][side] > 0 && room < grid_layer_width(grid, axis, side)) {
            return report_error(report, section_origin(&pattern->section, "size"),
                                "design '%s' reaches the open side %c%c, and gradients do not "
                                "cover the PML or an absorber; leave two cells between them",
                                pattern->section.name, "-+"[side], "xyz"[axis]);
        }
    }
    return STATUS_OK;
}

Status coverage_check(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    for (size_t m = design_monitors_first(scenario); m < scenario->monitor_count; m++) {
        Reach reach = {model, .pattern = &scenario->shapes[scenario->monitors[m].shape]};
        for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid); slot++) {
            reach.sites[slot] = slot_is_electric(&model->grid, slot)
                                    ? design_sites(&model->grid, reach.pattern, slot)
                                    : (Box){0};
        }
        TRY(check_sides(&reach, report));
        TRY(check_sources(&reach, report));
        TRY(check_monitors(&reach, report));
        TRY(check_elements(&reach, report));
    }
    return STATUS_OK;
}
