// The rows of the key table for [source] sections.
#include "scenario/key_rows.h"

// clang-format off
static const Key SOURCE_KEYS[] = {
    {"type", CHOICE("point", "line", "plane", "beam", "mode"), .required = true, NOT_MEDIA,
     .help = "Plane, beam and mode sources radiate one way"},
    {"waveform", CHOICE("continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm",
                        "gaussiandotdot", "gaussiandotdotnorm", "gaussianprime",
                        "gaussiandoubleprime", "gaussianbase", "sine", "contsine"),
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
             "Plane, beam: V/m. Mode: √(W/m), in 3-D √W"},
    {"delay", ONE(DURATION_OR_0), .fallback = "0", NOT_MEDIA, .help = "Starts the waveform later"},
    {"phase", ONE(PHASE), .fallback = "0", NOT_MEDIA,
     .help = "The carrier's phase; waveforms without one take only multiples of 180°"},
    {"position", "point beam", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "Where it is; for a beam, where its axis crosses its launch line or plane"},
    {"component", "point line", CHOICE(COMPONENTS), NOT_MEDIA,
     .help = "The field that it drives: by default `ez`, `hz` in TE, and along a line in 3-D"},
    {"component", "plane beam", CHOICE(COMPONENTS), NOT_MEDIA,
     .help = "3-D: the polarisation: by default `ez`, or `ex` for a wave along z"},
    {"from", "line mode", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "One end; a mode's line, or in 3-D rectangle, lies across an axis"},
    {"to", "line mode", VECTOR(COORDINATE), .required = true, NOT_MEDIA, .help = "The other end, or the opposite corner"},
    {"angle", "plane beam", ONE(ANGLE), .fallback = "0", NOT_MEDIA,
     .help = "The direction of travel, anticlockwise from +x"},
    {"elevation", "plane beam", ONE(ELEVATION), .fallback = "0", NOT_MEDIA,
     .help = "3-D: tilts the direction of travel from the x-y plane towards +z"},
    {"direction", "plane beam", ALL_DIRECTIONS, .instead_of = "angle elevation", NOT_MEDIA,
     .help = "The direction of travel, if it is along an axis"},
    {"size", "plane", VECTOR(LENGTH), NOT_MEDIA,
     .help = "The total-field box: by default nearly the domain"},
    {"center", "plane", VECTOR(COORDINATE), .needs = "size", NOT_MEDIA,
     .help = "The middle of that box: by default the domain's"},
    {"waist", "beam", ONE(LENGTH), .required = true, NOT_MEDIA,
     .help = "The radius at which the field falls to 1/e, at the focus"},
    {"focus", "beam", ONE(COORDINATE), .fallback = "0", NOT_MEDIA,
     .help = "The distance from `position` to the waist"},
    {"normal", "beam", CHOICE("auto", "x", "y", "z"), .fallback = "auto", NOT_MEDIA,
     .help = "The axis across the launch line or plane. `auto`: in 2-D the beam's own, in 3-D "
             "the one nearest to it"},
    {"direction", "mode", ALL_DIRECTIONS, .required = true, NOT_MEDIA,
     .help = "Where the mode travels"},
    {"mode", "mode", WHOLE(0, 1000), .fallback = "0", NOT_MEDIA,
     .help = "0 is the fundamental mode"},
    {"polarization", "mode", POLARIZATIONS, NOT_MEDIA,
     .help = "`mode` then counts only the modes of this polarisation"},
};

const SectionRules SOURCE_RULES =
    {"source", LIMIT_SOURCES, KEYS(SOURCE_KEYS), .help = "What drives the fields."};
// clang-format on
