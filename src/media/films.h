// Resistive sheets as marks: a conductance on the edges of the nearest faces of the grid.
//
// An upright sheet between two planes either shares its conductance between them, or takes the
// nearer and moves it, by the impedance of the cells on both sides. It does whichever adds less
// susceptance. A slanted or curved one is a staircase, whose edges along axis b have the
// conductance G / (|nx| + |ny| + |nz| - |nb|) for each face: that takes the true power from any
// tangential field.
#pragma once

#include "media/marks.h"

void films_mark(const Geometry *geometry, Marks *marks);
