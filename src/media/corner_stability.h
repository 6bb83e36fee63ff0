// The leapfrog scheme is stable if the electric energy is positive, and no eigenvalue of the curl
// curl operator exceeds 4 / dt². H's energy is shared out among the corners' boxes too, so both
// hold for the whole grid if they hold for each box alone.
#pragma once

#include "media/corner.h"

// Whether a piece's energy is more than that of a uniform 1/ε in its box.
bool corner_exceeds(const CornerBox *box, const CornerPiece *piece, double inverse_epsilon);
// `fastest` has each piece's u / φ for a field that changes sign every step.
bool corner_allows_step(const CornerBox *box, const Corner *corner,
                        const double fastest[MOST_PIECES]);
