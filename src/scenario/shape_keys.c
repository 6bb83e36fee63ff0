// The rows of the key table for [shape] sections.
#include "scenario/key_rows.h"

#define PLACED "rectangle circle ellipse ring polygon image sphere layout mesh voxels"
#define FLAT "rectangle circle ellipse ring polygon image"
#define WALLED "rectangle circle ellipse ring polygon layout"

static const Measure INDUCTANCE = {DIMENSION_INDUCTANCE, 1e-18, 1e3, false};
static const Measure CAPACITANCE = {DIMENSION_CAPACITANCE, 1e-21, 1, false};
static const Measure SIDEWALL = {DIMENSION_ANGLE, PI / 18, 17 * PI / 18, false};

// clang-format off
static const Key SHAPE_KEYS[] = {
    {"type", CHOICE("rectangle", "circle", "ellipse", "ring", "polygon", "image", "sphere",
                    "layer", "layout", "mesh", "voxels", "wire", "lumped"),
     .required = true, .help = "`box` and `cylinder` are other names for the first two"},
    {"material", FLAT " sphere layer layout mesh", .kind = VALUE_MATERIAL, .required = true,
     .help = "What it is made of"},
    {"center", PLACED " wire", VECTOR(COORDINATE), .fallback = "0, 0",
     .help = "Its centre; the coordinates of a polygon, a layout or a mesh count from here"},
    {"angle", PLACED, ONE(ANGLE), .fallback = "0",
     .help = "Turns it anticlockwise about its centre, around z"},
    {"axis", FLAT, CHOICE("x", "y", "z"), .fallback = "z",
     .help = "3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z"},
    {"rotate", FLAT " sphere mesh voxels", ONE(ANGLE), .least = 3, .most = 3, .fallback = "0, 0, 0",
     .help = "3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`"},
    {"repeat", PLACED " layer wire", WHOLE(1, LIMIT_COPIES), PER_AXIS, .fallback = "1, 1", .needs = "pitch",
     .help = "The number of copies along x and y, and in 3-D optionally z"},
    {"pitch", PLACED " layer wire", VECTOR(COORDINATE), .needs = "repeat",
     .help = "The step from one copy to the next along each of those axes"},
    {"size", "rectangle", VECTOR(LENGTH_OR_0), .required = true,
     .help = "The whole lengths along x and y, and in 3-D z; one length of 0 makes a sheet"},
    {"size", "ellipse image", VECTOR(LENGTH), .required = true,
     .help = "The whole lengths along x and y"},
    {"height", "rectangle circle ellipse ring polygon image layout", ONE(LENGTH_OR_0),
     .help = "3-D: the length along z of a flat shape, half above and half below its centre; 0 "
             "makes a sheet"},
    {"sidewall", WALLED, ONE(SIDEWALL), .fallback = "90",
     .help = "3-D: the angle between its sides and its base; below 90° it is narrower at the top"},
    {"drawn_at", WALLED, CHOICE("bottom", "middle", "top"), .fallback = "middle",
     .help = "3-D: the height at which slanted sidewalls have the outline that is given"},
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
    {"file", "layout", .kind = VALUE_PATH, .required = true, .help = "A GDSII file"},
    {"layer", "layout", .kind = VALUE_TEXT, .required = true,
     .help = "Layers and datatypes, as in `1/0` or `1/0, 2/0`; `1` takes all datatypes of layer 1"},
    {"cell", "layout", .kind = VALUE_TEXT, .help = "The cell to draw: by default the one top cell"},
    {"points", "wire", ONE(COORDINATE), .least = 4, .most = 3 * (LIMIT_WIRE_SEGMENTS + 1),
     .required = true, .help = "3-D: its ends and bends, from `center`: `X1, Y1, Z1, X2, ...`"},
    {"radius", "wire", ONE(LENGTH), .required = true, .help = "It may be far less than a cell"},
    {"material", "wire", .kind = VALUE_MATERIAL, .fallback = "pec", .help = "A good conductor"},
    {"from", "lumped", VECTOR(COORDINATE), .required = true, .help = "One terminal"},
    {"to", "lumped", VECTOR(COORDINATE), .required = true,
     .help = "The other; with `axis`, the opposite corner of a sheet or a box"},
    {"axis", "lumped", CHOICE("x", "y", "z"),
     .help = "That of its current, if `from` and `to` differ along several"},
    {"resistance", "lumped", ONE(RESISTANCE), .help = "Of its resistor, if it has one"},
    {"inductance", "lumped", ONE(INDUCTANCE), .help = "Of its inductor"},
    {"capacitance", "lumped", ONE(CAPACITANCE), .help = "Of its capacitor"},
    {"circuit", "lumped", CHOICE("series", "parallel"), .help = "How several of those are joined"},
    {"file", "mesh", .kind = VALUE_PATH, .required = true,
     .help = "A closed surface in an STL, OBJ or PLY file; in 2-D it is cut at z = 0"},
    {"unit", "mesh", .kind = VALUE_UNIT, ONE(LENGTH), .required = true,
     .help = "What 1 in that file stands for, such as `mm`"},
    {"file", "voxels", .kind = VALUE_PATH, .required = true,
     .help = "An array with the indices [x, y] or [x, y, z], in a `.npy` or an HDF5 file"},
    {"dataset", "voxels", .kind = VALUE_TEXT, .help = "Its name in the HDF5 file: by default `data`"},
    {"size", "voxels", VECTOR(LENGTH), .required = true, .help = "The lengths of the whole array"},
    {"materials", "voxels", .kind = VALUE_TEXT,
     .help = "What 0, 1, ... stand for; -1 leaves what is there. Without it, the numbers are ε"},
};

const SectionRules SHAPE_RULES =
    {"shape", LIMIT_SECTIONS, KEYS(SHAPE_KEYS),
     .help = "An object. A later shape covers an earlier one."};
// clang-format on
