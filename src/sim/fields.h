// Reads a simulation's fields in SI units, and transfers them into an edited scene.
#pragma once

#include "sim/simulation.h"

// Writes the component's values, in V/m or A/m, for the cells of
// grid_domain_box(grid, component_slot(component, grid->polarization)), with x running fastest and
// z slowest. The second phase's slots are at the time step dt, and the first's half a step earlier.
Status simulation_read_field(Simulation *simulation, Component component, float *values,
                             Report *report);
// The same for a box within that one.
Status simulation_read_box(Simulation *simulation, Slot slot, Box box, float *values,
                           Report *report);

// One value for each of the lattice's slots, at a point with a coordinate in metres for each axis.
Status simulation_fields_at(Simulation *simulation, const double point[], double values[],
                            Report *report);

// Whether the two have the same grid lines, boundaries and mirror planes, whatever their time
// steps.
bool simulations_share_cells(const Simulation *a, const Simulation *b);
// Whether the fields can be transferred. The two need the same cells, and in 3-D no source may be
// in the middle of a pulse. Under MPI they never can, since one rank would hold them all.
bool simulation_can_transfer_fields(const Simulation *from, const Simulation *to);

// Makes `to`, which has not stepped yet, go on from the time and the fields of `from`. Its
// measurements and its run length count from now. The spectra of a pulse that began before the
// edit are marked as not reliable.
Status simulation_transfer_fields(Simulation *from, Simulation *to, Report *report);
