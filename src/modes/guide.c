#include "modes/guide.h"

#include <math.h>

#include "grid/site.h"

GuideLine guide_line_of_source(const Source *source) {
    return (GuideLine){&source->section, source->from, source->to, source->direction, source->mode};
}

GuideLine guide_line_of_port(const Monitor *port) {
    return (GuideLine){&port->section, port->from, port->to, port->direction, port->mode};
}

Site guide_site(const Guide *guide, Slot slot, int64_t k) {
    const FluxFace *face = &guide->face;
    const bool ahead = slot != face_h_slot(face) && guide->line.direction.sign > 0;
    return site_on_axis(slot, face->normal, face->index + ahead, guide->first + k);
}

double guide_step(const Guide *guide) {
    const Site site = guide_site(guide, face_h_slot(&guide->face), 0);
    return grid_relative_width(guide->media->grid, site, guide->face.normal);
}

// From the face to a place so many nodes past it along the normal, in units of guide_step.
static double steps_from_face(const Guide *guide, double nodes) {
    const double face = (double)guide->face.index + 0.5;
    return grid_span(grid_corrected(guide->media->grid), SLOT_EZ, guide->face.normal, face,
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

static bool conducts(const Guide *guide, Slot slot, int64_t k) {
    const Media *media = guide->media;
    return isinf(creal(media_immittance(media, guide_site(guide, slot, k), media->frequency)));
}

// Whether a conductor or a wall lies between site k and the next one on a side.
static bool is_blocked(const Guide *guide, int64_t k, Side side) {
    return conducts(guide, guide_longitudinal_slot(guide), side == SIDE_LOW ? k - 1 : k) ||
           conducts(guide, SLOT_EZ, side == SIDE_LOW ? k - 1 : k + 1);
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

// The face covers every cell that the line touches.
static void place_face(const Grid *grid, Guide *guide) {
    const GuideLine *line = &guide->line;
    const Axis normal = line->direction.axis, across = other_axis(normal);
    const Box domain = grid_domain_box(grid, SLOT_EZ);
    const double place = grid_index(grid, SLOT_EZ, normal, line->from[normal]);
    const int64_t index =
        index_max(index_min((int64_t)floor(place + GRID_TOLERANCE), domain.to[normal] - 2),
                  domain.from[normal]);
    const double low =
        grid_index(grid, SLOT_EZ, across, fmin(line->from[across], line->to[across]));
    const double high =
        grid_index(grid, SLOT_EZ, across, fmax(line->from[across], line->to[across]));
    guide->face = (FluxFace){
        .normal = normal,
        .e_slot = SLOT_EZ,
        .index = index,
        .weight = line->direction.sign,
    };
    guide->face.from[across] = fmax(round(low - GRID_TOLERANCE), (double)domain.from[across]) - 0.5;
    guide->face.to[across] =
        fmin(round(high + GRID_TOLERANCE), (double)domain.to[across] - 1) + 0.5;
    guide->offset = grid_span(grid_corrected(grid), SLOT_EZ, normal, place, (double)index + 0.5) /
                    guide_step(guide) * line->direction.sign;
}

Status guide_open(const Media *media, GuideLine line, Guide *guide, Report *report) {
    TRY(check_inside(media->grid, line, report));
    *guide = (Guide){media, .line = line};
    place_face(media->grid, guide);
    const FluxFace *face = &guide->face;
    const Axis across = other_axis(face->normal);
    int64_t low = (int64_t)floor((face->from[across] + face->to[across]) / 2), high = low;
    if (conducts(guide, SLOT_EZ, low) || conducts(guide, face_h_slot(face), low)) {
        return report_error(report, section_origin(line.section, "from"),
                            "the middle of the line of '%s' lies in a conductor; draw 'from' and "
                            "'to' across the inside of the guide",
                            line.section->name);
    }
    while ((double)low - 1 > face->from[across] && !is_blocked(guide, low, SIDE_LOW)) {
        low--;
    }
    while ((double)high + 1 < face->to[across] && !is_blocked(guide, high, SIDE_HIGH)) {
        high++;
    }
    guide->open[SIDE_LOW] = !is_blocked(guide, low, SIDE_LOW);
    guide->open[SIDE_HIGH] = !is_blocked(guide, high, SIDE_HIGH);
    guide->first = low;
    guide->count = (size_t)(high - low + 1);
    return STATUS_OK;
}
