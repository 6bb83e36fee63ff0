// What the user asked for, checked and in SI units. Angles are in radians, anticlockwise from +x.
// A third length in the domain's size makes a scenario 3-D. In 2-D, every length along z is 0.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/components.h"
#include "core/picture.h"
#include "core/pool.h"
#include "scenario/element.h"
#include "scenario/material.h"
#include "scenario/shape.h"

typedef struct {
    const char *name;
    double value;
    const char *unit; // the SI unit, or ""
} Parameter;

static const double FIT_TOLERANCE_AUTO = -1;

typedef enum { SMOOTHING_OFF, SMOOTHING_FULL, SMOOTHING_DIAGONAL } Smoothing;

typedef struct {
    Section section;
    double size[AXES_3D], center[AXES_3D];
    double cell[AXES_3D]; // all 0: auto; on a graded grid, the largest
    double resolution;
    bool graded;
    double growth;      // the largest ratio of neighbouring cells
    double subdivision; // how many times smaller all cells of a graded grid are made: 1 as read
    double skin_cell;   // 0 as read; or that of another uniform grid, whose conductors are kept
    Symmetry symmetry[AXES_3D];
    bool finds_symmetry;       // along the axes whose `symmetry_` key is not given
    Polarization polarization; // POLARIZATION_BOTH in 3-D
    size_t background;         // index into materials
    Boundary boundary[AXES_3D][SIDE_COUNT];
    double bloch[AXES_3D];   // as given, in units of 2π / period
    bool has_bloch[AXES_3D]; // whether that, a slanted wave or a band path turns the field's phase
    int64_t pml_cells;
    Smoothing
        smoothing; // SMOOTHING_DIAGONAL at most, and no correction, with the methods of release 1
    bool corrects_dispersion;
    double fit_tolerance; // a share, or FIT_TOLERANCE_AUTO; 0 keeps the library's fits
} Domain;

// The end of a loop over the domain's axes.
static inline Axis domain_axes(const Domain *domain) {
    return domain->polarization == POLARIZATION_BOTH ? AXES_3D : AXES_2D;
}

static inline bool domain_has_bloch(const Domain *domain) {
    return domain->has_bloch[AXIS_X] || domain->has_bloch[AXIS_Y] || domain->has_bloch[AXIS_Z];
}

enum { CURRENT_RELEASE = 2 };

typedef struct {
    Section section;
    double time;   // 0: auto, or given in steps
    int64_t steps; // 0: not given
    double decay;
    double max_time; // 0: not given
    double courant;
    double checkpoint; // seconds of wall time between checkpoints; 0: off
    bool allow_coarse;
    // A checkpoint fits only the cells, poles and sums of the release that wrote it, so the rules
    // that lay those out are kept for each release.
    int64_t release;
} RunLength;

// A region that asks a graded grid for small cells.
typedef struct {
    Section section;
    size_t shape; // the region is the bounds of each of its copies, unless this is NO_SHAPE
    double from[AXES_3D], to[AXES_3D];
    double cell[AXES_3D];
} Refine;

typedef enum {
    WAVEFORM_CONTINUOUS,
    WAVEFORM_GAUSSIAN,
    WAVEFORM_RICKER,
    WAVEFORM_FILE,
    WAVEFORM_GAUSSIAN_DOT, // the source's amplitude has been multiplied by its peak
    WAVEFORM_GAUSSIAN_DOT_NORM
} WaveformKind;

typedef struct {
    WaveformKind kind;
    double frequency; // continuous: the carrier; Gaussian: the band's middle; others: the peak
    Band band;        // Gaussian
    Numbers times;    // file: rising
    Numbers values;   // file
    // Of a file's columns: the size in SI units that its header gives, or 0. `times` are in
    // seconds, and `values` as they stand.
    double time_unit, value_unit;
    double delay, phase;
    bool in_wavelengths; // as its band or frequency was typed
    // The pulse covers at least this share of its frequency, which makes it shorter. It still
    // serves only `band`.
    double least_width;
    bool rises_linearly; // continuous
    bool may_hold_dc;    // a lumped port's resistor drains the charge
    bool drives_bloch;   // its analytic signal must then hold no negative frequencies
} Waveform;

typedef struct {
    Axis axis;
    int sign; // 1 or -1
} Direction;

// Which of a guide's modes are counted: all, or those whose E lies mostly in the chip's plane (TE)
// or across it (TM).
typedef enum { MODES_ALL, MODES_TE, MODES_TM } ModeFamily;

// Ports and monitors bring the last three kinds, which have their sections. The last gives only a
// band, to a scenario that solves for modes and steps nothing.
typedef enum {
    SOURCE_POINT,
    SOURCE_LINE,
    SOURCE_PLANE,
    SOURCE_BEAM,
    SOURCE_MODE,
    SOURCE_LUMPED,
    SOURCE_BANDS,
    SOURCE_SILENT
} SourceKind;

