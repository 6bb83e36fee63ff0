#include "modes/guide.h"

#include <math.h>

#include "core/constants.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "media/surface_loss.h"
#include "modes/slant.h"
#include "scenario/limits.h"

GuideLine guide_line_of_source(const Source *source) {
    return (GuideLine){&source->section,  source->from, source->to,
                       source->direction, source->mode, source->family};
}

GuideLine guide_line_of_monitor(const Monitor *monitor) {
    return (GuideLine){&monitor->section,  monitor->from, monitor->to,
                       monitor->direction, monitor->mode, monitor->family};
}

static Slot slot_of_field(const Guide *guide, GuideField field) {
    const Axis normal = guide->face.normal;
    if (field == E_ALONG || field == H_ALONG) {
        return slot_of(field == E_ALONG ? PHASE_E : PHASE_H, normal);
    }
    const Slot e_slot = slot_of(PHASE_E, guide->across[field % AXES_3D].axis);
    return field < H_U ? e_slot : tangential_h_slot(e_slot, normal);
}

Site guide_site(const Guide *guide, GuideField field, GuidePlace place) {
    const bool on_face = field == E_ALONG || field == H_U || field == H_V;
    int64_t index[AXES_3D] = {0};
    index[guide->face.normal] = guide->face.index + (!on_face && guide->line.direction.sign > 0);
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        index[guide->across[across].axis] = guide->across[across].first + place.at[across];
    }
    return site_at(slot_of_field(guide, field), index);
}

int64_t guide_element(const Guide *guide, GuideField field, GuidePlace place) {
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const GuideSpan *span = &guide->across[across];
        int64_t *at = &place.at[across];
        *at = span->wraps ? index_in_period(*at, span->count) : *at;
        if (*at < -field_is_staggered(field, across) || *at >= span->count) {
            return -1;
        }
    }
    return (place.at[ACROSS_V] + 1) * (guide->across[ACROSS_U].count + 1) + place.at[ACROSS_U] + 1;
}

double guide_width(const Guide *guide, GuideField field, Across across, int64_t index) {
    const Grid *grid = guide->media->grid;
    const GuideSpan *span = &guide->across[across];
    if (span->axis >= grid_axes(grid)) {
        return 1;
    }
    const Site site = guide_site(guide, field, place_moved((GuidePlace){0}, across, index));
    return grid_relative_width(grid, site, span->axis) * cos(span->slant) *
           grid_locate_along(grid, site, span->axis).share;
}

// Within the domain, only conductors' surfaces give μ a loss. A mode has theirs at its own
// frequency.
static double complex site_response(const Media *media, Site site, double frequency) {
    const double complex response = media_response(media, site, frequency);
    if (cimag(response) == 0 || slot_is_electric(media->grid, site.slot)) {
        return response;
    }
    const ResistanceRatio ratio =
        surface_resistance_ratio(media->scenario, media->grid, media->frequency, frequency);
    return creal(response) + I * cimag(response) * (ratio.least + ratio.most) / 2;
}

double complex guide_response(const Guide *guide, GuideField field, GuidePlace place,
                              double frequency) {
    const Site site = guide_site(guide, field, place);
    const int64_t element = guide->mixtures[field] ? guide_element(guide, field, place) : -1;
    return element >= 0 && guide->mixtures[field][element].count > 0
               ? slant_epsilon(guide->media, &guide->mixtures[field][element], site.slot, frequency)
               : site_response(guide->media, site, frequency);
}

double guide_wave_number(const Guide *guide, double frequency) {
    const Grid *grid = guide->media->grid;
    return 2 / grid->dt * sin(PI * frequency * grid->dt) * grid_reference_length(grid) /
           SPEED_OF_LIGHT;
}

double guide_step(const Guide *guide) {
    return grid_relative_width(guide->media->grid, guide_site(guide, H_V, (GuidePlace){0}),
                               guide->face.normal);
}

// From the face to a place so many nodes past it along the normal, in units of guide_step.
static double steps_from_face(const Guide *guide, double nodes) {
    const double face = (double)guide->face.index + 0.5;
    const Axis normal = guide->face.normal;
    return grid_span(grid_corrected(guide->media->grid), node_slot(normal), normal, face,
                     face + nodes) /
           guide_step(guide);
}

double guide_skew(const Guide *guide) {
    return guide->line.direction.sign *
           (steps_from_face(guide, 0.5) + steps_from_face(guide, -0.5)) / 2;
}

void guide_shift(Guide *guide, int cells) {
    const int sign = guide->line.direction.sign;
    const double step = guide_step(guide);
    guide->offset += sign * steps_from_face(guide, cells * sign);
    guide->face.index += cells * sign;
    guide->offset *= step / guide_step(guide);
}

static Status check_inside(const Grid *grid, GuideLine line, Report *report) {
    const bool from_inside = point_in_domain(grid, line.from);
    if (from_inside && point_in_domain(grid, line.to)) {
        return STATUS_OK;
    }
    const char *key = from_inside ? "to" : "from";
    return report_error(report, section_origin(line.section, key),
                        "'%s' of '%s' lies outside the domain; move it inside, or enlarge the "
                        "domain's 'size'",
                        key, line.section->name);
}

