// The impedance of a mode of a transmission line or of a metal waveguide.
#pragma once

#include "modes/mode.h"

typedef enum { GUIDE_DIELECTRIC, GUIDE_HOLLOW, GUIDE_LINE } GuideKind;

// The separate conductors that a guide's rectangle cuts.
typedef struct {
    GuideKind kind;       // a line has several; a hollow guide has walls all around
    const int32_t *node;  // by the guide's element: its conductor's number from 1, or 0
    const bool *is_edge;  // by that number: whether it reaches the rectangle's edge
    const int32_t *sizes; // by that number: its nodes
    int32_t count;
} Conductors;

// False if memory ran out.
bool conductors_find(const Guide *guide, double frequency, Pool *pool, Conductors *conductors);

typedef struct {
    // For exp(-iωt). That of a line is 2 P / |I|², and that of a hollow guide is E over H.
    double complex ohms;
    int sign; // of the voltage on a line's signal conductor
} LineImpedance;

// False if memory ran out.
bool line_impedance(const Guide *guide, const Conductors *conductors, const Mode *mode,
                    LineImpedance *impedance);
