#include "sources/beam.h"
#include "model/model.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "sources/filter.h"
#include "sources/launch_medium.h"

enum { FEWEST_RAYS = 24, MOST_RAYS = 4096 };

// In radii of the beam: where it counts as over, where it is still felt, and where it is strong.
static const double TAIL = 3.5, RIM = 2.5, CORE = 1.5;
static const double OFF_SITE = 1e-3; // cells: keeps the launch line from passing through a site

// Lengths are in cells, and counted from the middle of the launch line.
typedef struct {
    const Model *model;
    const Source *source;
    LaunchMedium host;
    double middle[AXES_2D]; // as fractional indices of slot Z
    double ahead[AXES_3D], aside[AXES_2D];
    double waist, focus;
    double frequency;
    double half_length; // of the launch line
} Beam;

static double wave_number(const Beam *beam, double frequency) {
    return creal(host_wave_number(beam->model, beam->host, beam->ahead, frequency));
}

static double rayleigh_range(const Beam *beam, double frequency) {
    return wave_number(beam, frequency) * beam->waist * beam->waist / 2;
}

// On the launch line.
static double radius(const Beam *beam, double frequency) {
    return beam->waist * hypot(1, beam->focus / rayleigh_range(beam, frequency));
}

static double project(const Beam *beam, Site site, const double direction[AXES_2D]) {
    return (site.i - beam->middle[AXIS_X]) * direction[AXIS_X] +
           (site.j - beam->middle[AXIS_Y]) * direction[AXIS_Y];
}

// The group delay, in seconds, at an offset along the launch line. It is that of a paraxial beam,
// with the parabola widened to the sphere that holds far from the waist.
static double delay_at(const Beam *beam, double offset) {
    const double z = beam->focus, range = rayleigh_range(beam, beam->frequency);
    const double share = z * z * (z * z - range * range) / pow(z * z + range * range, 2);
    const double path = -copysign(hypot(z, offset) - fabs(z), z) * share;
    return path * wave_number(beam, beam->frequency) / (2 * PI * beam->frequency);
}

// Lists the links along one axis that the launch line cuts.
static bool list_links(const Beam *beam, Axis axis, IncidentSamples *links) {
    const Grid *grid = &beam->model->grid;
    const Box domain = grid_domain_box(grid, SLOT_EZ);
    const Axis across = other_axis(axis);
    const Direction inward = {axis, beam->ahead[axis] > 0 ? 1 : -1};
    for (int64_t k = domain.from[across]; k < domain.to[across]; k++) {
        const double lead = OFF_SITE + ((double)k - beam->middle[across]) * beam->ahead[across];
        const double cut = beam->middle[axis] - lead / beam->ahead[axis];
        const double along = inward.sign > 0 ? ceil(cut) : floor(cut);
        if (!(along >= (double)domain.from[axis] && along < (double)domain.to[axis])) {
            continue;
        }
        const Site inside = site_on_axis(SLOT_EZ, axis, (int64_t)along, k);
        if (fabs(project(beam, inside, beam->aside)) <= beam->half_length &&
            !LIST_PUSH(links, (IncidentSample){.link = link_into(grid, inside, inward)})) {
            return false;
        }
    }
    return true;
}

// The angles that matter, and how many rays keep the sum's periodic copies off the launch line.
typedef struct {
    double widest, count;
} Fan;

static Fan fan_at(const Beam *beam, double frequency) {
    const double number = wave_number(beam, frequency);
    const double widest = asin(fmin(2 * TAIL / (number * beam->waist), 1));
    const double extent =
        fmin(TAIL * radius(beam, frequency), fabs(beam->focus) + TAIL * beam->waist);
    return (Fan){widest, FEWEST_RAYS + ceil(widest * number * (beam->half_length + extent) / 2)};
}

// Adds a plane wave that has `phasor` at the waist's centre.
static void add_ray(const Beam *beam, double angle, double complex phasor, double frequency,
                    size_t bin, const IncidentSamples *links) {
    const double direction[AXES_3D] = {cos(beam->source->angle + angle),
                                       sin(beam->source->angle + angle)};
    const double complex number = host_wave_number(beam->model, beam->host, direction, frequency);
    const double complex admittance = I / site_inertia(beam->model, beam->host.vector, frequency);
    const double past = beam->focus * cos(angle);
    for (IncidentSample *lit = links->items; lit < links->items + links->count; lit++) {
        const double complex inside =
            phasor * cexp(I * number * (project(beam, lit->link.inside, direction) - past));
        const double complex outside =
            phasor * cexp(I * number * (project(beam, lit->link.outside, direction) - past));
        lit->z[bin] += inside;
        lit->g[bin] += admittance * (inside - outside);
    }
}

// The waist's profile exp(-v² / w²) has the spectrum exp(-q² w² / 4), with q = k sin(angle).
static void add_rays(const Beam *beam, double complex phasor, double frequency, size_t bin,
                     const IncidentSamples *links) {
    const Fan fan = fan_at(beam, frequency);
    const double number = wave_number(beam, frequency);
    double angles[MOST_RAYS], weights[MOST_RAYS], total = 0;
    const int count = (int)fmin(fan.count, MOST_RAYS);
    for (int k = 0; k < count; k++) {
        angles[k] = fan.widest * ((2 * k + 1.0) / count - 1);
        weights[k] = exp(-pow(number * beam->waist * sin(angles[k]) / 2, 2)) * cos(angles[k]);
        total += weights[k];
    }
    phasor *= host_scalar_per_volt(beam->model, beam->host, frequency) *
              cexp(I * number * beam->focus) / total;
    for (int k = 0; k < count; k++) {
        add_ray(beam, angles[k], phasor * weights[k], frequency, bin, links);
    }
}

