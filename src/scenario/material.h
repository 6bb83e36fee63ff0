// A material of a scenario, in SI units.
#pragma once

#include "core/lattice.h"
#include "scenario/section.h"

typedef enum { RESPONSE_DRUDE, RESPONSE_LORENTZ, RESPONSE_DEBYE } ResponseKind;

// One term of ε(f), for the time dependence exp(-iωt):
//   Drude    -frequency² / (f² + i f gamma)
//   Lorentz  delta frequency² / (frequency² - f² - i f gamma)
//   Debye    delta / (1 - i 2π f tau)
typedef struct {
    ResponseKind kind;
    double delta, frequency, gamma, tau;
} Response;

// Re ε and tan δ at one frequency, in Hz.
typedef struct {
    double epsilon, tangent, at;
} LossTangent;

typedef struct OpticalData OpticalData; // in scenario/optical_data.h

// A crystal takes up to three neighbouring places among a scenario's materials, one for each
// distinct ε that the run's E can meet. Shapes name the first, and `along` leads to the others.
typedef struct {
    Section section;
    double epsilon, mu, conductivity;
    double sheet_resistance; // Ω: above 0 for a material that only sheets can be made of
    const Response *responses;
    size_t response_count;
    Band valid;               // where its figures hold; 0 if not stated
    double error, loss_error; // of ε and of Im ε against their source, as shares
    double exact_at;          // Hz: where it has the n + ik that it was given as; else 0
    LossTangent stated;       // zeros, or what the model makes its terms from
    double dc_conductivity;   // S/m: 0, or what the model makes them from below the infrared
    double surface_at;        // Hz: where a conductor has its true surface impedance; 0 for none
    // NULL, or what the model is still to fit it to. Until then, its ε serves only pictures.
    const OpticalData *data;
    const char *crystal;    // NULL, or the name of the crystal that it is an axis of
    uint8_t along[AXES_3D]; // how many places further on each component of E finds its ε
    uint8_t place;          // how many places after its crystal's first it stands
    bool perfect_conductor, from_library;
} Material;

// What E along an axis meets.
static inline const Material *material_along(const Material *material, Axis axis) {
    return material + material->along[axis];
}

// Those that it takes, from its own on.
static inline size_t material_places(const Material *material) {
    const uint8_t *along = material->along;
    return 1U + (along[AXIS_Y] > along[AXIS_Z] ? along[AXIS_Y] : along[AXIS_Z]);
}

// Whether the run's components of E meet different ε in it.
static inline bool material_is_crystal(const Material *material) {
    return material_places(material) > 1;
}

// As shapes call it.
static inline const char *material_name(const Material *material) {
    return material->crystal ? material->crystal : material->section.name;
}
