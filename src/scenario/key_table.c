#include "core/constants.h"
#include "core/list.h"
#include "scenario/keys.h"
#include "scenario/limits.h"

static const Measure COORDINATE = {DIMENSION_LENGTH, -1e12, 1e12, false};
static const Measure LENGTH = {DIMENSION_LENGTH, 1e-15, 1e12, false};
static const Measure LENGTH_OR_0 = {DIMENSION_LENGTH, 0, 1e12, false};
static const Measure DURATION = {DIMENSION_TIME, 1e-21, 1e6, false};
static const Measure DURATION_OR_0 = {DIMENSION_TIME, 0, 1e6, false};
static const Measure FREQUENCY = {DIMENSION_FREQUENCY, 1e-3, 1e21, false};
static const Measure RATE = {DIMENSION_FREQUENCY, 0, 1e21, false};
static const Measure ANGLE = {DIMENSION_ANGLE, -4 * PI, 4 * PI, false};
static const Measure ELEVATION = {DIMENSION_ANGLE, -PI / 2, PI / 2, false};
static const Measure PHASE = {DIMENSION_ANGLE, -2e4 * PI, 2e4 * PI, false};
static const Measure CONDUCTIVITY = {DIMENSION_CONDUCTIVITY, 0, 1e12, false};
static const Measure STRENGTH = {DIMENSION_NONE, 0, 1e9, false};
static const Measure AMPLITUDE = {DIMENSION_OTHER, -1e15, 1e15, false};
static const Measure SWEPT = {DIMENSION_OTHER, -1e30, 1e30, false};
static const Measure POSITIVE = {DIMENSION_OTHER, 1e-30, 1e30, false};

#define NUMBER(low, high) .measures = {&(const Measure){DIMENSION_NONE, low, high, false}}
#define WHOLE(low, high) .measures = {&(const Measure){DIMENSION_NONE, low, high, true}}
#define ONE(measure) .measures = {&(measure)}
#define TWO .least = 2, .most = 2
#define PAIR(measure) ONE(measure), TWO
#define PER_AXIS .least = 2, .most = 3
#define VECTOR(measure) ONE(measure), PER_AXIS
#define OR(...)                                                                                    \
    .words = (const char *const[]) {                                                               \
        __VA_ARGS__, NULL                                                                          \
    }
#define CHOICE(...) .kind = VALUE_WORDS, OR(__VA_ARGS__)
#define SWITCH CHOICE("off", "on")
#define BOUNDARIES CHOICE("pml", "absorber", "pec", "pmc", "periodic")
#define MIRRORS CHOICE("none", "pec", "pmc")
#define COMPONENTS "ex", "ey", "ez", "hx", "hy", "hz"
#define DIRECTIONS CHOICE("+x", "-x", "+y", "-y")
#define ALL_DIRECTIONS CHOICE("+x", "-x", "+y", "-y", "+z", "-z")
// A key counts for everything in fingerprint.h, unless its row has one of these.
#define NOT_MEDIA .effect = AFFECTS_FIELDS
#define NOT_FIELDS .effect = AFFECTS_RESULTS
#define NOT_PHYSICS .effect = AFFECTS_NOTHING
#define PLACED "rectangle circle ellipse ring polygon image sphere"
#define SPECTRAL "probe field flux transmission scattering farfield port diffraction emission"

