// What wires and sheets do to the cells, faces and edges of the grid, and the coefficients' changes
// that follow.
//
// Scaling a cell's impedance by z turns its μ into z μ and its ε into ε / z. An edge takes the mean
// ε of its cells and a face their mean 1/μ, so the field's energies stay sums over cells, each with
// its old ratio. No choice of z can therefore make the time step unstable.
#pragma once

#include "geometry/geometry.h"
#include "grid/part.h"

// In the order in which they are applied.
typedef enum {
    MARK_IMPEDANCE, // of a cell: z
    MARK_FACTOR,    // multiplies an edge's ε
    MARK_CORNER,    // multiplies a face's 1/μ, which only wire_trial.h can show to be stable
    MARK_SHEET,     // adds a conductance, in siemens, between an edge's ends
    MARK_WIRE,      // the same, but wires that overlap count once; infinite for a perfect one
} MarkKind;

// In half cells from the domain's low corner, so a node has even coordinates and a cell odd ones.
// A 2-D grid has one cell along z, and is periodic there.
typedef struct {
    int32_t at[AXES_3D];
} Place;

typedef struct {
    MarkKind kind;
    Place place;
    uint32_t shape;
    double value;
} Mark;

// It starts zeroed, but for its grid. `failed` stays set once memory has run out.
typedef struct {
    const Grid *grid;
    LIST(Mark) list;
    bool failed;
} Marks;

// `conductance` holds m g. Its arrays, and those of `pec_fraction`, may be NULL if no mark needs
// them.
typedef struct {
    const Geometry *geometry;
    const Part *part;
    Real *const *inverse_material, *const *conductance, *const *pec_fraction;
} MarkedArrays;

static inline Place place_shifted(Place place, Axis axis, int32_t halves) {
    place.at[axis] += halves;
    return place;
}

// In z, y and x, with strcmp's signs.
int place_compare(Place a, Place b);
// Moves it into the first period. False if it lies outside the grid and its layers.
bool place_wrap(const Grid *grid, Place *place);
// Where a part stores the edge or the face. False if it does not.
bool place_find(const Grid *grid, const Part *part, Place place, Site *site);
// The pec_fraction of an edge or a face, also behind a mirror plane; 0 where none is stored.
double place_pec_fraction(const MarkedArrays *arrays, Place place);
// In metres, as the fields see it: of a cell, or between the middles of the two at a node.
double place_width(const Grid *grid, Place place, Axis axis);
void place_position(const Grid *grid, Place place, double point[AXES_3D]);

// Drops what lies outside the grid.
void marks_add(Marks *marks, Mark mark);
// Sorts them, and leaves one of each kind at a place.
void marks_merge(Marks *marks);
// Of merged marks: one that has no mirror image across an axis, or NULL.
const Mark *marks_find_asymmetry(const Marks *marks, Axis axis);
// Of merged marks.
double marks_value(const Marks *marks, MarkKind kind, Place place, double absent);
// Each MARK_CORNER keeps `corner_share` of what it has above 1. False if memory ran out.
bool marks_apply(const Marks *marks, double corner_share, const MarkedArrays *arrays);
