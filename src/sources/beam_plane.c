#include "sources/beam_plane.h"

#include "core/constants.h"
#include "grid/site.h"
#include "media/obstruction.h"
#include "sources/beam_checks.h"
#include "sources/beam_optics.h"
#include "sources/beam_sums.h"
#include "sources/fir_source.h"

enum { MOST_WAVES_2D = 4096, MOST_WAVES_3D = 512 }; // along one axis
enum { SURVEYED_ROWS = 32 };

// The run warns if the fade of grazing waves begins above this level of the beam's spectrum.
static const double STRONG_AT_FADE = 0.1;

// Lengths are over the grid's reference length.
typedef struct {
    PlaneBeam beam;
    FirBand band;
    double frequency, k; // the main ones
    BeamSpectrum spectra[FIR_FREQUENCIES];
    BeamSheet sheets[PLANE_AXES];   // in 2-D the second is empty
    double half_widths[PLANE_AXES]; // of the sheets, on their longer side
    BeamSums sums[FIR_FREQUENCIES];
} Launch;

static Site sheet_site(const Launch *launch, const BeamSheet *sheet, size_t column, size_t row) {
    const Site corner = site_at(sheet->slot, sheet->box.from);
    const Axis *axes = launch->beam.axes;
    return site_moved(site_moved(corner, axes[0], (int64_t)column), axes[1], (int64_t)row);
}

// A site's distances from `position` along the beam, and from the beam's axis.
typedef struct {
    double along, aside;
} BeamPlace;

static BeamPlace place_of(const PlaneBeam *beam, Site site) {
    double point[AXES_3D], along = 0, square = 0;
    site_position(beam->grid, site, point);
    for (size_t n = !grid_is_3d(beam->grid); n < PLANE_AXES; n++) {
        const Axis axis = beam->axes[n];
        const double offset =
            (point[axis] - beam->source->position[axis]) / grid_reference_length(beam->grid);
        along += offset * beam->ahead[axis];
        square += offset * offset;
    }
    return (BeamPlace){along, sqrt(fmax(square - along * along, 0))};
}

static double radii_at(const Launch *launch, BeamPlace place) {
    return place.aside /
           beam_radius(launch->beam.waist, launch->k, launch->beam.focus - place.along);
}

// The group delay, in seconds.
static double delay_at(const Launch *launch, BeamPlace place) {
    const PlaneBeam *beam = &launch->beam;
    const double path = place.along + beam_group_path(beam->waist, launch->k,
                                                      beam->focus - place.along, place.aside);
    return path * launch->k / (2 * PI * launch->frequency);
}

// The sites of the plane that lie in the domain, and within `reach` metres of the position.
static BeamSheet sheet_of(const PlaneBeam *beam, Axis e_axis, double reach) {
    const Grid *grid = beam->grid;
    const Slot slot = slot_of(PHASE_E, e_axis);
    const Axis normal = beam->source->direction.axis;
    Box box = grid_domain_box(grid, slot);
    for (size_t n = !grid_is_3d(grid); n < PLANE_AXES; n++) {
        const Axis axis = beam->axes[n];
        const double at = beam->source->position[axis];
        const double low = grid_index(grid, slot, axis, fmax(at - reach, grid->from[axis]));
        const double high = grid_index(grid, slot, axis, fmin(at + reach, grid->to[axis]));
        box.from[axis] = index_max(box.from[axis], (int64_t)floor(low));
        box.to[axis] = index_min(box.to[axis], (int64_t)ceil(high) + 1);
    }
    box.from[normal] = site_index(beam->middle.inside, normal);
    box.to[normal] = box.from[normal] + 1;
    return (BeamSheet){slot, box, (size_t)box_extent(&box, beam->axes[0]),
                       (size_t)box_extent(&box, beam->axes[1])};
}