// clang-format off
static const Key DOMAIN_KEYS[] = {
    {"size", VECTOR(LENGTH), .required = true,
     .help = "The lengths along x and y, and along z for 3-D, without the absorbing layers"},
    {"center", VECTOR(COORDINATE), .fallback = "0, 0", .help = "The middle of the domain"},
    {"cell", ONE(LENGTH), .most = 3, OR("auto"), .fallback = "auto",
     .help = "The side of a cell, or one for each axis; on a graded grid, of the largest. `auto` "
             "follows `resolution`"},
    {"resolution", NUMBER(1, 1e4), .fallback = "20", .instead_of = "cell", .serves_auto = true,
     .help = "For `cell = auto`: cells per shortest wavelength in the densest material, or on a "
             "graded grid in each"},
    {"grid", CHOICE("uniform", "graded"),
     .help = "`graded` has small cells only where they are needed, and is the default if there is "
             "a `[refine]`"},
    {"growth", NUMBER(1.02, 2), .fallback = "1.3",
     .help = "The largest ratio of neighbouring cells on a graded grid"},
    {"symmetry", CHOICE("off", "auto"), .fallback = "off",
     .help = "`auto` finds the mirror planes through the domain's centre"},
    {"symmetry_x", MIRRORS, .help = "What the mirror plane across x acts as; only half is stepped"},
    {"symmetry_y", MIRRORS, .help = "The same across y"},
    {"symmetry_z", MIRRORS, .help = "3-D: the same across z"},
    {"polarization", CHOICE("tm", "te"), .fallback = "tm",
     .help = "2-D: `tm` has Ez, Hx and Hy; `te` has Hz, Ex and Ey"},
    {"background", .kind = VALUE_MATERIAL, .fallback = "vacuum",
     .help = "What fills the space between shapes"},
    {"boundary", BOUNDARIES, .fallback = "pml",
     .help = "All sides; `absorber` suits metals and crystals that reach the edge"},
    {"boundary_x", BOUNDARIES, .most = 2,
     .help = "Replaces `boundary` on both x sides, or on the left and then the right"},
    {"boundary_y", BOUNDARIES, .most = 2,
     .help = "Replaces `boundary` on both y sides, or at the bottom and then the top"},
    {"boundary_z", BOUNDARIES, .most = 2,
     .help = "3-D: replaces `boundary` on both z sides, or on the low and then the high one"},
    {"bloch", NUMBER(-1e3, 1e3), PER_AXIS, NOT_MEDIA,
     .help = "The wave vector along periodic axes, in units of 2π / period: by default 0"},
    {"pml_cells", WHOLE(1, 1000), .fallback = "16",
     .help = "The thickness of the PML, and the least thickness of an absorber"},
    {"smoothing", CHOICE("off", "on", "diagonal"), .fallback = "on",
     .help = "Follows the faces of materials within each cell; `diagonal` is cheaper, and less "
             "accurate at curved and slanted faces"},
    {"dispersion_correction", SWITCH, .fallback = "on",
     .help = "Tunes the materials so that waves in the sources' band travel at their true speed"},
    {"fit_tolerance", NUMBER(0, 0.5), OR("auto"), .fallback = "auto",
     .help = "The share by which ε and its loss may be off when a built-in material is refitted "
             "with fewer poles; 0 keeps its poles"},
};

static const Key RUN_KEYS[] = {
    {"time", ONE(DURATION), OR("auto"), .fallback = "auto", NOT_FIELDS,
     .help = "The simulated time; `auto` waits until pulses have decayed or waves are steady"},
    {"steps", WHOLE(1, 1e12), .instead_of = "time", NOT_FIELDS, .help = "The number of time steps"},
    {"decay", NUMBER(1e-30, 0.5), .fallback = "1e-8", NOT_FIELDS,
     .help = "The share of the peak energy at which `time = auto` stops"},
    {"max_time", ONE(DURATION), NOT_FIELDS, .help = "Where `time = auto` gives up, with a warning"},
    {"courant", NUMBER(1e-3, 1), .fallback = "0.99",
     .help = "The time step as a share of the largest stable one"},
    {"checkpoint", ONE(DURATION), OR("off"), .fallback = "off", NOT_PHYSICS,
     .help = "The wall time between checkpoints, such as `10 min`"},
    {"allow_coarse", SWITCH, .fallback = "no", NOT_PHYSICS,
     .help = "Runs even with under 4 cells per wavelength in some material"},
    {"release", WHOLE(1, CURRENT_RELEASE), .fallback = "2",
     .help = "Takes this release's methods and library fits, faults included; `--resume` sets it"},
};

static const Key MATERIAL_KEYS[] = {
    {"epsilon", NUMBER(1e-6, 1e9), .fallback = "1",
     .help = "The relative permittivity; with poles, its value at infinite frequency",
     .advice = "a constant negative permittivity is unstable, so give a metal a 'drude' pole"},
    {"index", NUMBER(1e-3, 3e4), .instead_of = "epsilon",
     .help = "The refractive index, which sets `epsilon` to its square"},
    {"mu", NUMBER(1e-6, 1e9), .fallback = "1", .help = "The relative permeability"},
    {"conductivity", ONE(CONDUCTIVITY), .fallback = "0", .help = "The electric conductivity",
     .advice = "gain is not supported, and 'pec' is the perfect conductor"},
    {"drude", .measures = {&FREQUENCY, &RATE}, TWO, .numbered = true,
     .help = "`FP, GAMMA` adds -fp² / (f² + i f gamma) to the permittivity"},
    {"lorentz", .measures = {&STRENGTH, &FREQUENCY, &RATE}, .least = 3, .most = 3, .numbered = true,
     .help = "`DELTA, F0, GAMMA` adds delta f0² / (f0² - f² - i f gamma)"},
    {"debye", .measures = {&STRENGTH, &DURATION}, TWO, .numbered = true,
     .help = "`DELTA, TAU` adds delta / (1 - i 2π f tau)"},
    {"valid", PAIR(FREQUENCY), NOT_PHYSICS,
     .help = "The band in which the figures hold; use outside it warns"},
    {"error", NUMBER(0, 1), NOT_PHYSICS,
     .help = "How far a fit's permittivity strays from its source, as a share"},
    {"loss_error", NUMBER(0, 1), NOT_PHYSICS,
     .help = "The same for the permittivity's imaginary part alone"},
    {"source", .kind = VALUE_TEXT, NOT_PHYSICS, .help = "Where the figures were published"},
};