// A converging beam must start at its rim, so its envelope is late by that lead.
static void light(const Beam *beam, const FilterBand *band, const IncidentSamples *links) {
    const double rim = fmin(RIM * radius(beam, beam->frequency), beam->half_length);
    const double lead = fmax(-delay_at(beam, rim), 0);
    for (IncidentSample *lit = links->items; lit < links->items + links->count; lit++) {
        lit->delay = lead + delay_at(beam, project(beam, lit->link.inside, beam->aside));
    }
    for (size_t f = 0; f < band->count; f++) {
        const double complex late = cexp(2 * PI * I * (band->hertz[f] - beam->frequency) * lead);
        add_rays(beam, beam->source->amplitude * late, band->hertz[f], f, links);
    }
}

static void warn_of_obstacles(const Beam *beam, const IncidentSamples *links, Report *report) {
    const Section *section = &beam->source->section;
    const double core = CORE * radius(beam, beam->frequency);
    const ShortText reach = format_quantity(core * beam->model->grid.cell, "m", 3);
    double low = 0, high = 0;
    const char *shape = NULL;
    for (const IncidentSample *lit = links->items; lit < links->items + links->count; lit++) {
        const double offset = project(beam, lit->link.inside, beam->aside);
        low = fmin(low, offset - 1);
        high = fmax(high, offset + 1);
        if (shape == NULL && fabs(offset) < core &&
            !host_fills_cell(beam->model, beam->host, lit->link.inside, beam->frequency)) {
            shape = shape_near(beam->model, lit->link.inside);
        }
    }
    if (fmin(-low, high) < core) {
        report_warning(report, section_origin(section, "waist"),
                       "the domain's edge cuts beam '%s', which needs %s on either side of its "
                       "'position'; enlarge the domain, or change 'waist' or 'focus'",
                       section->name, reach.text);
    }
    if (shape != NULL) {
        report_warning(report, section_origin(section, "position"),
                       "shape '%s' crosses the launch line of beam '%s' and distorts it; keep %s "
                       "clear on either side of its 'position'",
                       shape, section->name, reach.text);
    }
}

static Status place(Beam *beam, Report *report) {
    const Grid *grid = &beam->model->grid;
    const Source *source = beam->source;
    const Box domain = grid_domain_box(grid, SLOT_EZ);
    int64_t nearest[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double position = source->position[axis], slack = OFF_SITE * grid->cell;
        if (position < grid->from[axis] - slack || position > grid->to[axis] + slack) {
            return report_error(report, section_origin(&source->section, "position"),
                                "the 'position' of source '%s' lies outside the domain; move it "
                                "inside, or enlarge the domain's 'size'",
                                source->section.name);
        }
        beam->middle[axis] = grid_index(grid, SLOT_EZ, axis, position);
        nearest[axis] = index_min(index_max(llround(beam->middle[axis]), domain.from[axis]),
                                  domain.to[axis] - 1);
    }
    beam->host =
        host_at(site_on_axis(SLOT_EZ, AXIS_X, nearest[AXIS_X], nearest[AXIS_Y]), beam->ahead);
    return STATUS_OK;
}

static Status size_up(Beam *beam, const FilterBand *band, Report *report) {
    const Grid *grid = &beam->model->grid;
    const Section *section = &beam->source->section;
    const double diagonal = hypot((double)grid->cells[AXIS_X], (double)grid->cells[AXIS_Y]);
    beam->half_length = fmin(TAIL * radius(beam, band->hertz[0]) + 1, diagonal);
    if (!(fan_at(beam, band->hertz[band->count - 1]).count <= MOST_RAYS)) {
        return report_error(report, section_origin(section, "focus"),
                            "beam '%s' is hundreds of times wider than its waist where it starts; "
                            "use a shorter 'focus' or a wider 'waist'",
                            section->name);
    }
    const double narrowest = 2 / wave_number(beam, beam->frequency);
    if (beam->waist < narrowest) {
        report_warning(report, section_origin(section, "waist"),
                       "beam '%s' will be wider than its 'waist', which diffraction does not "
                       "allow; use at least %s",
                       section->name, format_quantity(narrowest * grid->cell, "m", 3).text);
    }
    return STATUS_OK;
}

Status beam_build(Model *model, size_t source, SourceInfo *launch, Report *report) {
    const Source *given = &model->scenario->sources[source];
    const Excitation *excitation = &model->excitations.items[source];
    const FilterBand band = filter_band(excitation);
    Beam beam = {.model = model,
                 .source = given,
                 .ahead = {cos(given->angle), sin(given->angle)},
                 .aside = {-sin(given->angle), cos(given->angle)},
                 .waist = given->waist / model->grid.cell,
                 .focus = given->focus / model->grid.cell,
                 .frequency = excitation->frequency};
    TRY(place(&beam, report));
    for (size_t f = 0; f < band.count; f++) {
        TRY(host_check(model, given, beam.host, band.hertz[f], report));
    }
    TRY(size_up(&beam, &band, report));
    IncidentSamples links = {0};
    const bool listed = list_links(&beam, AXIS_X, &links) && list_links(&beam, AXIS_Y, &links);
    if (listed) {
        warn_of_obstacles(&beam, &links, report);
        light(&beam, &band, &links);
    }
    const Status status = listed ? filter_feed(model, excitation, &links, launch, report)
                                 : report_out_of_memory(report);
    LIST_FREE(&links);
    return status;
}
