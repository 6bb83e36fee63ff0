// The surface impedance of good conductors, which are painted as perfect ones.
//
// On the metal, E = Z n × H. So the rim that the metal leaves in a face of the grid adds a voltage
// to Faraday's law there. That is a magnetic conductance Re Z S / V, and an inductance from Im Z,
// with S the area of metal that the face stands for and V the volume of its box. H has no poles, so
// Z is that of one frequency: the material's `surface_at`.
#pragma once

#include <complex.h>

#include "geometry/geometry.h"
#include "grid/part.h"

// In ohms, for exp(-iωt). Not for a perfect conductor.
double complex surface_impedance(const Material *material, double frequency);
// Whether it is stepped as a conductor with a surface impedance. `frequency` is the main one.
bool surface_is_lossy(const Scenario *scenario, size_t material, double frequency,
                      const Grid *grid);
// The true surface resistance at `frequency` over the stepped one, as a range over all such
// materials; or from 1 to 1 if there is none.
typedef struct {
    double least, most;
} ResistanceRatio;

ResistanceRatio surface_resistance_ratio(const Scenario *scenario, const Grid *grid,
                                         double main_frequency, double frequency);

// The painted coefficients, in which `conductance` is g. `pec_fraction` holds NULLs if no cell is
// cut.
typedef struct {
    const Geometry *geometry;
    const Part *part;
    Real *const *pec_fraction, *const *inverse_material, *const *conductance;
} SurfaceJob;

// Changes the magnetic sites beside lossy conductors. False if memory ran out.
bool surface_loss_apply(const SurfaceJob *job);