static const Key SHAPE_KEYS[] = {
    {"type", CHOICE("rectangle", "circle", "ellipse", "ring", "polygon", "image", "sphere",
                    "layer"),
     .required = true, .help = "`box` and `cylinder` are other names for the first two"},
    {"material", .kind = VALUE_MATERIAL, .required = true, .help = "What it is made of"},
    {"center", PLACED, VECTOR(COORDINATE), .fallback = "0, 0",
     .help = "Its centre; a polygon's points count from here"},
    {"angle", PLACED, ONE(ANGLE), .fallback = "0",
     .help = "Turns it anticlockwise about its centre, around z"},
    {"repeat", WHOLE(1, LIMIT_COPIES), PER_AXIS, .fallback = "1, 1", .needs = "pitch",
     .help = "The number of copies along x and y, and in 3-D optionally z"},
    {"pitch", VECTOR(COORDINATE), .needs = "repeat",
     .help = "The step from one copy to the next along each of those axes"},
    {"size", "rectangle ellipse image", VECTOR(LENGTH), .required = true,
     .help = "The whole lengths along x and y; a box in 3-D may add that along z"},
    {"height", "rectangle circle ellipse ring polygon image", ONE(LENGTH),
     .help = "3-D: the length along z of a flat shape, half above and half below its centre"},
    {"from", "rectangle", VECTOR(COORDINATE), .instead_of = "size center", .needs = "to",
     .help = "One corner"},
    {"to", "rectangle", VECTOR(COORDINATE), .instead_of = "size center", .needs = "from",
     .help = "The opposite corner"},
    {"axis", "layer", CHOICE("x", "y", "z"),
     .help = "The axis across it: by default the last; along the others it is endless"},
    {"from", "layer", ONE(COORDINATE), .help = "Where it begins along that axis: by default nowhere"},
    {"to", "layer", ONE(COORDINATE), .help = "Where it ends: by default nowhere"},
    {"radius", "circle sphere", ONE(LENGTH), .required = true, .help = "Half the diameter"},
    {"inner_radius", "ring", ONE(LENGTH_OR_0), .required = true, .help = "The radius of the hole"},
    {"outer_radius", "ring", ONE(LENGTH), .required = true, .help = "The radius of the rim"},
    {"arc", "ring", PAIR(ANGLE), .fallback = "0, 360",
     .help = "Keeps the part from the first angle anticlockwise to the second"},
    {"points", "polygon", ONE(COORDINATE), .least = 6, .most = 2 * LIMIT_VERTICES, .required = true,
     .help = "The vertices: `X1, Y1, X2, Y2, ...`"},
    {"file", "polygon", .kind = VALUE_PATH, .instead_of = "points",
     .help = "A table with one `x,y` a row"},
    {"unit", "polygon", .kind = VALUE_UNIT, ONE(LENGTH), .instead_of = "points",
     .help = "What 1 in that table stands for, such as `um` or `5 nm`, unless its header says so"},
    {"file", "image", .kind = VALUE_PATH, .required = true,
     .help = "A PNG: black is material, white or clear is none, grey is partly filled"},
};

static const Key REFINE_KEYS[] = {
    {"cell", ONE(LENGTH), .most = 3, .required = true,
     .help = "The largest cell there: one length, or one for each axis"},
    {"size", VECTOR(LENGTH_OR_0), .required = true, .help = "The region's whole lengths"},
    {"center", VECTOR(COORDINATE), .help = "Its middle; by default the domain's"},
    {"from", VECTOR(COORDINATE), .instead_of = "size center", .needs = "to", .help = "One corner"},
    {"to", VECTOR(COORDINATE), .instead_of = "size center", .needs = "from",
     .help = "The opposite corner"},
    {"shape", .kind = VALUE_TEXT, .instead_of = "size center from to",
     .help = "The name of a shape, whose copies' bounds are the region"},
};

