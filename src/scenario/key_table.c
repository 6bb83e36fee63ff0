#include "scenario/key_rows.h"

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
             "with fewer poles, or a `file` is fitted; 0 keeps the built-in poles"},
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
    {"spin", ONE(ANGLE), .fallback = "0", .help = "Is added to `rotate` with each frame, or in perspective to `azimuth`"},
    {"overlay", SWITCH, .fallback = "on",
     .help = "Outlines, sources, monitors, colour bar, scale bar and clock"},
    {"slice", .kind = VALUE_PLACE, OR("x", "y", "z"), ONE(COORDINATE), .most = 2,
     .help = "3-D: the axis across the slice, and its place on it: by default `z, 0`"},
    {"projection", CHOICE("slice", "perspective", "three_slices"), .fallback = "slice",
     .help = "3-D: one slice, the whole volume, or a slice across each axis"},
    {"azimuth", ONE(ANGLE), .fallback = "-60 deg",
     .help = "In perspective: where the eye stands, from +x towards +y"},
    {"elevation", ONE(ANGLE), .fallback = "25 deg",
     .help = "In perspective: how far the eye stands above the x-y plane"},
    {"zoom", NUMBER(0.25, 100), .fallback = "1",
     .help = "In perspective: how many times the domain's middle is enlarged"},
    {"cutaway", CHOICE("off", "waves", "all"), .fallback = "off",
     .help = "In perspective: what is left out before the `slice`, which then shows the field"},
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

static const SectionRules *const SECTIONS[SECTION_KIND_COUNT] = {
    &(const SectionRules){"params", 1, NULL, 0, NOT_PHYSICS,
     .help = "Each line is `NAME = quantity`, for use in later parameters and in every other "
             "section."},
    &(const SectionRules){"domain", 1, KEYS(DOMAIN_KEYS), .help = "The region to simulate, its grid and its sides."},
    &(const SectionRules){"run", 1, KEYS(RUN_KEYS), .help = "How long to run."},
    &MATERIAL_RULES,
    &SHAPE_RULES,
    &(const SectionRules){"refine", LIMIT_REFINES, KEYS(REFINE_KEYS),
     .help = "A region in which a graded grid has small cells."},
    &SOURCE_RULES,
    &MONITOR_RULES,
    &PORT_RULES,
    &PORTS_RULES,
    &(const SectionRules){"view", 1, KEYS(VIEW_KEYS), NOT_PHYSICS,
     .help = "What the window, the frames and the film show."},
    &(const SectionRules){"output", 1, KEYS(OUTPUT_KEYS), NOT_PHYSICS,
     .help = "What is saved besides the monitors' results."},
    &(const SectionRules){"sweep", 1, KEYS(SWEEP_KEYS), NOT_PHYSICS,
     .help = "Runs the scenario once for each value of a parameter."},
};
// clang-format on

const SectionRules *section_rules(SectionKind kind) {
    return SECTIONS[kind];
}
