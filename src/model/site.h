// Looks up and orders the sites of a problem.
#pragma once

#include "core/problem.h"

// The site's element in a lattice array.
static inline size_t site_element(const Lattice *lattice, Site site) {
    return (size_t)(site.j * lattice->pitch + site.i);
}

static inline double site_gain(const Problem *problem, Site site) {
    const Real *gain = problem->gain[site.slot];
    return gain ? gain[site_element(&problem->lattice, site)] : 1;
}

// By slot, row and column, with strcmp's signs.
static inline int site_compare(Site a, Site b) {
    if (a.slot != b.slot) {
        return a.slot < b.slot ? -1 : 1;
    }
    return a.j != b.j ? a.j - b.j : a.i - b.i;
}