static const Key SOURCE_KEYS[] = {
    {"type", CHOICE("point", "line", "plane", "beam", "mode"), .required = true, NOT_MEDIA,
     .help = "Plane, beam and mode sources radiate one way; the last two are 2-D only"},
    {"waveform", CHOICE("continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm"),
     NOT_MEDIA,
     .help = "By default `continuous` with `frequency`, `gaussian` with `band`, `file` with `file`"},
    {"frequency", ONE(FREQUENCY), .required = true, NOT_MEDIA,
     .help = "The carrier, or a radar pulse's peak; a Gaussian covers 0.75 to 1.25 times this"},
    {"band", PAIR(FREQUENCY), .instead_of = "frequency", NOT_MEDIA,
     .help = "What a Gaussian pulse covers within 20 dB of its peak, in either order"},
    {"file", .kind = VALUE_PATH, .instead_of = "frequency band", NOT_MEDIA,
     .help = "A table with one `time_s,value` a row"},
    {"amplitude", ONE(AMPLITUDE), .fallback = "1", NOT_MEDIA,
     .help = "Point: A, in 3-D A m. Line: A/m, in 3-D A. Magnetic ones have V for A. "
             "Plane, beam: V/m. Mode: √(W/m)"},
    {"delay", ONE(DURATION_OR_0), .fallback = "0", NOT_MEDIA, .help = "Starts the waveform later"},
    {"phase", ONE(PHASE), .fallback = "0", NOT_MEDIA,
     .help = "The carrier's phase; waveforms without one take only multiples of 180°"},
    {"position", "point beam", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "Where it is; for a beam, the middle of its launch line"},
    {"component", "point line", CHOICE(COMPONENTS), NOT_MEDIA,
     .help = "The field that it drives: by default `ez`, `hz` in TE, and along a line in 3-D"},
    {"component", "plane", CHOICE(COMPONENTS), NOT_MEDIA,
     .help = "3-D: the polarisation: by default `ez`, or `ex` for a wave along z"},
    {"from", "line mode", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "One end; a mode's line crosses the guide along x or y"},
    {"to", "line mode", VECTOR(COORDINATE), .required = true, NOT_MEDIA, .help = "The other end"},
    {"angle", "plane beam", ONE(ANGLE), .fallback = "0", NOT_MEDIA,
     .help = "The direction of travel, anticlockwise from +x"},
    {"elevation", "plane", ONE(ELEVATION), .fallback = "0", NOT_MEDIA,
     .help = "3-D: tilts the direction of travel from the x-y plane towards +z"},
    {"direction", "plane", ALL_DIRECTIONS, .instead_of = "angle elevation", NOT_MEDIA,
     .help = "The direction of travel, if it is along an axis"},
    {"size", "plane", VECTOR(LENGTH), NOT_MEDIA,
     .help = "The total-field box: by default nearly the domain"},
    {"center", "plane", VECTOR(COORDINATE), .needs = "size", NOT_MEDIA,
     .help = "The middle of that box: by default the domain's"},
    {"waist", "beam", ONE(LENGTH), .required = true, NOT_MEDIA,
     .help = "The radius at which the field falls to 1/e, at the focus"},
    {"focus", "beam", ONE(COORDINATE), .fallback = "0", NOT_MEDIA,
     .help = "The distance from `position` to the waist"},
    {"direction", "mode", DIRECTIONS, .required = true, NOT_MEDIA,
     .help = "Where the mode travels"},
    {"mode", "mode", WHOLE(0, 1000), .fallback = "0", NOT_MEDIA,
     .help = "0 is the fundamental mode"},
};