typedef struct {
    Section section;
    SourceKind kind;
    Waveform waveform;
    double amplitude;
    // Point, line. A plane wave in 3-D has this field along the part of this axis that lies across
    // its path; that part is never 0.
    Component component;
    bool follows_line; // in 3-D: the current flows along the line, and `component` is its largest
    double position[AXES_3D];              // point, beam
    double from[AXES_3D], to[AXES_3D];     // line, mode
    double center[AXES_3D], size[AXES_3D]; // plane; size is 0 where not given
    double angle;                          // plane, beam
    double elevation;    // plane, beam: from the x-y plane towards +z, within ±π/2
    double waist, focus; // beam
    Direction direction; // mode; a beam crosses its launch plane so, or has sign 0 at right angles
    int64_t mode;
    ModeFamily family;
    size_t port; // if ports are excited: the one that it drives
} Source;

// Whether `from` and `to` give its place.
static inline bool source_has_ends(const Source *source) {
    return source->kind == SOURCE_LINE || source->kind == SOURCE_MODE ||
           source->kind == SOURCE_LUMPED;
}

// Of a plane wave or a beam: one part of the unit vector along which it travels.
static inline double source_direction(const Source *source, Axis axis) {
    const double level = axis == AXIS_X ? cos(source->angle) : sin(source->angle);
    return axis == AXIS_Z ? sin(source->elevation) : cos(source->elevation) * level;
}

typedef enum {
    MONITOR_PROBE,
    MONITOR_FIELD,
    MONITOR_FLUX,
    MONITOR_TRANSMISSION,
    MONITOR_SCATTERING,
    MONITOR_FARFIELD,
    MONITOR_PORT,
    MONITOR_RESONANCE,
    MONITOR_DIFFRACTION,
    MONITOR_BANDS,
    MONITOR_EMISSION,
    MONITOR_MODES,
    MONITOR_LUMPED,  // a [port] of that type
    MONITOR_NETWORK, // the [ports] section, whose result is the S-matrix
    MONITOR_DESIGN   // the field in a design, which a model adds for gradients; it has no result
} MonitorKind;

typedef enum { FAR_CUT, FAR_SPHERE, FAR_MONOSTATIC } FarDirections;

typedef struct {
    Section section;
    MonitorKind kind;
    Numbers frequencies; // as listed; empty where not given
    Band band;
    bool in_wavelengths;      // as its band, or else the first source's, was typed
    int64_t count;            // 0: not given
    double position[AXES_3D]; // probe, resonance
    // Field, closed flux. The size is all 0 where not given; a field's may be 0 along some axes.
    double center[AXES_3D], size[AXES_3D];
    double spacing;     // field: between its points; 0: not given
    bool fully_sampled; // flux, transmission, scattering, far field: no site may be skipped
    // Open flux, port: the ends of a line, or in 3-D opposite corners of a rectangle. They are
    // equal along the direction's axis, and differ along the others.
    double from[AXES_3D], to[AXES_3D];
    Direction direction;
    int64_t mode;         // port
    int64_t mode_count;   // modes
    ModeFamily family;    // port, modes
    bool is_port_section; // a port monitor that a [port] stands for
    size_t element;       // lumped port: its resistor
    size_t shape;         // design: its pattern
    int64_t angles;       // far field
    Axis cut_normal;      // far field: its angles run from one slice_axis of this towards the other
    Component component;  // resonance
    FarDirections far_directions;
    bool maps_absorption; // field
} Monitor;

typedef struct {
    char letter;       // G for the zone's centre
    double k[AXES_3D]; // in units of 2π / period
} ZoneCorner;

// The wave vectors of a band diagram.
typedef struct {
    const ZoneCorner *corners;
    size_t corner_count; // 0 without a bands monitor
    size_t leg_points;   // on each leg, with its start
    bool is_hexagonal;   // the domain then holds two primitive cells
} BandPath;

// The first six are the Components.
typedef enum {
    VIEW_EX,
    VIEW_EY,
    VIEW_EZ,
    VIEW_HX,
    VIEW_HY,
    VIEW_HZ,
    VIEW_DZ,
    VIEW_INTENSITY,
    VIEW_ENERGY,
    VIEW_EPSILON,
    VIEW_FIELD_COUNT
} ViewField;

typedef enum {
    COLORMAP_AUTO,  // by field
    COLORMAP_NIGHT, // blue, black, orange
    COLORMAP_DAY,   // blue, white, red
    COLORMAP_INFERNO,
    COLORMAP_VIRIDIS,
    COLORMAP_GRAY,
    COLORMAP_COUNT
} Colormap;

