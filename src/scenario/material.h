// A material of a scenario, in SI units.
#pragma once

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

typedef struct {
    Section section;
    bool perfect_conductor;
    double epsilon, mu, conductivity;
    const Response *responses;
    size_t response_count;
    bool from_library;
    Band valid;               // where its figures hold; 0 if not stated
    double error, loss_error; // of ε and of Im ε against their source, as shares
} Material;