static const Key MONITOR_KEYS[] = {
    {"type", CHOICE("probe", "field", "flux", "transmission", "scattering", "farfield", "port",
                    "resonance", "diffraction", "bands", "emission"),
     .required = true, NOT_MEDIA,
     .help = "What it measures; ports are 2-D only"},
    {"frequencies", SPECTRAL, ONE(FREQUENCY), .most = LIMIT_FREQUENCIES, .instead_of = "band count",
     NOT_MEDIA,
     .help = "The frequencies to measure at"},
    {"frequency", SPECTRAL, ONE(FREQUENCY), .instead_of = "frequencies band count", NOT_MEDIA,
     .help = "The one frequency to measure at"},
    {"band", PAIR(FREQUENCY), NOT_MEDIA,
     .help = "The band to measure over: by default the sources'; `bands` needs it"},
    {"count", SPECTRAL, WHOLE(1, LIMIT_FREQUENCIES), NOT_MEDIA,
     .help = "How many evenly spaced frequencies: by default 101, or 1 for a field"},
    {"path", "bands", .kind = VALUE_TEXT, .required = true,
     .help = "Corners of the Brillouin zone, among `G`, `X`, `Y`, `Z`, `M`, `R` and `K`"},
    {"count", "bands", WHOLE(1, 200), .fallback = "8", NOT_MEDIA,
     .help = "The points on each leg of the path, with its start"},
    {"position", "probe resonance", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "Where it is"},
    {"size", "field", VECTOR(LENGTH_OR_0), NOT_MEDIA,
     .help = "What to map: by default the domain; lengths of 0 make it a line or a slice"},
    {"size", "flux", VECTOR(LENGTH), .instead_of = "from to direction", NOT_MEDIA,
     .help = "A closed box, through which power counts outwards"},
    {"center", "field flux resonance", VECTOR(COORDINATE), .needs = "size", .instead_of = "from to direction",
     NOT_MEDIA,
     .help = "The middle of that area or box: by default the domain's"},
    {"from", "field", VECTOR(COORDINATE), .instead_of = "size center", .needs = "to", NOT_MEDIA,
     .help = "One corner of what to map, or one end of a line along an axis"},
    {"to", "field", VECTOR(COORDINATE), .instead_of = "size center", .needs = "from", NOT_MEDIA,
     .help = "The opposite corner, or the other end"},
    {"spacing", "field", ONE(LENGTH), NOT_MEDIA,
     .help = "The distance between the map's points, rounded to whole cells: by default one cell"},
    {"sampling", "flux transmission scattering farfield", CHOICE("auto", "full"),
     .fallback = "auto", NOT_MEDIA,
     .help = "`auto` skips sites of a large surface where its fields are smooth; `full` takes all"},
    {"from", "flux port", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "One end of a line along x or y; in 3-D a corner of a rectangle across an axis"},
    {"to", "flux port", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "The other end, or the opposite corner"},
    {"direction", "flux", ALL_DIRECTIONS, NOT_MEDIA,
     .help = "The way in which power counts as positive: by default `+x`, `+y` or `+z`"},
    {"direction", "port", DIRECTIONS, .required = true, NOT_MEDIA,
     .help = "The way in which waves leave the device"},
    {"mode", "port", WHOLE(0, 1000), .fallback = "0", NOT_MEDIA,
     .help = "0 is the fundamental mode"},
    {"angles", "farfield", WHOLE(1, 36000), .fallback = "360", NOT_MEDIA,
     .help = "How many evenly spaced directions, from 0°"},
    {"cut", "farfield", CHOICE("yz", "xz", "xy"), .fallback = "xy", NOT_MEDIA,
     .help = "3-D: the plane of the directions, which turn from its first axis to its second"},
    {"component", "resonance", CHOICE(COMPONENTS), NOT_MEDIA,
     .help = "The field to analyse: by default the one that the first source drives"},
    {"profiles", "resonance", SWITCH, .fallback = "off", NOT_MEDIA,
     .help = "Also gives each mode's fields and volume"},
    {"count", "resonance", WHOLE(2, 1000), .fallback = "24", NOT_MEDIA,
     .help = "With `profiles`: how many sums over the band the modes are separated from"},
    {"size", "resonance", VECTOR(LENGTH), NOT_MEDIA,
     .help = "With `profiles`: what they cover, and the volume is taken over; by default the domain"},
};

static const Key VIEW_KEYS[] = {
    {"field", CHOICE(COMPONENTS, "dz", "intensity", "energy", "epsilon"),
     .help = "What is shown: by default `ez`, or `hz` in TE"},
    {"colormap", CHOICE("auto", "night", "day", "inferno", "viridis", "gray"), .fallback = "auto",
     .help = "`night` and `day` have zero in the middle; `auto` goes by the field"},
    {"scale", CHOICE("linear", "db"), .fallback = "linear", .help = "How values map to colours"},
    {"range", ONE(POSITIVE), OR("auto"), .fallback = "auto",
     .help = "The value at full colour, in the field's SI unit"},
    {"size", WHOLE(16, 8192), TWO, .fallback = "1280, 720", .help = "Width and height in pixels"},
    {"coarsen", WHOLE(1, 4096), OR("auto"), .fallback = "auto",
     .help = "Cells per side of the blocks that are reduced to one value"},
    {"reduce", CHOICE("mean", "peak"), .fallback = "mean",
     .help = "`peak` takes the largest magnitude, and keeps waves shorter than a block"},
    {"rotate", ONE(ANGLE), .fallback = "0", .help = "Turns the picture anticlockwise"},
    {"spin", ONE(ANGLE), .fallback = "0", .help = "Is added to `rotate` with each frame"},
    {"overlay", SWITCH, .fallback = "on",
     .help = "Outlines, sources, monitors, colour bar, scale bar and clock"},
    {"slice", .kind = VALUE_PLACE, OR("x", "y", "z"), ONE(COORDINATE), .most = 2,
     .help = "3-D: the axis across the slice, and its place on it: by default `z, 0`"},
};