typedef enum { SCALE_LINEAR, SCALE_DB } Scale;

typedef enum { PROJECTION_SLICE, PROJECTION_PERSPECTIVE, PROJECTION_THREE_SLICES } Projection;

typedef struct {
    Section section;
    ViewField field;
    Colormap colormap;
    Scale scale;
    double range;          // the value at full colour, in the field's SI unit; 0: auto
    int64_t size[AXES_2D]; // pixels
    int64_t coarsen;       // 0: auto
    Reduce reduce;
    double rotate, spin;
    bool overlay;
    Axis slice_normal;     // AXIS_Z in 2-D
    double slice_position; // along the normal, within the domain
    Projection projection;
    double slice_places[AXES_3D]; // m: of the slices across the other axes
    double azimuth, elevation;    // of the eye: from +x towards +y, and from there towards +z
    double zoom;
    Cutaway cutaway;
} View;

typedef struct {
    Section section;
    const char *directory; // NULL: not given; like `video`, joined to the scenario's folder
    int64_t frames;        // -1: not given
    int64_t frame_every_steps;
    double frame_every_time; // at most one of the two is not 0
    const char *video;       // NULL: not given
    double fps;
    bool loop;
    int64_t snapshots;
} Output;

typedef struct {
    Section section;
    const char *parameter; // as [params] spells it; NULL if nothing is swept
    const char *unit;      // the SI unit, or ""
    Numbers values;        // one a run

    // A radargram loses its mean trace, and is multiplied by time to this power.
    bool removes_background;
    double time_gain;
} Sweep;

// The earliest stage of a run that a key can change. It can change the later ones too.
typedef enum {
    AFFECTS_MEDIA,   // the grid and its coefficients, which a sweep's runs share if they can
    AFFECTS_FIELDS,  // the state after a given step, measurements included: a checkpoint
    AFFECTS_RESULTS, // those of a finished run
    AFFECTS_NOTHING  // but pictures, files and messages
} KeyEffect;

typedef struct Contents Contents;

typedef struct {
    const char *path; // as given
    const char *name; // the file's name without folder and extension
    const char *text; // the file, in UTF-8
    const char *const *overrides;
    size_t override_count;
    const char *const *files; // the paths that were read: `path`, then tables and images
    const Contents *contents; // one a file: what it held
    size_t file_count;

    Domain domain;
    RunLength run;
    View view;
    Output output;
    Sweep sweep;
    BandPath band_path;
    Parameter *parameters;
    Material *materials; // those that the domain or a shape uses
    Shape *shapes;       // a later one covers an earlier one
    Refine *refines;
    LumpedElement *elements;
    size_t element_count;
    Source *sources;
    Monitor *monitors;
    size_t parameter_count, material_count, shape_count, refine_count, source_count, monitor_count;

    // 0 unless [port] sections are excited. They are then the first monitors, and MONITOR_NETWORK
    // follows them. Each source drives one of them, in a run of its own.
    size_t port_count;

    uint64_t fingerprints[AFFECTS_NOTHING]; // see fingerprint.h

    Pool pool; // owns all of the above
} Scenario;

static inline bool scenario_has_monitor(const Scenario *scenario, MonitorKind kind) {
    bool has = false;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        has |= scenario->monitors[m].kind == kind;
    }
    return has;
}

static inline size_t scenario_design_count(const Scenario *scenario) {
    size_t count = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        count += scenario->shapes[k].design.role == DESIGN_PATTERN;
    }
    return count;
}

static inline bool scenario_needs_run(const Scenario *scenario) {
    return scenario->source_count == 0 || scenario->sources[0].kind != SOURCE_SILENT;
}

// Each is "SECTION.KEY=VALUE" or "SECTION.NAME.KEY=VALUE"; a later one wins.
typedef struct {
    const char *const *items;
    size_t count;
} Overrides;

// Both report every mistake they find, and give a scenario only if there is none.
Status scenario_load(const char *path, Overrides overrides, Scenario **scenario, Report *report);
// As if the file at `path` held `text`.
Status scenario_parse(const char *path, const char *text, Overrides overrides, Scenario **scenario,
                      Report *report);
// The scenario with one of its sweep's values, and no sweep. It reads no file, but borrows the
// tables and images of `swept`, which must outlive it.
Status scenario_of_run(const Scenario *swept, size_t run, Scenario **scenario, Report *report);
void scenario_free(Scenario *scenario);

// The text with the overrides written into it, so that it gives the same scenario without them.
// Comments, layout and parameters stay. `path` is for messages. The caller frees the result.
Status scenario_rewrite(const char *path, const char *text, Overrides overrides, char **result,
                        Report *report);

// The words that a scenario uses for these values.
const char *view_field_name(ViewField field);
const char *colormap_name(Colormap colormap);
