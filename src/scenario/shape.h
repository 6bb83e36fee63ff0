// A shape of a scenario, in metres and radians.
#pragma once

#include <math.h>
#include <stdint.h>

#include "core/lattice.h"
#include "scenario/design.h"
#include "scenario/mesh.h"
#include "scenario/section.h"

typedef enum {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_RING,
    SHAPE_POLYGON,
    SHAPE_IMAGE,
    SHAPE_SPHERE,
    SHAPE_LAYOUT,
    SHAPE_MESH,
    SHAPE_VOXELS,
    SHAPE_WIRE
} ShapeKind;

// How much of each pixel is material, from 0 to 255, row by row from the top.
typedef struct {
    const uint8_t *fill;
    int64_t width, height;
    double tint; // of a coloured image: the mean fill, up to 1, of its areas that are partly filled
} Bitmap;

// The outline of a layout is several loops of the shape's points, with the material on their left.
// It holds what lies in the domain, with the shape's angle and its repeats along x and y applied.
typedef struct {
    const uint32_t *ends; // of each loop: the index after its last vertex
    size_t loop_count;
    double thickness; // estimated from the area and the perimeter

    // For messages.
    double from[AXES_2D], to[AXES_2D]; // around all of the first copy, also outside the domain
    double closed_gap;                 // the widest, or 0
    const char *missing_cell;          // one that is referred to but not defined, or NULL
    bool cut_to_period;
} Layout;

// A mesh, scaled and turned. In 2-D its section is a layout, and only the repairs are kept.
typedef struct {
    Mesh mesh;
    MeshRepairs repairs;
    double thickness;   // estimated from the volume and the area
    bool axial, curved; // as in ShapeTraits
} Polyhedron;

// A section of voxels becomes one shape for each of its labels. These follow each other.
typedef struct {
    const uint8_t *labels; // of all voxels; x varies fastest, then y
    int64_t count[AXES_3D];
    uint8_t label;   // of those that this shape fills
    Box extent;      // around them
    size_t place;    // of this shape among the section's
    bool is_real;    // the labels stand for rising values of ε
    double rounding; // the most by which those differ from the file's, as a share
} Voxels;

// A shape is laid out about the origin, turned by `angle` around z, then moved to `center`. In 3-D
// every shape reaches size[AXIS_Z] / 2 above and below its centre; all but the sphere are extruded.
typedef struct {
    Section section;
    ShapeKind kind; // a circle is an ellipse
    size_t material;
    double center[AXES_3D], angle;
    int64_t repeat[AXES_3D]; // at least 1, also along z in 2-D
    double pitch[AXES_3D];
    double size[AXES_3D];              // whole lengths; a ring and a polygon have only that along z
    double inner_radius, outer_radius; // ring
    double arc[2];                     // ring: arc[0] < arc[1] <= arc[0] + 2π
    Numbers points;                    // polygon and layout: x, y, ...; wire: x, y, z, ...
    Bitmap bitmap;                     // image; a design's pattern has one for pictures
    Design design;
    Layout layout;
    Polyhedron polyhedron;
    Voxels voxels;
    bool is_turned; // out of the x-y plane, by `turn` in place of `angle`
    Rotation turn;
    double taper;    // how far the sidewalls move inwards per height: the cotangent of their angle
    double drawn_at; // where they meet the outline, in heights above the centre
    double outset;   // only of a section across z: how far the faces lie outside the outline

    // A sheet was given no thickness. Its size `across` is a token one, so that it has two faces.
    bool is_sheet;
    Axis across;              // AXES_3D for the wall of a ring
    double sheet_conductance; // S: above 0 for a resistive sheet, or a film that acts as one
    double radius;            // wire
} Shape;

static inline double sheet_thickness(const Shape *sheet) {
    return sheet->across == AXES_3D ? sheet->outer_radius - sheet->inner_radius
                                    : sheet->size[sheet->across];
}

// How far slanted sidewalls stray from the outline.
static inline double shape_sidewall_reach(const Shape *shape) {
    return fabs(shape->taper) * shape->size[AXIS_Z] * (0.5 + fabs(shape->drawn_at));
}

// Whether the same section has made the shape before it.
static inline bool shape_continues_section(const Shape *shape) {
    return shape->voxels.place > 0 || shape->design.role == DESIGN_PATTERN;
}

// Stands for the background, or for no shape, where a shape's index is expected.
#define NO_SHAPE SIZE_MAX