static const Key OUTPUT_KEYS[] = {
    {"directory", .kind = VALUE_PATH,
     .help = "Where results go: by default `output/NAME` in the working directory"},
    {"frames", WHOLE(0, LIMIT_FRAMES), .help = "How many PNG frames, evenly spaced over the run"},
    {"frame_every", ONE(POSITIVE), .instead_of = "frames",
     .help = "The steps, or the duration, from one frame to the next"},
    {"video", .kind = VALUE_PATH, .help = "A film to write: `.mp4`, `.webm` or `.gif`"},
    {"fps", NUMBER(0.1, 240), .fallback = "30", .help = "The film's frames per second"},
    {"loop", SWITCH, .fallback = "off",
     .help = "Films whole periods of a steady wave, so that the clip repeats without a jump"},
    {"snapshots", WHOLE(0, 10000), .fallback = "0",
     .help = "How many full-resolution fields go into `results.h5`"},
};

static const Key SWEEP_KEYS[] = {
    {"parameter", .kind = VALUE_TEXT, .required = true,
     .help = "A name from `[params]`, or `off` for one run with the value given there"},
    {"from", ONE(SWEPT), .required = true, .help = "The first value"},
    {"to", ONE(SWEPT), .required = true, .help = "The last value"},
    {"count", WHOLE(2, LIMIT_RUNS), .required = true, .help = "How many evenly spaced values"},
    {"step", ONE(SWEPT), .instead_of = "count",
     .help = "The distance between values, which go as far towards `to` as whole steps take them"},
    {"values", ONE(SWEPT), .most = LIMIT_RUNS, .instead_of = "from to count step",
     .help = "The values, in any order"},
    {"remove_background", SWITCH, .fallback = "off",
     .help = "Takes the mean of all traces off each one, in the picture of a radargram"},
    {"time_gain", NUMBER(0, 8), .fallback = "0",
     .help = "Multiplies the picture of a radargram by the time to this power"},
};

#define KEYS(table) table, COUNT_OF(table)

static const SectionRules SECTIONS[SECTION_KIND_COUNT] = {
    {"params", 1, NULL, 0, NOT_PHYSICS,
     .help = "Each line is `NAME = quantity`, for use in later parameters and in every other "
             "section."},
    {"domain", 1, KEYS(DOMAIN_KEYS), .help = "The region to simulate, its grid and its sides."},
    {"run", 1, KEYS(RUN_KEYS), .help = "How long to run."},
    {"material", LIMIT_SECTIONS, KEYS(MATERIAL_KEYS),
     .help = "A material, which replaces a built-in one of the same name. Time goes as exp(-iωt)."},
    {"shape", LIMIT_SECTIONS, KEYS(SHAPE_KEYS),
     .help = "An object. A later shape covers an earlier one."},
    {"refine", LIMIT_REFINES, KEYS(REFINE_KEYS),
     .help = "A region in which a graded grid has small cells."},
    {"source", LIMIT_SOURCES, KEYS(SOURCE_KEYS), .help = "What drives the fields."},
    {"monitor", LIMIT_MONITORS, KEYS(MONITOR_KEYS),
     .help = "A measurement, whose files bear its name."},
    {"view", 1, KEYS(VIEW_KEYS), NOT_PHYSICS,
     .help = "What the window, the frames and the film show."},
    {"output", 1, KEYS(OUTPUT_KEYS), NOT_PHYSICS,
     .help = "What is saved besides the monitors' results."},
    {"sweep", 1, KEYS(SWEEP_KEYS), NOT_PHYSICS,
     .help = "Runs the scenario once for each value of a parameter."},
};
// clang-format on

const SectionRules *section_rules(SectionKind kind) {
    return &SECTIONS[kind];
}