static Status lay_out(Launch *launch, Report *report) {
    const PlaneBeam *beam = &launch->beam;
    const Grid *grid = beam->grid;
    const double unit = grid_reference_length(grid);
    double reach = 0;
    for (size_t f = 0; f < launch->band.count; f++) {
        launch->spectra[f] = beam_spectrum_at(beam, launch->band.hertz[f]);
        reach = fmax(reach, beam_spectrum_reach(&launch->spectra[f]));
    }
    for (size_t n = !grid_is_3d(grid); n < PLANE_AXES; n++) {
        const Axis axis = beam->axes[n];
        const double at = beam->source->position[axis];
        launch->half_widths[n] =
            fmin(reach, fmax(at - grid->from[axis], grid->to[axis] - at) / unit);
        for (size_t f = 0; f < launch->band.count; f++) {
            if (!(beam_sums_waves(&launch->spectra[f], n, launch->half_widths[n]) <=
                  (grid_is_3d(grid) ? MOST_WAVES_3D : MOST_WAVES_2D))) {
                return beam_refuse_width(beam->source, report);
            }
        }
    }
    for (size_t n = 0; n < (grid_is_3d(grid) ? PLANE_AXES : 1); n++) {
        launch->sheets[n] = sheet_of(beam, beam->axes[n], reach * unit);
    }
    return STATUS_OK;
}

static void warn_of_spectrum(const Launch *launch, Report *report) {
    const PlaneBeam *beam = &launch->beam;
    if (!beam_warn_of_waist(beam->grid, beam->source, launch->k, report) &&
        beam_spectrum_at(beam, launch->frequency).at_fade > STRONG_AT_FADE) {
        report_warning(
            report, section_origin(&beam->source->section, "waist"),
            "beam '%s' spreads so much that some of its waves would graze the %s that it "
            "leaves; they are left out, which widens it; use a wider 'waist', or less "
            "slant",
            beam->source->section.name, grid_is_3d(beam->grid) ? "plane" : "line");
    }
}

// The first site in the beam's core with another medium on either side of the plane, as an index
// into the first sheet. SIZE_MAX if there is none.
static size_t first_obstacle(const Launch *launch) {
    const BeamSheet *sheet = &launch->sheets[0];
    const Direction inward = launch->beam.source->direction;
    const UniformMedium uniform = launch_medium_uniform(launch->beam.medium, launch->frequency);
    const size_t count = sheet->columns * sheet->rows;
    size_t first = SIZE_MAX;
#pragma omp parallel for reduction(min : first) if (count > MANY_PAIRS)
    for (size_t k = 0; k < count; k++) {
        const Site site = sheet_site(launch, sheet, k % sheet->columns, k / sheet->columns);
        if (k < first && radii_at(launch, place_of(&launch->beam, site)) < BEAM_CORE &&
            !(medium_fills_cell(&uniform, site) &&
              medium_fills_cell(&uniform, site_moved(site, inward.axis, -inward.sign)))) {
            first = k;
        }
    }
    return first;
}

static void warn_of_obstacles(const Launch *launch, Report *report) {
    const PlaneBeam *beam = &launch->beam;
    const Grid *grid = beam->grid;
    const Source *source = beam->source;
    const double core = BEAM_CORE * beam_radius(beam->waist, launch->k, beam->focus);
    double widest = 0, cut = 0;
    for (size_t n = !grid_is_3d(grid); n < PLANE_AXES; n++) {
        const Axis axis = beam->axes[n];
        const double at = source->position[axis], needed = core * beam_stretch(source, axis);
        const double room = fmin(at - grid->from[axis], grid->to[axis] - at);
        widest = fmax(widest, needed);
        cut = room / grid_reference_length(grid) < needed ? fmax(cut, needed) : cut;
    }
    if (cut > 0) {
        beam_warn_of_edge(grid, source, cut, report);
    }
    const size_t first = first_obstacle(launch);
    if (first != SIZE_MAX) {
        const BeamSheet *sheet = &launch->sheets[0];
        const Site site = sheet_site(launch, sheet, first % sheet->columns, first / sheet->columns);
        const Obstruction found = obstruction_between(beam->medium.media, site, beam->medium.e);
        beam_warn_of_shape(grid, source, found.shape, widest, report);
    }
}

