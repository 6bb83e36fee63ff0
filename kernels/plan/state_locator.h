// Finds the variables of some cells in a back end's arrays, however it lays them out.
#pragma once

#include "cell/state.h"

typedef struct {
    const Problem *problem;
    const State *state;
    // Does the job of a PackJob's `addresses`, for any variable but the coupled sites'.
    void (*locate)(void *context, const StateBox *cells, Real **addresses);
    void *context;
} StateLocator;

// `addresses` has one for each cell of the box, which is NULL if the cell lacks the variable.
typedef void VariableVisitor(void *context, const StateBox *cells, Real *const *addresses);

typedef struct {
    uint32_t most; // that a site has
    Box bounds;    // of all sites that have any; along Bloch axes, the whole lattice
} PoleExtent;

PoleExtent pole_extent_of(const Problem *problem);
// Visits by slot the field, the psi and the poles of a solid box, each over no more of it than need
// be. False if memory ran out.
bool locator_visit(const StateLocator *locator, const PoleExtent *poles, const Box *box,
                   VariableVisitor *visit, void *context);
// The array that holds an address, numbered as for state_array.
int state_array_at(const State *state, const Real *address);