// The span covers every cell that the line touches.
static void place_span(const Grid *grid, Guide *guide, GuideSpan *span) {
    const Axis axis = span->axis;
    const Box domain = nodes_of_domain(grid);
    const double ends[] = {guide->line.from[axis], guide->line.to[axis]};
    const double low = node_index(grid, axis, fmin(ends[0], ends[1]));
    const double high = node_index(grid, axis, fmax(ends[0], ends[1]));
    span->first = index_max(llround(low - GRID_TOLERANCE), domain.from[axis]);
    span->count = index_min(llround(high + GRID_TOLERANCE) + 1, domain.to[axis]) - span->first;
    span->wraps =
        grid_is_3d(grid) && grid_is_periodic(grid, axis) && span->count >= grid->cells[axis];
    span->count = span->wraps ? grid->cells[axis] : span->count;
    const int64_t end = span->first + span->count;
    span->open[SIDE_LOW] =
        !span->wraps && !(span->first == 0 && side_is_wall(grid, axis, SIDE_LOW));
    span->open[SIDE_HIGH] =
        !span->wraps && !(end > grid->cells[axis] && side_is_wall(grid, axis, SIDE_HIGH));
    guide->face.from[axis] = (double)span->first - 0.5;
    guide->face.to[axis] = (double)end - 0.5;
}

static void place_face(const Grid *grid, Guide *guide) {
    const GuideLine *line = &guide->line;
    const Axis normal = line->direction.axis;
    const Box domain = nodes_of_domain(grid);
    const double place = node_index(grid, normal, line->from[normal]);
    const int64_t index =
        index_max(index_min((int64_t)floor(place + GRID_TOLERANCE), domain.to[normal] - 2),
                  domain.from[normal]);
    guide->across[ACROSS_U].axis = normal == AXIS_X ? AXIS_Y : AXIS_X;
    guide->across[ACROSS_V] = (GuideSpan){normal == AXIS_Z ? AXIS_Y : AXIS_Z, .count = 1};
    guide->face = (FluxFace){normal, slot_of(PHASE_E, guide->across[ACROSS_V].axis), index,
                             .weight = line->direction.sign};
    for (int across = ACROSS_U; across < (int)grid_axes(grid) - 1; across++) {
        place_span(grid, guide, &guide->across[across]);
    }
    guide->offset =
        grid_span(grid_corrected(grid), node_slot(normal), normal, place, (double)index + 0.5) /
        guide_step(guide) * line->direction.sign;
}

static bool conducts(const Guide *guide, GuideField field, int64_t k) {
    const Media *media = guide->media;
    const Site site = guide_site(guide, field, (GuidePlace){{k}});
    return isinf(creal(media_immittance(media, site, media->frequency)));
}

// Whether a conductor or a wall lies between node k and the next one on a side.
static bool is_blocked(const Guide *guide, int64_t k, Side side) {
    return conducts(guide, H_ALONG, side == SIDE_LOW ? k - 1 : k) ||
           conducts(guide, E_V, side == SIDE_LOW ? k - 1 : k + 1);
}

static Status stop_at_conductors(Guide *guide, Report *report) {
    GuideSpan *span = &guide->across[ACROSS_U];
    int64_t low = (span->count - 1) / 2, high = low;
    if (conducts(guide, E_V, low) || conducts(guide, H_V, low)) {
        return report_error(report, section_origin(guide->line.section, "from"),
                            "the middle of the line of '%s' lies in a conductor; draw 'from' and "
                            "'to' across the inside of the guide",
                            guide->line.section->name);
    }
    while (low > 0 && !is_blocked(guide, low, SIDE_LOW)) {
        low--;
    }
    while (high + 1 < span->count && !is_blocked(guide, high, SIDE_HIGH)) {
        high++;
    }
    span->open[SIDE_LOW] = !is_blocked(guide, low, SIDE_LOW);
    span->open[SIDE_HIGH] = !is_blocked(guide, high, SIDE_HIGH);
    span->first += low;
    span->count = high - low + 1;
    return STATUS_OK;
}

static Status check_size(const Guide *guide, Report *report) {
    const int64_t u = guide->across[ACROSS_U].count, v = guide->across[ACROSS_V].count;
    if (u * v <= LIMIT_MODE_CELLS) {
        return STATUS_OK;
    }
    return report_error(report, section_origin(guide->line.section, "from"),
                        "the rectangle of '%s' has %lld x %lld cells, and the mode solver's limit "
                        "is %d; draw it closer around the guide, or use 'grid = graded'",
                        guide->line.section->name, (long long)u, (long long)v, LIMIT_MODE_CELLS);
}

Status guide_open(const Media *media, GuideLine line, Guide *guide, Report *report) {
    TRY(check_inside(media->grid, line, report));
    *guide = (Guide){media, .line = line};
    place_face(media->grid, guide);
    return grid_is_3d(media->grid) ? check_size(guide, report) : stop_at_conductors(guide, report);
}
