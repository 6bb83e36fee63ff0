// Thin wires as marks: conducting edges, in cells whose impedance gives them their radius.
//
// A staircase has too much inductance, most of it in the faces at its corners. Their 1/μ is raised
// until waves run along the wire at the speed of light, as far as the time step allows.
#pragma once

#include "media/marks.h"

// In ohms per metre, with the skin effect at a frequency in Hz. It is 0 for a perfect conductor.
double wire_resistance(const Material *metal, double radius, double frequency);
void wires_mark(const Geometry *geometry, double frequency, Marks *marks);
