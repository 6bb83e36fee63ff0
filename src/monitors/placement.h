// Where each kind of monitor takes its samples, and whether the scenario meets its needs.
#pragma once

#include "geometry/gap.h"
#include "grid/flux_faces.h"
#include "monitors/dft.h"
#include "monitors/far_stack.h"
#include "monitors/probes.h"
#include "monitors/quadrature.h"
#include "sources/sources.h"

// The sites of H at which a face is summed: all combinations of its rows' indices.
typedef struct {
    SiteRow rows[AXES_3D];
} FaceSites;

static inline int64_t face_site_count(const FaceSites *sites) {
    return sites->rows[AXIS_X].count * sites->rows[AXIS_Y].count * sites->rows[AXIS_Z].count;
}

// What the analysis needs to know of a built monitor. A probe and a field monitor have one DFT
// region a slot, and a design one for each electric slot. The others have two a face: for its E,
// then for its H.
typedef struct {
    Numbers frequencies;                  // Hz; none for a monitor without a spectrum
    size_t first_frequency, first_region; // among the problem's
    FluxFaces faces;
    const FaceSites *face_sites; // one a face
    bool is_thinned;             // whether those leave out sites
    // Transmission and scattering: the faces before this one see the scattered field alone.
    size_t first_total_face;
    double low[AXES_3D], high[AXES_3D]; // m: a field monitor's first and last corner
    Numbers points[AXES_3D];            // m: of a field monitor's maps; none along z in 2-D
    ProbeWeights probe[SLOTS_3D];       // of a probe or a resonance monitor
    FarStack stack;                     // of a far-field monitor
    DftWindow window;                   // of the sums for a resonance monitor's profiles
    Gap gap;                            // of a lumped port, which has one region
    const GuidedModes *modes;           // of a port or a modes monitor
} MonitorInfo;

typedef struct {
    const Monitor *monitor;
    const Media *media;
    const Sources *sources;
    MonitorInfo *info;
} MonitorBuilder;

// Fills the faces or the corners of the info, which already has its frequencies.
Status monitor_place(const MonitorBuilder *builder, Report *report);

// The medium in the middle of the first face.
static inline LaunchMedium medium_on_faces(const Media *media, const MonitorInfo *info) {
    const FluxFace *face = &info->faces.items[0];
    return (LaunchMedium){media, face_middle(face, face->e_slot),
                          face_middle(face, face_h_slot(face))};
}

// About how many sites a monitor gathers at each of its frequencies, and no fewer.
double monitor_site_estimate(const Grid *grid, const Monitor *monitor);
// The box of a field or closed flux monitor, in metres. Its default is the whole domain.
void monitor_box(const Grid *grid, const Monitor *monitor, double low[AXES_3D],
                 double high[AXES_3D]);