// A batch is one row of a sheet.
static bool sample_row(const void *wave, size_t batch, IncidentSamples *samples) {
    const Launch *launch = wave;
    const PlaneBeam *beam = &launch->beam;
    const size_t n = batch >= launch->sheets[0].rows, row = batch - n * launch->sheets[0].rows;
    const BeamSheet *sheet = &launch->sheets[n];
    if (!LIST_RESERVE(samples, sheet->columns)) {
        return false;
    }
    IncidentSample *added = samples->items + samples->count;
    samples->count += sheet->columns;
    for (size_t column = 0; column < sheet->columns; column++) {
        const Site site = sheet_site(launch, sheet, column, row);
        added[column].pair = tfsf_pair(beam->grid, site, beam->source->direction);
        added[column].delay = delay_at(launch, place_of(beam, site));
    }
    for (size_t f = 0; f < launch->band.count; f++) {
        for (size_t column = 0; column < sheet->columns; column++) {
            const FieldPair field = beam_sums_field(&launch->sums[f], n, column, row);
            added[column].e[f] = beam->source->amplitude * field.e;
            added[column].h[f] = beam->source->amplitude * field.h;
        }
    }
    return true;
}

// The delays are those within the beam's tail.
static IncidentBatches batches_of(const Launch *launch) {
    const BeamSheet *sheet = &launch->sheets[0];
    const size_t rows = sheet->rows + launch->sheets[1].rows;
    IncidentBatches batches = {sample_row, launch, rows, .stride = 1 + rows / SURVEYED_ROWS};
    for (size_t row = 0; row < sheet->rows; row++) {
        for (size_t column = 0; column < sheet->columns; column++) {
            const BeamPlace place = place_of(&launch->beam, sheet_site(launch, sheet, column, row));
            const double delay = radii_at(launch, place) < BEAM_TAIL ? delay_at(launch, place) : 0;
            batches.earliest = fmin(batches.earliest, delay);
            batches.latest = fmax(batches.latest, delay);
        }
    }
    return batches;
}

static Status add_currents(SourceBuilder *builder, Launch *launch, Report *report) {
    Pool pools[FIR_FREQUENCIES] = {0};
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(|| : failed)
    for (size_t f = 0; f < launch->band.count; f++) {
        launch->sums[f] =
            beam_sums_create(&launch->spectra[f], launch->sheets, launch->half_widths, &pools[f]);
        failed = failed || pools[f].failed;
    }
    const IncidentBatches batches = batches_of(launch);
    const Status status =
        failed ? report_out_of_memory(report) : fir_source_add_batches(builder, &batches, report);
    for (size_t f = 0; f < launch->band.count; f++) {
        pool_free(&pools[f]);
    }
    return status;
}

Status beam_plane_build(SourceBuilder *builder, Report *report) {
    const Source *source = builder->source;
    Launch launch = {.beam = plane_beam_of(builder->media, source),
                     .band = fir_band(builder->excitation),
                     .frequency = builder->excitation->frequency};
    TRY(beam_check_medium(launch.beam.medium, source, &launch.band, report));
    launch.k = fabs(creal(launch_medium_k(launch.beam.medium, launch.frequency)));
    TRY(lay_out(&launch, report));
    warn_of_spectrum(&launch, report);
    warn_of_obstacles(&launch, report);
    TRY(add_currents(builder, &launch, report));
    if (builder->lead > 0) {
        report_note(report,
                    "all sources start %s later, since the rim of beam '%s' leaves before its "
                    "middle",
                    format_quantity(builder->lead, "s", 3).text, source->section.name);
    }
    return STATUS_OK;
}
