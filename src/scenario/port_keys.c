// The rows of the key table for [port] and [ports] sections.
#include "scenario/key_rows.h"

// clang-format off
static const Key PORT_KEYS[] = {
    {"type", CHOICE("mode", "lumped"), .required = true,
     .help = "A mode of a guide or a line, or a voltage across a gap"},
    {"from", "mode", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "One end of a line along x or y; in 3-D a corner of a rectangle across an axis"},
    {"to", "mode", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "The other end, or the opposite corner"},
    {"direction", "mode", ALL_DIRECTIONS, .required = true, NOT_MEDIA,
     .help = "The way in which waves leave the device"},
    {"mode", "mode", WHOLE(0, 1000), .fallback = "0", NOT_MEDIA, .help = "0 is the fundamental mode"},
    {"polarization", "mode", POLARIZATIONS, NOT_MEDIA,
     .help = "`mode` then counts only modes whose E lies mostly in the x-y plane (`te`), or along z"},
    {"from", "lumped", VECTOR(COORDINATE), .required = true, .help = "The negative terminal"},
    {"to", "lumped", VECTOR(COORDINATE), .required = true,
     .help = "The positive one; with `axis`, the opposite corner of a sheet or a box"},
    {"axis", "lumped", CHOICE("x", "y", "z"),
     .help = "That of its current, if `from` and `to` differ along several"},
    {"impedance", "lumped", ONE(RESISTANCE), .fallback = "50 ohm",
     .help = "Of its source and its load, to which S refers"},
};

static const Key PORTS_KEYS[] = {
    {"band", PAIR(FREQUENCY), NOT_MEDIA, .help = "The band to measure over"},
    {"count", WHOLE(1, LIMIT_FREQUENCIES), NOT_MEDIA,
     .help = "How many evenly spaced frequencies: by default 101"},
    {"frequencies", ONE(FREQUENCY), .most = LIMIT_FREQUENCIES, .instead_of = "band count", NOT_MEDIA,
     .help = "The frequencies to measure at"},
    {"frequency", ONE(FREQUENCY), .instead_of = "frequencies band count", NOT_MEDIA,
     .help = "The one frequency to measure at"},
    {"excite", .kind = VALUE_TEXT, .fallback = "all", NOT_MEDIA,
     .help = "`all`, or the names of the ports to excite, each of which takes a run"},
};

const SectionRules PORT_RULES =
    {"port", LIMIT_PORTS, KEYS(PORT_KEYS),
     .help = "A place that is both driven and measured. Ports count from 1, in the file's order."};
const SectionRules PORTS_RULES = {"ports", 1, KEYS(PORTS_KEYS), .help = "What all ports share."};
// clang-format on
