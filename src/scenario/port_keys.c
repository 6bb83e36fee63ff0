// The rows of the key table for [port] and [ports] sections.
#include "scenario/key_rows.h"

// clang-format off
static const Key PORT_KEYS[] = {
    {"type", CHOICE("mode"), .required = true, NOT_MEDIA, .help = "What it drives and measures"},
    {"from", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "One end of a line along x or y; in 3-D a corner of a rectangle across an axis"},
    {"to", VECTOR(COORDINATE), .required = true, NOT_MEDIA,
     .help = "The other end, or the opposite corner"},
    {"direction", ALL_DIRECTIONS, .required = true, NOT_MEDIA,
     .help = "The way in which waves leave the device"},
    {"mode", WHOLE(0, 1000), .fallback = "0", NOT_MEDIA, .help = "0 is the fundamental mode"},
    {"polarization", POLARIZATIONS, NOT_MEDIA,
     .help = "`mode` then counts only modes whose E lies mostly in the x-y plane (`te`), or along z"},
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
     .help = "One mode of a guide, which is both driven and measured. Ports count from 1, in the "
             "file's order."};
const SectionRules PORTS_RULES = {"ports", 1, KEYS(PORTS_KEYS), .help = "What all ports share."};
// clang-format on
